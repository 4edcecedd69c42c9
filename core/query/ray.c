// Ray queries. The forest and the tile maps give candidates roughly nearest first, and each is
// tested exactly. When only the nearest hit is wanted, each hit lowers the reach, and the walk
// skips all that is further.
#include "query/seams.h"

#include "forest/forest_walk.h"
#include "geometry/ray.h"
#include "query/index.h"
#include "world/call.h"
#include "world/piece.h"

#include <float.h>
#include <string.h>

static inline sw_result check_ray(const sw_world *world, sw_ray ray)
{
    // One quick test passes every good ray. NaN fails each comparison.
    float limit = SWI_QUERY_BOUNDS * world->meter;
    if (swg_is_within(ray.origin, limit) && ray.distance >= 0 && isfinite(ray.direction.x) &&
        isfinite(ray.direction.y)) {
        return SW_OK;
    }
    SWI_TRY(swi_check_vec2("origin", ray.origin, limit));
    SWI_TRY(swi_check_vec2("direction", ray.direction, FLT_MAX));
    return swi_check_range("distance", ray.distance, 0, INFINITY);
}

// `ray` is checked. It is normalized in doubles, where the square of any float neither overflows
// nor underflows.
static inline void aim(swi_search *search, sw_ray ray)
{
    dvec2 path = to_double(ray.direction);
    double length = norm(path);
    search->origin = ray.origin;
    search->direction =
        length == 0 ? sw_v2(1, 0) : sw_v2((float)(path.x / length), (float)(path.y / length));
    search->reach = length == 0 ? 0 : swg_min(ray.distance, SWI_BEYOND);
}

sw_result swi_search_aim(swi_search *search, sw_ray ray)
{
    SWI_TRY(check_ray(search->world, ray));
    aim(search, ray);
    return SW_OK;
}

// A ray that starts inside a shape misses it. swg_ray() knows only the one part, so this checks the
// shape's other parts, and corrects the normal if the hit is on a corner between parts.
static bool confirm_with_siblings(const swi_search *search, const swi_found *part, sw_hit *hit)
{
    uint32_t kind = part->primitive->kind;
    if (kind == SW_PRIMITIVE_EDGE || swg_is_unbounded(kind)) {
        return true;
    }
    swi_correct_normal(search, part, hit);
    return !swi_is_within(search, part, search->origin, 0, false);
}

static bool test_ray(const swi_search *search, const swi_found *part, sw_hit *hit)
{
    swg_hit impact;
    if (!swg_ray(part->primitive, swi_found_pose(search->world, part), search->origin,
                 swg_scale(search->direction, SWI_BEYOND), &impact)) {
        return false;
    }
    hit->point = impact.point;
    hit->normal = impact.normal;
    hit->distance = impact.fraction * SWI_BEYOND;
    return hit->distance <= search->reach &&
           (!swi_has_siblings(search->world, part) || confirm_with_siblings(search, part, hit));
}

// ---- The nearest hit, which is what most rays ask for ----

static void test_any_piece(swi_search *search, uint32_t piece, swi_cached_piece cached)
{
    sw_primitive primitive;
    swi_piece_primitive(search->world, piece, &primitive);
    swi_keep_nearest(search, &(swi_found){cached.shape, cached.body, piece, {0, 0}, &primitive});
}

// Cache misses are much of a ray's cost, so the records are prefetched first and read last. A
// circle centred on its body is tested from the index's own copy.
ALWAYS_INLINE bool test_piece(void *context, uint32_t piece, const sw_aabb *box)
{
    swi_search *search = context;
    const sw_world *world = search->world;
    swi_cached_piece cached = world->index->cached.items[piece];
    if (swi_line_misses_circle(box, search->origin, search->direction, 0) && cached.is_circle) {
        return true;
    }
    swi_prefetch_records(world, cached);
    if (cached.radius == 0) {
        test_any_piece(search, piece, cached);
        return true;
    }

    swg_hit hit;
    if (!swg_ray_disc(cached.center, cached.radius, search->origin,
                      swg_scale(search->direction, SWI_BEYOND), &hit)) {
        return true;
    }
    float distance = hit.fraction * SWI_BEYOND;
    swi_found found = {cached.shape, cached.body, piece, {0, 0}, NULL};
    if (distance == search->reach) {
        // Perhaps a tie, which the general path settles.
        test_any_piece(search, piece, cached);
    } else if (distance < search->reach && swi_search_admits(search, &found)) {
        search->nearest->point = hit.point;
        search->nearest->normal = hit.normal;
        search->nearest->distance = search->reach = distance;
        swi_hit_identify(world, &found, search->nearest);
    }
    return true;
}

#ifdef SWI_AVX2
SWI_AVX2 static void test_pieces_avx2(swi_search *search, const swi_forest *forest)
{
    swi_forest_ray_avx2(forest, search->origin, search->direction, &search->reach, test_piece,
                        search);
}
#endif

static void test_pieces(swi_search *search, const swi_forest *forest)
{
    sw_vec2 origin = search->origin;
    swi_forest_along_inline(forest, (sw_aabb){origin, origin}, search->direction, &search->reach,
                            test_piece, search);
}

