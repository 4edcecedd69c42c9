// Each awake body takes the first tier that holds it, and with it that tier's caps. A cap acts at
// the earliest stage that can apply it:
//
//     bodies_per_cell, region   before the scan: a shape that is left out gets a box of NaN
//     cells_per_body            in the scan: the shape searches fewer forward cells
//     pairs_per_body            before the scan for a body that is at its cap already, and
//     contacts_per_body         otherwise after the scan or the narrow phase; see quotas.c
//
// What is kept depends only on the last step's contacts and on the order of the cells, so it is the
// same on every machine and for any number of threads. Pairs with static shapes are never dropped.
#include "detail.h"

#include "schema/tier.h"

#include <string.h>

enum {
    CROWDED = 16, ///< In a cell with more shapes, the cap on pairs stops the scan early.
};

static void set_detail(grid_world *world, const sw_detail *given)
{
    grid_detail *detail = &world->state.scalars.detail;
    *detail = (grid_detail){.flags = given->flags & SW_DETAIL_REGION,
                            .focus_count = grid_min(given->focuses.count, SW_MAX_FOCUSES),
                            .tier_count = grid_min(given->tiers.count, SW_MAX_TIERS),
                            .region = given->region};
    for (uint32_t i = 0; i < detail->focus_count; i++) {
        detail->focuses[i] = *SW_AT(sw_focus, given->focuses, i);
    }
    for (uint32_t i = 0; i < detail->tier_count; i++) {
        detail->tiers[i] = *SW_AT(sw_tier, given->tiers, i);
    }
}

const sw_detail_extension grid_detail_extension = {sizeof grid_detail_extension, 0, set_detail};

// ---- Levels ----

static uint32_t cap_or_none(uint32_t cap)
{
    return cap ? cap : GRID_NO_CAP;
}

// Converts a cap on the 3 by 3 cells to a number of forward cells. Each forward cell but the
// shape's own stands for the opposite one too. So a cap of 1 is its own cell, 3 adds its row, 5 its
// column, and 9 is all of them.
static uint32_t cells_searched(uint32_t cap)
{
    return cap == 0 || cap >= 2 * GRID_FORWARD_CELLS ? GRID_FORWARD_CELLS : (cap + 1) / 2;
}

static void read_tiers(const grid_detail *given, grid_detail_scratch *detail)
{
    grid_caps least = {GRID_NO_CAP, GRID_FORWARD_CELLS, GRID_NO_CAP, GRID_NO_CAP};
    detail->caps[GRID_LEVEL_FULL] = least;
    detail->caps[GRID_LEVEL_OUTSIDE] = (grid_caps){.bodies_per_cell = GRID_NO_CAP};
    for (uint32_t i = 0; i < given->tier_count; i++) {
        const sw_tier *tier = &given->tiers[i];
        grid_caps caps = {cap_or_none(tier->bodies_per_cell), cells_searched(tier->cells_per_body),
                          cap_or_none(tier->pairs_per_body), cap_or_none(tier->contacts_per_body)};
        least.bodies_per_cell = grid_min(least.bodies_per_cell, caps.bodies_per_cell);
        least.pairs = grid_min(least.pairs, caps.pairs);
        least.contacts = grid_min(least.contacts, caps.contacts);
        detail->caps[i] = caps;
        detail->cosines[i] = swg_rot(swg_clamp(tier->cone, 0, SWG_PI)).c;
    }
    detail->strictest = least;
}

// Holds every tier but the last. It is a little wide, to allow for rounding.
static sw_aabb bound_near_tiers(const grid_detail *given)
{
    sw_aabb box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i + 1 < given->tier_count; i++) {
        for (uint32_t k = 0; k < given->focus_count; k++) {
            sw_aabb focus = {given->focuses[k].position, given->focuses[k].position};
            box = swg_aabb_union(box, swg_aabb_grow(focus, 1.001f * given->tiers[i].distance));
        }
    }
    return box;
}

sw_result grid_detail_start(grid_world *world)
{
    const grid_state *state = &world->state;
    grid_detail_scratch *detail = &world->detail;
    detail->has_quotas = false;
    if (!grid_detail_is_on(&state->scalars.detail) || state->awake_shapes.count == 0) {
        return SW_OK;
    }
    size_t padded = (size_t)state->awake_shapes.count + GRID_LANES;
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, detail->levels, state->shapes.count));
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, detail->cells_to_search, padded));
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, detail->min_x, padded));
    memset(detail->levels.items, GRID_LEVEL_NOT_AWAKE, state->shapes.count);
    read_tiers(&state->scalars.detail, detail);
    detail->nearer_tiers = bound_near_tiers(&state->scalars.detail);
    return SW_OK;
}

void grid_detail_assign_levels(const grid_world *world, uint32_t chunk)
{
    const grid_state *state = &world->state;
    const uint32_t *shapes = state->awake_shapes.items;
    const uint32_t *owners = state->awake_shape_bodies.items;
    const grid_body *bodies = state->bodies.items;
    uint8_t *levels = world->detail.levels.items;
    const sw_aabb nearer_tiers = world->detail.nearer_tiers;
    const grid_detail given = state->scalars.detail;
    const uint32_t last = given.tier_count ? given.tier_count - 1 : GRID_LEVEL_FULL;
    uint32_t end = grid_min((chunk + 1) * GRID_CHUNK, state->awake_shapes.count);
    for (uint32_t i = chunk * GRID_CHUNK; i < end; i++) {
        sw_vec2 point = bodies[owners[i]].pose.position;
        uint32_t level = last;
        if (grid_box_holds(nearer_tiers, point)) {
            level = swi_tier_at(given.tiers, world->detail.cosines, given.tier_count, given.focuses,
                                given.focus_count, point);
        }
        levels[shapes[i]] = (uint8_t)(grid_is_outside(&given, point) ? GRID_LEVEL_OUTSIDE : level);
    }
}

