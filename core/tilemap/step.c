// What tile maps do before each step. The cost follows awake bodies and edits, never a map's size.
//
// Built chunks are a cache of the map at the provider. Each step, awake bodies claim the chunks
// that they may touch, and the dirty ones are built. A chunk that nobody has claimed for a while is
// evicted, unless a sleeper is near: taking its ground away would wake it. Bodies are woken, and
// chunks built, in sorted order, so that piece ids do not depend on the order of a look-up.
#include "tilemap/awake.h"
#include "tilemap/chunks.h"
#include "tilemap/pages.h"
#include "world/body.h"
#include "world/ignores.h"
#include "world/piece.h"

enum {
    EVICTION_PERIOD = 64, // Steps between looks for idle chunks.
    IDLE_STEPS = 120 // Two seconds at 60 Hz, so that a body going to and fro does not rebuild one.
};

void swi_tile_kind_changed(sw_world *world, uint32_t shape)
{
    assert(swi_is_tile_kind(world, shape));
    swi_tilemap *map = swi_tilemap_of(world, swi_shape_at(world, shape)->body);
    swi_built_invalidate(map, map->occupied);
    map->wake_everywhere = true;
    swi_dirty_tiles(world, true);
}

static void update_placement(sw_world *world, swi_tilemap *map)
{
    swi_placement now = swi_placement_of(world, map);
    // Which faces of a one-way kind hold depends on these.
    if (!swg_equal(now.up, map->placement.up) ||
        !swg_rot_equal(now.pose.rotation, map->placement.pose.rotation)) {
        swi_built_invalidate(map, map->occupied);
    }
    map->wake_everywhere |=
        !swg_pose_equal(now.pose, map->placement.pose) || now.enabled > map->placement.enabled;
    if (map->wake_everywhere) {
        swi_dirty_tiles(world, true);
    }
    map->placement = now;
}

static sw_result push_key(sw_world *world, uint64_t key)
{
    swi_tilemaps *all = world->tilemaps;
    // The second half is for sorting.
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), all->keys, 2 * ((size_t)all->keys.count + 1)));
    SWI_PUSH(all->keys, key);
    return SW_OK;
}

static void sort_keys(swi_tilemaps *all)
{
    if (all->keys.count > 1) {
        swi_sort_keys(all->keys.items, all->keys.items + all->keys.count, all->keys.count);
    }
}

// ---- Sleepers that changed cells touch ----

typedef struct waker {
    sw_world *world;
    const swi_tilemap *map;
    swi_block cells;
    bool is_cleared; ///< No cell of them is new.
    sw_result result;
    const swi_piece *piece; ///< Of the sleeper being tested.
    sw_primitive primitive;
} waker;

static bool is_clear_of(void *context, const swi_found *tile)
{
    const waker *w = context;
    const sw_world *world = w->world;
    if (swi_is_trigger(world, tile->shape) || swi_is_trigger(world, w->piece->shape) ||
        !swi_shapes_meet(world, tile->shape, w->piece->shape)) {
        return true;
    }
    swg_gap gap = swg_distance(tile->primitive, swi_tilemap_pose(world, w->map), &w->primitive,
                               swi_body_pose(world, w->piece->body));
    return gap.distance > SWI_SLOP * world->meter;
}

static bool note_if_touched(void *context, uint32_t piece)
{
    waker *w = context;
    w->piece = swi_piece_at(w->world, piece);
    uint32_t flags = swi_motion_at(w->world, w->piece->body)->flags;
    if ((flags & (SWI_BODY_ASLEEP | SWI_BODY_SLEEP_HELD)) != SWI_BODY_ASLEEP) {
        return true;
    }
    // One that the game put to sleep has no contact at the provider, whose loss would wake it.
    if ((flags & SWI_BODY_PUT_ASLEEP) &&
        swi_body_at(w->world, w->piece->body)->first_pair != SWI_NONE) {
        w->result = push_key(w->world, w->piece->body);
        return w->result == SW_OK;
    }
    if (w->is_cleared) {
        return true;
    }
    swi_piece_primitive(w->world, piece, &w->primitive);
    sw_aabb box = swg_aabb_grow(swi_piece_bounds(w->world, piece), SWI_SLOP * w->world->meter);
    swi_dbox local = swi_box_to_local(swi_tilemap_pose(w->world, w->map), box);
    if (!swi_tiles_in_block(w->world, w->map, local, w->cells, is_clear_of, w)) {
        w->result = push_key(w->world, w->piece->body);
    }
    return w->result == SW_OK;
}

static sw_aabb world_box(const sw_world *world, const swi_tilemap *map, swi_block cells,
                         float margin)
{
    sw_aabb box = swi_box_to_world(swi_tilemap_pose(world, map), swi_cells_bounds(map, cells));
    return swg_aabb_grow(box, margin);
}

static sw_result search_blocks(waker w, const swi_block *blocks, uint32_t count,
                               swi_find_pieces_fn *find)
{
    for (uint32_t i = 0; i < count; i++) {
        w.cells = blocks[i];
        find(w.world, world_box(w.world, w.map, w.cells, SWI_SLOP * w.world->meter),
             note_if_touched, &w);
        SWI_TRY(w.result);
    }
    return SW_OK;
}

