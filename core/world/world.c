#include "world/call.h"

#include <string.h>

void swi_world_init(sw_world *world, const sw_settings *settings)
{
    const swi_pool empty = {SWI_NONE, 0, 0};
    world->settings = *settings;
    world->settings_unsent = true;
    world->meter = settings->units_per_meter;
    world->dt = 1.0f / 60;
    memset(world->matrix, 0xFF, sizeof world->matrix);
    world->body_pool = world->shape_pool = world->piece_pool = empty;
    world->joint_pool = world->ignore_pool = empty;
}

void swi_world_free(sw_world *world)
{
    const sw_allocator *heap = SWI_HEAP(world);
    SWI_FREE(heap, world->sources);
    SWI_FREE(heap, world->motions);
    SWI_FREE(heap, world->bodies);
    SWI_FREE(heap, world->shapes);
    SWI_FREE(heap, world->pieces);
    SWI_FREE(heap, world->joints);
    SWI_FREE(heap, world->ignores);
    SWI_FREE(heap, world->points);
    SWI_FREE(heap, world->pushes);
    SWI_FREE(heap, world->drops);
    SWI_FREE(heap, world->awake);
    SWI_FREE(heap, world->moved);
    SWI_FREE(heap, world->events);
    SWI_FREE(heap, world->early_events);
    SWI_FREE(heap, world->scratch);
    SWI_FREE(heap, world->staged_points);
    swi_map_free(heap, &world->ignore_map);
    swi_marks_free(heap, &world->separating);
    swi_marks_free(heap, &world->unsent_bodies);
    swi_marks_free(heap, &world->unsent_pieces);
    swi_marks_free(heap, &world->unsent_joints);
    swi_marks_free(heap, &world->stale_bodies);
    swi_marks_free(heap, &world->stale_pieces);
    swi_marks_free(heap, &world->disturbed_shapes);
    world->body_room = world->piece_room = 0;
}

sw_result swi_reserve_bodies(sw_world *world, size_t count)
{
    if (count <= world->body_room) {
        return SW_OK;
    }
    const sw_allocator *heap = SWI_HEAP(world);
    SWI_TRY(SWI_RESERVE(heap, world->bodies, count));
    uint32_t room = world->bodies.capacity;
    SWI_TRY(SWI_RESERVE(heap, world->motions, room));
    SWI_TRY(SWI_RESERVE(heap, world->awake, room));
    SWI_TRY(swi_marks_reserve(heap, &world->unsent_bodies, room));
    SWI_TRY(swi_marks_reserve(heap, &world->stale_bodies, room));
    SWI_TRY(world->owner.tables_grew(world));
    world->body_room = room;
    return SW_OK;
}

sw_result swi_reserve_shapes(sw_world *world, size_t count)
{
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->shapes, count));
    return swi_marks_reserve(SWI_HEAP(world), &world->disturbed_shapes, world->shapes.capacity);
}

sw_result swi_reserve_pieces(sw_world *world, size_t count)
{
    if (count <= world->piece_room) {
        return SW_OK;
    }
    const sw_allocator *heap = SWI_HEAP(world);
    SWI_TRY(SWI_RESERVE(heap, world->pieces, count));
    uint32_t room = world->pieces.capacity;
    SWI_TRY(swi_marks_reserve(heap, &world->unsent_pieces, room));
    SWI_TRY(swi_marks_reserve(heap, &world->stale_pieces, room));
    SWI_TRY(world->owner.tables_grew(world));
    world->piece_room = room;
    return SW_OK;
}

sw_result swi_reserve_joints(sw_world *world, size_t count)
{
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->joints, count));
    return swi_marks_reserve(SWI_HEAP(world), &world->unsent_joints, world->joints.capacity);
}

sw_result swi_pool_room(const swi_pool *pool, uint32_t count, size_t more, const char *what,
                        size_t *out)
{
    size_t fresh = more > pool->free ? more - pool->free : 0;
    *out = count;
    if (fresh > SWI_MAX_IDS - count) {
        return sw_fail(SW_ERR_LIMIT,
                       "a world holds at most %u %s, and this one would have %zu; destroy some, or "
                       "use more worlds",
                       SWI_MAX_IDS, what, count + fresh);
    }
    *out += fresh;
    return SW_OK;
}

sw_result swi_refuse_call(const sw_world *world)
{
    SWI_TRY(swi_check_pointer("world", world));
    return sw_fail(
        SW_ERR_STATE,
        "the world is in the middle of a step; from a hook, use only the sw_substep_ functions");
}

sw_result swi_check_idle(const sw_world *world, const char *action)
{
    SWI_TRY(swi_check_world(world));
    if (world->owner.phase == SWI_LISTENING) {
        return sw_fail(SW_ERR_STATE, "a listener cannot %s its world; do it after the step returns",
                       action);
    }
    return SW_OK;
}

sw_result swi_check_unmanaged(const sw_world *world, const char *action, const char *cure)
{
    SWI_TRY(swi_check_idle(world, action));
    return world->owner.managed
               ? sw_fail(SW_ERR_STATE, "an ECS owns this world, so you cannot %s it by hand; %s",
                         action, cure)
               : SW_OK;
}
