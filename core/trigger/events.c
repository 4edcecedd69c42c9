// Runs a pass, and its last stage: turns what was found into events. Also ends overlaps between
// steps, when their shapes go.
#include "trigger/state.h"

#include "world/shape.h"

#include <string.h>

// What happened to an overlap, in the order of the events. Each item of `order` is one of these
// above an overlap's key, so a single sort orders them all. A second puts those that crossed or
// entered in order of time.
typedef enum change {
    FORCED_EXIT, ///< A change to the world ended it. These come first among the step's events.
    EXITED,
    CROSSED, ///< It began and ended within the step.
    ENTERED,
    STAYED,
    UNCHANGED
} change;

static void queue(swi_triggers *state, change what, uint64_t key)
{
    assert(key >> SWI_KEY_BITS == 0);
    SWI_PUSH(state->order, (uint64_t)what << SWI_KEY_BITS | key);
}

static void sort_queue(swi_triggers *state)
{
    assert(2 * (size_t)state->order.count <= state->order.capacity);
    if (state->order.count > 1) {
        swi_sort_keys(state->order.items, state->order.items + state->order.count,
                      state->order.count);
    }
}

static uint32_t queued_index(const swi_triggers *state, uint32_t at)
{
    return swi_map_get(&state->by_key,
                       state->order.items[at] & ((UINT64_C(1) << SWI_KEY_BITS) - 1));
}

// Removes the overlap, and returns its exit event.
static sw_event end_overlap(sw_world *world, uint32_t index)
{
    sw_event event =
        swi_overlap_event(world, SW_EVENT_TRIGGER_EXIT, &world->triggers->overlaps.items[index]);
    swi_overlap_remove(world->triggers, index);
    return event;
}

// ---- Deciding what changed ----

// Whether the rules let the trigger see any shape that could keep this overlap going.
static bool is_allowed(const sw_world *world, const swi_overlap *overlap)
{
    uint32_t trigger = swi_overlap_trigger(overlap);
    if (swi_overlap_is_by_shape(overlap)) {
        return swi_trigger_sees(world, trigger, overlap->reported.shape);
    }
    SWI_EACH_SHAPE (world, overlap->tie.bodies[1], shape) {
        if (swi_trigger_sees(world, trigger, shape)) {
            return true;
        }
    }
    return false;
}

// For an overlap of which at least one body is active.
static change review(const sw_world *world, swi_overlap *overlap)
{
    const swi_triggers *state = world->triggers;
    if (overlap->found_pass == state->pass) {
        overlap->reported = overlap->found;
        return UNCHANGED;
    }
    // A map may be dirty only for its solid cells. Then its trigger tiles were not searched.
    uint32_t trigger = swi_overlap_trigger(overlap);
    if (swi_is_tile_kind(world, trigger) && !swi_is_active_in_pass(world, overlap->tie.bodies[1]) &&
        !state->bodies.items[overlap->tie.bodies[0]].has_dirty_kinds) {
        return UNCHANGED;
    }
    uint32_t shape = overlap->reported.shape;
    bool is_forced = shape == SWI_NONE || !swi_trigger_sees(world, trigger, shape);
    // Between samples, only a change of rules ends an overlap.
    if (!swi_trigger_is_due(world, trigger)) {
        return is_forced && !is_allowed(world, overlap) ? FORCED_EXIT : UNCHANGED;
    }
    return is_forced ? FORCED_EXIT : EXITED;
}

static void queue_stays_of(const sw_world *world, uint32_t body)
{
    swi_triggers *state = world->triggers;
    SWI_EACH_OVERLAP (state, body, index) {
        swi_overlap *overlap = &state->overlaps.items[index];
        bool is_ending = overlap->reviewed_pass == state->pass && !overlap->is_inside;
        if (!is_ending && overlap->stay_pass != state->pass &&
            swi_trigger_is_due(world, swi_overlap_trigger(overlap)) &&
            swi_stay_wanted(world, SW_EVENT_TRIGGER_STAY, overlap->tie.bodies[0],
                            overlap->tie.bodies[1])) {
            overlap->stay_pass = state->pass;
            queue(state, STAYED, overlap->key);
        }
    }
}

// Every awake body counts as moved, so it is in `to_review`. A character that stands still is not.
static void queue_stays(const sw_world *world, sw_span characters)
{
    swi_triggers *state = world->triggers;
    for (uint32_t i = 0; i < state->to_review.count; i++) {
        uint32_t body = state->to_review.items[i];
        if (swi_has_moved(world, body) && swi_is_awake(world, body)) {
            queue_stays_of(world, body);
        }
    }
    for (uint32_t i = 0; i < characters.count; i++) {
        queue_stays_of(world, *SW_AT(uint32_t, characters, i));
    }
}

