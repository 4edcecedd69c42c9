// Delivering a step's events to listeners.
#ifndef SWI_LISTENERS_H
#define SWI_LISTENERS_H

#include "world/world.h"

void swi_listeners_deliver(sw_world *world);

/// The body is being destroyed: its listeners end once they have had its exits.
void swi_listeners_orphan(sw_world *world, sw_body_id body);
void swi_listeners_free(sw_world *world);

#endif
