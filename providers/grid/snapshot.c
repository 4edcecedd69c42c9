// A snapshot is a header and then the state's arrays as they lie in memory, in little-endian 32-bit
// words. Hash tables are left out and rebuilt, since no result depends on their order.
#include "contacts.h"
#include "provider.h"
#include "validate.h"

#include "base/stream.h"

#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "grid's snapshots are little-endian"
#endif

#define MAGIC 0x44495247U // "GRID"

// The sections of a snapshot, in order.
enum {
    BODIES,
    COLD_BODIES,
    REMAINDERS,
    JOINTS,
    SLEEP_SPEEDS,
    ROLLING_RESISTANCES,
    AWAKE,
    SHAPES, // This and the next four change only when a shape comes, goes, sleeps or wakes.
    PRIMITIVES,
    AWAKE_SHAPES,
    STATIC_NODES,
    SLEEPING_NODES,
    PARKED,
    PARKED_ANGULARS,
    LIVE,
    LIVE_ANGULARS,
    SECTIONS,
    ARRAYS = SECTIONS + 4 // The state also has four arrays that a restore rebuilds.
};

// One of the state's arrays, whatever its type.
typedef struct array_view {
    void *items;
    void *pointer; // The address of the array's own `items`.
    uint32_t *count, *capacity;
    size_t item_size;
    int sized_by; // It needs room for as many items as this section has.
} array_view;

typedef struct array_views {
    array_view at[ARRAYS];
} array_views;

#define VIEW(array, sized_by)                                                           \
    ((array_view){state->array.items, (void *)&state->array.items, &state->array.count, \
                  &state->array.capacity, sizeof *state->array.items, sized_by})

// Every array of the state. The sections come first, in their order.
static array_views arrays_of(grid_state *state)
{
    return (array_views){{VIEW(bodies, BODIES),
                          VIEW(cold_bodies, BODIES),
                          VIEW(remainders, BODIES),
                          VIEW(joints, JOINTS),
                          VIEW(sleep_speeds, SLEEP_SPEEDS),
                          VIEW(rolling_resistances, ROLLING_RESISTANCES),
                          VIEW(awake, BODIES),
                          VIEW(shapes, SHAPES),
                          VIEW(primitives, PRIMITIVES),
                          VIEW(awake_shapes, SHAPES),
                          VIEW(trees[0].nodes, STATIC_NODES),
                          VIEW(trees[1].nodes, SLEEPING_NODES),
                          VIEW(parked.all, PARKED),
                          VIEW(parked.angulars, PARKED),
                          VIEW(live.all, LIVE),
                          VIEW(live.angulars, LIVE),
                          VIEW(awake_shape_bodies, SHAPES),
                          VIEW(live_order, LIVE),
                          VIEW(parked.buckets, PARKED),
                          VIEW(live.buckets, LIVE)}};
}

void grid_free_state(const sw_allocator *heap, grid_state *state)
{
    const array_views arrays = arrays_of(state);
    for (const array_view *array = arrays.at; array < arrays.at + ARRAYS; array++) {
        swi_release(heap, array->items, *array->capacity * array->item_size);
    }
}

typedef struct tree_header {
    uint32_t root, first_free, leaves, inserted;
} tree_header;

static tree_header header_of(const grid_tree *tree)
{
    return (tree_header){tree->root, tree->first_free, tree->leaves, tree->inserted};
}

typedef struct header {
    uint32_t magic, revision;
    uint32_t counts[SECTIONS];
    tree_header trees[2];
    grid_scalars scalars;
} header;

static uint64_t snapshot_size(const header *head, const array_views *arrays)
{
    uint64_t size = sizeof *head;
    for (int i = 0; i < SECTIONS; i++) {
        size += (uint64_t)head->counts[i] * arrays->at[i].item_size;
    }
    return size;
}

// Fields that depend on the layout of memory are cleared, so that equal worlds give equal bytes.
static void write_contact(uint8_t *at, const grid_contact *contact, bool is_live)
{
    memcpy(at, contact, sizeof *contact);
    memset(at + offsetof(grid_contact, next_in_bucket), 0, sizeof(uint32_t));
    if (is_live) {
        memset(at + offsetof(grid_contact, previous), 0, sizeof(uint32_t));
    }
}

static void write_parked(swi_writer *writer, const grid_contacts *parked)
{
    uint8_t *at = swi_put_room(writer, parked->all.count * sizeof(grid_contact));
    for (uint32_t i = 0; i < parked->all.count; i++, at += sizeof(grid_contact)) {
        write_contact(at, &parked->all.items[i], false);
    }
    swi_put_bytes(writer, parked->angulars.items, parked->all.count * sizeof(grid_contact_angular));
}

