// Tile maps, as the rest of the core sees them. Each function is cheap while there are none.
#ifndef SWI_TILEMAP_H
#define SWI_TILEMAP_H

#include "forest/forest.h"
#include "world/tables.h"

/// A queried piece of an enabled body, or a part of a tile. Triggers are included.
typedef struct swi_found {
    uint32_t shape, body; ///< A tile's shape is its kind.
    uint32_t piece;       ///< SWI_NONE for a tile.
    sw_cell cell;
    const sw_primitive *primitive; ///< In the body's frame.
} swi_found;

/// False stops the walk.
typedef bool swi_found_fn(void *context, const swi_found *found);

/// Visits the cells of every enabled map that may meet `box`, and returns false if stopped. The
/// maps come in any order. Builds and changes nothing.
bool swi_tiles_in_box(const sw_world *world, sw_aabb box, swi_found_fn *visit, void *context);

/// The same for `box` (a point, for a ray) as it moves by `*reach` along `direction`, which has
/// length 1. They come roughly nearest first, and the visitor may lower `*reach`, which is from 0
/// to SWG_ENDLESS.
void swi_tiles_along(const sw_world *world, sw_aabb box, sw_vec2 direction, const float *reach,
                     swi_found_fn *visit, void *context);

/// Visits the bounds of the maps that are within `*reach` of a point, roughly nearest first. The
/// visitor may lower `*reach`.
void swi_maps_near(const sw_world *world, sw_vec2 point, const float *reach, swi_box_fn *visit,
                   void *context);

/// One edge of a map's merged outline, in the frame of its body. The solid is on the side of
/// swg_perp(b - a).
typedef void swi_outline_fn(void *context, uint32_t shape, sw_vec2 a, sw_vec2 b);

/// For drawing: visits the outline of the map of `body`, if it has one, at least where it meets
/// `box`, which is in world space. Trigger kinds are included. Builds and allocates nothing.
void swi_tilemap_outline(const sw_world *world, uint32_t body, sw_aabb box, swi_outline_fn *visit,
                         void *context);

/// The cell of kind `shape` that a contact at `point` belongs to; `normal` points out of the map.
sw_cell swi_tile_at_contact(const sw_world *world, uint32_t shape, sw_vec2 point, sw_vec2 normal);

/// In world space, round every cell that was ever filled in the map of `body`. False if there has
/// been none, or the body has no map.
bool swi_tilemap_bounds(const sw_world *world, uint32_t body, sw_aabb *out);

/// If the centre of `body` is in a solid tile that stops it: the shift to the nearest free face.
bool swi_tiles_way_out(const sw_world *world, uint32_t body, sw_vec2 *shift);

/// False stops the walk.
typedef bool swi_piece_fn(void *context, uint32_t piece);

/// Visits the queried pieces of enabled bodies whose bounds meet `box`, in any order.
typedef void swi_find_pieces_fn(const sw_world *world, sw_aabb box, swi_piece_fn *visit,
                                void *context);

/// Builds, rebuilds and evicts chunks, and frees buried bodies. `world->awake` is up to date. Wakes
/// the sleepers that new cells, or a map that was moved, enabled or refiltered, now touch.
sw_result swi_tilemaps_before_step(sw_world *world, swi_find_pieces_fn *find);

/// The body was teleported. Does nothing unless it has a map.
void swi_tilemap_moved(sw_world *world, uint32_t body);

/// A kind's flags, filter or one-way direction changed, so its map's outlines must be built again.
void swi_tile_kind_changed(sw_world *world, uint32_t shape);

/// What a provider that has `capabilities` must be able to do, to hold the maps' outlines.
uint64_t swi_tilemaps_needs(const sw_world *world, uint64_t capabilities);

/// The map's body is being destroyed; its shapes and their pieces go next.
void swi_tilemap_forget(sw_world *world, uint32_t body);

/// False only if there are none. It stays true after the last map is destroyed.
static inline bool swi_has_tilemaps(const sw_world *world)
{
    return world->tilemaps != NULL;
}

/// Where a snapshot has the maps' cells, which pages.c packs: a directory, and their bytes.
typedef struct swi_stored_pages {
    swi_reader entries, bytes;
} swi_stored_pages;

/// Passes over what swi_pages_module wrote. All zero if the reader fails.
swi_stored_pages swi_get_stored_pages(swi_reader *reader);

/// It writes only to snapshots.
extern const swi_module swi_pages_module;

/// A snapshot holds the built chunks too. A save holds no piece of a map.
extern const swi_module swi_tilemaps_module;

/// Repeats a recorded call, from SWI_OP_TILEMAP on. Reads all its arguments even if it fails.
sw_result swi_tilemaps_replay(sw_world *world, uint32_t op, swi_reader *reader);

#endif
