// Contact manifolds, by clipping.
//
// One contact point cannot hold a box flat on the ground; it takes both ends of the stretch along
// which they touch. The separating axis test (see hull.c) finds the side of largest separation: the
// reference side, whose normal is the contact's. The side of the other hull that faces it most
// directly is the incident side. Clipping that to the width of the reference side leaves two
// points, each with its own separation. Where two corners are closest instead, or a hull is a
// circle, there is one point, between the closest points.
//
// See Erin Catto, "Contact Manifolds" (GDC 2007), and Dirk Gregorius, "Robust Contact Creation for
// Physics Simulations" (GDC 2015).
#include "geometry/hull.h"

// These are shares of the slop: far above the rounding of floats, and too small to see.

// How much larger B's separation must be for B to give the reference side. Without it, rounding
// would flip the choice for a resting pair from step to step.
#define REFERENCE_BIAS 0.02

// How much further apart the clipped points may be than the hulls are, before the single closest
// point replaces them.
#define CLIP_TOLERANCE 0.1

// How far an edge reaches past its ends at a seam, so that a corner right on the seam is not
// clipped off by both edges.
#define SEAM_OVERHANG 0.01

// In A's frame.
typedef struct local_manifold {
    uint32_t count;
    dvec2 normal;
    dvec2 points[2];
    double separations[2];
    uint32_t features[2];
} local_manifold;

// Identifies a contact point by a corner of each hull, so that the solver can warm start it in the
// next step. It stays the same when the reference side changes from one hull to the other.
static uint32_t feature_of(uint32_t corner_a, uint32_t corner_b)
{
    return corner_a << 8 | corner_b;
}

static void add_point(local_manifold *out, dvec2 point, double separation, uint32_t feature)
{
    assert(out->count < 2);
    out->points[out->count] = point;
    out->separations[out->count] = separation;
    out->features[out->count++] = feature;
}

static double least_separation(const local_manifold *found)
{
    double least = (double)INFINITY;
    for (uint32_t i = 0; i < found->count; i++) {
        least = lesser(least, found->separations[i]);
    }
    return least;
}

// Of the two sides at the corner that is deepest against `normal`, the one whose own normal is more
// nearly opposite.
static uint32_t incident_side(const swg_hull *hull, dvec2 normal)
{
    if (hull->count == 1) {
        return 0;
    }
    uint32_t corner = swg_hull_support(hull, opposite(normal));
    uint32_t before = (corner ? corner : hull->count) - 1;
    return dot(hull->normals[before], normal) < dot(hull->normals[corner], normal) ? before
                                                                                   : corner;
}

// Clips the incident side of `other` to the width of the reference `side`, plus `overhang` at each
// end. `at` measures along the reference side, from its start.
static void clip_to_side(const swg_hull *hull, uint32_t side, const swg_hull *other, bool hull_is_b,
                         double overhang, local_manifold *out)
{
    assert(side < side_count(hull));
    dvec2 normal = hull->normals[side];
    dvec2 tangent = perp(normal);
    uint32_t reference_corners[2] = {side, corner_after(hull, side)};
    uint32_t incident = incident_side(other, normal);
    // Sides that face each other run opposite ways.
    uint32_t incident_corners[2] = {corner_after(other, incident), incident};
    dvec2 base = hull->points[side];
    dvec2 ends[2] = {other->points[incident_corners[0]], other->points[incident_corners[1]]};
    double at[2] = {dot(minus(ends[0], base), tangent), dot(minus(ends[1], base), tangent)};
    double low = -overhang;
    double high = dot(minus(hull->points[reference_corners[1]], base), tangent) + overhang;

    out->count = 0;
    out->normal = hull_is_b ? opposite(normal) : normal;
    if (greater(at[0], at[1]) < low || lesser(at[0], at[1]) > high) {
        return;
    }
    for (uint32_t i = 0; i < (other->count > 1 ? 2U : 1U); i++) {
        dvec2 point = ends[i];
        double kept = lesser(greater(at[i], low), high);
        if (kept != at[i]) {
            point = add_scaled(ends[0], minus(ends[1], ends[0]), (kept - at[0]) / (at[1] - at[0]));
        }
        double separation = dot(minus(point, base), normal) - hull->radius - other->radius;
        uint32_t feature = hull_is_b ? feature_of(incident_corners[i], reference_corners[i])
                                     : feature_of(reference_corners[i], incident_corners[i]);
        add_point(out, add_scaled(point, normal, -other->radius - separation / 2), separation,
                  other->count > 1 ? feature : 0);
    }
}

static void add_closest_point(const swg_hull *a, const swg_hull *b, swg_hull_gap gap,
                              local_manifold *out)
{
    out->count = 0;
    out->normal = gap.normal;
    if (a->count == 1) {
        add_point(out, add_scaled(a->points[0], gap.normal, a->radius + gap.distance / 2),
                  gap.distance, 0);
        return;
    }
    uint32_t corner = swg_hull_support(b, opposite(gap.normal));
    dvec2 point = b->count == 1
                      ? add_scaled(b->points[0], gap.normal, -b->radius - gap.distance / 2)
                      : swg_hulls_contact_point(a, b, gap.normal);
    add_point(out, point, gap.distance,
              b->count == 1 ? 0 : feature_of(swg_hull_support(a, gap.normal), corner));
}

