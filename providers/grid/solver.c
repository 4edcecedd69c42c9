#include "solver.h"

#include "bodies.h"
#include "contacts.h"
#include "graph.h"
#include "joints.h"

// Contacts are springs this stiff, as far as the substep can resolve, and heavily damped.
#define CONTACT_HERTZ 34.0f
#define CONTACT_CYCLES_PER_SUBSTEP 0.15f
#define CONTACT_DAMPING 10.0f
// Rigid joints likewise. Any stiffer, and a loaded chain rings instead of settling.
#define JOINT_HERTZ 60.0f
#define JOINT_CYCLES_PER_SUBSTEP 0.25f
#define JOINT_DAMPING 2.0f
#define MAX_WARMTH 4.0f

enum {
    SLOT_GRAIN = 4096
};

/// One pass over every other block.
typedef struct phase {
    const grid_world *world;
    uint32_t pass, parity;
} phase;

// ---- Loading and storing ----

static void load_slots_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const grid_world *world = context;
    uint32_t first = world->graph.first_slot;
    world->kernels->load_slots(world, first + begin, first + end);
}

static void load_block(const grid_world *world, uint32_t index)
{
    grid_block *block = &world->graph.blocks.items[index];
    grid_batch *batches = world->graph.batches.items + block->first_batch;
    grid_extras *extras = world->graph.extras.items + block->first_batch;
    const grid_contact *contacts = world->state.live.all.items;
    for (uint32_t i = 0; i < block->batch_count; i++) {
        batches[i].count = 0;
    }
    const grid_link *link = world->graph.links.items + block->first_link;
    for (const grid_link *end = link + block->link_count; link < end; link++) {
        grid_link l = *link;
        grid_batch *batch = &batches[l.lane / GRID_LANES];
        extras[l.lane / GRID_LANES].contacts[l.lane % GRID_LANES] = l.contact;
        batch->slots_a[l.lane % GRID_LANES] = l.slot_a * GRID_SLOT_UNITS;
        batch->slots_b[l.lane % GRID_LANES] = l.slot_b * GRID_SLOT_UNITS;
        batch->count++;
        __builtin_prefetch(&contacts[l.contact], 0, 2);
    }
    for (uint32_t i = 0; i < block->batch_count; i++) {
        // An empty lane copies the first, but between bodies that nothing moves.
        for (uint32_t lane = batches[i].count; lane < GRID_LANES; lane++) {
            extras[i].contacts[lane] = extras[i].contacts[0];
            batches[i].slots_a[lane] = batches[i].slots_b[lane] = 0;
        }
        world->kernels->load_batch(world, block->first_batch + i,
                                   GRID_SLOTS_PER_LINE * (index + 1));
        block->bounces = block->bounces || batches[i].bounces;
    }
}

static void load_task(uint32_t begin, uint32_t end, uint32_t worker, void *world)
{
    (void)worker;
    for (uint32_t i = begin; i < end; i++) {
        load_block(world, i);
    }
}

static void store_block(const grid_world *world, const grid_block *block)
{
    const grid_contacts live = world->state.live;
    const grid_batch *batches = world->graph.batches.items + block->first_batch;
    const grid_extras *extras = world->graph.extras.items + block->first_batch;
    const grid_link *link = world->graph.links.items + block->first_link;
    for (const grid_link *end = link + block->link_count; link < end; link++) {
        uint32_t index = link->lane / GRID_LANES;
        uint32_t lane = link->lane % GRID_LANES;
        grid_contact *contact = &live.all.items[link->contact];
        contact->total = batches[index].first.total[lane];
        contact->impulse = batches[index].first.impulse[lane];
        if (link->flags & GRID_CONTACT_TURNS) {
            live.grips.items[link->contact].tangent_impulse = extras[index].tangent_impulse[lane];
        }
        if (link->flags & GRID_CONTACT_TWO_POINTS) {
            live.grips.items[link->contact].second.impulse = extras[index].second.impulse[lane];
            contact->total += extras[index].second.total[lane];
        }
    }
}

