// The module of tile maps: adding and freeing maps, and their saves, snapshots and checks.
#include "tilemap/store.h"

#include "schema/fields.h"
#include "tilemap/chunks.h"
#include "tilemap/index.h"
#include "tilemap/packing.h"
#include "tilemap/pages.h"
#include "world/body.h"
#include "world/id_pool.h"
#include "world/restore.h"

#include <string.h>

// Stored in place of the one kind that fills a chunk, if its cells differ. They then follow.
#define MIXED_CHUNK SWI_NONE

enum {
    // A map may have millions of cells, so one validation reads those of at most this many chunks.
    // Which they are moves on with every step.
    VALIDATED_CHUNKS = 16
};

sw_result swi_tilemap_add(sw_world *world, uint32_t body, const sw_tilemap_def *def)
{
    SWI_TRY(swi_tilemaps_prepare(world));
    swi_tilemaps *all = world->tilemaps;
    assert(swi_is_static(world, body) && !swi_is_tilemap(world, body));
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), all->maps, 1));
    SWI_TRY(swi_forest_reserve(SWI_HEAP(world), &all->index, all->maps.capacity));
    swi_body_set_role(world, body, SWI_BODY_TILEMAP, all->maps.count);

    swi_tilemap *map = &all->maps.items[all->maps.count++];
    *map = (swi_tilemap){.body = body, .occupied = SWI_NO_CELLS};
    swi_grid_init(map, def, world->meter);
    map->placement = swi_placement_of(world, map);
    return SW_OK;
}

static void free_map(const sw_allocator *heap, swi_tilemap *map)
{
    for (uint32_t i = 0; i < map->built.count; i++) {
        SWI_FREE(heap, map->built.items[i].pieces);
    }
    SWI_FREE(heap, map->built);
    SWI_FREE(heap, map->kinds);
    SWI_FREE(heap, map->parts);
    SWI_FREE(heap, map->given_bytes);
    SWI_FREE(heap, map->chunks);
    SWI_FREE(heap, map->wake_blocks);
    SWI_FREE(heap, map->cleared_blocks);
    swi_pages_free(heap, map);
    swi_map_free(heap, &map->chunk_index);
    swi_map_free(heap, &map->built_index);
}

void swi_tilemap_forget(sw_world *world, uint32_t body)
{
    swi_tilemap *map = swi_tilemap_of(world, body);
    if (!map) {
        return;
    }
    // The last map moves into its place.
    free_map(SWI_HEAP(world), map);
    *map = world->tilemaps->maps.items[--world->tilemaps->maps.count];
    swi_body_set_role(world, map->body, SWI_BODY_TILEMAP, swi_body_at(world, body)->role);
    swi_body_set_role(world, body, 0, SWI_NONE);
    swi_forest_remove(&world->tilemaps->index, world->tilemaps->maps.count);
    swi_forest_commit(&world->tilemaps->index);
    swi_tilemap_moved(world, map->body);
}

static void release(sw_world *world)
{
    swi_tilemaps *all = world->tilemaps;
    if (!all) {
        return;
    }
    const sw_allocator *heap = SWI_HEAP(world);
    for (uint32_t i = 0; i < all->maps.count; i++) {
        free_map(heap, &all->maps.items[i]);
    }
    SWI_FREE(heap, all->maps);
    SWI_FREE(heap, all->planned);
    SWI_FREE(heap, all->awake_bodies);
    SWI_FREE(heap, all->neighbors);
    SWI_FREE(heap, all->keys);
    swi_forest_free(heap, &all->index);
    swi_map_free(heap, &all->planned_index);
    swi_release(heap, all, sizeof *all);
    world->tilemaps = NULL;
}

// ---- Writing ----

static void put_chunk(swi_writer *writer, const swi_chunk *chunk)
{
    // All are equal if each equals the next.
    bool uniform =
        memcmp(chunk->kinds, chunk->kinds + 1, sizeof chunk->kinds - sizeof(uint16_t)) == 0;
    swi_put_cell(writer, chunk->at);
    swi_put_u32(writer, uniform ? chunk->kinds[0] : MIXED_CHUNK);
    if (!uniform) {
        swi_put_kinds(writer, chunk->kinds, SWI_CHUNK_CELLS);
    }
}

