// The solver follows Erin Catto's Soft Step method, from "Solver2D" (2024), which is also the
// solver of Box2D 3: sequential impulses with soft constraints, substeps and relaxation.
//
// Contacts are found once in a step. Then each substep, of length h, makes one pass of each kind:
//
// 1. Integrate velocities: v = v·decay + h·(gravity + force/mass).
// 2. Warm start: apply the last substep's impulses, as the first guess at this one's.
// 3. Solve, with a bias that turns position error into speed (softness.h).
// 4. Integrate positions: delta += h·v.
// 5. Relax: solve again with no bias. The speed that the bias added has moved the bodies by now.
//    Left in, it would be kinetic energy from nowhere, and overlapping bodies would fly apart.
//
// Bounces come before each (impacts.c). Short substeps do more than as many iterations of one long
// step, because the error that gravity adds between passes falls with h². The rows themselves are
// in lanes_solve.h for contacts, and lanes_joints.h for joints.
//
// An island that this cannot hold has its velocities found by the direct solver instead (direct.h),
// in place of pass 3.
#include "joints.h"
#include "rolling.h"
#include "stages.h"

#include <string.h>

// Contacts are heavily damped springs. A substep can resolve only so high a frequency, so a long
// one lowers it. The damping ratio is Box2D's, as is doubling the frequency against a body that
// cannot be pushed. Box2D 3.1.1 is a little softer, with 30 Hz and 0.125 cycles.
#define CONTACT_HERTZ 34.0f
#define CONTACT_CYCLES_PER_SUBSTEP 0.15f
#define CONTACT_DAMPING_RATIO 10.0f

// Rigid joints are springs too. Any stiffer, and a loaded chain rings instead of settling. The
// first two values are Box2D's. Its damping ratio of 2 drains a swing half as fast again.
#define JOINT_HERTZ 60.0f
#define JOINT_CYCLES_PER_SUBSTEP 0.25f
#define JOINT_DAMPING_RATIO 1.5f

// An impulse that carries a weight is in proportion to the substep, so stored impulses are scaled
// when that changes. One that stopped an impact is not, and after a very short step it would be
// magnified enormously. So the last substep counts as at least this share of the usual one.
#define MIN_SUBSTEP_SHARE 0.125f

// Springs that softened in every long step would let a stack sink and rise again. So they are tuned
// to the usual substep, which is a running mean that gives this weight to each new one. A substep
// of more than MAX_SUBSTEP_EXCESS times that does soften them, or they would ring.
#define USUAL_SUBSTEP_WEIGHT 0.03125f
#define MAX_SUBSTEP_EXCESS 3.0f

enum {
    /// Slots that are worth a task. It is little work, but the thread that solves a block then
    /// keeps its bodies in its own cache.
    SLOT_GRAIN = 256,
};

// One pass over the even blocks, or over the odd ones.
typedef struct phase {
    const grid_world *world;
    uint32_t pass, parity;
    bool is_last; ///< Of the step.
} phase;

// Deals a block's constraints into the lanes that graph.c chose, and prepares its batches.
static void load_block(const grid_world *world, uint32_t index)
{
    _Static_assert(offsetof(grid_constraint, lane) == sizeof(grid_seat), "it starts with a seat");
    const grid_block *block = &world->graph.blocks.items[index];
    grid_batch *batches = world->graph.batches.items + block->first_batch;
    const grid_contacts live = world->state.live;
    for (uint32_t i = 0; i < block->batch_count; i++) {
        // The constraints are dealt to the batches in no order that the processor could foresee.
        __builtin_prefetch(&batches[i].seats[0], 1, 2);
        __builtin_prefetch(&batches[i].seats[GRID_LANES - 1], 1, 2);
        batches[i].count = 0;
    }
    const grid_constraint *c = world->graph.constraints.items + block->first_constraint;
    for (const grid_constraint *end = c + block->constraint_count; c < end; c++) {
        if (c->flags & GRID_CONTACT_DIRECT) {
            continue;
        }
        __builtin_prefetch(&live.all.items[c->contact], 0, 2);
        if (c->flags & GRID_CONTACT_ANGULAR) {
            __builtin_prefetch(&live.angulars.items[c->contact].second, 0, 2);
        }
        grid_batch *batch = &batches[c->lane / GRID_LANES];
        memcpy(&batch->seats[c->lane % GRID_LANES], c, sizeof(grid_seat));
        batch->count++;
        assert(batch < batches + block->batch_count && batch->count <= GRID_LANES);
    }
    for (uint32_t i = 0; i < block->batch_count; i++) {
        world->kernels->load_batch(world, block->first_batch + i,
                                   GRID_SLOTS_PER_LINE * (index + 1));
    }
    if (grid_has_rolling(&world->state)) {
        grid_load_rolling(world, block);
    }
}