static void store_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const grid_world *world = context;
    for (uint32_t i = begin; i < end; i++) {
        store_block(world, &world->graph.blocks.items[i]);
    }
}

// ---- Substeps ----

static void solve_block(const grid_world *world, uint32_t pass, uint32_t index)
{
    const grid_block *block = &world->graph.blocks.items[index];
    world->kernels->solve(world, pass, block->first_batch, block->first_batch + block->batch_count);
}

static void solve_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const phase *p = context;
    for (uint32_t i = begin; i < end; i++) {
        solve_block(p->world, p->pass, 2 * i + p->parity);
    }
}

static void solve_contacts(const grid_world *world, uint32_t pass)
{
    uint32_t last = world->graph.blocks.count - 1;
    if (last == 1) {
        solve_block(world, pass, 0);
        return;
    }
    for (phase p = {world, pass, 0}; p.parity < 2; p.parity++) {
        grid_run(world, solve_task, (last + 1 - p.parity) / 2, 1, &p);
    }
    solve_block(world, pass, last);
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
                         grid_soften(swg_min(JOINT_HERTZ, JOINT_CYCLES_PER_SUBSTEP / substep),
                                     JOINT_DAMPING, substep),
                         last_substep > 0 ? swg_min(substep / last_substep, MAX_WARMTH) : 0};
}

void grid_solve(grid_world *world)
{
    grid_graph *graph = &world->graph;
    float h = world->substep;
    world->tuning = tune(h, world->state.is.substep);
    uint32_t slot_count = graph->body_of.count - graph->first_slot;
    uint32_t twos = (slot_count + 1) / 2;
    grid_run(world, load_slots_task, slot_count, SLOT_GRAIN / 4, world);
    grid_run(world, load_task, graph->blocks.count, 2, world);
    grid_prepare_joints(world);
    for (uint32_t i = 0; i < world->state.is.rules.substeps; i++) {
        grid_run(world, accelerate_task, twos, SLOT_GRAIN, world);
        if (i == 0) {
            solve_contacts(world, GRID_PASS_WARM);
        }
        grid_solve_joints(world, GRID_PASS_WARM);
        grid_solve_joints(world, GRID_PASS_PUSH);
        solve_contacts(world, GRID_PASS_PUSH);
        if (world->hook) {
            world->hook(world->hook_context, i, h);
        }
        grid_run(world, advance_task, twos, SLOT_GRAIN, world);
        grid_solve_joints(world, GRID_PASS_RELAX);
        solve_contacts(world, GRID_PASS_RELAX);
    }
    if (any_bounces(graph)) {
        solve_contacts(world, GRID_PASS_BOUNCE);
    }
    grid_run(world, store_task, graph->blocks.count, 2, world);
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
    uint32_t at = block_of(graph, index)->first_batch + link->lane / GRID_LANES;
    const grid_batch *batch = &graph->batches.items[at];
    const grid_row *second = &graph->extras.items[at].second;
    uint32_t lane = link->lane % GRID_LANES;
    *out = grid_describe_contact(&world->state.live, link->contact);
    out->separation = batch->first.separation[lane];
    out->impulse = batch->first.total[lane] + batch->first.impulse[lane];
    if (link->flags & GRID_CONTACT_TWO_POINTS) {
        out->separation = swg_min(out->separation, second->separation[lane]);
        out->impulse += second->total[lane] + second->impulse[lane];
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
    angular = world->graph.slots.shift[slot].extra > 0 ? angular : twist->angle;
    *unaided =
        (grid_twist){velocity.x - (twist->x - unaided->x), velocity.y - (twist->y - unaided->y),
                     angular - (twist->angle - unaided->angle), twist->extra};
    *twist = (grid_twist){velocity.x, velocity.y, angular, twist->extra};
}

const sw_mid_step_extension grid_mid_step_extension = {sizeof grid_mid_step_extension,
                                                       0,
                                                       set_hook,
                                                       contact_count,
                                                       get_contact,
                                                       get_velocity,
                                                       set_velocity};
