// Shapes: geometry, material and filter.
#ifndef SWIVEL_SHAPE_H
#define SWIVEL_SHAPE_H

#include <swivel/base.h>

SW_BEGIN_DECLS

enum {
    SW_GEOMETRY_CIRCLE = 0,
    SW_GEOMETRY_BOX = 1,
    SW_GEOMETRY_CAPSULE = 2,
    SW_GEOMETRY_POLYGON = 3,
    SW_GEOMETRY_SEGMENT = 4,
    SW_GEOMETRY_CHAIN = 5,
    SW_GEOMETRY_LOOP = 6,
    SW_GEOMETRY_PLANE = 7,
    SW_GEOMETRY_RING = 8,
    SW_GEOMETRY_TILES = 9, ///< Read back from a tile kind; never given.
    SW_GEOMETRY_ROUNDED_BOX = 10,
    SW_GEOMETRY_ROUNDED_POLYGON = 11,
    SW_GEOMETRY_HULL = 12,
};

/// Make one with sw_circle(), sw_box() and the rest. A point p of it lies at
/// scale·(offset + p turned by rotation) in the body's frame. Frozen.
typedef struct sw_geometry {
    uint32_t type;
    float radius; ///< Of a circle, capsule, ring, hull or rounded type. Otherwise it must be 0.
    sw_vec2 a, b; ///< A capsule's or segment's ends. `a` is also a box's size or a plane's normal.
    sw_vec2 offset;
    float rotation;
    sw_vec2 scale; ///< Negative mirrors. A round shape scaled unevenly becomes a polygon.
    uint32_t point_count;
    const sw_vec2 *points;
} sw_geometry;

static inline sw_geometry sw_geometry_make(uint32_t type, float radius, sw_vec2 a, sw_vec2 b,
                                           const sw_vec2 *points, uint32_t point_count)
{
    sw_geometry geometry = {type, radius, a, b, {0, 0}, 0, {1, 1}, point_count, points};
    return geometry;
}

static inline sw_geometry sw_circle(float radius)
{
    return sw_geometry_make(SW_GEOMETRY_CIRCLE, radius, sw_v2(0, 0), sw_v2(0, 0), NULL, 0);
}

static inline sw_geometry sw_box(float width, float height)
{
    return sw_geometry_make(SW_GEOMETRY_BOX, 0, sw_v2(width, height), sw_v2(0, 0), NULL, 0);
}

static inline sw_geometry sw_capsule(sw_vec2 a, sw_vec2 b, float radius)
{
    return sw_geometry_make(SW_GEOMETRY_CAPSULE, radius, a, b, NULL, 0);
}

/// Convex or concave, in either winding, but not crossing itself.
static inline sw_geometry sw_polygon(const sw_vec2 *points, uint32_t count)
{
    return sw_geometry_make(SW_GEOMETRY_POLYGON, 0, sw_v2(0, 0), sw_v2(0, 0), points, count);
}

/// A box or a polygon that is grown by `radius` all round.
static inline sw_geometry sw_rounded_box(float width, float height, float radius)
{
    return sw_geometry_make(SW_GEOMETRY_ROUNDED_BOX, radius, sw_v2(width, height), sw_v2(0, 0),
                            NULL, 0);
}

static inline sw_geometry sw_rounded_polygon(const sw_vec2 *points, uint32_t count, float radius)
{
    return sw_geometry_make(SW_GEOMETRY_ROUNDED_POLYGON, radius, sw_v2(0, 0), sw_v2(0, 0), points,
                            count);
}

/// The convex hull of points in any order, grown by `radius`, which may be 0. With a radius, they
/// may be one point or lie in a line.
static inline sw_geometry sw_hull(const sw_vec2 *points, uint32_t count, float radius)
{
    return sw_geometry_make(SW_GEOMETRY_HULL, radius, sw_v2(0, 0), sw_v2(0, 0), points, count);
}

/// Solid from both sides, and without mass.
static inline sw_geometry sw_segment(sw_vec2 a, sw_vec2 b)
{
    return sw_geometry_make(SW_GEOMETRY_SEGMENT, 0, a, b, NULL, 0);
}

/// One-sided and seamless, for bodies that are not dynamic. An edge that runs along (x, y) faces
/// (y, -x): with Y down, ground runs left to right.
static inline sw_geometry sw_chain(const sw_vec2 *points, uint32_t count)
{
    return sw_geometry_make(SW_GEOMETRY_CHAIN, 0, sw_v2(0, 0), sw_v2(0, 0), points, count);
}

/// A chain whose last point joins its first.
static inline sw_geometry sw_loop(const sw_vec2 *points, uint32_t count)
{
    return sw_geometry_make(SW_GEOMETRY_LOOP, 0, sw_v2(0, 0), sw_v2(0, 0), points, count);
}

/// Endless, with `normal` toward the free side. For static bodies.
static inline sw_geometry sw_plane(sw_vec2 normal)
{
    return sw_geometry_make(SW_GEOMETRY_PLANE, 0, normal, sw_v2(0, 0), NULL, 0);
}

/// Holds in what is inside the circle; queries find it solid everywhere outside. For static bodies.
static inline sw_geometry sw_ring(float radius)
{
    return sw_geometry_make(SW_GEOMETRY_RING, radius, sw_v2(0, 0), sw_v2(0, 0), NULL, 0);
}

