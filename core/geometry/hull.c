// The exact signed distance between convex hulls.
//
// The distance between two hulls is that between their cores, less both radii. For the cores, give
// each side i, with corner p and outward normal n, the separation
//
//   s(i) = min over the other core's corners q of (q - p)·n,
//
// and take the largest s over the sides of both: the separating axis test. Then:
//
//   - If s <= 0 the cores overlap, and -s is the depth, since the shortest way out of a convex
//     polygon is along the normal of a side.
//   - If s > 0 and the corner q lies in the side's Voronoi region, s is the distance.
//   - Otherwise s is only a lower bound. The closest pair of points always includes a corner, so
//     every corner is tried against every side.
//
// See Christer Ericson, Real-Time Collision Detection (2005), chapter 5. With at most eight corners
// each, this needs no iterative search such as GJK, and so has no convergence to tune.
#include "geometry/hull.h"

// In radians. Normals are stored as floats, and so are good to about 1e-7. Directions that are
// closer than this count as the same.
#define NORMAL_TOLERANCE 1e-6

// In squared units. Corners within 1e-10 of each other differ only by the rounding of doubles, so
// the direction between them is noise.
#define MIN_SQUARED_DISTANCE 1e-20

// The cosine of 18 degrees. A contact normal this near to an edge's own is a body that lies over a
// gentle crest of the chain.
#define GENTLE_CREST_COSINE 0.95

// Gives a segment its two normals, or makes it a point if it has no length.
static void finish_segment(swg_hull *hull)
{
    if (hull->points[0].x == hull->points[1].x && hull->points[0].y == hull->points[1].y) {
        hull->count = 1;
        return;
    }
    hull->normals[0] = side_normal(hull->points[0], hull->points[1]);
    hull->normals[1] = opposite(hull->normals[0]);
}

void swg_hull_make(const sw_primitive *primitive, swg_hull *out)
{
    uint32_t count = corner_count(primitive);
    out->count = count;
    out->radius = (double)primitive->radius;
    for (uint32_t i = 0; i < count; i++) {
        out->points[i] = to_double(primitive->points[i]);
    }
    if (count == 2) {
        finish_segment(out);
    } else if (count > 2) {
        for (uint32_t i = 0; i < count; i++) {
            out->normals[i] = to_double(primitive->normals[i]);
        }
    }
}

void swg_hull_place(const sw_primitive *primitive, sw_pose pose, sw_pose frame, swg_hull *out)
{
    dvec2 origin = local_point(frame, pose.position);
    dvec2 rotation = unrotated(to_complex(frame.rotation), to_complex(pose.rotation));
    uint32_t count = corner_count(primitive);
    out->count = count;
    out->radius = (double)primitive->radius;
    for (uint32_t i = 0; i < count; i++) {
        out->points[i] = plus(origin, rotated(rotation, to_double(primitive->points[i])));
    }
    if (count == 2) {
        finish_segment(out);
    } else if (count > 2) {
        for (uint32_t i = 0; i < count; i++) {
            out->normals[i] = rotated(rotation, to_double(primitive->normals[i]));
        }
    }
}

static dvec2 mean_corner(const swg_hull *hull)
{
    dvec2 sum = hull->points[0];
    for (uint32_t i = 1; i < hull->count; i++) {
        sum = plus(sum, hull->points[i]);
    }
    return times(sum, 1.0 / hull->count);
}

uint32_t swg_hull_support(const swg_hull *hull, dvec2 direction)
{
    assert(hull->count > 0);
    uint32_t best = 0;
    double furthest = dot(hull->points[0], direction);
    for (uint32_t i = 1; i < hull->count; i++) {
        double height = dot(hull->points[i], direction);
        best = height > furthest ? i : best;
        furthest = greater(height, furthest);
    }
    return best;
}

swg_side swg_hull_max_separation(const swg_hull *hull, const swg_hull *other)
{
    swg_side best = {-(double)INFINITY, 0};
    for (uint32_t i = 0; i < side_count(hull); i++) {
        double separation = min_height(other, hull->points[i], hull->normals[i]);
        best.index = separation > best.separation ? i : best.index;
        best.separation = greater(separation, best.separation);
    }
    return best;
}

