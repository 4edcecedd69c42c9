// A contact that comes and goes costs more than one that stays: the host is asked about it, and
// raises its events. So a cap saves time only if it keeps the same contacts from step to step.
//
// The last step's contacts therefore have the first claim on their bodies' quotas. Their pairs are
// "held": they go to the narrow phase without being searched for. A body whose quota they use up
// takes no part in the scan of the cells, so the work follows what is kept and not what is dropped.
// New pairs and contacts share what is left, in the order of the cells.
#include "quotas.h"

// Marks a held pair's B in the list of pairs, until grid_detail_cap_pairs().
#define HELD 0x80000000U

enum {
    PREFETCH = 16 ///< How many items ahead to prefetch.
};

static bool is_awake(const grid_detail_scratch *detail, uint32_t shape)
{
    return detail->levels.items[shape] != GRID_LEVEL_NOT_AWAKE;
}

static grid_quota *quota_of(const grid_detail_scratch *detail, uint32_t shape)
{
    assert(is_awake(detail, shape));
    return &detail->quotas.items[detail->holders.items[shape].body];
}

static bool has_room(const grid_quota *quota)
{
    return (quota->pairs != 0) & (quota->contacts != 0);
}

// Takes one from each count, if both have one.
static bool take_from_both(uint32_t *a, uint32_t *b)
{
    uint32_t both = (*a != 0) & (*b != 0);
    *a -= both;
    *b -= both;
    return both;
}

// ---- Held pairs ----

static uint32_t most_held(const grid_caps *caps)
{
    return grid_min(caps->pairs, caps->contacts);
}

// Of two awake shapes, the one that lists their pair. It has the stricter cap, so lists are short.
static uint32_t holder_of(const grid_detail_scratch *detail, uint32_t a, uint32_t b)
{
    uint32_t low = grid_min(a, b);
    uint32_t high = a ^ b ^ low;
    return most_held(grid_caps_of(detail, low)) <= most_held(grid_caps_of(detail, high)) ? low
                                                                                         : high;
}

static bool lists(const grid_detail_scratch *detail, uint32_t holder, uint32_t other)
{
    bool has_list = detail->levels.items[holder] & GRID_LEVEL_HOLDER;
    uint32_t at = has_list ? detail->holders.items[holder].first_held : SW_NO_ID;
    while (at != SW_NO_ID && detail->held.items[at].other != other) {
        at = detail->held.items[at].next;
    }
    return at != SW_NO_ID;
}

static bool is_held(const grid_detail_scratch *detail, uint32_t a, uint32_t b)
{
    uint32_t holder = holder_of(detail, a, b);
    return lists(detail, holder, a ^ b ^ holder);
}

// Takes a pair and a contact from the shape's quota. If that is the last, its body's other shapes
// are still scanned, but get nothing.
static void spend(const grid_detail_scratch *detail, uint32_t shape, grid_quota *quota)
{
    *quota = (grid_quota){quota->pairs - 1, quota->contacts - 1};
    detail->levels.items[shape] |= has_room(quota) ? 0 : GRID_LEVEL_SATURATED;
}

// An id may have gone to a new shape since the contact was made. That only wastes a place for a
// step, since any two awake shapes may be collided.
static void hold(grid_detail_scratch *detail, uint32_t a, uint32_t b)
{
    // GRID_LEVEL_NOT_AWAKE has these flags too.
    if ((detail->levels.items[a] | detail->levels.items[b]) & GRID_LEVEL_UNSCANNED) {
        return;
    }
    uint32_t holder = holder_of(detail, a, b);
    uint32_t other = a ^ b ^ holder;
    grid_quota *own = quota_of(detail, holder);
    grid_quota *others = quota_of(detail, other);
    // Only a forged snapshot has two contacts for one pair.
    if (most_held(grid_caps_of(detail, holder)) == GRID_NO_CAP || own == others || !has_room(own) ||
        !has_room(others) || lists(detail, holder, other)) {
        return;
    }
    spend(detail, holder, own);
    spend(detail, other, others);
    detail->levels.items[holder] |= GRID_LEVEL_HOLDER;
    SWI_PUSH(detail->held, (grid_held_pair){other, detail->holders.items[holder].first_held});
    detail->holders.items[holder].first_held = detail->held.count - 1;
}

