// Kinematic targets. The provider gets a velocity, so that the body carries and pushes; the core
// decides where it ends up, so that it arrives exactly.
#include "step/stages.h"

#include "world/body.h"

void swi_stop_arrived(sw_world *world)
{
    for (uint32_t i = 0; i < world->pushes.count; i++) {
        swi_push *push = &world->pushes.items[i];
        if (push->body == SWI_NONE || !push->flags) {
            continue;
        }
        bool was_moving = swi_is_awake(world, push->body);
        if (push->flags & SWI_PUSH_STOP) {
            swi_body_cancel_target(world, push->body);
        }
        push->flags |= was_moving ? SWI_PUSH_HALT : 0;
    }
}

static bool has_target(const swi_push *push)
{
    return push->body != SWI_NONE && (push->flags & SWI_PUSH_TARGET);
}

static void set_velocity_toward(sw_world *world, const swi_push *push)
{
    sw_vec2 path = swg_sub(push->target.position, push->origin.position);
    float time = swg_max(world->dt, swg_length(path) / world->settings.max_speed);
    float turn = 0;
    if (!swg_rot_equal(push->origin.rotation, push->target.rotation)) {
        turn = swg_clamp(swg_angle(swg_rot_between(push->origin.rotation, push->target.rotation)),
                         -SW_MAX_TURN, SW_MAX_TURN);
    }
    swi_body_store_velocity(world, push->body, sw_v2(path.x / time, path.y / time),
                            turn / world->dt);
}

void swi_start_targets(sw_world *world)
{
    for (uint32_t i = 0; i < world->pushes.count; i++) {
        const swi_push *push = &world->pushes.items[i];
        if (has_target(push)) {
            set_velocity_toward(world, push);
            swi_body_mark(world, push->body, SW_FIELD_POSE);
            world->motions.items[push->body].flags |= SWI_BODY_DRIVEN;
        }
    }
}

static void reach(sw_world *world, const swi_push *push)
{
    swi_motion *motion = &world->motions.items[push->body];
    swi_body_set_pose(world, push->body, push->target, push->target_angle);
    motion->previous = push->origin;
    if ((push->flags & SWI_PUSH_HALT) || !swg_pose_equal(push->origin, push->target)) {
        motion->moved_step = (uint32_t)world->step;
    }
}

void swi_reach_targets(sw_world *world)
{
    for (uint32_t i = 0; i < world->pushes.count; i++) {
        if (has_target(&world->pushes.items[i])) {
            reach(world, &world->pushes.items[i]);
        }
    }
}

// A character may have been carried further since swi_reach_targets().
static void list_as_moved(sw_world *world, const swi_push *push)
{
    swi_motion *motion = &world->motions.items[push->body];
    if (motion->flags & SWI_BODY_CHARACTER) {
        reach(world, push);
        set_velocity_toward(world, push);
    }
    motion->flags &= ~(uint32_t)SWI_BODY_DRIVEN;
    if (swi_has_moved(world, push->body)) {
        world->moved.items[world->moved.count++] = swi_moved_entry(world, push->body, motion);
    }
}

void swi_finish_pushes(sw_world *world)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->pushes.count; i++) {
        swi_push push = world->pushes.items[i];
        if (has_target(&push)) {
            list_as_moved(world, &push);
            world->bodies.items[push.body].push = kept;
            world->pushes.items[kept++] = (swi_push){.body = push.body, .flags = SWI_PUSH_STOP};
        } else if (push.body != SWI_NONE) {
            if ((push.flags & SWI_PUSH_HALT) && !swi_has_moved(world, push.body)) {
                push.origin = push.target = world->motions.items[push.body].pose;
                push.target_angle = swi_body_angle(world, push.body);
                reach(world, &push);
                list_as_moved(world, &push);
            }
            world->bodies.items[push.body].push = SWI_NONE;
        }
    }
    world->pushes.count = kept;
}
