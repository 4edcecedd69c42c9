// Geometry on primitives. It knows no world and no unit, allocates nothing, and gives the same bits
// everywhere.
//
// A `slop` is the length below which the caller does not care: 5 mm in its units. A "surface" is a
// plane or a ring: a primitive whose solid side has no end. An "edge" is always one link of a
// chain; a polygon has "sides".
//
// A primitive's kind and count must be valid, and that is asserted. Its numbers need not be: a
// damaged snapshot or a diverged body can bring huge or NaN coordinates, or normals and rotations
// that are not of length 1. The results then mean nothing, but every function returns, and stays
// within its arrays. So no assertion here depends on such values.
#ifndef SWG_GEOMETRY_H
#define SWG_GEOMETRY_H

#include "geometry/vec.h"

#include <swivel/provider.h>

SW_BEGIN_DECLS

// ---- Elementary functions ----

/// Exact at 0, and at the floats nearest to the other quarter turns.
sw_rot swg_rot(float angle);
float swg_atan2(float y, float x);
float swg_exp(float x);

static inline float swg_angle(sw_rot rotation)
{
    return swg_atan2(rotation.s, rotation.c);
}

// ---- From a caller's geometry to primitives ----

enum {
    SWG_LONG_OUTLINE = 16, ///< Points. A shorter one is as quickly built again as edited.
    SWG_MAX_POLYGON_POINTS = 4096,
    SWG_MAX_CHAIN_POINTS = 1 << 20
};

/// Whether a geometry of this type has points that bound a solid, as a chain's do not.
static inline bool swg_has_corners(uint32_t type)
{
    return type == SW_GEOMETRY_POLYGON || type == SW_GEOMETRY_ROUNDED_POLYGON ||
           type == SW_GEOMETRY_HULL;
}

static inline bool swg_is_chain(uint32_t type)
{
    return type == SW_GEOMETRY_CHAIN || type == SW_GEOMETRY_LOOP;
}

/// The radius of a rounded box, rounded polygon or hull, before scaling. 0 for the other types.
static inline float swg_growth(const sw_geometry *geometry)
{
    return geometry->type > SW_GEOMETRY_TILES ? geometry->radius : 0;
}

/// Takes one primitive; false stops the caller.
typedef bool swg_emit_fn(void *context, const sw_primitive *primitive);

typedef struct swg_problem {
    char text[200]; ///< The value, the limit and the cure.
} swg_problem;

/// The bytes that swg_decompose() needs for this geometry, whatever is in it.
size_t swg_scratch_size(const sw_geometry *geometry);

/// Checks `geometry`, applies its offset, rotation and scale, cleans and splits it, and emits the
/// primitives. Returns SW_ERR_INVALID or SW_ERR_LIMIT with `*problem` set, before emitting any; or
/// SW_ERR_MEMORY if `emit` stopped it. `meter` is one metre in the geometry's units.
sw_result swg_decompose(const sw_geometry *geometry, float meter, void *scratch, swg_emit_fn *emit,
                        void *context, swg_problem *problem);

/// Enough scratch space for any geometry that has this many points. It is aligned as a float is. A
/// point takes 20 bytes, and a flattened curve has up to 66; decompose.c asserts both.
#define SWG_SCRATCH_FOR(points) ((size_t)20 * ((points) > 66 ? (points) : 66))

/// swg_decompose() in two calls, for a caller that wants the primitives more than once and has
/// nowhere to keep them. A plan refers to the geometry and to the scratch space.
typedef struct swg_plan {
    const sw_geometry *geometry;
    void *scratch;
    uint32_t count; ///< Of an outline's corners, or a chain's distinct points; 0 for `single`.
    float meter;
    bool touches_itself; ///< At a slit, say. Known only of a long outline.
    bool is_grown;       ///< What is planned is the core of a rounded type.
    sw_primitive single; ///< The only primitive. For a chain, its first, second and last points.
} swg_plan;

sw_result swg_plan_make(const sw_geometry *geometry, float meter, void *scratch, swg_plan *out,
                        swg_problem *problem);

/// False if `emit` stopped it.
bool swg_plan_emit(const swg_plan *plan, swg_emit_fn *emit, void *context);

/// For a caller that splits a part of a polygon itself, and must get the same corners and pieces.
typedef struct swg_placement {
    sw_rot rotation;
    sw_vec2 offset, scale;
} swg_placement;

static inline swg_placement swg_placement_of(const sw_geometry *geometry)
{
    return (swg_placement){swg_rot(geometry->rotation), geometry->offset, geometry->scale};
}

sw_vec2 swg_place(const swg_placement *placement, sw_vec2 point);

/// Whether a placed corner is near enough to its body.
bool swg_is_in_reach(const sw_geometry *geometry, sw_vec2 corner, float meter);

/// How near to a line a corner is dropped, in a polygon that reaches this far along either axis.
double swg_collinear_tolerance(float meter, float reach);

bool swg_is_scale_uniform(const sw_geometry *geometry);

/// Emits one piece of a polygon, grown by the geometry's swg_growth(). Growing each piece grows
/// their union, so the results overlap, and together have exactly the shape's outline.
bool swg_emit_rounded(const sw_geometry *geometry, float meter, const sw_primitive *core,
                      swg_emit_fn *emit, void *context);

