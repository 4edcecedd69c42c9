// A restore inherits the outgoing world's query index, and only brings it up to date.
#ifndef SWI_QUERY_RESTORE_H
#define SWI_QUERY_RESTORE_H

#include "world/world.h"

/// As swi_index_reserve(), for a world that is being restored into. It gets no index of its own.
sw_result swi_index_reserve_outgoing(sw_world *world);

extern const swi_module swi_index_restore_module;

#endif
