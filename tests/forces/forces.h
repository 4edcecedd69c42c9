#ifndef TEST_FORCES_H
#define TEST_FORCES_H

#include "builder.h"

#include <math.h>

sw_body_id add_trigger(sw_world *world, uint32_t type, float x, float y, sw_geometry geometry);

/// A static zone. The first fills all that is below y = 0.
#define add_sea(world, ...) add_zone(world, 0, 0, sw_plane(sw_v2(0, 1)), __VA_ARGS__)
#define add_zone(world, x, y, geometry, ...) \
    make_zone(world, add_trigger(world, SW_BODY_STATIC, x, y, geometry), __VA_ARGS__)

void add_floating_tests(Suite *suite);
void add_zone_tests(Suite *suite);
void add_explosion_tests(Suite *suite);
void add_preview_tests(Suite *suite);

#endif
