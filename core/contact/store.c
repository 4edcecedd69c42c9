// The module of pairs: storing, resetting, freeing and validating the table.
//
// A save holds each pair's confirmed touches by their shapes, since another provider has other
// pieces. A snapshot holds the tables as they lie in memory.
#include "contact/pairs.h"

#include "contact/table.h"
#include "world/id_pool.h"
#include "world/restore.h"

enum {
    AHEAD = 16 ///< How many pairs ahead a restore fetches their places in `by_key`.
};

static const swi_pairs no_pairs;

// ---- What must hold. Both the readers and the validator use these checks. ----

static swi_slots pair_slots(const swi_pairs *table)
{
    return (swi_slots){SWI_SLOT_MEMBERS(swi_pair, table->pairs, tie.next), {0}};
}
static swi_slots touch_slots(const swi_pairs *table)
{
    return (swi_slots){SWI_SLOT_MEMBERS(swi_touch, table->touches, link.next), {0}};
}

static inline bool can_pair(const sw_world *world, const uint32_t shapes[2])
{
    return swi_shape_can_touch(world, shapes[0]) && swi_shape_can_touch(world, shapes[1]) &&
           swi_shape_at(world, shapes[0])->body < swi_shape_at(world, shapes[1])->body;
}

// Whether a touch between these shapes goes in this pair.
static inline bool belongs_to(const sw_world *world, const swi_pair *pair, const uint32_t shapes[2])
{
    if (!can_pair(world, shapes)) {
        return false;
    }
    const swi_shape *a = swi_shape_at(world, shapes[0]), *b = swi_shape_at(world, shapes[1]);
    bool of_shapes = (a->flags | b->flags) & SW_SHAPE_PAIR_EVENTS;
    return a->body == pair->tie.bodies[0] && b->body == pair->tie.bodies[1] &&
           of_shapes == ((pair->flags & SWI_PAIR_OF_SHAPES) != 0) &&
           (!of_shapes || (shapes[0] == pair->shapes[0] && shapes[1] == pair->shapes[1]));
}

// The record of an obsolete piece may have been reused by another shape.
static bool is_piece_of(const sw_world *world, uint32_t id, uint32_t shape)
{
    return swi_piece_is_sent(world, id) &&
           (swi_piece_at(world, id)->shape == shape || swi_piece_is_obsolete(world, id));
}

static inline bool is_touch_valid(const sw_world *world, const swi_pair *pair,
                                  const swi_touch *touch)
{
    const uint32_t *pieces = touch->pieces;
    bool is_as_pair = touch->shapes[0] == pair->shapes[0] && touch->shapes[1] == pair->shapes[1];
    if (!is_as_pair && !belongs_to(world, pair, touch->shapes)) {
        return false;
    }
    switch ((touch->flags & ~(uint32_t)SWI_TOUCH_SHIFTED) ^ SWI_ALIVE) {
    case SWI_TOUCH_CONFIRMED | SWI_TOUCH_CARRIED:
        return pieces[0] == SWI_NONE && pieces[1] == SWI_NONE;
    case SWI_TOUCH_CONFIRMED | SWI_TOUCH_CHARACTER:
        return (pieces[0] == pair->tie.bodies[0] || pieces[0] == pair->tie.bodies[1]) &&
               swi_is_character(world, pieces[0]) && pieces[1] == SWI_NONE;
    case SWI_TOUCH_CONFIRMED | SWI_TOUCH_HASHED:
    case SWI_TOUCH_HASHED:
    case SWI_TOUCH_CONFIRMED:
    case 0:
        return is_piece_of(world, pieces[0], touch->shapes[0]) &&
               is_piece_of(world, pieces[1], touch->shapes[1]);
    default:
        return false;
    }
}

static bool is_live(const swi_tie *tie)
{
    return ((const swi_pair *)tie)->flags & SWI_ALIVE;
}

