// Private to `core/world`: where the new points of a polygon or chain differ from its old ones.
#ifndef SWI_SPLICES_H
#define SWI_SPLICES_H

#include "world/world.h"

enum {
    SWI_OLD,
    SWI_NEW
};

/// A stretch of the old points that a stretch of the new replaces. Both include an unchanged point
/// at each end, unless the chain ends there.
typedef struct swi_splice {
    int32_t first[2], last[2]; ///< By SWI_OLD and SWI_NEW. Read them by swi_spliced_point().
} swi_splice;

typedef struct swi_splices {
    const sw_geometry *geometries[2];
    /// A closed outline may start anywhere, so places are counted from a point that both have.
    int32_t origins[2];
    SWI_ARRAY(swi_splice) all; ///< In order.
} swi_splices;

/// Compares `geometries`, in linear time. The caller frees `all`.
sw_result swi_splices_find(const sw_allocator *heap, swi_splices *splices);

/// A closed outline repeats in both directions.
static inline sw_vec2 swi_spliced_point(const swi_splices *splices, int side, int32_t place)
{
    int32_t count = (int32_t)splices->geometries[side]->point_count;
    int32_t index = (splices->origins[side] + place) % count;
    return splices->geometries[side]->points[index < 0 ? index + count : index];
}

/// Round its old and its new points, in the body's frame.
sw_aabb swi_splice_bounds(const swi_splices *splices, swi_splice splice);

/// Whether a splice may end at this unchanged point, which is `steps` beyond where it ends now.
typedef bool swi_may_end_fn(const void *context, sw_vec2 point, int32_t steps);

/// Widens each splice until it may end, and merges those that meet. False if they meet across the
/// origin; they still cover every change then.
bool swi_splices_widen(swi_splices *splices, swi_may_end_fn *may_end, const void *context);

#endif