static void store_block(const grid_world *world, const grid_block *block)
{
    world->kernels->store_batches(world, block->first_batch,
                                  block->first_batch + block->batch_count);
    if (grid_has_rolling(&world->state)) {
        grid_store_rolling(world, block);
    }
}

// A large world's batches outgrow the cache. So a block is loaded just before its first pass and
// stored just after its last, which saves fetching it twice more.
static void solve_block(const phase *p, uint32_t index)
{
    const grid_world *world = p->world;
    const grid_block *block = &world->graph.blocks.items[index];
    uint32_t end = block->first_batch + block->batch_count;
    if (p->pass == GRID_PASS_WARM_START) {
        load_block(world, index);
    }
    world->kernels->solve(world, p->pass, block->first_batch, end);
    if (grid_has_rolling(&world->state)) {
        world->kernels->resist_rolling(world, p->pass, block->first_batch, end);
    }
    if (p->is_last) {
        store_block(world, block);
    }
}

static void solve_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const phase *p = context;
    for (uint32_t i = begin; i < end; i++) {
        solve_block(p, 2 * i + p->parity);
    }
}

// Even blocks run in parallel, then odd blocks, and then the last block alone.
static void solve_contacts(const grid_world *world, uint32_t pass, bool is_last)
{
    uint32_t last = world->graph.blocks.count - 1;
    phase p = {world, pass, 0, is_last};
    for (; p.parity < 2; p.parity++) {
        grid_parallel_for(world, solve_task, (last + 1 - p.parity) / 2, 1, &p);
    }
    solve_block(&p, last);
}

static grid_tuning make_tuning(float substep, const grid_scalars *scalars)
{
    float usual = scalars->usual_substep;
    float tuned = swg_max(usual, substep / MAX_SUBSTEP_EXCESS);
    float hertz = swg_min(CONTACT_HERTZ, CONTACT_CYCLES_PER_SUBSTEP / tuned);
    float joint_hertz = swg_min(JOINT_HERTZ, JOINT_CYCLES_PER_SUBSTEP / tuned);
    float ratio = substep / swg_max(scalars->substep, MIN_SUBSTEP_SHARE * swg_min(usual, substep));
    return (grid_tuning){grid_make_softness(hertz, CONTACT_DAMPING_RATIO, substep),
                         grid_make_softness(2 * hertz, CONTACT_DAMPING_RATIO, substep),
                         grid_make_softness(joint_hertz, JOINT_DAMPING_RATIO, substep), ratio};
}

void grid_solve(grid_world *world)
{
    grid_graph *graph = &world->graph;
    float h = world->substep;
    grid_scalars *scalars = &world->state.scalars;
    float usual = scalars->usual_substep > 0 ? scalars->usual_substep : h;
    scalars->usual_substep = usual + USUAL_SUBSTEP_WEIGHT * (h - usual);
    world->tuning = make_tuning(h, scalars);
    const grid_kernels *kernels = world->kernels;
    uint32_t first = graph->first_slot;
    // The widest vector holds two slots, so they are integrated in pairs.
    uint32_t even_end = graph->body_of.count + graph->body_of.count % 2;
    assert(first % 2 == 0);
    uint32_t islands = world->direct.islands.count;
    grid_for_ranges(world, kernels->load_slots, first, graph->body_of.count, 1, SLOT_GRAIN);
    grid_prepare_joints(world);
    grid_prepare_impacts(world);
    for (uint32_t i = 0; i < scalars->settings.substeps; i++) {
        grid_resolve_impacts(world);
        grid_for_ranges(world, kernels->integrate_velocities, first, even_end, 2, SLOT_GRAIN);
        // In later substeps, integrate_velocities() warm-starts every constraint.
        if (i == 0) {
            grid_for_each(world, grid_direct_start, islands, 1);
            solve_contacts(world, GRID_PASS_WARM_START, false);
        }
        grid_solve_joints(world, i);
        solve_contacts(world, GRID_PASS_SOLVE, false);
        grid_for_each(world, grid_direct_solve, islands, 1);
        if (world->hook) {
            world->hook(world->hook_context, i, h);
        }
        grid_for_ranges(world, kernels->integrate_positions, first, even_end, 2, SLOT_GRAIN);
        grid_relax_joints(world, i);
        solve_contacts(world, GRID_PASS_RELAX, i + 1 == scalars->settings.substeps);
    }
    grid_for_each(world, grid_direct_finish, islands, 1);
    scalars->substep = h;
}
