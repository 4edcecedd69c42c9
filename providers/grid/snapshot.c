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
    PARKED_GRIPS,
    LIVE,
    LIVE_GRIPS,
    SECTIONS
};

static const size_t record_sizes[SECTIONS] = {
    sizeof(grid_body),  sizeof(grid_annex),   sizeof(grid_shape), sizeof(sw_primitive),
    sizeof(grid_joint), sizeof(uint32_t),     sizeof(uint32_t),   sizeof(grid_node),
    sizeof(grid_node),  sizeof(grid_contact), sizeof(grid_grip),  sizeof(grid_contact),
    sizeof(grid_grip)};

typedef struct header {
    uint32_t magic, revision;
    uint32_t counts[SECTIONS];
    struct {
        uint32_t root, first_free, leaves, inserted;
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
        state->parked.all.items, state->parked.grips.items,   state->live.all.items,
        state->live.grips.items};
    memcpy((void *)arrays, (void *)all, sizeof all);
}

// Takes the contacts in `order`, or else all. What depends on the layout of memory is cleared, so
// that equal worlds give equal bytes.
static char *write_contacts(const grid_contacts *table, const uint32_t *order, uint32_t count,
                            char *at)
{
    char *grips = at + count * sizeof(grid_contact);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = order ? order[i] : i;
        grid_grip grip = grid_grip_of(table, index);
        memcpy(grips + i * sizeof grip, &grip, sizeof grip);
        memcpy(at, &table->all.items[index], sizeof(grid_contact));
        memset(at + offsetof(grid_contact, chain), 0, sizeof(uint32_t));
        if (order) {
            memset(at + offsetof(grid_contact, link), 0, sizeof(uint32_t));
        }
        at += sizeof(grid_contact);
    }
    return grips + count * sizeof(grid_grip);
}

static size_t save(const grid_world *world, void *buffer, size_t capacity)
{
    const grid_state *state = &world->state;
    header head = {MAGIC,
                   GRID_REVISION,
                   {state->bodies.count, state->annexes.count, state->shapes.count,
                    state->primitives.count, state->joints.count, state->awake.count,
                    state->movers.count, state->trees[0].nodes.count, state->trees[1].nodes.count,
                    state->parked.all.count, state->parked.all.count, state->live_order.count,
                    state->live_order.count},
                   .is = state->is};
    for (int i = 0; i < 2; i++) {
        head.trees[i].root = state->trees[i].root;
        head.trees[i].first_free = state->trees[i].first_free;
        head.trees[i].leaves = state->trees[i].leaves;
        head.trees[i].inserted = state->trees[i].inserted;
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
    at = write_contacts(&state->parked, NULL, head.counts[PARKED], at);
    write_contacts(&state->live, state->live_order.items, head.counts[LIVE], at);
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
           TAKE_ROOM(movers, counts[SHAPES]) && TAKE_ROOM(owners, counts[SHAPES]) &&
           TAKE_ROOM(primitives, counts[PRIMITIVES]) && TAKE_ROOM(joints, counts[JOINTS]) &&
           TAKE_ROOM(trees[0].nodes, counts[FIXED_NODES]) &&
           TAKE_ROOM(trees[1].nodes, counts[RESTING_NODES]) &&
           TAKE_ROOM(parked.all, counts[PARKED]) && TAKE_ROOM(parked.buckets, counts[PARKED]) &&
           TAKE_ROOM(parked.grips, counts[PARKED]) && TAKE_ROOM(live.all, counts[LIVE]) &&
           TAKE_ROOM(live.grips, counts[LIVE]) && TAKE_ROOM(live_order, counts[LIVE]) &&
           TAKE_ROOM(live.buckets, counts[LIVE]) &&
           grid_clear_buckets(heap, &to->live, counts[LIVE], counts[LIVE]);
}

static void read_state(grid_state *state, const header *head, const char *at)
{
    void *arrays[SECTIONS];
    uint32_t *const counts[SECTIONS] = {
        &state->bodies.count,     &state->annexes.count,        &state->shapes.count,
        &state->primitives.count, &state->joints.count,         &state->awake.count,
        &state->movers.count,     &state->trees[0].nodes.count, &state->trees[1].nodes.count,
        &state->parked.all.count, &state->parked.grips.count,   &state->live.all.count,
        &state->live.grips.count};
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
        state->trees[i].inserted = head->trees[i].inserted;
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
        head.counts[ANNEXES] != head.counts[BODIES] ||
        head.counts[PARKED_GRIPS] != head.counts[PARKED] ||
        head.counts[LIVE_GRIPS] != head.counts[LIVE] || head.counts[AWAKE] > head.counts[BODIES] ||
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
    spare->owners.count = spare->movers.count;
    for (uint32_t i = 0; i < spare->movers.count; i++) {
        spare->owners.items[i] = spare->shapes.items[spare->movers.items[i]].body;
    }
    grid_state old = world->state;
    world->state = *spare;
    *spare = old;
    return SW_OK;
}

const sw_snapshot_extension grid_snapshot_extension = {sizeof grid_snapshot_extension, 0, save,
                                                       restore};
