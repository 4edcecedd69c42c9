#include "query/statics.h"

#include "query/index.h"
#include "world/piece.h"

typedef struct static_walk {
    const sw_world *world;
    sw_aabb box;
    bool wants_triggers; ///< In place of solids.
    swi_found_fn *visit; ///< It has this or the next.
    swi_bounded_fn *visit_bounded;
    void *context;
} static_walk;

static bool is_wanted(const static_walk *walk, uint32_t body, uint32_t shape)
{
    return swi_is_static(walk->world, body) &&
           swi_is_trigger(walk->world, shape) == walk->wants_triggers;
}

static bool pass_tile(void *context, const swi_found *tile)
{
    const static_walk *walk = context;
    if (!is_wanted(walk, tile->body, tile->shape)) {
        return true;
    }
    if (walk->visit) {
        return walk->visit(walk->context, tile);
    }
    sw_aabb bounds = swg_bounds(tile->primitive, swi_found_pose(walk->world, tile));
    return walk->visit_bounded(walk->context, tile, &bounds);
}

// The static tree may still hold a piece that has gone, or whose id another now has.
static bool pass_piece(void *context, uint32_t piece)
{
    const static_walk *walk = context;
    const swi_piece *record = swi_piece_at(walk->world, piece);
    if (!(record->flags & SWI_PIECE_QUERIED) || !swi_is_enabled(walk->world, record->body) ||
        !is_wanted(walk, record->body, record->shape)) {
        return true;
    }
    sw_primitive primitive;
    swi_piece_primitive(walk->world, piece, &primitive);
    sw_aabb bounds = swg_bounds(&primitive, swi_body_pose(walk->world, record->body));
    if (!swg_aabb_overlap(bounds, walk->box)) {
        return true;
    }
    swi_found found = {record->shape, record->body, piece, {0, 0}, &primitive};
    return walk->visit ? walk->visit(walk->context, &found)
                       : walk->visit_bounded(walk->context, &found, &bounds);
}

#define STATIC_TREES (1U << SWI_TREE_STATIC | 1U << SWI_TREE_ENDLESS)

static bool walk_statics(static_walk *walk)
{
    const sw_world *world = walk->world;
    assert(world->index->has_statics && world->owner.phase == SWI_STEPPING);
    return swi_forest_trees_in_box(&world->index->forest, STATIC_TREES, walk->box, pass_piece,
                                   walk) &&
           swi_visit_tiles(world, walk->box, pass_tile, walk);
}

bool swi_visit_statics(const sw_world *world, sw_aabb box, swi_found_fn *visit, void *context)
{
    return walk_statics(&(static_walk){world, box, false, visit, NULL, context});
}

bool swi_visit_bounded_statics(const sw_world *world, sw_aabb box, swi_bounded_fn *visit,
                               void *context)
{
    return walk_statics(&(static_walk){world, box, false, NULL, visit, context});
}

bool swi_visit_static_triggers(const sw_world *world, sw_aabb box, swi_found_fn *visit,
                               void *context)
{
    return walk_statics(&(static_walk){world, box, true, visit, NULL, context});
}

typedef struct lone_shape {
    const sw_world *world;
    uint32_t shape;
} lone_shape;

static bool is_own_piece(void *context, uint32_t piece)
{
    const lone_shape *own = context;
    return swi_piece_at(own->world, piece)->shape == own->shape;
}

static bool stop(void *context, const swi_found *tile)
{
    (void)context;
    (void)tile;
    return false;
}

bool swi_is_only_static(const sw_world *world, uint32_t shape, sw_aabb box)
{
    assert(world->index->has_statics && world->owner.phase == SWI_STEPPING);
    return swi_forest_trees_in_box(&world->index->forest, STATIC_TREES, box, is_own_piece,
                                   &(lone_shape){world, shape}) &&
           swi_visit_tiles(world, box, stop, NULL);
}
