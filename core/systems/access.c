// The calls that reach an entity's body. Each first imports what was written.
#include "systems/physics.h"

sw_result swi_find_physics(const sw_ecs *ecs, swi_physics **out)
{
    *out = ecs ? ecs->extension_context : NULL;
    if (*out) {
        return SW_OK;
    }
    SWI_TRY(swi_check_ecs(ecs));
    sw_fail(SW_ERR_STATE, "this ECS has no physics; call sw_physics_install() first");
    return SW_ERR_STATE;
}

sw_result swi_find_current(sw_ecs *ecs, swi_physics **physics)
{
    SWI_TRY(swi_find_physics(ecs, physics));
    return swi_import(*physics);
}

sw_world *sw_physics_world(const sw_ecs *ecs)
{
    return ecs && ecs->extension ? ((swi_physics *)ecs->extension_context)->world : NULL;
}

sw_result sw_physics_import(sw_ecs *ecs)
{
    swi_physics *physics;
    return swi_find_current(ecs, &physics);
}

typedef struct target {
    swi_physics *physics;
    uint32_t slot;
    swi_body_link *link;
} target;

static sw_result find_target(sw_ecs *ecs, sw_entity entity, target *out)
{
    SWI_TRY(swi_find_entity(ecs, entity, &out->slot));
    SWI_TRY(swi_find_current(ecs, &out->physics));
    out->link = swi_link_of(out->physics, out->slot);
    if (out->link) {
        return SW_OK;
    }
    sw_fail(SW_ERR_NOT_FOUND, "there is none; give the entity a collider or a rigid body");
    swi_fail_for_entity(ecs, out->slot, "body", SW_ERR_NOT_FOUND);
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
    const swi_joint_link *link = swi_ecs_value(ecs, slot, SWI_JOINT_LINK);
    if (!link || !link->joint.bits) {
        sw_fail(SW_ERR_NOT_FOUND, "there is none; give the entity an SW_JOINT, and enable it");
        return swi_fail_for_entity(ecs, slot, "joint", SW_ERR_NOT_FOUND);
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
    SWI_TRY(swi_find_current(ecs, &physics));
    return swi_adopt_body(physics, slot, body);
}

sw_result sw_physics_teleport(sw_ecs *ecs, sw_entity entity, sw_vec2 position, float angle)
{
    target target;
    SWI_TRY(find_target(ecs, entity, &target));
    SWI_TRY(sw_body_teleport(target.physics->world, target.link->body, position, angle));
    target.link->flags |= SWI_LINK_TELEPORTED;
    swi_end_move(target.physics, target.slot);
    SWI_TRY(swi_fetch_pose(target.physics, target.slot));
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
    return swi_fetch_pose(target.physics, target.slot);
}

sw_result sw_physics_sleep(sw_ecs *ecs, sw_entity entity)
{
    target target;
    SWI_TRY(find_target(ecs, entity, &target));
    SWI_TRY(sw_body_sleep(target.physics->world, target.link->body));
    return swi_fetch_velocity(target.physics, target.slot);
}

sw_result sw_physics_explode(sw_ecs *ecs, const sw_explosion *explosion, sw_buffer out,
                             uint32_t *count)
{
    uint32_t unwanted;
    count = count ? count : &unwanted;
    *count = 0;
    swi_physics *physics;
    SWI_TRY(swi_find_current(ecs, &physics));
    if (out.capacity > 0) {
        SWI_TRY(swi_check_buffer(out, SWI_HIT_V1, count));
    }
    // An explosion cannot be made twice to learn its count, so there is room for every body.
    sw_profile profile;
    SWI_TRY(sw_world_get_profile(physics->world, &profile, sizeof profile));
    SWI_TRY(SWI_RESERVE(&ecs->heap, physics->reached, profile.bodies));
    SWI_TRY(sw_world_explode(physics->world, explosion,
                             SW_BUFFER(physics->reached.items, profile.bodies), count));
    assert(*count <= profile.bodies);
    for (uint32_t i = 0; i < *count; i++) {
        sw_hit *hit = &physics->reached.items[i];
        const swi_body_link *link = swi_link_to(physics, hit->body, hit->body_data);
        if (link && (link->flags & SWI_LINK_TYPE) == SW_BODY_DYNAMIC) {
            SWI_TRY(swi_fetch_velocity(physics, (uint32_t)hit->body_data));
        }
        hit->body_data = sw_entity_from(hit->body_data).bits;
        swi_buffer_write(out, i, hit, sizeof *hit);
    }
    return SW_OK;
}

sw_span sw_physics_events(const sw_ecs *ecs)
{
    return sw_physics_world(ecs) ? swi_list_span(ecs, 0, SWI_EVENTS) : (sw_span){0};
}