// What only a snapshot holds. Its cells are with the pages.
static void put_exact_state(swi_writer *writer, const swi_tilemap *map)
{
    swi_put_u64(writer, map->cells_hash);
    swi_put_words(writer, &map->occupied, sizeof map->occupied);
    swi_put_words(writer, &map->placement, sizeof map->placement);
    swi_put_u32(writer, map->wake_everywhere);
    SWI_PUT_TABLE(writer, map->wake_blocks);
    SWI_PUT_TABLE(writer, map->cleared_blocks);
    swi_put_u32(writer, map->built.count);
    for (uint32_t i = 0; i < map->built.count; i++) {
        const swi_built *built = &map->built.items[i];
        swi_put_cell(writer, built->at);
        swi_put_u32(writer, built->needed_step);
        swi_put_u32(writer, built->dirty);
        SWI_PUT_TABLE(writer, built->pieces);
    }
}

static void write_maps(const sw_world *world, swi_writer *writer, bool exact)
{
    swi_put_u32(writer, swi_tilemap_count(world));
    for (uint32_t i = 0; i < swi_tilemap_count(world); i++) {
        const swi_tilemap *map = &world->tilemaps->maps.items[i];
        swi_put_u32(writer, map->body);
        swi_schema_put(writer, &swi_tilemap_schema, &map->def);
        swi_put_u32(writer, map->kinds.count);
        for (uint32_t k = 0; k < map->kinds.count; k++) {
            swi_put_u32(writer, map->kinds.items[k].shape);
            swi_put_geometries(writer, map, &map->kinds.items[k]);
        }
        swi_put_u32(writer, map->chunks.count);
        for (uint32_t c = 0; !exact && c < map->chunks.count; c++) {
            put_chunk(writer, &map->chunks.items[c]);
        }
        if (exact) {
            put_exact_state(writer, map);
        }
    }
}

// ---- Validating ----

static sw_result validate_chunk(const swi_tilemap *map, uint32_t index)
{
    const swi_chunk *chunk = &map->chunks.items[index];
    uint32_t filled = 0;
    for (uint32_t slot = 0; slot < SWI_CHUNK_CELLS; slot++) {
        SWI_VALIDATE(index, chunk->kinds[slot] <= map->kinds.count);
        filled += chunk->kinds[slot] != 0;
    }
    SWI_VALIDATE(index, filled > 0 && filled == chunk->filled);
    SWI_VALIDATE(index, swi_chunk_find(map, chunk->at) == chunk);
    swi_block bounds = swi_block_union(swi_filled_cells(chunk), map->occupied);
    SWI_VALIDATE(index, memcmp(&bounds, &map->occupied, sizeof bounds) == 0);
    return SW_OK;
}

// Adds each of its pieces' ids, plus one, to `*sum`.
static sw_result validate_built(const sw_world *world, const swi_tilemap *map, uint32_t index,
                                uint64_t *sum)
{
    const swi_built *built = &map->built.items[index];
    SWI_VALIDATE(index, swi_map_get(&map->built_index, swi_chunk_key(built->at)) == index);
    SWI_VALIDATE(index, built->dirty ? map->any_dirty
                                     : built->pieces.count == 0 || swi_pages_hold(map, built->at));
    for (uint32_t i = 0; i < built->pieces.count; i++) {
        uint32_t id = built->pieces.items[i];
        SWI_VALIDATE(id, id < swi_piece_slot_count(world));
        const swi_piece *piece = swi_piece_at(world, id);
        const uint32_t roles = SWI_ALIVE | SWI_PIECE_SIMULATED | SWI_PIECE_QUERIED;
        SWI_VALIDATE(id, (piece->flags & roles) == (SWI_ALIVE | SWI_PIECE_SIMULATED));
        SWI_VALIDATE(id, piece->body == map->body && swi_is_tile_kind(world, piece->shape));
        *sum += id + 1;
    }
    return SW_OK;
}

