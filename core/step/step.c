// The one ordered list of a step's stages.
#include "step/step.h"

#include "character/character.h"
#include "character/table.h"
#include "contact/one_way.h"
#include "contact/pairs.h"
#include "contact/refilter.h"
#include "platform/platform.h"
#include "query/nearby.h"
#include "step/parts.h"
#include "step/stages.h"
#include "tilemap/tilemap.h"
#include "trigger/trigger.h"
#include "world/body.h"

static sw_result prepare(sw_world *world)
{
    SWI_TRY(swi_check_overlaps(world));
    swi_wake_overlapped(world);
    swi_stop_arrived(world);
    SWI_TRY(swi_characters_before_step(world));
    swi_start_targets(world);
    if (world->tilemaps) {
        swi_refresh_awake(world);
        SWI_TRY(swi_tilemaps_before_step(world, swi_visit_pieces));
    }
    SWI_TRY(swi_send_changes(world));
    SWI_TRY(swi_gather_forces(world));

    // Once bodies have moved, lack of memory must not lose their poses or the exits that are owed.
    const sw_allocator *heap = SWI_HEAP(world);
    SWI_TRY(SWI_RESERVE(heap, world->moved, world->body_pool.live));
    SWI_TRY(SWI_RESERVE(heap, world->scratch, 2 * sizeof(uint64_t) * world->early_events.count));
    return SWI_RESERVE_MORE(heap, world->events, world->early_events.count);
}

// Sorted, since the order in which pairs began is each provider's own.
static void raise_early_events(sw_world *world)
{
    const sw_event *early = world->early_events.items;
    uint32_t count = world->early_events.count;
    if (count == 0) {
        return;
    }
    uint64_t *order = (uint64_t *)world->scratch.items;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = swi_key(swi_handle_index(early[i].shape_b.bits), i);
    }
    swi_sort_by_high_half(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] =
            swi_key(swi_handle_index(early[(uint32_t)order[i]].shape_a.bits), (uint32_t)order[i]);
    }
    swi_sort_by_high_half(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) {
        world->events.items[world->events.count++] = early[(uint32_t)order[i]];
    }
    world->early_events.count = 0;
}

static sw_result check_report(const sw_world *world, const char *name, sw_span span, size_t size)
{
    if (span.count > 0 && (!span.items || span.stride < size || span.stride % sizeof(float) != 0)) {
        return sw_fail(SW_ERR_PROVIDER,
                       "provider %s: step() reported `%s` with %u items at %p and a stride of %u; "
                       "make it with SW_SPAN()",
                       world->owner.provider.plugin->table.name, name, span.count, span.items,
                       span.stride);
    }
    return SW_OK;
}

static sw_result read_pairs(sw_world *world, const sw_provider_report *report)
{
    SWI_TRY(check_report(world, "began", report->began, sizeof(sw_provider_contact)));
    SWI_TRY(check_report(world, "ended", report->ended, sizeof(sw_provider_pair)));
    return swi_pairs_take_report(world, report);
}

static sw_result read_bodies(sw_world *world, const sw_provider_report *report)
{
    SWI_TRY(check_report(world, "moved", report->moved, sizeof(sw_provider_motion)));
    return swi_read_motions(world, report->moved);
}

static sw_span character_bodies(const sw_world *world)
{
    const struct swi_characters *table = world->characters;
    return table && table->all.count > 0
               ? sw_span_make(&table->all.items->body, table->all.count, sizeof *table->all.items)
               : (sw_span){0};
}

static sw_result raise_events(sw_world *world)
{
    swi_pairs_measure_carried(world);
    SWI_TRY(swi_raise_notices(world, SW_EVENT_WAKE));
    SWI_TRY(swi_pairs_raise_events(world, character_bodies(world)));
    SWI_TRY(swi_triggers_after_step(world));
    swi_marks_clear(&world->disturbed_shapes);
    SWI_TRY(swi_raise_notices(world, SW_EVENT_SLEEP));
    SWI_TRY(swi_break_joints(world));
    SWI_TRY(swi_raise_notices(world, SW_EVENT_OUT_OF_BOUNDS));
    swi_end_drops(world);
    swi_end_separated(world);
    return SW_OK;
}

