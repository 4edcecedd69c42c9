// Vector arithmetic that gives the same bits everywhere. It uses no fused multiply-add, and min and
// max are comparisons, since C libraries differ on what fminf() makes of signed zeros.
#ifndef SWG_VEC_H
#define SWG_VEC_H

#include <swivel/base.h>

#include <math.h>

#define SWG_PI 3.14159265358979323846f

/// Below about 1e-19 a length's square is subnormal as a float, and loses precision. Any unit.
#define SWG_MIN_NORMALIZABLE 1e-18f

/// The spacing of floats, relative to their size: FLT_EPSILON, rounded up.
#define SWG_FLOAT_SPACING 1.2e-7

static inline float swg_min(float a, float b)
{
    return a < b ? a : b;
}
static inline float swg_max(float a, float b)
{
    return a > b ? a : b;
}
static inline float swg_clamp(float x, float low, float high)
{
    return swg_min(swg_max(x, low), high);
}
static inline sw_vec2 swg_add(sw_vec2 a, sw_vec2 b)
{
    return sw_v2(a.x + b.x, a.y + b.y);
}
static inline sw_vec2 swg_sub(sw_vec2 a, sw_vec2 b)
{
    return sw_v2(a.x - b.x, a.y - b.y);
}
static inline sw_vec2 swg_neg(sw_vec2 v)
{
    return sw_v2(-v.x, -v.y);
}
static inline sw_vec2 swg_scale(sw_vec2 v, float k)
{
    return sw_v2(v.x * k, v.y * k);
}

/// a + k·b
static inline sw_vec2 swg_add_scaled(sw_vec2 a, sw_vec2 b, float k)
{
    return sw_v2(a.x + k * b.x, a.y + k * b.y);
}
static inline sw_vec2 swg_lerp(sw_vec2 a, sw_vec2 b, float t)
{
    return swg_add_scaled(a, swg_sub(b, a), t);
}
static inline float swg_dot(sw_vec2 a, sw_vec2 b)
{
    return a.x * b.x + a.y * b.y;
}
static inline float swg_cross(sw_vec2 a, sw_vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

/// A quarter turn toward positive angles.
static inline sw_vec2 swg_perp(sw_vec2 v)
{
    return sw_v2(-v.y, v.x);
}
static inline float swg_length(sw_vec2 v)
{
    return sqrtf(swg_dot(v, v));
}

/// The larger of |x| and |y|: the maximum norm.
static inline float swg_max_norm(sw_vec2 v)
{
    return swg_max(fabsf(v.x), fabsf(v.y));
}

/// Whether each coordinate is within ±`limit`. False for NaN.
static inline bool swg_is_within(sw_vec2 v, float limit)
{
    return fabsf(v.x) <= limit && fabsf(v.y) <= limit;
}

static inline bool swg_equal(sw_vec2 a, sw_vec2 b)
{
    return a.x == b.x && a.y == b.y;
}
static inline bool swg_is_zero(sw_vec2 v)
{
    return v.x == 0 && v.y == 0;
}

/// Zero if `v` is too short to have a direction.
static inline sw_vec2 swg_normalize(sw_vec2 v)
{
    float length = swg_length(v);
    return length > SWG_MIN_NORMALIZABLE ? sw_v2(v.x / length, v.y / length) : sw_v2(0, 0);
}

/// Shortens `v` to `most` if it is longer. The square of its length need not fit in a float.
static inline sw_vec2 swg_cap_length(sw_vec2 v, float most)
{
    if (swg_dot(v, v) <= most * most) {
        return v;
    }
    double x = v.x, y = v.y;
    return swg_scale(v, most / (float)sqrt(x * x + y * y));
}

static inline sw_vec2 swg_rotate(sw_rot q, sw_vec2 v)
{
    return sw_v2(q.c * v.x - q.s * v.y, q.s * v.x + q.c * v.y);
}
static inline sw_vec2 swg_unrotate(sw_rot q, sw_vec2 v)
{
    return sw_v2(q.c * v.x + q.s * v.y, q.c * v.y - q.s * v.x);
}
static inline bool swg_rot_equal(sw_rot a, sw_rot b)
{
    return a.c == b.c && a.s == b.s;
}

/// `a`, then `b`.
static inline sw_rot swg_rot_add(sw_rot a, sw_rot b)
{
    sw_rot sum = {a.c * b.c - a.s * b.s, a.s * b.c + a.c * b.s};
    return sum;
}

/// The rotation that takes `from` to `to`.
static inline sw_rot swg_rot_between(sw_rot from, sw_rot to)
{
    sw_rot turn = {from.c * to.c + from.s * to.s, from.c * to.s - from.s * to.c};
    return turn;
}

static inline sw_pose swg_pose_at(sw_vec2 position)
{
    sw_pose pose = {position, {1, 0}};
    return pose;
}

static inline bool swg_pose_equal(sw_pose a, sw_pose b)
{
    return swg_equal(a.position, b.position) && swg_rot_equal(a.rotation, b.rotation);
}
static inline sw_vec2 swg_to_world(sw_pose pose, sw_vec2 local)
{
    return swg_add(pose.position, swg_rotate(pose.rotation, local));
}
static inline sw_vec2 swg_to_local(sw_pose pose, sw_vec2 point)
{
    return swg_unrotate(pose.rotation, swg_sub(point, pose.position));
}

static inline sw_aabb swg_aabb_union(sw_aabb a, sw_aabb b)
{
    sw_aabb both = {{swg_min(a.min.x, b.min.x), swg_min(a.min.y, b.min.y)},
                    {swg_max(a.max.x, b.max.x), swg_max(a.max.y, b.max.y)}};
    return both;
}

static inline sw_aabb swg_aabb_grow(sw_aabb box, float margin)
{
    sw_aabb grown = {{box.min.x - margin, box.min.y - margin},
                     {box.max.x + margin, box.max.y + margin}};
    return grown;
}

/// The box that has these two points as opposite corners.
static inline sw_aabb swg_aabb_between(sw_vec2 a, sw_vec2 b)
{
    sw_aabb box = {{swg_min(a.x, b.x), swg_min(a.y, b.y)}, {swg_max(a.x, b.x), swg_max(a.y, b.y)}};
    return box;
}

static inline sw_aabb swg_aabb_shift(sw_aabb box, sw_vec2 by)
{
    sw_aabb shifted = {swg_add(box.min, by), swg_add(box.max, by)};
    return shifted;
}

/// Brings each coordinate within ±`limit`.
static inline sw_aabb swg_aabb_clamp(sw_aabb box, float limit)
{
    sw_aabb clamped = {{swg_clamp(box.min.x, -limit, limit), swg_clamp(box.min.y, -limit, limit)},
                       {swg_clamp(box.max.x, -limit, limit), swg_clamp(box.max.y, -limit, limit)}};
    return clamped;
}

/// Boxes that only touch count.
static inline bool swg_aabb_overlap(sw_aabb a, sw_aabb b)
{
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

static inline bool swg_aabb_encloses(sw_aabb outer, sw_aabb inner)
{
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && inner.max.x <= outer.max.x &&
           inner.max.y <= outer.max.y;
}

#endif