// Whether the other core's nearest corner projects onto this side, between its ends. If so, the
// side's separation is the exact distance.
static bool is_closest_to_side(const swg_hull *hull, uint32_t side, const swg_hull *other)
{
    dvec2 corner = other->points[swg_hull_support(other, opposite(hull->normals[side]))];
    dvec2 tangent = perp(hull->normals[side]);
    return dot(minus(corner, hull->points[side]), tangent) >= 0 &&
           dot(minus(corner, hull->points[corner_after(hull, side)]), tangent) <= 0;
}

typedef struct closest_pair {
    double squared;
    dvec2 direction; ///< From A to B, of any length.
} closest_pair;

// Tries each corner of `other` against each side of `hull`. It is closest to the side's start, to
// its end or to a point between, by where it projects. `sign` is -1 if `hull` is B.
static void find_closest_pair(const swg_hull *hull, const swg_hull *other, double sign,
                              closest_pair *best)
{
    for (uint32_t i = 0; i < side_count(hull); i++) {
        dvec2 start = hull->points[i];
        dvec2 end = hull->points[corner_after(hull, i)];
        dvec2 tangent = perp(hull->normals[i]);
        for (uint32_t j = 0; j < other->count; j++) {
            dvec2 from_start = minus(other->points[j], start);
            dvec2 from_end = minus(other->points[j], end);
            double height = dot(from_start, hull->normals[i]);
            closest_pair found = {height * height, hull->normals[i]};
            if (dot(from_start, tangent) < 0) {
                found = (closest_pair){dot(from_start, from_start), from_start};
            } else if (dot(from_end, tangent) > 0) {
                found = (closest_pair){dot(from_end, from_end), from_end};
            } else if (height < 0) {
                continue; // Behind this side, so another is closer.
            }
            if (found.squared < best->squared) {
                *best = (closest_pair){found.squared, times(found.direction, sign)};
            }
        }
    }
}

// The sides' normals cannot separate a segment from a point or segment on the same line, however
// far apart they are. That takes the axis along the segment.
static bool apart_lengthwise(const swg_hull *a, const swg_hull *b)
{
    if (a->count != 2 || b->count > 2) {
        return false;
    }
    dvec2 tangent = perp(a->normals[0]);
    return min_height(b, a->points[1], tangent) > 0 ||
           min_height(b, a->points[0], opposite(tangent)) > 0;
}

static swg_hull_gap core_gap(const swg_hull *a, const swg_hull *b)
{
    if (a->count == 1 && b->count == 1) {
        dvec2 between = minus(b->points[0], a->points[0]);
        return (swg_hull_gap){norm(between), unit(between)};
    }
    swg_side of_a = swg_hull_max_separation(a, b);
    swg_side of_b = swg_hull_max_separation(b, a);
    bool on_b = a->count == 1 || of_b.separation > of_a.separation;
    const swg_hull *hull = on_b ? b : a;
    const swg_hull *other = on_b ? a : b;
    swg_side side = on_b ? of_b : of_a;
    swg_hull_gap gap = {side.separation, times(hull->normals[side.index], on_b ? -1 : 1)};
    bool overlapping = side.separation <= 0 && !apart_lengthwise(hull, other);
    if (overlapping || (side.separation > 0 && is_closest_to_side(hull, side.index, other))) {
        return gap;
    }

    closest_pair best = {(double)INFINITY, gap.normal};
    find_closest_pair(a, b, 1, &best);
    find_closest_pair(b, a, -1, &best);
    if (best.squared > MIN_SQUARED_DISTANCE && best.squared < (double)INFINITY) {
        gap = (swg_hull_gap){sqrt(best.squared), unit(best.direction)};
    }
    return gap;
}

swg_hull_gap swg_hulls_gap(const swg_hull *a, const swg_hull *b)
{
    swg_hull_gap gap = core_gap(a, b);
    gap.distance -= a->radius + b->radius;
    return gap;
}

// The corner or side that lies furthest along `direction`.
typedef struct extreme_feature {
    double height;
    double low, high; ///< Its extent along `tangent`.
} extreme_feature;

static extreme_feature extreme_feature_of(const swg_hull *hull, dvec2 direction, dvec2 tangent)
{
    dvec2 top = hull->points[swg_hull_support(hull, direction)];
    extreme_feature found = {dot(top, direction) + hull->radius, dot(top, tangent),
                             dot(top, tangent)};
    for (uint32_t i = 0; i < hull->count; i++) {
        dvec2 step = minus(hull->points[i], top);
        // A corner that is level with the top one makes the feature a side.
        if (-dot(step, direction) <= NORMAL_TOLERANCE * fabs(dot(step, tangent))) {
            found.low = lesser(found.low, dot(hull->points[i], tangent));
            found.high = greater(found.high, dot(hull->points[i], tangent));
        }
    }
    return found;
}

