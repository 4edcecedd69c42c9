// The impulses of one impact: a small, dense system of rows, each with bounds on its impulse.
#ifndef GRID_IMPACTS_SYSTEM_H
#define GRID_IMPACTS_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>

enum {
    GRID_IMPACT_ROWS = 48 ///< Enough for a box that lands on sixteen others at once.
};

/// In doubles, since a light body between two heavy ones takes two large impulses that nearly
/// cancel.
typedef struct grid_impact_row {
    double speed;     ///< With `impulse` applied, on this row and all the others.
    double impulse;   ///< It is kept between `low` and `high`.
    double low, high; ///< The solver sets those of a friction row, and of one that shares.
    float friction;   ///< Of a friction row.
    uint8_t points;   ///< A friction row follows this many normal rows. 0 for any other.
    uint8_t skipped;  ///< The rows between those and the friction row.
    bool shares;      ///< It is at right angles to the row before, whose bound is on them both.
} grid_impact_row;

typedef struct grid_impact_system {
    uint32_t count;
    grid_impact_row rows[GRID_IMPACT_ROWS];
    /// K = J·M⁻¹·Jᵀ: the speed that one row gains from a unit impulse on another.
    double k[GRID_IMPACT_ROWS][GRID_IMPACT_ROWS];
} grid_impact_system;

/// Starting from no impulses, finds those that bring each row's speed within `tolerance` of zero,
/// or as near as its bounds allow.
void grid_solve_impact_system(grid_impact_system *system, double tolerance);

#endif
