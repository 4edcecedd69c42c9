// Building tile layers.
//
// A stamp is the collision that one tile adds to a cell: some geometries, and their surface (flags,
// filter, material and user data). Tiles that look different but collide alike share a stamp, and
// so a tile kind. When layers put stamps of the same surface on one cell, those merge into a kind
// of their own, so the tile map sees one outline. A stamp that cannot merge with a cell goes to the
// same cell of a further map body. One that no tile map can hold is "off the grid", and becomes
// ordinary shapes.
#include "assets/tiled/builder.h"
#include "base/stream.h"
#include "geometry/vec.h"

#include <swivel/physics.h>

#include <string.h>

enum {
    BATCH = 256,     // Cells of a row that are set at once.
    MAX_OVERHANG = 8 // In cells. A tile that reaches further would slow every look-up in the map.
};

typedef struct swi_stamp {
    uint32_t id;
    sw_shape_def surface; // Its geometry is not used.
    sw_span geometries;   // About the cell's centre.
    sw_aabb bounds;
    bool is_full; // It is exactly the cell.
    bool is_off_grid;
} swi_stamp;

// Some cells of a row, and the stamps that wait to go on them.
typedef struct batch {
    const sw_tiled_layer *layer;
    sw_cell first;
    uint32_t count;
    const swi_stamp *stamps[BATCH];
    uint32_t at; // The cell being worked on, for messages.
} batch;

// ---- Stamps ----

static sw_result remember(swi_builder *b, swi_map *map, uint64_t key, uint32_t value)
{
    SWI_TRY(swi_map_reserve(&b->scratch.heap, map, (size_t)map->count + 1));
    swi_map_put(map, key, value);
    return SW_OK;
}

// Surfaces and stamps are taken to be equal when their hashes are.
static uint64_t surface_hash(const sw_shape_def *surface)
{
    uint64_t hash = swi_fingerprint(SWI_EMPTY_FINGERPRINT, &surface->flags, sizeof surface->flags);
    hash = swi_fingerprint(hash, &surface->user_data, sizeof surface->user_data);
    hash = swi_fingerprint(hash, &surface->filter, sizeof surface->filter);
    return swi_fingerprint(hash, &surface->material, sizeof surface->material);
}

static uint64_t stamp_hash(const swi_stamp *stamp)
{
    uint64_t hash = surface_hash(&stamp->surface);
    for (uint32_t i = 0; i < stamp->geometries.count; i++) {
        const sw_geometry *geometry = SW_AT(sw_geometry, stamp->geometries, i);
        hash = swi_fingerprint(hash, geometry, offsetof(sw_geometry, points));
        hash = swi_fingerprint(hash, geometry->points, geometry->point_count * sizeof(sw_vec2));
    }
    return hash;
}

// A box about a cell's centre, `cells` cells wide and high, in world units.
static sw_aabb cell_bounds(const swi_builder *b, float cells)
{
    sw_vec2 half = {b->layout.size.x * b->def.scale.x * cells / 2,
                    b->layout.size.y * fabsf(b->def.scale.y) * cells / 2};
    return (sw_aabb){swg_neg(half), half};
}

// Gives the one stamp that has this content, and keeps a copy if it is new.
static sw_result intern(swi_builder *b, swi_stamp stamp, const swi_stamp **out)
{
    uint64_t hash = stamp_hash(&stamp);
    uint32_t id = swi_map_get(&b->stamp_ids, hash);
    if (id != SWI_NONE) {
        *out = b->stamps.items[id];
        return SW_OK;
    }
    uint32_t count = stamp.geometries.count;
    swi_stamp *kept = swi_arena_allocate(&b->scratch, 1, sizeof *kept);
    sw_geometry *geometries = swi_arena_allocate(&b->scratch, count, sizeof *geometries);
    if (!kept || !geometries) {
        return SW_ERR_MEMORY;
    }
    if (count > 0) {
        memcpy(geometries, stamp.geometries.items, count * sizeof *geometries);
    }
    stamp.geometries = SW_SPAN(geometries, count);
    stamp.id = b->stamps.count;
    stamp.bounds = SWI_NO_BOUNDS;
    swi_grow_bounds(stamp.geometries, sw_v2(0, 0), &stamp.bounds);
    stamp.is_off_grid = !b->layout.is_tile_map ||
                        !swg_aabb_encloses(cell_bounds(b, 2 * MAX_OVERHANG + 1), stamp.bounds);
    *kept = stamp;
    *out = kept;
    SWI_TRY(SWI_APPEND(&b->scratch.heap, b->stamps, kept));
    return remember(b, &b->stamp_ids, hash, stamp.id);
}

