// Rays, casts and overlaps. The core answers them, so they are the same on every provider.
//
// They are always current, allocate nothing, and never alter the simulation. Each result is one
// shape, or one cell of a tile map. A list fills the caller's buffer in order, as far as it goes,
// and `*count` is the full number. Ties go by the shapes' ids, and then by row and column.
#ifndef SWIVEL_QUERY_H
#define SWIVEL_QUERY_H

#include <swivel/shape.h>

SW_BEGIN_DECLS

enum {
    SW_QUERY_TRIGGERS = 1 << 0, ///< Finds triggers too.
    /// A list has one result for each body: the first that it would have had.
    SW_QUERY_PER_BODY = 1 << 1,
    /// Overlaps give a point, a normal, and their depth as a negative distance, deepest first.
    SW_QUERY_DEPTH = 1 << 2,
};

/// What a query may find. Start from sw_query_filter_default(); NULL stands for that.
typedef struct sw_query_filter {
    uint32_t struct_size;
    uint32_t flags;
    uint64_t mask;  ///< Finds shapes on any of these layers. Default SW_ALL_LAYERS.
    sw_span ignore; ///< Of sw_body_id. Handles that name nothing are allowed.
} sw_query_filter;

/// Writes defaults into at most `size` bytes. [any-thread]
SW_API void sw_query_filter_init(sw_query_filter *filter, size_t size);

static inline sw_query_filter sw_query_filter_default(void)
{
    sw_query_filter filter;
    sw_query_filter_init(&filter, sizeof filter);
    return filter;
}

/// Frozen.
typedef struct sw_ray {
    sw_vec2 origin;
    sw_vec2 direction; ///< Of any length; zero misses.
    float distance;    ///< How far it reaches: 0 misses, and INFINITY is allowed.
} sw_ray;

static inline sw_ray sw_ray_make(sw_vec2 origin, sw_vec2 direction, float distance)
{
    sw_ray ray = {origin, direction, distance};
    return ray;
}

enum {
    SW_HIT_FOUND = 1 << 0,
    SW_HIT_HAS_CELL = 1 << 1, ///< The body is a tile map, and the shape is the cell's kind.
    SW_HIT_TRIGGER = 1 << 2,
};

/// What a query found. A miss is all zero, so `if (hit.flags)` tests for a hit.
typedef struct sw_hit {
    sw_body_id body;
    sw_shape_id shape;
    uint64_t body_data, shape_data; ///< User data.
    /// On the shape found. Without SW_QUERY_DEPTH, overlaps leave these three zero.
    sw_vec2 point;
    sw_vec2 normal; ///< Out of the shape found, of length 1.
    float distance; ///< Along the ray, or from the point asked about.
    uint32_t flags;
    sw_cell cell;
} sw_hit;

/// The first thing on a ray. A ray skips a shape or cell that it starts inside, and passes a chain
/// from behind. One-way shapes stop it from every side. [reads]
SW_API sw_result sw_query_ray(const sw_world *world, sw_ray ray, const sw_query_filter *filter,
                              sw_hit *out, size_t out_size);

/// Whether anything is on a ray: the quickest test for a line of sight. [reads]
SW_API sw_result sw_query_ray_any(const sw_world *world, sw_ray ray, const sw_query_filter *filter,
                                  bool *out);

/// Fills `out` with an sw_hit for everything on a ray, nearest first. [reads]
SW_API sw_result sw_query_ray_all(const sw_world *world, sw_ray ray, const sw_query_filter *filter,
                                  sw_buffer out, uint32_t *count);

/// sw_query_ray() for a span of sw_ray. `out` has room for an sw_hit for each. [reads]
SW_API sw_result sw_query_rays(const sw_world *world, sw_span rays, const sw_query_filter *filter,
                               sw_buffer out);

/// The first thing that `geometry` touches as its origin moves along `path`. What it touches at the
/// start is hit, at distance 0, only if the path goes deeper into it. Chains, loops, planes and
/// rings cannot be cast. [reads]
SW_API sw_result sw_query_cast(const sw_world *world, const sw_geometry *geometry, sw_ray path,
                               const sw_query_filter *filter, sw_hit *out, size_t out_size);

/// Fills `out` with an sw_hit for everything that the geometry would run into if nothing stopped
/// it, nearest first. [reads]
SW_API sw_result sw_query_cast_all(const sw_world *world, const sw_geometry *geometry, sw_ray path,
                                   const sw_query_filter *filter, sw_buffer out, uint32_t *count);

/// These fill `out` with an sw_hit for everything that overlaps, in the order of ids. Shapes that
/// only touch do not overlap. A geometry is placed with its origin at `position`. [reads]
SW_API sw_result sw_query_point(const sw_world *world, sw_vec2 point, const sw_query_filter *filter,
                                sw_buffer out, uint32_t *count);
SW_API sw_result sw_query_aabb(const sw_world *world, sw_aabb box, const sw_query_filter *filter,
                               sw_buffer out, uint32_t *count);
SW_API sw_result sw_query_overlap(const sw_world *world, const sw_geometry *geometry,
                                  sw_vec2 position, const sw_query_filter *filter, sw_buffer out,
                                  uint32_t *count);

/// The nearest point of any shape within `reach` of `point`; INFINITY is allowed. Inside a shape,
/// that is `point` itself, at distance 0. [reads]
SW_API sw_result sw_query_closest(const sw_world *world, sw_vec2 point, float reach,
                                  const sw_query_filter *filter, sw_hit *out, size_t out_size);

/// The point of `b` that is nearest to `a`, and their distance, which is negative if they overlap.
/// The nearest point of `a` is point + distance·normal. One of them may be a tile kind. It is a
/// miss if either is disabled, or is a kind with no cells. [reads]
SW_API sw_result sw_query_distance(const sw_world *world, sw_shape_id a, sw_shape_id b, sw_hit *out,
                                   size_t out_size);

/// The tightest box round a shape, in world space. A plane or a ring gives ±INFINITY, and a tile
/// kind a box round its whole map. [reads]
SW_API sw_result sw_shape_get_bounds(const sw_world *world, sw_shape_id shape, sw_aabb *out);

/// The same for all of a body's shapes that are not disabled; with none, its position. [reads]
SW_API sw_result sw_body_get_bounds(const sw_world *world, sw_body_id body, sw_aabb *out);

SW_END_DECLS
#endif
