// The actions that find things, queries and explosions, and the room for what they find.
#include "assets/scene/scene.h"

static sw_scene_answer answer_to(const swi_action *action, uint32_t step, sw_span hits)
{
    return (sw_scene_answer){
        .name = action->query->name, .kind = action->query->kind, .step = step, .hits = hits};
}

static sw_result prepare_query(sw_scene_instance *instance, const swi_action *action)
{
    const swi_scene_query *query = action->query;
    swi_query_buffers *buffers = &instance->query_buffers[query->index];
    size_t total = 0;
    for (uint32_t i = 0, count; i < query->ignored_count; i++) {
        swi_scene_resolve(instance, query->ignored[i], &count);
        total += count;
    }
    sw_entity *ignored = swi_arena_allocate(&instance->arena, total, sizeof *ignored);
    buffers->hits = swi_arena_allocate(&instance->arena, 1, sizeof *buffers->hits);
    if (!ignored || !buffers->hits) {
        return SW_ERR_MEMORY;
    }
    buffers->capacity = 1;
    buffers->ignored = SW_SPAN(ignored, total);
    for (uint32_t i = 0, count; i < query->ignored_count; i++) {
        const sw_scene_entity *entities = swi_scene_resolve(instance, query->ignored[i], &count);
        for (uint32_t k = 0; k < count; k++) {
            *ignored++ = entities[k].entity;
        }
    }
    instance->answers[query->answer] = answer_to(action, 0, (sw_span){0});
    return SW_OK;
}

sw_result swi_script_prepare(sw_scene_instance *instance)
{
    const sw_scene *scene = instance->scene;
    instance->answers =
        swi_arena_allocate(&instance->arena, scene->answer_count, sizeof *instance->answers);
    instance->query_buffers =
        swi_arena_allocate(&instance->arena, scene->query_count, sizeof *instance->query_buffers);
    if (!instance->answers || !instance->query_buffers) {
        return SW_ERR_MEMORY;
    }
    for (uint32_t i = 0; i < scene->action_count; i++) {
        if (scene->actions[i].query) {
            SWI_TRY(prepare_query(instance, &scene->actions[i]));
        }
    }
    return SW_OK;
}

static sw_result make_room(sw_scene_instance *instance, swi_query_buffers *buffers, uint32_t count)
{
    if (count <= buffers->capacity) {
        return SW_OK;
    }
    // The arena keeps the old buffer, to which an earlier answer may still point.
    sw_entity_hit *hits = swi_arena_allocate(&instance->arena, (size_t)count * 2, sizeof *hits);
    if (!hits) {
        return SW_ERR_MEMORY;
    }
    buffers->hits = hits;
    buffers->capacity = count * 2;
    return SW_OK;
}

static sw_result ask(sw_ecs *ecs, const swi_action *action, const swi_query_buffers *buffers,
                     uint32_t *count)
{
    const swi_scene_query *query = action->query;
    sw_query_filter filter = query->filter;
    filter.ignore = buffers->ignored;
    sw_entity_hit *hits = buffers->hits;
    sw_buffer out = SW_BUFFER(hits, buffers->capacity);
    bool is_ray = action->verb == SWI_DO_RAY;
    if (action->verb == SWI_DO_OVERLAP) {
        return sw_physics_query_overlap(ecs, &query->geometry, query->ray.origin, &filter, out,
                                        count);
    }
    if (query->kind == SW_SCENE_LIST) {
        return is_ray ? sw_physics_query_ray_all(ecs, query->ray, &filter, out, count)
                      : sw_physics_query_cast_all(ecs, &query->geometry, query->ray, &filter, out,
                                                  count);
    }
    SWI_TRY(is_ray ? sw_physics_query_ray(ecs, query->ray, &filter, hits, sizeof *hits)
                   : sw_physics_query_cast(ecs, &query->geometry, query->ray, &filter, hits,
                                           sizeof *hits));
    *count = hits->flags != 0;
    return SW_OK;
}

sw_result swi_script_query(sw_scene_instance *instance, const swi_action *action, uint32_t step)
{
    swi_query_buffers *buffers = &instance->query_buffers[action->query->index];
    uint32_t count = 0;
    do {
        SWI_TRY(make_room(instance, buffers, count));
        SWI_TRY(ask(instance->ecs, action, buffers, &count));
    } while (count > buffers->capacity);
    instance->answers[action->query->answer] =
        answer_to(action, step, SW_SPAN(buffers->hits, count));
    return SW_OK;
}

sw_result swi_script_explode(sw_scene_instance *instance, const swi_action *action, uint32_t step)
{
    if (!action->query) {
        return sw_physics_explode(instance->ecs, action->explosion, (sw_buffer){0}, NULL);
    }
    // It cannot be made again with more room, so there is room for every body.
    swi_query_buffers *buffers = &instance->query_buffers[action->query->index];
    sw_profile profile;
    uint32_t count;
    SWI_TRY(sw_physics_import(instance->ecs));
    SWI_TRY(sw_world_get_profile(sw_physics_world(instance->ecs), &profile, sizeof profile));
    SWI_TRY(make_room(instance, buffers, profile.bodies));
    SWI_TRY(sw_physics_explode(instance->ecs, action->explosion,
                               SW_BUFFER(buffers->hits, buffers->capacity), &count));
    instance->answers[action->query->answer] =
        answer_to(action, step, SW_SPAN(buffers->hits, count));
    return SW_OK;
}