static sw_result validate_map(const sw_world *world, const swi_tilemap *map)
{
    uint32_t body = map->body, kinds = 0;
    SWI_VALIDATE(body, swi_is_live_body(world, body) && swi_is_static(world, body));
    SWI_VALIDATE(body, swi_tilemap_of(world, body) == map);
    // The kinds are the body's tile shapes, in order, and their pieces are the built chunks'. No
    // piece is in two chunks, so equal sums mean that none is in no chunk.
    uint64_t of_kinds = 0, of_chunks = 0;
    SWI_EACH_SHAPE (world, body, shape) {
        if (swi_is_tile_kind(world, shape)) {
            SWI_VALIDATE(shape, kinds < map->kinds.count && map->kinds.items[kinds].shape == shape);
            kinds++;
            SWI_EACH_PIECE (world, shape, piece) {
                of_kinds += piece + 1;
            }
        }
    }
    for (uint32_t i = 0; i < map->built.count; i++) {
        SWI_TRY(validate_built(world, map, i, &of_chunks));
    }
    SWI_VALIDATE(body, kinds == map->kinds.count && of_kinds == of_chunks);
    SWI_VALIDATE(body, map->built_index.count == map->built.count &&
                           map->chunk_index.count == map->chunks.count);
    uint32_t stride = map->chunks.count / VALIDATED_CHUNKS + 1;
    for (uint32_t i = (uint32_t)(world->step % stride); i < map->chunks.count; i += stride) {
        SWI_TRY(validate_chunk(map, i));
    }
    return SW_OK;
}

static sw_result validate_kinds_have_maps(const sw_world *world)
{
    if (swi_restore_borrows_shapes(world)) {
        // The kinds are then those of the outgoing world's maps, and no shape need be read.
        const sw_world *old = swi_outgoing(world);
        for (uint32_t i = 0; i < swi_tilemap_count(old); i++) {
            const swi_tilemap *map = &old->tilemaps->maps.items[i];
            SWI_VALIDATE(map->body, map->kinds.count == 0 || swi_is_tilemap(world, map->body));
        }
        return SW_OK;
    }
    for (uint32_t shape = 0; shape < swi_shape_slot_count(world); shape++) {
        SWI_VALIDATE(shape, !swi_is_live_shape(world, shape) || !swi_is_tile_kind(world, shape) ||
                                swi_is_tilemap(world, swi_shape_at(world, shape)->body));
    }
    return SW_OK;
}

// Reading ends with this too, so it trusts no shape or piece id that a map holds.
static sw_result validate_maps(const sw_world *world)
{
    for (uint32_t i = 0; i < swi_tilemap_count(world); i++) {
        SWI_TRY(validate_map(world, &world->tilemaps->maps.items[i]));
    }
    return validate_kinds_have_maps(world);
}

static sw_result validate_tilemaps(const sw_world *world)
{
    uint32_t maps = 0;
    for (uint32_t body = 0; body < swi_body_slot_count(world); body++) {
        maps += swi_is_tilemap(world, body);
    }
    SWI_VALIDATE(0, maps == swi_tilemap_count(world));
    SWI_TRY(validate_maps(world));
    if (maps > 0) {
        SWI_TRY(swi_forest_validate(&world->tilemaps->index));
    }
    for (uint32_t i = 0; i < maps; i++) {
        SWI_VALIDATE(i, swi_map_index_is_current(world, &world->tilemaps->maps.items[i]));
        SWI_TRY(swi_pages_validate(world, &world->tilemaps->maps.items[i]));
    }
    return SW_OK;
}

// ---- Reading ----

typedef struct loader {
    sw_world *world;
    swi_reader *reader;
    swi_geometries geometries;
    swi_marks pieces; // Those that some built chunk has claimed.
} loader;

static sw_result expect(const loader *l, bool holds)
{
    swi_expect(l->reader, holds);
    return swi_reader_result(l->reader, "a tile map");
}

// A bad value in stored bytes is damage, not a caller's mistake.
static sw_result as_damage(sw_result result)
{
    bool bad_value = result == SW_ERR_INVALID || result == SW_ERR_LIMIT;
    return bad_value ? sw_fail(SW_ERR_FORMAT, "a tile map is damaged: %s", sw_last_error())
                     : result;
}

// In a restore, the outgoing world's map on the same body and with the same grid; or NULL.
static swi_tilemap *outgoing_map(const sw_world *world, const swi_tilemap *map)
{
    const sw_world *old = swi_outgoing(world);
    swi_tilemap *found =
        old && swi_is_live_body(old, map->body) ? swi_tilemap_of(old, map->body) : NULL;
    return found && found->def.grid == map->def.grid && found->def.hex_side == map->def.hex_side &&
                   swg_equal(found->def.cell_size, map->def.cell_size)
               ? found
               : NULL;
}

