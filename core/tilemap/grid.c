// Where cells are: from columns and rows to places, and back.
//
// Hexagonal grids use offset coordinates, as Tiled does (Amit Patel's guide "Hexagonal Grids"
// explains them). Take hexagons in a box w by h, with points along Y and two upright sides of
// length s. Each point takes (h - s) / 2 of the height, and the points of one row fit between those
// of the next, so rows are h - (h - s) / 2 = (h + s) / 2 apart. Every other row is shifted by w
// / 2. For shifted columns, exchange X and Y.
#include "base/args.h"
#include "schema/fields.h"
#include "tilemap/cells.h"
#include "world/shape.h"

#define SMALLEST_CELL 0.002f ///< In metres.
#define LARGEST_CELL 1000.0f ///< In metres.
#define COINCIDENT 0.001f    ///< In metres: a map's tolerance, a fifth of the slop.
#define FINEST_DETAIL 32     ///< In tiny cells, the tolerance is half a cell divided by this.
#define FLOAT_ERROR 4e-7     ///< About 3 FLT_EPSILON: the relative error of rotating in floats.

swi_block swi_chunks_over(swi_block cells)
{
    if (swi_block_is_empty(cells)) {
        return SWI_NO_CELLS;
    }
    return (swi_block){{swi_chunk_coordinate(cells.min[0]), swi_chunk_coordinate(cells.min[1])},
                       {swi_chunk_coordinate(cells.max[0]), swi_chunk_coordinate(cells.max[1])}};
}

swi_block swi_cells_of_chunk(sw_cell at)
{
    int32_t column = at.column * SWI_CHUNK;
    int32_t row = at.row * SWI_CHUNK;
    return (swi_block){{column, row}, {column + SWI_CHUNK - 1, row + SWI_CHUNK - 1}};
}

static bool shifts_rows(uint32_t grid)
{
    return grid == SW_GRID_HEX_ODD_ROWS || grid == SW_GRID_HEX_EVEN_ROWS;
}

static bool shifts_columns(uint32_t grid)
{
    return grid == SW_GRID_HEX_ODD_COLUMNS || grid == SW_GRID_HEX_EVEN_COLUMNS;
}

// The size of a hexagon from point to point.
static float hex_length(const sw_tilemap_def *def)
{
    return fabsf(shifts_rows(def->grid) ? def->cell_size.y : def->cell_size.x);
}

sw_result swi_check_tilemap_def(const sw_world *world, const sw_tilemap_def *def)
{
    if (def->grid > SW_GRID_HEX_EVEN_COLUMNS) {
        return sw_fail(SW_ERR_INVALID, "grid is %u; it must be an SW_GRID_ value", def->grid);
    }
    float low = SMALLEST_CELL * world->meter;
    float high = LARGEST_CELL * world->meter;
    SWI_TRY(swi_check_range("cell_size.x", def->cell_size.x, low, high));
    SWI_TRY(swi_check_range("the size of cell_size.y", fabsf(def->cell_size.y), low, high));
    if (def->hex_side != SW_AUTO) {
        SWI_TRY(swi_check_range("hex_side", def->hex_side, 0, hex_length(def)));
    }
    SWI_TRY(swi_schema_check(&swi_tilemap_schema, SWI_IN_DEF, def, world->meter));
    return swi_require(world, swi_shape_needs(0, def->material, 0, false), "this shape");
}

void swi_grid_init(swi_tilemap *map, const sw_tilemap_def *def, float meter)
{
    map->def = *def;
    if (def->hex_side == SW_AUTO) {
        map->def.hex_side = hex_length(def) / 2;
    }
    double side = (double)map->def.hex_side;
    map->pitch[0] = (double)def->cell_size.x;
    map->pitch[1] = (double)def->cell_size.y;
    if (shifts_columns(def->grid)) {
        map->pitch[0] = (map->pitch[0] + side) / 2;
    } else if (shifts_rows(def->grid)) {
        map->pitch[1] = (map->pitch[1] + (map->pitch[1] < 0 ? -side : side)) / 2;
    }
    sw_vec2 half = map->half_cell = sw_v2(def->cell_size.x / 2, fabsf(def->cell_size.y) / 2);
    map->extent = (sw_aabb){swg_neg(half), half};
    map->tolerance = swg_min(COINCIDENT * meter, swg_min(half.x, half.y) / FINEST_DETAIL);
}

