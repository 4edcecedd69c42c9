// Private to `core/query`: how deep a volume is in what it overlaps, and the way out.
#ifndef SWI_DEPTH_H
#define SWI_DEPTH_H

#include "query/search.h"

/// A cache of the contact with the last whole shape or map that was measured. It starts zero. A
/// map's trigger cells count as a second map, and are visited in among the solid ones.
typedef struct swi_solid_contacts {
    sw_hit solid, trigger;
} swi_solid_contacts;

/// What a query tests the world against: the primitives of a plan, or the pieces of a shape.
typedef struct swi_volume {
    const swg_plan *plan; ///< NULL for a shape.
    uint32_t shape;
    sw_pose pose;
    sw_aabb bounds;
    swi_solid_contacts *solids; ///< Only swi_measure_depth() needs it.
} swi_volume;

/// Whether the volume overlaps the part. If so it sets the point, the normal and the negative
/// distance of `*hit`, none of which is that of a side hidden inside a shape or a map.
bool swi_measure_depth(const swi_search *search, const swi_volume *volume, const swi_found *part,
                       sw_hit *hit);

#endif
