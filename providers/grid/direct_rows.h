// What the files of the direct solver share.
#ifndef GRID_DIRECT_ROWS_H
#define GRID_DIRECT_ROWS_H

#include "joints.h"

/// The length that turns a row's speed into the speed of a point: 1, or the island's radius.
static inline double grid_reach_of(const grid_island *island, const grid_row *row)
{
    return swg_is_zero(row->direction) ? island->radius : 1;
}

// ---- direct_rows.c ----

uint32_t grid_count_joint_rows(const sw_provider_joint *def);
uint32_t grid_count_contact_rows(const grid_contacts *table, uint32_t index);

/// Fills in an island's rows and roles, with their stored impulses.
void grid_load_rows(const grid_world *world, grid_island *island);

/// Brings a joint's rows, or all the rows, to the bodies' present poses.
void grid_place_joint_rows(const grid_world *world, grid_island *island, const grid_member *member);
void grid_place_rows(const grid_world *world, grid_island *island);

/// Finds the joint rows' curvatures for the LCP's velocities, and returns the largest change.
float grid_curve_rows(const grid_world *world, grid_island *island);

/// The largest impulse that a motor or a kinematic body may give a row, to drive it at `speed`.
double grid_max_drive(const grid_island *island, const grid_row *row, double speed);

// ---- direct_drives.c ----

/// Before a substep's first solve: turns the rows of each motor joint toward the force that it
/// needs.
void grid_steer_drives(const grid_world *world, grid_island *island);

/// After a solve: the same for those that it got wrong. Returns whether there must be another.
bool grid_correct_drives(const grid_world *world, grid_island *island);

/// After the last solve: bounds the rows of each whose force is still too great, so that it keeps
/// its direction. Returns whether there must be another.
bool grid_cap_drives(const grid_world *world, const grid_island *island);

// ---- direct_loans.c ----

/// Sets each body's `needed` inertia, and each sway row's `mass`, to `share` times the geometric
/// stiffness that the rows' impulses give them.
void grid_find_needs(const grid_world *world, const grid_island *island, double share);

/// Before a substep's first solve, once the unconstrained velocities are set.
void grid_lend(const grid_world *world, grid_island *island);

/// After a solve. Returns whether there must be another.
bool grid_lend_more(const grid_world *world, grid_island *island);

/// After a substep's last solve.
void grid_keep_loans(const grid_world *world, const grid_island *island);

// ---- direct_positions.c ----

/// Moves the bodies, without changing their velocities, so as to close joints and part overlaps.
void grid_correct_positions(const grid_world *world, grid_island *island);

#endif
