#include "contact/pivots.h"

#include "contact/corners.h"
#include "contact/pairs.h"
#include "contact/verdicts.h"
#include "query/nearby.h"
#include "query/statics.h"
#include "world/body.h"
#include "world/piece.h"
#include "world/tasks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    POINTS = 2,     ///< Of a manifold, at most.
    AHEAD = 4,      ///< How many touches ahead their pieces are fetched.
    FAR_AHEAD = 48, ///< The same for the records of a loop that does little with each.
    TOUCHES_FOR_A_THREAD = 32,
    PAIRS_FOR_A_THREAD = 2048,
    // Each link of a body's list of pairs is a cache miss that waits for the one before. A pass
    // over the table takes about as long for this many pairs, and clears this many bytes for each.
    PAIRS_FOR_A_LIST = 48,
    BYTES_FOR_A_PAIR = 64,
};

// ---- Which touches are worth a look ----

// The square of at least the distance between any two points at which the piece can touch one
// convex thing.
static inline float squared_span(const sw_world *world, const swi_piece *piece)
{
    if (swg_is_unbounded(piece->kind)) {
        return INFINITY;
    }
    sw_vec2 diagonal = swg_sub(piece->b, piece->a);
    if (piece->kind == SW_PRIMITIVE_POLYGON) {
        const sw_vec2 *points = swi_points_at(world, piece->points);
        sw_aabb box = {points[0], points[0]};
        for (uint32_t i = 1; i < piece->points.count / 2; i++) {
            box = swg_aabb_union(box, (sw_aabb){points[i], points[i]});
        }
        diagonal = swg_sub(box.max, box.min);
    }
    return swg_dot(diagonal, diagonal);
}

// The furthest that a second point of contact can be from the first. A circle has no second.
static float touch_span(const sw_world *world, const swi_touch *touch)
{
    const swi_piece *a = swi_piece_at(world, touch->pieces[0]),
                    *b = swi_piece_at(world, touch->pieces[1]);
    if (a->kind == SW_PRIMITIVE_CIRCLE || b->kind == SW_PRIMITIVE_CIRCLE) {
        return 0;
    }
    return swg_min(sqrtf(swg_min(squared_span(world, a), squared_span(world, b))), SWG_ENDLESS);
}

void swi_pivots_note_touch(sw_world *world, const swi_touch *touch)
{
    float span = touch_span(world, touch);
    world->pairs->has_spans |= span > 0;
    for (int side = 0; span > 0 && side < 2; side++) {
        float *longest = &world->pairs->spans.items[swi_piece_at(world, touch->pieces[side])->body];
        *longest = swg_max(*longest, span);
    }
}

// ---- Before the step ----

typedef struct probe {
    const sw_world *world;
    uint32_t body;
    sw_vec2 point;
    bool is_solid;
} probe;

static bool is_at(const probe *at, const sw_primitive *primitive)
{
    sw_pose pose = swi_body_pose(at->world, at->body);
    return swg_point_distance(primitive, pose, at->point) <= 0.5f * SWI_SLOP * at->world->meter;
}

static bool find_solid(void *context, const swi_found *part)
{
    probe *at = context;
    at->is_solid = part->body == at->body && is_at(at, part->primitive);
    return !at->is_solid;
}

// Whether a static body's `piece` ends at `point`, and another of its parts goes on `outward`. What
// lands on such a join lands harder on the next part, and the provider reports that contact.
static bool is_at_join(const sw_world *world, uint32_t body, const sw_primitive *piece,
                       sw_vec2 point, sw_vec2 outward)
{
    float slop = SWI_SLOP * world->meter;
    probe beyond = {world, body, swg_add_scaled(point, outward, slop), false};
    if (!swi_is_static(world, body) || is_at(&beyond, piece)) {
        return false;
    }
    swi_visit_statics(world, swg_aabb_grow((sw_aabb){beyond.point, beyond.point}, slop), find_solid,
                      &beyond);
    return beyond.is_solid;
}

