#ifndef GRID_TESTS_H
#define GRID_TESTS_H

#include "support.h"

#include <swivel/detail.h>
#include <swivel/joint.h>
#include <swivel/state.h>

#include <math.h>
#include <stdlib.h>

void add_bits_tests(Suite *suite);
void add_damage_tests(Suite *suite);
void add_detail_tests(Suite *suite);
void add_hard_tests(Suite *suite);
void add_hook_tests(Suite *suite);
void add_memory_tests(Suite *suite);
void add_solver_tests(Suite *suite);

/// In metres, with Y up. `def` gives all but the settings.
sw_world *open_world(sw_world_def def, float gravity_y);

sw_body_def dynamic_at(float x, float y);

/// These check without Check's cost for each call, since some scenes are large.
sw_body_id spawn(sw_world *world, sw_body_def def, sw_geometry geometry, float friction,
                 float restitution);
void step_or_abort(sw_world *world);

/// Every kind of shape and joint, bullets, a lift and a belt, round a heap of `heap` bodies.
/// Returns a body to push about.
sw_body_id add_everything(sw_world *world, int heap);

/// Steps while pushing `pushed` now and then, and hashes the checksums and events.
uint64_t play(sw_world *world, sw_body_id pushed, int first_tick, int ticks);

void set_tiers(sw_world *world, sw_focus focus, const sw_tier *tiers, size_t count);
sw_profile profile_of(const sw_world *world);
uint32_t contacts_of(const sw_world *world, sw_body_id body);

typedef struct snapshot {
    void *bytes;
    size_t size;
} snapshot;

/// Free the bytes.
snapshot take_snapshot(const sw_world *world);

#endif
