// Overlaps and casts of a caller's geometry, which is the "volume".
//
// The volume is split into convex primitives. Its bounds, at rest or moving, find the candidates,
// and each candidate is tested against each primitive. A cast of the whole first touches when the
// first of its primitives does, so the least distance is the answer.
#include "query/index.h"
#include "query/joins.h"
#include "query/seams.h"

#include "world/call.h"
#include "world/radius.h"

enum {
    // Queries do not allocate, so a polygon is split on the stack. Only one with more points than
    // this pays for the largest frame, of 80 KiB.
    USUAL_POINTS = 128
};

typedef struct volume_search {
    swi_search base;
    swg_plan plan;
    sw_aabb bounds;
    sw_buffer out; ///< These two are for an overlap.
    uint32_t *count;
} volume_search;

// Tests one part of the world against each primitive of the volume. The plan emits those again for
// every part, since there is nowhere to keep them.
typedef struct part_test {
    const swi_search *search;
    const swi_found *part;
    sw_pose pose, target_pose;
    sw_hit *hit;
    bool found;
} part_test;

static bool overlap_primitive(void *context, const sw_primitive *primitive)
{
    part_test *test = context;
    test->found = swg_overlap(primitive, test->pose, test->part->primitive, test->target_pose,
                              SWI_SLOP * test->search->world->meter);
    return !test->found;
}

static bool stops_volume(const void *search, const swi_found *neighbor, swi_cover cover)
{
    (void)cover;
    return swi_search_admits(search, neighbor);
}

// Whether the hit is on the surface, and neither on a seam in the part's solid nor on a join with
// another. It may get a truer normal.
static bool confirm_hit(const part_test *test, const sw_primitive *primitive, sw_hit *hit)
{
    const swi_search *search = test->search;
    if (!swi_is_exposed(search, test->part, hit)) {
        return false;
    }
    sw_pose pose = swg_pose_at(swg_add_scaled(search->origin, search->direction, hit->distance));
    swi_meeting meeting = {search->world, test->part,   primitive, pose,
                           hit->normal,   stops_volume, search};
    bool is_ghost = swi_hit_is_ghost(&meeting, search->direction);
    hit->normal = meeting.normal;
    return !is_ghost;
}

static bool cast_primitive(void *context, const sw_primitive *primitive)
{
    part_test *test = context;
    const swi_search *search = test->search;
    swg_hit impact;
    if (!swg_cast(test->part->primitive, test->target_pose, primitive, test->pose,
                  swg_scale(search->direction, SWI_BEYOND), SWI_SLOP * search->world->meter,
                  &impact)) {
        return true;
    }
    sw_hit hit = {
        .point = impact.point, .normal = impact.normal, .distance = impact.fraction * SWI_BEYOND};
    bool is_sooner =
        test->found ? hit.distance < test->hit->distance : hit.distance <= search->reach;
    if (is_sooner && confirm_hit(test, primitive, &hit)) {
        *test->hit = hit;
        test->found = true;
    }
    return true;
}

static bool test_volume(const swi_search *search, const swi_found *part, sw_hit *hit)
{
    part_test test = {
        search, part, swg_pose_at(search->origin), swi_found_pose(search->world, part), hit, false};
    swg_plan_emit(&((const volume_search *)search)->plan,
                  swg_is_zero(search->direction) ? overlap_primitive : cast_primitive, &test);
    return test.found;
}

static bool add_bounds(void *context, const sw_primitive *primitive)
{
    volume_search *search = context;
    sw_aabb own = swg_bounds(primitive, swg_pose_at(search->base.origin));
    search->bounds = swg_aabb_union(search->bounds, own);
    return true;
}

