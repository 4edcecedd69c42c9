// Turns a loaded scene into entities.
#include "assets/scene/scene.h"
#include "geometry/vec.h"
#include "schema/joint_traits.h"

#include <stdio.h>
#include <string.h>

/// The entry's name or place, and then a dot and `suffix` unless that is NULL.
static const char *make_name(swi_arena *arena, const swi_entry *entry, const char *suffix)
{
    char place[32];
    (void)snprintf(place, sizeof place, "%s[%u]", entry->list, entry->position);
    const char *stem = entry->name ? entry->name : place;
    size_t size = strlen(stem) + (suffix ? strlen(suffix) : 0) + sizeof ".";
    char *name = swi_arena_allocate(arena, size, 1);
    if (name) {
        (void)snprintf(name, size, "%s%s%s", stem, suffix ? "." : "", suffix ? suffix : "");
    }
    return name;
}

static sw_result add_named_entity(sw_scene_instance *instance, uint32_t index, uint32_t kind,
                                  const char *suffix, sw_entity *out)
{
    const swi_entry *entry = &instance->scene->entries[index];
    const char *name = make_name(&instance->arena, entry, suffix);
    if (!name) {
        return SW_ERR_MEMORY;
    }
    SWI_TRY(SWI_RESERVE_MORE(&instance->arena.heap, instance->entities, 1));
    SWI_TRY(sw_ecs_spawn(instance->ecs, out));
    SWI_PUSH(instance->entities, (sw_scene_entity){*out, name, kind, entry->name != NULL});
    instance->spawned[index].count++;
    return entry->name ? sw_ecs_set_name(instance->ecs, *out, name) : SW_OK;
}

static sw_result add_entity(sw_scene_instance *instance, uint32_t index, sw_entity *out)
{
    const swi_entry *entry = &instance->scene->entries[index];
    char copy[sizeof "4294967295"];
    (void)snprintf(copy, sizeof copy, "%u", instance->spawned[index].count);
    return add_named_entity(instance, index, entry->kind, entry->repeats ? copy : NULL, out);
}

static sw_result spawn_body(sw_scene_instance *instance, uint32_t index, uint32_t copy)
{
    const swi_scene_body *body = &instance->scene->bodies[index];
    const swi_scene_copy *placement = &body->placements[copy];
    sw_ecs *ecs = instance->ecs;
    sw_entity entity;
    SWI_TRY(add_entity(instance, index, &entity));
    SWI_TRY(SW_SET(ecs, entity, SW_TRANSFORM, placement->transform));
    SWI_TRY(SW_SET(ecs, entity, SW_RIGID_BODY, body->rigid_body));
    SWI_TRY(sw_ecs_set_list(ecs, entity, SW_COLLIDER, body->colliders));
    if (body->rigid_body.type != SW_BODY_STATIC) {
        sw_velocity velocity = body->is_character ? (sw_velocity){0} : placement->velocity;
        SWI_TRY(SW_SET(ecs, entity, SW_VELOCITY, velocity));
    }
    if (body->has_gravity) {
        SWI_TRY(SW_SET(ecs, entity, SW_GRAVITY_OVERRIDE, body->gravity));
    }
    if (body->is_character) {
        SWI_TRY(SW_SET(ecs, entity, SW_CHARACTER, body->character));
    }
    if (body->is_zone) {
        SWI_TRY(SW_SET(ecs, entity, SW_ZONE, body->zone));
    }
    if (body->is_activator) {
        SWI_TRY(SW_SET(ecs, entity, SW_ACTIVATOR, body->activator));
    }
    // Imported here and not at the next step, so that an error can name this entry's line.
    SWI_TRY(sw_physics_import(ecs));
    return body->disabled ? sw_ecs_set_enabled(ecs, entity, false) : SW_OK;
}

