// Private to `core/tilemap`.
//
// What the files of the tile map module share: a map's grid, its kinds and its stored cells.
//
// A cell holds the number of a "kind", which is a shape of the map's body and a list of convex
// "parts". Cells are stored in square "chunks". A chunk near an awake body is also "built": its
// outline becomes pieces, which the provider gets.
//
// Places on the grid are worked out in doubles, so that neighbours round their shared side to the
// same float however far out they are. Unless it says otherwise, a dvec2 or an swi_dbox is in the
// frame of the map's body.
#ifndef SWI_CELLS_H
#define SWI_CELLS_H

#include "geometry/vec_double.h"
#include "tilemap/tilemap.h"
#include "world/recording.h"

#include <swivel/tilemap.h>

enum {
    SWI_CHUNK = 16, ///< Cells along a chunk's side.
    SWI_CHUNK_CELLS = SWI_CHUNK * SWI_CHUNK,
    SWI_PAGE_CHUNKS = 64 ///< Chunks in a page. An edit has a snapshot pack that many again.
};

/// A rectangle of cells, or of chunks: columns at index 0 and rows at 1. Its bounds are inclusive,
/// and it is empty if a min passes its max.
typedef struct swi_block {
    int32_t min[2], max[2];
} swi_block;

/// A box in doubles: x at index 0 and y at 1.
typedef struct swi_dbox {
    double low[2], high[2];
} swi_dbox;

enum {
    SWI_PART_QUERIED = 1 << 0,  ///< All are, but the thin polygon that outlines a segment.
    SWI_PART_OUTLINED = 1 << 1, ///< Its sides join the outline. If not, a provider gets it whole.
};

/// One primitive of a kind, about the cell's centre.
typedef struct swi_part {
    sw_primitive primitive;
    sw_aabb bounds;
    uint32_t roles;
} swi_part;

typedef struct swi_kind {
    uint32_t shape;
    swi_range parts;
    swi_range given; ///< In `given_bytes`.
    bool full;       ///< It is exactly a square cell.
} swi_kind;

/// Stored only while some cell in it is filled.
typedef struct swi_chunk {
    sw_cell at; ///< In chunks.
    uint32_t filled;
    uint16_t kinds[SWI_CHUNK_CELLS];
} swi_chunk;

/// A run of a map's stored chunks, as a snapshot holds it; see pages.h.
typedef struct swi_page {
    swi_bytes bytes;
    uint64_t hash;    ///< Of the bytes. 0 while the page is stale, when the rest means nothing.
    swi_block filled; ///< Round its filled cells.
    uint16_t highest_kind;
    // Used within one restore.
    bool is_lent;
    uint32_t number; ///< Its place among the pages, while the map holds only some.
} swi_page;

/// A chunk whose outlines the provider has.
typedef struct swi_built {
    sw_cell at;
    uint32_t needed_step; ///< The low bits of the last step in which a body was near.
    bool dirty;           ///< The next step must build it again.
    swi_ids pieces;
} swi_built;

typedef SWI_ARRAY(swi_block) swi_blocks;

/// How a map was placed in the last step. Snapshots copy it, so it holds only 32-bit words.
typedef struct swi_placement {
    sw_pose pose;
    sw_vec2 up; ///< The world's.
    uint32_t enabled;
} swi_placement;

/// Every step reads the members down to `def`, so they are kept together.
typedef struct swi_tilemap {
    uint32_t body;
    swi_placement placement;
    /// Cells changed while some body slept. The next step wakes the sleepers that they touch.
    swi_blocks wake_blocks;
    /// The same for edits that only cleared cells. They wake just what the game put to sleep there.
    swi_blocks cleared_blocks;
    bool wake_everywhere;

    bool any_dirty; ///< False only if no built chunk is.
    SWI_ARRAY(swi_built) built;
    swi_block occupied; ///< Round every cell that was ever filled.

    double pitch[2];    ///< From one column's centres, and one row's, to the next.
    sw_vec2 half_cell;  ///< Both positive.
    float tolerance;    ///< Sides nearer than this coincide.
    sw_aabb extent;     ///< About a cell's centre: the cell, and every kind's parts.
    sw_tilemap_def def; ///< With `hex_side` resolved.

    SWI_ARRAY(swi_kind) kinds; ///< Kind 1 is the first.
    SWI_ARRAY(swi_part) parts;
    swi_bytes given_bytes; ///< The kinds' geometries as they were given, ready to be saved.

    SWI_ARRAY(swi_chunk) chunks;
    swi_map chunk_index, built_index; ///< By swi_chunk_key().
    uint64_t cells_hash;

    SWI_ARRAY(swi_page) pages;  ///< There may be more or fewer than the chunks fill.
    bool has_missed_page;       ///< A snapshot has found one stale since the last step.
    struct swi_tilemap *lender; ///< Within a restore: the outgoing map, if it has lent pages.
} swi_tilemap;

