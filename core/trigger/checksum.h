// The triggers' part of a world's checksum.
#ifndef SWI_TRIGGER_CHECKSUM_H
#define SWI_TRIGGER_CHECKSUM_H

#include "world/world.h"

/// Of their overlaps and timers.
uint64_t swi_triggers_checksum(const sw_world *world);

#endif
