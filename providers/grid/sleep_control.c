// Puts bodies to sleep between steps.
//
// A waking island finds its contacts among those that it parked, but these bodies may be new, or
// have been moved, and no step has collided them. So their pairs are found here. Each is parked and
// joins its bodies' islands, and the result is as if they had fallen asleep there by themselves.
//
// Awake neighbours need nothing: the next step finds their contacts and joints, and wakes the
// island.
#include "contacts.h"
#include "islands.h"
#include "joints.h"
#include "manifold.h"
#include "provider.h"
#include "shapes.h"
#include "sleep.h"
#include "stages.h"
#include "validate.h"

// Between steps the graph's slots are free, and hold the bodies of the islands that are being made.
// The awake ones that are to sleep come first.
enum {
    FIRST_SLOT = 1
};

static void give_slot(grid_graph *graph, uint32_t id, uint32_t parent)
{
    graph->slot_of.items[id] = graph->body_of.count;
    graph->parents.items[graph->body_of.count] = parent;
    SWI_PUSH(graph->body_of, id);
}

// ---- Planning ----

static sw_result choose_bodies(grid_world *world, sw_span ids)
{
    const grid_state *state = &world->state;
    grid_graph *graph = &world->graph;
    size_t slots = (size_t)FIRST_SLOT + state->bodies.count;
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, graph->slot_of, state->bodies.count));
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, graph->body_of, slots));
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, graph->parents, slots));
    while (graph->slot_of.count < state->bodies.count) {
        SWI_PUSH(graph->slot_of, 0);
    }
    graph->first_slot = graph->body_of.count = FIRST_SLOT;
    const uint32_t awake_dynamic = GRID_BODY_DYNAMIC | GRID_BODY_AWAKE;
    for (uint32_t i = 0; i < ids.count; i++) {
        uint32_t id = *SW_AT(uint32_t, ids, i);
        if (grid_has_body(state, id) && !graph->slot_of.items[id] &&
            (state->bodies.items[id].flags & awake_dynamic) == awake_dynamic) {
            give_slot(graph, id, graph->body_of.count);
        }
    }
    return SW_OK;
}

// Fills the tree of large shapes, which is free between steps, with the shapes that will be at rest
// but are in no tree yet: the chosen bodies', and those of kinematic bodies that have just stopped.
static sw_result build_tree(grid_world *world)
{
    const grid_state *state = &world->state;
    grid_tree *tree = &world->broad.large;
    grid_tree_clear(tree);
    for (uint32_t i = 0; i < state->awake_shapes.count; i++) {
        uint32_t body = state->awake_shape_bodies.items[i];
        if (world->graph.slot_of.items[body] || !grid_is_active(&state->bodies.items[body])) {
            uint32_t id = state->awake_shapes.items[i];
            SWI_TRY(grid_tree_reserve(world->heap, tree, 1));
            grid_tree_add_unlinked(tree, grid_leaf_box(state, &state->shapes.items[id]), id);
        }
    }
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, world->broad.build_leaves, tree->leaves));
    grid_tree_build(tree, world->broad.build_leaves.items);
    return SW_OK;
}

typedef struct pair_search {
    grid_world *world;
    uint32_t shape;
    sw_result result;
} pair_search;

static bool are_near(const grid_state *state, const grid_shape *a, const grid_shape *b)
{
    const grid_body *body_a = &state->bodies.items[a->body];
    const grid_body *body_b = &state->bodies.items[b->body];
    sw_vec2 offset = grid_offset_between(state, body_a, body_b);
    return grid_collide(state, a, b, offset, GRID_SPECULATIVE_DISTANCE).count > 0;
}

// Two chosen bodies each find the other, so only the one with the later slot adds the pair. Its
// shape is the pair's A.
static void try_pair(void *context, uint32_t other)
{
    pair_search *search = context;
    grid_world *world = search->world;
    const grid_shape *a = &world->state.shapes.items[search->shape];
    const grid_shape *b = &world->state.shapes.items[other];
    const uint32_t *slot_of = world->graph.slot_of.items;
    if (search->result == SW_OK && slot_of[b->body] < slot_of[a->body] &&
        are_near(&world->state, a, b) &&
        world->host->may_collide(world->host->context, search->shape, other)) {
        search->result =
            SWI_APPEND(world->heap, world->broad.pairs, (sw_provider_pair){search->shape, other});
    }
}

static sw_result find_pairs(grid_world *world)
{
    const grid_state *state = &world->state;
    pair_search search = {world, .result = SW_OK};
    for (uint32_t slot = FIRST_SLOT; slot < world->graph.body_of.count; slot++) {
        search.shape = state->cold_bodies.items[world->graph.body_of.items[slot]].first_shape;
        for (; search.shape != SW_NO_ID; search.shape = state->shapes.items[search.shape].next) {
            sw_aabb box = grid_leaf_box(state, &state->shapes.items[search.shape]);
            grid_tree_query(&world->broad.large, box, try_pair, &search);
            grid_tree_query(&state->trees[GRID_PROXY_STATIC], box, try_pair, &search);
            grid_tree_query(&state->trees[GRID_PROXY_SLEEPING], box, try_pair, &search);
        }
    }
    return search.result;
}

