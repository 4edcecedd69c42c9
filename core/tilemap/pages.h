// Private to `core/tilemap`.
//
// A map's cells in a snapshot. They may be nearly all of its bytes, and seldom change. So the array
// of chunks is cut into pages, and the map keeps each page packed, with a hash. A snapshot copies
// the packed pages, and a restore unpacks only those that the world does not have already.
#ifndef SWI_PAGES_H
#define SWI_PAGES_H

#include "tilemap/cells.h"

/// Packs the pages that are stale, if snapshots are likely to want them.
sw_result swi_pages_update(const sw_world *world, swi_tilemap *map);
void swi_pages_free(const sw_allocator *heap, swi_tilemap *map);

/// Reads the pages of a map that has `chunk_count` chunks, and widens `occupied` to hold them.
/// `old` is NULL, or the map of the same body in the outgoing world. The pages that it has too are
/// only borrowed: until swi_pages_inherit(), `map` holds just the chunks of the others.
sw_result swi_pages_read(sw_world *world, swi_tilemap *map, swi_tilemap *old, uint32_t chunk_count);

/// Whether the map has this chunk, or has borrowed it.
bool swi_pages_hold(const swi_tilemap *map, sw_cell at);

/// Takes the borrowed pages from the outgoing world. It cannot fail.
void swi_pages_inherit(swi_tilemap *map);

/// Checks one page against its chunks. Which one moves on with every step.
sw_result swi_pages_validate(const sw_world *world, const swi_tilemap *map);

#endif
