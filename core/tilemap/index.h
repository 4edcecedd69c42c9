// Private to `core/tilemap`.
//
// The index of maps: a forest of their boxes in world space, by their place in `maps`. So a look-up
// costs the maps that are near, however many there are. A map seldom moves or grows, so each change
// updates the index at once. It holds disabled maps too, and no map that was never filled.
#ifndef SWI_TILEMAP_INDEX_H
#define SWI_TILEMAP_INDEX_H

#include "tilemap/cells.h"

/// Call it when the map's cells, kinds, pose or place in `maps` may have changed.
void swi_map_index_update(sw_world *world, const swi_tilemap *map);

/// Whether the index holds the map as it is now.
bool swi_map_index_is_current(const sw_world *world, const swi_tilemap *map);

#endif
