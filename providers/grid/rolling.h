// Rolling resistance is friction on one more row of a contact: the spin of B less that of A. A real
// ball sinks in a little, and the ground pushes back ahead of its centre, at an arm of the
// resistance times the radius. So the row's impulse is at most that arm times the normal impulse.
//
// Most worlds have none, so it has passes of its own, which those worlds skip.
#ifndef GRID_ROLLING_H
#define GRID_ROLLING_H

#include "world.h"

#define GRID_ROLLING_ROW ((grid_row){{0, 0}, 1, 1, 0})

/// In metres.
float grid_rolling_arm(const grid_state *state, const grid_contact *contact);

/// Gives GRID_CONTACT_ROLLING to those of the step's found contacts that have an arm.
void grid_mark_rolling(const grid_world *world);

/// These copy a block's rows from its soft contacts to its batches, and their impulses back.
void grid_load_rolling(const grid_world *world, const grid_block *block);
void grid_store_rolling(const grid_world *world, const grid_block *block);

#endif
