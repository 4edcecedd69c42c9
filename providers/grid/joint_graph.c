// Joints that were made together are mostly joined together, as a rope's or a ragdoll's are. So a
// block is simply a run of the list, and a body belongs to the first block that meets it. The few
// joints that reach into an earlier block go to the last, which runs alone. A pass over the joints
// then needs the threads to meet only once.
#include "joint_kernels.h"
#include "joints.h"
#include "stages.h"
#include "strain.h"

#include <string.h>

enum {
    /// Reading a joint in the order of memory is about this many times as quick as finding it from
    /// one of its bodies.
    SCAN_ADVANTAGE = 4,
    JOINTS_AHEAD = 24,          ///< How far ahead to prefetch.
    MIN_JOINTS_TO_SPLIT = 1024, ///< Fewer joints than this make one block.
    COLOURS = 32,               ///< The bits in a grid_joint_claim.
};

_Static_assert(GRID_JOINT_FLAGS == (1 << GRID_JOINT_TYPE_SHIFT) - 1, "flags fit below the type");

// In a net of n joints, about sqrt(n) cross from each block to the next. So the blocks double as
// the joints grow fourfold, which keeps the last block's share at a few percent.
static uint32_t blocks_for(uint32_t joints)
{
    uint32_t blocks = 1;
    for (; joints >= MIN_JOINTS_TO_SPLIT && blocks < GRID_MAX_JOINT_BLOCKS; joints /= 4) {
        blocks *= 2;
    }
    return blocks + 1;
}

// ---- Listing ----

static const grid_body *body_or_world(const grid_state *state, uint32_t id)
{
    static const grid_body the_world = {0};
    return id == SW_NO_ID ? &the_world : &state->bodies.items[id];
}

// Whether the joint has just one dynamic body, which has no other joint.
static bool is_only_joint_of_one(const grid_joint *joint, uint32_t flags)
{
    uint32_t side = (flags & GRID_CONTACT_DYNAMIC_B) != 0;
    return !(side && (flags & GRID_CONTACT_DYNAMIC_A)) && joint->previous[side] == SW_NO_ID &&
           joint->next[side] == SW_NO_ID;
}

// A target joint is a spring on one body, which the soft solver holds as well as any.
GRID_FORCE_INLINE uint32_t edge_flags(const grid_joint *joint, const grid_body *a,
                                      const grid_body *b)
{
    uint32_t flags = grid_is_asleep(a) || grid_is_asleep(b) ? GRID_CONTACT_HAS_SLEEPER : 0U;
    if (joint->def.type == SW_JOINT_TARGET) {
        return flags;
    }
    flags |= (a->flags & GRID_BODY_DYNAMIC ? GRID_CONTACT_DYNAMIC_A : 0U) |
             (b->flags & GRID_BODY_DYNAMIC ? GRID_CONTACT_DYNAMIC_B : 0U) |
             (grid_are_uneven(a, b) ? GRID_CONTACT_UNEVEN : 0U) |
             ((a->flags | b->flags) & GRID_BODY_LOOKS_AHEAD ? GRID_JOINT_LOOKED_AHEAD : 0U);
    // The soft solver holds one weight on one rope whatever its mass, and that shows a gap only
    // while it is reeled in.
    if (joint->def.type == SW_JOINT_DISTANCE && is_only_joint_of_one(joint, flags)) {
        return flags;
    }
    return grid_with_strain(flags, grid_min(joint->strain, GRID_MAX_STRAIN));
}

// A dynamic body that sleeps is about to wake.
static bool will_move(const grid_body *body)
{
    return (body->flags & GRID_BODY_DYNAMIC) || grid_is_active(body);
}

