// The module of bodies, shapes and pieces.
//
// A save holds definitions, field by field, and every later release reads it. A snapshot holds the
// tables as they lie, and only its own revision reads it. Both keep each slot's generation and the
// order of the free slots, so that later calls give the same handles.
#include "schema/fields.h"
#include "world/body.h"
#include "world/edit.h"
#include "world/push.h"
#include "world/recording.h"
#include "world/restore.h"
#include "world/shape.h"

static const swi_owned arrays[] = {SWI_OWNS(sw_world, tables.motions),
                                   SWI_OWNS(sw_world, tables.bodies),
                                   SWI_OWNS(sw_world, tables.traits),
                                   SWI_OWNS(sw_world, tables.shapes),
                                   SWI_OWNS(sw_world, tables.pieces),
                                   SWI_OWNS(sw_world, tables.points),
                                   SWI_OWNS(sw_world, tables.staged_points),
                                   SWI_OWNS(sw_world, tables.kept.bodies),
                                   {0}};

// ---- Saves ----

enum {
    SLOT_FREE = 0,
    SLOT_AWAKE = 1,
    SLOT_ASLEEP = 2, ///< As the game was last told.
    // From version 2, the same two for a body that was put to sleep, and must stay so.
    SLOT_PUT_ASLEEP_UNTOLD = 3,
    SLOT_PUT_ASLEEP = 4,
};

static uint32_t slot_state(uint32_t flags)
{
    bool is_told = flags & SWI_BODY_REPORTED_ASLEEP;
    if (!(flags & SWI_ALIVE)) {
        return SLOT_FREE;
    }
    if (flags & SWI_BODY_PUT_ASLEEP) {
        return is_told ? SLOT_PUT_ASLEEP : SLOT_PUT_ASLEEP_UNTOLD;
    }
    return is_told ? SLOT_ASLEEP : SLOT_AWAKE;
}

static void save_body(const sw_world *world, swi_writer *writer, uint32_t body)
{
    sw_body_def def = swi_body_def(world, body);
    swi_schema_put(writer, &swi_body_schema, &def);
    swi_put_words(writer, &swi_motion_at(world, body)->pose.rotation, sizeof(sw_rot));
    // A one-way shape needs it, to judge a landing that is under way.
    sw_pose previous = swi_previous_pose(world, body);
    swi_put_words(writer, &previous, sizeof previous);
    SWI_EACH_SHAPE (world, body, shape) {
        sw_shape_def shape_def = swi_shape_def(world, shape);
        swi_put_u32(writer, shape);
        swi_put_shape_def(writer, &shape_def);
    }
    swi_put_u32(writer, SWI_NONE);
}

static void save(const sw_world *world, swi_writer *writer)
{
    swi_put_u32(writer, swi_shape_slot_count(world));
    for (uint32_t shape = 0; shape < swi_shape_slot_count(world); shape++) {
        swi_put_u32(writer, swi_shape_at(world, shape)->generation);
    }
    swi_put_u32(writer, swi_body_slot_count(world));
    for (uint32_t body = 0; body < swi_body_slot_count(world); body++) {
        const swi_motion *motion = swi_motion_at(world, body);
        swi_put_u32(writer, motion->generation);
        swi_put_u32(writer, slot_state(motion->flags));
        if (motion->flags & SWI_ALIVE) {
            save_body(world, writer, body);
        }
    }
    swi_id_pool_write(writer, &world->tables.body_ids, swi_body_slots(world));
    swi_id_pool_write(writer, &world->tables.shape_ids, swi_shape_slots(world));
}

static sw_result load_shapes(sw_world *world, swi_reader *reader, uint32_t body, swi_points *points)
{
    for (uint32_t shape; (shape = swi_get_u32(reader)) != SWI_NONE;) {
        sw_shape_def def;
        points->count = 0;
        swi_expect(reader, shape < swi_shape_slot_count(world) && !swi_is_live_shape(world, shape));
        SWI_TRY(swi_get_shape_def(reader, SWI_HEAP(world), points, &def));
        SWI_TRY(swi_check_shape_def(world, &def));
        SWI_TRY(swi_shape_fill(world, shape, body, &def));
    }
    return SW_OK;
}

