// The public tile map calls, and their replay.
#include "schema/fields.h"
#include "tilemap/chunks.h"
#include "tilemap/index.h"
#include "tilemap/packing.h"
#include "tilemap/store.h"
#include "world/call.h"
#include "world/radius.h"
#include "world/shape.h"

enum {
    // Past this many edits between steps, sleepers are looked for all over the map at once.
    MAX_WAKE_BLOCKS = 1024
};

void sw_tile_def_init(sw_tile_def *def, size_t size)
{
    swi_init_struct(def, size, &(sw_tile_def){0}, sizeof *def);
}

static sw_result find_map(const sw_world *world, sw_body_id id, swi_tilemap **out)
{
    uint32_t body;
    SWI_TRY(swi_find_body(world, id, &body));
    *out = swi_tilemap_of(world, body);
    if (!*out) {
        sw_fail(SW_ERR_HANDLE, "the body has no tile map; give it one with sw_tilemap_create()");
        return SW_ERR_HANDLE;
    }
    return SW_OK;
}

// For the calls that return no error. NULL if there is no such world, body or map.
static const swi_tilemap *peek_map(const sw_world *world, sw_body_id id)
{
    return world ? swi_tilemap_of(world, swi_body_index(world, id)) : NULL;
}

// ---- Maps ----

static sw_result create(sw_world *world, sw_body_id id, const sw_tilemap_def *given)
{
    uint32_t body;
    sw_tilemap_def def = sw_tilemap_def_default(sw_v2(0, 0));
    SWI_TRY(swi_find_body(world, id, &body));
    SWI_TRY(swi_schema_accept(&swi_tilemap_schema, given, &def));
    SWI_TRY(swi_check_tilemap_def(world, &def));
    if (!swi_is_static(world, body)) {
        return sw_fail(SW_ERR_INVALID, "a tile map needs a static body; this one moves");
    }
    if (swi_tilemap_of(world, body)) {
        return sw_fail(SW_ERR_STATE, "the body has a tile map already; use another body");
    }
    SWI_TRY(swi_tilemap_add(world, body, &def));
    swi_writer *calls = swi_record_on(world, SWI_OP_TILEMAP_CREATE, id.bits);
    if (calls) {
        swi_schema_put(calls, &swi_tilemap_schema, &def);
    }
    return SW_OK;
}

sw_result sw_tilemap_create(sw_world *world, sw_body_id body, const sw_tilemap_def *def)
{
    SWI_RETURN_CALL(world, create(world, body, def));
}

bool sw_tilemap_exists(const sw_world *world, sw_body_id body)
{
    return peek_map(world, body) != NULL;
}

sw_result sw_tilemap_get(const sw_world *world, sw_body_id map, sw_tilemap_def *out)
{
    swi_tilemap *found;
    SWI_TRY(swi_check_world(world));
    SWI_TRY(find_map(world, map, &found));
    return swi_write_struct("sw_tilemap_def", out, &found->def, sizeof found->def);
}

sw_result sw_tilemap_get_info(const sw_world *world, sw_body_id map, sw_tilemap_info *out,
                              size_t out_size)
{
    swi_tilemap *found;
    SWI_TRY(swi_check_world(world));
    SWI_TRY(find_map(world, map, &found));
    sw_tilemap_info info = {.kinds = found->kinds.count, .built_chunks = found->built.count};
    swi_block bounds = SWI_NO_CELLS;
    for (uint32_t i = 0; i < found->chunks.count; i++) {
        info.cells += found->chunks.items[i].filled;
        bounds = swi_block_union(bounds, swi_filled_cells(&found->chunks.items[i]));
    }
    if (found->chunks.count) {
        info.min = (sw_cell){bounds.min[0], bounds.min[1]};
        info.max = (sw_cell){bounds.max[0], bounds.max[1]};
    }
    for (uint32_t i = 0; i < found->built.count; i++) {
        info.pieces += found->built.items[i].pieces.count;
    }
    return swi_write_sized(out, out_size, &info, sizeof info);
}

// ---- Kinds ----

