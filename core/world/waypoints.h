// Where bullets were deflected in the step that is being finished. Triggers are swept along the
// legs between these. Any other body goes straight from its previous pose to its present one.
#ifndef SWI_WAYPOINTS_H
#define SWI_WAYPOINTS_H

#include "world/tables.h"

typedef struct swi_waypoint {
    uint32_t body;
    float time; ///< As a fraction of the step.
    sw_vec2 position;
    uint32_t later; ///< The index of the body's next waypoint, or SWI_NONE.
} swi_waypoint;

/// A body's waypoints are added in order of time.
sw_result swi_waypoint_add(sw_world *world, uint32_t body, float time, sw_vec2 position);
void swi_waypoints_clear(sw_world *world);

/// The time of the body's first waypoint after `time`, or 1 if there is none.
float swi_next_waypoint_time(const sw_world *world, uint32_t body, float time);

/// Where the body's origin was. It is exactly the previous position at 0, and the present one at 1.
sw_vec2 swi_position_at(const sw_world *world, uint32_t body, float time);

#endif
