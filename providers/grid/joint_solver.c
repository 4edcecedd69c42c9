// Runs the passes of solver.c over the joints. Soft joints are dealt into batches at the start of a
// step, solved there by the kernels of lanes_joints.h, and copied back at its end.
#include "joint_kernels.h"
#include "joints.h"
#include "stages.h"
#include "strain.h"

enum {
    /// Batches that fit the first cache, and so are taken through several passes together.
    CACHED_BATCHES = 12,
    JOINTS_AHEAD = 32, ///< How far ahead to prefetch.
    BATCHES_AHEAD = 2,
};

// One pass of solver.c over the blocks.
typedef struct joint_job {
    const grid_world *world;
    void (*work)(const struct joint_job *job, uint32_t block);
    uint32_t substeps; ///< That the bodies have moved for.
} joint_job;

static void run(const joint_job *job, uint32_t pass, uint32_t begin, uint32_t end)
{
    job->world->kernels->joints->passes[pass](job->world, begin, end, job->substeps);
}

static void run_block(const joint_job *job, uint32_t pass, uint32_t index)
{
    const grid_joint_block *block = &job->world->joints.blocks[index];
    run(job, pass, block->first_batch, block->first_batch + block->batch_count);
}

static void block_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const joint_job *job = context;
    for (uint32_t i = begin; i < end; i++) {
        job->work(job, i);
    }
}

// All blocks but the last run in parallel, and then that one alone.
static void for_each_block(joint_job job)
{
    const grid_joint_graph *graph = &job.world->joints;
    if (graph->block_count) {
        uint32_t last = graph->block_count - 1;
        grid_parallel_for(job.world, block_task, last, 1, &job);
        if (graph->blocks[last].batch_count) {
            job.work(&job, last);
        }
    }
}

// ---- Loading ----

// GCC drops calls to a function that only prefetches. The empty assembly statement keeps them.
GRID_FORCE_INLINE void prefetch_joint(const grid_joint *joint, uint32_t kind)
{
    __builtin_prefetch(joint, 1);
    if (kind != GRID_PLAIN_HINGE) {
        __builtin_prefetch(&joint->spring, 1);
        __builtin_prefetch(&joint->upper, 1);
    }
    __asm__ volatile("");
}

// Gives each joint's lane its id and slots. The seats are in the order of the joints in memory, and
// each batch's come in the order of its lanes.
static void deal_joints(const grid_world *world, const grid_joint_block *block, uint32_t spare_slot)
{
    const grid_constraint *edges = world->joints.edges.items;
    const uint8_t *kinds = world->joints.kinds.items;
    grid_joint_batch *batches = world->joints.batches.items + block->first_batch;
    grid_joint *joints = world->state.joints.items;
    const grid_joint_seat *seat = world->joints.seats.items + block->first_seat;
    for (const grid_joint_seat *end = seat + block->seat_count; seat < end; seat++) {
        if (end - seat > JOINTS_AHEAD) {
            uint32_t ahead = seat[JOINTS_AHEAD].edge;
            prefetch_joint(&joints[edges[ahead].joint], kinds[ahead]);
        }
        const grid_constraint edge = edges[seat->edge];
        grid_joint_batch *batch = &batches[seat->lane / GRID_LANES];
        uint32_t lane = seat->lane % GRID_LANES;
        if (lane == 0 && seat->lane / GRID_LANES + BATCHES_AHEAD < block->batch_count) {
            __builtin_prefetch(batch[BATCHES_AHEAD].joints, 1);
            __builtin_prefetch(batch[BATCHES_AHEAD].slots_a, 1);
            __builtin_prefetch(batch[BATCHES_AHEAD].write_a, 1);
        }
        assert(lane == 0 || (batch->kind == kinds[seat->edge] && batch->count == lane));
        batch->kind = kinds[seat->edge];
        batch->count = lane + 1;
        batch->joints[lane] = edge.joint;
        batch->slots_a[lane] = edge.slot_a * GRID_SLOT_UNITS;
        batch->slots_b[lane] = edge.slot_b * GRID_SLOT_UNITS;
        batch->write_a[lane] = (seat->moved[0] ? edge.slot_a : spare_slot) * GRID_SLOT_UNITS;
        batch->write_b[lane] = (seat->moved[1] ? edge.slot_b : spare_slot) * GRID_SLOT_UNITS;
        joints[edge.joint].force = joints[edge.joint].torque = 0; // Impacts add to them.
    }
}

