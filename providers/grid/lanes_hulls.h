// Contact manifolds of hulls, in SIMD lanes. A hull is a convex core (a point, a segment or a
// polygon) and all that is within a radius of it.
//
// As for boxes (lanes_manifolds.h), the separating axis test gives the reference face, and the
// incident side is clipped to its width. If the cores are apart, that may cut off the closest
// point. The closest points are then two corners, and the face of greatest separation always ends
// at one of them. So it is enough to measure from the two ends of the incident side to that face.
//
// Of faces that are nearly parallel, rounding or REFERENCE_FACE_BIAS may choose the wrong one. A
// body that slides over a gentle crest would take it for a corner in its way, and stop dead. So
// the corners are checked against the whole hulls. The few pairs that then have neither corners
// nor clipped points are left to the geometry library, which works in doubles.
#ifndef GRID_LANES_HULLS_H
#define GRID_LANES_HULLS_H

#include "lanes_manifolds.h"

// Metres. How much further apart the clipped points may be than two corners, before those replace
// them. Cores that overlap by less than this may have closest corners too.
#define CLIP_TOLERANCE (GRID_LINEAR_SLOP / 10)
// Metres. Between corners this near, the direction is rounding error.
#define MIN_CORNER_DISTANCE 1e-5f

// Vectors have the world's axes, and points are from the shape's centre. A lane with fewer points
// than `count` repeats its first point and normal, which changes no least or greatest value. So its
// result does not depend on the other lanes.
typedef struct simd_hull {
    uint32_t count;
    simd_float radius;
    simd_vec2 points[SW_PRIMITIVE_MAX_POINTS + 1]; ///< After the last comes the first again.
    simd_vec2 normals[SW_PRIMITIVE_MAX_POINTS];    ///< Of the side from each point to the next.
    /// How far the other core would be outside each side, if their centres were at one place.
    simd_float clearances[SW_PRIMITIVE_MAX_POINTS];
} simd_hull;

// The primitive of each lane's shape.
typedef struct simd_primitives {
    const void **records;
    uint32_t most; ///< The greatest of `counts`.
    simd_mask counts;
    simd_float radius;
    simd_vec2 scale, origin; ///< What puts their points about the shape's centre.
} simd_primitives;

// A circle or a box has no primitive of its own, so it borrows one of unit size.
LANE_FN simd_primitives find_primitives(const grid_state *state, const simd_shape *shape,
                                        const void *records[WIDTH])
{
    static const sw_primitive units[] = {
        [SW_PRIMITIVE_CIRCLE] = {.count = 1},
        [SW_PRIMITIVE_BOX] = {.count = 4,
                              .points = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}},
                              .normals = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}}}};
    simd_mask is_inline = (simd_mask)shape->kind <= SW_PRIMITIVE_BOX;
    offsets index = offsets_of(simd_select_uint(is_inline, shape->kind, shape->primitive), 1);
    const sw_primitive *const tables[] = {state->primitives.items, units};
    simd_primitives found;
    found.records = records;
    found.most = 0;
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        const sw_primitive *primitive =
            tables[simd_bitmask(is_inline) >> lane & 1] + index.at[lane];
        found.records[lane] = primitive;
        found.most = primitive->count > found.most ? primitive->count : found.most;
    }
    assert(found.most >= 1 && found.most <= SW_PRIMITIVE_MAX_POINTS);
    simd_quad head = gather_each(found.records, 0);
    found.counts = (simd_mask)as_uint(head.y);
    found.radius = simd_select(shape->kind == SW_PRIMITIVE_CIRCLE, shape->half_size.x, head.z);
    found.scale = vec_select(is_inline, shape->half_size, (simd_vec2){splat(1), splat(1)});
    found.origin = vec_zero_unless(simd_not(is_inline), shape->center);
    return found;
}

// Loads the points, or the normals, and turns them to the world's axes.
LANE_FN void load_vectors(const simd_primitives *from, bool are_points, simd_vec2 rotation,
                          simd_vec2 *out)
{
    size_t offset = are_points ? offsetof(sw_primitive, points) : offsetof(sw_primitive, normals);
    for (uint32_t i = 0; i < from->most; i += 2) {
        simd_quad two = gather_each(from->records, offset + i * sizeof(sw_vec2));
#pragma GCC unroll 2
        for (uint32_t k = 0; k < 2; k++) {
            simd_vec2 v = k ? (simd_vec2){two.z, two.w} : (simd_vec2){two.x, two.y};
            if (are_points) {
                v = vec_sub((simd_vec2){v.x * from->scale.x, v.y * from->scale.y}, from->origin);
            }
            v = vec_rotate(rotation, v);
            out[i + k] = i + k ? vec_select(from->counts > (int32_t)(i + k), v, out[0]) : v;
        }
    }
}

