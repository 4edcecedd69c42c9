// Motors that need more than an engine gives them: winches, motor joints, and those whose body lies
// far from the joint's anchor, such as a hammer's head.
//
// An engine solves a motor as if its bodies were free, and then pulls the anchors together again,
// which undoes most of that work. The motor then takes many steps to reach a new speed and swings
// about it, so it cannot stop at a limit. The cure is a push that changes the motor's speed and
// leaves the rest of the joint alone.
#ifndef SWP_MOTOR_H
#define SWP_MOTOR_H

#include "common/physics.h"

SW_BEGIN_DECLS

/// One of a joint's two bodies. Its mass and inertia are 0 where they are infinite.
typedef struct swp_joined_body {
    sw_pose pose;
    sw_vec2 center; ///< Of mass, in its own frame.
    float mass, inertia;
    sw_vec2 velocity;
    float spin;
} swp_joined_body;

/// A row of a joint's Jacobian. Its speed is axis·(vB - vA) + angular_b·wB - angular_a·wA, so a
/// unit impulse on it gives B `axis` and `angular_b`, and A the opposite of `axis` and `angular_a`.
typedef struct swp_row {
    sw_vec2 axis;
    float angular_a, angular_b;
} swp_row;

/// The row of a hinge's or a slider's motor, made independent of the joint's rigid rows.
swp_row swp_motor_row(const sw_provider_joint *def, const swp_joined_body *a,
                      const swp_joined_body *b);

/// Whether it is a motor that a limit must stop, and had another speed in the last step.
static inline bool swp_motor_may_need_help(const sw_provider_joint *def, float old_speed)
{
    return def->motor_speed != old_speed && (def->flags & SW_JOINT_MOTOR) &&
           (def->flags & SW_JOINT_LIMIT) &&
           (def->type == SW_JOINT_REVOLUTE || def->type == SW_JOINT_PRISMATIC);
}

/// On B, at its anchor.
typedef struct swp_impulse {
    sw_vec2 linear;
    float angular;
} swp_impulse;

static inline bool swp_impulse_is_zero(swp_impulse impulse)
{
    return swg_is_zero(impulse.linear) && impulse.angular == 0;
}

/// For such a motor, on an engine whose rows cannot be replaced. Changes the velocities of `a` and
/// `b` as the new speed and the limit should in a step of `dt`, and returns the impulse. That is
/// zero if the engine does well enough by itself. `old_force` is what the motor exerted in the last
/// step.
swp_impulse swp_help_motor(const sw_provider_joint *def, float old_speed, float old_force, float dt,
                           swp_joined_body *a, swp_joined_body *b);

/// Whether it is a distance joint with a motor, and with room to move.
static inline bool swp_is_winch(const sw_provider_joint *def)
{
    return def->type == SW_JOINT_DISTANCE && (def->flags & SW_JOINT_MOTOR) &&
           !((def->flags & SW_JOINT_LIMIT) && def->lower == def->upper);
}

/// The speed to give a winch in an engine whose bodies move straight for `h` at a time. It keeps a
/// load that swings from creeping outward.
float swp_winch_speed(const sw_provider_joint *def, const swp_joined_body *a,
                      const swp_joined_body *b, float h);

/// The same for a motor joint's velocity, in A's frame. It keeps B from creeping off a turntable.
sw_vec2 swp_drive_velocity(const sw_provider_joint *def, const swp_joined_body *a,
                           const swp_joined_body *b, float h);

SW_END_DECLS
#endif
