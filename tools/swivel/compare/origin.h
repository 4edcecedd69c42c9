// Follows a world's shifts of origin, which it does not report, so that a film and a path can be
// kept in the frame that the run began in.
#ifndef TOOL_COMPARE_ORIGIN_H
#define TOOL_COMPARE_ORIGIN_H

#include "lists.h"

/// Start with all but `world` zero.
typedef struct origin_tracker {
    const sw_world *world;
    sw_vec2 origin; ///< Add it to a position in the world, for that position in the first frame.
    body_list bodies;
    swi_map numbers;
    SWI_ARRAY(struct body_place) places;
} origin_tracker;

/// Call it after every step.
void origin_step(origin_tracker *it);

void origin_close(origin_tracker *it);

#endif