dvec2 swg_hulls_contact_point(const swg_hull *a, const swg_hull *b, dvec2 normal)
{
    dvec2 tangent = perp(normal);
    extreme_feature of_a = extreme_feature_of(a, normal, tangent);
    extreme_feature of_b = extreme_feature_of(b, opposite(normal), tangent);
    double low = greater(of_a.low, of_b.low), high = lesser(of_a.high, of_b.high);
    double across = (low + high) / 2;
    // If they just miss each other, the touch is on an arc, and divides the miss as the radii do.
    if (low > high && a->radius != b->radius) {
        double lean = (a->radius - b->radius) / (a->radius + b->radius) * (low - high) / 2;
        across += of_a.high < of_b.low ? lean : -lean;
    }
    dvec2 point = add_scaled(times(tangent, across), normal, (of_a.height - of_b.height) / 2);
    // A float normal is not quite of length 1. The point was scaled by its length twice: once by
    // the projections, and once by being put together again.
    return times(point, 1 / dot(normal, normal));
}

swg_hull_gap swg_surface_gap(const sw_primitive *surface, dvec2 point, double radius)
{
    assert(swg_is_unbounded(surface->kind));
    dvec2 outward = minus(point, to_double(surface->points[0]));
    if (surface->kind == SW_PRIMITIVE_PLANE) {
        dvec2 normal = to_double(surface->normals[0]);
        return (swg_hull_gap){dot(outward, normal) - radius, normal};
    }
    return (swg_hull_gap){(double)surface->radius - norm(outward) - radius,
                          opposite(unit(outward))};
}

// A shape that slides along a chain can meet the end of one edge, though the chain is smooth there:
// a ghost collision. The cure is to know the chain's next point at each end, its ghost vertex, and
// to admit only the normals that the chain as a whole has. Those are the edge's own, and at a
// convex corner the fan from it to the neighbour's. See Erin Catto, "Ghost Collisions" (box2d.org,
// 2020). The three verdicts have the names that Box2D gives them.
swg_verdict swg_edge_verdict(const sw_primitive *edge, dvec2 normal, const swg_hull *other)
{
    assert(edge->kind == SW_PRIMITIVE_EDGE);
    dvec2 ends[2] = {to_double(edge->points[0]), to_double(edge->points[1])};
    dvec2 face = side_normal(ends[0], ends[1]);
    double facing = dot(normal, face);
    double lean = dot(normal, perp(face));
    bool in_front = dot(minus(mean_corner(other), ends[0]), face) >= 0;
    if (fabs(lean) <= NORMAL_TOLERANCE) {
        if (facing > 0) {
            return SWG_ADMIT;
        }
        return in_front ? SWG_SNAP : SWG_SKIP;
    }

    // The normal leans toward one end. If the neighbour there is level or rises, the corner is flat
    // or concave, and has no normals of its own. One that doubles back makes the sharpest convex
    // corner.
    uint32_t end = lean > 0;
    dvec2 to_ghost = minus(to_double(edge->ghosts[end]), ends[end]);
    to_ghost = dot(to_ghost, to_ghost) > 0 ? unit(to_ghost) : opposite(face);
    double rise = dot(to_ghost, face);
    bool doubles_back = rise <= NORMAL_TOLERANCE && dot(to_ghost, perp(face)) * lean < 0;
    if (rise >= 0 && !doubles_back) {
        return in_front ? SWG_SNAP : SWG_SKIP;
    }
    // A convex corner's fan ends at the neighbour's normal, which is perpendicular to `to_ghost`.
    if (dot(normal, to_ghost) <= NORMAL_TOLERANCE) {
        return SWG_ADMIT;
    }

    // Beyond the fan, the contact is the neighbour's, with two exceptions. This edge must still
    // carry a long body that lies over a gentle crest. And it must push out a shape that is driven
    // into the corner, if that is less deep behind this edge than behind the neighbour.
    dvec2 neighbour_normal = times(perp(to_ghost), end ? -1 : 1);
    double tie = NORMAL_TOLERANCE * norm(minus(ends[1], ends[0]));
    bool is_nearer =
        min_height(other, ends[end], face) + tie >= min_height(other, ends[end], neighbour_normal);
    return in_front && (facing > GENTLE_CREST_COSINE || is_nearer) ? SWG_SNAP : SWG_SKIP;
}
