// How fast a body may turn. Contacts are found once in a step, so a body may turn by at most
// SW_MAX_TURN in one. That does not hold of a "round" body, whose outline no turn changes: all its
// solid pieces are circles about its centre of mass, or about its origin if it is kinematic. Nor
// does it hold of one with SW_BODY_FAST_ROTATION, for which the game has taken the risk.
#ifndef SWI_SPIN_H
#define SWI_SPIN_H

#include "world/tables.h"

/// Before the provider is sent what changed: sets or clears SWI_BODY_ROUND for each reshaped body.
/// It stays clear on a provider that lacks SW_CAP_FAST_ROTATION.
void swi_update_round_bodies(sw_world *world);

static inline bool swi_may_spin_fast(const sw_world *world, uint32_t body)
{
    return swi_motion_at(world, body)->flags & (SWI_BODY_ROUND | SW_BODY_FAST_ROTATION);
}

/// In radians a second, in the present step.
static inline float swi_max_spin(const sw_world *world, uint32_t body)
{
    return swi_may_spin_fast(world, body) ? SWI_MAX_SPEED : SW_MAX_TURN / world->dt;
}

/// As much of `turn` as the body may make in one step.
static inline float swi_allowed_turn(const sw_world *world, uint32_t body, float turn)
{
    return swi_may_spin_fast(world, body) ? turn : swg_clamp(turn, -SW_MAX_TURN, SW_MAX_TURN);
}

#endif
