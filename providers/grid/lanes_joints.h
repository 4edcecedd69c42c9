// The joints' kernels: sequential impulses with soft constraints (softness.h).
//
// The rigid rows are solved as a block, so that they do not undo each other. With K = J·M⁻¹·Jᵀ in
// place of 1/m, the formula of softness.h becomes
//
//     p = mass_scale·(p0 - K⁻¹·(J·v + bias_rate·x))
//
// Unlike a contact's, a joint's rows are found again after the positions of each substep.
#ifndef GRID_LANES_JOINTS_H
#define GRID_LANES_JOINTS_H

#include "lanes_joint_load.h"
#include "strain.h"

// What a pass needs besides its batches. It is a local copy, so that the compiler knows that no
// store changes it.
typedef struct joint_context {
    const grid_world *world;
    grid_slots slots;
    grid_softness soft;
    float substep, inverse_substep;
    float max_turn; ///< For grid_cap_turns().
} joint_context;

// ---- Springs, motors and limits ----

// Several constraints that act along one row, and are solved in turn. An impulse changes the row's
// momentum by just as much, so the bodies need be read and changed only once for them all.
typedef struct shared_row {
    simd_float mass;
    simd_float momentum; ///< The mass times the speed.
    simd_float added;    ///< The sum of the changes in their impulses.
} shared_row;

LANE_FN shared_row open_row(const joint_slice *s, simd_row row, const float *masses)
{
    simd_float mass = load(AT(masses));
    return (shared_row){mass, .momentum = mass * row_speed(s, row), nothing()};
}

// The accumulated impulse that would bring the row's speed to -bias.
LANE_FN simd_float wanted_impulse(const shared_row *row, const float *impulse, simd_float bias)
{
    return (load(impulse) - row->mass * bias) - row->momentum;
}

LANE_FN void set_impulse(shared_row *row, float *impulse, simd_float value)
{
    value = zero_unless(row->mass > 0.0f, value);
    simd_float change = value - load(impulse);
    row->momentum += change;
    row->added += change;
    store(impulse, value);
}

// A limit acts as a contact does: speculative while `distance`, the way left to go, is positive,
// and soft past it. `sign` is 1 for a lower limit and -1 for an upper.
LANE_FN void solve_limit(const joint_context *context, shared_row *row, simd_float distance,
                         float sign, bool use_bias, float *impulse)
{
    simd_mask is_short = distance > 0.0f;
    simd_float bias = simd_select(is_short, distance * context->inverse_substep,
                                  use_bias ? distance * context->soft.bias_rate : splat(0));
    simd_float wanted = wanted_impulse(row, impulse, sign * bias);
    if (use_bias) {
        wanted *= simd_select(is_short, splat(1), splat(context->soft.mass_scale));
    }
    set_impulse(row, impulse, sign > 0 ? simd_max(wanted, splat(0)) : simd_min(wanted, splat(0)));
}

LANE_FN void solve_limits(const joint_context *context, const joint_slice *s, shared_row *row,
                          bool use_bias)
{
    grid_joint_extras *extras = s->extras;
    simd_float position = free_row(s).position;
    solve_limit(context, row, position - load(AT(extras->lower)), 1, use_bias,
                AT(extras->lower_impulse));
    solve_limit(context, row, load(AT(extras->upper)) - position, -1, use_bias,
                AT(extras->upper_impulse));
}

LANE_FN void solve_spring(joint_slice *s)
{
    grid_joint_extras *extras = s->extras;
    simd_row along = free_row(s);
    shared_row row = open_row(s, along, extras->free_mass);
    simd_float bias = load(AT(extras->bias_rate)) * (along.position - load(AT(extras->rest)));
    float *impulse = AT(extras->spring_impulse);
    set_impulse(&row, impulse, load(AT(extras->mass_scale)) * wanted_impulse(&row, impulse, bias));
    apply_along(s, along, row.added);
}

// Bodies move in straight lines through a substep, which lengthens a winch that swings, and it has
// no position to return to. This is the mean speed that they add: h/2 times the second derivative
// of its length L, which is (speed across)²/L less the anchors' centripetal terms.
LANE_FN simd_float winch_curvature(const joint_slice *s, float h)
{
    simd_row sway = axis_row(s, true);
    simd_float across = row_speed(s, sway);
    simd_float length = simd_max(free_row(s).position, simd_abs(across) * h + GRID_LINEAR_SLOP);
    return h / 2 *
           (across * across / length + s->a.z * s->a.z * sway.arm_a - s->b.z * s->b.z * sway.arm_b);
}

