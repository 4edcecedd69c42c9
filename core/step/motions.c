// Reads the bodies that the provider moved.
#include "step/stages.h"

#include "base/avx2.h"
#include "contact/pairs.h"
#include "continuous/continuous.h"
#include "forest/lanes.h"
#include "step/removal.h"
#include "world/body.h"
#include "world/events.h"

#include <string.h>

enum {
    STATE_FLAGS = SWI_SENT | SWI_BODY_DYNAMIC | SWI_BODY_ASLEEP | SWI_BODY_REPORTED_ASLEEP |
                  SW_BODY_LOCK_X | SW_BODY_LOCK_Y,
    PLAIN_STATE = SWI_SENT | SWI_BODY_DYNAMIC,
    PREFETCH_AHEAD = 24,
};

#define SLOWEST 1e-12f           ///< A speed below this is taken as zero.
#define ROTATION_TOLERANCE 0.01f ///< Of a rotation's squared length.
// Relative errors of a few units in the last place: of converting to metres and back, and of an
// engine that keeps an angle in place of a cosine and sine.
#define POSITION_NOISE 3e-7f
#define ROTATION_NOISE 1e-6f

// A pose, and a velocity with the word that follows it, each fill the four lanes of one vector.
static inline swi_lanes magnitude(swi_lanes value)
{
    return (swi_lanes)((swi_lane_bits)value & INT32_MAX);
}

static inline swi_lanes pose_of(const sw_provider_motion *given)
{
    return swi_lanes_load(&given->pose);
}

static inline swi_lanes velocity_of(const sw_provider_motion *given)
{
    return (swi_lanes)((swi_lane_bits)swi_lanes_load((const char *)given +
                                                     offsetof(sw_provider_motion, velocity)) &
                       (swi_lane_bits){-1, -1, -1, 0});
}

// NaN fails every one of these comparisons.
static inline bool is_valid(const sw_provider_motion *given)
{
    const swi_lanes reach = {SWI_BOUNDS, SWI_BOUNDS, 2, 2};
    sw_rot q = given->pose.rotation;
    swi_lane_bits is_within =
        (magnitude(pose_of(given)) <= reach) & (magnitude(velocity_of(given)) < SWI_DIVERGED_SPEED);
    return swi_lanes_mask(is_within) == 0xF &&
           fabsf(q.c * q.c + q.s * q.s - 1) < ROTATION_TOLERANCE;
}

// A coordinate with no velocity, and no change beyond rounding, keeps its old value. Converting to
// metres and back would otherwise make a resting body creep.
static inline swi_lanes take_pose(swi_motion *motion, const sw_provider_motion *given,
                                  swi_lanes scale)
{
    const swi_lanes noise = {POSITION_NOISE, POSITION_NOISE, ROTATION_NOISE, ROTATION_NOISE};
    swi_lanes old = swi_lanes_load(&motion->pose), pose = pose_of(given) * scale,
              velocity = velocity_of(given);
    swi_lane_bits still = (swi_lanes){velocity[0], velocity[1], velocity[2], velocity[2]} == 0;
    pose = swi_lanes_choose(still & (magnitude(pose - old) <= noise * (magnitude(old) + scale)),
                            old, pose);
    memcpy(&motion->previous, &old, sizeof old);
    memcpy(&motion->pose, &pose, sizeof pose);
    return pose;
}

// A damped speed would otherwise decay into denormals and never reach zero.
static inline swi_lanes velocity_in_units(const sw_provider_motion *given, swi_lanes scale)
{
    swi_lanes velocity = velocity_of(given);
    return (swi_lanes)((swi_lane_bits)velocity & (magnitude(velocity) >= SLOWEST)) * scale;
}

static inline void take_velocity(swi_motion *motion, swi_lanes velocity)
{
    motion->velocity = sw_v2(velocity[0], velocity[1]);
    motion->angular_velocity = velocity[2];
}

static swi_lanes scale_of(const sw_world *world)
{
    return (swi_lanes){world->meter, world->meter, 1, 1};
}

static sw_result note(sw_world *world, uint32_t kind, uint32_t body)
{
    swi_host *host = world->owner.host;
    // The sort needs as much room again.
    SWI_TRY(
        SWI_RESERVE(SWI_HEAP(world), host->body_events, 2 * ((size_t)host->body_events.count + 1)));
    SWI_PUSH(host->body_events, swi_key(kind, body));
    return SW_OK;
}

