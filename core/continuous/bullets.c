// Bullets, which meet everything by relative motion.
//
// The provider has moved every body along a straight path, blind to what lay between its ends. Each
// bullet's path is now swept against the paths of all other bodies. The impacts are resolved in
// order of time, and after each the rest of the step is swept again. Box2D 2.4 steps between times
// of impact in the same way; see Erin Catto, "Continuous Collision" (GDC 2013).
//
// Most bodies move little, so the query index finds them, where they ended, by a slightly wider
// search. The rest, and all bullets, get a flight, and are found by the box round their whole path.
#include "continuous/bullets.h"

#include "character/character.h"
#include "contact/ghosts.h"
#include "continuous/collision.h"
#include "continuous/encounters.h"
#include "continuous/guard.h"
#include "query/index.h"
#include "world/body.h"

// In metres. A body that goes further in a step gets a flight.
#define LONG_MOVE 0.25f

// An impact is when a bullet sinks this much deeper, as a share of its inner radius but at most the
// slop. Less is left to the provider, so that one which rests or slides on something has no impact.
#define IMPACT_DEPTH 0.25f

typedef struct pass {
    sw_world *world;
    swi_flights *flights;
    const swi_forest *index;
    float margin; ///< The furthest that any point of a body without a flight has moved.
    float now;
    sw_result result; ///< Of a visitor.
} pass;

// ---- Finding a bullet's next impact ----

typedef struct search {
    const pass *pass;
    swg_sweep sweep;
    swi_found piece;
    swi_moving_box bounds;
    float depth, slop, swing;
    float reach; ///< Along the travel, as far as an earlier strike could be.
    swi_strike first;
} search;

// Outside the region of the level of detail, bodies meet only static shapes.
static bool is_in_region(const sw_world *world, uint32_t body)
{
    sw_vec2 place = swi_previous_pose(world, body).position;
    return !(world->detail.flags & SW_DETAIL_REGION) ||
           swg_aabb_overlap(world->detail.region, (sw_aabb){place, place});
}

static bool bodies_meet(const sw_world *world, uint32_t bullet, uint32_t other)
{
    return swi_is_static(world, other) ||
           (is_in_region(world, bullet) && is_in_region(world, other) &&
            !swi_character_stands_on(world, bullet, other));
}

static bool try_part(void *context, const swi_found *part)
{
    search *s = context;
    const sw_world *world = s->pass->world;
    swg_sweep path = swi_path_from(world, s->pass->flights, part->body, s->pass->now);
    swi_moving_box bounds = swi_moving_box_of(part->primitive, &path);
    float earliest = swi_boxes_meet_at(s->bounds, bounds);
    if (earliest > swg_min(s->first.fraction, 1) ||
        swg_length(swg_sub(s->bounds.travel, bounds.travel)) + s->swing +
                swi_swing_of(part->primitive, &path) <=
            s->depth ||
        !swi_may_strike(world, &s->piece, &s->sweep, part, &path) ||
        !bodies_meet(world, s->piece.body, part->body)) {
        return true;
    }
    // A circle has no joins to slide over, so the lightest graze counts, with its true normal.
    float gap =
        swg_distance(part->primitive, path.from, s->piece.primitive, s->sweep.from).distance;
    float depth = part->primitive->kind == SW_PRIMITIVE_CIRCLE && gap > s->slop ? 0 : s->depth;
    float goal = swg_min(gap, 0) - depth;
    swg_hit hit;
    if (swg_time_of_impact(part->primitive, &path, s->piece.primitive, &s->sweep, goal, s->slop,
                           &hit) &&
        swi_strike_holds(world, &s->piece, &s->sweep, part, &path, hit.normal) &&
        !swi_is_ghost_strike(world, part, &s->piece, s->sweep.from, s->bounds.travel, hit.normal)) {
        // The hit's point is halfway through the overlap, and friction acts at the bullet's
        // surface.
        sw_vec2 point = swg_add_scaled(hit.point, hit.normal, goal / 2);
        swi_keep_earlier(&s->first, (swi_strike){swg_max(hit.fraction, earliest), s->piece, *part,
                                                 point, hit.normal, depth});
        s->reach = swg_length(s->bounds.travel) * s->first.fraction + s->slop;
    }
    return true;
}

static void try_piece(search *s, uint32_t piece)
{
    sw_primitive primitive;
    swi_found part = swi_found_piece(s->pass->world, piece, &primitive);
    try_part(s, &part);
}

static bool try_indexed(void *context, uint32_t piece, const sw_aabb *box)
{
    (void)box;
    search *s = context;
    if (!swi_flight_of(s->pass->flights, swi_piece_at(s->pass->world, piece)->body)) {
        try_piece(s, piece);
    }
    return true;
}

static bool try_flight(void *context, uint32_t index, const sw_aabb *box)
{
    (void)box;
    search *s = context;
    const sw_world *world = s->pass->world;
    uint32_t body = s->pass->flights->all.items[index].body;
    SWI_EACH_SHAPE (world, body, shape) {
        SWI_EACH_PIECE (world, shape, piece) {
            if (body != s->piece.body && swi_is_solid_piece(world, piece)) {
                try_piece(s, piece);
            }
        }
    }
    return true;
}

