// The module of triggers: creating, resetting, freeing, storing and validating its state. A save
// and a snapshot hold the same bytes.
#include "trigger/state.h"

static const swi_triggers no_triggers = {.epoch = 1};

// Fills all the room, so that most bodies created later have a record already.
static void add_body_records(swi_triggers *state)
{
    while (state->bodies.count < state->bodies.capacity) {
        SWI_PUSH(state->bodies,
                 (swi_trigger_body){.first_overlap = SWI_NONE, .first_proxy = SWI_NONE});
    }
}

sw_result swi_triggers_prepare(sw_world *world)
{
    if (!world->triggers) {
        world->triggers = swi_allocate(SWI_HEAP(world), sizeof *world->triggers);
        if (!world->triggers) {
            return SW_ERR_MEMORY;
        }
        *world->triggers = no_triggers;
    }
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->triggers->bodies, swi_body_capacity(world)));
    add_body_records(world->triggers);
    return SW_OK;
}

static const swi_owned arrays[] = {
    SWI_OWNS_MAP(swi_triggers, by_key),     SWI_OWNS(swi_triggers, overlaps),
    SWI_OWNS(swi_triggers, timers),         SWI_OWNS(swi_triggers, bodies),
    SWI_OWNS(swi_triggers, proxies),        SWI_OWNS(swi_triggers, dirty_bodies),
    SWI_OWNS(swi_triggers, active_proxies), SWI_OWNS(swi_triggers, to_review),
    SWI_OWNS(swi_triggers, starting),       SWI_OWNS(swi_triggers, arrivals),
    SWI_OWNS(swi_triggers, order),          SWI_OWNS_MAP(swi_triggers, by_shape.newest),
    SWI_OWNS(swi_triggers, by_shape.all),   {0}};

static void reset(sw_world *world, sw_world *old)
{
    world->triggers = old->triggers;
    if (world->triggers) {
        swi_triggers empty = no_triggers;
        swi_owned_recycle(arrays, &empty, world->triggers);
        empty.forest = world->triggers->forest;
        swi_forest_clear(&empty.forest);
        add_body_records(&empty);
        *world->triggers = empty;
    }
}

static void release(sw_world *world)
{
    if (world->triggers) {
        swi_owned_free(SWI_HEAP(world), arrays, world->triggers);
        swi_forest_free(SWI_HEAP(world), &world->triggers->forest);
        swi_release(SWI_HEAP(world), world->triggers, sizeof *world->triggers);
    }
}

// ---- What must hold. The reader uses is_overlap_valid() and is_timer_valid() too. ----

static bool is_enabled_trigger(const sw_world *world, uint32_t shape)
{
    return swi_is_live_shape(world, shape) && swi_is_trigger(world, shape) &&
           swi_is_enabled(world, swi_shape_at(world, shape)->body);
}

static bool is_overlap_valid(const sw_world *world, const swi_overlap *overlap)
{
    uint32_t trigger = swi_overlap_trigger(overlap), body = overlap->tie.bodies[1],
             shape = overlap->reported.shape;
    bool by_shape = swi_overlap_is_by_shape(overlap);
    bool has_shape = swi_is_live_shape(world, shape) && swi_shape_at(world, shape)->body == body;
    return is_enabled_trigger(world, trigger) &&
           swi_shape_at(world, trigger)->body == overlap->tie.bodies[0] &&
           swi_is_live_body(world, body) && swi_is_enabled(world, body) &&
           body != overlap->tie.bodies[0] && (has_shape || (shape == SWI_NONE && !by_shape)) &&
           overlap->key == swi_overlap_key(trigger, by_shape, body, shape);
}

static bool is_timer_valid(const sw_world *world, const swi_timer *timers, uint32_t index)
{
    const swi_timer *timer = &timers[index];
    return timer->wait >= 0 && (index == 0 || timers[index - 1].shape < timer->shape) &&
           (timer->is_stopped || is_enabled_trigger(world, timer->shape));
}

static bool is_always_live(const swi_tie *tie)
{
    (void)tie;
    return true;
}

