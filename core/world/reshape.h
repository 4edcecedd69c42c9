// Editing the points of a long polygon or chain, at a cost that follows the size of the change.
#ifndef SWI_RESHAPE_H
#define SWI_RESHAPE_H

#include "world/tables.h"

/// Whether the shape swi_is_reshapable(), and `def` differs from it in nothing that would change
/// all its pieces.
bool swi_may_reshape(const sw_world *world, uint32_t shape, const sw_shape_def *def);

/// `box` is in the frame of the shape's body.
typedef void swi_reshaped_fn(sw_world *world, uint32_t shape, sw_aabb box);

/// Gives the shape the points of `geometry`, and replaces only the pieces that must change. It then
/// calls `changed` for each place where the outline differs. Waking what is there is left to that:
/// neither the new pieces nor the loss of the old ones wake anything.
sw_result swi_reshape(sw_world *world, uint32_t shape, const sw_geometry *geometry,
                      swi_reshaped_fn *changed);

#endif