// Passes over the geometries of a kind, if they are just those of `kind`.
static bool skip_same_geometries(swi_reader *reader, const swi_tilemap *map, const swi_kind *kind)
{
    swi_reader ahead = *reader;
    const uint8_t *bytes = swi_get_bytes(&ahead, kind->given.count);
    bool is_same =
        bytes && memcmp(bytes, map->given_bytes.items + kind->given.first, kind->given.count) == 0;
    *reader = is_same ? ahead : *reader;
    return is_same;
}

static sw_result read_kind(loader *l, swi_tilemap *map, const swi_tilemap *old, swi_kind *out)
{
    const swi_kind *same =
        old && map->kinds.count < old->kinds.count ? &old->kinds.items[map->kinds.count] : NULL;
    if (same && skip_same_geometries(l->reader, old, same)) {
        return swi_kind_copy(l->world, map, old, same, out);
    }
    swi_restore_note_new_statics(l->world);
    SWI_TRY(swi_get_geometries(l->reader, SWI_HEAP(l->world), &l->geometries));
    sw_span geometries = SW_SPAN(l->geometries.all.items, l->geometries.all.count);
    return as_damage(swi_kind_make(l->world, map, geometries, out));
}

static sw_result read_kinds(loader *l, swi_tilemap *map, const swi_tilemap *old)
{
    uint32_t count = swi_get_count(l->reader, 2 * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t shape = swi_get_u32(l->reader);
        swi_kind kind;
        SWI_TRY(read_kind(l, map, old, &kind));
        kind.shape = shape;
        SWI_PUSH(map->kinds, kind);
    }
    return SW_OK;
}

static sw_result read_chunks(loader *l, swi_tilemap *map)
{
    uint32_t count = swi_get_count(l->reader, sizeof(sw_cell) + sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        sw_cell at = swi_get_cell(l->reader);
        uint32_t highest = swi_get_u32(l->reader);
        uint16_t kinds[SWI_CHUNK_CELLS];
        if (highest == MIXED_CHUNK) {
            swi_get_kinds(l->reader, kinds, SWI_CHUNK_CELLS);
            highest = 0;
            for (int slot = 0; slot < SWI_CHUNK_CELLS; slot++) {
                highest = kinds[slot] > highest ? kinds[slot] : highest;
            }
        } else {
            for (int slot = 0; slot < SWI_CHUNK_CELLS; slot++) {
                kinds[slot] = (uint16_t)highest;
            }
        }
        SWI_TRY(expect(l, highest > 0 && highest <= map->kinds.count &&
                              swi_block_holds(swi_chunks_over(SWI_ALL_CELLS), at) &&
                              !swi_chunk_find(map, at)));
        swi_block changed;
        SWI_TRY(swi_cells_store(l->world, map, swi_cells_of_chunk(at), kinds, false, &changed));
    }
    return SW_OK;
}

// Returns whether it is a block of cells that a map can have, and not empty.
static bool get_block(swi_reader *reader, swi_block *out)
{
    swi_get_words(reader, out, sizeof *out);
    return !swi_block_is_empty(*out) &&
           swi_block_holds(SWI_ALL_CELLS, (sw_cell){out->min[0], out->min[1]}) &&
           swi_block_holds(SWI_ALL_CELLS, (sw_cell){out->max[0], out->max[1]});
}

static sw_result read_blocks(loader *l, swi_blocks *out)
{
    uint32_t count = swi_get_count(l->reader, sizeof(swi_block));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(l->world), *out, count));
    for (; out->count < count; out->count++) {
        SWI_TRY(expect(l, get_block(l->reader, &out->items[out->count])));
    }
    return SW_OK;
}

static sw_result read_built(loader *l, swi_tilemap *map)
{
    sw_world *world = l->world;
    sw_cell at = swi_get_cell(l->reader);
    SWI_TRY(expect(l, swi_block_holds(swi_chunks_over(map->occupied), at) &&
                          swi_map_get(&map->built_index, swi_chunk_key(at)) == SWI_NONE));
    SWI_TRY(swi_built_add(world, map, at));
    swi_built *built = &map->built.items[map->built.count - 1];
    built->needed_step = swi_get_u32(l->reader);
    built->dirty = swi_get_u32(l->reader) != 0;
    uint32_t count = swi_get_count(l->reader, sizeof(uint32_t));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), built->pieces, count));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = swi_get_u32(l->reader);
        SWI_TRY(expect(l, id < swi_piece_slot_count(world) && !swi_is_marked(&l->pieces, id)));
        swi_mark(&l->pieces, id);
        SWI_PUSH(built->pieces, id);
    }
    return SW_OK;
}

