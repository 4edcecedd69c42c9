// Joints: storing them (joints.c), and solving them (joint_solver.c and joint_sim.c).
#ifndef GRID_JOINTS_H
#define GRID_JOINTS_H

#include "world.h"

/// A joint's rows, after its rigid ones; see joint_rows.h.
enum {
    GRID_FREE_ROW = GRID_JOINT_ROWS, ///< The free motion, on which the spring and the limits act.
    GRID_MOTOR_ROW,
    GRID_JOINT_ALL_ROWS,
    GRID_SWAY_ROW = 1, ///< Across a distance joint, which has no second rigid row.
};

/// A joint during one step, for the direct solver and for impacts. Vectors are in world space.
typedef struct grid_joint_sim {
    uint32_t joint;
    uint32_t slot_a, slot_b;
    uint32_t flags; ///< The joint's flags, less those that its type ignores.

    // As at the start of the step.
    sw_vec2 r_a, r_b;      ///< From each centre of mass to its anchor.
    sw_vec2 anchor_offset; ///< From A's anchor to B's.
    sw_vec2 axis;
    float angle; ///< B's angle less A's, less the reference angle.
    grid_softness spring;
    float rest; ///< The free row's position at which the spring exerts no force.

    // At the bodies' present poses.
    uint32_t rigid_count;
    grid_row rows[GRID_JOINT_ALL_ROWS];
} grid_joint_sim;

static inline grid_joint *grid_joint_of(const grid_world *world, const grid_member *member)
{
    return &world->state.joints.items[world->joints.edges.items[member->edge].joint];
}

extern const sw_joints_extension grid_joints_extension;

void grid_destroy_joint(grid_world *world, uint32_t id);

/// After a body's velocity is set: takes the old motion out of what is lent to it.
void grid_reset_loans(grid_state *state, uint32_t body);

/// For a fast body that is coming near a static shape. A sweep would stop it alone, and the joints
/// that this opens would then throw it back. So if it has any, it looks further ahead for contacts
/// in the next step, and those stop it together with what it is joined to.
void grid_warn_joined(const grid_state *state, uint32_t body);

/// Side 0 is A, and may be SW_NO_ID.
static inline uint32_t grid_joint_body(const grid_joint *joint, uint32_t side)
{
    return side ? joint->def.body_b : joint->def.body_a;
}

/// A joint's flags, less those that its type ignores.
static inline uint32_t grid_joint_flags(const sw_provider_joint *def)
{
    bool has_free_row = def->type <= SW_JOINT_WHEEL;
    return has_free_row ? def->flags & GRID_JOINT_FLAGS : 0;
}

/// The speeds to which a motor joint drives its first two rows.
static inline sw_vec2 grid_driven_velocity(const sw_provider_joint *def)
{
    return swg_unrotate((sw_rot){def->axis.x, def->axis.y}, def->motor_velocity);
}

/// Sets up each of the graph's joints for this step. The slots are loaded first.
void grid_prepare_joints(grid_world *world);

/// The solve pass of a substep, counted from 0. The first also warm-starts the joints.
void grid_solve_joints(const grid_world *world, uint32_t substep);

/// The relax pass. The last also stores the joints' impulses, reactions and strain.
void grid_relax_joints(const grid_world *world, uint32_t substep);

/// Sets `sim` to one of the graph's joints, with its rows at the bodies' present poses.
void grid_load_joint_sim(const grid_world *world, uint32_t index, grid_joint_sim *sim);

#endif
