// The pairs that the game's pre-solve callback has let pass through each other.
#ifndef SWI_VETOES_H
#define SWI_VETOES_H

#include "world/world.h"

uint64_t swi_vetoes_checksum(const sw_world *world);

extern const swi_module swi_vetoes_module;

/// Repeats a recorded verdict, from SWI_OP_VETOES on. Reads all its arguments even if it fails.
sw_result swi_vetoes_replay(sw_world *world, uint32_t op, swi_reader *reader);

#endif