LANE_FN void solve_motor(const joint_context *context, joint_slice *s, bool use_bias)
{
    grid_joint_extras *extras = s->extras;
    simd_float kept_out = impulse_kept_out(s);
    simd_row along = driven_row(s);
    shared_row row = open_row(s, along, extras->motor_mass);
    simd_float bias = -load(AT(extras->motor_speed));
    if (use_bias && s->type == SW_JOINT_DISTANCE) {
        bias += winch_curvature(s, context->substep);
    }
    float *impulse = AT(extras->motor_impulse);
    set_impulse(&row, impulse,
                simd_clamp(wanted_impulse(&row, impulse, bias), load(AT(extras->max_impulse))));
    if ((s->flags & SW_JOINT_LIMIT) && limits_are_on_motor_row(s)) {
        solve_limits(context, s, &row, use_bias);
    }
    apply_along(s, along, row.added);
    GRID_UNROLLED (i, 0, decouples_motor(s) ? 2 : 0) {
        simd_float taken_in = row.added - (impulse_kept_out(s) - kept_out);
        store(rigid_impulse(s, i),
              load(rigid_impulse(s, i)) + load(AT(extras->motor_shares[i])) * taken_in);
    }
}

// ---- Rigid rows ----

LANE_FN void set_rigid_impulses(joint_slice *s, uint32_t count, const simd_float *impulses)
{
    simd_push push = no_push();
    GRID_UNROLLED (i, 0, count) {
        push = add_push(push, rigid_row(s, i), impulses[i] - load(rigid_impulse(s, i)));
        store(rigid_impulse(s, i), impulses[i]);
    }
    apply_push(s, push, true);
}

// Shortens (x[0], x[1]) to `most`, if it is longer.
LANE_FN void cap_length(simd_float *x, simd_float most)
{
    simd_float square = x[0] * x[0] + x[1] * x[1];
    simd_mask is_over = square > most * most;
    simd_float length = simd_sqrt(simd_select(is_over, square, splat(1)));
    simd_float scale = simd_select(is_over, most / length, splat(1));
    x[0] *= scale;
    x[1] *= scale;
}

// A target joint's rows are a spring with a bounded force.
LANE_FN void solve_rigid(const joint_context *context, joint_slice *s, bool use_bias)
{
    const grid_joint_extras *extras = s->extras;
    bool is_target = s->type == SW_JOINT_TARGET;
    simd_float bias_rate = is_target ? load(AT(extras->bias_rate)) : splat(context->soft.bias_rate);
    simd_float scale = is_target ? load(AT(extras->mass_scale)) : splat(context->soft.mass_scale);
    simd_float x[GRID_JOINT_ROWS] = {0};
    GRID_UNROLLED (i, 0, s->rigid_count) {
        simd_row row = rigid_row(s, i);
        x[i] = row_speed(s, row) + (use_bias ? bias_rate * row.position : nothing());
    }
    divide_by_k(s, s->rigid_count, x);
    GRID_UNROLLED (i, 0, s->rigid_count) {
        x[i] = (load(rigid_impulse(s, i)) - x[i]) * (use_bias ? scale : splat(1));
    }
    if (is_target) {
        cap_length(x, load(AT(extras->max_impulse)));
    }
    set_rigid_impulses(s, s->rigid_count, x);
}

// ---- Motor joints ----

// How far each of a motor joint's rows is from the speed to which it is driven.
LANE_FN simd_float slip_of(const joint_slice *s, uint32_t i)
{
    const grid_joint_extras *extras = s->extras;
    const float *goals[] = {extras->driven_velocity.x, extras->driven_velocity.y,
                            extras->motor_speed};
    return row_speed(s, rigid_row(s, i)) - load(AT(goals[i]));
}

