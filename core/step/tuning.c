// Tunes joints for the coming step: keeps motors out of their limits, turns a stiffness into a
// frequency, and turns a motor joint's spring into velocities.
//
// A solver is not asked to settle a fight between a motor and a limit. A soft limit loses it to a
// strong motor, and with a rigid one both impulses grow without bound. So a motor is never given
// more speed than takes its joint to the limit in the coming step. It keeps all of its force, and
// so still holds a load there.
//
// That makes the motor a servo, and several in a row shake each other, as in a robot's arm. Only
// their force bounds the shaking. So once a motor of unbounded force has arrived, it is stalled:
// the provider gets a motor with no force, and both limits at that place.
#include "step/tuning.h"

#include "base/mix.h"
#include "step/host.h"
#include "world/body.h"
#include "world/joint.h"
#include "world/tasks.h"

enum {
    JOINTS_FOR_A_THREAD = 256,
    AHEAD = 4, ///< How many joints ahead a body is fetched.
};

// ---- Motors and limits ----

// In metres or radians. The room before a limit is rounded toward zero to a multiple of this, so
// that a stalled motor's speed stays the same. A provider may wake the bodies when it changes.
#define ROOM_RESOLUTION (1.0f / 4096)

// The share of an overshoot that a motor takes back in one step. At a half, two motors in a row
// shake each other for ever on some engines.
#define RETURN_SHARE 0.25f

// A stalled joint that is this far from its limit, or a quarter of its range, has been teleported,
// and its motor must bring it back. In metres or radians.
#define STALL_RELEASE 0.25f

// In radians: how far rough_angle() may be out, with some to spare for rounding.
#define ROUGH_ANGLE_ERROR 0.002f

// In metres. A winch stops here, since its anchors would have no direction between them.
#define SHORTEST_CABLE 0.02f

static float coarse(float value)
{
    return truncf(value / ROOM_RESOLUTION) * ROOM_RESOLUTION;
}

