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

// A's anchor is put where B's origin is, so the whole error is the offset. Box2D takes that in
// world space, so it is turned as A will be halfway through the step.
void box2d3_steer_drive(const sw_backend *backend, const joint *record)
{
    swp_joined_body a = box2d3_joined_body(body_at(backend, record->def.body_a));
    swp_joined_body b = box2d3_joined_body(body_at(backend, record->def.body_b));
    sw_rot halfway = swg_rot_add(a.pose.rotation, swg_rot(0.5f * backend->dt * a.spin));
    sw_vec2 velocity =
        swg_rotate(halfway, swp_drive_velocity(&record->def, &a, &b, backend->substep));
    b2Joint_SetLocalAnchorA(record->handle, to_b2(swg_to_local(a.pose, b.pose.position)));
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
