// A leeway is a range of poses in which a body cannot be deep in any static part. While a body
// stays in its leeway the guard need not look at it, which is so for nearly every body in nearly
// every step. Leeways are a cache: the guard would leave such a move as it is, so no result depends
// on one.
#ifndef SWI_LEEWAY_H
#define SWI_LEEWAY_H

#include "forest/lanes.h"
#include "world/world.h"

/// A box in the four numbers of a pose.
typedef struct swi_leeway {
    sw_pose min, max;
} swi_leeway;

/// Neither of these holds any move. The first is for a body that has yet to be looked at, and the
/// second for one that was too near a part to get a leeway.
#define SWI_UNKNOWN_LEEWAY ((swi_leeway){.min.position.x = 1, .max.position.y = INFINITY})
#define SWI_NO_LEEWAY ((swi_leeway){.min.position.x = 1})

/// `from` and `to` are poses.
static inline bool swi_leeway_holds(const swi_leeway *leeway, swi_lanes from, swi_lanes to)
{
    return swi_lanes_mask((swi_lanes_load(&leeway->min) <= swi_lanes_min(from, to)) &
                          (swi_lanes_max(from, to) <= swi_lanes_load(&leeway->max))) == 0xF;
}

/// What one search for a leeway leaves for the next. A "room" is a box with no static part in it.
typedef struct swi_rooms {
    sw_aabb last; ///< The latest that was found, if `has_last`. Most bodies share a few.
    bool has_last;
    float reach; ///< In metres: how far to look. It shrinks where static parts are dense.
} swi_rooms;

/// Looks for a leeway that holds this move of a dynamic body, and many more like it, to take the
/// place of its old one.
bool swi_find_leeway(const sw_world *world, swi_rooms *rooms, const sw_moved_body *move,
                     swi_leeway *leeway);

#endif
