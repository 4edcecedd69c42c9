// Reading cells directly, for queries, triggers and characters.
//
// Like a DDA line (Amanatides and Woo, "A Fast Voxel Traversal Algorithm for Ray Tracing", 1987), a
// walk costs what it crosses. But a box has width and tiles overhang their cells, so it steps a
// line of cells at a time, and not a cell. The box is first turned into the range of columns and
// rows whose parts it may meet. The "main" axis is the one along which that range moves further. It
// is over line i of that axis while it has moved between i - high and i - low, and multiplying
// those by the slope gives the stretch of the line that it covers.
//
// This runs at two levels. A "slab" is a line of chunks, in which an empty chunk costs one look-up;
// then come the lines of cells in each stored chunk. A box at rest is the same walk with no motion.
#include "tilemap/cells.h"
#include "world/shape.h"

// In cells. Times that were solved from whole numbers must not round back to just short of them.
#define CELL_PADDING 1e-4

// 1 and about 8 FLT_EPSILON, so that rounding never shortens a reach.
#define ROUND_UP 1.000001f

enum {
    // Scanning every stored chunk is quicker than this many look-ups for each, and a few more.
    LOOKUPS_PER_CHUNK = 4,
    FEW_LOOKUPS = 16,
    // The search for a contact's cell starts at SWI_PARTED, and ends at 1.28 m.
    CONTACT_SEARCHES = 4,
    CONTACT_GROWTH = 4
};

typedef struct walk {
    const sw_world *world;
    swi_found_fn *visit;
    void *context;
    const float *reach; ///< How far along the path still matters.

    // Set for each map.
    const swi_tilemap *map;
    swi_dbox cells;   ///< The columns and rows that the box may meet, before it moves.
    double motion[2]; ///< In cells, for each unit of the reach.
    double slope;     ///< Across, for each cell along the main axis.
    int main, cross;
    swi_block limit;
} walk;

static double reach_of(const walk *w)
{
    return (double)(*w->reach * ROUND_UP);
}

// The cells of `block` that the box passes over. The slab test gives the times at which the box
// enters and leaves the block, and these are the cells that it covers in between.
static swi_block passed_over(const walk *w, swi_block block)
{
    double enter = 0;
    double leave = reach_of(w);
    for (int k = 0; k < 2; k++) {
        if (w->motion[k] != 0) {
            double a = (block.min[k] - w->cells.high[k]) / w->motion[k];
            double b = (block.max[k] - w->cells.low[k]) / w->motion[k];
            enter = greater(lesser(a, b), enter);
            leave = lesser(greater(b, a), leave);
        }
    }
    if (!(enter <= leave)) {
        return SWI_NO_CELLS;
    }
    swi_dbox swept;
    for (int k = 0; k < 2; k++) {
        double a = enter * w->motion[k];
        double b = leave * w->motion[k];
        swept.low[k] = w->cells.low[k] + lesser(a, b) - CELL_PADDING;
        swept.high[k] = w->cells.high[k] + greater(b, a) + CELL_PADDING;
    }
    return swi_block_intersect(swi_whole_cells(swept), block);
}

// The `i`th line of a block along an axis, in the order of travel.
static int32_t nth(const walk *w, swi_block block, int axis, int32_t i)
{
    return w->motion[axis] < 0 ? block.max[axis] - i : block.min[axis] + i;
}

static sw_cell cell_of(const walk *w, int32_t along, int32_t across)
{
    return w->main == 0 ? (sw_cell){along, across} : (sw_cell){across, along};
}

static bool visit_cell(const walk *w, sw_cell cell, const swi_kind *kind)
{
    if (swi_is_shape_disabled(w->world, kind->shape)) {
        return true;
    }
    dvec2 center = swi_grid_center(w->map, cell);
    SWI_EACH_PART (w->map, kind, part) {
        if (part->roles & SWI_PART_QUERIED) {
            sw_primitive primitive;
            swi_part_place(part, center, &primitive);
            swi_found tile = {kind->shape, w->map->body, SWI_NONE, cell, &primitive};
            if (!w->visit(w->context, &tile)) {
                return false;
            }
        }
    }
    return true;
}

