// Each awake body takes the first tier that holds it, and with it that tier's caps. A cap acts at
// the earliest stage that can apply it:
//
//     bodies_per_cell, region   before the scan: a shape that is left out gets a box of NaN
//     cells_per_body            in the scan: the shape searches fewer forward cells
//     pairs_per_body            after the scan, and during it in a crowded cell
//     contacts_per_body         after the narrow phase
//
// A cell with k shapes has k·(k - 1)/2 pairs, so the first cap saves the most. What is kept is what
// comes first in the order of the cells, which is the same on every machine and for any number of
// threads. Pairs with static shapes are never dropped.
#include "detail.h"

#include "schema/tier.h"

#include <string.h>

enum {
    FULL_DETAIL = SW_MAX_TIERS, ///< The tier of every shape when there are none.
    LEFT_OUT = 0xFF,            ///< The tier of a body outside the region.
    PREFETCH = 16,              ///< How many items ahead to prefetch.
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

static const sw_tier *tier_at(const grid_detail *detail, uint32_t index)
{
    static const sw_tier uncapped = {0};
    return index < grid_min(detail->tier_count, SW_MAX_TIERS) ? &detail->tiers[index] : &uncapped;
}

static uint32_t cap_or_none(uint32_t cap)
{
    return cap ? cap : UINT32_MAX;
}

// ---- Tiers ----

typedef struct tier_context {
    const grid_world *world;
    float cosines[SW_MAX_TIERS]; ///< Of each tier's cone.
} tier_context;

static bool is_outside(const grid_detail *detail, sw_vec2 point)
{
    return (detail->flags & SW_DETAIL_REGION) &&
           !swg_aabb_overlap(detail->region, (sw_aabb){point, point});
}

static uint32_t tier_of(const tier_context *tiers, sw_vec2 point)
{
    const grid_detail *detail = &tiers->world->state.scalars.detail;
    if (is_outside(detail, point)) {
        return LEFT_OUT;
    }
    return detail->tier_count ? swi_tier_at(detail->tiers, tiers->cosines, detail->tier_count,
                                            detail->focuses, detail->focus_count, point)
                              : FULL_DETAIL;
}

static void assign_tiers_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const tier_context *tiers = context;
    const grid_state *state = &tiers->world->state;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t id = state->awake.items[i];
        uint32_t index = tier_of(tiers, state->bodies.items[id].pose.position);
        const sw_tier *tier = tier_at(&state->scalars.detail, index);
        tiers->world->quotas.items[id] =
            (grid_quota){index, index == LEFT_OUT ? 0 : cap_or_none(tier->pairs_per_body),
                         cap_or_none(tier->contacts_per_body)};
    }
}

static grid_quota *quota_of(const grid_world *world, uint32_t shape)
{
    return &world->quotas.items[world->state.shapes.items[shape].body];
}

// The lowest of each cap over all tiers, or UINT32_MAX if none has it. Work that no cap can affect
// is then skipped.
static sw_tier strictest_caps(const grid_detail *detail)
{
    sw_tier caps = {0, 0, UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};
    for (const sw_tier *tier = detail->tiers; tier < detail->tiers + detail->tier_count; tier++) {
        caps.bodies_per_cell = grid_min(caps.bodies_per_cell, cap_or_none(tier->bodies_per_cell));
        caps.cells_per_body = grid_min(caps.cells_per_body, cap_or_none(tier->cells_per_body));
        caps.pairs_per_body = grid_min(caps.pairs_per_body, cap_or_none(tier->pairs_per_body));
        caps.contacts_per_body =
            grid_min(caps.contacts_per_body, cap_or_none(tier->contacts_per_body));
    }
    return caps;
}

// Converts a cap on the 3 by 3 cells to a number of forward cells. Each forward cell but the
// shape's own stands for the opposite one too. So a cap of 1 is its own cell, 3 adds its row, 5 its
// column, and 9 is all of them.
static uint32_t cells_searched(uint32_t cap)
{
    return cap == 0 || cap >= 2 * GRID_FORWARD_CELLS ? GRID_FORWARD_CELLS : (cap + 1) / 2;
}

