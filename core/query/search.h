// Private to `core/query`.
//
// What the public queries share. Each has three stages: a look-up from nearby.h that finds
// candidates, an exact test of one candidate, and a visitor that keeps the nearest hit or all hits.
#ifndef SWI_SEARCH_H
#define SWI_SEARCH_H

#include "query/nearby.h"

/// How far from the origin a query may start, in metres.
#define SWI_QUERY_BOUNDS 1e9f

/// The length at which every ray and cast is tested, so that a query's own distance cannot change a
/// bit of its hit. It is further than anything in a world. As a power of two, it scales a
/// direction, and the fraction that comes back, without rounding.
#define SWI_BEYOND 0x1p56f

typedef struct swi_search swi_search;

/// Whether the query finds this part. If so it sets the point, normal and distance of `*hit`.
typedef bool swi_test_fn(const swi_search *search, const swi_found *part, sw_hit *hit);

/// A query that has more data puts it after this, in a struct that starts with it.
struct swi_search {
    const sw_world *world;
    sw_query_filter filter;
    swi_test_fn *test;
    sw_vec2 origin;    ///< The point, or where the ray or the volume starts.
    sw_vec2 direction; ///< Of length 1 for a ray or a cast, and otherwise zero.
    float reach;       ///< No hit is further.
    sw_hit *nearest;   ///< The nearest hit so far, in a query that wants only that. It starts zero.
};

/// Checks the filter, which may be NULL.
sw_result swi_search_start(const sw_world *world, const sw_query_filter *filter, swi_test_fn *test,
                           swi_search *out);

bool swi_search_ignores(const swi_search *search, uint32_t body);

/// Whether the filter lets the query find this part.
static inline bool swi_search_admits(const swi_search *search, const swi_found *part)
{
    const swi_shape *shape = swi_shape_at(search->world, part->shape);
    return (shape->filter.layers & search->filter.mask) &&
           (!(shape->flags & SW_SHAPE_TRIGGER) || (search->filter.flags & SW_QUERY_TRIGGERS)) &&
           (search->filter.ignore.count == 0 || !swi_search_ignores(search, part->body));
}

/// Applies the filter and the test, and fills all of `*hit`.
bool swi_search_part(const swi_search *search, const swi_found *part, sw_hit *hit);

/// Whether the part's shape, or cell, may have other parts. An only piece is its own `previous`.
static inline bool swi_has_siblings(const sw_world *world, const swi_found *part)
{
    return part->piece == SWI_NONE ||
           swi_piece_at(world, part->piece)->link.previous != part->piece;
}

/// Replaces `*kept` if it is a miss, or if `hit` comes before it in the order of results.
void swi_keep_first(sw_hit *kept, const sw_hit *hit);

/// A visitor whose context is a search. It keeps the first hit in `*nearest`, and lowers the reach.
swi_found_fn swi_keep_nearest;

/// Visits the candidates that `box` meets: at rest, or as it moves in the search's direction.
void swi_search_box(const swi_search *search, sw_aabb box, swi_found_fn *visit, void *context);

/// Checks the buffer, and fills it with the earliest hits among those candidates, one for each
/// shape or cell, or for each body if the filter says so. `*count` includes those that do not fit.
sw_result swi_search_all(const swi_search *search, sw_aabb box, sw_buffer out, uint32_t *count);

/// Checks a ray, and gives the search its origin, direction and reach. A zero direction becomes a
/// reach of 0.
sw_result swi_search_aim(swi_search *search, sw_ray ray);

#endif
