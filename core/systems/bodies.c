// An entity's body: making it, changing it in place, and letting it go.
#include "schema/fields.h"
#include "systems/physics.h"

static bool wants_body(const swi_physics *physics, uint32_t slot)
{
    const sw_ecs *ecs = physics->ecs;
    const swi_body_link *link = swi_link_of(physics, slot);
    return swi_ecs_has(ecs, slot, SW_COLLIDER) || swi_ecs_has(ecs, slot, SW_RIGID_BODY) ||
           swi_ecs_has(ecs, slot, SW_CHARACTER) || swi_ecs_has(ecs, slot, SW_TILEMAP) ||
           (link && (link->flags & SWI_LINK_ADOPTED));
}

// Fills in all of `def` but its pose and velocity.
static sw_result describe(const sw_ecs *ecs, uint32_t slot, sw_body_def *def)
{
    const sw_rigid_body *given = swi_ecs_value(ecs, slot, SW_RIGID_BODY);
    const sw_rigid_body *body = given ? given : ecs->types.items[SW_RIGID_BODY].defaults;
    const sw_vec2 *gravity = swi_ecs_value(ecs, slot, SW_GRAVITY_OVERRIDE);
    if (body->flags & (SW_BODY_DISABLED | SW_BODY_OWN_GRAVITY)) {
        return sw_fail(SW_ERR_INVALID,
                       "its flags 0x%x hold SW_BODY_DISABLED or SW_BODY_OWN_GRAVITY; use "
                       "sw_ecs_set_enabled() or SW_GRAVITY_OVERRIDE",
                       body->flags);
    }
    swi_schema_copy(&swi_body_schema, SWI_IN_DEF, def, SWI_IN_COMPONENT, body);
    def->type = given ? given->type : SW_BODY_STATIC;
    if (swi_ecs_has(ecs, slot, SW_CHARACTER)) {
        def->type = SW_BODY_KINEMATIC;
    }
    def->user_data = swi_store_entity(&ecs->store, slot).bits;
    def->flags |= (gravity ? SW_BODY_OWN_GRAVITY : 0) |
                  (swi_bits_has(&ecs->store.enabled, slot) ? 0 : SW_BODY_DISABLED);
    def->gravity = gravity ? *gravity : sw_v2(0, 0);
    return SW_OK;
}

static uint32_t type_of(const swi_body_link *link)
{
    return link->flags & SWI_LINK_TYPE;
}

// ---- Transforms and velocities ----

// Gives a body the component if it lacks it, with what Swivel last stored.
static sw_result add_if_missing(sw_ecs *ecs, uint32_t slot, sw_component component,
                                const void *stored)
{
    if (swi_ecs_has(ecs, slot, component)) {
        return SW_OK;
    }
    return sw_ecs_set(ecs, swi_store_entity(&ecs->store, slot), component, stored,
                      ecs->types.items[component].size);
}

static sw_result place(swi_physics *physics, uint32_t slot, const sw_transform *to)
{
    swi_body_link *link = swi_link_of(physics, slot);
    if (type_of(link) == SW_BODY_KINEMATIC && !(link->flags & SWI_LINK_CHARACTER) &&
        swi_bits_has(&physics->ecs->store.enabled, slot)) {
        SWI_TRY(swi_reserve_value(physics->ecs, slot, SWI_PENDING_MOVE));
        SWI_TRY(sw_body_move_to(physics->world, link->body, to->position, to->angle));
        *(swi_pending_move *)swi_ecs_add(physics->ecs, slot, SWI_PENDING_MOVE) =
            (swi_pending_move){0};
    } else {
        SWI_TRY(sw_body_teleport(physics->world, link->body, to->position, to->angle));
        link->flags |= SWI_LINK_TELEPORTED;
    }
    link->rotation = swg_rot(to->angle);
    // A teleport stops a character.
    return link->flags & SWI_LINK_CHARACTER ? swi_fetch_velocity(physics, slot) : SW_OK;
}

// An entity whose body was refused gets another try, since the bad value may have been this one.
static sw_result retry_body(swi_physics *physics, uint32_t slot)
{
    sw_result result = wants_body(physics, slot) ? swi_import_body(physics, slot) : SW_OK;
    return swi_take_mark(swi_marks_of(physics, SWI_WATCH_BODIES), slot, result);
}

