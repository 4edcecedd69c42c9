// The first stage of a pass: brings the triggers' proxies and timers up to date.
#include "trigger/state.h"

#include "query/index.h"
#include "world/piece.h"
#include "world/waypoints.h"

#include <stdlib.h>

// Of the step. A timer with less than this left is due: rounding that leaves a wait slightly long
// must not delay the sample by a whole step.
#define TIMER_TOLERANCE 0.01f

sw_aabb swi_swept_bounds(const sw_world *world, uint32_t piece)
{
    sw_primitive primitive;
    swi_piece_primitive(world, piece, &primitive);
    uint32_t body = swi_piece_at(world, piece)->body;
    sw_pose now = swi_body_pose(world, body);
    sw_pose before = swi_previous_pose(world, body);
    const sw_aabb end = swg_bounds(&primitive, now);
    sw_aabb box = swg_aabb_union(end, swg_aabb_shift(end, swg_sub(before.position, now.position)));
    for (float time = 0; (time = swi_next_waypoint_time(world, body, time)) < 1;) {
        sw_vec2 shift = swg_sub(swi_position_at(world, body, time), now.position);
        box = swg_aabb_union(box, swg_aabb_shift(end, shift));
    }
    if (!swg_rot_equal(before.rotation, now.rotation)) {
        box = swg_aabb_union(box, swg_bounds(&primitive, before));
    }
    return swi_pad_for_rounding(world, box, now.position);
}

// ---- Timers ----

static int compare_timer(const void *shape, const void *timer)
{
    uint32_t wanted = *(const uint32_t *)shape, found = ((const swi_timer *)timer)->shape;
    return (wanted > found) - (wanted < found);
}

// NULL if the shape has none.
static swi_timer *find_timer(const swi_triggers *state, uint32_t shape)
{
    size_t count = state->timers.count;
    return count ? bsearch(&shape, state->timers.items, count, sizeof(swi_timer), compare_timer)
                 : NULL;
}

bool swi_trigger_is_due(const sw_world *world, uint32_t trigger)
{
    if (swi_shape_at(world, trigger)->trigger_interval <= 0) {
        return true;
    }
    const swi_timer *timer = find_timer(world->triggers, trigger);
    return timer && timer->is_due;
}

// The first sample is in the step after the trigger appears.
static swi_timer new_timer(const sw_world *world, uint32_t shape)
{
    return (swi_timer){.shape = shape, .wait = world->dt};
}

static sw_result start_timer(sw_world *world, uint32_t shape)
{
    swi_triggers *state = world->triggers;
    if (swi_shape_at(world, shape)->trigger_interval <= 0) {
        return SW_OK;
    }
    swi_timer *timer = find_timer(state, shape);
    if (timer) {
        *timer = timer->is_stopped ? new_timer(world, shape) : *timer;
        return SW_OK;
    }
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), state->starting, 2 * ((size_t)state->starting.count + 1)));
    SWI_PUSH(state->starting, shape);
    return SW_OK;
}

// Merges `starting` into the sorted timers from the back, so each old timer moves only once.
static sw_result add_starting_timers(sw_world *world)
{
    swi_triggers *state = world->triggers;
    uint64_t *shapes = state->starting.items;
    uint32_t left = state->starting.count;
    if (left == 0) {
        return SW_OK;
    }
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), state->timers, left));
    swi_sort_keys(shapes, shapes + left, left);
    swi_timer *timers = state->timers.items;
    uint32_t old = state->timers.count;
    state->timers.count += left;
    while (left > 0) {
        swi_timer *place = &timers[old + left - 1];
        bool old_is_later = old > 0 && timers[old - 1].shape > shapes[left - 1];
        *place = old_is_later ? timers[--old] : new_timer(world, (uint32_t)shapes[--left]);
    }
    return SW_OK;
}

static void stop_timer(swi_triggers *state, uint32_t shape)
{
    swi_timer *timer = find_timer(state, shape);
    if (timer) {
        timer->is_stopped = true;
    }
}

// ---- Proxies ----

static void remove_proxies(swi_triggers *state, uint32_t body)
{
    swi_trigger_body *record = &state->bodies.items[body];
    for (uint32_t id; (id = record->first_proxy) != SWI_NONE;) {
        swi_proxy *proxy = &state->proxies.items[id];
        assert(proxy->body == body);
        swi_forest_remove(&state->forest, id);
        record->first_proxy = proxy->next;
        proxy->piece = proxy->body = SWI_NONE;
        swi_free_id(&state->proxy_ids, id, &proxy->next, NULL);
    }
    state->trigger_map_count -= record->has_trigger_kinds;
    record->has_trigger_kinds = false;
    record->epoch = 0;
}

void swi_proxies_forget(sw_world *world, uint32_t body, uint32_t shape)
{
    swi_triggers *state = world->triggers;
    remove_proxies(state, body);
    uint32_t triggers_removed = 0;
    if (shape != SWI_NONE) {
        triggers_removed = swi_is_trigger(world, shape);
        stop_timer(state, shape);
    } else {
        SWI_EACH_SHAPE (world, body, each) {
            triggers_removed += swi_is_trigger(world, each);
            stop_timer(state, each);
        }
    }
    state->epoch += triggers_removed >= swi_trigger_count(world);
}