/// A piece that the chunk being built should have.
typedef struct swi_planned {
    uint32_t shape;
    uint32_t piece; ///< An equal one that the chunk has already, or SWI_NONE.
    sw_primitive primitive;
} swi_planned;

/// An awake dynamic body, and a circle round all that it may touch in the coming step.
typedef struct swi_awake_body {
    uint32_t body;
    sw_vec2 origin, center; ///< In world space: its position, and its centre of mass.
    float radius;           ///< Of the circle, about `origin`.
} swi_awake_body;

typedef struct swi_tilemaps {
    SWI_ARRAY(swi_tilemap) maps; ///< A map's body has its index as `role`.
    swi_forest index;            ///< See index.h.

    // Working space, of no meaning between steps.
    SWI_ARRAY(swi_planned) planned;
    swi_map planned_index; ///< By a hash of the shape and the primitive.
    SWI_ARRAY(swi_awake_body) awake_bodies;
    /// A map's index above that of an awake body near it, sorted. See swi_pair_maps_with_bodies().
    SWI_ARRAY(uint64_t) neighbors;
    SWI_ARRAY(uint64_t) keys; ///< Bodies or chunks, to be sorted.
    swi_stored_pages stored;  ///< In the snapshot that is being read.
} swi_tilemaps;

/// Gives the world its swi_tilemaps, if it has none.
static inline sw_result swi_tilemaps_prepare(sw_world *world)
{
    if (!world->tilemaps) {
        world->tilemaps = swi_allocate(SWI_HEAP(world), sizeof *world->tilemaps);
    }
    return world->tilemaps ? SW_OK : SW_ERR_MEMORY;
}

static inline uint32_t swi_tilemap_count(const sw_world *world)
{
    return world->tilemaps ? world->tilemaps->maps.count : 0;
}

/// NULL if the body has none.
static inline swi_tilemap *swi_tilemap_of(const sw_world *world, uint32_t body)
{
    bool has_map = body != SWI_NONE && swi_is_tilemap(world, body);
    return has_map ? &world->tilemaps->maps.items[swi_body_at(world, body)->role] : NULL;
}

static inline sw_pose swi_tilemap_pose(const sw_world *world, const swi_tilemap *map)
{
    return swi_body_pose(world, map->body);
}

static inline swi_placement swi_placement_of(const sw_world *world, const swi_tilemap *map)
{
    return (swi_placement){swi_tilemap_pose(world, map), world->settings.up,
                           swi_is_enabled(world, map->body)};
}