static sw_result take_sleep(sw_world *world, uint32_t body, bool asleep)
{
    bool changed = swi_body_report_sleep(world, body, asleep);
    SWI_PUSH(*swi_continuous_suspects(world), world->moved.count);
    swi_list_as_moved(world, body);
    if (!changed) {
        return SW_OK;
    }
    if (!asleep) {
        swi_pairs_note_wake(world, body);
    }
    return note(world, asleep ? SW_EVENT_SLEEP : SW_EVENT_WAKE, body);
}

static sw_result take_unusual(sw_world *world, const sw_provider_motion *given)
{
    const char *name = swi_provider_name(world);
    uint32_t body = given->body;
    if (body >= swi_body_slot_count(world) || !(swi_motion_at(world, body)->flags & SWI_SENT)) {
        return sw_fail(SW_ERR_PROVIDER,
                       "provider %s: step() reported that body %u moved, but it has no such body; "
                       "fix the plugin",
                       name, body);
    }
    swi_motion *motion = &swi_motions_to_update(world)[body];
    if (swi_has_moved(world, body)) {
        return sw_fail(SW_ERR_PROVIDER,
                       "provider %s: step() reported body %u twice; fix the plugin", name, body);
    }
    bool dynamic = motion->flags & SWI_BODY_DYNAMIC;
    if (!dynamic &&
        ((motion->flags & (SWI_BODY_DRIVEN | SWI_BODY_CHARACTER)) || !swi_is_awake(world, body))) {
        return SW_OK;
    }
    if (!is_valid(given)) {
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
        swi_list_as_moved(world, body);
        return SW_OK;
    }
    take_velocity(motion, velocity_in_units(given, scale_of(world)));
    // A lock is a joint, which leaves a trace of velocity.
    motion->velocity = swi_unlocked_part(world, body, motion->velocity);
    return take_sleep(world, body, given->asleep);
}

// Implies is_valid(), and takes half the work. But it also fails near the world's edge.
static inline bool is_well_within_range(const sw_provider_motion *given)
{
    const float furthest = 0.9f * SWI_BOUNDS * SWI_BOUNDS, error = 0.9f * ROTATION_TOLERANCE;
    swi_lanes squares = pose_of(given) * pose_of(given);
    swi_lanes lengths = squares + (swi_lanes){squares[1], squares[0], squares[3], squares[2]};
    return swi_lanes_mask((magnitude(lengths - (swi_lanes){0, 0, 1, 1}) <
                           (swi_lanes){furthest, furthest, error, error}) &
                          (magnitude(velocity_of(given)) < SWI_DIVERGED_SPEED)) == 0xF;
}

// The fast path: takes dynamic bodies that were awake and stay so, from `first` on, and returns the
// index of the first that is anything else. It calls nothing, and copies the world's members to
// locals, since the compiler would have to load them again after every call or store.
__attribute__((always_inline)) static inline uint32_t take_plain(sw_world *world, sw_span motions,
                                                                 uint32_t first)
{
    const swi_leeway *leeways = swi_continuous_leeways(world);
    swi_ids *suspects = swi_continuous_suspects(world);
    const swi_lanes scale = scale_of(world);
    const uint32_t count = swi_body_slot_count(world), step = (uint32_t)world->step;
    const uint64_t tag = world->owner.tag;
    const size_t ahead = (size_t)PREFETCH_AHEAD * motions.stride;
    swi_motion *bodies = swi_motions_to_update(world);
    sw_moved_body *entry = world->moved.items + world->moved.count;
    uint32_t *awake = world->awake.items + world->awake.count;
    const char *item = sw_span_at(motions, first);
    for (size_t left = motions.count - first; left > 0; left--, item += motions.stride) {
        const sw_provider_motion *given = (const sw_provider_motion *)item;
        if (left > PREFETCH_AHEAD) {
            uint32_t later = ((const sw_provider_motion *)(item + ahead))->body;
            swi_prefetch_item(bodies, later, sizeof *bodies);
            swi_prefetch_item(leeways, later, sizeof *leeways);
        }
        uint32_t body = given->body;
        if (body >= count || given->asleep || !is_well_within_range(given)) {
            break;
        }
        swi_motion *motion = &bodies[body];
        if ((motion->flags & STATE_FLAGS) != PLAIN_STATE || motion->moved_step == step) {
            break;
        }
        swi_lanes velocity = velocity_in_units(given, scale), old = swi_lanes_load(&motion->pose),
                  pose = take_pose(motion, given, scale);
        take_velocity(motion, velocity);
        motion->moved_step = step;

        assert(entry < world->moved.items + world->moved.capacity &&
               awake < world->awake.items + world->awake.capacity);
        entry->body.bits = tag | (uint64_t)motion->generation << SWI_GENERATION_SHIFT | body;
        entry->user_data = motion->user_data;
        memcpy(&entry->previous, &old, sizeof old);
        memcpy(&entry->pose, &pose, sizeof pose);
        // Its last lane is zero, which says that the body is not asleep.
        memcpy((char *)entry + offsetof(sw_moved_body, velocity), &velocity, sizeof velocity);
        if (__builtin_expect(!swi_leeway_holds(&leeways[body], old, pose), 0)) {
            SWI_PUSH(*suspects, (uint32_t)(entry - world->moved.items));
        }
        entry++;
        *awake++ = body;
        swi_dirty_body_bounds(world, body);
    }
    uint32_t taken = (uint32_t)(entry - world->moved.items) - world->moved.count;
    world->moved.count += taken;
    world->awake.count += taken;
    return first + taken;
}

