// Turns what a provider reports into touches.
#include "contact/pairs.h"

#include "contact/one_way.h"
#include "contact/pivots.h"
#include "contact/prefetch.h"
#include "contact/verdicts.h"
#include "query/nearby.h"
#include "world/body.h"

static sw_result refuse(const sw_world *world, const char *slot, const char *fault, uint32_t a,
                        uint32_t b)
{
    return sw_fail(SW_ERR_PROVIDER,
                   "provider %s: %s() reported the pair of shapes %u and %u, %s; fix the plugin",
                   swi_provider_name(world), slot, a, b, fault);
}

// Checks two piece ids from the provider, and puts them in their pair's order.
static sw_result order_pieces(const sw_world *world, uint32_t a, uint32_t b, uint32_t pieces[2])
{
    if (!swi_piece_is_sent(world, a) || !swi_piece_is_sent(world, b)) {
        refuse(world, "step", "one of which it does not have", a, b);
        return SW_ERR_PROVIDER;
    }
    uint32_t body_a = swi_piece_at(world, a)->body, body_b = swi_piece_at(world, b)->body;
    pieces[0] = body_a < body_b ? a : b;
    pieces[1] = body_a < body_b ? b : a;
    return body_a != body_b ? SW_OK : refuse(world, "step", "which are of one body", a, b);
}

bool swi_contact_from_provider(const sw_world *world, const sw_provider_contact *given,
                               swi_contact *out)
{
    const swi_piece *a = swi_piece_at(world, given->shape_a),
                    *b = swi_piece_at(world, given->shape_b);
    sw_vec2 point = swg_scale(given->point, world->meter);
    *out = (swi_contact){
        .shape_a = a->shape,
        .shape_b = b->shape,
        .point = point,
        .normal = given->normal,
        .relative_velocity = swg_sub(swi_point_velocity(world, b->body, point),
                                     swi_point_velocity(world, a->body, point)),
        .separation = given->separation * world->meter,
        .impulse = given->impulse * world->meter,
    };
    if (a->body > b->body) {
        swi_contact_swap(out);
    }
    // A sum is finite only if all its terms are.
    return isfinite(point.x + point.y + out->normal.x + out->normal.y + out->separation +
                    out->impulse);
}

// Providers report speculative contacts, which still have a gap. A NaN counts as touching, so that
// confirm() refuses it.
static bool really_touches(const sw_provider_contact *contact)
{
    return !(contact->impulse <= 0 && contact->separation > SWI_SLOP);
}

// How far the body's point that is now at `point` went in the step before this one.
static sw_vec2 last_travel(const sw_world *world, uint32_t body, sw_vec2 point)
{
    const swi_motion *motion = swi_motion_at(world, body);
    if (motion->moved_step + 1 != (uint32_t)world->step) {
        return sw_v2(0, 0);
    }
    return swg_sub(point, swg_to_world(motion->previous, swg_to_local(motion->pose, point)));
}

// Whether a new contact only goes on with an old one, whatever its approach speed says. A game may
// set a body's velocity into a wall in every step. The body then slides from piece to piece, or has
// its pieces rebuilt, with a high approach speed and no impact. What tells it from an impact is
// that there was no gap a step ago, and that the bodies have hardly come closer since.
static bool continues_contact(const sw_world *world, uint32_t pair, const swi_contact *contact,
                              bool was_carried)
{
    const float hardly = 0.25f;
    const uint32_t *bodies = swi_pair_at(world, pair)->tie.bodies;
    sw_vec2 travel = swg_sub(last_travel(world, bodies[1], contact->point),
                             last_travel(world, bodies[0], contact->point));
    float closed = -swg_dot(travel, contact->normal);
    float slid = fabsf(swg_cross(travel, contact->normal));
    return contact->separation + swg_max(closed, 0) <= SWI_SLOP * world->meter &&
           closed < hardly * swi_approach_speed(contact) * world->dt &&
           (was_carried || swg_max(closed, 0) < hardly * slid);
}

// Returns whether the velocity is finite.
static bool take_velocity(const sw_world *world, const sw_provider_contact *given, sw_vec2 velocity,
                          swi_contact *contact)
{
    bool is_swapped = contact->shape_a != swi_piece_at(world, given->shape_a)->shape;
    contact->relative_velocity = swg_scale(velocity, is_swapped ? -world->meter : world->meter);
    return isfinite(contact->relative_velocity.x + contact->relative_velocity.y);
}

