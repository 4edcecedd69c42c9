// All that the ECS asks of its world beyond the public API.
#ifndef SWI_MANAGED_H
#define SWI_MANAGED_H

#include <swivel/base.h>

/// The ECS steps, restores and destroys a managed world, so the public calls for that are refused.
void swi_world_set_managed(sw_world *world, bool managed);

/// As sw_world_step(), for a managed world.
sw_result swi_world_step_managed(sw_world *world, float dt);

/// As sw_world_shift_origin(), for a managed world.
sw_result swi_world_shift_managed(sw_world *world, sw_vec2 origin);

/// Moves a kinematic body to its target for a moment, if it has one, or back, so that a query
/// finds it where its transform says. Only queries may come between the two.
void swi_world_preview_target(sw_world *world, sw_body_id body, bool at_target);

#endif