#ifdef SWI_AVX2
// The same arithmetic. AVX's three operands save a quarter of the instructions.
SWI_AVX2 static uint32_t take_plain_avx2(sw_world *world, sw_span motions, uint32_t first)
{
    return take_plain(world, motions, first);
}
#endif

static uint32_t take_run(sw_world *world, sw_span motions, uint32_t first)
{
    if (first == motions.count || swi_body_count(world) == 0) {
        return first;
    }
#ifdef SWI_AVX2
    if (__builtin_cpu_supports("avx2")) {
        return take_plain_avx2(world, motions, first);
    }
#endif
    return take_plain(world, motions, first);
}

// The provider does not report a body that it was told to put to sleep, unless it has woken it.
static sw_result take_put_to_sleep(sw_world *world)
{
    for (uint32_t body = 0; swi_unsent_sleep_count(world) > 0; body++) {
        swi_motion *motion = &swi_motions_to_update(world)[body];
        if (motion->flags & SWI_BODY_SLEEP_UNSENT) {
            motion->previous = motion->pose;
            SWI_TRY(take_sleep(world, body, true));
            SWI_TRY(swi_find_touches_of_sleeper(world, body));
        }
    }
    return SW_OK;
}

sw_result swi_read_motions(sw_world *world, sw_span motions)
{
    sw_result result = SW_OK;
    for (uint32_t i = take_run(world, motions, 0); i < motions.count;
         i = take_run(world, motions, i + 1)) {
        sw_result taken = take_unusual(world, SW_AT(sw_provider_motion, motions, i));
        result = taken != SW_OK ? taken : result;
    }
    if (result == SW_OK) {
        result = take_put_to_sleep(world);
    }
    swi_host *host = world->owner.host;
    if (host->body_events.count > 1) {
        swi_sort_keys(host->body_events.items, host->body_events.items + host->body_events.count,
                      host->body_events.count);
    }
    return result;
}

static sw_result disable(sw_world *world, uint32_t body)
{
    sw_body_def def = swi_body_def(world, body);
    def.flags |= SW_BODY_DISABLED;
    SWI_TRY(swi_withdraw_body(world, body));
    swi_body_change(world, body, &def);
    return SW_OK;
}

sw_result swi_raise_body_events(sw_world *world, uint32_t kind)
{
    const swi_host *host = world->owner.host;
    for (uint32_t i = 0; i < host->body_events.count; i++) {
        uint32_t body = (uint32_t)host->body_events.items[i];
        if (host->body_events.items[i] >> 32 != kind) {
            continue;
        }
        SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), world->events, 1));
        if (kind == SW_EVENT_OUT_OF_BOUNDS) {
            SWI_TRY(disable(world, body));
        }
        SWI_PUSH(world->events, swi_body_event(world, kind, body));
    }
    return SW_OK;
}