LANE_FN void load_hull(const grid_state *state, const simd_shape *shape, simd_hull *hull)
{
    const void *records[WIDTH];
    simd_primitives primitives = find_primitives(state, shape, records);
    hull->count = primitives.most;
    hull->radius = primitives.radius;
    load_vectors(&primitives, true, shape->rotation, hull->points);
    load_vectors(&primitives, false, shape->rotation, hull->normals);
    // In two halves: a 64-byte copy would use the registers that slow some processors' clocks.
    hull->points[hull->count].x = hull->points[0].x;
    hull->points[hull->count].y = hull->points[0].y;
}

// The least that the core reaches along `direction`, from the shape's centre.
LANE_FN simd_float least_along(const simd_hull *hull, simd_vec2 direction)
{
    simd_float least = vec_dot(hull->points[0], direction);
    for (uint32_t i = 1; i < hull->count; i++) {
        least = simd_min(vec_dot(hull->points[i], direction), least);
    }
    return least;
}

// The costly part of the separating axis test does not depend on where the hulls are, so it is done
// once, however often they are moved on toward an impact.
static void find_clearances(simd_hull *hull, const simd_hull *other)
{
    for (uint32_t i = 0; i < hull->count; i++) {
        simd_vec2 normal = hull->normals[i];
        hull->clearances[i] = least_along(other, normal) - vec_dot(hull->points[i], normal);
    }
}

typedef struct simd_side {
    simd_vec2 start, end, normal;
    simd_float score; ///< What it was chosen by.
} simd_side;

LANE_FN simd_side select_side(simd_mask mask, simd_side a, simd_side b)
{
    return (simd_side){vec_select(mask, a.start, b.start), vec_select(mask, a.end, b.end),
                       vec_select(mask, a.normal, b.normal), simd_select(mask, a.score, b.score)};
}

LANE_FN simd_side side_at(const simd_hull *hull, uint32_t index, simd_float score)
{
    return (simd_side){hull->points[index], hull->points[index + 1], hull->normals[index], score};
}

// The side of greatest separation, which is its score. `between` is the way to the other's centre.
LANE_FN simd_side separating_side(const simd_hull *hull, simd_vec2 between)
{
    simd_side best = side_at(hull, 0, vec_dot(hull->normals[0], between) + hull->clearances[0]);
    for (uint32_t i = 1; i < hull->count; i++) {
        simd_float separation = vec_dot(hull->normals[i], between) + hull->clearances[i];
        best = select_side(separation > best.score, side_at(hull, i, separation), best);
    }
    return best;
}

// The side whose normal is most nearly opposite to `normal`, so that their sum is shortest. Their
// cosine would not do: as a float, it is the same for all sides within 0.0003 radians.
LANE_FN simd_side facing_side(const simd_hull *hull, simd_vec2 normal)
{
    simd_vec2 sum = vec_add(hull->normals[0], normal);
    simd_side best = side_at(hull, 0, vec_dot(sum, sum));
    for (uint32_t i = 1; i < hull->count; i++) {
        sum = vec_add(hull->normals[i], normal);
        simd_float square = vec_dot(sum, sum);
        best = select_side(square < best.score, side_at(hull, i, square), best);
    }
    return best;
}

// Two hulls in the frame of the reference face, which runs along y from 0 to `width`.
typedef struct simd_facing {
    const simd_hull *a, *b;
    simd_vec2 between;
    simd_face face;
    simd_float width;
    simd_vec2 low, high;  ///< The ends of the incident side.
    simd_float radius;    ///< Of the incident hull.
    simd_float core_gap;  ///< Along the face's normal.
    simd_mask is_segment; ///< The incident hull is not a circle.
    simd_mask is_flipped; ///< The face is B's.
} simd_facing;

