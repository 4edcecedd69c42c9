// Fast wheels and balls.
//
// Box2D finds a contact once a step, and then turns its point with the body. The bottom of a wheel
// that turns by an angle a so seems to lift by r·(1 - cos a), and the wheel sinks to make up for
// it. It then rolls on a smaller radius, and drives slow. Box2D also turns a fast body too little.
//
// A disc looks the same at any angle, so most of its spin can be hidden from Box2D for the step.
// Its surface runs like a conveyor belt at that speed instead, and its motors are slowed by as
// much. Afterwards it gets the spin back, and the turn that it missed.
#include "backend.h"

#include "geometry/geometry.h"

// A disc's spin is hidden if it would seem to lift by more than this many metres, or this share of
// its radius.
#define MAX_LIFT 0.001f
#define MAX_LIFT_SHARE 0.05f

// The share of the least such spin that Box2D still sees. It tells rolling resistance which way to
// act.
#define SHOWN_SHARE 0.33f

// Of the radius: a circle or an anchor that is this near the centre of mass is on it.
#define CENTER_TOLERANCE 1e-3f

enum {
    MAX_DISC_JOINTS = 8,
    MAX_DISC_CONTACTS = 16
};

typedef struct disc {
    b2BodyId handle;
    b2ShapeId shape;
    b2Circle circle;
    int joint_count;
    b2JointId joints[MAX_DISC_JOINTS];
} disc;

static bool is_at_center(const disc *round, b2Vec2 point)
{
    return b2Distance(point, round->circle.center) <= CENTER_TOLERANCE * round->circle.radius;
}

static bool is_body_b(const disc *round, b2JointId link)
{
    b2BodyId b = b2Joint_GetBodyB(link);
    return B2_ID_EQUALS(b, round->handle);
}

// Whether the joint cannot tell the disc's angle.
static bool lets_turn(const disc *round, b2JointId link)
{
    bool is_b = is_body_b(round, link);
    if (!is_at_center(round,
                      is_b ? b2Joint_GetLocalAnchorB(link) : b2Joint_GetLocalAnchorA(link))) {
        return false;
    }
    switch (b2Joint_GetType(link)) {
    case b2_revoluteJoint:
        return !b2RevoluteJoint_IsLimitEnabled(link) && !b2RevoluteJoint_IsSpringEnabled(link);
    case b2_wheelJoint:
    case b2_motorJoint:
        return is_b;
    case b2_distanceJoint:
        return true;
    default:
        return false;
    }
}

// False unless the body is one circle around its centre of mass.
static bool find_circle(const body *record, disc *out)
{
    out->handle = record->handle;
    if (b2Body_GetShapeCount(record->handle) != 1) {
        return false;
    }
    b2Body_GetShapes(record->handle, &out->shape, 1);
    if (b2Shape_GetType(out->shape) != b2_circleShape) {
        return false;
    }
    out->circle = b2Shape_GetCircle(out->shape);
    return is_at_center(out, record->mass.center);
}

// False unless they all let it turn.
static bool find_joints(disc *round)
{
    if (b2Body_GetJointCount(round->handle) > MAX_DISC_JOINTS) {
        return false;
    }
    round->joint_count = b2Body_GetJoints(round->handle, round->joints, MAX_DISC_JOINTS);
    for (int i = 0; i < round->joint_count; i++) {
        if (!lets_turn(round, round->joints[i])) {
            return false;
        }
    }
    return true;
}

// Rolling resistance goes by the difference of two spins, so Box2D must see all of both.
static bool rolls_on_turning_body(const disc *round)
{
    b2ContactData contacts[MAX_DISC_CONTACTS];
    int count = b2Body_GetContactData(round->handle, contacts, MAX_DISC_CONTACTS);
    for (int i = 0; i < count; i++) {
        b2ShapeId a = contacts[i].shapeIdA, b = contacts[i].shapeIdB;
        b2ShapeId other = B2_ID_EQUALS(a, round->shape) ? b : a;
        if (b2Body_GetAngularVelocity(b2Shape_GetBody(other)) != 0 &&
            (b2Shape_GetSurfaceMaterial(a).rollingResistance > 0 ||
             b2Shape_GetSurfaceMaterial(b).rollingResistance > 0)) {
            return true;
        }
    }
    return false;
}

static void set_motor_speed(b2JointId link, float speed)
{
    if (b2Joint_GetType(link) == b2_wheelJoint) {
        b2WheelJoint_SetMotorSpeed(link, speed);
    } else {
        b2RevoluteJoint_SetMotorSpeed(link, speed);
    }
}

static void slow_motors(sw_backend *backend, const disc *round, float hidden)
{
    for (int i = 0; i < round->joint_count; i++) {
        b2JointId link = round->joints[i];
        b2JointType type = b2Joint_GetType(link);
        if (type == b2_wheelJoint || type == b2_revoluteJoint) {
            float speed = type == b2_wheelJoint ? b2WheelJoint_GetMotorSpeed(link)
                                                : b2RevoluteJoint_GetMotorSpeed(link);
            SWI_PUSH(backend->slowed_motors, (slowed_motor){link, speed});
            set_motor_speed(link, is_body_b(round, link) ? speed - hidden : speed + hidden);
        }
    }
}

