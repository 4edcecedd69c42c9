// Turns dirty pairs into events. They are sorted by key, so the order of events does not depend on
// the order in which the provider reported the contacts.
#include "contact/pairs.h"

#include "contact/pivots.h"
#include "query/nearby.h"
#include "tilemap/tilemap.h"
#include "world/body.h"
#include "world/piece.h"

enum {
    AHEAD = 6 ///< How many pairs ahead the records of an event are fetched.
};

sw_event swi_contact_event(const sw_world *world, uint32_t kind, const swi_contact *contact)
{
    sw_event event = swi_shapes_event(world, kind, contact->shape_a, contact->shape_b);
    event.point = contact->point;
    event.normal = contact->normal;
    event.relative_velocity = contact->relative_velocity;
    event.depth = 0 - contact->separation;
    event.impulse = contact->impulse;
    event.speed = swi_approach_speed(contact);
    return event;
}

static sw_event contact_event(const sw_world *world, uint32_t kind, const swi_pair *pair,
                              const swi_contact *contact)
{
    sw_event event = swi_contact_event(world, kind, contact);
    bool a_is_map = swi_is_tilemap(world, pair->tie.bodies[0]);
    if (a_is_map || swi_is_tilemap(world, pair->tie.bodies[1])) {
        event.flags = SW_EVENT_HAS_CELL;
        event.cell = swi_tile_at_contact(world, a_is_map ? contact->shape_a : contact->shape_b,
                                         contact->point,
                                         a_is_map ? contact->normal : swg_neg(contact->normal));
    }
    return event;
}

// A provider keeps a sleeper's contact as it was, even when the origin moves.
static sw_vec2 measure_point(const sw_world *world, const swi_touch *touch)
{
    sw_primitive a, b;
    swi_piece_primitive(world, touch->pieces[0], &a);
    swi_piece_primitive(world, touch->pieces[1], &b);
    sw_pose of_a = swi_body_pose(world, swi_piece_at(world, touch->pieces[0])->body),
            of_b = swi_body_pose(world, swi_piece_at(world, touch->pieces[1])->body);
    swg_manifold touching =
        swg_collide(&a, of_a, &b, of_b, SWI_PARTED * world->meter, SWI_SLOP * world->meter);
    if (touching.count < 2) {
        return swg_distance(&a, of_a, &b, of_b).point;
    }
    return swg_add_scaled(of_a.position,
                          swg_add(touching.points[0].offset, touching.points[1].offset), 0.5f);
}

static bool ask_provider(const sw_world *world, uint32_t pair, const swi_touch *touch,
                         swi_contact *out)
{
    if (!swi_touch_has_pieces(touch) || swi_touch_is_obsolete(world, touch)) {
        return false;
    }
    const sw_provider_pair asked = {touch->pieces[0], touch->pieces[1]};
    sw_provider_contact answer = {.shape_a = SW_NO_ID};
    world->owner.provider.plugin->table.read_contacts(world->owner.backend, SW_SPAN(&asked, 1),
                                                      SW_BUFFER(&answer, 1));
    if (swi_pair_key(answer.shape_a, answer.shape_b) !=
            swi_pair_key(asked.shape_a, asked.shape_b) ||
        !swi_contact_from_provider(world, &answer, out)) {
        return false;
    }
    if (touch->flags & SWI_TOUCH_SHIFTED) {
        out->point = measure_point(world, touch);
        out->relative_velocity = swi_pair_velocity(world, pair, out->point);
    }
    return true;
}

// For a touch that the provider cannot describe. The shapes may have moved since it was confirmed,
// so this looks up to a metre away.
static bool measure_touch(const sw_world *world, uint32_t pair, const swi_touch *touch,
                          swi_contact *out)
{
    if (!swi_shapes_nearest(world, touch->shapes[0], touch->shapes[1], world->meter, out)) {
        return false;
    }
    out->relative_velocity = swi_pair_velocity(world, pair, out->point);
    return true;
}

static bool is_stronger(const swi_contact *a, const swi_contact *b)
{
    return a->impulse != b->impulse ? a->impulse > b->impulse : a->separation < b->separation;
}

