// Islands (islands.h) are found for sleep only in a step in which some body is ready for it.
//
// Each slot that is ready starts as its own set, and every other starts in the set STAYS_AWAKE.
// Each constraint unites its two slots' sets, and the lower root wins. STAYS_AWAKE is the lowest,
// so one body that is not ready keeps its whole island awake, and every other set is an island to
// put to sleep.
//
// Waking is a breadth-first search from the active bodies, through contacts and joints. It ends
// before the solver runs, so a body that hits a sleeping stack meets all of it in the same step.
#include "sleep.h"

#include "contacts.h"
#include "islands.h"
#include "joints.h"
#include "shapes.h"
#include "stages.h"

enum {
    STAYS_AWAKE = 0
};

static void add_to_awake(grid_state *state, uint32_t id)
{
    grid_body *body = &state->bodies.items[id];
    assert((body->flags & GRID_BODY_ALIVE) && !(body->flags & GRID_BODY_AWAKE));
    body->flags = (body->flags | GRID_BODY_AWAKE) & ~(uint32_t)GRID_BODY_PUT_TO_SLEEP;
    body->sleep_time = 0;
    grid_cold_of(state, body)->awake_index = state->awake.count;
    SWI_PUSH(state->awake, id);
    state->scalars.any_extents_dirty |= (body->flags & GRID_BODY_EXTENTS_DIRTY) != 0;
    grid_unpark(state, &state->cold_bodies.items[id]);
}

void grid_wake(grid_state *state, uint32_t id)
{
    grid_body *body = &state->bodies.items[id];
    if (!(body->flags & (GRID_BODY_DYNAMIC | GRID_BODY_KINEMATIC))) {
        return;
    }
    // The list is circular, so the walk ends back at the first body, which is awake by then.
    while (!(body->flags & GRID_BODY_AWAKE)) {
        uint32_t next = grid_cold_of(state, body)->island_next;
        add_to_awake(state, id);
        grid_move_proxies(state, body, GRID_PROXY_AWAKE);
        id = next;
        body = &state->bodies.items[id];
    }
}

void grid_remove_from_awake(grid_state *state, const grid_body *body)
{
    assert(body->flags & GRID_BODY_AWAKE);
    assert(&state->bodies.items[state->awake.items[grid_cold_of(state, body)->awake_index]] ==
           body);
    uint32_t last = state->awake.items[--state->awake.count];
    state->awake.items[grid_cold_of(state, body)->awake_index] = last;
    state->cold_bodies.items[last].awake_index = grid_cold_of(state, body)->awake_index;
}

// ---- Waking within a step ----

// If the body sleeps, queues its whole island in `awake`, past the count.
static void mark_island_waking(grid_world *world, uint32_t id)
{
    grid_state *state = &world->state;
    grid_body *body = &state->bodies.items[id];
    while (grid_is_asleep(body) && !(body->flags & GRID_BODY_WAKING)) {
        assert(state->awake.count + world->waking < state->awake.capacity);
        body->flags |= GRID_BODY_WAKING;
        state->awake.items[state->awake.count + world->waking++] = id;
        id = grid_cold_of(state, body)->island_next;
        body = &state->bodies.items[id];
    }
}

// Wakes the sleepers that are joined to an active body.
static void mark_listed_waking(grid_world *world)
{
    for (uint32_t i = 0; i < world->joints.edges.count; i++) {
        const grid_constraint *edge = &world->joints.edges.items[i];
        for (uint32_t side = 0; (edge->flags & GRID_CONTACT_HAS_SLEEPER) && side < 2; side++) {
            uint32_t body = grid_joint_body(&world->state.joints.items[edge->joint], side);
            if (body != SW_NO_ID) {
                mark_island_waking(world, body);
            }
        }
    }
}

// Bodies that were put to sleep may be joined and yet in different islands; see sleep_control.c.
static void mark_joined_waking(grid_world *world, const grid_body *body)
{
    for (uint32_t end = grid_cold_of(&world->state, body)->first_joint; end != SW_NO_ID;) {
        const grid_joint *joint = &world->state.joints.items[end / 2];
        uint32_t other = grid_joint_body(joint, 1 - end % 2);
        if (other != SW_NO_ID) {
            mark_island_waking(world, other);
        }
        end = joint->next[end % 2];
    }
}