// How many proxies the body must have; SWI_NONE if the next pass will rebuild them anyway.
static uint32_t expected_proxy_count(const sw_world *world, const swi_triggers *state,
                                     uint32_t body)
{
    if (!swi_is_live_body(world, body) || !swi_is_enabled(world, body)) {
        return 0;
    }
    uint32_t count = 0;
    SWI_EACH_SHAPE (world, body, shape) {
        if (!state->is_current || swi_is_dirty(world, SWI_SHAPES_FOR_TRIGGERS, shape)) {
            return SWI_NONE;
        }
        if (swi_is_trigger(world, shape) && !swi_is_tile_kind(world, shape)) {
            SWI_EACH_PIECE (world, shape, piece) {
                count += (swi_piece_at(world, piece)->flags & SWI_PIECE_QUERIED) != 0;
            }
        }
    }
    return count;
}

static bool is_trigger_piece_of(const sw_world *world, uint32_t id, uint32_t body)
{
    const swi_piece *piece = id < swi_piece_slot_count(world) ? swi_piece_at(world, id) : NULL;
    return piece && (piece->flags & SWI_ALIVE) && piece->body == body &&
           swi_is_trigger(world, piece->shape);
}

static sw_result validate_proxies(const sw_world *world, const swi_triggers *state)
{
    // Removing a proxy between steps leaves the forest for the next pass to commit.
    bool is_committed = state->is_current && !state->forest.first_dirty;
    if (is_committed) {
        SWI_TRY(swi_forest_validate(&state->forest));
    }
    const swi_proxy *proxies = state->proxies.items;
    uint32_t live = state->proxy_ids.live, spare = state->proxy_ids.free, maps = 0;
    SWI_VALIDATE(0, live + spare == state->proxies.count);
    for (uint32_t body = 0; body < state->bodies.count; body++) {
        uint32_t had = live, expected = expected_proxy_count(world, state, body);
        for (uint32_t id = state->bodies.items[body].first_proxy; id != SWI_NONE;
             id = proxies[id].next) {
            SWI_VALIDATE(id, id < state->proxies.count && live-- > 0 && proxies[id].body == body);
            // Until it is rebuilt, a proxy may name a piece that went when its shape's geometry
            // changed.
            SWI_VALIDATE(id, expected == SWI_NONE ||
                                 is_trigger_piece_of(world, proxies[id].piece, body));
            sw_aabb box;
            SWI_VALIDATE(id,
                         !is_committed || swi_forest_find(&state->forest, id, &box) != SWI_NONE);
        }
        SWI_VALIDATE(body, expected == SWI_NONE || had - live == expected);
        maps += state->bodies.items[body].has_trigger_kinds;
    }
    for (uint32_t id = swi_first_free_id(&state->proxy_ids); id != SWI_NONE;
         id = proxies[id].next) {
        SWI_VALIDATE(id, id < state->proxies.count && spare-- > 0 && proxies[id].piece == SWI_NONE);
    }
    SWI_VALIDATE(0, live == 0 && spare == 0 && maps == state->trigger_map_count);
    return SW_OK;
}

static sw_result validate_triggers(const sw_world *world)
{
    const swi_triggers *state = world->triggers ? world->triggers : &no_triggers;
    uint32_t count = state->overlaps.count;

    for (uint32_t i = 0; i < count; i++) {
        SWI_VALIDATE(i, is_overlap_valid(world, &state->overlaps.items[i]));
        SWI_VALIDATE(i, swi_map_get(&state->by_key, state->overlaps.items[i].key) == i);
    }
    SWI_VALIDATE(0, state->by_key.count == count && state->arrivals.count == 0);
    SWI_VALIDATE(0, state->order.capacity >= 2 * (size_t)count);
    SWI_VALIDATE(0, swi_ties_are_valid(swi_overlap_ties(state), is_always_live, 2 * (size_t)count));
    for (uint32_t i = 0; i < state->timers.count; i++) {
        SWI_VALIDATE(i, is_timer_valid(world, state->timers.items, i));
    }
    return validate_proxies(world, state);
}

