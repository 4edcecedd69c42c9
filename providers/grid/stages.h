// The stages of a step, which step.c runs. Those of sleep and of detail have their own headers.
#ifndef GRID_STAGES_H
#define GRID_STAGES_H

#include "world.h"

// ---- broad.c ----
// The broad phase: sorts the awake shapes into cells, and lists the pairs whose boxes overlap.

/// Fills `world->broad`. Each chunk gets its own run of pairs.
sw_result grid_find_pairs(grid_world *world);

// ---- narrow.c ----
// The narrow phase: turns pairs into this step's contacts, in `world->found`.

/// Collides the broad phase's pairs, and lists the contacts in `found_order`.
sw_result grid_find_contacts(grid_world *world);

/// Queues one more pair, which the broad phase did not see because neither body was active.
sw_result grid_add_contact(grid_world *world, uint32_t shape_a, uint32_t shape_b);

/// Collides the pairs that are still queued.
sw_result grid_flush_contacts(grid_world *world);

// ---- match.c ----

/// Matches the found contacts from `first` up to `end` with their last ones, closes up over those
/// that the host drops, and indexes the rest. Returns their new end, and adds to `*refused`.
uint32_t grid_match_contacts(const grid_world *world, uint32_t first, uint32_t end,
                             uint32_t *refused);

// ---- graph.c ----
// The constraint graph: gives a slot to each body that has a constraint, and sorts the contacts
// into blocks and batches. The result depends on the contacts alone, never on threads or SIMD
// width.

/// The slots in one cache line. The first line holds slot 0, and then each block has a line of
/// spare slots for the writes that it discards, so that threads never write to the same line there.
enum {
    GRID_SLOTS_PER_LINE = 4
};

/// A local copy of the graph's slot arrays, which the compiler can keep in registers.
typedef struct grid_slot_table {
    uint32_t *slot_of, *body_of;
    uint32_t count;
} grid_slot_table;

static inline grid_slot_table grid_slot_table_of(const grid_graph *graph)
{
    return (grid_slot_table){graph->slot_of.items, graph->body_of.items, graph->body_of.count};
}

/// Returns a body's slot, and gives it the next one if it has none. Which it will be is hard to
/// predict, so there is no branch: `body_of` is always written, and has room for one extra.
static inline uint32_t grid_assign_slot(grid_slot_table *table, uint32_t body)
{
    uint32_t slot = table->slot_of[body];
    uint32_t is_new = slot == 0;
    slot |= table->count & (0 - is_new);
    table->slot_of[body] = slot;
    table->body_of[table->count] = body;
    table->count += is_new;
    return slot;
}

/// Builds `world->graph` from the found contacts and the joints.
sw_result grid_plan_graph(grid_world *world, bool has_forces);

/// Returns `slot_of` to all zero, whether or not the plan was finished.
void grid_clear_graph(grid_graph *graph);

// ---- solver.c ----
// The substep loop, for the bodies that have a slot.

/// Leaves the results in each slot's velocity and delta, and each contact's and joint's impulses.
void grid_solve(grid_world *world);

// ---- motion.c ----
// Forces at the start of a step, and new poses at its end.

/// Applies the kicks, and sums the forces into `world->forces`.
void grid_take_forces(grid_world *world, sw_span forces);

/// Lists every awake body in `world->moved`, and moves those that need no sweep. Returns whether
/// any is ready to sleep.
bool grid_finalize_bodies(grid_world *world);

// ---- sweep.c ----
// Continuous collision, for bodies that move too far in a step for speculative contacts to stop
// them.

/// Moves the bodies marked in `world->fast` as far as they get. One that is stopped keeps its
/// velocity, and the next step's contact deals with the impact. That step also makes up the time,
/// unless the body has joints and so has slid on.
void grid_sweep_bodies(grid_world *world);

#endif
