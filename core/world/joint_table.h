// Private to joint.c and joint_store.c.
#ifndef SWI_JOINT_TABLE_H
#define SWI_JOINT_TABLE_H

#include "world/joint.h"

static inline swi_ties swi_joint_ties(const sw_world *world)
{
    return SWI_TIES(world, swi_joint, world->joints.all, first_joint);
}

/// Checks all of `def` but its type and bodies.
sw_result swi_check_joint_values(const sw_world *world, const sw_joint_def *def);

/// Makes a joint in a slot whose generation is set. There is room for its ignore.
void swi_joint_fill(sw_world *world, uint32_t id, const sw_joint_def *def,
                    const uint32_t bodies[2]);

/// Adds it to the world's counters and ignored pairs, or takes it from them.
void swi_count_joint(sw_world *world, const swi_joint *joint, bool added);

#endif
