#include "backend.h"

#include <initializer_list>

namespace box2d2
{

static bool has(const joint &record, uint32_t flag)
{
    return (record.def.flags & flag) != 0;
}

static b2Body *body_a(const sw_backend *backend, const joint &record)
{
    return record.def.type == SW_JOINT_TARGET ? backend->ground
                                              : body_at(backend, record.def.body_a).handle;
}

static b2Body *body_b(const sw_backend *backend, const joint &record)
{
    return body_at(backend, record.def.body_b).handle;
}

static float angle_between(const sw_backend *backend, const joint &record)
{
    return body_b(backend, record)->GetAngle() - body_a(backend, record)->GetAngle();
}

// The filter decides what collides.
template <typename Def> static Def joining(const sw_backend *backend, const joint &record)
{
    Def def;
    def.bodyA = body_a(backend, record);
    def.bodyB = body_b(backend, record);
    def.collideConnected = true;
    return def;
}

template <typename Def> static Def anchored(const sw_backend *backend, const joint &record)
{
    Def def = joining<Def>(backend, record);
    def.localAnchorA = to_b2(record.def.anchor_a);
    def.localAnchorB = to_b2(record.def.anchor_b);
    return def;
}

template <typename Def> static Def aligned(const sw_backend *backend, const joint &record)
{
    Def def = anchored<Def>(backend, record);
    def.referenceAngle = record.reference_angle;
    return def;
}

template <typename Def> static b2Joint *add(sw_backend *backend, const Def &def)
{
    return backend->world.CreateJoint(&def);
}

static b2Joint *add_wheel(sw_backend *backend, const joint &record)
{
    auto def = anchored<b2WheelJointDef>(backend, record);
    def.localAxisA = to_b2(record.def.axis);
    return add(backend, def);
}

static b2Joint *add_slider(sw_backend *backend, const joint &record)
{
    auto def = aligned<b2PrismaticJointDef>(backend, record);
    def.localAxisA = to_b2(record.def.axis);
    return add(backend, def);
}

// A mouse joint takes its anchor from its first target.
static b2Joint *add_mouse(sw_backend *backend, const joint &record)
{
    if (!backend->ground) {
        b2BodyDef ground;
        backend->ground = backend->world.CreateBody(&ground);
    }
    auto def = joining<b2MouseJointDef>(backend, record);
    def.target = def.bodyB->GetWorldPoint(to_b2(record.def.anchor_b));
    return add(backend, def);
}

// A soft weld is a hinge with a spring, and a wheel joint is a slider with one.
static void create_in_engine(sw_backend *backend, joint &record)
{
    record.spring = nullptr;
    if (record.def.type == SW_JOINT_TARGET) {
        record.handle = add_mouse(backend, record);
        return;
    }
    record.reference_angle = wind(record.def.reference_angle, angle_between(backend, record));
    bool sprung = has(record, SW_JOINT_SPRING);
    switch (record.def.type) {
    case SW_JOINT_DISTANCE:
        record.handle = add(backend, anchored<b2DistanceJointDef>(backend, record));
        break;
    case SW_JOINT_REVOLUTE:
        record.handle = add(backend, aligned<b2RevoluteJointDef>(backend, record));
        record.spring = sprung ? add(backend, aligned<b2WeldJointDef>(backend, record)) : nullptr;
        break;
    case SW_JOINT_PRISMATIC:
        record.handle = add_slider(backend, record);
        record.spring = sprung ? add_wheel(backend, record) : nullptr;
        break;
    case SW_JOINT_WHEEL:
        record.handle = add_wheel(backend, record);
        break;
    default:
        record.handle = add(backend, aligned<b2WeldJointDef>(backend, record));
        break;
    }
}

// Each setter drops part of the warm start, and the lower bound is clamped by the upper.
static void tune_distance(b2DistanceJoint *handle, const joint &record)
{
    float length = swg_max(record.def.length, b2_linearSlop);
    float lower = length;
    float upper = length;
    if (has(record, SW_JOINT_LIMIT)) {
        lower = swg_max(record.def.lower, b2_linearSlop);
        upper = swg_max(record.def.upper, b2_linearSlop);
    } else if (has(record, SW_JOINT_SPRING)) {
        lower = b2_linearSlop;
        upper = 1e6f;
    }
    if (length != handle->GetLength() || lower != handle->GetMinLength() ||
        upper != handle->GetMaxLength()) {
        handle->SetLength(length);
        handle->SetMinLength(0);
        handle->SetMaxLength(upper);
        handle->SetMinLength(lower);
    }
}

template <typename Joint> static Joint *tune_limit_and_motor(const joint &record)
{
    auto *handle = static_cast<Joint *>(record.handle);
    handle->EnableLimit(has(record, SW_JOINT_LIMIT));
    if (has(record, SW_JOINT_LIMIT)) {
        handle->SetLimits(record.def.lower, record.def.upper);
    }
    handle->EnableMotor(has(record, SW_JOINT_MOTOR));
    handle->SetMotorSpeed(record.def.motor_speed);
    return handle;
}

static void tune(const joint &record)
{
    float most = record.def.max_force;
    switch (record.def.type) {
    case SW_JOINT_DISTANCE:
        tune_distance(static_cast<b2DistanceJoint *>(record.handle), record);
        break;
    case SW_JOINT_REVOLUTE:
        tune_limit_and_motor<b2RevoluteJoint>(record)->SetMaxMotorTorque(most);
        break;
    case SW_JOINT_PRISMATIC:
        tune_limit_and_motor<b2PrismaticJoint>(record)->SetMaxMotorForce(most);
        break;
    case SW_JOINT_WHEEL:
        tune_limit_and_motor<b2WheelJoint>(record)->SetMaxMotorTorque(most);
        break;
    case SW_JOINT_TARGET:
        static_cast<b2MouseJoint *>(record.handle)->SetTarget(to_b2(record.def.target));
        static_cast<b2MouseJoint *>(record.handle)->SetMaxForce(most);
        break;
    default:
        break;
    }
}

static void destroy_joint(sw_backend *backend, uint32_t id)
{
    joint &record = joint_at(backend, id);
    backend->world.DestroyJoint(record.handle);
    if (record.spring) {
        backend->world.DestroyJoint(record.spring);
    }
    record.handle = nullptr;
}

static sw_result create_joint(sw_backend *backend, uint32_t id, const sw_provider_joint *def)
{
    joint *record = SWP_REACH(joint, backend->joints, id);
    if (!record) {
        return swp_no_memory(backend->base.host);
    }
    record->def = *def;
    record->inverse_h = 0;
    create_in_engine(backend, *record);
    tune(*record);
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
    bool reshaped = ((record.def.flags ^ def->flags) & SW_JOINT_SPRING) != 0;
    record.def = *def;
    if (reshaped) {
        rebuild(backend, id);
    } else {
        tune(record);
    }
    return SW_OK;
}

static float ease_along(const body &record, b2Vec2 point, b2Vec2 axis)
{
    float lever = b2Cross(point - record.handle->GetWorldCenter(), axis);
    return swp_inverse(record.mass) + swp_inverse(record.inertia) * lever * lever;
}

// The inverse of the mass, or inertia, that the spring moves.
static float spring_ease(const sw_backend *backend, const joint &record)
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
    return ease_along(a, point, axis) + ease_along(b, point, axis);
}

