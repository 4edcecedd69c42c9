// Ray casts and shape casts, in closed form.
//
// A convex polygon is the set of points behind all of its sides. A point that starts at the height
// h in front of a side, and gains `rate` over its path, crosses it at t = -h / rate: inward if the
// rate is negative. So it is inside from the latest inward crossing to the earliest outward one,
// and the latest inward crossing is the hit. This is Cyrus-Beck clipping (1978).
//
// B moved by t·path overlaps A when t·path lies in the Minkowski difference A - B. So a shape cast
// is a ray cast from the origin against that set. It is a convex polygon with the sides of A and
// the reversed sides of B, grown by both radii, which rounds its corners. It is never built: the
// ray is clipped by its sides, and, if it enters beside a rounded corner, cast against the corners'
// discs. See Christer Ericson, Real-Time Collision Detection (2005), chapter 5.
#include "geometry/ray.h"

// In radians. A shape that already touches, and moves inward at less than this angle, is sliding
// along. It is some thirty times the error of a float direction.
#define MIN_APPROACH 4e-6

// Relative. A ray exactly through a corner enters and leaves at one time, and the rounding of
// doubles must not put them in the wrong order.
#define CORNER_TIME_TOLERANCE 1e-12

// In radians. An edge this near to the line of a path lies along it. A generous bound on the error
// of a direction between two float points.
#define PARALLEL_TOLERANCE 1e-3

// As shares of swg_touch_tolerance(). A gap below the first is a touch, though computed from float
// normals. A clearance below the second is zero but for the rounding of doubles.
#define TOUCHING_SHARE 0.01
#define NO_CLEARANCE_SHARE 1e-6

// The larger root of the equation at ray_enter_disc(), but not before 0. A point that is never
// inside "leaves" where it is nearest to the centre.
static path_hit ray_leave_disc(dvec2 from, dvec2 path, double radius)
{
    double speed_squared = dot(path, path);
    double aside = cross(from, path);
    double discriminant = greater(radius * radius * speed_squared - aside * aside, 0);
    double time = greater((sqrt(discriminant) - dot(from, path)) / speed_squared, 0);
    return (path_hit){time, opposite(unit(add_scaled(from, path, time)))};
}

static path_hit earlier(path_hit a, path_hit b)
{
    return b.time < a.time ? b : a;
}

// The span of time in which a point is behind every plane so far.
typedef struct interval {
    path_hit entry;
    double exit_time;
} interval;

static const interval all_time = {{-NEVER, {0, 0}}, NEVER};

// Shortens the interval to when a point is behind a plane. The point starts `height` in front of
// it, and gains `rate` over the whole path.
static void clip_by_plane(interval *span, double height, double rate, dvec2 normal)
{
    if (rate < 0) {
        double time = height / -rate;
        if (time > span->entry.time) {
            span->entry = (path_hit){time, normal};
        }
    } else if (rate > 0) {
        span->exit_time = lesser(span->exit_time, -height / rate);
    } else if (height > 0) {
        span->exit_time = -NEVER;
    }
}

// ---- Rays ----

// Sides are taken from the corners and not the rounded normals, so that neighbouring pieces agree
// on the side that they share, and no ray slips between them.
static path_hit ray_polygon(const sw_primitive *polygon, dvec2 from, dvec2 path)
{
    assert(polygon->count <= SW_PRIMITIVE_MAX_POINTS);
    interval span = all_time;
    for (uint32_t i = 0; i < polygon->count; i++) {
        dvec2 start = to_double(polygon->points[i]);
        dvec2 side = minus(to_double(polygon->points[i + 1 < polygon->count ? i + 1 : 0]), start);
        clip_by_plane(&span, cross(minus(from, start), side), cross(path, side),
                      to_double(polygon->normals[i]));
    }
    bool hits =
        span.entry.time >= 0 && span.entry.time <= span.exit_time * (1 + CORNER_TIME_TOLERANCE);
    return hits ? span.entry : miss;
}