// A touch that is confirmed already has taken the place of a carried one. `velocity` is the
// provider's, from `began_velocities`, or NULL.
static sw_result confirm(sw_world *world, const char *slot, uint32_t pair, uint32_t touch,
                         const sw_provider_contact *given, const sw_vec2 *velocity)
{
    swi_contact contact;
    if (!swi_contact_from_provider(world, given, &contact) ||
        (velocity && !take_velocity(world, given, *velocity, &contact))) {
        return refuse(world, slot, "with a contact that is NaN or infinite", given->shape_a,
                      given->shape_b);
    }
    uint32_t *flags = &world->pairs->touches.items[touch].flags;
    bool was_carried = *flags & SWI_TOUCH_CONFIRMED;
    bool may_hit = swi_approach_speed(&contact) > world->settings.hit_threshold &&
                   !continues_contact(world, pair, &contact, was_carried);
    *flags |= SWI_TOUCH_CONFIRMED;
    if (may_hit || !was_carried) {
        swi_pair_add_impact(world, pair, &contact, may_hit);
    }
    return SW_OK;
}

// The pair's carried touch between these shapes, or SWI_NONE.
static uint32_t find_carried(const swi_pairs *table, uint32_t pair, uint32_t shape_a,
                             uint32_t shape_b)
{
    SWI_EACH_TOUCH (table, pair, id) {
        const swi_touch *touch = &table->touches.items[id];
        if (!(touch->flags & SWI_TOUCH_CARRIED)) {
            break;
        }
        if (touch->shapes[0] == shape_a && touch->shapes[1] == shape_b) {
            return id;
        }
    }
    return SWI_NONE;
}

// If the pair has a carried touch between the same shapes, the new touch takes its place and is
// confirmed already, so there is no enter.
static sw_result add_touch(sw_world *world, uint32_t pair, swi_touch touch, uint32_t *out)
{
    swi_pairs *table = world->pairs;
    if (swi_pair_at(world, pair)->first_touch != SWI_NONE) {
        SWI_TRY(swi_map_reserve(SWI_HEAP(world), &table->by_pieces, table->by_pieces.count + 1U));
        uint32_t carried = find_carried(table, pair, touch.shapes[0], touch.shapes[1]);
        if (carried != SWI_NONE) {
            swi_touch_remove(table, pair, carried);
            touch.flags = SWI_TOUCH_CONFIRMED;
        }
    }
    *out = swi_touch_add(table, pair, touch);
    swi_pivots_note_touch(world, &touch);
    return SW_OK;
}

static sw_result begin_touch(sw_world *world, const sw_provider_contact *given,
                             const sw_vec2 *velocity)
{
    swi_pairs *table = world->pairs;
    swi_touch fresh = {0};
    SWI_TRY(order_pieces(world, given->shape_a, given->shape_b, fresh.pieces));
    fresh.shapes[0] = swi_piece_at(world, fresh.pieces[0])->shape;
    fresh.shapes[1] = swi_piece_at(world, fresh.pieces[1])->shape;

    uint32_t pair = swi_pair_find_or_add(world, fresh.shapes[0], fresh.shapes[1]);
    uint32_t id = swi_touch_find(table, pair, fresh.pieces[0], fresh.pieces[1]);
    bool is_new = id == SWI_NONE;
    if (is_new) {
        SWI_TRY(add_touch(world, pair, fresh, &id));
    }
    swi_touch *touch = &table->touches.items[id];
    touch->begins++;
    if ((touch->flags & SWI_TOUCH_CONFIRMED) && !(is_new && really_touches(given))) {
        return SW_OK;
    }
    if (really_touches(given)) {
        return confirm(world, "step", pair, id, given, velocity);
    }
    swi_mark(&table->polled, pair);
    return SW_OK;
}

// Finds the pair and the touch of two pieces, which are in their pair's order.
static bool find_touch(const sw_world *world, const uint32_t pieces[2], uint32_t *pair,
                       uint32_t *touch)
{
    *pair = swi_pair_find(world, swi_piece_at(world, pieces[0])->shape,
                          swi_piece_at(world, pieces[1])->shape);
    *touch =
        *pair == SWI_NONE ? SWI_NONE : swi_touch_find(world->pairs, *pair, pieces[0], pieces[1]);
    return *touch != SWI_NONE;
}

// Whether the bodies do not turn, and move apart by more than SWI_PARTED in a step. They are not
// rocking on a corner, so carrying their touch over would be wasted work.
static bool parts_quickly(const sw_world *world, const swi_pair *pair)
{
    const swi_motion *a = swi_motion_at(world, pair->tie.bodies[0]),
                     *b = swi_motion_at(world, pair->tie.bodies[1]);
    return a->angular_velocity == 0 && b->angular_velocity == 0 &&
           swg_length(swg_sub(a->velocity, b->velocity)) * world->dt > SWI_PARTED * world->meter;
}

