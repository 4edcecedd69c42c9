// Polygons that are grown by a radius.
#ifndef SWG_ROUNDED_H
#define SWG_ROUNDED_H

#include "geometry/geometry.h"

enum {
    SWG_MAX_CURVE_POINTS = 64 ///< To a full turn of a curve that has become a polygon.
};

/// Grows a convex polygon by an ellipse with these half axes, and emits the result as plain
/// polygons. `curve_points` is how many a whole ellipse would get. False if `emit` stopped it.
bool swg_emit_grown(const sw_primitive *polygon, sw_vec2 radii, uint32_t curve_points,
                    swg_emit_fn *emit, void *context);

swg_mass swg_rounded_polygon_mass(const sw_primitive *polygon);

#endif
