// Bodies and their shapes.
#ifndef GRID_BODIES_H
#define GRID_BODIES_H

#include "world.h"

sw_result grid_create_body(grid_world *world, uint32_t id, const sw_provider_body *def);
sw_result grid_update_body(grid_world *world, uint32_t id, uint32_t fields,
                           const sw_provider_body *def);
void grid_destroy_body(grid_world *world, uint32_t id);

sw_result grid_create_shape(grid_world *world, uint32_t id, const sw_provider_shape *def);
void grid_set_material(grid_world *world, uint32_t id, const sw_material *material);
void grid_refilter(grid_world *world, uint32_t id, bool nearby);
void grid_destroy_shape(grid_world *world, uint32_t id);

uint32_t grid_home_for(const grid_body *body);

/// Moves each of a body's shapes to `home`, at the body's pose. A tree must have room for them.
void grid_rehome(grid_state *state, const grid_body *body, uint32_t home);

/// Brings the awake bodies' `inner` and `outer` up to date.
void grid_measure_bodies(grid_state *state);

/// The shape as geometry takes it; a circle or a box is built in `*room`.
const sw_primitive *grid_primitive(const grid_state *state, const grid_shape *shape,
                                   sw_primitive *room);

// A snapshot is checked in itself and not against the core, so ids from the core are checked too.
static inline bool grid_has_body(const grid_state *state, uint32_t id)
{
    return id < state->bodies.count && (state->bodies.items[id].flags & GRID_BODY_ALIVE);
}

static inline bool grid_has_shape(const grid_state *state, uint32_t id)
{
    return id < state->shapes.count && state->shapes.items[id].home != GRID_HOME_NONE;
}

static inline bool grid_is_inline(uint32_t kind)
{
    return kind == SW_PRIMITIVE_CIRCLE || kind == SW_PRIMITIVE_BOX;
}

static inline sw_aabb grid_bounds(const grid_state *state, const grid_shape *shape, sw_pose pose)
{
    sw_vec2 half = shape->half;
    if (shape->kind == SW_PRIMITIVE_BOX) {
        float c = fabsf(pose.rotation.c);
        float s = fabsf(pose.rotation.s);
        half = sw_v2(c * half.x + s * half.y, s * half.x + c * half.y);
    } else if (shape->kind != SW_PRIMITIVE_CIRCLE && shape->kind != SW_PRIMITIVE_RING) {
        return swg_bounds(&state->primitives.items[shape->primitive], pose);
    }
    sw_vec2 center = swg_to_world(pose, shape->center);
    return (sw_aabb){swg_sub(center, half), swg_add(center, half)};
}

/// Awake and dynamic, or kinematic and moving.
static inline bool grid_is_active(const grid_body *body)
{
    return (body->flags & GRID_BODY_AWAKE) &&
           ((body->flags & GRID_BODY_DYNAMIC) || !swg_is_zero(body->velocity) || body->spin != 0);
}

static inline bool grid_is_asleep(const grid_body *body)
{
    return (body->flags & (GRID_BODY_DYNAMIC | GRID_BODY_AWAKE)) == GRID_BODY_DYNAMIC;
}

/// Whether a dynamic body will have been still for long enough, if it is still in this step.
static inline bool grid_is_drowsy(const grid_world *world, const grid_body *body)
{
    const grid_rules *rules = &world->state.is.rules;
    return (rules->flags & SW_WORLD_SLEEP) && body->still_time + world->dt >= rules->time_to_sleep;
}

/// How far ahead the collision pass looks for a body: its motion in this step, up to its own
/// thickness. Anything faster is left to the sweep.
static inline sw_vec2 grid_lookahead(const grid_body *body, float dt)
{
    return sw_v2(swg_clamp(body->velocity.x * dt, -body->inner, body->inner),
                 swg_clamp(body->velocity.y * dt, -body->inner, body->inner));
}

/// Series in an angle and its square, exact in floats up to SW_MAX_TURN.
#define GRID_COSINE(a2) \
    (1.0f + (a2) * (-0.5f + (a2) * (1.0f / 24 + (a2) * (-1.0f / 720 + (a2) * (1.0f / 40320)))))
#define GRID_SINE(a, a2) \
    ((a) + (a) * (a2) * (-1.0f / 6 + (a2) * (1.0f / 120 + (a2) * (-1.0f / 5040))))

#endif
