// The impulses minimise the kinetic energy within their bounds, which is a linear complementarity
// problem. Projected Gauss-Seidel soon finds which rows are at a bound, but needs about as many
// sweeps to stop a heavy body through a light one as the ratio of their masses. So between sweeps
// the rows that are at no bound are solved exactly. This is known as subspace minimisation.
#include "impacts_system.h"

#include "doubles.h"

#include <assert.h>
#include <math.h>

// A row whose pivot keeps less than this share of its size only repeats the rows before it.
#define MIN_PIVOT_RATIO 1e-7

enum {
    MAX_SWEEPS = 8,
    MAX_EXACT_STEPS = 3, ///< Between two sweeps.
};

static void set_impulse(grid_impact_system *system, uint32_t index, double impulse)
{
    double change = impulse - system->rows[index].impulse;
    system->rows[index].impulse = impulse;
    for (uint32_t i = 0; i < system->count; i++) {
        system->rows[i].speed += change * system->k[index][i];
    }
}

// Solves each row alone, unless it is within `tolerance` already. Returns whether any was not.
static bool sweep(grid_impact_system *system, double tolerance)
{
    bool changed = false;
    for (uint32_t i = 0; i < system->count; i++) {
        grid_impact_row *row = &system->rows[i];
        if (row->points) {
            const grid_impact_row *last = row - row->skipped - 1;
            double load = last->impulse + (row->points == 2 ? last[-1].impulse : 0);
            row->high = (double)row->friction * load;
            row->low = -row->high;
        } else if (row->shares) {
            row->high = sqrt(
                grid_larger(row[-1].high * row[-1].high - row[-1].impulse * row[-1].impulse, 0));
            row->low = -row->high;
        }
        double k = system->k[i][i];
        if (k > 0) {
            double impulse = grid_clamp(row->impulse - row->speed / k, row->low, row->high);
            if (fabs(impulse - row->impulse) * k > tolerance) {
                set_impulse(system, i, impulse);
                changed = true;
            }
        }
    }
    return changed;
}

// Finds the changes of impulse that would stop the `count` chosen rows, by factoring their part of
// K as L·D·Lᵀ. A redundant row gets no change.
static void solve_exactly(const grid_impact_system *system, const uint32_t *chosen, uint32_t count,
                          double *changes)
{
    double l[GRID_IMPACT_ROWS][GRID_IMPACT_ROWS];
    double inverse_d[GRID_IMPACT_ROWS];
    for (uint32_t i = 0; i < count; i++) {
        const double *k = system->k[chosen[i]];
        double ld[GRID_IMPACT_ROWS]; // This row of L·D.
        double pivot = k[chosen[i]];
        changes[i] = -system->rows[chosen[i]].speed;
        for (uint32_t j = 0; j < i; j++) {
            ld[j] = k[chosen[j]];
            for (uint32_t m = 0; m < j; m++) {
                ld[j] -= ld[m] * l[j][m];
            }
            l[i][j] = ld[j] * inverse_d[j];
            pivot -= ld[j] * l[i][j];
            changes[i] -= l[i][j] * changes[j];
        }
        inverse_d[i] = pivot > MIN_PIVOT_RATIO * k[chosen[i]] ? 1 / pivot : 0;
    }
    for (uint32_t i = count; i-- > 0;) {
        changes[i] *= inverse_d[i];
        for (uint32_t j = i + 1; j < count; j++) {
            changes[i] -= l[j][i] * changes[j];
        }
    }
}

// Moves the rows that are at no bound toward their exact solution, until one meets a bound. Returns
// whether they got all the way.
static bool take_exact_step(grid_impact_system *system)
{
    uint32_t chosen[GRID_IMPACT_ROWS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < system->count; i++) {
        const grid_impact_row *row = &system->rows[i];
        if (row->impulse > row->low && row->impulse < row->high) {
            chosen[count++] = i;
        }
    }
    if (count < 2) {
        return true;
    }
    double changes[GRID_IMPACT_ROWS];
    double shares[GRID_IMPACT_ROWS]; // Of each row's change, before it meets a bound.
    solve_exactly(system, chosen, count, changes);
    double least = 1;
    for (uint32_t i = 0; i < count; i++) {
        const grid_impact_row *row = &system->rows[chosen[i]];
        double room = (changes[i] > 0 ? row->high : row->low) - row->impulse;
        shares[i] = fabs(changes[i]) > fabs(room) ? room / changes[i] : (double)INFINITY;
        least = shares[i] < least ? shares[i] : least;
    }
    for (uint32_t i = 0; i < count; i++) {
        const grid_impact_row *row = &system->rows[chosen[i]];
        double bound = changes[i] > 0 ? row->high : row->low;
        double moved = grid_clamp(row->impulse + least * changes[i], row->low, row->high);
        set_impulse(system, chosen[i], shares[i] == least ? bound : moved);
    }
    return least == 1;
}

void grid_solve_impact_system(grid_impact_system *system, double tolerance)
{
    assert(system->count >= 1 && system->count <= GRID_IMPACT_ROWS);
    for (uint32_t i = 0; i < system->count; i++) {
        system->rows[i].impulse = 0;
    }
    // One sweep solves rows that hardly affect each other, so only every second is followed up.
    for (uint32_t sweeps = 1; sweep(system, tolerance) && sweeps < MAX_SWEEPS; sweeps++) {
        bool is_done = sweeps % 2 == 1;
        for (uint32_t i = 0; i < MAX_EXACT_STEPS && !is_done; i++) {
            is_done = take_exact_step(system);
        }
    }
}