static bool stops_short_of(const walk *w, int32_t line)
{
    int k = w->main;
    double travel = reach_of(w) * w->motion[k];
    return w->motion[k] < 0 ? w->cells.low[k] + travel > line : w->cells.high[k] + travel < line;
}

// The cells of one line across the main axis that a moving box passes over.
static swi_block line_of(const walk *w, swi_block cells, int32_t at)
{
    cells.min[w->main] = cells.max[w->main] = at;
    if (w->motion[w->main] != 0) {
        double a = (at - w->cells.high[w->main]) * w->slope;
        double b = (at - w->cells.low[w->main]) * w->slope;
        double low = w->cells.low[w->cross] + lesser(a, b);
        double high = w->cells.high[w->cross] + greater(b, a);
        cells.min[w->cross] = swi_max_int(cells.min[w->cross], -swi_floor_cell(-low));
        cells.max[w->cross] = swi_min_int(cells.max[w->cross], swi_floor_cell(high));
    }
    return cells;
}

static bool walk_chunk(const walk *w, const swi_chunk *chunk)
{
    swi_block cells = swi_block_intersect(swi_cells_of_chunk(chunk->at), w->limit);
    if (w->motion[w->main] != 0) {
        cells = passed_over(w, cells);
    }
    int32_t lines = swi_block_length(cells, w->main);
    for (int32_t i = 0; i < lines; i++) {
        int32_t at = nth(w, cells, w->main, i);
        if (stops_short_of(w, at)) {
            break;
        }
        swi_block line = line_of(w, cells, at);
        for (int32_t j = 0; j <= line.max[w->cross] - line.min[w->cross]; j++) {
            sw_cell cell = cell_of(w, at, nth(w, line, w->cross, j));
            uint32_t kind = chunk->kinds[swi_chunk_slot(cell)];
            if (kind && !visit_cell(w, cell, swi_kind_at(w->map, kind))) {
                return false;
            }
        }
    }
    return true;
}

static bool walk_slabs(const walk *w, swi_block chunks)
{
    for (int32_t i = 0; i < swi_block_length(chunks, w->main); i++) {
        int32_t slab = nth(w, chunks, w->main, i);
        swi_block cells = w->limit;
        cells.min[w->main] = slab * SWI_CHUNK;
        cells.max[w->main] = slab * SWI_CHUNK + SWI_CHUNK - 1;
        if (stops_short_of(w, nth(w, cells, w->main, 0))) {
            break;
        }
        swi_block across = swi_chunks_over(passed_over(w, cells));
        for (int32_t j = 0; j < swi_block_length(across, w->cross); j++) {
            sw_cell at = cell_of(w, slab, nth(w, across, w->cross, j));
            const swi_chunk *chunk = swi_chunk_find(w->map, at);
            if (chunk && !walk_chunk(w, chunk)) {
                return false;
            }
        }
    }
    return true;
}

static bool walk_stored_chunks(const walk *w, swi_block chunks)
{
    for (uint32_t i = 0; i < w->map->chunks.count; i++) {
        const swi_chunk *chunk = &w->map->chunks.items[i];
        if (swi_block_holds(chunks, chunk->at) && !walk_chunk(w, chunk)) {
            return false;
        }
    }
    return true;
}

// `direction` is zero for a box at rest.
static bool walk_map(walk *w, const swi_tilemap *map, swi_dbox box, dvec2 direction,
                     swi_block limit)
{
    if (swi_block_is_empty(limit)) {
        return true;
    }
    w->map = map;
    w->cells = swi_box_to_grid(map, box, map->extent);
    w->motion[0] = direction.x / map->pitch[0];
    w->motion[1] = direction.y / map->pitch[1];
    w->main = fabs(w->motion[0]) > fabs(w->motion[1]) ? 0 : 1;
    w->cross = 1 - w->main;
    w->slope = w->motion[w->main] != 0 ? w->motion[w->cross] / w->motion[w->main] : 0;
    w->limit = passed_over(w, limit);

    // If the path crosses far more chunks than are stored, it is quicker to test each stored one.
    swi_block chunks = swi_chunks_over(w->limit);
    double width = (w->cells.high[w->cross] - w->cells.low[w->cross]) / SWI_CHUNK + 1;
    bool sparse = swi_block_length(chunks, w->main) * width >
                  (double)LOOKUPS_PER_CHUNK * map->chunks.count + FEW_LOOKUPS;
    return sparse ? walk_stored_chunks(w, chunks) : walk_slabs(w, chunks);
}

