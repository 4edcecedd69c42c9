// How a body moves by itself, and the end of a step: new poses, sweeps and the list of moved
// bodies.
#ifndef GRID_MOTION_H
#define GRID_MOTION_H

#include "world.h"

/// Applies the kicks, and sums the forces into `world->forces`.
void grid_take_forces(grid_world *world, sw_span forces);

/// Moves every awake body. Returns whether any of them is ready to rest.
bool grid_move_bodies(grid_world *world);

/// `twist`, cut down to a length and an angle.
static inline grid_twist grid_limit(grid_twist twist, float max_length, float max_angle)
{
    float squared = twist.x * twist.x + twist.y * twist.y;
    if (squared > max_length * max_length) {
        float scale =
            (float)(max_length / sqrt((double)twist.x * twist.x + (double)twist.y * twist.y));
        twist.x *= scale;
        twist.y *= scale;
    }
    twist.angle = swg_clamp(twist.angle, -max_angle, max_angle);
    return twist;
}

static inline grid_twist grid_start_velocity(const grid_world *world, const grid_body *body)
{
    grid_twist velocity = {body->velocity.x, body->velocity.y, body->spin, 0};
    return grid_limit(velocity, world->state.is.rules.max_speed, SW_MAX_TURN / world->dt);
}

/// What gravity and forces add to the velocity in a substep.
static inline grid_twist grid_gain(const grid_world *world, const grid_body *body)
{
    sw_vec2 fall = swg_scale(world->state.is.rules.gravity, body->gravity_scale * world->substep);
    if (world->forces.count == 0) {
        return (grid_twist){fall.x, fall.y, 0, 0};
    }
    const grid_twist *force = &world->forces.items[body->place];
    float linear = body->inverse_mass * world->substep;
    return (grid_twist){fall.x + force->x * linear, fall.y + force->y * linear,
                        force->angle * body->inverse_inertia * world->substep, 0};
}

/// What damping leaves of the velocity in a substep.
static inline grid_twist grid_decay(const grid_world *world, const grid_body *body)
{
    if (!(body->flags & GRID_BODY_DAMPED)) {
        return (grid_twist){1, 1, 1, 0};
    }
    float linear = body->linear_damping > 0 ? swg_exp(-body->linear_damping * world->substep) : 1;
    float angular =
        body->angular_damping > 0 ? swg_exp(-body->angular_damping * world->substep) : 1;
    return (grid_twist){linear, linear, angular, 0};
}

#endif
