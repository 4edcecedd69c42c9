#include "world/restore.h"

#include "world/edit.h"

#include <string.h>

enum {
    BLOCK_SIZE = 4096, ///< Bytes that are compared at once, before any one record of them is.
    /// The flags of a body on which its pieces' validity, or their place in the index, depends.
    BODY_CLASS =
        SWI_ALIVE | SWI_PROVIDER_FLAGS | SW_BODY_DISABLED | SWI_BODY_KINEMATIC | SWI_BODY_DYNAMIC,
};

// Two tables of one type, as far as both go.
typedef struct table_pair {
    const char *now, *old;
    uint32_t count;
    size_t record_size;
} table_pair;

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

#define TABLE_PAIR(world, old, table)                                             \
    ((table_pair){(const char *)(world)->tables.table.items,                      \
                  (const char *)(old)->tables.table.items,                        \
                  lesser((world)->tables.table.count, (old)->tables.table.count), \
                  sizeof *(world)->tables.table.items})

// Even 0 and -0 differ, since a result may show which it was.
static bool bits_differ(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) != 0;
}

static bool are_same(table_pair tables, uint32_t first, uint32_t count)
{
    size_t at = first * tables.record_size;
    return !bits_differ(tables.now + at, tables.old + at, count * tables.record_size);
}

// The first id from `id` on at which they differ. Past the end of the shorter, all do.
static uint32_t next_difference(table_pair tables, uint32_t id)
{
    for (; id < tables.count && are_same(tables, id, 1); id++) {
        uint32_t block = (uint32_t)(BLOCK_SIZE / tables.record_size);
        while (id % block == 0 && id + block < tables.count && are_same(tables, id + 1, block)) {
            id += block;
        }
    }
    return id;
}

static void lose_body(sw_world *world, uint32_t body)
{
    if (body < world->tables.kept.bodies.count) {
        world->tables.kept.bodies.items[body] = false;
    }
}

static bool is_static_body(const sw_world *world, uint32_t body)
{
    return swi_is_live_body(world, body) && swi_is_static(world, body);
}

// Whether a record of the outgoing world has a point that is not among the first `same_points`.
static bool has_other_points(uint32_t flags, swi_range points, uint32_t same_points)
{
    return (flags & SWI_ALIVE) && points.first + points.count > same_points;
}

// ---- Shapes ----

static void note_shape(sw_world *world, const sw_world *old, uint32_t id)
{
    if (swi_is_live_shape(old, id)) {
        lose_body(world, swi_shape_at(old, id)->body);
    }
    if (!swi_is_live_shape(world, id) || !is_static_body(world, swi_shape_at(world, id)->body)) {
        return;
    }
    // A tile kind's pieces come and go as bodies move about the map.
    swi_shape before = id < swi_shape_slot_count(old) ? *swi_shape_at(old, id) : (swi_shape){0};
    before.first_piece = swi_shape_at(world, id)->first_piece;
    if (bits_differ(&before, swi_shape_at(world, id), sizeof before)) {
        swi_restore_note_new_statics(world);
    }
}

static void compare_shapes(sw_world *world, const sw_world *old, uint32_t same_points)
{
    const table_pair tables = TABLE_PAIR(world, old, shapes);
    for (uint32_t id = next_difference(tables, 0);
         id < swi_shape_slot_count(world) || id < swi_shape_slot_count(old);
         id = next_difference(tables, id + 1)) {
        note_shape(world, old, id);
    }
    for (uint32_t id = 0; same_points < old->tables.points.count && id < tables.count; id++) {
        const swi_shape *shape = swi_shape_at(old, id);
        if (has_other_points(shape->flags, shape->points, same_points)) {
            lose_body(world, shape->body);
        }
    }
}

// ---- Pieces ----

static void note_if_static(sw_world *world, uint32_t id)
{
    const swi_piece *piece = id < swi_piece_slot_count(world) ? swi_piece_at(world, id) : NULL;
    if (piece && (piece->flags & SWI_PIECE_QUERIED) && is_static_body(world, piece->body)) {
        swi_restore_note_new_statics(world);
    }
}

static void note_piece(sw_world *world, const sw_world *old, uint32_t id)
{
    if (id < swi_piece_slot_count(old) && (swi_piece_at(old, id)->flags & SWI_ALIVE)) {
        lose_body(world, swi_piece_at(old, id)->body);
    }
    if (id < swi_piece_slot_count(world)) {
        swi_dirty_piece_bounds(world, id);
    }
    note_if_static(world, id);
}

static void compare_pieces(sw_world *world, const sw_world *old, uint32_t same_points)
{
    const table_pair tables = TABLE_PAIR(world, old, pieces);
    for (uint32_t id = next_difference(tables, 0);
         id < swi_piece_slot_count(world) || id < swi_piece_slot_count(old);
         id = next_difference(tables, id + 1)) {
        note_piece(world, old, id);
    }
    for (uint32_t id = 0; same_points < old->tables.points.count && id < tables.count; id++) {
        const swi_piece *piece = swi_piece_at(old, id);
        if (has_other_points(piece->flags, piece->points, same_points)) {
            note_piece(world, old, id);
        }
    }
}

