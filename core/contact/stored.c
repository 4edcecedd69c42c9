// Pairs in saves and snapshots. Both hold them by content, and reading builds the table again.
#include "contact/pairs.h"

#include "world/body.h"

enum {
    STORED_ENTERED = 1 << 0,
    STORED_CHANGED = 1 << 1,
    STORED_UNSETTLED = 1 << 2
};

typedef struct stored_pair {
    uint32_t shapes[2];
    sw_cell cell;
    uint32_t flags, touch_count;
    uint32_t serial[2]; ///< Low half first.
} stored_pair;

typedef struct stored_touch {
    uint32_t pieces[2], shapes[2];
    uint32_t flags, begins;
} stored_touch;

static bool is_stored(const swi_touch *touch, bool exact)
{
    return exact || (touch->flags & SWI_TOUCH_CONFIRMED);
}

static void write_touch(swi_writer *writer, const swi_touch *touch, bool exact)
{
    stored_touch stored = {{touch->pieces[0], touch->pieces[1]},
                           {touch->shapes[0], touch->shapes[1]},
                           touch->flags,
                           touch->begins};
    if (!exact && !(touch->flags & SWI_TOUCH_CLAIMED)) {
        stored.pieces[0] = stored.pieces[1] = SWI_NONE;
        stored.flags = SWI_TOUCH_CONFIRMED | SWI_TOUCH_CARRIED;
        stored.begins = 0;
    }
    swi_put_words(writer, &stored, sizeof stored);
}

static void write_pair(const swi_pairs *table, uint32_t id, swi_writer *writer, bool exact)
{
    const swi_pair *pair = &table->pairs.items[id];
    stored_pair stored = {{pair->shapes[0], pair->shapes[1]},
                          pair->cell,
                          0,
                          0,
                          {(uint32_t)pair->serial, (uint32_t)(pair->serial >> 32)}};
    stored.flags |= pair->flags & SWI_PAIR_ENTERED ? STORED_ENTERED : 0;
    stored.flags |= !exact || table->changed.marked.items[id] ? STORED_CHANGED : 0;
    stored.flags |= !exact || table->unsettled.marked.items[id] ? STORED_UNSETTLED : 0;
    SWI_EACH_TOUCH (table, id, touch) {
        stored.touch_count += is_stored(&table->touches.items[touch], exact);
    }
    swi_put_words(writer, &stored, sizeof stored);
    SWI_EACH_TOUCH (table, id, touch) {
        if (is_stored(&table->touches.items[touch], exact)) {
            write_touch(writer, &table->touches.items[touch], exact);
        }
    }
}

void swi_pairs_write(const sw_world *world, swi_writer *writer, bool exact)
{
    const swi_pairs *table = world->pairs;
    swi_put_u32(writer, table ? table->pair_pool.live : 0);
    for (uint32_t id = 0; table && id < table->pairs.count; id++) {
        if (table->pairs.items[id].flags & SWI_ALIVE) {
            write_pair(table, id, writer, exact);
        }
    }
}

static bool are_solid_shapes(const sw_world *world, const uint32_t shapes[2])
{
    for (int side = 0; side < 2; side++) {
        if (shapes[side] >= world->shapes.count) {
            return false;
        }
        const swi_shape *shape = &world->shapes.items[shapes[side]];
        if ((shape->flags & (SWI_ALIVE | SW_SHAPE_TRIGGER)) != SWI_ALIVE ||
            !swi_is_enabled(world, shape->body)) {
            return false;
        }
    }
    return world->shapes.items[shapes[0]].body < world->shapes.items[shapes[1]].body;
}

static bool is_piece_of(const sw_world *world, uint32_t id, uint32_t shape)
{
    if (id >= world->pieces.count || !(world->pieces.items[id].flags & SWI_SENT)) {
        return false;
    }
    const swi_piece *piece = &world->pieces.items[id];
    return (piece->flags & SWI_OBSOLETE) || piece->shape == shape;
}

