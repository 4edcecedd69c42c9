// Taking things out of a world, with all that each module holds about them.
#ifndef SWI_REMOVAL_H
#define SWI_REMOVAL_H

#include "world/world.h"

/// Call this before swi_withdraw_shape(), which then cannot fail for a shape of this body.
sw_result swi_reserve_exits(sw_world *world, uint32_t body);

/// These end every pair and trigger overlap. The exit events come first in the next step's list.
sw_result swi_withdraw_body(sw_world *world, uint32_t body);
void swi_withdraw_shape(sw_world *world, uint32_t shape);

sw_result swi_destroy_body(sw_world *world, uint32_t body);
sw_result swi_destroy_shape(sw_world *world, uint32_t shape);
void swi_destroy_joint(sw_world *world, uint32_t joint);

#endif
