#include "contact/pivots.h"

#include "contact/pairs.h"
#include "contact/verdicts.h"
#include "query/nearby.h"
#include "query/statics.h"
#include "world/body.h"
#include "world/piece.h"

// ---- Which touches are worth a look ----

// At least the distance between any two points at which the piece can touch one convex thing.
static float piece_span(const sw_world *world, const swi_piece *piece)
{
    if (swg_is_unbounded(piece->kind)) {
        return SWG_ENDLESS;
    }
    if (piece->kind != SW_PRIMITIVE_POLYGON) {
        return swg_length(swg_sub(piece->b, piece->a));
    }
    const sw_vec2 *points = swi_points_at(world, piece->points);
    sw_aabb box = {points[0], points[0]};
    for (uint32_t i = 1; i < piece->points.count / 2; i++) {
        box = swg_aabb_union(box, (sw_aabb){points[i], points[i]});
    }
    return swg_length(swg_sub(box.max, box.min));
}

// The furthest that a second point of contact can be from the first. A circle has no second.
static float touch_span(const sw_world *world, const swi_touch *touch)
{
    const swi_piece *a = swi_piece_at(world, touch->pieces[0]),
                    *b = swi_piece_at(world, touch->pieces[1]);
    if (a->kind == SW_PRIMITIVE_CIRCLE || b->kind == SW_PRIMITIVE_CIRCLE) {
        return 0;
    }
    return swg_min(piece_span(world, a), piece_span(world, b));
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

// Two pieces that touch, where they were as the step began.
typedef struct placed_pieces {
    uint32_t bodies[2];
    sw_pose poses[2];
    sw_primitive primitives[2];
} placed_pieces;

// Finds the landing's anchors. Returns false if it is at a join.
static bool place_anchors(const sw_world *world, const placed_pieces *pieces, float turn,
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

// `turn` is B's angular velocity less A's.
static sw_result predict_touch(sw_world *world, uint32_t pair, const swi_touch *touch, float turn)
{
    if (swi_is_vetoed(world, touch->shapes[0], touch->shapes[1])) {
        return SW_OK;
    }
    placed_pieces pieces;
    for (int side = 0; side < 2; side++) {
        pieces.bodies[side] = swi_pair_at(world, pair)->tie.bodies[side];
        pieces.poses[side] = swi_body_pose(world, pieces.bodies[side]);
        swi_piece_primitive(world, touch->pieces[side], &pieces.primitives[side]);
    }
    float slop = SWI_SLOP * world->meter;
    swg_manifold manifold =
        swg_collide(&pieces.primitives[0], pieces.poses[0], &pieces.primitives[1], pieces.poses[1],
                    touch_span(world, touch), slop);
    // A new contact is reported at the mean of its points, but its hit is at the faster one.
    bool is_new = swi_pair_at(world, pair)->impact != SWI_NONE;
    for (uint32_t i = 0; i < manifold.count; i++) {
        sw_vec2 point = swg_add(pieces.poses[0].position, manifold.points[i].offset);
        swi_landing landing = {.pair = pair,
                               .contact = {touch->shapes[0], touch->shapes[1], point,
                                           manifold.normal, swi_pair_velocity(world, pair, point),
                                           manifold.points[i].separation, 0}};
        float speed = swi_approach_speed(&landing.contact);
        float gap = landing.contact.separation - slop;
        // Twice the travel, since the step may speed it up.
        if (speed > world->settings.hit_threshold && (gap > 0 || is_new) &&
            gap <= 2 * speed * world->dt && place_anchors(world, &pieces, turn, &landing)) {
            SWI_TRY(SWI_APPEND(SWI_HEAP(world), world->pairs->landings, landing));
        }
    }
    return SW_OK;
}

// With one point at rest, another closes at no more than the turn times the distance between them.
static bool can_hit(const sw_world *world, float turn, float span)
{
    return fabsf(turn) * span > world->settings.hit_threshold;
}

// Each pair is looked at for the body that turns faster.
static sw_result predict_body(sw_world *world, uint32_t body)
{
    const swi_pairs *table = world->pairs;
    if (swi_body_at(world, body)->first_pair == SWI_NONE) {
        table->spans.items[body] = 0;
    }
    SWI_EACH_PAIR (world, body, pair) {
        const uint32_t *bodies = swi_pair_at(world, pair)->tie.bodies;
        float of_a = swi_motion_at(world, bodies[0])->angular_velocity,
              of_b = swi_motion_at(world, bodies[1])->angular_velocity;
        float turn = of_b - of_a;
        if (bodies[fabsf(of_b) > fabsf(of_a)] != body ||
            !can_hit(world, turn, table->spans.items[body])) {
            continue;
        }
        SWI_EACH_TOUCH (table, pair, id) {
            const swi_touch *touch = &table->touches.items[id];
            if ((touch->flags & SWI_TOUCH_CONFIRMED) && swi_touch_has_pieces(touch) &&
                can_hit(world, turn, touch_span(world, touch))) {
                SWI_TRY(predict_touch(world, pair, touch, turn));
            }
        }
    }
    return SW_OK;
}

// The index, from `first` on, of the next body that turns fast enough for a hit. Every awake body
// passes through this loop, so it calls nothing and keeps all that it needs in registers.
static uint32_t next_turning(const sw_world *world, sw_span moved, uint32_t first)
{
    const float *spans = world->pairs->spans.items;
    const swi_motion *motions = swi_motion_at(world, 0);
    const uint32_t count = swi_body_slot_count(world);
    // The faster of two bodies has at least half of their relative turn.
    const float least = world->settings.hit_threshold / 2;
    const char *item = (const char *)moved.items + (size_t)first * moved.stride;
    for (uint32_t i = first; i < moved.count; i++, item += moved.stride) {
        uint32_t body = ((const sw_provider_motion *)item)->body;
        if (body < count && spans[body] > 0 &&
            fabsf(motions[body].angular_velocity) * spans[body] > least) {
            return i;
        }
    }
    return moved.count;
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
    for (uint32_t i = next_turning(world, moved, 0); i < moved.count;
         i = next_turning(world, moved, i + 1)) {
        SWI_TRY(predict_body(world, SW_AT(sw_provider_motion, moved, i)->body));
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