// The pair's confirmed touch with the most impulse, or else the deepest. Its impulse is their sum.
static swi_contact current_contact(const sw_world *world, uint32_t id)
{
    const swi_pairs *table = world->pairs;
    const swi_pair *pair = swi_pair_at(world, id);
    swi_contact best = {.shape_a = pair->shapes[0], .shape_b = pair->shapes[1]};
    bool found = false;
    float impulse = 0;
    SWI_EACH_TOUCH (table, id, t) {
        const swi_touch *touch = &table->touches.items[t];
        swi_contact contact;
        if ((touch->flags & SWI_TOUCH_CONFIRMED) && (ask_provider(world, id, touch, &contact) ||
                                                     measure_touch(world, id, touch, &contact))) {
            impulse += contact.impulse;
            best = !found || is_stronger(&contact, &best) ? contact : best;
            found = true;
        }
    }
    best.impulse = impulse;
    return best;
}

sw_event swi_pair_stay_event(const sw_world *world, uint32_t pair)
{
    swi_contact contact = current_contact(world, pair);
    return contact_event(world, SW_EVENT_COLLISION_STAY, swi_pair_at(world, pair), &contact);
}

static void raise_impact(sw_world *world, swi_pair *pair, const swi_pair_impact *impact)
{
    const swi_contact *contact = &impact->contact;
    bool enters = !(pair->flags & SWI_PAIR_ENTERED);
    if (!enters && !impact->is_hit) {
        return;
    }
    sw_event event = contact_event(world, SW_EVENT_COLLISION_ENTER, pair, contact);
    if (enters) {
        SWI_PUSH(world->events, event);
        world->pairs->entered_count++;
        pair->flags |= SWI_PAIR_ENTERED;
        pair->shapes[0] = contact->shape_a;
        pair->shapes[1] = contact->shape_b;
        pair->cell = event.cell;
    }
    if (impact->is_hit) {
        pair->hit_step = (uint32_t)world->step;
        pair->hit_normal = contact->normal;
        event.kind = SW_EVENT_HIT;
        SWI_PUSH(world->events, event);
    }
}

static void raise_pair_events(sw_world *world, uint32_t id)
{
    swi_pairs *table = world->pairs;
    swi_pair *pair = &table->pairs.items[id];
    bool touching = swi_pair_is_touching(table, id);
    if (pair->impact != SWI_NONE) {
        raise_impact(world, pair, &table->impacts.items[pair->impact]);
        pair->impact = SWI_NONE;
    } else if (touching && !(pair->flags & SWI_PAIR_ENTERED)) {
        // The step that confirmed the touch failed, and its impact was dropped.
        swi_contact contact = current_contact(world, id);
        bool is_hit = swi_approach_speed(&contact) > world->settings.hit_threshold;
        raise_impact(world, pair, &(swi_pair_impact){contact, is_hit});
    }
    if (!touching) {
        swi_pair_exit(world, id, &world->events);
    }
}

// Sorts the pair ids in `order` by their 64-bit keys: a stable sort on the low half of the key, and
// then one on the high half. Each id ends up in the low half of its item.
static void sort_pairs(swi_pairs *table)
{
    uint64_t *order = table->order.items;
    uint32_t count = table->order.count;
    assert(2 * (size_t)count <= table->order.capacity);
    for (uint32_t shift = 0; shift <= 32; shift += 32) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t id = (uint32_t)order[i];
            order[i] = swi_key((uint32_t)(swi_pair_sort_key(&table->pairs.items[id]) >> shift), id);
        }
        swi_sort_by_high_half(order, order + count, count);
    }
}

// Starts loading what raise_pair_events() reads, and for a pair that is over, what removing it
// does.
static void prefetch_for_events(const sw_world *world, const swi_pair *pair)
{
    const swi_pairs *table = world->pairs;
    for (int side = 0; side < 2; side++) {
        swi_prefetch_shape(world, pair->shapes[side]);
        swi_prefetch(swi_motion_at(world, pair->tie.bodies[side]));
    }
    if (pair->impact != SWI_NONE) {
        SWI_PREFETCH(&table->impacts.items[pair->impact]);
    }
    if (pair->first_touch != SWI_NONE) {
        swi_prefetch_touch(table, pair->first_touch);
        return;
    }
    swi_map_prefetch(&table->by_key, swi_pair_sort_key(pair));
    for (int side = 0; side < 2; side++) {
        swi_prefetch(&swi_body_at(world, pair->tie.bodies[side])->first_pair);
        swi_prefetch_pair(table, pair->tie.next[side]);
        swi_prefetch_pair(table, pair->tie.previous[side]);
    }
}

