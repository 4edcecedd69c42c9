// The reactions of joints, with what Box2D leaves out of them.
#include "backend.h"

// The step that the joint's reaction is of: the last that it was awake in.
static step_length last_awake_step(const sw_backend *backend, const sw_provider_joint *def)
{
    const body *b = body_at(backend, def->body_b);
    const body *dynamic = b->type == SW_BODY_DYNAMIC ? b : body_at(backend, def->body_a);
    bool has_slept = dynamic->fell_asleep_in.dt > 0 && !b2Body_IsAwake(dynamic->handle);
    return has_slept ? dynamic->fell_asleep_in : (step_length){backend->dt, backend->substep};
}

// The spring law, -I·(k·angle + c·speed), for the effective inertia I of the two bodies.
static float hinge_spring_torque(const sw_backend *backend, const joint *record, float dt)
{
    const body *a = body_at(backend, record->def.body_a);
    const body *b = body_at(backend, record->def.body_b);
    float inverse_inertia =
        swp_inverse(a->mass.rotationalInertia) + swp_inverse(b->mass.rotationalInertia);
    float speed = b2Body_GetAngularVelocity(b->handle) - b2Body_GetAngularVelocity(a->handle);
    float target = b2RevoluteJoint_GetTargetAngle(record->handle) - record->def.reference_angle;
    float angle = b2UnwindAngle(b2RevoluteJoint_GetAngle(record->handle) - target);
    swp_spring spring = swp_spring_of(&record->def, dt);
    return -swp_inverse(inverse_inertia) * (spring.stiffness * angle + spring.damping * speed);
}

// The body's inverse effective mass for a push along `axis` at `point`.
static float inverse_mass_along(const body *record, b2Vec2 point, b2Vec2 axis)
{
    float lever = b2Cross(b2Sub(point, b2Body_GetWorldCenterOfMass(record->handle)), axis);
    return swp_inverse(record->mass.mass) +
           swp_inverse(record->mass.rotationalInertia) * lever * lever;
}

static b2Vec2 slider_spring_force(const sw_backend *backend, const joint *record, float dt)
{
    const body *a = body_at(backend, record->def.body_a);
    const body *b = body_at(backend, record->def.body_b);
    b2Vec2 axis = b2Body_GetWorldVector(a->handle, to_b2(record->def.axis));
    b2Vec2 point = b2Body_GetWorldPoint(b->handle, to_b2(record->def.anchor_b));
    float inverse_mass = inverse_mass_along(a, point, axis) + inverse_mass_along(b, point, axis);
    swp_spring spring = swp_spring_of(&record->def, dt);
    float stretch = b2PrismaticJoint_GetTranslation(record->handle) - record->def.spring_target;
    float pull =
        spring.stiffness * stretch + spring.damping * b2PrismaticJoint_GetSpeed(record->handle);
    return b2MulSV(-swp_inverse(inverse_mass) * pull, axis);
}

// Box2D leaves the springs of revolute and prismatic joints out of their reactions, so those are
// added. A mouse joint's torque is only Box2D's own angular damping, so that is dropped.
void box2d3_read_reaction(const sw_backend *backend, uint32_t id, float *force, float *torque)
{
    const joint *record = joint_at(backend, id);
    uint32_t type = record->def.type;
    if (record->is_due) {
        *force = *torque = 0;
        return;
    }
    // Box2D divides the impulses by the world's latest substep, even those of a sleeping joint.
    step_length last = last_awake_step(backend, &record->def);
    float correction = last.substep > 0 ? backend->substep / last.substep : 1;
    b2Vec2 reaction_force = b2MulSV(correction, b2Joint_GetConstraintForce(record->handle));
    b2JointId turner = type == SW_JOINT_MOTOR_JOINT ? record->turner : record->handle;
    float reaction_torque =
        type == SW_JOINT_TARGET ? 0 : correction * b2Joint_GetConstraintTorque(turner);
    if (type == SW_JOINT_REVOLUTE && swp_has_spring(&record->def)) {
        reaction_torque += hinge_spring_torque(backend, record, last.dt);
    } else if (type == SW_JOINT_PRISMATIC && swp_has_spring(&record->def)) {
        reaction_force = b2Add(reaction_force, slider_spring_force(backend, record, last.dt));
    }
    *force = hypotf(reaction_force.x, reaction_force.y);
    *torque = fabsf(reaction_torque);
}
