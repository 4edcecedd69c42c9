// Queries in terms of entities. Each first imports what was written.
//
// A kinematic body reaches its written transform only in the step. So for the length of a query,
// those that it could find are stood at their targets, and then put back exactly as they were.
#include "api/managed.h"
#include "systems/physics.h"

// The world writes its hits straight into the caller's.
_Static_assert(sizeof(sw_entity_hit) == sizeof(sw_hit) &&
                   offsetof(sw_entity_hit, entity) == offsetof(sw_hit, body_data) &&
                   offsetof(sw_entity_hit, cell) == offsetof(sw_hit, cell),
               "sw_entity_hit has the layout of sw_hit");

// ---- A box round all that a query can reach ----

// With bad input the box may be anything, since the world then refuses the query.

#define SQRT_2_OR_MORE 1.5f ///< Turns the larger of a vector's parts into a bound on its length.
#define LONGEST_REACH 1e30f ///< In place of an infinite length, which would give NaN.

// The margins, 1% of the radius and 0.01% of the distance from the origin, are far above any
// rounding.
static sw_aabb around(sw_vec2 point, float radius)
{
    return swg_aabb_grow((sw_aabb){point, point}, 1.01f * radius + 1e-4f * swg_max_norm(point));
}

static sw_aabb along(sw_ray ray, float radius)
{
    float longest = swg_max_norm(ray.direction);
    sw_vec2 direction =
        longest > 0 ? sw_v2(ray.direction.x / longest, ray.direction.y / longest) : sw_v2(0, 0);
    sw_vec2 end = swg_add_scaled(ray.origin, direction, swg_min(ray.distance, LONGEST_REACH));
    return swg_aabb_union(around(ray.origin, radius), around(end, radius));
}

static float radius_of(const sw_geometry *geometry)
{
    if (!geometry) {
        return 0;
    }
    float extent = swg_max(swg_max_norm(geometry->a), swg_max_norm(geometry->b));
    bool has_points = swg_has_corners(geometry->type) && geometry->points &&
                      geometry->point_count <= SWG_MAX_POLYGON_POINTS;
    for (uint32_t i = 0; has_points && i < geometry->point_count; i++) {
        extent = swg_max(extent, swg_max_norm(geometry->points[i]));
    }
    extent += fabsf(geometry->radius) + swg_max_norm(geometry->offset);
    return SQRT_2_OR_MORE * extent * swg_max_norm(geometry->scale);
}

// ---- Kinematic bodies on their way ----

static sw_result measure(const swi_physics *physics, const swi_body_link *link,
                         swi_pending_move *move)
{
    sw_body_state state;
    sw_aabb bounds;
    SWI_TRY(sw_body_get_state(physics->world, link->body, &state, sizeof state));
    SWI_TRY(sw_body_get_bounds(physics->world, link->body, &bounds));
    sw_vec2 from = state.pose.position;
    float radius = SQRT_2_OR_MORE * swg_max(swg_max_norm(swg_sub(bounds.min, from)),
                                            swg_max_norm(swg_sub(bounds.max, from)));
    *move = (swi_pending_move){
        swg_aabb_union(around(from, radius), around(link->transform.position, radius)), 1};
    return SW_OK;
}

static sw_result list_moving(swi_physics *physics, sw_aabb region)
{
    const swi_column *moves = swi_column_of(physics->ecs, SWI_PENDING_MOVE);
    SWI_EACH_BIT (&moves->present, slot) {
        swi_pending_move *move = swi_column_at(moves, slot, sizeof *move);
        if (move->measured && !swg_aabb_overlap(move->bounds, region)) {
            continue;
        }
        const swi_body_link *link = swi_link_of(physics, slot);
        if (link && sw_body_exists(physics->world, link->body)) {
            if (!move->measured) {
                SWI_TRY(measure(physics, link, move));
            }
            SWI_TRY(SWI_APPEND(&physics->ecs->heap, physics->previewed, link->body));
        }
    }
    return SW_OK;
}

static void preview(swi_physics *physics, bool at_targets)
{
    for (uint32_t i = 0; i < physics->previewed.count; i++) {
        swi_world_preview_target(physics->world, physics->previewed.items[i], at_targets);
    }
}

// ---- What every query does ----

typedef struct query {
    swi_physics *physics;
    const sw_world *world;
    sw_query_filter filter; ///< With bodies in place of entities.
    sw_hit hit;             ///< For a query that gives only one.
} query;

static sw_result read_filter(swi_physics *physics, const sw_query_filter *given,
                             sw_query_filter *out)
{
    sw_ecs *ecs = physics->ecs;
    SWI_TRY(swi_read_struct("sw_query_filter", given, out, SWI_QUERY_FILTER_V1, sizeof *out));
    sw_span entities = out->ignore;
    SWI_TRY(swi_check_span("ignore", entities, sizeof(sw_entity)));
    SWI_TRY(SWI_RESERVE(&ecs->heap, physics->ignored, entities.count));
    for (uint32_t i = 0; i < entities.count; i++) {
        uint32_t slot = swi_store_slot(&ecs->store, *SW_AT(sw_entity, entities, i));
        const swi_body_link *link = swi_link_of(physics, slot);
        physics->ignored.items[i] = link ? link->body : (sw_body_id){0};
    }
    out->ignore = SW_SPAN(physics->ignored.items, entities.count);
    return SW_OK;
}

