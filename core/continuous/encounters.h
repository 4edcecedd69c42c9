// Private to `core/continuous`.
//
// Finds the encounters in which the game has a say: see contact/vetoes.h.
#ifndef SWI_ENCOUNTERS_H
#define SWI_ENCOUNTERS_H

#include "continuous/sweep.h"
#include "forest/forest.h"

/// Room to work in. It is empty between steps.
typedef struct swi_forecast {
    SWI_ARRAY(struct swi_foreseen) encounters;
    swi_forest forest; ///< Of the boxes round the expected paths of bodies with flagged shapes.
} swi_forecast;

/// Before the provider steps: ends the vetoes of shapes that have parted, and asks about the pairs
/// that touch or are expected to.
sw_result swi_foresee_encounters(sw_world *world, swi_forecast *forecast);
void swi_forecast_free(const sw_allocator *heap, swi_forecast *forecast);

/// For a strike that was found after the provider stepped, at `time` in the step, when the bodies
/// have these poses: asks about it if need be, and returns whether it is vetoed.
bool swi_strike_is_vetoed(sw_world *world, const swi_strike *strike, float time, sw_pose piece_pose,
                          sw_pose part_pose);

/// Once all paths are final: marks the new vetoes whose shapes really met.
void swi_confirm_encounters(sw_world *world);

#endif
