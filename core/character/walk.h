// A character's rules of motion: sliding, slopes, steps, corners and riding.
#ifndef SWI_WALK_H
#define SWI_WALK_H

#include "character/footing.h"

/// A move that the game asked for, with its report.
void swi_walker_move(swi_walker *walker, sw_vec2 displacement);

/// Is carried along its ground by a conveyor belt.
void swi_walker_convey(swi_walker *walker, sw_vec2 displacement);

/// Goes along with its ground, as far as there is room, until the ground point is at `point`.
void swi_walker_ride(swi_walker *walker, sw_vec2 point);

/// Gets out of what has moved into it, and finds its ground, following that down by up to `drop`.
void swi_walker_settle(swi_walker *walker, float drop);

#endif
