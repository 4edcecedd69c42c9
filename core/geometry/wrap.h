// The convex hull of a set of points, by gift wrapping (R. A. Jarvis, 1973). It needs no memory,
// and takes one pass over the points for each corner of the hull.
#ifndef SWG_WRAP_H
#define SWG_WRAP_H

#include "geometry/vec_double.h"

/// The leftmost point, and of those the lowest, which is a corner of the hull.
static inline uint32_t swg_wrap_first(const sw_vec2 *points, uint32_t count)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++) {
        sw_vec2 point = points[i];
        if (point.x < points[best].x || (point.x == points[best].x && point.y < points[best].y)) {
            best = i;
        }
    }
    return best;
}

/// The corner after `at`, toward positive angles: the furthest point that has none on its outer
/// side. Rounding can keep the walk from closing, so stop after `count` corners.
static inline uint32_t swg_wrap_next(const sw_vec2 *points, uint32_t count, uint32_t at)
{
    uint32_t best = at;
    dvec2 side = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        dvec2 other = minus(to_double(points[i]), to_double(points[at]));
        double turn = cross(side, other);
        if (turn < 0 || (turn == 0 && dot(other, other) > dot(side, side))) {
            best = i;
            side = other;
        }
    }
    return best;
}

#endif