// `early` says that the provider may end a contact while its gap is under SWI_PARTED.
static sw_result end_touch(sw_world *world, const sw_provider_pair *given, bool early)
{
    swi_pairs *table = world->pairs;
    uint32_t pieces[2], pair, id;
    SWI_TRY(order_pieces(world, given->shape_a, given->shape_b, pieces));
    // There is no touch if the core ended it first, after a change of filter.
    if (!find_touch(world, pieces, &pair, &id) || --table->touches.items[id].begins > 0) {
        return SW_OK;
    }
    if (early && (table->touches.items[id].flags & SWI_TOUCH_CONFIRMED) &&
        !parts_quickly(world, &table->pairs.items[pair])) {
        swi_touch_carry(table, pair, id);
    } else {
        swi_touch_remove(table, pair, id);
    }
    return SW_OK;
}

// Fetches ahead for a walk over `polled` that is at `index`.
static void prefetch_polled(const swi_pairs *table, uint32_t index)
{
    const uint32_t ahead = 8, *ids = table->polled.list.items;
    if (index + 2 * ahead < table->polled.list.count) {
        swi_prefetch_pair(table, ids[index + 2 * ahead]);
        swi_prefetch_touch(table, table->pairs.items[ids[index + ahead]].first_touch);
    }
}

static sw_result list_unconfirmed(sw_world *world)
{
    swi_pairs *table = world->pairs;
    table->asked.count = 0;
    for (uint32_t i = 0; i < table->polled.list.count; i++) {
        prefetch_polled(table, i);
        uint32_t pair = table->polled.list.items[i];
        if (!(table->pairs.items[pair].flags & SWI_ALIVE)) {
            continue;
        }
        SWI_EACH_TOUCH (table, pair, id) {
            const swi_touch *touch = &table->touches.items[id];
            if (!(touch->flags & SWI_TOUCH_CONFIRMED)) {
                SWI_TRY(SWI_APPEND(SWI_HEAP(world), table->asked,
                                   (sw_provider_pair){touch->pieces[0], touch->pieces[1]}));
            }
        }
    }
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), table->answers, table->asked.count));
    return SWI_RESERVE_MORE(SWI_HEAP(world), table->impacts, table->asked.count);
}

// A provider reports a contact once, when it begins. If that did not confirm the touch, the core
// asks about it after each step.
static sw_result poll_unconfirmed(sw_world *world)
{
    swi_pairs *table = world->pairs;
    SWI_TRY(list_unconfirmed(world));
    uint32_t count = table->asked.count;
    if (count == 0) {
        return SW_OK;
    }
    for (uint32_t i = 0; i < count; i++) {
        table->answers.items[i].shape_a = SW_NO_ID;
    }
    world->owner.provider.plugin->table.read_contacts(world->owner.backend,
                                                      SW_SPAN(table->asked.items, count),
                                                      SW_BUFFER(table->answers.items, count));

    uint32_t touching = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sw_provider_contact answer = table->answers.items[i];
        table->asked.items[touching] = table->asked.items[i];
        table->answers.items[touching] = answer;
        touching += answer.shape_a != SW_NO_ID && really_touches(&answer);
    }
    for (uint32_t i = 0; i < touching; i++) {
        if (i % SWI_BATCH == 0) {
            swi_prefetch_touches(world, SW_SPAN(table->asked.items, touching), i, true);
        }
        const sw_provider_contact *answer = &table->answers.items[i];
        const uint32_t pieces[2] = {table->asked.items[i].shape_a, table->asked.items[i].shape_b};
        if (swi_pair_key(answer->shape_a, answer->shape_b) != swi_pair_key(pieces[0], pieces[1])) {
            return refuse(world, "read_contacts", "which it was not asked for", answer->shape_a,
                          answer->shape_b);
        }
        uint32_t pair, touch;
        if (find_touch(world, pieces, &pair, &touch)) {
            SWI_TRY(confirm(world, "read_contacts", pair, touch, answer, NULL));
        }
    }
    return SW_OK;
}

sw_result swi_pairs_take_report(sw_world *world, const sw_provider_report *report)
{
    const sw_span began = report->began, ended = report->ended,
                  velocities = report->began_velocities;
    SWI_TRY(swi_pairs_reserve(world, 0));
    swi_groups_clear(&world->pairs->by_shape);
    SWI_TRY(poll_unconfirmed(world));
    if (began.count > 0) {
        SWI_TRY(swi_pairs_reserve(world, began.count));
    }
    for (uint32_t i = 0; i < began.count; i++) {
        if (i % SWI_BATCH == 0) {
            swi_prefetch_begins(world, began, i);
        }
        SWI_TRY(begin_touch(world, SW_AT(sw_provider_contact, began, i),
                            velocities.count ? SW_AT(sw_vec2, velocities, i) : NULL));
    }
    SWI_TRY(swi_pivots_predict(world, report->moved));
    for (uint32_t i = 0; i < ended.count; i++) {
        if (i % SWI_BATCH == 0) {
            swi_prefetch_touches(world, ended, i, report->flags & SW_REPORT_EARLY_ENDS);
        }
        SWI_TRY(end_touch(world, SW_AT(sw_provider_pair, ended, i),
                          report->flags & SW_REPORT_EARLY_ENDS));
    }
    return SW_OK;
}

