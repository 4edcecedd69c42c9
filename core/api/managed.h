// For the ECS, which steps and destroys its own world. While a world is managed, the public
// calls for that are refused.
#ifndef SWI_MANAGED_H
#define SWI_MANAGED_H

#include <swivel/base.h>

void swi_world_set_managed(sw_world *world, bool managed);

/// As sw_world_step(), for a managed world.
sw_result swi_world_step_managed(sw_world *world, float dt);

#endif
