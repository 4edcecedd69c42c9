// Pairs in saves, by content, and in snapshots, as they lie.
#include "contact/pairs.h"

#include "world/body.h"
#include "world/slots.h"

static const swi_pairs no_pairs = {.pair_pool.first_free = SWI_NONE,
                                   .touch_pool.first_free = SWI_NONE};

static bool is_solid_shape(const sw_world *world, uint32_t id)
{
    return id < world->shapes.count &&
           (world->shapes.items[id].flags & (SWI_ALIVE | SW_SHAPE_TRIGGER)) == SWI_ALIVE &&
           swi_is_enabled(world, world->shapes.items[id].body);
}

static bool can_pair(const sw_world *world, const uint32_t shapes[2])
{
    return is_solid_shape(world, shapes[0]) && is_solid_shape(world, shapes[1]) &&
           world->shapes.items[shapes[0]].body < world->shapes.items[shapes[1]].body;
}

static bool belongs_to(const sw_world *world, const swi_pair *pair, const uint32_t shapes[2])
{
    return can_pair(world, shapes) &&
           swi_pair_key_of_shapes(world, shapes[0], shapes[1]) == swi_pair_sort_key(pair);
}

// ---- Saves ----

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
            swi_put_u32(writer, touch->flags & SWI_TOUCH_CLAIMED ? touch->pieces[0] : SWI_NONE);
        }
    }
    swi_put_u32(writer, SWI_NONE);
}

static sw_result load_touches(sw_world *world, swi_reader *reader, uint32_t id)
{
    const swi_pair *pair = &world->pairs->pairs.items[id];
    for (swi_touch touch = {0}; (touch.shapes[0] = swi_get_u32(reader)) != SWI_NONE;) {
        touch.shapes[1] = swi_get_u32(reader);
        uint32_t claimant = touch.pieces[0] = swi_get_u32(reader);
        touch.pieces[1] = SWI_NONE;
        touch.flags =
            SWI_TOUCH_CONFIRMED | (claimant == SWI_NONE ? SWI_TOUCH_CARRIED : SWI_TOUCH_CLAIMED);
        if (!swi_expect(reader, belongs_to(world, pair, touch.shapes) &&
                                    (claimant == SWI_NONE || claimant == pair->tie.bodies[0] ||
                                     claimant == pair->tie.bodies[1]))) {
            break;
        }
        SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), world->pairs->touches, 1));
        swi_touch_add(world->pairs, id, touch);
    }
    return SW_OK;
}

static sw_result load_pairs(sw_world *world, swi_reader *reader)
{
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
        swi_mark(&table->changed, id);
        swi_mark(&table->unsettled, id);
        // A rule may have changed between the last step and the save.
        swi_body_mark(world, table->pairs.items[id].tie.bodies[0], SWI_UNSENT_REFILTER);
        SWI_TRY(load_touches(world, reader, id));
    }
    return SW_OK;
}

// ---- Snapshots ----

static swi_slots pair_slots(const swi_pairs *table)
{
    return SWI_SLOTS(table->pairs, NULL, table->pairs.items->tie.next);
}
static swi_slots touch_slots(const swi_pairs *table)
{
    return SWI_SLOTS(table->touches, NULL, &table->touches.items->next);
}

static bool is_piece_of(const sw_world *world, uint32_t id, uint32_t shape)
{
    if (id >= world->pieces.count || !(world->pieces.items[id].flags & SWI_SENT)) {
        return false;
    }
    return world->pieces.items[id].shape == shape || (world->pieces.items[id].flags & SWI_OBSOLETE);
}

static bool is_touch_sound(const sw_world *world, const swi_pair *pair, const swi_touch *touch)
{
    bool named = touch->shapes[0] == pair->shapes[0] && touch->shapes[1] == pair->shapes[1];
    if (!named && !belongs_to(world, pair, touch->shapes)) {
        return false;
    }
    switch (touch->flags ^ SWI_ALIVE) {
    case SWI_TOUCH_CONFIRMED | SWI_TOUCH_CARRIED:
        return touch->pieces[0] == SWI_NONE && touch->pieces[1] == SWI_NONE;
    case SWI_TOUCH_CONFIRMED | SWI_TOUCH_CLAIMED:
        return touch->pieces[0] < world->bodies.count && touch->pieces[1] == SWI_NONE;
    case SWI_TOUCH_CONFIRMED:
    case 0:
        return is_piece_of(world, touch->pieces[0], touch->shapes[0]) &&
               is_piece_of(world, touch->pieces[1], touch->shapes[1]);
    default:
        return false;
    }
}

