#include "tilemap/awake.h"

#include "base/sort.h"
#include "forest/lanes.h"
#include "tilemap/chunks.h"
#include "world/push.h"

#include <string.h>

// In metres. It is for a body that is struck during a step, and goes further than was predicted.
#define BUILD_MARGIN 2.0f

enum {
    FEW_MAPS = 2,  ///< With no more, a look at each body costs less than a search of the index.
    FEW_BUILT = 4, ///< With no more, a look at each built chunk costs less than hashing.
    REMEMBERED_BLOCKS = 64,
    ROW_MULTIPLIER = 11 ///< In the hash of a block, so that neighbouring rows do not collide.
};

// At least the squared distance from the body's origin to the piece's furthest point, not counting
// its radius.
static float furthest_squared(const sw_world *world, const swi_piece *piece)
{
    if (piece->kind == SW_PRIMITIVE_POLYGON) {
        float furthest = 0;
        for (uint32_t i = 0; i < piece->points.count / 2; i++) {
            sw_vec2 point = swi_points_at(world, piece->points)[i];
            furthest = swg_max(furthest, swg_dot(point, point));
        }
        return furthest;
    }
    sw_vec2 b = piece->kind == SW_PRIMITIVE_CIRCLE ? piece->a : piece->b;
    return swg_max(piece->a.x * piece->a.x, b.x * b.x) +
           swg_max(piece->a.y * piece->a.y, b.y * b.y);
}

static float body_radius(const sw_world *world, uint32_t body)
{
    float radius = 0;
    SWI_EACH_SHAPE (world, body, shape) {
        SWI_EACH_PIECE (world, shape, id) {
            const swi_piece *piece = swi_piece_at(world, id);
            radius = swg_max(radius, sqrtf(furthest_squared(world, piece)) + piece->radius);
        }
    }
    return radius;
}

// At least the size of its acceleration from gravity and from the force that it was given.
static float acceleration_of(const sw_world *world, uint32_t id)
{
    const swi_body_traits *traits = swi_traits_at(world, id);
    bool own = (swi_motion_at(world, id)->flags & SW_BODY_OWN_GRAVITY) != 0;
    sw_vec2 pull =
        own ? traits->gravity : swg_scale(world->settings.gravity, traits->gravity_scale);
    if (swi_body_at(world, id)->push != SWI_NONE) {
        pull =
            swg_add_scaled(pull, swi_push_of(world, id)->force, 1 / swi_body_mass(world, id).mass);
    }
    return fabsf(pull.x) + fabsf(pull.y);
}

// A circle, and not just the path ahead, since a body may bounce any way. Its radius has twice the
// body's travel, since a light body that it strikes may leave at twice its speed. It also allows
// for the origin swinging round the centre of mass.
static swi_awake_body predict(const sw_world *world, uint32_t body)
{
    const swi_motion *motion = swi_motion_at(world, body);
    float speed = swg_length(motion->velocity) + acceleration_of(world, body) * world->dt;
    float travel = swg_min(speed, world->settings.max_speed) * world->dt;
    float turn = swg_min(fabsf(motion->angular_velocity) * world->dt, SW_MAX_TURN);
    sw_vec2 center = motion->flags & SWI_BODY_MASS_DIRTY ? swi_body_mass(world, body).center
                                                         : swi_body_at(world, body)->mass.center;
    return (swi_awake_body){body, motion->pose.position, swg_to_world(motion->pose, center),
                            body_radius(world, body) * (1 + turn) + 2 * travel};
}

void swi_add_awake_body(sw_world *world, uint32_t body)
{
    if (swi_is_enabled(world, body) && swi_is_dynamic(world, body)) {
        SWI_PUSH(world->tilemaps->awake_bodies, predict(world, body));
    }
}

typedef struct pairing {
    sw_world *world;
    uint32_t awake; ///< An index into `awake_bodies`.
    sw_result result;
} pairing;

static bool add_neighbor(void *context, uint32_t map)
{
    pairing *with = context;
    swi_tilemaps *all = with->world->tilemaps;
    // The second half is for sorting.
    with->result =
        SWI_RESERVE(SWI_HEAP(with->world), all->neighbors, 2 * ((size_t)all->neighbors.count + 1));
    if (with->result == SW_OK) {
        SWI_PUSH(all->neighbors, swi_key(map, with->awake));
    }
    return with->result == SW_OK;
}

