// What only provider.c uses, for the provider's table and the life of a backend.
#ifndef GRID_PROVIDER_H
#define GRID_PROVIDER_H

#include "world.h"

// ---- bodies.c ----
// The provider's slots that create, update and destroy bodies.

sw_result grid_create_body(grid_world *world, uint32_t id, const sw_provider_body *def);
sw_result grid_update_body(grid_world *world, uint32_t id, uint32_t fields,
                           const sw_provider_body *def);
void grid_destroy_body(grid_world *world, uint32_t id);

// ---- hook.c ----
// The mid-step hook: game code that reads contacts and sets velocities inside each substep.

extern const sw_mid_step_extension grid_mid_step_extension;

// ---- sleep_control.c ----
// Putting bodies to sleep between steps.

extern const sw_sleep_extension grid_sleep_extension;

// ---- snapshot.c ----
// Exact snapshots: writing and reading the whole state. Its table of the arrays also frees them.

extern const sw_snapshot_extension grid_snapshot_extension;

void grid_free_state(const sw_allocator *heap, grid_state *state);

#endif
