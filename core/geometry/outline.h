// A polygon on its way from a caller's points to convex pieces.
#ifndef SWG_OUTLINE_H
#define SWG_OUTLINE_H

#include "geometry/hull.h"

/// Until it is cut off, a corner is a link in the ring of those that remain. Once cut off, it keeps
/// its last neighbours, and so stands for the triangle (previous, point, next). The other two sides
/// of that triangle may have earlier triangles joined to them, so a piece is a binary tree.
typedef struct swg_corner {
    sw_vec2 point;
    uint16_t previous, next;
    uint16_t before; ///< The triangle joined to the side from `previous`, if any.
    uint16_t after;  ///< The same for the side to `next`. In the ring: the piece behind that side.
    uint16_t is_ear;
    uint16_t is_piece; ///< It is the root of a tree.
} swg_corner;

/// Drops points within `tolerance` of a neighbour, or of the line through both, and makes the rest
/// run toward positive angles. Returns how many are left.
uint32_t swg_outline_clean(swg_corner *corners, uint32_t count, double tolerance);

/// Drops the same points from an open path, but never its ends.
uint32_t swg_path_clean(swg_corner *corners, uint32_t count, double tolerance);

/// Whether the outline, before it is cleaned, turns straight back on itself somewhere.
bool swg_outline_has_spike(const swg_corner *corners, uint32_t count, double tolerance);

/// Whether all of it fits in a strip of this width that runs along one of its sides.
bool swg_outline_is_thinner(const swg_corner *corners, uint32_t count, double width);

typedef struct swg_split {
    sw_vec2 fault;       ///< If it crosses itself, a place near that.
    bool touches_itself; ///< A corner lies on a side that is not its own.
} swg_split;

/// Splits a clean outline. Returns false if it crosses itself.
bool swg_outline_split(swg_corner *corners, uint32_t count, swg_split *out);

/// Emits the pieces of a split outline, and returns false if stopped.
bool swg_outline_emit(const swg_corner *corners, uint32_t count, swg_emit_fn *emit, void *context);

#endif
