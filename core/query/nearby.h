// Spatial look-ups for the rest of the core. All see the latest changes, allocate nothing, and may
// run on many threads. The order of visits depends on the index's history, so no result may depend
// on it.
//
// A "part" is one convex primitive that a look-up finds: a piece, or a primitive of a tile. The
// "reach" of a look-up is the greatest distance at which a part still matters.
#ifndef SWI_NEARBY_H
#define SWI_NEARBY_H

#include "tilemap/tilemap.h"
#include "world/events.h"

#include <swivel/query.h>

/// Makes the index able to hold as many pieces and bodies as the tables have room for.
sw_result swi_index_reserve(sw_world *world);

/// The index is a cache, so nothing of it is stored.
extern const swi_module swi_index_module;

/// Visits exactly the parts whose swg_bounds() meet `box`. A visitor may start another look-up.
void swi_visit_box(const sw_world *world, sw_aabb box, swi_found_fn *visit, void *context);

/// The same for pieces alone, and for tiles alone. The second returns false if it was stopped.
void swi_visit_pieces(const sw_world *world, sw_aabb box, swi_piece_fn *visit, void *context);
bool swi_visit_tiles(const sw_world *world, sw_aabb box, swi_found_fn *visit, void *context);

/// Visits at least those of one shape, or tile kind. Others may come too.
void swi_visit_near_shape(const sw_world *world, uint32_t shape, sw_aabb box, swi_found_fn *visit,
                          void *context);

/// Visits at least those that `box` meets as it moves by `*reach` along `direction`, which has
/// length 1. They come roughly nearest first, and the visitor may lower `*reach`.
void swi_visit_along(const sw_world *world, sw_aabb box, sw_vec2 direction, const float *reach,
                     swi_found_fn *visit, void *context);

/// As swi_visit_along(), for those within `*reach` of a point. A tile may be visited more than
/// once, and the visitor must not stop the walk.
void swi_visit_near(const sw_world *world, sw_vec2 point, const float *reach, swi_found_fn *visit,
                    void *context);

/// Compares as a dictionary does. It breaks ties, so that the order of visits plays no part.
static inline bool swi_floats_precede(const float *a, const float *b, size_t count)
{
    size_t i = 0;
    while (i + 1 < count && a[i] == b[i]) {
        i++;
    }
    return a[i] < b[i];
}

/// Describes a piece, with its primitive in `room`.
swi_found swi_found_piece(const sw_world *world, uint32_t piece, sw_primitive *room);

static inline sw_pose swi_found_pose(const sw_world *world, const swi_found *found)
{
    return swi_body_pose(world, found->body);
}

/// Fills in what was hit: the handles, user data, flags and cell.
static inline void swi_hit_identify(const sw_world *world, const swi_found *part, sw_hit *hit)
{
    const swi_shape *shape = swi_shape_at(world, part->shape);
    hit->body = swi_body_id(world, part->body);
    hit->shape = swi_shape_id(world, part->shape);
    hit->body_data = swi_motion_at(world, part->body)->user_data;
    hit->shape_data = shape->user_data;
    hit->flags = SW_HIT_FOUND | (shape->flags & SW_SHAPE_TRIGGER ? SW_HIT_TRIGGER : 0U) |
                 (part->piece == SWI_NONE ? SW_HIT_HAS_CELL : 0U);
    hit->cell = part->cell;
}

/// The same for a whole shape. `cell` is zero unless that is a tile kind.
static inline void swi_hit_identify_shape(const sw_world *world, uint32_t shape, sw_cell cell,
                                          sw_hit *hit)
{
    uint32_t any_piece = swi_is_tile_kind(world, shape) ? SWI_NONE : 0;
    swi_found part = {shape, swi_shape_at(world, shape)->body, any_piece, cell, NULL};
    swi_hit_identify(world, &part, hit);
}

/// Where two shapes of enabled bodies are nearest or deepest, if that is within `reach`, which may
/// be INFINITY. One may be a tile kind. The contact has no velocity or impulse.
bool swi_shapes_nearest(const sw_world *world, uint32_t shape_a, uint32_t shape_b, float reach,
                        swi_contact *out);

/// How many pieces of enabled bodies meet this one's bounds and can collide with it: both solid,
/// one dynamic, and allowed by swi_shapes_meet(). Stops counting past `limit`.
uint64_t swi_count_overlaps(const sw_world *world, uint32_t piece, uint64_t limit);

#endif
