// The convex pieces that shapes are made of.
#ifndef SWI_PIECE_H
#define SWI_PIECE_H

#include "world/world.h"

/// After this, adding that many pieces with that many points in all cannot fail. A polygon takes
/// two points for each corner, and an edge two.
sw_result swi_pieces_reserve(sw_world *world, size_t pieces, size_t points);

/// `roles` are SWI_PIECE_QUERIED and SWI_PIECE_SIMULATED. Room is reserved.
uint32_t swi_piece_add(sw_world *world, uint32_t shape, const sw_primitive *primitive,
                       uint32_t roles);

/// Puts a piece whose `shape` is set at the end of that list.
void swi_piece_link(sw_world *world, uint32_t piece);

/// What rests on it wakes, and keeps its pair if it still touches the shape.
void swi_piece_remove(sw_world *world, uint32_t piece);

/// Has the provider forget the piece, and get it afresh if it should have it.
void swi_piece_resend(sw_world *world, uint32_t piece);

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

/// Copies into `points`, which has room.
swi_range swi_points_add(sw_world *world, const sw_vec2 *points, uint32_t count);

/// Marks a record as something that the provider must forget, if it has it.
static inline void swi_make_obsolete(uint32_t *flags)
{
    *flags |= (*flags & SWI_SENT) ? (uint32_t)SWI_OBSOLETE : 0;
}

#endif
