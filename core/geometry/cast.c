// Rays and straight casts, in closed form. A cast is a ray against the set of all displacements at
// which the hulls overlap: a polygon with the sides of both, and rounded corners.
#include "geometry/ray.h"

// A path that closes by less than this share of its length is running alongside.
#define ALONGSIDE 4e-6

// When it leaves, or is nearest to the centre if it is never in; not before 0.
static impact leave_disc(wide from, wide path, double radius)
{
    double speed = dot(path, path);
    double aside = cross(from, path);
    double chord = greater(radius * radius * speed - aside * aside, 0);
    double time = greater((sqrt(chord) - dot(from, path)) / speed, 0);
    return (impact){time, opposite(unit(along(from, path, time)))};
}

static impact sooner(impact a, impact b)
{
    return b.time < a.time ? b : a;
}

// The span of time in which a point is behind every plane so far.
typedef struct window {
    impact opens;
    double closes;
} window;

static const window always = {{-NEVER, {0, 0}}, NEVER};

// The point starts `height` in front of a plane, and gains `rate` over the whole path.
static void narrow_window(window *span, double height, double rate, wide normal)
{
    if (rate < 0) {
        double time = height / -rate;
        if (time > span->opens.time) {
            span->opens = (impact){time, normal};
        }
    } else if (rate > 0) {
        span->closes = lesser(span->closes, -height / rate);
    } else if (height > 0) {
        span->closes = -NEVER;
    }
}

// ---- Rays ----

// Sides are taken from the corners and not the rounded normals, so that neighbouring pieces agree
// on the side that they share, and no ray slips between them.
static impact ray_polygon(const sw_primitive *polygon, wide from, wide path)
{
    window span = always;
    for (uint32_t i = 0; i < polygon->count; i++) {
        wide start = widen(polygon->points[i]);
        wide side = minus(widen(polygon->points[i + 1 < polygon->count ? i + 1 : 0]), start);
        narrow_window(&span, cross(minus(from, start), side), cross(path, side),
                      widen(polygon->normals[i]));
    }
    bool hits = span.opens.time >= 0 && span.opens.time <= span.closes * (1 + 1e-12);
    return hits ? span.opens : miss;
}

// Only from the front. Which side of the ray an end is on is the same for both edges that share it.
static impact ray_side(wide start, wide end, wide from, wide path)
{
    wide side = minus(end, start);
    double height = cross(minus(from, start), side);
    double rate = cross(path, side);
    if (height < 0 || rate >= 0 || cross(path, minus(start, from)) < 0 ||
        cross(path, minus(end, from)) > 0) {
        return miss;
    }
    return (impact){height / -rate, side_normal(start, end)};
}

static impact ray_capsule(const sw_primitive *capsule, wide from, wide path)
{
    wide a = widen(capsule->points[0]);
    wide b = widen(capsule->points[1]);
    double radius = (double)capsule->radius;
    if (radius == 0) {
        return sooner(ray_side(a, b, from, path), ray_side(b, a, from, path));
    }
    wide axis = minus(b, a);
    double share = dot(axis, axis) > 0 ? dot(minus(from, a), axis) / dot(axis, axis) : 0;
    wide offset = minus(from, along(a, axis, lesser(greater(share, 0), 1)));
    if (dot(offset, offset) < radius * radius) {
        return miss;
    }
    wide out = times(side_normal(a, b), radius);
    impact flank = sooner(ray_side(plus(a, out), plus(b, out), from, path),
                          ray_side(minus(b, out), minus(a, out), from, path));
    return sooner(flank, sooner(enter_disc(minus(from, a), path, radius),
                                enter_disc(minus(from, b), path, radius)));
}

// A point with a radius. If it starts in the solid, it is a hit at 0 when it goes deeper.
static impact reach_surface(const sw_primitive *surface, wide from, double radius, wide path)
{
    if (surface->kind == SW_PRIMITIVE_RING) {
        return leave_disc(minus(from, widen(surface->points[0])), path,
                          greater((double)surface->radius - radius, 0));
    }
    swg_hull_gap gap = swg_surface_gap(surface, from, radius);
    double closing = -dot(path, gap.normal);
    if (closing <= (gap.distance > 0 ? 0 : ALONGSIDE * norm(path))) {
        return miss;
    }
    return (impact){greater(gap.distance, 0) / closing, gap.normal};
}