static inline bool swg_is_unbounded(uint32_t kind)
{
    return kind == SW_PRIMITIVE_PLANE || kind == SW_PRIMITIVE_RING;
}

/// A box is one too.
static inline bool swg_is_polygon(const sw_primitive *primitive)
{
    return primitive->kind == SW_PRIMITIVE_BOX || primitive->kind == SW_PRIMITIVE_POLYGON;
}

/// An edge as a plain segment, which is made in `room`; any other primitive as it is.
static inline const sw_primitive *swg_two_sided(const sw_primitive *primitive, sw_primitive *room)
{
    if (primitive->kind != SW_PRIMITIVE_EDGE) {
        return primitive;
    }
    *room = *primitive;
    room->kind = SW_PRIMITIVE_CAPSULE;
    return room;
}

/// The furthest that a point lies outside any side of a convex polygon, not counting its radius. It
/// is negative inside.
float swg_beyond_sides(const sw_primitive *polygon, sw_vec2 point);

sw_primitive swg_box_primitive(sw_aabb box);
sw_primitive swg_edge_primitive(sw_vec2 before, sw_vec2 a, sw_vec2 b, sw_vec2 after);

/// At density 1. Edges, segments, planes and rings have no area.
typedef struct swg_mass {
    float area;
    sw_vec2 center;
    float gyration; ///< The squared radius of gyration: the inertia about `center`, over the mass.
} swg_mass;

swg_mass swg_primitive_mass(const sw_primitive *primitive);

/// Of a geometry with an swg_growth(), whose primitives overlap and so cannot be summed. It is
/// exact unless the radius closes a gap or swallows a side; then it is too large, but never more
/// than the convex hull's.
swg_mass swg_rounded_mass(const sw_geometry *geometry, float meter);

/// Planes and rings are solid without end, and give ±SWG_ENDLESS, whose square is still a float.
sw_aabb swg_bounds(const sw_primitive *primitive, sw_pose pose);
#define SWG_ENDLESS 1e18f

// ---- Two primitives. At most one is an edge, a plane or a ring, and it may come in either place.

typedef struct swg_gap {
    float distance; ///< Negative is the depth of overlap.
    sw_vec2 normal; ///< From A to B.
    sw_vec2 point;  ///< Midway between the surfaces.
} swg_gap;

/// Edges count as two-sided here.
swg_gap swg_distance(const sw_primitive *a, sw_pose pose_a, const sw_primitive *b, sw_pose pose_b);

/// Of the slop: 0.05 mm, which is the spacing of floats a few hundred metres from the origin.
#define SWG_ROUNDING_SHARE 0.01f

/// The depth up to which shapes at these positions count as touching, and not as overlapping. It
/// grows with the spacing of floats, far from the origin.
static inline float swg_touch_tolerance(sw_vec2 a, sw_vec2 b, float slop)
{
    return SWG_ROUNDING_SHARE * slop +
           (float)SWG_FLOAT_SPACING * swg_max(swg_max_norm(a), swg_max_norm(b));
}

/// Whether they are deeper in each other than swg_touch_tolerance().
bool swg_overlap(const sw_primitive *a, sw_pose pose_a, const sw_primitive *b, sw_pose pose_b,
                 float slop);

/// Negative inside.
float swg_point_distance(const sw_primitive *primitive, sw_pose pose, sw_vec2 point);

typedef struct swg_manifold {
    uint32_t count; ///< 0 to 2.
    sw_vec2 normal; ///< From A to B.
    struct {
        sw_vec2 offset; ///< Midway between the surfaces, from A's origin, along the world's axes.
        float separation;
        uint32_t feature; ///< The same from step to step while the same corner and side meet.
    } points[2];
} swg_manifold;

/// The contact points whose separation is at most `margin`. An edge is one-sided, and its ghost
/// vertices keep shapes from catching where it meets its neighbours.
swg_manifold swg_collide(const sw_primitive *a, sw_pose pose_a, const sw_primitive *b,
                         sw_pose pose_b, float margin, float slop);

typedef struct swg_hit {
    float fraction; ///< Of the translation.
    sw_vec2 point;
    sw_vec2 normal; ///< Out of the target.
} swg_hit;

/// Misses when it starts inside, and when it meets an edge from behind.
bool swg_ray(const sw_primitive *target, sw_pose pose, sw_vec2 origin, sw_vec2 translation,
             swg_hit *out);

/// When `mover` first touches `target`. If they touch or overlap at the start, it is a hit at 0
/// only when the translation goes deeper. Misses an edge from behind, and a target that the line
/// of the path grazes by no more than swg_touch_tolerance().
bool swg_cast(const sw_primitive *target, sw_pose target_pose, const sw_primitive *mover,
              sw_pose mover_pose, sw_vec2 translation, float slop, swg_hit *out);

/// A body's path: `center` (in its frame) goes in a straight line while it turns the short way.
typedef struct swg_sweep {
    sw_pose from, to;
    sw_vec2 center;
} swg_sweep;

sw_pose swg_sweep_pose(const swg_sweep *sweep, float fraction);

/// As swg_cast() for two turning bodies: when they first come to `distance`, which may be negative.
bool swg_time_of_impact(const sw_primitive *target, const swg_sweep *target_sweep,
                        const sw_primitive *mover, const swg_sweep *mover_sweep, float distance,
                        float slop, swg_hit *out);

SW_END_DECLS
#endif
