// What the two methods of lcp.h share.
#ifndef GRID_LCP_LINEAR_H
#define GRID_LCP_LINEAR_H

#include "lcp.h"

#include <math.h>

/// Let each row's impulse be `trial - slope·(the change in its speed)`. This finds the `changes` of
/// velocity that those impulses give, and sets each `trial` to what it then is.
void grid_lcp_solve_linear(grid_lcp *lcp);

/// Adds a fraction of `changes` to the velocities.
void grid_lcp_advance(grid_lcp *lcp, double fraction);

/// Ignores the guessed velocities, states and impulses.
void grid_lcp_solve_by_interior_point(grid_lcp *lcp);

static inline double grid_lcp_error(const grid_lcp *lcp, const grid_lcp_row *row)
{
    return grid_lcp_speed(row, lcp->velocities) - row->target;
}

/// How hard a contact's row presses: how far its impulse is above its low bound.
static inline double grid_lcp_pressure(const grid_lcp_row *row)
{
    return row->impulse - row->low;
}

/// Coulomb's law: bounds a friction row by the impulses of its normal rows.
static inline void grid_lcp_bound_friction(grid_lcp_row *row)
{
    const grid_lcp_row *last = row - row->skipped - 1;
    row->high = row->friction *
                (grid_lcp_pressure(last) + (row->normals == 2 ? grid_lcp_pressure(last - 1) : 0));
    row->low = -row->high;
}

/// The two points of a flat contact count as one load. Were the more loaded corner the stiffer, a
/// tower would pump up its own swaying.
static inline double grid_lcp_load(const grid_lcp_row *row)
{
    return row->normals
               ? row->high
               : grid_lcp_pressure(row) + (row->twin ? grid_lcp_pressure(row + row->twin) : 0);
}

/// The stiffness for a row that has a `max_stiffness`: enough to carry its load with an error of a
/// few tolerances, and well above its own bodies' mass.
///
/// A pile has more rows than freedoms, so its load could go many ways. Were all rows as stiff as
/// the heaviest load needs, rounding errors would choose the way, and lightly loaded rows would
/// change state in every iteration. As it is, a change of load goes to the rows that can bear it.
static inline double grid_lcp_stiffness_for(const grid_lcp *lcp, const grid_lcp_row *row)
{
    const double error_in_tolerances = 4;
    const double least_mass_ratio = 30;
    return grid_clamp(grid_lcp_load(row) / (error_in_tolerances * lcp->tolerance),
                      least_mass_ratio / row->inverse_mass, row->max_stiffness);
}

#endif