static void hold_last_contacts(grid_world *world)
{
    const grid_state *state = &world->state;
    const grid_contact *live = state->live.all.items;
    const swi_ids order = state->live_order;
    // A local copy, so that the compiler knows that storing a level changes no pointer.
    grid_detail_scratch detail = world->detail;
    for (uint32_t i = 0; i < order.count; i++) {
        if (i + 2 * PREFETCH < order.count) {
            const grid_contact *ahead = &live[order.items[i + PREFETCH]];
            __builtin_prefetch(&live[order.items[i + 2 * PREFETCH]]);
            __builtin_prefetch(
                &detail.holders.items[grid_min(ahead->shape_a, state->shapes.count)]);
            __builtin_prefetch(
                &detail.holders.items[grid_min(ahead->shape_b, state->shapes.count)]);
            __builtin_prefetch(&detail.quotas.items[grid_min(ahead->body_a, state->bodies.count)]);
            __builtin_prefetch(&detail.quotas.items[grid_min(ahead->body_b, state->bodies.count)]);
        }
        const grid_contact *contact = &live[order.items[i]];
        if (!(contact->flags & GRID_CONTACT_REMOVED)) {
            hold(&detail, contact->shape_a, contact->shape_b);
        }
    }
    world->detail.held.count = detail.held.count;
}

sw_result grid_start_quotas(grid_world *world)
{
    const grid_state *state = &world->state;
    grid_detail_scratch *detail = &world->detail;
    bool is_capped = most_held(&detail->strictest) != GRID_NO_CAP;
    // The scan of the cells applies the region by itself, but the scans of the trees do not.
    bool any_in_trees = world->broad.large.leaves || state->trees[GRID_PROXY_SLEEPING].leaves;
    detail->has_quotas =
        is_capped || ((state->scalars.detail.flags & SW_DETAIL_REGION) && any_in_trees);
    if (!detail->has_quotas) {
        return SW_OK;
    }
    detail->held.count = 0;
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, detail->quotas, state->bodies.count));
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, detail->holders, state->shapes.count));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, detail->held,
                              grid_scratch_room(world, state->live_order.count)));
    for (uint32_t i = 0; i < state->awake_shapes.count; i++) {
        uint32_t shape = state->awake_shapes.items[i];
        uint32_t body = state->awake_shape_bodies.items[i];
        const grid_caps *caps = grid_caps_of(detail, shape);
        detail->holders.items[shape] = (grid_holder){body, SW_NO_ID};
        detail->quotas.items[body] = (grid_quota){caps->pairs, caps->contacts};
    }
    if (is_capped) {
        hold_last_contacts(world);
    }
    return SW_OK;
}

void grid_add_held_pairs(const grid_world *world, uint32_t begin, uint32_t end,
                         grid_pair_sink *sink)
{
    const grid_detail_scratch *detail = &world->detail;
    // Whether a shape holds a pair is hard to predict, so the lists are followed side by side, in
    // a queue that is kept without a branch.
    struct {
        uint32_t shape, at;
    } queue[GRID_STRIP] = {{0}};
    uint32_t count = 0;
    assert(end - begin <= GRID_STRIP);
    for (uint32_t i = begin; i < end; i++) {
        uint32_t shape = queue[count].shape = world->broad.cells.shapes[i];
        count += (detail->levels.items[shape] & GRID_LEVEL_HOLDER) != 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        queue[i].at = detail->holders.items[queue[i].shape].first_held;
    }
    while (count > 0) {
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++) {
            grid_held_pair pair = detail->held.items[queue[i].at];
            grid_add_pair(sink, queue[i].shape, pair.other | HELD);
            queue[left].shape = queue[i].shape;
            queue[left].at = pair.next;
            left += pair.next != SW_NO_ID;
        }
        count = left;
    }
}

