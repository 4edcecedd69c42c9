// Building tile layers.
//
// What a tile adds to a cell is a stamp. Equal stamps share a kind, whatever their picture, and
// stamps of one surface that land on one cell make a kind together, so that layers merge into one
// outline. What cannot join a cell goes to a further plane.
#include "assets/tiled/builder.h"
#include "geometry/vec.h"

enum {
    BATCH = 256,     // Cells of a row that are set at once.
    MAX_OVERHANG = 8 // In cells. A larger tile would slow every look-up, and becomes plain shapes.
};

// In this order, so that a wall is never pushed off the first plane by what lies over it.
enum {
    SOLID_PASS,
    ONE_WAY_PASS,
    TRIGGER_PASS,
    PASS_COUNT
};

typedef struct swi_stamp {
    uint32_t id;
    sw_shape_def surface; // Its geometry is not used.
    sw_span geometries;   // About the cell's centre.
    sw_aabb bounds;
    bool is_full, is_loose;
} swi_stamp;

// What one layer makes of one gid.
typedef struct use {
    uint32_t role;
    const swi_stamp *stamps[PASS_COUNT];
} use;

// Some cells of a row, and the stamps that wait to go on them.
typedef struct batch {
    const sw_tiled_layer *layer;
    sw_cell first;
    uint32_t count;
    const swi_stamp *stamps[BATCH];
    uint32_t at; // The cell being worked on, for messages.
} batch;

// ---- Stamps ----

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001B3);
    }
    return hash;
}

static uint64_t surface_hash(const sw_shape_def *surface)
{
    uint64_t hash =
        hash_bytes(UINT64_C(0xCBF29CE484222325), &surface->flags, sizeof surface->flags);
    hash = hash_bytes(hash, &surface->user_data, sizeof surface->user_data);
    hash = hash_bytes(hash, &surface->filter, sizeof surface->filter);
    return hash_bytes(hash, &surface->material, sizeof surface->material);
}

static uint64_t stamp_hash(const swi_stamp *stamp)
{
    uint64_t hash = surface_hash(&stamp->surface);
    for (uint32_t i = 0; i < stamp->geometries.count; i++) {
        const sw_geometry *geometry = SW_AT(sw_geometry, stamp->geometries, i);
        hash = hash_bytes(hash, geometry, offsetof(sw_geometry, points));
        hash = hash_bytes(hash, geometry->points, geometry->point_count * sizeof(sw_vec2));
    }
    return hash;
}

static sw_aabb cell_bounds(const swi_builder *b, float cells)
{
    sw_vec2 half = {b->layout.size.x * b->def.scale.x * cells / 2,
                    b->layout.size.y * fabsf(b->def.scale.y) * cells / 2};
    return (sw_aabb){swg_neg(half), half};
}

static bool is_within(sw_aabb inner, sw_aabb outer)
{
    return inner.min.x >= outer.min.x && inner.min.y >= outer.min.y && inner.max.x <= outer.max.x &&
           inner.max.y <= outer.max.y;
}

// Gives the one stamp that has this content.
static sw_result intern(swi_builder *b, swi_stamp stamp, const swi_stamp **out)
{
    uint64_t hash = stamp_hash(&stamp);
    swi_stamp *known = swi_table_get(&b->stamps, hash);
    if (!known) {
        known = swi_arena_allocate(&b->scratch, 1, sizeof *known);
        if (!known) {
            return SW_ERR_MEMORY;
        }
        *known = stamp;
        known->id = b->stamp_count++;
        known->bounds = SWI_NO_BOUNDS;
        swi_bound_figures(stamp.geometries, sw_v2(0, 0), &known->bounds);
        known->is_loose = !b->layout.is_tile_map ||
                          !is_within(known->bounds, cell_bounds(b, 2 * MAX_OVERHANG + 1));
        SWI_TRY(swi_table_put(&b->scratch, &b->stamps, hash, known));
    }
    *out = known;
    return SW_OK;
}

static swi_easel cell_easel(swi_builder *b)
{
    swi_affine scale = swi_stretch((double)b->def.scale.x, (double)b->def.scale.y);
    return (swi_easel){&b->scratch, &b->layout, b->def.snap, true, scale, {0}};
}

