// What the tests of the pre-solve callback share. Worlds are in metres, with Y up.
#ifndef VETO_TESTS_H
#define VETO_TESTS_H

#include "builder.h"

#include <math.h>

#define BREAKING_SPEED 8.0f

void add_glass_tests(Suite *suite);
void add_random_tests(Suite *suite);
void add_state_tests(Suite *suite);

/// A game in which glass gives way to what meets it faster than `breaking_speed`.
typedef struct game {
    sw_world *world;
    float breaking_speed;
    bool shatters; ///< On a veto it destroys the glass, or clears its cell, and slows B by a fifth.
    int questions, vetoes, enters, exits;
    sw_event last_question, last_veto;
} game;

/// Gives the world the game's callback and listener.
void start_game(game *it, sw_world *world);
void play(game *it, int steps);

/// Upright, 10 cm thick and 6 m high.
sw_body_id add_pane(sw_world *world, uint32_t type, float x);

/// A ball of radius 25 cm at height 0, which flies along X.
sw_body_id add_bird(sw_world *world, float x, float speed, uint32_t flags);

static inline sw_vec2 velocity_of(const sw_world *world, sw_body_id body)
{
    return body_def_of(world, body).velocity;
}

#endif
