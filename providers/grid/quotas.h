// The caps of level of detail on a body's pairs and contacts.
#ifndef GRID_QUOTAS_H
#define GRID_QUOTAS_H

#include "world.h"

/// Without a branch for each side, since bodies come in no order of place.
static inline bool grid_box_holds(sw_aabb box, sw_vec2 point)
{
    return (point.x >= box.min.x) & (point.x <= box.max.x) & (point.y >= box.min.y) &
           (point.y <= box.max.y);
}

static inline bool grid_is_outside(const grid_detail *detail, sw_vec2 point)
{
    return (detail->flags & SW_DETAIL_REGION) && !grid_box_holds(detail->region, point);
}

/// Once shapes have their levels: gives each awake body its quota, and holds the pairs that last.
sw_result grid_start_quotas(grid_world *world);

/// Adds the pairs that a range of sorted shapes hold. grid_detail_cap_pairs() must follow.
void grid_add_held_pairs(const grid_world *world, uint32_t begin, uint32_t end,
                         grid_pair_sink *sink);

/// These two keep what is held. They keep other pairs or contacts, in order, until either body
/// reaches its cap, and drop the rest.
void grid_detail_cap_pairs(grid_world *world);
void grid_detail_cap_contacts(grid_world *world);

#endif
