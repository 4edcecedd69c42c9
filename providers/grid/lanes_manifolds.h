// Contact manifolds of circles and boxes, in SIMD lanes; lanes_hulls.h has those of other shapes.
//
// A circle touches a box at the box's closest point. Two circles are the same case, since a circle
// is a box of no size with a radius round it.
//
// Two boxes use the separating axis test. Convex polygons are apart only if some face normal
// separates them, and two boxes have four such axes. The face with the greatest separation is the
// reference face, and gives the normal. The side of the other box that faces it is the incident
// side. That is clipped to the reference face's width, and its two ends are the contact points. See
// Erin Catto, "Fast and Simple Physics using Sequential Impulses" (GDC 2006).
#ifndef GRID_LANES_MANIFOLDS_H
#define GRID_LANES_MANIFOLDS_H

#include "lanes_vec.h"
#include "manifold.h"

// Metres. B's face is the reference only if it beats A's by this much, so that rounding does not
// make the normal of a resting pair flicker between them.
#define REFERENCE_FACE_BIAS (GRID_LINEAR_SLOP / 20)

// A grid_shape in each lane, and its body's rotation.
typedef struct simd_shape {
    simd_uint id, body, generation, kind, primitive, flags;
    simd_float sqrt_friction, restitution, surface_speed;
    simd_vec2 center, half_size, rotation;
} simd_shape;

// Fills in all but `rotation`.
LANE_FN void gather_shapes(const grid_shape *shapes, simd_uint ids, simd_shape *out)
{
    offsets at = offsets_of(ids, UNITS(grid_shape));
    simd_quad head = gather(&shapes->body, at.at);
    simd_quad size = gather(&shapes->center, at.at);
    simd_quad form = gather(&shapes->kind, at.at);
    out->id = ids;
    out->body = as_uint(head.x);
    out->generation = as_uint(head.y);
    out->sqrt_friction = head.z;
    out->restitution = head.w;
    out->center = (simd_vec2){size.x, size.y};
    out->half_size = (simd_vec2){size.z, size.w};
    out->kind = as_uint(form.x);
    out->primitive = as_uint(form.y);
    out->flags = as_uint(form.z);
    out->surface_speed = form.w;
}

typedef struct simd_point {
    simd_vec2 at; ///< Midway between the surfaces, from the centre of shape A.
    simd_float separation;
} simd_point;

// Vectors have the world's axes. A point that does not exist has an infinite separation.
typedef struct simd_manifold {
    simd_vec2 normal; ///< From A to B.
    simd_point first, second;
} simd_manifold;

LANE_FN simd_point select_point(simd_mask mask, simd_point a, simd_point b)
{
    return (simd_point){vec_select(mask, a.at, b.at),
                        simd_select(mask, a.separation, b.separation)};
}

LANE_FN simd_manifold select_manifold(simd_mask mask, simd_manifold a, simd_manifold b)
{
    return (simd_manifold){vec_select(mask, a.normal, b.normal),
                           select_point(mask, a.first, b.first),
                           select_point(mask, a.second, b.second)};
}

LANE_FN simd_float min_separation(const simd_manifold *manifold)
{
    return simd_min(manifold->first.separation, manifold->second.separation);
}

LANE_FN simd_float infinite_unless(simd_mask mask, simd_float separation)
{
    return simd_select(mask, separation, splat(INFINITY));
}

// `value`, negated in the lanes in which `sign` has its sign bit.
LANE_FN simd_float times_sign(simd_float value, simd_float sign)
{
    return as_float(as_uint(value) ^ (as_uint(sign) & 0x80000000U));
}

LANE_FN simd_vec2 vec_times_sign(simd_vec2 v, simd_float sign)
{
    return (simd_vec2){times_sign(v.x, sign), times_sign(v.y, sign)};
}

LANE_FN simd_vec2 vec_negate_if(simd_mask mask, simd_vec2 v)
{
    return vec_times_sign(v, as_float(flag_if(mask, 0x80000000U)));
}

LANE_FN simd_vec2 vec_swap_if(simd_mask mask, simd_vec2 v)
{
    return vec_select(mask, (simd_vec2){v.y, v.x}, v);
}