// A ray against one side, from the front only. It hits if the side's ends lie on either hand of the
// ray. Two edges that share an end compute the same sign for it, so no ray slips between them.
static path_hit ray_side(dvec2 start, dvec2 end, dvec2 from, dvec2 path)
{
    dvec2 side = minus(end, start);
    double height = cross(minus(from, start), side);
    double rate = cross(path, side);
    if (height < 0 || rate >= 0 || cross(path, minus(start, from)) < 0 ||
        cross(path, minus(end, from)) > 0) {
        return miss;
    }
    return (path_hit){height / -rate, side_normal(start, end)};
}

// A capsule is its two straight sides and the discs at its ends.
static path_hit ray_capsule(const sw_primitive *capsule, dvec2 from, dvec2 path)
{
    dvec2 a = to_double(capsule->points[0]);
    dvec2 b = to_double(capsule->points[1]);
    double radius = (double)capsule->radius;
    if (radius == 0) {
        return earlier(ray_side(a, b, from, path), ray_side(b, a, from, path));
    }
    dvec2 axis = minus(b, a);
    double fraction = dot(axis, axis) > 0 ? dot(minus(from, a), axis) / dot(axis, axis) : 0;
    dvec2 offset = minus(from, add_scaled(a, axis, lesser(greater(fraction, 0), 1)));
    if (dot(offset, offset) < radius * radius) {
        return miss;
    }
    dvec2 out = times(side_normal(a, b), radius);
    path_hit flank = earlier(ray_side(plus(a, out), plus(b, out), from, path),
                             ray_side(minus(b, out), minus(a, out), from, path));
    return earlier(flank, earlier(ray_enter_disc(minus(from, a), path, radius),
                                  ray_enter_disc(minus(from, b), path, radius)));
}

// A rounded polygon is its sides, moved outward, and the discs at its corners.
static path_hit ray_rounded_polygon(const sw_primitive *polygon, dvec2 from, dvec2 path)
{
    swg_hull hull;
    swg_hull origin = {.count = 1, .points = {from}};
    swg_hull_make(polygon, &hull);
    if (swg_hulls_gap(&hull, &origin).distance < 0) {
        return miss;
    }
    path_hit first = miss;
    for (uint32_t i = 0; i < hull.count; i++) {
        dvec2 a = hull.points[i];
        dvec2 b = hull.points[corner_after(&hull, i)];
        dvec2 out = times(side_normal(a, b), hull.radius);
        first = earlier(first, ray_side(plus(a, out), plus(b, out), from, path));
        first = earlier(first, ray_enter_disc(minus(from, a), path, hull.radius));
    }
    return first;
}

// If the disc starts in the solid, it is a hit at 0 when it goes deeper. Inside a ring, its centre
// is free within the difference of the radii.
static path_hit cast_disc_at_surface(const sw_primitive *surface, dvec2 from, double radius,
                                     dvec2 path)
{
    if (surface->kind == SW_PRIMITIVE_RING) {
        return ray_leave_disc(minus(from, to_double(surface->points[0])), path,
                              greater((double)surface->radius - radius, 0));
    }
    swg_hull_gap gap = swg_surface_gap(surface, from, radius);
    double closing = -dot(path, gap.normal);
    if (closing <= (gap.distance > 0 ? 0 : MIN_APPROACH * norm(path))) {
        return miss;
    }
    return (path_hit){greater(gap.distance, 0) / closing, gap.normal};
}

static path_hit ray_primitive(const sw_primitive *target, dvec2 from, dvec2 path)
{
    switch (target->kind) {
    case SW_PRIMITIVE_BOX:
    case SW_PRIMITIVE_POLYGON:
        return target->radius > 0 ? ray_rounded_polygon(target, from, path)
                                  : ray_polygon(target, from, path);
    case SW_PRIMITIVE_CAPSULE:
        return ray_capsule(target, from, path);
    case SW_PRIMITIVE_EDGE:
        return ray_side(to_double(target->points[0]), to_double(target->points[1]), from, path);
    default:
        return swg_surface_gap(target, from, 0).distance < 0
                   ? miss
                   : cast_disc_at_surface(target, from, 0, path);
    }
}

