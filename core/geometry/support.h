// Support points: how far a primitive extends in a direction.
#ifndef SWG_SUPPORT_H
#define SWG_SUPPORT_H

#include "geometry/geometry.h"

/// The primitive's furthest point along `direction`, which has length 1. It has the world's axes,
/// but is measured from `origin`, to keep precision far from the world's origin. For a plane it is
/// a point on the surface.
static inline sw_vec2 swg_support(const sw_primitive *primitive, sw_pose pose, sw_vec2 origin,
                                  sw_vec2 direction)
{
    sw_vec2 local = swg_unrotate(pose.rotation, direction), best = primitive->points[0];
    for (uint32_t i = 1; i < primitive->count; i++) {
        best = swg_dot(primitive->points[i], local) > swg_dot(best, local) ? primitive->points[i]
                                                                           : best;
    }
    return swg_add(swg_sub(pose.position, origin),
                   swg_rotate(pose.rotation, swg_add_scaled(best, local, primitive->radius)));
}

/// The gap between two primitives along `direction`, which points from A to B.
static inline float swg_gap_along(const sw_primitive *a, sw_pose pose_a, const sw_primitive *b,
                                  sw_pose pose_b, sw_vec2 direction)
{
    return swg_dot(swg_sub(swg_support(b, pose_b, pose_a.position, swg_neg(direction)),
                           swg_support(a, pose_a, pose_a.position, direction)),
                   direction);
}

/// How many of its `normals` belong to flat, solid sides. A circle and a ring have none, and an
/// edge and a plane only their front.
static inline uint32_t swg_face_count(const sw_primitive *primitive)
{
    if (primitive->kind == SW_PRIMITIVE_EDGE || primitive->kind == SW_PRIMITIVE_PLANE) {
        return 1;
    }
    return primitive->count > 1 ? primitive->count : 0;
}

#endif
