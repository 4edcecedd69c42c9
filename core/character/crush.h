// Private to `core/character`: a character that a moving body presses against something solid.
//
// The shortest way out of a press is not a fair one. Once the press is deep enough it leads
// sideways, or through the press, and the character would jump there. So a body that moves into a
// character may only shove it the way that it came, or nudge it aside if it is a graze. If neither
// frees it, it is "pinned": it stays put, and remembers which way it is being pressed.
#ifndef SWI_CRUSH_H
#define SWI_CRUSH_H

#include "character/walker.h"

/// Moves the walker out of what it overlaps, and sets SW_CHARACTER_CRUSHED if there is no way out.
/// The provider pushes dynamic bodies out of the character, so those count only if the game has
/// just placed it inside one.
void swi_walker_depenetrate(swi_walker *walker);

/// What a pinned walker may do of a move: it can walk out from under a press, but not through it.
/// Any other walker may do it all.
sw_vec2 swi_pinned_displacement(const swi_walker *walker, sw_vec2 displacement);

#endif