static sw_shape_def shape_for(const swi_tilemap *map, const sw_tile_def *def)
{
    sw_shape_def shape = sw_shape_def_default(
        sw_geometry_make(SW_GEOMETRY_TILES, 0, sw_v2(0, 0), sw_v2(0, 0), NULL, 0));
    shape.flags = def->flags;
    shape.user_data = def->user_data;
    shape.filter = def->filter ? *def->filter : map->def.filter;
    shape.material = def->material ? *def->material : map->def.material;
    shape.one_way_up = def->one_way_up;
    return shape;
}

static sw_result make_kind(sw_world *world, swi_tilemap *map, sw_span geometries,
                           const sw_shape_def *shape, swi_kind *out)
{
    for (uint32_t i = 0; i < geometries.count; i++) {
        SWI_TRY(swi_check_radius(world, SW_AT(sw_geometry, geometries, i)));
    }
    SWI_TRY(swi_kind_make(world, map, geometries, out));
    if (!(shape->flags & SW_SHAPE_TRIGGER)) {
        uint64_t needs = swi_kind_needs(map, out, swi_capabilities(world));
        SWI_TRY(swi_require(world, needs, "this tile kind"));
    }
    return swi_shape_add(world, map->body, shape, &out->shape);
}

static sw_result add_kind(sw_world *world, sw_body_id id, const sw_tile_def *given, uint16_t *out)
{
    swi_tilemap *map;
    sw_tile_def def = sw_tile_def_default();
    SWI_TRY(find_map(world, id, &map));
    if (given) {
        SWI_TRY(swi_read_struct("sw_tile_def", given, &def, SWI_TILE_DEF_V1, sizeof def));
    }
    SWI_TRY(swi_check_span("geometries", def.geometries, sizeof(sw_geometry)));
    sw_shape_def shape = shape_for(map, &def);
    SWI_TRY(swi_check_shape_def(world, &shape));

    const swi_tilemap before = *map;
    swi_kind kind;
    sw_result result = make_kind(world, map, def.geometries, &shape, &kind);
    if (result != SW_OK) {
        map->parts.count = before.parts.count;
        map->given_bytes.count = before.given_bytes.count;
        map->extent = before.extent;
        return result;
    }
    SWI_PUSH(map->kinds, kind);
    swi_map_index_update(world, map);
    swi_writer *calls = swi_record_on(world, SWI_OP_TILEMAP_ADD_KIND, id.bits);
    if (calls) {
        swi_put_shape_def(calls, &shape);
        swi_put_geometries(calls, map, &kind);
    }
    if (out) {
        *out = (uint16_t)map->kinds.count;
    }
    return SW_OK;
}

sw_result sw_tilemap_add_kind(sw_world *world, sw_body_id map, const sw_tile_def *def,
                              uint16_t *out)
{
    if (out) {
        *out = 0;
    }
    SWI_RETURN_CALL(world, add_kind(world, map, def, out));
}

sw_shape_id sw_tilemap_kind_shape(const sw_world *world, sw_body_id map, uint16_t kind)
{
    const swi_tilemap *found = peek_map(world, map);
    if (!found || kind == 0 || kind > found->kinds.count) {
        return (sw_shape_id){0};
    }
    return swi_shape_id(world, swi_kind_at(found, kind)->shape);
}

// ---- Cells ----

static sw_result check_cells(sw_cell first, uint32_t columns, uint32_t rows)
{
    if (swi_min_int(first.column, first.row) < -SW_TILEMAP_MAX_CELL ||
        (int64_t)first.column + columns > SW_TILEMAP_MAX_CELL ||
        (int64_t)first.row + rows > SW_TILEMAP_MAX_CELL) {
        return sw_fail(SW_ERR_LIMIT,
                       "%u by %u cells from (%d, %d) leave the map; columns and rows run from %d "
                       "to %d",
                       columns, rows, first.column, first.row, -SW_TILEMAP_MAX_CELL,
                       SW_TILEMAP_MAX_CELL - 1);
    }
    return SW_OK;
}

