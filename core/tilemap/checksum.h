// The tile maps' part of a world's checksum.
#ifndef SWI_TILEMAP_CHECKSUM_H
#define SWI_TILEMAP_CHECKSUM_H

#include "world/world.h"

/// Of their definitions and their kinds' geometries, for world/digest.h.
uint64_t swi_tilemaps_digest(const sw_world *world);

/// Of their cells. Its cost does not depend on how many there are.
uint64_t swi_tilemaps_checksum(const sw_world *world);

#endif
