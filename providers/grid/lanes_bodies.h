// The kernels that load bodies into the solver's slots, and that give them their new poses.
#ifndef GRID_LANES_BODIES_H
#define GRID_LANES_BODIES_H

#include "lanes.h"

// A speed, or a turn in radians, below this counts as zero. Damping would otherwise never reach
// zero, but end among the denormal floats, which are slow.
#define NEGLIGIBLE 1e-12f
// In radians a second, for a body with fast rotation, as the provider contract says.
#define MAX_FAST_SPIN 1e6f
// A body is swept if it moves further than this share of its `min_extent`, as in Box2D.
#define SWEEP_THRESHOLD 0.5f

enum {
    CACHED_SLOTS = 8192, ///< With more than this, the slots outgrow the cache.
    BODIES_AHEAD = 32,   ///< How many bodies ahead to prefetch.
};

// A grid_body in each lane. After inlining, fields that a kernel does not use are never loaded.
typedef struct simd_body {
    simd_float x, y, c, s;
    simd_quad velocity;
    simd_uint flags;
    simd_float min_extent, max_extent, gravity_scale, sleep_time;
    simd_float center_x, center_y, inverse_mass, inverse_inertia;
} simd_body;

LANE_FN simd_body gather_bodies(const grid_body *bodies, const uint32_t *at)
{
    simd_quad pose = gather(&bodies->pose, at);
    simd_quad speed = gather(&bodies->velocity, at);
    simd_quad size = gather(&bodies->min_extent, at);
    simd_quad mass = gather(&bodies->center, at);
    return (simd_body){
        pose.x,           pose.y, pose.z, pose.w, {speed.x, speed.y, speed.z, splat(0)},
        as_uint(speed.w), size.x, size.y, size.z, size.w,
        mass.x,           mass.y, mass.z, mass.w};
}

// Prefetches the bodies that are BODIES_AHEAD further down a list of ids.
LANE_FN void prefetch_bodies(const grid_body *bodies, const uint32_t *ids, const uint32_t *end)
{
    if (end - ids >= BODIES_AHEAD + WIDTH) {
#pragma GCC unroll 8
        for (uint32_t lane = 0; lane < WIDTH; lane++) {
            __builtin_prefetch(&bodies[ids[BODIES_AHEAD + lane]]);
        }
    }
}

// Whether a dynamic body will be ready to sleep after this step, if it stays slow enough. With
// sleep off, the comparison is with NaN and so fails.
LANE_FN simd_mask may_sleep(const grid_world *world, const simd_body *body)
{
    const grid_settings *settings = &world->state.scalars.settings;
    return body->sleep_time + world->dt >=
           (settings->flags & SW_WORLD_SLEEP ? settings->time_to_sleep : NAN);
}

// Caps the length of the linear part, and the size of the angular part.
LANE_FN simd_quad clamp_twist(simd_quad twist, float max_length, simd_float max_angle)
{
    simd_mask over = twist.x * twist.x + twist.y * twist.y > max_length * max_length;
    if (__builtin_expect(simd_bitmask(over) != 0, 0)) {
        // The squared length may have overflowed, so scale the vector down before measuring it.
        simd_float largest = simd_max(simd_abs(twist.x), simd_abs(twist.y));
        simd_float x = twist.x / largest;
        simd_float y = twist.y / largest;
        simd_float scale = max_length / simd_sqrt(x * x + y * y);
        twist.x = simd_select(over, x * scale, twist.x);
        twist.y = simd_select(over, y * scale, twist.y);
    }
    twist.z = simd_clamp(twist.z, max_angle);
    return twist;
}

// What moving a body needs of the world. It is a local copy, so that the compiler knows that no
// store changes it.
typedef struct motion_params {
    grid_settings settings;
    float dt, substep, max_angular_speed;
    const grid_twist *forces; ///< Or NULL.
    const grid_body_cold *cold_bodies;
    grid_slots slots;
    const grid_rare_values *sleep_speeds;
    const grid_tree *statics;
} motion_params;

LANE_FN motion_params motion_params_of(const grid_world *world)
{
    return (motion_params){world->state.scalars.settings,
                           world->dt,
                           world->substep,
                           SW_MAX_TURN / world->dt,
                           world->forces.count ? world->forces.items : NULL,
                           world->state.cold_bodies.items,
                           world->graph.slots,
                           &world->state.sleep_speeds,
                           &world->state.trees[GRID_PROXY_STATIC]};
}