// The stamp of a tile's one-way shapes, or of its other ones. Leaves `*out` alone if there are
// none.
static sw_result make_stamp(swi_builder *b, const sw_tiled_item *item, bool one_way,
                            const swi_stamp **out)
{
    swi_figure_sink sink = swi_begin_figures(b, b->to_units);
    sink.is_cell_local = true;
    SWI_TRY(
        swi_add_outline(&sink, b->layout.corners, b->layout.corner_count, swi_translation(0, 0)));
    swi_stamp stamp = {.surface = swi_item_shape(item, sw_box(1, 1), one_way),
                       .geometries = swi_figures_span(b),
                       .is_full = true};
    if (!swi_has_tile_figures(item->tile)) {
        return one_way == ((item->flags & SW_SHAPE_ONE_WAY) != 0) ? intern(b, stamp, out) : SW_OK;
    }

    // The tile's own shapes replace the full cell, though they may turn out to be the same.
    uint64_t full_hash = stamp_hash(&stamp);
    b->geometries.count = 0;
    SWI_TRY(swi_add_tile_figures(&sink, item, swi_tile_in_cell(&b->layout, item->gid), one_way));
    stamp.geometries = swi_figures_span(b);
    stamp.is_full = stamp_hash(&stamp) == full_hash;
    return stamp.geometries.count ? intern(b, stamp, out) : SW_OK;
}

// Chooses only once for each gid of a layer. `*out` is valid until the next call.
static sw_result find_use(swi_builder *b, const sw_tiled_layer *layer, uint32_t gid,
                          const swi_tile_use **out)
{
    uint64_t key = swi_key((uint32_t)(layer - (const sw_tiled_layer *)b->map->layers.items), gid);
    uint32_t id = swi_map_get(&b->use_ids, key);
    if (id == SWI_NONE) {
        sw_tiled_item item = swi_choose(b, layer, NULL, gid);
        swi_tile_use use = {.role = item.role};
        if (item.role == SW_TILED_SOLID) {
            SWI_TRY(make_stamp(b, &item, false, &use.stamps[SWI_SOLID_PASS]));
            SWI_TRY(make_stamp(b, &item, true, &use.stamps[SWI_ONE_WAY_PASS]));
        } else if (item.role == SW_TILED_TRIGGER) {
            SWI_TRY(make_stamp(b, &item, false, &use.stamps[SWI_TRIGGER_PASS]));
        }
        id = b->uses.count;
        SWI_TRY(SWI_APPEND(&b->scratch.heap, b->uses, use));
        SWI_TRY(remember(b, &b->use_ids, key, id));
    }
    *out = &b->uses.items[id];
    return SW_OK;
}

// ---- Kinds ----

// Whether `small` is known to lie inside `big`. Bounds can show that only for a rectangular cell.
static bool covers(const swi_builder *b, const swi_stamp *big, const swi_stamp *small)
{
    bool square = b->map->stagger == SW_GRID_SQUARE;
    return big == small ||
           (big->is_full &&
            (small->is_full || (square && swg_aabb_encloses(big->bounds, small->bounds))));
}

