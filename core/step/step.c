// The one ordered list of a step's stages.
#include "step/step.h"

#include "character/character.h"
#include "contact/drops.h"
#include "contact/pairs.h"
#include "contact/refilter.h"
#include "contact/vetoes.h"
#include "continuous/continuous.h"
#include "force/zones.h"
#include "platform/platform.h"
#include "query/nearby.h"
#include "step/parts.h"
#include "step/restless.h"
#include "step/stages.h"
#include "tilemap/tilemap.h"
#include "trigger/trigger.h"
#include "world/push.h"
#include "world/waypoints.h"

static sw_result prepare(sw_world *world)
{
    SWI_TRY(swi_check_overlaps(world));
    swi_wake_overlapped(world);
    swi_stop_at_targets(world);
    SWI_TRY(swi_characters_before_step(world));
    swi_start_targets(world);
    SWI_TRY(swi_zones_before_step(world));
    if (swi_has_tilemaps(world)) {
        swi_refresh_awake(world);
        SWI_TRY(swi_tilemaps_before_step(world, swi_visit_pieces));
    }
    bool uses_vetoes = swi_uses_vetoes(world);
    if (uses_vetoes) {
        SWI_TRY(swi_vetoes_begin_step(world, world->owner.host->caller_mode));
    }
    SWI_TRY(swi_send_changes(world));
    if (uses_vetoes) {
        SWI_TRY(swi_continuous_foresee(world));
    }
    SWI_TRY(swi_gather_forces(world));

    // Once bodies have moved, lack of memory must not lose their poses or the exits that are owed.
    const sw_allocator *heap = SWI_HEAP(world);
    SWI_TRY(SWI_RESERVE(heap, world->moved, swi_body_count(world)));
    SWI_TRY(SWI_RESERVE(heap, world->scratch, 2 * sizeof(uint64_t) * world->pending_exits.count));
    return SWI_RESERVE_MORE(heap, world->events, world->pending_exits.count);
}

// They were queued in the order in which their pairs began, which differs between providers. Two
// stable sorts put them in order of shape A, and then of shape B.
static void raise_pending_exits(sw_world *world)
{
    const sw_event *exits = world->pending_exits.items;
    uint32_t count = world->pending_exits.count;
    if (count == 0) {
        return;
    }
    uint64_t *order = (uint64_t *)world->scratch.items;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = swi_key(swi_handle_index(exits[i].shape_b.bits), i);
    }
    swi_sort_by_high_half(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] =
            swi_key(swi_handle_index(exits[(uint32_t)order[i]].shape_a.bits), (uint32_t)order[i]);
    }
    swi_sort_by_high_half(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) {
        SWI_PUSH(world->events, exits[(uint32_t)order[i]]);
    }
    world->pending_exits.count = 0;
}

static sw_result check_report(const sw_world *world, const char *name, sw_span span, size_t size)
{
    if (span.count > 0 && (!span.items || span.stride < size || span.stride % sizeof(float) != 0)) {
        return sw_fail(SW_ERR_PROVIDER,
                       "provider %s: step() reported `%s` with %u items at %p and a stride of %u; "
                       "make it with SW_SPAN()",
                       swi_provider_name(world), name, span.count, span.items, span.stride);
    }
    return SW_OK;
}

static sw_result read_pairs(sw_world *world, const sw_provider_report *report)
{
    SWI_TRY(check_report(world, "began", report->began, sizeof(sw_provider_contact)));
    SWI_TRY(check_report(world, "ended", report->ended, sizeof(sw_provider_pair)));
    sw_span velocities = report->began_velocities;
    SWI_TRY(check_report(world, "began_velocities", velocities, sizeof(sw_vec2)));
    if (velocities.count > 0 && velocities.count != report->began.count) {
        return sw_fail(SW_ERR_PROVIDER,
                       "provider %s: step() reported %u `began_velocities` for %u of `began`; give "
                       "one for each, or none",
                       swi_provider_name(world), velocities.count, report->began.count);
    }
    return swi_pairs_take_report(world, report);
}

static sw_result read_bodies(sw_world *world, const sw_provider_report *report)
{
    SWI_TRY(check_report(world, "moved", report->moved, sizeof(sw_provider_motion)));
    return swi_read_motions(world, report->moved);
}

static sw_result raise_events(sw_world *world)
{
    swi_pairs_measure_carried(world);
    SWI_TRY(swi_raise_body_events(world, SW_EVENT_WAKE));
    SWI_TRY(swi_pairs_raise_events(world, swi_character_bodies(world)));
    SWI_TRY(swi_vetoes_raise_events(world));
    SWI_TRY(swi_triggers_after_step(world, swi_character_bodies(world)));
    swi_dirty_clear(world, SWI_SHAPES_FOR_TRIGGERS, NULL);
    SWI_TRY(swi_raise_body_events(world, SW_EVENT_SLEEP));
    SWI_TRY(swi_break_joints(world));
    SWI_TRY(swi_raise_body_events(world, SW_EVENT_OUT_OF_BOUNDS));
    swi_end_drops(world);
    swi_end_separated(world);
    return SW_OK;
}