LANE_FN simd_float max_spin_of(const motion_params *params, const simd_body *body)
{
    return simd_select(has_all(body->flags, GRID_BODY_FAST_ROTATION), splat(MAX_FAST_SPIN),
                       splat(params->max_angular_speed));
}

// What gravity and forces add to the velocity in a substep.
LANE_FN simd_quad gain_of(const motion_params *params, const simd_body *body,
                          simd_uint awake_indices)
{
    sw_vec2 gravity = params->settings.gravity;
    simd_float gravity_time = body->gravity_scale * params->substep;
    simd_quad gain = {gravity.x * gravity_time, gravity.y * gravity_time, splat(0), splat(0)};
    if (params->forces) {
        simd_quad force = gather(params->forces, offsets_of(awake_indices, GRID_SLOT_UNITS).at);
        simd_float linear = body->inverse_mass * params->substep;
        gain.x += force.x * linear;
        gain.y += force.y * linear;
        gain.z = force.z * body->inverse_inertia * params->substep;
    }
    return gain;
}

// The factor by which damping scales the velocity in a substep. dv/dt = -damping·v has the exact
// solution v·exp(-damping·h), so the result does not depend on the number of substeps.
LANE_FN simd_quad decay_of(const motion_params *params, const simd_body *body, simd_uint ids)
{
    uint32_t damped = simd_bitmask(has_all(body->flags, GRID_BODY_DAMPED));
    if (!damped) {
        return (simd_quad){splat(1), splat(1), splat(1), splat(1)};
    }
    offsets index = offsets_of(ids, 1);
    float linear[WIDTH];
    float angular[WIDTH];
    grid_body_cold last = {0};
    sw_vec2 left = {1, 1};
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        // An exponential is slow, so the last is reused while the damping is the same.
        const grid_body_cold *cold = &params->cold_bodies[index.at[lane]];
        if ((damped >> lane & 1) && (cold->linear_damping != last.linear_damping ||
                                     cold->angular_damping != last.angular_damping)) {
            last = *cold;
            left = sw_v2(swg_exp(-last.linear_damping * params->substep),
                         swg_exp(-last.angular_damping * params->substep));
        }
        linear[lane] = damped >> lane & 1 ? left.x : 1;
        angular[lane] = damped >> lane & 1 ? left.y : 1;
    }
    return (simd_quad){load(linear), load(linear), load(angular), splat(1)};
}

// The bodies' indices in `awake`, and so in `forces`. With no forces the result is not used.
LANE_FN simd_uint awake_indices_of(const motion_params *params, simd_uint ids)
{
    offsets at = offsets_of(ids, UNITS(grid_body_cold));
    return params->forces ? as_uint(gather(params->cold_bodies, at.at).z) : ids;
}

static void load_slots(const grid_world *world, uint32_t begin, uint32_t end)
{
    const grid_slots slots = world->graph.slots;
    const grid_body *bodies = world->state.bodies.items;
    const uint32_t *body_of = world->graph.body_of.items;
    const motion_params params = motion_params_of(world);
    for (uint32_t i = begin; i < end; i += WIDTH) {
        prefetch_bodies(bodies, body_of + i, body_of + end);
        simd_uint ids = load_from(body_of, i, end);
        simd_body body = gather_bodies(bodies, offsets_of(ids, UNITS(grid_body)).at);
        offsets to = offsets_of(count_from(i, end), GRID_SLOT_UNITS);
        simd_quad velocity =
            clamp_twist(body.velocity, params.settings.max_speed, max_spin_of(&params, &body));
        velocity.w = body.inverse_mass;
        scatter(slots.velocity, to.at, velocity);
        scatter(slots.unconstrained, to.at, velocity);
        scatter(slots.delta, to.at, (simd_quad){.w = body.inverse_inertia});
        if (slots.gain) {
            scatter(slots.gain, to.at, gain_of(&params, &body, awake_indices_of(&params, ids)));
        }
        if (slots.decay) {
            scatter(slots.decay, to.at, decay_of(&params, &body, ids));
        }
    }
}

// ---- The end of a step ----

typedef struct simd_motion {
    simd_quad velocity, delta;
} simd_motion;