static void hide(sw_backend *backend, const body *record, const disc *round, float spin,
                 float shown)
{
    hidden_spin was = {.body = record->handle,
                       .shape = round->shape,
                       .spin = spin - shown,
                       .surface = b2Shape_GetSurfaceMaterial(round->shape),
                       .sleep_speed = b2Body_GetSleepThreshold(record->handle)};
    // It may be slow enough to sleep, and then Box2D must be free to judge that.
    if (fabsf(spin) * round->circle.radius <= was.sleep_speed) {
        return;
    }
    SWI_PUSH(backend->hidden_spins, was);
    b2SurfaceMaterial belt = was.surface;
    belt.tangentSpeed -= was.spin * round->circle.radius;
    b2Shape_SetSurfaceMaterial(round->shape, belt);
    b2Body_SetSleepThreshold(record->handle, -1);
    b2Body_SetAngularVelocity(record->handle, shown);
    slow_motors(backend, round, was.spin);
    if (record->angular_damping > 0) {
        float rate = expm1f(-record->angular_damping * backend->substep) / backend->substep;
        b2Body_ApplyTorque(record->handle, rate * was.spin * record->mass.rotationalInertia, false);
    }
}

// The lift is about r·a²/2.
static float least_hidden_turn(float radius)
{
    return sqrtf(2 * swg_min(MAX_LIFT / radius, MAX_LIFT_SHARE));
}

void box2d3_hide_spins(sw_backend *backend)
{
    const sw_allocator *heap = &backend->base.heap;
    for (uint32_t i = 0; i < backend->spinners.count; i++) {
        // The body may have been changed or destroyed since it was listed.
        const body *record = body_at(backend, backend->spinners.items[i]);
        disc round;
        if (record->type != SW_BODY_DYNAMIC || !body_entry(backend, record)->fast_rotation ||
            !find_circle(record, &round)) {
            continue;
        }
        float spin = b2Body_GetAngularVelocity(record->handle);
        float least = least_hidden_turn(round.circle.radius) / backend->dt;
        if (fabsf(spin) <= least || !find_joints(&round) ||
            (backend->has_had_rolling && rolls_on_turning_body(&round))) {
            continue;
        }
        if (SWI_RESERVE_MORE(heap, backend->hidden_spins, 1) != SW_OK ||
            SWI_RESERVE_MORE(heap, backend->slowed_motors, (size_t)round.joint_count) != SW_OK) {
            backend->base.out_of_memory = true;
            break;
        }
        hide(backend, record, &round, spin, copysignf(SHOWN_SHARE * least, spin));
    }
    backend->spinners.count = 0;
}

static void restore(const sw_backend *backend, const hidden_spin *was)
{
    b2Shape_SetSurfaceMaterial(was->shape, was->surface);
    b2Body_SetSleepThreshold(was->body, was->sleep_speed);
    b2Body_SetAngularVelocity(was->body, b2Body_GetAngularVelocity(was->body) + was->spin);
    sw_rot missed = swg_rot(was->spin * backend->dt);
    b2Transform pose = b2Body_GetTransform(was->body);
    b2Rot rotation = b2NormalizeRot(b2MulRot((b2Rot){missed.c, missed.s}, pose.q));
    b2Vec2 center = b2Body_GetLocalCenterOfMass(was->body);
    b2Vec2 shift = b2Sub(b2RotateVector(pose.q, center), b2RotateVector(rotation, center));
    b2Body_SetTransform(was->body, b2Add(pose.p, shift), rotation);
}

// The step's report is made from these.
static void correct_events(const sw_backend *backend)
{
    b2BodyEvents events = b2World_GetBodyEvents(backend->world);
    for (int i = 0; i < events.moveCount; i++) {
        b2BodyId handle = events.moveEvents[i].bodyId;
        const id_entry *entry = find_entry(&backend->body_ids, handle.index1, handle.generation);
        if (entry && entry->fast_rotation) {
            events.moveEvents[i].transform = b2Body_GetTransform(handle);
        }
    }
}

void box2d3_restore_spins(sw_backend *backend)
{
    if (backend->hidden_spins.count == 0) {
        return;
    }
    for (uint32_t i = 0; i < backend->hidden_spins.count; i++) {
        restore(backend, &backend->hidden_spins.items[i]);
    }
    backend->hidden_spins.count = 0;
    correct_events(backend);
    // In reverse, since a motor between two discs is listed twice.
    while (backend->slowed_motors.count > 0) {
        const slowed_motor *was = &backend->slowed_motors.items[--backend->slowed_motors.count];
        set_motor_speed(was->handle, was->speed);
    }
}