// Makes sure that the pair has a confirmed touch that stands for these parts. Unless the provider
// has one, it is a carried touch, which the provider's takes over when it comes.
static void confirm_parts(swi_pairs *table, uint32_t pair, const swi_found *a, const swi_found *b)
{
    bool has_pieces = a->piece != SWI_NONE && b->piece != SWI_NONE;
    uint32_t id = has_pieces ? swi_touch_find(table, pair, a->piece, b->piece) : SWI_NONE;
    if (id != SWI_NONE) {
        table->touches.items[id].flags |= SWI_TOUCH_CONFIRMED;
    } else if (find_carried(table, pair, a->shape, b->shape) == SWI_NONE) {
        swi_touch_add(table, pair,
                      (swi_touch){.pieces = {SWI_NONE, SWI_NONE},
                                  .shapes = {a->shape, b->shape},
                                  .flags = SWI_TOUCH_CONFIRMED | SWI_TOUCH_CARRIED});
        swi_mark(&table->polled, pair);
    }
}

sw_result swi_pairs_add_impact(sw_world *world, const swi_found *a, const swi_found *b,
                               const swi_impact *impact)
{
    assert(a->body != b->body && swi_shape_can_touch(world, a->shape) &&
           swi_shape_can_touch(world, b->shape));
    SWI_TRY(swi_pairs_reserve(world, 1));
    swi_contact contact = {.shape_a = a->shape,
                           .shape_b = b->shape,
                           .point = impact->point,
                           .normal = impact->normal,
                           .relative_velocity = impact->relative_velocity,
                           .impulse = impact->impulse};
    bool in_order = a->body < b->body;
    if (!in_order) {
        swi_contact_swap(&contact);
    }
    uint32_t pair = swi_pair_find_or_add(world, contact.shape_a, contact.shape_b);
    confirm_parts(world->pairs, pair, in_order ? a : b, in_order ? b : a);
    swi_pair_add_impact(world, pair, &contact, true);
    return SW_OK;
}

// A dynamic body counts until it is reported asleep, since only then will its waking be reported.
static bool is_awake(const sw_world *world, uint32_t body)
{
    return swi_is_reported_awake(world, body) || swi_is_awake(world, body);
}

// Ends the pair's carried touches that have parted. Returns whether it must still be polled.
static bool measure_carried(sw_world *world, uint32_t pair)
{
    swi_pairs *table = world->pairs;
    bool must_poll = false;
    for (uint32_t id = table->pairs.items[pair].first_touch, next; id != SWI_NONE; id = next) {
        const swi_touch *touch = &table->touches.items[id];
        next = touch->link.next;
        swi_contact nearest;
        bool carried = touch->flags & SWI_TOUCH_CARRIED;
        if (carried && (swi_has_sunk_through(world, touch) ||
                        swi_is_vetoed(world, touch->shapes[0], touch->shapes[1]) ||
                        !swi_shapes_nearest(world, touch->shapes[0], touch->shapes[1],
                                            SWI_PARTED * world->meter, &nearest))) {
            swi_touch_remove(table, pair, id);
        } else {
            must_poll = must_poll || carried || !(touch->flags & SWI_TOUCH_CONFIRMED);
        }
    }
    return must_poll;
}

void swi_pairs_measure_carried(sw_world *world)
{
    swi_pairs *table = world->pairs;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < table->polled.list.count; i++) {
        prefetch_polled(table, i);
        uint32_t id = table->polled.list.items[i];
        const swi_pair *pair = swi_pair_at(world, id);
        if ((pair->flags & SWI_ALIVE) && measure_carried(world, id) &&
            (is_awake(world, pair->tie.bodies[0]) || is_awake(world, pair->tie.bodies[1]))) {
            table->polled.list.items[kept++] = id;
        } else {
            table->polled.marked.items[id] = 0;
        }
    }
    table->polled.list.count = kept;
}

void swi_pairs_note_wake(sw_world *world, uint32_t body)
{
    SWI_EACH_PAIR (world, body, pair) {
        swi_mark(&world->pairs->polled, pair);
    }
}