sw_result swi_pair_maps_with_bodies(sw_world *world)
{
    swi_tilemaps *all = world->tilemaps;
    all->neighbors.count = 0;
    if (all->maps.count <= FEW_MAPS) {
        return SW_OK;
    }
    for (pairing with = {world, 0, SW_OK}; with.awake < all->awake_bodies.count; with.awake++) {
        const swi_awake_body *awake = &all->awake_bodies.items[with.awake];
        sw_aabb box = swg_aabb_grow(swg_aabb_between(awake->origin, awake->center),
                                    awake->radius + BUILD_MARGIN * world->meter);
        swi_forest_in_box(&all->index, 0, box, add_neighbor, &with);
        SWI_TRY(with.result);
    }
    if (all->neighbors.count > 1) {
        swi_sort_by_high_half(all->neighbors.items, all->neighbors.items + all->neighbors.count,
                              all->neighbors.count);
    }
    return SW_OK;
}

swi_near_bodies swi_bodies_near_map(const swi_tilemaps *all, uint32_t map, uint32_t *cursor)
{
    if (all->maps.count <= FEW_MAPS) {
        return (swi_near_bodies){NULL, all->awake_bodies.count};
    }
    uint32_t first = *cursor;
    while (*cursor < all->neighbors.count && all->neighbors.items[*cursor] >> 32 == map) {
        ++*cursor;
    }
    return (swi_near_bodies){*cursor > first ? all->neighbors.items + first : NULL,
                             *cursor - first};
}

static swi_awake_body *near_body(const swi_tilemaps *all, swi_near_bodies bodies, uint32_t i)
{
    return &all->awake_bodies.items[bodies.keys ? (uint32_t)bodies.keys[i] : i];
}

// From world space to columns and rows, in floats, for speed. It ignores the shift of a hexagonal
// grid, so there it may be off by one cell.
typedef struct grid_transform {
    sw_pose pose;
    sw_vec2 scale;
} grid_transform;

static grid_transform transform_of(const swi_tilemap *map)
{
    return (grid_transform){map->placement.pose,
                            {(float)(1 / map->pitch[0]), (float)(1 / map->pitch[1])}};
}

static sw_vec2 to_grid(const grid_transform *transform, sw_vec2 point)
{
    sw_vec2 local = swg_to_local(transform->pose, point);
    return sw_v2(local.x * transform->scale.x, local.y * transform->scale.y);
}

bool swi_free_buried_bodies(sw_world *world, const swi_tilemap *map, swi_near_bodies bodies)
{
    swi_tilemaps *all = world->tilemaps;
    grid_transform transform = transform_of(map);
    // If tiles stay within square cells, only a body in a filled cell can be buried.
    bool has_no_overhang = swi_is_square_cell(map, map->extent);
    swi_cursor cursor = {0};
    bool has_freed = false;
    for (uint32_t i = 0; i < bodies.count; i++) {
        swi_awake_body *awake = near_body(all, bodies, i);
        sw_vec2 at = to_grid(&transform, awake->center);
        sw_cell cell = {swi_floor_cell((double)at.x), swi_floor_cell((double)at.y)};
        if (has_no_overhang &&
            !(swi_block_holds(map->occupied, cell) && swi_cursor_kind(map, &cursor, cell))) {
            continue;
        }
        if (swi_free_if_buried(world, map, awake->body)) {
            *awake = predict(world, awake->body);
            has_freed = true;
        }
    }
    return has_freed;
}

float swi_build_margin(const sw_world *world, const swi_tilemap *map)
{
    float cell = 2 * swg_min(map->half_cell.x, map->half_cell.y);
    return swg_min(BUILD_MARGIN * world->meter, cell * SWI_CHUNK);
}

typedef struct claim {
    sw_world *world;
    swi_tilemap *map;
    sw_result result;
} claim;

