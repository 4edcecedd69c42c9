// Level of detail: caps on the work between moving bodies, by their distance from a focus.
#ifndef GRID_DETAIL_H
#define GRID_DETAIL_H

#include "quotas.h"

extern const sw_detail_extension grid_detail_extension;

static inline bool grid_detail_is_on(const grid_detail *detail)
{
    return detail->tier_count || (detail->flags & SW_DETAIL_REGION);
}

/// The first thing in a step.
sw_result grid_detail_start(grid_world *world);

/// Gives a chunk of awake shapes their levels.
void grid_detail_assign_levels(const grid_world *world, uint32_t chunk);

/// Once shapes have their levels: whether this one is awake in a tier that has any cap.
bool grid_is_capped(const grid_world *world, uint32_t shape);

/// Once the shapes are sorted: leaves out of the scan those that a cap or the region excludes.
sw_result grid_detail_admit_shapes(grid_world *world);

/// As the kernel scan_cells() on a strip of shapes, but within the caps. Returns how much it
/// dropped.
uint32_t grid_detail_scan(const grid_world *world, uint32_t begin, uint32_t end,
                          grid_pair_sink *sink);

#endif
