#include "tilemap/index.h"

// About 8 FLT_EPSILON: more than the roundings of moving a box into a map's frame.
#define RELATIVE_PADDING 1e-6f

static uint32_t place_of(const sw_world *world, const swi_tilemap *map)
{
    return (uint32_t)(map - world->tilemaps->maps.items);
}

// False if it was never filled.
static bool padded_bounds(const sw_world *world, const swi_tilemap *map, sw_aabb *out)
{
    if (!swi_tilemap_bounds(world, map->body, out)) {
        return false;
    }
    float size = swg_max_norm(swi_tilemap_pose(world, map).position) +
                 swg_max(swg_max_norm(out->min), swg_max_norm(out->max));
    *out = swg_aabb_grow(*out, 2 * map->tolerance + RELATIVE_PADDING * size);
    return true;
}

bool swi_map_index_is_current(const sw_world *world, const swi_tilemap *map)
{
    sw_aabb held = {0}, wanted = {0};
    bool is_held =
        swi_forest_find(&world->tilemaps->index, place_of(world, map), &held) != SWI_NONE;
    return is_held == padded_bounds(world, map, &wanted) && swg_equal(held.min, wanted.min) &&
           swg_equal(held.max, wanted.max);
}

void swi_map_index_update(sw_world *world, const swi_tilemap *map)
{
    swi_forest *index = &world->tilemaps->index;
    sw_aabb box;
    if (padded_bounds(world, map, &box)) {
        swi_forest_put(index, 0, place_of(world, map), box);
    } else {
        swi_forest_remove(index, place_of(world, map));
    }
    swi_forest_commit(index);
}

void swi_tilemap_moved(sw_world *world, uint32_t body)
{
    const swi_tilemap *map = swi_tilemap_of(world, body);
    if (map) {
        swi_map_index_update(world, map);
    }
}

void swi_maps_near(const sw_world *world, sw_vec2 point, const float *reach, swi_box_fn *visit,
                   void *context)
{
    if (swi_has_tilemaps(world)) {
        swi_forest_near(&world->tilemaps->index, point, reach, visit, context);
    }
}