static void claim_chunk(void *context, const swi_chunk *chunk)
{
    claim *c = context;
    uint32_t index = swi_map_get(&c->map->built_index, swi_chunk_key(chunk->at));
    if (index != SWI_NONE) {
        c->map->built.items[index].needed_step = (uint32_t)c->world->step;
    } else if (c->result == SW_OK) {
        c->result = swi_built_add(c->world, c->map, chunk->at);
    }
}

static void claim_block(claim *c, swi_block chunks)
{
    swi_tilemap *map = c->map;
    int64_t unclaimed = swi_block_area(chunks);
    for (uint32_t i = 0; map->built.count <= FEW_BUILT && i < map->built.count; i++) {
        if (swi_block_holds(chunks, map->built.items[i].at)) {
            map->built.items[i].needed_step = (uint32_t)c->world->step;
            unclaimed--;
        }
    }
    if (unclaimed > 0) {
        swi_chunks_in(map, chunks, claim_chunk, c);
    }
}

static swi_lanes cells_as_lanes(int32_t column, int32_t row, int32_t last_column, int32_t last_row)
{
    return (swi_lanes){(float)column, (float)row, (float)last_column, (float)last_row};
}

// The chunks that hold a box of columns and rows, all four sides at once. Each side is kept from
// `low` to `high` first.
static swi_block chunks_holding(swi_lanes cells, swi_lanes low, swi_lanes high)
{
    // A product with a power of two is exact. A conversion rounds toward zero, so a lane that it
    // raised is lowered by one.
    swi_lanes chunks = swi_lanes_min(swi_lanes_max(cells, low), high) * (1.0f / SWI_CHUNK);
    swi_lane_bits whole = __builtin_convertvector(chunks, swi_lane_bits);
    whole += chunks < __builtin_convertvector(whole, swi_lanes);
    return (swi_block){{whole[0], whole[1]}, {whole[2], whole[3]}};
}

sw_result swi_claim_chunks(sw_world *world, swi_tilemap *map, swi_near_bodies bodies)
{
    const swi_tilemaps *all = world->tilemaps;
    if (swi_block_is_empty(map->occupied)) {
        return SW_OK;
    }
    grid_transform transform = transform_of(map);
    float margin = swi_build_margin(world, map) +
                   swg_max(swg_length(map->extent.min), swg_length(map->extent.max));
    // A box is cut to the occupied chunks. If it misses them, its min ends up past its max.
    const swi_block cells = map->occupied;
    const swi_lanes low = cells_as_lanes(cells.min[0], cells.min[1], cells.min[0] - SWI_CHUNK,
                                         cells.min[1] - SWI_CHUNK);
    const swi_lanes high = cells_as_lanes(cells.max[0] + SWI_CHUNK, cells.max[1] + SWI_CHUNK,
                                          cells.max[0], cells.max[1]);
    claim c = {world, map, SW_OK};

    // Bodies in a crowd claim the same few blocks, so a small direct-mapped cache skips repeats.
    // A few bodies are not worth clearing all of it for.
    swi_block claimed[REMEMBERED_BLOCKS];
    const uint32_t slot_mask = bodies.count < REMEMBERED_BLOCKS ? 0 : REMEMBERED_BLOCKS - 1;
    for (uint32_t i = 0; i <= slot_mask; i++) {
        claimed[i] = SWI_NO_CELLS;
    }
    for (uint32_t i = 0; i < bodies.count; i++) {
        const swi_awake_body *awake = near_body(all, bodies, i);
        sw_vec2 at = to_grid(&transform, awake->origin);
        float across = (awake->radius + margin) * transform.scale.x + 1;
        float down = (awake->radius + margin) * fabsf(transform.scale.y) + 1;
        swi_lanes near = {at.x - across, at.y - down, at.x + across, at.y + down};
        swi_block chunks = chunks_holding(near, low, high);
        int32_t slot =
            chunks.min[0] + chunks.max[0] + ROW_MULTIPLIER * (chunks.min[1] + chunks.max[1]);
        swi_block *known = &claimed[(uint32_t)slot & slot_mask];
        if (!swi_block_is_empty(chunks) && memcmp(known, &chunks, sizeof chunks) != 0) {
            *known = chunks;
            claim_block(&c, chunks);
        }
    }
    return c.result;
}
