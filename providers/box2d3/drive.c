// Motor joints and winches.
//
// Box2D's motor joint seeks a pose: in each substep of length h, it asks for a speed of its error
// times a correction factor, over h. With a tiny factor and a target that is far away, the error
// hardly changes within a step, and the joint drives a steady velocity. That cannot work for the
// angle, whose error is at most half a turn. So a second joint turns the body: a wheel joint with
// an axis of length 0, which holds nothing and leaves only its motor.
#include "backend.h"

#include "geometry/geometry.h"

// The speed falls by this share in each substep.
#define CORRECTION_FACTOR 1e-6f

// Of the sweep of A's anchor in a step at which the solver would diverge.
#define STABLE_SHARE 0.5f

void box2d3_create_drive(const sw_backend *backend, joint *record)
{
    b2MotorJointDef mover = b2DefaultMotorJointDef();
    b2WheelJointDef turner = b2DefaultWheelJointDef();
    mover.bodyIdA = turner.bodyIdA = body_at(backend, record->def.body_a)->handle;
    mover.bodyIdB = turner.bodyIdB = body_at(backend, record->def.body_b)->handle;
    mover.collideConnected = turner.collideConnected = true;
    mover.correctionFactor = CORRECTION_FACTOR;
    mover.maxTorque = 0;
    turner.localAxisA = b2Vec2_zero;
    turner.enableSpring = false;
    turner.enableMotor = true;
    record->turner = b2CreateWheelJoint(backend->world, &turner);
    record->handle = b2CreateMotorJoint(backend->world, &mover);
}

void box2d3_tune_drive(const joint *record)
{
    b2MotorJoint_SetMaxForce(record->handle, record->def.max_force);
    b2WheelJoint_SetMaxMotorTorque(record->turner, record->def.max_torque);
    b2WheelJoint_SetMotorSpeed(record->turner, record->def.motor_speed);
}

// Box2D works out the joint's effective mass once a step, but turns A's arm in each substep. Across
// a long arm on a light body that mass is tiny, and along it large. Once the arm has turned by an
// angle t, the solver so overshoots by about t²·arm²/(I·(1/mA + 1/mB)), and diverges as that nears
// 1. So where that threatens, the arm is shortened, and the joint acts on A nearer its centre.
static sw_vec2 stable_anchor(const swp_joined_body *a, const swp_joined_body *b, float dt)
{
    sw_vec2 origin = swg_to_local(a->pose, b->pose.position), arm = swg_sub(origin, a->center);
    if (a->inertia == 0 || swg_is_zero(arm)) {
        return origin;
    }
    // The joint may spin A up until its point keeps pace with B.
    float tip_speed = swg_length(swg_sub(b->velocity, a->velocity));
    float most_sweep =
        STABLE_SHARE * sqrtf(a->inertia * (swp_inverse(a->mass) + swp_inverse(b->mass)));
    float sweep = dt * swg_max(fabsf(a->spin) * swg_length(arm), tip_speed);
    float ratio = most_sweep / sweep;
    return ratio >= 1 ? origin : swg_add_scaled(a->center, arm, ratio * ratio);
}

// A's anchor is put where B's origin is, so the whole error is the offset. Box2D takes that in
// world space, so it is turned as A will be halfway through the step.
void box2d3_steer_drive(const sw_backend *backend, const joint *record)
{
    swp_joined_body a = box2d3_joined_body(body_at(backend, record->def.body_a));
    swp_joined_body b = box2d3_joined_body(body_at(backend, record->def.body_b));
    sw_vec2 anchor = stable_anchor(&a, &b, backend->dt);
    b.pose.position = swg_to_world(a.pose, anchor);
    sw_rot halfway = swg_rot_add(a.pose.rotation, swg_rot(0.5f * backend->dt * a.spin));
    sw_vec2 velocity =
        swg_rotate(halfway, swp_drive_velocity(&record->def, &a, &b, backend->substep));
    b2Joint_SetLocalAnchorA(record->handle, to_b2(anchor));
    b2MotorJoint_SetLinearOffset(record->handle,
                                 to_b2(swg_scale(velocity, backend->substep / CORRECTION_FACTOR)));
}

void box2d3_steer_winch(const sw_backend *backend, const joint *record)
{
    swp_joined_body a = box2d3_joined_body(body_at(backend, record->def.body_a));
    swp_joined_body b = box2d3_joined_body(body_at(backend, record->def.body_b));
    b2DistanceJoint_SetMotorSpeed(record->handle,
                                  swp_winch_speed(&record->def, &a, &b, backend->substep));
}
