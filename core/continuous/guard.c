// The guard, which lets no dynamic body cross static geometry.
//
// A solver pushes two shapes apart along the line of least overlap. Once a piece is past the middle
// of a wall, that line points out of the far side, and the solver finishes the crossing. So it does
// not matter how a piece got there: by speed, by spin, under a press, or because the provider did
// not have the wall yet. The guard sweeps each piece along its move, and holds it to two rules:
//
// 1. It sinks no deeper than SWI_GUARD_DEPTH of its inner radius. This keeps a peg from passing
//    through the end of a plank.
// 2. A small circle round its inner point stays outside. This holds where the first rule
//    cannot: for a very thin piece, for one that the game put deeper, and for one that turns so
//    fast in a wall that no time of impact is found.
//
// Only the pose is changed. The body keeps its velocity, and the provider's next step finds an
// ordinary contact, with its bounce and its events. A piece whose inner point starts inside static
// geometry was put there by the game, and is free to leave by any way.
#include "continuous/guard.h"

#include "continuous/encounters.h"
#include "geometry/support.h"
#include "query/index.h"
#include "query/statics.h"
#include "world/body.h"

// In metres. Solvers let a body rest a slop deep, so the first rule never asks for less than this.
#define LEAST_DEPTH (2 * SWI_SLOP)
// Rounding can leave a piece a little past its depth. Beyond this many times it, the game did.
#define PLACED_DEPTH 1.2f
// Of the second rule's circle, as a share of the inner radius.
#define CORE_RADIUS 0.125f
#define WHOLE_TURN 6.28318531f
// In a step. A blade that makes more is swept as if it made this many, which bounds the work.
#define MAX_TURNS 8.0f

enum {
    MAX_SLIDES = 4 // Enough for a corner, with a turn on top.
};

typedef struct search {
    const sw_world *world;
    swg_sweep sweep;
    swi_found piece;
    sw_primitive core; ///< The second rule's circle.
    float inner_radius;
    float swing; ///< See swi_swing_of().
    swi_moving_box bounds;
    swi_strike first;
    bool is_buried;
} search;

// How much further than the strike the end of the move takes the struck point into the part.
static float overshoot(const search *s, const sw_primitive *mover, sw_pose pose, swg_hit hit)
{
    // A point on a circle's rim moves as it rolls, though the circle comes no nearer.
    sw_vec2 point = mover->count == 1 ? swg_to_world(pose, mover->points[0]) : hit.point;
    sw_vec2 beyond = swg_sub(swg_to_world(s->sweep.to, swg_to_local(pose, point)), point);
    return swg_max(-swg_dot(beyond, hit.normal), 0);
}

// Sweeps `mover` until it is `limit` deep in the part. The strike's `depth` is then the push that
// brings the end of the move back to the depth `rest`, and its `fraction` is where it may stop.
static void sweep_to_depth(search *s, const sw_primitive *mover, const swi_found *part,
                           const swg_sweep *fixed, float limit, float rest)
{
    // A search goes a share of the slop deeper when it starts out parting. That must not take the
    // small circle's centre across a wall that has no thickness.
    float slop = swi_sweep_slop(s->world, mover == &s->core ? 2 * s->core.radius : s->inner_radius);
    swg_hit hit = {0};
    bool is_hit = swg_time_of_impact(part->primitive, fixed, mover, &s->sweep, -limit, slop, &hit);
    bool is_ring = part->primitive->kind == SW_PRIMITIVE_RING;
    if (!is_hit && !is_ring) {
        return;
    }
    sw_pose pose = swg_sweep_pose(&s->sweep, hit.fraction);
    float depth = -swg_distance(part->primitive, fixed->from, mover, pose).distance;
    float tolerance = 4 * swg_touch_tolerance(pose.position, fixed->from.position, slop);
    // A piece that starts at its limit, and not closing, strikes a little past it. If it stopped
    // there, it could creep through step by step.
    swi_strike strike = {
        depth > limit + tolerance ? 0 : hit.fraction, s->piece, *part, hit.point, hit.normal, 0};
    // A ring curves in to meet even a move along it, so no push along the normal of the strike
    // would clear the way. Its inside is convex, so it is enough to bring the end back.
    swg_gap end =
        is_ring ? swg_distance(part->primitive, fixed->from, mover, s->sweep.to) : (swg_gap){0};
    if (end.distance < -limit) {
        strike.point = end.point;
        strike.normal = end.normal;
        strike.depth = -end.distance - rest + tolerance;
    } else if (is_hit && depth >= limit - tolerance) {
        strike.depth = swg_max(depth - rest, 0) + tolerance + overshoot(s, mover, pose, hit);
    } else {
        return;
    }
    if (swi_strike_holds(s->world, &s->piece, &s->sweep, part, fixed, strike.normal)) {
        swi_keep_earlier(&s->first, strike);
    }
}

