#include "graph.h"

#include "bodies.h"
#include "contacts.h"
#include "joints.h"

#include <string.h>

enum {
    MIN_SPLIT = 4096, ///< Fewer contacts than this make one block.
    COLOURS = 32,     ///< Rounds that are filled first-fit; a link that fits none goes after them.
    PHASES = 3,       ///< Even blocks, odd blocks and the last block.
    SLOT_ARRAYS = sizeof(grid_slots) / sizeof(grid_twist *),
};

// `body_of` has room for one more than it needs, so that this needs no branch.
static inline uint32_t slot_for(grid_graph *graph, uint32_t body)
{
    uint32_t slot = graph->slot_of.items[body];
    uint32_t next = graph->body_of.count;
    graph->body_of.items[next] = body;
    graph->body_of.count = next + (slot == 0);
    slot = slot ? slot : next;
    graph->slot_of.items[body] = slot;
    return slot;
}

// Contacts come in rows across the world, and a body takes its slot from its first. So a block of
// several rows reaches back into the block before it, but no further, and every other block can be
// solved at once. What does reach further goes to the last block, filled from the end of `links`.
static void link_contacts(grid_world *world)
{
    grid_graph *graph = &world->graph;
    uint32_t count = graph->links.count;
    uint32_t block_count = graph->blocks.count - 1;
    uint32_t front = 0;
    uint32_t back = count;
    uint32_t reach = 0;
    uint32_t drowsy = 0;
    for (uint32_t block = 0, i = 0; block < block_count; block++) {
        uint32_t first_link = front;
        uint32_t first_slot = graph->body_of.count;
        for (uint32_t end = (uint32_t)((uint64_t)count * (block + 1) / block_count); i < end; i++) {
            uint32_t index = world->found_order.items[i];
            const grid_contact *contact = &world->found.all.items[index];
            uint32_t flags = contact->flags;
            grid_index_contact(&world->found, index);
            world->kept.items[grid_fewer(contact->link, world->kept.count)] = true;
            drowsy += (flags & GRID_CONTACT_DROWSY) != 0;
            uint32_t a = flags & GRID_CONTACT_MOVES_A ? slot_for(graph, contact->body_a) : 0;
            uint32_t b = flags & GRID_CONTACT_MOVES_B ? slot_for(graph, contact->body_b) : 0;
            bool strays = (a < reach && (flags & GRID_CONTACT_DYNAMIC_A)) ||
                          (b < reach && (flags & GRID_CONTACT_DYNAMIC_B));
            graph->links.items[strays ? --back : front++] = (grid_link){index, flags, a, b, 0};
        }
        graph->blocks.items[block] = (grid_block){first_link, front - first_link, 0, 0, false};
        reach = first_slot;
    }
    graph->blocks.items[block_count] = (grid_block){back, count - back, 0, 0, false};
    world->drowsy_contacts = drowsy;
}

static bool is_moving(const grid_state *state, uint32_t id)
{
    return id != SW_NO_ID && (grid_is_active(&state->bodies.items[id]) ||
                              (state->bodies.items[id].flags & GRID_BODY_WAKING));
}

// Each joint is taken from its B, or from its A if B stands still.
static void tie_joints(grid_world *world, uint32_t id)
{
    const grid_state *state = &world->state;
    grid_graph *graph = &world->graph;
    for (uint32_t end = state->bodies.items[id].first_joint; end != SW_NO_ID;) {
        const grid_joint *joint = &state->joints.items[end / 2];
        bool moves_a = is_moving(state, joint->def.body_a);
        bool moves_b = is_moving(state, joint->def.body_b);
        if (end % 2 ? moves_b : moves_a && !moves_b) {
            grid_tie *tie = &graph->ties.items[graph->ties.count++];
            tie->joint = end / 2;
            tie->slot_a = moves_a ? slot_for(graph, joint->def.body_a) : 0;
            tie->slot_b = moves_b ? slot_for(graph, joint->def.body_b) : 0;
        }
        end = joint->next[end % 2];
    }
}

static void link_the_rest(grid_world *world)
{
    const grid_state *state = &world->state;
    uint32_t count = state->awake.count + world->waking;
    world->graph.ties.count = 0;
    for (uint32_t i = 0; state->is.joint_count && i < count; i++) {
        tie_joints(world, state->awake.items[i]);
    }
    // A hook may read or set any velocity.
    for (uint32_t i = 0; world->hook && i < count; i++) {
        slot_for(&world->graph, state->awake.items[i]);
    }
}

// ---- Packing ----

// The first round that neither body is in yet.
static uint32_t take_round(grid_rounds *a, grid_rounds *b)
{
    uint32_t open = ~(a->taken | b->taken);
    if (open) {
        uint32_t round = (uint32_t)__builtin_ctz(open);
        a->taken |= 1U << round;
        b->taken |= 1U << round;
        return round;
    }
    a->next = b->next = (a->next > b->next ? a->next : b->next) + 1;
    return COLOURS + a->next - 1;
}