// Both stamps in one; or NULL if their surfaces differ.
static sw_result combine(swi_builder *b, const swi_stamp *under, const swi_stamp *over,
                         const swi_stamp **out)
{
    *out = NULL;
    // A stamp adds nothing to one that covers it with the same surface, even if it is one-way.
    sw_shape_def two_way = over->surface;
    two_way.flags &= ~(uint32_t)SW_SHAPE_ONE_WAY;
    if (covers(b, under, over) && surface_hash(&two_way) == surface_hash(&under->surface)) {
        *out = under;
        return SW_OK;
    }
    if (surface_hash(&under->surface) != surface_hash(&over->surface)) {
        return SW_OK;
    }
    if (covers(b, under, over) || covers(b, over, under)) {
        *out = covers(b, under, over) ? under : over;
        return SW_OK;
    }
    b->geometries.count = 0;
    SWI_TRY(SWI_RESERVE(&b->scratch.heap, b->geometries,
                        (size_t)under->geometries.count + over->geometries.count));
    for (uint32_t i = 0; i < under->geometries.count; i++) {
        SWI_PUSH(b->geometries, *SW_AT(sw_geometry, under->geometries, i));
    }
    for (uint32_t i = 0; i < over->geometries.count; i++) {
        SWI_PUSH(b->geometries, *SW_AT(sw_geometry, over->geometries, i));
    }
    return intern(b, (swi_stamp){.surface = under->surface, .geometries = swi_figures_span(b)},
                  out);
}

static sw_result add_kind(swi_builder *b, swi_map_body *map_body, const swi_stamp *stamp,
                          uint16_t *out)
{
    sw_tile_def def = sw_tile_def_default();
    def.flags = stamp->surface.flags;
    def.user_data = stamp->surface.user_data;
    def.filter = &stamp->surface.filter;
    def.material = &stamp->surface.material;
    def.geometries = stamp->is_full ? def.geometries : stamp->geometries;
    SWI_TRY(sw_tilemap_add_kind(b->world, map_body->body, &def, out));
    assert(*out == map_body->stamp_ids.count + 1);
    return SWI_APPEND(&b->scratch.heap, map_body->stamp_ids, stamp->id);
}

// The kind that a cell of kind `under` becomes with this stamp added; 0 if the two cannot merge.
static sw_result kind_with(swi_builder *b, swi_map_body *map_body, uint16_t under,
                           const swi_stamp *stamp, uint16_t *out)
{
    uint64_t key = swi_key(under, stamp->id);
    uint32_t known = swi_map_get(&map_body->kinds, key);
    *out = known == SWI_NONE ? 0 : (uint16_t)known;
    if (known != SWI_NONE) {
        return SW_OK;
    }
    if (under == 0) {
        SWI_TRY(add_kind(b, map_body, stamp, out));
    } else {
        assert(under <= map_body->stamp_ids.count);
        const swi_stamp *both;
        SWI_TRY(combine(b, b->stamps.items[map_body->stamp_ids.items[under - 1]], stamp, &both));
        if (both) {
            SWI_TRY(kind_with(b, map_body, 0, both, out));
        }
    }
    return remember(b, &map_body->kinds, key, *out);
}

// ---- Cells ----

static sw_cell cell_in(const batch *cells, uint32_t index)
{
    return (sw_cell){cells->first.column + (int32_t)index, cells->first.row};
}

static sw_vec2 cell_in_world(const swi_builder *b, const sw_tiled_layer *layer, sw_cell cell)
{
    swi_affine frame = swi_cell_in_layer(&b->layout, cell);
    return swi_to_world(b, swi_apply(frame, (double)layer->offset.x, (double)layer->offset.y));
}

// Moves onto the map body those stamps of the batch that it can hold, and takes them off `*left`.
static sw_result stamp_cells(swi_builder *b, swi_map_body *map_body, batch *cells, uint32_t *left)
{
    uint16_t kinds[BATCH];
    uint32_t first = BATCH;
    uint32_t last = 0;
    for (cells->at = 0; cells->at < cells->count; cells->at++) {
        uint32_t i = cells->at;
        uint16_t kind = 0;
        kinds[i] = sw_tilemap_cell(b->world, map_body->body, cell_in(cells, i));
        if (cells->stamps[i] && !cells->stamps[i]->is_off_grid) {
            SWI_TRY(kind_with(b, map_body, kinds[i], cells->stamps[i], &kind));
        }
        if (kind) {
            kinds[i] = kind;
            cells->stamps[i] = NULL;
            first = first < i ? first : i;
            last = i;
            --*left;
        }
    }
    if (first > last) {
        return SW_OK;
    }
    cells->at = first;
    return sw_tilemap_set_cells(b->world, map_body->body, cell_in(cells, first), last - first + 1,
                                1, kinds + first);
}

