// Keeps a slow body awake while it is accelerating.
#ifndef SWI_RESTLESS_H
#define SWI_RESTLESS_H

#include "world/world.h"

/// Once bodies have their final velocities for the step.
sw_result swi_watch_slow_bodies(sw_world *world);

/// A snapshot holds what has been sampled. A save does not, since it holds no time at rest either.
extern const swi_module swi_restless_module;

#endif