static sw_result add_parked_contacts(grid_world *world, const grid_body *body)
{
    for (uint32_t index = grid_cold_of(&world->state, body)->first_parked; index != SW_NO_ID;) {
        const grid_contact *contact = &world->state.parked.all.items[index];
        if (grid_contact_is_current(&world->state, contact)) {
            SWI_TRY(grid_add_contact(world, contact->shape_a, contact->shape_b));
        }
        index = contact->next_parked;
    }
    return SW_OK;
}

typedef struct ground_search {
    grid_world *world;
    uint32_t shape;
    sw_result result;
} ground_search;

static void add_unless_parked(void *context, uint32_t other)
{
    ground_search *search = context;
    const grid_state *state = &search->world->state;
    uint32_t low = grid_min(search->shape, other);
    uint32_t high = search->shape ^ other ^ low;
    uint32_t generations =
        state->shapes.items[low].generation + state->shapes.items[high].generation;
    bool is_ground =
        !(state->bodies.items[state->shapes.items[other].body].flags & GRID_BODY_DYNAMIC);
    if (search->result == SW_OK && is_ground &&
        grid_find_contact(&state->parked, low, high, generations) == SW_NO_ID) {
        search->result = grid_add_contact(search->world, low, high);
    }
}

// The ground under a body that was put to sleep may have come later, as a tile map's does, or
// have been edited. A kinematic body at rest is among the sleepers.
static sw_result add_new_ground(grid_world *world, const grid_body *body)
{
    const grid_state *state = &world->state;
    ground_search search = {world, grid_cold_of(state, body)->first_shape, SW_OK};
    for (; search.shape != SW_NO_ID; search.shape = state->shapes.items[search.shape].next) {
        sw_aabb box = grid_leaf_box(state, &state->shapes.items[search.shape]);
        grid_tree_query(&state->trees[GRID_PROXY_STATIC], box, add_unless_parked, &search);
        grid_tree_query(&state->trees[GRID_PROXY_SLEEPING], box, add_unless_parked, &search);
    }
    return search.result;
}

sw_result grid_plan_waking(grid_world *world)
{
    const grid_state *state = &world->state;
    SWI_TRY(grid_list_joints(world));
    mark_listed_waking(world);
    // Two queues feed each other: a contact may wake an island, and a waking body adds contacts.
    // With no sleeping shapes, none of the contacts so far can wake anything.
    uint32_t contacts_seen =
        state->trees[GRID_PROXY_SLEEPING].leaves ? 0 : world->found_order.count;
    for (uint32_t bodies_seen = 0;; bodies_seen++) {
        if (bodies_seen == world->waking) {
            SWI_TRY(grid_flush_contacts(world));
        }
        for (; contacts_seen < world->found_order.count; contacts_seen++) {
            const grid_contact *contact =
                &world->found.all.items[world->found_order.items[contacts_seen]];
            if (contact->flags & GRID_CONTACT_HAS_SLEEPER) {
                mark_island_waking(world, contact->body_a);
                mark_island_waking(world, contact->body_b);
            }
        }
        if (bodies_seen == world->waking) {
            return SW_OK;
        }
        uint32_t id = state->awake.items[state->awake.count + bodies_seen];
        const grid_body *body = &state->bodies.items[id];
        grid_list_joints_of(world, id);
        mark_joined_waking(world, body);
        SWI_TRY(add_parked_contacts(world, body));
        if (body->flags & GRID_BODY_PUT_TO_SLEEP) {
            SWI_TRY(add_new_ground(world, body));
        }
    }
}

void grid_cancel_waking(grid_world *world)
{
    const grid_state *state = &world->state;
    for (uint32_t i = 0; i < world->waking; i++) {
        state->bodies.items[state->awake.items[state->awake.count + i]].flags &=
            ~(uint32_t)GRID_BODY_WAKING;
    }
}

void grid_start_waking(grid_world *world)
{
    for (uint32_t i = 0; i < world->waking; i++) {
        add_to_awake(&world->state, world->state.awake.items[world->state.awake.count]);
    }
}

void grid_finish_waking(grid_world *world)
{
    grid_state *state = &world->state;
    for (uint32_t i = state->awake.count - world->waking; i < state->awake.count; i++) {
        grid_body *body = &state->bodies.items[state->awake.items[i]];
        body->flags &= ~(uint32_t)GRID_BODY_WAKING;
        grid_move_proxies(state, body, GRID_PROXY_AWAKE);
    }
}