static sw_result raise_dirty_pairs(sw_world *world)
{
    swi_pairs *table = world->pairs;
    const swi_ids *dirty = &table->dirty.list;
    if (dirty->count == 0) {
        return SW_OK;
    }
    // A pair gives at most an enter and a hit, and with an impact an exit too.
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), world->events,
                             2 * (size_t)dirty->count + table->impacts.count));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), table->order, 2 * (size_t)dirty->count));
    table->order.count = 0;
    for (uint32_t i = 0; i < dirty->count; i++) {
        if (table->pairs.items[dirty->items[i]].flags & SWI_ALIVE) {
            SWI_PUSH(table->order, dirty->items[i]);
        }
    }
    sort_pairs(table);
    for (uint32_t i = 0; i < table->order.count; i++) {
        if (i + 2 * AHEAD < table->order.count) {
            swi_prefetch_pair(table, (uint32_t)table->order.items[i + 2 * AHEAD]);
            prefetch_for_events(world, swi_pair_at(world, (uint32_t)table->order.items[i + AHEAD]));
        }
        raise_pair_events(world, (uint32_t)table->order.items[i]);
    }
    swi_marks_clear(&table->dirty);
    table->impacts.count = 0;
    return SW_OK;
}

static void list_stays_of(sw_world *world, uint32_t body)
{
    swi_pairs *table = world->pairs;
    SWI_EACH_PAIR (world, body, id) {
        const swi_pair *pair = swi_pair_at(world, id);
        uint32_t other = swi_tie_other(&pair->tie, body);
        // If this is called for both bodies, the one with the lower index lists the pair.
        bool lists_it =
            body < other || !(swi_has_moved(world, other) || swi_is_character(world, other));
        if (lists_it && (pair->flags & SWI_PAIR_ENTERED) &&
            swi_stay_wanted(world, SW_EVENT_COLLISION_STAY, body, other) &&
            swi_pair_is_touching(table, id)) {
            SWI_PUSH(table->order, id);
        }
    }
}

// Runs before this step's enters are raised, so a pair's first stay comes a step after its enter.
static sw_result list_stays(sw_world *world, sw_span characters)
{
    swi_pairs *table = world->pairs;
    table->order.count = 0;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), table->order, 2 * (size_t)table->entered_count + 1));
    for (uint32_t i = 0; i < world->moved.count; i++) {
        uint32_t body = swi_handle_index(world->moved.items[i].body.bits);
        if (!swi_is_character(world, body)) {
            list_stays_of(world, body);
        }
    }
    for (uint32_t i = 0; i < characters.count; i++) {
        list_stays_of(world, *SW_AT(uint32_t, characters, i));
    }
    return SW_OK;
}

static sw_result raise_stays(sw_world *world, sw_span characters)
{
    swi_pairs *table = world->pairs;
    SWI_TRY(list_stays(world, characters));
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), world->events, table->order.count));
    sort_pairs(table);
    for (uint32_t i = 0; i < table->order.count; i++) {
        SWI_PUSH(world->events, swi_pair_stay_event(world, (uint32_t)table->order.items[i]));
    }
    return SW_OK;
}

sw_result swi_pairs_raise_events(sw_world *world, sw_span characters)
{
    SWI_TRY(swi_pivots_confirm(world));
    if (swi_any_stay_wanted(world, SW_EVENT_COLLISION_STAY)) {
        SWI_TRY(raise_stays(world, characters));
    }
    return raise_dirty_pairs(world);
}

void swi_pairs_drop_impacts(sw_world *world)
{
    swi_pairs *table = world->pairs;
    if (table) {
        for (uint32_t i = 0; i < table->dirty.list.count; i++) {
            table->pairs.items[table->dirty.list.items[i]].impact = SWI_NONE;
        }
        table->impacts.count = 0;
    }
}
