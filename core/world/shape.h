// Shape records, and the convex pieces that they are made of.
#ifndef SWI_SHAPE_H
#define SWI_SHAPE_H

#include "world/world.h"

/// Checks all but the geometry.
sw_result swi_check_shape_def(const sw_world *world, const sw_shape_def *def);

/// Checks a geometry and emits its primitives, in the world's scratch space.
sw_result swi_decompose(sw_world *world, const sw_geometry *geometry, swg_emit_fn *emit,
                        void *context);

/// Adds a shape with its pieces, or none for SW_GEOMETRY_TILES. All but the geometry is checked.
sw_result swi_shape_add(sw_world *world, uint32_t body, const sw_shape_def *def, uint32_t *out);

/// Its pairs are gone already.
void swi_shape_remove(sw_world *world, uint32_t shape);

sw_shape_def swi_shape_def(const sw_world *world, uint32_t shape);

/// Stores a `def` of which all but the geometry is checked. Refiltering is the caller's job.
sw_result swi_shape_change(sw_world *world, uint32_t shape, const sw_shape_def *def);

/// Has the triggers look at the shape again.
void swi_shape_disturb(sw_world *world, uint32_t shape);

/// Whether the shape's geometry suits a body of this SW_BODY_ type.
sw_result swi_check_shape_suits(uint32_t geometry_type, uint32_t body_type);

/// What a provider that has `capabilities` must be able to do, to hold the shape.
uint64_t swi_shape_needs(const sw_world *world, uint32_t shape, uint64_t capabilities);

/// Makes a plane's or ring's simulated pieces suit the present provider.
sw_result swi_shape_lower(sw_world *world, uint32_t shape);

/// Of its queried pieces, in world space.
sw_aabb swi_shape_bounds(const sw_world *world, uint32_t shape);

/// In world space, of length 1.
sw_vec2 swi_one_way_up(const sw_world *world, uint32_t shape);

/// After this, adding that many pieces with that many points in all cannot fail. A polygon takes
/// two points for each corner, and an edge two.
sw_result swi_pieces_reserve(sw_world *world, size_t pieces, size_t points);

/// `roles` are SWI_PIECE_QUERIED and SWI_PIECE_SIMULATED. Room is reserved.
uint32_t swi_piece_add(sw_world *world, uint32_t shape, const sw_primitive *primitive,
                       uint32_t roles);

/// What rests on it wakes, and keeps its pair if it still touches the shape.
void swi_piece_remove(sw_world *world, uint32_t piece);

/// Has the provider forget the piece, and get it afresh if it should have it.
void swi_piece_resend(sw_world *world, uint32_t piece);

/// In its body's frame. Points beyond its count are left as they were.
void swi_piece_primitive(const sw_world *world, uint32_t piece, sw_primitive *out);

/// In world space.
sw_aabb swi_piece_bounds(const sw_world *world, uint32_t piece);

#endif
