// Reads the bodies that the provider moved.
#include "step/stages.h"

#include "contact/pairs.h"
#include "step/removal.h"
#include "world/body.h"
#include "world/events.h"

#include <string.h>

enum {
    STATE_FLAGS = SWI_SENT | SWI_BODY_DYNAMIC | SWI_BODY_ASLEEP | SWI_BODY_TOLD_ASLEEP,
    PLAIN_STATE = SWI_SENT | SWI_BODY_DYNAMIC,
    PREFETCH_AHEAD = 8,
};

// A pose, and a velocity with the word that follows it, each fill one vector.
typedef float floats __attribute__((vector_size(16)));
typedef int32_t lanes __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));

static inline floats load(const void *from)
{
    floats value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline floats magnitude(floats value)
{
    return (floats)((lanes)value & INT32_MAX);
}
static inline bool all(lanes mask)
{
    return (((halves)mask)[0] & ((halves)mask)[1]) == UINT64_MAX;
}
static inline floats choose(lanes mask, floats yes, floats no)
{
    return (floats)(((lanes)yes & mask) | ((lanes)no & ~mask));
}

static inline floats pose_of(const sw_provider_motion *given)
{
    return load(&given->pose);
}

static inline floats velocity_of(const sw_provider_motion *given)
{
    return (floats)((lanes)load((const char *)given + offsetof(sw_provider_motion, velocity)) &
                    (lanes){-1, -1, -1, 0});
}

// NaN fails every one of these comparisons.
static inline bool is_sound(const sw_provider_motion *given)
{
    const floats reach = {SWI_BOUNDS, SWI_BOUNDS, 2, 2};
    sw_rot q = given->pose.rotation;
    return all((magnitude(pose_of(given)) <= reach) & (magnitude(velocity_of(given)) < 1e12f)) &&
           fabsf(q.c * q.c + q.s * q.s - 1) < 0.01f;
}

// What the provider did not move keeps its bits, which a round trip through metres would not.
static inline void take_pose(swi_motion *motion, const sw_provider_motion *given, floats scale)
{
    const floats noise = {3e-7f, 3e-7f, 1e-6f, 1e-6f};
    floats old = load(&motion->pose), pose = pose_of(given) * scale, velocity = velocity_of(given);
    lanes still = (floats){velocity[0], velocity[1], velocity[2], velocity[2]} == 0;
    pose = choose(still & (magnitude(pose - old) <= noise * (magnitude(old) + scale)), old, pose);
    memcpy(&motion->previous, &old, sizeof old);
    memcpy(&motion->pose, &pose, sizeof pose);
}

// A damped speed would otherwise decay into denormals and never reach zero.
static inline floats velocity_in_units(const sw_provider_motion *given, floats scale)
{
    floats velocity = velocity_of(given);
    return (floats)((lanes)velocity & (magnitude(velocity) >= 1e-12f)) * scale;
}

static inline void take_velocity(swi_motion *motion, floats velocity)
{
    motion->velocity = sw_v2(velocity[0], velocity[1]);
    motion->angular_velocity = velocity[2];
}

static floats scale_of(const sw_world *world)
{
    return (floats){world->meter, world->meter, 1, 1};
}

static void list_as_moved(sw_world *world, uint32_t body, swi_motion *motion)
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
    if (!is_sound(given)) {
        sw_vec2 place = given->pose.position;
        if (!isfinite(place.x + place.y) || swg_max(fabsf(place.x), fabsf(place.y)) <= SWI_BOUNDS) {
            swi_log(world, SW_LOG_WARNING,
                    "provider %s: step() gave body %u a pose or velocity that is NaN or not "
                    "finite, so it is disabled",
                    name, body);
        }
        return note(world, SW_EVENT_OUT_OF_BOUNDS, body);
    }
    take_pose(motion, given, scale_of(world));
    if (!dynamic) {
        list_as_moved(world, body, motion);
        return SW_OK;
    }
    take_velocity(motion, velocity_in_units(given, scale_of(world)));
    return take_sleep(world, body, given->asleep);
}

// Takes dynamic bodies that were awake and stay so, from `first` on, and returns the first that is
// anything else. All is in locals, since each store could otherwise be to the world's own fields.
static uint32_t take_plain(sw_world *world, sw_span motions, uint32_t first)
{
    const floats scale = scale_of(world);
    const uint32_t count = world->motions.count, step = (uint32_t)world->step;
    const uint64_t tag = world->owner.tag;
    const uint8_t *stale = world->stale_bodies.marked.items;
    swi_motion *bodies = world->motions.items;
    uint32_t i = first, moved = world->moved.count, awake = world->awake.count;
    sw_moved_body *entries = world->moved.items;
    uint32_t *awake_bodies = world->awake.items;
    for (; i < motions.count; i++) {
        const sw_provider_motion *given = SW_AT(sw_provider_motion, motions, i);
        if (i + PREFETCH_AHEAD < motions.count) {
            uint32_t ahead = SW_AT(sw_provider_motion, motions, i + PREFETCH_AHEAD)->body;
            __builtin_prefetch(bodies + (ahead < count ? ahead : 0), 1);
        }
        uint32_t body = given->body;
        if (body >= count || given->asleep || !is_sound(given)) {
            break;
        }
        swi_motion *motion = &bodies[body];
        if ((motion->flags & STATE_FLAGS) != PLAIN_STATE || motion->moved_step == step) {
            break;
        }
        floats velocity = velocity_in_units(given, scale);
        take_pose(motion, given, scale);
        take_velocity(motion, velocity);
        motion->moved_step = step;

        sw_moved_body *entry = &entries[moved++];
        entry->body.bits = tag | (uint64_t)motion->generation << 24 | body;
        entry->user_data = motion->user_data;
        entry->previous = motion->previous;
        entry->pose = motion->pose;
        // Its last lane is zero, which says that the body is not asleep.
        memcpy((char *)entry + offsetof(sw_moved_body, velocity), &velocity, sizeof velocity);
        awake_bodies[awake++] = body;
        if (!stale[body]) {
            swi_mark(&world->stale_bodies, body);
        }
    }
    world->moved.count = moved;
    world->awake.count = awake;
    return i;
}

sw_result swi_read_motions(sw_world *world, sw_span motions)
{
    sw_result result = SW_OK;
    for (uint32_t i = take_plain(world, motions, 0); i < motions.count;
         i = take_plain(world, motions, i + 1)) {
        sw_result taken = take_unusual(world, SW_AT(sw_provider_motion, motions, i));
        result = taken != SW_OK ? taken : result;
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
