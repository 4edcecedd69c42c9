// Private to `core/query`: how deep a volume is in what it overlaps, and the way out.
#ifndef SWI_DEPTH_H
#define SWI_DEPTH_H

#include "query/search.h"

/// What a query tests the world against: the primitives of a plan, or the pieces of a shape.
typedef struct swi_volume {
    const swg_plan *plan; ///< NULL for a shape.
    uint32_t shape;
    sw_pose pose;
    sw_aabb bounds;
    /// The contact with the last whole solid that was measured; [1] is for triggers, since a map's
    /// two sorts of cell come mixed. They start zero.
    sw_hit last_solids[2];
} swi_volume;

/// Whether the volume overlaps the part. If so it sets the point, the normal and the negative
/// distance of `*hit`, none of which is that of a side hidden inside a shape or a map.
bool swi_measure_depth(const swi_search *search, swi_volume *volume, const swi_found *part,
                       sw_hit *hit);

#endif