// Adds the batch's current stamp as ordinary shapes of the first body. A `run` of several full
// cells, which are parallelograms, becomes one: corners 0 and 3 of the first cell, and 1 and 2 of
// the last.
static sw_result add_off_grid(swi_builder *b, const batch *cells, uint32_t run)
{
    const swi_map_body *map_body = b->map_bodies.items;
    const swi_stamp *stamp = cells->stamps[cells->at];
    swi_affine to_body = swi_layer_to_body(b, cells->layer, map_body->offset);
    swi_affine first =
        swi_compose(swi_cell_in_layer(&b->layout, cell_in(cells, cells->at)), to_body);
    sw_shape_def def = stamp->surface;
    if (run > 1) {
        swi_affine last = swi_compose(
            swi_cell_in_layer(&b->layout, cell_in(cells, cells->at + run - 1)), to_body);
        sw_vec2 corners[4];
        for (int i = 0; i < 4; i++) {
            sw_vec2 corner = b->layout.corners[i];
            corners[i] = swi_apply(i % 3 == 0 ? first : last, (double)corner.x, (double)corner.y);
        }
        def.geometry = sw_polygon(corners, 4);
        return sw_shape_create(b->world, map_body->body, &def, NULL);
    }
    for (uint32_t i = 0; i < stamp->geometries.count; i++) {
        def.geometry = *SW_AT(sw_geometry, stamp->geometries, i);
        def.geometry.offset = swg_add(def.geometry.offset, swi_apply(first, 0, 0));
        SWI_TRY(sw_shape_create(b->world, map_body->body, &def, NULL));
    }
    return SW_OK;
}

static sw_result place_off_grid(swi_builder *b, batch *cells)
{
    for (cells->at = 0; cells->at < cells->count;) {
        const swi_stamp *stamp = cells->stamps[cells->at];
        uint32_t run = 1;
        while (stamp && stamp->is_full && cells->at + run < cells->count &&
               cells->stamps[cells->at + run] == stamp) {
            run++;
        }
        if (stamp) {
            SWI_TRY(add_off_grid(b, cells, run));
        }
        cells->at += run;
    }
    return SW_OK;
}

static void grow_level_bounds(swi_builder *b, const batch *cells, uint32_t index)
{
    sw_vec2 center = cell_in_world(b, cells->layer, cell_in(cells, index));
    sw_aabb *bounds = &b->result->level.bounds;
    *bounds = swg_aabb_union(*bounds, swg_aabb_shift(cells->stamps[index]->bounds, center));
}

static sw_result place_batch(swi_builder *b, batch *cells)
{
    uint32_t left = 0;
    for (uint32_t i = 0; i < cells->count; i++) {
        const swi_stamp *stamp = cells->stamps[i];
        left += stamp && !stamp->is_off_grid;
        // Only the ends of a run of one stamp can widen the level's bounds. That is two cells at
        // each end, since every other one may be staggered.
        bool is_inner = i >= 2 && i + 2 < cells->count && cells->stamps[i - 2] == stamp &&
                        cells->stamps[i + 2] == stamp;
        if (stamp && !is_inner) {
            grow_level_bounds(b, cells, i);
        }
    }
    // A new body is empty and takes all that is left, so this ends. Off-grid stamps need a body
    // too.
    for (uint32_t i = 0; left > 0 || b->map_bodies.count == 0; i++) {
        if (i == b->map_bodies.count) {
            SWI_TRY(swi_add_map_body(b, cells->layer->offset));
        }
        swi_map_body *map_body = &b->map_bodies.items[i];
        if (swg_equal(map_body->offset, cells->layer->offset)) {
            SWI_TRY(stamp_cells(b, map_body, cells, &left));
        }
    }
    return place_off_grid(b, cells);
}