bool grid_is_capped(const grid_world *world, uint32_t shape)
{
    if (!grid_detail_is_on(&world->state.scalars.detail) ||
        world->detail.levels.items[shape] == GRID_LEVEL_NOT_AWAKE) {
        return false;
    }
    const grid_caps *full = &world->detail.caps[GRID_LEVEL_FULL];
    return memcmp(grid_caps_of(&world->detail, shape), full, sizeof *full) != 0;
}

// ---- Which shapes are scanned ----

static void mark_surplus(const grid_world *world, uint32_t begin, uint32_t end)
{
    const grid_detail_scratch *detail = &world->detail;
    const grid_cells cells = world->broad.cells;
    uint8_t *restrict levels = detail->levels.items;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t place = i - cells.starts[cells.keys[i]];
        uint32_t level = levels[cells.shapes[i]];
        levels[cells.shapes[i]] =
            (uint8_t)(level | (uint32_t)(place >= detail->caps[level].bodies_per_cell) *
                                  GRID_LEVEL_SURPLUS);
    }
}

// Decides whether each sorted shape takes part in the scan, and how many cells it searches. That is
// hard to predict, so it is done without a branch.
static void admit_shapes(const grid_world *world, uint32_t begin, uint32_t end)
{
    static const float added[2] = {NAN, 0}; // A box whose edge is NaN overlaps nothing.
    const grid_detail_scratch detail = world->detail;
    const grid_cells cells = world->broad.cells;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t searched = grid_caps_of(&detail, cells.shapes[i])->forward_cells;
        searched *= !(detail.levels.items[cells.shapes[i]] & GRID_LEVEL_UNSCANNED);
        detail.min_x.items[i] = cells.min_x[i] + added[searched != 0];
        detail.cells_to_search.items[i] = (uint8_t)searched;
    }
}

sw_result grid_detail_admit_shapes(grid_world *world)
{
    if (!grid_detail_is_on(&world->state.scalars.detail)) {
        return SW_OK;
    }
    uint32_t count = world->broad.cells.small_count;
    if (world->detail.strictest.bodies_per_cell != GRID_NO_CAP) {
        grid_for_ranges(world, mark_surplus, 0, count, 1, 8 * GRID_CHUNK);
    }
    SWI_TRY(grid_start_quotas(world));
    grid_for_ranges(world, admit_shapes, 0, count, 1, 8 * GRID_CHUNK);
    memset(world->detail.min_x.items + count, 0, GRID_LANES * sizeof(float));
    return SW_OK;
}

// ---- The scan ----

// Scans for one shape, and stops at its body's cap of pairs. Returns how many cells it did not
// search to the end.
static uint32_t scan_crowded(const grid_world *world, const grid_cells *cells, uint32_t index,
                             uint32_t searched, grid_pair_sink *sink)
{
    sw_aabb box = grid_sorted_box(cells, index);
    uint32_t left = grid_caps_of(&world->detail, cells->shapes[index])->pairs;
    uint32_t dropped = GRID_FORWARD_CELLS - searched;
    for (uint32_t k = 0; k < searched; k++) {
        const uint32_t *start = grid_forward_cell(cells, cells->keys[index], k);
        uint32_t at = k ? start[0] : index + 1;
        for (; at < start[1] && left; at++) {
            if (swg_aabb_overlap(box, grid_sorted_box(cells, at))) {
                grid_add_pair(sink, cells->shapes[index], cells->shapes[at]);
                left--;
            }
        }
        dropped += at < start[1];
    }
    return dropped;
}

uint32_t grid_detail_scan(const grid_world *world, uint32_t begin, uint32_t end,
                          grid_pair_sink *sink)
{
    const grid_detail_scratch *detail = &world->detail;
    if (detail->has_quotas) {
        grid_add_held_pairs(world, begin, end, sink);
    }
    grid_cells cells = world->broad.cells;
    cells.min_x = detail->min_x.items;
    bool stops_early = detail->strictest.pairs != GRID_NO_CAP;
    // By the number of cells to search: a bit for each shape that searches that many.
    uint64_t chosen[GRID_FORWARD_CELLS + 1] = {0};
    uint32_t dropped = 0;
    for (uint32_t i = begin; i < grid_min(end, cells.small_count); i++) {
        uint32_t searched = detail->cells_to_search.items[i];
        assert(searched <= GRID_FORWARD_CELLS && i - begin < GRID_STRIP);
        const uint32_t *own = &cells.starts[cells.keys[i]];
        if (stops_early && own[1] - own[0] > CROWDED && searched) {
            dropped += scan_crowded(world, &cells, i, searched, sink);
        } else {
            chosen[searched] |= UINT64_C(1) << (i - begin);
        }
    }
    dropped += (uint32_t)__builtin_popcountll(chosen[0]);
    for (uint32_t searched = 1; searched <= GRID_FORWARD_CELLS; searched++) {
        if (chosen[searched]) {
            world->kernels->scan_cells(&cells, begin, chosen[searched], searched, sink);
            dropped +=
                (GRID_FORWARD_CELLS - searched) * (uint32_t)__builtin_popcountll(chosen[searched]);
        }
    }
    return dropped;
}