// Decides whether each sorted shape takes part in the scan, and how many cells it searches.
static void admit_shapes(const grid_world *world, uint32_t begin, uint32_t end)
{
    const grid_detail *detail = &world->state.scalars.detail;
    const grid_cells *cells = &world->broad.cells;
    sw_tier caps = strictest_caps(detail);
    bool needs_every_tier = (detail->flags & SW_DETAIL_REGION) ||
                            cells_searched(caps.cells_per_body) < GRID_FORWARD_CELLS;
    // A shape's rank is its place in its cell. Below this rank no tier caps it, so its own tier,
    // which is two cache misses away, is not looked up.
    uint32_t safe_ranks = needs_every_tier ? 0 : caps.bodies_per_cell;
    for (uint32_t i = begin; i < end; i++) {
        __builtin_prefetch(
            &world->state.shapes.items[cells->shapes[grid_min(i + PREFETCH, end - 1)]]);
        uint32_t rank = i - cells->starts[cells->keys[i]];
        uint32_t index = rank < safe_ranks ? FULL_DETAIL : quota_of(world, cells->shapes[i])->tier;
        const sw_tier *tier = tier_at(detail, index);
        bool is_admitted = index != LEFT_OUT && rank < cap_or_none(tier->bodies_per_cell);
        world->admitted_min_x.items[i] = is_admitted ? cells->min_x[i] : NAN;
        world->cells_to_search.items[i] =
            (uint8_t)(is_admitted ? cells_searched(tier->cells_per_body) : 0);
    }
}

sw_result grid_detail_assign_tiers(grid_world *world)
{
    const grid_state *state = &world->state;
    if (!grid_detail_is_on(&state->scalars.detail)) {
        return SW_OK;
    }
    uint32_t count = world->broad.cells.small_count;
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, world->quotas, state->bodies.count));
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, world->cells_to_search, state->awake_shapes.count));
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, world->admitted_min_x,
                              (size_t)state->awake_shapes.count + GRID_LANES));
    tier_context tiers = {.world = world};
    for (uint32_t i = 0; i < state->scalars.detail.tier_count; i++) {
        tiers.cosines[i] = swg_rot(swg_clamp(state->scalars.detail.tiers[i].cone, 0, SWG_PI)).c;
    }
    grid_parallel_for(world, assign_tiers_task, state->awake.count, 4 * GRID_CHUNK, &tiers);
    grid_for_ranges(world, admit_shapes, 0, count, 1, 4 * GRID_CHUNK);
    memset(world->admitted_min_x.items + count, 0, GRID_LANES * sizeof(float));
    return SW_OK;
}

// ---- Caps ----

// Scans for one shape, and stops at its body's cap of pairs. Returns how many cells were cut short.
static uint32_t scan_crowded(const grid_world *world, const grid_cells *cells, uint32_t index,
                             uint32_t searched, grid_pair_sink *sink)
{
    sw_aabb box = grid_sorted_box(cells, index);
    uint32_t left = quota_of(world, cells->shapes[index])->pairs;
    uint32_t dropped = 0;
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
    grid_cells cells = world->broad.cells;
    cells.min_x = world->admitted_min_x.items;
    uint32_t crowded = strictest_caps(&world->state.scalars.detail).pairs_per_body == UINT32_MAX
                           ? UINT32_MAX
                           : CROWDED;
    // By the number of cells to search: a bit for each shape that searches that many.
    uint64_t chosen[GRID_FORWARD_CELLS + 1] = {0};
    uint32_t dropped = 0;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t searched = world->cells_to_search.items[i];
        assert(searched <= GRID_FORWARD_CELLS && i - begin < GRID_STRIP);
        const uint32_t *own = &cells.starts[cells.keys[i]];
        if (own[1] - own[0] > crowded && searched) {
            dropped += scan_crowded(world, &cells, i, searched, sink);
        } else {
            chosen[searched] |= UINT64_C(1) << (i - begin);
        }
        dropped += searched ? GRID_FORWARD_CELLS - searched : 1;
    }
    for (uint32_t searched = 1; searched <= GRID_FORWARD_CELLS; searched++) {
        if (chosen[searched]) {
            world->kernels->scan_cells(&cells, begin, chosen[searched], searched, sink);
        }
    }
    return dropped;
}