// Whether the pair's list is sound, has its carried touches first, and hashes those that it must.
static bool is_list_valid(const swi_pairs *table, uint32_t pair)
{
    if (!swi_list_is_valid(SWI_MEMBERS(swi_touch, table->touches, link),
                           table->pairs.items[pair].first_touch)) {
        return false;
    }
    bool is_past_carried = false, must_be_hashed = false;
    SWI_EACH_TOUCH (table, pair, id) {
        const swi_touch *touch = &table->touches.items[id];
        bool is_carried = touch->flags & SWI_TOUCH_CARRIED,
             has_pieces = swi_touch_has_pieces(touch);
        if ((is_carried && is_past_carried) ||
            (has_pieces && must_be_hashed && !(touch->flags & SWI_TOUCH_HASHED))) {
            return false;
        }
        is_past_carried |= !is_carried;
        must_be_hashed |= has_pieces;
    }
    return true;
}

// A piece that the provider has, and will keep, is known to be of a solid shape of an enabled body.
static inline bool is_held_piece_of(const sw_world *world, uint32_t id, uint32_t shape,
                                    uint32_t body)
{
    const swi_piece *piece = id < swi_piece_slot_count(world) ? swi_piece_at(world, id) : NULL;
    return piece && (piece->flags & SWI_PROVIDER_FLAGS) == SWI_SENT && piece->shape == shape &&
           piece->body == body && !(swi_shape_at(world, shape)->flags & SW_SHAPE_PAIR_EVENTS);
}

// Nearly every pair is of two bodies, and has one touch from the provider. This shows such a pair
// to be valid with a third of the work of validate_pair().
static inline bool is_plain_and_valid(const sw_world *world, const swi_pairs *table, uint32_t id)
{
    const swi_pair *pair = &table->pairs.items[id];
    const uint32_t *bodies = pair->tie.bodies;
    if (pair->first_touch >= table->touches.count) {
        return false;
    }
    const swi_touch *touch = &table->touches.items[pair->first_touch];
    // Pairs that have entered are mixed with those that have not, so these two take no branch.
    bool has_entered = (pair->flags == (SWI_ALIVE | SWI_PAIR_ENTERED)) &
                       (touch->flags == (SWI_ALIVE | SWI_TOUCH_CONFIRMED));
    bool is_waiting = (pair->flags == SWI_ALIVE) & (touch->flags == SWI_ALIVE) &
                      swi_is_marked(&table->polled, id);
    return (has_entered | is_waiting) && pair->impact == SWI_NONE && bodies[0] < bodies[1] &&
           touch->link.next == SWI_NONE && touch->link.previous == pair->first_touch &&
           touch->shapes[0] == pair->shapes[0] && touch->shapes[1] == pair->shapes[1] &&
           is_held_piece_of(world, touch->pieces[0], pair->shapes[0], bodies[0]) &&
           is_held_piece_of(world, touch->pieces[1], pair->shapes[1], bodies[1]);
}

// Adds its touches to `*touch_count`.
static sw_result validate_pair(const sw_world *world, const swi_pairs *table, uint32_t id,
                               size_t *touch_count)
{
    const swi_pair *pair = &table->pairs.items[id];
    SWI_VALIDATE(id, pair->impact == SWI_NONE && belongs_to(world, pair, pair->shapes));
    SWI_VALIDATE(id, is_list_valid(table, id));
    bool touching = false;
    SWI_EACH_TOUCH (table, id, t) {
        SWI_VALIDATE(id, ++*touch_count <= table->touch_ids.live);
        const swi_touch *touch = &table->touches.items[t];
        SWI_VALIDATE(id, is_touch_valid(world, pair, touch));
        bool confirmed = touch->flags & SWI_TOUCH_CONFIRMED;
        touching |= confirmed;
        SWI_VALIDATE(id, confirmed || swi_is_marked(&table->polled, id) ||
                             swi_touch_is_obsolete(world, touch) ||
                             !(swi_is_reported_awake(world, pair->tie.bodies[0]) ||
                               swi_is_reported_awake(world, pair->tie.bodies[1])));
    }
    bool entered = pair->flags & SWI_PAIR_ENTERED;
    SWI_VALIDATE(id, (entered == touching && pair->first_touch != SWI_NONE) ||
                         swi_is_marked(&table->dirty, id));
    return SW_OK;
}