// Sorts a block's links by round, and by kind within a round. Each round starts a new batch.
static void pack_block(const grid_graph *graph, uint32_t index)
{
    grid_block *block = &graph->blocks.items[index];
    grid_link *links = graph->links.items + block->first_link;
    size_t phase = index == graph->blocks.count - 1 ? PHASES - 1 : index % 2;
    grid_rounds *rounds = graph->rounds.items + phase * graph->body_of.count;
    uint32_t *tallies =
        graph->tallies.items + GRID_BATCH_KINDS * (block->first_link + (size_t)COLOURS * index);
    uint32_t key_count = 0;
    for (uint32_t i = 0; i < block->link_count; i++) {
        grid_link *link = &links[i];
        uint32_t a = link->flags & GRID_CONTACT_DYNAMIC_A ? link->slot_a : link->slot_b;
        uint32_t b = link->flags & GRID_CONTACT_DYNAMIC_B ? link->slot_b : link->slot_a;
        uint32_t first_key = GRID_BATCH_KINDS * take_round(&rounds[a], &rounds[b]);
        while (key_count < first_key + GRID_BATCH_KINDS) {
            tallies[key_count++] = 0;
        }
        link->lane = first_key + grid_kind_of(link->flags);
        tallies[link->lane]++;
    }
    uint32_t lanes = 0;
    for (uint32_t key = 0; key < key_count; key++) {
        uint32_t tally = tallies[key];
        tallies[key] = lanes;
        lanes += tally;
        if (key % GRID_BATCH_KINDS == GRID_BATCH_KINDS - 1) {
            lanes = (lanes + GRID_LANES - 1) / GRID_LANES * GRID_LANES;
        }
    }
    for (uint32_t i = 0; i < block->link_count; i++) {
        links[i].lane = tallies[links[i].lane]++;
    }
    block->batch_count = lanes / GRID_LANES;
}

static void pack_task(uint32_t begin, uint32_t end, uint32_t worker, void *graph)
{
    (void)worker;
    for (uint32_t i = begin; i < end; i++) {
        pack_block(graph, i);
    }
}

static bool pack(grid_world *world)
{
    grid_graph *graph = &world->graph;
    size_t rounds = PHASES * (size_t)graph->body_of.count;
    size_t keys = GRID_BATCH_KINDS * (graph->links.count + (size_t)COLOURS * graph->blocks.count);
    if (!GRID_SCRATCH(world->heap, graph->rounds, rounds) ||
        !GRID_SCRATCH(world->heap, graph->tallies, keys)) {
        return false;
    }
    memset(graph->rounds.items, 0, rounds * sizeof *graph->rounds.items);
    grid_run(world, pack_task, graph->blocks.count, 2, graph);
    size_t batches = 0;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        graph->blocks.items[i].first_batch = (uint32_t)batches;
        batches += graph->blocks.items[i].batch_count;
    }
    return GRID_SCRATCH(world->heap, graph->batches, batches + 1);
}

// ---- Memory ----

// A multiple of four, so that two workers share each phase evenly; and few enough that a block is
// many rows deep.
static uint32_t blocks_for(uint32_t contacts)
{
    return contacts < MIN_SPLIT ? 1 : 4 * ((uint32_t)sqrtf((float)contacts) / 48 + 1);
}

static bool reserve_links(grid_world *world)
{
    const grid_state *state = &world->state;
    grid_graph *graph = &world->graph;
    uint32_t count = world->found_order.count;
    uint32_t blocks = blocks_for(count) + 1;
    uint32_t first_slot = GRID_SLOTS_PER_LINE * (blocks + 1);
    size_t slots = (size_t)first_slot + state->awake.count + world->waking + 1;
    if (!GRID_RESERVE(world->heap, graph->slot_of, state->bodies.count) ||
        !GRID_SCRATCH(world->heap, graph->body_of, slots) ||
        !GRID_SCRATCH(world->heap, graph->links, (size_t)count + 1) ||
        !GRID_SCRATCH(world->heap, graph->blocks, blocks) ||
        !GRID_SCRATCH(world->heap, graph->ties, state->is.joint_count) ||
        !GRID_SCRATCH(world->heap, world->kept, (size_t)state->live.all.count + 1) ||
        !grid_clear_buckets(world->heap, &world->found, count)) {
        return false;
    }
    while (graph->slot_of.count < state->bodies.count) {
        graph->slot_of.items[graph->slot_of.count++] = 0;
    }
    world->kept.count = state->live.all.count;
    memset(world->kept.items, 0, world->kept.count);
    graph->links.count = count;
    graph->blocks.count = blocks;
    graph->first_slot = graph->body_of.count = first_slot;
    return true;
}

static bool reserve_slots(grid_world *world)
{
    grid_graph *graph = &world->graph;
    size_t count = (graph->body_of.count / GRID_SLOTS_PER_LINE + (size_t)1) * GRID_SLOTS_PER_LINE;
    if (!GRID_SCRATCH(world->heap, graph->twists, SLOT_ARRAYS * count) ||
        !GRID_SCRATCH(world->heap, graph->masses, count) ||
        !GRID_SCRATCH(world->heap, graph->islands, count)) {
        return false;
    }
    grid_twist *twists = graph->twists.items;
    graph->slots = (grid_slots){twists, twists + count, twists + 2 * count, twists + 3 * count,
                                twists + 4 * count};
    // Slot 0, and the one that may pad the count to an even number.
    for (size_t i = 0; i < SLOT_ARRAYS; i++) {
        twists[i * count] = twists[i * count + graph->body_of.count] = (grid_twist){0};
    }
    graph->masses.items[0] = (grid_mass){0, 0};
    return true;
}

bool grid_plan_graph(grid_world *world)
{
    if (!reserve_links(world)) {
        return false;
    }
    link_contacts(world);
    link_the_rest(world);
    return pack(world) && reserve_slots(world);
}

void grid_clear_graph(grid_graph *graph)
{
    for (uint32_t slot = graph->first_slot; slot < graph->body_of.count; slot++) {
        graph->slot_of.items[graph->body_of.items[slot]] = 0;
    }
    graph->body_of.count = 0;
}