bool swi_is_square_cell(const swi_tilemap *map, sw_aabb box)
{
    return map->def.grid == SW_GRID_SQUARE && swg_equal(box.max, map->half_cell) &&
           swg_equal(box.min, swg_neg(map->half_cell));
}

sw_primitive swi_grid_cell(const swi_tilemap *map)
{
    float x = map->half_cell.x, y = map->half_cell.y;
    if (map->def.grid == SW_GRID_SQUARE) {
        return swg_box_primitive((sw_aabb){{-x, -y}, {x, y}});
    }
    float s = map->def.hex_side / 2;
    const sw_vec2 pointed[6] = {{0, -y}, {x, -s}, {x, s}, {0, y}, {-x, s}, {-x, -s}};
    const sw_vec2 flat[6] = {{-s, -y}, {s, -y}, {x, 0}, {s, y}, {-s, y}, {-x, 0}};
    const sw_vec2 *corners = shifts_rows(map->def.grid) ? pointed : flat;

    // Repeated and collinear corners are left out: a `hex_side` of 0 makes a diamond, and one as
    // long as the cell makes a rectangle.
    sw_primitive cell = {.kind = SW_PRIMITIVE_POLYGON};
    for (uint32_t i = 0; i < 6; i++) {
        sw_vec2 side = swg_sub(corners[(i + 1) % 6], corners[i]);
        sw_vec2 last = swg_sub(corners[i], corners[(i + 5) % 6]);
        bool straight_on = !swg_is_zero(last) && swg_cross(last, side) == 0;
        if (!swg_is_zero(side) && !straight_on) {
            cell.points[cell.count] = corners[i];
            cell.normals[cell.count++] = swg_normalize(sw_v2(side.y, -side.x));
        }
    }
    return cell;
}

dvec2 swi_grid_center(const swi_tilemap *map, sw_cell cell)
{
    uint32_t grid = map->def.grid;
    uint32_t parity = grid == SW_GRID_HEX_ODD_ROWS || grid == SW_GRID_HEX_ODD_COLUMNS;
    double column = cell.column;
    double row = cell.row;
    if (shifts_rows(grid) && ((uint32_t)cell.row & 1) == parity) {
        column += 0.5;
    } else if (shifts_columns(grid) && ((uint32_t)cell.column & 1) == parity) {
        row += 0.5;
    }
    return (dvec2){column * map->pitch[0] + (double)map->def.cell_size.x / 2,
                   row * map->pitch[1] + (double)map->def.cell_size.y / 2};
}

// On each axis, cell i spans from i·pitch + half + before to i·pitch + half + after. This solves
// for the i at which that meets the box. A shifted cell lies half a pitch further on, so the range
// starts half a cell sooner. A negative pitch exchanges the two ends.
swi_dbox swi_box_to_grid(const swi_tilemap *map, swi_dbox box, sw_aabb extent)
{
    const float half[2] = {map->def.cell_size.x / 2, map->def.cell_size.y / 2};
    const float before[2] = {extent.min.x, extent.min.y};
    const float after[2] = {extent.max.x, extent.max.y};
    const bool shifted[2] = {shifts_rows(map->def.grid), shifts_columns(map->def.grid)};
    swi_dbox cells;
    for (int k = 0; k < 2; k++) {
        double slack = (double)map->tolerance;
        double a = (box.low[k] - slack - (double)after[k] - (double)half[k]) / map->pitch[k];
        double b = (box.high[k] + slack - (double)before[k] - (double)half[k]) / map->pitch[k];
        cells.low[k] = lesser(a, b) - (shifted[k] ? 0.5 : 0);
        cells.high[k] = greater(b, a);
    }
    return cells;
}

swi_block swi_cells_near(const swi_tilemap *map, swi_dbox box)
{
    swi_dbox cells = swi_box_to_grid(map, box, map->extent);
    return swi_block_intersect(swi_whole_cells(cells), map->occupied);
}

