// Random games that use every feature, and the means to compare two runs of one.
//
// A game keeps no state outside its world: each call follows from its seed, the tick and what the
// world holds. So it can be rolled back, or carried on in another world. Some of its calls are
// refused, on purpose; what a call returns is compared like any other result.
#ifndef TEST_ROLLBACK_H
#define TEST_ROLLBACK_H

#include "builder.h"

#include <swivel/physics.h>

// ---- dice.c: random values ----

/// All that a seed fixes for a whole game.
typedef struct game {
    uint32_t seed;
    float meter;       ///< Units per metre.
    float up;          ///< 1 if Y is up, and -1 if it is down.
    uint32_t busyness; ///< The most edits in a tick. In a calm game things fall asleep.
    bool has_steady_dt;
    bool is_shooter; ///< Half of its bodies are bullets.
    bool is_long;    ///< Long enough for tile chunks to be evicted.
    bool is_crowded; ///< It has enough bodies to fill SIMD lanes and to crowd cells.
} game;

game game_of(uint32_t seed);

enum {
    MOST_POINTS = 6
};

/// C leaves the order of a call's arguments open, so roll at most once in each statement.
typedef struct dice {
    game game;
    uint32_t tick;
    uint64_t state;
    sw_vec2 points[MOST_POINTS]; ///< Of the last geometry that was rolled.
} dice;

/// Each tick and each `stream` gives other rolls.
dice dice_for(game game, uint32_t tick, uint32_t stream);

uint32_t roll(dice *it, uint32_t count);
bool one_in(dice *it, uint32_t count);

/// In sixteenths, so that shapes often lie exactly flush and distances tie.
float roll_between(dice *it, float low, float high);

/// These take metres with Y up, and give the game's units.
sw_vec2 in_units(const dice *it, float x, float y);
sw_vec2 roll_vector(dice *it, float reach);
sw_vec2 roll_place(dice *it);

sw_geometry roll_convex(dice *it);
sw_geometry roll_geometry(dice *it, uint32_t body_type);
sw_filter roll_filter(dice *it);
sw_material roll_material(dice *it);
sw_shape_def roll_shape(dice *it, uint32_t body_type);
sw_body_def roll_body(dice *it);
sw_character_def roll_character(dice *it);
sw_zone_def roll_zone(dice *it);
sw_vec2 roll_stride(dice *it);
float roll_dt(dice *it);

/// Of any type, and without its bodies.
sw_joint_def roll_joint(dice *it);

// ---- game.c: the calls ----

/// In metres with Y up, or in pixels with Y down.
sw_settings settings_for(game game);

/// A floor of flush boxes, walls, ledges, a ramp and tile maps.
void build_scenery(sw_world *world, game game);
void build_actors(sw_world *world, game game);

/// How many edits come before this tick's step.
uint32_t roll_edit_count(dice *it, uint32_t tick);

/// Any edit; and one that leaves alone which bodies, shapes and joints exist.
sw_result edit_world(sw_world *world, dice *it);
sw_result edit_rules(sw_world *world, dice *it);

/// Gives the world a pre-solve callback.
void judge_contacts(sw_world *world);

/// Moves some of the characters and platforms.
void steer(sw_world *world, dice *it, uint32_t tick);

enum {
    MOST_LISTED = 256
};

typedef struct body_list {
    uint32_t count;
    sw_body_id ids[MOST_LISTED];
} body_list;

body_list bodies_of(const sw_world *world);

// ---- observe.c: comparing ----

uint64_t fold(uint64_t hash, const void *bytes, size_t size);
#define FOLD(hash, value) fold(hash, &(value), sizeof(value))

/// Each names the first part in which two worlds differ, or gives NULL. The first reads all that a
/// getter shows, and the second what the last step reported.
const char *state_difference(const sw_world *a, const sw_world *b);
const char *report_difference(const sw_world *a, const sw_world *b);
const char *query_difference(const sw_world *a, const sw_world *b, dice it);

/// Fails the test, saying how to run only this game, unless `difference` is NULL.
void assert_no_difference(const char *difference, game game, uint32_t tick, const char *when);

// ---- The cases ----

/// The loop index of each test in these three is its seed.
void add_world_games(TCase *tcase, int first_seed, int end_seed);
void add_travel_games(TCase *tcase, int first_seed, int end_seed);
void add_ecs_games(TCase *tcase, int first_seed, int end_seed);

void add_checksum_tests(TCase *tcase);

#endif
