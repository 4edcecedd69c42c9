// The stages of a step. step.c holds their order.
#ifndef SWI_STAGES_H
#define SWI_STAGES_H

#include "step/link.h"

/// Refuses a step in which new and teleported shapes would swamp the provider with pairs.
sw_result swi_check_overlaps(sw_world *world);

/// Wakes the sleepers that a new or teleported static or kinematic shape lies on.
void swi_wake_overlapped(sw_world *world);

/// Stops the bodies that reached a target in the last step and have no new one.
void swi_stop_arrived(sw_world *world);

/// Gives each body with a target the velocity that takes it there.
void swi_start_targets(sw_world *world);

/// Puts those bodies at their targets.
void swi_reach_targets(sw_world *world);

/// Adds them to the moved list, and forgets this step's forces.
void swi_finish_pushes(sw_world *world);

/// Makes `awake` hold each dynamic body that is awake now, once.
void swi_refresh_awake(sw_world *world);

/// Whether the core adds gravity of its own, for which it needs `awake`.
static inline bool swi_has_core_gravity(const sw_world *world)
{
    return world->sources.count > 0 || world->own_gravity_count > 0;
}

/// Fills the link's `forces`, from pushes, gravity overrides and gravity sources.
sw_result swi_gather_forces(sw_world *world);

/// Brings the provider up to date. After a failure it can be called again.
sw_result swi_send_changes(sw_world *world);

/// Stores the provider's span of sw_provider_motion, and notes sleeps, wakes and strays.
sw_result swi_read_motions(sw_world *world, sw_span motions);

static inline sw_moved_body swi_moved_entry(const sw_world *world, uint32_t body,
                                            const swi_motion *motion)
{
    return (sw_moved_body){{swi_handle(world, body, motion->generation)},
                           motion->user_data,
                           motion->previous,
                           motion->pose,
                           motion->velocity,
                           motion->angular_velocity,
                           (motion->flags & SWI_BODY_ASLEEP) != 0};
}

/// Raises the noted events of one kind, in order of body, and acts on strays.
sw_result swi_raise_notices(sw_world *world, uint32_t kind);

sw_result swi_break_joints(sw_world *world);

/// In world units; zero for a joint that the provider does not have.
sw_result swi_read_reaction(const sw_world *world, uint32_t joint, float *force, float *torque);

#endif
