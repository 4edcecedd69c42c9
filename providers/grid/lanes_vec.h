// Plane vectors in SIMD lanes. Each function does what its namesake in geometry/vec.h does. A
// rotation is the vector (cos, sin).
#ifndef GRID_LANES_VEC_H
#define GRID_LANES_VEC_H

#include "lanes.h"

LANE_FN simd_vec2 vec_add(simd_vec2 a, simd_vec2 b)
{
    return (simd_vec2){a.x + b.x, a.y + b.y};
}

LANE_FN simd_vec2 vec_sub(simd_vec2 a, simd_vec2 b)
{
    return (simd_vec2){a.x - b.x, a.y - b.y};
}

LANE_FN simd_vec2 vec_scale(simd_vec2 v, simd_float scale)
{
    return (simd_vec2){v.x * scale, v.y * scale};
}

LANE_FN simd_vec2 vec_add_scaled(simd_vec2 a, simd_vec2 b, simd_float scale)
{
    return vec_add(a, vec_scale(b, scale));
}

LANE_FN simd_vec2 vec_neg(simd_vec2 v)
{
    return (simd_vec2){-v.x, -v.y};
}

LANE_FN simd_vec2 vec_perp(simd_vec2 v)
{
    return (simd_vec2){-v.y, v.x};
}

LANE_FN simd_vec2 vec_abs(simd_vec2 v)
{
    return (simd_vec2){simd_abs(v.x), simd_abs(v.y)};
}

LANE_FN simd_float vec_dot(simd_vec2 a, simd_vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

LANE_FN simd_float vec_cross(simd_vec2 a, simd_vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

LANE_FN simd_vec2 vec_rotate(simd_vec2 rotation, simd_vec2 v)
{
    return (simd_vec2){rotation.x * v.x - rotation.y * v.y, rotation.y * v.x + rotation.x * v.y};
}

LANE_FN simd_vec2 vec_unrotate(simd_vec2 rotation, simd_vec2 v)
{
    return (simd_vec2){vec_dot(rotation, v), vec_cross(rotation, v)};
}

LANE_FN simd_vec2 vec_select(simd_mask mask, simd_vec2 a, simd_vec2 b)
{
    return (simd_vec2){simd_select(mask, a.x, b.x), simd_select(mask, a.y, b.y)};
}

LANE_FN simd_vec2 vec_zero_unless(simd_mask mask, simd_vec2 v)
{
    return (simd_vec2){zero_unless(mask, v.x), zero_unless(mask, v.y)};
}

#endif
