// Runs the passes of solver.c over the joints. Soft joints are dealt into batches at the start of a
// step, solved there by the kernels of lanes_joints.h, and copied back at its end.
#include "joint_kernels.h"
#include "joint_start.h"
#include "stages.h"
#include "strain.h"

#include <string.h>

enum {
    /// Batches that fit the first cache, and so are taken through several passes together.
    CACHED_BATCHES = 12
};

static void run(const grid_world *world, uint32_t pass, uint32_t begin, uint32_t end)
{
    const grid_joint_kernels *kernels = &grid_base_joint_kernels;
    if (world->kernels == &grid_scalar_kernels) {
        kernels = &grid_scalar_joint_kernels;
    }
#ifdef GRID_HAS_AVX2
    if (world->kernels == &grid_avx2_kernels) {
        kernels = &grid_avx2_joint_kernels;
    }
#endif
    kernels->passes[pass](world, begin, end);
}

static void run_block(const grid_world *world, uint32_t pass, uint32_t index)
{
    const grid_joint_block *block = &world->joints.blocks[index];
    run(world, pass, block->first_batch, block->first_batch + block->batch_count);
}

// All blocks but the last run in parallel, and then that one alone.
static void for_each_block(const grid_world *world, grid_item_fn *work)
{
    uint32_t last = world->joints.block_count - 1;
    grid_for_each(world, work, last, 1);
    if (world->joints.blocks[last].batch_count) {
        work(world, last);
    }
}

// ---- Loading ----

GRID_FORCE_INLINE void set_lane(grid_vec2s *to, uint32_t lane, sw_vec2 value)
{
    to->x[lane] = value.x;
    to->y[lane] = value.y;
}

static void open_batch(grid_joint_batch *batch, grid_joint_extras *extras, uint32_t kind,
                       uint32_t spare_slot)
{
    memset(batch, 0, offsetof(grid_joint_batch, joints));
    if (kind != GRID_PLAIN_HINGE) {
        memset(extras, 0, offsetof(grid_joint_extras, axis));
    }
    batch->kind = kind;
    for (uint32_t lane = 0; lane < GRID_LANES; lane++) {
        batch->write_a[lane] = batch->write_b[lane] = spare_slot * GRID_SLOT_UNITS;
    }
}

GRID_FORCE_INLINE void load_extras(const grid_world *world, const grid_joint_sim *sim,
                                   grid_joint_extras *extras, uint32_t lane)
{
    const grid_joint *joint = &world->state.joints.items[sim->joint];
    const sw_provider_joint *def = &joint->def;
    float ratio = world->tuning.warm_start_ratio;
    extras->third_impulse[lane] = ratio * joint->rigid[2];
    extras->spring_impulse[lane] = ratio * joint->spring;
    extras->motor_impulse[lane] = ratio * joint->motor;
    extras->lower_impulse[lane] = ratio * joint->lower;
    extras->upper_impulse[lane] = ratio * joint->upper;
    set_lane(&extras->start_axis, lane, sim->axis);
    extras->start_angle[lane] = sim->angle;
    extras->rest[lane] = sim->rest;
    extras->bias_rate[lane] = sim->spring.bias_rate;
    extras->mass_scale[lane] = sim->spring.mass_scale;
    extras->motor_speed[lane] = def->motor_speed;
    extras->max_impulse[lane] = def->max_force * world->substep;
    if (def->type == SW_JOINT_MOTOR_JOINT) {
        set_lane(&extras->driven_velocity, lane, grid_driven_velocity(def));
        extras->max_angular_impulse[lane] = def->max_torque * world->substep;
    } else {
        extras->lower[lane] = def->lower;
        extras->upper[lane] = def->upper;
    }
}

GRID_FORCE_INLINE void load_joint(const grid_world *world, const grid_joint_seat *seat,
                                  uint32_t kind, uint32_t index)
{
    grid_joint_batch *batch = &world->joints.batches.items[index];
    uint32_t lane = seat->lane % GRID_LANES;
    assert(batch->kind == kind && batch->count == lane);
    grid_joint_sim sim;
    grid_start_joint(world, &world->joints.edges.items[seat->edge], kind, &sim);
    batch->count = lane + 1;
    batch->joints[lane] = sim.joint;
    batch->slots_a[lane] = sim.slot_a * GRID_SLOT_UNITS;
    batch->slots_b[lane] = sim.slot_b * GRID_SLOT_UNITS;
    if (seat->moved[0]) {
        batch->write_a[lane] = sim.slot_a * GRID_SLOT_UNITS;
    }
    if (seat->moved[1]) {
        batch->write_b[lane] = sim.slot_b * GRID_SLOT_UNITS;
    }
    set_lane(&batch->start.r_a, lane, sim.r_a);
    set_lane(&batch->start.r_b, lane, sim.r_b);
    set_lane(&batch->start.offset, lane, sim.anchor_offset);
    grid_joint *joint = &world->state.joints.items[sim.joint];
    batch->impulses[0][lane] = world->tuning.warm_start_ratio * joint->rigid[0];
    batch->impulses[1][lane] = world->tuning.warm_start_ratio * joint->rigid[1];
    joint->force = joint->torque = 0; // Impacts add to them.
    if (kind != GRID_PLAIN_HINGE) {
        load_extras(world, &sim, &world->joints.extras.items[index], lane);
    }
}