static bool is_angular(const grid_contacts *table, uint32_t index)
{
    return table->all.items[index].flags & GRID_CONTACT_ANGULAR;
}

// They are written without their gaps, and then the angular parts of those that have one.
static void write_live(swi_writer *writer, const grid_state *state, const header *head)
{
    uint8_t *at = swi_put_room(writer, head->counts[LIVE] * sizeof(grid_contact));
    uint8_t *angulars =
        swi_put_room(writer, head->counts[LIVE_ANGULARS] * sizeof(grid_contact_angular));
    const grid_contacts live = state->live;
    const swi_ids order = state->live_order;
    for (uint32_t i = 0; i < order.count; i++, at += sizeof(grid_contact)) {
        write_contact(at, &live.all.items[order.items[i]], true);
        if (is_angular(&live, order.items[i])) {
            memcpy(angulars, &live.angulars.items[order.items[i]], sizeof(grid_contact_angular));
            angulars += sizeof(grid_contact_angular);
        }
    }
}

static size_t save(const grid_world *world, void *buffer, size_t capacity)
{
    const grid_state *state = &world->state;
    const array_views arrays = arrays_of((grid_state *)state);
    header head = {MAGIC, GRID_REVISION, .scalars = state->scalars};
    for (int i = 0; i <= PARKED; i++) {
        head.counts[i] = *arrays.at[i].count;
    }
    head.counts[PARKED_ANGULARS] = head.counts[PARKED];
    head.counts[LIVE] = state->live_order.count;
    for (uint32_t i = 0; i < state->live_order.count; i++) {
        head.counts[LIVE_ANGULARS] += is_angular(&state->live, state->live_order.items[i]);
    }
    for (int i = 0; i < 2; i++) {
        head.trees[i] = header_of(&state->trees[i]);
    }
    size_t size = (size_t)snapshot_size(&head, &arrays);
    if (!buffer || size > capacity) {
        return size;
    }
    swi_writer writer = {.bytes = buffer, .capacity = capacity};
    swi_put_bytes(&writer, &head, sizeof head);
    for (int i = 0; i < PARKED; i++) {
        swi_put_bytes(&writer, arrays.at[i].items, head.counts[i] * arrays.at[i].item_size);
    }
    write_parked(&writer, &state->parked);
    write_live(&writer, state, &head);
    assert(writer.size == size);
    return size;
}

// The spare state is about to replace the present one, so it gets at least the same capacities.
// Steps after a restore then allocate no more than they would have without it.
static sw_result make_room(const sw_allocator *heap, grid_state *to, grid_state *old,
                           const uint32_t *counts)
{
    const array_views arrays = arrays_of(to);
    const array_views old_arrays = arrays_of(old);
    for (int i = 0; i < ARRAYS; i++) {
        const array_view *array = &arrays.at[i];
        uint32_t wanted = counts[array->sized_by];
        uint32_t room = wanted > *old_arrays.at[i].capacity ? wanted : *old_arrays.at[i].capacity;
        if (room > *array->capacity) {
            SWI_TRY(swi_regrow(heap, array->pointer, array->capacity, room, array->item_size,
                               *array->count, 0));
        }
    }
    return grid_clear_buckets(heap, &to->live, counts[LIVE], counts[LIVE]);
}

// Gives the live contacts their angular parts, which are all that the reader has left.
static void finish_live(grid_state *state, swi_reader *reader)
{
    const grid_contacts live = state->live;
    size_t at = reader->at;
    for (uint32_t i = 0; i < live.all.count; i++) {
        state->live_order.items[i] = i;
        grid_index_contact(&live, i);
        if (is_angular(&live, i) &&
            swi_expect(reader, reader->size - at >= sizeof(grid_contact_angular))) {
            memcpy(&live.angulars.items[i], reader->bytes + at, sizeof(grid_contact_angular));
            at += sizeof(grid_contact_angular);
        }
    }
    state->live_order.count = state->live.angulars.count = live.all.count;
    swi_expect(reader, at == reader->size);
}

static void read_sections(grid_state *state, const header *head, swi_reader *reader, int first,
                          int end)
{
    const array_views arrays = arrays_of(state);
    for (int i = first; i < end; i++) {
        *arrays.at[i].count = head->counts[i];
        swi_get_words(reader, arrays.at[i].items, head->counts[i] * arrays.at[i].item_size);
    }
}

