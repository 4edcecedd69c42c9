// Contact manifolds. A side of one hull is the reference, and the side of the other that faces it
// is cut to its width; where two corners are nearest instead, there is one point between them.
#include "geometry/hull.h"

// In A's frame.
typedef struct patch {
    uint32_t count;
    wide normal;
    wide points[2];
    double separations[2];
    uint32_t features[2];
} patch;

// A corner of each hull. It stays the same when the reference changes from one to the other.
static uint32_t feature_of(uint32_t corner_a, uint32_t corner_b)
{
    return corner_a << 8 | corner_b;
}

static void add_point(patch *out, wide point, double separation, uint32_t feature)
{
    out->points[out->count] = point;
    out->separations[out->count] = separation;
    out->features[out->count++] = feature;
}

static double least_separation(const patch *found)
{
    double least = (double)INFINITY;
    for (uint32_t i = 0; i < found->count; i++) {
        least = lesser(least, found->separations[i]);
    }
    return least;
}

// Of the two sides at the corner that is deepest along `normal`, the one that lies flatter.
static uint32_t facing_side(const swg_hull *hull, wide normal)
{
    if (hull->count == 1) {
        return 0;
    }
    uint32_t corner = swg_hull_support(hull, opposite(normal));
    uint32_t before = (corner ? corner : hull->count) - 1;
    return dot(hull->normals[before], normal) < dot(hull->normals[corner], normal) ? before
                                                                                   : corner;
}

// Cuts the facing side of `other` to the width of `side`, and `spare` more at each end.
static void clip_to_side(const swg_hull *hull, uint32_t side, const swg_hull *other, bool hull_is_b,
                         double spare, patch *out)
{
    wide normal = hull->normals[side];
    wide tangent = perp(normal);
    uint32_t own[2] = {side, corner_after(hull, side)};
    uint32_t facing = facing_side(other, normal);
    // Facing sides run opposite ways.
    uint32_t theirs[2] = {corner_after(other, facing), facing};
    wide base = hull->points[side];
    wide ends[2] = {other->points[theirs[0]], other->points[theirs[1]]};
    double at[2] = {dot(minus(ends[0], base), tangent), dot(minus(ends[1], base), tangent)};
    double low = -spare;
    double high = dot(minus(hull->points[own[1]], base), tangent) + spare;

    out->count = 0;
    out->normal = hull_is_b ? opposite(normal) : normal;
    if (greater(at[0], at[1]) < low || lesser(at[0], at[1]) > high) {
        return;
    }
    for (uint32_t i = 0; i < (other->count > 1 ? 2U : 1U); i++) {
        wide point = ends[i];
        double kept = lesser(greater(at[i], low), high);
        if (kept != at[i]) {
            point = along(ends[0], minus(ends[1], ends[0]), (kept - at[0]) / (at[1] - at[0]));
        }
        double separation = dot(minus(point, base), normal) - hull->radius - other->radius;
        uint32_t feature =
            hull_is_b ? feature_of(theirs[i], own[i]) : feature_of(own[i], theirs[i]);
        add_point(out, along(point, normal, -other->radius - separation / 2), separation,
                  other->count > 1 ? feature : 0);
    }
}

static void touch_at_gap(const swg_hull *a, const swg_hull *b, swg_hull_gap gap, patch *out)
{
    out->count = 0;
    out->normal = gap.normal;
    if (a->count == 1) {
        add_point(out, along(a->points[0], gap.normal, a->radius + gap.distance / 2), gap.distance,
                  0);
        return;
    }
    uint32_t corner = swg_hull_support(b, opposite(gap.normal));
    wide point = b->count == 1 ? along(b->points[0], gap.normal, -b->radius - gap.distance / 2)
                               : swg_hulls_meeting(a, b, gap.normal);
    add_point(out, point, gap.distance,
              b->count == 1 ? 0 : feature_of(swg_hull_support(a, gap.normal), corner));
}

static void collide_hulls(const swg_hull *a, const swg_hull *b, double margin, double slop,
                          patch *out)
{
    if (a->count == 1 || b->count == 1) {
        touch_at_gap(a, b, swg_hulls_gap(a, b), out);
        return;
    }
    double radii = a->radius + b->radius;
    swg_side of_a = swg_hull_best_side(a, b);
    if (of_a.separation - radii > margin) {
        return;
    }
    swg_side of_b = swg_hull_best_side(b, a);
    if (of_b.separation - radii > margin) {
        return;
    }

    // A keeps the reference until B is clearly better, so that a resting pair does not flicker.
    double cores = greater(of_a.separation, of_b.separation);
    if (of_b.separation > of_a.separation + 0.02 * slop) {
        clip_to_side(b, of_b.index, a, true, 0, out);
    } else {
        clip_to_side(a, of_a.index, b, false, 0, out);
    }
    double lost = least_separation(out) - 0.1 * slop;
    if (lost <= cores - radii || (out->count > 0 && cores < 0 && a->count + b->count > 4)) {
        return;
    }
    swg_hull_gap gap = swg_hulls_gap(a, b);
    if (lost > gap.distance) {
        touch_at_gap(a, b, gap, out);
    }
}

static void collide_edge(const sw_primitive *edge, const swg_hull *a, const swg_hull *b,
                         double margin, double slop, patch *out)
{
    collide_hulls(a, b, margin, slop, out);
    if (a->count == 1 || least_separation(out) > margin) {
        return;
    }
    swg_verdict verdict = swg_edge_verdict(edge, out->normal, b);
    if (verdict == SWG_PASSES) {
        out->count = 0;
    } else if (verdict == SWG_ON_FACE) {
        clip_to_side(a, 0, b, false, 0.01 * slop, out);
    }
}

// The two corners nearest to a plane or a ring, in the order of the corners.
static void collide_surface(const sw_primitive *surface, const swg_hull *hull, double margin,
                            patch *out)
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
            add_point(out, along(hull->points[i], gaps[i].normal, -inset), gaps[i].distance, i);
        }
    }
}

static void collide_ordered(const sw_primitive *a, sw_pose pose_a, const sw_primitive *b,
                            sw_pose pose_b, double margin, double slop, patch *out)
{
    swg_hull hull_a;
    swg_hull hull_b;
    if (swg_is_surface(b->kind)) {
        return;
    }
    swg_hull_place(b, pose_b, pose_a, &hull_b);
    if (swg_is_surface(a->kind)) {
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

swg_manifold swg_collide(const sw_primitive *a, sw_pose pose_a, const sw_primitive *b,
                         sw_pose pose_b, float margin, float slop)
{
    bool swapped = swg_must_swap(a, b);
    sw_pose frame = swapped ? pose_b : pose_a;
    patch found = {0};
    collide_ordered(swapped ? b : a, frame, swapped ? a : b, swapped ? pose_a : pose_b,
                    (double)margin, (double)slop, &found);

    swg_manifold manifold = {0};
    wide origin = minus(widen(frame.position), widen(pose_a.position));
    for (uint32_t i = 0; i < found.count; i++) {
        if (found.separations[i] <= (double)margin) {
            wide offset = plus(origin, turned(rotor(frame.rotation), found.points[i]));
            manifold.points[manifold.count].offset = narrow(offset);
            manifold.points[manifold.count].separation = (float)found.separations[i];
            manifold.points[manifold.count++].feature = found.features[i];
        }
    }
    if (manifold.count > 0) {
        manifold.normal = direction_out(frame, swapped ? opposite(found.normal) : found.normal);
    }
    return manifold;
}
