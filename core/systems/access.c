// The calls that reach an entity's body, and the queries. Each first imports what was written.
#include "systems/physics.h"

#include <string.h>

enum {
    QUERY_FILTER_V1_SIZE = sizeof(sw_query_filter)
};

// The world writes its hits straight into the caller's.
_Static_assert(sizeof(sw_entity_hit) == sizeof(sw_hit) &&
                   offsetof(sw_entity_hit, entity) == offsetof(sw_hit, body_data) &&
                   offsetof(sw_entity_hit, cell) == offsetof(sw_hit, cell),
               "sw_entity_hit has the layout of sw_hit");

static sw_result find_current(sw_ecs *ecs, swi_physics **physics)
{
    SWI_TRY(swi_find_physics(ecs, physics));
    return swi_import(*physics);
}

sw_result sw_physics_import(sw_ecs *ecs)
{
    swi_physics *physics;
    return find_current(ecs, &physics);
}

// ---- Bodies ----

typedef struct target {
    swi_physics *physics;
    uint32_t slot;
    swi_body_link *link;
} target;

static sw_result find_target(sw_ecs *ecs, sw_entity entity, target *out)
{
    SWI_TRY(swi_find_entity(ecs, entity, &out->slot));
    SWI_TRY(find_current(ecs, &out->physics));
    out->link = swi_link_of(out->physics, out->slot);
    if (out->link) {
        return SW_OK;
    }
    sw_fail(SW_ERR_NOT_FOUND, "there is none; give the entity a collider or a rigid body");
    swi_blame(ecs, out->slot, "body", SW_ERR_NOT_FOUND);
    return SW_ERR_NOT_FOUND;
}

// Handles go out with their world's tag, so that they equal those in its events and hits. Any
// body's handle shows the tag.
static uint64_t tagged(swi_physics *physics, uint64_t portable)
{
    if (!physics->tag) {
        sw_body_id any = {0};
        uint32_t count;
        sw_world_list_bodies(physics->world, SW_BUFFER(&any, 1), &count);
        physics->tag = any.bits ^ SW_PORTABLE(any);
    }
    return physics->tag | portable;
}

sw_result sw_physics_body(sw_ecs *ecs, sw_entity entity, sw_body_id *out)
{
    SWI_TRY(swi_check_pointer("out", out));
    *out = (sw_body_id){0};
    target target;
    SWI_TRY(find_target(ecs, entity, &target));
    out->bits = tagged(target.physics, target.link->body.bits);
    return SW_OK;
}

sw_result sw_physics_joint(sw_ecs *ecs, sw_entity entity, sw_joint_id *out)
{
    SWI_TRY(swi_check_pointer("out", out));
    *out = (sw_joint_id){0};
    uint32_t slot;
    SWI_TRY(swi_find_entity(ecs, entity, &slot));
    SWI_TRY(sw_physics_import(ecs));
    const swi_joint_link *link = swi_value(ecs, slot, SWI_JOINT_LINK);
    if (!link || !link->joint.bits) {
        sw_fail(SW_ERR_NOT_FOUND, "there is none; give the entity an SW_JOINT, and enable it");
        return swi_blame(ecs, slot, "joint", SW_ERR_NOT_FOUND);
    }
    out->bits = tagged(ecs->extension_context, link->joint.bits);
    return SW_OK;
}

sw_entity sw_physics_entity(const sw_ecs *ecs, sw_body_id body)
{
    const sw_world *world = sw_physics_world(ecs);
    sw_body_def def = sw_body_def_default();
    bool linked = world && sw_body_exists(world, body) && sw_body_get(world, body, &def) == SW_OK &&
                  swi_link_to(ecs->extension_context, body, def.user_data);
    return sw_entity_from(linked ? def.user_data : 0);
}

sw_result sw_physics_adopt(sw_ecs *ecs, sw_entity entity, sw_body_id body)
{
    swi_physics *physics;
    uint32_t slot;
    SWI_TRY(swi_find_entity(ecs, entity, &slot));
    SWI_TRY(find_current(ecs, &physics));
    return swi_adopt_body(physics, slot, body);
}

sw_result sw_physics_teleport(sw_ecs *ecs, sw_entity entity, sw_vec2 position, float angle)
{
    target target;
    SWI_TRY(find_target(ecs, entity, &target));
    SWI_TRY(sw_body_teleport(target.physics->world, target.link->body, position, angle));
    target.link->flags |= SWI_LINK_PLACED;
    SWI_TRY(swi_fetch_place(target.physics, target.slot));
    return swi_fetch_velocity(target.physics, target.slot);
}

sw_result sw_physics_apply_impulse(sw_ecs *ecs, sw_entity entity, sw_vec2 impulse,
                                   const sw_vec2 *point)
{
    target target;
    SWI_TRY(find_target(ecs, entity, &target));
    SWI_TRY(sw_body_apply_impulse(target.physics->world, target.link->body, impulse, point));
    return swi_fetch_velocity(target.physics, target.slot);
}

sw_result sw_physics_move(sw_ecs *ecs, sw_entity entity, sw_vec2 displacement,
                          sw_character_state *out, size_t out_size)
{
    target target;
    SWI_TRY(find_target(ecs, entity, &target));
    SWI_TRY(
        sw_character_move(target.physics->world, target.link->body, displacement, out, out_size));
    return swi_fetch_place(target.physics, target.slot);
}

// ---- Queries ----

typedef struct query {
    const sw_world *world;
    sw_query_filter filter; ///< With bodies in place of entities.
} query;