// Adds their bodies to `keys`, perhaps more than once.
static sw_result find_touched_sleepers(sw_world *world, const swi_tilemap *map,
                                       swi_find_pieces_fn *find)
{
    if (swi_sleeper_count(world) == 0 || !map->placement.enabled ||
        swi_block_is_empty(map->occupied)) {
        return SW_OK;
    }
    waker w = {.world = world, .map = map};
    if (map->wake_everywhere) {
        return search_blocks(w, &map->occupied, 1, find);
    }
    SWI_TRY(search_blocks(w, map->wake_blocks.items, map->wake_blocks.count, find));
    w.is_cleared = true;
    return search_blocks(w, map->cleared_blocks.items, map->cleared_blocks.count, find);
}

// Wakes the sleepers in `keys`, and lists all that are then awake.
static sw_result list_awake_bodies(sw_world *world)
{
    swi_tilemaps *all = world->tilemaps;
    uint32_t awake = world->awake.count;
    uint32_t unsent = swi_unsent_sleep_count(world);
    SWI_TRY(
        SWI_RESERVE(SWI_HEAP(world), all->awake_bodies, (size_t)awake + unsent + all->keys.count));
    all->awake_bodies.count = 0;
    for (uint32_t i = 0; i < awake; i++) {
        swi_add_awake_body(world, world->awake.items[i]);
    }
    // A body that was just put to sleep needs ground too, for when something strikes it.
    for (uint32_t body = 0; unsent > 0; body++) {
        if (swi_motion_at(world, body)->flags & SWI_BODY_SLEEP_UNSENT) {
            swi_add_awake_body(world, body);
            unsent--;
        }
    }
    sort_keys(all);
    for (uint32_t i = 0; i < all->keys.count; i++) {
        if (i == 0 || all->keys.items[i] != all->keys.items[i - 1]) {
            swi_body_wake(world, (uint32_t)all->keys.items[i]);
            swi_add_awake_body(world, (uint32_t)all->keys.items[i]);
        }
    }
    return swi_pair_maps_with_bodies(world);
}

static sw_result free_buried_bodies(sw_world *world)
{
    swi_tilemaps *all = world->tilemaps;
    bool has_freed = false;
    for (uint32_t i = 0, cursor = 0; i < all->maps.count; i++) {
        swi_near_bodies bodies = swi_bodies_near_map(all, i, &cursor);
        if (bodies.count > 0 && all->maps.items[i].placement.enabled) {
            has_freed |= swi_free_buried_bodies(world, &all->maps.items[i], bodies);
        }
    }
    // A body that was freed may be near other maps now.
    return has_freed ? swi_pair_maps_with_bodies(world) : SW_OK;
}

// ---- Building and evicting ----

static sw_result build_dirty_chunks(sw_world *world, swi_tilemap *map)
{
    swi_tilemaps *all = world->tilemaps;
    all->keys.count = 0;
    for (uint32_t i = 0; i < map->built.count; i++) {
        if (map->built.items[i].dirty) {
            SWI_TRY(push_key(world, swi_chunk_key(map->built.items[i].at)));
        }
    }
    sort_keys(all);
    for (uint32_t i = 0; i < all->keys.count; i++) {
        uint32_t index = swi_map_get(&map->built_index, all->keys.items[i]);
        assert(index < map->built.count);
        SWI_TRY(swi_built_update(world, map, &map->built.items[index]));
    }
    map->any_dirty = false;
    return SW_OK;
}

typedef struct sleeper_search {
    const sw_world *world;
    bool found;
} sleeper_search;

static bool stop_at_sleeper(void *context, uint32_t piece)
{
    sleeper_search *search = context;
    search->found |= swi_is_asleep(search->world, swi_piece_at(search->world, piece)->body);
    return !search->found;
}

static void evict_idle_chunks(sw_world *world, swi_tilemap *map, swi_find_pieces_fn *find)
{
    for (uint32_t i = map->built.count; i-- > 0;) {
        swi_built *built = &map->built.items[i];
        if ((uint32_t)world->step - built->needed_step < IDLE_STEPS) {
            continue;
        }
        sleeper_search search = {world, false};
        if (swi_sleeper_count(world)) {
            sw_aabb box =
                world_box(world, map, swi_cells_of_chunk(built->at), swi_build_margin(world, map));
            find(world, box, stop_at_sleeper, &search);
        }
        if (search.found) {
            built->needed_step = (uint32_t)world->step;
        } else {
            swi_built_remove(world, map, i);
        }
    }
}

sw_result swi_tilemaps_before_step(sw_world *world, swi_find_pieces_fn *find)
{
    uint32_t count = swi_tilemap_count(world);
    if (count == 0) {
        return SW_OK;
    }
    swi_tilemap *maps = world->tilemaps->maps.items;
    world->tilemaps->keys.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        SWI_TRY(swi_pages_update(world, &maps[i]));
        update_placement(world, &maps[i]);
        SWI_TRY(find_touched_sleepers(world, &maps[i], find));
    }
    SWI_TRY(list_awake_bodies(world));
    SWI_TRY(free_buried_bodies(world));

    for (uint32_t i = 0, cursor = 0; i < count; i++) {
        swi_tilemap *map = &maps[i];
        swi_near_bodies bodies = swi_bodies_near_map(world->tilemaps, i, &cursor);
        map->wake_blocks.count = map->cleared_blocks.count = 0;
        map->wake_everywhere = false;
        if (bodies.count > 0 && map->placement.enabled) {
            SWI_TRY(swi_claim_chunks(world, map, bodies));
        }
        if (world->step % EVICTION_PERIOD == 0) {
            evict_idle_chunks(world, map, find);
        }
        if (map->any_dirty) {
            SWI_TRY(build_dirty_chunks(world, map));
        }
    }
    return SW_OK;
}
