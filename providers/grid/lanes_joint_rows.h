// The rows of joint_rows.h, and their masses, for a slice of a batch of soft joints.
//
// The code is written for any joint, in rows. It is inlined with a constant type, so what is left
// for each is what one would write by hand: the loops unroll, and terms that are 0 or 1 fold away.
#ifndef GRID_LANES_JOINT_ROWS_H
#define GRID_LANES_JOINT_ROWS_H

#include "joint_kernels.h"
#include "joint_rows.h"
#include "lanes_vec.h"

// If the arms are long for the bodies' size, K is nearly singular, and rounding could take a pivot
// to zero or below. A pivot keeps this share of its size, which is a few rounding errors.
#define MIN_PIVOT_RATIO 1e-6f

// A loop over some of a joint's rigid rows.
#define GRID_UNROLLED(i, first, end)                                                             \
    _Pragma("GCC unroll 3") for (uint32_t i = (first), i##_end = grid_min(end, GRID_JOINT_ROWS); \
                                 (i) < i##_end; (i)++)

// As grid_row. The compiler may not drop a product with 0, so a row says which parts it has.
typedef struct simd_row {
    bool has_x, has_y;
    simd_float x, y, arm_a, arm_b, position;
} simd_row;

// A sum of impulses along rows: B gets (x, y) and `turn_b`, and A their opposite and -`turn_a`.
typedef struct simd_push {
    simd_float x, y, turn_a, turn_b;
} simd_push;

// WIDTH lanes of a batch.
typedef struct joint_slice {
    uint32_t type, flags, rigid_count;
    bool has_extras;
    grid_joint_batch *batch;
    grid_joint_extras *extras;
    size_t lane;
    simd_quad a, b; ///< Velocities, with inverse masses.
} joint_slice;

LANE_FN simd_vec2 load_vec2(const joint_slice *s, const grid_vec2s *from)
{
    return (simd_vec2){load(AT(from->x)), load(AT(from->y))};
}

LANE_FN void store_vec2(const joint_slice *s, grid_vec2s *to, simd_vec2 value)
{
    store(AT(to->x), value.x);
    store(AT(to->y), value.y);
}

// 0 for a row that can move neither body, which then takes no impulse.
LANE_FN simd_float mass_from(simd_float inverse)
{
    return zero_unless(inverse > GRID_MIN_INVERSE_MASS,
                       1.0f / simd_max(inverse, splat(GRID_MIN_INVERSE_MASS)));
}

// ---- Rows ----

LANE_FN bool has_axis(const joint_slice *s)
{
    return s->type == SW_JOINT_PRISMATIC || s->type == SW_JOINT_WHEEL ||
           s->type == SW_JOINT_MOTOR_JOINT;
}

LANE_FN simd_row angle_row(const joint_slice *s)
{
    return (simd_row){.arm_a = splat(1), .arm_b = splat(1), .position = load(AT(s->extras->angle))};
}

// Along the world's x axis, or its y axis.
LANE_FN simd_row point_row(const joint_slice *s, bool is_y)
{
    const grid_anchors *now = &s->batch->now;
    if (is_y) {
        return (simd_row){.has_y = true,
                          .y = splat(1),
                          load(AT(now->r_a.x)),
                          load(AT(now->r_b.x)),
                          load(AT(now->offset.y))};
    }
    return (simd_row){.has_x = true,
                      .x = splat(1),
                      .arm_a = -load(AT(now->r_a.y)),
                      -load(AT(now->r_b.y)),
                      load(AT(now->offset.x))};
}

// Along the joint's axis, or across it. An axis that turns with A acts at B's anchor.
LANE_FN simd_row axis_row(const joint_slice *s, bool is_across)
{
    simd_vec2 axis = load_vec2(s, &s->extras->axis);
    simd_vec2 u = is_across ? vec_perp(axis) : axis;
    simd_vec2 r_a = load_vec2(s, &s->batch->now.r_a);
    simd_vec2 r_b = load_vec2(s, &s->batch->now.r_b);
    simd_vec2 d = load_vec2(s, &s->batch->now.offset);
    if (has_axis(s)) {
        r_a = vec_add(r_a, d);
    }
    return (simd_row){true, true, u.x, u.y, vec_cross(r_a, u), vec_cross(r_b, u), vec_dot(d, u)};
}

LANE_FN simd_row rigid_row(const joint_slice *s, uint32_t i)
{
    if (s->type == SW_JOINT_DISTANCE) {
        simd_row row = axis_row(s, false);
        row.position -= load(AT(s->extras->rest));
        return row;
    }
    if (s->type == SW_JOINT_PRISMATIC || s->type == SW_JOINT_WHEEL) {
        return i == 0 ? axis_row(s, true) : angle_row(s);
    }
    if (i == 2) {
        return angle_row(s);
    }
    return s->type == SW_JOINT_MOTOR_JOINT ? axis_row(s, i == 1) : point_row(s, i == 1);
}

LANE_FN simd_row free_row(const joint_slice *s)
{
    return s->type == SW_JOINT_REVOLUTE ? angle_row(s) : axis_row(s, false);
}

LANE_FN simd_row motor_row(const joint_slice *s)
{
    return s->type == SW_JOINT_WHEEL ? angle_row(s) : free_row(s);
}

// See decouple_motor().
LANE_FN bool decouples_motor(const joint_slice *s)
{
    return s->rigid_count == 2;
}

LANE_FN bool limits_are_on_motor_row(const joint_slice *s)
{
    return (s->flags & SW_JOINT_MOTOR) && s->type != SW_JOINT_WHEEL;
}

LANE_FN float *rigid_impulse(const joint_slice *s, uint32_t i)
{
    return i < 2 ? AT(s->batch->impulses[i]) : AT(s->extras->third_impulse);
}

// Adding to -0 changes nothing, so the compiler drops it. It may not do that for 0.
LANE_FN simd_float nothing(void)
{
    return splat(-0.0f);
}

LANE_FN simd_float row_speed(const joint_slice *s, simd_row row)
{
    simd_float x = row.has_x ? row.x * (s->b.x - s->a.x) : nothing();
    simd_float y = row.has_y ? row.y * (s->b.y - s->a.y) : nothing();
    return (x + y) + (row.arm_b * s->b.z - row.arm_a * s->a.z);
}

// An entry of K: the speed that one row gains from a unit impulse on another.
LANE_FN simd_float inverse_mass_between(const joint_slice *s, simd_row row, simd_row other)
{
    simd_float angular = load(AT(s->batch->inverse_inertia_a)) * row.arm_a * other.arm_a +
                         load(AT(s->batch->inverse_inertia_b)) * row.arm_b * other.arm_b;
    bool has_x = row.has_x && other.has_x;
    bool has_y = row.has_y && other.has_y;
    simd_float cosine =
        (has_x ? row.x * other.x : nothing()) + (has_y ? row.y * other.y : nothing());
    return has_x || has_y ? (s->a.w + s->b.w) * cosine + angular : angular;
}

// ---- Impulses ----

LANE_FN simd_push no_push(void)
{
    return (simd_push){nothing(), nothing(), nothing(), nothing()};
}

LANE_FN simd_push add_push(simd_push sum, simd_row row, simd_float impulse)
{
    return (simd_push){row.has_x ? sum.x + row.x * impulse : sum.x,
                       row.has_y ? sum.y + row.y * impulse : sum.y,
                       sum.turn_a + row.arm_a * impulse, sum.turn_b + row.arm_b * impulse};
}

LANE_FN void apply_push(joint_slice *s, simd_push push, bool is_linear)
{
    if (is_linear) {
        s->a.x -= s->a.w * push.x;
        s->a.y -= s->a.w * push.y;
        s->b.x += s->b.w * push.x;
        s->b.y += s->b.w * push.y;
    }
    s->a.z -= load(AT(s->batch->inverse_inertia_a)) * push.turn_a;
    s->b.z += load(AT(s->batch->inverse_inertia_b)) * push.turn_b;
}

LANE_FN void apply_along(joint_slice *s, simd_row row, simd_float impulse)
{
    apply_push(s, add_push(no_push(), row, impulse), row.has_x || row.has_y);
}

LANE_FN simd_float limits_impulse(const joint_slice *s)
{
    return load(AT(s->extras->lower_impulse)) + load(AT(s->extras->upper_impulse));
}

// The rigid rows are springs, which stretch by the impulses that they have accumulated. A decoupled
// motor's shares are kept out of those, so that its blows do not make the anchor give. But a limit
// can be loaded without bound, as when a limb is jammed, and the springs would then have to cancel
// shares that bear no relation to the load. So this much is kept out, and no more than the motor's
// own strength.
LANE_FN simd_float impulse_kept_out(const joint_slice *s)
{
    const grid_joint_extras *extras = s->extras;
    simd_float limits = limits_impulse(s);
    return simd_clamp(load(AT(extras->motor_impulse)) + limits, load(AT(extras->max_impulse)));
}

// The whole of the impulse on a rigid row.
LANE_FN simd_float total_impulse(const joint_slice *s, uint32_t i)
{
    simd_float impulse = load(rigid_impulse(s, i));
    if (decouples_motor(s) && (s->flags & SW_JOINT_MOTOR)) {
        impulse += load(AT(s->extras->motor_shares[i])) * impulse_kept_out(s);
    }
    return impulse;
}

// All the joint's accumulated impulses, along its rows as they now are.
LANE_FN simd_push total_push(const joint_slice *s)
{
    simd_push sum = no_push();
    GRID_UNROLLED (i, 0, s->rigid_count) {
        sum = add_push(sum, rigid_row(s, i), total_impulse(s, i));
    }
    if (s->flags) {
        const grid_joint_extras *extras = s->extras;
        simd_float limits = limits_impulse(s);
        simd_float sprung = load(AT(extras->spring_impulse)) + limits;
        simd_float motor = load(AT(extras->motor_impulse));
        sum = s->type == SW_JOINT_WHEEL
                  ? add_push(add_push(sum, free_row(s), sprung), motor_row(s), motor)
                  : add_push(sum, free_row(s), sprung + motor);
    }
    return sum;
}

// ---- Masses ----

// The factors of K = L·D·Lᵀ have Lᵀ above their diagonal and D⁻¹ on it.
LANE_FN float *factor_at(const joint_slice *s, uint32_t i, uint32_t j)
{
    assert(i <= j && j < GRID_JOINT_ROWS);
    return j < 2 ? AT(s->batch->factors[i + j]) : AT(s->extras->third_factors[i]);
}

// By Gaussian elimination.
LANE_FN void factorize(const joint_slice *s)
{
    const uint32_t count = s->rigid_count;
    simd_float k[GRID_JOINT_ROWS][GRID_JOINT_ROWS] = {0};
    GRID_UNROLLED (i, 0, count) {
        GRID_UNROLLED (j, i, count) {
            k[i][j] = inverse_mass_between(s, rigid_row(s, i), rigid_row(s, j));
        }
    }
    GRID_UNROLLED (i, 0, count) {
        simd_float mass = mass_from(k[i][i]);
        store(factor_at(s, i, i), mass);
        GRID_UNROLLED (j, i + 1, count) {
            simd_float factor = k[i][j] * mass;
            store(factor_at(s, i, j), factor);
            k[j][j] = simd_max(k[j][j] - factor * k[i][j], MIN_PIVOT_RATIO * k[j][j]);
            GRID_UNROLLED (column, j + 1, count) {
                k[j][column] -= factor * k[i][column];
            }
        }
    }
}

// Replaces x by K⁻¹·x for the first `count` rows, by forward and back substitution.
LANE_FN void divide_by_k(const joint_slice *s, uint32_t count, simd_float *x)
{
    GRID_UNROLLED (i, 0, count) {
        GRID_UNROLLED (j, 0, i) {
            x[i] -= load(factor_at(s, j, i)) * x[j];
        }
    }
    GRID_UNROLLED (back, 0, count) {
        uint32_t i = count - 1 - back;
        x[i] *= load(factor_at(s, i, i));
        GRID_UNROLLED (j, i + 1, count) {
            x[i] -= load(factor_at(s, i, j)) * x[j];
        }
    }
}

// If a body lies far from its anchor, as a hammer's head does, the rigid rows undo nearly all that
// a motor's row does. The motor then swings about its speed, and overruns its limit. So each
// impulse of a hinge's or a slider's motor, or of its limits, comes with the impulses on the rigid
// rows that keep their speeds as they were. These shares are -K⁻¹ times the speeds that it would
// give them.
LANE_FN void decouple_motor(const joint_slice *s)
{
    simd_float shares[GRID_JOINT_ROWS] = {0};
    GRID_UNROLLED (i, 0, 2) {
        shares[i] = -inverse_mass_between(s, motor_row(s), rigid_row(s, i));
    }
    divide_by_k(s, 2, shares);
    GRID_UNROLLED (i, 0, 2) {
        store(AT(s->extras->motor_shares[i]), shares[i]);
    }
}

// The motor's row, with those shares of the rigid rows.
LANE_FN simd_row driven_row(const joint_slice *s)
{
    simd_row row = motor_row(s);
    if (!decouples_motor(s)) {
        return row;
    }
    simd_push sum = add_push(no_push(), row, splat(1));
    GRID_UNROLLED (i, 0, 2) {
        sum = add_push(sum, rigid_row(s, i), load(AT(s->extras->motor_shares[i])));
    }
    return (simd_row){true, true, sum.x, sum.y, sum.turn_a, sum.turn_b, row.position};
}

LANE_FN simd_float mass_of(const joint_slice *s, simd_row row)
{
    return mass_from(inverse_mass_between(s, row, row));
}

// For the rows at the present poses. Only the inverse masses of `s->a` and `s->b` are read.
LANE_FN void weigh_rows(const joint_slice *s)
{
    factorize(s);
    if ((s->flags & SW_JOINT_SPRING) ||
        ((s->flags & SW_JOINT_LIMIT) && !limits_are_on_motor_row(s))) {
        store(AT(s->extras->free_mass), mass_of(s, free_row(s)));
    }
    if (s->flags & SW_JOINT_MOTOR) {
        if (decouples_motor(s)) {
            decouple_motor(s);
        }
        store(AT(s->extras->motor_mass), mass_of(s, driven_row(s)));
    }
}

// ---- Poses ----

// The series hold only up to SW_MAX_TURN, and few bodies may turn further.
static __attribute__((noinline)) void turn_far(const float *angles, float *cosines, float *sines)
{
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        if (fabsf(angles[lane]) > GRID_SERIES_REACH) {
            sw_rot turn = swg_rot(angles[lane]);
            cosines[lane] = turn.c;
            sines[lane] = turn.s;
        }
    }
}

