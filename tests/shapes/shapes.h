#ifndef TEST_SHAPES_H
#define TEST_SHAPES_H

#include "builder.h"

#include <math.h>
#include <stdlib.h>

#define PI 3.14159265f

void add_rounded_tests(Suite *suite);
void add_rule_tests(Suite *suite);
void add_edit_tests(Suite *suite);
void add_terrain_tests(Suite *suite);

/// How many figures of shapes and tiles are drawn: one for each convex piece or edge.
int count_figures(const sw_world *world);
uint32_t count_at(const sw_world *world, sw_vec2 point);

enum {
    MOST_POINTS = 4096
};

typedef struct outline {
    uint32_t count;
    sw_vec2 points[MOST_POINTS];
} outline;

/// Replaces `removed` points from `first` on by `added` others.
void splice(outline *line, uint32_t first, uint32_t removed, const sw_vec2 *points, uint32_t added);

/// Ground from x = 50 to -50, so that it faces up as a chain, with hills of this height. A polygon
/// also has two corners at y = -30, which come last.
void make_ground(outline *line, uint32_t type, uint32_t count, float hills);

/// Sinks a half disc into such ground.
void dig_crater(outline *line, float x, float radius);

sw_geometry geometry_of(const outline *line, uint32_t type);

#endif
