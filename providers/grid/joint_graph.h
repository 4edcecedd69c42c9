// The joints' part of the constraint graph. Like the contacts (graph.c), soft joints are cut into
// blocks for threads, and coloured into batches for SIMD.
#ifndef GRID_JOINT_GRAPH_H
#define GRID_JOINT_GRAPH_H

#include "state.h"

typedef struct sw_backend grid_world;

/// A joint's kind is its type and the flags which that heeds. A batch has joints of one kind.
enum {
    GRID_JOINT_FLAGS = SW_JOINT_LIMIT | SW_JOINT_SPRING | SW_JOINT_MOTOR,
    GRID_JOINT_TYPE_SHIFT = 3,
    GRID_JOINT_KINDS = (SW_JOINT_MOTOR_JOINT + 1) << GRID_JOINT_TYPE_SHIFT,
    GRID_PLAIN_HINGE = SW_JOINT_REVOLUTE << GRID_JOINT_TYPE_SHIFT,
    GRID_MAX_JOINT_BLOCKS = 16, ///< That run at once.
};

/// A flag of a joint's edge, in a bit that it has no other use for: one of its bodies has
/// GRID_BODY_LOOKS_AHEAD.
enum {
    GRID_JOINT_LOOKED_AHEAD = GRID_CONTACT_BEGUN
};

/// A soft joint's place in its block.
typedef struct grid_joint_seat {
    uint32_t edge;
    uint32_t lane;     ///< Counted from the first lane of the block's first batch.
    uint32_t moved[2]; ///< The slots of the bodies whose velocities it changes, or 0.
} grid_joint_seat;

/// Soft joints that one thread solves. Blocks share no dynamic body, except for the last, which
/// takes the joints that would break that rule.
typedef struct grid_joint_block {
    uint32_t first_seat, seat_count;
    uint32_t first_batch, batch_count;
} grid_joint_block;

/// What colouring needs to know of a body that has joints.
typedef struct grid_joint_claim {
    uint32_t block;   ///< 1 more than the index of the block that has it, or 0.
    uint32_t colours; ///< A bit for each that its joints have taken.
} grid_joint_claim;

/// The scratch of one step.
typedef struct grid_joint_graph {
    /// The joints that have a body which moves, with the flags that a contact between them would.
    /// Until grid_add_joints(), they have bodies' ids in place of slots.
    SWI_ARRAY(struct grid_constraint) edges;
    swi_bytes kinds;                       ///< Parallel to `edges`.
    SWI_ARRAY(struct grid_joint_sim) sims; ///< Likewise, but set only for the direct solver's.
    SWI_ARRAY(grid_joint_claim) claims;    ///< By slot.
    SWI_ARRAY(grid_joint_seat) seats;
    grid_joint_block blocks[GRID_MAX_JOINT_BLOCKS + 1];
    uint32_t block_count;
    SWI_ARRAY(struct grid_joint_batch) batches;
    SWI_ARRAY(struct grid_joint_extras) extras; ///< Parallel to `batches`.
} grid_joint_graph;

static inline uint32_t grid_type_of_kind(uint32_t kind)
{
    return kind >> GRID_JOINT_TYPE_SHIFT;
}

/// Starts `edges` with the joints of the active bodies. One whose other body sleeps has
/// GRID_CONTACT_HAS_SLEEPER, and the caller must wake that.
sw_result grid_list_joints(grid_world *world);

/// Adds those joints of a waking body that no other body adds. The caller must wake every sleeper
/// that it is joined to, since that may be the one to add their joint.
void grid_list_joints_of(grid_world *world, uint32_t body);

/// How many blocks the listed joints will be cut into. Each needs a line of spare slots.
uint32_t grid_count_joint_blocks(const grid_world *world);

/// Gives slots to the listed joints' bodies.
sw_result grid_add_joints(grid_world *world);

/// Follows grid_plan_direct(), and sorts the joints that are left into blocks and batches.
sw_result grid_colour_joints(grid_world *world);

void grid_free_joint_graph(const sw_allocator *heap, grid_joint_graph *graph);

#endif
