// Private to `core/tilemap`.
//
// What tile maps do for each awake body in every step: free it if it is buried, and claim the
// chunks that it may touch.
#ifndef SWI_AWAKE_H
#define SWI_AWAKE_H

#include "tilemap/cells.h"

/// Adds a body to `awake_bodies`, which has room, if it is dynamic and enabled.
void swi_add_awake_body(sw_world *world, uint32_t body);

/// How far beyond an awake body's circle, or round a sleeper, chunks are kept built.
float swi_build_margin(const sw_world *world, const swi_tilemap *map);

/// Some of `awake_bodies`.
typedef struct swi_near_bodies {
    const uint64_t *keys; ///< The low half of each is an index there. NULL stands for all of them.
    uint32_t count;
} swi_near_bodies;

/// Fills `neighbors`, so that no map needs to look at every awake body.
sw_result swi_pair_maps_with_bodies(sw_world *world);

/// The bodies that may be near the map of this index. `*cursor` starts at 0, and each map is asked
/// for in turn.
swi_near_bodies swi_bodies_near_map(const swi_tilemaps *all, uint32_t map, uint32_t *cursor);

/// Moves those that are buried in this map out of it. Returns whether there were any.
bool swi_free_buried_bodies(sw_world *world, const swi_tilemap *map, swi_near_bodies bodies);

/// Notes that the chunks near the bodies are needed, and adds the unbuilt ones as dirty.
sw_result swi_claim_chunks(sw_world *world, swi_tilemap *map, swi_near_bodies bodies);

#endif
