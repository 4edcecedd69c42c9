// Reads the bodies that the provider moved. The first loop runs for every awake body in every step.
#include "step/stages.h"

#include "contact/pairs.h"
#include "step/removal.h"
#include "world/body.h"
#include "world/events.h"

enum {
    STATE_FLAGS = SWI_SENT | SWI_BODY_DYNAMIC | SWI_BODY_ASLEEP | SWI_BODY_TOLD_ASLEEP,
    PLAIN_STATE = SWI_SENT | SWI_BODY_DYNAMIC,
    PREFETCH_AHEAD = 8,
};

// NaN fails every one of these comparisons.
static inline bool is_finite(const sw_provider_motion *given)
{
    sw_rot q = given->pose.rotation;
    float speed =
        fabsf(given->velocity.x) + fabsf(given->velocity.y) + fabsf(given->angular_velocity);
    return speed < 1e12f && fabsf(q.c * q.c + q.s * q.s - 1) < 0.01f;
}

static inline bool is_in_bounds(const sw_provider_motion *given)
{
    return fabsf(given->pose.position.x) <= SWI_BOUNDS &&
           fabsf(given->pose.position.y) <= SWI_BOUNDS;
}

// What the provider did not move keeps its bits, which a round trip through metres would not.
static inline float to_units(float meters, float velocity, float old, float meter)
{
    float units = meters * meter;
    return velocity == 0 && fabsf(units - old) <= 3e-7f * (fabsf(old) + meter) ? old : units;
}

static inline void take_pose(swi_motion *motion, const sw_provider_motion *given, float meter)
{
    sw_pose old = motion->pose;
    sw_rot q = given->pose.rotation;
    bool turned = given->angular_velocity != 0 ||
                  fabsf(q.c - old.rotation.c) + fabsf(q.s - old.rotation.s) > 1e-6f;
    motion->previous = old;
    motion->pose.position.x =
        to_units(given->pose.position.x, given->velocity.x, old.position.x, meter);
    motion->pose.position.y =
        to_units(given->pose.position.y, given->velocity.y, old.position.y, meter);
    motion->pose.rotation = turned ? q : old.rotation;
}

// A damped speed would otherwise decay into denormals and never reach zero.
static inline float flushed(float speed)
{
    return fabsf(speed) < 1e-12f ? 0 : speed;
}

static inline void take_velocity(swi_motion *motion, const sw_provider_motion *given, float meter)
{
    motion->velocity =
        sw_v2(flushed(given->velocity.x) * meter, flushed(given->velocity.y) * meter);
    motion->angular_velocity = flushed(given->angular_velocity);
}

static inline void list_as_moved(sw_world *world, uint32_t body, swi_motion *motion)
{
    motion->moved_step = (uint32_t)world->step;
    world->moved.items[world->moved.count++] = swi_moved_entry(world, body, motion);
    swi_mark(&world->stale_bodies, body);
}

static sw_result note(sw_world *world, uint32_t kind, uint32_t body)
{
    swi_link *link = world->owner.link;
    // Twice over, for sorting.
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), link->notices, 2 * ((size_t)link->notices.count + 1)));
    link->notices.items[link->notices.count++] = swi_key(kind, body);
    return SW_OK;
}

static sw_result take_sleep(sw_world *world, uint32_t body, bool asleep)
{
    swi_motion *motion = &world->motions.items[body];
    bool was_told = motion->flags & SWI_BODY_TOLD_ASLEEP;
    world->sleeper_count += (uint32_t)asleep - ((motion->flags & SWI_BODY_ASLEEP) != 0);
    motion->flags &= ~(uint32_t)(SWI_BODY_ASLEEP | SWI_BODY_TOLD_ASLEEP);
    if (asleep) {
        motion->flags |= SWI_BODY_ASLEEP | SWI_BODY_TOLD_ASLEEP;
        motion->velocity = sw_v2(0, 0);
        motion->angular_velocity = 0;
    } else {
        world->awake.items[world->awake.count++] = body;
    }
    list_as_moved(world, body, motion);
    if (was_told == asleep) {
        return SW_OK;
    }
    if (was_told) {
        swi_pairs_note_wake(world, body);
    }
    return note(world, asleep ? SW_EVENT_SLEEP : SW_EVENT_WAKE, body);
}

