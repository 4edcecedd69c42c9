// Polygons that are grown by a radius.
#ifndef SWG_ROUNDED_H
#define SWG_ROUNDED_H

#include "geometry/geometry.h"
#include "geometry/vec_double.h"

/// The turn that the outline makes at a corner, between the normals of its two sides.
static inline double swg_angle_between(dvec2 from, dvec2 to)
{
    return (double)swg_atan2((float)cross(from, to), (float)dot(from, to));
}

swg_mass swg_rounded_polygon_mass(const sw_primitive *polygon);

#endif