// The cosine and the sine.
LANE_FN simd_vec2 turn_by(simd_float angle)
{
    simd_vec2 turn = {GRID_COSINE(angle * angle), GRID_SINE(angle, angle * angle)};
    if (__builtin_expect(simd_bitmask(simd_abs(angle) > GRID_SERIES_REACH) != 0, 0)) {
        float angles[WIDTH], cosines[WIDTH], sines[WIDTH];
        store(angles, angle);
        store(cosines, turn.x);
        store(sines, turn.y);
        turn_far(angles, cosines, sines);
        return (simd_vec2){load(cosines), load(sines)};
    }
    return turn;
}

// Any direction will do for anchors that coincide.
LANE_FN simd_vec2 direction_of(simd_vec2 v)
{
    simd_float length = simd_sqrt(vec_dot(v, v));
    simd_mask is_apart = length > SWG_MIN_NORMALIZABLE;
    length = simd_select(is_apart, length, splat(1));
    return (simd_vec2){simd_select(is_apart, v.x / length, splat(1)),
                       simd_select(is_apart, v.y / length, splat(0))};
}

// As grid_place_joint(), after the bodies have moved by these deltas.
LANE_FN void move_anchors(const joint_slice *s, simd_quad delta_a, simd_quad delta_b)
{
    const grid_anchors *start = &s->batch->start;
    simd_vec2 turn_a = turn_by(delta_a.z);
    simd_vec2 turn_b = turn_by(delta_b.z);
    simd_vec2 start_a = load_vec2(s, &start->r_a);
    simd_vec2 start_b = load_vec2(s, &start->r_b);
    simd_vec2 r_a = vec_rotate(turn_a, start_a);
    simd_vec2 r_b = vec_rotate(turn_b, start_b);
    simd_vec2 d = load_vec2(s, &start->offset);
    d.x = (d.x + (delta_b.x - delta_a.x)) + ((r_b.x - start_b.x) - (r_a.x - start_a.x));
    d.y = (d.y + (delta_b.y - delta_a.y)) + ((r_b.y - start_b.y) - (r_a.y - start_a.y));
    store_vec2(s, &s->batch->now.r_a, r_a);
    store_vec2(s, &s->batch->now.r_b, r_b);
    store_vec2(s, &s->batch->now.offset, d);
    grid_joint_extras *extras = s->extras;
    if (s->has_extras) {
        store(AT(extras->angle), load(AT(extras->start_angle)) + (delta_b.z - delta_a.z));
    }
    if (s->type == SW_JOINT_DISTANCE) {
        store_vec2(s, &extras->axis, direction_of(d));
    } else if (has_axis(s)) {
        store_vec2(s, &extras->axis, vec_rotate(turn_a, load_vec2(s, &extras->start_axis)));
    }
}

#endif