// Fills and sorts `order`. Returns how many of the changes are FORCED_EXIT.
static uint32_t queue_changes(const sw_world *world, sw_span characters)
{
    swi_triggers *state = world->triggers;
    uint32_t forced = 0;
    state->order.count = 0;
    for (uint32_t i = 0; i < state->to_review.count; i++) {
        uint32_t body = state->to_review.items[i];
        SWI_EACH_OVERLAP (state, body, index) {
            swi_overlap *overlap = &state->overlaps.items[index];
            if (overlap->reviewed_pass == state->pass) {
                continue;
            }
            change what = review(world, overlap);
            overlap->reviewed_pass = state->pass;
            overlap->is_inside = what == UNCHANGED;
            if (what != UNCHANGED) {
                queue(state, what, overlap->key);
                forced += what == FORCED_EXIT;
            }
        }
    }
    for (uint32_t i = 0; i < state->arrivals.count; i++) {
        const swi_overlap *arrival = &state->arrivals.items[i].overlap;
        queue(state, arrival->is_inside ? ENTERED : CROSSED, arrival->key);
    }
    if (swi_any_stay_wanted(world, SW_EVENT_TRIGGER_STAY)) {
        queue_stays(world, characters);
    }
    sort_queue(state);
    return forced;
}

// ---- Raising events ----

static void raise_arrival(sw_world *world, swi_overlap *arrival, swg_hit entry)
{
    swi_events *events = &world->events;
    arrival->reported = arrival->found;
    sw_event enter = swi_overlap_event(world, SW_EVENT_TRIGGER_ENTER, arrival);
    enter.fraction = entry.fraction;
    enter.point = entry.point;
    enter.normal = entry.normal;
    SWI_PUSH(*events, enter);
    if (arrival->is_inside) {
        swi_overlap_add(world->triggers, arrival);
    } else {
        SWI_PUSH(*events, swi_overlap_event(world, SW_EVENT_TRIGGER_EXIT, arrival));
        swi_map_remove(&world->triggers->by_key, arrival->key);
    }
}

// They are all of `order` from `first` on, up to the stays. The bits of floats that are not
// negative sort as the floats do, and the sort is stable.
static void raise_arrivals(sw_world *world, uint32_t first)
{
    swi_triggers *state = world->triggers;
    uint64_t *keys = state->order.items + first;
    uint32_t count = state->arrivals.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = queued_index(state, first + i) & ~SWI_ARRIVAL, bits;
        float fraction = fabsf(state->arrivals.items[index].entry.fraction);
        memcpy(&bits, &fraction, sizeof bits);
        keys[i] = swi_key(bits, index);
    }
    swi_sort_by_high_half(keys, state->order.items + state->order.count, count);
    for (uint32_t i = 0; i < count; i++) {
        swi_arrival *arrival = &state->arrivals.items[(uint32_t)keys[i]];
        raise_arrival(world, &arrival->overlap, arrival->entry);
    }
}

// Room is reserved. The `forced` exits go in front of the events that the step has raised so far.
static void raise_events(sw_world *world, uint32_t forced)
{
    swi_triggers *state = world->triggers;
    swi_events *events = &world->events;
    if (forced > 0) {
        memmove(events->items + forced, events->items, events->count * sizeof *events->items);
        events->count += forced;
    }
    for (uint32_t i = 0; i < state->order.count; i++) {
        uint32_t index = queued_index(state, i);
        switch (state->order.items[i] >> SWI_KEY_BITS) {
        case FORCED_EXIT:
            assert(i < forced);
            events->items[i] = end_overlap(world, index);
            break;
        case EXITED:
            SWI_PUSH(*events, end_overlap(world, index));
            break;
        case STAYED:
            SWI_PUSH(*events, swi_overlap_event(world, SW_EVENT_TRIGGER_STAY,
                                                &state->overlaps.items[index]));
            break;
        default:
            raise_arrivals(world, i);
            i += state->arrivals.count - 1;
        }
    }
}

static sw_result run_pass(sw_world *world, sw_span characters)
{
    swi_triggers *state = world->triggers;
    SWI_TRY(swi_proxies_update(world));
    SWI_TRY(swi_triggers_detect(world));
    SWI_TRY(swi_overlaps_reserve(world, state->arrivals.count));
    uint32_t forced = queue_changes(world, characters);
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), world->events,
                             (size_t)state->order.count + state->arrivals.count));
    raise_events(world, forced);
    return SW_OK;
}

sw_result swi_triggers_after_step(sw_world *world, sw_span characters)
{
    if (swi_trigger_count(world) == 0) {
        return SW_OK;
    }
    sw_result result = swi_triggers_prepare(world);
    swi_triggers *state = world->triggers;
    if (!state) {
        return result;
    }
    swi_groups_clear(&state->by_shape);
    state->pass += state->pass == UINT32_MAX ? 2 : 1;
    if (result == SW_OK) {
        result = run_pass(world, characters);
    }

    // A pass that fails has raised no event, so its arrivals are forgotten.
    for (uint32_t i = 0; result != SW_OK && i < state->arrivals.count; i++) {
        swi_map_remove(&state->by_key, state->arrivals.items[i].overlap.key);
    }
    state->arrivals.count = 0;
    state->is_current = result == SW_OK;
    return result;
}

