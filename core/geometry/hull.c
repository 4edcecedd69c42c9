// The exact signed distance between convex hulls. With at most eight corners each, looking at every
// side is as quick as an iterative search, and has no tolerance to tune.
#include "geometry/hull.h"

static bool has_stored_normals(const sw_primitive *primitive)
{
    return primitive->kind == SW_PRIMITIVE_BOX || primitive->kind == SW_PRIMITIVE_POLYGON;
}

static void finish_segment(swg_hull *hull)
{
    if (hull->points[0].x == hull->points[1].x && hull->points[0].y == hull->points[1].y) {
        hull->count = 1;
        return;
    }
    hull->normals[0] = side_normal(hull->points[0], hull->points[1]);
    hull->normals[1] = opposite(hull->normals[0]);
}

static uint32_t corner_count(const sw_primitive *primitive)
{
    if (has_stored_normals(primitive)) {
        return primitive->count > 3 ? primitive->count : 3;
    }
    return primitive->kind == SW_PRIMITIVE_CAPSULE || primitive->kind == SW_PRIMITIVE_EDGE ? 2 : 1;
}

void swg_hull_make(const sw_primitive *primitive, swg_hull *out)
{
    uint32_t count = corner_count(primitive);
    out->count = count;
    out->radius = (double)primitive->radius;
    for (uint32_t i = 0; i < count; i++) {
        out->points[i] = widen(primitive->points[i]);
    }
    if (count == 2) {
        finish_segment(out);
    } else if (count > 2) {
        for (uint32_t i = 0; i < count; i++) {
            out->normals[i] = widen(primitive->normals[i]);
        }
    }
}

void swg_hull_place(const sw_primitive *primitive, sw_pose pose, sw_pose frame, swg_hull *out)
{
    wide origin = point_in(frame, pose.position);
    wide turn = unturned(rotor(frame.rotation), rotor(pose.rotation));
    uint32_t count = corner_count(primitive);
    out->count = count;
    out->radius = (double)primitive->radius;
    for (uint32_t i = 0; i < count; i++) {
        out->points[i] = plus(origin, turned(turn, widen(primitive->points[i])));
    }
    if (count == 2) {
        finish_segment(out);
    } else if (count > 2) {
        for (uint32_t i = 0; i < count; i++) {
            out->normals[i] = turned(turn, widen(primitive->normals[i]));
        }
    }
}

static wide middle_of(const swg_hull *hull)
{
    wide sum = hull->points[0];
    for (uint32_t i = 1; i < hull->count; i++) {
        sum = plus(sum, hull->points[i]);
    }
    return times(sum, 1.0 / hull->count);
}

uint32_t swg_hull_support(const swg_hull *hull, wide direction)
{
    uint32_t best = 0;
    double furthest = dot(hull->points[0], direction);
    for (uint32_t i = 1; i < hull->count; i++) {
        double height = dot(hull->points[i], direction);
        best = height > furthest ? i : best;
        furthest = greater(height, furthest);
    }
    return best;
}

swg_side swg_hull_best_side(const swg_hull *hull, const swg_hull *other)
{
    swg_side best = {-(double)INFINITY, 0};
    for (uint32_t i = 0; i < side_count(hull); i++) {
        double separation = lowest(other, hull->points[i], hull->normals[i]);
        best.index = separation > best.separation ? i : best.index;
        best.separation = greater(separation, best.separation);
    }
    return best;
}

// Whether the other's nearest corner lies squarely off this side, which makes the side's gap exact.
static bool side_faces(const swg_hull *hull, uint32_t side, const swg_hull *other)
{
    wide corner = other->points[swg_hull_support(other, opposite(hull->normals[side]))];
    wide tangent = perp(hull->normals[side]);
    return dot(minus(corner, hull->points[side]), tangent) >= 0 &&
           dot(minus(corner, hull->points[corner_after(hull, side)]), tangent) <= 0;
}

typedef struct nearest {
    double squared;
    wide direction; ///< From A to B, of any length.
} nearest;

// Tries each corner of `other` against each side of `hull`. `sign` is -1 if `hull` is B.
static void approach_sides(const swg_hull *hull, const swg_hull *other, double sign, nearest *best)
{
    for (uint32_t i = 0; i < side_count(hull); i++) {
        wide start = hull->points[i];
        wide end = hull->points[corner_after(hull, i)];
        wide tangent = perp(hull->normals[i]);
        for (uint32_t j = 0; j < other->count; j++) {
            wide from_start = minus(other->points[j], start);
            wide from_end = minus(other->points[j], end);
            double height = dot(from_start, hull->normals[i]);
            nearest found = {height * height, hull->normals[i]};
            if (dot(from_start, tangent) < 0) {
                found = (nearest){dot(from_start, from_start), from_start};
            } else if (dot(from_end, tangent) > 0) {
                found = (nearest){dot(from_end, from_end), from_end};
            } else if (height < 0) {
                continue;
            }
            if (found.squared < best->squared) {
                *best = (nearest){found.squared, times(found.direction, sign)};
            }
        }
    }
}