// Once each pair is checked: whether they hold every touch, and are on their bodies' lists.
static sw_result validate_totals(const sw_world *world, const swi_pairs *table, size_t touch_count)
{
    SWI_VALIDATE(0, touch_count == table->touch_ids.live &&
                        table->by_key.count == table->pair_ids.live);
    SWI_VALIDATE(0, swi_ties_are_valid(SWI_TIES(world, swi_pair, table->pairs, first_pair), is_live,
                                       2 * (size_t)table->pair_ids.live));
    return SW_OK;
}

static sw_result validate_pairs(const sw_world *world)
{
    const swi_pairs *table = world->pairs ? world->pairs : &no_pairs;
    SWI_VALIDATE(0, swi_id_pool_is_valid(&table->pair_ids, pair_slots(table)));
    SWI_VALIDATE(0, swi_id_pool_is_valid(&table->touch_ids, touch_slots(table)));
    SWI_VALIDATE(0, swi_marks_are_valid(&table->dirty, table->pairs.count));
    SWI_VALIDATE(0, swi_marks_are_valid(&table->polled, table->pairs.count));
    uint32_t entered = 0;
    size_t touch_count = 0;
    for (uint32_t id = 0; id < table->pairs.count; id++) {
        const swi_pair *pair = &table->pairs.items[id];
        if (pair->flags & SWI_ALIVE) {
            SWI_TRY(validate_pair(world, table, id, &touch_count));
            SWI_VALIDATE(id, swi_map_get(&table->by_key, swi_pair_sort_key(pair)) == id);
            entered += (pair->flags & SWI_PAIR_ENTERED) != 0;
        }
    }
    SWI_TRY(validate_totals(world, table, touch_count));
    uint32_t hashed = 0;
    for (uint32_t id = 0; id < table->touches.count; id++) {
        const swi_touch *touch = &table->touches.items[id];
        if ((touch->flags & SWI_ALIVE) && (touch->flags & SWI_TOUCH_HASHED)) {
            SWI_VALIDATE(id, swi_map_get(&table->by_pieces, swi_touch_key(touch)) == id);
            hashed++;
        }
    }
    SWI_VALIDATE(0, hashed == table->by_pieces.count);
    SWI_VALIDATE(0, entered == table->entered_count && table->impacts.count == 0);
    for (uint32_t i = 0; i < world->pending_exits.count; i++) {
        uint32_t kind = world->pending_exits.items[i].kind;
        SWI_VALIDATE(i, kind == SW_EVENT_COLLISION_EXIT || kind == SW_EVENT_TRIGGER_EXIT);
    }
    return SW_OK;
}

// ---- Saves ----

// Each touch is its two shapes, and the body of the character that found it or SWI_NONE. The list
// of touches ends with SWI_NONE in place of a shape.
static void save_pair(const swi_pairs *table, uint32_t id, swi_writer *writer)
{
    const swi_pair *pair = &table->pairs.items[id];
    swi_put_words(writer, pair->shapes, sizeof pair->shapes);
    swi_put_words(writer, &pair->cell, sizeof pair->cell);
    swi_put_u32(writer, (pair->flags & SWI_PAIR_ENTERED) != 0);
    SWI_EACH_TOUCH (table, id, t) {
        const swi_touch *touch = &table->touches.items[t];
        if (touch->flags & SWI_TOUCH_CONFIRMED) {
            swi_put_words(writer, touch->shapes, sizeof touch->shapes);
            swi_put_u32(writer, touch->flags & SWI_TOUCH_CHARACTER ? touch->pieces[0] : SWI_NONE);
        }
    }
    swi_put_u32(writer, SWI_NONE);
}

