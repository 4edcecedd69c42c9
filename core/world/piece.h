// The convex pieces that shapes are made of.
#ifndef SWI_PIECE_H
#define SWI_PIECE_H

#include "world/dirty.h"

/// After this, adding that many pieces with that many points in all cannot fail. A polygon takes
/// two points for each corner, and an edge two.
sw_result swi_pieces_reserve(sw_world *world, size_t pieces, size_t points);

/// `roles` are SWI_PIECE_QUERIED, SWI_PIECE_SIMULATED and SWI_PIECE_PATCH. Room is reserved.
uint32_t swi_piece_add(sw_world *world, uint32_t shape, const sw_primitive *primitive,
                       uint32_t roles);

/// In the next step, a body that rests on it wakes, and their pair lasts if it still touches the
/// shape.
void swi_piece_remove(sw_world *world, uint32_t piece);

/// Has the provider destroy the piece, and create it again if it is still simulated.
void swi_piece_recreate(sw_world *world, uint32_t piece);

/// In its body's frame. Points beyond its count are left as they were.
void swi_piece_primitive(const sw_world *world, uint32_t piece, sw_primitive *out);

/// In world space.
sw_aabb swi_piece_bounds(const sw_world *world, uint32_t piece);

/// Whether the provider should have it now.
bool swi_piece_is_simulated(const sw_world *world, uint32_t piece);

/// How many of `points` a piece of this primitive takes.
uint32_t swi_primitive_points(const sw_primitive *primitive);

/// What a provider that has `capabilities` must be able to do, to hold this primitive.
uint64_t swi_primitive_needs(const sw_primitive *primitive, uint64_t capabilities);

#endif
