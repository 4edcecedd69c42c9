#ifndef GRID_TESTS_H
#define GRID_TESTS_H

#include "builder.h"

#include <math.h>
#include <stdlib.h>

void add_bits_tests(Suite *suite);
void add_bounce_tests(Suite *suite);
void add_contact_tests(Suite *suite);
void add_damage_tests(Suite *suite);
void add_detail_tests(Suite *suite);
void add_direct_tests(Suite *suite);
void add_drive_tests(Suite *suite);
void add_hard_tests(Suite *suite);
void add_hook_tests(Suite *suite);
void add_joint_tests(Suite *suite);
void add_memory_tests(Suite *suite);
void add_rolling_tests(Suite *suite);
void add_sleep_tests(Suite *suite);
void add_solver_tests(Suite *suite);

/// Every kind of shape and joint, bullets, a lift and a belt, round a heap of `heap` bodies.
/// Returns a body to push about.
sw_body_id add_everything(sw_world *world, int heap);

/// Steps while pushing `pushed` now and then, and hashes the checksums and events.
uint64_t play(sw_world *world, sw_body_id pushed, int first_tick, int ticks);

void set_tiers(sw_world *world, sw_focus focus, const sw_tier *tiers, size_t count);
uint32_t contacts_of(const sw_world *world, sw_body_id body);

#endif