// The highest speed toward a limit that lies `room` ahead, in metres or radians. Beyond the limit
// both are negative, so that even a motor that stands still does not hold the joint out there.
static float speed_allowed(float room, float dt)
{
    float rounded = coarse(room);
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

// The angle of a rotation, to within ROUGH_ANGLE_ERROR. For q from 0 to 1, a cubic is that close to
// atan q, and symmetry gives the other seven eighths of the circle.
static float rough_angle(sw_rot rotation)
{
    float x = fabsf(rotation.c), y = fabsf(rotation.s);
    float q = swg_min(x, y) / swg_max(x, y);
    float angle = q * (SWG_PI / 4 + (1 - q) * (0.2447f + 0.0663f * q));
    angle = SWG_PI / 4 + copysignf(SWG_PI / 4 - angle, y - x);
    angle = SWG_PI / 2 - copysignf(SWG_PI / 2 - angle, rotation.c);
    return copysignf(angle, rotation.s);
}

// Whether a hinge is surely so far from both limits that they leave its motor's speed as it is.
// Most hinges are, and this spares them their exact angle, which takes several times as long.
static inline bool is_clear_of_limits(const sw_world *world, const swi_joint *hinge)
{
    sw_rot a = swi_body_pose(world, hinge->tie.bodies[0]).rotation,
           b = swi_body_pose(world, hinge->tie.bodies[1]).rotation;
    // One that needs wrapping falls outside the limits, and so is measured exactly.
    float angle = rough_angle(swg_rot_between(a, b)) - hinge->reference_angle;
    // room_clear_of_wrap() leaves at least half of the room, which coarse() then rounds down.
    float needed =
        2 * (fabsf(hinge->motor_speed) * world->dt + ROOM_RESOLUTION) + ROUGH_ANGLE_ERROR;
    return swg_min(swg_min(hinge->upper, SWG_PI) - angle, angle - swg_max(hinge->lower, -SWG_PI)) >
           needed;
}

// A motor that strained against the caps on speed would store up an impulse, and could not stop in
// time.
static float capped(float speed, float fastest)
{
    return swg_clamp(speed, -fastest, fastest);
}

// In m/s or rad/s.
static float motor_speed_for_step(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    bool turns = swi_joint_traits_of(joint->type)->motor_turns;
    float unit = turns ? 1 : world->meter;
    float speed = joint->motor_speed / unit;
    if (swi_joint_is_winch(joint)) {
        float room = swi_joint_position(world, id) / unit - SHORTEST_CABLE;
        speed = swg_max(speed, -speed_allowed(swg_max(room, 0), world->dt));
    }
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
    return capped(speed, turns ? SW_MAX_TURN / world->dt : world->settings.max_speed / unit);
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

// ---- Springs ----

// The inverse of the mass that a push along `direction` at `point` meets: 1/m + (r × d)²/I.
static float give_at(const sw_world *world, uint32_t body, sw_vec2 point, sw_vec2 direction)
{
    swi_mass mass = body == SWI_NONE ? (swi_mass){0} : swi_body_mass(world, body);
    if (mass.mass == 0) {
        return 0;
    }
    sw_vec2 arm = swg_sub(point, swg_to_world(swi_body_pose(world, body), mass.center));
    float lever = swg_cross(arm, direction);
    return 1 / mass.mass + (mass.inertia > 0 ? lever * lever / mass.inertia : 0);
}

static float inverse_inertia(const sw_world *world, uint32_t body)
{
    float inertia = swi_body_mass(world, body).inertia;
    return inertia > 0 ? 1 / inertia : 0;
}

// The inverse of the mass, or the inertia, by which a provider multiplies ω² to get a stiffness.
static float spring_give(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    uint32_t a = joint->tie.bodies[0], b = joint->tie.bodies[1];
    swi_joint_gap gap = swi_joint_traits_of(joint->type)->gap;
    if (gap == SWI_GAP_CLOSED) {
        return inverse_inertia(world, a) + inverse_inertia(world, b);
    }
    sw_joint_state state = swi_joint_measure(world, id);
    sw_vec2 direction = {0, 0}; // Without one, the spring goes by the masses alone.
    if (gap == SWI_GAP_LENGTH) {
        direction = swg_normalize(swg_sub(state.anchor_b, state.anchor_a));
    } else if (gap == SWI_GAP_ALONG_AXIS) {
        direction = swg_rotate(swi_body_pose(world, a).rotation, swg_normalize(joint->axis));
    }
    return give_at(world, a, state.anchor_b, direction) +
           give_at(world, b, state.anchor_b, direction);
}

// ω² is the stiffness over the mass. The result is rounded to one part in a thousand, so that the
// trembling of bodies at rest does not change it.
static float hertz_of(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    if (joint->stiffness <= 0 || !swi_joint_has_spring(joint)) {
        return joint->hertz;
    }
    float hertz = sqrtf(joint->stiffness * spring_give(world, id)) / (2 * SWG_PI);
    int exponent;
    float share = frexpf(swg_clamp(hertz, 1e-3f, 1e6f), &exponent);
    return ldexpf(roundf(1024 * share) / 1024, exponent);
}

// The speed that a spring, stretched by `x`, leaves after a step that began at the speed `v`. It is
// one step of the implicit Euler method, v' = v - dt·(ω²·(x + dt·v') + 2ζω·v'), solved for v'.
static float steered(float x, float v, float omega, float damping_ratio, float dt)
{
    float turn = omega * dt;
    return (coarse(v) - omega * turn * coarse(x)) / (1 + turn * (2 * damping_ratio + turn));
}

// The spring damps what differs from the motor's own speeds, so the two can follow a moving target.
static void steer(const sw_world *world, uint32_t id, swi_tuning *tuning)
{
    const swi_joint *joint = swi_joint_at(world, id);
    uint32_t a = joint->tie.bodies[0], b = joint->tie.bodies[1];
    sw_joint_state state = swi_joint_measure(world, id);
    sw_rot frame = swi_body_pose(world, a).rotation;
    sw_vec2 gap =
        swi_to_meters(world, swg_unrotate(frame, swg_sub(state.anchor_b, state.anchor_a)));
    sw_vec2 velocity = swg_sub(swi_point_velocity(world, b, state.anchor_b),
                               swi_point_velocity(world, a, state.anchor_b));
    velocity = swg_sub(swi_to_meters(world, swg_unrotate(frame, velocity)), tuning->motor_velocity);
    float angle = swg_angle(swg_rot(state.angle - joint->spring_target));
    float spin = swi_motion_at(world, b)->angular_velocity -
                 swi_motion_at(world, a)->angular_velocity - tuning->motor_speed;

    float dt = world->dt, zeta = joint->damping_ratio;
    float omega = 2 * SWG_PI * swg_min(tuning->hertz, 0.25f / dt);
    tuning->motor_velocity.x += steered(gap.x, velocity.x, omega, zeta, dt);
    tuning->motor_velocity.y += steered(gap.y, velocity.y, omega, zeta, dt);
    tuning->motor_speed += steered(angle, spin, omega, zeta, dt);
}

// ---- All together ----

swi_tuning swi_tune_joint(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    swi_tuning tuning = {swi_to_meters(world, joint->motor_velocity),
                         motor_speed_for_step(world, id), hertz_of(world, id)};
    if (joint->type == SW_JOINT_MOTOR_JOINT && swi_joint_has_spring(joint)) {
        steer(world, id, &tuning);
    }
    return tuning;
}

uint64_t swi_tuning_hash(const swi_tuning *tuning)
{
    return swi_mix_words(swi_seed("tune"), tuning, sizeof *tuning) | 1;
}

static bool is_still_tuned(sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    return (joint->flags & SWI_ALIVE) && swi_joint_is_tuned(joint);
}

// A ragdoll's joint, nearly always: a hinge that is tuned only for its limits, and is far from
// them.
static inline bool is_free_hinge(const sw_world *world, const swi_joint *joint)
{
    const uint32_t wanted = SWI_ALIVE | SWI_SENT | SW_JOINT_LIMIT | SW_JOINT_MOTOR;
    return (joint->flags & (wanted | SWI_JOINT_STALLED)) == wanted &&
           joint->type == SW_JOINT_REVOLUTE && joint->stiffness <= 0 &&
           joint->tie.bodies[0] != SWI_NONE && is_clear_of_limits(world, joint);
}

static bool has_awake_body(const sw_world *world, const swi_joint *joint)
{
    uint32_t a = joint->tie.bodies[0];
    return swi_is_awake(world, joint->tie.bodies[1]) || (a != SWI_NONE && swi_is_awake(world, a));
}

// What a joint of SWI_JOINTS_TO_TUNE needs.
enum {
    NOTHING,
    SENDING,
    DROPPING, ///< From that set.
};

static uint8_t need_of(sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    if (!(joint->flags & SWI_ALIVE)) {
        return DROPPING;
    }
    if (!has_awake_body(world, joint)) {
        return is_still_tuned(world, id) ? NOTHING : DROPPING;
    }
    swi_tuning tuning;
    if (is_free_hinge(world, joint)) {
        tuning = (swi_tuning){swi_to_meters(world, joint->motor_velocity),
                              capped(joint->motor_speed, SW_MAX_TURN / world->dt), joint->hertz};
        assert(!is_stalled(world, id) && tuning.motor_speed == motor_speed_for_step(world, id));
    } else if (!is_still_tuned(world, id)) {
        return DROPPING;
    } else if (is_stalled(world, id) != ((joint->flags & SWI_JOINT_STALLED) != 0)) {
        return SENDING;
    } else if (joint->flags & SWI_SENT) {
        tuning = swi_tune_joint(world, id);
    } else {
        return NOTHING;
    }
    return swi_tuning_hash(&tuning) == joint->sent_tuning ? NOTHING : SENDING;
}

static void find_needs(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    sw_world *world = context;
    const uint32_t *ids = swi_dirty_ids(world, SWI_JOINTS_TO_TUNE)->items;
    for (uint32_t i = begin; i < end; i++) {
        if (i + 2 * AHEAD < end) {
            const swi_joint *later = swi_joint_at(world, ids[i + 2 * AHEAD]),
                            *soon = swi_joint_at(world, ids[i + AHEAD]);
            SWI_PREFETCH(later);
            swi_prefetch(&later->lower);
            if (soon->flags & SWI_ALIVE) {
                swi_prefetch(swi_motion_at(world, soon->tie.bodies[1]));
            }
        }
        world->scratch.items[i] = need_of(world, ids[i]);
    }
}

sw_result swi_check_tunings(sw_world *world)
{
    const swi_ids *ids = swi_dirty_ids(world, SWI_JOINTS_TO_TUNE);
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch, ids->count));
    swi_share(world, find_needs, ids->count, JOINTS_FOR_A_THREAD, world);
    bool any_dropped = false;
    for (uint32_t i = 0; i < ids->count; i++) {
        any_dropped |= world->scratch.items[i] == DROPPING;
        if (world->scratch.items[i] == SENDING) {
            swi_joint_set_stalled(world, ids->items[i], is_stalled(world, ids->items[i]));
            swi_dirty_joint(world, ids->items[i]);
        }
    }
    if (any_dropped) {
        swi_dirty_clear(world, SWI_JOINTS_TO_TUNE, is_still_tuned);
    }
    return SW_OK;
}