// Part of the provider's report is lost, so it starts again from what the core knows, as after a
// switch: pairs that still touch raise no events.
static void start_again(sw_world *world)
{
    for (uint32_t body = 0; body < world->motions.count; body++) {
        if (world->motions.items[body].flags & SWI_ALIVE) {
            swi_body_resend(world, body);
            swi_body_disturb(world, body);
            swi_mark(&world->stale_bodies, body);
        }
    }
    swi_pairs_drop_impacts(world);
}

// Ends one zone of the profile, or begins one, or both.
static void turn(sw_world *world, double *clock, float *ms, const char *ended, const char *begun)
{
    const swi_link *link = world->owner.link;
    double now = swi_now();
    if (ms) {
        *ms += (float)(1000 * (now - *clock));
    }
    *clock = now;
    if (link->zone) {
        swi_float_mode_leave(link->caller_mode);
        if (ended) {
            link->zone(link->context, ended, false);
        }
        if (begun) {
            link->zone(link->context, begun, true);
        }
        (void)swi_float_mode_enter();
    }
}

static sw_result first_failure(sw_result first, sw_result second)
{
    return first != SW_OK ? first : second;
}

static sw_result finish(sw_world *world, const sw_provider_report *report, double *clock)
{
    sw_profile *profile = &world->owner.profile;
    world->step++;
    world->moved.count = world->awake.count = world->owner.link->notices.count = 0;
    raise_early_events(world);

    // Pairs come first, while bodies still have the velocities that they met with.
    sw_result result = read_pairs(world, report);
    turn(world, clock, &profile->events_ms, "pairs", "read");
    result = first_failure(result, read_bodies(world, report));
    swi_reach_targets(world);
    turn(world, clock, &profile->sync_ms, "read", "events");
    result = result == SW_OK ? swi_characters_after_step(world) : result;
    swi_finish_pushes(world);
    result = result == SW_OK ? raise_events(world) : result;
    if (result != SW_OK) {
        start_again(world);
    }
    turn(world, clock, &profile->events_ms, "events", NULL);
    return result;
}

static sw_result step_once(sw_world *world, float dt, bool *stepped)
{
    sw_profile *profile = &world->owner.profile;
    double clock = 0;
    turn(world, &clock, NULL, NULL, "send");
    world->dt = dt;
    sw_result result = prepare(world);
    turn(world, &clock, &profile->sync_ms, "send", result == SW_OK ? "provider" : NULL);
    SWI_TRY(result);

    const swi_link *link = world->owner.link;
    sw_provider_report report = {.struct_size = sizeof report};
    result = world->owner.provider.plugin->table.step(
        world->owner.backend, dt, SW_SPAN(link->forces.items, link->forces.count), &report);
    turn(world, &clock, &profile->provider_ms, "provider", result == SW_OK ? "pairs" : NULL);
    SWI_TRY(swi_slot_result(world, "step", result));

    world->events.count = *stepped ? world->events.count : 0;
    *stepped = true;
    return finish(world, &report, &clock);
}

static sw_result step_in_parts(sw_world *world, float dt, uint32_t parts, bool *stepped)
{
    SWI_TRY(swi_parts_begin(world));
    sw_result result = SW_OK;
    for (uint32_t part = 0; part < parts && result == SW_OK; part++) {
        result = swi_parts_push(world, part, parts);
        result = result == SW_OK ? step_once(world, dt / (float)parts, stepped) : result;
        result = result == SW_OK ? swi_parts_merge(world) : result;
    }
    if (result == SW_OK) {
        swi_parts_end(world);
    }
    return result;
}

sw_result swi_step(sw_world *world, float dt, bool *stepped)
{
    // Slightly over 0.1 s, so that 0.1f itself, and 0.3f in three parts, need no extra one.
    const float longest = 0.100001f;
    sw_profile *profile = &world->owner.profile;
    profile->sync_ms = profile->provider_ms = profile->events_ms = 0;
    *stepped = false;
    world->owner.phase = SWI_STEPPING;
    sw_result result = dt <= longest
                           ? step_once(world, dt, stepped)
                           : step_in_parts(world, dt, (uint32_t)(dt / longest) + 1, stepped);
    world->owner.phase = SWI_IDLE;
    return result;
}
