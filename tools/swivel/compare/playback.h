// Captures a world's motion for the HTML report, whose player.js plays the result as a film.
//
// It is zlib data. Whole numbers are base-128 varints, zigzagged if signed, and floats are 32 bits,
// little-endian. Lengths are in metres.
//
//   header    float quantum, float min x, min y, max x, max y; frames; each frame's step
//   drawings  their count; for each its figures' count; for each kind, colour, look, float radius,
//             the points' count, and float x, y for each
//   tracks    their count; for each body its first frame and its frames' count
//   channels  for each track the changes of its drawing (0 is none); then likewise the changes of
//             the changes of x, and of y, in quanta; and of the angle, in 1/1024 turns
#ifndef TOOL_COMPARE_PLAYBACK_H
#define TOOL_COMPARE_PLAYBACK_H

#include "lists.h"

typedef struct playback_writer playback_writer;

playback_writer *playback_open(const sw_world *world, float meter, uint32_t steps, float dt);

/// Call it after every step. `origin` is added to every position.
void playback_step(playback_writer *it, uint32_t step, sw_vec2 origin);

/// Drops frames until it fits in `budget` bytes. If even two frames do not, `out` stays empty.
void playback_close(playback_writer *it, size_t budget, swi_bytes *out);

#endif