/// Gives each body an entity. On failure, destroys the bodies that are left without one.
static sw_result adopt_bodies(sw_scene_instance *instance, uint32_t index, sw_span bodies)
{
    sw_result result = SW_OK;
    for (uint32_t i = 0; i < bodies.count; i++) {
        sw_body_id body = *SW_AT(sw_body_id, bodies, i);
        sw_entity entity;
        if (result == SW_OK && (result = add_entity(instance, index, &entity)) == SW_OK) {
            result = sw_physics_adopt(instance->ecs, entity, body);
        }
        if (result != SW_OK) {
            sw_body_destroy(sw_physics_world(instance->ecs), body);
        }
    }
    return result;
}

static sw_result spawn_text_map(sw_scene_instance *instance, uint32_t index, const sw_text_map *map)
{
    instance->spawned[index].markers = map->info.markers;
    instance->spawned[index].solid_kind = SW_TEXT_MAP_SOLID;
    sw_body_id body;
    SWI_TRY(sw_text_map_build(map, sw_physics_world(instance->ecs), &body));
    return adopt_bodies(instance, index, SW_SPAN(&body, 1));
}

static sw_result keep_spawn_points(sw_scene_instance *instance, uint32_t index,
                                   const sw_tiled_level *level)
{
    sw_marker *markers = swi_arena_allocate(&instance->arena, level->parts.count, sizeof *markers);
    if (!markers) {
        return SW_ERR_MEMORY;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < level->parts.count; i++) {
        const sw_tiled_part *part = SW_AT(sw_tiled_part, level->parts, i);
        if (part->role == SW_TILED_SPAWN && part->object) {
            markers[count++] = (sw_marker){part->object->name, {0, 0}, part->position};
        }
    }
    instance->spawned[index].markers = SW_SPAN(markers, count);
    return SW_OK;
}

static sw_result spawn_area(sw_scene_instance *instance, uint32_t index, const sw_tiled_part *part)
{
    char id[sizeof "4294967295"];
    (void)snprintf(id, sizeof id, "%u", part->object->id);
    sw_entity entity;
    sw_transform transform = sw_transform_at(part->position.x, part->position.y);
    SWI_TRY(add_named_entity(instance, index, SW_SCENE_AREA,
                             *part->object->name ? part->object->name : id, &entity));
    SWI_TRY(SW_SET(instance->ecs, entity, SW_TRANSFORM, transform));
    SWI_TRY(sw_ecs_set_list(instance->ecs, entity, SW_TRIGGER_AREA, part->areas));
    return sw_physics_import(instance->ecs);
}

static sw_result keep_offsets(sw_scene_instance *instance, uint32_t index, sw_vec2 origin)
{
    swi_spawned *spawned = &instance->spawned[index];
    sw_vec2 *offsets = swi_arena_allocate(&instance->arena, spawned->count, sizeof *offsets);
    if (!offsets) {
        return SW_ERR_MEMORY;
    }
    for (uint32_t i = 0; i < spawned->count; i++) {
        sw_entity entity = instance->entities.items[spawned->first + i].entity;
        const sw_transform *transform = sw_ecs_get(instance->ecs, entity, SW_TRANSFORM);
        offsets[i] = swg_sub(transform->position, origin);
    }
    spawned->offsets = offsets;
    return SW_OK;
}

static sw_result adopt_level(sw_scene_instance *instance, uint32_t index, const swi_scene_map *map,
                             const sw_tiled_level *level)
{
    SWI_TRY(adopt_bodies(instance, index, level->bodies));
    for (uint32_t i = 0; i < level->parts.count; i++) {
        const sw_tiled_part *part = SW_AT(sw_tiled_part, level->parts, i);
        if (part->areas.count > 0) {
            SWI_TRY(spawn_area(instance, index, part));
        }
    }
    SWI_TRY(keep_spawn_points(instance, index, level));
    SWI_TRY(keep_offsets(instance, index, map->build.position));
    if (!map->is_edited) {
        return SW_OK;
    }
    sw_world *world = sw_physics_world(instance->ecs);
    sw_body_id first = level->bodies.count ? *SW_AT(sw_body_id, level->bodies, 0) : (sw_body_id){0};
    if (!sw_tilemap_exists(world, first)) {
        return sw_fail(SW_ERR_INVALID, "setCell needs a map with a solid tile layer");
    }
    return swi_text_map_add_kinds(world, first, map->gets_one_way,
                                  &instance->spawned[index].solid_kind);
}