/// NULL for 0, which is an empty cell.
static inline const swi_kind *swi_kind_at(const swi_tilemap *map, uint32_t number)
{
    assert(number <= map->kinds.count);
    return number ? &map->kinds.items[number - 1] : NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `part` is the name that the loop declares.
#define SWI_EACH_PART(map, kind, part)                                    \
    for (const swi_part *part = (map)->parts.items + (kind)->parts.first; \
         (part) < (map)->parts.items + (kind)->parts.first + (kind)->parts.count; (part)++)
// NOLINTEND(bugprone-macro-parentheses)

// ---- Blocks ----

static const swi_block SWI_NO_CELLS = {{SW_TILEMAP_MAX_CELL, SW_TILEMAP_MAX_CELL},
                                       {-SW_TILEMAP_MAX_CELL, -SW_TILEMAP_MAX_CELL}};

static const swi_block SWI_ALL_CELLS = {{-SW_TILEMAP_MAX_CELL, -SW_TILEMAP_MAX_CELL},
                                        {SW_TILEMAP_MAX_CELL - 1, SW_TILEMAP_MAX_CELL - 1}};

static inline bool swi_block_is_empty(swi_block block)
{
    return block.min[0] > block.max[0] || block.min[1] > block.max[1];
}

static inline swi_block swi_block_of(sw_cell cell)
{
    return (swi_block){{cell.column, cell.row}, {cell.column, cell.row}};
}

static inline bool swi_block_holds(swi_block block, sw_cell cell)
{
    return cell.column >= block.min[0] && cell.column <= block.max[0] && cell.row >= block.min[1] &&
           cell.row <= block.max[1];
}

/// Row by row. A `break` leaves only the row.
#define SWI_EACH_CELL(block, cell)                                                       \
    for (sw_cell cell = {0, (block).min[1]}; (cell).row <= (block).max[1]; (cell).row++) \
        for ((cell).column = (block).min[0]; (cell).column <= (block).max[0]; (cell).column++)

static inline int32_t swi_min_int(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t swi_max_int(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline swi_block swi_block_intersect(swi_block a, swi_block b)
{
    return (swi_block){{swi_max_int(a.min[0], b.min[0]), swi_max_int(a.min[1], b.min[1])},
                       {swi_min_int(a.max[0], b.max[0]), swi_min_int(a.max[1], b.max[1])}};
}

static inline swi_block swi_block_union(swi_block a, swi_block b)
{
    return (swi_block){{swi_min_int(a.min[0], b.min[0]), swi_min_int(a.min[1], b.min[1])},
                       {swi_max_int(a.max[0], b.max[0]), swi_max_int(a.max[1], b.max[1])}};
}

static inline int32_t swi_block_length(swi_block block, int axis)
{
    return swi_block_is_empty(block) ? 0 : block.max[axis] - block.min[axis] + 1;
}

static inline int64_t swi_block_area(swi_block block)
{
    return (int64_t)swi_block_length(block, 0) * swi_block_length(block, 1);
}

/// Divides by SWI_CHUNK, rounding down. The offset keeps the number positive while it is divided.
static inline int32_t swi_chunk_coordinate(int32_t cell)
{
    return (int32_t)((uint32_t)(cell + 2 * SW_TILEMAP_MAX_CELL) / SWI_CHUNK) -
           2 * SW_TILEMAP_MAX_CELL / SWI_CHUNK;
}

/// Where a cell is in its chunk's `kinds`.
static inline uint32_t swi_chunk_slot(sw_cell cell)
{
    return (uint32_t)cell.row % SWI_CHUNK * SWI_CHUNK + (uint32_t)cell.column % SWI_CHUNK;
}

/// Keys sort by row, then by column. None is 0.
static inline uint64_t swi_chunk_key(sw_cell at)
{
    return swi_key((uint32_t)(at.row + SW_TILEMAP_MAX_CELL),
                   (uint32_t)(at.column + SW_TILEMAP_MAX_CELL));
}

swi_block swi_chunks_over(swi_block cells);
swi_block swi_cells_of_chunk(sw_cell at);

// ---- The grid ----

sw_result swi_check_tilemap_def(const sw_world *world, const sw_tilemap_def *def);

/// Sets the members from `pitch` to `def`, from a checked `def`.
void swi_grid_init(swi_tilemap *map, const sw_tilemap_def *def, float meter);

/// Whether the grid is square and `box`, about a cell's centre, is exactly the cell.
bool swi_is_square_cell(const swi_tilemap *map, sw_aabb box);

/// The whole cell, about its centre.
sw_primitive swi_grid_cell(const swi_tilemap *map);
dvec2 swi_grid_center(const swi_tilemap *map, sw_cell cell);

/// The cell that holds a point. False if that is past the last cell.
bool swi_grid_cell_at(const swi_tilemap *map, dvec2 point, sw_cell *out);

/// A box in columns and rows, which holds those of every cell that may meet `box` if it fills
/// `extent` about its centre.
swi_dbox swi_box_to_grid(const swi_tilemap *map, swi_dbox box, sw_aabb extent);

/// Rounds down. NaN, and all that is far out, lands just past the last cell.
static inline int32_t swi_floor_cell(double value)
{
    const double limit = SW_TILEMAP_MAX_CELL + 1;
    double clamped = value > -limit ? (value < limit ? value : limit) : -limit;
    int32_t whole = (int32_t)clamped;
    return whole - (clamped < whole);
}

/// The cells in a box of columns and rows, as far as a map can have them.
static inline swi_block swi_whole_cells(swi_dbox cells)
{
    swi_block whole = {{-swi_floor_cell(-cells.low[0]), -swi_floor_cell(-cells.low[1])},
                       {swi_floor_cell(cells.high[0]), swi_floor_cell(cells.high[1])}};
    return swi_block_intersect(whole, SWI_ALL_CELLS);
}

/// The cells, among those ever filled, whose parts may meet `box`.
swi_block swi_cells_near(const swi_tilemap *map, swi_dbox box);

/// Round all that these cells may hold.
swi_dbox swi_cells_bounds(const swi_tilemap *map, swi_block cells);

/// Between world space and the frame of `pose`. The result holds all of the turned box.
swi_dbox swi_box_to_local(sw_pose pose, sw_aabb world_box);
sw_aabb swi_box_to_world(sw_pose pose, swi_dbox box);

static inline swi_dbox swi_dbox_around(dvec2 point, double radius)
{
    return (swi_dbox){{point.x - radius, point.y - radius}, {point.x + radius, point.y + radius}};
}

/// These two work in doubles and round once.
static inline sw_vec2 swi_point_plus(dvec2 point, sw_vec2 offset)
{
    return sw_v2((float)(point.x + (double)offset.x), (float)(point.y + (double)offset.y));
}

static inline sw_vec2 swi_offset_from(dvec2 from, dvec2 to)
{
    return sw_v2((float)(to.x - from.x), (float)(to.y - from.y));
}

/// A part, moved to the cell with this centre.
void swi_part_place(const swi_part *part, dvec2 center, sw_primitive *out);

// ---- Kinds ----

/// Makes the next kind from a checked span of sw_geometry, and room for it in `kinds`. Even if it
/// fails, it may have added to `parts`, `given_bytes` and `extent`.
sw_result swi_kind_make(sw_world *world, swi_tilemap *map, sw_span geometries, swi_kind *out);

/// The same from a kind of another map that has an equal `def`, without splitting it again.
sw_result swi_kind_copy(sw_world *world, swi_tilemap *map, const swi_tilemap *from,
                        const swi_kind *kind, swi_kind *out);

/// What a provider that has `capabilities` must be able to do, to hold a solid kind.
uint64_t swi_kind_needs(const swi_tilemap *map, const swi_kind *kind, uint64_t capabilities);

/// A kind's geometries, as read from bytes, and the points that they refer to.
typedef struct swi_geometries {
    SWI_ARRAY(sw_geometry) all;
    swi_points points;
} swi_geometries;

sw_result swi_get_geometries(swi_reader *reader, const sw_allocator *heap, swi_geometries *out);
void swi_put_geometries(swi_writer *writer, const swi_tilemap *map, const swi_kind *kind);
void swi_geometries_free(const sw_allocator *heap, swi_geometries *geometries);

// ---- Cells ----

/// NULL if all its cells are empty.
static inline const swi_chunk *swi_chunk_find(const swi_tilemap *map, sw_cell at)
{
    uint32_t index = swi_map_get(&map->chunk_index, swi_chunk_key(at));
    return index == SWI_NONE ? NULL : &map->chunks.items[index];
}

/// The chunk at this index has changed, come or gone.
static inline void swi_page_invalidate(swi_tilemap *map, uint32_t chunk)
{
    if (chunk / SWI_PAGE_CHUNKS < map->pages.count) {
        map->pages.items[chunk / SWI_PAGE_CHUNKS].hash = 0;
    }
}

/// Remembers the last chunk, for a run of look-ups. All zero is a new one.
typedef struct swi_cursor {
    uint64_t key;
    const swi_chunk *chunk;
} swi_cursor;

/// The number of the kind in a cell, or 0.
static inline uint32_t swi_cursor_kind(const swi_tilemap *map, swi_cursor *cursor, sw_cell cell)
{
    sw_cell at = {swi_chunk_coordinate(cell.column), swi_chunk_coordinate(cell.row)};
    if (swi_chunk_key(at) != cursor->key) {
        *cursor = (swi_cursor){swi_chunk_key(at), swi_chunk_find(map, at)};
    }
    return cursor->chunk ? cursor->chunk->kinds[swi_chunk_slot(cell)] : 0;
}

/// Stores checked kinds, row by row, and gives the block round those that changed. The triggers are
/// told if `is_edit`; a map that is being read has nothing to tell them.
sw_result swi_cells_store(sw_world *world, swi_tilemap *map, swi_block block, const uint16_t *kinds,
                          bool is_edit, swi_block *changed);

/// For each column, a bit for each row in which the kind's number has one of `bits`.
void swi_chunk_plane(const swi_chunk *chunk, uint16_t bits, uint16_t out[SWI_CHUNK]);

/// The block round a chunk's filled cells.
swi_block swi_filled_cells(const swi_chunk *chunk);

/// Visits the queried parts of those cells of `limit` that may meet `box`.
bool swi_tiles_in_block(const sw_world *world, const swi_tilemap *map, swi_dbox box,
                        swi_block limit, swi_found_fn *visit, void *context);

typedef void swi_chunk_fn(void *context, const swi_chunk *chunk);

/// Visits the stored chunks in a block of chunks, at a cost of the lesser of the block's area and
/// the number stored.
void swi_chunks_in(const swi_tilemap *map, swi_block chunks, swi_chunk_fn *visit, void *context);

#endif