// After a failure the core has missed part of the provider's report, so the two may disagree. The
// provider gets the whole world again, as after a switch. Pairs that still touch raise no events.
static void resend_world(sw_world *world)
{
    for (uint32_t body = 0; body < swi_body_slot_count(world); body++) {
        if (swi_is_live_body(world, body)) {
            swi_body_recreate(world, body);
            swi_dirty_body_overlaps(world, body);
            swi_dirty_body_bounds(world, body);
        }
    }
    swi_pairs_drop_impacts(world);
}

// Adds the time since `*clock` to `*ms`, and tells the game's profiler that one zone has ended and
// another begun. Any of the three may be NULL.
static void switch_zone(sw_world *world, double *clock, float *ms, const char *ended,
                        const char *begun)
{
    const swi_host *host = world->owner.host;
    double now = swi_now();
    if (ms) {
        *ms += (float)(1000 * (now - *clock));
    }
    *clock = now;
    if (host->zone) {
        swi_float_mode_leave(host->caller_mode);
        if (ended) {
            host->zone(host->context, ended, false);
        }
        if (begun) {
            host->zone(host->context, begun, true);
        }
        (void)swi_float_mode_enter();
    }
}

static sw_result finish(sw_world *world, const sw_provider_report *report, double *clock)
{
    sw_profile *profile = &world->owner.profile;
    world->step++;
    world->moved.count = world->awake.count = world->owner.host->body_events.count = 0;
    raise_pending_exits(world);

    // Pairs come first, while bodies still have the velocities that they met with.
    sw_result result = read_pairs(world, report);
    switch_zone(world, clock, &profile->events_ms, "pairs", "read");
    // The poses are read even after a failure, so that they are not lost.
    sw_result bodies_result = read_bodies(world, report);
    if (result == SW_OK) {
        result = bodies_result;
    }
    swi_reach_targets(world);
    switch_zone(world, clock, &profile->sync_ms, "read", "events");
    if (result == SW_OK) {
        result = swi_characters_after_step(world);
    }
    swi_finish_pushes(world);
    if (result == SW_OK) {
        result = swi_continuous_after_step(world);
    }
    if (result == SW_OK) {
        result = swi_watch_slow_bodies(world);
    }
    if (result == SW_OK) {
        result = raise_events(world);
    }
    swi_waypoints_clear(world);
    swi_vetoes_end_step(world);
    if (result != SW_OK) {
        resend_world(world);
    }
    switch_zone(world, clock, &profile->events_ms, "events", NULL);
    return result;
}

static sw_result step_once(sw_world *world, float dt, bool *stepped)
{
    sw_profile *profile = &world->owner.profile;
    double clock = 0;
    switch_zone(world, &clock, NULL, NULL, "send");
    world->dt = dt;
    sw_result result = prepare(world);
    switch_zone(world, &clock, &profile->sync_ms, "send", result == SW_OK ? "provider" : NULL);
    SWI_TRY(result);

    const swi_host *host = world->owner.host;
    sw_provider_report report = {.struct_size = sizeof report};
    result = world->owner.provider.plugin->table.step(
        world->owner.backend, dt, SW_SPAN(host->forces.items, host->forces.count), &report);
    switch_zone(world, &clock, &profile->provider_ms, "provider", result == SW_OK ? "pairs" : NULL);
    SWI_TRY(swi_slot_result(world, "step", result));

    // The parts of a long step share one list of events.
    if (!*stepped) {
        world->events.count = 0;
    }
    *stepped = true;
    return finish(world, &report, &clock);
}

// Turns the fractions of one part into those of the whole step. The first `done` events that have
// one are of earlier parts; an index would not do, since exits may be put in front. Returns how
// many there are now.
static uint32_t rescale_fractions(sw_world *world, uint32_t done, uint32_t part, uint32_t parts)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->events.count; i++) {
        sw_event *event = &world->events.items[i];
        if ((event->kind & (SW_EVENT_TRIGGER_ENTER | SW_EVENT_VETO)) && count++ >= done) {
            event->fraction = ((float)part + event->fraction) / (float)parts;
        }
    }
    return count;
}

static sw_result step_in_parts(sw_world *world, float dt, uint32_t parts, bool *stepped)
{
    SWI_TRY(swi_parts_begin(world));
    uint32_t rescaled = 0;
    for (uint32_t part = 0; part < parts; part++) {
        SWI_TRY(swi_parts_push(world, part, parts));
        SWI_TRY(step_once(world, dt / (float)parts, stepped));
        rescaled = rescale_fractions(world, rescaled, part, parts);
        SWI_TRY(swi_parts_merge(world));
    }
    swi_parts_end(world);
    return SW_OK;
}

sw_result swi_step(sw_world *world, float dt, bool *stepped)
{
    sw_profile *profile = &world->owner.profile;
    profile->sync_ms = profile->provider_ms = profile->events_ms = 0;
    assert(world->owner.phase == SWI_IDLE && dt > 0);
    *stepped = false;
    world->owner.phase = SWI_STEPPING;
    uint32_t parts = swi_part_count(dt);
    sw_result result =
        parts == 1 ? step_once(world, dt, stepped) : step_in_parts(world, dt, parts, stepped);
    if (result != SW_OK) {
        swi_vetoes_end_step(world);
    }
    swi_vetoes_end_replay(world);
    world->owner.phase = SWI_IDLE;
    return result;
}
