// Where Tiled draws cells, tiles and objects, in pixels.
#ifndef SWI_TILED_LAYOUT_H
#define SWI_TILED_LAYOUT_H

#include <swivel/tiled.h>

/// Takes (u, v) to (xx·u + xy·v + x, yx·u + yy·v + y).
typedef struct swi_affine {
    double xx, xy, yx, yy, x, y;
} swi_affine;

static inline swi_affine swi_shift(double x, double y)
{
    return (swi_affine){1, 0, 0, 1, x, y};
}

static inline swi_affine swi_shift_by(sw_vec2 v)
{
    return swi_shift((double)v.x, (double)v.y);
}

static inline swi_affine swi_stretch(double x, double y)
{
    return (swi_affine){x, 0, 0, y, 0, 0};
}

/// `first`, then `second`.
swi_affine swi_then(swi_affine first, swi_affine second);
sw_vec2 swi_apply(swi_affine affine, double u, double v);

/// A map's grid.
typedef struct swi_layout {
    const sw_tiled_map *map;
    bool is_tile_map; ///< Isometric and oblique grids are not.
    sw_vec2 size;     ///< Of a cell.
    float hex_side;
    sw_vec2 corners[6]; ///< Of a cell, about its centre.
    uint32_t corner_count;
    sw_vec2 foot; ///< Where the bottom left of a tile's image goes, from the cell's centre.
} swi_layout;

swi_layout swi_layout_of(const sw_tiled_map *map);

/// The shift to a cell's centre.
swi_affine swi_cell_frame(const swi_layout *layout, sw_cell cell);

/// The size of a tile's image.
sw_vec2 swi_tile_size(const sw_tiled_map *map, uint32_t gid);

/// From a tile's image to its cell's centre, or to the frame of a tile object's layer.
swi_affine swi_tile_in_cell(const swi_layout *layout, uint32_t gid);
swi_affine swi_tile_in_layer(const sw_tiled_map *map, const sw_tiled_object *object);

/// From an object's own frame to that of its layer, or of its tile's image.
swi_affine swi_object_in_layer(const sw_tiled_map *map, const sw_tiled_object *object);
swi_affine swi_object_in_tile(const sw_tiled_map *map, uint32_t gid, const sw_tiled_object *object);

#endif