static sw_result begin(sw_ecs *ecs, const sw_query_filter *given, query *out)
{
    swi_physics *physics;
    SWI_TRY(find_current(ecs, &physics));
    *out = (query){physics->world, sw_query_filter_default()};
    if (!given) {
        return SW_OK;
    }
    SWI_TRY(swi_read_struct("sw_query_filter", given, &out->filter, QUERY_FILTER_V1_SIZE,
                            sizeof out->filter));
    sw_span entities = out->filter.ignore;
    SWI_TRY(swi_check_span("ignore", entities, sizeof(sw_entity)));
    SWI_TRY(SWI_RESERVE(&ecs->heap, physics->ignored, entities.count));
    for (uint32_t i = 0; i < entities.count; i++) {
        uint32_t slot = swi_store_slot(&ecs->store, *SW_AT(sw_entity, entities, i));
        const swi_body_link *link = swi_link_of(physics, slot);
        physics->ignored.items[i] = link ? link->body : (sw_body_id){0};
    }
    out->filter.ignore = SW_SPAN(physics->ignored.items, entities.count);
    return SW_OK;
}

// A body made with the world API has user data of its own, which is no entity.
static sw_result name_entities(sw_buffer hits, uint32_t count)
{
    for (uint32_t i = 0; hits.stride >= sizeof(sw_entity_hit) && i < count && i < hits.capacity;
         i++) {
        sw_entity_hit *hit = (sw_entity_hit *)((char *)hits.items + (size_t)i * hits.stride);
        hit->entity = sw_entity_from(hit->entity.bits);
    }
    return SW_OK;
}

static sw_result give_hit(const sw_hit *hit, sw_entity_hit *out, size_t out_size)
{
    sw_entity_hit named;
    memcpy(&named, hit, sizeof named);
    named.entity = sw_entity_from(hit->body_data);
    return swi_write_sized(out, out_size, &named, sizeof named);
}

sw_result sw_physics_query_ray(sw_ecs *ecs, sw_ray ray, const sw_query_filter *filter,
                               sw_entity_hit *out, size_t out_size)
{
    query query;
    sw_hit hit;
    SWI_TRY(begin(ecs, filter, &query));
    SWI_TRY(sw_query_ray(query.world, ray, &query.filter, &hit, sizeof hit));
    return give_hit(&hit, out, out_size);
}

sw_result sw_physics_query_ray_any(sw_ecs *ecs, sw_ray ray, const sw_query_filter *filter,
                                   bool *out)
{
    query query;
    SWI_TRY(begin(ecs, filter, &query));
    return sw_query_ray_any(query.world, ray, &query.filter, out);
}

sw_result sw_physics_query_ray_all(sw_ecs *ecs, sw_ray ray, const sw_query_filter *filter,
                                   sw_buffer out, uint32_t *count)
{
    query query;
    SWI_TRY(begin(ecs, filter, &query));
    SWI_TRY(sw_query_ray_all(query.world, ray, &query.filter, out, count));
    return name_entities(out, *count);
}

sw_result sw_physics_query_rays(sw_ecs *ecs, sw_span rays, const sw_query_filter *filter,
                                sw_buffer out)
{
    query query;
    SWI_TRY(begin(ecs, filter, &query));
    SWI_TRY(sw_query_rays(query.world, rays, &query.filter, out));
    return name_entities(out, rays.count);
}

sw_result sw_physics_query_cast(sw_ecs *ecs, const sw_geometry *geometry, sw_ray path,
                                const sw_query_filter *filter, sw_entity_hit *out, size_t out_size)
{
    query query;
    sw_hit hit;
    SWI_TRY(begin(ecs, filter, &query));
    SWI_TRY(sw_query_cast(query.world, geometry, path, &query.filter, &hit, sizeof hit));
    return give_hit(&hit, out, out_size);
}

sw_result sw_physics_query_point(sw_ecs *ecs, sw_vec2 point, const sw_query_filter *filter,
                                 sw_buffer out, uint32_t *count)
{
    query query;
    SWI_TRY(begin(ecs, filter, &query));
    SWI_TRY(sw_query_point(query.world, point, &query.filter, out, count));
    return name_entities(out, *count);
}

sw_result sw_physics_query_aabb(sw_ecs *ecs, sw_aabb box, const sw_query_filter *filter,
                                sw_buffer out, uint32_t *count)
{
    query query;
    SWI_TRY(begin(ecs, filter, &query));
    SWI_TRY(sw_query_aabb(query.world, box, &query.filter, out, count));
    return name_entities(out, *count);
}

sw_result sw_physics_query_overlap(sw_ecs *ecs, const sw_geometry *geometry, sw_vec2 position,
                                   const sw_query_filter *filter, sw_buffer out, uint32_t *count)
{
    query query;
    SWI_TRY(begin(ecs, filter, &query));
    SWI_TRY(sw_query_overlap(query.world, geometry, position, &query.filter, out, count));
    return name_entities(out, *count);
}

sw_result sw_physics_query_closest(sw_ecs *ecs, sw_vec2 point, float reach,
                                   const sw_query_filter *filter, sw_entity_hit *out,
                                   size_t out_size)
{
    query query;
    sw_hit hit;
    SWI_TRY(begin(ecs, filter, &query));
    SWI_TRY(sw_query_closest(query.world, point, reach, &query.filter, &hit, sizeof hit));
    return give_hit(&hit, out, out_size);
}