// Finds the impulses that would leave the first `count` rows with no slip, and returns the lanes in
// which their force is within its bound.
LANE_FN simd_mask find_grip(const joint_slice *s, uint32_t count, simd_float *x)
{
    GRID_UNROLLED (i, 0, count) {
        x[i] = slip_of(s, i);
    }
    divide_by_k(s, count, x);
    GRID_UNROLLED (i, 0, count) {
        x[i] = load(rigid_impulse(s, i)) - x[i];
    }
    simd_float most = load(AT(s->extras->max_impulse));
    return x[0] * x[0] + x[1] * x[1] <= most * most;
}

// The impulse of the first two rows. If K⁻¹ asks for too much, cutting that down would not leave it
// opposed to the slip, as friction must be. One mass for both rows does, and the least mass that
// they have in any direction cannot overshoot.
LANE_FN simd_vec2 bounded_force(const joint_slice *s)
{
    simd_float gripping[GRID_JOINT_ROWS];
    simd_mask grips = find_grip(s, 2, gripping);
    const simd_row rows[] = {rigid_row(s, 0), rigid_row(s, 1)};
    simd_float mass = mass_from(inverse_mass_between(s, rows[0], rows[0]) +
                                inverse_mass_between(s, rows[1], rows[1]) - (s->a.w + s->b.w));
    simd_float slipping[] = {load(rigid_impulse(s, 0)) - mass * slip_of(s, 0),
                             load(rigid_impulse(s, 1)) - mass * slip_of(s, 1)};
    cap_length(slipping, load(AT(s->extras->max_impulse)));
    return (simd_vec2){simd_select(grips, gripping[0], slipping[0]),
                       simd_select(grips, gripping[1], slipping[1])};
}

// The three rows are one block while neither the force nor the torque is at its bound.
LANE_FN void solve_drive(joint_slice *s)
{
    simd_float x[GRID_JOINT_ROWS];
    simd_float most_angular = load(AT(s->extras->max_angular_impulse));
    simd_mask grips = find_grip(s, 3, x);
    grips &= simd_abs(x[2]) <= most_angular;

    simd_row turn = angle_row(s);
    shared_row row = {mass_of(s, turn), .added = nothing()};
    simd_float alone =
        simd_clamp(load(rigid_impulse(s, 2)) - row.mass * slip_of(s, 2), most_angular);
    set_impulse(&row, rigid_impulse(s, 2), simd_select(grips, x[2], alone));
    apply_along(s, turn, row.added);

    simd_vec2 force = bounded_force(s);
    x[0] = simd_select(grips, x[0], force.x);
    x[1] = simd_select(grips, x[1], force.y);
    set_rigid_impulses(s, 2, x);
}

// ---- Passes ----

// A spring's bias is a real force and not a correction of error, so the relax pass skips springs.
// The rigid rows go last, since the last to be solved is the best satisfied.
LANE_FN void solve_joint(const joint_context *context, joint_slice *s, bool use_bias)
{
    if (use_bias && (s->flags & SW_JOINT_SPRING)) {
        solve_spring(s);
    }
    if (s->flags & SW_JOINT_MOTOR) {
        solve_motor(context, s, use_bias);
    }
    if ((s->flags & SW_JOINT_LIMIT) && !limits_are_on_motor_row(s)) {
        shared_row row = open_row(s, free_row(s), s->extras->free_mass);
        solve_limits(context, s, &row, use_bias);
        apply_along(s, free_row(s), row.added);
    }
    if (s->type == SW_JOINT_MOTOR_JOINT) {
        solve_drive(s);
    } else if (s->rigid_count && (use_bias || s->type != SW_JOINT_TARGET)) {
        solve_rigid(context, s, use_bias);
    }
}

// The torque is that of the angular rows.
LANE_FN void add_reaction(const joint_slice *s)
{
    simd_push push = total_push(s);
    float *force = AT(s->batch->force);
    store(force, load(force) + simd_sqrt(push.x * push.x + push.y * push.y));
    if (!s->has_extras) {
        return;
    }
    const grid_joint_extras *extras = s->extras;
    simd_float torque = nothing();
    GRID_UNROLLED (i, 0, s->rigid_count) {
        simd_row row = rigid_row(s, i);
        torque += row.has_x || row.has_y ? nothing() : total_impulse(s, i);
    }
    simd_float limits = limits_impulse(s);
    simd_float motor = load(AT(extras->motor_impulse));
    if (s->type == SW_JOINT_REVOLUTE) {
        torque = load(AT(extras->spring_impulse)) + (motor + limits);
    } else if (s->type == SW_JOINT_WHEEL) {
        torque = motor;
    }
    store(AT(s->extras->torque), load(AT(extras->torque)) + simd_abs(torque));
}

