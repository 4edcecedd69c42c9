// Joints. Each of Swivel's is one of Box2D's, and a second one for the spring of a hinge or a
// slider, or for the motor of a winch.
#include "backend.h"

#include "common/motor.h"
#include "drives.h"
#include "replace.h"

#include <initializer_list>

namespace box2d2
{

// In metres: the upper limit of a distance joint that has none. It is beyond any world's bounds.
constexpr float UNLIMITED_LENGTH = 1e6f;
// The least stiffness·h². At 0 a weld joint turns rigid, and near 0 Box2D's softness,
// 1/(h·(damping + h·stiffness)), overflows a float.
constexpr float MIN_STIFFNESS_H2 = 1e-30f;
// In radians or metres a step. When a motor that needs help changes its speed by more, the joint is
// made again without its impulses: those that swung the body round would carry it past the limit.
constexpr float ABRUPT_CHANGE = 0.05f;

static bool has(const joint &record, uint32_t flag)
{
    return (record.def.flags & flag) != 0;
}

static float angle_between(const sw_backend *backend, const joint &record)
{
    return body_b(backend, record)->GetAngle() - body_a(backend, record)->GetAngle();
}

// Joined bodies always may collide as far as Box2D knows, since the core's filter decides that.
template <typename Def> static Def def_with_bodies(const sw_backend *backend, const joint &record)
{
    Def def;
    def.bodyA = body_a(backend, record);
    def.bodyB = body_b(backend, record);
    def.collideConnected = true;
    return def;
}

template <typename Def> static Def def_with_anchors(const sw_backend *backend, const joint &record)
{
    Def def = def_with_bodies<Def>(backend, record);
    def.localAnchorA = to_b2(record.def.anchor_a);
    def.localAnchorB = to_b2(record.def.anchor_b);
    return def;
}

template <typename Def> static Def def_with_angle(const sw_backend *backend, const joint &record)
{
    Def def = def_with_anchors<Def>(backend, record);
    def.referenceAngle = record.reference_angle;
    return def;
}

template <typename Def> static b2Joint *add(sw_backend *backend, const Def &def)
{
    return backend->world.CreateJoint(&def);
}

// Adds one of Box2D's joints, of class `Base`, and makes it one of drives.h.
template <typename Derived, typename Base, typename Def>
static b2Joint *add_as(sw_backend *backend, const Def &def)
{
    return replace_with<Derived>(static_cast<Base *>(add(backend, def)));
}

static b2Joint *add_wheel(sw_backend *backend, const joint &record)
{
    auto def = def_with_anchors<b2WheelJointDef>(backend, record);
    def.localAxisA = to_b2(record.def.axis);
    return add(backend, def);
}

static b2Joint *add_slider(sw_backend *backend, const joint &record)
{
    auto def = def_with_angle<b2PrismaticJointDef>(backend, record);
    def.localAxisA = to_b2(record.def.axis);
    return add(backend, def);
}

// Box2D takes the point under a mouse joint's first target as its anchor; tune() sets the real
// target.
static b2Joint *add_mouse(sw_backend *backend, const joint &record)
{
    auto def = def_with_bodies<b2MouseJointDef>(backend, record);
    def.target = def.bodyB->GetWorldPoint(to_b2(record.def.anchor_b));
    return add(backend, def);
}

// The angle that a joint is never more than half a turn from. A hinge without limits takes the
// shorter way to its spring's target.
static float middle_angle(const joint &record)
{
    bool follows_target = record.def.type == SW_JOINT_REVOLUTE && !has(record, SW_JOINT_LIMIT);
    return follows_target ? record.def.spring_target : 0;
}

// Box2D's revolute and prismatic joints have no spring. A soft weld joint acts as a hinge with a
// spring, and a wheel joint as a slider with one, so those are added beside them.
static void create_in_engine(sw_backend *backend, joint &record)
{
    record.spring = record.motor = nullptr;
    if (record.def.type == SW_JOINT_TARGET) {
        record.handle = add_mouse(backend, record);
        return;
    }
    record.reference_angle = unwrap_angle(record.def.reference_angle,
                                          angle_between(backend, record) - middle_angle(record));
    bool has_spring = has(record, SW_JOINT_SPRING);
    switch (record.def.type) {
    case SW_JOINT_DISTANCE:
        record.handle = add(backend, def_with_anchors<b2DistanceJointDef>(backend, record));
        record.motor = swp_is_winch(&record.def)
                           ? add_as<winch, b2DistanceJoint>(
                                 backend, def_with_anchors<b2DistanceJointDef>(backend, record))
                           : nullptr;
        break;
    case SW_JOINT_REVOLUTE:
        record.handle = add(backend, def_with_angle<b2RevoluteJointDef>(backend, record));
        record.spring = has_spring ? add_as<coil, b2WeldJoint>(
                                         backend, def_with_angle<b2WeldJointDef>(backend, record))
                                   : nullptr;
        break;
    case SW_JOINT_PRISMATIC:
        record.handle = add_slider(backend, record);
        record.spring = has_spring ? add_wheel(backend, record) : nullptr;
        break;
    case SW_JOINT_WHEEL:
        record.handle = add_wheel(backend, record);
        break;
    case SW_JOINT_MOTOR_JOINT:
        record.handle =
            add_as<drive, b2MotorJoint>(backend, def_with_bodies<b2MotorJointDef>(backend, record));
        break;
    default:
        record.handle = add(backend, def_with_angle<b2WeldJointDef>(backend, record));
        break;
    }
}

// Lengths are set only if they change, since each setter clears an impulse that the next step warm
// starts from. Box2D clamps each limit by the other, so the lower one is moved out of the way
// first.
static void tune_distance(b2DistanceJoint *handle, const joint &record)
{
    float length = swg_max(record.def.length, b2_linearSlop);
    float lower = length;
    float upper = length;
    if (has(record, SW_JOINT_LIMIT)) {
        lower = swg_max(record.def.lower, b2_linearSlop);
        upper = swg_max(record.def.upper, b2_linearSlop);
    } else if (has(record, SW_JOINT_SPRING | SW_JOINT_MOTOR)) {
        lower = b2_linearSlop;
        upper = UNLIMITED_LENGTH;
    }
    if (length != handle->GetLength() || lower != handle->GetMinLength() ||
        upper != handle->GetMaxLength()) {
        handle->SetLength(length);
        handle->SetMinLength(0);
        handle->SetMaxLength(upper);
        handle->SetMinLength(lower);
    }
}

// The limits are measured from `origin`.
template <typename Joint> static Joint *tune_limit_and_motor(const joint &record, float origin = 0)
{
    auto *handle = static_cast<Joint *>(record.handle);
    handle->EnableLimit(has(record, SW_JOINT_LIMIT));
    if (has(record, SW_JOINT_LIMIT)) {
        handle->SetLimits(record.def.lower - origin, record.def.upper - origin);
    }
    handle->EnableMotor(has(record, SW_JOINT_MOTOR));
    handle->SetMotorSpeed(record.def.motor_speed);
    return handle;
}

// Moves A's anchor, which has no setter, along the axis, so that Box2D measures travel from there.
template <typename Joint> static void set_origin(b2Joint *handle, const joint &record, float origin)
{
    const_cast<b2Vec2 &>(static_cast<Joint *>(handle)->GetLocalAnchorA()) =
        to_b2(swg_add_scaled(record.def.anchor_a, record.def.axis, origin));
}

// The spring of Box2D's wheel joint rests at a travel of 0. And if a slider's or a wheel's limits
// are less than two slops apart, Box2D holds it at a travel of 0, wherever they are.
template <typename Joint> static Joint *tune_travel(const joint &record)
{
    const sw_provider_joint &def = record.def;
    bool is_narrow = has(record, SW_JOINT_LIMIT) && def.upper - def.lower < 2 * b2_linearSlop;
    float rest = def.type == SW_JOINT_WHEEL && has(record, SW_JOINT_SPRING) ? def.spring_target : 0;
    float origin = is_narrow ? (def.lower + def.upper) / 2 : rest;
    set_origin<Joint>(record.handle, record, origin);
    return tune_limit_and_motor<Joint>(record, origin);
}

// Box2D wakes the body for a new target, even one that has only moved with the world's origin. The
// core wakes it for a real change.
static void tune_mouse(b2MouseJoint *handle, const joint &record)
{
    bool was_awake = handle->GetBodyB()->IsAwake();
    handle->SetTarget(to_b2(record.def.target));
    handle->SetMaxForce(record.def.max_force);
    if (!was_awake) {
        handle->GetBodyB()->SetAwake(false);
    }
}

static void tune(const joint &record)
{
    float max_force = record.def.max_force;
    switch (record.def.type) {
    case SW_JOINT_DISTANCE:
        tune_distance(static_cast<b2DistanceJoint *>(record.handle), record);
        break;
    case SW_JOINT_REVOLUTE:
        tune_limit_and_motor<b2RevoluteJoint>(record)->SetMaxMotorTorque(max_force);
        if (record.spring) {
            static_cast<coil *>(record.spring)
                ->set(record.reference_angle + record.def.spring_target);
        }
        break;
    case SW_JOINT_PRISMATIC:
        tune_travel<b2PrismaticJoint>(record)->SetMaxMotorForce(max_force);
        if (record.spring) {
            set_origin<b2WheelJoint>(record.spring, record, record.def.spring_target);
        }
        break;
    case SW_JOINT_WHEEL:
        tune_travel<b2WheelJoint>(record)->SetMaxMotorTorque(max_force);
        break;
    case SW_JOINT_TARGET:
        tune_mouse(static_cast<b2MouseJoint *>(record.handle), record);
        break;
    default:
        break;
    }
}

static void destroy_joint(sw_backend *backend, uint32_t id)
{
    joint &record = joint_at(backend, id);
    assert(record.handle);
    for (b2Joint *handle : {record.handle, record.spring, record.motor}) {
        if (handle) {
            backend->world.DestroyJoint(handle);
        }
    }
    record.handle = nullptr;
}

static sw_result create_joint(sw_backend *backend, uint32_t id, const sw_provider_joint *def)
{
    SWP_ASSERT_JOINT(def);
    if (!SWP_EXTEND(&backend->base.heap, backend->joints, id)) {
        return swp_no_memory(backend->base.host);
    }
    joint &record = joint_at(backend, id);
    assert(!record.handle);
    record.inverse_h = record.last_motor_speed = 0;
    record.help = record.mean = {b2Vec2_zero, 0};
    record.def = swp_whole_joint(def);
    if (def->body_a == SW_NO_ID) {
        ground_of(backend);
    }
    create_in_engine(backend, record);
    tune(record);
    return SW_OK;
}

static void rebuild(sw_backend *backend, uint32_t id)
{
    destroy_joint(backend, id);
    create_in_engine(backend, joint_at(backend, id));
    tune(joint_at(backend, id));
}

static sw_result update_joint(sw_backend *backend, uint32_t id, const sw_provider_joint *def)
{
    joint &record = joint_at(backend, id);
    SWP_ASSERT_SAME_JOINT(def, record.def);
    bool spring_toggled = ((record.def.flags ^ def->flags) & SW_JOINT_SPRING) != 0;
    record.def = swp_whole_joint(def);
    if (spring_toggled || swp_is_winch(&record.def) != (record.motor != nullptr)) {
        rebuild(backend, id);
    } else {
        tune(record);
    }
    return SW_OK;
}

// The body's inverse effective mass for a push along `axis` at `point`.
static float inverse_mass_along(const body &record, b2Vec2 point, b2Vec2 axis)
{
    float lever = b2Cross(point - record.handle->GetWorldCenter(), axis);
    return swp_inverse(record.mass) + swp_inverse(record.inertia) * lever * lever;
}

// The inverse of the effective mass, or inertia, that the spring moves.
static float spring_inverse_mass(const sw_backend *backend, const joint &record)
{
    const body &b = body_at(backend, record.def.body_b);
    if (record.def.type == SW_JOINT_TARGET) {
        return swp_inverse(b.mass);
    }
    const body &a = body_at(backend, record.def.body_a);
    if (record.def.type == SW_JOINT_REVOLUTE) {
        return swp_inverse(a.inertia) + swp_inverse(b.inertia);
    }
    b2Vec2 point = record.handle->GetAnchorB();
    b2Vec2 axis = record.def.type == SW_JOINT_DISTANCE
                      ? to_b2(swg_normalize(from_b2(point - record.handle->GetAnchorA())))
                      : a.handle->GetWorldVector(to_b2(record.def.axis));
    return inverse_mass_along(a, point, axis) + inverse_mass_along(b, point, axis);
}

template <typename Joint> static void set_spring(b2Joint *handle, swp_spring spring)
{
    static_cast<Joint *>(handle)->SetStiffness(spring.stiffness);
    static_cast<Joint *>(handle)->SetDamping(spring.damping);
}

// Swivel gives a spring a frequency, and Box2D takes a stiffness, k = m·ω². The effective mass m
// changes as the bodies move, so this runs before every step.
static void tune_spring(const sw_backend *backend, const joint &record, float dt)
{
    float h = backend->h;
    float mass = swp_inverse(spring_inverse_mass(backend, record));
    swp_spring spring = swp_implicit_spring(&record.def, dt, h);
    spring = {swg_max(mass * spring.stiffness, MIN_STIFFNESS_H2 / (h * h)), mass * spring.damping};
    b2Joint *handle = record.spring ? record.spring : record.handle;
    switch (handle->GetType()) {
    case e_distanceJoint:
        set_spring<b2DistanceJoint>(handle, spring);
        break;
    case e_wheelJoint:
        set_spring<b2WheelJoint>(handle, spring);
        break;
    case e_mouseJoint:
        set_spring<b2MouseJoint>(handle, spring);
        break;
    default:
        set_spring<b2WeldJoint>(handle, spring);
        break;
    }
}

// Whether the joint's angle is off by whole turns. Box2D's angles count turns and Swivel's do not,
// so after a teleport, or when a free hinge gets a limit, Box2D would spin the bodies back through
// them. Rebuilding the joint takes the turns into its reference angle.
static bool is_wound_up(const sw_backend *backend, const joint &record)
{
    uint32_t type = record.def.type;
    bool holds_angle = type == SW_JOINT_WELD || type == SW_JOINT_PRISMATIC ||
                       (type == SW_JOINT_REVOLUTE && has(record, SW_JOINT_LIMIT | SW_JOINT_SPRING));
    return holds_angle && fabsf(angle_between(backend, record) - record.reference_angle -
                                middle_angle(record)) > b2_pi;
}

static swp_joined_body joined_body(const body &record)
{
    return {pose_of(record.handle),
            from_b2(record.center),
            record.mass,
            record.inertia,
            from_b2(record.handle->GetLinearVelocity()),
            record.handle->GetAngularVelocity()};
}

static void help_motor(sw_backend *backend, uint32_t id, float dt)
{
    joint &record = joint_at(backend, id);
    const sw_provider_joint &def = record.def;
    const body *bodies[] = {&body_at(backend, def.body_a), &body_at(backend, def.body_b)};
    swp_joined_body ends[] = {joined_body(*bodies[0]), joined_body(*bodies[1])};
    float force =
        def.type == SW_JOINT_REVOLUTE
            ? static_cast<b2RevoluteJoint *>(record.handle)->GetMotorTorque(record.inverse_h)
            : static_cast<b2PrismaticJoint *>(record.handle)->GetMotorForce(record.inverse_h);
    swp_impulse help = swp_help_motor(&def, record.last_motor_speed, force, dt, &ends[0], &ends[1]);
    if (swp_impulse_is_zero(help)) {
        return;
    }
    record.help = {(1 / dt) * to_b2(help.linear), help.angular / dt};
    for (int i = 0; i < 2; i++) {
        bodies[i]->handle->SetLinearVelocity(to_b2(ends[i].velocity));
        bodies[i]->handle->SetAngularVelocity(ends[i].spin);
    }
    if (fabsf(def.motor_speed - record.last_motor_speed) * dt > ABRUPT_CHANGE) {
        rebuild(backend, id);
    }
}

// For a winch or a motor joint.
static void steer(const sw_backend *backend, const joint &record)
{
    const sw_provider_joint &def = record.def;
    swp_joined_body a = joined_body(body_at(backend, def.body_a));
    swp_joined_body b = joined_body(body_at(backend, def.body_b));
    if (record.motor) {
        static_cast<winch *>(record.motor)
            ->set(swp_winch_speed(&def, &a, &b, backend->h), def.max_force);
    } else {
        static_cast<drive *>(record.handle)
            ->set(to_b2(swp_drive_velocity(&def, &a, &b, backend->h)), def.motor_speed,
                  def.max_force, def.max_torque);
    }
}

static bool is_world_joint(const joint &record)
{
    return record.handle && swp_is_world_joint(&record.def);
}

void prepare_joints(sw_backend *backend, float dt)
{
    backend->has_world_joints = false;
    for (uint32_t id = 0; id < backend->joints.count; id++) {
        joint &record = joint_at(backend, id);
        if (!record.handle) {
            continue;
        }
        if (is_wound_up(backend, record)) {
            rebuild(backend, id);
        }
        record.help = record.mean = {b2Vec2_zero, 0};
        if (swp_motor_may_need_help(&record.def, record.last_motor_speed)) {
            help_motor(backend, id, dt);
        }
        record.last_motor_speed = has(record, SW_JOINT_MOTOR) ? record.def.motor_speed : 0;
        if (swp_has_spring(&record.def) && record.def.type != SW_JOINT_WELD) {
            tune_spring(backend, record, dt);
        }
        if (record.motor || record.def.type == SW_JOINT_MOTOR_JOINT) {
            steer(backend, record);
        }
        note_step_length(backend, record);
        backend->has_world_joints |= is_world_joint(record);
    }
}

// The part of a vector that a world joint does not allow.
static b2Vec2 held_part(const joint &record, b2Vec2 vector)
{
    b2Vec2 axis = record.def.type == SW_JOINT_WHEEL ? to_b2(record.def.axis) : b2Vec2_zero;
    return vector - b2Dot(vector, axis) * axis;
}

// After a sweep's impact, Box2D moves the body for the rest of the step as if it had no joints.
void restore_world_joints(const sw_backend *backend)
{
    for (uint32_t id = 0; backend->has_world_joints && id < backend->joints.count; id++) {
        const joint &record = joint_at(backend, id);
        if (!is_world_joint(record) || !body_b(backend, record)->IsAwake()) {
            continue;
        }
        b2Body *handle = body_b(backend, record);
        b2Vec2 anchor = record.handle->GetAnchorB();
        b2Vec2 error = held_part(record, anchor - record.handle->GetAnchorA());
        b2Vec2 drift = held_part(record, handle->GetLinearVelocityFromWorldPoint(anchor));
        // Less is left to the solver, since setting a velocity restarts the body's time at rest.
        if ((error + backend->h * drift).LengthSquared() > b2_linearSlop * b2_linearSlop) {
            handle->SetTransform(handle->GetPosition() - error, handle->GetAngle());
            handle->SetLinearVelocity(handle->GetLinearVelocity() - drift);
        }
    }
}

const sw_joints_extension joints_extension = {
    sizeof(sw_joints_extension), 0, create_joint, update_joint, destroy_joint, read_reaction};

} // namespace box2d2