static sw_result load_touches(sw_world *world, swi_reader *reader, uint32_t id)
{
    for (swi_touch touch = {0}; (touch.shapes[0] = swi_get_u32(reader)) != SWI_NONE;) {
        touch.shapes[1] = swi_get_u32(reader);
        touch.pieces[0] = swi_get_u32(reader);
        touch.pieces[1] = SWI_NONE;
        touch.flags = SWI_ALIVE | SWI_TOUCH_CONFIRMED |
                      (touch.pieces[0] == SWI_NONE ? SWI_TOUCH_CARRIED : SWI_TOUCH_CHARACTER);
        if (!swi_expect(reader, is_touch_valid(world, swi_pair_at(world, id), &touch))) {
            break;
        }
        SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), world->pairs->touches, 1));
        swi_touch_add(world->pairs, id, touch);
    }
    return SW_OK;
}

static sw_result load_pairs(sw_world *world, swi_reader *reader)
{
    // A pair takes at least its two shapes, its cell, whether it has entered, and an empty list.
    uint32_t count = swi_get_count(reader, 6 * sizeof(uint32_t));
    SWI_TRY(swi_pairs_reserve(world, count));
    swi_pairs *table = world->pairs;
    for (uint32_t id = 0; id < count; id++) {
        uint32_t shapes[2];
        swi_get_words(reader, shapes, sizeof shapes);
        if (!swi_expect(reader, can_pair(world, shapes)) ||
            !swi_expect(reader, swi_pair_find_or_add(world, shapes[0], shapes[1]) == id)) {
            break;
        }
        swi_get_words(reader, &table->pairs.items[id].cell, sizeof(sw_cell));
        if (swi_get_u32(reader)) {
            table->pairs.items[id].flags |= SWI_PAIR_ENTERED;
            table->entered_count++;
        }
        swi_mark(&table->dirty, id);
        swi_mark(&table->polled, id);
        // A collision rule may have changed between the last step and the save.
        swi_dirty_body(world, table->pairs.items[id].tie.bodies[0], SWI_DIRTY_FILTER);
        SWI_TRY(load_touches(world, reader, id));
    }
    return SW_OK;
}

// ---- Snapshots ----

// The next step must carry over or end each touch whose piece it destroys. A sound snapshot has
// these bodies marked already.
static void mark_lost_piece(sw_world *world, const swi_touch *touch)
{
    uint32_t shape = touch->shapes[swi_piece_is_obsolete(world, touch->pieces[1])];
    swi_dirty_body(world, swi_shape_at(world, shape)->body, SWI_DIRTY_LOST_PIECES);
}

// Works out what a snapshot leaves out of a touch that has pieces.
static sw_result restore_touch(sw_world *world, swi_reader *reader, uint32_t id)
{
    swi_pairs *table = world->pairs;
    const swi_touch *touch = &table->touches.items[id];
    if (swi_touch_is_obsolete(world, touch)) {
        mark_lost_piece(world, touch);
    }
    if (touch->flags & SWI_TOUCH_HASHED) {
        swi_expect(reader, swi_map_get(&table->by_pieces, swi_touch_key(touch)) == SWI_NONE);
        SWI_TRY(swi_map_reserve(SWI_HEAP(world), &table->by_pieces, table->by_pieces.count + 1U));
        swi_map_put(&table->by_pieces, swi_touch_key(touch), id);
    }
    return SW_OK;
}

static sw_result restore_unusual_pair(sw_world *world, swi_reader *reader, uint32_t id,
                                      size_t *touch_count)
{
    const swi_pairs *table = world->pairs;
    if (!swi_expect(reader, validate_pair(world, table, id, touch_count) == SW_OK)) {
        return SW_OK;
    }
    SWI_EACH_TOUCH (table, id, touch) {
        if (swi_touch_has_pieces(&table->touches.items[touch])) {
            SWI_TRY(restore_touch(world, reader, touch));
        }
    }
    return SW_OK;
}

