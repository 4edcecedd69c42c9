// How thick and how long a primitive is, which says how far it may move before it must be swept.
#ifndef SWG_EXTENT_H
#define SWG_EXTENT_H

#include "geometry/vec.h"

#include <swivel/provider.h>

/// The mean of a primitive's points, which lies inside it. The sum is taken from the first point,
/// to keep its precision far from the origin.
static inline sw_vec2 swg_inner_point(const sw_primitive *primitive)
{
    sw_vec2 sum = {0, 0};
    for (uint32_t i = 1; i < primitive->count; i++) {
        sum = swg_add(sum, swg_sub(primitive->points[i], primitive->points[0]));
    }
    return swg_add_scaled(primitive->points[0], sum, 1 / (float)primitive->count);
}

/// The radius of the largest circle around swg_inner_point() that fits in the primitive.
static inline float swg_inner_radius(const sw_primitive *primitive)
{
    if (primitive->count < 3) {
        return primitive->radius;
    }
    sw_vec2 inner_point = swg_inner_point(primitive);
    float radius = INFINITY;
    for (uint32_t i = 0; i < primitive->count; i++) {
        radius = swg_min(
            radius, swg_dot(primitive->normals[i], swg_sub(primitive->points[i], inner_point)));
    }
    return swg_max(radius, 0) + primitive->radius;
}

/// The distance from `from` to the furthest of the primitive's points, not counting its radius.
static inline float swg_furthest_point(const sw_primitive *primitive, sw_vec2 from)
{
    float furthest = 0;
    for (uint32_t i = 0; i < primitive->count; i++) {
        sw_vec2 arm = swg_sub(primitive->points[i], from);
        furthest = swg_max(furthest, swg_dot(arm, arm));
    }
    return sqrtf(furthest);
}

#endif
