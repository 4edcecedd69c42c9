// Private to `core/tilemap`.
//
// Adding a map, and how maps are written in saves and recordings. These numbers and layouts are in
// users' files.
#ifndef SWI_TILEMAP_STORE_H
#define SWI_TILEMAP_STORE_H

#include "tilemap/cells.h"

enum {
    SWI_OP_TILEMAP_CREATE = SWI_OP_TILEMAP,
    SWI_OP_TILEMAP_ADD_KIND,
    SWI_OP_TILEMAP_SET_CELLS,
};

/// `def` is checked, and the body has no map.
sw_result swi_tilemap_add(sw_world *world, uint32_t body, const sw_tilemap_def *def);

#endif
