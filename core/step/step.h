// Stepping a world.
#ifndef SWI_STEP_H
#define SWI_STEP_H

#include "world/world.h"

/// A longer step is taken in parts. It is slightly over 0.1 s, so that 0.1f itself, and 0.3f in
/// three parts, need no extra one.
#define SWI_LONGEST_PART 0.100001f

/// `dt` is checked and above 0, and the default floating-point mode is set. `*stepped` says whether
/// time advanced, which it may have even on failure.
sw_result swi_step(sw_world *world, float dt, bool *stepped);

#endif
