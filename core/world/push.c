#include "world/push.h"

#include "world/edit.h"

// In double, since the square of a large impulse over a small mass would overflow.
static sw_vec2 limited(double x, double y, double limit)
{
    double squared = x * x + y * y;
    double scale = squared > limit * limit ? limit / sqrt(squared) : 1;
    return sw_v2((float)(x * scale), (float)(y * scale));
}

void swi_body_set_velocity(sw_world *world, uint32_t body, sw_vec2 velocity, float angular)
{
    if (swi_motion_at(world, body)->flags & SWI_BODY_KINEMATIC) {
        swi_body_cancel_target(world, body);
    }
    swi_body_store_velocity(world, body, limited(velocity.x, velocity.y, world->settings.max_speed),
                            angular);
}

static double moment_about_center(const sw_world *world, uint32_t body, sw_vec2 push,
                                  const sw_vec2 *point)
{
    if (!point) {
        return 0;
    }
    sw_vec2 center =
        swg_to_world(swi_body_pose(world, body), swi_body_at(world, body)->mass.center);
    sw_vec2 arm = swg_sub(*point, center);
    return (double)arm.x * (double)push.y - (double)arm.y * (double)push.x;
}

static bool can_be_pushed(const sw_world *world, uint32_t body)
{
    return swi_is_dynamic(world, body) && swi_is_enabled(world, body);
}

void swi_body_add_impulse(sw_world *world, uint32_t body, sw_vec2 impulse, const sw_vec2 *point,
                          float angular)
{
    if (!can_be_pushed(world, body)) {
        return;
    }
    const swi_mass *mass = swi_body_update_mass(world, body);
    const swi_motion *motion = swi_motion_at(world, body);
    double x = (double)motion->velocity.x + (double)impulse.x / (double)mass->mass;
    double y = (double)motion->velocity.y + (double)impulse.y / (double)mass->mass;
    double spin = motion->angular_velocity;
    if (mass->inertia > 0) {
        spin += ((double)angular + moment_about_center(world, body, impulse, point)) /
                (double)mass->inertia;
    }
    swi_body_store_velocity(world, body, limited(x, y, world->settings.max_speed),
                            limited(spin, 0, SWI_MAX_SPEED).x);
}

static sw_result find_push(sw_world *world, uint32_t body, swi_push **out)
{
    uint32_t *index = &swi_edit_body(world, body)->push;
    if (*index == SWI_NONE) {
        SWI_TRY(SWI_APPEND(SWI_HEAP(world), world->pushes, (swi_push){.body = body}));
        *index = world->pushes.count - 1;
    }
    *out = &world->pushes.items[*index];
    return SW_OK;
}

sw_result swi_body_add_force(sw_world *world, uint32_t body, sw_vec2 force, const sw_vec2 *point,
                             float torque)
{
    if (!can_be_pushed(world, body)) {
        return SW_OK;
    }
    swi_push *push;
    SWI_TRY(find_push(world, body, &push));
    swi_body_update_mass(world, body);
    const double most = 1e30; // Keeps any number of additions finite.
    double moment = (double)torque + moment_about_center(world, body, force, point);
    push->force = limited((double)push->force.x + (double)force.x,
                          (double)push->force.y + (double)force.y, most);
    push->torque = limited((double)push->torque + moment, 0, most).x;
    swi_body_cancel_sleep(world, body);
    swi_body_wake(world, body);
    return SW_OK;
}

sw_result swi_body_add_acceleration(sw_world *world, uint32_t body, sw_vec2 acceleration,
                                    const sw_vec2 *point)
{
    if (!can_be_pushed(world, body)) {
        return SW_OK;
    }
    double mass = swi_body_update_mass(world, body)->mass;
    double moment = mass * moment_about_center(world, body, acceleration, point);
    SWI_TRY(
        swi_body_add_force(world, body, sw_v2(0, 0), NULL, limited(moment, 0, SWI_MAX_FORCE).x));
    swi_push *push = &world->pushes.items[swi_body_at(world, body)->push];
    push->acceleration = swg_add(push->acceleration, acceleration);
    return SW_OK;
}

void swi_body_cancel_target(sw_world *world, uint32_t body)
{
    if (swi_follows_target(world, body)) {
        world->pushes.items[swi_body_at(world, body)->push].flags = 0;
        swi_edit_motion(world, body)->flags &= ~(uint32_t)SWI_BODY_DRIVEN;
        swi_body_store_velocity(world, body, sw_v2(0, 0), 0);
        swi_dirty_body(world, body, SW_FIELD_POSE);
    }
}

void swi_body_drop_push(sw_world *world, uint32_t body)
{
    uint32_t *index = &swi_edit_body(world, body)->push;
    if (*index != SWI_NONE) {
        swi_body_cancel_target(world, body);
        world->pushes.items[*index].body = SWI_NONE;
        *index = SWI_NONE;
    }
}

