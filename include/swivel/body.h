// Bodies, and what pushes them.
#ifndef SWIVEL_BODY_H
#define SWIVEL_BODY_H

#include <swivel/base.h>

SW_BEGIN_DECLS

enum {
    SW_BODY_STATIC = 0,
    SW_BODY_KINEMATIC = 1,
    SW_BODY_DYNAMIC = 2
};

enum {
    SW_BODY_FIXED_ROTATION = 1 << 0,
    SW_BODY_BULLET = 1 << 1, ///< Meets moving bodies too, however fast either is.
    SW_BODY_NEVER_SLEEP = 1 << 2,
    SW_BODY_DISABLED = 1 << 3,      ///< Out of the simulation and of queries, with its state kept.
    SW_BODY_OWN_GRAVITY = 1 << 4,   ///< `gravity` replaces the world's, its sources and the scale.
    SW_BODY_STAY_EVENTS = 1 << 5,   ///< Stay events for this body's pairs.
    SW_BODY_OWN_CENTER = 1 << 6,    ///< `center` replaces the centre of mass of its shapes.
    SW_BODY_LOCK_X = 1 << 7,        ///< Only a teleport changes the X of its centre of mass.
    SW_BODY_LOCK_Y = 1 << 8,        ///< The same for Y.
    SW_BODY_FAST_ROTATION = 1 << 9, ///< May turn more than 45° in a step, as a ball always may.
    SW_BODY_START_ASLEEP = 1 << 10, ///< sw_body_create() ends with sw_body_sleep().
};

/// Start from sw_body_def_default(). Zero always means zero.
typedef struct sw_body_def {
    uint32_t struct_size;
    uint32_t type; ///< Default SW_BODY_STATIC.
    uint64_t user_data;
    uint32_t flags; ///< SW_BODY_FIXED_ROTATION and the flags beside it.
    sw_vec2 position;
    float angle;
    sw_vec2 velocity; ///< Of the centre of mass. A static body has none.
    float angular_velocity;
    float mass; ///< In kg. Default SW_AUTO: from the shapes' densities, or 1 if they have none.
    float gravity_scale;                   ///< Default 1.
    sw_vec2 gravity;                       ///< With SW_BODY_OWN_GRAVITY.
    float linear_damping, angular_damping; ///< Speed decays as exp(-damping·t).
    uint32_t reserved;
    sw_vec2 center; ///< Of mass, in the body's frame; with SW_BODY_OWN_CENTER.
    /// About the centre of mass, in kg·units². SW_AUTO, the default, or 0: that of its shapes about
    /// their own centre.
    float inertia;
    /// Below this it counts as resting. SW_AUTO, the default, or 0: the provider's own.
    float sleep_speed;
    sw_vec2 constant_force; ///< At the centre of mass, in every step in which it is awake.
    float constant_torque;
    uint32_t reserved2;
} sw_body_def;

/// Writes defaults into at most `size` bytes. [any-thread]
SW_API void sw_body_def_init(sw_body_def *def, size_t size);

static inline sw_body_def sw_body_def_default(void)
{
    sw_body_def def;
    sw_body_def_init(&def, sizeof def);
    return def;
}

/// On failure `*out` is zero. [writes]
SW_API sw_result sw_body_create(sw_world *world, const sw_body_def *def, sw_body_id *out);

/// Destroys its shapes and joints too. Its exits lead the next step's events. [writes]
SW_API sw_result sw_body_destroy(sw_world *world, sw_body_id body);

/// [reads]
SW_API bool sw_body_exists(const sw_world *world, sw_body_id body);

/// Fills `*out`, which comes from sw_body_def_default(), with the body as it is now. [reads]
SW_API sw_result sw_body_get(const sw_world *world, sw_body_id body, sw_body_def *out);

/// Applies what differs from sw_body_get(): type, flags, mass and so on. A different position or
/// angle is a teleport. [writes]
SW_API sw_result sw_body_set(sw_world *world, sw_body_id body, const sw_body_def *def);

/// Short forms of sw_body_set(). [writes]
SW_API sw_result sw_body_set_damping(sw_world *world, sw_body_id body, float linear, float angular);
SW_API sw_result sw_body_set_user_data(sw_world *world, sw_body_id body, uint64_t user_data);