static swi_strike sweep_piece(const pass *p, uint32_t piece, const swg_sweep *sweep)
{
    const sw_world *world = p->world;
    sw_primitive primitive;
    search s = {p, *sweep, swi_found_piece(world, piece, &primitive), .first = SWI_NO_STRIKE};
    float inner_radius = swg_inner_radius(&primitive);
    s.slop = swi_sweep_slop(world, inner_radius);
    s.depth = swg_clamp(IMPACT_DEPTH * inner_radius, IMPACT_DEPTH * s.slop, s.slop);
    s.swing = swi_swing_of(&primitive, sweep);
    s.bounds = swi_moving_box_of(&primitive, sweep);
    s.reach = swg_length(s.bounds.travel);

    sw_vec2 direction = s.reach > 0 ? swg_scale(s.bounds.travel, 1 / s.reach) : sw_v2(1, 0);
    sw_aabb box =
        swi_pad_for_rounding(world, swg_aabb_grow(s.bounds.box, s.slop), sweep->from.position);
    if (swi_has_tilemaps(world)) {
        swi_tiles_along(world, box, direction, &s.reach, try_part, &s);
    }
    swi_forest_along(p->index, swg_aabb_grow(box, p->margin), direction, &s.reach, try_indexed, &s);
    swi_forest_along(&p->flights->forest, box, direction, &s.reach, try_flight, &s);
    return s.first;
}

static uint32_t impacts_of(const pass *p, uint32_t body)
{
    const swi_flight *flight = swi_flight_of(p->flights, body);
    return flight ? flight->impacts : 0;
}

static sw_result predict(const pass *p, swi_flight *flight)
{
    const sw_world *world = p->world;
    if (!swi_is_bullet(world, flight->body)) {
        return SW_OK;
    }
    flight->next = SWI_NO_STRIKE;
    if (flight->impacts >= SWI_MAX_IMPACTS) {
        return SW_OK;
    }
    swg_sweep sweep = swi_path_from(world, p->flights, flight->body, p->now);
    SWI_EACH_SHAPE (world, flight->body, shape) {
        SWI_EACH_PIECE (world, shape, piece) {
            if (swi_is_solid_piece(world, piece)) {
                swi_keep_earlier(&flight->next, sweep_piece(p, piece, &sweep));
            }
        }
    }
    if (flight->next.fraction <= 1) {
        flight->next.fraction = swg_min(p->now + flight->next.fraction * (1 - p->now), 1);
        flight->next_impacts = impacts_of(p, flight->next.part.body);
    }
    return swi_flight_enqueue(p->world, p->flights, flight);
}

// ---- Choosing the flights ----

// The furthest that any point of the body has moved in the step.
static float distance_moved(const sw_world *world, uint32_t body)
{
    swg_sweep sweep = swi_step_sweep(world, body);
    float swing = 0;
    if (!swg_rot_equal(sweep.from.rotation, sweep.to.rotation)) {
        SWI_EACH_SHAPE (world, body, shape) {
            SWI_EACH_PIECE (world, shape, piece) {
                sw_primitive primitive;
                swi_piece_primitive(world, piece, &primitive);
                swing = swg_max(swing, swi_swing_of(&primitive, &sweep));
            }
        }
    }
    return swg_length(swi_sweep_travel(&sweep)) + swing;
}

static bool note_if_resting_bullet(void *context, uint32_t piece)
{
    pass *p = context;
    uint32_t body = swi_piece_at(p->world, piece)->body;
    if (swi_is_bullet(p->world, body) && !swi_has_moved(p->world, body)) {
        // The sort needs as much room again.
        p->result = SWI_RESERVE(SWI_HEAP(p->world), p->flights->resting,
                                2 * ((size_t)p->flights->resting.count + 1));
        if (p->result == SW_OK) {
            SWI_PUSH(p->flights->resting, body);
        }
    }
    return p->result == SW_OK;
}

