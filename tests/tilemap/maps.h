// What the tile map tests share. Worlds are in metres, with Y up, so row 0 is the lowest.
#ifndef TEST_MAPS_H
#define TEST_MAPS_H

#include "builder.h"

#include <math.h>

/// The kinds of every map from add_test_map(), and their characters in draw_row().
enum {
    EMPTY,   ///< .
    FULL,    ///< #
    ICE,     ///< i: full, with its own user data.
    ONE_WAY, ///< -
    OTHER,   ///< o: full, on layer 1.
    RISING,  ///< /
    FALLING, ///< `
    LOW,     ///< _: the lower half.
    LINE,    ///< ~: a segment along the top.
    WATER,   ///< w: a trigger.
    KIND_COUNT
};

/// An empty, frictionless map that has all of those kinds.
sw_body_id add_test_map(sw_world *world, uint32_t grid, sw_vec2 cell_size);
void draw_row(sw_world *world, sw_body_id map, int column, int row, const char *cells);
sw_tilemap_info info_of(const sw_world *world, sw_body_id map);

void add_cell_tests(Suite *suite);
void add_body_tests(Suite *suite);
void add_outline_tests(Suite *suite);
void add_state_tests(Suite *suite);
void add_many_tests(Suite *suite);

#endif
