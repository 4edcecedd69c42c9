// Private to `core/contact`: hits between pieces that already touch.
//
// A provider reports two pieces once, when they begin to touch. So it says nothing when a plank
// that pivots on one corner slams its other corner down on the same floor. The core finds these
// hits itself. Before the step's results are read, it notes each point that is apart and closing
// fast. Afterwards, those that have arrived are hits.
//
// Only pieces that turn against each other quickly are looked at, so a pile at rest costs one
// comparison for each awake body.
#ifndef SWI_PIVOTS_H
#define SWI_PIVOTS_H

#include "contact/table.h"

/// Call it for each touch that gets pieces, so that `spans` covers it.
void swi_pivots_note_touch(sw_world *world, const swi_touch *touch);

/// Fills `landings`. Bodies still have their poses and velocities from before the step. `moved` is
/// the provider's span of sw_provider_motion, which has not been checked.
sw_result swi_pivots_predict(sw_world *world, sw_span moved);

/// Once bodies have their new poses: makes an impact of each landing that has happened.
sw_result swi_pivots_confirm(sw_world *world);

#endif