sw_result swi_import_pose(swi_physics *physics, uint32_t slot)
{
    swi_body_link *link = swi_link_of(physics, slot);
    if (!link) {
        return retry_body(physics, slot);
    }
    SWI_TRY(add_if_missing(physics->ecs, slot, SW_TRANSFORM, &link->transform));
    sw_transform *transform = swi_ecs_value(physics->ecs, slot, SW_TRANSFORM);
    sw_result result =
        swi_same_pose(transform, &link->transform) ? SW_OK : place(physics, slot, transform);
    if (result == SW_OK) {
        if (!swg_equal(transform->scale, link->transform.scale)) {
            swi_bits_add(swi_marks_of(physics, SWI_WATCH_SHAPES), slot);
        }
        link->transform = *transform;
    } else if (result != SW_ERR_MEMORY) {
        *transform = link->transform;
    }
    return swi_fail_for_entity(physics->ecs, slot, "transform", result);
}

static sw_result send_velocity(sw_world *world, swi_body_link *link, const sw_velocity *velocity)
{
    bool has_new_linear = !swg_equal(velocity->linear, link->velocity.linear);
    bool has_new_angular = velocity->angular != link->velocity.angular;
    if ((has_new_linear || has_new_angular) && (link->flags & SWI_LINK_CHARACTER)) {
        return sw_fail(SW_ERR_INVALID, "a character's only shows how it moved; keep the game's own "
                                       "elsewhere, and call sw_physics_move()");
    }
    if (has_new_linear) {
        SWI_TRY(sw_body_set_velocity(world, link->body, velocity->linear));
        link->velocity.linear = velocity->linear;
    }
    if (has_new_angular) {
        SWI_TRY(sw_body_set_angular_velocity(world, link->body, velocity->angular));
        link->velocity.angular = velocity->angular;
    }
    return SW_OK;
}

sw_result swi_import_velocity(swi_physics *physics, uint32_t slot)
{
    swi_body_link *link = swi_link_of(physics, slot);
    if (!link) {
        return retry_body(physics, slot);
    }
    // A static body's velocity stays in the component, and applies once the body can move.
    if (type_of(link) == SW_BODY_STATIC) {
        return SW_OK;
    }
    SWI_TRY(add_if_missing(physics->ecs, slot, SW_VELOCITY, &link->velocity));
    // Setting a velocity would cancel the kinematic body's target, so it waits until that is
    // reached.
    if (swi_ecs_has(physics->ecs, slot, SWI_PENDING_MOVE)) {
        return SW_OK;
    }
    sw_velocity *velocity = swi_ecs_value(physics->ecs, slot, SW_VELOCITY);
    sw_result result = send_velocity(physics->world, link, velocity);
    if (result != SW_OK && result != SW_ERR_MEMORY) {
        *velocity = link->velocity;
    }
    return swi_fail_for_entity(physics->ecs, slot, "velocity", result);
}

// ---- Bodies ----

static sw_result import_character(swi_physics *physics, uint32_t slot)
{
    const sw_character_controller *given = swi_ecs_value(physics->ecs, slot, SW_CHARACTER);
    swi_body_link *link = swi_link_of(physics, slot);
    if (!given) {
        return SW_OK;
    }
    sw_character_def def = sw_character_def_default();
    swi_schema_copy(&swi_character_schema, SWI_IN_DEF, &def, SWI_IN_COMPONENT, given);
    SWI_TRY(swi_fail_for_entity(physics->ecs, slot, "character controller",
                                sw_character_set(physics->world, link->body, &def)));
    link->flags |= SWI_LINK_CHARACTER;
    return swi_fetch_velocity(physics, slot);
}

static sw_result import_zone(swi_physics *physics, uint32_t slot)
{
    const sw_zone *given = swi_ecs_value(physics->ecs, slot, SW_ZONE);
    swi_body_link *link = swi_link_of(physics, slot);
    if (given) {
        sw_zone_def def = sw_zone_def_default();
        swi_schema_copy(&swi_zone_schema, SWI_IN_DEF, &def, SWI_IN_COMPONENT, given);
        SWI_TRY(sw_zone_set(physics->world, link->body, &def));
        link->flags |= SWI_LINK_ZONE;
    } else if (link->flags & SWI_LINK_ZONE) {
        // The game may have removed it through the world.
        sw_result result = sw_zone_remove(physics->world, link->body);
        SWI_TRY(result == SW_ERR_NOT_FOUND ? SW_OK : result);
        link->flags &= ~(uint32_t)SWI_LINK_ZONE;
    }
    return SW_OK;
}

static sw_result import_marked_shapes(swi_physics *physics, uint32_t slot)
{
    swi_bits *marks = swi_marks_of(physics, SWI_WATCH_SHAPES);
    sw_result result = swi_bits_has(marks, slot) ? swi_import_shapes(physics, slot) : SW_OK;
    return swi_take_mark(marks, slot, result);
}