// Leaves `*out` alone if the tile has nothing that is one-way, or nothing that is not.
static sw_result make_stamp(swi_builder *b, const sw_tiled_item *item, bool one_way,
                            const swi_stamp **out)
{
    swi_easel whole = cell_easel(b);
    SWI_TRY(swi_add_outline(&whole, b->layout.corners, b->layout.corner_count));
    swi_stamp full = {.surface = swi_item_shape(item, sw_box(1, 1), one_way), .is_full = true};
    full.geometries = swi_list_span(&whole.geometries);
    if (!swi_has_tile_figures(item->tile)) {
        return one_way == ((item->flags & SW_SHAPE_ONE_WAY) != 0) ? intern(b, full, out) : SW_OK;
    }
    swi_easel easel = cell_easel(b);
    SWI_TRY(swi_add_tile_figures(&easel, item, swi_tile_in_cell(&b->layout, item->gid), one_way));
    swi_stamp own = {.surface = full.surface, .geometries = swi_list_span(&easel.geometries)};
    own.is_full = stamp_hash(&own) == stamp_hash(&full);
    return own.geometries.count ? intern(b, own, out) : SW_OK;
}

static sw_result find_use(swi_builder *b, const sw_tiled_layer *layer, uint32_t gid,
                          const use **out)
{
    uint64_t key = (uint64_t)(layer - (const sw_tiled_layer *)b->map->layers.items) << 32 | gid;
    *out = swi_table_get(&b->uses, key);
    if (*out) {
        return SW_OK;
    }
    use *made = swi_arena_allocate(&b->scratch, 1, sizeof *made);
    if (!made) {
        return SW_ERR_MEMORY;
    }
    sw_tiled_item item = swi_choose(b, layer, NULL, gid);
    made->role = item.role;
    if (item.role == SW_TILED_SOLID) {
        SWI_TRY(make_stamp(b, &item, false, &made->stamps[SOLID_PASS]));
        SWI_TRY(make_stamp(b, &item, true, &made->stamps[ONE_WAY_PASS]));
    } else if (item.role == SW_TILED_TRIGGER) {
        SWI_TRY(make_stamp(b, &item, false, &made->stamps[TRIGGER_PASS]));
    }
    *out = made;
    return swi_table_put(&b->scratch, &b->uses, key, made);
}

// ---- Kinds ----

static bool covers(const swi_builder *b, const swi_stamp *big, const swi_stamp *small)
{
    bool square = b->map->stagger == SW_GRID_SQUARE;
    return big == small ||
           (big->is_full && (small->is_full || (square && is_within(small->bounds, big->bounds))));
}

// Both stamps in one; or NULL if their surfaces differ.
static sw_result combine(swi_builder *b, const swi_stamp *under, const swi_stamp *over,
                         const swi_stamp **out)
{
    *out = NULL;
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
    swi_list both = {.stride = sizeof(sw_geometry)};
    for (uint32_t i = 0; i < under->geometries.count; i++) {
        SWI_TRY(swi_list_add(&b->scratch, &both, sw_span_at(under->geometries, i)));
    }
    for (uint32_t i = 0; i < over->geometries.count; i++) {
        SWI_TRY(swi_list_add(&b->scratch, &both, sw_span_at(over->geometries, i)));
    }
    return intern(b, (swi_stamp){.surface = under->surface, .geometries = swi_list_span(&both)},
                  out);
}

static sw_result add_kind(swi_builder *b, swi_plane *plane, const swi_stamp *stamp, uint16_t *out)
{
    sw_tile_def def = sw_tile_def_default();
    def.flags = stamp->surface.flags;
    def.user_data = stamp->surface.user_data;
    def.filter = &stamp->surface.filter;
    def.material = &stamp->surface.material;
    def.geometries = stamp->is_full ? def.geometries : stamp->geometries;
    SWI_TRY(sw_tilemap_add_kind(b->world, plane->body, &def, out));
    return swi_list_add(&b->scratch, &plane->stamps, (const void *)&stamp);
}