// The test of the core box, along the part's own normals: whether the piece stays less than its
// inset deep in one face. A body that lies on a slope passes this, though its box is in the slope.
static bool stays_above_face(const search *s, const sw_primitive *part, sw_pose pose,
                             sw_aabb bounds)
{
    sw_aabb padded =
        swi_pad_for_rounding(s->world, swg_aabb_union(bounds, s->bounds.box), pose.position);
    float rounding = 2 * (swg_min(bounds.min.x, s->bounds.box.min.x) - padded.min.x);
    float least = s->swing + rounding - SWI_CORE_INSET * s->inner_radius;
    for (uint32_t i = 0; !swg_is_unbounded(part->kind) && i < swg_face_count(part); i++) {
        sw_vec2 normal = swg_rotate(pose.rotation, part->normals[i]);
        float gap = swg_gap_along(part, pose, s->piece.primitive, s->sweep.from, normal);
        if (gap + swg_min(swg_dot(s->bounds.travel, normal), 0) > least) {
            return true;
        }
    }
    return false;
}

static bool try_part(void *context, const swi_found *part, const sw_aabb *bounds)
{
    search *s = context;
    const sw_world *world = s->world;
    sw_pose pose = swi_found_pose(world, part);
    const swg_sweep fixed = {pose, pose, {0, 0}};
    if (swi_boxes_meet_at(s->bounds, (swi_moving_box){*bounds, {0, 0}}) > 1 ||
        stays_above_face(s, part->primitive, pose, *bounds) ||
        !swi_may_strike(world, &s->piece, &s->sweep, part, &fixed)) {
        return true;
    }
    float depth = -swg_distance(part->primitive, pose, s->piece.primitive, s->sweep.from).distance;
    if (depth > 0 && swg_point_distance(part->primitive, pose,
                                        swg_to_world(s->sweep.from, s->core.points[0])) < 0) {
        // A body that jumps through a one-way shape is not buried.
        s->is_buried |= !(swi_shape_at(world, part->shape)->flags & SW_SHAPE_ONE_WAY);
        return !s->is_buried;
    }
    float limit = swg_max(SWI_GUARD_DEPTH * s->inner_radius, LEAST_DEPTH * world->meter);
    if (depth <= PLACED_DEPTH * limit) {
        float rest = swg_clamp(depth, SWI_SLOP * world->meter, limit);
        sweep_to_depth(s, s->piece.primitive, part, &fixed, limit, rest);
    }
    sweep_to_depth(s, &s->core, part, &fixed, 0, 0);
    return true;
}

static swi_strike sweep_piece(const sw_world *world, uint32_t piece, const swg_sweep *sweep)
{
    sw_primitive primitive;
    search s = {.world = world,
                .sweep = *sweep,
                .piece = swi_found_piece(world, piece, &primitive),
                .core = {.kind = SW_PRIMITIVE_CIRCLE, .count = 1},
                .first = SWI_NO_STRIKE};
    s.inner_radius = swg_inner_radius(&primitive);
    s.core.points[0] = swg_inner_point(&primitive);
    // It must be wider than the rounding of a position, which could else put its centre inside.
    s.core.radius = CORE_RADIUS * s.inner_radius +
                    2 * (float)SWG_FLOAT_SPACING * swg_max_norm(sweep->from.position);

    // What reaches no further into the piece's box than a rule allows cannot break it.
    s.swing = swi_swing_of(&primitive, sweep);
    sw_aabb box = swg_aabb_grow(swg_bounds(&primitive, sweep->from), s.swing);
    s.bounds.travel = swi_sweep_travel(sweep);
    s.bounds.box = swi_pad_for_rounding(world, swg_aabb_grow(box, -SWI_CORE_INSET * s.inner_radius),
                                        sweep->from.position);
    sw_aabb end = swg_aabb_shift(s.bounds.box, s.bounds.travel);
    swi_visit_bounded_statics(world, swg_aabb_union(s.bounds.box, end), try_part, &s);
    return s.is_buried ? SWI_NO_STRIKE : s.first;
}

