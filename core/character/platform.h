// Private to `core/character`: the ground of a top-down character, which is a trigger that has
// SW_SHAPE_PLATFORM and lies under the middle of its outline.
#ifndef SWI_CHARACTER_PLATFORM_H
#define SWI_CHARACTER_PLATFORM_H

#include "character/mover.h"
#include "character/table.h"

/// What the mover stands on at `position`, given what it stood on `before`. The normal is zero.
swi_ground swi_find_platform(const swi_mover *mover, sw_vec2 position, const swi_ground *before);

/// Whether a top-down character's ground is not what swi_find_platform() would now make it.
bool swi_platform_changed(const sw_world *world, const swi_character *character);

#endif
