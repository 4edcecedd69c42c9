// Locked axes. No engine can lock one, so a joint that the game never sees holds the body's centre
// of mass to the world: a wheel joint along the free axis, or a hinge if neither is free.
#ifndef SWI_LOCKS_H
#define SWI_LOCKS_H

#include "world/joint.h"

/// After this, swi_lock_remake() cannot fail for a body that has these flags.
sw_result swi_lock_reserve(sw_world *world, uint32_t flags);

/// Gives the body the lock that its flags ask for, if any, in place of the one that it has.
void swi_lock_remake(sw_world *world, uint32_t body);

/// Before a teleport to `pose`: takes the body's lock along, if it has one.
void swi_lock_move(sw_world *world, uint32_t body, sw_pose pose);

/// Before a step sends the provider what changed: moves locks to their bodies' new centres of mass.
void swi_update_locks(sw_world *world);

#endif