static sw_result check_kinds(const swi_tilemap *map, swi_block block, const uint16_t *kinds,
                             bool *fills)
{
    SWI_TRY(swi_check_pointer("kinds", kinds));
    SWI_EACH_CELL (block, cell) {
        uint16_t kind = *kinds++;
        if (kind > map->kinds.count) {
            return sw_fail(SW_ERR_INVALID,
                           "cell (%d, %d) is given kind %u, but the map has %u; add it with "
                           "sw_tilemap_add_kind()",
                           cell.column, cell.row, kind, map->kinds.count);
        }
        *fills |= kind != 0;
    }
    return SW_OK;
}

static void note_filled(swi_tilemap *map, swi_block cells)
{
    if (map->wake_blocks.count >= MAX_WAKE_BLOCKS) {
        map->wake_everywhere = true;
    } else if (!swi_block_is_empty(cells)) {
        SWI_PUSH(map->wake_blocks, cells);
    }
}

// Once the list is full, its last block grows to hold the rest.
static void note_cleared(swi_tilemap *map, swi_block cells)
{
    swi_blocks *list = &map->cleared_blocks;
    if (swi_block_is_empty(cells)) {
        return;
    }
    if (list->count >= MAX_WAKE_BLOCKS) {
        cells = swi_block_union(cells, list->items[--list->count]);
    }
    SWI_PUSH(*list, cells);
}

static sw_result set_cells(sw_world *world, sw_body_id id, sw_cell first, uint32_t columns,
                           uint32_t rows, const uint16_t *kinds)
{
    swi_tilemap *map;
    SWI_TRY(find_map(world, id, &map));
    SWI_TRY(check_cells(first, columns, rows));
    if (columns == 0 || rows == 0) {
        return SW_OK;
    }
    swi_block block = {{first.column, first.row},
                       {first.column + (int32_t)columns - 1, first.row + (int32_t)rows - 1}};
    bool fills = false;
    SWI_TRY(check_kinds(map, block, kinds, &fills));
    bool may_wake = swi_sleeper_count(world) > 0;
    if (may_wake) {
        swi_blocks *list = fills ? &map->wake_blocks : &map->cleared_blocks;
        SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), *list, 1));
    }
    swi_block changed;
    int64_t area = swi_block_area(map->occupied);
    SWI_TRY(swi_cells_store(world, map, block, kinds, true, &changed));
    if (swi_block_area(map->occupied) != area) {
        swi_map_index_update(world, map);
    }
    swi_built_invalidate(map, changed);
    if (fills) {
        swi_dirty_tiles(world, true);
    }
    if (may_wake) {
        (fills ? note_filled : note_cleared)(map, changed);
    }
    swi_writer *calls = swi_record_on(world, SWI_OP_TILEMAP_SET_CELLS, id.bits);
    if (calls) {
        swi_put_cell(calls, first);
        swi_put_u32(calls, columns);
        swi_put_u32(calls, rows);
        swi_put_kinds(calls, kinds, (size_t)columns * rows);
    }
    return SW_OK;
}

sw_result sw_tilemap_set_cells(sw_world *world, sw_body_id map, sw_cell first, uint32_t columns,
                               uint32_t rows, const uint16_t *kinds)
{
    SWI_RETURN_CALL(world, set_cells(world, map, first, columns, rows, kinds));
}

sw_result sw_tilemap_set_cell(sw_world *world, sw_body_id map, sw_cell cell, uint16_t kind)
{
    return sw_tilemap_set_cells(world, map, cell, 1, 1, &kind);
}

uint16_t sw_tilemap_cell(const sw_world *world, sw_body_id map, sw_cell cell)
{
    const swi_tilemap *found = peek_map(world, map);
    if (!found || !swi_block_holds(found->occupied, cell)) {
        return 0;
    }
    return (uint16_t)swi_cursor_kind(found, &(swi_cursor){0}, cell);
}

