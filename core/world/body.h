// Body records, and what is asked of them for the next step.
#ifndef SWI_BODY_H
#define SWI_BODY_H

#include "world/world.h"

static inline bool swi_is_enabled(const sw_world *world, uint32_t body)
{
    return (world->motions.items[body].flags & (SWI_ALIVE | SW_BODY_DISABLED)) == SWI_ALIVE;
}
static inline bool swi_is_dynamic(const sw_world *world, uint32_t body)
{
    return (world->motions.items[body].flags & SWI_BODY_DYNAMIC) != 0;
}
static inline bool swi_is_static(const sw_world *world, uint32_t body)
{
    return !(world->motions.items[body].flags & (SWI_BODY_DYNAMIC | SWI_BODY_KINEMATIC));
}

static inline uint32_t swi_body_type(const sw_world *world, uint32_t body)
{
    if (swi_is_dynamic(world, body)) {
        return SW_BODY_DYNAMIC;
    }
    return swi_is_static(world, body) ? SW_BODY_STATIC : SW_BODY_KINEMATIC;
}

/// A dynamic body that is not asleep, or a kinematic one that moves.
static inline bool swi_is_awake(const sw_world *world, uint32_t body)
{
    const swi_motion *motion = &world->motions.items[body];
    if (motion->flags & (SWI_BODY_ASLEEP | SW_BODY_DISABLED)) {
        return false;
    }
    return (motion->flags & SWI_BODY_DYNAMIC) || !swg_is_zero(motion->velocity) ||
           motion->angular_velocity != 0;
}

/// Whether it is in the moved list of the last step, or of the one being finished.
static inline bool swi_has_moved(const sw_world *world, uint32_t body)
{
    return world->motions.items[body].moved_step == (uint32_t)world->step;
}

/// Its pose at the start of that step. A teleport since then makes it the present pose.
static inline sw_pose swi_previous_pose(const sw_world *world, uint32_t body)
{
    const swi_motion *motion = &world->motions.items[body];
    return swi_has_moved(world, body) ? motion->previous : motion->pose;
}

static inline void swi_body_mark(sw_world *world, uint32_t body, uint32_t unsent)
{
    world->bodies.items[body].unsent |= unsent;
    world->unsent |= unsent;
    swi_mark(&world->unsent_bodies, body);
}

sw_result swi_check_body_def(const sw_world *world, const sw_body_def *def);
sw_result swi_check_position(const sw_world *world, const char *name, sw_vec2 position);
sw_result swi_check_pose(const sw_world *world, sw_vec2 position, float angle);

/// What a provider must be able to do, to hold a body like this.
uint64_t swi_body_needs(const sw_body_def *def);

/// `def` is checked.
sw_result swi_body_add(sw_world *world, const sw_body_def *def, uint32_t *out);

/// Makes a body of a slot whose generation is set.
void swi_body_fill(sw_world *world, uint32_t body, const sw_body_def *def);

/// Adds a body with these flags to the world's counters, or takes it away.
void swi_body_count(sw_world *world, uint32_t flags, bool added);

/// Its shapes, joints, pairs and ignores are gone already.
void swi_body_remove(sw_world *world, uint32_t body);

sw_body_def swi_body_def(const sw_world *world, uint32_t body);
float swi_body_angle(const sw_world *world, uint32_t body);

/// Stores all of a checked `def` but its pose and velocity.
void swi_body_change(sw_world *world, uint32_t body, const sw_body_def *def);

/// Has the provider forget the body with its pieces and joints, and get them afresh.
void swi_body_resend(sw_world *world, uint32_t body);

/// Has the triggers look at the body again.
void swi_body_disturb(sw_world *world, uint32_t body);

/// Zero unless the body is dynamic.
swi_mass swi_body_mass(const sw_world *world, uint32_t body);

/// The same, and keeps the result.
const swi_mass *swi_body_update_mass(sw_world *world, uint32_t body);

/// The velocity of the body's material at a point in world space.
sw_vec2 swi_point_velocity(const sw_world *world, uint32_t body, sw_vec2 point);

/// Does nothing to a body that is not dynamic, or to SWI_NONE.
void swi_body_wake(sw_world *world, uint32_t body);
void swi_wake_all(sw_world *world);

/// Stores the pose and nothing more.
void swi_body_set_pose(sw_world *world, uint32_t body, sw_pose pose, float angle);

/// A teleport.
void swi_body_place(sw_world *world, uint32_t body, sw_vec2 position, float angle);

/// Keeps it within the world's maximum speed.
void swi_body_set_velocity(sw_world *world, uint32_t body, sw_vec2 velocity, float angular);

/// The same as given, and without cancelling a target.
void swi_body_store_velocity(sw_world *world, uint32_t body, sw_vec2 velocity, float angular);

/// These wake a dynamic body, and leave any other alone. `point` may be NULL.
void swi_body_add_impulse(sw_world *world, uint32_t body, sw_vec2 impulse, const sw_vec2 *point,
                          float angular);
sw_result swi_body_add_force(sw_world *world, uint32_t body, sw_vec2 force, const sw_vec2 *point,
                             float torque);
sw_result swi_body_add_acceleration(sw_world *world, uint32_t body, sw_vec2 acceleration,
                                    const sw_vec2 *point);

static inline bool swi_push_has_force(const swi_push *push)
{
    return !swg_is_zero(push->force) || !swg_is_zero(push->acceleration) || push->torque != 0;
}

/// Whether its velocity is only that of reaching a target.
static inline bool swi_is_aimed(const sw_world *world, uint32_t body)
{
    uint32_t push = world->bodies.items[body].push;
    return push != SWI_NONE && world->pushes.items[push].flags != 0;
}

/// The acceleration that the gravity sources give at a point.
sw_vec2 swi_pull_of_sources(const sw_world *world, sw_vec2 point);

/// Forgets the body's target, and stops it if it was moving toward one.
void swi_body_cancel_target(sw_world *world, uint32_t body);

/// The same, and forgets its forces.
void swi_body_drop_push(sw_world *world, uint32_t body);

/// Gives a kinematic body its target for the next step.
sw_result swi_body_aim(sw_world *world, uint32_t body, sw_vec2 position, float angle);

/// Moves a character at once. The provider gets the motion as the next step's target; from
/// swi_characters_after_step(), it joins the motion of the step being finished. Cannot fail while
/// `pushes` has room for one more.
sw_result swi_body_slide(sw_world *world, uint32_t body, sw_vec2 position);

/// Where a body that is not dynamic will be after the step in progress, before that step runs.
sw_pose swi_body_destination(const sw_world *world, uint32_t body);

#endif
