// Queries about a point: what it is in, and what is nearest to it.
#include "query/depth.h"
#include "query/seams.h"

#include "world/call.h"

// In metres. It is more than swi_rounding_at() gives anywhere in the world, so that the look-up
// finds every part that the point may be on.
#define POINT_MARGIN (4 * SWI_SLOP)

// In metres. It is over twice swi_rounding_at() within the 2 km in which accuracy holds.
#define SPECK_RADIUS 0.001f

static sw_result start_point_search(const sw_world *world, sw_vec2 point,
                                    const sw_query_filter *filter, swi_test_fn *test,
                                    swi_search *out)
{
    SWI_TRY(swi_search_start(world, filter, test, out));
    out->origin = point;
    return swi_check_vec2("the point", point, SWI_QUERY_BOUNDS * world->meter);
}

// A point on a part's outline is outside, unless that is a seam.
static bool test_inside(const swi_search *search, const swi_found *part, sw_hit *hit)
{
    (void)hit;
    const sw_world *world = search->world;
    sw_vec2 point = search->origin;
    float rounding = swi_rounding_at(world, part, point);
    float distance = swg_point_distance(part->primitive, swi_found_pose(world, part), point);
    if (distance < -rounding || distance > 0.5f * rounding) {
        return distance < 0;
    }
    return swi_has_siblings(world, part) && swi_is_within(search, part, point, rounding, true);
}

typedef struct point_search {
    swi_search base;
    swi_volume speck;
} point_search;

// A point on a seam overlaps neither part, so a speck round it is measured instead.
static bool test_depth(const swi_search *search, const swi_found *part, sw_hit *hit)
{
    const swi_volume *speck = &((const point_search *)search)->speck;
    if (!test_inside(search, part, hit)) {
        return false;
    }
    swi_measure_depth(search, speck, part, hit);
    hit->distance = swg_min(hit->distance + speck->plan->single.radius, 0);
    return true;
}

static sw_result list_with_depth(const swi_search *plain, sw_aabb box, sw_buffer out,
                                 uint32_t *count)
{
    float radius = SPECK_RADIUS * plain->world->meter;
    swg_plan plan = {.single = {.kind = SW_PRIMITIVE_CIRCLE, .count = 1, .radius = radius}};
    point_search search = {*plain,
                           {.plan = &plan,
                            .pose = swg_pose_at(plain->origin),
                            .bounds = box,
                            .solids = &(swi_solid_contacts){.solid.flags = 0}}};
    search.base.test = test_depth;
    return swi_search_all(&search.base, box, out, count);
}

static sw_result query_point(const sw_world *world, sw_vec2 point, const sw_query_filter *filter,
                             sw_buffer out, uint32_t *count)
{
    swi_search search;
    SWI_TRY(start_point_search(world, point, filter, test_inside, &search));
    sw_aabb box = swg_aabb_grow((sw_aabb){point, point}, POINT_MARGIN * world->meter);
    return search.filter.flags & SW_QUERY_DEPTH ? list_with_depth(&search, box, out, count)
                                                : swi_search_all(&search, box, out, count);
}

sw_result sw_query_point(const sw_world *world, sw_vec2 point, const sw_query_filter *filter,
                         sw_buffer out, uint32_t *count)
{
    SWI_RETURN_CALL(world, query_point(world, point, filter, out, count));
}

static bool test_closest(const swi_search *search, const swi_found *part, sw_hit *hit)
{
    static const sw_primitive dot = {.kind = SW_PRIMITIVE_CIRCLE, .count = 1};
    sw_vec2 point = search->origin;
    swg_gap gap = swg_distance(part->primitive, swi_found_pose(search->world, part), &dot,
                               swg_pose_at(point));
    hit->distance = swg_max(gap.distance, 0);
    hit->normal = gap.normal;
    hit->point = swg_add_scaled(point, gap.normal, -hit->distance);
    return true;
}

static sw_result query_closest(const sw_world *world, sw_vec2 point, float reach,
                               const sw_query_filter *filter, sw_hit *out, size_t out_size)
{
    swi_search search;
    SWI_TRY(start_point_search(world, point, filter, test_closest, &search));
    SWI_TRY(swi_check_range("reach", reach, 0, INFINITY));
    search.reach = swg_min(fabsf(reach), SWI_BEYOND);
    search.nearest = &(sw_hit){0};
    swi_visit_near(world, point, &search.reach, swi_keep_nearest, &search);
    return swi_write_sized(out, out_size, search.nearest, sizeof(sw_hit));
}

sw_result sw_query_closest(const sw_world *world, sw_vec2 point, float reach,
                           const sw_query_filter *filter, sw_hit *out, size_t out_size)
{
    SWI_RETURN_CALL(world, query_closest(world, point, reach, filter, out, out_size));
}
