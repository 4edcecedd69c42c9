// The simple JSON map: a level typed as rows of characters. Part of swivel::assets.
//
//   { "cellSize": [32, 32], "rows": ["#####", "#1.b#", "#####"],
//     "markers": { "1": "spawn", "b": "brick" } }
#ifndef SWIVEL_TEXT_MAP_H
#define SWIVEL_TEXT_MAP_H

#include <swivel/config.h>
#include <swivel/shape.h>

SW_BEGIN_DECLS

typedef struct sw_text_map sw_text_map;

/// What a cell holds. A built map has tile kinds with the same numbers: the one-way kind only if
/// some cell uses it.
enum {
    SW_TEXT_MAP_EMPTY = 0,
    SW_TEXT_MAP_SOLID = 1,  ///< Typed as '#'.
    SW_TEXT_MAP_ONE_WAY = 2 ///< Typed as '-'.
};

/// A cell whose character is one of the map's `markers`.
typedef struct sw_marker {
    const char *name;
    sw_cell cell;
    sw_vec2 position; ///< Of the cell's centre, in world units.
} sw_marker;

/// Strings and spans are valid as long as the map.
typedef struct sw_text_map_info {
    const char *name; ///< May be empty.
    sw_span markers;  ///< Of sw_marker, row by row.
    sw_filter filter;
    sw_material material;
    sw_vec2 position; ///< Of the least corner of cell (0, 0).
    sw_vec2 cell_size;
    uint32_t columns, rows; ///< Rows shorter than the longest end in empty cells.
} sw_text_map_info;

/// `config` gives the names of layers, and may be NULL. On failure `*out` is NULL. [any-thread]
SW_API sw_result sw_text_map_load(const char *path, const sw_config *config, const sw_load_def *def,
                                  sw_text_map **out);

/// NULL is allowed. [writes]
SW_API void sw_text_map_destroy(sw_text_map *map);

/// [reads]
SW_API sw_result sw_text_map_get_info(const sw_text_map *map, sw_text_map_info *out,
                                      size_t out_size);

/// An SW_TEXT_MAP_ value; empty outside the map. [reads]
SW_API uint32_t sw_text_map_cell(const sw_text_map *map, sw_cell cell);

/// Makes a tile map of it in `world`. On failure `*out` is zero. [reads] the map, [writes] the
/// world.
SW_API sw_result sw_text_map_build(const sw_text_map *map, sw_world *world, sw_body_id *out);

SW_END_DECLS
#endif
