// What the geometry's tests share. Lengths are in metres.
#ifndef TEST_SHAPES_H
#define TEST_SHAPES_H

#include "geometry/geometry.h"
#include "support.h"

#define SLOP 0.005f

#define expect(holds, ...)             \
    do {                               \
        if (!(holds)) {                \
            ck_abort_msg(__VA_ARGS__); \
        }                              \
    } while (0)

typedef struct parts {
    sw_result result;
    swg_problem problem;
    uint32_t count;
    sw_primitive items[SWG_MAX_POLYGON_POINTS];
} parts;

/// Valid until the next call.
const parts *split(sw_geometry geometry);
sw_primitive only(sw_geometry geometry);

/// A circle, box, capsule, segment or convex polygon about a metre across.
sw_primitive random_primitive(uint32_t *seed);
sw_pose random_pose(uint32_t *seed, float spread);
sw_pose pose(float x, float y, float angle);

void add_decompose_tests(Suite *suite);
void add_pair_tests(Suite *suite);
void add_contact_tests(Suite *suite);

#endif