// A walk of every map that the index finds. Its path is in world space.
typedef struct world_walk {
    walk each;
    sw_aabb box;
    sw_vec2 direction;
} world_walk;

static bool walk_found_map(void *context, uint32_t index)
{
    world_walk *all = context;
    const sw_world *world = all->each.world;
    const swi_tilemap *map = &world->tilemaps->maps.items[index];
    sw_pose pose = swi_tilemap_pose(world, map);
    dvec2 local = unrotated(to_complex(pose.rotation), to_double(all->direction));
    return !swi_is_enabled(world, map->body) ||
           walk_map(&all->each, map, swi_box_to_local(pose, all->box), local, map->occupied);
}

static bool walk_map_on_path(void *context, uint32_t index, const sw_aabb *bounds)
{
    (void)bounds;
    return walk_found_map(context, index);
}

bool swi_tiles_in_block(const sw_world *world, const swi_tilemap *map, swi_dbox box,
                        swi_block limit, swi_found_fn *visit, void *context)
{
    walk w = {world, visit, context, .reach = &(float){0}};
    return walk_map(&w, map, box, (dvec2){0, 0}, swi_block_intersect(limit, map->occupied));
}

bool swi_tiles_in_box(const sw_world *world, sw_aabb box, swi_found_fn *visit, void *context)
{
    world_walk all = {{world, visit, context, .reach = &(float){0}}, box, {0, 0}};
    return !swi_has_tilemaps(world) ||
           swi_forest_in_box(&world->tilemaps->index, 0, box, walk_found_map, &all);
}

void swi_tiles_along(const sw_world *world, sw_aabb box, sw_vec2 direction, const float *reach,
                     swi_found_fn *visit, void *context)
{
    world_walk all = {{world, visit, context, .reach = reach}, box, direction};
    if (swi_has_tilemaps(world)) {
        swi_forest_along(&world->tilemaps->index, box, direction, reach, walk_map_on_path, &all);
    }
}

typedef struct nearest_cell {
    uint32_t shape;
    sw_primitive probe;
    float distance;
    sw_cell cell;
} nearest_cell;

static bool keep_nearest(void *context, const swi_found *tile)
{
    nearest_cell *nearest = context;
    if (tile->shape == nearest->shape) {
        sw_pose origin = swg_pose_at(sw_v2(0, 0));
        float distance = swg_distance(tile->primitive, origin, &nearest->probe, origin).distance;
        if (distance < nearest->distance) {
            nearest->distance = distance;
            nearest->cell = tile->cell;
        }
    }
    return true;
}

sw_cell swi_tile_at_contact(const sw_world *world, uint32_t shape, sw_vec2 point, sw_vec2 normal)
{
    const swi_tilemap *map = swi_tilemap_of(world, swi_shape_at(world, shape)->body);
    nearest_cell nearest = {shape, {.kind = SW_PRIMITIVE_CIRCLE, .count = 1}, SWG_ENDLESS, {0, 0}};
    if (!map) {
        return nearest.cell;
    }
    sw_vec2 inside = swg_add_scaled(point, normal, -2 * map->tolerance);
    dvec2 local = local_point(swi_tilemap_pose(world, map), inside);
    nearest.probe.points[0] = swi_point_plus(local, sw_v2(0, 0));
    swi_grid_cell_at(map, local, &nearest.cell);

    // A fast body's contact is found across a gap, so the point may be well off the surface. The
    // search widens until it has found a cell within the radius that it last searched.
    double radius = (double)(SWI_PARTED * world->meter);
    for (int tries = 0;
         tries < CONTACT_SEARCHES && nearest.distance > (float)radius / CONTACT_GROWTH; tries++) {
        swi_tiles_in_block(world, map, swi_dbox_around(local, radius), map->occupied, keep_nearest,
                           &nearest);
        radius *= CONTACT_GROWTH;
    }
    return nearest.cell;
}