// Finds the landing's anchors. Returns false if it is at a join.
static bool place_anchors(const sw_world *world, const swi_placed_pieces *pieces, float turn,
                          swi_landing *landing)
{
    const swi_contact *contact = &landing->contact;
    // Along the surface, toward the points that close faster.
    sw_vec2 outward = swg_scale(swg_perp(contact->normal), turn > 0 ? 1 : -1);
    for (int side = 0; side < 2; side++) {
        const sw_primitive *primitive = &pieces->primitives[side];
        sw_vec2 inward = side == 0 ? swg_neg(contact->normal) : contact->normal;
        sw_vec2 surface = swg_add_scaled(contact->point, inward, contact->separation / 2);
        if (is_at_join(world, pieces->bodies[side], primitive, surface, outward)) {
            return false;
        }
        float radius = primitive->count > 1 ? primitive->radius : 0;
        landing->anchors[side] =
            swg_to_local(pieces->poses[side], swg_add_scaled(surface, inward, radius));
        landing->radii[side] = radius;
    }
    return true;
}

// With one point at rest, another closes at no more than the turn times the distance between them.
static bool can_hit(const sw_world *world, float turn, float span)
{
    return fabsf(turn) * span > world->settings.hit_threshold;
}

// B's angular velocity less A's.
static float turn_of(const sw_world *world, const uint32_t bodies[2])
{
    return swi_motion_at(world, bodies[1])->angular_velocity -
           swi_motion_at(world, bodies[0])->angular_velocity;
}

// Fills as many of `landings` as the touch has. `is_new` says that it began in this step.
static void find_landings(const sw_world *world, uint32_t id, const swi_touch *touch,
                          const swi_placed_pieces *pieces, bool is_new,
                          swi_landing landings[POINTS])
{
    float turn = turn_of(world, pieces->bodies), span = touch_span(world, touch);
    if (!can_hit(world, turn, span) || swi_is_vetoed(world, touch->shapes[0], touch->shapes[1])) {
        return;
    }
    float slop = SWI_SLOP * world->meter;
    swg_manifold manifold = swg_collide(&pieces->primitives[0], pieces->poses[0],
                                        &pieces->primitives[1], pieces->poses[1], span, slop);
    for (uint32_t i = 0; i < manifold.count; i++) {
        float gap = manifold.points[i].separation - slop;
        // A new contact is reported at the mean of its points, but its hit is at the faster one.
        if (!(gap > 0 || is_new)) {
            continue;
        }
        sw_vec2 point = swg_add(pieces->poses[0].position, manifold.points[i].offset);
        sw_vec2 velocity = swi_pair_velocity(world, id, point);
        float speed = -swg_dot(velocity, manifold.normal);
        // Twice the travel, since the step may speed it up.
        if (!(speed > world->settings.hit_threshold && gap <= 2 * speed * world->dt)) {
            continue;
        }
        swi_landing landing = {.pair = id,
                               .contact = {touch->shapes[0], touch->shapes[1], point,
                                           manifold.normal, velocity, manifold.points[i].separation,
                                           0}};
        if (place_anchors(world, pieces, turn, &landing)) {
            *landings++ = landing;
        }
    }
}

static void predict_touch(const sw_world *world, uint32_t id, const swi_touch *touch,
                          swi_landing landings[POINTS])
{
    const swi_pair *pair = swi_pair_at(world, id);
    swi_placed_pieces pieces;
    for (int side = 0; side < 2; side++) {
        pieces.bodies[side] = pair->tie.bodies[side];
        pieces.poses[side] = swi_body_pose(world, pieces.bodies[side]);
        swi_piece_primitive(world, touch->pieces[side], &pieces.primitives[side]);
    }
    bool is_new = pair->impact != SWI_NONE;
    if (is_new || swi_has_closing_corner(world, &pieces)) {
        find_landings(world, id, touch, &pieces, is_new, landings);
    } else if (world->owner.validates) {
        find_landings(world, id, touch, &pieces, is_new, landings);
        if (landings[0].pair != SWI_NONE) {
            (void)fprintf(stderr,
                          "SWIVEL_VALIDATE: a landing of pair %u was missed, at step %llu\n", id,
                          (unsigned long long)world->step);
            abort();
        }
    }
}

