// Hulls: the one form in which circles, capsules, edges, boxes and polygons are compared.
//
// A hull is a convex core (a point, a segment or a polygon) and everything within a radius of it.
// Two hulls are compared in the frame of the first, A, and in double, so that no precision is lost
// far from the origin, or between a small shape and a long one.
#ifndef SWG_HULL_H
#define SWG_HULL_H

#include "geometry/geometry.h"
#include "geometry/vec_double.h"

#include <assert.h>

/// Side i runs from point i to the next, and has the outward normal i. A segment has two sides, one
/// each way.
typedef struct swg_hull {
    uint32_t count;
    double radius;
    dvec2 points[SW_PRIMITIVE_MAX_POINTS];
    dvec2 normals[SW_PRIMITIVE_MAX_POINTS];
} swg_hull;

static inline uint32_t corner_count(const sw_primitive *primitive)
{
    assert(primitive->kind <= SW_PRIMITIVE_RING);
    if (swg_is_polygon(primitive)) {
        assert(primitive->count <= SW_PRIMITIVE_MAX_POINTS);
        return primitive->count > 3 ? primitive->count : 3;
    }
    return primitive->kind == SW_PRIMITIVE_CAPSULE || primitive->kind == SW_PRIMITIVE_EDGE ? 2 : 1;
}

static inline uint32_t corner_after(const swg_hull *hull, uint32_t corner)
{
    assert(corner < hull->count);
    return corner + 1 < hull->count ? corner + 1 : 0;
}

/// A point has none.
static inline uint32_t side_count(const swg_hull *hull)
{
    return hull->count > 1 ? hull->count : 0;
}

/// The least height of the core's corners above `base`, along `axis`.
static inline double min_height(const swg_hull *hull, dvec2 base, dvec2 axis)
{
    double least = dot(hull->points[0], axis);
    for (uint32_t i = 1; i < hull->count; i++) {
        least = lesser(least, dot(hull->points[i], axis));
    }
    return least - dot(base, axis);
}

/// A primitive's hull in its own frame. For a plane or ring, only its point and radius.
void swg_hull_make(const sw_primitive *primitive, swg_hull *out);

/// The same for a primitive at `pose`, as seen from `frame`.
void swg_hull_place(const sw_primitive *primitive, sw_pose pose, sw_pose frame, swg_hull *out);

/// The support point: the corner that lies furthest along `direction`.
uint32_t swg_hull_support(const swg_hull *hull, dvec2 direction);

/// A side of one hull, and how far the other's core lies outside it.
typedef struct swg_side {
    double separation; ///< -INFINITY if the hull has no sides.
    uint32_t index;
} swg_side;

/// The separating axis test over the sides of `hull`: the one that `other` lies furthest outside.
swg_side swg_hull_max_separation(const swg_hull *hull, const swg_hull *other);

typedef struct swg_hull_gap {
    double distance; ///< Between the surfaces; negative is the depth of overlap.
    dvec2 normal;    ///< From A to B.
} swg_hull_gap;

/// The signed distance between two hulls.
swg_hull_gap swg_hulls_gap(const swg_hull *a, const swg_hull *b);

/// One point for a contact along `normal`: midway between the hulls and, where two sides face each
/// other, in the middle of their common stretch.
dvec2 swg_hulls_contact_point(const swg_hull *a, const swg_hull *b, dvec2 normal);

/// The gap from a plane or ring to a disc.
swg_hull_gap swg_surface_gap(const sw_primitive *surface, dvec2 point, double radius);

/// What an edge does with a contact, given its neighbours in its chain.
typedef enum swg_verdict {
    SWG_SKIP,  ///< No contact: it comes from behind, or belongs to a neighbour.
    SWG_ADMIT, ///< Keep its normal: it is on the edge's face, or on a convex corner.
    SWG_SNAP,  ///< Use the edge's own normal: the corner that it met is hidden by a neighbour.
} swg_verdict;

/// `normal` points from the edge to `other`, and both are in the edge's frame.
swg_verdict swg_edge_verdict(const sw_primitive *edge, dvec2 normal, const swg_hull *other);

/// The algorithms want an edge, plane or ring as A. True if the pair must be swapped for that.
static inline bool swg_must_swap(const sw_primitive *a, const sw_primitive *b)
{
    return b->kind >= SW_PRIMITIVE_EDGE && b->kind > a->kind;
}

#endif
