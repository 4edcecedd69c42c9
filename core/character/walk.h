// A character's rules of motion: slopes, steps, ground and what it carries.
#ifndef SWI_WALK_H
#define SWI_WALK_H

#include "character/probe.h"
#include "character/table.h"

/// A character on its way. It works on a copy, so the world is unchanged until it is committed.
typedef struct swi_walker {
    swi_character character;
    swi_mover mover;
    sw_vec2 position;
    sw_vec2 displacement; ///< Of the move in progress.
    bool top_down;
    float flattest_wall; ///< Ground's normal has more than this along `up`.
    uint32_t carrier;    ///< While riding, the body that it rides; else SWI_NONE.
    bool solid_only;     ///< Dynamic bodies but its ground are passed through.
    uint32_t rider_count;
    uint32_t riders[SWI_MAX_RIDERS];
} swi_walker;

/// The walker points into itself, so it must stay where it is.
void swi_walker_begin(swi_walker *walker, const sw_world *world, const swi_character *character);

/// Stores the character, and moves its body.
sw_result swi_walker_commit(const swi_walker *walker, sw_world *world);

/// A move that the game asked for, with its report.
void swi_walker_move(swi_walker *walker, sw_vec2 displacement);

/// Is carried along its ground by a conveyor belt.
void swi_walker_convey(swi_walker *walker, sw_vec2 displacement);

/// Goes along with its ground, as far as there is room, until the ground point is at `point`.
void swi_walker_ride(swi_walker *walker, sw_vec2 point);

/// Gets out of what has moved into it, and finds its ground, following that down by up to `drop`.
void swi_walker_settle(swi_walker *walker, float drop);

#endif