// Fetches the pieces of the touch `later`, and the records that those of `soon` name.
static void prefetch_geometry(const sw_world *world, uint64_t later, uint64_t soon)
{
    const swi_touch *touches = world->pairs->touches.items;
    swi_prefetch_pair(world->pairs, (uint32_t)(later >> 32));
    for (int side = 0; side < 2; side++) {
        SWI_PREFETCH(swi_piece_at(world, touches[(uint32_t)later].pieces[side]));
        const swi_piece *piece = swi_piece_at(world, touches[(uint32_t)soon].pieces[side]);
        swi_prefetch_motion(world, piece->body);
        swi_prefetch_points(world, piece);
    }
}

// Takes a range of `order`, as list_touches() leaves it. Each touch has its own places in
// `landings`.
static void predict_touches(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const sw_world *world = context;
    const swi_pairs *table = world->pairs;
    for (uint32_t i = begin; i < end; i++) {
        if (i + 2 * AHEAD < end) {
            prefetch_geometry(world, table->order.items[i + 2 * AHEAD],
                              table->order.items[i + AHEAD]);
        }
        uint64_t key = table->order.items[i];
        swi_landing *landings = &table->landings.items[POINTS * (size_t)i];
        landings[0].pair = landings[1].pair = SWI_NONE;
        predict_touch(world, (uint32_t)(key >> 32), &table->touches.items[(uint32_t)key], landings);
    }
}

// ---- Finding the touches that turn. In a tumbling heap no branch on a turn can be predicted, so
// these loops write every id to their list, and count only those that pass. ----

// Lists the moved bodies that turn fast enough for a hit, and returns how many there are.
static uint32_t list_turning_bodies(const sw_world *world, sw_span moved, uint32_t *out)
{
    const float *spans = world->pairs->spans.items;
    const swi_motion *motions = swi_motion_at(world, 0);
    const uint32_t slots = swi_body_slot_count(world);
    // The faster of two bodies has at least half of their relative turn.
    const float least = world->settings.hit_threshold / 2;
    uint32_t count = 0;
    const char *item = moved.items;
    const size_t ahead = (size_t)FAR_AHEAD * moved.stride;
    for (size_t left = moved.count; left > 0; left--, item += moved.stride) {
        if (left > FAR_AHEAD) {
            swi_prefetch_item(motions, ((const sw_provider_motion *)(item + ahead))->body,
                              sizeof *motions);
        }
        uint32_t body = ((const sw_provider_motion *)item)->body;
        if (body < slots) {
            out[count] = body;
            count += fabsf(motions[body].angular_velocity) * spans[body] > least;
        }
    }
    return count;
}

// A pair is looked at if this one of its bodies has moved.
static uint32_t faster_body(const sw_world *world, const uint32_t bodies[2])
{
    return bodies[fabsf(swi_motion_at(world, bodies[1])->angular_velocity) >
                  fabsf(swi_motion_at(world, bodies[0])->angular_velocity)];
}

// All that may_land() reads.
typedef struct spins {
    const swi_motion *motions;
    const float *spans;
    float hit_threshold;
} spins;

static spins spins_of(const sw_world *world)
{
    return (spins){swi_motion_at(world, 0), world->pairs->spans.items,
                   world->settings.hit_threshold};
}

// can_hit() for any touch that these two bodies may have.
static inline bool may_land(spins all, uint32_t a, uint32_t b)
{
    float turn = all.motions[b].angular_velocity - all.motions[a].angular_velocity;
    return fabsf(turn) * swg_min(all.spans[a], all.spans[b]) > all.hit_threshold;
}