static sw_result take_unusual(sw_world *world, const sw_provider_motion *given)
{
    const char *name = world->owner.provider.plugin->table.name;
    uint32_t body = given->body;
    if (body >= world->motions.count || !(world->motions.items[body].flags & SWI_SENT)) {
        return sw_fail(SW_ERR_PROVIDER,
                       "provider %s: step() reported that body %u moved, but it has no such body; "
                       "fix the plugin",
                       name, body);
    }
    swi_motion *motion = &world->motions.items[body];
    if (swi_has_moved(world, body)) {
        return sw_fail(SW_ERR_PROVIDER,
                       "provider %s: step() reported body %u twice; fix the plugin", name, body);
    }
    bool dynamic = motion->flags & SWI_BODY_DYNAMIC;
    if (!dynamic &&
        ((motion->flags & (SWI_BODY_DRIVEN | SWI_BODY_CHARACTER)) || !swi_is_awake(world, body))) {
        return SW_OK;
    }
    if (!is_finite(given) || !is_in_bounds(given)) {
        if (!is_finite(given) || isnan(given->pose.position.x + given->pose.position.y)) {
            swi_log(world, SW_LOG_WARNING,
                    "provider %s: step() gave body %u a pose or velocity that is NaN or not "
                    "finite, so it is disabled",
                    name, body);
        }
        return note(world, SW_EVENT_OUT_OF_BOUNDS, body);
    }
    take_pose(motion, given, world->meter);
    if (!dynamic) {
        list_as_moved(world, body, motion);
        return SW_OK;
    }
    take_velocity(motion, given, world->meter);
    return take_sleep(world, body, given->asleep);
}

sw_result swi_read_motions(sw_world *world, sw_span motions)
{
    const float meter = world->meter;
    const uint32_t count = world->motions.count, step = (uint32_t)world->step;
    swi_motion *all = world->motions.items;
    sw_result result = SW_OK;
    for (uint32_t i = 0; i < motions.count; i++) {
        const sw_provider_motion *given = SW_AT(sw_provider_motion, motions, i);
        if (i + PREFETCH_AHEAD < motions.count) {
            uint32_t ahead = SW_AT(sw_provider_motion, motions, i + PREFETCH_AHEAD)->body;
            __builtin_prefetch(all + (ahead < count ? ahead : 0), 1);
        }
        uint32_t body = given->body;
        if (body < count && (all[body].flags & STATE_FLAGS) == PLAIN_STATE &&
            all[body].moved_step != step && !given->asleep && is_in_bounds(given) &&
            is_finite(given)) {
            take_pose(&all[body], given, meter);
            take_velocity(&all[body], given, meter);
            list_as_moved(world, body, &all[body]);
            world->awake.items[world->awake.count++] = body;
        } else {
            sw_result taken = take_unusual(world, given);
            result = taken != SW_OK ? taken : result;
        }
    }
    swi_link *link = world->owner.link;
    if (link->notices.count > 1) {
        swi_sort_keys(link->notices.items, link->notices.items + link->notices.count,
                      link->notices.count);
    }
    return result;
}

static sw_result disable_stray(sw_world *world, uint32_t body)
{
    sw_body_def def = swi_body_def(world, body);
    def.flags |= SW_BODY_DISABLED;
    SWI_TRY(swi_withdraw_body(world, body));
    swi_body_change(world, body, &def);
    return SW_OK;
}

sw_result swi_raise_notices(sw_world *world, uint32_t kind)
{
    const swi_link *link = world->owner.link;
    for (uint32_t i = 0; i < link->notices.count; i++) {
        uint32_t body = (uint32_t)link->notices.items[i];
        if (link->notices.items[i] >> 32 != kind) {
            continue;
        }
        SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), world->events, 1));
        SWI_TRY(kind == SW_EVENT_OUT_OF_BOUNDS ? disable_stray(world, body) : SW_OK);
        world->events.items[world->events.count++] = swi_body_event(world, kind, body);
    }
    return SW_OK;
}
