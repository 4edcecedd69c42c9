// The characters' part of a world's checksum.
#ifndef SWI_CHARACTER_CHECKSUM_H
#define SWI_CHARACTER_CHECKSUM_H

#include "world/world.h"

struct swi_character;

/// Of its definition, ground, flags and hits.
uint64_t swi_character_hash(const struct swi_character *character);

uint64_t swi_characters_checksum(const sw_world *world);

#endif
