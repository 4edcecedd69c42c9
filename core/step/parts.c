#include "step/parts.h"

#include "step/link.h"
#include "world/body.h"

#include <string.h>

sw_result swi_parts_begin(sw_world *world)
{
    swi_link *link = world->owner.link;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), link->held_pushes, world->pushes.count));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), link->merged_moves, world->body_pool.live));
    link->held_pushes.count = link->merged_moves.count = 0;
    for (uint32_t i = 0; i < world->pushes.count; i++) {
        if (world->pushes.items[i].body != SWI_NONE) {
            link->held_pushes.items[link->held_pushes.count++] = world->pushes.items[i];
        }
    }
    return SW_OK;
}

static sw_result aim_part_way(sw_world *world, const swi_push *push, float fraction)
{
    if (fraction == 1) {
        return swi_body_aim(world, push->body, push->target.position, push->target_angle);
    }
    float turn = swg_angle(swg_rot_between(push->origin.rotation, push->target.rotation));
    return swi_body_aim(world, push->body,
                        swg_lerp(push->origin.position, push->target.position, fraction),
                        push->target_angle - turn * (1 - fraction));
}

sw_result swi_parts_push(sw_world *world, uint32_t part, uint32_t parts)
{
    const swi_link *link = world->owner.link;
    for (uint32_t i = 0; i < link->held_pushes.count; i++) {
        const swi_push *push = &link->held_pushes.items[i];
        // A character is at its target already.
        bool aims = (push->flags & SWI_PUSH_TARGET) &&
                    !(world->motions.items[push->body].flags & SWI_BODY_CHARACTER);
        if (aims && swi_is_enabled(world, push->body)) {
            SWI_TRY(aim_part_way(world, push, (float)(part + 1) / (float)parts));
        } else if (part > 0) {
            SWI_TRY(swi_body_add_force(world, push->body, push->force, NULL, push->torque));
            SWI_TRY(swi_body_add_acceleration(world, push->body, push->acceleration, NULL));
        }
    }
    return SW_OK;
}

sw_result swi_parts_merge(sw_world *world)
{
    swi_link *link = world->owner.link;
    size_t size = world->bodies.count * sizeof(uint32_t);
    if (size == 0) {
        return SW_OK;
    }
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch, size));
    uint32_t *places = memset(world->scratch.items, 0xFF, size);
    sw_moved_body *merged = link->merged_moves.items;
    for (uint32_t i = 0; i < link->merged_moves.count; i++) {
        places[swi_handle_index(merged[i].body.bits)] = i;
    }
    for (uint32_t i = 0; i < world->moved.count; i++) {
        sw_moved_body latest = world->moved.items[i];
        uint32_t place = places[swi_handle_index(latest.body.bits)];
        if (place == SWI_NONE) {
            place = link->merged_moves.count++;
        } else {
            latest.previous = merged[place].previous;
        }
        merged[place] = latest;
    }
    return SW_OK;
}

void swi_parts_end(sw_world *world)
{
    const swi_link *link = world->owner.link;
    world->moved.count = link->merged_moves.count;
    for (uint32_t i = 0; i < world->moved.count; i++) {
        world->moved.items[i] = link->merged_moves.items[i];
    }
}