// The plan refers to `scratch`, so the whole search runs while that is on the stack.
static sw_result plan_and_walk(volume_search *search, const sw_geometry *geometry, void *scratch)
{
    const sw_world *world = search->base.world;
    swg_problem problem;
    sw_result result = swg_plan_make(geometry, world->meter, scratch, &search->plan, &problem);
    if (result != SW_OK) {
        return sw_fail(result, "%s", problem.text);
    }
    search->bounds = (sw_aabb){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    swg_plan_emit(&search->plan, add_bounds, search);
    sw_aabb box = swi_pad_for_rounding(world, search->bounds, search->base.origin);
    if (!search->base.nearest) {
        return swi_search_all(&search->base, box, search->out, search->count);
    }
    swi_search_box(&search->base, box, swi_keep_nearest, &search->base);
    return SW_OK;
}

__attribute__((noinline)) static sw_result plan_large_and_walk(volume_search *search,
                                                               const sw_geometry *geometry)
{
    _Alignas(float) unsigned char scratch[SWG_SCRATCH_FOR(SWG_MAX_POLYGON_POINTS)];
    return plan_and_walk(search, geometry, scratch);
}

static sw_result search_volume(volume_search *search, const sw_geometry *geometry)
{
    SWI_TRY(swi_check_radius(search->base.world, geometry));
    _Alignas(float) unsigned char scratch[SWG_SCRATCH_FOR(USUAL_POINTS)];
    return swg_scratch_size(geometry) <= sizeof scratch ? plan_and_walk(search, geometry, scratch)
                                                        : plan_large_and_walk(search, geometry);
}

// ---- Overlaps ----

static sw_result query_overlap(const sw_world *world, const sw_geometry *geometry, sw_vec2 position,
                               const sw_query_filter *filter, sw_buffer out, uint32_t *count)
{
    volume_search search = {.out = out, .count = count};
    SWI_TRY(swi_check_pointer("geometry", geometry));
    SWI_TRY(swi_check_vec2("position", position, SWI_QUERY_BOUNDS * world->meter));
    SWI_TRY(swi_search_start(world, filter, test_volume, &search.base));
    SWI_TRY(swi_check_buffer(out, SWI_HIT_V1, count));
    search.base.origin = position;
    return search_volume(&search, geometry);
}

sw_result sw_query_overlap(const sw_world *world, const sw_geometry *geometry, sw_vec2 position,
                           const sw_query_filter *filter, sw_buffer out, uint32_t *count)
{
    SWI_RETURN_CALL(world, query_overlap(world, geometry, position, filter, out, count));
}

static sw_result query_aabb(const sw_world *world, sw_aabb box, const sw_query_filter *filter,
                            sw_buffer out, uint32_t *count)
{
    if (!(box.min.x <= box.max.x && box.min.y <= box.max.y)) {
        return sw_fail(SW_ERR_INVALID,
                       "the box runs from (%g, %g) to (%g, %g); its min must be at most its max, "
                       "and neither NaN",
                       (double)box.min.x, (double)box.min.y, (double)box.max.x, (double)box.max.y);
    }
    box = swg_aabb_clamp(box, SWI_QUERY_BOUNDS * world->meter);
    if (swg_equal(box.min, box.max)) {
        return sw_query_point(world, box.min, filter, out, count);
    }

    volume_search search = {.plan.single = swg_box_primitive(box)};
    SWI_TRY(swi_search_start(world, filter, test_volume, &search.base));
    return swi_search_all(&search.base, box, out, count);
}

sw_result sw_query_aabb(const sw_world *world, sw_aabb box, const sw_query_filter *filter,
                        sw_buffer out, uint32_t *count)
{
    SWI_RETURN_CALL(world, query_aabb(world, box, filter, out, count));
}

// ---- Casts ----

static sw_result query_cast(const sw_world *world, const sw_geometry *geometry, sw_ray path,
                            const sw_query_filter *filter, sw_hit *out, size_t out_size)
{
    SWI_TRY(swi_check_pointer("geometry", geometry));
    if (geometry->type >= SW_GEOMETRY_CHAIN && geometry->type <= SW_GEOMETRY_RING) {
        return sw_fail(SW_ERR_INVALID, "a chain, loop, plane or ring cannot be cast; use a circle, "
                                       "box, capsule, polygon or segment");
    }
    volume_search search = {0};
    SWI_TRY(swi_search_start(world, filter, test_volume, &search.base));
    SWI_TRY(swi_search_aim(&search.base, path));
    search.base.nearest = &(sw_hit){0};
    SWI_TRY(search_volume(&search, geometry));
    return swi_write_sized(out, out_size, search.base.nearest, sizeof(sw_hit));
}

sw_result sw_query_cast(const sw_world *world, const sw_geometry *geometry, sw_ray path,
                        const sw_query_filter *filter, sw_hit *out, size_t out_size)
{
    SWI_RETURN_CALL(world, query_cast(world, geometry, path, filter, out, out_size));
}
