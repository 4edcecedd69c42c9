// Joints.
#ifndef SWIVEL_JOINT_H
#define SWIVEL_JOINT_H

#include <swivel/base.h>

SW_BEGIN_DECLS

enum {
    /// Holds the anchors `length` apart. With a limit it is slack within that range; with a spring
    /// it is drawn toward `length`. With a motor it is a winch, which changes the distance.
    SW_JOINT_DISTANCE = 0,
    /// A hinge. Limit, motor and spring act on the angle.
    SW_JOINT_REVOLUTE = 1,
    /// A slider. Limit, motor and spring act along the axis.
    SW_JOINT_PRISMATIC = 2,
    /// A slider that turns freely. Limit and spring act along the axis, the motor on the angle.
    SW_JOINT_WHEEL = 3,
    /// Holds the anchors together, and the angle too. With a spring it bends, and springs back.
    SW_JOINT_WELD = 4,
    /// Draws B's anchor to `target` by a spring, with at most `max_force`. Body A is not used.
    SW_JOINT_TARGET = 5,
    /// Holds nothing, but drives B's origin at `motor_velocity` with at most `max_force`, and turns
    /// B at `motor_speed` with at most `max_torque`. At speeds of zero it is top-down friction.
    /// With a spring it also steers B's origin to `anchor_a`, and the angle to `spring_target`.
    SW_JOINT_MOTOR_JOINT = 6,
};

enum {
    SW_JOINT_LIMIT = 1 << 0,
    SW_JOINT_MOTOR = 1 << 1, ///< A flag; the type of joint is SW_JOINT_MOTOR_JOINT.
    SW_JOINT_SPRING = 1 << 2,
    SW_JOINT_COLLIDE_CONNECTED = 1 << 3,
};

/// Start from sw_joint_def_default(). Angles and speeds are B's relative to A, and the angle is
/// zero as placed. Travel is the anchors' separation along the axis. Forces are in kg·units/s², and
/// torques in kg·units²/s².
typedef struct sw_joint_def {
    uint32_t struct_size;
    uint32_t type;
    uint64_t user_data;
    sw_body_id body_a, body_b;
    uint32_t flags;             ///< SW_JOINT_LIMIT and the flags beside it.
    sw_vec2 anchor_a, anchor_b; ///< Each in its body's frame.
    sw_vec2 axis;               ///< In A's frame; default (1, 0).
    sw_vec2 target;             ///< In world space.
    float length;               ///< Default SW_AUTO: as placed.
    float lower, upper;         ///< A hinge's lie within ±0.99 pi.
    float motor_speed;          ///< In units/s along the axis, or in rad/s. A limit stops it.
    float max_force; ///< A motor's force or torque, or a target joint's; default infinite.
    /// Default 5: how the two bodies would ring by themselves. Acts as at most a quarter of the
    /// step rate.
    float hertz;
    float damping_ratio;             ///< Default 0.7.
    float break_force, break_torque; ///< Above either the joint is destroyed; default infinite.
    float spring_target; ///< The angle or travel at which a spring rests, if it has no `length`.
    /// A spring's force for each unit of travel, or its torque for each radian. SW_AUTO, the
    /// default, or 0: `hertz` sets it.
    float stiffness;
    sw_vec2 motor_velocity; ///< A motor joint's, in A's frame.
    float max_torque;       ///< A motor joint's; default infinite.
    uint32_t reserved;
} sw_joint_def;

/// Writes defaults into at most `size` bytes. [any-thread]
SW_API void sw_joint_def_init(sw_joint_def *def, size_t size);

static inline sw_joint_def sw_joint_def_default(uint32_t type)
{
    sw_joint_def def;
    sw_joint_def_init(&def, sizeof def);
    def.type = type;
    return def;
}

/// `out` may be NULL; on failure `*out` is zero. A joint rests while either body is disabled or
/// neither is dynamic. [writes]
SW_API sw_result sw_joint_create(sw_world *world, const sw_joint_def *def, sw_joint_id *out);

/// [writes]
SW_API sw_result sw_joint_destroy(sw_world *world, sw_joint_id joint);

/// [reads]
SW_API bool sw_joint_exists(const sw_world *world, sw_joint_id joint);

/// Fills `*out`, which comes from sw_joint_def_default(). [reads]
SW_API sw_result sw_joint_get(const sw_world *world, sw_joint_id joint, sw_joint_def *out);

/// Applies what differs from sw_joint_get(). The type and the bodies cannot change. [writes]
SW_API sw_result sw_joint_set(sw_world *world, sw_joint_id joint, const sw_joint_def *def);

/// Short forms of sw_joint_set(). [writes]
SW_API sw_result sw_joint_set_motor_speed(sw_world *world, sw_joint_id joint, float speed);
SW_API sw_result sw_joint_set_target(sw_world *world, sw_joint_id joint, sw_vec2 target);
SW_API sw_result sw_joint_set_spring_target(sw_world *world, sw_joint_id joint, float target);
SW_API sw_result sw_joint_set_user_data(sw_world *world, sw_joint_id joint, uint64_t user_data);

typedef struct sw_joint_state {
    sw_vec2 anchor_a, anchor_b; ///< In world space. A target joint's A is its target.
    float angle;                ///< In [-pi, pi].
    float travel;               ///< Along the axis, or else the distance between the anchors.
    float error;                ///< How far the anchors are from anywhere that the joint allows.
    float force, torque;        ///< The size of the last step's reaction.
} sw_joint_state;

/// [reads]
SW_API sw_result sw_joint_get_state(const sw_world *world, sw_joint_id joint, sw_joint_state *out,
                                    size_t out_size);

/// Fills `out` with every sw_joint_id, in a stable order. `*count` is the full number. [reads]
SW_API sw_result sw_world_list_joints(const sw_world *world, sw_buffer out, uint32_t *count);

/// The same for the joints of one body. [reads]
SW_API sw_result sw_body_list_joints(const sw_world *world, sw_body_id body, sw_buffer out,
                                     uint32_t *count);

SW_END_DECLS
#endif