// Checks the pairs, and works out what a snapshot leaves out.
static sw_result restore_records(sw_world *world, swi_reader *reader)
{
    swi_pairs *table = world->pairs;
    size_t touch_count = 0;
    for (uint32_t id = 0; id < table->pairs.count && !reader->failed; id++) {
        const swi_pair *pair = &table->pairs.items[id];
        if (id + AHEAD < table->pairs.count) {
            swi_map_prefetch(&table->by_key, swi_pair_sort_key(pair + AHEAD));
        }
        if (!(pair->flags & SWI_ALIVE)) {
            continue;
        }
        if (is_plain_and_valid(world, table, id)) {
            touch_count++;
        } else {
            SWI_TRY(restore_unusual_pair(world, reader, id, &touch_count));
        }
        table->entered_count += (pair->flags & SWI_PAIR_ENTERED) != 0;
        swi_map_put(&table->by_key, swi_pair_sort_key(pair), id);
    }
    swi_expect(reader, !reader->failed && validate_totals(world, table, touch_count) == SW_OK);
    return SW_OK;
}

// Whether all that the pairs' checks read of the bodies is as in the outgoing world.
static bool has_same_bodies(const sw_world *world, const sw_world *old)
{
    const uint32_t flags = SWI_BODY_REPORTED_ASLEEP | SWI_BODY_CHARACTER;
    bool is_same = swi_body_slot_count(world) == swi_body_slot_count(old);
    for (uint32_t id = 0; is_same && id < swi_body_slot_count(world); id++) {
        uint32_t first = swi_body_at(world, id)->first_pair;
        is_same = first == swi_body_at(old, id)->first_pair &&
                  (first == SWI_NONE ||
                   (swi_restore_kept_body(world, id) &&
                    !((swi_motion_at(world, id)->flags ^ swi_motion_at(old, id)->flags) & flags)));
    }
    return is_same;
}

// Where things rest, no pair comes or goes for many steps. The outgoing world's table then serves
// as it is, unless that world has edits for the next step to review.
static bool skip_same_pairs(const sw_world *world, swi_reader *reader)
{
    const sw_world *old = swi_outgoing(world);
    const swi_pairs *table = old ? old->pairs : NULL;
    if (!table || !swi_restore_borrows_shapes(world) || table->by_shape.all.count > 0 ||
        !swi_dirty_is_empty(old, SWI_PIECES_TO_SEND)) {
        return false;
    }
    uint32_t spans = table->has_spans ? swi_body_slot_count(old) : 0;
    return SWI_SKIP_TABLE(reader, table->pairs) && SWI_SKIP_TABLE(reader, table->touches) &&
           swi_id_pool_skip(reader, &table->pair_ids, pair_slots(table)) &&
           swi_id_pool_skip(reader, &table->touch_ids, touch_slots(table)) &&
           SWI_SKIP_TABLE(reader, table->dirty.list) &&
           SWI_SKIP_TABLE(reader, table->polled.list) && spans <= table->spans.capacity &&
           swi_skip_u32(reader, spans) &&
           swi_skip_words(reader, table->spans.items, spans * sizeof(float)) &&
           has_same_bodies(world, old);
}

static sw_result restore_pairs(sw_world *world, swi_reader *reader)
{
    swi_reader ahead = *reader;
    if (skip_same_pairs(world, &ahead)) {
        *reader = ahead;
        world->inherits_pairs = true;
        return SW_OK;
    }
    uint32_t count = swi_get_count(reader, sizeof(swi_pair));
    SWI_TRY(swi_pairs_reserve(world, count));
    swi_pairs *table = world->pairs;
    SWI_GET_TABLE(reader, table->pairs, count);
    count = swi_get_count(reader, sizeof(swi_touch));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), table->touches, count));
    SWI_GET_TABLE(reader, table->touches, count);
    swi_id_pool_read(reader, &table->pair_ids, pair_slots(table));
    swi_id_pool_read(reader, &table->touch_ids, touch_slots(table));
    swi_marks_read(reader, &table->dirty, table->pairs.count);
    swi_marks_read(reader, &table->polled, table->pairs.count);

    count = swi_get_u32(reader);
    table->has_spans = count > 0 && swi_expect(reader, count == swi_body_slot_count(world));
    swi_get_words(reader, table->spans.items, table->has_spans ? count * sizeof(float) : 0);
    return restore_records(world, reader);
}

