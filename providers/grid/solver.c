#include "solver.h"

#include "bodies.h"
#include "contacts.h"
#include "graph.h"
#include "joints.h"

// Contacts are springs this stiff, as far as the substep can resolve, and heavily damped.
#define CONTACT_HERTZ 34.0f
#define CONTACT_CYCLES_PER_SUBSTEP 0.15f
#define CONTACT_DAMPING 10.0f
#define MAX_WARMTH 4.0f

enum {
    SLOT_GRAIN = 4096
};

typedef struct solver {
    grid_world *world;
    grid_tuning tuning;
    uint32_t pass, parity;
} solver;

// ---- Loading and storing ----

static void load_slots_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const grid_world *world = context;
    uint32_t first = world->graph.first_slot;
    world->kernels->load_slots(world, first + begin, first + end);
}

static void load_block(const solver *s, uint32_t index)
{
    const grid_world *world = s->world;
    grid_block *block = &world->graph.blocks.items[index];
    grid_batch *batches = world->graph.batches.items + block->first_batch;
    const grid_batch *last = batches + block->batch_count;
    for (grid_batch *batch = batches; batch < last; batch++) {
        batch->count = 0;
    }
    const grid_link *link = world->graph.links.items + block->first_link;
    for (const grid_link *end = link + block->link_count; link < end; link++) {
        grid_batch *batch = &batches[link->lane / GRID_LANES];
        uint32_t lane = link->lane % GRID_LANES;
        batch->contacts[lane] = link->contact;
        batch->read_a[lane] = link->slot_a * GRID_SLOT_UNITS;
        batch->read_b[lane] = link->slot_b * GRID_SLOT_UNITS;
        batch->count++;
        __builtin_prefetch(&world->state.live.all.items[link->contact], 0, 2);
    }
    for (grid_batch *batch = batches; batch < last; batch++) {
        // An empty lane copies the first, but between bodies that nothing moves.
        for (uint32_t lane = batch->count; lane < GRID_LANES; lane++) {
            batch->contacts[lane] = batch->contacts[0];
            batch->read_a[lane] = batch->read_b[lane] = 0;
        }
        world->kernels->load_batch(world, &s->tuning, GRID_SLOTS_PER_LINE * (index + 1), batch);
        block->bounces = block->bounces || batch->bounces;
    }
}

static void load_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    for (uint32_t i = begin; i < end; i++) {
        load_block(context, i);
    }
}

static void store_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const grid_world *world = context;
    grid_contact *contacts = world->state.live.all.items;
    const grid_batch *batch = world->graph.batches.items + begin;
    for (const grid_batch *last = world->graph.batches.items + end; batch < last; batch++) {
        uint32_t count = batch->count;
        for (uint32_t lane = 0; lane < count; lane++) {
            grid_contact *contact = &contacts[batch->contacts[lane]];
            contact->total = batch->total[lane];
            contact->impulse = batch->first.impulse[lane];
        }
        for (uint32_t lane = 0; batch->kind != GRID_BATCH_SLIDING && lane < count; lane++) {
            grid_contact *contact = &contacts[batch->contacts[lane]];
            contact->grip.tangent_impulse = batch->tangent_impulse[lane];
            contact->grip.second.impulse =
                contact->flags & GRID_CONTACT_TWO_POINTS ? batch->second.impulse[lane] : 0;
        }
    }
}

// ---- Substeps ----

static void solve_block(const solver *s, uint32_t index)
{
    const grid_world *world = s->world;
    const grid_block *block = &world->graph.blocks.items[index];
    world->kernels->solve(s->pass, &world->graph.slots,
                          world->graph.batches.items + block->first_batch, block->batch_count,
                          world->substep);
}

static void solve_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const solver *s = context;
    for (uint32_t i = begin; i < end; i++) {
        solve_block(s, 2 * i + s->parity);
    }
}

static void solve_contacts(solver *s, uint32_t pass)
{
    uint32_t last = s->world->graph.blocks.count - 1;
    s->pass = pass;
    for (s->parity = 0; s->parity < 2; s->parity++) {
        grid_run(s->world, solve_task, (last + 1 - s->parity) / 2, 1, s);
    }
    solve_block(s, last);
}

// These two count slots in twos, which is what the widest vector holds.
static void accelerate_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const grid_world *world = context;
    uint32_t first = world->graph.first_slot;
    world->kernels->accelerate(&world->graph.slots, first + 2 * begin, first + 2 * end);
}

static void advance_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const grid_world *world = context;
    uint32_t first = world->graph.first_slot;
    world->kernels->advance(&world->graph.slots, first + 2 * begin, first + 2 * end,
                            world->substep);
}

static bool any_bounces(const grid_graph *graph)
{
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        if (graph->blocks.items[i].bounces) {
            return true;
        }
    }
    return false;
}