// `ray` is checked.
ALWAYS_INLINE void trace_nearest(swi_search *search, const sw_ray *ray, sw_hit *out)
{
    const sw_world *world = search->world;
    aim(search, *ray);
    search->nearest = out;
    *out = (sw_hit){0};
    if (search->reach == 0) {
        return;
    }
    void (*walk)(swi_search *, const swi_forest *) = test_pieces;
#ifdef SWI_AVX2
    walk = __builtin_cpu_supports("avx2") ? test_pieces_avx2 : walk;
#endif
    walk(search, swi_index_current(world));
    if (swi_has_tilemaps(world)) {
        swi_tiles_along(world, (sw_aabb){ray->origin, ray->origin}, search->direction,
                        &search->reach, swi_keep_nearest, search);
    }
}

static sw_result query_ray(const sw_world *world, const sw_ray *ray, const sw_query_filter *filter,
                           sw_hit *out, size_t out_size)
{
    swi_search search;
    SWI_TRY(swi_search_start(world, filter, test_ray, &search));
    SWI_TRY(check_ray(world, *ray));

    // Write straight to `out` if possible: copying the hit would stall until its records arrive
    // from memory. Not with an ignore list, though, which may point at the previous hit's body in
    // `*out`.
    sw_hit hit;
    bool fits = out && out_size == sizeof hit && search.filter.ignore.count == 0;
    trace_nearest(&search, ray, fits ? out : &hit);
    return fits ? SW_OK : swi_write_sized(out, out_size, &hit, sizeof hit);
}

sw_result sw_query_ray(const sw_world *world, sw_ray ray, const sw_query_filter *filter,
                       sw_hit *out, size_t out_size)
{
    SWI_RETURN_CALL(world, query_ray(world, &ray, filter, out, out_size));
}

// Only a hit has flags.
static bool stop_at_first(void *context, const swi_found *found)
{
    const swi_search *search = context;
    return !swi_search_part(search, found, search->nearest);
}

static sw_result query_any(const sw_world *world, sw_ray ray, const sw_query_filter *filter,
                           bool *out)
{
    swi_search search;
    SWI_TRY(swi_search_start(world, filter, test_ray, &search));
    SWI_TRY(swi_search_aim(&search, ray));
    SWI_TRY(swi_check_pointer("out", out));
    search.nearest = &(sw_hit){0};
    swi_search_box(&search, (sw_aabb){ray.origin, ray.origin}, stop_at_first, &search);
    *out = search.nearest->flags != 0;
    return SW_OK;
}

sw_result sw_query_ray_any(const sw_world *world, sw_ray ray, const sw_query_filter *filter,
                           bool *out)
{
    SWI_RETURN_CALL(world, query_any(world, ray, filter, out));
}

static sw_result query_all(const sw_world *world, sw_ray ray, const sw_query_filter *filter,
                           sw_buffer out, uint32_t *count)
{
    swi_search search;
    SWI_TRY(swi_search_start(world, filter, test_ray, &search));
    SWI_TRY(swi_search_aim(&search, ray));
    return swi_search_all(&search, (sw_aabb){ray.origin, ray.origin}, out, count);
}

sw_result sw_query_ray_all(const sw_world *world, sw_ray ray, const sw_query_filter *filter,
                           sw_buffer out, uint32_t *count)
{
    SWI_RETURN_CALL(world, query_all(world, ray, filter, out, count));
}

static sw_ray ray_at(sw_span rays, uint32_t index)
{
    sw_ray ray;
    memcpy(&ray, sw_span_at(rays, index), sizeof ray);
    return ray;
}

static sw_result check_batch(const sw_world *world, sw_span rays, sw_buffer out)
{
    SWI_TRY(swi_check_span("rays", rays, sizeof(sw_ray)));
    SWI_TRY(swi_check_buffer(out, SWI_HIT_V1, &rays.count));
    if (out.capacity < rays.count) {
        return sw_fail(SW_ERR_INVALID,
                       "there are %u rays and room for %u hits; give room for one hit for each ray",
                       rays.count, out.capacity);
    }
    for (uint32_t i = 0; i < rays.count; i++) {
        if (check_ray(world, ray_at(rays, i)) != SW_OK) {
            return sw_fail(SW_ERR_INVALID, "ray %u: %s", i, sw_last_error());
        }
    }
    return SW_OK;
}

static sw_result query_batch(const sw_world *world, sw_span rays, const sw_query_filter *filter,
                             sw_buffer out)
{
    swi_search search;
    SWI_TRY(swi_search_start(world, filter, test_ray, &search));
    SWI_TRY(check_batch(world, rays, out));
    for (uint32_t i = 0; i < rays.count; i++) {
        sw_ray ray = ray_at(rays, i);
        sw_hit hit;
        trace_nearest(&search, &ray, &hit);
        swi_buffer_write(out, i, &hit, sizeof hit);
    }
    return SW_OK;
}

sw_result sw_query_rays(const sw_world *world, sw_span rays, const sw_query_filter *filter,
                        sw_buffer out)
{
    SWI_RETURN_CALL(world, query_batch(world, rays, filter, out));
}