/// Frozen.
typedef struct sw_material {
    float friction;    ///< Default 0.5. By default a pair uses the square root of the product.
    float restitution; ///< Default 0. By default a pair uses the larger.
    float density;     ///< kg/m²; default 1.
    /// A conveyor belt: the surface runs round the shape toward positive angles. With Y down, a
    /// positive speed carries what is on top toward +X.
    float surface_speed;
} sw_material;

/// How two shapes' frictions, or their restitutions, become the pair's. Where the shapes have
/// different rules, the later in this list applies.
enum {
    SW_COMBINE_DEFAULT = 0, ///< As sw_material says.
    SW_COMBINE_AVERAGE = 1,
    SW_COMBINE_MIN = 2,
    SW_COMBINE_MULTIPLY = 3,
    SW_COMBINE_MAX = 4,
};

/// The bit of layer 0 to 63.
#define SW_LAYER(layer) (UINT64_C(1) << (layer))
#define SW_ALL_LAYERS (~UINT64_C(0))

/// Two shapes interact when each one's mask admits one of the other's layers. Frozen.
typedef struct sw_filter {
    uint64_t layers; ///< Default SW_LAYER(0).
    uint64_t mask;   ///< Default SW_ALL_LAYERS.
} sw_filter;

/// On a shape that is no trigger, SW_SHAPE_SEES_TRIGGERS and SW_SHAPE_PLATFORM are ignored.
enum {
    SW_SHAPE_TRIGGER = 1 << 0,       ///< Reports overlaps; has no mass and stops nothing.
    SW_SHAPE_SEES_TRIGGERS = 1 << 1, ///< A trigger that also reports other triggers.
    SW_SHAPE_ONE_WAY = 1 << 2,       ///< Solid only against what comes from `one_way_up`.
    SW_SHAPE_PAIR_EVENTS = 1 << 3,   ///< Its events are per pair of shapes, not of bodies.
    SW_SHAPE_DISABLED = 1 << 4,      ///< Meets nothing, has no mass, and no query finds it.
    SW_SHAPE_PRE_SOLVE = 1 << 5,     ///< The game may veto its contacts: sw_world_set_pre_solve().
    SW_SHAPE_PLATFORM = 1 << 6,      ///< A trigger that carries the top-down characters on it.
};

/// Start from sw_shape_def_default().
typedef struct sw_shape_def {
    uint32_t struct_size;
    uint32_t flags; ///< SW_SHAPE_ flags.
    uint64_t user_data;
    sw_filter filter;
    sw_geometry geometry; ///< Its points are copied.
    sw_material material;
    sw_vec2 one_way_up;     ///< In the body's frame. Default zero: the world's `up`.
    float trigger_interval; ///< Seconds between samples. Default 0: swept, every step.
    uint32_t reserved;
    /// Two shapes of one negative group never meet, and two of one positive group always do,
    /// whatever their filters and the matrix say. Default 0: no group.
    int32_t group;
    /// A torque against rolling, of at most this times the radius times the normal force. A pair
    /// uses the larger resistance and the larger radius. Default 0.
    float rolling_resistance;
    uint32_t friction_combine, restitution_combine; ///< SW_COMBINE_ values.
} sw_shape_def;

/// Writes defaults into at most `size` bytes. [any-thread]
SW_API void sw_shape_def_init(sw_shape_def *def, size_t size);

static inline sw_shape_def sw_shape_def_default(sw_geometry geometry)
{
    sw_shape_def def;
    sw_shape_def_init(&def, sizeof def);
    def.geometry = geometry;
    return def;
}

/// `out` may be NULL; on failure `*out` is zero. [writes]
SW_API sw_result sw_shape_create(sw_world *world, sw_body_id body, const sw_shape_def *def,
                                 sw_shape_id *out);

/// [writes]
SW_API sw_result sw_shape_destroy(sw_world *world, sw_shape_id shape);

/// The shape's body, or zero if the shape does not exist. [reads]
SW_API sw_body_id sw_shape_body(const sw_world *world, sw_shape_id shape);

/// Fills `*out`, which comes from sw_shape_def_default(). Its points are the world's own, valid
/// until the next [writes] call; they may be passed to that call. [reads]
SW_API sw_result sw_shape_get(const sw_world *world, sw_shape_id shape, sw_shape_def *out);

/// Applies what differs from sw_shape_get(). Pairs that still touch raise no events. New points
/// for a long polygon or chain cost, and wake, only what is near the change. [writes]
SW_API sw_result sw_shape_set(sw_world *world, sw_shape_id shape, const sw_shape_def *def);

/// Short forms of sw_shape_set(), which do not read the geometry. [writes]
SW_API sw_result sw_shape_set_filter(sw_world *world, sw_shape_id shape, sw_filter filter);
SW_API sw_result sw_shape_set_user_data(sw_world *world, sw_shape_id shape, uint64_t user_data);

/// Fills `out` with the body's sw_shape_id, oldest first. `*count` is the full number. [reads]
SW_API sw_result sw_body_list_shapes(const sw_world *world, sw_body_id body, sw_buffer out,
                                     uint32_t *count);

SW_END_DECLS
#endif
