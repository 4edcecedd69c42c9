// Every joint is a few Jacobian rows. Let r_a and r_b run from the centres of mass to the anchors,
// and d from A's anchor to B's. Along a fixed direction u, the distance u·d changes at
//
//     u·(vB + wB×r_b - vA - wA×r_a) = u·(vB - vA) + cross(r_b, u)·wB - cross(r_a, u)·wA
//
// which is a linear row. An angular row measures B's angle less A's, and changes at wB - wA.
//
//     Joint      Rigid rows              Spring and limits   Motor
//     distance   along d (see below)     along d             along d
//     revolute   x, y                    angle               angle
//     prismatic  across the axis, angle  along the axis      along the axis
//     wheel      across the axis         along the axis      angle
//     weld       x, y, angle
//     target     x, y, as a spring
//     motor      along the axis, across it, angle
//
// A distance joint is rigid only if it has no spring, limits or motor. It also has a row across d,
// which says how it sways. A motor joint's rows have no position to keep: each is driven to a
// speed, with a bounded impulse. Its axis is only a frame for them, and any will do.
#ifndef GRID_JOINT_ROWS_H
#define GRID_JOINT_ROWS_H

#include "joints.h"

/// `flags` are those that the joint's type heeds.
static inline uint32_t grid_count_rigid_rows(uint32_t type, uint32_t flags)
{
    if (type == SW_JOINT_DISTANCE) {
        return flags ? 0 : 1;
    }
    if (type == SW_JOINT_WELD || type == SW_JOINT_MOTOR_JOINT) {
        return 3;
    }
    return type == SW_JOINT_WHEEL ? 1 : 2;
}

/// The provider contract caps a spring's frequency at a quarter of the step rate.
#define GRID_SPRING_CYCLES_PER_STEP 0.25f

/// An arc tangent is slow, and a plain hinge, a rope or a wheel never reads its angle.
static inline bool grid_reads_angle(uint32_t type, uint32_t flags)
{
    return type == SW_JOINT_WELD || type == SW_JOINT_PRISMATIC ||
           (type == SW_JOINT_REVOLUTE && flags);
}

/// Angles wrap, so a hinge takes the short way to its target, unless limits might bar that way.
static inline bool grid_spring_wraps(uint32_t type, uint32_t flags)
{
    return type == SW_JOINT_REVOLUTE && !(flags & SW_JOINT_LIMIT);
}

GRID_FORCE_INLINE grid_row grid_linear_row(sw_vec2 direction, sw_vec2 r_a, sw_vec2 r_b,
                                           sw_vec2 anchor_offset)
{
    return (grid_row){direction, swg_cross(r_a, direction), swg_cross(r_b, direction),
                      swg_dot(anchor_offset, direction)};
}

GRID_FORCE_INLINE sw_rot grid_delta_rotation(const grid_twist *delta)
{
    float angle = delta->angle;
    if (fabsf(angle) > GRID_SERIES_REACH) {
        return swg_rot(angle);
    }
    return (sw_rot){GRID_COSINE(angle * angle), GRID_SINE(angle, angle * angle)};
}

/// Finds a joint's rows after its bodies have moved by these deltas. The deltas
/// are small, so precision does not depend on the distance from the world's origin.
GRID_FORCE_INLINE void grid_place_joint(const grid_joint_sim *sim, const sw_provider_joint *def,
                                        const grid_twist *delta_a, const grid_twist *delta_b,
                                        grid_row rows[GRID_JOINT_ALL_ROWS])
{
    sw_rot rotation_a = grid_delta_rotation(delta_a);
    sw_vec2 r_a = swg_rotate(rotation_a, sim->r_a);
    sw_vec2 r_b = swg_rotate(grid_delta_rotation(delta_b), sim->r_b);
    sw_vec2 d =
        swg_add(sim->anchor_offset, sw_v2(delta_b->x - delta_a->x, delta_b->y - delta_a->y));
    d = swg_add(d, swg_sub(swg_sub(r_b, sim->r_b), swg_sub(r_a, sim->r_a)));
    grid_row angle = {{0, 0}, 1, 1, sim->angle + (delta_b->angle - delta_a->angle)};
    rows[GRID_FREE_ROW] = rows[GRID_MOTOR_ROW] = angle;
    if (def->type == SW_JOINT_DISTANCE) {
        sw_vec2 direction = swg_normalize(d);
        direction = swg_is_zero(direction) ? sw_v2(1, 0) : direction;
        rows[0] = rows[GRID_FREE_ROW] = rows[GRID_MOTOR_ROW] =
            grid_linear_row(direction, r_a, r_b, d);
        rows[0].position -= def->length;
        rows[GRID_SWAY_ROW] = grid_linear_row(swg_perp(direction), r_a, r_b, d);
    } else if (def->type == SW_JOINT_PRISMATIC || def->type == SW_JOINT_WHEEL) {
        // The axis u turns with A, which adds (wA×u)·d to the speed. That is the same as
        // lengthening r_a by d.
        sw_vec2 axis = swg_rotate(rotation_a, sim->axis);
        rows[GRID_FREE_ROW] = grid_linear_row(axis, swg_add(r_a, d), r_b, d);
        rows[GRID_MOTOR_ROW] = def->type == SW_JOINT_WHEEL ? angle : rows[GRID_FREE_ROW];
        rows[0] = grid_linear_row(swg_perp(axis), swg_add(r_a, d), r_b, d);
        rows[1] = angle;
    } else if (def->type == SW_JOINT_MOTOR_JOINT) {
        // It acts on the point of A that is at B's anchor.
        sw_vec2 axis = swg_rotate(rotation_a, sim->axis);
        rows[0] = grid_linear_row(axis, swg_add(r_a, d), r_b, sw_v2(0, 0));
        rows[1] = grid_linear_row(swg_perp(axis), swg_add(r_a, d), r_b, sw_v2(0, 0));
        rows[2] = (grid_row){{0, 0}, 1, 1, 0};
    } else {
        rows[0] = (grid_row){{1, 0}, -r_a.y, -r_b.y, d.x};
        rows[1] = (grid_row){{0, 1}, r_a.x, r_b.x, d.y};
        rows[2] = angle;
    }
}

#endif
