// A snapshot is a header and then the state's arrays as they lie in memory, in little-endian 32-bit
// words. Hash tables are left out and rebuilt, since no result depends on them.
#include "snapshot.h"

#include "contacts.h"

#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "grid's snapshots are little-endian"
#endif

#define MAGIC 0x44495247U

enum {
    BODIES,
    ANNEXES,
    SHAPES,
    PRIMITIVES,
    JOINTS,
    AWAKE,
    MOVERS,
    FIXED_NODES,
    RESTING_NODES,
    PARKED,
    LIVE,
    SECTIONS
};

static const size_t record_sizes[SECTIONS] = {
    sizeof(grid_body),  sizeof(grid_annex),   sizeof(grid_shape),  sizeof(sw_primitive),
    sizeof(grid_joint), sizeof(uint32_t),     sizeof(uint32_t),    sizeof(grid_node),
    sizeof(grid_node),  sizeof(grid_contact), sizeof(grid_contact)};

typedef struct header {
    uint32_t magic, revision;
    uint32_t counts[SECTIONS];
    struct {
        uint32_t root, first_free, leaves;
    } trees[2];
    grid_scalars is;
} header;

static uint64_t size_of(const header *head)
{
    uint64_t size = sizeof *head;
    for (int i = 0; i < SECTIONS; i++) {
        size += (uint64_t)head->counts[i] * record_sizes[i];
    }
    return size;
}

static void list_arrays(const grid_state *state, void *arrays[SECTIONS])
{
    void *all[SECTIONS] = {
        state->bodies.items,     state->annexes.items,        state->shapes.items,
        state->primitives.items, state->joints.items,         state->awake.items,
        state->movers.items,     state->trees[0].nodes.items, state->trees[1].nodes.items,
        state->parked.all.items, state->live.all.items};
    memcpy((void *)arrays, (void *)all, sizeof all);
}

static void clear_word(char *record, size_t offset)
{
    memset(record + offset, 0, sizeof(uint32_t));
}

// What depends on the layout of memory is cleared, so that equal worlds give equal bytes.
static void write_contacts(const grid_state *state, char *at)
{
    for (uint32_t i = 0; i < state->parked.all.count; i++, at += sizeof(grid_contact)) {
        memcpy(at, &state->parked.all.items[i], sizeof(grid_contact));
        clear_word(at, offsetof(grid_contact, chain));
    }
    for (uint32_t i = 0; i < state->live_order.count; i++, at += sizeof(grid_contact)) {
        grid_copy_contact(at, &state->live.all.items[state->live_order.items[i]]);
        clear_word(at, offsetof(grid_contact, chain));
        clear_word(at, offsetof(grid_contact, link));
    }
}

static size_t save(const grid_world *world, void *buffer, size_t capacity)
{
    const grid_state *state = &world->state;
    header head = {MAGIC,
                   GRID_REVISION,
                   {state->bodies.count, state->annexes.count, state->shapes.count,
                    state->primitives.count, state->joints.count, state->awake.count,
                    state->movers.count, state->trees[0].nodes.count, state->trees[1].nodes.count,
                    state->parked.all.count, state->live_order.count},
                   .is = state->is};
    for (int i = 0; i < 2; i++) {
        head.trees[i].root = state->trees[i].root;
        head.trees[i].first_free = state->trees[i].first_free;
        head.trees[i].leaves = state->trees[i].leaves;
    }
    size_t size = (size_t)size_of(&head);
    if (!buffer || size > capacity) {
        return size;
    }
    void *arrays[SECTIONS];
    list_arrays(state, arrays);
    char *at = (char *)memcpy(buffer, &head, sizeof head) + sizeof head;
    for (int i = 0; i < PARKED; at += head.counts[i] * record_sizes[i], i++) {
        if (head.counts[i]) {
            memcpy(at, arrays[i], head.counts[i] * record_sizes[i]);
        }
    }
    write_contacts(state, at);
    return size;
}