static swi_strike sweep_body(const sw_world *world, uint32_t body, const swg_sweep *sweep)
{
    swi_strike first = SWI_NO_STRIKE;
    SWI_EACH_SHAPE (world, body, shape) {
        SWI_EACH_PIECE (world, shape, piece) {
            if (swi_is_solid_piece(world, piece)) {
                swi_keep_earlier(&first, sweep_piece(world, piece, sweep));
            }
        }
    }
    return first;
}

// A part that the game vetoes is left out of the next search.
static swi_strike first_strike(sw_world *world, uint32_t body, const swg_sweep *sweep)
{
    swi_strike strike;
    do {
        strike = sweep_body(world, body, sweep);
    } while (strike.fraction <= 1 && swi_strike_is_vetoed(world, &strike, strike.fraction,
                                                          swg_sweep_pose(sweep, strike.fraction),
                                                          swi_found_pose(world, &strike.part)));
    return strike;
}

// The end of the move is pushed back along each normal in turn, so that a body under a press still
// slides and turns. If that does not clear the way, or would break a lock, it stops where it
// strikes.
static sw_pose slide(sw_world *world, uint32_t body, swg_sweep sweep)
{
    for (int slides = 0;; slides++) {
        swi_strike strike = first_strike(world, body, &sweep);
        if (strike.fraction > 1) {
            return sweep.to;
        }
        if (slides == MAX_SLIDES ||
            !swg_equal(swi_unlocked_part(world, body, strike.normal), strike.normal)) {
            return swg_sweep_pose(&sweep, strike.fraction);
        }
        sweep.to.position = swg_add_scaled(sweep.to.position, strike.normal, strike.depth);
    }
}

// Two poses show a turn only up to whole turns, which the body's spin supplies.
static float turn_of(const sw_world *world, uint32_t body, const swg_sweep *sweep, float seconds)
{
    float part = swg_angle(swg_rot_between(sweep->from.rotation, sweep->to.rotation));
    float turns = (swi_motion_at(world, body)->angular_velocity * seconds - part) / WHOLE_TURN;
    return part + WHOLE_TURN * floorf(swg_clamp(turns, -MAX_TURNS, MAX_TURNS) + 0.5f);
}

// A blade's tip can be into a wall and out again within the step, so no push of the end of the move
// would leave it in contact. It is swept in legs of an ordinary turn, and stops where it strikes.
static sw_pose spin(sw_world *world, uint32_t body, const swg_sweep *sweep, float turn)
{
    const swi_twist twist = {swi_sweep_travel(sweep), turn};
    int legs = (int)ceilf(fabsf(turn) / SW_MAX_TURN);
    swg_sweep leg = *sweep;
    for (int i = 1; i <= legs; i++) {
        leg.to = i == legs ? sweep->to : swi_pose_after(sweep, twist, (float)i / (float)legs);
        float fraction = first_strike(world, body, &leg).fraction;
        if (fraction <= 1) {
            return i == 1 && fraction == 0 ? slide(world, body, leg)
                                           : swg_sweep_pose(&leg, fraction);
        }
        leg.from = leg.to;
    }
    return sweep->to;
}

sw_pose swi_guard_move(sw_world *world, uint32_t body, swg_sweep sweep, float seconds)
{
    float turn = swi_is_blade(world, body) ? turn_of(world, body, &sweep, seconds) : 0;
    return fabsf(turn) > SW_MAX_TURN ? spin(world, body, &sweep, turn) : slide(world, body, sweep);
}
