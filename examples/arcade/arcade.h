// Three short games on the world API. Each builds its world, takes a step of input at a time, and
// has a bot that can play it. Only show.c knows of a window.
#ifndef ARCADE_H
#define ARCADE_H

#include "common/example.h"

#include <swivel/swivel.h>

#define TICK (1.0f / 60)

typedef struct input {
    bool left, right;
    bool action;     ///< The space bar, or the mouse's button.
    sw_vec2 pointer; ///< In the world.
} input;

enum {
    MAX_MARKS = 256
};

/// Something to draw beside the world's shapes: a line with round ends, or a dot if they coincide.
typedef struct mark {
    sw_vec2 a, b;
    float radius;
    uint32_t color;
} mark;

/// What a game shows. A shape is drawn in the colour that is its user data, unless that is 0.
typedef struct picture {
    sw_aabb view;
    char status[128];
    const char *banner; ///< Once the game is over.
    uint32_t mark_count;
    mark marks[MAX_MARKS];
} picture;

/// A game's state starts as `size` zeroed bytes.
typedef struct game {
    const char *name, *keys;
    size_t size;
    float units_per_meter;
    sw_vec2 gravity;
    uint32_t sky, soil;  ///< The colours of the background, and of what lies under a chain, or 0.
    uint32_t demo_ticks; ///< The longest that the bot may take.

    sw_result (*build)(void *state, sw_world *world);
    sw_result (*tick)(void *state, const input *keys);
    input (*bot)(void *state);
    void (*describe)(const void *state, picture *out);
    /// After the bot has played: prints figures, and fails unless the game went as it should.
    sw_result (*judge)(const void *state);
} game;

extern const game slingshot_game, pinball_game, hills_game;

enum {
    GAME_COUNT = 3
};

typedef struct play {
    const game *rules;
    sw_world *world;
    void *state;
} play;

// ---- parts.c ----

/// Ends the game that `it` held, if any. Call play_end() afterwards, even after a failure.
sw_result play_start(play *it, const game *rules, const char *provider);
void play_end(play *it);

sw_body_def body_at(uint32_t type, float x, float y);
sw_shape_def painted(sw_geometry geometry, uint32_t color);

/// A body with one shape. `out` may be NULL.
sw_result add_body(sw_world *world, sw_body_def body, sw_shape_def shape, sw_body_id *out);

/// All zero if the body is gone.
sw_body_state state_of(const sw_world *world, sw_body_id body);

void add_mark(picture *out, sw_vec2 a, sw_vec2 b, float radius, uint32_t color);

/// For a judge: fails with `wanted` unless it holds.
sw_result require(bool holds, const char *wanted);

// ---- show.c ----

/// Plays in a window until that is closed. With `demo`, the bot plays until a key is pressed.
sw_result show(play *it, const game *const games[GAME_COUNT], bool demo);

#endif
