// Private to `core/continuous`.
//
// Finds, before a step, the encounters in which the game has a say. See contact/vetoes.h.
#ifndef SWI_FORECAST_H
#define SWI_FORECAST_H

#include "forest/forest.h"
#include "world/world.h"

/// Room to work in. The forest is kept from step to step, since moving its boxes is cheaper than
/// building it.
typedef struct swi_forecast {
    SWI_ARRAY(struct swi_foreseen) encounters;
    swi_forest forest; ///< Of the boxes round the expected paths of bodies with flagged shapes.
} swi_forecast;

/// Before the provider steps: ends the vetoes of shapes that have parted, and asks about the pairs
/// that touch or are expected to.
sw_result swi_foresee_encounters(sw_world *world, swi_forecast *forecast);
void swi_forecast_free(const sw_allocator *heap, swi_forecast *forecast);

#endif
