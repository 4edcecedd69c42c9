// A grid backend: its lasting state, and the scratch that each stage of a step hands to the next.
// step.c lists the stages.
//
// A step first plans, and reserves all the memory that it will need. Only then does it change
// anything that affects results, so a step that is refused memory can be tried again.
#ifndef GRID_WORLD_H
#define GRID_WORLD_H

#include "detail_scratch.h"
#include "direct.h"
#include "impacts.h"
#include "joint_graph.h"
#include "kernels.h"
#include "refusals.h"
#include "state.h"

/// Raised whenever results, or the layout of a snapshot, change.
#define GRID_REVISION 5U

/// Whether a struct from the host is long enough to have a field. An older host's may not be.
#define GRID_HAS_FIELD(type, given, field) \
    ((given)->struct_size >= offsetof(type, field) + sizeof(given)->field)

enum {
    GRID_CHUNK = 256 ///< Shapes: enough work to be worth handing to a thread.
};

/// GRID_CHUNK awake shapes: the unit of work of the broad and narrow phases. Each chunk writes to
/// its own ranges of the pairs and the contacts, so their order does not depend on the threads.
typedef struct grid_chunk {
    sw_aabb corners;           ///< Bounds the min corners of its boxes.
    uint32_t sleep_candidates; ///< At least as many as its shapes that fall asleep in this step.
    uint32_t dropped;          ///< By level of detail.
    size_t scanned;            ///< Pairs that the last scan found, whether or not they fitted.
    uint32_t first_pair, pair_room, pair_count;
    uint32_t first_contact, contact_count;
    uint32_t refused; ///< Pairs that may not collide.
} grid_chunk;

typedef struct grid_broad {
    sw_aabb *boxes; ///< By shape id, until they are sorted. It borrows the memory of `moved`.
    SWI_ARRAY(float) floats; ///< This and the next two own the memory that `cells` points into.
    swi_ids words, starts;
    grid_cells cells;
    grid_tree large; ///< Awake shapes too large for a cell, rebuilt in every step.
    SWI_ARRAY(grid_build_leaf) build_leaves;
    SWI_ARRAY(grid_chunk) chunks;
    SWI_ARRAY(sw_provider_pair) pairs;
} grid_broad;

/// An edge of the constraint graph.
typedef struct grid_constraint {
    union {
        uint32_t contact;
        uint32_t joint; ///< In the joint graph's `edges`.
    };
    uint32_t flags;          ///< The contact's flags, as the narrow phase left them.
    uint32_t slot_a, slot_b; ///< 0 for a body that does not move.
    uint32_t lane;           ///< Counted from the first lane of its block's first batch.
} grid_constraint;

/// A run of constraints that one thread solves. Blocks of even index share no dynamic body, nor do
/// those of odd index. The last block takes the constraints that would break that rule.
typedef struct grid_block {
    uint32_t first_constraint, constraint_count;
    uint32_t first_batch, batch_count;
    /// Of the bodies that it met first. The last block's are those that have no contact.
    uint32_t first_slot, end_slot;
    uint32_t first_crossing; ///< For islands.c.
} grid_block;

/// The colours that a body's constraints have taken so far in one block.
typedef struct grid_colour_set {
    uint32_t used;     ///< A bit for each of the first 32 colours.
    uint32_t overflow; ///< How far past those its highest colour is.
} grid_colour_set;

/// The constraint graph of one step. A slot is a body's index in the solver's arrays.
typedef struct grid_graph {
    swi_ids slot_of; ///< By body; 0 if it has no slot. All 0 between steps.
    swi_ids body_of; ///< By slot, from `first_slot` on.
    uint32_t first_slot;
    SWI_ARRAY(grid_constraint) constraints;
    SWI_ARRAY(grid_block) blocks;
    SWI_ARRAY(grid_colour_set) colour_sets; ///< By phase, and then by slot.
    swi_ids lane_counts;                    ///< For each block's counting sort by colour.
    SWI_ARRAY(grid_batch) batches;
    SWI_ARRAY(grid_batch_extras) extras;
    SWI_ARRAY(grid_batch_rolling) rolling; ///< Only with grid_has_rolling().
    SWI_ARRAY(grid_twist) twists;          ///< Owns the memory that `slots` points into.

    grid_slots slots;
    swi_ids parents; ///< By slot: its parent in the union-find forest of islands.
} grid_graph;

/// An sw_provider_motion, padded to a multiple of GRID_UNIT bytes for the kernels' stores.
typedef struct grid_motion {
    sw_pose pose;
    sw_vec2 velocity;
    float angular_velocity;
    uint32_t body, asleep, unused;
} grid_motion;

_Static_assert(offsetof(grid_motion, asleep) == offsetof(sw_provider_motion, asleep),
               "the host reads one as the other");

struct sw_backend {
    grid_state state;
    grid_state spare; ///< Where a snapshot is validated before it replaces `state`.
    const sw_host *host;
    const sw_allocator *heap;
    const grid_kernels *kernels;
    sw_provider_hook_fn *hook;
    void *hook_context;