// The tie of a live pair on the body's list, or NULL.
static const swi_tie *tie_on(const swi_pairs *table, uint32_t id, uint32_t body)
{
    const swi_pair *pair = id < table->pairs.count ? &table->pairs.items[id] : NULL;
    return pair && (pair->flags & SWI_ALIVE) &&
                   (pair->tie.bodies[0] == body || pair->tie.bodies[1] == body)
               ? &pair->tie
               : NULL;
}

// Each pair names the one before it, so no list can loop; and the lists hold every pair twice.
static bool are_lists_sound(const sw_world *world)
{
    size_t seen = 0;
    for (uint32_t body = 0; body < world->bodies.count; body++) {
        for (uint32_t id = world->bodies.items[body].first_pair, last = SWI_NONE; id != SWI_NONE;
             seen++) {
            const swi_tie *tie = tie_on(world->pairs, id, body);
            if (!tie || tie->previous[tie->bodies[1] == body] != last) {
                return false;
            }
            last = id;
            id = swi_tie_next(tie, body);
        }
    }
    return seen == 2 * (size_t)world->pairs->pair_pool.live;
}

static bool adopt_pair(sw_world *world, uint32_t id, uint32_t *unseen_touches)
{
    swi_pairs *table = world->pairs;
    const swi_pair *pair = &table->pairs.items[id];
    if (pair->impact != SWI_NONE || !belongs_to(world, pair, pair->shapes) ||
        world->shapes.items[pair->shapes[0]].body != pair->tie.bodies[0] ||
        world->shapes.items[pair->shapes[1]].body != pair->tie.bodies[1]) {
        return false;
    }
    for (uint32_t t = pair->first_touch; t != SWI_NONE; t = table->touches.items[t].next) {
        if (t >= table->touches.count || (*unseen_touches)-- == 0 ||
            !is_touch_sound(world, pair, &table->touches.items[t])) {
            return false;
        }
    }
    table->entered_count += (pair->flags & SWI_PAIR_ENTERED) != 0;
    swi_map_put(&table->by_key, swi_pair_sort_key(pair), id);
    return true;
}

static sw_result restore_pairs(sw_world *world, swi_reader *reader)
{
    uint32_t count = swi_get_count(reader, sizeof(swi_pair));
    SWI_TRY(swi_pairs_reserve(world, count));
    swi_pairs *table = world->pairs;
    SWI_GET_TABLE(reader, table->pairs, count);
    count = swi_get_count(reader, sizeof(swi_touch));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), table->touches, count));
    SWI_GET_TABLE(reader, table->touches, count);
    swi_pool_read(reader, &table->pair_pool, pair_slots(table));
    swi_pool_read(reader, &table->touch_pool, touch_slots(table));
    swi_marks_read(reader, &table->changed, table->pairs.count);
    swi_marks_read(reader, &table->unsettled, table->pairs.count);

    uint32_t unseen_touches = table->touch_pool.live;
    for (uint32_t id = 0; id < table->pairs.count && !reader->failed; id++) {
        swi_expect(reader, !(table->pairs.items[id].flags & SWI_ALIVE) ||
                               adopt_pair(world, id, &unseen_touches));
    }
    swi_expect(reader, !reader->failed && unseen_touches == 0 &&
                           table->by_key.count == table->pair_pool.live && are_lists_sound(world));
    return SW_OK;
}

void swi_pairs_write(const sw_world *world, swi_writer *writer, bool exact)
{
    const swi_pairs *table = world->pairs ? world->pairs : &no_pairs;
    if (exact) {
        SWI_PUT_TABLE(writer, table->pairs);
        SWI_PUT_TABLE(writer, table->touches);
        swi_pool_write(writer, &table->pair_pool, pair_slots(table));
        swi_pool_write(writer, &table->touch_pool, touch_slots(table));
        SWI_PUT_TABLE(writer, table->changed.list);
        SWI_PUT_TABLE(writer, table->unsettled.list);
        return;
    }
    swi_put_u32(writer, table->pair_pool.live);
    for (uint32_t id = 0; id < table->pairs.count; id++) {
        if (table->pairs.items[id].flags & SWI_ALIVE) {
            save_pair(table, id, writer);
        }
    }
}

sw_result swi_pairs_read(sw_world *world, swi_reader *reader, bool exact)
{
    SWI_TRY((exact ? restore_pairs : load_pairs)(world, reader));
    return swi_reader_result(reader, "touching pairs");
}
