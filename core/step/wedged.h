// Bodies that were placed deep in a join of static shapes.
#ifndef SWI_WEDGED_H
#define SWI_WEDGED_H

#include "world/world.h"

/// In a step, after swi_index_update_statics(): moves new and teleported dynamic bodies out of the
/// joins that they are wedged in.
void swi_free_wedged_bodies(sw_world *world);

#endif
