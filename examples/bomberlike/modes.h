// The ways to run the game.
#ifndef BOMBERLIKE_MODES_H
#define BOMBERLIKE_MODES_H

#include "game.h"

enum {
    MAX_DELAY = 600
};

typedef struct options {
    const char *provider, *map;
    uint32_t matches, ticks, seed;
    uint32_t rollback; ///< The most ticks by which an input is late.
    bool headless;
} options;

/// Plays one match of bots, and prints its line.
sw_result run_headless(const arena *arena, const options *options, uint32_t match);

/// Plays against three bots until the window is closed.
sw_result run_window(const arena *arena, const options *options);

#endif