// A circle, and a circle or a box. `between` runs from A's centre to B's, here and below. By
// symmetry, the work is done in the box's first quadrant, and the signs are put back at the end.
LANE_FN simd_manifold collide_round(const simd_shape *a, const simd_shape *b, simd_vec2 between)
{
    const simd_float zero = splat(0);
    simd_mask box_is_a = a->kind == SW_PRIMITIVE_BOX;
    simd_mask box_is_b = b->kind == SW_PRIMITIVE_BOX;
    simd_vec2 half_size =
        vec_select(box_is_b, b->half_size, vec_zero_unless(box_is_a, a->half_size));
    simd_vec2 frame = vec_select(box_is_b, b->rotation,
                                 vec_select(box_is_a, a->rotation, (simd_vec2){splat(1), zero}));
    simd_float radius_a = simd_select(box_is_a, zero, a->half_size.x);
    simd_float radius_b = simd_select(box_is_b, zero, b->half_size.x);

    simd_vec2 local = vec_unrotate(frame, between);
    simd_vec2 beyond = vec_sub(vec_abs(local), half_size);
    simd_vec2 outside = {simd_max(beyond.x, zero), simd_max(beyond.y, zero)};
    simd_float distance = simd_sqrt(vec_dot(outside, outside));
    simd_float divisor = simd_max(distance, splat(GRID_MIN_DISTANCE));
    // A centre that is inside the box leaves by the nearest face.
    simd_mask is_outside = distance > GRID_MIN_DISTANCE;
    simd_vec2 normal = vec_select(is_outside, (simd_vec2){outside.x / divisor, outside.y / divisor},
                                  vec_swap_if(beyond.x > beyond.y, (simd_vec2){zero, splat(1)}));
    normal = vec_rotate(frame,
                        (simd_vec2){times_sign(normal.x, local.x), times_sign(normal.y, local.y)});
    simd_float separation =
        simd_select(is_outside, distance, simd_max(beyond.x, beyond.y)) - (radius_a + radius_b);
    simd_vec2 at =
        vec_select(box_is_a, vec_add_scaled(between, normal, -(radius_b + separation * 0.5f)),
                   vec_scale(normal, radius_a + separation * 0.5f));
    return (simd_manifold){normal, {at, separation}, {at, splat(INFINITY)}};
}

// Of the box round a turned box. `turn` holds |cos| and |sin| of the angle.
LANE_FN simd_vec2 turned_half_size(simd_vec2 half, simd_vec2 turn)
{
    return (simd_vec2){turn.x * half.x + turn.y * half.y, turn.y * half.x + turn.x * half.y};
}

// The separations along the two axes of `box`: the distance between the centres, less each box's
// half width along that axis. `turn` is for the angle between the boxes.
LANE_FN simd_vec2 face_separations(const simd_shape *box, const simd_shape *other,
                                   simd_vec2 between, simd_vec2 turn)
{
    return vec_sub(vec_sub(vec_abs(vec_unrotate(box->rotation, between)), box->half_size),
                   turned_half_size(other->half_size, turn));
}

// A reference face's frame: x is along its normal, and y along the face.
typedef struct simd_face {
    simd_vec2 origin, normal;
    simd_float height; ///< The x of the surface.
} simd_face;

// The contact point for a point of the incident surface, which is given in the face's frame.
LANE_FN simd_point point_over(const simd_face *face, simd_float height, simd_float along)
{
    simd_float separation = height - face->height;
    simd_vec2 local = {face->height + separation * 0.5f, along};
    return (simd_point){vec_add(face->origin, vec_rotate(face->normal, local)), separation};
}

LANE_FN simd_point point_if(simd_mask exists, simd_point point)
{
    return (simd_point){point.at, infinite_unless(exists, point.separation)};
}

LANE_FN simd_manifold collide_boxes(const simd_shape *a, const simd_shape *b, simd_vec2 between)
{
    simd_vec2 turn = vec_abs(vec_unrotate(a->rotation, b->rotation));
    simd_vec2 of_a = face_separations(a, b, between, turn);
    simd_vec2 of_b = face_separations(b, a, between, turn);
    simd_mask use_b = simd_max(of_b.x, of_b.y) > simd_max(of_a.x, of_a.y) + REFERENCE_FACE_BIAS;
    simd_vec2 gaps = vec_select(use_b, of_b, of_a);
    simd_vec2 rotation = vec_select(use_b, b->rotation, a->rotation);
    simd_vec2 axis = vec_select(gaps.y > gaps.x, vec_perp(rotation), rotation);
    simd_vec2 normal = vec_times_sign(axis, vec_dot(axis, between));
    simd_vec2 extent = vec_swap_if(gaps.y > gaps.x, vec_select(use_b, b->half_size, a->half_size));
    simd_face face = {vec_zero_unless(use_b, between), vec_negate_if(use_b, normal), extent.x};

    // `toward` becomes the other box's axis that is nearest the normal, so its x is at least 0.7.
    simd_vec2 toward = vec_unrotate(face.normal, vec_select(use_b, a->rotation, b->rotation));
    simd_mask turned = simd_abs(toward.y) > simd_abs(toward.x);
    simd_vec2 side = vec_swap_if(turned, vec_select(use_b, a->half_size, b->half_size));
    toward = vec_select(turned, vec_perp(toward), toward);
    toward = vec_times_sign(toward, toward.x);

    // The incident side is the line through `middle` at right angles to `toward`.
    simd_vec2 middle = vec_add_scaled(vec_unrotate(normal, between), toward, -side.x);
    simd_float low = simd_max(middle.y - side.y * toward.x, -extent.y);
    simd_float high = simd_min(middle.y + side.y * toward.x, extent.y);
    simd_float slope = -toward.y / toward.x;
    simd_point first = point_over(&face, middle.x + slope * (low - middle.y), low);
    simd_point second = point_over(&face, middle.x + slope * (high - middle.y), high);
    return (simd_manifold){normal, point_if(low <= high, first), point_if(low <= high, second)};
}

#endif