// Builds one pass of the batch. Sets in `*passes` the bit of each pass that its cells need, so that
// the others can be skipped.
static sw_result build_batch(swi_builder *b, batch *cells, const uint32_t *gids, int pass,
                             uint32_t *passes)
{
    bool any = false;
    const swi_tile_use *found = NULL;
    for (cells->at = 0; cells->at < cells->count; cells->at++) {
        uint32_t i = cells->at;
        if (!(gids[i] & SW_TILED_GID_MASK)) {
            found = NULL;
        } else if (!found || gids[i] != gids[i - 1]) {
            SWI_TRY(find_use(b, cells->layer, gids[i], &found));
            for (int other = 0; other < SWI_PASS_COUNT; other++) {
                *passes |= found->stamps[other] ? 1U << other : 0;
            }
        }
        cells->stamps[i] = found ? found->stamps[pass] : NULL;
        any |= cells->stamps[i] != NULL;
    }
    cells->at = 0;
    return any ? place_batch(b, cells) : SW_OK;
}

static sw_result build_chunk(swi_builder *b, const sw_tiled_layer *layer,
                             const sw_tiled_chunk *chunk, int pass, uint32_t *passes)
{
    batch cells = {.layer = layer};
    for (uint32_t row = 0; chunk->columns > 0 && row < chunk->rows; row++) {
        for (uint32_t column = 0; column < chunk->columns; column += BATCH) {
            const uint32_t *gids = chunk->gids + (size_t)row * chunk->columns + column;
            cells.first =
                (sw_cell){chunk->first.column + (int32_t)column, chunk->first.row + (int32_t)row};
            cells.count = chunk->columns - column < BATCH ? chunk->columns - column : BATCH;
            sw_result result = build_batch(b, &cells, gids, pass, passes);
            if (result != SW_OK) {
                sw_cell cell = cell_in(&cells, cells.at);
                return sw_fail(result, "layer \"%.60s\", cell (%d, %d), gid %u: %s", layer->name,
                               cell.column, cell.row, gids[cells.at] & SW_TILED_GID_MASK,
                               sw_last_error());
            }
        }
    }
    return SW_OK;
}

sw_result swi_build_cells(swi_builder *builder)
{
    uint32_t passes = 1U << SWI_SOLID_PASS;
    for (int pass = 0; pass < SWI_PASS_COUNT; pass++) {
        for (uint32_t i = 0; (passes >> pass & 1) && i < builder->map->layers.count; i++) {
            const sw_tiled_layer *layer = SW_AT(sw_tiled_layer, builder->map->layers, i);
            for (uint32_t c = 0; c < layer->chunks.count; c++) {
                const sw_tiled_chunk *chunk = SW_AT(sw_tiled_chunk, layer->chunks, c);
                SWI_TRY(build_chunk(builder, layer, chunk, pass, &passes));
            }
        }
    }
    return SW_OK;
}

static sw_result add_spawn_cell(swi_builder *b, const sw_tiled_layer *layer, sw_cell cell,
                                uint32_t gid)
{
    const swi_tile_use *found;
    SWI_TRY(find_use(b, layer, gid, &found));
    if (found->role != SW_TILED_SPAWN) {
        return SW_OK;
    }
    sw_tiled_part part = {.layer = layer, .role = SW_TILED_SPAWN, .gid = gid};
    part.shapes.stride = sizeof(sw_shape_id);
    part.areas.stride = sizeof(sw_trigger_area);
    part.position = cell_in_world(b, layer, cell);
    part.bounds = swg_aabb_shift(cell_bounds(b, 1), part.position);
    return SWI_APPEND(&b->scratch.heap, b->result->parts, part);
}

sw_result swi_add_spawn_cells(swi_builder *builder, const sw_tiled_layer *layer)
{
    for (uint32_t c = 0; builder->found_spawn_cell && c < layer->chunks.count; c++) {
        const sw_tiled_chunk *chunk = SW_AT(sw_tiled_chunk, layer->chunks, c);
        for (size_t i = 0; i < (size_t)chunk->columns * chunk->rows; i++) {
            sw_cell cell = {chunk->first.column + (int32_t)(i % chunk->columns),
                            chunk->first.row + (int32_t)(i / chunk->columns)};
            if (chunk->gids[i] & SW_TILED_GID_MASK) {
                SWI_TRY(add_spawn_cell(builder, layer, cell, chunk->gids[i]));
            }
        }
    }
    return SW_OK;
}
