// A world with one character. Tests speak in metres with Y up, and run both in such a world and in
// one of pixels with Y down.
#ifndef TEST_CHARACTER_STAGE_H
#define TEST_CHARACTER_STAGE_H

#include "builder.h"

#include <math.h>

#define DEGREES (3.14159265f / 180)
#define SKIN 0.005f
#define EXACT 0.001f // A fifth of the skin: what rounding may add up to over a walk.

/// Every outline is 0.6 m wide, and all but the circle are 1.6 m tall.
enum {
    BOX,
    CAPSULE,
    CIRCLE,
    TWO_SHAPES,
    OUTLINE_COUNT
};

typedef struct stage {
    sw_world *world;
    float meter, y_sign;
    int outline;
    sw_body_id hero;
    sw_character_def def; ///< In metres, for the next add_hero().
    sw_character_state state;
} stage;

/// `variant` picks the provider, the scale and the outline. Tests that are added with the two
/// macros below pass their `_i`.
stage open_stage(int variant);
stage open_stage_with(int variant, const sw_allocator *allocator);
void close_stage(stage *s);

/// A stage test runs with a box, on every provider and at both scales. An outline test also runs
/// with each other outline at both scales.
#define add_stage_test(tcase, test) tcase_add_loop_test(tcase, test, 0, 2 * provider_count)
#define add_outline_test(tcase, test) \
    tcase_add_loop_test(tcase, test, 0, 2 * (provider_count + OUTLINE_COUNT - 1))

sw_vec2 to_world(const stage *s, float x, float y);
sw_vec2 in_meters(const stage *s, sw_vec2 v);

sw_body_id add_block(stage *s, uint32_t type, float left, float bottom, float right, float top);
sw_body_id add_ground(stage *s);

/// `points` are x, y pairs. A chain's points run left to right, whichever way is up.
sw_body_id add_polygon(stage *s, const float *points, uint32_t count);
sw_body_id add_chain(stage *s, const float *points, uint32_t count);

/// Rows from the top, ending with NULL, with the last one's bottom left corner at the origin: '#'
/// is solid and '-' is one-way.
sw_body_id add_tiles(stage *s, float cell, const char *const *rows);

void make_one_way(stage *s, sw_body_id body);
void set_velocity(stage *s, sw_body_id body, float x, float y);

/// Adds a character made from `s->def`, with its feet at (x, y). It becomes `s->hero`.
sw_body_id add_hero(stage *s, float x, float y);
float hero_height(const stage *s);
sw_vec2 feet(const stage *s);
sw_vec2 place_of(const stage *s, sw_body_id body);

/// One move, and no step. Returns the report's flags.
uint32_t move(stage *s, float x, float y);

/// A move and a step, `ticks` times. Returns the flags that were set after every one.
uint32_t walk(stage *s, int ticks, float x, float y);

int count_events(const stage *s, uint32_t kind, sw_body_id other);

#define assert_near(vector, wanted_x, wanted_y, tolerance)                                         \
    do {                                                                                           \
        sw_vec2 got_ = (vector);                                                                   \
        ck_assert_msg(hypotf(got_.x - (wanted_x), got_.y - (wanted_y)) <= (tolerance),             \
                      "%s is (%g, %g), not (%g, %g)", #vector, got_.x, got_.y, (double)(wanted_x), \
                      (double)(wanted_y));                                                         \
    } while (0)

void add_walking_tests(Suite *suite);
void add_riding_tests(Suite *suite);
void add_hitting_tests(Suite *suite);
void add_crushing_tests(Suite *suite);
void add_headroom_tests(Suite *suite);
void add_listing_tests(Suite *suite);
void add_platform_tests(Suite *suite);
void add_call_tests(Suite *suite);
void add_wandering_tests(Suite *suite);

#endif
