// Private to `core/continuous`.
//
// A zone is a range of poses in which a body cannot be deep in any static part. While a body stays
// in its zone the guard need not look at it, which is so for nearly every body in nearly every
// step. Zones are a cache: the guard would leave such a move as it is, so no result depends on one.
#ifndef SWI_ZONE_H
#define SWI_ZONE_H

#include "forest/lanes.h"
#include "world/world.h"

/// A box in the four numbers of a pose. All zero holds nothing.
typedef struct swi_zone {
    sw_pose middle;
    sw_vec2 reach;  ///< Of the position.
    float turn;     ///< The reach of the rotation's cosine, and of its sine.
    uint32_t epoch; ///< The zone holds only while this is the world's.
} swi_zone;

static inline bool swi_zone_holds(const swi_zone *zone, uint32_t epoch, const sw_moved_body *move)
{
    swi_lanes middle = swi_lanes_load(&zone->middle);
    swi_lanes reach = {zone->reach.x, zone->reach.y, zone->turn, zone->turn};
    swi_lanes from = swi_lanes_load(&move->previous), to = swi_lanes_load(&move->pose);
    swi_lanes away =
        swi_lanes_max(swi_lanes_max(from, to) - middle, middle - swi_lanes_min(from, to));
    return swi_lanes_mask(away <= reach) == 0xF && zone->epoch == epoch;
}

/// Looks for a zone that holds this move of a dynamic body, and some more like it.
bool swi_find_zone(const sw_world *world, const sw_moved_body *move, swi_zone *out);

#endif
