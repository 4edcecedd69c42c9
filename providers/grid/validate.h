// The check of a whole state, for snapshots from untrusted bytes and for assertions.
#ifndef GRID_VALIDATE_H
#define GRID_VALIDATE_H

#include "state.h"

/// Whether every index and list is sound. It marks records as it goes, and clears the marks again
/// only if they all are. Without `with_shapes`, all that it reads of the shapes, their primitives
/// and their proxies is how many shapes there are.
bool grid_validate(grid_state *state, bool with_shapes);

/// Whether the shapes of a valid state would be just as valid with the bodies of `other`.
bool grid_bodies_suit_same_shapes(const grid_state *valid, const grid_state *other);

/// For the assertion after each step. The check visits every record, and a step only the awake
/// ones, so a large world that is mostly static or asleep passes unchecked.
bool grid_validate_if_cheap(grid_state *state);

#endif
