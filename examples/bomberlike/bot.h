// Players that play by themselves. Like people, they look at the game and press buttons.
#ifndef BOMBERLIKE_BOT_H
#define BOMBERLIKE_BOT_H

#include "game.h"

typedef struct bots {
    uint32_t dice;
    int32_t first_direction[PLAYERS]; ///< Which way each prefers, among equal ways.
} bots;

/// An input_fn, whose context is a `bots`.
void bots_play(void *context, const game *game, uint8_t buttons[PLAYERS]);

#endif