// Passes over the sections of the shapes, if they are just those of the present state and belong
// to the same bodies. They then need neither a copy nor a check.
static bool skip_same_shapes(grid_state *present, const grid_state *spare, const header *head,
                             swi_reader *reader)
{
    const array_views arrays = arrays_of(present);
    const tree_header trees[] = {header_of(&present->trees[0]), header_of(&present->trees[1])};
    bool is_same = memcmp(trees, head->trees, sizeof trees) == 0 &&
                   head->scalars.first_free_primitive == present->scalars.first_free_primitive;
    for (int i = SHAPES; i < PARKED; i++) {
        is_same &= head->counts[i] == *arrays.at[i].count;
    }
    swi_reader ahead = *reader;
    for (int i = SHAPES; is_same && i < PARKED; i++) {
        is_same =
            swi_skip_words(&ahead, arrays.at[i].items, head->counts[i] * arrays.at[i].item_size);
    }
    is_same = is_same && grid_bodies_suit_same_shapes(present, spare);
    *reader = is_same ? ahead : *reader;
    return is_same;
}

// `b` gets the shapes of `a`, and `a` the room that `b` had for them.
static void exchange_shapes(grid_state *a, grid_state *b)
{
    const array_views of_a = arrays_of(a), of_b = arrays_of(b);
    for (int i = SHAPES; i < PARKED; i++) {
        const uint32_t capacity = *of_a.at[i].capacity;
        memcpy(of_a.at[i].pointer, &of_b.at[i].items, sizeof(void *));
        memcpy(of_b.at[i].pointer, &of_a.at[i].items, sizeof(void *));
        *of_a.at[i].capacity = *of_b.at[i].capacity;
        *of_b.at[i].capacity = capacity;
        *of_b.at[i].count = *of_a.at[i].count;
    }
    const swi_ids bodies = a->awake_shape_bodies;
    a->awake_shape_bodies = b->awake_shape_bodies;
    b->awake_shape_bodies = bodies;
}

// Returns whether the shapes were left out, for those of the present state to serve.
static bool read_state(grid_state *state, grid_state *present, const header *head,
                       swi_reader *reader)
{
    assert(head->counts[BODIES] <= state->awake.capacity);
    read_sections(state, head, reader, BODIES, SHAPES);
    bool keeps_shapes = skip_same_shapes(present, state, head, reader);
    state->shapes.count = head->counts[SHAPES];
    read_sections(state, head, reader, keeps_shapes ? PARKED : SHAPES, LIVE_ANGULARS);
    state->scalars = head->scalars;
    for (int i = 0; i < 2; i++) {
        state->trees[i].root = head->trees[i].root;
        state->trees[i].first_free = head->trees[i].first_free;
        state->trees[i].leaves = head->trees[i].leaves;
        state->trees[i].inserted = head->trees[i].inserted;
    }
    finish_live(state, reader);
    return keeps_shapes;
}

static void list_awake_shape_bodies(grid_state *state)
{
    state->awake_shape_bodies.count = state->awake_shapes.count;
    for (uint32_t i = 0; i < state->awake_shapes.count; i++) {
        state->awake_shape_bodies.items[i] = state->shapes.items[state->awake_shapes.items[i]].body;
    }
}

static sw_result refuse(const grid_world *world)
{
    return world->host->fail(world->host->context, SW_ERR_FORMAT,
                             "its part of the snapshot is damaged, or of another revision");
}

// Reads into the spare state and validates that, so that a refusal leaves the world as it was.
static sw_result restore(grid_world *world, const void *bytes, size_t size)
{
    grid_state *spare = &world->spare;
    const array_views arrays = arrays_of(spare);
    swi_reader reader = {.bytes = bytes, .size = size};
    header head;
    swi_get_words(&reader, &head, sizeof head);
    if (reader.failed || head.magic != MAGIC || head.revision != GRID_REVISION ||
        snapshot_size(&head, &arrays) != size || head.counts[COLD_BODIES] != head.counts[BODIES] ||
        head.counts[REMAINDERS] != head.counts[BODIES] ||
        head.counts[PARKED_ANGULARS] != head.counts[PARKED] ||
        head.counts[AWAKE] > head.counts[BODIES] ||
        head.counts[AWAKE_SHAPES] > head.counts[SHAPES]) {
        return refuse(world);
    }
    if (make_room(world->heap, spare, &world->state, head.counts) != SW_OK) {
        return grid_out_of_memory(world);
    }
    bool keeps_shapes = read_state(spare, &world->state, &head, &reader);
    if (reader.failed || !grid_validate(spare, !keeps_shapes)) {
        return refuse(world);
    }
    if (grid_index_parked(world->heap, &spare->parked, spare->parked.all.count) != SW_OK) {
        return grid_out_of_memory(world);
    }
    if (keeps_shapes) {
        exchange_shapes(&world->state, spare);
    } else {
        list_awake_shape_bodies(spare);
    }
    grid_state old = world->state;
    world->state = *spare;
    *spare = old;
    world->refusals.by_shape.count = 0;
    return SW_OK;
}

const sw_snapshot_extension grid_snapshot_extension = {sizeof grid_snapshot_extension, 0, save,
                                                       restore};