// A circle has no face. An edge is preferred, so that a resting body gets the edge's own normal.
LANE_FN simd_facing face_hulls(const simd_shape *shape_a, const simd_hull *a,
                               const simd_shape *shape_b, const simd_hull *b, simd_vec2 between)
{
    simd_side of_a = separating_side(a, between);
    simd_side of_b = separating_side(b, vec_neg(between));
    simd_mask a_is_circle = shape_a->kind == SW_PRIMITIVE_CIRCLE;
    simd_mask b_has_faces = shape_b->kind != SW_PRIMITIVE_CIRCLE;
    simd_float bias = simd_select(shape_b->kind == SW_PRIMITIVE_EDGE, splat(-REFERENCE_FACE_BIAS),
                                  splat(REFERENCE_FACE_BIAS));
    simd_mask use_b = a_is_circle | (b_has_faces & (of_b.score > of_a.score + bias));
    simd_side reference = select_side(use_b, of_b, of_a);
    simd_vec2 normal = reference.normal;
    simd_side incident = select_side(use_b, facing_side(a, normal), facing_side(b, normal));
    simd_vec2 shift = vec_sub(vec_negate_if(use_b, between), reference.start);
    // Sides that face each other run opposite ways.
    return (simd_facing){
        .a = a,
        .b = b,
        .between = between,
        .face = {vec_select(use_b, vec_add(between, reference.start), reference.start), normal,
                 simd_select(use_b, b->radius, a->radius)},
        .width = vec_cross(normal, vec_sub(reference.end, reference.start)),
        .low = vec_unrotate(normal, vec_add(shift, incident.end)),
        .high = vec_unrotate(normal, vec_add(shift, incident.start)),
        .radius = simd_select(use_b, a->radius, b->radius),
        .core_gap = reference.score,
        .is_segment = b_has_faces & simd_not(a_is_circle),
        .is_flipped = use_b};
}

// The way to an end of the incident side from the nearest point of the reference face.
LANE_FN simd_vec2 reach_to(const simd_facing *f, simd_vec2 end)
{
    simd_float nearest = simd_min(simd_max(end.y, splat(0)), f->width);
    return (simd_vec2){simd_max(end.x, splat(0)), end.y - nearest};
}

// How far apart the cores are along `normal`, which points away from the reference hull.
LANE_FN simd_float gap_along(const simd_facing *f, simd_vec2 normal)
{
    simd_vec2 a_to_b = vec_negate_if(f->is_flipped, normal);
    return vec_dot(f->between, a_to_b) + least_along(f->a, vec_neg(a_to_b)) +
           least_along(f->b, a_to_b);
}

// Replaces the manifold in the lanes whose closest points are two corners, and returns those lanes.
// `clipped` is the least height of the clipped points, or infinite if there are none.
LANE_FN simd_mask try_corners(const simd_facing *f, simd_float clipped, simd_manifold *manifold)
{
    simd_vec2 to_low = reach_to(f, f->low);
    simd_vec2 to_high = reach_to(f, f->high);
    simd_mask is_high = vec_dot(to_high, to_high) < vec_dot(to_low, to_low);
    simd_vec2 reach = vec_select(is_high, to_high, to_low);
    simd_float distance = simd_sqrt(vec_dot(reach, reach));
    simd_mask replaced = (f->core_gap > -CLIP_TOLERANCE) & (clipped - CLIP_TOLERANCE > distance) &
                         (distance > MIN_CORNER_DISTANCE);
    if (simd_bitmask(replaced)) {
        simd_vec2 corner = vec_select(is_high, f->high, f->low);
        simd_vec2 direction = vec_scale(reach, 1.0f / simd_max(distance, splat(GRID_MIN_DISTANCE)));
        simd_vec2 normal = vec_rotate(f->face.normal, direction);
        // True corners are further apart along their own normal than along the face's.
        replaced &= (clipped < INFINITY) | (gap_along(f, normal) >= f->core_gap);
        simd_float separation = distance - (f->face.height + f->radius);
        simd_vec2 local = vec_add_scaled(corner, direction, -(f->radius + separation * 0.5f));
        simd_vec2 at = vec_add(f->face.origin, vec_rotate(f->face.normal, local));
        simd_manifold corners = {normal, {at, separation}, {at, splat(INFINITY)}};
        *manifold = select_manifold(replaced, corners, *manifold);
    }
    return replaced;
}

// `*on_face` gets the lanes whose points were clipped to the reference face, and `*on_corners`
// those whose point is between two corners. In any other lane the manifold means nothing.
LANE_FN simd_manifold collide_hulls(const simd_facing *f, simd_mask *on_face, simd_mask *on_corners)
{
    simd_vec2 side = vec_sub(f->high, f->low);
    simd_float slope = side.x / simd_max(side.y, splat(GRID_MIN_DISTANCE));
    simd_float low = simd_max(f->low.y, splat(0));
    simd_float high = simd_min(f->high.y, f->width);
    simd_float low_height = f->low.x + slope * (low - f->low.y);
    simd_float high_height = f->high.x + slope * (high - f->high.y);
    simd_mask overlaps = (f->high.y >= 0.0f) & (f->low.y <= f->width);
    simd_manifold manifold = {
        f->face.normal, point_over(&f->face, low_height - f->radius, low),
        point_if(f->is_segment, point_over(&f->face, high_height - f->radius, high))};
    *on_corners =
        try_corners(f, infinite_unless(overlaps, simd_min(low_height, high_height)), &manifold);
    *on_face = overlaps & simd_not(*on_corners);
    manifold.normal = vec_negate_if(f->is_flipped, manifold.normal);
    return manifold;
}

#endif