// All the substeps of a body that has no constraint. Undamped, it gains the same velocity g in each
// of the n substeps of length h, so the loop has a closed form:
//
//     velocity = v + n·g
//     delta    = h·((v + g) + (v + 2·g) + ... + (v + n·g)) = dt·(v + g·(n + 1)/2)
LANE_FN simd_motion integrate_unconstrained(const motion_params *params, const simd_body *body,
                                            simd_uint ids, simd_uint awake_indices)
{
    simd_quad v =
        clamp_twist(body->velocity, params->settings.max_speed, max_spin_of(params, body));
    simd_quad gain = gain_of(params, body, awake_indices);
    float n = (float)params->settings.substeps;
    float mean = (n + 1) / 2;
    float dt = params->dt;
    simd_motion plain = {
        {v.x + n * gain.x, v.y + n * gain.y, v.z + n * gain.z, v.w},
        {(v.x + mean * gain.x) * dt, (v.y + mean * gain.y) * dt, (v.z + mean * gain.z) * dt, v.w}};
    simd_mask damped = has_all(body->flags, GRID_BODY_DAMPED);
    if (!simd_bitmask(damped)) {
        return plain;
    }
    simd_quad decay = decay_of(params, body, ids);
    simd_quad delta = {0};
    float h = params->substep;
    for (uint32_t i = 0; i < params->settings.substeps; i++) {
        v = (simd_quad){v.x * decay.x + gain.x, v.y * decay.y + gain.y, v.z * decay.z + gain.z,
                        v.w};
        delta = (simd_quad){delta.x + v.x * h, delta.y + v.y * h, delta.z + v.z * h, v.w};
    }
    return (simd_motion){select_quad(damped, v, plain.velocity),
                         select_quad(damped, delta, plain.delta)};
}

// The solver's result for a body that has a slot, and free motion for one that has none.
LANE_FN simd_motion motion_in_step(const motion_params *params, const simd_body *body,
                                   simd_uint ids, simd_uint awake_indices, simd_uint slots)
{
    float max_speed = params->settings.max_speed;
    simd_motion motion = integrate_unconstrained(params, body, ids, awake_indices);
    simd_mask solved = slots != 0;
    offsets at = offsets_of(slots, GRID_SLOT_UNITS);
    motion.velocity = select_quad(solved, gather(params->slots.velocity, at.at), motion.velocity);
    motion.delta = select_quad(solved, gather(params->slots.delta, at.at), motion.delta);
    simd_float max_spin = max_spin_of(params, body);
    return (simd_motion){clamp_twist(motion.velocity, max_speed, max_spin),
                         clamp_twist(motion.delta, max_speed * params->dt, max_spin * params->dt)};
}

// The series hold only up to SW_MAX_TURN, so the lanes that turn further are done one by one.
LANE_FN void turn_further(simd_float angle, simd_float *cosine, simd_float *sine)
{
    uint32_t far = simd_bitmask(simd_abs(angle) > GRID_SERIES_REACH);
    if (__builtin_expect(far != 0, 0)) {
        float angles[WIDTH], cosines[WIDTH], sines[WIDTH];
        store(angles, angle);
        store(cosines, *cosine);
        store(sines, *sine);
        for (; far; far &= far - 1) {
            sw_rot turn = swg_rot(angles[__builtin_ctz(far)]);
            cosines[__builtin_ctz(far)] = turn.c;
            sines[__builtin_ctz(far)] = turn.s;
        }
        *cosine = load(cosines);
        *sine = load(sines);
    }
}

// How far the origin moves, and the new rotation, as (x, y, cos, sin), when the centre of mass
// moves and turns by `delta`. The origin is at centre - R·local_centre, so it moves by a further
// (R_old - R_new)·local_centre. Without a turn the rotation keeps its exact bits.
LANE_FN simd_quad origin_motion(const simd_body *body, simd_quad delta)
{
    simd_quad unturned = {delta.x, delta.y, body->c, body->s};
    simd_mask rotates = simd_abs(delta.z) > NEGLIGIBLE;
    if (!simd_bitmask(rotates)) {
        return unturned;
    }
    simd_float angle = simd_select(rotates, delta.z, splat(0));
    simd_float cosine = GRID_COSINE(angle * angle);
    simd_float sine = GRID_SINE(angle, angle * angle);
    turn_further(angle, &cosine, &sine);
    simd_float c = body->c * cosine - body->s * sine;
    simd_float s = body->s * cosine + body->c * sine;
    // One Newton step toward 1/sqrt(c² + s²) from 1, which stops the length from drifting.
    simd_float normalizer = 1.5f - 0.5f * (c * c + s * s);
    simd_float change_c = body->c - c * normalizer;
    simd_float change_s = body->s - s * normalizer;
    simd_float x = delta.x + (change_c * body->center_x - change_s * body->center_y);
    simd_float y = delta.y + (change_s * body->center_x + change_c * body->center_y);
    return select_quad(rotates, (simd_quad){x, y, c * normalizer, s * normalizer}, unturned);
}

