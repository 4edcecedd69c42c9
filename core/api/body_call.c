// The calls on one body that share a form, so that one piece of code records and replays them.
#include "api/listeners.h"
#include "api/replay_call.h"
#include "character/character.h"
#include "contact/drops.h"
#include "step/removal.h"
#include "tilemap/tilemap.h"
#include "world/call.h"
#include "world/push.h"

#include <string.h>

// A call on one body, with at most a vector, a number and a point.
typedef struct body_call {
    uint32_t op;
    sw_body_id body;
    sw_vec2 vector;
    float number;
    const sw_vec2 *point;
} body_call;

static sw_result refuse_character(const sw_world *world, uint32_t body)
{
    if (swi_is_character(world, body)) {
        return sw_fail(SW_ERR_INVALID, "the body is a character, which has no velocity or target "
                                       "of its own; use sw_character_move()");
    }
    return SW_OK;
}

static sw_result teleport(sw_world *world, uint32_t body, sw_vec2 position, float angle)
{
    SWI_TRY(swi_check_pose(world, position, angle));
    swi_body_teleport(world, body, position, angle);
    swi_tilemap_moved(world, body);
    if (swi_is_character(world, body)) {
        swi_character_reset(world, body);
    }
    return SW_OK;
}

static sw_result move_to(sw_world *world, uint32_t body, sw_vec2 position, float angle)
{
    if (swi_body_type(world, body) != SW_BODY_KINEMATIC) {
        return sw_fail(SW_ERR_INVALID,
                       "the body is %s, and only a kinematic one moves to a target; teleport it, "
                       "or change its type",
                       swi_is_dynamic(world, body) ? "dynamic" : "static");
    }
    SWI_TRY(refuse_character(world, body));
    SWI_TRY(swi_check_pose(world, position, angle));
    const swi_motion *motion = swi_motion_at(world, body);
    position = sw_v2(motion->flags & SW_BODY_LOCK_X ? motion->pose.position.x : position.x,
                     motion->flags & SW_BODY_LOCK_Y ? motion->pose.position.y : position.y);
    if (!swi_is_enabled(world, body)) {
        swi_body_teleport(world, body, position, angle);
        return SW_OK;
    }
    return swi_body_set_target(world, body, position, angle);
}

static inline sw_result check_velocity(const sw_world *world, uint32_t body, sw_vec2 velocity,
                                       float angular)
{
    if (swi_is_static(world, body)) {
        return sw_fail(SW_ERR_INVALID,
                       "the body is static, and has no velocity; make it kinematic or dynamic");
    }
    SWI_TRY(refuse_character(world, body));
    SWI_TRY(swi_check_vec2("velocity", velocity, SWI_MAX_SPEED * world->meter));
    if (angular != 0) {
        SWI_TRY(swi_check_range("angular velocity", angular, -SWI_MAX_SPEED, SWI_MAX_SPEED));
        SWI_TRY(swi_require(world, SW_CAP_ROTATION, "an angular velocity"));
    }
    return SW_OK;
}

static inline void store_velocity(sw_world *world, uint32_t body, sw_vec2 velocity, float angular)
{
    // Stopping a sleeper changes nothing, and games do it in every tick.
    bool asleep = swi_is_asleep(world, body);
    if (!asleep || !swg_is_zero(velocity) || angular != 0) {
        swi_body_set_velocity(world, body, velocity, angular);
    }
}

static sw_result set_velocity(sw_world *world, uint32_t body, sw_vec2 velocity, float angular)
{
    SWI_TRY(check_velocity(world, body, velocity, angular));
    store_velocity(world, body, velocity, angular);
    return SW_OK;
}

static sw_result push(sw_world *world, uint32_t body, const body_call *call)
{
    bool accelerates = call->op == SWI_OP_ACCELERATION;
    bool lasts = call->op == SWI_OP_FORCE || call->op == SWI_OP_TORQUE || accelerates;
    const char *name = lasts ? "force" : "impulse";
    SWI_TRY(swi_check_vec2(accelerates ? "acceleration" : name, call->vector,
                           accelerates ? SWI_MAX_ACCELERATION * world->meter : SWI_MAX_FORCE));
    SWI_TRY(swi_check_range(lasts ? "torque" : "angular impulse", call->number, -SWI_MAX_FORCE,
                            SWI_MAX_FORCE));
    if (call->point) {
        SWI_TRY(swi_check_position(world, "point", *call->point));
    }
    if (swg_is_zero(call->vector) && call->number == 0) {
        return SW_OK;
    }
    if (!lasts) {
        swi_body_add_impulse(world, body, call->vector, call->point, call->number);
        return SW_OK;
    }
    return accelerates ? swi_body_add_acceleration(world, body, call->vector, call->point)
                       : swi_body_add_force(world, body, call->vector, call->point, call->number);
}

