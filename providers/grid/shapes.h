// Shapes: their geometry, their proxies in the broad phase, and the extents that they give a body.
#ifndef GRID_SHAPES_H
#define GRID_SHAPES_H

#include "world.h"

sw_result grid_create_shape(grid_world *world, uint32_t id, const sw_provider_shape *def);
void grid_set_material(grid_world *world, uint32_t id, const sw_material *material);
void grid_refilter(grid_world *world, uint32_t id, bool nearby);
void grid_destroy_shape(grid_world *world, uint32_t id);

uint32_t grid_proxy_type_for(const grid_body *body);

/// Replaces the proxy of each of a body's shapes with one of `proxy_type`, at the body's pose. If
/// that is a tree, it must have room for them.
void grid_move_proxies(grid_state *state, const grid_body *body, uint32_t proxy_type);

/// Called when a body's shapes, their materials or its centre of mass change.
void grid_mark_extents_dirty(grid_state *state, grid_body *body);

/// Brings the awake bodies' extents and GRID_BODY_BALL up to date.
void grid_update_extents(grid_state *state);

/// The shape in the form that the geometry library takes. A circle or a box is built in `*storage`.
const sw_primitive *grid_primitive(const grid_state *state, const grid_shape *shape,
                                   sw_primitive *storage);

/// Whether a shape of this kind needs no entry in `primitives`.
static inline bool grid_is_inline(uint32_t kind)
{
    return kind == SW_PRIMITIVE_CIRCLE || kind == SW_PRIMITIVE_BOX;
}

/// The material of a pair of shapes.
typedef struct grid_mix {
    float friction, restitution;
} grid_mix;

grid_mix grid_mix_by_rules(const grid_shape *a, const grid_shape *b);

static inline grid_mix grid_mix_of(const grid_shape *a, const grid_shape *b)
{
    if (__builtin_expect(((a->flags | b->flags) & GRID_SHAPE_RULES) != 0, 0)) {
        return grid_mix_by_rules(a, b);
    }
    return (grid_mix){a->sqrt_friction * b->sqrt_friction, swg_max(a->restitution, b->restitution)};
}

/// The box of a shape's leaf in a tree. Two overlap when their shapes are within the speculative
/// distance.
sw_aabb grid_leaf_box(const grid_state *state, const grid_shape *shape);

/// The tight box round a shape whose body is at `pose`.
static inline sw_aabb grid_bounds(const grid_state *state, const grid_shape *shape, sw_pose pose)
{
    sw_vec2 half_size = shape->half_size;
    if (shape->kind == SW_PRIMITIVE_BOX) {
        float c = fabsf(pose.rotation.c);
        float s = fabsf(pose.rotation.s);
        half_size = sw_v2(c * half_size.x + s * half_size.y, s * half_size.x + c * half_size.y);
    } else if (shape->kind != SW_PRIMITIVE_CIRCLE && shape->kind != SW_PRIMITIVE_RING) {
        return swg_bounds(&state->primitives.items[shape->primitive], pose);
    }
    sw_vec2 center = swg_to_world(pose, shape->center);
    return (sw_aabb){swg_sub(center, half_size), swg_add(center, half_size)};
}

#endif
