#include "assets/tiled/layout.h"

#include <math.h>

swi_affine swi_then(swi_affine first, swi_affine second)
{
    return (swi_affine){
        second.xx * first.xx + second.xy * first.yx,
        second.xx * first.xy + second.xy * first.yy,
        second.yx * first.xx + second.yy * first.yx,
        second.yx * first.xy + second.yy * first.yy,
        second.xx * first.x + second.xy * first.y + second.x,
        second.yx * first.x + second.yy * first.y + second.y,
    };
}

// Far beyond any world, but still a float.
static float narrowed(double value)
{
    return (float)(value > -1e30 ? (value < 1e30 ? value : 1e30) : -1e30);
}

sw_vec2 swi_apply(swi_affine affine, double u, double v)
{
    return sw_v2(narrowed(affine.xx * u + affine.xy * v + affine.x),
                 narrowed(affine.yx * u + affine.yy * v + affine.y));
}

static swi_affine turn(float angle)
{
    sw_rot q = sw_rot_from_angle(angle);
    return (swi_affine){(double)q.c, -(double)q.s, (double)q.s, (double)q.c, 0, 0};
}

// On an isometric grid both axes are measured in cell heights, from the top corner.
static swi_affine isometric(sw_vec2 cell, uint32_t rows)
{
    double across = (double)cell.x / (double)cell.y / 2;
    return (swi_affine){across, -across, 0.5, 0.5, floor(rows * (double)cell.x / 2), 0};
}

// From the places that objects store to those at which they are drawn.
static swi_affine projection(const sw_tiled_map *map)
{
    if (map->orientation == SW_TILED_ISOMETRIC) {
        return isometric(map->cell_size, map->rows);
    }
    swi_affine shear = swi_shift(0, 0);
    shear.xy = (double)map->skew.x / (double)map->cell_size.y;
    shear.yx = (double)map->skew.y / (double)map->cell_size.x;
    return shear;
}

// From columns and rows, on a grid that is not staggered.
static swi_affine lattice(const sw_tiled_map *map)
{
    float width = map->orientation == SW_TILED_ISOMETRIC ? map->cell_size.y : map->cell_size.x;
    return swi_then(swi_stretch((double)width, (double)map->cell_size.y), projection(map));
}

static bool staggers_columns(const sw_tiled_map *map)
{
    return map->stagger >= SW_GRID_HEX_ODD_COLUMNS;
}

// Tiled lays hexagons out in whole pixels, and loses the odd one.
static void lay_out_hexagon(swi_layout *layout)
{
    const sw_tiled_map *map = layout->map;
    bool flat = staggers_columns(map);
    float length = flat ? map->cell_size.x : map->cell_size.y;
    float side = map->hex_side < length ? map->hex_side : length;
    float along = floorf((length - side) / 2) + side / 2;
    float across = floorf((flat ? map->cell_size.y : map->cell_size.x) / 2);
    const sw_vec2 pointed[6] = {{0, -along}, {across, -side / 2}, {across, side / 2},
                                {0, along},  {-across, side / 2}, {-across, -side / 2}};
    for (int i = 0; i < 6; i++) {
        if (side > 0 || i % 3 != 2) {
            layout->corners[layout->corner_count++] =
                flat ? sw_v2(-pointed[i].y, pointed[i].x) : pointed[i];
        }
    }
    layout->size = flat ? sw_v2(2 * along, 2 * across) : sw_v2(2 * across, 2 * along);
    layout->hex_side = side;
}

swi_layout swi_layout_of(const sw_tiled_map *map)
{
    swi_layout layout = {.map = map, .size = map->cell_size};
    layout.is_tile_map =
        map->orientation != SW_TILED_ISOMETRIC && map->orientation != SW_TILED_OBLIQUE;
    if (map->stagger != SW_GRID_SQUARE) {
        lay_out_hexagon(&layout);
    } else {
        static const double square[4][2] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
        swi_affine cells = lattice(map);
        cells.x = cells.y = 0;
        for (; layout.corner_count < 4; layout.corner_count++) {
            const double *corner = square[layout.corner_count];
            layout.corners[layout.corner_count] = swi_apply(cells, corner[0], corner[1]);
        }
    }
    layout.foot = map->orientation == SW_TILED_OBLIQUE
                      ? layout.corners[3]
                      : sw_v2(-layout.size.x / 2, layout.size.y / 2);
    return layout;
}

swi_affine swi_cell_frame(const swi_layout *layout, sw_cell cell)
{
    const sw_tiled_map *map = layout->map;
    if (map->stagger == SW_GRID_SQUARE) {
        swi_affine center = swi_then(swi_shift(cell.column + 0.5, cell.row + 0.5), lattice(map));
        return swi_shift(center.x, center.y);
    }
    double width = (double)layout->size.x;
    double height = (double)layout->size.y;
    double side = (double)layout->hex_side;
    bool odd = map->stagger == SW_GRID_HEX_ODD_ROWS || map->stagger == SW_GRID_HEX_ODD_COLUMNS;
    bool flat = staggers_columns(map);
    double middle = ((flat ? cell.column : cell.row) % 2 != 0) == odd ? 1 : 0.5;
    return flat ? swi_shift(cell.column * (width + side) / 2 + width / 2,
                            (cell.row + middle) * height)
                : swi_shift((cell.column + middle) * width,
                            cell.row * (height + side) / 2 + height / 2);
}

