// What the files of `swivel map` share.
#ifndef TOOL_MAP_H
#define TOOL_MAP_H

#include <swivel/tiled.h>

#include <stdio.h>

/// A map, and the collision made from it.
typedef struct map_view {
    sw_tiled_map *map;
    sw_world *world;
    sw_tiled_level *level; ///< NULL if nothing was built.
} map_view;

/// For write_file(); `context` is a map_view.
void write_map_svg(FILE *file, const void *context);

#endif
