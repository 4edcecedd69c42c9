// Stepping a world.
#ifndef SWI_STEP_H
#define SWI_STEP_H

#include "world/world.h"

/// How many parts a step is taken in.
static inline uint32_t swi_part_count(float dt)
{
    // Slightly over 0.1 s, so that 0.1f itself, and 0.3f in three parts, need no extra one.
    const float longest = 0.100001f;
    return dt <= longest ? 1 : (uint32_t)(dt / longest) + 1;
}

/// `dt` is checked and above 0, and the default floating-point mode is set. `*stepped` says whether
/// time advanced, which it may have even on failure.
sw_result swi_step(sw_world *world, float dt, bool *stepped);

#endif