// The table may not reach the newest bodies, which touch nothing.
static void put_spans(const sw_world *world, const swi_pairs *table, swi_writer *writer)
{
    uint32_t count = table->has_spans ? swi_body_slot_count(world) : 0;
    uint32_t held = count < table->spans.capacity ? count : table->spans.capacity;
    swi_put_u32(writer, count);
    swi_put_words(writer, table->spans.items, held * sizeof(float));
    for (; held < count; held++) {
        swi_put_f32(writer, 0);
    }
}

// ---- The module ----

static void write_pairs(const sw_world *world, swi_writer *writer, bool exact)
{
    const swi_pairs *table = world->pairs ? world->pairs : &no_pairs;
    if (exact) {
        SWI_PUT_TABLE(writer, table->pairs);
        SWI_PUT_TABLE(writer, table->touches);
        swi_id_pool_write(writer, &table->pair_ids, pair_slots(table));
        swi_id_pool_write(writer, &table->touch_ids, touch_slots(table));
        SWI_PUT_TABLE(writer, table->dirty.list);
        SWI_PUT_TABLE(writer, table->polled.list);
        put_spans(world, table, writer);
        return;
    }
    swi_put_u32(writer, table->pair_ids.live);
    for (uint32_t id = 0; id < table->pairs.count; id++) {
        if (table->pairs.items[id].flags & SWI_ALIVE) {
            save_pair(table, id, writer);
        }
    }
}

static sw_result read_pairs(sw_world *world, swi_reader *reader, bool exact)
{
    if (exact) {
        SWI_TRY(restore_pairs(world, reader));
    } else {
        SWI_TRY(load_pairs(world, reader));
    }
    return swi_reader_result(reader, "touching pairs");
}

static const swi_owned arrays[] = {SWI_OWNS(swi_pairs, pairs),
                                   SWI_OWNS(swi_pairs, touches),
                                   SWI_OWNS_MAP(swi_pairs, by_key),
                                   SWI_OWNS_MARKS(swi_pairs, dirty),
                                   SWI_OWNS_MARKS(swi_pairs, polled),
                                   SWI_OWNS(swi_pairs, impacts),
                                   SWI_OWNS(swi_pairs, asked),
                                   SWI_OWNS(swi_pairs, answers),
                                   SWI_OWNS(swi_pairs, order),
                                   SWI_OWNS_MAP(swi_pairs, by_pieces),
                                   SWI_OWNS_MAP(swi_pairs, by_shape.newest),
                                   SWI_OWNS(swi_pairs, by_shape.all),
                                   SWI_OWNS_ZEROED(swi_pairs, spans),
                                   SWI_OWNS(swi_pairs, landings),
                                   {0}};

static void reset(sw_world *world, sw_world *old)
{
    world->pairs = old->pairs;
    if (world->pairs) {
        swi_pairs empty = no_pairs;
        swi_owned_recycle(arrays, &empty, world->pairs);
        *world->pairs = empty;
    }
}

static void inherit(sw_world *world, sw_world *old)
{
    if (world->inherits_pairs) {
        swi_pairs *unused = world->pairs;
        world->pairs = old->pairs;
        old->pairs = unused;
    }
}

static void release(sw_world *world)
{
    if (world->pairs) {
        swi_owned_free(SWI_HEAP(world), arrays, world->pairs);
        swi_release(SWI_HEAP(world), world->pairs, sizeof *world->pairs);
    }
}

static void shift(sw_world *world, sw_vec2 offset)
{
    (void)offset;
    for (uint32_t id = 0; world->pairs && id < world->pairs->touches.count; id++) {
        swi_touch *touch = &world->pairs->touches.items[id];
        touch->flags |= touch->flags & SWI_ALIVE ? SWI_TOUCH_SHIFTED : 0;
    }
}

const swi_module swi_pairs_module = {.reset = reset,
                                     .free = release,
                                     .write = write_pairs,
                                     .read = read_pairs,
                                     .inherit = inherit,
                                     .validate = validate_pairs,
                                     .shift = shift};
