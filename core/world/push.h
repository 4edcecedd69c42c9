// What the game asks of a body's motion: velocities and impulses, which act at once, and forces and
// kinematic targets, which wait for the next step in a push.
#ifndef SWI_PUSH_H
#define SWI_PUSH_H

#include "world/body.h"

enum {
    SWI_PUSH_TARGET = 1 << 0,  ///< It reaches `target` in the next step, from `origin`.
    SWI_PUSH_ARRIVED = 1 << 1, ///< It reached a target in the last step, and stops without another.
    /// It began this step with a velocity, so it is listed as moved even if it only stops.
    SWI_PUSH_WAS_MOVING = 1 << 2,
};

/// What the next step does to one body.
typedef struct swi_push {
    uint32_t body; ///< SWI_NONE once the body is gone.
    uint32_t flags;
    sw_vec2 force;
    sw_vec2 acceleration; ///< Not added to `force` yet, since the mass may still change.
    float torque;
    sw_pose origin, target;
    float target_angle;
} swi_push;

static inline uint32_t swi_push_count(const sw_world *world)
{
    return world->pushes.count;
}

static inline const swi_push *swi_push_at(const sw_world *world, uint32_t index)
{
    assert(index < world->pushes.count);
    return &world->pushes.items[index];
}

/// NULL if the body has none.
static inline const swi_push *swi_push_of(const sw_world *world, uint32_t body)
{
    uint32_t index = swi_body_at(world, body)->push;
    return index == SWI_NONE ? NULL : swi_push_at(world, index);
}

static inline bool swi_push_has_force(const swi_push *push)
{
    return !swg_is_zero(push->force) || !swg_is_zero(push->acceleration) || push->torque != 0;
}

/// `push` may be NULL.
static inline bool swi_push_has_target(const swi_push *push)
{
    return push && push->body != SWI_NONE && (push->flags & SWI_PUSH_TARGET);
}

/// Whether its velocity is only that of reaching a target.
static inline bool swi_follows_target(const sw_world *world, uint32_t body)
{
    const swi_push *push = swi_push_of(world, body);
    return push && push->flags != 0;
}

/// Keeps it within the world's maximum speed, and cancels a target.
void swi_body_set_velocity(sw_world *world, uint32_t body, sw_vec2 velocity, float angular);

/// These wake a dynamic body, and leave any other alone. `point` may be NULL.
void swi_body_add_impulse(sw_world *world, uint32_t body, sw_vec2 impulse, const sw_vec2 *point,
                          float angular);
sw_result swi_body_add_force(sw_world *world, uint32_t body, sw_vec2 force, const sw_vec2 *point,
                             float torque);
sw_result swi_body_add_acceleration(sw_world *world, uint32_t body, sw_vec2 acceleration,
                                    const sw_vec2 *point);

/// Gives a kinematic body its target for the next step.
sw_result swi_body_set_target(sw_world *world, uint32_t body, sw_vec2 position, float angle);

/// Moves a character at once. The provider gets the motion as the next step's target; from
/// swi_characters_after_step(), it joins the motion of the step being finished. It cannot fail if
/// the body has a push already.
sw_result swi_body_move_character(sw_world *world, uint32_t body, sw_vec2 position);

/// Forgets the body's target, and stops it if it was moving toward one.
void swi_body_cancel_target(sw_world *world, uint32_t body);

/// The same, and forgets its forces.
void swi_body_drop_push(sw_world *world, uint32_t body);

/// Does nothing unless the body is dynamic and enabled, and may sleep.
void swi_body_put_to_sleep(sw_world *world, uint32_t body);

extern const swi_module swi_pushes_module;

// ---- targets.c ----

/// Where a body that is not dynamic will be after the step in progress, before that step runs.
sw_pose swi_body_destination(const sw_world *world, uint32_t body);

/// Moves a body to its target for a moment, if it has one, or back. Only queries may come between.
void swi_body_preview_target(sw_world *world, uint32_t body, bool at_target);

/// A step calls these in order. The first stops the bodies that reached a target in the last step
/// and have no new one. The second gives each body with a target the velocity that takes it there.
void swi_stop_at_targets(sw_world *world);
void swi_start_targets(sw_world *world);

/// After the provider's step, the first puts those bodies at their targets. The second adds them to
/// the moved list, and forgets this step's forces.
void swi_reach_targets(sw_world *world);
void swi_finish_pushes(sw_world *world);

#endif
