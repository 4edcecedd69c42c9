// Private to `core/character`: telling the table of pairs what a character touches.
#ifndef SWI_CHARACTER_TOUCHES_H
#define SWI_CHARACTER_TOUCHES_H

#include "character/table.h"

/// Before a step: fills `hit_velocities`.
void swi_character_note_velocities(const sw_world *world, swi_character *character);

/// After a step: replaces the character's touches with what it touches now, and what its moves ran
/// into. It then forgets those moves.
sw_result swi_character_update_touches(sw_world *world, swi_character *character);

#endif