LANE_FN simd_float strain_along(simd_row row, simd_float give, bool is_limit)
{
    return give * grid_strain_per_unit(row.has_x || row.has_y, is_limit);
}

// A motor joint has no position to keep.
LANE_FN void measure_joint(const joint_slice *s)
{
    simd_float most = splat(0);
    GRID_UNROLLED (i, 0, s->type == SW_JOINT_MOTOR_JOINT ? 0 : s->rigid_count) {
        simd_row row = rigid_row(s, i);
        most = simd_max(strain_along(row, simd_abs(row.position), false), most);
    }
    if (s->flags & SW_JOINT_LIMIT) {
        simd_row row = free_row(s);
        simd_float past = simd_max(load(AT(s->extras->lower)) - row.position,
                                   row.position - load(AT(s->extras->upper)));
        most = simd_max(strain_along(row, past, true), most);
    }
    store(AT(s->batch->strain), most);
}

// integrate_velocities() warm-starts a joint as it does a contact, by repeating what the impulses
// did in the last substep. But a joint's rows turn. So if this `follows` a solve, the
// `unconstrained` velocities make up the difference.
LANE_FN void place_joint(const joint_context *context, joint_slice *s, bool follows)
{
    grid_joint_batch *batch = s->batch;
    simd_push before = follows ? total_push(s) : no_push();
    simd_quad delta_a = gather(context->slots.delta, AT(batch->slots_a));
    simd_quad delta_b = gather(context->slots.delta, AT(batch->slots_b));
    bool keeps_position = s->type != SW_JOINT_TARGET && s->type != SW_JOINT_MOTOR_JOINT;
    simd_mask is_fast = simd_abs(delta_a.z) > context->max_turn;
    is_fast |= simd_abs(delta_b.z) > context->max_turn;
    if (keeps_position && __builtin_expect(simd_bitmask(is_fast) != 0, 0)) {
        grid_cap_turns(context->world, batch, context->max_turn);
        delta_a.z = gather(context->slots.delta, AT(batch->slots_a)).z;
        delta_b.z = gather(context->slots.delta, AT(batch->slots_b)).z;
    }
    if (!follows) {
        store(AT(batch->inverse_inertia_a), delta_a.w);
        store(AT(batch->inverse_inertia_b), delta_b.w);
    }
    move_anchors(s, delta_a, delta_b);
    s->a = gather(context->slots.unconstrained, AT(batch->slots_a));
    s->b = gather(context->slots.unconstrained, AT(batch->slots_b));
    weigh_rows(s);
    if (follows) {
        simd_push after = total_push(s);
        // A plain hinge's force is along the world's axes, which do not turn.
        apply_push(s,
                   (simd_push){before.x - after.x, before.y - after.y, before.turn_a - after.turn_a,
                               before.turn_b - after.turn_b},
                   s->has_extras);
        scatter(context->slots.unconstrained, AT(batch->write_a), s->a);
        scatter(context->slots.unconstrained, AT(batch->write_b), s->b);
    }
}

LANE_FN void change_velocities(const joint_context *context, joint_slice *s, uint32_t pass)
{
    s->a = gather(context->slots.velocity, AT(s->batch->slots_a));
    s->b = gather(context->slots.velocity, AT(s->batch->slots_b));
    if (pass == GRID_JOINTS_WARM_START) {
        apply_push(s, total_push(s), true);
    } else {
        solve_joint(context, s, pass == GRID_JOINTS_SOLVE);
    }
    scatter(context->slots.velocity, AT(s->batch->write_a), s->a);
    scatter(context->slots.velocity, AT(s->batch->write_b), s->b);
    if (pass == GRID_JOINTS_RELAX) {
        add_reaction(s);
    }
}