static sw_result spawn_tiled_map(sw_scene_instance *instance, uint32_t index,
                                 const swi_scene_map *map)
{
    sw_tiled_level *level;
    SWI_TRY(sw_tiled_build(map->tiled, sw_physics_world(instance->ecs), &map->build, &level));
    sw_result result = adopt_level(instance, index, map, level);
    sw_tiled_level_destroy(level);
    return result;
}

static sw_entity joint_end(const sw_scene_instance *instance, swi_reference end, uint32_t copy)
{
    if (end.entry == SWI_NONE) {
        return (sw_entity){0};
    }
    end.copy += instance->scene->entries[end.entry].repeats ? copy : 0;
    const swi_spawned *spawned = &instance->spawned[end.entry];
    return end.copy < spawned->count ? instance->entities.items[spawned->first + end.copy].entity
                                     : (sw_entity){0};
}

/// A point of an entity's frame, in the world. With no entity, `local` is a world point already.
static sw_vec2 world_point(const sw_ecs *ecs, sw_entity entity, sw_vec2 local)
{
    const sw_transform *frame = sw_ecs_get(ecs, entity, SW_TRANSFORM);
    if (!frame) {
        return local;
    }
    return swg_to_world((sw_pose){frame->position, sw_rot_from_angle(frame->angle)}, local);
}

static sw_result spawn_joint(sw_scene_instance *instance, uint32_t index, uint32_t copy)
{
    const sw_scene *scene = instance->scene;
    const swi_scene_joint *given = &scene->joints[scene->entries[index].position];
    sw_joint joint = given->joint;
    joint.a = joint_end(instance, given->a, copy);
    joint.b = joint_end(instance, given->b, copy);
    if (!swi_joint_has_body_a(joint.type)) {
        joint.target = given->holds_b_in_place ? world_point(instance->ecs, joint.b, joint.anchor_b)
                                               : world_point(instance->ecs, joint.a, joint.target);
        joint.a = (sw_entity){0};
    }
    sw_entity entity;
    SWI_TRY(add_entity(instance, index, &entity));
    SWI_TRY(SW_SET(instance->ecs, entity, SW_JOINT, joint));
    return sw_physics_import(instance->ecs);
}

static sw_result spawn_entry(sw_scene_instance *instance, uint32_t index)
{
    const swi_entry *entry = &instance->scene->entries[index];
    instance->spawned[index].first = instance->entities.count;
    if (entry->kind == SW_SCENE_TILEMAP) {
        const swi_scene_map *map = &instance->scene->maps[entry->position];
        return map->text ? spawn_text_map(instance, index, map->text)
                         : spawn_tiled_map(instance, index, map);
    }
    for (uint32_t copy = 0; copy < entry->copies; copy++) {
        if (entry->kind == SW_SCENE_BODY) {
            SWI_TRY(spawn_body(instance, index, copy));
        } else {
            SWI_TRY(spawn_joint(instance, index, copy));
        }
    }
    return SW_OK;
}

/// Puts the file, line and key before the message of a call that failed.
static sw_result blame_key(const sw_scene *scene, uint32_t line, const char *key, sw_result result)
{
    return result == SW_OK
               ? SW_OK
               : sw_fail(result, "%s:%u: %s: %s", scene->path, line, key, sw_last_error());
}

static sw_result set_up_world(sw_scene_instance *instance)
{
    const sw_scene *scene = instance->scene;
    sw_world *world = sw_physics_world(instance->ecs);
    if (scene->has_detail) {
        SWI_TRY(blame_key(scene, scene->detail_line, "detail",
                          sw_world_set_detail(world, &scene->detail)));
    }
    if (scene->gravity_sources.count > 0) {
        SWI_TRY(blame_key(scene, scene->sources_line, "gravitySources",
                          sw_world_set_gravity_sources(world, scene->gravity_sources)));
    }
    SWI_TRY(blame_key(scene, scene->physics_line, "physics",
                      sw_config_apply_layers(scene->config, world)));
    if (scene->has_vetoes) {
        SWI_TRY(sw_world_set_pre_solve(world, swi_scene_keeps_contact, NULL));
    }
    sw_time *time = sw_ecs_edit(instance->ecs, SW_SINGLETON, SW_TIME);
    time->step = scene->info.step;
    instance->ticks_before = time->tick;
    return SW_OK;
}