// The seats are in the order of the joints in memory, and each batch's come in the order of its
// lanes.
static void load_block(const grid_world *world, uint32_t block_index)
{
    const grid_joint_graph *graph = &world->joints;
    const grid_joint_block *block = &graph->blocks[block_index];
    const grid_joint_seat *seat = graph->seats.items + block->first_seat;
    for (const grid_joint_seat *end = seat + block->seat_count; seat < end; seat++) {
        uint32_t index = block->first_batch + seat->lane / GRID_LANES;
        uint32_t kind = graph->kinds.items[seat->edge];
        if (seat->lane % GRID_LANES == 0) {
            open_batch(&graph->batches.items[index], &graph->extras.items[index], kind,
                       GRID_SLOTS_PER_LINE * (block_index + 1));
        }
        if (kind == GRID_PLAIN_HINGE) {
            load_joint(world, seat, GRID_PLAIN_HINGE, index);
        } else {
            load_joint(world, seat, kind, index);
        }
    }
    run_block(world, GRID_JOINTS_PLACE, block_index);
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
    uint32_t flag = is_direct ? GRID_BODY_RIGIDLY_JOINED : 0;
    grid_body *a = &state->bodies.items[def->body_a == SW_NO_ID ? def->body_b : def->body_a];
    grid_body *b = &state->bodies.items[def->body_b];
    a->flags = (a->flags & ~(uint32_t)GRID_BODY_RIGIDLY_JOINED) | flag;
    b->flags = (b->flags & ~(uint32_t)GRID_BODY_RIGIDLY_JOINED) | flag;
}

// Readies the joints that the direct solver has now, or had in their last step. It is not shared
// among threads, since islands may be joined to one body that is not dynamic.
static void hand_over_joints(const grid_world *world)
{
    for (uint32_t i = 0; i < world->joints.edges.count; i++) {
        const grid_constraint *edge = &world->joints.edges.items[i];
        if (!(edge->flags & (GRID_CONTACT_DIRECT | GRID_JOINT_WAS_DIRECT))) {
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
    grid_for_each(world, load_block, world->joints.block_count, 2);
}

void grid_load_joint_sim(const grid_world *world, uint32_t edge, grid_joint_sim *sim)
{
    const grid_twist *delta = world->graph.slots.delta;
    grid_start_joint(world, &world->joints.edges.items[edge], world->joints.kinds.items[edge], sim);
    grid_place_joint(sim, &world->state.joints.items[sim->joint].def, &delta[sim->slot_a],
                     &delta[sim->slot_b], sim->rows);
}

// ---- Storing ----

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

static void solve_block(const grid_world *world, uint32_t index)
{
    run_block(world, GRID_JOINTS_SOLVE, index);
}

// The last block has been warm-started before any other.
static void start_block(const grid_world *world, uint32_t index)
{
    if (index + 1 < world->joints.block_count) {
        run_block(world, GRID_JOINTS_WARM_START, index);
    }
    run_block(world, GRID_JOINTS_SOLVE, index);
}

void grid_solve_joints(const grid_world *world, uint32_t substep)
{
    if (world->joints.block_count == 0) {
        return;
    }
    if (substep == 0) {
        run_block(world, GRID_JOINTS_WARM_START, world->joints.block_count - 1);
    }
    for_each_block(world, substep == 0 ? start_block : solve_block);
}

// One pass that did all this would be a chain of operations too long for the processor to overlap
// with the next batch's.
static void relax_batches(const grid_world *world, uint32_t index, bool stores)
{
    const grid_joint_block *block = &world->joints.blocks[index];
    uint32_t last = block->first_batch + block->batch_count;
    for (uint32_t begin = block->first_batch; begin < last; begin += CACHED_BATCHES) {
        uint32_t end = grid_min(begin + CACHED_BATCHES, last);
        run(world, GRID_JOINTS_FOLLOW, begin, end);
        run(world, GRID_JOINTS_RELAX, begin, end);
        if (stores) {
            run(world, GRID_JOINTS_MEASURE, begin, end);
            for (uint32_t i = begin; i < end; i++) {
                store_batch(world, i);
            }
        }
    }
}

static void relax_block(const grid_world *world, uint32_t index)
{
    relax_batches(world, index, false);
}

static void finish_block(const grid_world *world, uint32_t index)
{
    relax_batches(world, index, true);
}

void grid_relax_joints(const grid_world *world, uint32_t substep)
{
    bool is_last = substep + 1 == world->state.scalars.settings.substeps;
    if (world->joints.block_count) {
        for_each_block(world, is_last ? finish_block : relax_block);
    }
}
