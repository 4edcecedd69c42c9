#include "contact/table.h"

#include "contact/pairs.h"
#include "world/body.h"
#include "world/id_pool.h"

// In a sparse world the number of pairs is small and noisy. A floor in proportion to the bodies
// keeps its chance peaks from allocating.
static size_t room_for(const sw_world *world, size_t count)
{
    const size_t highest_floor = 1024;
    size_t least = swi_body_capacity(world) / 8;
    least = least < highest_floor ? least : highest_floor;
    return count == 0 || count > least ? count : least;
}

sw_result swi_pairs_reserve(sw_world *world, size_t more)
{
    const sw_allocator *heap = SWI_HEAP(world);
    if (!world->pairs) {
        world->pairs = swi_allocate(heap, sizeof *world->pairs);
        if (!world->pairs) {
            return SW_ERR_MEMORY;
        }
    }
    swi_pairs *table = world->pairs;
    size_t pairs = room_for(world, table->pair_ids.live + more);
    SWI_TRY(SWI_RESERVE(heap, table->pairs, pairs));
    SWI_TRY(SWI_RESERVE(heap, table->touches, room_for(world, table->touch_ids.live + more)));
    SWI_TRY(SWI_RESERVE_MORE(heap, table->impacts, more));
    SWI_TRY(SWI_RESERVE(heap, table->spans, swi_body_capacity(world)));
    SWI_TRY(swi_marks_reserve(heap, &table->dirty, table->pairs.capacity));
    SWI_TRY(swi_marks_reserve(heap, &table->polled, table->pairs.capacity));
    return swi_map_reserve(heap, &table->by_key, pairs);
}

// Pairs of shapes and pairs of bodies share one map. This bit, which no id has, tells them apart.
#define OF_SHAPES (SWI_MAX_IDS + 1)

uint64_t swi_pair_sort_key(const swi_pair *pair)
{
    if (pair->flags & SWI_PAIR_OF_SHAPES) {
        return swi_pair_key(pair->shapes[0] | OF_SHAPES, pair->shapes[1] | OF_SHAPES);
    }
    return swi_pair_key(pair->tie.bodies[0], pair->tie.bodies[1]);
}

static swi_pair pair_of(const sw_world *world, uint32_t shape_a, uint32_t shape_b)
{
    const swi_shape *a = swi_shape_at(world, shape_a), *b = swi_shape_at(world, shape_b);
    return (swi_pair){
        .tie.bodies = {a->body, b->body},
        .flags =
            SWI_ALIVE | ((a->flags | b->flags) & SW_SHAPE_PAIR_EVENTS ? SWI_PAIR_OF_SHAPES : 0),
        .first_touch = SWI_NONE,
        .shapes = {shape_a, shape_b},
        .impact = SWI_NONE,
    };
}

uint32_t swi_pair_find(const sw_world *world, uint32_t shape_a, uint32_t shape_b)
{
    swi_pair wanted = pair_of(world, shape_a, shape_b);
    return world->pairs ? swi_map_get(&world->pairs->by_key, swi_pair_sort_key(&wanted)) : SWI_NONE;
}

static swi_ties ties_of(const sw_world *world)
{
    return SWI_TIES(world, swi_pair, world->pairs->pairs, first_pair);
}

uint32_t swi_pair_find_or_add(sw_world *world, uint32_t shape_a, uint32_t shape_b)
{
    swi_pairs *table = world->pairs;
    swi_pair wanted = pair_of(world, shape_a, shape_b);
    uint64_t key = swi_pair_sort_key(&wanted);
    uint32_t id = swi_map_get(&table->by_key, key);
    if (id == SWI_NONE) {
        assert(wanted.tie.bodies[0] < wanted.tie.bodies[1]);
        id = SWI_TAKE_ID(table->pair_ids, table->pairs, tie.next[0]);
        swi_prefetch_pair(table, swi_first_free_id(&table->pair_ids));
        table->pairs.items[id] = wanted;
        swi_tie_link(ties_of(world), id);
        swi_map_put(&table->by_key, key, id);
    }
    return id;
}