static sw_result import_parts(swi_physics *physics, uint32_t slot)
{
    SWI_TRY(import_marked_shapes(physics, slot));
    SWI_TRY(swi_fail_for_entity(physics->ecs, slot, "tile map", swi_import_tilemap(physics, slot)));
    SWI_TRY(swi_fail_for_entity(physics->ecs, slot, "zone", import_zone(physics, slot)));
    return import_character(physics, slot);
}

static sw_result reserve_link(sw_ecs *ecs, uint32_t slot)
{
    SWI_TRY(swi_reserve_value(ecs, slot, SW_TRANSFORM));
    return swi_reserve_value(ecs, slot, SWI_BODY_LINK);
}

static void link_body(swi_physics *physics, uint32_t slot, sw_body_id body, const sw_body_def *def,
                      uint32_t flags)
{
    sw_transform *transform = swi_ecs_add(physics->ecs, slot, SW_TRANSFORM);
    transform->position = def->position;
    transform->angle = def->angle;
    swi_body_link *link = swi_ecs_add(physics->ecs, slot, SWI_BODY_LINK);
    *link = (swi_body_link){.body = {SW_PORTABLE(body)},
                            .transform = *transform,
                            .velocity = {def->velocity, def->angular_velocity},
                            .rotation = sw_rot_from_angle(def->angle),
                            .flags = def->type | flags};
    swi_mark_changed(physics->ecs, slot, SW_TRANSFORM);
    swi_bits_add(swi_marks_of(physics, SWI_WATCH_SHAPES), slot);
    swi_bits_add(swi_marks_of(physics, SWI_WATCH_VELOCITIES), slot);
}

static sw_result create_body(swi_physics *physics, uint32_t slot)
{
    sw_ecs *ecs = physics->ecs;
    sw_body_def def = sw_body_def_default();
    SWI_TRY(describe(ecs, slot, &def));
    const sw_transform *transform = swi_ecs_value(ecs, slot, SW_TRANSFORM);
    const sw_velocity *velocity = swi_ecs_value(ecs, slot, SW_VELOCITY);
    if (transform) {
        def.position = transform->position;
        def.angle = transform->angle;
    }
    if (velocity && def.type != SW_BODY_STATIC) {
        def.velocity = velocity->linear;
        def.angular_velocity = velocity->angular;
    }
    sw_body_id body;
    SWI_TRY(reserve_link(ecs, slot));
    SWI_TRY(sw_body_create(physics->world, &def, &body));
    link_body(physics, slot, body, &def, 0);
    // No step will report that a sleeper has lost the velocity that it was given.
    return def.flags & SW_BODY_START_ASLEEP ? swi_fetch_velocity(physics, slot) : SW_OK;
}

// A new entity gets its whole body or, if a value is refused, none until something is written.
static sw_result import_new_body(swi_physics *physics, uint32_t slot)
{
    sw_result result = swi_fail_for_entity(physics->ecs, slot, "body", create_body(physics, slot));
    if (result == SW_OK) {
        result = import_parts(physics, slot);
    }
    if (result != SW_OK && result != SW_ERR_MEMORY) {
        SWI_TRY(swi_release_body(physics, slot));
        swi_bits_remove(swi_marks_of(physics, SWI_WATCH_POSES), slot);
        swi_bits_remove(swi_marks_of(physics, SWI_WATCH_VELOCITIES), slot);
    }
    return result;
}

static sw_result set_body(swi_physics *physics, uint32_t slot)
{
    swi_body_link *link = swi_link_of(physics, slot);
    if ((link->flags & SWI_LINK_CHARACTER) && !swi_ecs_has(physics->ecs, slot, SW_CHARACTER)) {
        SWI_TRY(sw_character_remove(physics->world, link->body));
        link->flags &= ~(uint32_t)SWI_LINK_CHARACTER;
    }
    sw_body_def def = sw_body_def_default();
    SWI_TRY(sw_body_get(physics->world, link->body, &def));
    uint32_t had_flags = def.flags;
    SWI_TRY(describe(physics->ecs, slot, &def));
    if (def.type == SW_BODY_STATIC) {
        def.velocity = sw_v2(0, 0);
        def.angular_velocity = 0;
    }
    // A body whose transform was written while it was disabled is teleported, not swept, to there.
    const sw_transform *transform = swi_ecs_value(physics->ecs, slot, SW_TRANSFORM);
    if (transform && (had_flags & SW_BODY_DISABLED) &&
        !swi_same_pose(transform, &link->transform)) {
        def.position = transform->position;
        def.angle = transform->angle;
    }
    // A kinematic body that changes type or is disabled is put at its target at once.
    bool is_recreated = def.type != type_of(link) || ((def.flags ^ had_flags) & SW_BODY_DISABLED);
    if (is_recreated && swi_ecs_has(physics->ecs, slot, SWI_PENDING_MOVE)) {
        def.position = link->transform.position;
        def.angle = link->transform.angle;
    }
    SWI_TRY(sw_body_set(physics->world, link->body, &def));

    if (is_recreated) {
        swi_end_move(physics, slot);
        SWI_TRY(swi_fetch_pose(physics, slot));
        link->flags = (link->flags & ~(uint32_t)SWI_LINK_TYPE) | def.type | SWI_LINK_TELEPORTED;
    }
    swi_bits_add(swi_marks_of(physics, SWI_WATCH_VELOCITIES), slot);
    return swi_fetch_velocity(physics, slot);
}