// ---- New pairs ----

// A pair whose contact would be dropped is not worth colliding.
static bool take_pair(grid_quota *a, grid_quota *b)
{
    uint32_t both = (uint32_t)has_room(a) & has_room(b);
    a->pairs -= both;
    b->pairs -= both;
    return both;
}

// Counts what it drops. A pair's B is always awake. A sleeping A has no caps of its own, but must
// be in the region.
static bool keeps_pair(grid_world *world, sw_provider_pair pair)
{
    const grid_state *state = &world->state;
    const grid_detail_scratch *detail = &world->detail;
    grid_quota sleeper = {1, 1};
    grid_quota *a = &sleeper;
    grid_quota *b = quota_of(detail, pair.shape_b);
    if (is_awake(detail, pair.shape_a)) {
        a = quota_of(detail, pair.shape_a);
        if (a == b || is_held(detail, pair.shape_a, pair.shape_b)) {
            return false;
        }
    } else {
        const grid_shape *shape = &state->shapes.items[pair.shape_a];
        if (shape->proxy_type == GRID_PROXY_STATIC) {
            return true;
        }
        sleeper.pairs = !grid_is_outside(&state->scalars.detail,
                                         state->bodies.items[shape->body].pose.position);
    }
    bool is_kept = take_pair(a, b);
    world->dropped += !is_kept;
    return is_kept;
}

void grid_detail_cap_pairs(grid_world *world)
{
    for (uint32_t index = 0; world->detail.has_quotas && index < world->broad.chunks.count;
         index++) {
        grid_chunk *chunk = &world->broad.chunks.items[index];
        sw_provider_pair *pairs = world->broad.pairs.items + chunk->first_pair;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < chunk->pair_count; i++) {
            sw_provider_pair pair = pairs[i];
            pairs[kept] = (sw_provider_pair){pair.shape_a, pair.shape_b & ~HELD};
            kept += (pair.shape_b & HELD) || keeps_pair(world, pair);
        }
        chunk->pair_count = kept;
    }
}

// ---- New contacts ----

// A contact with a static body is always kept. Otherwise it counts against each body that is awake.
static bool keeps_contact(const grid_world *world, const grid_contact *contact)
{
    const grid_detail_scratch *detail = &world->detail;
    uint32_t a = contact->shape_a;
    uint32_t b = contact->shape_b;
    if (is_awake(detail, a) && is_awake(detail, b)) {
        // A saturated shape has no pairs left but those that are held.
        return ((detail->levels.items[a] | detail->levels.items[b]) & GRID_LEVEL_SATURATED) ||
               is_held(detail, a, b) ||
               take_from_both(&quota_of(detail, a)->contacts, &quota_of(detail, b)->contacts);
    }
    uint32_t awake = is_awake(detail, a) ? a : b;
    uint32_t one = 1;
    return world->state.shapes.items[a ^ b ^ awake].proxy_type == GRID_PROXY_STATIC ||
           take_from_both(&quota_of(detail, awake)->contacts, &one);
}

void grid_detail_cap_contacts(grid_world *world)
{
    if (!world->detail.has_quotas || world->detail.strictest.contacts == GRID_NO_CAP) {
        return;
    }
    swi_ids *order = &world->found_order;
    grid_contact *found = world->found.all.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < order->count; i++) {
        __builtin_prefetch(&found[order->items[grid_min(i + PREFETCH, order->count - 1)]]);
        grid_contact *contact = &found[order->items[i]];
        order->items[kept] = order->items[i];
        if (keeps_contact(world, contact)) {
            kept++;
        } else {
            contact->flags |= GRID_CONTACT_REMOVED;
        }
    }
    world->dropped += order->count - kept;
    order->count = kept;
}