void swi_pair_exit(sw_world *world, uint32_t id, swi_events *events)
{
    swi_pairs *table = world->pairs;
    swi_pair *pair = &table->pairs.items[id];
    assert((pair->flags & SWI_ALIVE) && pair->impact == SWI_NONE &&
           !swi_pair_is_touching(table, id));
    if (pair->flags & SWI_PAIR_ENTERED) {
        sw_event event =
            swi_shapes_event(world, SW_EVENT_COLLISION_EXIT, pair->shapes[0], pair->shapes[1]);
        if (swi_is_tilemap(world, pair->tie.bodies[0]) ||
            swi_is_tilemap(world, pair->tie.bodies[1])) {
            event.flags = SW_EVENT_HAS_CELL;
        }
        event.cell = pair->cell;
        SWI_PUSH(*events, event);
        pair->flags &= ~(uint32_t)SWI_PAIR_ENTERED;
        table->entered_count--;
    }
    if (pair->first_touch == SWI_NONE) {
        swi_map_remove(&table->by_key, swi_pair_sort_key(pair));
        swi_tie_unlink(ties_of(world), id);
        pair->flags = 0;
        swi_free_id(&table->pair_ids, id, &pair->tie.next[0], NULL);
    }
}

bool swi_pair_is_touching(const swi_pairs *table, uint32_t pair)
{
    SWI_EACH_TOUCH (table, pair, id) {
        if (table->touches.items[id].flags & SWI_TOUCH_CONFIRMED) {
            return true;
        }
    }
    return false;
}

uint32_t swi_touch_find(const swi_pairs *table, uint32_t pair, uint32_t piece_a, uint32_t piece_b)
{
    SWI_EACH_TOUCH (table, pair, id) {
        const swi_touch *touch = &table->touches.items[id];
        if (touch->pieces[0] == piece_a && touch->pieces[1] == piece_b) {
            return id;
        }
        if (swi_touch_has_pieces(touch)) {
            return touch->link.next == SWI_NONE
                       ? SWI_NONE
                       : swi_map_get(&table->by_pieces, swi_key(piece_a, piece_b));
        }
    }
    return SWI_NONE;
}

// A character's touches follow the carried ones and those of a character with a lower id, and
// precede the provider's. Ties between touches go by their order, so it must be the same whether a
// character adds them again or is idle and leaves them. Returns the touch that the next one
// precedes.
static uint32_t place_for_character(const swi_pairs *table, uint32_t pair, uint32_t body)
{
    SWI_EACH_TOUCH (table, pair, id) {
        const swi_touch *touch = &table->touches.items[id];
        if (swi_touch_has_pieces(touch) ||
            ((touch->flags & SWI_TOUCH_CHARACTER) && touch->pieces[0] > body)) {
            return id;
        }
    }
    return SWI_NONE;
}

static void link_touch(swi_pairs *table, uint32_t pair, uint32_t id)
{
    swi_members links = SWI_MEMBERS(swi_touch, table->touches, link);
    swi_touch *touch = &table->touches.items[id];
    uint32_t *first = &table->pairs.items[pair].first_touch;
    if (!swi_touch_has_pieces(touch)) {
        bool is_carried = touch->flags & SWI_TOUCH_CARRIED;
        swi_list_insert(links, first, id,
                        is_carried ? *first : place_for_character(table, pair, touch->pieces[0]));
        return;
    }
    if (*first != SWI_NONE) {
        touch->flags |= SWI_TOUCH_HASHED;
        swi_map_put(&table->by_pieces, swi_touch_key(touch), id);
    }
    swi_list_append(links, first, id);
}

