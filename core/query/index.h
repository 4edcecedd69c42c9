// The query index: a forest of the boxes of the queried pieces of enabled bodies, by piece id. It
// catches up with the dirty sets when it is next searched, so a world without queries never pays.
#ifndef SWI_INDEX_H
#define SWI_INDEX_H

#include "forest/forest.h"
#include "platform/platform.h"
#include "query/nearby.h"

/// The index's trees. Static pieces have their own, so that it is not rebuilt whenever bodies move.
/// So do planes and rings, whose endless boxes would swell every node above them.
enum {
    SWI_TREE_STATIC,
    SWI_TREE_MOVABLE,
    SWI_TREE_ENDLESS
};

/// A copy of what a search needs first of a piece. With it the piece, shape and body are prefetched
/// together, instead of one cache miss following another.
typedef struct swi_cached_piece {
    uint32_t shape;
    uint32_t body : 31, is_circle : 1;
    /// These two describe a circle centred on its body's origin, so that a ray can test it without
    /// reading any record.
    float radius; ///< 0 for any other piece.
    sw_vec2 center;
} swi_cached_piece;

__attribute__((always_inline)) static inline void swi_prefetch_records(const sw_world *world,
                                                                       swi_cached_piece cached)
{
    _Static_assert(sizeof(swi_motion) == 64, "it is one cache line");
    __builtin_prefetch(swi_motion_at(world, cached.body));
    swi_prefetch_shape(world, cached.shape);
}

typedef struct swi_index {
    swi_forest forest;
    SWI_ARRAY(swi_cached_piece) cached; ///< By piece.
    /// By body: 1 more than the id of its only piece, or 0 if it has several or has not been looked
    /// at. With it, a refresh reads neither the body's record nor its shape's.
    swi_ids only_pieces;
    swi_lock lock;    ///< Held while refreshing.
    bool has_statics; ///< swi_index_update_statics() has run since the forest was cleared.
} swi_index;

/// Brings the index up to date and returns its forest. Many threads may call this at once.
const swi_forest *swi_index_current(const sw_world *world);

/// The same within a step, for a caller that wants only the bodies which the step did not move. The
/// boxes of those that it moved may be out of date.
const swi_forest *swi_index_of_unmoved(sw_world *world);

#define SWI_RELATIVE_PADDING 5e-7f ///< About 4 FLT_EPSILON: the roundings of a transform.
#define SWI_LEAST_PADDING 1e-5f    ///< In metres, for a box at the origin. Far below the slop.

/// Grows `box`, which was computed from a body at `position`, by more than its rounding error.
static inline sw_aabb swi_pad_for_rounding(const sw_world *world, sw_aabb box, sw_vec2 position)
{
    float size = swg_max_norm(position) + swg_max(swg_max_norm(box.min), swg_max_norm(box.max));
    return swg_aabb_grow(box, SWI_RELATIVE_PADDING * size + SWI_LEAST_PADDING * world->meter);
}

/// Whether a strip along a line misses the circle that is inscribed in `box`. It does if the centre
/// is further from the line than the radius and `half_width` together. This turns away, without
/// reading the piece, a ray that only clips a corner of a circle's box.
static inline bool swi_line_misses_circle(const sw_aabb *box, sw_vec2 from, sw_vec2 direction,
                                          float half_width)
{
    sw_vec2 arm = swg_sub(swg_scale(swg_add(box->min, box->max), 0.5f), from);
    float clear = 0.5f * (box->max.x - box->min.x) + half_width +
                  2 * SWI_RELATIVE_PADDING * swg_max_norm(arm);
    return fabsf(swg_cross(arm, direction)) > clear;
}

#endif
