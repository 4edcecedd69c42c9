// Kinematic targets. The provider gets a velocity, so that the body carries and pushes; the core
// decides where it ends up, so that it arrives exactly.
#include "world/edit.h"
#include "world/push.h"
#include "world/spin.h"

sw_pose swi_body_destination(const sw_world *world, uint32_t body)
{
    const swi_motion *motion = swi_motion_at(world, body);
    if (swi_follows_target(world, body)) {
        const swi_push *push = swi_push_of(world, body);
        return push->flags & SWI_PUSH_TARGET ? push->target : motion->pose;
    }
    float turn = swi_allowed_turn(world, body, motion->angular_velocity * world->dt);
    return (sw_pose){swg_add_scaled(motion->pose.position, motion->velocity, world->dt),
                     swg_rot_add(motion->pose.rotation, swg_rot(turn))};
}

void swi_body_preview_target(sw_world *world, uint32_t body, bool at_target)
{
    // A character is at its target already.
    const swi_push *push = swi_push_of(world, body);
    if (swi_push_has_target(push) && !swi_is_character(world, body)) {
        swi_edit_motion(world, body)->pose = at_target ? push->target : push->origin;
        swi_dirty_body_bounds(world, body);
    }
}

void swi_stop_at_targets(sw_world *world)
{
    for (uint32_t i = 0; i < world->pushes.count; i++) {
        swi_push *push = &world->pushes.items[i];
        if (push->body == SWI_NONE || !push->flags) {
            continue;
        }
        bool was_moving = swi_is_awake(world, push->body);
        if (push->flags & SWI_PUSH_ARRIVED) {
            swi_body_cancel_target(world, push->body);
        }
        push->flags |= was_moving ? SWI_PUSH_WAS_MOVING : 0;
    }
}

static void set_velocity_toward(sw_world *world, const swi_push *push)
{
    sw_vec2 path = swg_sub(push->target.position, push->origin.position);
    float time = swg_max(world->dt, swg_length(path) / world->settings.max_speed);
    float turn = 0;
    if (!swg_rot_equal(push->origin.rotation, push->target.rotation)) {
        turn = swi_allowed_turn(
            world, push->body,
            swg_angle(swg_rot_between(push->origin.rotation, push->target.rotation)));
    }
    swi_body_store_velocity(world, push->body, sw_v2(path.x / time, path.y / time),
                            turn / world->dt);
}

void swi_start_targets(sw_world *world)
{
    for (uint32_t i = 0; i < world->pushes.count; i++) {
        const swi_push *push = &world->pushes.items[i];
        if (swi_push_has_target(push)) {
            set_velocity_toward(world, push);
            swi_dirty_body(world, push->body, SW_FIELD_POSE);
            swi_edit_motion(world, push->body)->flags |= SWI_BODY_DRIVEN;
        }
    }
}

static void reach(sw_world *world, const swi_push *push)
{
    swi_motion *motion = swi_edit_motion(world, push->body);
    swi_body_set_pose(world, push->body, push->target, push->target_angle);
    motion->previous = push->origin;
    if ((push->flags & SWI_PUSH_WAS_MOVING) || !swg_pose_equal(push->origin, push->target)) {
        motion->moved_step = (uint32_t)world->step;
    }
}

void swi_reach_targets(sw_world *world)
{
    for (uint32_t i = 0; i < world->pushes.count; i++) {
        if (swi_push_has_target(&world->pushes.items[i])) {
            reach(world, &world->pushes.items[i]);
        }
    }
}

// A character may have been carried further since swi_reach_targets().
static void finish_target(sw_world *world, const swi_push *push)
{
    swi_motion *motion = swi_edit_motion(world, push->body);
    if (swi_is_character(world, push->body)) {
        reach(world, push);
        set_velocity_toward(world, push);
    }
    motion->flags &= ~(uint32_t)SWI_BODY_DRIVEN;
    if (swi_has_moved(world, push->body)) {
        swi_list_as_moved(world, push->body);
    }
}

void swi_finish_pushes(sw_world *world)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->pushes.count; i++) {
        swi_push push = world->pushes.items[i];
        if (swi_push_has_target(&push)) {
            finish_target(world, &push);
            swi_edit_body(world, push.body)->push = kept;
            world->pushes.items[kept++] = (swi_push){.body = push.body, .flags = SWI_PUSH_ARRIVED};
        } else if (push.body != SWI_NONE) {
            if ((push.flags & SWI_PUSH_WAS_MOVING) && !swi_has_moved(world, push.body)) {
                push.origin = push.target = swi_body_pose(world, push.body);
                push.target_angle = swi_body_angle(world, push.body);
                reach(world, &push);
                finish_target(world, &push);
            }
            swi_edit_body(world, push.body)->push = SWI_NONE;
        }
    }
    world->pushes.count = kept;
}
