// What level of detail holds within one step. None of it lasts to the next.
#ifndef GRID_DETAIL_SCRATCH_H
#define GRID_DETAIL_SCRATCH_H

#include "base/memory.h"

#include <swivel/detail.h>

/// A shape's level is the index of its body's tier, or one of these.
enum {
    GRID_LEVEL_FULL = SW_MAX_TIERS, ///< There are no tiers.
    GRID_LEVEL_OUTSIDE,             ///< Of the region.
    GRID_LEVELS,
    GRID_LEVEL_MASK = 0x0F,
    // Flags share the byte. These bytes stay in the cache, where a shape's other records would not.
    GRID_LEVEL_SURPLUS = 0x10,   ///< It is past the cap of its cell.
    GRID_LEVEL_SATURATED = 0x20, ///< Held pairs have used up its body's quota.
    GRID_LEVEL_HOLDER = 0x40,    ///< It lists a held pair.
    GRID_LEVEL_UNSCANNED = GRID_LEVEL_SURPLUS | GRID_LEVEL_SATURATED,
    GRID_LEVEL_NOT_AWAKE = 0xFF,
};

#define GRID_NO_CAP UINT32_MAX

/// As in an sw_tier, but GRID_NO_CAP is none, and 0 allows nothing.
typedef struct grid_caps {
    uint32_t bodies_per_cell, forward_cells, pairs, contacts;
} grid_caps;

/// What is left of an awake body's caps.
typedef struct grid_quota {
    uint32_t pairs, contacts;
} grid_quota;

/// Of an awake shape.
typedef struct grid_holder {
    uint32_t body;
    uint32_t first_held; ///< In `held`, or SW_NO_ID.
} grid_holder;

/// A pair that keeps its place from the last step, on the list of one of its shapes.
typedef struct grid_held_pair {
    uint32_t other, next;
} grid_held_pair;

typedef struct grid_detail_scratch {
    grid_caps caps[GRID_LEVELS];
    grid_caps strictest;         ///< Over the tiers, so that work which no cap needs is skipped.
    float cosines[SW_MAX_TIERS]; ///< Of each tier's cone.
    sw_aabb nearer_tiers;        ///< Beyond it, every point is in the last tier.
    swi_bytes levels;            ///< By shape.
    SWI_ARRAY(float) min_x;      ///< The cells' `min_x`, with NaN for shapes that are not scanned.
    swi_bytes cells_to_search;   ///< By sorted shape.

    // The rest is for quotas.c, and is set only with `has_quotas`.
    bool has_quotas;
    SWI_ARRAY(grid_quota) quotas;   ///< By body.
    SWI_ARRAY(grid_holder) holders; ///< By shape.
    SWI_ARRAY(grid_held_pair) held;
} grid_detail_scratch;

static inline const grid_caps *grid_caps_of(const grid_detail_scratch *detail, uint32_t shape)
{
    assert(detail->levels.items[shape] != GRID_LEVEL_NOT_AWAKE);
    return &detail->caps[detail->levels.items[shape] & GRID_LEVEL_MASK];
}

static inline void grid_free_detail_scratch(const sw_allocator *heap, grid_detail_scratch *detail)
{
    SWI_FREE(heap, detail->levels);
    SWI_FREE(heap, detail->min_x);
    SWI_FREE(heap, detail->cells_to_search);
    SWI_FREE(heap, detail->quotas);
    SWI_FREE(heap, detail->holders);
    SWI_FREE(heap, detail->held);
}

#endif