// Everything that can fail.
static sw_result plan(grid_world *world, sw_span ids)
{
    SWI_TRY(choose_bodies(world, ids));
    SWI_TRY(build_tree(world));
    SWI_TRY(find_pairs(world));
    SWI_TRY(grid_tree_reserve(world->heap, &world->state.trees[GRID_PROXY_SLEEPING],
                              world->broad.large.leaves));
    return grid_reserve_parked(world, world->broad.pairs.count);
}

// ---- Making islands ----

// Parks the pair's contact if it has one, so that it neither ends nor loses its impulses.
// Otherwise a blank one is enough, since waking collides the pair afresh.
static void park_pair(grid_state *state, sw_provider_pair pair)
{
    grid_body_cold *owner = &state->cold_bodies.items[state->shapes.items[pair.shape_a].body];
    uint32_t low = grid_min(pair.shape_a, pair.shape_b);
    uint32_t high = pair.shape_a ^ pair.shape_b ^ low;
    const grid_shape *a = &state->shapes.items[low];
    const grid_shape *b = &state->shapes.items[high];
    grid_contact contact = {low, high, a->generation + b->generation, .body_a = a->body,
                            .body_b = b->body};
    uint32_t live = grid_find_contact(&state->live, low, high, contact.generations);
    if (live != SW_NO_ID) {
        grid_park(state, live, owner);
        return;
    }
    grid_contact_angular angular = {0};
    uint32_t unparked = grid_find_contact(&state->parked, low, high, contact.generations);
    if (unparked != SW_NO_ID) {
        // Its island has woken since the last step. The next will free it, and as it is made stale,
        // will not report its end.
        contact = state->parked.all.items[unparked];
        angular = grid_angular_of(&state->parked, unparked);
        state->parked.all.items[unparked].generations--;
    }
    grid_add_parked(state, &contact, angular, owner);
}

// The root of a sleeping body's island. One that slept already gets its slots when it is first met.
static uint32_t island_of(grid_world *world, uint32_t id)
{
    grid_graph *graph = &world->graph;
    uint32_t root = graph->body_of.count;
    for (uint32_t at = id; !graph->slot_of.items[at];
         at = world->state.cold_bodies.items[at].island_next) {
        give_slot(graph, at, root);
    }
    return grid_find_root(graph->parents.items, graph->slot_of.items[id]);
}

// Exchanging the successors of a member of each makes two circular lists into one.
static void merge_islands(grid_world *world, uint32_t a, uint32_t b)
{
    uint32_t root_a = island_of(world, a);
    uint32_t root_b = island_of(world, b);
    if (root_a != root_b) {
        grid_unite(world->graph.parents.items, root_a, root_b);
        grid_body_cold *cold = world->state.cold_bodies.items;
        uint32_t next = cold[a].island_next;
        cold[a].island_next = cold[b].island_next;
        cold[b].island_next = next;
    }
}

static void make_islands(grid_world *world)
{
    grid_state *state = &world->state;
    // A body that a step wakes is solved in that step, with the extents that it has.
    grid_update_extents(state);
    for (uint32_t slot = FIRST_SLOT; slot < world->graph.body_of.count; slot++) {
        uint32_t id = world->graph.body_of.items[slot];
        grid_make_sleeper(state, id);
        grid_reset_loans(state, id);
        state->bodies.items[id].flags &= ~(uint32_t)GRID_BODY_LATENESS;
    }
    for (uint32_t i = 0; i < world->broad.pairs.count; i++) {
        sw_provider_pair pair = world->broad.pairs.items[i];
        uint32_t other = state->shapes.items[pair.shape_b].body;
        park_pair(state, pair);
        if (grid_is_asleep(&state->bodies.items[other])) {
            merge_islands(world, state->shapes.items[pair.shape_a].body, other);
        }
    }
}

// Those that slept already are marked too: the host names them when it has replaced their ground.
static void mark_sleepers(grid_state *state, sw_span ids)
{
    for (uint32_t i = 0; i < ids.count; i++) {
        uint32_t id = *SW_AT(uint32_t, ids, i);
        if (grid_has_body(state, id) && grid_is_asleep(&state->bodies.items[id])) {
            state->bodies.items[id].flags |= GRID_BODY_PUT_TO_SLEEP;
        }
    }
}

static sw_result put_to_sleep(grid_world *world, sw_span ids)
{
    sw_result result = plan(world, ids);
    if (result == SW_OK) {
        make_islands(world);
        mark_sleepers(&world->state, ids);
    }
    world->broad.pairs.count = 0;
    grid_clear_graph(&world->graph);
    assert(grid_validate_if_cheap(&world->state));
    return result == SW_OK ? SW_OK : grid_out_of_memory(world);
}

const sw_sleep_extension grid_sleep_extension = {sizeof grid_sleep_extension, 0, put_to_sleep};
