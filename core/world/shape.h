// Shape records, and how they become pieces.
#ifndef SWI_SHAPE_H
#define SWI_SHAPE_H

#include "world/piece.h"

/// 0 for the types that have no points, whatever the field holds.
static inline uint32_t swi_geometry_point_count(const sw_geometry *geometry)
{
    return swg_has_corners(geometry->type) || swg_is_chain(geometry->type) ? geometry->point_count
                                                                           : 0;
}

/// A disabled shape has no pieces, and a disabled tile kind loses its own in the next step.
static inline bool swi_is_shape_disabled(const sw_world *world, uint32_t shape)
{
    return swi_shape_at(world, shape)->flags & SW_SHAPE_DISABLED;
}

/// Neither a trigger nor disabled.
static inline bool swi_is_solid(const sw_world *world, uint32_t shape)
{
    return !(swi_shape_at(world, shape)->flags & (SW_SHAPE_TRIGGER | SW_SHAPE_DISABLED));
}

enum {
    /// In a shape's flags. Whether such a polygon can be split depends on the order of its ears, so
    /// only splitting all of it shows that a save of it will load.
    SWI_SHAPE_TOUCHES_ITSELF = 1 << 15
};

static inline void swi_set_touches_itself(swi_shape *shape, bool touches)
{
    shape->flags = (shape->flags & ~(uint32_t)SWI_SHAPE_TOUCHES_ITSELF) |
                   (touches ? SWI_SHAPE_TOUCHES_ITSELF : 0);
}

/// Whether the shape is of a type and a length whose points are edited in place, by reshape.h.
static inline bool swi_is_reshapable(const sw_world *world, uint32_t id)
{
    const swi_shape *shape = swi_shape_at(world, id);
    return shape->points.count >= SWG_LONG_OUTLINE && shape->type != SW_GEOMETRY_HULL;
}

bool swi_same_but_for_points(const sw_geometry *stored, const sw_geometry *given);

/// Makes the geometry refer to a copy of its points. They may be the world's own, which reserving
/// room for more can move.
sw_result swi_stage_points(sw_world *world, sw_geometry *geometry);

/// The body's solid shapes have changed.
void swi_dirty_mass(sw_world *world, uint32_t body);

/// Checks all but the geometry.
sw_result swi_check_shape_def(const sw_world *world, const sw_shape_def *def);

/// Checks a geometry and emits its primitives, in the world's scratch space. `touches_itself` may
/// be NULL.
sw_result swi_decompose(sw_world *world, const sw_geometry *geometry, swg_emit_fn *emit,
                        void *context, bool *touches_itself);

/// Adds a shape with its pieces, or none for SW_GEOMETRY_TILES. All but the geometry is checked.
sw_result swi_shape_add(sw_world *world, uint32_t body, const sw_shape_def *def, uint32_t *out);

/// Its pairs are gone already.
void swi_shape_remove(sw_world *world, uint32_t shape);

/// As it was given. Its points are the world's own.
static inline sw_geometry swi_shape_geometry(const sw_world *world, uint32_t id)
{
    const swi_shape *shape = swi_shape_at(world, id);
    const sw_vec2 *points = shape->points.count ? swi_points_at(world, shape->points) : NULL;
    return (sw_geometry){shape->type,  shape->radius,       shape->a,
                         shape->b,     shape->offset,       shape->rotation,
                         shape->scale, shape->points.count, points};
}

sw_shape_def swi_shape_def(const sw_world *world, uint32_t shape);

/// Stores a `def` of which all but the geometry is checked. Refiltering is the caller's job.
sw_result swi_shape_change(sw_world *world, uint32_t shape, const sw_shape_def *def);

/// These store one field, at a cost that does not grow with the shape. Refiltering is the caller's
/// job.
void swi_shape_store_filter(sw_world *world, uint32_t shape, sw_filter filter);
void swi_shape_store_user_data(sw_world *world, uint32_t shape, uint64_t user_data);

/// What a provider must be able to do for a definition or a record, apart from its geometry. Being
/// disabled makes no difference, so that enabling a shape is never refused.
#define SWI_SHAPE_NEEDS(shape)                                                      \
    swi_shape_needs((shape)->flags, (shape)->material, (shape)->rolling_resistance, \
                    (shape)->friction_combine || (shape)->restitution_combine)
uint64_t swi_shape_needs(uint32_t flags, sw_material material, float rolling_resistance,
                         bool has_combine_rule);

/// Sets the public flags and does nothing else, so that the caller can ask what the shape was or
/// would be. Returns the flags that it had, which the caller must put back.
uint32_t swi_shape_exchange_flags(sw_world *world, uint32_t shape, uint32_t flags);

/// Whether the shape's geometry suits a body of this SW_BODY_ type.
sw_result swi_check_shape_suits(uint32_t geometry_type, uint32_t body_type);

/// Of its queried pieces, in world space.
sw_aabb swi_shape_bounds(const sw_world *world, uint32_t shape);

/// In world space, of length 1.
sw_vec2 swi_one_way_up(const sw_world *world, uint32_t shape);

/// In surface.c. Emits what stands in for a plane or ring on a provider with `capabilities`: edges,
/// or without chains a box for a plane along an axis. Emits nothing if it has surfaces, or cannot
/// have this.
void swi_approximate_surface(const sw_primitive *surface, float meter, uint64_t capabilities,
                             swg_emit_fn *emit, void *context);

#endif
