// What awake bodies can reach in the coming step. This runs for each of them, in every step.
#ifndef SWI_REACH_H
#define SWI_REACH_H

#include "tilemap/cells.h"

/// Adds a body to `reaches`, which has room, if it is dynamic and enabled.
void swi_reach_add(sw_world *world, uint32_t body);

/// How far beyond a body's own reach, or round a sleeper, chunks are kept.
float swi_reach_margin(const sw_world *world, const swi_tilemap *map);

/// Moves those of `reaches` that are buried in this map out of it.
void swi_free_buried_bodies(sw_world *world, const swi_tilemap *map);

/// Keeps the built chunks within `reaches` alive, and adds the missing ones as stale.
sw_result swi_claim_reached_chunks(sw_world *world, swi_tilemap *map);

#endif