static sw_result populate(sw_scene_instance *instance)
{
    const sw_scene *scene = instance->scene;
    uint32_t entry_count = scene->body_count + scene->map_count + scene->joint_count;
    uint32_t copies = 0;
    for (uint32_t i = 0; i < entry_count; i++) {
        copies += scene->entries[i].copies;
    }
    instance->spawned = swi_arena_allocate(&instance->arena, entry_count, sizeof(swi_spawned));
    if (!instance->spawned) {
        return SW_ERR_MEMORY;
    }
    // Only a Tiled map, which may make any number of entities, can need more room than this.
    SWI_TRY(SWI_RESERVE(&instance->arena.heap, instance->entities, copies));
    for (uint32_t i = 0; i < entry_count; i++) {
        sw_result result = spawn_entry(instance, i);
        if (result != SW_OK) {
            return sw_fail(result, "%s:%u: %s[%u]: %s", scene->path, scene->entries[i].line,
                           scene->entries[i].list, scene->entries[i].position, sw_last_error());
        }
    }
    SWI_TRY(swi_script_prepare(instance));
    return set_up_world(instance);
}

sw_result sw_scene_spawn(const sw_scene *scene, sw_ecs *ecs, sw_scene_instance **out)
{
    SWI_TRY(swi_check_pointer("out", out));
    *out = NULL;
    SWI_TRY(swi_check_pointer("scene", scene));
    SWI_TRY(swi_check_pointer("ecs", ecs));
    if (!sw_physics_world(ecs)) {
        return sw_fail(SW_ERR_STATE, "the ECS has no physics; call sw_physics_install() first");
    }
    sw_scene_instance *instance = swi_arena_create_owner(&scene->arena.heap, sizeof *instance);
    if (!instance) {
        return SW_ERR_MEMORY;
    }
    instance->scene = scene;
    instance->ecs = ecs;
    sw_system_def system =
        sw_system_def_default(SW_SYSTEM_SCENE, SW_PHASE_BEFORE_UPDATE, swi_script_run, instance);
    sw_result result = sw_ecs_add_system(ecs, &system);
    if (result != SW_OK) {
        swi_arena_free(&instance->arena);
        return result;
    }
    result = populate(instance);
    if (result != SW_OK) {
        while (instance->entities.count > 0) {
            sw_ecs_despawn(ecs, instance->entities.items[--instance->entities.count].entity);
        }
        sw_scene_instance_destroy(instance);
        return result;
    }
    *out = instance;
    return SW_OK;
}

sw_result sw_scene_instance_destroy(sw_scene_instance *instance)
{
    if (instance) {
        SWI_TRY(sw_ecs_remove_system(instance->ecs, SW_SYSTEM_SCENE));
        SWI_FREE(&instance->arena.heap, instance->entities);
        swi_arena_free(&instance->arena);
    }
    return SW_OK;
}

sw_span sw_scene_entities(const sw_scene_instance *instance)
{
    return instance ? SW_SPAN(instance->entities.items, instance->entities.count) : (sw_span){0};
}

sw_span sw_scene_markers(const sw_scene_instance *instance, const char *name)
{
    for (uint32_t i = 0; instance && name && i < instance->scene->map_count; i++) {
        uint32_t index = instance->scene->body_count + i;
        const char *known = instance->scene->entries[index].name;
        if (known && strcmp(known, name) == 0) {
            return instance->spawned[index].markers;
        }
    }
    return (sw_span){0};
}

sw_span sw_scene_answers(const sw_scene_instance *instance)
{
    return instance ? SW_SPAN(instance->answers, instance->scene->answer_count) : (sw_span){0};
}