static void pad_batch(grid_joint_batch *batch)
{
    for (uint32_t last = batch->count - 1, lane = batch->count; lane < GRID_LANES; lane++) {
        batch->joints[lane] = batch->joints[last];
        batch->slots_a[lane] = batch->slots_a[last];
        batch->slots_b[lane] = batch->slots_b[last];
        batch->write_a[lane] = batch->write_a[last];
        batch->write_b[lane] = batch->write_b[last];
    }
}

static void load_block(const joint_job *job, uint32_t index)
{
    const grid_world *world = job->world;
    const grid_joint_block *block = &world->joints.blocks[index];
    deal_joints(world, block, GRID_SLOTS_PER_LINE * (index + 1));
    uint32_t last = block->first_batch + block->batch_count;
    for (uint32_t i = block->first_batch; i < last; i++) {
        pad_batch(&world->joints.batches.items[i]);
    }
    for (uint32_t begin = block->first_batch; begin < last; begin += CACHED_BATCHES) {
        uint32_t end = grid_min(begin + CACHED_BATCHES, last);
        run(job, GRID_JOINTS_LOAD, begin, end);
        run(job, GRID_JOINTS_PLACE, begin, end);
    }
}

static void scale_impulses(grid_joint *joint, float ratio)
{
    for (uint32_t k = 0; k < GRID_JOINT_ROWS; k++) {
        joint->rigid[k] *= ratio;
    }
    joint->spring *= ratio;
    joint->motor *= ratio;
    joint->lower *= ratio;
    joint->upper *= ratio;
}

// A sweep stops one body, and so would tear it from a rigid joint. Such a body therefore looks
// further ahead for contacts, which stop it with the rest of its island.
static void mark_bodies(const grid_state *state, const sw_provider_joint *def, bool is_direct)
{
    uint32_t flag = is_direct ? GRID_BODY_LOOKS_AHEAD : 0;
    grid_body *a = &state->bodies.items[def->body_a == SW_NO_ID ? def->body_b : def->body_a];
    grid_body *b = &state->bodies.items[def->body_b];
    a->flags = (a->flags & ~(uint32_t)GRID_BODY_LOOKS_AHEAD) | flag;
    b->flags = (b->flags & ~(uint32_t)GRID_BODY_LOOKS_AHEAD) | flag;
}

// Readies the joints that the direct solver has now, or may have had before. It is not shared
// among threads, since islands may be joined to one body that is not dynamic.
static void hand_over_joints(const grid_world *world)
{
    for (uint32_t i = 0; i < world->joints.edges.count; i++) {
        const grid_constraint *edge = &world->joints.edges.items[i];
        if (!(edge->flags & (GRID_CONTACT_DIRECT | GRID_JOINT_LOOKED_AHEAD))) {
            continue;
        }
        grid_joint *joint = &world->state.joints.items[edge->joint];
        mark_bodies(&world->state, &joint->def, edge->flags & GRID_CONTACT_DIRECT);
        if (edge->flags & GRID_CONTACT_DIRECT) {
            scale_impulses(joint, world->tuning.warm_start_ratio);
            joint->force = joint->torque = 0;
        } else if (joint->spins[0].mass + joint->spins[1].mass + joint->sway.mass > 0) {
            // Impulses that lent inertia bore would hurl bodies that no longer have it.
            joint->spins[0] = joint->spins[1] = joint->sway = (grid_loan){0};
            scale_impulses(joint, 0);
        }
    }
}

void grid_prepare_joints(grid_world *world)
{
    hand_over_joints(world);
    for_each_block((joint_job){world, load_block, 0});
}

// ---- Storing ----

GRID_FORCE_INLINE void prefetch_joints(const grid_world *world, uint32_t begin, uint32_t end)
{
    for (uint32_t i = begin; i < end; i++) {
        const grid_joint_batch *batch = &world->joints.batches.items[i];
        for (uint32_t lane = 0; lane < batch->count; lane++) {
            prefetch_joint(&world->state.joints.items[batch->joints[lane]], batch->kind);
        }
    }
}

