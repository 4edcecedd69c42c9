#include "trigger/plan.h"

#include "trigger/state.h"

enum {
    // With fewer movers than this to a zone, only the bounds of them all are drawn.
    MOVERS_PER_ZONE = 32
};

static void fill(swi_plan *plan, sw_aabb box)
{
    swi_squares squares = swi_plan_squares(plan, box);
    for (int32_t row = squares.first_row; row <= squares.last_row; row++) {
        plan->rows[row] |= squares.columns;
    }
}

void swi_plan_draw(const sw_world *world, swi_plan *out)
{
    const swi_triggers *state = world->triggers;
    sw_aabb bounds = swi_forest_bounds(&state->forest);
    *out = (swi_plan){0};
    if (bounds.min.x > bounds.max.x) {
        return;
    }
    float across = (SWI_PLAN_SIZE - 4) / swg_max(bounds.max.x - bounds.min.x, world->meter);
    float down = (SWI_PLAN_SIZE - 4) / swg_max(bounds.max.y - bounds.min.y, world->meter);
    out->origin = (swi_lanes){bounds.min.x, bounds.min.y, bounds.min.x, bounds.min.y};
    out->scale = (swi_lanes){across, down, across, down};
    if (state->zones.count >= world->moved.count / MOVERS_PER_ZONE) {
        fill(out, bounds);
        return;
    }
    for (uint32_t i = 0; i < state->zones.count; i++) {
        if (state->zones.items[i].piece != SWI_NONE) {
            fill(out, swi_swept_bounds(world, state->zones.items[i].piece));
        }
    }
}