static impact ray_primitive(const sw_primitive *target, wide from, wide path)
{
    switch (target->kind) {
    case SW_PRIMITIVE_BOX:
    case SW_PRIMITIVE_POLYGON:
        return ray_polygon(target, from, path);
    case SW_PRIMITIVE_CAPSULE:
        return ray_capsule(target, from, path);
    case SW_PRIMITIVE_EDGE:
        return ray_side(widen(target->points[0]), widen(target->points[1]), from, path);
    default:
        return swg_surface_gap(target, from, 0).distance < 0 ? miss
                                                             : reach_surface(target, from, 0, path);
    }
}

bool swg_ray(const sw_primitive *target, sw_pose pose, sw_vec2 origin, sw_vec2 translation,
             swg_hit *out)
{
    if (swg_is_zero(translation)) {
        return false;
    }
    wide path = widen(translation);
    wide turn = rotor(pose.rotation);
    wide from = minus(widen(origin), widen(pose.position));
    impact hit;
    if (target->kind == SW_PRIMITIVE_CIRCLE) {
        // Only its centre needs turning.
        hit = enter_disc(minus(from, turned(turn, widen(target->points[0]))), path,
                         (double)target->radius);
    } else {
        hit = ray_primitive(target, unturned(turn, from), unturned(turn, path));
        hit.normal = turned(turn, hit.normal);
    }
    return ray_hit(hit, origin, translation, out);
}

// ---- Casts ----

// Whether B passes A on the side of `aside`, never deeper than rounding. This is what lets a box
// slide across the joint between two others. The end of an edge is no way past if its chain goes on
// across the path.
static bool passes_beside(const sw_primitive *target, const swg_hull *a, const swg_hull *b,
                          wide aside, double rounding)
{
    uint32_t corner = swg_hull_support(a, aside);
    double clearance = lowest(b, a->points[corner], aside) - a->radius - b->radius;
    if (target->kind == SW_PRIMITIVE_EDGE && a->count == 2 && clearance <= 1e-6 * rounding) {
        wide onward = minus(widen(target->ghosts[corner]), a->points[corner]);
        bool lies_along_path = fabs(dot(perp(a->normals[0]), aside)) <= 1e-3;
        if (!lies_along_path && dot(onward, aside) > 1e-3 * norm(onward)) {
            return false;
        }
    }
    return clearance >= -rounding;
}

// The planes of `hull`, which is A or, with a `sign` of -1, B. A segment's ends count as sides.
static void narrow_by_sides(window *span, const swg_hull *hull, const swg_hull *other, double sign,
                            wide path)
{
    for (uint32_t i = 0; i < side_count(hull); i++) {
        wide axes[2] = {hull->normals[i], opposite(perp(hull->normals[i]))};
        for (uint32_t k = 0; k < (hull->count == 2 ? 2U : 1U); k++) {
            double height = lowest(other, hull->points[i], axes[k]) - hull->radius - other->radius;
            wide normal = times(axes[k], sign);
            narrow_window(span, height, dot(path, normal), normal);
        }
    }
}

static void shift_hull(swg_hull *hull, wide path, double time)
{
    for (uint32_t i = 0; i < hull->count; i++) {
        hull->points[i] = along(hull->points[i], path, time);
    }
}

static impact cast_corners(const swg_hull *a, const swg_hull *b, wide path)
{
    impact first = miss;
    for (uint32_t i = 0; i < a->count; i++) {
        for (uint32_t j = 0; j < b->count; j++) {
            wide from = minus(b->points[j], a->points[i]);
            first = sooner(first, enter_disc(from, path, a->radius + b->radius));
        }
    }
    return first;
}

// Whether the hulls, when their planes meet, do so on a side and not beside a rounded corner.
static bool meets_on_side(const swg_hull *a, const swg_hull *b, wide path, double time,
                          double rounding)
{
    swg_hull arrived = *b;
    shift_hull(&arrived, path, time);
    return swg_hulls_gap(a, &arrived).distance <= 0.01 * rounding;
}