    float dt, substep;
    grid_tuning tuning;
    grid_broad broad;
    grid_contacts found; ///< This step's contacts, until they become `live`.
    swi_ids found_order; ///< As `live_order`, for `found`.
    grid_refusals refusals;
    sw_provider_pair queued[GRID_PAIR_RUN]; ///< By grid_add_contact(), and not yet collided.
    uint32_t queued_count;
    swi_bytes persisted; ///< By `live` contact: whether this step found it again.
    /// How many bodies this step wakes. They are listed in `awake`, past its count.
    uint32_t waking;
    uint32_t sleep_candidates; ///< The sum over the chunks.
    grid_graph graph;
    grid_joint_graph joints;
    grid_direct direct;
    grid_impacts impacts;
    SWI_ARRAY(grid_twist) forces; ///< By index in `awake`; empty if there are none.
    SWI_ARRAY(uint64_t) fast;     ///< A bit for each index in `awake` that needs a sweep.
    grid_detail_scratch detail;

    SWI_ARRAY(grid_motion) moved;
    SWI_ARRAY(sw_provider_contact) began;
    SWI_ARRAY(sw_provider_pair) ended;
    float broad_ms, narrow_ms, solve_ms, continuous_ms;
    uint32_t dropped;
};

static inline sw_result grid_out_of_memory(const grid_world *world)
{
    return world->host->fail(world->host->context, SW_ERR_MEMORY, "the allocator refused");
}

/// For an id on which the core and a forged snapshot disagree.
static inline sw_result grid_refuse_id(const grid_world *world)
{
    return world->host->fail(world->host->context, SW_ERR_STATE,
                             "an id does not match the restored snapshot");
}

/// J·(a, b): a speed for velocities, and a distance for deltas.
GRID_FORCE_INLINE float grid_row_speed(const grid_row *row, const grid_twist *a,
                                       const grid_twist *b)
{
    return row->direction.x * (b->x - a->x) + row->direction.y * (b->y - a->y) +
           (row->arm_b * b->angle - row->arm_a * a->angle);
}

/// The same for two slots of one of the solver's arrays.
GRID_FORCE_INLINE float grid_along_row(const grid_row *row, const grid_twist *twists,
                                       uint32_t slot_a, uint32_t slot_b)
{
    return grid_row_speed(row, &twists[slot_a], &twists[slot_b]);
}

static inline uint32_t grid_min(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/// Runs `task` over `count` items, and shares them among the host's workers if there are more than
/// `grain`, the fewest that are worth a task.
static inline void grid_parallel_for(const grid_world *world, sw_task_fn *task, uint32_t count,
                                     uint32_t grain, void *context)
{
    const sw_task_runner *tasks = world->host->tasks;
    if (tasks->worker_count == 1 || count <= grain) {
        task(0, count, 0, context);
        return;
    }
    void *ticket = tasks->enqueue(tasks->context, task, count, grain, context);
    if (ticket) {
        tasks->finish(tasks->context, ticket);
    }
}

/// Work on one chunk or block, or on a range of shapes or slots.
typedef void grid_item_fn(const grid_world *world, uint32_t index);
typedef void grid_range_fn(const grid_world *world, uint32_t begin, uint32_t end);

/// Adapts either kind of work to the host's sw_task_fn.
typedef struct grid_job {
    const grid_world *world;
    grid_item_fn *on_item;
    grid_range_fn *on_range;
    uint32_t first, end, group;
} grid_job;

static inline void grid_item_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const grid_job *job = context;
    for (uint32_t i = begin; i < end; i++) {
        job->on_item(job->world, i);
    }
}

static inline void grid_range_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const grid_job *job = context;
    uint32_t last = grid_min(job->first + end * job->group, job->end);
    job->on_range(job->world, job->first + begin * job->group, last);
}

/// As grid_parallel_for(), for work that takes one item at a time.
static inline void grid_for_each(const grid_world *world, grid_item_fn *work, uint32_t count,
                                 uint32_t grain)
{
    grid_parallel_for(world, grid_item_task, count, grain, &(grid_job){world, .on_item = work});
}

/// As grid_for_each(), for every block of contacts.
static inline void grid_for_blocks(const grid_world *world, grid_item_fn *work)
{
    uint32_t last = world->graph.blocks.count - 1;
    grid_for_each(world, work, last, 1);
    work(world, last);
}

/// As grid_parallel_for(), for the items from `first` up to `end`. The range is split only at
/// multiples of `group` items from `first`. `grain` counts items.
static inline void grid_for_ranges(const grid_world *world, grid_range_fn *work, uint32_t first,
                                   uint32_t end, uint32_t group, uint32_t grain)
{
    assert(first <= end && grain >= group);
    grid_job job = {world, NULL, work, first, end, group};
    uint32_t groups = (end - first + group - 1) / group;
    grid_parallel_for(world, grid_range_task, groups, grain / group, &job);
}

/// The room to reserve for `count` of something whose number follows the contacts'. It is always
/// more than `count`. In a sparse world that number is small and noisy, so a floor in proportion to
/// the shapes keeps its chance peaks from allocating.
static inline size_t grid_scratch_room(const grid_world *world, size_t count)
{
    size_t minimum = world->state.awake_shapes.count / 8;
    return 1 + (count > minimum ? count : minimum);
}

/// A mask of the lowest `count` bits.
static inline uint64_t grid_low_bits(uint32_t count)
{
    assert(count >= 1 && count <= 64);
    return UINT64_MAX >> (64 - count);
}

sw_result grid_step(grid_world *world, float dt, sw_span forces, sw_provider_report *report);

#endif