GRID_FORCE_INLINE void set_edge(const grid_joint_graph *graph, uint32_t index, uint32_t id,
                                const grid_joint *joint, const grid_body *a, const grid_body *b)
{
    const sw_provider_joint *def = &joint->def;
    assert(index < graph->edges.capacity);
    graph->edges.items[index] = (grid_constraint){.joint = id,
                                                  .flags = edge_flags(joint, a, b),
                                                  .slot_a = will_move(a) ? def->body_a : SW_NO_ID,
                                                  .slot_b = will_move(b) ? def->body_b : SW_NO_ID};
    graph->kinds.items[index] =
        (uint8_t)(def->type << GRID_JOINT_TYPE_SHIFT | grid_joint_flags(def));
}

// Each joint is added from just one side: an active body if it has one, or else a sleeping one, and
// B if either would do.
static uint32_t listing_side(const grid_body *a, const grid_body *b)
{
    return grid_is_active(b) || (!grid_is_active(a) && grid_is_asleep(b));
}

void grid_list_joints_of(grid_world *world, uint32_t body)
{
    const grid_state *state = &world->state;
    for (uint32_t end = state->cold_bodies.items[body].first_joint; end != SW_NO_ID;) {
        const grid_joint *joint = &state->joints.items[end / 2];
        const grid_body *a = body_or_world(state, joint->def.body_a);
        const grid_body *b = &state->bodies.items[joint->def.body_b];
        if (end % 2 == listing_side(a, b)) {
            set_edge(&world->joints, world->joints.edges.count++, end / 2, joint, a, b);
        }
        end = joint->next[end % 2];
    }
}

// The joints' ids, in equal parts for threads. Each part lists its edges from the index of its
// first id on.
typedef struct joint_scan {
    const grid_world *world;
    uint32_t part_size;
    uint32_t counts[GRID_MAX_JOINT_BLOCKS];
} joint_scan;

static uint32_t scan_ids(const grid_world *world, uint32_t first, uint32_t end)
{
    const grid_state *state = &world->state;
    const grid_joint *joints = state->joints.items;
    uint32_t index = first;
    for (uint32_t id = first; id < end; id++) {
        const grid_joint *joint = &joints[id];
        __builtin_prefetch(&joints[grid_min(id + JOINTS_AHEAD, end)]);
        if (joint->def.struct_size) {
            const grid_body *a = body_or_world(state, joint->def.body_a);
            const grid_body *b = &state->bodies.items[joint->def.body_b];
            if (grid_is_active(b) || grid_is_active(a)) {
                set_edge(&world->joints, index++, id, joint, a, b);
            }
        }
    }
    return index - first;
}

static void scan_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    joint_scan *scan = context;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t last = grid_min((i + 1) * scan->part_size, scan->world->state.joints.count);
        scan->counts[i] = scan_ids(scan->world, i * scan->part_size, last);
    }
}

static void scan_joints(grid_world *world)
{
    grid_joint_graph *graph = &world->joints;
    uint32_t parts = blocks_for(world->state.joints.count) - 1;
    joint_scan scan = {world, .part_size = (world->state.joints.count + parts - 1) / parts};
    grid_parallel_for(world, scan_task, parts, 2, &scan);
    for (uint32_t i = 0; i < parts; i++) {
        uint32_t from = i * scan.part_size;
        uint32_t to = graph->edges.count;
        if (from != to) {
            memmove(graph->edges.items + to, graph->edges.items + from,
                    scan.counts[i] * sizeof *graph->edges.items);
            memmove(graph->kinds.items + to, graph->kinds.items + from, scan.counts[i]);
        }
        graph->edges.count += scan.counts[i];
    }
}

sw_result grid_list_joints(grid_world *world)
{
    const grid_state *state = &world->state;
    grid_joint_graph *graph = &world->joints;
    graph->edges.count = 0;
    if (state->scalars.joint_count == 0) {
        return SW_OK;
    }
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, graph->edges, state->joints.count));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, graph->kinds, state->joints.count));
    if (state->joints.count / SCAN_ADVANTAGE < state->awake.count) {
        scan_joints(world);
        return SW_OK;
    }
    // Most of the joints sleep, and those must cost nothing.
    for (uint32_t i = 0; i < state->awake.count; i++) {
        if (grid_is_active(&state->bodies.items[state->awake.items[i]])) {
            grid_list_joints_of(world, state->awake.items[i]);
        }
    }
    return SW_OK;
}