static bool is_sound(const sw_world *world, const swi_pair *pair, const stored_touch *touch)
{
    if (!are_solid_shapes(world, touch->shapes) || touch->begins > UINT16_MAX) {
        return false;
    }
    for (int side = 0; side < 2; side++) {
        if (world->shapes.items[touch->shapes[side]].body != pair->tie.bodies[side] ||
            ((pair->flags & SWI_PAIR_OF_SHAPES) && touch->shapes[side] != pair->shapes[side])) {
            return false;
        }
    }
    switch (touch->flags) {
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

// Touches keep their order, which is the order of summing their impulses.
static sw_result read_touches(sw_world *world, swi_reader *reader, uint32_t pair, uint32_t count)
{
    swi_pairs *table = world->pairs;
    uint32_t first = table->touches.count;
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), table->touches, count));
    for (uint32_t i = 0; i < count; i++) {
        stored_touch stored;
        swi_get_words(reader, &stored, sizeof stored);
        if (!swi_expect(reader, is_sound(world, &table->pairs.items[pair], &stored))) {
            break;
        }
        table->touches.items[table->touches.count++] =
            (swi_touch){{stored.pieces[0], stored.pieces[1]},
                        {stored.shapes[0], stored.shapes[1]},
                        i + 1 < count ? first + i + 1 : SWI_NONE,
                        (uint16_t)stored.flags,
                        (uint16_t)stored.begins};
    }
    table->touch_pool.live = table->touches.count;
    table->pairs.items[pair].first_touch = count > 0 ? first : SWI_NONE;
    return SW_OK;
}

static sw_result read_pair(sw_world *world, swi_reader *reader)
{
    swi_pairs *table = world->pairs;
    uint32_t id = table->pairs.count;
    stored_pair stored;
    swi_get_words(reader, &stored, sizeof stored);
    if (!swi_expect(reader, are_solid_shapes(world, stored.shapes)) ||
        !swi_expect(reader,
                    swi_pair_find_or_add(world, stored.shapes[0], stored.shapes[1]) == id)) {
        return SW_OK;
    }
    table->pairs.items[id].cell = stored.cell;
    if (stored.flags & STORED_ENTERED) {
        table->pairs.items[id].flags |= SWI_PAIR_ENTERED;
        table->entered_count++;
    }
    if (stored.flags & STORED_CHANGED) {
        swi_mark(&table->changed, id);
    }
    if (stored.flags & STORED_UNSETTLED) {
        swi_mark(&table->unsettled, id);
    }
    return read_touches(world, reader, id, stored.touch_count);
}

static stored_pair pair_at(swi_reader reader, size_t at)
{
    stored_pair stored;
    reader.at = at;
    swi_get_words(&reader, &stored, sizeof stored);
    return stored;
}

// Steps over the pairs, and leaves their places in `order`, oldest first.
static void find_pairs(swi_reader *reader, uint64_t *order, uint32_t count)
{
    size_t start = reader->at;
    uint32_t high_halves = 0;
    for (uint32_t i = 0; i < count; i++) {
        stored_pair stored = pair_at(*reader, reader->at);
        high_halves |= stored.serial[1];
        order[i] = swi_key(stored.serial[0], (uint32_t)(reader->at - start));
        swi_expect(reader, stored.touch_count < SWI_MAX_IDS && reader->at - start < UINT32_MAX);
        swi_get_bytes(reader, sizeof stored + stored.touch_count * sizeof(stored_touch));
    }
    swi_sort_by_high_half(order, order + count, count);
    if (high_halves && !reader->failed) {
        for (uint32_t i = 0; i < count; i++) {
            order[i] =
                swi_key(pair_at(*reader, start + (uint32_t)order[i]).serial[1], (uint32_t)order[i]);
        }
        swi_sort_by_high_half(order, order + count, count);
    }
}

sw_result swi_pairs_read(sw_world *world, swi_reader *reader)
{
    uint32_t count = swi_get_count(reader, sizeof(stored_pair));
    SWI_TRY(swi_pairs_reserve(world, count));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->pairs->order, 2 * (size_t)count + 1));
    uint64_t *order = world->pairs->order.items;
    size_t start = reader->at;
    find_pairs(reader, order, count);
    size_t end = reader->at;
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        reader->at = start + (uint32_t)order[i];
        SWI_TRY(read_pair(world, reader));
    }
    reader->at = reader->failed ? reader->at : end;
    return swi_reader_result(reader, "touching pairs");
}
