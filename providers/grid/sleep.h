// Sleep. An island is a set of dynamic bodies that contacts and joints connect, and it sleeps and
// wakes as one. While it sleeps, its bodies form a circular list, its contacts are parked and its
// shapes are in a tree, so that it costs a step nothing.
#ifndef GRID_SLEEP_H
#define GRID_SLEEP_H

#include "world.h"

/// Between steps: wakes a body's island, or a kinematic body at rest.
void grid_wake(grid_state *state, uint32_t id);

/// Takes a body off `awake`, and moves the last one into its place.
void grid_remove_from_awake(grid_state *state, const grid_body *body);

/// Stops an awake body, and makes it an island of one. The sleeping tree has room for its shapes.
void grid_make_sleeper(grid_state *state, uint32_t id);

/// Marks the islands that this step's contacts and joints reach, and collides their parked pairs.
/// It lists the joints on the way.
sw_result grid_plan_waking(grid_world *world);

/// Clears those marks, if the step fails.
void grid_cancel_waking(grid_world *world);

/// Makes the marked bodies awake, before the solver runs.
void grid_start_waking(grid_world *world);

/// Moves their proxies out of the sleeping tree. This waits until after the sweeps, which could not
/// find those shapes in the cells.
void grid_finish_waking(grid_world *world);

/// Puts to sleep each island whose bodies are all ready, and each kinematic body that has stopped.
void grid_fall_asleep(grid_world *world);

#endif
