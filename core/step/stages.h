// The stages of a step. step.c holds their order.
#ifndef SWI_STAGES_H
#define SWI_STAGES_H

#include "step/host.h"

/// Refuses a step in which new and teleported shapes would give the provider too many pairs.
sw_result swi_check_overlaps(sw_world *world);

/// Wakes the sleepers that a new or teleported static or kinematic shape lies on.
void swi_wake_overlapped(sw_world *world);

/// Whether the core adds lasting forces of its own, for which it needs `world->awake`.
bool swi_has_core_forces(const sw_world *world);

/// Fills the host's `forces`, from pushes, gravity, constant forces and zones.
sw_result swi_gather_forces(sw_world *world);

/// Brings the provider up to date. After a failure it can be called again.
sw_result swi_send_changes(sw_world *world);

/// A part of swi_send_changes().
sw_result swi_send_joints(sw_world *world);

/// Has the provider put to sleep the bodies that the game has, of which there are some.
sw_result swi_send_sleepers(sw_world *world);

/// After the step, for each of those that the provider has not woken: adds what it touches.
sw_result swi_find_touches_of_sleeper(sw_world *world, uint32_t body);

/// Stores the provider's span of sw_provider_motion, and notes the bodies that slept, woke or went
/// out of bounds.
sw_result swi_read_motions(sw_world *world, sw_span motions);

/// Raises the noted events of one kind, in order of body, and disables bodies that are out of
/// bounds.
sw_result swi_raise_body_events(sw_world *world, uint32_t kind);

sw_result swi_break_joints(sw_world *world);

/// In world units; zero for a joint that the provider does not have.
sw_result swi_read_reaction(const sw_world *world, uint32_t joint, float *force, float *torque);

#endif
