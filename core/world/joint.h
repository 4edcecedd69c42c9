// Joint records.
#ifndef SWI_JOINT_H
#define SWI_JOINT_H

#include "schema/joint_traits.h"
#include "world/tables.h"

/// Checks all of `def`, and gives its bodies.
sw_result swi_check_joint_def(const sw_world *world, const sw_joint_def *def, uint32_t bodies[2]);

/// Makes room for one more joint, and for the record that keeps its bodies from colliding.
sw_result swi_joint_reserve(sw_world *world);

/// `def` is checked, and there is room. Refiltering the bodies is the caller's job, here and below.
uint32_t swi_joint_add(sw_world *world, const sw_joint_def *def, const uint32_t bodies[2]);

/// `def` is checked, and has the joint's type and bodies. Unless it has no body A, call
/// swi_ignore_reserve() first.
void swi_joint_change(sw_world *world, uint32_t joint, const sw_joint_def *def);
void swi_joint_remove(sw_world *world, uint32_t joint);

sw_joint_def swi_joint_def(const sw_world *world, uint32_t joint);

/// All but the reaction.
sw_joint_state swi_joint_measure(const sw_world *world, uint32_t joint);

/// What its limit bounds: the `angle` or the `travel` of swi_joint_measure().
float swi_joint_position(const sw_world *world, uint32_t joint);

enum {
    /// In a joint's flags: its motor, of unbounded force, has arrived at a limit and holds it
    /// there. Like a solver's impulses, it is in a snapshot but not in a save or the checksum.
    SWI_JOINT_STALLED = 1 << 15
};

/// Has the joint sent, if that is news.
void swi_joint_set_stalled(sw_world *world, uint32_t joint, bool is_stalled);

void swi_joint_note_tuning(sw_world *world, uint32_t joint, uint64_t hash);

/// Whether the provider should have it now.
bool swi_joint_is_simulated(const sw_world *world, uint32_t joint);

enum {
    SWI_LOCK_FLAGS = SW_BODY_LOCK_X | SW_BODY_LOCK_Y
};

#define SWI_LOCK_NEEDS (SW_CAP_WORLD_JOINT | SW_CAP_WHEEL_JOINT | SW_CAP_REVOLUTE_JOINT)

/// The type of joint that locks a body with these flags.
static inline uint32_t swi_lock_type(uint32_t flags)
{
    return (flags & SWI_LOCK_FLAGS) == SWI_LOCK_FLAGS ? SW_JOINT_REVOLUTE : SW_JOINT_WHEEL;
}

/// Whether it is the core's own, and holds a locked axis. See locks.h.
static inline bool swi_joint_is_lock(const swi_joint *joint)
{
    return joint->tie.bodies[0] == SWI_NONE && joint->type != SW_JOINT_TARGET;
}

/// A centre of mass can lie beyond the world's bounds, but a joint's anchors may not.
static inline sw_vec2 swi_bounded_anchor(const sw_world *world, sw_vec2 point)
{
    float bounds = SWI_BOUNDS * world->meter;
    return sw_v2(swg_clamp(point.x, -bounds, bounds), swg_clamp(point.y, -bounds, bounds));
}

static inline bool swi_joint_has_spring(const swi_joint *joint)
{
    return joint->type == SW_JOINT_TARGET || (joint->flags & SW_JOINT_SPRING);
}

static inline bool swi_joint_is_winch(const swi_joint *joint)
{
    return joint->type == SW_JOINT_DISTANCE && (joint->flags & SW_JOINT_MOTOR);
}

/// Whether it keeps its two bodies from colliding.
static inline bool swi_joint_stops_collisions(const swi_joint *joint)
{
    return joint->tie.bodies[0] != SWI_NONE && !(joint->flags & SW_JOINT_COLLIDE_CONNECTED);
}

/// Whether its motor can drive it into its limit. A wheel's cannot: its motor turns, and its limit
/// is on the travel.
static inline bool swi_joint_has_limited_motor(const swi_joint *joint)
{
    const uint32_t both = SW_JOINT_LIMIT | SW_JOINT_MOTOR;
    if ((joint->flags & both) != both) {
        return false;
    }
    const swi_joint_traits *traits = swi_joint_traits_of(joint->type);
    return traits->motor_turns == traits->limit_is_angle;
}

/// Whether its motor drives it toward a limit, and no load could pull it away from there.
static inline bool swi_joint_can_stall(const swi_joint *joint)
{
    return swi_joint_has_limited_motor(joint) && joint->motor_speed != 0 && isinf(joint->max_force);
}

/// Whether what the provider is given depends on where its bodies are. See step/tuning.c.
static inline bool swi_joint_is_tuned(const swi_joint *joint)
{
    return swi_joint_has_limited_motor(joint) || swi_joint_is_winch(joint) ||
           (swi_joint_has_spring(joint) &&
            (joint->stiffness > 0 || joint->type == SW_JOINT_MOTOR_JOINT));
}

static inline bool swi_joint_is_breakable(const swi_joint *joint)
{
    return isfinite(joint->break_force) || isfinite(joint->break_torque);
}

static inline bool swi_has_breakable_joints(const sw_world *world)
{
    return world->joints.breakable_count > 0;
}

extern const swi_module swi_joints_module;

#endif
