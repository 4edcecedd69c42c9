// The touching pairs' part of a world's checksum.
#ifndef SWI_CONTACT_CHECKSUM_H
#define SWI_CONTACT_CHECKSUM_H

#include "world/world.h"

/// Of which bodies have raised an enter and not yet an exit.
uint64_t swi_pairs_checksum(const sw_world *world);

/// Of the touches that the character `body` has added.
uint64_t swi_character_touches_hash(const sw_world *world, uint32_t body);

#endif
