// The sparse store of a map's cells: a hash table of chunks, each a plain array.
#include "tilemap/cells.h"

#include "world/dirty.h"

#include <string.h>

// A map's hash is the sum, over its cells, of the kind times this odd number. So a change costs
// nothing in the rest of the map, and the order of changes does not matter. The multipliers are
// SplitMix64's (Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators", 2014).
static uint64_t cell_weight(sw_cell cell)
{
    uint64_t mixed = swi_key((uint32_t)cell.row, (uint32_t)cell.column) + 1;
    mixed *= UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ mixed >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
    return (mixed ^ mixed >> 32) | 1;
}

// The caller's kinds, and the block that they cover.
typedef struct source {
    swi_block block;
    const uint16_t *kinds;
    size_t columns;
    bool tells_triggers;
} source;

static uint16_t given_kind(const source *given, sw_cell cell)
{
    return given->kinds[(size_t)(cell.row - given->block.min[1]) * given->columns +
                        (size_t)(cell.column - given->block.min[0])];
}

static bool fills_any(const source *given, sw_cell at)
{
    swi_block cells = swi_block_intersect(given->block, swi_cells_of_chunk(at));
    SWI_EACH_CELL (cells, cell) {
        if (given_kind(given, cell)) {
            return true;
        }
    }
    return false;
}

static swi_chunk *add_chunk(swi_tilemap *map, sw_cell at)
{
    swi_map_put(&map->chunk_index, swi_chunk_key(at), map->chunks.count);
    SWI_PUSH(map->chunks, (swi_chunk){.at = at});
    return &map->chunks.items[map->chunks.count - 1];
}

static void remove_chunk(swi_tilemap *map, swi_chunk *chunk)
{
    swi_map_remove(&map->chunk_index, swi_chunk_key(chunk->at));
    swi_chunk *last = &map->chunks.items[--map->chunks.count];
    swi_page_invalidate(map, map->chunks.count);
    if (chunk != last) {
        *chunk = *last;
        swi_map_put(&map->chunk_index, swi_chunk_key(chunk->at),
                    (uint32_t)(chunk - map->chunks.items));
    }
}

static void dirty_overlaps(sw_world *world, const swi_kind *kind)
{
    if (kind) {
        swi_dirty_shape_overlaps(world, kind->shape);
    }
}

// Returns the block round the cells that changed.
static swi_block store_in_chunk(sw_world *world, swi_tilemap *map, source given, swi_chunk *chunk)
{
    swi_block cells = swi_block_intersect(given.block, swi_cells_of_chunk(chunk->at));
    swi_block changed = SWI_NO_CELLS;
    uint32_t filled = chunk->filled;
    uint64_t hash = 0;
    SWI_EACH_CELL (cells, cell) {
        uint16_t had = chunk->kinds[swi_chunk_slot(cell)], kind = given_kind(&given, cell);
        if (had == kind) {
            continue;
        }
        if (given.tells_triggers) {
            dirty_overlaps(world, swi_kind_at(map, had));
            dirty_overlaps(world, swi_kind_at(map, kind));
        }
        chunk->kinds[swi_chunk_slot(cell)] = kind;
        filled = filled + (kind != 0) - (had != 0);
        hash += cell_weight(cell) * ((uint64_t)kind - had);
        changed = swi_block_union(changed, swi_block_of(cell));
        // Rows only rise, so this lets the compiler drop that part of the union.
        changed.max[1] = cell.row;
    }
    assert(filled <= SWI_CHUNK_CELLS);
    if (!swi_block_is_empty(changed)) {
        swi_page_invalidate(map, (uint32_t)(chunk - map->chunks.items));
    }
    chunk->filled = filled;
    map->cells_hash += hash;
    return changed;
}

sw_result swi_cells_store(sw_world *world, swi_tilemap *map, swi_block block, const uint16_t *kinds,
                          bool is_edit, swi_block *changed)
{
    // Room is made first, so that a failure changes nothing.
    source given = {block, kinds, (size_t)swi_block_length(block, 0),
                    is_edit && swi_trigger_count(world) > 0};
    swi_block chunks = swi_chunks_over(block);
    size_t needed = map->chunks.count;
    SWI_EACH_CELL (chunks, at) {
        needed += !swi_chunk_find(map, at) && fills_any(&given, at);
    }
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), map->chunks, needed));
    SWI_TRY(swi_map_reserve(SWI_HEAP(world), &map->chunk_index, needed));

    *changed = SWI_NO_CELLS;
    SWI_EACH_CELL (chunks, at) {
        uint32_t index = swi_map_get(&map->chunk_index, swi_chunk_key(at));
        if (index == SWI_NONE && !fills_any(&given, at)) {
            continue;
        }
        swi_chunk *chunk = index == SWI_NONE ? add_chunk(map, at) : &map->chunks.items[index];
        *changed = swi_block_union(*changed, store_in_chunk(world, map, given, chunk));
        if (chunk->filled == 0) {
            remove_chunk(map, chunk);
        }
    }
    // A cell that was cleared is inside these bounds already.
    map->occupied = swi_block_union(map->occupied, *changed);
    return SW_OK;
}

void swi_chunk_plane(const swi_chunk *chunk, uint16_t bits, uint16_t out[SWI_CHUNK])
{
    uint16_t plane[SWI_CHUNK] = {0};
    for (int row = 0; row < SWI_CHUNK; row++) {
        uint16_t of_row = (uint16_t)(1U << row);
#pragma GCC unroll 1 // Unrolled, it would not become vector code.
        for (int column = 0; column < SWI_CHUNK; column++) {
            plane[column] |= (uint16_t)(chunk->kinds[row * SWI_CHUNK + column] & bits) ? of_row : 0;
        }
    }
    memcpy(out, plane, sizeof plane);
}

swi_block swi_filled_cells(const swi_chunk *chunk)
{
    swi_block cells = swi_cells_of_chunk(chunk->at);
    if (chunk->filled == SWI_CHUNK_CELLS) {
        return cells;
    }
    uint16_t plane[SWI_CHUNK];
    swi_chunk_plane(chunk, UINT16_MAX, plane);
    uint32_t columns = 0, rows = 0;
    for (int column = 0; column < SWI_CHUNK; column++) {
        columns |= (uint32_t)(plane[column] != 0) << column;
        rows |= plane[column];
    }
    assert(columns && rows);
    return (swi_block){
        {cells.min[0] + __builtin_ctz(columns), cells.min[1] + __builtin_ctz(rows)},
        {cells.min[0] + 31 - __builtin_clz(columns), cells.min[1] + 31 - __builtin_clz(rows)}};
}

void swi_chunks_in(const swi_tilemap *map, swi_block chunks, swi_chunk_fn *visit, void *context)
{
    if (swi_block_area(chunks) > map->chunks.count) {
        for (uint32_t i = 0; i < map->chunks.count; i++) {
            if (swi_block_holds(chunks, map->chunks.items[i].at)) {
                visit(context, &map->chunks.items[i]);
            }
        }
        return;
    }
    SWI_EACH_CELL (chunks, at) {
        const swi_chunk *chunk = swi_chunk_find(map, at);
        if (chunk) {
            visit(context, chunk);
        }
    }
}

bool swi_tilemap_bounds(const sw_world *world, uint32_t body, sw_aabb *out)
{
    const swi_tilemap *map = swi_tilemap_of(world, body);
    if (!map || swi_block_is_empty(map->occupied)) {
        return false;
    }
    *out = swi_box_to_world(swi_tilemap_pose(world, map), swi_cells_bounds(map, map->occupied));
    return true;
}