static void collide_hulls(const swg_hull *a, const swg_hull *b, double margin, double slop,
                          local_manifold *out)
{
    if (a->count == 1 || b->count == 1) {
        add_closest_point(a, b, swg_hulls_gap(a, b), out);
        return;
    }
    double radii = a->radius + b->radius;
    swg_side of_a = swg_hull_max_separation(a, b);
    if (of_a.separation - radii > margin) {
        return;
    }
    swg_side of_b = swg_hull_max_separation(b, a);
    if (of_b.separation - radii > margin) {
        return;
    }

    double core_separation = greater(of_a.separation, of_b.separation);
    if (of_b.separation > of_a.separation + REFERENCE_BIAS * slop) {
        clip_to_side(b, of_b.index, a, true, 0, out);
    } else {
        clip_to_side(a, of_a.index, b, false, 0, out);
    }

    // Clipping may have cut off the closest point, as when two corners approach. It has not if the
    // clipped points are as close as the axis test allows. And where a polygon's core overlaps the
    // other, the reference side is the way out in any case. Otherwise ask for the exact distance.
    double clipped = least_separation(out) - CLIP_TOLERANCE * slop;
    if (clipped <= core_separation - radii ||
        (out->count > 0 && core_separation < 0 && a->count + b->count > 4)) {
        return;
    }
    swg_hull_gap gap = swg_hulls_gap(a, b);
    if (clipped > gap.distance) {
        add_closest_point(a, b, gap, out);
    }
}

static void collide_edge(const sw_primitive *edge, const swg_hull *a, const swg_hull *b,
                         double margin, double slop, local_manifold *out)
{
    collide_hulls(a, b, margin, slop, out);
    if (a->count == 1 || least_separation(out) > margin) {
        return;
    }
    swg_verdict verdict = swg_edge_verdict(edge, out->normal, b);
    if (verdict == SWG_SKIP) {
        out->count = 0;
    } else if (verdict == SWG_SNAP) {
        clip_to_side(a, 0, b, false, SEAM_OVERHANG * slop, out);
    }
}

// The two corners nearest to a plane or a ring. They are listed by index, so that their order does
// not change with their depths.
static void collide_surface(const sw_primitive *surface, const swg_hull *hull, double margin,
                            local_manifold *out)
{
    swg_hull_gap gaps[SW_PRIMITIVE_MAX_POINTS];
    uint32_t first = 0;
    gaps[0] = swg_surface_gap(surface, hull->points[0], hull->radius);
    for (uint32_t i = 1; i < hull->count; i++) {
        gaps[i] = swg_surface_gap(surface, hull->points[i], hull->radius);
        first = gaps[i].distance < gaps[first].distance ? i : first;
    }
    uint32_t second = first;
    for (uint32_t i = 0; i < hull->count; i++) {
        // Corners on opposite sides of a ring cannot share a normal.
        if (i != first && gaps[i].distance <= margin &&
            dot(gaps[i].normal, gaps[first].normal) > 0 &&
            (second == first || gaps[i].distance < gaps[second].distance)) {
            second = i;
        }
    }
    out->normal = unit(plus(gaps[first].normal, gaps[second].normal));
    for (uint32_t i = 0; i < hull->count; i++) {
        if (i == first || i == second) {
            double inset = hull->radius + gaps[i].distance / 2;
            add_point(out, add_scaled(hull->points[i], gaps[i].normal, -inset), gaps[i].distance,
                      i);
        }
    }
}

static void collide_ordered(const sw_primitive *a, const sw_pose *pose_a, const sw_primitive *b,
                            const sw_pose *pose_b, double margin, double slop, local_manifold *out)
{
    swg_hull hull_a;
    swg_hull hull_b;
    if (swg_is_unbounded(b->kind)) {
        return;
    }
    swg_hull_place(b, *pose_b, *pose_a, &hull_b);
    if (swg_is_unbounded(a->kind)) {
        collide_surface(a, &hull_b, margin, out);
        return;
    }
    swg_hull_make(a, &hull_a);
    if (a->kind == SW_PRIMITIVE_EDGE) {
        collide_edge(a, &hull_a, &hull_b, margin, slop, out);
    } else {
        collide_hulls(&hull_a, &hull_b, margin, slop, out);
    }
}

// A load that spans two recent stores must wait for both to reach the cache. So the poses are
// chosen by address, and the result is put together from its parts, where it is wanted.
swg_manifold swg_collide(const sw_primitive *a, sw_pose pose_a, const sw_primitive *b,
                         sw_pose pose_b, float margin, float slop)
{
    bool swapped = swg_must_swap(a, b);
    const sw_pose *frame = swapped ? &pose_b : &pose_a;
    local_manifold found;
    found.count = 0;
    found.normal = (dvec2){0, 0};
    collide_ordered(swapped ? b : a, frame, swapped ? a : b, swapped ? &pose_a : &pose_b,
                    (double)margin, (double)slop, &found);

    bool has_first = found.count > 0 && found.separations[0] <= (double)margin;
    bool has_second = found.count > 1 && found.separations[1] <= (double)margin;
    if (!has_first && !has_second) {
        return (swg_manifold){0};
    }
    dvec2 origin = minus(to_double(frame->position), to_double(pose_a.position));
    dvec2 rotation = to_complex(frame->rotation);
    sw_vec2 normal = world_direction(*frame, swapped ? opposite(found.normal) : found.normal);
    uint32_t first = !has_first;
    sw_vec2 offset = to_float(plus(origin, rotated(rotation, found.points[first])));
    float separation = (float)found.separations[first];
    if (!has_first || !has_second) {
        return (swg_manifold){1, normal, {{offset, separation, found.features[first]}}};
    }
    return (swg_manifold){2,
                          normal,
                          {{offset, separation, found.features[0]},
                           {to_float(plus(origin, rotated(rotation, found.points[1]))),
                            (float)found.separations[1], found.features[1]}}};
}
