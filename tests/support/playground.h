// A seeded game that uses every feature. It keeps no state outside the world and does no inexact
// arithmetic, so it can be rolled back, and run in any floating-point mode. It does not need Check.
#ifndef TEST_PLAYGROUND_H
#define TEST_PLAYGROUND_H

#include <swivel/swivel.h>

/// Into an empty world, in metres with Y up.
sw_result playground_build(sw_world *world, uint32_t seed, int loose_bodies);

/// Acts as tick number `tick` of the game, and steps.
sw_result playground_tick(sw_world *world, uint32_t seed, uint32_t tick);

/// Of the world, the last step's events and moved bodies, and some queries.
uint64_t playground_hash(const sw_world *world);

#endif