// `has_flags` is false if the batch is known to have none.
LANE_FN void run_batch(const joint_context *context, uint32_t pass, uint32_t type, bool has_flags,
                       grid_joint_batch *batch, grid_joint_extras *extras)
{
    uint32_t flags = has_flags ? batch->kind & GRID_JOINT_FLAGS : 0;
    uint32_t count = WIDTH < GRID_LANES ? batch->count : GRID_LANES;
    for (size_t lane = 0; lane < count; lane += WIDTH) {
        joint_slice s = {type,
                         flags,
                         grid_count_rigid_rows(type, has_flags),
                         has_flags || type != SW_JOINT_REVOLUTE,
                         batch,
                         extras,
                         .lane = lane};
        if (pass == GRID_JOINTS_LOAD) {
            load_joint(context->world, &s);
        } else if (pass == GRID_JOINTS_PLACE || pass == GRID_JOINTS_FOLLOW) {
            place_joint(context, &s, pass == GRID_JOINTS_FOLLOW);
        } else if (pass == GRID_JOINTS_MEASURE) {
            measure_joint(&s);
        } else {
            change_velocities(context, &s, pass);
        }
    }
}

// Inlined with a constant pass and type, so that each combination compiles without those branches.
LANE_FN void run_pass(const grid_world *world, uint32_t pass, uint32_t begin, uint32_t end,
                      uint32_t substeps)
{
    const joint_context context = {world,
                                   world->graph.slots,
                                   world->tuning.joints,
                                   world->substep,
                                   1 / world->substep,
                                   SW_MAX_TURN * (float)substeps /
                                       (float)world->state.scalars.settings.substeps};
    grid_joint_extras *extras = world->joints.extras.items + begin;
    grid_joint_batch *batch = world->joints.batches.items + begin;
    for (const grid_joint_batch *last = batch + (end - begin); batch < last; batch++, extras++) {
        uint32_t type = grid_type_of_kind(batch->kind);
        if (batch->kind == GRID_PLAIN_HINGE) {
            run_batch(&context, pass, SW_JOINT_REVOLUTE, false, batch, extras);
        } else if (type == SW_JOINT_REVOLUTE) {
            run_batch(&context, pass, SW_JOINT_REVOLUTE, true, batch, extras);
        } else if (type == SW_JOINT_DISTANCE && !(batch->kind & GRID_JOINT_FLAGS)) {
            run_batch(&context, pass, SW_JOINT_DISTANCE, false, batch, extras);
        } else if (type == SW_JOINT_DISTANCE) {
            run_batch(&context, pass, SW_JOINT_DISTANCE, true, batch, extras);
        } else if (type == SW_JOINT_PRISMATIC) {
            run_batch(&context, pass, SW_JOINT_PRISMATIC, true, batch, extras);
        } else if (type == SW_JOINT_WHEEL) {
            run_batch(&context, pass, SW_JOINT_WHEEL, true, batch, extras);
        } else if (type == SW_JOINT_WELD) {
            run_batch(&context, pass, SW_JOINT_WELD, false, batch, extras);
        } else if (type == SW_JOINT_TARGET) {
            run_batch(&context, pass, SW_JOINT_TARGET, false, batch, extras);
        } else {
            run_batch(&context, pass, SW_JOINT_MOTOR_JOINT, false, batch, extras);
        }
    }
}

#define JOINT_PASS(name, pass)                                                                 \
    static void name(const grid_world *world, uint32_t begin, uint32_t end, uint32_t substeps) \
    {                                                                                          \
        run_pass(world, pass, begin, end, substeps);                                           \
    }

JOINT_PASS(load_joints, GRID_JOINTS_LOAD)
JOINT_PASS(place_joints, GRID_JOINTS_PLACE)
JOINT_PASS(warm_start_joints, GRID_JOINTS_WARM_START)
JOINT_PASS(solve_joints, GRID_JOINTS_SOLVE)
JOINT_PASS(follow_joints, GRID_JOINTS_FOLLOW)
JOINT_PASS(relax_joints, GRID_JOINTS_RELAX)
JOINT_PASS(measure_joints, GRID_JOINTS_MEASURE)

#define JOINT_KERNELS                                                                  \
    {                                                                                  \
        {                                                                              \
            load_joints, place_joints, warm_start_joints, solve_joints, follow_joints, \
                relax_joints, measure_joints                                           \
        }                                                                              \
    }

#endif
