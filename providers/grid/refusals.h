// A cache of the pairs that the host's may_collide() has refused. The shapes of two joined bodies
// overlap for good, and would otherwise be collided and asked about in every step.
//
// It only saves time: a pair that is missing is refused again. So it is in no snapshot, and threads
// may overwrite each other's entries.
#ifndef GRID_REFUSALS_H
#define GRID_REFUSALS_H

#include "base/memory.h"

#include <stdatomic.h>

enum {
    GRID_PARTNERS = 8,
    /// The cache is worth its memory only while a step refuses one pair or more for this many
    /// shapes.
    GRID_SHAPES_PER_REFUSAL = 32,
};

/// The shapes that were refused with one shape. Each has one place, by the low bits of its id.
typedef struct grid_partners {
    _Atomic uint32_t ids[GRID_PARTNERS];
} grid_partners;

typedef struct grid_refusals {
    SWI_ARRAY(grid_partners) by_shape; ///< Empty while the cache is not kept.
    uint32_t in_last_step;             ///< Whether found here or asked about.
} grid_refusals;

static inline _Atomic uint32_t *grid_partner(const grid_refusals *cache, uint32_t shape,
                                             uint32_t other)
{
    assert(shape < cache->by_shape.count);
    return &cache->by_shape.items[shape].ids[other % GRID_PARTNERS];
}

/// Each of the two must list the other, so that forgetting one shape forgets all its pairs.
static inline bool grid_is_refused(const grid_refusals *cache, uint32_t a, uint32_t b)
{
    return cache->by_shape.count &&
           atomic_load_explicit(grid_partner(cache, a, b), memory_order_relaxed) == b &&
           atomic_load_explicit(grid_partner(cache, b, a), memory_order_relaxed) == a;
}

static inline void grid_note_refusal(const grid_refusals *cache, uint32_t a, uint32_t b)
{
    if (cache->by_shape.count) {
        atomic_store_explicit(grid_partner(cache, a, b), b, memory_order_relaxed);
        atomic_store_explicit(grid_partner(cache, b, a), a, memory_order_relaxed);
    }
}

/// For a shape that is refiltered or destroyed.
static inline void grid_forget_refusals(const grid_refusals *cache, uint32_t shape)
{
    for (uint32_t i = 0; shape < cache->by_shape.count && i < GRID_PARTNERS; i++) {
        atomic_store_explicit(grid_partner(cache, shape, i), UINT32_MAX, memory_order_relaxed);
    }
}

/// Before the narrow phase: starts, extends or drops the cache.
static inline sw_result grid_prepare_refusals(const sw_allocator *heap, grid_refusals *cache,
                                              uint32_t shapes)
{
    uint32_t first = cache->by_shape.count;
    shapes = cache->in_last_step > shapes / GRID_SHAPES_PER_REFUSAL ? shapes : 0;
    SWI_TRY(SWI_RESERVE_AMPLE(heap, cache->by_shape, shapes));
    cache->by_shape.count = shapes;
    for (uint32_t shape = first; shape < shapes; shape++) {
        grid_forget_refusals(cache, shape);
    }
    return SW_OK;
}

#endif
