// Overlaps and casts of a caller's geometry, which is the "volume".
//
// The volume is split into convex primitives. Its bounds, at rest or moving, find the candidates,
// and each candidate is tested against each primitive. A cast of the whole first touches when the
// first of its primitives does, so the least distance is the answer.
#include "query/depth.h"
#include "query/index.h"
#include "query/joins.h"
#include "query/plan.h"
#include "query/seams.h"

#include "geometry/support.h"
#include "world/call.h"

typedef struct volume_search {
    swi_search base;
    swi_volume volume;
    /// Past this distance a cast has gone through something, so it can meet sides that are hidden.
    float inside_from;
    sw_buffer out; ///< These two are for a list.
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

// A volume that has gone into a wall runs into each cell or brick on its way, as a ray does. One
// that only lies a little way into a floor does not.
static bool plows_into(const part_test *test, const sw_primitive *primitive, const sw_hit *hit)
{
    const swi_search *search = test->search;
    if (hit->distance <= ((const volume_search *)search)->inside_from) {
        return false;
    }
    sw_vec2 aside = swg_perp(search->direction);
    const sw_primitive *part = test->part->primitive;
    return swg_max(swg_gap_along(part, test->target_pose, primitive, test->pose, aside),
                   swg_gap_along(part, test->target_pose, primitive, test->pose, swg_neg(aside))) <
           -SWI_PARTED * search->world->meter;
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
    if (is_sooner && (confirm_hit(test, primitive, &hit) || plows_into(test, primitive, &hit))) {
        *test->hit = hit;
        test->found = true;
    }
    return true;
}

static bool test_volume(const swi_search *search, const swi_found *part, sw_hit *hit)
{
    part_test test = {
        search, part, swg_pose_at(search->origin), swi_found_pose(search->world, part), hit, false};
    swi_plan_emit(((const volume_search *)search)->volume.plan,
                  swg_is_zero(search->direction) ? overlap_primitive : cast_primitive, &test);
    return test.found;
}

static bool add_bounds(void *context, const sw_primitive *primitive)
{
    swi_volume *volume = context;
    volume->bounds = swg_aabb_union(volume->bounds, swg_bounds(primitive, volume->pose));
    return true;
}

static void place_volume(volume_search *search, const swg_plan *plan)
{
    swi_volume *volume = &search->volume;
    sw_vec2 origin = search->base.origin;
    *volume = (swi_volume){.plan = plan,
                           .pose = swg_pose_at(origin),
                           .bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}};
    swi_plan_emit(plan, add_bounds, volume);
    volume->bounds = swi_pad_for_rounding(search->base.world, volume->bounds, origin);
}

// ---- Overlaps ----

static bool test_depth(const swi_search *search, const swi_found *part, sw_hit *hit)
{
    return swi_measure_depth(search, &((const volume_search *)search)->volume, part, hit);
}

static sw_result list_overlaps(volume_search *search)
{
    swi_solid_contacts solids;
    if (search->base.filter.flags & SW_QUERY_DEPTH) {
        solids = (swi_solid_contacts){.solid.flags = 0};
        search->volume.solids = &solids;
        search->base.test = test_depth;
    }
    return swi_search_all(&search->base, search->volume.bounds, search->out, search->count);
}

static sw_result overlap_plan(void *context, const swg_plan *plan)
{
    place_volume(context, plan);
    return list_overlaps(context);
}

static sw_result query_overlap(const sw_world *world, const sw_geometry *geometry, sw_vec2 position,
                               const sw_query_filter *filter, sw_buffer out, uint32_t *count)
{
    volume_search search = {.out = out, .count = count};
    SWI_TRY(swi_check_pointer("geometry", geometry));
    SWI_TRY(swi_check_vec2("position", position, SWI_QUERY_BOUNDS * world->meter));
    SWI_TRY(swi_search_start(world, filter, test_volume, &search.base));
    SWI_TRY(swi_check_buffer(out, SWI_HIT_V1, count));
    search.base.origin = position;
    return swi_with_plan(world, geometry, overlap_plan, &search);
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

    volume_search search = {.out = out, .count = count};
    SWI_TRY(swi_search_start(world, filter, test_volume, &search.base));
    swg_plan plan = {.single = swg_box_primitive(box)};
    search.volume = (swi_volume){.plan = &plan, .pose = swg_pose_at(sw_v2(0, 0)), .bounds = box};
    return list_overlaps(&search);
}

sw_result sw_query_aabb(const sw_world *world, sw_aabb box, const sw_query_filter *filter,
                        sw_buffer out, uint32_t *count)
{
    SWI_RETURN_CALL(world, query_aabb(world, box, filter, out, count));
}

// ---- Casts ----

// Finds the nearest hit, and then the list if one is wanted.
static sw_result cast_plan(void *context, const swg_plan *plan)
{
    volume_search *search = context;
    swi_search *base = &search->base;
    float reach = base->reach;
    place_volume(search, plan);
    search->inside_from = INFINITY;
    swi_search_box(base, search->volume.bounds, swi_keep_nearest, base);
    if (!search->count) {
        return SW_OK;
    }
    search->inside_from = base->nearest->distance;
    base->reach = base->nearest->flags ? reach : 0;
    return swi_search_all(base, search->volume.bounds, search->out, search->count);
}

// `search` has only its list filled in, if it has one.
static sw_result cast(const sw_world *world, const sw_geometry *geometry, sw_ray path,
                      const sw_query_filter *filter, volume_search *search, sw_hit *nearest)
{
    SWI_TRY(swi_check_pointer("geometry", geometry));
    if (geometry->type >= SW_GEOMETRY_CHAIN && geometry->type <= SW_GEOMETRY_RING) {
        return sw_fail(SW_ERR_INVALID, "a chain, loop, plane or ring cannot be cast; use a circle, "
                                       "box, capsule, polygon or segment");
    }
    SWI_TRY(swi_search_start(world, filter, test_volume, &search->base));
    SWI_TRY(swi_search_aim(&search->base, path));
    search->base.nearest = nearest;
    return swi_with_plan(world, geometry, cast_plan, search);
}

static sw_result query_cast(const sw_world *world, const sw_geometry *geometry, sw_ray path,
                            const sw_query_filter *filter, sw_hit *out, size_t out_size)
{
    sw_hit nearest = {0};
    SWI_TRY(cast(world, geometry, path, filter, &(volume_search){0}, &nearest));
    return swi_write_sized(out, out_size, &nearest, sizeof nearest);
}

sw_result sw_query_cast(const sw_world *world, const sw_geometry *geometry, sw_ray path,
                        const sw_query_filter *filter, sw_hit *out, size_t out_size)
{
    SWI_RETURN_CALL(world, query_cast(world, geometry, path, filter, out, out_size));
}

static sw_result query_cast_all(const sw_world *world, const sw_geometry *geometry, sw_ray path,
                                const sw_query_filter *filter, sw_buffer out, uint32_t *count)
{
    SWI_TRY(swi_check_buffer(out, SWI_HIT_V1, count));
    return cast(world, geometry, path, filter, &(volume_search){.out = out, .count = count},
                &(sw_hit){0});
}

sw_result sw_query_cast_all(const sw_world *world, const sw_geometry *geometry, sw_ray path,
                            const sw_query_filter *filter, sw_buffer out, uint32_t *count)
{
    SWI_RETURN_CALL(world, query_cast_all(world, geometry, path, filter, out, count));
}