// ---- Writing and reading ----

// The least that each takes.
enum {
    OVERLAP_BYTES = 24,
    TIMER_BYTES = 8
};

static void write_timers(const swi_triggers *state, swi_writer *writer)
{
    uint32_t running = 0;
    for (uint32_t i = 0; i < state->timers.count; i++) {
        running += !state->timers.items[i].is_stopped;
    }
    swi_put_u32(writer, running);
    for (uint32_t i = 0; i < state->timers.count; i++) {
        if (!state->timers.items[i].is_stopped) {
            swi_put_u32(writer, state->timers.items[i].shape);
            swi_put_f32(writer, state->timers.items[i].wait);
        }
    }
}

static void write_triggers(const sw_world *world, swi_writer *writer, bool exact)
{
    (void)exact;

    const swi_triggers *state = world->triggers ? world->triggers : &no_triggers;
    swi_put_u32(writer, state->overlaps.count);
    for (uint32_t i = 0; i < state->overlaps.count; i++) {
        const swi_overlap *overlap = &state->overlaps.items[i];
        swi_put_u32(writer, swi_overlap_trigger(overlap));
        swi_put_u32(writer, swi_overlap_is_by_shape(overlap));
        swi_put_u32(writer, overlap->tie.bodies[1]);
        swi_put_words(writer, &overlap->reported, sizeof overlap->reported);
        if (overlap->reported.shape == SWI_NONE) {
            swi_put_u64(writer, overlap->lost_shape);
            swi_put_u64(writer, overlap->lost_data);
        }
    }
    write_timers(state, writer);
}

static void read_overlap(sw_world *world, swi_reader *reader)
{
    swi_overlap overlap = {0};
    uint32_t trigger = swi_get_u32(reader);
    uint32_t by_shape = swi_get_u32(reader);
    uint32_t body = overlap.tie.bodies[1] = swi_get_u32(reader);
    swi_get_words(reader, &overlap.reported, sizeof overlap.reported);
    if (overlap.reported.shape == SWI_NONE) {
        overlap.lost_shape = SW_PORTABLE((sw_shape_id){swi_get_u64(reader)});
        overlap.lost_data = swi_get_u64(reader);
    }
    if (!swi_expect(reader, by_shape <= 1 && swi_is_live_shape(world, trigger))) {
        return;
    }
    overlap.key = swi_overlap_key(trigger, by_shape, body, overlap.reported.shape);
    overlap.tie.bodies[0] = swi_shape_at(world, trigger)->body;
    if (swi_expect(reader, is_overlap_valid(world, &overlap) &&
                               swi_map_get(&world->triggers->by_key, overlap.key) == SWI_NONE)) {
        swi_overlap_add(world->triggers, &overlap);
    }
}

static sw_result read_triggers(sw_world *world, swi_reader *reader, bool exact)
{
    (void)exact;
    uint32_t count = swi_get_count(reader, OVERLAP_BYTES);
    if (count > 0) {
        SWI_TRY(swi_triggers_prepare(world));
        SWI_TRY(swi_overlaps_reserve(world, count));
    }
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        read_overlap(world, reader);
    }
    count = swi_get_count(reader, TIMER_BYTES);
    if (count > 0) {
        SWI_TRY(swi_triggers_prepare(world));
        SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->triggers->timers, count));
    }
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        swi_timer timer = {.shape = swi_get_u32(reader)};
        timer.wait = swi_get_f32(reader);
        SWI_PUSH(world->triggers->timers, timer);
        swi_expect(reader, is_timer_valid(world, world->triggers->timers.items, i));
    }
    return swi_reader_result(reader, "the triggers");
}

// Only the proxies' boxes are in world space, and the next pass makes them again.
static void shift(sw_world *world, sw_vec2 offset)
{
    (void)offset;
    if (world->triggers) {
        world->triggers->is_current = false;
    }
}

const swi_module swi_triggers_module = {.reset = reset,
                                        .free = release,
                                        .write = write_triggers,
                                        .read = read_triggers,
                                        .validate = validate_triggers,
                                        .shift = shift};