static sw_result act(sw_world *world, const body_call *call)
{
    uint32_t body;
    SWI_TRY(swi_find_body(world, call->body, &body));
    const swi_motion *motion = swi_motion_at(world, body);
    switch (call->op) {
    case SWI_OP_BODY_DESTROY:
        SWI_TRY(swi_destroy_body(world, body));
        swi_listeners_orphan(world, call->body);
        return SW_OK;
    case SWI_OP_SLEEP:
        SWI_TRY(swi_require(world, SW_CAP_SLEEP_CONTROL, "putting a body to sleep"));
        swi_body_put_to_sleep(world, body);
        return SW_OK;
    case SWI_OP_WAKE:
        swi_body_cancel_sleep(world, body);
        swi_body_wake(world, body);
        return SW_OK;
    case SWI_OP_DROP_THROUGH:
        return swi_drop_through(world, body);
    case SWI_OP_TELEPORT:
        return teleport(world, body, call->vector, call->number);
    case SWI_OP_MOVE_TO:
        return move_to(world, body, call->vector, call->number);
    case SWI_OP_VELOCITY:
        return set_velocity(world, body, call->vector,
                            swi_follows_target(world, body) ? 0 : motion->angular_velocity);
    case SWI_OP_ANGULAR_VELOCITY:
        return set_velocity(world, body,
                            swi_follows_target(world, body) ? sw_v2(0, 0) : motion->velocity,
                            call->number);
    case SWI_OP_BOTH_VELOCITIES:
        return set_velocity(world, body, call->vector, call->number);
    default:
        return push(world, body, call);
    }
}

static void record(sw_world *world, const body_call *call)
{
    swi_writer *calls = swi_record_on(world, call->op, call->body.bits);
    if (calls) {
        swi_put_vec2(calls, call->vector);
        swi_put_f32(calls, call->number);
        swi_put_u32(calls, call->point != NULL);
        if (call->point) {
            swi_put_vec2(calls, *call->point);
        }
    }
}

static sw_result act_and_record(sw_world *world, const body_call *call)
{
    SWI_TRY(act(world, call));
    record(world, call);
    return SW_OK;
}

static sw_result call_body(sw_world *world, const body_call *call)
{
    SWI_RETURN_CALL(world, act_and_record(world, call));
}

sw_result swi_replay_body_call(sw_world *world, uint32_t op, swi_reader *reader)
{
    body_call call = {.op = op, .body = {swi_get_u64(reader)}};
    sw_vec2 point;
    call.vector = swi_get_vec2(reader);
    call.number = swi_get_f32(reader);
    if (swi_get_u32(reader)) {
        point = swi_get_vec2(reader);
        call.point = &point;
    }
    swi_expect(reader, op >= SWI_OP_BODY_DESTROY && op <= SWI_OP_BOTH_VELOCITIES);
    SWI_TRY(swi_reader_result(reader, "calls"));
    return call_body(world, &call);
}

sw_result sw_body_destroy(sw_world *world, sw_body_id body)
{
    return call_body(world, &(body_call){.op = SWI_OP_BODY_DESTROY, .body = body});
}

sw_result sw_body_wake(sw_world *world, sw_body_id body)
{
    return call_body(world, &(body_call){.op = SWI_OP_WAKE, .body = body});
}

sw_result sw_body_sleep(sw_world *world, sw_body_id body)
{
    return call_body(world, &(body_call){.op = SWI_OP_SLEEP, .body = body});
}

sw_result sw_body_drop_through(sw_world *world, sw_body_id body)
{
    return call_body(world, &(body_call){.op = SWI_OP_DROP_THROUGH, .body = body});
}

sw_result sw_body_teleport(sw_world *world, sw_body_id body, sw_vec2 position, float angle)
{
    return call_body(
        world,
        &(body_call){.op = SWI_OP_TELEPORT, .body = body, .vector = position, .number = angle});
}

sw_result sw_body_move_to(sw_world *world, sw_body_id body, sw_vec2 position, float angle)
{
    return call_body(
        world,
        &(body_call){.op = SWI_OP_MOVE_TO, .body = body, .vector = position, .number = angle});
}

