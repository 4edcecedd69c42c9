// Solving a contact changes both its bodies' velocities, so two contacts can be solved at once only
// if they share no dynamic body. That is arranged at two levels.
//
// For threads, the contacts are cut into blocks. They arrive in the order of the broad phase's
// cells, so a block is a band across the world, and touches only the bands on either side. All even
// blocks can then run at once, and then all odd ones.
//
// For SIMD lanes, each block is coloured, by greedy edge colouring: each contact takes the lowest
// colour that neither of its dynamic bodies has yet. If no body has more than d contacts, at most
// 2·(d - 1) colours are ruled out, so 2·d - 1 are enough. Each colour is cut into batches of
// GRID_LANES. Box2D 3 also colours its constraints for SIMD, but keeps the colours between steps.
#include "contacts.h"
#include "stages.h"
#include "strain.h"

#include <string.h>

enum {
    MIN_CONTACTS_TO_SPLIT = 1024, ///< Fewer contacts than this make one block.
    BLOCK_DEPTH = 64,             ///< See blocks_for().
    COLOURS = 32,          ///< The bits in a grid_colour_set. Colours past these are not reused.
    PHASES = 3,            ///< Even blocks, odd blocks and the last block.
    PREFETCH_NEAR = 12,    ///< How many contacts ahead to prefetch what a contact refers to.
    PREFETCH_FAR = 32,     ///< How many ahead to prefetch the contact itself.
    CACHED_BODIES = 16384, ///< With more than this, `slot_of` outgrows the cache.
    SLOT_ARRAYS = sizeof(grid_slots) / sizeof(grid_twist *),
};

// Makes one block's constraints from a run of contacts. It writes them from index `front` on, and
// returns the index after the last. A contact with a dynamic body whose slot is below
// `previous_first_slot` goes to the last block instead, which grows backward from the array's end.
//
// While each contact is in the cache, this also marks the one that it continues as persisted.
static uint32_t add_contact_run(grid_world *world, const uint32_t *at, const uint32_t *end,
                                uint32_t front, uint32_t previous_first_slot)
{
    grid_graph *graph = &world->graph;
    grid_block *last = &graph->blocks.items[graph->blocks.count - 1];
    const grid_contacts found = world->found;
    uint32_t count = world->found_order.count;
    const uint32_t *stop = world->found_order.items + count - grid_min(count, PREFETCH_FAR);
    bool has_many_bodies = graph->slot_of.count > CACHED_BODIES;
    uint8_t *persisted = world->persisted.items;
    uint32_t none = world->persisted.count; // A spare entry, which new contacts mark.
    grid_constraint *constraint = graph->constraints.items + front;
    // Level of detail lets bodies sink into each other in order to save time.
    const grid_detail *detail = &world->state.scalars.detail;
    float deep = detail->tier_count || detail->flags ? -INFINITY : -GRID_DEEP_OVERLAP;
    grid_slot_table table = grid_slot_table_of(graph);
    for (; at < end; at++) {
        if (at < stop) {
            __builtin_prefetch(&found.all.items[at[PREFETCH_FAR]]);
        }
        if (has_many_bodies && at < stop) {
            const grid_contact *ahead = &found.all.items[at[PREFETCH_NEAR]];
            __builtin_prefetch(&table.slot_of[ahead->body_a]);
            __builtin_prefetch(&table.slot_of[ahead->body_b]);
        }
        const grid_contact *contact = &found.all.items[*at];
        persisted[grid_min(contact->previous, none)] = true;
        uint32_t flags = contact->flags;
        // A second point is in another cache line, and is seldom deep alone.
        if (contact->previous == SW_NO_ID && (flags & GRID_CONTACT_TWO_POINTS) &&
            contact->separation < deep) {
            flags = grid_with_strain(flags, 1);
        }
        uint32_t a = flags & GRID_CONTACT_MOVES_A ? grid_assign_slot(&table, contact->body_a) : 0;
        uint32_t b = flags & GRID_CONTACT_MOVES_B ? grid_assign_slot(&table, contact->body_b) : 0;
        if ((a < previous_first_slot && (flags & GRID_CONTACT_DYNAMIC_A)) ||
            (b < previous_first_slot && (flags & GRID_CONTACT_DYNAMIC_B))) {
            graph->constraints.items[--last->first_constraint] =
                (grid_constraint){{*at}, flags, a, b, 0};
            last->constraint_count++;
        } else {
            *constraint++ = (grid_constraint){{*at}, flags, a, b, 0};
        }
    }
    assert(table.count < graph->body_of.capacity);
    graph->body_of.count = table.count;
    return (uint32_t)(constraint - graph->constraints.items);
}

