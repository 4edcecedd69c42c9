// Which squares of a coarse grid have a trigger in them: the quickest way to dismiss a mover.
#ifndef SWI_PLAN_H
#define SWI_PLAN_H

#include "query/lanes.h"
#include "world/world.h"

enum {
    SWI_PLAN_SIZE = 64
};

/// The outermost squares stand for everything beyond the triggers.
typedef struct swi_plan {
    swi_lanes origin, scale; ///< X and y, twice.
    uint64_t rows[SWI_PLAN_SIZE];
} swi_plan;

/// From the zones as they are in this pass.
void swi_plan_draw(const sw_world *world, swi_plan *out);

typedef struct swi_squares {
    uint64_t columns; ///< A bit for each.
    int32_t first_row, last_row;
} swi_squares;

static inline swi_squares swi_plan_squares(const swi_plan *plan, sw_aabb box)
{
    swi_lanes at =
        ((swi_lanes){box.min.x, box.min.y, box.max.x, box.max.y} - plan->origin) * plan->scale;
    at = swi_lanes_min(swi_lanes_max(at + 2, swi_lanes_all(0)), swi_lanes_all(SWI_PLAN_SIZE - 1));
    swi_lane_bits square = __builtin_convertvector(at, swi_lane_bits);
    return (swi_squares){(UINT64_C(2) << square[2]) - (UINT64_C(1) << square[0]), square[1],
                         square[3]};
}

static inline bool swi_plan_has_zone(const swi_plan *plan, sw_aabb box)
{
    swi_squares squares = swi_plan_squares(plan, box);
    uint64_t taken = plan->rows[squares.first_row] | plan->rows[squares.last_row];
    for (int32_t row = squares.first_row + 1; row < squares.last_row; row++) {
        taken |= plan->rows[row];
    }
    return (taken & squares.columns) != 0;
}

#endif
