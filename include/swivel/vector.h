// Arithmetic on vectors, rotations and poses. All of it is inline, and so is compiled with the
// game's own flags: a game that needs the same bits everywhere must forbid fused multiply-add.
#ifndef SWIVEL_VECTOR_H
#define SWIVEL_VECTOR_H

#include <swivel/base.h>

#include <math.h>

#define SW_PI 3.14159265358979323846f

SW_BEGIN_DECLS

static inline sw_vec2 sw_v2_add(sw_vec2 a, sw_vec2 b)
{
    return sw_v2(a.x + b.x, a.y + b.y);
}

static inline sw_vec2 sw_v2_sub(sw_vec2 a, sw_vec2 b)
{
    return sw_v2(a.x - b.x, a.y - b.y);
}

static inline sw_vec2 sw_v2_scale(sw_vec2 v, float factor)
{
    return sw_v2(v.x * factor, v.y * factor);
}

/// From `a` at t = 0 to `b` at t = 1.
static inline sw_vec2 sw_v2_lerp(sw_vec2 a, sw_vec2 b, float t)
{
    return sw_v2_add(sw_v2_scale(a, 1 - t), sw_v2_scale(b, t));
}

static inline float sw_v2_dot(sw_vec2 a, sw_vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

/// Positive if `b` lies toward positive angles from `a`.
static inline float sw_v2_cross(sw_vec2 a, sw_vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

/// Turned a quarter turn, from +X toward +Y.
static inline sw_vec2 sw_v2_perp(sw_vec2 v)
{
    return sw_v2(-v.y, v.x);
}

static inline float sw_v2_length(sw_vec2 v)
{
    return sqrtf(sw_v2_dot(v, v));
}

static inline float sw_v2_distance(sw_vec2 a, sw_vec2 b)
{
    return sw_v2_length(sw_v2_sub(b, a));
}

/// Of length 1, or zero if `v` is too short to have a direction.
static inline sw_vec2 sw_v2_normalize(sw_vec2 v)
{
    float length = sw_v2_length(v);
    return length > 0 ? sw_v2(v.x / length, v.y / length) : sw_v2(0, 0);
}

/// Shortened, if need be, to a length of `most`.
static inline sw_vec2 sw_v2_limit(sw_vec2 v, float most)
{
    float length = sw_v2_length(v);
    return length > most ? sw_v2_scale(v, most / length) : v;
}

static inline sw_vec2 sw_v2_rotate(sw_vec2 v, sw_rot rotation)
{
    return sw_v2(rotation.c * v.x - rotation.s * v.y, rotation.s * v.x + rotation.c * v.y);
}

/// The turn that undoes it.
static inline sw_rot sw_rot_inverse(sw_rot rotation)
{
    sw_rot inverse = {rotation.c, -rotation.s};
    return inverse;
}

/// Both turns: the angles add.
static inline sw_rot sw_rot_multiply(sw_rot a, sw_rot b)
{
    sw_rot product = {a.c * b.c - a.s * b.s, a.s * b.c + a.c * b.s};
    return product;
}

static inline sw_pose sw_pose_make(sw_vec2 position, float angle)
{
    sw_pose pose = {position, sw_rot_from_angle(angle)};
    return pose;
}

/// A point of the pose's own frame in the frame that the pose is in, and the reverse.
static inline sw_vec2 sw_pose_to_world(sw_pose pose, sw_vec2 point)
{
    return sw_v2_add(pose.position, sw_v2_rotate(point, pose.rotation));
}

static inline sw_vec2 sw_pose_to_local(sw_pose pose, sw_vec2 point)
{
    return sw_v2_rotate(sw_v2_sub(point, pose.position), sw_rot_inverse(pose.rotation));
}

/// Where `child`, which is given in the frame of `parent`, is in the frame that `parent` is in.
static inline sw_pose sw_pose_multiply(sw_pose parent, sw_pose child)
{
    sw_pose pose = {sw_pose_to_world(parent, child.position),
                    sw_rot_multiply(parent.rotation, child.rotation)};
    return pose;
}

/// For drawing between two steps. It turns the shorter way.
static inline sw_pose sw_pose_lerp(sw_pose a, sw_pose b, float t)
{
    float turn = sw_rot_angle(sw_rot_multiply(sw_rot_inverse(a.rotation), b.rotation));
    sw_pose pose = {sw_v2_lerp(a.position, b.position, t),
                    sw_rot_multiply(a.rotation, sw_rot_from_angle(t * turn))};
    return pose;
}

SW_END_DECLS
#endif