static void place_proxy(sw_world *world, uint32_t index)
{
    swi_triggers *state = world->triggers;
    const swi_proxy *proxy = &state->proxies.items[index];
    swi_forest_put(&state->forest,
                   swi_is_static(world, proxy->body) ? SWI_TREE_STATIC : SWI_TREE_MOVABLE, index,
                   swi_swept_bounds(world, proxy->piece));
    SWI_PUSH(state->active_proxies, index);
}

static sw_result add_proxy(sw_world *world, uint32_t body, uint32_t piece)
{
    swi_triggers *state = world->triggers;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), state->proxies, (size_t)state->proxy_ids.live + 1));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), state->active_proxies, state->proxies.capacity));
    SWI_TRY(swi_forest_reserve(SWI_HEAP(world), &state->forest, state->proxies.capacity));
    uint32_t id = SWI_TAKE_ID(state->proxy_ids, state->proxies, next);
    state->proxies.items[id] = (swi_proxy){piece, body, state->bodies.items[body].first_proxy};
    state->bodies.items[body].first_proxy = id;
    place_proxy(world, id);
    return SW_OK;
}

// Replaces the body's proxies, and starts the timers that it lacks.
static sw_result rebuild_body(sw_world *world, uint32_t body)
{
    swi_triggers *state = world->triggers;
    bool has_trigger_kind = false;

    remove_proxies(state, body);
    SWI_EACH_SHAPE (world, body, shape) {
        if (!swi_is_trigger(world, shape)) {
            continue;
        }
        SWI_TRY(start_timer(world, shape));
        if (swi_is_tile_kind(world, shape)) {
            has_trigger_kind = true;
            continue;
        }
        SWI_EACH_PIECE (world, shape, piece) {
            if (swi_piece_at(world, piece)->flags & SWI_PIECE_QUERIED) {
                SWI_TRY(add_proxy(world, body, piece));
            }
        }
    }
    state->bodies.items[body].has_trigger_kinds = has_trigger_kind;
    state->trigger_map_count += has_trigger_kind;
    return SW_OK;
}

// Makes the shape's body dirty in this pass.
static sw_result mark_dirty(sw_world *world, uint32_t shape)
{
    swi_triggers *state = world->triggers;
    uint32_t body = swi_shape_at(world, shape)->body;
    if (!swi_is_live_shape(world, shape) || !swi_is_enabled(world, body)) {
        return SW_OK;
    }
    swi_trigger_body *record = &state->bodies.items[body];
    bool is_trigger_kind = swi_is_trigger(world, shape) && swi_is_tile_kind(world, shape);
    if (swi_is_dirty_in_pass(state, body)) {
        record->has_dirty_kinds |= is_trigger_kind;
        return SW_OK;
    }
    SWI_TRY(SWI_APPEND(SWI_HEAP(world), state->dirty_bodies, body));
    record->dirty_pass = state->pass;
    record->has_dirty_kinds = is_trigger_kind;
    return rebuild_body(world, body);
}

static sw_result run_timers(sw_world *world)
{
    swi_triggers *state = world->triggers;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->timers.count; i++) {
        swi_timer timer = state->timers.items[i];
        float interval = swi_shape_at(world, timer.shape)->trigger_interval;
        // The interval may have been shortened since the wait began.
        timer.wait = swg_min(timer.wait, interval) - world->dt;
        timer.is_due = timer.wait <= TIMER_TOLERANCE * world->dt;
        timer.wait = timer.is_due ? swg_max(timer.wait + interval, 0) : timer.wait;
        state->timers.items[kept] = timer;
        kept += interval > 0 && !timer.is_stopped;
    }
    state->timers.count = kept;
    for (uint32_t i = 0; i < state->timers.count; i++) {
        if (state->timers.items[i].is_due) {
            SWI_TRY(mark_dirty(world, state->timers.items[i].shape));
        }
    }
    return SW_OK;
}

// For the bodies that moved and are not dirty. It walks whichever is shorter: the proxies, or the
// list of those bodies.
static void move_proxies(sw_world *world)
{
    swi_triggers *state = world->triggers;
    if (state->proxies.count < world->moved.count) {
        for (uint32_t i = 0; i < state->proxies.count; i++) {
            uint32_t body = state->proxies.items[i].body;
            if (body != SWI_NONE && swi_has_moved(world, body) &&
                !swi_is_dirty_in_pass(state, body)) {
                place_proxy(world, i);
            }
        }
        return;
    }
    for (uint32_t i = 0; i < world->moved.count; i++) {
        uint32_t body = swi_handle_index(world->moved.items[i].body.bits);
        uint32_t id =
            swi_is_dirty_in_pass(state, body) ? SWI_NONE : state->bodies.items[body].first_proxy;
        for (; id != SWI_NONE; id = state->proxies.items[id].next) {
            place_proxy(world, id);
        }
    }
}

sw_result swi_proxies_update(sw_world *world)
{
    swi_triggers *state = world->triggers;
    state->dirty_bodies.count = state->active_proxies.count = state->starting.count = 0;
    if (state->is_current) {
        const swi_ids *shapes = swi_dirty_ids(world, SWI_SHAPES_FOR_TRIGGERS);
        for (uint32_t i = 0; i < shapes->count; i++) {
            SWI_TRY(mark_dirty(world, shapes->items[i]));
        }
    } else {
        for (uint32_t shape = 0; shape < swi_shape_slot_count(world); shape++) {
            SWI_TRY(mark_dirty(world, shape));
        }
    }
    SWI_TRY(add_starting_timers(world));
    SWI_TRY(run_timers(world));
    move_proxies(world);
    swi_forest_commit(&state->forest);
    return SW_OK;
}
