// The world's pieces in a forest, by their ids, brought up to date when it is next searched.
#ifndef SWI_INDEX_H
#define SWI_INDEX_H

#include "platform/platform.h"
#include "query/forest.h"
#include "query/nearby.h"

/// A piece's shape and body, again. From here a search can fetch all three records at once, where
/// it would otherwise wait for the piece before it knew the other two.
typedef struct swi_owners {
    uint32_t shape;
    uint32_t body : 31, is_circle : 1;
} swi_owners;

typedef struct swi_index {
    swi_forest forest;
    SWI_ARRAY(swi_owners) owners; ///< By piece.
    /// By body: its only piece plus one, or 0 if that is not known. It saves a refresh two records.
    swi_ids only_pieces;
    swi_lock lock;
} swi_index;

/// Many threads may ask at once.
const swi_forest *swi_index_current(const sw_world *world);

/// The same within a step, except that the bodies which it moved may be where they once were.
const swi_forest *swi_index_at_rest(sw_world *world);

/// `box` grown past all rounding, when it was computed from a body at `position`.
static inline sw_aabb swi_loosen(const sw_world *world, sw_aabb box, sw_vec2 position)
{
    float size = swg_extent(position) + swg_max(swg_extent(box.min), swg_extent(box.max));
    return swg_aabb_grow(box, 5e-7f * size + 1e-5f * world->meter);
}

#endif