template <typename Joint> static void set_spring(b2Joint *handle, swp_spring spring)
{
    static_cast<Joint *>(handle)->SetStiffness(spring.stiffness);
    static_cast<Joint *>(handle)->SetDamping(spring.damping);
}

// Box2D takes a stiffness, so a frequency must follow the masses and their levers.
static void tune_spring(const sw_backend *backend, const joint &record, float dt)
{
    float h = backend->h;
    float mass = swp_inverse(spring_ease(backend, record));
    swp_spring spring = swp_implicit_spring(&record.def, dt, h);
    // With no stiffness a weld turns rigid, and with next to none Box2D's softness overflows.
    spring = {swg_max(mass * spring.stiffness, 1e-30f / (h * h)), mass * spring.damping};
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

// Box2D's angles count whole turns and Swivel's do not, so after a teleport, or once a free hinge
// is limited, Box2D would unwind them.
static bool is_wound_up(const sw_backend *backend, const joint &record)
{
    uint32_t type = record.def.type;
    bool holds_angle = type == SW_JOINT_WELD || type == SW_JOINT_PRISMATIC ||
                       (type == SW_JOINT_REVOLUTE && has(record, SW_JOINT_LIMIT | SW_JOINT_SPRING));
    return holds_angle && fabsf(angle_between(backend, record) - record.reference_angle) > b2_pi;
}

void prepare_joints(sw_backend *backend, float dt)
{
    for (uint32_t id = 0; id < backend->joints.count; id++) {
        joint &record = joint_at(backend, id);
        if (!record.handle) {
            continue;
        }
        if (is_wound_up(backend, record)) {
            rebuild(backend, id);
        }
        if (swp_has_spring(&record.def) && record.def.type != SW_JOINT_WELD) {
            tune_spring(backend, record, dt);
        }
        if (body_a(backend, record)->IsAwake() || body_b(backend, record)->IsAwake() ||
            record.inverse_h == 0) {
            record.inverse_h = 1 / backend->h;
        }
    }
}

static void read_reaction(const sw_backend *backend, uint32_t id, float *force, float *torque)
{
    const joint &record = joint_at(backend, id);
    b2Vec2 push(0, 0);
    float twist = 0;
    // Until its first step, a joint's directions are not initialised.
    for (const b2Joint *part : {record.handle, record.spring}) {
        if (part && record.inverse_h > 0) {
            push += part->GetReactionForce(record.inverse_h);
            twist += part->GetReactionTorque(record.inverse_h);
        }
    }
    *force = hypotf(push.x, push.y);
    *torque = fabsf(twist);
}

const sw_joints_extension joints_extension = {
    sizeof(sw_joints_extension), 0, create_joint, update_joint, destroy_joint, read_reaction};

} // namespace box2d2
