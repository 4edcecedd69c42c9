// A body's pose, velocity and sleep.
#include "world/body.h"
#include "world/edit.h"

float swi_body_angle(const sw_world *world, uint32_t body)
{
    const swi_body *record = swi_body_at(world, body);
    sw_rot rotation = swi_body_pose(world, body).rotation;
    return swg_rot_equal(rotation, record->angle_rotation) ? record->angle : swg_angle(rotation);
}

void swi_body_set_pose(sw_world *world, uint32_t body, sw_pose pose, float angle)
{
    swi_edit_motion(world, body)->pose = pose;
    swi_edit_body(world, body)->angle = angle;
    swi_edit_body(world, body)->angle_rotation = pose.rotation;
    swi_dirty_body_bounds(world, body);
}

bool swi_body_correct_pose(sw_world *world, uint32_t body, sw_pose pose)
{
    assert(swi_is_dynamic(world, body));
    swi_motion *motion = swi_edit_motion(world, body);
    // A rotation that is NaN makes the position so too.
    if (swg_pose_equal(pose, motion->pose) ||
        !swg_is_within(pose.position, SWI_BOUNDS * world->meter)) {
        return false;
    }
    if (!swi_has_moved(world, body)) {
        motion->previous = motion->pose;
        swi_body_wake(world, body);
        swi_list_as_moved(world, body);
    }
    motion->pose = pose;
    swi_dirty_body(world, body, SW_FIELD_POSE);
    swi_dirty_body_bounds(world, body);
    return true;
}

void swi_body_store_velocity(sw_world *world, uint32_t body, sw_vec2 velocity, float angular)
{
    swi_motion *motion = swi_edit_motion(world, body);
    bool moves = !swi_is_static(world, body);
    bool turns = moves && !(motion->flags & SW_BODY_FIXED_ROTATION);
    motion->velocity = moves ? velocity : sw_v2(0, 0);
    motion->angular_velocity = turns ? swg_clamp(angular, -SWI_MAX_SPEED, SWI_MAX_SPEED) : 0;
    if (motion->flags & (SW_BODY_LOCK_X | SW_BODY_LOCK_Y | SWI_BODY_SLEEP_HELD)) {
        motion->velocity = swi_unlocked_part(world, body, motion->velocity);
        if (!swg_is_zero(motion->velocity) || motion->angular_velocity != 0) {
            swi_body_cancel_sleep(world, body);
        } else if (motion->flags & SWI_BODY_SLEEP_HELD) {
            return;
        }
    }
    if (moves) {
        // A moving kinematic body must wake the sleepers that it carries or pushes.
        bool carries = !swi_is_dynamic(world, body) && swi_is_awake(world, body);
        swi_dirty_body(world, body,
                       SW_FIELD_VELOCITY | SW_FIELD_WAKE |
                           (carries ? SWI_DIRTY_WAKE_NEIGHBORS : 0));
        if (motion->flags & SWI_BODY_ASLEEP) {
            swi_body_wake(world, body);
        }
    }
}

void swi_body_wake(sw_world *world, uint32_t body)
{
    const uint32_t tested = SWI_BODY_ASLEEP | SWI_BODY_SLEEP_HELD;
    if (body != SWI_NONE && (swi_motion_at(world, body)->flags & tested) == SWI_BODY_ASLEEP) {
        const uint32_t asleep = SWI_BODY_ASLEEP | SWI_BODY_PUT_ASLEEP | SWI_BODY_SLEEP_UNSENT;
        swi_set_body_flags(world, body, swi_motion_at(world, body)->flags & ~asleep);
        swi_dirty_body(world, body, SW_FIELD_WAKE);
    }
}

void swi_body_keep_asleep(sw_world *world, uint32_t body)
{
    if (swi_is_asleep(world, body) && swi_is_enabled(world, body) &&
        (swi_capabilities(world) & SW_CAP_SLEEP_CONTROL)) {
        swi_set_body_flags(world, body, swi_motion_at(world, body)->flags | SWI_BODY_SLEEP_UNSENT);
    }
}

void swi_body_cancel_sleep(sw_world *world, uint32_t body)
{
    uint32_t flags = swi_motion_at(world, body)->flags;
    if (flags & SWI_BODY_SLEEP_UNSENT) {
        swi_edit_motion(world, body)->flags &= ~(uint32_t)SWI_BODY_SLEEP_HELD;
        swi_body_wake(world, body);
    }
}

