// Private to `core/trigger`: an occupancy grid over the triggers' proxies, with one bit to a
// square. It is rebuilt in each pass, and rules out most moving bodies faster than a search of the
// forest.
#ifndef SWI_OCCUPANCY_H
#define SWI_OCCUPANCY_H

#include "forest/lanes.h"
#include "world/world.h"

enum {
    SWI_OCCUPANCY_SIZE = 64, ///< Squares each way, so that a row is one word.
    SWI_OCCUPANCY_BORDER = 2 ///< Squares on each side that lie beyond the bounds of all proxies.
};

/// The outermost squares stand for all of the space beyond them.
typedef struct swi_occupancy {
    swi_lanes origin, scale; ///< Each is x, y, x, y, to map both corners of a box at once.
    uint64_t rows[SWI_OCCUPANCY_SIZE];
} swi_occupancy;

void swi_occupancy_build(const sw_world *world, swi_occupancy *out);

/// The squares that a box covers.
typedef struct swi_squares {
    uint64_t columns; ///< A bit for each.
    int32_t first_row, last_row;
} swi_squares;

static inline swi_squares swi_squares_of(const swi_occupancy *grid, sw_aabb box)
{
    swi_lanes at =
        ((swi_lanes){box.min.x, box.min.y, box.max.x, box.max.y} - grid->origin) * grid->scale;
    at = swi_lanes_min(swi_lanes_max(at + (float)SWI_OCCUPANCY_BORDER, swi_lanes_all(0)),
                       swi_lanes_all(SWI_OCCUPANCY_SIZE - 1));
    swi_lane_bits square = __builtin_convertvector(at, swi_lane_bits);
    return (swi_squares){(UINT64_C(2) << square[2]) - (UINT64_C(1) << square[0]), square[1],
                         square[3]};
}

static inline bool swi_is_occupied(const swi_occupancy *grid, sw_aabb box)
{
    swi_squares squares = swi_squares_of(grid, box);
    uint64_t taken = grid->rows[squares.first_row] | grid->rows[squares.last_row];
    for (int32_t row = squares.first_row + 1; row < squares.last_row; row++) {
        taken |= grid->rows[row];
    }
    return (taken & squares.columns) != 0;
}

#endif