// If it succeeds, end() or end_with_hit() must follow.
static sw_result begin(sw_ecs *ecs, const sw_query_filter *given, sw_aabb region, query *out)
{
    swi_physics *physics;
    SWI_TRY(swi_find_current(ecs, &physics));
    *out = (query){physics, physics->world, .filter = sw_query_filter_default()};
    if (given) {
        SWI_TRY(read_filter(physics, given, &out->filter));
    }
    physics->previewed.count = 0;
    SWI_TRY(list_moving(physics, region));
    preview(physics, true);
    return SW_OK;
}

static sw_result end(const query *query, sw_result result)
{
    preview(query->physics, false);
    return result;
}

// A body made with the world API has user data of its own, which is no entity.
static sw_result name_entities(sw_buffer hits, uint32_t count)
{
    for (uint32_t i = 0; hits.stride >= SWI_HIT_V1 && i < count && i < hits.capacity; i++) {
        sw_entity_hit *hit = (sw_entity_hit *)((char *)hits.items + (size_t)i * hits.stride);
        hit->entity = sw_entity_from(hit->entity.bits);
    }
    return SW_OK;
}

static sw_result end_with_hit(query *query, sw_result result, sw_entity_hit *out, size_t out_size)
{
    SWI_TRY(end(query, result));
    query->hit.body_data = sw_entity_from(query->hit.body_data).bits;
    return swi_write_sized(out, out_size, &query->hit, sizeof query->hit);
}

sw_result sw_physics_query_ray(sw_ecs *ecs, sw_ray ray, const sw_query_filter *filter,
                               sw_entity_hit *out, size_t out_size)
{
    query query;
    SWI_TRY(begin(ecs, filter, along(ray, 0), &query));
    sw_result result = sw_query_ray(query.world, ray, &query.filter, &query.hit, sizeof query.hit);
    return end_with_hit(&query, result, out, out_size);
}

sw_result sw_physics_query_ray_any(sw_ecs *ecs, sw_ray ray, const sw_query_filter *filter,
                                   bool *out)
{
    query query;
    SWI_TRY(begin(ecs, filter, along(ray, 0), &query));
    return end(&query, sw_query_ray_any(query.world, ray, &query.filter, out));
}

sw_result sw_physics_query_ray_all(sw_ecs *ecs, sw_ray ray, const sw_query_filter *filter,
                                   sw_buffer out, uint32_t *count)
{
    query query;
    SWI_TRY(begin(ecs, filter, along(ray, 0), &query));
    SWI_TRY(end(&query, sw_query_ray_all(query.world, ray, &query.filter, out, count)));
    return name_entities(out, *count);
}

sw_result sw_physics_query_rays(sw_ecs *ecs, sw_span rays, const sw_query_filter *filter,
                                sw_buffer out)
{
    query query;
    SWI_TRY(begin(ecs, filter, around(sw_v2(0, 0), LONGEST_REACH), &query));
    SWI_TRY(end(&query, sw_query_rays(query.world, rays, &query.filter, out)));
    return name_entities(out, rays.count);
}

sw_result sw_physics_query_cast(sw_ecs *ecs, const sw_geometry *geometry, sw_ray path,
                                const sw_query_filter *filter, sw_entity_hit *out, size_t out_size)
{
    query query;
    SWI_TRY(begin(ecs, filter, along(path, radius_of(geometry)), &query));
    sw_result result =
        sw_query_cast(query.world, geometry, path, &query.filter, &query.hit, sizeof query.hit);
    return end_with_hit(&query, result, out, out_size);
}

sw_result sw_physics_query_cast_all(sw_ecs *ecs, const sw_geometry *geometry, sw_ray path,
                                    const sw_query_filter *filter, sw_buffer out, uint32_t *count)
{
    query query;
    SWI_TRY(begin(ecs, filter, along(path, radius_of(geometry)), &query));
    SWI_TRY(end(&query, sw_query_cast_all(query.world, geometry, path, &query.filter, out, count)));
    return name_entities(out, *count);
}

sw_result sw_physics_query_point(sw_ecs *ecs, sw_vec2 point, const sw_query_filter *filter,
                                 sw_buffer out, uint32_t *count)
{
    query query;
    SWI_TRY(begin(ecs, filter, around(point, 0), &query));
    SWI_TRY(end(&query, sw_query_point(query.world, point, &query.filter, out, count)));
    return name_entities(out, *count);
}

sw_result sw_physics_query_aabb(sw_ecs *ecs, sw_aabb box, const sw_query_filter *filter,
                                sw_buffer out, uint32_t *count)
{
    query query;
    SWI_TRY(begin(ecs, filter, box, &query));
    SWI_TRY(end(&query, sw_query_aabb(query.world, box, &query.filter, out, count)));
    return name_entities(out, *count);
}

sw_result sw_physics_query_overlap(sw_ecs *ecs, const sw_geometry *geometry, sw_vec2 position,
                                   const sw_query_filter *filter, sw_buffer out, uint32_t *count)
{
    query query;
    SWI_TRY(begin(ecs, filter, around(position, radius_of(geometry)), &query));
    SWI_TRY(
        end(&query, sw_query_overlap(query.world, geometry, position, &query.filter, out, count)));
    return name_entities(out, *count);
}

sw_result sw_physics_query_closest(sw_ecs *ecs, sw_vec2 point, float reach,
                                   const sw_query_filter *filter, sw_entity_hit *out,
                                   size_t out_size)
{
    query query;
    SWI_TRY(begin(ecs, filter, around(point, reach), &query));
    sw_result result =
        sw_query_closest(query.world, point, reach, &query.filter, &query.hit, sizeof query.hit);
    return end_with_hit(&query, result, out, out_size);
}