// Slots are given out in order, so a body's slot tells which block met it first. A block may use
// the bodies that it or the block before it met first, and no earlier ones. Blocks two apart then
// share no dynamic body.
static void add_contacts(grid_world *world)
{
    grid_graph *graph = &world->graph;
    uint64_t count = graph->constraints.count;
    uint32_t block_count = graph->blocks.count - 1;
    graph->blocks.items[block_count] = (grid_block){.first_constraint = graph->constraints.count};
    for (uint32_t i = 0, front = 0, previous_first_slot = 0; i < block_count; i++) {
        const uint32_t *first = world->found_order.items + count * i / block_count;
        const uint32_t *last = world->found_order.items + count * (i + 1) / block_count;
        uint32_t first_slot = graph->body_of.count;
        uint32_t end = add_contact_run(world, first, last, front, previous_first_slot);

        graph->blocks.items[i] = (grid_block){.first_constraint = front,
                                              .constraint_count = end - front,
                                              .first_slot = first_slot,
                                              .end_slot = graph->body_of.count};
        front = end;
        previous_first_slot = first_slot;
        assert(front <= graph->blocks.items[block_count].first_constraint);
    }
}

// A hook may read or set any awake body's velocity, so with one they all need slots.
static void add_hooked_bodies(grid_world *world)
{
    const grid_state *state = &world->state;
    grid_slot_table table = grid_slot_table_of(&world->graph);
    for (uint32_t i = 0; world->hook && i < state->awake.count + world->waking; i++) {
        grid_assign_slot(&table, state->awake.items[i]);
    }
    world->graph.body_of.count = table.count;
}

// ---- Colouring ----

// Takes the lowest colour that neither body has. If the first COLOURS are all ruled out, it takes
// the one above the highest that either has.
static uint32_t take_colour(grid_colour_set *a, grid_colour_set *b)
{
    uint32_t unused = ~(a->used | b->used);
    if (unused) {
        uint32_t colour = (uint32_t)__builtin_ctz(unused);
        a->used |= 1U << colour;
        b->used |= 1U << colour;
        return colour;
    }
    a->overflow = b->overflow = (a->overflow > b->overflow ? a->overflow : b->overflow) + 1;
    return COLOURS + a->overflow - 1;
}

// Returns a block's colour sets, empty. Blocks of one phase share no dynamic body, so they can
// share that phase's array.
static grid_colour_set *start_colour_sets(const grid_graph *graph, uint32_t index)
{
    const grid_block *block = &graph->blocks.items[index];
    bool is_last = index == graph->blocks.count - 1;
    size_t phase = is_last ? PHASES - 1 : index % 2;
    grid_colour_set *sets = graph->colour_sets.items + phase * graph->body_of.count;
    if (is_last) {
        const grid_constraint *edges = graph->constraints.items + block->first_constraint;
        for (uint32_t i = 0; i < block->constraint_count; i++) {
            sets[edges[i].slot_a] = sets[edges[i].slot_b] = (grid_colour_set){0};
        }
    } else {
        uint32_t first = block[index ? -1 : 0].first_slot;
        memset(sets + first, 0, (block->end_slot - first) * sizeof *sets);
    }
    return sets;
}