static sw_result read_exact_state(loader *l, swi_tilemap *map, swi_tilemap *old)
{
    SWI_TRY(swi_pages_read(l->world, map, old, swi_get_u32(l->reader)));
    // The chunks that it holds by now are those that it could not borrow.
    if (map->chunks.count > 0) {
        swi_restore_note_new_statics(l->world);
    }
    // A forged one gives wrong checksums, and does no other harm.
    map->cells_hash = swi_get_u64(l->reader);
    swi_block occupied = SWI_NO_CELLS;
    if (get_block(l->reader, &occupied)) {
        map->occupied = swi_block_union(map->occupied, occupied);
    }
    swi_get_words(l->reader, &map->placement, sizeof map->placement);
    map->wake_everywhere = swi_get_u32(l->reader) != 0;
    SWI_TRY(read_blocks(l, &map->wake_blocks));
    SWI_TRY(read_blocks(l, &map->cleared_blocks));
    uint32_t built = swi_get_count(l->reader, sizeof(sw_cell) + 3 * sizeof(uint32_t));
    for (uint32_t i = 0; i < built; i++) {
        SWI_TRY(read_built(l, map));
    }
    return SW_OK;
}

static sw_result read_map(loader *l, bool exact)
{
    sw_world *world = l->world;
    uint32_t body = swi_get_u32(l->reader);
    sw_tilemap_def def;
    swi_schema_get(l->reader, &swi_tilemap_schema, &def);
    SWI_TRY(expect(l, swi_is_live_body(world, body) && swi_is_static(world, body) &&
                          !swi_is_tilemap(world, body)));
    SWI_TRY(as_damage(swi_check_tilemap_def(world, &def)));
    SWI_TRY(swi_tilemap_add(world, body, &def));
    swi_tilemap *map = swi_tilemap_of(world, body);
    swi_tilemap *old = outgoing_map(world, map);
    SWI_TRY(read_kinds(l, map, old));
    SWI_TRY(exact ? read_exact_state(l, map, old) : read_chunks(l, map));
    swi_map_index_update(world, map);
    return SW_OK;
}

static sw_result read_maps(loader *l, bool exact)
{
    sw_world *world = l->world;
    uint32_t count = swi_get_count(l->reader, 2 * sizeof(uint32_t));
    if (count) {
        SWI_TRY(swi_marks_reserve(SWI_HEAP(world), &l->pieces, swi_piece_slot_count(world)));
    }
    for (uint32_t i = 0; i < count; i++) {
        SWI_TRY(read_map(l, exact));
    }
    SWI_TRY(expect(l, validate_maps(world) == SW_OK));
    return swi_require(world, swi_tilemaps_needs(world, swi_capabilities(world)),
                       "this world's tile map");
}

static sw_result read_tilemaps(sw_world *world, swi_reader *reader, bool exact)
{
    loader l = {.world = world, .reader = reader};
    sw_result result = read_maps(&l, exact);
    swi_geometries_free(SWI_HEAP(world), &l.geometries);
    swi_marks_free(SWI_HEAP(world), &l.pieces);
    return result;
}

static void inherit(sw_world *world, sw_world *old)
{
    (void)old;
    for (uint32_t i = 0; i < swi_tilemap_count(world); i++) {
        swi_pages_inherit(&world->tilemaps->maps.items[i]);
    }
}

// A map that only moved with the origin wakes nothing.
static void shift(sw_world *world, sw_vec2 offset)
{
    for (uint32_t i = 0; i < swi_tilemap_count(world); i++) {
        swi_tilemap *map = &world->tilemaps->maps.items[i];
        map->placement.pose.position = swg_add(map->placement.pose.position, offset);
        swi_map_index_update(world, map);
    }
}

// It has no reset: a world that is emptied frees its maps.
const swi_module swi_tilemaps_module = {.free = release,
                                        .write = write_maps,
                                        .read = read_tilemaps,
                                        .inherit = inherit,
                                        .validate = validate_tilemaps,
                                        .shift = shift};
