// Private to `core/continuous`.
//
// The impulse of one impact between two bodies, at one point.
#ifndef SWI_COLLISION_H
#define SWI_COLLISION_H

#include "contact/pairs.h"
#include "continuous/sweep.h"

/// One of the two bodies, at the time of the impact.
typedef struct swi_collider {
    uint32_t body, shape;
    sw_vec2 center; ///< Of mass, in world space.
    sw_pose pose;
    swi_twist velocity;
    swi_twist change; ///< The result.
} swi_collider;

static inline sw_vec2 swi_velocity_at(swi_twist twist, sw_vec2 center, sw_vec2 point)
{
    return swg_add_scaled(twist.linear, swg_perp(swg_sub(point, center)), twist.angular);
}

/// The joint that lets the body only turn, only slide or not move at all on a body that is not
/// dynamic, as a flipper's hinge does; or SWI_NONE.
uint32_t swi_mount_of(const sw_world *world, uint32_t body);

/// The share of the step that a mounted body would have taken to reach its limit, at its motor's
/// full speed. It is 1 unless the motor was slowed, so as to arrive at the end of the step.
float swi_time_to_limit(const sw_world *world, uint32_t body);

/// Sets each body's `change`. `normal` points from A to B. The impulse is 0 if they are parting.
swi_impact swi_collide(const sw_world *world, swi_collider *a, swi_collider *b, sw_vec2 point,
                       sw_vec2 normal);

#endif
