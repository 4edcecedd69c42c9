// Spares a character that nothing has happened to. It has two levels: a character is stirred when
// something near it may have changed, and only if a look round shows a change is it settled again.
#ifndef SWI_IDLE_H
#define SWI_IDLE_H

#include "character/table.h"

/// Before a step, while the game's changes are still unsent.
void swi_characters_notice_edits(sw_world *world);

/// After it, once bodies have their new poses. The provider itself reports the dynamic ones that
/// come to touch a character.
void swi_characters_notice_movers(sw_world *world);

/// Whether its place, ground and touches are as they were.
bool swi_character_is_idle(const sw_world *world, swi_character *character);

/// Whether nothing can have changed round it since it was moved, and so found its own footing.
bool swi_character_is_settled(const sw_world *world, const swi_character *character);

#endif