bool swi_grid_cell_at(const swi_tilemap *map, dvec2 point, sw_cell *out)
{
    if (map->def.grid == SW_GRID_SQUARE) {
        *out = (sw_cell){swi_floor_cell(point.x / map->pitch[0]),
                         swi_floor_cell(point.y / map->pitch[1])};
        return swi_block_holds(SWI_ALL_CELLS, *out);
    }
    // Of the few hexagons whose boxes hold the point, take the one that it is deepest in.
    sw_primitive hexagon = swi_grid_cell(map);
    sw_aabb bounds = swg_bounds(&hexagon, swg_pose_at(sw_v2(0, 0)));
    swi_block near = swi_whole_cells(swi_box_to_grid(map, swi_dbox_around(point, 0), bounds));
    float best = SWG_ENDLESS;
    *out = (sw_cell){0, 0};
    SWI_EACH_CELL (near, cell) {
        float beyond =
            swg_beyond_sides(&hexagon, swi_offset_from(swi_grid_center(map, cell), point));
        if (beyond < best) {
            best = beyond;
            *out = cell;
        }
    }
    return best <= map->tolerance;
}

swi_dbox swi_cells_bounds(const swi_tilemap *map, swi_block cells)
{
    const float half[2] = {map->def.cell_size.x / 2, map->def.cell_size.y / 2};
    const float before[2] = {map->extent.min.x, map->extent.min.y};
    const float after[2] = {map->extent.max.x, map->extent.max.y};
    const bool shifted[2] = {shifts_rows(map->def.grid), shifts_columns(map->def.grid)};
    swi_dbox box;
    for (int k = 0; k < 2; k++) {
        double a = cells.min[k] * map->pitch[k] + (double)half[k];
        double b = (cells.max[k] + (shifted[k] ? 0.5 : 0)) * map->pitch[k] + (double)half[k];
        box.low[k] = lesser(a, b) + (double)before[k];
        box.high[k] = greater(b, a) + (double)after[k];
    }
    return box;
}

// The bounds of a box rotated about the origin. Each coordinate of the result is a sum of terms,
// and is least or greatest when each term is (Arvo, "Transforming Axis-Aligned Bounding Boxes",
// Graphics Gems, 1990). Each term is padded, since callers rotate the same points in floats.
static swi_dbox rotate_box(double c, double s, swi_dbox box)
{
    const double matrix[2][2] = {{c, -s}, {s, c}};
    swi_dbox out = {{0, 0}, {0, 0}};
    for (int k = 0; k < 2; k++) {
        for (int j = 0; j < 2; j++) {
            if (matrix[k][j] != 0) {
                double a = matrix[k][j] * box.low[j];
                double b = matrix[k][j] * box.high[j];
                double low = lesser(a, b), high = greater(b, a);
                out.low[k] += low - fabs(low) * FLOAT_ERROR;
                out.high[k] += high + fabs(high) * FLOAT_ERROR;
            }
        }
    }
    return out;
}

static double bounded(float value)
{
    return (double)swg_clamp(value, -SWG_ENDLESS, SWG_ENDLESS);
}

swi_dbox swi_box_to_local(sw_pose pose, sw_aabb world_box)
{
    double x = (double)pose.position.x;
    double y = (double)pose.position.y;
    swi_dbox moved = {{bounded(world_box.min.x) - x, bounded(world_box.min.y) - y},
                      {bounded(world_box.max.x) - x, bounded(world_box.max.y) - y}};
    return rotate_box((double)pose.rotation.c, -(double)pose.rotation.s, moved);
}

sw_aabb swi_box_to_world(sw_pose pose, swi_dbox box)
{
    box = rotate_box((double)pose.rotation.c, (double)pose.rotation.s, box);
    return (sw_aabb){swi_point_plus((dvec2){box.low[0], box.low[1]}, pose.position),
                     swi_point_plus((dvec2){box.high[0], box.high[1]}, pose.position)};
}

void swi_part_place(const swi_part *part, dvec2 center, sw_primitive *out)
{
    *out = part->primitive;
    for (uint32_t i = 0; i < out->count; i++) {
        out->points[i] = swi_point_plus(center, out->points[i]);
    }
    if (out->kind == SW_PRIMITIVE_EDGE) {
        out->ghosts[0] = swi_point_plus(center, out->ghosts[0]);
        out->ghosts[1] = swi_point_plus(center, out->ghosts[1]);
    }
}
