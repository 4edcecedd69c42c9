// Private to `core/character`: skips the work after a step for a character that stands still among
// things that do too. It is skipped only when it would change nothing, so no result depends on this
// file, nor on which characters are dirty.
//
// There are two tests, the cheap one first. A character is marked dirty when something near it may
// have changed, and stays so while anything near it can move. Only a dirty one hashes all that the
// work reads, its own state included. The hash is kept only if the work leaves it as it was.
// While it is then the same, the work would again change nothing.
#ifndef SWI_IDLE_H
#define SWI_IDLE_H

#include "character/table.h"

/// Before a step sends the game's changes. Any edit of the world makes every character dirty.
void swi_characters_mark_edits(sw_world *world);

/// After the provider's step, marks the characters near the bodies that moved.
void swi_characters_mark_motion(sw_world *world);

/// Whether its position, ground and touches need no update. It may clear SWI_CHARACTER_DIRTY.
bool swi_character_is_idle(const sw_world *world, swi_character *character);

/// After the work for one that is not idle, which began at `from`. If that moved it, the characters
/// near it must update their touches too, even those that were found idle before it.
void swi_character_mark_passed(sw_world *world, const swi_character *character, sw_vec2 from);

/// After that work and the update of its touches. It may become idle if they changed nothing.
void swi_character_note_work(const sw_world *world, swi_character *character);

#endif