// Colours a block's constraints, and gives each a lane by a counting sort on (colour, kind). Each
// colour starts a new batch. Sorting by kind keeps simple contacts in batches that are cheap.
static void colour_block(const grid_world *world, uint32_t index)
{
    const grid_graph *graph = &world->graph;
    grid_block *block = &graph->blocks.items[index];
    grid_constraint *constraints = graph->constraints.items + block->first_constraint;
    const grid_constraint *end = constraints + block->constraint_count;
    grid_colour_set *colour_sets = start_colour_sets(graph, index);
    // A block has at most COLOURS colours, and one more for each of its constraints.
    uint32_t *lane_counts = graph->lane_counts.items +
                            GRID_BATCH_KINDS * (block->first_constraint + (size_t)COLOURS * index);
    uint32_t key_count = 0;
    for (grid_constraint *constraint = constraints; constraint < end; constraint++) {
        if (constraint->flags & GRID_CONTACT_DIRECT) {
            continue;
        }
        // A body that is not dynamic rules out no colour, so the other body stands in for it.
        uint32_t a =
            constraint->flags & GRID_CONTACT_DYNAMIC_A ? constraint->slot_a : constraint->slot_b;
        uint32_t b =
            constraint->flags & GRID_CONTACT_DYNAMIC_B ? constraint->slot_b : constraint->slot_a;
        assert(a >= graph->first_slot && b >= graph->first_slot);
        uint32_t first_key = GRID_BATCH_KINDS * take_colour(&colour_sets[a], &colour_sets[b]);
        assert(first_key / GRID_BATCH_KINDS < COLOURS + block->constraint_count);
        if (__builtin_expect(first_key >= key_count, 0)) {
            memset(lane_counts + key_count, 0,
                   (first_key + GRID_BATCH_KINDS - key_count) * sizeof *lane_counts);
            key_count = first_key + GRID_BATCH_KINDS;
        }
        uint32_t key = first_key + grid_kind_of(constraint->flags);
        constraint->lane = key;
        lane_counts[key]++;
    }
    uint32_t lanes = 0;
    for (uint32_t key = 0; key < key_count; key++) {
        uint32_t lane_count = lane_counts[key];
        lane_counts[key] = lanes;
        lanes += lane_count;
        if (key % GRID_BATCH_KINDS == GRID_BATCH_KINDS - 1) {
            lanes = (lanes + GRID_LANES - 1) / GRID_LANES * GRID_LANES;
        }
    }
    for (grid_constraint *constraint = constraints; constraint < end; constraint++) {
        if (!(constraint->flags & GRID_CONTACT_DIRECT)) {
            constraint->lane = lane_counts[constraint->lane]++;
        }
    }
    block->batch_count = lanes / GRID_LANES;
}

static sw_result colour_blocks(grid_world *world)
{
    grid_graph *graph = &world->graph;
    size_t keys = GRID_BATCH_KINDS * (grid_scratch_room(world, graph->constraints.count) +
                                      (size_t)COLOURS * graph->blocks.count);
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, graph->lane_counts, keys));
    grid_for_blocks(world, colour_block);
    size_t batches = 0;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        graph->blocks.items[i].first_batch = (uint32_t)batches;
        batches += graph->blocks.items[i].batch_count;
    }

    size_t room = grid_scratch_room(world, batches * GRID_LANES) / GRID_LANES + COLOURS;
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, graph->batches, room));
    SWI_TRY(
        SWI_RESERVE_AMPLE(world->heap, graph->rolling, grid_has_rolling(&world->state) ? room : 0));
    return SWI_RESERVE_AMPLE(world->heap, graph->extras, room);
}

// ---- Memory ----

