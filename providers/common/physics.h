// Formulas that the providers share, to make each engine follow Swivel's rules of motion.
#ifndef SWP_PHYSICS_H
#define SWP_PHYSICS_H

#include "geometry/extent.h"

#include <swivel/provider.h>

SW_BEGIN_DECLS

/// Caps damping·h, so that its exponential fits in a float. exp(-40) stops any body.
#define SWP_MAX_DAMPING_EXPONENT 40.0f

/// A spring's frequency is at most this share of the step rate, which is half the Nyquist limit.
#define SWP_MAX_CYCLES_PER_STEP 0.25f

/// The damping to give Box2D for steps of `h` seconds. Box2D multiplies a velocity by 1/(1 + c·h),
/// and Swivel promises exp(-damping·h). The two are equal for c = (exp(damping·h) - 1) / h.
static inline float swp_box2d_damping(float damping, float h)
{
    return damping > 0 && h > 0 ? expm1f(swg_min(damping * h, SWP_MAX_DAMPING_EXPONENT)) / h : 0;
}

/// In radians a second, for a body with SW_PROVIDER_FAST_ROTATION.
#define SWP_MAX_FAST_SPIN 1e6f

/// The size of a body with no shapes, in metres: that of a typical body. It turns spin into speed,
/// to judge whether the body rests.
#define SWP_SHAPELESS_RADIUS 0.5f

/// The fastest that a body with these flags may turn, in steps of `dt`.
static inline float swp_max_spin(uint32_t flags, float dt)
{
    return flags & SW_PROVIDER_FAST_ROTATION ? SWP_MAX_FAST_SPIN : SW_MAX_TURN / dt;
}

static inline bool swp_at_rest(const sw_provider_body *body)
{
    return swg_is_zero(body->velocity) && body->angular_velocity == 0;
}

/// Inverts a mass or an inertia, of which 0 stands for infinity.
static inline float swp_inverse(float value)
{
    return value > 0 ? 1 / value : 0;
}

static inline bool swp_has_spring(const sw_provider_joint *joint)
{
    return joint->type == SW_JOINT_TARGET || (joint->flags & SW_JOINT_SPRING) != 0;
}

/// The frequency that a spring really has in steps of `dt`.
static inline float swp_spring_hertz(const sw_provider_joint *joint, float dt)
{
    return joint->hertz * dt > SWP_MAX_CYCLES_PER_STEP ? SWP_MAX_CYCLES_PER_STEP / dt
                                                       : joint->hertz;
}

/// Stiffness and damping per unit of mass: ω² and 2ζω, for angular frequency ω and damping ratio ζ.
typedef struct swp_spring {
    float stiffness, damping;
} swp_spring;

static inline swp_spring swp_spring_of(const sw_provider_joint *joint, float dt)
{
    float omega = 2 * SWG_PI * swp_spring_hertz(joint, dt);
    swp_spring spring = {omega * omega, 2 * joint->damping_ratio * omega};
    return spring;
}

/// For a solver that integrates the spring by implicit Euler steps of `h`. That takes the force at
/// the step's end, -k·(x + h·v) - c·v, so it acts as extra damping of k·h. Half of that is
/// subtracted here; subtracting more makes coupled springs unstable.
static inline swp_spring swp_implicit_spring(const sw_provider_joint *joint, float dt, float h)
{
    swp_spring spring = swp_spring_of(joint, dt);
    spring.damping -= 0.5f * spring.stiffness * h;
    return spring;
}

/// The ghost vertex beyond end 0 or 1 of a chain's edge. Where the chain stops, one is made up in
/// line with the edge.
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
