// The stages of a step, in order. docs/grid.md has an overview.
#include "contacts.h"
#include "detail.h"
#include "rolling.h"
#include "shapes.h"
#include "sleep.h"
#include "stages.h"
#include "validate.h"

// Milliseconds since `*since`, which becomes now.
static float lap(const grid_world *world, double *since)
{
    double now = world->host->now(world->host->context);
    double ms = 1000 * (now - *since);
    *since = now;
    return (float)ms;
}

static uint32_t count_contacts_that_may_sleep(const grid_world *world)
{
    uint32_t count = 0;
    for (uint32_t i = 0; world->sleep_candidates && i < world->graph.constraints.count; i++) {
        count += (world->graph.constraints.items[i].flags & GRID_CONTACT_MAY_SLEEP) != 0;
    }
    return count;
}

// Reserves for the worst case of every stage after the plan.
static sw_result reserve_results(grid_world *world, bool has_forces)
{
    grid_state *state = &world->state;
    size_t awake = (size_t)state->awake.count + world->waking;
    bool any_unparked = world->waking || state->scalars.first_unparked != SW_NO_ID;
    size_t old = (size_t)state->live_order.count + (any_unparked ? state->scalars.parked_count : 0);
    const sw_allocator *heap = world->heap;
    SWI_TRY(SWI_RESERVE_TIGHT(heap, world->moved, awake + GRID_STRIP));
    SWI_TRY(SWI_RESERVE_AMPLE(heap, world->fast, awake / GRID_STRIP + 1));
    SWI_TRY(SWI_RESERVE_AMPLE(heap, world->forces, has_forces ? awake : 0));
    SWI_TRY(SWI_RESERVE_AMPLE(heap, world->began,
                              grid_scratch_room(world, world->graph.constraints.count)));
    SWI_TRY(SWI_RESERVE_AMPLE(heap, world->ended, grid_scratch_room(world, old)));
    SWI_TRY(grid_tree_reserve(heap, &state->trees[GRID_PROXY_SLEEPING], world->sleep_candidates));
    return grid_reserve_parked(world, count_contacts_that_may_sleep(world));
}

// Every stage that can fail. grid_cancel_waking() and grid_clear_graph() undo its marks.
static sw_result plan(grid_world *world, bool has_forces, double *clock)
{
    world->waking = world->sleep_candidates = world->dropped = 0;
    grid_update_extents(&world->state);
    SWI_TRY(grid_find_pairs(world));
    world->broad_ms = lap(world, clock);
    SWI_TRY(grid_find_contacts(world));
    grid_detail_cap_contacts(world);
    SWI_TRY(grid_plan_waking(world));
    if (grid_has_rolling(&world->state)) {
        grid_mark_rolling(world);
    }
    world->narrow_ms = lap(world, clock);
    SWI_TRY(grid_plan_graph(world, has_forces));
    SWI_TRY(grid_reserve_impacts(world));
    return reserve_results(world, has_forces);
}

sw_result grid_step(grid_world *world, float dt, sw_span forces, sw_provider_report *report)
{
    assert(dt > 0 && isfinite(dt));
    double clock = world->host->now(world->host->context);
    world->dt = dt;
    world->substep = dt / (float)world->state.scalars.settings.substeps;
    if (plan(world, forces.count > 0, &clock) != SW_OK) {
        grid_cancel_waking(world);
        grid_clear_graph(&world->graph);
        return grid_out_of_memory(world);
    }
    grid_start_waking(world);
    grid_replace_contacts(world);
    grid_take_forces(world, forces);
    grid_solve(world);
    grid_report_begins(world);
    bool any_ready = grid_finalize_bodies(world);
    world->solve_ms = lap(world, &clock);

    grid_sweep_bodies(world);
    world->continuous_ms = lap(world, &clock);
    grid_finish_waking(world);
    if (any_ready) {
        grid_fall_asleep(world);
    }
    grid_clear_graph(&world->graph);

    assert(grid_validate_if_cheap(&world->state));

    report->moved = SW_SPAN(world->moved.items, world->moved.count);
    report->began = SW_SPAN(world->began.items, world->began.count);
    report->ended = SW_SPAN(world->ended.items, world->ended.count);
    return SW_OK;
}