// The spare state gets at least the room that the present one has, which it is about to replace.
#define TAKE_ROOM(array, wanted)                                                                \
    (((to->array.capacity >= (wanted) && to->array.capacity >= old->array.capacity) ||          \
      grid_resize(heap, (void *)&to->array.items, &to->array.capacity, sizeof *to->array.items, \
                  (wanted) > old->array.capacity ? (wanted) : old->array.capacity, 0)))

static bool make_room(const sw_allocator *heap, grid_state *to, const grid_state *old,
                      const uint32_t *counts)
{
    return TAKE_ROOM(bodies, counts[BODIES]) && TAKE_ROOM(annexes, counts[BODIES]) &&
           TAKE_ROOM(awake, counts[BODIES]) && TAKE_ROOM(shapes, counts[SHAPES]) &&
           TAKE_ROOM(movers, counts[SHAPES]) && TAKE_ROOM(primitives, counts[PRIMITIVES]) &&
           TAKE_ROOM(joints, counts[JOINTS]) && TAKE_ROOM(trees[0].nodes, counts[FIXED_NODES]) &&
           TAKE_ROOM(trees[1].nodes, counts[RESTING_NODES]) &&
           TAKE_ROOM(parked.all, counts[PARKED]) && TAKE_ROOM(parked.buckets, counts[PARKED]) &&
           TAKE_ROOM(live.all, counts[LIVE]) && TAKE_ROOM(live_order, counts[LIVE]) &&
           TAKE_ROOM(live.buckets, counts[LIVE]) &&
           grid_clear_buckets(heap, &to->live, counts[LIVE]);
}

static void read_state(grid_state *state, const header *head, const char *at)
{
    void *arrays[SECTIONS];
    uint32_t *const counts[SECTIONS] = {
        &state->bodies.count,     &state->annexes.count,        &state->shapes.count,
        &state->primitives.count, &state->joints.count,         &state->awake.count,
        &state->movers.count,     &state->trees[0].nodes.count, &state->trees[1].nodes.count,
        &state->parked.all.count, &state->live.all.count};
    list_arrays(state, arrays);
    for (int i = 0; i < SECTIONS; at += head->counts[i] * record_sizes[i], i++) {
        *counts[i] = head->counts[i];
        if (head->counts[i]) {
            memcpy(arrays[i], at, head->counts[i] * record_sizes[i]);
        }
    }
    state->is = head->is;
    for (int i = 0; i < 2; i++) {
        state->trees[i].root = head->trees[i].root;
        state->trees[i].first_free = head->trees[i].first_free;
        state->trees[i].leaves = head->trees[i].leaves;
    }
    state->live_order.count = state->live.all.count;
    for (uint32_t i = 0; i < state->live_order.count; i++) {
        state->live_order.items[i] = i;
        grid_index_contact(&state->live, i);
    }
}

static sw_result refuse(const grid_world *world)
{
    return world->host->fail(world->host->context, SW_ERR_FORMAT,
                             "its part of the snapshot is damaged, or of another revision");
}

static sw_result restore(grid_world *world, const void *bytes, size_t size)
{
    header head;
    if (size < sizeof head) {
        return refuse(world);
    }
    memcpy(&head, bytes, sizeof head);
    if (head.magic != MAGIC || head.revision != GRID_REVISION || size_of(&head) != size ||
        head.counts[ANNEXES] != head.counts[BODIES] || head.counts[AWAKE] > head.counts[BODIES] ||
        head.counts[MOVERS] > head.counts[SHAPES]) {
        return refuse(world);
    }
    grid_state *spare = &world->spare;
    if (!make_room(world->heap, spare, &world->state, head.counts)) {
        return grid_out_of_memory(world);
    }
    read_state(spare, &head, (const char *)bytes + sizeof head);
    if (!grid_audit(spare)) {
        return refuse(world);
    }
    if (!grid_index_parked(world->heap, &spare->parked, spare->parked.all.count)) {
        return grid_out_of_memory(world);
    }
    grid_state old = world->state;
    world->state = *spare;
    *spare = old;
    return SW_OK;
}

const sw_snapshot_extension grid_snapshot_extension = {sizeof grid_snapshot_extension, 0, save,
                                                       restore};