// What a cell of kind `under` becomes with this stamp on it; 0 if it cannot take it.
static sw_result kind_with(swi_builder *b, swi_plane *plane, uint16_t under, const swi_stamp *stamp,
                           uint16_t *out)
{
    uint64_t key = (uint64_t)under << 32 | stamp->id;
    uint16_t *kind = swi_table_get(&plane->kinds, key);
    if (!kind) {
        kind = swi_arena_allocate(&b->scratch, 1, sizeof *kind);
        if (!kind) {
            return SW_ERR_MEMORY;
        }
        if (under == 0) {
            SWI_TRY(add_kind(b, plane, stamp, kind));
        } else {
            const swi_stamp *both;
            SWI_TRY(combine(b, ((const swi_stamp **)plane->stamps.items)[under - 1], stamp, &both));
            SWI_TRY(both ? kind_with(b, plane, 0, both, kind) : SW_OK);
        }
        SWI_TRY(swi_table_put(&b->scratch, &plane->kinds, key, kind));
    }
    *out = *kind;
    return SW_OK;
}

// ---- Cells ----

static sw_cell cell_in(const batch *cells, uint32_t index)
{
    return (sw_cell){cells->first.column + (int32_t)index, cells->first.row};
}

static sw_vec2 cell_in_world(const swi_builder *b, const sw_tiled_layer *layer, sw_cell cell)
{
    swi_affine frame = swi_cell_frame(&b->layout, cell);
    return swi_to_world(b, swi_apply(frame, (double)layer->offset.x, (double)layer->offset.y));
}

