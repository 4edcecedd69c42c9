// Joints: storing them (joints.c), and solving them (joint_solver.c).
#ifndef GRID_JOINTS_H
#define GRID_JOINTS_H

#include "world.h"

extern const sw_joints_extension grid_joints_extension;

void grid_destroy_joint(grid_world *world, uint32_t id);

/// After a body's velocity is set: takes the old motion out of what is lent to it.
void grid_reset_loans(grid_state *state, uint32_t body);

/// Side 0 is A, and may be SW_NO_ID.
static inline uint32_t grid_joint_body(const grid_joint *joint, uint32_t side)
{
    return side ? joint->def.body_b : joint->def.body_a;
}

/// A joint's flags, less those that its type ignores.
static inline uint32_t grid_joint_flags(const sw_provider_joint *def)
{
    bool has_free_row = def->type <= SW_JOINT_WHEEL;
    return has_free_row ? def->flags & (SW_JOINT_LIMIT | SW_JOINT_SPRING | SW_JOINT_MOTOR) : 0;
}

/// The speeds to which a motor joint drives its first two rows.
static inline sw_vec2 grid_driven_velocity(const sw_provider_joint *def)
{
    return swg_unrotate((sw_rot){def->axis.x, def->axis.y}, def->motor_velocity);
}

/// Sets up each of the graph's joints for this step. The slots are loaded first.
void grid_prepare_joints(grid_world *world);

/// `pass` is GRID_PASS_WARM_START, GRID_PASS_SOLVE or GRID_PASS_RELAX. `is_last` is for the
/// step's last substep, whose relax pass also measures strain.
void grid_solve_joints(const grid_world *world, uint32_t pass, bool is_last);

/// Adds the impulses of a substep to a joint's reaction, which is their mean over the step.
void grid_add_reaction(const grid_joint_sim *sim, grid_joint *joint, float inverse_dt);

#endif
