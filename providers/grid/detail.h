// Level of detail: caps on the work between moving bodies, by their distance from a focus.
#ifndef GRID_DETAIL_H
#define GRID_DETAIL_H

#include "world.h"

extern const sw_detail_extension grid_detail_extension;

static inline bool grid_detail_is_on(const grid_detail *detail)
{
    return detail->tier_count || (detail->flags & SW_DETAIL_REGION);
}

/// Gives each awake body its tier, and leaves out those past a cell's cap or outside the region.
sw_result grid_detail_assign_tiers(grid_world *world);

/// As the kernel scan_cells() on a strip of shapes, but within the caps. Returns how much it
/// dropped.
uint32_t grid_detail_scan(const grid_world *world, uint32_t begin, uint32_t end,
                          grid_pair_sink *sink);

/// These two keep pairs or contacts in order until either body reaches its cap, and drop the rest.
void grid_detail_cap_pairs(grid_world *world);
void grid_detail_cap_contacts(grid_world *world);

#endif