uint32_t grid_count_joint_blocks(const grid_world *world)
{
    return world->joints.edges.count ? blocks_for(world->joints.edges.count) : 0;
}

sw_result grid_add_joints(grid_world *world)
{
    grid_joint_graph *graph = &world->joints;
    uint32_t joints = world->state.scalars.joint_count;
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, graph->sims, joints));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, graph->seats, joints));
    SWI_TRY(
        SWI_RESERVE_TIGHT(world->heap, graph->claims, joints ? world->graph.body_of.capacity : 0));
    grid_slot_table table = grid_slot_table_of(&world->graph);
    for (uint32_t i = 0, count = graph->edges.count; i < count; i++) {
        grid_constraint *edge = &graph->edges.items[i];
        edge->slot_a = edge->slot_a == SW_NO_ID ? 0 : grid_assign_slot(&table, edge->slot_a);
        edge->slot_b = edge->slot_b == SW_NO_ID ? 0 : grid_assign_slot(&table, edge->slot_b);
    }
    world->graph.body_of.count = table.count;
    return SW_OK;
}

// ---- Blocks and batches ----

// Whether a block may change the body in a slot. It takes the body if no other block has.
static bool claim_body(grid_joint_claim *claims, uint32_t slot, uint32_t block)
{
    uint32_t owner = claims[slot].block;
    owner = claims[slot].block = owner ? owner : block + 1;
    return slot == 0 || owner == block + 1;
}

// The last block grows backward from the end of `seats`.
static void fill_blocks(grid_joint_graph *graph)
{
    uint32_t last = graph->block_count - 1;
    uint64_t count = graph->edges.count;
    uint32_t front = 0;
    uint32_t back = graph->edges.count;
    for (uint32_t block = 0, i = 0; block < last; block++) {
        uint32_t first = front;
        for (uint32_t end = (uint32_t)(count * (block + 1) / last); i < end; i++) {
            const grid_constraint *edge = &graph->edges.items[i];
            if (edge->flags & GRID_CONTACT_DIRECT) {
                continue;
            }
            bool is_target = grid_type_of_kind(graph->kinds.items[i]) == SW_JOINT_TARGET;
            uint32_t a = edge->flags & GRID_CONTACT_DYNAMIC_A ? edge->slot_a : 0;
            uint32_t b = (edge->flags & GRID_CONTACT_DYNAMIC_B) || is_target ? edge->slot_b : 0;
            bool fits = claim_body(graph->claims.items, a, block) &&
                        claim_body(graph->claims.items, b, block);
            graph->seats.items[fits ? front++ : --back] = (grid_joint_seat){i, 0, {a, b}};
        }
        graph->blocks[block] = (grid_joint_block){first, front - first, 0, 0};
    }
    graph->blocks[last] = (grid_joint_block){back, graph->edges.count - back, 0, 0};
}

// Takes the lowest colour that neither body has, or returns COLOURS if there is none.
static uint32_t take_colour(grid_joint_claim *claims, const grid_joint_seat *seat)
{
    uint32_t none = 0;
    uint32_t *a = seat->moved[0] ? &claims[seat->moved[0]].colours : &none;
    uint32_t *b = seat->moved[1] ? &claims[seat->moved[1]].colours : &none;
    uint32_t unused = ~(*a | *b);
    uint32_t lowest = unused & (0 - unused);
    *a |= lowest;
    *b |= lowest;
    return unused ? (uint32_t)__builtin_ctz(unused) : COLOURS;
}

// Numbers the kinds that a block has from 0, and returns how many there are.
static uint32_t rank_kinds(const grid_joint_graph *graph, const grid_joint_block *block,
                           uint8_t ranks[GRID_JOINT_KINDS])
{
    _Static_assert(GRID_JOINT_KINDS <= 64, "a bit for each");
    uint64_t present = 0;
    for (uint32_t i = 0; i < block->seat_count; i++) {
        present |=
            (uint64_t)1 << graph->kinds.items[graph->seats.items[block->first_seat + i].edge];
    }
    uint8_t count = 0;
    for (; present; present &= present - 1) {
        ranks[__builtin_ctzll(present)] = count++;
    }
    return count;
}

