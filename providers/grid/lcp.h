// Finds the velocities of a set of bodies under all their constraints at once. With contacts and
// limits, that is a linear complementarity problem, or LCP. lcp.c has the usual method, and
// lcp_interior.c a slower one for when that fails; lcp_linear.c serves both.
#ifndef GRID_LCP_H
#define GRID_LCP_H

#include "row.h"
#include "sparse.h"

#include <stdbool.h>

/// A row's `stiffness` is up to this many times the mass that it might have to move.
#define GRID_LCP_STIFFNESS_RATIO 1e3

/// A `max_stiffness` is this many times more. Where a joint and a contact contradict each other, it
/// is then the joint that gives, and nothing is dragged through a wall. The interior point method
/// ignores this.
#define GRID_LCP_PRIORITY 100

/// Whether a row holds, or its impulse is at a bound.
enum {
    GRID_LCP_HOLDS,
    GRID_LCP_LOW,
    GRID_LCP_HIGH,
};

/// A row's error is its speed less its target. Its impulse is `preload - stiffness·error`, clamped
/// to its bounds.
typedef struct grid_lcp_row {
    grid_row jacobian;
    uint32_t a, b;   ///< Its bodies' columns; the count of columns for one that cannot be pushed.
    uint32_t block;  ///< Where the two columns cross, if it has two.
    uint8_t state;   ///< Given as a guess, and left as found.
    int8_t twin;     ///< For a point of a flat contact: 1 or -1, the way to the other point's row.
    uint8_t normals; ///< For friction: how many rows before this one carry its load.
    uint8_t skipped; ///< For friction: how many other rows lie between those and this one.
    float friction;  ///< For friction: its bounds are ± this, times that load.
    float inverse_mass;  ///< The speed that a unit impulse would give it, were it the only row.
    float max_stiffness; ///< If above 0, the solver sets `stiffness` by the load, up to this.
    double preload, stiffness, target, low, high;
    double impulse; ///< Given as a guess, and left as found.

    // Scratch.
    double trial, slope;      ///< See grid_lcp_solve_linear().
    double excess[2], aim[2]; ///< For the low and high bounds; see lcp_interior.c.
} grid_lcp_row;

/// The arrays are by column, and have one more entry, of zeros, for bodies that cannot be pushed.
typedef struct grid_lcp {
    grid_sparse matrix;
    grid_vec3 *masses;
    grid_vec3 *unconstrained; ///< The velocities that the bodies would have with no rows.
    grid_vec3 *velocities;    ///< Given as a guess, and left as found.
    grid_vec3 *changes;       ///< Scratch.
    grid_lcp_row *rows;
    uint32_t row_count;
    bool is_factored; ///< Clear it after changing a mass or a Jacobian.
    double tolerance; ///< A speed too small to be worth another iteration.
} grid_lcp;

#define GRID_EACH_ROW(row, lcp)                                                              \
    for (grid_lcp_row * (row) = (lcp)->rows, *end_ = (row) + (lcp)->row_count; (row) < end_; \
         (row)++)

/// The speed of a row, for velocities that are given by column.
static inline double grid_lcp_speed(const grid_lcp_row *row, grid_vec3 *velocities)
{
    const grid_row *j = &row->jacobian;
    const double *a = velocities[row->a];
    const double *b = velocities[row->b];
    return j->direction.x * (b[0] - a[0]) + j->direction.y * (b[1] - a[1]) +
           (j->arm_b * b[2] - j->arm_a * a[2]);
}

/// Adds an impulse along a row to momenta that are given by column.
static inline void grid_lcp_push(const grid_lcp_row *row, double impulse, grid_vec3 *momenta)
{
    const grid_row *j = &row->jacobian;
    double *a = momenta[row->a];
    double *b = momenta[row->b];
    a[0] -= impulse * j->direction.x;
    a[1] -= impulse * j->direction.y;
    a[2] -= impulse * j->arm_a;
    b[0] += impulse * j->direction.x;
    b[1] += impulse * j->direction.y;
    b[2] += impulse * j->arm_b;
}

/// Returns false if it took the slower method.
bool grid_lcp_solve(grid_lcp *lcp);

#endif
