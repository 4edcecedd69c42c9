// One primitive at a time: making it, and finding its mass properties and its bounds.
#include "geometry/hull.h"
#include "geometry/rounded.h"

sw_primitive swg_box_primitive(sw_aabb box)
{
    return (sw_primitive){
        .kind = SW_PRIMITIVE_BOX,
        .count = 4,
        .points = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}},
        .normals = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}},
    };
}

sw_primitive swg_edge_primitive(sw_vec2 before, sw_vec2 a, sw_vec2 b, sw_vec2 after)
{
    sw_vec2 normal = to_float(side_normal(to_double(a), to_double(b)));
    return (sw_primitive){
        .kind = SW_PRIMITIVE_EDGE,
        .count = 2,
        .points = {a, b},
        .normals = {normal, swg_neg(normal)},
        .ghosts = {before, after},
    };
}

// A capsule is a rectangle of L by 2r between two half discs; a circle has L = 0. About the centre,
// the rectangle's inertia is its area times (L² + 4r²) / 12.
//
// The half discs have the area A = pi·r², and the inertia A·r²/2 about the middles of their flat
// sides. Their centroids lie c = 4r / 3pi beyond those. The parallel axis theorem, applied in to
// the centroids and then out to the capsule's centre, gives
//
//   A·(r²/2 - c² + (L/2 + c)²) = A·(r²/2 + L²/4) + 4r³·L/3.
static swg_mass round_mass(dvec2 a, dvec2 b, double radius)
{
    double length = norm(minus(b, a));
    double discs = 3.14159265358979323846 * radius * radius;
    double rectangle = 2 * radius * length;
    double area = discs + rectangle;
    swg_mass mass = {(float)area, to_float(times(plus(a, b), 0.5)), 0};
    if (area > 0) {
        double inertia = rectangle * (length * length + 4 * radius * radius) / 12 +
                         discs * (radius * radius / 2 + length * length / 4) +
                         4 * radius * radius * radius * length / 3;
        mass.gyration = (float)(inertia / area);
    }
    return mass;
}

// Sums a fan of triangles about the first corner, which keeps the terms small. The triangle (0, u,
// v) is the points s·u + t·v with s, t >= 0 and s + t <= 1. Integrating over those gives
//
//   area = (u × v) / 2,   centroid = (u + v) / 3,   inertia about 0 = area·(u·u + u·v + v·v) / 6.
//
// The parallel axis theorem then moves the sum from the first corner to the centroid.
static swg_mass polygon_mass(const sw_primitive *polygon)
{
    assert(polygon->count <= SW_PRIMITIVE_MAX_POINTS);
    dvec2 origin = to_double(polygon->points[0]);
    dvec2 moment = {0, 0};
    double area = 0;
    double inertia = 0;
    for (uint32_t i = 1; i + 1 < polygon->count; i++) {
        dvec2 u = minus(to_double(polygon->points[i]), origin);
        dvec2 v = minus(to_double(polygon->points[i + 1]), origin);
        double triangle = cross(u, v) / 2;
        area += triangle;
        moment = add_scaled(moment, plus(u, v), triangle / 3);
        inertia += triangle * (dot(u, u) + dot(u, v) + dot(v, v)) / 6;
    }
    if (area <= 0) {
        return (swg_mass){0, polygon->points[0], 0};
    }
    dvec2 center = times(moment, 1 / area);
    return (swg_mass){(float)area, to_float(plus(origin, center)),
                      (float)(inertia / area - dot(center, center))};
}

swg_mass swg_primitive_mass(const sw_primitive *primitive)
{
    const sw_vec2 *points = primitive->points;
    if (swg_is_unbounded(primitive->kind)) {
        return (swg_mass){0, points[0], 0};
    }
    if (swg_is_polygon(primitive)) {
        return primitive->radius > 0 ? swg_rounded_polygon_mass(primitive)
                                     : polygon_mass(primitive);
    }
    sw_vec2 end = primitive->kind == SW_PRIMITIVE_CIRCLE ? points[0] : points[1];
    return round_mass(to_double(points[0]), to_double(end), (double)primitive->radius);
}

float swg_beyond_sides(const sw_primitive *polygon, sw_vec2 point)
{
    float furthest = -SWG_ENDLESS;
    for (uint32_t i = 0; i < polygon->count; i++) {
        sw_vec2 offset = swg_sub(point, polygon->points[i]);
        furthest = swg_max(furthest, swg_dot(offset, polygon->normals[i]));
    }
    return furthest;
}

sw_aabb swg_bounds(const sw_primitive *primitive, sw_pose pose)
{
    if (swg_is_unbounded(primitive->kind)) {
        return (sw_aabb){{-SWG_ENDLESS, -SWG_ENDLESS}, {SWG_ENDLESS, SWG_ENDLESS}};
    }
    assert(primitive->count <= SW_PRIMITIVE_MAX_POINTS);
    sw_vec2 first = swg_rotate(pose.rotation, primitive->points[0]);
    sw_aabb box = {first, first};
    for (uint32_t i = 1; i < primitive->count; i++) {
        sw_vec2 point = swg_rotate(pose.rotation, primitive->points[i]);
        box = swg_aabb_union(box, (sw_aabb){point, point});
    }
    return swg_aabb_shift(swg_aabb_grow(box, primitive->radius), pose.position);
}