static sw_result load_body(sw_world *world, swi_reader *reader, uint32_t body, swi_points *points)
{
    SWI_PUSH(world->tables.motions, (swi_motion){.generation = swi_get_u32(reader)});
    SWI_PUSH(world->tables.bodies,
             (swi_body){.first_joint = SWI_NONE, .first_pair = SWI_NONE, .first_ignore = SWI_NONE});
    uint32_t state = swi_get_u32(reader);
    if (!swi_expect(reader, state <= SLOT_PUT_ASLEEP) || state == SLOT_FREE) {
        return swi_reader_result(reader, "bodies");
    }
    sw_body_def def;
    sw_rot rotation;
    sw_pose previous;
    swi_schema_get(reader, &swi_body_schema, &def);
    swi_get_words(reader, &rotation, sizeof rotation);
    swi_get_words(reader, &previous, sizeof previous);
    swi_expect(reader, swi_is_rotation(rotation) && swi_is_pose(world, previous));
    SWI_TRY(swi_reader_result(reader, "bodies"));
    SWI_TRY(swi_check_body_def(world, &def));
    SWI_TRY(swi_body_reserve(world, &def));
    swi_body_fill(world, body, &def);
    swi_body_set_pose(world, body, (sw_pose){def.position, rotation}, def.angle);
    swi_motion *motion = swi_edit_motion(world, body);
    motion->previous = previous;
    motion->moved_step = (uint32_t)world->step;
    // A provider starts every body awake, so the next step raises a wake event for one that fell
    // asleep by itself. It is at rest, and will soon do so again.
    motion->flags |=
        state == SLOT_ASLEEP || state == SLOT_PUT_ASLEEP ? SWI_BODY_REPORTED_ASLEEP : 0;
    if (state >= SLOT_PUT_ASLEEP_UNTOLD) {
        SWI_TRY(swi_require(world, SW_CAP_SLEEP_CONTROL, "a body that was put to sleep"));
        swi_body_put_to_sleep(world, body);
    }
    return load_shapes(world, reader, body, points);
}

static sw_result load(sw_world *world, swi_reader *reader)
{
    uint32_t count = swi_get_id_count(reader, sizeof(uint32_t));
    SWI_TRY(swi_reserve_shapes(world, count));
    for (uint32_t shape = 0; shape < count; shape++) {
        SWI_PUSH(world->tables.shapes, (swi_shape){.generation = swi_get_u32(reader)});
    }
    count = swi_get_id_count(reader, 2 * sizeof(uint32_t));
    sw_result result = swi_reserve_bodies(world, count);
    swi_points points = {0};
    for (uint32_t body = 0; body < count && result == SW_OK; body++) {
        result = load_body(world, reader, body, &points);
    }
    SWI_FREE(SWI_HEAP(world), points);
    SWI_TRY(result);
    swi_id_pool_read(reader, &world->tables.body_ids, swi_body_slots(world));
    swi_id_pool_read(reader, &world->tables.shape_ids, swi_shape_slots(world));
    return SW_OK;
}

// ---- Snapshots ----

static void put_shapes(const sw_world *world, swi_writer *writer)
{
    const swi_tables *tables = &world->tables;
    SWI_PUT_TABLE(writer, tables->shapes);
    swi_id_pool_write(writer, &tables->shape_ids, swi_shape_slots(world));
    SWI_PUT_TABLE(writer, tables->pieces);
    swi_id_pool_write(writer, &tables->piece_ids, swi_piece_slots(world));
    SWI_PUT_TABLE(writer, tables->points);
    swi_put_u32(writer, tables->dead_points);
}

static void copy_out(const sw_world *world, swi_writer *writer)
{
    const swi_tables *tables = &world->tables;
    put_shapes(world, writer);
    SWI_PUT_TABLE(writer, tables->motions);
    swi_put_words(writer, tables->bodies.items, tables->bodies.count * sizeof(swi_body));
    swi_id_pool_write(writer, &tables->body_ids, swi_body_slots(world));
    SWI_PUT_TABLE(writer, tables->traits);
    SWI_PUT_TABLE(writer, world->awake);
    SWI_PUT_TABLE(writer, *swi_dirty_ids(world, SWI_SHAPES_FOR_TRIGGERS));
}

static sw_result get_shapes(sw_world *world, swi_reader *reader)
{
    swi_tables *tables = &world->tables;
    if (swi_restore_borrow_shapes(world, reader)) {
        // For the other arrays that go by these ids.
        SWI_TRY(swi_reserve_shapes(world, tables->shapes.count));
        return swi_reserve_pieces(world, tables->pieces.count);
    }
    uint32_t count = swi_get_id_count(reader, sizeof(swi_shape));
    SWI_TRY(swi_reserve_shapes(world, count));
    SWI_GET_TABLE(reader, tables->shapes, count);
    swi_id_pool_read(reader, &tables->shape_ids, swi_shape_slots(world));
    for (uint32_t id = 0; id < count; id++) {
        swi_count_shape(tables, swi_shape_at(world, id)->flags, true);
    }
    count = swi_get_id_count(reader, sizeof(swi_piece));
    SWI_TRY(swi_reserve_pieces(world, count));
    SWI_GET_TABLE(reader, tables->pieces, count);
    swi_id_pool_read(reader, &tables->piece_ids, swi_piece_slots(world));
    count = swi_get_count(reader, sizeof(sw_vec2));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), tables->points, count));
    SWI_GET_TABLE(reader, tables->points, count);
    tables->dead_points = swi_get_u32(reader);
    return SW_OK;
}

