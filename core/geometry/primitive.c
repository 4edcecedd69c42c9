// One primitive at a time: making it, weighing it and bounding it.
#include "geometry/hull.h"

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
    sw_vec2 normal = narrow(side_normal(widen(a), widen(b)));
    return (sw_primitive){
        .kind = SW_PRIMITIVE_EDGE,
        .count = 2,
        .points = {a, b},
        .normals = {normal, swg_neg(normal)},
        .ghosts = {before, after},
    };
}

// A rectangle between two half discs; a circle is the case of length 0.
static swg_mass round_mass(wide a, wide b, double radius)
{
    double length = norm(minus(b, a));
    double discs = 3.14159265358979323846 * radius * radius;
    double middle = 2 * radius * length;
    double area = discs + middle;
    swg_mass mass = {(float)area, narrow(times(plus(a, b), 0.5)), 0};
    if (area > 0) {
        // The last term is from the half discs' own centroids, 4r/3pi beyond the ends.
        double inertia = middle * (length * length + 4 * radius * radius) / 12 +
                         discs * (radius * radius / 2 + length * length / 4) +
                         4 * radius * radius * radius * length / 3;
        mass.gyration = (float)(inertia / area);
    }
    return mass;
}

// Sums a fan of triangles about the first corner, which keeps the terms small.
static swg_mass polygon_mass(const sw_primitive *polygon)
{
    wide origin = widen(polygon->points[0]);
    wide moment = {0, 0};
    double area = 0;
    double inertia = 0;
    for (uint32_t i = 1; i + 1 < polygon->count; i++) {
        wide u = minus(widen(polygon->points[i]), origin);
        wide v = minus(widen(polygon->points[i + 1]), origin);
        double part = cross(u, v) / 2;
        area += part;
        moment = along(moment, plus(u, v), part / 3);
        inertia += part * (dot(u, u) + dot(u, v) + dot(v, v)) / 6;
    }
    if (area <= 0) {
        return (swg_mass){0, polygon->points[0], 0};
    }
    wide center = times(moment, 1 / area);
    return (swg_mass){(float)area, narrow(plus(origin, center)),
                      (float)(inertia / area - dot(center, center))};
}

swg_mass swg_primitive_mass(const sw_primitive *primitive)
{
    const sw_vec2 *points = primitive->points;
    switch (primitive->kind) {
    case SW_PRIMITIVE_CIRCLE:
        return round_mass(widen(points[0]), widen(points[0]), (double)primitive->radius);
    case SW_PRIMITIVE_CAPSULE:
    case SW_PRIMITIVE_EDGE:
        return round_mass(widen(points[0]), widen(points[1]), (double)primitive->radius);
    case SW_PRIMITIVE_BOX:
    case SW_PRIMITIVE_POLYGON:
        return polygon_mass(primitive);
    default:
        return (swg_mass){0, points[0], 0};
    }
}

sw_aabb swg_bounds(const sw_primitive *primitive, sw_pose pose)
{
    if (swg_is_surface(primitive->kind)) {
        return (sw_aabb){{-SWG_ENDLESS, -SWG_ENDLESS}, {SWG_ENDLESS, SWG_ENDLESS}};
    }
    sw_vec2 first = swg_rotate(pose.rotation, primitive->points[0]);
    sw_aabb box = {first, first};
    for (uint32_t i = 1; i < primitive->count; i++) {
        sw_vec2 point = swg_rotate(pose.rotation, primitive->points[i]);
        box = swg_aabb_union(box, (sw_aabb){point, point});
    }
    return swg_aabb_shift(swg_aabb_grow(box, primitive->radius), pose.position);
}