sw_vec2 swi_tile_size(const sw_tiled_map *map, uint32_t gid)
{
    const sw_tiled_tileset *tileset = sw_tiled_find_tileset(map, gid);
    const sw_tiled_tile *tile = sw_tiled_find_tile(map, gid);
    sw_vec2 size = tile ? tile->size : tileset ? tileset->tile_size : map->cell_size;
    return size.x > 0 && size.y > 0 ? size : map->cell_size;
}

// About the middle of an image that is drawn at this size.
static swi_affine flips(const sw_tiled_map *map, uint32_t gid, sw_vec2 size)
{
    swi_affine mirror = swi_stretch(gid & SW_TILED_FLIP_X ? -1 : 1, gid & SW_TILED_FLIP_Y ? -1 : 1);
    if (map->orientation == SW_TILED_HEXAGONAL) {
        static const double sine = 0.86602540378443864676;
        static const swi_affine sixths[4] = {{1, 0, 0, 1, 0, 0},
                                             {0.5, -sine, sine, 0.5, 0, 0},
                                             {-0.5, -sine, sine, -0.5, 0, 0},
                                             {-1, 0, 0, -1, 0, 0}};
        return swi_then(
            mirror,
            sixths[(gid & SW_TILED_FLIP_DIAGONAL ? 1 : 0) + (gid & SW_TILED_TURN_120 ? 2 : 0)]);
    }
    if (!(gid & SW_TILED_FLIP_DIAGONAL)) {
        return mirror;
    }
    // With its sides exchanged, it keeps its bottom left corner.
    double excess = ((double)size.y - (double)size.x) / 2;
    swi_affine transposed = swi_then((swi_affine){0, 1, 1, 0, 0, 0}, mirror);
    return swi_then(transposed, swi_shift(excess, excess));
}

// From a tile's image to a box of `size`, whose point `anchor` is the origin.
static swi_affine image_in_box(const sw_tiled_map *map, uint32_t gid, sw_vec2 size, sw_vec2 anchor)
{
    const sw_tiled_tileset *tileset = sw_tiled_find_tileset(map, gid);
    sw_vec2 image = swi_tile_size(map, gid);
    sw_vec2 offset = tileset ? tileset->offset : sw_v2(0, 0);
    double x = (double)size.x / (double)image.x;
    double y = (double)size.y / (double)image.y;
    if (tileset && (tileset->flags & SW_TILED_KEEP_ASPECT)) {
        x = y = x < y ? x : y;
    }
    swi_affine centered = swi_shift_by(sw_v2(-image.x / 2, -image.y / 2));
    swi_affine drawn = swi_then(swi_then(centered, swi_stretch(x, y)), flips(map, gid, size));
    return swi_then(drawn, swi_shift((double)(size.x * (0.5f - anchor.x)) + (double)offset.x * x,
                                     (double)(size.y * (0.5f - anchor.y)) + (double)offset.y * y));
}

swi_affine swi_tile_in_cell(const swi_layout *layout, uint32_t gid)
{
    const sw_tiled_map *map = layout->map;
    const sw_tiled_tileset *tileset = sw_tiled_find_tileset(map, gid);
    bool fitted = tileset && (tileset->flags & SW_TILED_FIT_GRID);
    sw_vec2 size = fitted ? map->cell_size : swi_tile_size(map, gid);
    return swi_then(image_in_box(map, gid, size, sw_v2(0, 1)), swi_shift_by(layout->foot));
}

// An object turns on the screen, after projection, and an image or a text is never projected.
static swi_affine object_frame(swi_affine projected, const sw_tiled_object *object)
{
    swi_affine placed = swi_then(swi_shift_by(object->position), projected);
    projected.x = projected.y = 0;
    bool is_flat = object->shape == SW_TILED_TILE || object->shape == SW_TILED_TEXT;
    swi_affine turned = swi_then(is_flat ? swi_shift(0, 0) : projected, turn(object->rotation));
    return swi_then(turned, swi_shift(placed.x, placed.y));
}

swi_affine swi_object_in_layer(const sw_tiled_map *map, const sw_tiled_object *object)
{
    return object_frame(projection(map), object);
}

swi_affine swi_tile_in_layer(const sw_tiled_map *map, const sw_tiled_object *object)
{
    const sw_tiled_tileset *tileset = sw_tiled_find_tileset(map, object->gid);
    sw_vec2 anchor = tileset ? tileset->anchor : sw_v2(0, 1);
    return swi_then(image_in_box(map, object->gid, object->size, anchor),
                    swi_object_in_layer(map, object));
}

swi_affine swi_object_in_tile(const sw_tiled_map *map, uint32_t gid, const sw_tiled_object *object)
{
    const sw_tiled_tileset *tileset = sw_tiled_find_tileset(map, gid);
    if (!tileset || !(tileset->flags & SW_TILED_ISOMETRIC_SHAPES)) {
        return object_frame(swi_shift(0, 0), object);
    }
    swi_affine projected = isometric(tileset->grid_size, 1);
    projected.y = (double)(swi_tile_size(map, gid).y - tileset->grid_size.y);
    return object_frame(projected, object);
}

sw_vec2 sw_tiled_object_position(const sw_tiled_map *map, const sw_tiled_layer *layer,
                                 const sw_tiled_object *object)
{
    if (!map || !layer || !object) {
        return sw_v2(0, 0);
    }
    return swi_apply(swi_then(swi_object_in_layer(map, object), swi_shift_by(layer->offset)), 0, 0);
}
