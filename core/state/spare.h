// Loads and restores are read into a spare world, which then changes places with the real one, so
// that a failure changes nothing.
#ifndef SWI_SPARE_H
#define SWI_SPARE_H

#include "world/world.h"

/// An empty world with the same owner, which keeps its room from one use to the next.
sw_result swi_spare_take(sw_world *world, sw_world **out);

/// Exchanges all but their owners.
void swi_spare_exchange(sw_world *world);
void swi_spare_free(sw_world *world);

#endif