// These are in the same order as the magnitudes themselves, with NaN above all. Comparing them
// does not depend on the floating-point mode, which therefore need not be set.
static inline int32_t magnitude_bits(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & INT32_MAX;
}

// Whether set_velocity() would surely neither refuse nor limit these.
static inline bool is_moderate(const sw_world *world, sw_vec2 velocity, float angular)
{
    const int32_t factor_of_two = 1 << 23;
    int32_t most = magnitude_bits(world->settings.max_speed) - factor_of_two;
    return magnitude_bits(velocity.x) <= most && magnitude_bits(velocity.y) <= most &&
           magnitude_bits(angular) <= magnitude_bits(SWI_MAX_SPEED);
}

// It is kept apart so that the usual call needs no stack frame.
__attribute__((noinline)) static sw_result set_any_velocity(sw_world *world, sw_body_id body,
                                                            sw_vec2 velocity)
{
    return call_body(world, &(body_call){.op = SWI_OP_VELOCITY, .body = body, .vector = velocity});
}

sw_result sw_body_set_velocity(sw_world *world, sw_body_id body, sw_vec2 velocity)
{
    const swi_motion *motion = swi_usual_body(world, body, SWI_HINDERED_FLAGS);
    if (!motion || world->owner.recording.recorder ||
        !is_moderate(world, velocity, motion->angular_velocity)) {
        return set_any_velocity(world, body, velocity);
    }
    swi_body_steer(world, swi_handle_index(body.bits), velocity);
    return SW_OK;
}

sw_result sw_body_set_angular_velocity(sw_world *world, sw_body_id body, float velocity)
{
    return call_body(world,
                     &(body_call){.op = SWI_OP_ANGULAR_VELOCITY, .body = body, .number = velocity});
}

static sw_result check_entry(const sw_world *world, const sw_body_velocity *entry)
{
    uint32_t body;
    SWI_TRY(swi_find_body(world, entry->body, &body));
    SWI_TRY(swi_check_reserved("sw_body_velocity", entry->reserved));
    return check_velocity(world, body, entry->velocity, entry->angular_velocity);
}

static sw_result set_velocities(sw_world *world, sw_span entries)
{
    SWI_TRY(swi_check_span("velocities", entries, sizeof(sw_body_velocity)));
    sw_body_velocity entry;
    for (uint32_t i = 0; i < entries.count; i++) {
        memcpy(&entry, sw_span_at(entries, i), sizeof entry);
        sw_result result = check_entry(world, &entry);
        if (result != SW_OK) {
            return sw_fail(result, "velocities[%u]: %s", i, sw_last_error());
        }
    }
    for (uint32_t i = 0; i < entries.count; i++) {
        memcpy(&entry, sw_span_at(entries, i), sizeof entry);
        store_velocity(world, swi_handle_index(entry.body.bits), entry.velocity,
                       entry.angular_velocity);
        record(world, &(body_call){SWI_OP_BOTH_VELOCITIES, entry.body, entry.velocity,
                                   entry.angular_velocity, NULL});
    }
    return SW_OK;
}

sw_result sw_world_set_velocities(sw_world *world, sw_span velocities)
{
    SWI_RETURN_CALL(world, set_velocities(world, velocities));
}

sw_result sw_body_apply_force(sw_world *world, sw_body_id body, sw_vec2 force, const sw_vec2 *point)
{
    return call_body(
        world, &(body_call){.op = SWI_OP_FORCE, .body = body, .vector = force, .point = point});
}

sw_result sw_body_apply_acceleration(sw_world *world, sw_body_id body, sw_vec2 acceleration,
                                     const sw_vec2 *point)
{
    return call_body(world, &(body_call){.op = SWI_OP_ACCELERATION,
                                         .body = body,
                                         .vector = acceleration,
                                         .point = point});
}

sw_result sw_body_apply_impulse(sw_world *world, sw_body_id body, sw_vec2 impulse,
                                const sw_vec2 *point)
{
    return call_body(
        world, &(body_call){.op = SWI_OP_IMPULSE, .body = body, .vector = impulse, .point = point});
}

sw_result sw_body_apply_torque(sw_world *world, sw_body_id body, float torque)
{
    return call_body(world, &(body_call){.op = SWI_OP_TORQUE, .body = body, .number = torque});
}

sw_result sw_body_apply_angular_impulse(sw_world *world, sw_body_id body, float impulse)
{
    return call_body(world,
                     &(body_call){.op = SWI_OP_ANGULAR_IMPULSE, .body = body, .number = impulse});
}