// ---- Between steps ----

static bool has_record(const sw_world *world, uint32_t body)
{
    return world->triggers && body < world->triggers->bodies.count;
}

uint32_t swi_triggers_exit_count(const sw_world *world, uint32_t body)
{
    uint32_t count = 0;
    if (has_record(world, body)) {
        SWI_EACH_OVERLAP (world->triggers, body, index) {
            count++;
        }
    }
    return count;
}

// As with touches, a body's overlaps are grouped by its shapes when it first loses one, which
// serves until the next pass. A shape's group holds their keys. This key holds the number of them
// all.
static uint64_t body_key(uint32_t body)
{
    return swi_key(1, body);
}

sw_result swi_triggers_prepare_to_forget(sw_world *world, uint32_t body, uint32_t *most_exits)
{
    swi_triggers *state = world->triggers;
    *most_exits = 0;
    if (!has_record(world, body) || state->bodies.items[body].first_overlap == SWI_NONE) {
        return SW_OK;
    }
    const swi_group_item *known = swi_group_first(&state->by_shape, body_key(body));
    *most_exits = known ? (uint32_t)known->value : swi_triggers_exit_count(world, body);
    if (known) {
        return SW_OK;
    }
    SWI_TRY(swi_groups_reserve(SWI_HEAP(world), &state->by_shape, (size_t)*most_exits + 1));
    SWI_EACH_OVERLAP (state, body, index) {
        const swi_overlap *overlap = &state->overlaps.items[index];
        uint32_t shape =
            overlap->tie.bodies[0] == body ? swi_overlap_trigger(overlap) : overlap->reported.shape;
        swi_groups_add(&state->by_shape, shape, overlap->key);
    }
    swi_groups_add(&state->by_shape, body_key(body), *most_exits);
    return SW_OK;
}

// Another shape of the body, or SWI_NONE.
static uint32_t sibling_of(const sw_world *world, uint32_t shape)
{
    uint32_t previous = swi_shape_at(world, shape)->link.previous;
    return previous == shape ? SWI_NONE : previous;
}

// Whether the overlap ends when `shape` goes. If the body's other shapes may still be inside, it
// lasts until the next pass decides, and keeps what its exit event would need of this shape.
static bool ends_with(const sw_world *world, swi_overlap *overlap, uint32_t body, uint32_t shape)
{
    if (overlap->tie.bodies[0] == body) {
        return swi_overlap_trigger(overlap) == shape;
    }
    if (swi_overlap_is_by_shape(overlap)) {
        return overlap->reported.shape == shape;
    }
    if (overlap->reported.shape == shape) {
        overlap->reported.shape = SWI_NONE;
        overlap->lost_shape = SW_PORTABLE(swi_shape_id(world, shape));
        overlap->lost_data = swi_shape_at(world, shape)->user_data;
    }
    return sibling_of(world, shape) == SWI_NONE;
}

static void queue_forced_exits(const sw_world *world, uint32_t body, uint32_t shape)
{
    swi_triggers *state = world->triggers;
    state->order.count = 0;
    if (shape == SWI_NONE || sibling_of(world, shape) == SWI_NONE) {
        SWI_EACH_OVERLAP (state, body, index) {
            swi_overlap *overlap = &state->overlaps.items[index];
            if (shape == SWI_NONE || ends_with(world, overlap, body, shape)) {
                queue(state, FORCED_EXIT, overlap->key);
            }
        }
        return;
    }
    for (const swi_group_item *item = swi_group_first(&state->by_shape, shape); item;
         item = swi_group_next(&state->by_shape, item)) {
        uint32_t index = swi_map_get(&state->by_key, item->value);
        if (index != SWI_NONE && ends_with(world, &state->overlaps.items[index], body, shape)) {
            queue(state, FORCED_EXIT, item->value);
        }
    }
}

void swi_triggers_forget(sw_world *world, uint32_t body, uint32_t shape)
{
    swi_triggers *state = world->triggers;
    if (!has_record(world, body)) {
        // The last trigger may be going.
        if (state) {
            state->epoch++;
        }
        return;
    }
    queue_forced_exits(world, body, shape);
    sort_queue(state);

    for (uint32_t i = 0; i < state->order.count; i++) {
        SWI_PUSH(world->pending_exits, end_overlap(world, queued_index(state, i)));
    }

    swi_proxies_forget(world, body, shape);
    // Have the next pass rebuild the proxies of the body's other shapes.
    if (shape != SWI_NONE && sibling_of(world, shape) != SWI_NONE) {
        swi_dirty_shape_overlaps(world, sibling_of(world, shape));
    }
}