// Takes from the batch those stamps that the plane can hold, and counts the rest.
static sw_result stamp_plane(swi_builder *b, swi_plane *plane, batch *cells, uint32_t *left)
{
    uint16_t kinds[BATCH];
    uint32_t first = BATCH;
    uint32_t last = 0;
    for (cells->at = 0; cells->at < cells->count; cells->at++) {
        uint32_t i = cells->at;
        uint16_t kind = 0;
        kinds[i] = sw_tilemap_cell(b->world, plane->body, cell_in(cells, i));
        if (cells->stamps[i] && !cells->stamps[i]->is_loose) {
            SWI_TRY(kind_with(b, plane, kinds[i], cells->stamps[i], &kind));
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
    return sw_tilemap_set_cells(b->world, plane->body, cell_in(cells, first), last - first + 1, 1,
                                kinds + first);
}

// Full cells of a grid of parallelograms merge along their row.
static sw_result add_loose(swi_builder *b, const batch *cells, uint32_t run)
{
    const swi_plane *plane = b->planes.items;
    const swi_stamp *stamp = cells->stamps[cells->at];
    swi_affine to_body = swi_layer_to_body(b, cells->layer, plane->offset);
    swi_affine first = swi_then(swi_cell_frame(&b->layout, cell_in(cells, cells->at)), to_body);
    sw_shape_def def = stamp->surface;
    if (run > 1) {
        swi_affine last =
            swi_then(swi_cell_frame(&b->layout, cell_in(cells, cells->at + run - 1)), to_body);
        sw_vec2 corners[4];
        for (int i = 0; i < 4; i++) {
            sw_vec2 corner = b->layout.corners[i];
            corners[i] = swi_apply(i % 3 == 0 ? first : last, (double)corner.x, (double)corner.y);
        }
        def.geometry = sw_polygon(corners, 4);
        return sw_shape_create(b->world, plane->body, &def, NULL);
    }
    for (uint32_t i = 0; i < stamp->geometries.count; i++) {
        def.geometry = *SW_AT(sw_geometry, stamp->geometries, i);
        def.geometry.offset = swg_add(def.geometry.offset, swi_apply(first, 0, 0));
        SWI_TRY(sw_shape_create(b->world, plane->body, &def, NULL));
    }
    return SW_OK;
}

static sw_result place_loose(swi_builder *b, batch *cells)
{
    for (cells->at = 0; cells->at < cells->count;) {
        const swi_stamp *stamp = cells->stamps[cells->at];
        uint32_t run = 1;
        while (stamp && stamp->is_full && cells->at + run < cells->count &&
               cells->stamps[cells->at + run] == stamp) {
            run++;
        }
        SWI_TRY(stamp ? add_loose(b, cells, run) : SW_OK);
        cells->at += run;
    }
    return SW_OK;
}

static void grow_bounds(swi_builder *b, const batch *cells, uint32_t index)
{
    sw_vec2 center = cell_in_world(b, cells->layer, cell_in(cells, index));
    sw_aabb own = cells->stamps[index]->bounds;
    sw_aabb *bounds = &b->result->level.bounds;
    *bounds =
        swg_aabb_union(*bounds, (sw_aabb){swg_add(own.min, center), swg_add(own.max, center)});
}

static sw_result place_batch(swi_builder *b, batch *cells)
{
    uint32_t left = 0;
    for (uint32_t i = 0; i < cells->count; i++) {
        const swi_stamp *stamp = cells->stamps[i];
        left += stamp && !stamp->is_loose;
        // Two cells at each end of a run, since every other one may be staggered.
        bool is_inner = i >= 2 && i + 2 < cells->count && cells->stamps[i - 2] == stamp &&
                        cells->stamps[i + 2] == stamp;
        if (stamp && !is_inner) {
            grow_bounds(b, cells, i);
        }
    }
    for (uint32_t i = 0; left > 0 || b->planes.count == 0; i++) {
        if (i == b->planes.count) {
            SWI_TRY(swi_add_plane(b, cells->layer->offset));
        }
        swi_plane *plane = (swi_plane *)b->planes.items + i;
        if (swg_equal(plane->offset, cells->layer->offset)) {
            SWI_TRY(stamp_plane(b, plane, cells, &left));
        }
    }
    return place_loose(b, cells);
}

// Notes in `*passes` every pass that these cells take part in.
static sw_result build_batch(swi_builder *b, batch *cells, const uint32_t *gids, int pass,
                             uint32_t *passes)
{
    bool any = false;
    const use *found = NULL;
    for (cells->at = 0; cells->at < cells->count; cells->at++) {
        uint32_t i = cells->at;
        if (!(gids[i] & SW_TILED_GID_MASK)) {
            found = NULL;
        } else if (!found || gids[i] != gids[i - 1]) {
            SWI_TRY(find_use(b, cells->layer, gids[i], &found));
            for (int other = 0; other < PASS_COUNT; other++) {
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
    uint32_t passes = 1U << SOLID_PASS;
    for (int pass = 0; pass < PASS_COUNT; pass++) {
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

static sw_result report_cell(swi_builder *b, const sw_tiled_layer *layer, sw_cell cell,
                             uint32_t gid)
{
    const use *found;
    SWI_TRY(find_use(b, layer, gid, &found));
    if (found->role != SW_TILED_SPAWN) {
        return SW_OK;
    }
    sw_tiled_part part = {.layer = layer, .role = SW_TILED_SPAWN, .gid = gid};
    sw_aabb box = cell_bounds(b, 1);
    part.shapes.stride = sizeof(sw_shape_id);
    part.position = cell_in_world(b, layer, cell);
    part.bounds = (sw_aabb){swg_add(box.min, part.position), swg_add(box.max, part.position)};
    return swi_list_add(&b->result->arena, &b->parts, &part);
}

sw_result swi_report_cells(swi_builder *builder, const sw_tiled_layer *layer)
{
    for (uint32_t c = 0; builder->found_spawn && c < layer->chunks.count; c++) {
        const sw_tiled_chunk *chunk = SW_AT(sw_tiled_chunk, layer->chunks, c);
        for (size_t i = 0; i < (size_t)chunk->columns * chunk->rows; i++) {
            sw_cell cell = {chunk->first.column + (int32_t)(i % chunk->columns),
                            chunk->first.row + (int32_t)(i / chunk->columns)};
            if (chunk->gids[i] & SW_TILED_GID_MASK) {
                SWI_TRY(report_cell(builder, layer, cell, chunk->gids[i]));
            }
        }
    }
    return SW_OK;
}