void swi_body_put_to_sleep(sw_world *world, uint32_t body)
{
    const uint32_t asleep =
        SWI_BODY_ASLEEP | SWI_BODY_PUT_ASLEEP | SWI_BODY_SLEEP_UNSENT | SWI_BODY_SLEEP_HELD;
    if (swi_is_dynamic(world, body) && swi_is_enabled(world, body) &&
        (world->settings.flags & SW_WORLD_SLEEP) &&
        !(swi_motion_at(world, body)->flags & SW_BODY_NEVER_SLEEP)) {
        swi_body_drop_push(world, body);
        swi_body_set_restless(world, body, false);
        swi_body_store_velocity(world, body, sw_v2(0, 0), 0);
        swi_set_body_flags(world, body, swi_motion_at(world, body)->flags | asleep);
    }
}

static sw_result set_target(sw_world *world, uint32_t body, sw_pose target, float angle)
{
    assert(swi_body_type(world, body) == SW_BODY_KINEMATIC && swi_is_enabled(world, body));
    swi_push *push;
    SWI_TRY(find_push(world, body, &push));
    if (!(push->flags & SWI_PUSH_TARGET)) {
        push->origin = swi_body_pose(world, body);
    }
    push->flags = (push->flags & SWI_PUSH_WAS_MOVING) | SWI_PUSH_TARGET;
    push->target = target;
    push->target_angle = angle;
    return SW_OK;
}

sw_result swi_body_set_target(sw_world *world, uint32_t body, sw_vec2 position, float angle)
{
    return set_target(world, body, (sw_pose){position, swg_rot(angle)}, angle);
}

sw_result swi_body_move_character(sw_world *world, uint32_t body, sw_vec2 position)
{
    float reach = SWI_BOUNDS * world->meter;
    sw_pose pose = swi_body_pose(world, body);
    pose.position =
        sw_v2(swg_clamp(position.x, -reach, reach), swg_clamp(position.y, -reach, reach));
    float angle = swi_body_angle(world, body);
    SWI_TRY(set_target(world, body, pose, angle));
    swi_body_set_pose(world, body, pose, angle);
    return SW_OK;
}

// ---- The module ----

static const swi_owned arrays[] = {SWI_OWNS(sw_world, pushes), {0}};

// The list ends with SWI_NONE in place of a body.
static void write_pushes(const sw_world *world, swi_writer *writer, bool exact)
{
    (void)exact;
    for (uint32_t i = 0; i < world->pushes.count; i++) {
        if (world->pushes.items[i].body != SWI_NONE) {
            swi_put_words(writer, &world->pushes.items[i], sizeof(swi_push));
        }
    }
    swi_put_u32(writer, SWI_NONE);
}

static bool is_valid(const sw_world *world, const swi_push *push)
{
    return swi_is_live_body(world, push->body) && swi_is_enabled(world, push->body) &&
           (!push->flags || swi_body_type(world, push->body) == SW_BODY_KINEMATIC) &&
           (!swi_push_has_force(push) || swi_is_dynamic(world, push->body)) &&
           isfinite(push->force.x + push->force.y + push->torque) &&
           isfinite(push->acceleration.x + push->acceleration.y) &&
           fabsf(push->target_angle) <= 2 * SWI_MAX_ANGLE &&
           (!swi_push_has_target(push) ||
            (swi_is_pose(world, push->origin) && swi_is_pose(world, push->target)));
}

static sw_result read_pushes(sw_world *world, swi_reader *reader, bool exact)
{
    _Static_assert(sizeof(swi_push) == 64,
                   "saves hold a push as it lies; read new members by version");
    (void)exact;
    for (swi_push push; (push.body = swi_get_u32(reader)) != SWI_NONE;) {
        swi_get_words(reader, (char *)&push + sizeof push.body, sizeof push - sizeof push.body);
        if (!swi_expect(reader, is_valid(world, &push) && !swi_push_of(world, push.body))) {
            break;
        }
        swi_push *stored;
        SWI_TRY(find_push(world, push.body, &stored));
        *stored = push;
    }
    return swi_reader_result(reader, "forces and targets");
}

static sw_result validate_pushes(const sw_world *world)
{
    for (uint32_t i = 0; i < world->pushes.count; i++) {
        const swi_push *push = &world->pushes.items[i];
        SWI_VALIDATE(i, push->body == SWI_NONE ||
                            (is_valid(world, push) && swi_body_at(world, push->body)->push == i));
    }
    for (uint32_t body = 0; body < swi_body_slot_count(world); body++) {
        uint32_t i = swi_is_live_body(world, body) ? swi_body_at(world, body)->push : SWI_NONE;
        SWI_VALIDATE(body, i == SWI_NONE ||
                               (i < world->pushes.count && world->pushes.items[i].body == body));
    }
    return SW_OK;
}

static void shift_pushes(sw_world *world, sw_vec2 offset)
{
    for (uint32_t i = 0; i < world->pushes.count; i++) {
        swi_push *push = &world->pushes.items[i];
        push->origin.position = swg_add(push->origin.position, offset);
        push->target.position = swg_add(push->target.position, offset);
    }
}

const swi_module swi_pushes_module = {.arrays = arrays,
                                      .write = write_pushes,
                                      .read = read_pushes,
                                      .validate = validate_pushes,
                                      .shift = shift_pushes};
