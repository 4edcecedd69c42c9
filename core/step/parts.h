// A long step is taken in equal parts, which must look like one: forces and targets span them all,
// and a body is in the moved list once.
#ifndef SWI_PARTS_H
#define SWI_PARTS_H

#include "world/world.h"

sw_result swi_parts_begin(sw_world *world);

/// Before each part: asks for its share of the forces and targets.
sw_result swi_parts_push(sw_world *world, uint32_t part, uint32_t parts);

/// After each part.
sw_result swi_parts_merge(sw_world *world);
void swi_parts_end(sw_world *world);

#endif
