// A polygon on its way from a caller's points to convex pieces.
#ifndef SWG_OUTLINE_H
#define SWG_OUTLINE_H

#include "geometry/hull.h"

/// Splitting cuts off one corner at a time. A corner that is cut keeps its neighbours of that
/// moment, and so stands for a triangle. A piece is a tree of triangles.
typedef struct swg_corner {
    sw_vec2 point;
    uint16_t previous, next;
    uint16_t before; ///< The triangle joined to this one's side from `previous`, if any.
    uint16_t after;  ///< The same toward `next`. Until it is cut: the triangle behind that side.
    uint16_t is_ear, is_piece;
} swg_corner;

/// Drops points within `tolerance` of a neighbour, or of the line through both, and makes the rest
/// run toward positive angles. Returns how many are left.
uint32_t swg_outline_clean(swg_corner *corners, uint32_t count, double tolerance);

/// Whether all of it fits in a strip of this width.
bool swg_outline_is_thinner(const swg_corner *corners, uint32_t count, double width);

/// Splits a clean outline. If it crosses itself, returns false with a place near the fault.
bool swg_outline_split(swg_corner *corners, uint32_t count, sw_vec2 *fault);

/// Emits the pieces of a split outline, and returns false if stopped.
bool swg_outline_emit(const swg_corner *corners, uint32_t count, swg_emit_fn *emit, void *context);

#endif