// Compensated summation: adds `change` and the old remainder to `value`, and keeps what rounding
// left out of the sum as the new remainder. That is exact, whichever term is the larger.
LANE_FN simd_float add_compensated(simd_float value, simd_float change, simd_float *remainder)
{
    change += *remainder;
    simd_float sum = value + change;
    simd_float added = sum - value;
    *remainder = (value - (sum - added)) + (change - added);
    return sum;
}

// Returns the pose after `delta`, as (x, y, cos, sin), and stores its remainder.
LANE_FN simd_quad apply_delta(sw_vec2 *remainders, const simd_body *body, const uint32_t *ids,
                              simd_quad delta)
{
    simd_quad pose = origin_motion(body, delta);
    simd_vec2 remainder = gather_vec2(remainders, ids);
    pose.x = add_compensated(body->x, pose.x, &remainder.x);
    pose.y = add_compensated(body->y, pose.y, &remainder.y);
    scatter_vec2(remainders, ids, remainder);
    return pose;
}

// Whether the twist may take a point within `radius` of the centre further than `length`. That is
// |linear| + |angle|·radius > length, rearranged to need no square root.
LANE_FN simd_mask moves_further_than(simd_quad twist, simd_float radius, simd_float length)
{
    simd_float left = length - simd_abs(twist.z) * radius;
    return (left < 0.0f) | (twist.x * twist.x + twist.y * twist.y > left * left);
}

LANE_FN simd_float sleep_speed_of(const motion_params *params, const uint32_t *ids)
{
    if (params->sleep_speeds->count == 0) {
        return splat(GRID_SLEEP_SPEED);
    }
    float speeds[WIDTH];
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        speeds[lane] = grid_rare_value(params->sleep_speeds, ids[lane], GRID_SLEEP_SPEED);
    }
    return load(speeds);
}

// Updates each body's `sleep_time`. Returns the lanes that are ready to sleep, which include
// kinematic bodies that have stopped.
LANE_FN simd_mask update_sleep_time(const motion_params *params, simd_body *body,
                                    const uint32_t *ids, simd_motion motion)
{
    const uint32_t relevant = GRID_BODY_DYNAMIC | GRID_BODY_NEVER_SLEEP | GRID_BODY_WAKING;
    simd_quad v = motion.velocity;
    simd_mask stopped =
        has_all(body->flags, GRID_BODY_KINEMATIC) & (v.x == 0.0f) & (v.y == 0.0f) & (v.z == 0.0f);
    if (!(params->settings.flags & SW_WORLD_SLEEP)) {
        return stopped;
    }
    simd_float speed = sleep_speed_of(params, ids);
    // The delta is tested too: after relaxing, a body that is being pushed out of an overlap has
    // moved but has no velocity.
    simd_mask still =
        ((body->flags & relevant) == GRID_BODY_DYNAMIC) &
        simd_not(moves_further_than(v, body->max_extent, speed) |
                 moves_further_than(motion.delta, body->max_extent, speed * params->dt));
    body->sleep_time = simd_select(still, body->sleep_time + params->dt, splat(0));
    return stopped | (still & (body->sleep_time >= params->settings.time_to_sleep));
}

// The core sweeps bullets. Turning does not move a ball's outline, so it does not count.
LANE_FN simd_mask needs_sweep(const motion_params *params, const simd_body *body, simd_quad delta)
{
    uint32_t sweeps = params->settings.flags & SW_WORLD_CONTINUOUS ? GRID_BODY_DYNAMIC : 0;
    float threshold = params->statics->leaves ? SWEEP_THRESHOLD : INFINITY;
    simd_float radius =
        simd_select(has_all(body->flags, GRID_BODY_BALL), splat(0), body->max_extent);
    return ((body->flags & sweeps) != 0) & ((body->flags & GRID_BODY_BULLET) == 0) &
           (moves_further_than(delta, radius, body->min_extent * threshold) |
            ((body->flags & GRID_BODY_LATENESS) != 0));
}

LANE_FN simd_float flush_to_zero(simd_float speed, simd_uint flags)
{
    return simd_select((simd_abs(speed) < NEGLIGIBLE) & has_all(flags, GRID_BODY_DYNAMIC), splat(0),
                       speed);
}

