// What the parts of sw_tiled_build() share.
#ifndef SWI_TILED_BUILDER_H
#define SWI_TILED_BUILDER_H

#include "assets/tiled/figures.h"
#include "base/memory.h"

#include <swivel/body.h>

/// What sw_tiled_build() gives out the middle of.
typedef struct swi_level {
    swi_arena arena;
    sw_tiled_level level;
} swi_level;

/// A hash table in an arena, from keys to pointers. All zero is an empty one.
typedef struct swi_table {
    struct swi_table_slot *slots;
    size_t count, capacity;
} swi_table;

/// NULL if absent.
void *swi_table_get(const swi_table *table, uint64_t key);
sw_result swi_table_put(swi_arena *arena, swi_table *table, uint64_t key, void *value);

/// A body with a tile map. A level needs several where layers are offset, or where unlike tiles
/// share a cell.
typedef struct swi_plane {
    sw_body_id body;
    sw_vec2 offset;  ///< In pixels.
    swi_list stamps; ///< Of `const swi_stamp *`: what each kind is.
    swi_table kinds; ///< By a kind, or 0, and the stamp put on top of it.
} swi_plane;

typedef struct swi_builder {
    sw_world *world;
    const sw_tiled_map *map;
    sw_tiled_build_def def;
    swi_layout layout;
    swi_level *result;
    swi_arena scratch;
    swi_list bodies, parts; ///< For the result.
    swi_list planes;        ///< The first is the level's first body.
    swi_table uses;         ///< By layer and gid.
    swi_table stamps;       ///< By content.
    uint32_t stamp_count;
    bool found_solid, found_spawn;
} swi_builder;

// ---- Choosing ----

sw_result swi_check_choices(const swi_builder *builder);

/// What the choices and the callback make of an object, or of a gid on a tile layer.
sw_tiled_item swi_choose(swi_builder *builder, const sw_tiled_layer *layer,
                         const sw_tiled_object *object, uint32_t gid);

/// Fails, listing the layers, if nothing solid was found and something should have been.
sw_result swi_check_found(const swi_builder *builder);

/// Adds an item's tile's collision shapes: those that are one-way, or the others. `image` leads
/// from the tile's image to pixels.
sw_result swi_add_tile_figures(swi_easel *easel, const sw_tiled_item *item, swi_affine image,
                               bool one_way);
bool swi_has_tile_figures(const sw_tiled_tile *tile);

// ---- Building ----

/// From a layer's pixels to the frame of a body that lies at `origin`, in the map's pixels.
swi_affine swi_layer_to_body(const swi_builder *builder, const sw_tiled_layer *layer,
                             sw_vec2 origin);

/// From the map's pixels.
sw_vec2 swi_to_world(const swi_builder *builder, sw_vec2 pixels);

sw_result swi_add_level_body(swi_builder *builder, sw_vec2 pixels, sw_body_id *out);
sw_result swi_add_plane(swi_builder *builder, sw_vec2 offset);
sw_shape_def swi_item_shape(const sw_tiled_item *item, sw_geometry geometry, bool one_way);

/// Builds every tile layer's solids and triggers.
sw_result swi_build_cells(swi_builder *builder);

/// Reports a tile layer's spawn points, after swi_build_cells().
sw_result swi_report_cells(swi_builder *builder, const sw_tiled_layer *layer);

#endif