// Gives each joint a lane by a counting sort on (colour, kind), in which each key starts a new
// batch. A joint that finds no colour, on a hub with dozens of others, has a batch to itself.
static void colour_block(grid_joint_graph *graph, grid_joint_block *block)
{
    grid_joint_seat *seats = graph->seats.items + block->first_seat;
    const grid_joint_seat *end = seats + block->seat_count;
    uint8_t ranks[GRID_JOINT_KINDS];
    uint32_t kinds = rank_kinds(graph, block, ranks);
    uint32_t lane_counts[COLOURS * GRID_JOINT_KINDS];
    uint32_t key_count = 0;
    for (grid_joint_seat *seat = seats; seat < end; seat++) {
        uint32_t colour = take_colour(graph->claims.items, seat);
        seat->lane = SWI_NONE;
        if (colour < COLOURS) {
            seat->lane = colour * kinds + ranks[graph->kinds.items[seat->edge]];
            while (key_count <= seat->lane) {
                lane_counts[key_count++] = 0;
            }
            lane_counts[seat->lane]++;
        }
    }
    uint32_t batches = 0;
    for (uint32_t key = 0; key < key_count; key++) {
        uint32_t lane_count = lane_counts[key];
        lane_counts[key] = batches * GRID_LANES;
        batches += (lane_count + GRID_LANES - 1) / GRID_LANES;
    }
    for (grid_joint_seat *seat = seats; seat < end; seat++) {
        seat->lane = seat->lane < key_count ? lane_counts[seat->lane]++ : GRID_LANES * batches++;
    }
    block->batch_count = batches;
}

static void colour_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    grid_joint_graph *graph = context;
    for (uint32_t i = begin; i < end; i++) {
        colour_block(graph, &graph->blocks[i]);
    }
}

// The last block runs alone, so the colours that its bodies took in other blocks are free again.
static void colour_last_block(grid_joint_graph *graph)
{
    grid_joint_block *last = &graph->blocks[graph->block_count - 1];
    for (uint32_t i = 0; i < last->seat_count; i++) {
        const uint32_t *moved = graph->seats.items[last->first_seat + i].moved;
        graph->claims.items[moved[0]].colours = graph->claims.items[moved[1]].colours = 0;
    }
    colour_block(graph, last);
}

sw_result grid_colour_joints(grid_world *world)
{
    grid_joint_graph *graph = &world->joints;
    graph->block_count = grid_count_joint_blocks(world);
    uint32_t batches = 0;
    if (graph->block_count) {
        memset(graph->claims.items, 0, world->graph.body_of.count * sizeof *graph->claims.items);
        fill_blocks(graph);
        grid_parallel_for(world, colour_task, graph->block_count - 1, 1, graph);
        colour_last_block(graph);
    }
    for (uint32_t i = 0; i < graph->block_count; i++) {
        graph->blocks[i].first_batch = batches;
        batches += graph->blocks[i].batch_count;
    }
    // There is room for the joints that sleep or are solved directly, which may be soft at any
    // time, and for batches that are not full.
    uint32_t joints = world->state.scalars.joint_count;
    uint32_t room = grid_min(joints, joints / GRID_LANES + COLOURS * blocks_for(joints));
    room = batches > room ? batches : room;
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, graph->batches, room));
    return SWI_RESERVE_AMPLE(world->heap, graph->extras, room);
}

void grid_free_joint_graph(const sw_allocator *heap, grid_joint_graph *graph)
{
    SWI_FREE(heap, graph->edges);
    SWI_FREE(heap, graph->kinds);
    SWI_FREE(heap, graph->sims);
    SWI_FREE(heap, graph->claims);
    SWI_FREE(heap, graph->seats);
    SWI_FREE(heap, graph->batches);
    SWI_FREE(heap, graph->extras);
}
