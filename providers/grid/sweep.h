// Continuous collision, for bodies that move further in a step than the collision pass looks ahead.
#ifndef GRID_SWEEP_H
#define GRID_SWEEP_H

#include "world.h"

/// Where a body that is bound for `to` stops. It keeps its velocity, and the next step's contact
/// deals with the impact. Reads no moving body, unless this is a bullet and that is not.
sw_pose grid_sweep(const grid_world *world, uint32_t id, sw_pose to);

#endif
