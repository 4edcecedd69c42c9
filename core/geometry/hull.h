// What the geometry's own files share. Two primitives are compared in the frame of the first and in
// double, so that nothing is lost far from the origin, or between a small shape and a long one.
#ifndef SWG_HULL_H
#define SWG_HULL_H

#include "geometry/geometry.h"

typedef struct wide {
    double x, y;
} wide;

static inline wide widen(sw_vec2 v)
{
    return (wide){(double)v.x, (double)v.y};
}

/// Adding zero turns a negative zero into a plain one.
static inline sw_vec2 narrow(wide v)
{
    return sw_v2((float)v.x + 0.0f, (float)v.y + 0.0f);
}
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}
static inline double greater(double a, double b)
{
    return a > b ? a : b;
}
static inline wide plus(wide a, wide b)
{
    return (wide){a.x + b.x, a.y + b.y};
}
static inline wide minus(wide a, wide b)
{
    return (wide){a.x - b.x, a.y - b.y};
}
static inline wide times(wide v, double k)
{
    return (wide){v.x * k, v.y * k};
}
static inline wide opposite(wide v)
{
    return (wide){-v.x, -v.y};
}

/// a + k·b
static inline wide along(wide a, wide b, double k)
{
    return (wide){a.x + k * b.x, a.y + k * b.y};
}
static inline double dot(wide a, wide b)
{
    return a.x * b.x + a.y * b.y;
}
static inline double cross(wide a, wide b)
{
    return a.x * b.y - a.y * b.x;
}

/// For a side's normal, the direction in which the side runs.
static inline wide perp(wide v)
{
    return (wide){-v.y, v.x};
}
static inline double norm(wide v)
{
    return sqrt(dot(v, v));
}

/// Zero has no direction, and is given +Y.
static inline wide unit(wide v)
{
    double length = norm(v);
    return length > 0 ? (wide){v.x / length, v.y / length} : (wide){0, 1};
}
static inline wide side_normal(wide from, wide to)
{
    return unit((wide){to.y - from.y, from.x - to.x});
}

/// A rotation is a complex number of length 1.
static inline wide rotor(sw_rot q)
{
    return (wide){(double)q.c, (double)q.s};
}
static inline wide turned(wide q, wide v)
{
    return (wide){q.x * v.x - q.y * v.y, q.y * v.x + q.x * v.y};
}
static inline wide unturned(wide q, wide v)
{
    return (wide){q.x * v.x + q.y * v.y, q.x * v.y - q.y * v.x};
}
static inline wide point_in(sw_pose frame, sw_vec2 point)
{
    return unturned(rotor(frame.rotation), minus(widen(point), widen(frame.position)));
}
static inline sw_vec2 point_out(sw_pose frame, wide point)
{
    return narrow(plus(widen(frame.position), turned(rotor(frame.rotation), point)));
}
static inline sw_vec2 direction_out(sw_pose frame, wide direction)
{
    return narrow(turned(rotor(frame.rotation), direction));
}

/// A point, a segment (with two sides) or a convex polygon, and all within `radius` of that core.
typedef struct swg_hull {
    uint32_t count;
    double radius;
    wide points[SW_PRIMITIVE_MAX_POINTS];
    wide normals[SW_PRIMITIVE_MAX_POINTS];
} swg_hull;

static inline uint32_t corner_after(const swg_hull *hull, uint32_t corner)
{
    return corner + 1 < hull->count ? corner + 1 : 0;
}

/// A point has none.
static inline uint32_t side_count(const swg_hull *hull)
{
    return hull->count > 1 ? hull->count : 0;
}

/// The least height of the core's corners above `base`, along `axis`.
static inline double lowest(const swg_hull *hull, wide base, wide axis)
{
    double least = dot(hull->points[0], axis);
    for (uint32_t i = 1; i < hull->count; i++) {
        least = lesser(least, dot(hull->points[i], axis));
    }
    return least - dot(base, axis);
}

/// In its own frame; and as seen from `frame`, when it is at `pose`.
void swg_hull_make(const sw_primitive *primitive, swg_hull *out);
void swg_hull_place(const sw_primitive *primitive, sw_pose pose, sw_pose frame, swg_hull *out);

/// The corner that lies furthest along `direction`.
uint32_t swg_hull_support(const swg_hull *hull, wide direction);

/// A side of one hull, and how far the other's core lies outside it.
typedef struct swg_side {
    double separation; ///< -INFINITY if the hull has no sides.
    uint32_t index;
} swg_side;

/// The side of `hull` that `other` lies furthest outside.
swg_side swg_hull_best_side(const swg_hull *hull, const swg_hull *other);

typedef struct swg_hull_gap {
    double distance; ///< Between the surfaces; negative is the depth of overlap.
    wide normal;     ///< From A to B.
} swg_hull_gap;

swg_hull_gap swg_hulls_gap(const swg_hull *a, const swg_hull *b);

/// Midway between the surfaces that face along `normal`, at the centre of what they share.
wide swg_hulls_meeting(const swg_hull *a, const swg_hull *b, wide normal);

/// The gap between a plane or ring and one point.
swg_hull_gap swg_surface_gap(const sw_primitive *surface, wide point, double radius);

/// What an edge makes of a contact, given its place in its chain.
typedef enum swg_verdict {
    SWG_PASSES,  ///< It is from behind, or a neighbour's business.
    SWG_AS_IS,   ///< It is on the face, or on a corner that sticks out.
    SWG_ON_FACE, ///< It is at a seam, and only the edge's own normal is true.
} swg_verdict;

/// `normal` points from the edge to `other`, and both are in the edge's frame.
swg_verdict swg_edge_verdict(const sw_primitive *edge, wide normal, const swg_hull *other);

/// Whether a pair must change places, for an edge, plane or ring to come first.
static inline bool swg_must_swap(const sw_primitive *a, const sw_primitive *b)
{
    return b->kind >= SW_PRIMITIVE_EDGE && b->kind > a->kind;
}

#endif
