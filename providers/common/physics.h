// Swivel's rules of motion, as formulas that each engine needs.
#ifndef SWP_PHYSICS_H
#define SWP_PHYSICS_H

#include "geometry/vec.h"

#include <swivel/provider.h>

SW_BEGIN_DECLS

/// The coefficient c for which Box2D's 1/(1 + c·h) is exp(-damping·h).
static inline float swp_box2d_damping(float damping, float h)
{
    return damping > 0 && h > 0 ? expm1f(swg_min(damping * h, 40)) / h : 0;
}

static inline sw_vec2 swp_cap_speed(sw_vec2 velocity, float max_speed)
{
    if (swg_dot(velocity, velocity) <= max_speed * max_speed) {
        return velocity;
    }
    return swg_scale(velocity, max_speed / hypotf(velocity.x, velocity.y));
}

static inline bool swp_at_rest(const sw_provider_body *body)
{
    return swg_is_zero(body->velocity) && body->angular_velocity == 0;
}

static inline float swp_inverse(float value)
{
    return value > 0 ? 1 / value : 0;
}

static inline bool swp_has_spring(const sw_provider_joint *joint)
{
    return joint->type == SW_JOINT_TARGET || (joint->flags & SW_JOINT_SPRING) != 0;
}

/// A spring acts at no more than a quarter of the step rate.
static inline float swp_spring_hertz(const sw_provider_joint *joint, float dt)
{
    return joint->hertz * dt > 0.25f ? 0.25f / dt : joint->hertz;
}

/// For each unit of the mass that it moves.
typedef struct swp_spring {
    float stiffness, damping;
} swp_spring;

static inline swp_spring swp_spring_of(const sw_provider_joint *joint, float dt)
{
    float omega = 2 * SWG_PI * swp_spring_hertz(joint, dt);
    swp_spring spring = {omega * omega, 2 * joint->damping_ratio * omega};
    return spring;
}

/// For a solver that takes the spring in implicit steps of `h`. Those add a damping of
/// stiffness·h, of which half can be taken back before coupled springs lose their stability.
static inline swp_spring swp_implicit_spring(const sw_provider_joint *joint, float dt, float h)
{
    swp_spring spring = swp_spring_of(joint, dt);
    spring.damping -= 0.5f * spring.stiffness * h;
    return spring;
}

/// A point inside a primitive.
static inline sw_vec2 swp_middle(const sw_primitive *primitive)
{
    sw_vec2 sum = {0, 0};
    for (uint32_t i = 1; i < primitive->count; i++) {
        sum = swg_add(sum, swg_sub(primitive->points[i], primitive->points[0]));
    }
    return swg_add_scaled(primitive->points[0], sum, 1 / (float)primitive->count);
}

/// The radius that fits in a primitive, round its middle.
static inline float swp_core(const sw_primitive *primitive)
{
    if (primitive->count < 3) {
        return primitive->radius;
    }
    sw_vec2 middle = swp_middle(primitive);
    float core = INFINITY;
    for (uint32_t i = 0; i < primitive->count; i++) {
        core = swg_min(core, swg_dot(primitive->normals[i], swg_sub(primitive->points[i], middle)));
    }
    return swg_max(core, 0);
}

/// The chain's point beyond one end of an edge, straight on if the edge has none there.
static inline sw_vec2 swp_ghost(const sw_primitive *edge, int end)
{
    sw_vec2 point = edge->points[end];
    if (!swg_equal(edge->ghosts[end], point)) {
        return edge->ghosts[end];
    }
    return swg_add(point, swg_sub(point, edge->points[1 - end]));
}

SW_END_DECLS
#endif
