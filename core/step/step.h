// Stepping a world.
#ifndef SWI_STEP_H
#define SWI_STEP_H

#include "world/world.h"

/// `dt` is checked and above 0, and the default floating-point mode is set. `*stepped` says whether
/// time advanced, which it may have even on failure.
sw_result swi_step(sw_world *world, float dt, bool *stepped);

#endif