// Two segments on one line have no side between them, however far apart they are.
static bool apart_lengthwise(const swg_hull *a, const swg_hull *b)
{
    if (a->count != 2 || b->count > 2) {
        return false;
    }
    wide tangent = perp(a->normals[0]);
    return lowest(b, a->points[1], tangent) > 0 || lowest(b, a->points[0], opposite(tangent)) > 0;
}

static swg_hull_gap core_gap(const swg_hull *a, const swg_hull *b)
{
    if (a->count == 1 && b->count == 1) {
        wide between = minus(b->points[0], a->points[0]);
        return (swg_hull_gap){norm(between), unit(between)};
    }
    swg_side of_a = swg_hull_best_side(a, b);
    swg_side of_b = swg_hull_best_side(b, a);
    bool on_b = a->count == 1 || of_b.separation > of_a.separation;
    const swg_hull *hull = on_b ? b : a;
    const swg_hull *other = on_b ? a : b;
    swg_side side = on_b ? of_b : of_a;
    swg_hull_gap gap = {side.separation, times(hull->normals[side.index], on_b ? -1 : 1)};
    bool overlapping = side.separation <= 0 && !apart_lengthwise(hull, other);
    if (overlapping || (side.separation > 0 && side_faces(hull, side.index, other))) {
        return gap;
    }

    nearest best = {(double)INFINITY, gap.normal};
    approach_sides(a, b, 1, &best);
    approach_sides(b, a, -1, &best);
    // Corners that coincide but for rounding have no direction between them.
    if (best.squared > 1e-20 && best.squared < (double)INFINITY) {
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
typedef struct front {
    double height;
    double low, high; ///< Its extent along `tangent`.
} front;

static front front_of(const swg_hull *hull, wide direction, wide tangent)
{
    wide top = hull->points[swg_hull_support(hull, direction)];
    front found = {dot(top, direction) + hull->radius, dot(top, tangent), dot(top, tangent)};
    for (uint32_t i = 0; i < hull->count; i++) {
        wide step = minus(hull->points[i], top);
        // Level to within the rounding of a float normal.
        if (-dot(step, direction) <= 1e-6 * fabs(dot(step, tangent))) {
            found.low = lesser(found.low, dot(hull->points[i], tangent));
            found.high = greater(found.high, dot(hull->points[i], tangent));
        }
    }
    return found;
}

wide swg_hulls_meeting(const swg_hull *a, const swg_hull *b, wide normal)
{
    wide tangent = perp(normal);
    front of_a = front_of(a, normal, tangent);
    front of_b = front_of(b, opposite(normal), tangent);
    double across = (greater(of_a.low, of_b.low) + lesser(of_a.high, of_b.high)) / 2;
    wide point = along(times(tangent, across), normal, (of_a.height - of_b.height) / 2);
    return times(point, 1 / dot(normal, normal));
}

swg_hull_gap swg_surface_gap(const sw_primitive *surface, wide point, double radius)
{
    wide outward = minus(point, widen(surface->points[0]));
    if (surface->kind == SW_PRIMITIVE_PLANE) {
        wide normal = widen(surface->normals[0]);
        return (swg_hull_gap){dot(outward, normal) - radius, normal};
    }
    return (swg_hull_gap){(double)surface->radius - norm(outward) - radius,
                          opposite(unit(outward))};
}

swg_verdict swg_edge_verdict(const sw_primitive *edge, wide normal, const swg_hull *other)
{
    const double rounding = 1e-6;
    wide ends[2] = {widen(edge->points[0]), widen(edge->points[1])};
    wide face = side_normal(ends[0], ends[1]);
    double facing = dot(normal, face);
    double lean = dot(normal, perp(face));
    bool in_front = dot(minus(middle_of(other), ends[0]), face) >= 0;
    if (fabs(lean) <= rounding) {
        if (facing > 0) {
            return SWG_AS_IS;
        }
        return in_front ? SWG_ON_FACE : SWG_PASSES;
    }

    // The normal leans toward one end. If the chain bends away there, the corner is real, and owns
    // the normals up to its neighbour's: those that do not lean along the neighbour.
    uint32_t end = lean > 0;
    wide onward = minus(widen(edge->ghosts[end]), ends[end]);
    onward = dot(onward, onward) > 0 ? unit(onward) : opposite(face);
    double rise = dot(onward, face);
    bool doubles_back = rise <= rounding && dot(onward, perp(face)) * lean < 0;
    if (rise >= 0 && !doubles_back) {
        return in_front ? SWG_ON_FACE : SWG_PASSES;
    }
    if (dot(normal, onward) <= rounding) {
        return SWG_AS_IS;
    }

    // Past that, this edge still holds a long body over a gentle crest, and a point that is driven
    // into the corner and would come out sooner through this face than through the neighbour's.
    wide beyond = times(perp(onward), end ? -1 : 1);
    double tie = rounding * norm(minus(ends[1], ends[0]));
    bool is_nearer = lowest(other, ends[end], face) + tie >= lowest(other, ends[end], beyond);
    return in_front && (facing > 0.95 || is_nearer) ? SWG_ON_FACE : SWG_PASSES;
}