static void unlink_touch(swi_pairs *table, uint32_t pair, uint32_t id)
{
    swi_touch *touch = &table->touches.items[id];
    if (touch->flags & SWI_TOUCH_HASHED) {
        touch->flags &= ~(uint32_t)SWI_TOUCH_HASHED;
        swi_map_remove(&table->by_pieces, swi_touch_key(touch));
    }
    swi_list_remove(SWI_MEMBERS(swi_touch, table->touches, link),
                    &table->pairs.items[pair].first_touch, id);
}

uint32_t swi_touch_add(swi_pairs *table, uint32_t pair, swi_touch touch)
{
    uint32_t id = SWI_TAKE_ID(table->touch_ids, table->touches, link.next);
    swi_prefetch_touch(table, swi_first_free_id(&table->touch_ids));
    touch.flags |= SWI_ALIVE;
    table->touches.items[id] = touch;
    link_touch(table, pair, id);
    return id;
}

void swi_touch_remove(swi_pairs *table, uint32_t pair, uint32_t touch)
{
    unlink_touch(table, pair, touch);
    table->touches.items[touch].flags = 0;
    swi_free_id(&table->touch_ids, touch, &table->touches.items[touch].link.next, NULL);
    swi_mark(&table->dirty, pair);
}

void swi_touch_carry(swi_pairs *table, uint32_t pair, uint32_t id)
{
    swi_touch *touch = &table->touches.items[id];
    assert((touch->flags & SWI_TOUCH_CONFIRMED) && swi_touch_has_pieces(touch));
    unlink_touch(table, pair, id);
    touch->flags |= SWI_TOUCH_CARRIED;
    touch->pieces[0] = touch->pieces[1] = SWI_NONE;
    link_touch(table, pair, id);
    swi_mark(&table->polled, pair);
}

// One impact can show in two steps: a provider may report a contact only in the step after it has
// closed, and the corners of a box that lands nearly flat may arrive on either side of a step's
// end.
static bool repeats_last_hit(const sw_world *world, const swi_pair *pair, sw_vec2 normal)
{
    return (pair->flags & SWI_PAIR_ENTERED) && pair->hit_step + 1 == (uint32_t)world->step &&
           swi_face_same_way(pair->hit_normal, normal);
}

static bool outranks(const swi_pair_impact *a, const swi_pair_impact *b)
{
    return a->is_hit != b->is_hit
               ? a->is_hit
               : swi_approach_speed(&a->contact) > swi_approach_speed(&b->contact);
}

void swi_pair_add_impact(sw_world *world, uint32_t id, const swi_contact *contact, bool may_hit)
{
    swi_pairs *table = world->pairs;
    swi_pair *pair = &table->pairs.items[id];
    swi_pair_impact impact = {
        *contact, may_hit && swi_approach_speed(contact) > world->settings.hit_threshold &&
                      !repeats_last_hit(world, pair, contact->normal)};
    swi_mark(&table->dirty, id);
    if (pair->impact == SWI_NONE) {
        pair->impact = table->impacts.count;
        SWI_PUSH(table->impacts, impact);
        return;
    }
    swi_pair_impact *kept = &table->impacts.items[pair->impact];
    float impulse = kept->contact.impulse + contact->impulse;
    if (outranks(&impact, kept)) {
        *kept = impact;
    }
    kept->contact.impulse = impulse;
}

sw_vec2 swi_pair_velocity(const sw_world *world, uint32_t pair, sw_vec2 point)
{
    const uint32_t *bodies = swi_pair_at(world, pair)->tie.bodies;
    return swg_sub(swi_point_velocity(world, bodies[1], point),
                   swi_point_velocity(world, bodies[0], point));
}

void swi_contact_swap(swi_contact *contact)
{
    uint32_t shape_a = contact->shape_a;
    contact->shape_a = contact->shape_b;
    contact->shape_b = shape_a;
    contact->normal = swg_sub(sw_v2(0, 0), contact->normal);
    contact->relative_velocity = swg_sub(sw_v2(0, 0), contact->relative_velocity);
}