/// What the simulation makes of a body.
typedef struct sw_body_state {
    sw_pose pose;
    float angle;      ///< As last set; in [-pi, pi] once the body has turned.
    sw_vec2 velocity; ///< Zero while asleep.
    float angular_velocity;
    float mass;     ///< 0 unless dynamic.
    float inertia;  ///< About the centre of mass, in kg·units²; 0 if it cannot turn.
    sw_vec2 center; ///< Of mass, in the body's frame.
    uint32_t awake; ///< 1 for a dynamic body that is not asleep, or a kinematic one that moves.
} sw_body_state;

/// [reads]
SW_API sw_result sw_body_get_state(const sw_world *world, sw_body_id body, sw_body_state *out,
                                   size_t out_size);

/// A point of the body's frame in world space, and the reverse. These and the next give (0, 0) if
/// the body does not exist. [reads]
SW_API sw_vec2 sw_body_world_point(const sw_world *world, sw_body_id body, sw_vec2 point);
SW_API sw_vec2 sw_body_local_point(const sw_world *world, sw_body_id body, sw_vec2 point);

/// The velocity of the body's material at a point in world space. [reads]
SW_API sw_vec2 sw_body_point_velocity(const sw_world *world, sw_body_id body, sw_vec2 point);

/// Fills `out` with every sw_body_id, in a stable order. `*count` is the full number. [reads]
SW_API sw_result sw_world_list_bodies(const sw_world *world, sw_buffer out, uint32_t *count);

/// Puts the body there at once, touching nothing on the way. [writes]
SW_API sw_result sw_body_teleport(sw_world *world, sw_body_id body, sw_vec2 position, float angle);

/// Makes a kinematic body reach this pose in the next step, carrying and pushing on the way, and
/// then stop. [writes]
SW_API sw_result sw_body_move_to(sw_world *world, sw_body_id body, sw_vec2 position, float angle);

/// For kinematic and dynamic bodies: units/s at the centre of mass, and rad/s. [writes]
SW_API sw_result sw_body_set_velocity(sw_world *world, sw_body_id body, sw_vec2 velocity);
SW_API sw_result sw_body_set_angular_velocity(sw_world *world, sw_body_id body, float velocity);

/// Frozen.
typedef struct sw_body_velocity {
    sw_body_id body;
    sw_vec2 velocity;
    float angular_velocity;
    uint32_t reserved;
} sw_body_velocity;

/// Both of the above for a span of sw_body_velocity. If one is refused, none is set. [writes]
SW_API sw_result sw_world_set_velocities(sw_world *world, sw_span velocities);

/// These push a dynamic body and wake it; other bodies are unmoved. `point` is in world space, and
/// NULL is the centre of mass. Forces (kg·units/s²), accelerations (units/s²) and torques
/// (kg·units²/s²) add up and last one step. Impulses (kg·units/s) and angular impulses
/// (kg·units²/s) act at once. [writes]
SW_API sw_result sw_body_apply_force(sw_world *world, sw_body_id body, sw_vec2 force,
                                     const sw_vec2 *point);
SW_API sw_result sw_body_apply_acceleration(sw_world *world, sw_body_id body, sw_vec2 acceleration,
                                            const sw_vec2 *point);
SW_API sw_result sw_body_apply_impulse(sw_world *world, sw_body_id body, sw_vec2 impulse,
                                       const sw_vec2 *point);
SW_API sw_result sw_body_apply_torque(sw_world *world, sw_body_id body, float torque);
SW_API sw_result sw_body_apply_angular_impulse(sw_world *world, sw_body_id body, float impulse);

/// [writes]
SW_API sw_result sw_body_wake(sw_world *world, sw_body_id body);

/// Stops a dynamic body and has it sleep, even in mid-air, until something wakes it. An awake body
/// that touches it or is joined to it does so in the next step, so put the whole group to sleep.
/// Does nothing where sleep is off. Needs SW_CAP_SLEEP_CONTROL. [writes]
SW_API sw_result sw_body_sleep(sw_world *world, sw_body_id body);

/// Lets a body or character fall through the one-way shapes that it stands on. [writes]
SW_API sw_result sw_body_drop_through(sw_world *world, sw_body_id body);

SW_END_DECLS
#endif