bool swg_ray(const sw_primitive *target, sw_pose pose, sw_vec2 origin, sw_vec2 translation,
             swg_hit *out)
{
    if (swg_is_zero(translation)) {
        return false;
    }
    dvec2 path = to_double(translation);
    dvec2 rotation = to_complex(pose.rotation);
    dvec2 from = minus(to_double(origin), to_double(pose.position));
    path_hit hit;
    if (target->kind == SW_PRIMITIVE_CIRCLE) {
        // Only its centre needs rotating.
        hit = ray_enter_disc(minus(from, rotated(rotation, to_double(target->points[0]))), path,
                             (double)target->radius);
    } else {
        hit = ray_primitive(target, unrotated(rotation, from), unrotated(rotation, path));
        hit.normal = rotated(rotation, hit.normal);
    }
    return finish_ray(hit, origin, translation, out);
}

// ---- Casts ----

// Whether B passes A on the side of `aside`, which is perpendicular to the path, and overlaps it by
// no more than `rounding`. This lets a box slide across the seam between two others. But B cannot
// pass the end of an edge whose chain carries on across the path.
static bool passes_beside(const sw_primitive *target, const swg_hull *a, const swg_hull *b,
                          dvec2 aside, double rounding)
{
    uint32_t corner = swg_hull_support(a, aside);
    double clearance = min_height(b, a->points[corner], aside) - a->radius - b->radius;
    if (target->kind == SW_PRIMITIVE_EDGE && a->count == 2 &&
        clearance <= NO_CLEARANCE_SHARE * rounding) {
        dvec2 to_ghost = minus(to_double(target->ghosts[corner]), a->points[corner]);
        bool lies_along_path = fabs(dot(perp(a->normals[0]), aside)) <= PARALLEL_TOLERANCE;
        if (!lies_along_path && dot(to_ghost, aside) > PARALLEL_TOLERANCE * norm(to_ghost)) {
            return false;
        }
    }
    return clearance >= -rounding;
}

// Clips by the sides that `hull` gives to the Minkowski difference. `sign` is 1 for A and -1 for B.
// A segment also gives a plane at each end, or the set might be an endless strip.
static void clip_by_sides(interval *span, const swg_hull *hull, const swg_hull *other, double sign,
                          dvec2 path)
{
    for (uint32_t i = 0; i < side_count(hull); i++) {
        dvec2 axes[2] = {hull->normals[i], opposite(perp(hull->normals[i]))};
        for (uint32_t k = 0; k < (hull->count == 2 ? 2U : 1U); k++) {
            double height =
                min_height(other, hull->points[i], axes[k]) - hull->radius - other->radius;
            dvec2 normal = times(axes[k], sign);
            clip_by_plane(span, height, dot(path, normal), normal);
        }
    }
}

static void shift_hull(swg_hull *hull, dvec2 path, double time)
{
    for (uint32_t i = 0; i < hull->count; i++) {
        hull->points[i] = add_scaled(hull->points[i], path, time);
    }
}

// The rounded corners of the Minkowski difference are among the discs at the differences of
// corners.
static path_hit cast_corners(const swg_hull *a, const swg_hull *b, dvec2 path)
{
    path_hit first = miss;
    for (uint32_t i = 0; i < a->count; i++) {
        for (uint32_t j = 0; j < b->count; j++) {
            dvec2 from = minus(b->points[j], a->points[i]);
            first = earlier(first, ray_enter_disc(from, path, a->radius + b->radius));
        }
    }
    return first;
}

// Whether the hulls touch at `time`. Clipping treats rounded corners as sharp, so beside one they
// do not yet.
static bool touches_at(const swg_hull *a, const swg_hull *b, dvec2 path, double time,
                       double rounding)
{
    swg_hull arrived = *b;
    shift_hull(&arrived, path, time);
    return swg_hulls_gap(a, &arrived).distance <= TOUCHING_SHARE * rounding;
}

