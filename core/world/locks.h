// Locked axes. No engine can lock one, so a joint that the game never sees holds the body's centre
// of mass to the world: a wheel joint along the free axis, or a hinge if neither is free.
#ifndef SWI_LOCKS_H
#define SWI_LOCKS_H

#include "world/joint.h"

/// After this, swi_lock_remake() cannot fail for a body that has these flags.
sw_result swi_lock_reserve(sw_world *world, uint32_t flags);

/// Gives the body the lock that its flags ask for, if any, in place of the one that it has.
void swi_lock_remake(sw_world *world, uint32_t body);

/// Has the body's lock, if it has one, hold it where it is now.
void swi_lock_here(sw_world *world, uint32_t body);

/// Before the provider is sent what changed: moves locks to their bodies' new centres of mass.
void swi_update_locks(sw_world *world);

/// The lock's `anchor_a` after a shift of the origin, which has moved its body already.
sw_vec2 swi_shifted_lock_anchor(const sw_world *world, const swi_joint *lock, sw_vec2 offset);

/// Whether each locked body has one lock, and there is no other.
bool swi_locks_are_valid(const sw_world *world);

#endif