void swi_release_loaded_sleepers(sw_world *world)
{
    for (uint32_t body = 0; body < swi_body_slot_count(world); body++) {
        if (swi_motion_at(world, body)->flags & SWI_BODY_REPORTED_ASLEEP) {
            swi_edit_motion(world, body)->flags &= ~(uint32_t)SWI_BODY_SLEEP_HELD;
        }
    }
}

void swi_wake_all(sw_world *world)
{
    for (uint32_t body = 0; world->tables.sleeper_count > 0 && body < swi_body_slot_count(world);
         body++) {
        swi_body_wake(world, body);
    }
}

bool swi_body_report_sleep(sw_world *world, uint32_t body, bool asleep)
{
    assert(swi_is_dynamic(world, body));
    swi_motion *motion = swi_edit_motion(world, body);
    bool was_reported_asleep = motion->flags & SWI_BODY_REPORTED_ASLEEP;
    world->tables.sleeper_count += (uint32_t)asleep - swi_is_asleep(world, body);
    world->tables.unsent_sleep_count -= motion->flags & SWI_BODY_SLEEP_UNSENT ? 1 : 0;
    motion->flags &= ~(uint32_t)(SWI_BODY_ASLEEP | SWI_BODY_REPORTED_ASLEEP |
                                 SWI_BODY_SLEEP_UNSENT | SWI_BODY_SLEEP_HELD);
    if (asleep) {
        motion->flags |= SWI_BODY_ASLEEP | SWI_BODY_REPORTED_ASLEEP;
        motion->velocity = sw_v2(0, 0);
        motion->angular_velocity = 0;
    } else {
        motion->flags &= ~(uint32_t)SWI_BODY_PUT_ASLEEP;
        SWI_PUSH(world->awake, body);
    }
    return asleep != was_reported_asleep;
}

void swi_body_set_restless(sw_world *world, uint32_t body, bool restless)
{
    uint32_t *flags = &swi_edit_motion(world, body)->flags;
    if ((*flags & SWI_ALIVE) && restless != ((*flags & SWI_BODY_RESTLESS) != 0)) {
        *flags ^= SWI_BODY_RESTLESS;
        swi_dirty_body(world, body, SW_FIELD_TRAITS);
    }
}

static void list_if_awake(sw_world *world, uint32_t body)
{
    const uint32_t tested =
        SWI_ALIVE | SWI_BODY_DYNAMIC | SW_BODY_DISABLED | SWI_BODY_ASLEEP | SWI_BODY_VISITED;
    uint32_t *flags = &swi_edit_motion(world, body)->flags;
    if ((*flags & tested) == (SWI_ALIVE | SWI_BODY_DYNAMIC)) {
        *flags |= SWI_BODY_VISITED;
        SWI_PUSH(world->awake, body);
    }
}

// Between steps, whatever wakes, creates, disables or destroys a body also marks it dirty. So those
// that are awake are among the old list and the dirty ones.
void swi_refresh_awake(sw_world *world)
{
    const swi_ids *dirty = swi_dirty_ids(world, SWI_BODIES_TO_SEND);
    if (dirty->count == 0) {
        return;
    }
    swi_dirty_sort(world, SWI_BODIES_TO_SEND);
    uint32_t had = world->awake.count;
    world->awake.count = 0;
    for (uint32_t i = 0; i < had; i++) {
        list_if_awake(world, world->awake.items[i]);
    }
    for (uint32_t i = 0; i < dirty->count; i++) {
        list_if_awake(world, dirty->items[i]);
    }
    for (uint32_t i = 0; i < world->awake.count; i++) {
        swi_edit_motion(world, world->awake.items[i])->flags &= ~(uint32_t)SWI_BODY_VISITED;
    }
}

static sw_moved_body move_of(const sw_world *world, uint32_t body)
{
    const swi_motion *motion = swi_motion_at(world, body);
    return (sw_moved_body){
        swi_body_id(world, body), motion->user_data,        motion->previous,          motion->pose,
        motion->velocity,         motion->angular_velocity, swi_is_asleep(world, body)};
}

void swi_list_as_moved(sw_world *world, uint32_t body)
{
    swi_edit_motion(world, body)->moved_step = (uint32_t)world->step;
    SWI_PUSH(world->moved, move_of(world, body));
    swi_dirty_body_bounds(world, body);
}

void swi_refresh_moved(sw_world *world)
{
    for (uint32_t i = 0; i < world->moved.count; i++) {
        uint32_t body = swi_handle_index(world->moved.items[i].body.bits);
        if (swi_is_dirty(world, SWI_BODIES_TO_SEND, body) && swi_is_dynamic(world, body)) {
            world->moved.items[i] = move_of(world, body);
        }
    }
}