static grid_tuning tune(float substep, float last_substep)
{
    float hertz = swg_min(CONTACT_HERTZ, CONTACT_CYCLES_PER_SUBSTEP / substep);
    // The ground gives no way at all, so it can be stiffer. After a very short step, an impulse
    // that stopped an impact must not be magnified as if it had carried a weight.
    return (grid_tuning){grid_soften(hertz, CONTACT_DAMPING, substep),
                         grid_soften(2 * hertz, CONTACT_DAMPING, substep),
                         last_substep > 0 ? swg_min(substep / last_substep, MAX_WARMTH) : 0};
}

void grid_solve(grid_world *world)
{
    grid_graph *graph = &world->graph;
    float h = world->substep;
    solver s = {.world = world, .tuning = tune(h, world->state.is.substep)};
    uint32_t slot_count = graph->body_of.count - graph->first_slot;
    uint32_t twos = (slot_count + 1) / 2;
    grid_run(world, load_slots_task, slot_count, SLOT_GRAIN / 4, world);
    grid_run(world, load_task, graph->blocks.count, 2, &s);
    grid_prepare_joints(world, s.tuning.warmth);
    for (uint32_t i = 0; i < world->state.is.rules.substeps; i++) {
        grid_run(world, accelerate_task, twos, SLOT_GRAIN, world);
        if (i == 0) {
            solve_contacts(&s, GRID_PASS_WARM);
        }
        grid_solve_joints(world, GRID_PASS_WARM);
        grid_solve_joints(world, GRID_PASS_PUSH);
        solve_contacts(&s, GRID_PASS_PUSH);
        if (world->hook) {
            world->hook(world->hook_context, i, h);
        }
        grid_run(world, advance_task, twos, SLOT_GRAIN, world);
        grid_solve_joints(world, GRID_PASS_RELAX);
        solve_contacts(&s, GRID_PASS_RELAX);
    }
    if (any_bounces(graph)) {
        solve_contacts(&s, GRID_PASS_BOUNCE);
    }
    grid_run(world, store_task, graph->batches.count, SLOT_GRAIN / GRID_LANES, world);
    world->state.is.substep = h;
}

// ---- The mid-step hook ----

static void set_hook(grid_world *world, sw_provider_hook_fn *hook, void *context)
{
    world->hook = hook;
    world->hook_context = context;
}

static uint32_t contact_count(grid_world *world)
{
    return world->graph.links.count;
}

static const grid_block *block_of(const grid_graph *graph, uint32_t link)
{
    uint32_t low = 0;
    for (uint32_t high = graph->blocks.count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        if (graph->blocks.items[middle].first_link <= link) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &graph->blocks.items[low];
}

static void get_contact(grid_world *world, uint32_t index, sw_provider_contact *out)
{
    const grid_graph *graph = &world->graph;
    const grid_link *link = &graph->links.items[index];
    const grid_batch *batch =
        &graph->batches.items[block_of(graph, index)->first_batch + link->lane / GRID_LANES];
    uint32_t lane = link->lane % GRID_LANES;
    *out = grid_describe_contact(&world->state.live.all.items[link->contact]);
    out->separation = batch->first.separation[lane];
    out->impulse = batch->total[lane] + batch->first.impulse[lane];
    if (link->flags & GRID_CONTACT_TWO_POINTS) {
        out->separation = swg_min(out->separation, batch->second.separation[lane]);
        out->impulse += batch->second.impulse[lane];
    }
}

static uint32_t slot_of(const grid_world *world, uint32_t body)
{
    return grid_has_body(&world->state, body) ? world->graph.slot_of.items[body] : 0;
}

static void get_velocity(grid_world *world, uint32_t body, sw_vec2 *velocity, float *angular)
{
    const grid_twist *twist = &world->graph.slots.velocity[slot_of(world, body)];
    *velocity = sw_v2(twist->x, twist->y);
    *angular = twist->angle;
}

static void set_velocity(grid_world *world, uint32_t body, sw_vec2 velocity, float angular)
{
    uint32_t slot = slot_of(world, body);
    if (!slot || !(world->state.bodies.items[body].flags & GRID_BODY_DYNAMIC)) {
        return;
    }
    grid_twist *twist = &world->graph.slots.velocity[slot];
    grid_twist *unaided = &world->graph.slots.unaided[slot];
    angular = world->graph.slots.lightness[slot].angle > 0 ? angular : twist->angle;
    *unaided =
        (grid_twist){velocity.x - (twist->x - unaided->x), velocity.y - (twist->y - unaided->y),
                     angular - (twist->angle - unaided->angle), 0};
    *twist = (grid_twist){velocity.x, velocity.y, angular, 0};
}

const sw_mid_step_extension grid_mid_step_extension = {sizeof grid_mid_step_extension,
                                                       0,
                                                       set_hook,
                                                       contact_count,
                                                       get_contact,
                                                       get_velocity,
                                                       set_velocity};