static path_hit cast_hulls(const sw_primitive *target, const swg_hull *a, const swg_hull *b,
                           dvec2 path, double rounding)
{
    double length = norm(path);
    dvec2 aside = times(perp(path), 1 / length);
    if (passes_beside(target, a, b, aside, rounding) ||
        passes_beside(target, a, b, opposite(aside), rounding)) {
        return miss;
    }

    interval span = all_time;
    clip_by_sides(&span, a, b, 1, path);
    clip_by_sides(&span, b, a, -1, path);
    if (span.entry.time > lesser(span.exit_time + rounding / length, 1) || span.exit_time < 0) {
        return miss;
    }
    bool rounded = a->radius + b->radius > 0;
    if (span.entry.time > 0) {
        if (!rounded || touches_at(a, b, path, span.entry.time, rounding)) {
            return span.entry;
        }
        return cast_corners(a, b, path);
    }

    // The path starts behind every side: beside a rounded corner, or else touching or overlapping.
    swg_hull_gap start = swg_hulls_gap(a, b);
    if (start.distance > TOUCHING_SHARE * rounding && rounded) {
        return cast_corners(a, b, path);
    }
    return -dot(path, start.normal) > MIN_APPROACH * length ? (path_hit){0, start.normal} : miss;
}

// The free side of a plane or ring is convex, so a hull first leaves it at a corner. Of corners
// that tie, the deepest is taken.
static bool cast_surface(const sw_primitive *surface, sw_pose pose, const swg_hull *mover,
                         dvec2 path, swg_hit *out)
{
    path_hit first = miss;
    dvec2 corner = mover->points[0];
    double depth = NEVER;
    for (uint32_t i = 0; i < mover->count; i++) {
        path_hit hit = cast_disc_at_surface(surface, mover->points[i], mover->radius, path);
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
    assert(first.time >= 0);
    dvec2 point = add_scaled(add_scaled(corner, path, first.time), first.normal, -mover->radius);
    *out =
        (swg_hit){(float)first.time, world_point(pose, point), world_direction(pose, first.normal)};
    return true;
}

static bool cast_ordered(const sw_primitive *target, sw_pose pose, const sw_primitive *mover,
                         sw_pose mover_pose, sw_vec2 translation, float slop, swg_hit *out)
{
    if (swg_is_zero(translation) || swg_is_unbounded(mover->kind)) {
        return false;
    }
    dvec2 path = unrotated(to_complex(pose.rotation), to_double(translation));
    swg_hull a;
    swg_hull b;
    swg_hull_place(mover, mover_pose, pose, &b);
    if (swg_is_unbounded(target->kind)) {
        return cast_surface(target, pose, &b, path, out);
    }
    swg_hull_make(target, &a);
    float rounding = swg_touch_tolerance(pose.position, mover_pose.position, slop);
    path_hit hit = cast_hulls(target, &a, &b, path, (double)rounding);
    if (!(hit.time <= 1)) {
        return false;
    }

    assert(hit.time >= 0);
    shift_hull(&b, path, hit.time);
    dvec2 point = swg_hulls_contact_point(&a, &b, hit.normal);
    if (target->kind == SW_PRIMITIVE_EDGE && a.count == 2) {
        swg_verdict verdict = swg_edge_verdict(target, hit.normal, &b);
        if (verdict == SWG_SKIP ||
            (verdict == SWG_SNAP && -dot(path, a.normals[0]) <= MIN_APPROACH * norm(path))) {
            return false;
        }
        hit.normal = verdict == SWG_SNAP ? a.normals[0] : hit.normal;
    }
    *out = (swg_hit){(float)hit.time, world_point(pose, point), world_direction(pose, hit.normal)};
    return true;
}

bool swg_cast(const sw_primitive *target, sw_pose target_pose, const sw_primitive *mover,
              sw_pose mover_pose, sw_vec2 translation, float slop, swg_hit *out)
{
    if (!swg_must_swap(target, mover)) {
        return cast_ordered(target, target_pose, mover, mover_pose, translation, slop, out);
    }
    // Seen from the mover, the target comes the opposite way.
    // NOLINTNEXTLINE(readability-suspicious-call-argument)
    if (!cast_ordered(mover, mover_pose, target, target_pose, swg_neg(translation), slop, out)) {
        return false;
    }
    out->point = swg_add_scaled(out->point, translation, out->fraction);
    out->normal = swg_sub(sw_v2(0, 0), out->normal); // Unlike negation, gives no -0.
    return true;
}