// Lists the pairs of the turning bodies that may have a landing, and returns how many there are.
// A body that a provider has reported twice fails the step later, and must not overrun `out` now.
static uint32_t follow_lists(sw_world *world, swi_ids turning, uint32_t *out)
{
    swi_pairs *table = world->pairs;
    uint32_t count = 0;
    for (uint32_t i = 0; i < turning.count; i++) {
        uint32_t body = turning.items[i];
        if (swi_body_at(world, body)->first_pair == SWI_NONE) {
            table->spans.items[body] = 0;
        }
        SWI_EACH_PAIR (world, body, pair) {
            const uint32_t *bodies = swi_pair_at(world, pair)->tie.bodies;
            if (faster_body(world, bodies) == body &&
                may_land(spins_of(world), bodies[0], bodies[1]) && count < table->pairs.count) {
                out[count++] = pair;
            }
        }
    }
    return count;
}

typedef struct scan {
    const sw_world *world;
    uint8_t *is_turning; ///< By body.
    uint8_t *may_land;   ///< By pair.
} scan;

static void scan_pairs(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const scan *job = context;
    // Copies, since a store to a byte would have the compiler load them again.
    const swi_pair *pairs = job->world->pairs->pairs.items;
    const spins all = spins_of(job->world);
    uint8_t *out = job->may_land;
    for (uint32_t id = begin; id < end; id++) {
        swi_prefetch_item(pairs, (size_t)id + FAR_AHEAD, sizeof *pairs);
        // A free slot counts as a pair of body 0 with itself, which does not turn.
        uint32_t if_live = pairs[id].flags & SWI_ALIVE ? UINT32_MAX : 0;
        out[id] =
            may_land(all, pairs[id].tie.bodies[0] & if_live, pairs[id].tie.bodies[1] & if_live);
    }
}

// Finds the same pairs in one pass over all of them.
static uint32_t scan_table(scan job, swi_ids turning, uint32_t *out)
{
    const swi_pairs *table = job.world->pairs;
    const uint32_t slots = table->pairs.count;
    swi_share(job.world, scan_pairs, slots, PAIRS_FOR_A_THREAD, &job);
    uint32_t count = 0, kept = 0;
    for (uint32_t id = 0; id < slots; id++) {
        out[count] = id;
        count += job.may_land[id];
    }
    memset(job.is_turning, 0, swi_body_slot_count(job.world));
    for (uint32_t i = 0; i < turning.count; i++) {
        job.is_turning[turning.items[i]] = 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        const swi_pair *pair = &table->pairs.items[out[i]];
        swi_prefetch_touch(table, pair->first_touch);
        out[kept] = out[i];
        kept += job.is_turning[faster_body(job.world, pair->tie.bodies)];
    }
    return kept;
}

// Fills `order` with the key of a pair and a touch, for each touch that has to be measured.
static sw_result list_touches(sw_world *world, sw_span moved)
{
    swi_pairs *table = world->pairs;
    // The scratch space takes two lists of ids, and then a byte for each body and each pair.
    const size_t bodies = swi_body_slot_count(world), room = table->pairs.capacity;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch,
                        (moved.count + room) * sizeof(uint32_t) + bodies + room));
    swi_ids turning = {.items = (uint32_t *)world->scratch.items};
    uint32_t *pairs = turning.items + moved.count;
    uint8_t *bytes = (uint8_t *)(pairs + room);
    turning.count = list_turning_bodies(world, moved, turning.items);
    size_t scan_cost = table->pairs.count + bodies / BYTES_FOR_A_PAIR;
    uint32_t count = (size_t)turning.count * PAIRS_FOR_A_LIST < scan_cost
                         ? follow_lists(world, turning, pairs)
                         : scan_table((scan){world, bytes, bytes + bodies}, turning, pairs);
    table->order.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        SWI_EACH_TOUCH (table, pairs[i], id) {
            const swi_touch *touch = &table->touches.items[id];
            if ((touch->flags & SWI_TOUCH_CONFIRMED) && swi_touch_has_pieces(touch)) {
                SWI_TRY(SWI_APPEND(SWI_HEAP(world), table->order, swi_key(pairs[i], id)));
            }
        }
    }
    return SW_OK;
}

