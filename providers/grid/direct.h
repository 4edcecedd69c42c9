// The direct solver, for the islands that soft constraints cannot hold. islands.c chooses them,
// direct_plan.c lays out their memory, direct_rows.c writes their constraints as rows, direct.c
// finds their velocities with direct_loans.c, and direct_positions.c takes out what error is left.
#ifndef GRID_DIRECT_H
#define GRID_DIRECT_H

#include "kernels.h"
#include "lcp.h"

/// What islands.c counts for a slot, and then sums for an island in its root's.
typedef struct grid_tally {
    union {
        uint32_t links;  ///< Edges between two dynamic bodies.
        uint32_t island; ///< Once they are chosen: 1 more than its index, or 0.
        uint32_t node;   ///< Afterwards, in the ordering of its island.
    };
    uint32_t bodies; ///< 0 unless it is a root.
    uint32_t moving; ///< Contacts that are not calm.
    uint32_t points; ///< Links that press at one point.
    uint16_t strain, expected_strain, stack_strain, signs;
} grid_tally;

/// A contact or a joint of an island.
typedef struct grid_member {
    uint32_t edge; ///< In the graph's `constraints`, or in its `joint_edges` and `joint_sims`.
    uint32_t next; ///< In its island's list.
    /// As a grid_lcp_row's `a` and `b`. Until the island is ordered, dynamic bodies' slots, or 0.
    uint32_t columns[2];
    uint32_t first_row, row_count;
    float arms[2]; ///< Of a joint: how far from each body's centre of mass its force acts.
} grid_member;

enum {
    GRID_ROLE_RIGID,
    GRID_ROLE_CONTACT,
    GRID_ROLE_LIMIT,
    GRID_ROLE_FRICTION,
    GRID_ROLE_MOTOR,
    GRID_ROLE_DRIVE, ///< One of the two rows of a motor joint's force; see direct_drives.c.
    GRID_ROLE_SPRING,
    GRID_ROLE_SWAY, ///< Inertia that is lent across a distance joint; see direct_loans.c.
};

/// What a row means, which the LCP need not know.
typedef struct grid_role {
    uint16_t kind;
    uint16_t source; ///< Which of its joint's rows it is.
    float sign;      ///< -1 if it is that row reversed, as an upper limit is.
    float origin;    ///< The source's position at which the row's is 0.
    union {
        float rate; ///< The speed of a motor or a surface, or the bias rate of a spring.
        float mass; ///< What a sway needs.
    };
    float slack; ///< A gap or an error that rounding could have caused.
    union {
        float skin;  ///< Of a contact: the last of a gap, which it closes gently.
        float bound; ///< Of a drive: on the length of its two impulses.
    };
    float curvature; ///< What the bodies' turning adds to its mean speed in the substep.
    float drive;     ///< What a kinematic body adds to its speed.
    float *stored;   ///< Its contact's or joint's impulse; NULL for GRID_ROLE_SWAY.
} grid_role;

typedef struct grid_direct_body {
    uint32_t slot;
    float max_spin;
    grid_twist applied; ///< The share of the slot's velocity that the island's rows gave it.
    double inertia;     ///< Its own; the LCP's includes what is lent.
    double needed;      ///< The inertia that its joints' loads ask for.
    grid_loan loan;
} grid_direct_body;

typedef struct grid_island {
    uint32_t first_joint, first_contact; ///< Lists of members.
    bool is_partial; ///< It is only the joints of a larger island, whose contacts are soft.
    bool has_drives; ///< Some row has GRID_ROLE_DRIVE.
    uint32_t first_column, first_block, first_row;
    grid_lcp lcp;
    grid_direct_body *bodies; ///< By column.
    grid_role *roles;         ///< By row.
    double mass, radius;      ///< Of all its bodies.
    double weight;            ///< The impulse of gravity and forces on them in a substep.
    double least_load;        ///< The least sum of impulses in an earlier substep.
    double speed;             ///< Of the fastest, at the start of the step.
    uint32_t substeps;        ///< Solved so far in this step.
} grid_island;

/// An island has a range of each array that follows `ordering`.
typedef struct grid_direct {
    grid_tally *tallies; ///< By slot. It borrows the memory of the graph's `colour_sets`.
    SWI_ARRAY(grid_island) islands;
    SWI_ARRAY(grid_member) members;
    grid_ordering ordering;
    SWI_ARRAY(grid_direct_body) bodies;
    SWI_ARRAY(grid_vec3) vectors;
    swi_ids starts, block_rows;
    SWI_ARRAY(grid_mat3) blocks;
    SWI_ARRAY(grid_lcp_row) rows;
    SWI_ARRAY(grid_role) roles;
} grid_direct;

/// Walks one of an island's lists.
#define GRID_EACH_MEMBER(member, world, first)                                       \
    for (grid_member * (member) = grid_member_at(&(world)->direct, first); (member); \
         (member) = grid_member_at(&(world)->direct, (member)->next))

static inline grid_member *grid_member_at(const grid_direct *direct, uint32_t index)
{
    return index == SWI_NONE ? NULL : &direct->members.items[index];
}

/// Chooses the islands, and reserves all that solving them needs.
sw_result grid_plan_direct(grid_world *world);

void grid_free_direct(const sw_allocator *heap, grid_direct *direct);

/// These three take the index of an island, and may run for several at once. The first follows
/// grid_prepare_joints() and the first integration of velocities, and warm-starts the island.
void grid_direct_start(const grid_world *world, uint32_t index);

/// Finds the velocities of a substep.
void grid_direct_solve(const grid_world *world, uint32_t index);

/// After the last substep.
void grid_direct_finish(const grid_world *world, uint32_t index);

#endif
