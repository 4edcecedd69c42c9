// A joint as it is at the start of a step, from which every solver finds its rows.
#ifndef GRID_JOINT_START_H
#define GRID_JOINT_START_H

#include "joint_rows.h"

/// The provider contract caps a spring's frequency at a quarter of the step rate.
#define GRID_SPRING_CYCLES_PER_STEP 0.25f

/// From [-2·pi, 2·pi] into [-pi, pi].
static inline float grid_wrap_angle(float angle)
{
    if (fabsf(angle) > SWG_PI) {
        return angle - copysignf(2 * SWG_PI, angle);
    }
    return angle;
}

/// Places the anchors and the axis in world space. Without a body A, its frame is the world's, and
/// a target stands in for its anchor.
GRID_FORCE_INLINE void grid_place_anchors(const grid_state *state, grid_joint_sim *sim,
                                          const sw_provider_joint *def, uint32_t type)
{
    const grid_body *b = &state->bodies.items[def->body_b];
    sw_rot rotation_a = {1, 0};
    sw_vec2 anchor_a = {0, 0};
    sw_vec2 offset;
    if (def->body_a == SW_NO_ID) {
        sim->r_a = anchor_a;
        offset = grid_offset_from(state, type == SW_JOINT_TARGET ? def->target : def->anchor_a, b);
    } else {
        const grid_body *a = &state->bodies.items[def->body_a];
        rotation_a = a->pose.rotation;
        offset = grid_offset_between(state, a, b);
        anchor_a = swg_rotate(rotation_a, def->anchor_a);
        sim->r_a = swg_rotate(rotation_a, swg_sub(def->anchor_a, a->center));
    }
    sim->r_b = swg_rotate(b->pose.rotation, swg_sub(def->anchor_b, b->center));
    sim->anchor_offset =
        swg_add(offset, swg_sub(swg_rotate(b->pose.rotation, def->anchor_b), anchor_a));
    sim->axis = swg_rotate(rotation_a, def->axis);
    // An arc tangent is slow, and a plain hinge, a rope or a wheel never reads its angle.
    bool reads_angle = type == SW_JOINT_WELD || type == SW_JOINT_PRISMATIC ||
                       (type == SW_JOINT_REVOLUTE && sim->flags);
    sim->angle = 0;
    if (reads_angle) {
        sim->angle = grid_wrap_angle(swg_angle(swg_rot_between(rotation_a, b->pose.rotation)) -
                                     def->reference_angle);
    }
}

/// Angles wrap, so a hinge takes the short way to its target, unless limits might bar that way.
static inline float grid_spring_rest(const grid_joint_sim *sim, const sw_provider_joint *def)
{
    if (def->type == SW_JOINT_DISTANCE) {
        return def->length;
    }
    float turn = def->spring_target - sim->angle;
    bool wraps = def->type == SW_JOINT_REVOLUTE && !(sim->flags & SW_JOINT_LIMIT);
    return wraps && fabsf(turn) > SWG_PI ? sim->angle + grid_wrap_angle(turn) : def->spring_target;
}

/// Sets all of `sim` but its rows. Bodies keep their poses until the step ends, so this may be
/// called in any substep. `kind` is the edge's; if it is a constant, what that does not need folds
/// away.
GRID_FORCE_INLINE void grid_start_joint(const grid_world *world, const grid_constraint *edge,
                                        uint32_t kind, grid_joint_sim *sim)
{
    const sw_provider_joint *def = &world->state.joints.items[edge->joint].def;
    uint32_t type = grid_type_of_kind(kind);
    sim->joint = edge->joint;
    sim->slot_a = edge->slot_a;
    sim->slot_b = edge->slot_b;
    sim->flags = kind & GRID_JOINT_FLAGS;
    sim->rigid_count = grid_count_rigid_rows(type, sim->flags);
    grid_place_anchors(&world->state, sim, def, type);
    sim->rest = grid_spring_rest(sim, def);
    sim->spring = (grid_softness){0};
    if ((sim->flags & SW_JOINT_SPRING) || type == SW_JOINT_TARGET) {
        float hertz = swg_min(def->hertz, GRID_SPRING_CYCLES_PER_STEP / world->dt);
        sim->spring = grid_make_softness(hertz, def->damping_ratio, world->substep);
    }
}

#endif