static sw_result cell_at(const sw_world *world, sw_body_id id, sw_vec2 point, sw_cell *out)
{
    swi_tilemap *map;
    SWI_TRY(find_map(world, id, &map));
    SWI_TRY(swi_check_pointer("out", out));
    SWI_TRY(swi_check_vec2("point", point, SWG_ENDLESS));
    sw_cell cell;
    if (!swi_grid_cell_at(map, local_point(swi_tilemap_pose(world, map), point), &cell)) {
        return sw_fail(SW_ERR_LIMIT, "(%g, %g) is over %d cells from the map's origin",
                       (double)point.x, (double)point.y, SW_TILEMAP_MAX_CELL);
    }
    *out = cell;
    return SW_OK;
}

sw_result sw_tilemap_cell_at(const sw_world *world, sw_body_id map, sw_vec2 point, sw_cell *out)
{
    SWI_RETURN_CALL(world, cell_at(world, map, point, out));
}

static sw_result cell_center(const sw_world *world, sw_body_id id, sw_cell cell, sw_vec2 *out)
{
    swi_tilemap *map;
    SWI_TRY(find_map(world, id, &map));
    SWI_TRY(swi_check_pointer("out", out));
    SWI_TRY(check_cells(cell, 1, 1));
    sw_vec2 center = swi_point_plus(swi_grid_center(map, cell), sw_v2(0, 0));
    *out = swg_to_world(swi_tilemap_pose(world, map), center);
    return SW_OK;
}

sw_result sw_tilemap_cell_center(const sw_world *world, sw_body_id map, sw_cell cell, sw_vec2 *out)
{
    SWI_RETURN_CALL(world, cell_center(world, map, cell, out));
}

// ---- Replay ----

static sw_result replay_add_kind(sw_world *world, sw_body_id map, swi_reader *reader,
                                 swi_geometries *geometries)
{
    sw_shape_def shape;
    SWI_TRY(swi_get_shape_def(reader, SWI_HEAP(world), &geometries->points, &shape));
    SWI_TRY(swi_get_geometries(reader, SWI_HEAP(world), geometries));
    sw_tile_def def = {
        .struct_size = sizeof def,
        .flags = shape.flags,
        .user_data = shape.user_data,
        .geometries = SW_SPAN(geometries->all.items, geometries->all.count),
        .filter = &shape.filter,
        .material = &shape.material,
        .one_way_up = shape.one_way_up,
    };
    return add_kind(world, map, &def, NULL);
}

static sw_result replay_set_cells(sw_world *world, sw_body_id map, swi_reader *reader)
{
    sw_cell first = swi_get_cell(reader);
    uint32_t columns = swi_get_u32(reader);
    uint32_t rows = swi_get_u32(reader);
    uint64_t count = (uint64_t)columns * rows;
    swi_expect(reader, count > 0 && count <= (reader->size - reader->at) / sizeof(uint16_t));
    SWI_TRY(swi_reader_result(reader, "a recorded change of cells"));

    size_t size = (size_t)count * sizeof(uint16_t);
    uint16_t *kinds = swi_allocate(SWI_HEAP(world), size);
    if (!kinds) {
        swi_get_bytes(reader, size);
        return SW_ERR_MEMORY;
    }
    swi_get_kinds(reader, kinds, (size_t)count);
    sw_result result = set_cells(world, map, first, columns, rows, kinds);
    swi_release(SWI_HEAP(world), kinds, size);
    return result;
}

sw_result swi_tilemaps_replay(sw_world *world, uint32_t op, swi_reader *reader)
{
    sw_body_id map = {swi_get_u64(reader)};
    if (op == SWI_OP_TILEMAP_CREATE) {
        sw_tilemap_def def;
        swi_schema_get(reader, &swi_tilemap_schema, &def);
        SWI_TRY(swi_reader_result(reader, "a recorded tile map"));
        return create(world, map, &def);
    }
    if (op == SWI_OP_TILEMAP_ADD_KIND) {
        swi_geometries geometries = {0};
        sw_result result = replay_add_kind(world, map, reader, &geometries);
        swi_geometries_free(SWI_HEAP(world), &geometries);
        return result;
    }
    swi_expect(reader, op == SWI_OP_TILEMAP_SET_CELLS);
    return replay_set_cells(world, map, reader);
}