static sw_result import_changed_body(swi_physics *physics, uint32_t slot)
{
    // A plane needs a static body, and a chain one that is not dynamic. So the shapes change first
    // when the type becomes more mobile, and last otherwise.
    sw_body_def def = sw_body_def_default();
    SWI_TRY(swi_fail_for_entity(physics->ecs, slot, "body", describe(physics->ecs, slot, &def)));
    if (def.type > type_of(swi_link_of(physics, slot))) {
        SWI_TRY(import_marked_shapes(physics, slot));
    }
    SWI_TRY(swi_fail_for_entity(physics->ecs, slot, "body", set_body(physics, slot)));
    return import_parts(physics, slot);
}

sw_result swi_import_body(swi_physics *physics, uint32_t slot)
{
    // The world cannot take a tile map off a body, so removing the component destroys the body.
    const sw_ecs *ecs = physics->ecs;
    const swi_body_link *link = swi_link_of(physics, slot);
    bool lost_map = swi_ecs_has(ecs, slot, SWI_MAP_LINK) && !swi_ecs_has(ecs, slot, SW_TILEMAP);
    if (link &&
        (lost_map || !wants_body(physics, slot) || !sw_body_exists(physics->world, link->body))) {
        SWI_TRY(swi_release_body(physics, slot));
    }
    if (!wants_body(physics, slot)) {
        return SW_OK;
    }
    return swi_link_of(physics, slot) ? import_changed_body(physics, slot)
                                      : import_new_body(physics, slot);
}

sw_result swi_release_body(swi_physics *physics, uint32_t slot)
{
    const swi_body_link *link = swi_link_of(physics, slot);
    if (!link) {
        return SW_OK;
    }
    sw_result result = sw_body_destroy(physics->world, link->body);
    if (result != SW_OK && result != SW_ERR_HANDLE) {
        return result;
    }
    if (link->flags & SWI_LINK_JOINTED) {
        swi_bits_add(swi_marks_of(physics, SWI_WATCH_JOINTS), 0);
    }
    swi_ecs_remove(physics->ecs, slot, SWI_BODY_LINK);
    swi_ecs_remove(physics->ecs, slot, SWI_SHAPE_LINKS);
    swi_ecs_remove(physics->ecs, slot, SWI_MAP_LINK);
    swi_ecs_remove(physics->ecs, slot, SWI_PENDING_MOVE);
    return SW_OK;
}

sw_result swi_adopt_body(swi_physics *physics, uint32_t slot, sw_body_id body)
{
    sw_ecs *ecs = physics->ecs;
    sw_body_def def = sw_body_def_default();
    SWI_TRY(sw_body_get(physics->world, body, &def));
    if (def.type != SW_BODY_STATIC || swi_link_to(physics, body, def.user_data) ||
        swi_link_of(physics, slot)) {
        return sw_fail(SW_ERR_INVALID, "only a static body without an entity can be adopted, and "
                                       "only by an entity without a body");
    }
    sw_tilemap_def map = sw_tilemap_def_default(sw_v2(0, 0));
    bool has_map = sw_tilemap_exists(physics->world, body);
    if (has_map) {
        SWI_TRY(sw_tilemap_get(physics->world, body, &map));
        SWI_TRY(swi_reserve_value(ecs, slot, SW_TILEMAP));
        SWI_TRY(swi_reserve_value(ecs, slot, SWI_MAP_LINK));
    }
    SWI_TRY(reserve_link(ecs, slot));
    def.user_data = swi_store_entity(&ecs->store, slot).bits;
    SWI_TRY(sw_body_set(physics->world, body, &def));

    link_body(physics, slot, body, &def, SWI_LINK_ADOPTED);
    if (has_map) {
        sw_tilemap component;
        swi_schema_copy(&swi_tilemap_schema, SWI_IN_COMPONENT, &component, SWI_IN_DEF, &map);
        *(sw_tilemap *)swi_ecs_add(ecs, slot, SW_TILEMAP) = component;
        *(sw_tilemap *)swi_ecs_add(ecs, slot, SWI_MAP_LINK) = component;
    }
    return SW_OK;
}