// ---- Falling asleep ----

static bool is_ready_to_sleep(const grid_world *world, const grid_body *body)
{
    if (!(body->flags & GRID_BODY_DYNAMIC)) {
        return !grid_is_active(body);
    }
    const grid_settings *settings = &world->state.scalars.settings;
    return (settings->flags & SW_WORLD_SLEEP) && body->sleep_time > 0 &&
           body->sleep_time >= settings->time_to_sleep;
}

static void find_islands(grid_world *world)
{
    const grid_graph *graph = &world->graph;
    uint32_t *islands = graph->parents.items;
    islands[STAYS_AWAKE] = STAYS_AWAKE;
    for (uint32_t slot = graph->first_slot; slot < graph->body_of.count; slot++) {
        const grid_body *body = &world->state.bodies.items[graph->body_of.items[slot]];
        islands[slot] = (body->flags & GRID_BODY_DYNAMIC) && is_ready_to_sleep(world, body)
                            ? slot
                            : STAYS_AWAKE;
    }
    for (uint32_t i = 0; i < graph->constraints.count; i++) {
        grid_unite(islands, graph->constraints.items[i].slot_a, graph->constraints.items[i].slot_b);
    }
    for (uint32_t i = 0; i < world->joints.edges.count; i++) {
        grid_unite(islands, world->joints.edges.items[i].slot_a,
                   world->joints.edges.items[i].slot_b);
    }
}

void grid_make_sleeper(grid_state *state, uint32_t id)
{
    grid_body *body = &state->bodies.items[id];
    grid_remove_from_awake(state, body);
    body->flags &= ~(uint32_t)GRID_BODY_AWAKE;
    grid_cold_of(state, body)->island_next = id;
    body->velocity = sw_v2(0, 0);
    body->angular_velocity = 0;
    grid_move_proxies(state, body, GRID_PROXY_SLEEPING);
}

// link_sleeping_islands() then joins the body to its island.
static void put_to_sleep(grid_world *world, uint32_t id, grid_motion *motion)
{
    grid_make_sleeper(&world->state, id);
    motion->velocity = sw_v2(0, 0);
    motion->angular_velocity = 0;
    motion->asleep = grid_is_asleep(&world->state.bodies.items[id]);
}

// Inserts each body that fell asleep in its root's circular list, and parks the islands' contacts.
static void link_sleeping_islands(grid_world *world)
{
    const grid_graph *graph = &world->graph;
    grid_body_cold *cold_bodies = world->state.cold_bodies.items;
    for (uint32_t slot = graph->first_slot; slot < graph->body_of.count; slot++) {
        uint32_t root = grid_find_root(graph->parents.items, slot);
        if (root != STAYS_AWAKE && root != slot) {
            grid_body_cold *first = &cold_bodies[graph->body_of.items[root]];
            cold_bodies[graph->body_of.items[slot]].island_next = first->island_next;
            first->island_next = graph->body_of.items[slot];
        }
    }
    for (uint32_t i = 0; i < graph->constraints.count; i++) {
        const grid_constraint *constraint = &graph->constraints.items[i];
        uint32_t slot =
            constraint->flags & GRID_CONTACT_DYNAMIC_A ? constraint->slot_a : constraint->slot_b;
        if (grid_find_root(graph->parents.items, slot) != STAYS_AWAKE) {
            // Room was reserved only for the contacts with this flag.
            assert(constraint->flags & GRID_CONTACT_MAY_SLEEP);
            grid_park(&world->state, constraint->contact, &cold_bodies[graph->body_of.items[slot]]);
        }
    }
}

void grid_fall_asleep(grid_world *world)
{
    const grid_graph *graph = &world->graph;
    find_islands(world);
    bool any_island = false;
    for (uint32_t i = 0; i < world->moved.count; i++) {
        uint32_t id = world->moved.items[i].body;
        uint32_t slot = graph->slot_of.items[id];
        if (slot ? grid_find_root(graph->parents.items, slot) != STAYS_AWAKE
                 : is_ready_to_sleep(world, &world->state.bodies.items[id])) {
            put_to_sleep(world, id, &world->moved.items[i]);
            any_island = any_island || slot;
        }
    }
    if (any_island) {
        link_sleeping_islands(world);
    }
}
