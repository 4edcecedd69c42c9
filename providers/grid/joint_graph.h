// The joints' part of the constraint graph.
#ifndef GRID_JOINT_GRAPH_H
#define GRID_JOINT_GRAPH_H

#include "state.h"

typedef struct sw_backend grid_world;

/// The scratch of one step.
typedef struct grid_joint_graph {
    /// The joints that have a body which moves, with the flags that a contact between them would.
    SWI_ARRAY(struct grid_constraint) edges;
    SWI_ARRAY(struct grid_joint_sim) sims; ///< Parallel to `edges`.
} grid_joint_graph;

/// How many blocks the joints will be cut into. Each needs a line of spare slots.
uint32_t grid_count_joint_blocks(const grid_world *world);

/// Gives slots to the joints' bodies.
sw_result grid_add_joints(grid_world *world);

/// Follows grid_plan_direct(), and sorts the joints that are left into blocks and batches.
sw_result grid_colour_joints(grid_world *world);

void grid_free_joint_graph(const sw_allocator *heap, grid_joint_graph *graph);

#endif