static impact cast_hulls(const sw_primitive *target, const swg_hull *a, const swg_hull *b,
                         wide path, double rounding)
{
    double length = norm(path);
    wide aside = times(perp(path), 1 / length);
    if (passes_beside(target, a, b, aside, rounding) ||
        passes_beside(target, a, b, opposite(aside), rounding)) {
        return miss;
    }

    window span = always;
    narrow_by_sides(&span, a, b, 1, path);
    narrow_by_sides(&span, b, a, -1, path);
    if (span.opens.time > lesser(span.closes + rounding / length, 1) || span.closes < 0) {
        return miss;
    }
    bool rounded = a->radius + b->radius > 0;
    if (span.opens.time > 0) {
        if (!rounded || meets_on_side(a, b, path, span.opens.time, rounding)) {
            return span.opens;
        }
        return cast_corners(a, b, path);
    }

    swg_hull_gap start = swg_hulls_gap(a, b);
    if (start.distance > 0.01 * rounding && rounded) {
        return cast_corners(a, b, path);
    }
    return -dot(path, start.normal) > ALONGSIDE * length ? (impact){0, start.normal} : miss;
}

static bool cast_surface(const sw_primitive *surface, sw_pose pose, const swg_hull *mover,
                         wide path, swg_hit *out)
{
    impact first = miss;
    wide corner = mover->points[0];
    double depth = NEVER;
    for (uint32_t i = 0; i < mover->count; i++) {
        impact hit = reach_surface(surface, mover->points[i], mover->radius, path);
        double distance = swg_surface_gap(surface, mover->points[i], mover->radius).distance;
        if (hit.time < first.time || (hit.time == first.time && distance < depth)) {
            first = hit;
            corner = mover->points[i];
            depth = distance;
        }
    }
    if (!(first.time <= 1)) {
        return false;
    }
    wide point = along(along(corner, path, first.time), first.normal, -mover->radius);
    *out = (swg_hit){(float)first.time, point_out(pose, point), direction_out(pose, first.normal)};
    return true;
}

static bool cast_ordered(const sw_primitive *target, sw_pose pose, const sw_primitive *mover,
                         sw_pose mover_pose, sw_vec2 translation, float slop, swg_hit *out)
{
    if (swg_is_zero(translation) || swg_is_surface(mover->kind)) {
        return false;
    }
    wide path = unturned(rotor(pose.rotation), widen(translation));
    swg_hull a;
    swg_hull b;
    swg_hull_place(mover, mover_pose, pose, &b);
    if (swg_is_surface(target->kind)) {
        return cast_surface(target, pose, &b, path, out);
    }
    swg_hull_make(target, &a);
    float rounding = swg_rounding(pose.position, mover_pose.position, slop);
    impact hit = cast_hulls(target, &a, &b, path, (double)rounding);
    if (!(hit.time <= 1)) {
        return false;
    }

    shift_hull(&b, path, hit.time);
    wide point = swg_hulls_meeting(&a, &b, hit.normal);
    if (target->kind == SW_PRIMITIVE_EDGE && a.count == 2) {
        swg_verdict verdict = swg_edge_verdict(target, hit.normal, &b);
        if (verdict == SWG_PASSES ||
            (verdict == SWG_ON_FACE && -dot(path, a.normals[0]) <= ALONGSIDE * norm(path))) {
            return false;
        }
        hit.normal = verdict == SWG_ON_FACE ? a.normals[0] : hit.normal;
    }
    *out = (swg_hit){(float)hit.time, point_out(pose, point), direction_out(pose, hit.normal)};
    return true;
}

bool swg_cast(const sw_primitive *target, sw_pose target_pose, const sw_primitive *mover,
              sw_pose mover_pose, sw_vec2 translation, float slop, swg_hit *out)
{
    if (!swg_must_swap(target, mover)) {
        return cast_ordered(target, target_pose, mover, mover_pose, translation, slop, out);
    }
    // NOLINTNEXTLINE(readability-suspicious-call-argument)
    if (!cast_ordered(mover, mover_pose, target, target_pose, swg_neg(translation), slop, out)) {
        return false;
    }
    out->point = swg_add_scaled(out->point, translation, out->fraction);
    out->normal = swg_sub(sw_v2(0, 0), out->normal);
    return true;
}