sw_result swi_pivots_predict(sw_world *world, sw_span moved)
{
    swi_pairs *table = world->pairs;
    table->landings.count = 0;
    // A span that is malformed fails the step when the bodies are read.
    if (!table->has_spans || table->touch_ids.live == 0 || !moved.items ||
        moved.stride < sizeof(sw_provider_motion) || moved.stride % sizeof(float) != 0) {
        return SW_OK;
    }
    SWI_TRY(list_touches(world, moved));
    uint32_t places = POINTS * table->order.count;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), table->landings, places));
    swi_share(world, predict_touches, table->order.count, TOUCHES_FOR_A_THREAD, world);
    for (uint32_t i = 0; i < places; i++) {
        if (table->landings.items[i].pair != SWI_NONE) {
            SWI_PUSH(table->landings, table->landings.items[i]);
        }
    }
    return SW_OK;
}

// ---- After the step ----

// The impulse that stops the contact's approach: its speed times the effective mass at its point.
static float stopping_impulse(const sw_world *world, const uint32_t bodies[2],
                              const swi_contact *contact)
{
    float inverse_mass = 0;
    for (int side = 0; side < 2; side++) {
        swi_mass mass = swi_body_mass(world, bodies[side]);
        sw_vec2 center = swg_to_world(swi_body_pose(world, bodies[side]), mass.center);
        float lever = swg_cross(swg_sub(contact->point, center), contact->normal);
        inverse_mass += mass.mass > 0 ? 1 / mass.mass : 0;
        inverse_mass += mass.inertia > 0 ? lever * lever / mass.inertia : 0;
    }
    return inverse_mass > 0 ? swi_approach_speed(contact) / inverse_mass : 0;
}

static void confirm_landing(sw_world *world, const swi_landing *landing)
{
    const swi_pair *pair = swi_pair_at(world, landing->pair);
    const uint32_t *bodies = pair->tie.bodies;
    sw_vec2 a = swg_to_world(swi_body_pose(world, bodies[0]), landing->anchors[0]),
            b = swg_to_world(swi_body_pose(world, bodies[1]), landing->anchors[1]);
    swi_contact contact = landing->contact;
    float slop = SWI_SLOP * world->meter;
    float gap = swg_dot(swg_sub(b, a), contact.normal) - landing->radii[0] - landing->radii[1];
    // One that was due to arrive, and is moving away now, has bounced within the step.
    bool has_bounced =
        contact.separation - swi_approach_speed(&contact) * world->dt <= slop &&
        swg_dot(swi_pair_velocity(world, landing->pair, contact.point), contact.normal) > 0;
    if ((gap > slop && !has_bounced) || !swi_pair_is_touching(world->pairs, landing->pair)) {
        return;
    }
    contact.point = swg_add_scaled(a, contact.normal, landing->radii[0] + gap / 2);
    contact.separation = swg_min(gap, slop);
    // A provider's impulse covers both points, but it may not have stopped this one yet.
    contact.impulse = pair->impact == SWI_NONE ? stopping_impulse(world, bodies, &contact) : 0;
    swi_pair_add_impact(world, landing->pair, &contact, true);
}

sw_result swi_pivots_confirm(sw_world *world)
{
    swi_pairs *table = world->pairs;
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), table->impacts, table->landings.count));
    for (uint32_t i = 0; i < table->landings.count; i++) {
        confirm_landing(world, &table->landings.items[i]);
    }
    table->landings.count = 0;
    return SW_OK;
}