// In order of id, and not of the index's visits, since the order of flights breaks ties.
static sw_result add_resting_flights(pass *p)
{
    uint64_t *bodies = p->flights->resting.items;
    uint32_t count = p->flights->resting.count;
    if (count > 1) {
        swi_sort_keys(bodies, bodies + count, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        SWI_TRY(swi_flight_add(p->world, p->flights, (uint32_t)bodies[i]));
    }
    return SW_OK;
}

// A sleeping bullet gets a flight only if it is in something's way, so that it costs nothing.
static sw_result add_other_flights(pass *p, bool any_asleep)
{
    sw_world *world = p->world;
    for (uint32_t i = 0; i < world->moved.count && p->result == SW_OK; i++) {
        uint32_t body = swi_handle_index(world->moved.items[i].body.bits);
        if (swi_is_bullet(world, body)) {
            continue;
        }
        float distance = distance_moved(world, body);
        float arrival = swi_time_to_limit(world, body);
        if (arrival < 1) {
            // Otherwise a flipper's blow would depend on where in a step its swing ends.
            SWI_TRY(swi_flight_add(world, p->flights, body));
            SWI_TRY(swi_flight_hurry(world, p->flights, swi_flight_of(p->flights, body), arrival));
        } else if (distance > LONG_MOVE * world->meter) {
            SWI_TRY(swi_flight_add(world, p->flights, body));
        } else {
            p->margin = swg_max(p->margin, distance);
        }
        if (any_asleep && distance > SWI_SLOP * world->meter) {
            swg_sweep sweep = swi_step_sweep(world, body);
            swi_visit_pieces(world, swi_swept_box(world, body, &sweep), note_if_resting_bullet, p);
        }
    }
    return p->result;
}

// ---- The impacts, in order ----

static bool predict_again(void *context, uint32_t index)
{
    pass *p = context;
    p->result = predict(p, &p->flights->all.items[index]);
    return p->result == SW_OK;
}

// For a body that is no bullet, and so does not look for impacts itself, once its path has changed.
static sw_result tell_bullets_near(pass *p, const swi_flight *flight)
{
    swi_forest_in_box(&p->flights->forest, 0, swi_swept_box(p->world, flight->body, &flight->leg),
                      predict_again, p);
    return p->result;
}

static sw_result halt(pass *p, swi_flight *flight)
{
    sw_pose pose = flight->impacts == 0
                       ? swi_body_pose(p->world, flight->body)
                       : swi_path_from(p->world, p->flights, flight->body, p->now).from;
    flight->next = SWI_NO_STRIKE;
    swi_flight_redirect(p->world, p->flights, flight, p->now, pose, pose);
    swi_forest_commit(&p->flights->forest);
    return tell_bullets_near(p, flight);
}

static sw_result resolve(pass *p, uint32_t bullet)
{
    sw_world *world = p->world;
    swi_flights *flights = p->flights;
    uint32_t struck = swi_flight_of(flights, bullet)->next.part.body;
    if (swi_is_dynamic(world, struck)) {
        SWI_TRY(swi_flight_add(world, flights, struck));
    }
    SWI_TRY(swi_deflect(world, flights, swi_flight_of(flights, bullet)));
    swi_forest_commit(&flights->forest);
    SWI_TRY(predict(p, swi_flight_of(flights, bullet)));
    if (!swi_is_dynamic(world, struck)) {
        return SW_OK;
    }
    swi_flight *other = swi_flight_of(flights, struck);
    if (swi_is_bullet(world, struck)) {
        return predict(p, other);
    }
    return swg_pose_equal(other->leg.to, swi_body_pose(world, struck))
               ? SW_OK
               : tell_bullets_near(p, other);
}

static bool is_vetoed(const pass *p, const swi_strike *strike)
{
    return swi_pre_solve_count(p->world) > 0 &&
           swi_strike_is_vetoed(
               p->world, strike, p->now,
               swi_path_from(p->world, p->flights, strike->piece.body, p->now).from,
               swi_path_from(p->world, p->flights, strike->part.body, p->now).from);
}

static sw_result fly(pass *p)
{
    sw_world *world = p->world;
    swi_flights *flights = p->flights;
    for (uint32_t i = 0; i < world->moved.count; i++) {
        uint32_t body = swi_handle_index(world->moved.items[i].body.bits);
        if (swi_is_bullet(world, body)) {
            SWI_TRY(swi_flight_add(world, flights, body));
        }
    }
    SWI_TRY(add_other_flights(p, flights->all.count < swi_bullet_count(world)));
    SWI_TRY(add_resting_flights(p));
    if (flights->all.count == 0) {
        return SW_OK;
    }
    p->index = swi_index_current(world);
    swi_forest_commit(&flights->forest);
    for (uint32_t i = 0; i < flights->all.count; i++) {
        SWI_TRY(predict(p, &flights->all.items[i]));
    }
    for (swi_flight *flight; (flight = swi_flight_dequeue(flights));) {
        p->now = flight->next.fraction;
        if (!swi_is_bullet(world, flight->body)) {
            SWI_TRY(halt(p, flight));
        } else if (flight->next_impacts == impacts_of(p, flight->next.part.body) &&
                   !is_vetoed(p, &flight->next)) {
            SWI_TRY(resolve(p, flight->body));
        } else {
            SWI_TRY(predict(p, flight));
        }
    }
    return SW_OK;
}

static void land(sw_world *world, const swi_flight *flight, bool *any_changed)
{
    if (swi_is_bullet(world, flight->body) || flight->impacts > 0) {
        sw_pose end =
            swi_guard_move(world, flight->body, flight->leg, (1 - flight->start) * world->dt);
        *any_changed |= swi_body_correct_pose(world, flight->body, end) || flight->impacts > 0;
    }
}

sw_result swi_fly_bullets(sw_world *world, swi_flights *flights, bool *any_changed)
{
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), flights->by_body, swi_body_slot_count(world)));
    pass p = {.world = world, .flights = flights};
    sw_result result = fly(&p);
    for (uint32_t i = 0; i < flights->all.count; i++) {
        land(world, &flights->all.items[i], any_changed);
    }
    swi_flights_clear(flights);
    return result;
}
