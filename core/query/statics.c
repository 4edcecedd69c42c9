#include "query/statics.h"

#include "query/index.h"

typedef struct static_walk {
    const sw_world *world;
    sw_aabb box;
    bool wants_triggers; ///< In place of solids.
    swi_found_fn *visit;
    void *context;
} static_walk;

static bool pass_if_wanted(void *context, const swi_found *found)
{
    const static_walk *walk = context;
    return !swi_is_static(walk->world, found->body) ||
           swi_is_trigger(walk->world, found->shape) != walk->wants_triggers ||
           walk->visit(walk->context, found);
}

// The static tree may still hold a piece that has gone, or whose id another now has.
static bool pass_piece(void *context, uint32_t piece)
{
    const static_walk *walk = context;
    const swi_piece *record = swi_piece_at(walk->world, piece);
    if (!(record->flags & SWI_PIECE_QUERIED) || !swi_is_enabled(walk->world, record->body)) {
        return true;
    }
    sw_primitive primitive;
    swi_found found = swi_found_piece(walk->world, piece, &primitive);
    sw_aabb bounds = swg_bounds(&primitive, swi_found_pose(walk->world, &found));
    return !swg_aabb_overlap(bounds, walk->box) || pass_if_wanted(context, &found);
}

#define STATIC_TREES (1U << SWI_TREE_STATIC | 1U << SWI_TREE_ENDLESS)

static bool walk_statics(static_walk *walk)
{
    const sw_world *world = walk->world;
    assert(world->index->has_statics && world->owner.phase == SWI_STEPPING);
    return swi_forest_trees_in_box(&world->index->forest, STATIC_TREES, walk->box, pass_piece,
                                   walk) &&
           swi_visit_tiles(world, walk->box, pass_if_wanted, walk);
}

bool swi_visit_statics(const sw_world *world, sw_aabb box, swi_found_fn *visit, void *context)
{
    return walk_statics(&(static_walk){world, box, false, visit, context});
}

bool swi_visit_static_triggers(const sw_world *world, sw_aabb box, swi_found_fn *visit,
                               void *context)
{
    return walk_statics(&(static_walk){world, box, true, visit, context});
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
