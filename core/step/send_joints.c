// Sends the provider the joints that have changed, in metres, and keeps motors out of their limits.
//
// A solver is not asked to settle a fight between a motor and a limit. A soft limit loses it to a
// strong motor, and with a rigid one both impulses grow without bound. So a motor is never given
// more speed than takes its joint to the limit in the coming step. It keeps all of its force, and
// so still holds a load there.
//
// That makes the motor a servo, and several in a row shake each other, as in a robot's arm. Only
// their force bounds the shaking. So once a motor of unbounded force has arrived, it is stalled:
// the provider gets a motor with no force, and both limits at that place.
#include "step/stages.h"

#include "world/body.h"
#include "world/joint.h"

// In N or N·m. Providers get this in place of an infinite force, which would give NaN in a solver.
#define STRONGEST_JOINT 1e15f

// In metres or radians. The room before a limit is rounded toward zero to a multiple of this, so
// that a stalled motor's speed stays the same. A provider may wake the bodies when it changes.
#define ROOM_RESOLUTION (1.0f / 4096)

// The share of an overshoot that a motor takes back in one step. At a half, two motors in a row
// shake each other for ever on some engines.
#define RETURN_SHARE 0.25f

// A stalled joint that is this far from its limit, or a quarter of its range, has been teleported,
// and its motor must bring it back. In metres or radians.
#define STALL_RELEASE 0.25f

// The highest speed toward a limit that lies `room` ahead, in metres or radians. Beyond the limit
// both are negative, so that even a motor that stands still does not hold the joint out there.
static float speed_allowed(float room, float dt)
{
    float rounded = truncf(room / ROOM_RESOLUTION) * ROOM_RESOLUTION;
    return (rounded < 0 ? RETURN_SHARE * rounded : rounded) / dt;
}

// How much of the `room` before a hinge's limit its motor may use in one step. A soft limit gives
// by a part of the turn that brought the hinge there. If that took it past pi, where angles wrap,
// it would seem to be at its other limit, and go round for ever. So the last turn is at most
// `spare`, the angle from the limit to pi, and each before it at most half of the room.
static float room_clear_of_wrap(float room, float spare)
{
    return swg_min(room, swg_max(room / 2, spare));
}

// In m/s or rad/s.
static float motor_speed_for_step(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    bool turns = swi_joint_traits_of(joint->type)->motor_turns;
    float unit = turns ? 1 : world->meter;
    float speed = joint->motor_speed / unit;
    if (!swi_joint_has_limited_motor(joint)) {
        return speed;
    }
    if (joint->flags & SWI_JOINT_STALLED) {
        return 0;
    }
    float position = swi_joint_position(world, id);
    float above = (joint->upper - position) / unit, below = (position - joint->lower) / unit;
    if (turns) {
        above = room_clear_of_wrap(above, SWG_PI - joint->upper);
        below = room_clear_of_wrap(below, SWG_PI + joint->lower);
    }
    speed = swg_min(speed, speed_allowed(above, world->dt));
    speed = swg_max(speed, -speed_allowed(below, world->dt));
    // A motor that strained against the caps on speed would store up an impulse, and could not
    // stop in time.
    float fastest = turns ? SW_MAX_TURN / world->dt : world->settings.max_speed / unit;
    return swg_clamp(speed, -fastest, fastest);
}

static bool is_stalled(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    if (!swi_joint_can_stall(joint)) {
        return false;
    }
    float unit = swi_joint_traits_of(joint->type)->motor_turns ? 1 : world->meter;
    float position = swi_joint_position(world, id);
    float room = joint->motor_speed > 0 ? joint->upper - position : position - joint->lower;
    float release = swg_min((joint->upper - joint->lower) / 4, STALL_RELEASE * unit);
    return room < ROOM_RESOLUTION * unit || ((joint->flags & SWI_JOINT_STALLED) && room < release);
}

// Has the joint sent if its motor needs another speed. Returns whether to check it again.
static bool check_motor(sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    if (!swi_joint_has_limited_motor(joint)) {
        return false;
    }
    bool is_awake =
        swi_is_awake(world, joint->tie.bodies[0]) || swi_is_awake(world, joint->tie.bodies[1]);
    if (!is_awake) {
        return true;
    }
    swi_joint_set_stalled(world, id, is_stalled(world, id));
    if ((joint->flags & SWI_SENT) && motor_speed_for_step(world, id) != joint->sent_motor_speed) {
        swi_dirty_joint(world, id);
    }
    return true;
}

static sw_provider_joint describe_joint(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    float meter = world->meter;
    bool motor_turns = swi_joint_traits_of(joint->type)->motor_turns;
    float limit_unit = swi_joint_traits_of(joint->type)->limit_is_angle ? 1 : meter;
    sw_provider_joint metric = {
        .struct_size = sizeof(sw_provider_joint),
        .type = joint->type,
        .flags = joint->flags & SWI_JOINT_PARTS,
        .body_a = joint->tie.bodies[0],
        .body_b = joint->tie.bodies[1],
        .anchor_a = swi_to_meters(world, joint->anchor_a),
        .anchor_b = swi_to_meters(world, joint->anchor_b),
        .axis = swg_normalize(joint->axis),
        .target = swi_to_meters(world, joint->target),
        .reference_angle = joint->reference_angle,
        .length = joint->length / meter,
        .lower = joint->lower / limit_unit,
        .upper = joint->upper / limit_unit,
        .motor_speed = motor_speed_for_step(world, id),
        .max_force =
            swg_min(joint->max_force / (motor_turns ? meter * meter : meter), STRONGEST_JOINT),
        .hertz = joint->hertz,
        .damping_ratio = joint->damping_ratio,
        .spring_target = joint->spring_target / limit_unit,
        .motor_velocity = swi_to_meters(world, joint->motor_velocity),
        .max_torque = swg_min(joint->max_torque / (meter * meter), STRONGEST_JOINT),
    };
    if (joint->flags & SWI_JOINT_STALLED) {
        metric.max_force = 0;
        metric.lower = metric.upper = joint->motor_speed > 0 ? metric.upper : metric.lower;
    }
    return metric;
}

sw_result swi_send_joints(sw_world *world)
{
    const sw_joints_extension *joints = &world->owner.provider.plugin->joints;
    swi_dirty_clear(world, SWI_MOTORS_TO_CHECK, check_motor);
    swi_dirty_sort(world, SWI_JOINTS_TO_SEND);
    const swi_ids *ids = swi_dirty_ids(world, SWI_JOINTS_TO_SEND);
    for (uint32_t i = 0; i < ids->count; i++) {
        uint32_t id = ids->items[i];
        if (swi_joint_is_simulated(world, id)) {
            sw_provider_joint metric = describe_joint(world, id);
            uint32_t *flags = swi_dirty_flags(world, SWI_JOINTS_TO_SEND, id);
            bool known = *flags & SWI_SENT;
            sw_result result = (known ? joints->update_joint
                                      : joints->create_joint)(world->owner.backend, id, &metric);
            SWI_TRY(swi_slot_result(world, known ? "update_joint" : "create_joint", result));
            *flags |= SWI_SENT;
            swi_joint_note_sent_speed(world, id, metric.motor_speed);
        }
    }
    swi_dirty_clear(world, SWI_JOINTS_TO_SEND, NULL);
    return SW_OK;
}