LANE_FN void find_slots(const grid_world *world, const uint32_t *ids, uint32_t count,
                        uint32_t *slots)
{
    const grid_graph *graph = &world->graph;
    const uint32_t *slot_of = graph->slot_of.items;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = slot_of[ids[i]];
    }
    for (uint32_t i = count; i % WIDTH; i++) {
        slots[i] = slots[count - 1];
    }
}

// Slots are not in the order of `awake`, so those of a large world are prefetched.
LANE_FN void prefetch_slots(const grid_graph *graph, const uint32_t *ids)
{
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        uint32_t slot = graph->slot_of.items[ids[lane]];
        __builtin_prefetch(&graph->slots.velocity[slot]);
        __builtin_prefetch(&graph->slots.delta[slot]);
    }
}

// Those of the strip of awake bodies that starts at `first`.
LANE_FN void prefetch_remainders(const grid_state *state, uint32_t first)
{
    if (state->awake.count > CACHED_SLOTS && first + GRID_STRIP <= state->awake.count) {
#pragma GCC unroll 8
        for (uint32_t i = 0; i < GRID_STRIP; i++) {
            __builtin_prefetch(&state->remainders.items[state->awake.items[first + i]], 1);
        }
    }
}

static bool finalize_bodies(const grid_world *world, uint32_t strip)
{
    static const uint32_t in_order[GRID_LANES] = IN_ORDER(grid_motion);
    const motion_params params = motion_params_of(world);
    grid_body *bodies = world->state.bodies.items;
    uint32_t first = strip * GRID_STRIP;
    uint32_t end = grid_min(world->state.awake.count, first + GRID_STRIP);
    const uint32_t *awake = world->state.awake.items;
    uint32_t slots[GRID_STRIP];
    find_slots(world, awake + first, end - first, slots);
    prefetch_remainders(&world->state, end);
    uint64_t fast = 0;
    uint32_t ready = 0;
    for (uint32_t i = first; i < end; i += WIDTH) {
        if (world->graph.body_of.count > CACHED_SLOTS &&
            i + 4 * GRID_LANES <= world->state.awake.count) {
            prefetch_slots(&world->graph, awake + (i + 3 * GRID_LANES));
        }
        prefetch_bodies(bodies, awake + i, awake + world->state.awake.count);
        simd_uint ids = load_from(awake, i, end);
        offsets at = offsets_of(ids, UNITS(grid_body));
        simd_body body = gather_bodies(bodies, at.at);
        simd_motion motion =
            motion_in_step(&params, &body, ids, count_from(i, end), load_uint(slots + (i - first)));
        // Reading ids back from a vector that was just stored would stall.
        offsets last_ids = offsets_of(ids, 1);
        const uint32_t *id_list = i + WIDTH <= end ? awake + i : last_ids.at;
        simd_quad pose = apply_delta(world->state.remainders.items, &body, id_list, motion.delta);
        // In a grid_motion, the body's id follows its velocity.
        simd_quad v = {flush_to_zero(motion.velocity.x, body.flags),
                       flush_to_zero(motion.velocity.y, body.flags),
                       flush_to_zero(motion.velocity.z, body.flags), as_float(ids)};
        grid_motion *moved = world->moved.items + i;
        scatter(&moved->pose, in_order, pose);
        scatter(&moved->velocity, in_order, v);
#pragma GCC unroll 8
        for (uint32_t lane = 0; lane < WIDTH; lane++) {
            moved[lane].asleep = false;
            __builtin_prefetch((const char *)&moved[lane] + BODIES_AHEAD * sizeof *moved, 1);
        }

        simd_mask swept = needs_sweep(&params, &body, motion.delta);
        if (simd_bitmask(swept)) {
            fast |= (uint64_t)simd_bitmask(swept) << (i - first);
            pose = select_quad(swept, (simd_quad){body.x, body.y, body.c, body.s}, pose);
        }
        ready |= simd_bitmask(update_sleep_time(&params, &body, id_list, motion));
        scatter(&bodies->pose, at.at, pose);
        scatter(QUAD_AT(bodies, grid_body, velocity), at.at,
                (simd_quad){v.x, v.y, v.z, as_float(body.flags)});
        if (params.settings.flags & SW_WORLD_SLEEP) {
            scatter(
                QUAD_AT(bodies, grid_body, min_extent), at.at,
                (simd_quad){body.min_extent, body.max_extent, body.gravity_scale, body.sleep_time});
        }
    }
    world->fast.items[strip] = fast & grid_low_bits(end - first);
    return ready != 0;
}

#endif