// A square crowd of n contacts has about sqrt(n) rows of them, and gets four blocks for every
// BLOCK_DEPTH rows. Each block is then many rows deep, so that few contacts reach past the block
// before. A multiple of four lets two workers share both phases evenly.
static uint32_t blocks_for(uint32_t contacts)
{
    return contacts < MIN_CONTACTS_TO_SPLIT
               ? 1
               : 4 * ((uint32_t)sqrtf((float)contacts) / BLOCK_DEPTH + 1);
}

static sw_result reserve_constraints(grid_world *world)
{
    const grid_state *state = &world->state;
    grid_graph *graph = &world->graph;
    uint32_t count = world->found_order.count;
    uint32_t blocks = blocks_for(count) + 1;
    // Joints are never solved at the same time as contacts, so their blocks share the spare slots.
    uint32_t joint_blocks = grid_count_joint_blocks(world);
    uint32_t first_slot =
        GRID_SLOTS_PER_LINE * (1 + (blocks > joint_blocks ? blocks : joint_blocks));
    size_t slots = (size_t)first_slot + state->awake.count + world->waking + 1;
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, graph->slot_of, state->bodies.count));
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, graph->body_of, slots));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, graph->constraints, grid_scratch_room(world, count)));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, graph->blocks, blocks));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, world->persisted,
                              grid_scratch_room(world, state->live.all.count)));
    while (graph->slot_of.count < state->bodies.count) {
        SWI_PUSH(graph->slot_of, 0);
    }
    world->persisted.count = state->live.all.count;
    memset(world->persisted.items, 0, world->persisted.count);
    graph->constraints.count = count;
    graph->blocks.count = blocks;
    graph->first_slot = graph->body_of.count = first_slot;
    return SW_OK;
}

static sw_result reserve_slots(grid_world *world, bool has_forces)
{
    grid_graph *graph = &world->graph;
    const grid_scalars *scalars = &world->state.scalars;
    size_t count = (graph->body_of.count / GRID_SLOTS_PER_LINE + (size_t)1) * GRID_SLOTS_PER_LINE;
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, graph->twists,
                              SLOT_ARRAYS * grid_scratch_room(world, count)));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, graph->parents, grid_scratch_room(world, count)));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, graph->colour_sets,
                              PHASES * grid_scratch_room(world, graph->body_of.count)));
    _Static_assert(sizeof(grid_tally) <= PHASES * sizeof(grid_colour_set), "a slot's tally fits");
    world->direct.tallies = (grid_tally *)graph->colour_sets.items;
    grid_twist *twists = graph->twists.items;
    bool has_gain = has_forces || !swg_is_zero(scalars->settings.gravity);
    graph->slots = (grid_slots){twists, twists + count, twists + 2 * count,
                                has_gain ? twists + 3 * count : NULL,
                                scalars->damped ? twists + 4 * count : NULL};
    // Clears slot 0, and the slot that may pad the count to an even number.
    for (size_t i = 0; i < SLOT_ARRAYS; i++) {
        twists[i * count] = twists[i * count + graph->body_of.count] = (grid_twist){0};
    }
    return SW_OK;
}

sw_result grid_plan_graph(grid_world *world, bool has_forces)
{
    SWI_TRY(reserve_constraints(world));
    add_contacts(world);
    SWI_TRY(grid_add_joints(world));
    add_hooked_bodies(world);
    grid_block *last = &world->graph.blocks.items[world->graph.blocks.count - 1];
    last->first_slot = last[-1].end_slot;
    last->end_slot = world->graph.body_of.count;
    SWI_TRY(reserve_slots(world, has_forces));
    SWI_TRY(grid_plan_direct(world));
    SWI_TRY(grid_colour_joints(world));
    return colour_blocks(world);
}

void grid_clear_graph(grid_graph *graph)
{
    for (uint32_t slot = graph->first_slot; slot < graph->body_of.count; slot++) {
        graph->slot_of.items[graph->body_of.items[slot]] = 0;
    }
    graph->body_of.count = 0;
}