static sw_result get_bodies(sw_world *world, swi_reader *reader)
{
    swi_tables *tables = &world->tables;
    uint32_t count = swi_get_id_count(reader, sizeof(swi_motion) + sizeof(swi_body));
    SWI_TRY(swi_reserve_bodies(world, count));
    SWI_GET_TABLE(reader, tables->motions, count);
    SWI_GET_TABLE(reader, tables->bodies, count);
    swi_id_pool_read(reader, &tables->body_ids, swi_body_slots(world));
    count = swi_get_count(reader, sizeof(swi_body_traits));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), tables->traits, count));
    SWI_GET_TABLE(reader, tables->traits, count);
    count = swi_get_u32(reader);
    SWI_GET_TABLE(reader, world->awake,
                  swi_expect(reader, count <= tables->bodies.count) ? count : 0);
    return SW_OK;
}

// With no `ids`, it looks at every piece.
static void mark_unsent_pieces(sw_world *world, const swi_ids *ids)
{
    for (uint32_t i = 0; i < (ids ? ids->count : swi_piece_slot_count(world)); i++) {
        uint32_t id = ids ? ids->items[i] : i;
        if (swi_piece_must_be_sent(world, id)) {
            swi_dirty_piece(world, id, 0);
        }
    }
}

// Works out the counters and dirty sets from the records, and clears what other modules will set as
// they are read. None of that need then be trusted.
static void derive_from_records(sw_world *world)
{
    swi_dirty_restored(world);
    for (uint32_t id = 0; id < swi_body_slot_count(world); id++) {
        swi_motion *motion = swi_edit_motion(world, id);
        swi_body *body = swi_edit_body(world, id);
        motion->flags &= ~(uint32_t)(SWI_BODY_HAS_IGNORES | SWI_BODY_VISITED | SWI_BODY_DRIVEN |
                                     SWI_BODY_CHARACTER | SWI_BODY_TILEMAP);
        body->first_ignore = body->push = body->role = SWI_NONE;
        body->dirty = motion->flags & SWI_ALIVE ? body->dirty : 0;
        swi_count_body(&world->tables, motion->flags, true);
        if (swi_body_must_be_sent(world, id)) {
            swi_dirty_body(world, id,
                           body->dirty | (motion->flags & SWI_OBSOLETE ? SWI_DIRTY_OBSOLETE : 0));
        }
    }
    if (swi_restore_borrows_shapes(world)) {
        // Any other piece has the same record and the same kind of body as before.
        mark_unsent_pieces(world, swi_dirty_ids(swi_outgoing(world), SWI_PIECES_TO_SEND));
        mark_unsent_pieces(world, swi_dirty_ids(world, SWI_PIECES_TO_INDEX));
    } else {
        mark_unsent_pieces(world, NULL);
    }
}

static sw_result copy_in(sw_world *world, swi_reader *reader)
{
    SWI_TRY(get_shapes(world, reader));
    SWI_TRY(get_bodies(world, reader));
    swi_dirty_read(world, SWI_SHAPES_FOR_TRIGGERS, reader);
    SWI_TRY(swi_restore_compare(world));
    if (swi_expect(reader, !reader->failed && swi_validate_restored(world) == SW_OK)) {
        derive_from_records(world);
    }
    return SW_OK;
}

// ---- Both ----

static void write_tables(const sw_world *world, swi_writer *writer, bool exact)
{
    (exact ? copy_out : save)(world, writer);
}

static sw_result read_tables(sw_world *world, swi_reader *reader, bool exact)
{
    SWI_TRY((exact ? copy_in : load)(world, reader));
    return swi_reader_result(reader, "bodies and shapes");
}

// To the provider and the index it is a move, but not a teleport: nothing parts, meets or wakes.
static void shift_tables(sw_world *world, sw_vec2 offset)
{
    for (uint32_t body = 0; body < swi_body_slot_count(world); body++) {
        if (swi_is_live_body(world, body)) {
            swi_motion *motion = swi_edit_motion(world, body);
            motion->previous = swi_previous_pose(world, body);
            motion->pose.position = swg_add(motion->pose.position, offset);
            motion->previous.position = swg_add(motion->previous.position, offset);
            swi_dirty_body(world, body, SW_FIELD_POSE);
            swi_dirty_body_bounds(world, body);
        }
    }
    for (uint32_t i = 0; i < world->moved.count; i++) {
        sw_moved_body *move = &world->moved.items[i];
        move->pose.position = swg_add(move->pose.position, offset);
        move->previous.position = swg_add(move->previous.position, offset);
    }
}

const swi_module swi_tables_module = {.arrays = arrays,
                                      .write = write_tables,
                                      .read = read_tables,
                                      .validate = swi_validate_tables,
                                      .shift = shift_tables};