// ---- Bodies ----

// Their records may be the same, but they belong in another tree or in none.
static void note_pieces_of(sw_world *world, const sw_world *old, uint32_t body)
{
    SWI_EACH_SHAPE (old, body, shape) {
        SWI_EACH_PIECE (old, shape, piece) {
            note_piece(world, old, piece);
        }
    }
}

// Returns whether it is kept, as far as its own record shows.
static bool compare_body(sw_world *world, const sw_world *old, uint32_t id)
{
    const swi_motion *now = swi_motion_at(world, id), *before = swi_motion_at(old, id);
    if (!(before->flags & SWI_ALIVE)) {
        return false;
    }
    if ((now->flags ^ before->flags) & BODY_CLASS) {
        note_pieces_of(world, old, id);
        world->tables.kept.statics &= !is_static_body(world, id);
        return false;
    }
    bool has_moved = bits_differ(&now->pose, &before->pose, sizeof now->pose);
    if (has_moved) {
        swi_dirty_body_bounds(world, id);
    }
    if (swi_is_static(world, id) && (has_moved || swi_was_teleported(old, id))) {
        swi_restore_note_new_statics(world);
    }
    return swi_body_at(world, id)->first_shape == swi_body_at(old, id)->first_shape;
}

sw_result swi_restore_compare(sw_world *world)
{
    const sw_world *old = swi_outgoing(world);
    if (!old) {
        for (uint32_t id = 0; id < swi_piece_slot_count(world); id++) {
            swi_dirty_piece_bounds(world, id);
        }
        return SW_OK;
    }
    swi_bytes *kept = &world->tables.kept.bodies;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), *kept, swi_body_capacity(world)));
    kept->count = lesser(swi_body_slot_count(world), swi_body_slot_count(old));
    world->tables.kept.statics = !swi_are_tiles_dirty(old);
    for (uint32_t id = 0; id < kept->count; id++) {
        kept->items[id] = compare_body(world, old, id);
    }
    if (!swi_restore_borrows_shapes(world)) {
        // Points are only appended, but for a rare compaction, so the two share a long first part.
        uint32_t same_points = next_difference(TABLE_PAIR(world, old, points), 0);
        compare_shapes(world, old, same_points);
        compare_pieces(world, old, same_points);
    }
    // Both worlds may have these, but no step of the outgoing one has seen them.
    const swi_ids *unsent = swi_dirty_ids(old, SWI_PIECES_TO_SEND);
    for (uint32_t i = 0; i < unsent->count; i++) {
        note_if_static(world, unsent->items[i]);
    }
    return SW_OK;
}

// ---- When no shape has changed at all ----

// In the order of store.c's put_shapes().
static bool skip_shapes(swi_reader *reader, const sw_world *old)
{
    const swi_tables *tables = &old->tables;
    return SWI_SKIP_TABLE(reader, tables->shapes) &&
           swi_id_pool_skip(reader, &tables->shape_ids, swi_shape_slots(old)) &&
           SWI_SKIP_TABLE(reader, tables->pieces) &&
           swi_id_pool_skip(reader, &tables->piece_ids, swi_piece_slots(old)) &&
           SWI_SKIP_TABLE(reader, tables->points) && swi_skip_u32(reader, tables->dead_points);
}

bool swi_restore_borrow_shapes(sw_world *world, swi_reader *reader)
{
    const sw_world *old = swi_outgoing(world);
    swi_reader ahead = *reader;
    if (!old || !skip_shapes(&ahead, old)) {
        return false;
    }
    *reader = ahead;
    swi_tables *tables = &world->tables;
    tables->kept.borrows_shapes = true;
    tables->kept.own_shapes = tables->shapes;
    tables->kept.own_pieces = tables->pieces;
    tables->kept.own_points = tables->points;
    tables->shapes = old->tables.shapes;
    tables->pieces = old->tables.pieces;
    tables->points = old->tables.points;
    tables->shape_ids = old->tables.shape_ids;
    tables->piece_ids = old->tables.piece_ids;
    tables->dead_points = old->tables.dead_points;
    tables->trigger_count = old->tables.trigger_count;
    tables->pre_solve_count = old->tables.pre_solve_count;
    tables->platform_count = old->tables.platform_count;
    return true;
}

void swi_restore_end(sw_world *world, bool has_succeeded)
{
    swi_kept *kept = &world->tables.kept;
    if (kept->borrows_shapes) {
        swi_tables *unused = has_succeeded ? &world->owner.outgoing->tables : &world->tables;
        unused->shapes = kept->own_shapes;
        unused->pieces = kept->own_pieces;
        unused->points = kept->own_points;
        kept->borrows_shapes = false;
    }
}
