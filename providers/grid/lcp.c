// A row that holds is so stiff that its speed all but equals its target, and any other has a
// constant impulse. So once it is known which rows hold, there is one linear system to solve.
//
// That is found by the primal-dual active set method: solve,
// let go of each row that passed a bound, take hold of each that was violated, and solve again. The
// last substep's states are the first guess. They are usually right, and while they and the
// Jacobians stay the same, so do the matrix's factors.
//
// Friction's bounds follow the normal impulses, and iterating both at once can go round in circles.
// So they stay as they are until the states are right, and are then corrected for another round.
#include "lcp_linear.h"

#include <string.h>

enum {
    MAX_ITERATIONS = 16,
    /// Friction always gets a second round if it needs one, but a third only within this many.
    FRICTION_ITERATIONS = 4,
};

// A share of a friction row's bound that is not worth another round.
#define FRICTION_TOLERANCE 0.01

// A stiffness that is within this factor of what its load asks is kept, and the factors with it.
#define STIFFNESS_LATITUDE 2

// Speeds and impulses are passed on as floats, and must fit with room to spare.
#define MAX_RESULT 1e30

// The impulse that a row would give at the present velocities, if it held.
static inline double wanted_impulse(const grid_lcp *lcp, const grid_lcp_row *row)
{
    return row->preload - row->stiffness * grid_lcp_error(lcp, row);
}

static void solve_in_states(grid_lcp *lcp)
{
    GRID_EACH_ROW (row, lcp) {
        double slope = 0;
        if (row->state == GRID_LCP_HOLDS) {
            slope = row->stiffness;
            row->trial = wanted_impulse(lcp, row);
        } else {
            row->trial = row->state == GRID_LCP_LOW ? row->low : row->high;
        }
        lcp->is_factored = lcp->is_factored && slope == row->slope;
        row->slope = slope;
    }
    grid_lcp_solve_linear(lcp);
    grid_lcp_advance(lcp, 1);
}

// A row never goes from one bound straight to the other, or it would swing between them.
static uint8_t next_state(const grid_lcp *lcp, const grid_lcp_row *row)
{
    if (row->state == GRID_LCP_HOLDS) {
        if (fabs(row->impulse - row->trial) * row->inverse_mass <= lcp->tolerance) {
            return GRID_LCP_HOLDS;
        }
        return row->trial < row->low ? GRID_LCP_LOW : GRID_LCP_HIGH;
    }
    if (row->low == row->high) {
        return row->state;
    }
    double wanted = wanted_impulse(lcp, row);
    double inside = row->state == GRID_LCP_LOW ? wanted - row->low : row->high - wanted;
    return inside > row->stiffness * lcp->tolerance ? GRID_LCP_HOLDS : row->state;
}

// Stiffens a row whose load has grown. Returns whether it had given way by too much.
static bool stiffen(const grid_lcp *lcp, grid_lcp_row *row)
{
    double stiffness = grid_lcp_stiffness_for(lcp, row);
    if (stiffness <= STIFFNESS_LATITUDE * row->stiffness) {
        return false;
    }
    double load = grid_lcp_load(row);
    bool gave_way =
        fabs(row->trial - row->preload) * stiffness > STIFFNESS_LATITUDE * load * row->stiffness;
    row->stiffness = stiffness;
    return gave_way;
}

// Returns whether every row was right as it was.
static bool update_rows(grid_lcp *lcp)
{
    bool were_right = true;
    GRID_EACH_ROW (row, lcp) {
        row->impulse = grid_clamp(row->trial, row->low, row->high);
        uint8_t state = next_state(lcp, row);
        bool gave_way = state == GRID_LCP_HOLDS && row->max_stiffness > 0 && stiffen(lcp, row);
        were_right = were_right && state == row->state && !gave_way;
        row->state = state;
    }
    return were_right;
}

// Returns whether every friction impulse is near enough to what its new bounds allow.
static bool update_friction(grid_lcp *lcp)
{
    bool were_right = true;
    GRID_EACH_ROW (row, lcp) {
        if (row->normals == 0) {
            continue;
        }
        grid_lcp_bound_friction(row);
        double wanted = row->state == GRID_LCP_HOLDS ? row->trial : wanted_impulse(lcp, row);
        double allowed = grid_clamp(wanted, row->low, row->high);
        double wrong = fabs(allowed - row->impulse) - FRICTION_TOLERANCE * row->high;
        if (wrong * row->inverse_mass > lcp->tolerance) {
            row->state = wanted < 0 ? GRID_LCP_LOW : GRID_LCP_HIGH;
            row->state = allowed == wanted ? GRID_LCP_HOLDS : row->state;
            were_right = false;
        }
    }
    return were_right;
}

static bool solve_by_active_set(grid_lcp *lcp)
{
    GRID_EACH_ROW (row, lcp) {
        if (row->max_stiffness > 0) {
            double stiffness = grid_lcp_stiffness_for(lcp, row);
            bool is_near = stiffness <= STIFFNESS_LATITUDE * row->stiffness &&
                           row->stiffness <= STIFFNESS_LATITUDE * stiffness;
            row->stiffness = is_near ? row->stiffness : stiffness;
        }
    }
    bool is_first_round = true;
    for (int i = 1; i <= MAX_ITERATIONS; i++) {
        solve_in_states(lcp);
        if (update_rows(lcp)) {
            if (update_friction(lcp) || (!is_first_round && i > FRICTION_ITERATIONS)) {
                return true;
            }
            is_first_round = false;
        }
    }
    return false;
}

static bool is_in_range(const grid_lcp *lcp)
{
    double sum = 0;
    for (uint32_t i = 0; i < lcp->matrix.count; i++) {
        const double *v = lcp->velocities[i];
        sum += fabs(v[0]) + fabs(v[1]) + fabs(v[2]);
    }
    GRID_EACH_ROW (row, lcp) {
        sum += fabs(row->impulse);
    }
    return sum < MAX_RESULT;
}

bool grid_lcp_solve(grid_lcp *lcp)
{
    bool is_solved = solve_by_active_set(lcp);
    if (!is_solved) {
        grid_lcp_solve_by_interior_point(lcp);
    }
    // Absurd masses and sizes can overflow. Doing nothing for a substep keeps the world finite.
    if (!is_in_range(lcp)) {
        memcpy(lcp->velocities, lcp->unconstrained, lcp->matrix.count * sizeof *lcp->velocities);
        GRID_EACH_ROW (row, lcp) {
            row->impulse = 0;
        }
    }
    return is_solved;
}