// Takes one from each count, if both have one.
static bool take_from_both(uint32_t *a, uint32_t *b)
{
    uint32_t both = *a && *b;
    *a -= both;
    *b -= both;
    return both;
}

// A pair's B is always awake. A sleeping A has no caps of its own, but must be in the region.
static bool keeps_pair(const grid_world *world, sw_provider_pair pair)
{
    const grid_state *state = &world->state;
    const grid_shape *found = &state->shapes.items[pair.shape_a];
    uint32_t awake = state->shapes.items[pair.shape_b].body;
    if (found->proxy_type == GRID_PROXY_STATIC || found->body == awake) {
        return true;
    }
    uint32_t *left = &world->quotas.items[awake].pairs;
    if (found->proxy_type == GRID_PROXY_AWAKE) {
        return take_from_both(left, &world->quotas.items[found->body].pairs);
    }
    uint32_t inside =
        !is_outside(&state->scalars.detail, state->bodies.items[found->body].pose.position);
    return take_from_both(left, &inside);
}

void grid_detail_cap_pairs(grid_world *world)
{
    const grid_detail *detail = &world->state.scalars.detail;
    sw_tier caps = strictest_caps(detail);
    // The scan of the cells has applied the region already, but the scans of the trees have not.
    bool any_in_trees = world->broad.large.leaves || world->state.trees[GRID_PROXY_SLEEPING].leaves;
    if (!((detail->flags & SW_DETAIL_REGION) && any_in_trees) &&
        caps.pairs_per_body == UINT32_MAX) {
        return;
    }
    for (uint32_t index = 0; index < world->broad.chunks.count; index++) {
        grid_chunk *chunk = &world->broad.chunks.items[index];
        sw_provider_pair *pairs = world->broad.pairs.items + chunk->first_pair;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < chunk->pair_count; i++) {
            const sw_provider_pair *ahead = &pairs[grid_min(i + PREFETCH, chunk->pair_count - 1)];
            __builtin_prefetch(&world->state.shapes.items[ahead->shape_a]);
            __builtin_prefetch(&world->state.shapes.items[ahead->shape_b]);
            pairs[kept] = pairs[i];
            kept += keeps_pair(world, pairs[i]);
        }
        world->dropped += chunk->pair_count - kept;
        chunk->pair_count = kept;
    }
}

// A contact with a static body is always kept. Otherwise it counts against each body that is awake.
static bool keeps_contact(const grid_world *world, const grid_contact *contact)
{
    const uint32_t both = GRID_CONTACT_DYNAMIC_A | GRID_CONTACT_DYNAMIC_B;
    grid_quota *a = &world->quotas.items[contact->body_a];
    grid_quota *b = &world->quotas.items[contact->body_b];
    if ((contact->flags & (both | GRID_CONTACT_HAS_SLEEPER)) == both) {
        return take_from_both(&a->contacts, &b->contacts);
    }
    uint32_t flags_a = world->state.bodies.items[contact->body_a].flags;
    uint32_t flags_b = world->state.bodies.items[contact->body_b].flags;
    const uint32_t movable = GRID_BODY_DYNAMIC | GRID_BODY_KINEMATIC;
    uint32_t one = 1;
    return !(flags_a & movable) || !(flags_b & movable) ||
           take_from_both(flags_a & GRID_BODY_AWAKE ? &a->contacts : &one,
                          flags_b & GRID_BODY_AWAKE ? &b->contacts : &one);
}

void grid_detail_cap_contacts(grid_world *world)
{
    if (strictest_caps(&world->state.scalars.detail).contacts_per_body == UINT32_MAX) {
        return;
    }
    swi_ids *order = &world->found_order;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < order->count; i++) {
        const grid_contact *ahead =
            &world->found.all.items[order->items[grid_min(i + PREFETCH, order->count - 1)]];
        __builtin_prefetch(&world->quotas.items[ahead->body_a]);
        __builtin_prefetch(&world->quotas.items[ahead->body_b]);
        order->items[kept] = order->items[i];
        grid_contact *contact = &world->found.all.items[order->items[i]];
        bool is_kept = keeps_contact(world, contact);
        contact->flags |= is_kept ? 0U : GRID_CONTACT_REMOVED;
        kept += is_kept;
    }
    world->dropped += order->count - kept;
    order->count = kept;
}