// A joint's reaction is the mean of its impulses over the step.
static void store_batch(const grid_world *world, uint32_t index)
{
    const grid_joint_batch *batch = &world->joints.batches.items[index];
    const grid_joint_extras *extras = &world->joints.extras.items[index];
    float inverse_dt = 1 / world->dt;
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        grid_joint *joint = &world->state.joints.items[batch->joints[lane]];
        joint->rigid[0] = batch->impulses[0][lane];
        joint->rigid[1] = batch->impulses[1][lane];
        joint->force += batch->force[lane] * inverse_dt;
        joint->strain = grid_next_strain(joint->strain, batch->strain[lane]);
        if (batch->kind != GRID_PLAIN_HINGE) {
            joint->rigid[2] = extras->third_impulse[lane];
            joint->spring = extras->spring_impulse[lane];
            joint->motor = extras->motor_impulse[lane];
            joint->lower = extras->lower_impulse[lane];
            joint->upper = extras->upper_impulse[lane];
            joint->torque += extras->torque[lane] * inverse_dt;
        }
    }
}

// ---- Substeps ----

static void cap_turn(const grid_world *world, uint32_t slot, float max_turn)
{
    const grid_slots *slots = &world->graph.slots;
    if (!(fabsf(slots->delta[slot].angle) > max_turn) ||
        (world->state.bodies.items[world->graph.body_of.items[slot]].flags &
         GRID_BODY_FAST_ROTATION)) {
        return;
    }
    slots->delta[slot].angle = copysignf(max_turn, slots->delta[slot].angle);
    float max_spin = SW_MAX_TURN / world->dt;
    float spin = swg_clamp(slots->velocity[slot].angle, -max_spin, max_spin);
    // Or the next warm start would take the change for a lasting constraint's impulse.
    slots->unconstrained[slot].angle += spin - slots->velocity[slot].angle;
    slots->velocity[slot].angle = spin;
}

// Other bodies are capped only when the step ends. That would turn a limb back from where its
// joints had put it, and so open them.
void grid_cap_turns(const grid_world *world, const grid_joint_batch *batch, float max_turn)
{
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        if (batch->write_a[lane] == batch->slots_a[lane]) {
            cap_turn(world, batch->slots_a[lane] / GRID_SLOT_UNITS, max_turn);
        }
        if (batch->write_b[lane] == batch->slots_b[lane]) {
            cap_turn(world, batch->slots_b[lane] / GRID_SLOT_UNITS, max_turn);
        }
    }
}

// A block is warm-started just before its first solve, while it is in the cache. The last shares
// bodies with the others, so grid_solve_joints() warm-starts it before any is solved.
static void solve_block(const joint_job *job, uint32_t index)
{
    if (job->substeps == 0 && index + 1 < job->world->joints.block_count) {
        run_block(job, GRID_JOINTS_WARM_START, index);
    }
    run_block(job, GRID_JOINTS_SOLVE, index);
}

void grid_solve_joints(const grid_world *world, uint32_t substep)
{
    joint_job job = {world, solve_block, substep};
    if (substep == 0 && world->joints.block_count) {
        run_block(&job, GRID_JOINTS_WARM_START, world->joints.block_count - 1);
    }
    for_each_block(job);
}

// These passes are kept apart, since one that did them all would be a chain of operations too long
// for the processor to overlap with the next batch's.
static void relax_block(const joint_job *job, uint32_t index)
{
    const grid_world *world = job->world;
    const grid_joint_block *block = &world->joints.blocks[index];
    uint32_t last = block->first_batch + block->batch_count;
    for (uint32_t begin = block->first_batch; begin < last; begin += CACHED_BATCHES) {
        uint32_t end = grid_min(begin + CACHED_BATCHES, last);
        if (job->substeps < world->state.scalars.settings.substeps) {
            run(job, GRID_JOINTS_FOLLOW, begin, end);
            run(job, GRID_JOINTS_RELAX, begin, end);
            continue;
        }
        prefetch_joints(world, begin, end);
        run(job, GRID_JOINTS_PLACE, begin, end); // There is no next warm start.
        run(job, GRID_JOINTS_RELAX, begin, end);
        run(job, GRID_JOINTS_MEASURE, begin, end);
        for (uint32_t i = begin; i < end; i++) {
            store_batch(world, i);
        }
    }
}

void grid_relax_joints(const grid_world *world, uint32_t substep)
{
    for_each_block((joint_job){world, relax_block, substep + 1});
}
