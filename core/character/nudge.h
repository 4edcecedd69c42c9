// Private to `core/character`: sidestepping a corner that only just stops a move.
#ifndef SWI_NUDGE_H
#define SWI_NUDGE_H

#include "character/walker.h"

/// For a top-down move that has ended at `wall`. It spends what is left of the move on the
/// sidestep, so that is never faster than a walk.
void swi_nudge_past_corner(swi_walker *walker, const swi_obstacle *wall);

/// Whether the hit is on a ceiling, at a corner that a rise would get past.
bool swi_would_pass_ceiling(const swi_walker *walker, const swi_obstacle *hit);

/// For a rise that has met `hit`. The sidestep is free, so that a jump loses no height. If
/// there is one, `*rise` is lowered to the part of it that got the walker beside the corner.
bool swi_nudge_past_ceiling(swi_walker *walker, const swi_obstacle *hit, float *rise);

#endif
