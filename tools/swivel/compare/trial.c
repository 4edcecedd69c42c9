#define _GNU_SOURCE
#include "compare/trial.h"

#include "compare/origin.h"
#include "compare/playback.h"
#include "compare/quality.h"
#include "run_log.h"

#include <swivel/plugins.h>

#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    MAX_SAMPLES = 1200,
    SAMPLED_BODIES = 512
};

typedef struct stopwatch {
    clockid_t clock;
    double provider_began, provider_ms;
} stopwatch;

static double read_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void time_provider(void *context, const char *name, bool begins)
{
    stopwatch *watch = context;
    if (strcmp(name, "provider") != 0) {
        return;
    }
    double now = read_ms(watch->clock);
    if (begins) {
        watch->provider_began = now;
    } else {
        watch->provider_ms += now - watch->provider_began;
    }
}

static long count_sleeps(void)
{
    struct rusage spent;
    return getrusage(RUSAGE_SELF, &spent) == 0 ? spent.ru_nvcsw : 0;
}

/// From the C library, since third-party engines take no allocator of ours.
static double heap_in_use(void)
{
#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 33)
    struct mallinfo2 heap = mallinfo2();
    return (double)heap.uordblks + (double)heap.hblkhd;
#endif
#endif
    return NAN;
}

static void count_step(const sw_world *world, trial_facts *facts)
{
    sw_span events = sw_world_events(world);
    for (uint32_t i = 0; i < events.count; i++) {
        for (uint32_t bit = 0; bit < EVENT_KIND_COUNT; bit++) {
            facts->events[bit] += SW_AT(sw_event, events, i)->kind >> bit & 1;
        }
    }
    facts->hash = hash_events(facts->hash, world);
    sw_profile profile;
    if (sw_world_get_profile(world, &profile, sizeof profile) == SW_OK) {
        facts->bodies = profile.bodies > facts->bodies ? profile.bodies : facts->bodies;
        facts->joints = profile.joints > facts->joints ? profile.joints : facts->joints;
    }
}

static sw_result time_steps(session *run, stopwatch *watch, volatile uint32_t *progress, trial *out)
{
    long sleeps = count_sleeps();
    for (uint32_t step = 1; step <= out->facts.steps; step++) {
        *progress = step;
        watch->provider_ms = 0;
        double began = read_ms(watch->clock);
        SWI_TRY(session_step(run));
        float total_ms = (float)(read_ms(watch->clock) - began);
        float provider_ms = (float)watch->provider_ms;
        APPEND(out->times, (step_time){{total_ms, provider_ms, total_ms - provider_ms}});
        count_step(run->world, &out->facts);
    }
    // More than one sleep in two steps, with some allowed for page faults and the like.
    out->facts.waited = count_sleeps() - sleeps > out->facts.steps / 2 + 10;
    return SW_OK;
}

static sw_body_def def_of(const sw_world *world, sw_body_id body)
{
    sw_body_def def = sw_body_def_default();
    sw_body_get(world, body, &def);
    return def;
}

static sw_result nudge(sw_world *world, body_list *bodies, float meter)
{
    FILL(*bodies, sw_world_list_bodies, world);
    for (size_t i = 0; i < bodies->count; i++) {
        sw_body_def def = def_of(world, bodies->items[i]);
        // A direction that is arbitrary, but the same in every run: 6283 milliradians are a turn.
        sw_rot way = sw_rot_from_angle((float)(mix_hash(1, i) % 6283) / 1000);
        float length = (float)NUDGE_METERS * meter;
        sw_vec2 position = {def.position.x + way.c * length, def.position.y + way.s * length};
        // A teleport would wake a body that the scene starts asleep.
        sw_body_state state;
        SWI_TRY(sw_body_get_state(world, bodies->items[i], &state, sizeof state));
        if (def.type == SW_BODY_DYNAMIC && state.awake) {
            SWI_TRY(sw_body_teleport(world, bodies->items[i], position, def.angle));
        }
    }
    return SW_OK;
}

/// Every provider has the same bodies in the same order, and so picks the same ones.
static void sample_positions(const sw_world *world, body_list *bodies, float meter, trial *out)
{
    FILL(*bodies, sw_world_list_bodies, world);
    size_t moving = 0;
    for (size_t i = 0; i < bodies->count; i++) {
        if (def_of(world, bodies->items[i]).type != SW_BODY_STATIC) {
            bodies->items[moving++] = bodies->items[i];
        }
    }
    for (size_t i = 0; i < moving; i += (moving + SAMPLED_BODIES - 1) / SAMPLED_BODIES) {
        sw_vec2 position = def_of(world, bodies->items[i]).position;
        APPEND(out->samples, (sampled_position){SW_PORTABLE(bodies->items[i]),
                                                {position.x / meter, position.y / meter}});
    }
    APPEND(out->samples, (sampled_position){0});
}

static void add_remark(char *text, size_t size, const char *remark)
{
    if (!strstr(text, remark)) {
        append_text(text, size, "%s%s", text[0] ? "; " : "", remark);
    }
}

/// What the core did in this scene for want of a capability.
static void describe_emulation(const sw_world *world, const body_list *bodies, trial_facts *facts)
{
    sw_provider_info info;
    if (sw_provider_find(facts->provider, &info, sizeof info) != SW_OK) {
        return;
    }
    uint64_t lacks = ~info.capabilities;
    char *text = facts->emulated;
    if (lacks & SW_CAP_SLEEP && facts->settings.flags & SW_WORLD_SLEEP) {
        add_remark(text, sizeof facts->emulated, "bodies never sleep");
    }
    if (lacks & SW_CAP_CONTINUOUS && facts->settings.flags & SW_WORLD_CONTINUOUS) {
        add_remark(text, sizeof facts->emulated, "fast bodies are stopped by the core");
    }
    shape_list shapes = {0};
    for (size_t i = 0; i < bodies->count; i++) {
        FILL(shapes, sw_body_list_shapes, world, bodies->items[i]);
        for (size_t k = 0; k < shapes.count; k++) {
            sw_shape_def def = sw_shape_def_default(sw_circle(1));
            sw_shape_get(world, shapes.items[k], &def);
            uint32_t type = def.flags & SW_SHAPE_TRIGGER ? SW_GEOMETRY_CIRCLE : def.geometry.type;
            if (lacks & SW_CAP_SURFACES &&
                (type == SW_GEOMETRY_PLANE || type == SW_GEOMETRY_RING)) {
                add_remark(text, sizeof facts->emulated, "planes and rings are emulated by chains");
            } else if (lacks & SW_CAP_CHAIN && type == SW_GEOMETRY_TILES) {
                add_remark(text, sizeof facts->emulated,
                           "tile outlines are emulated by rectangles");
            }
        }
    }
    FREE(shapes);
}

static sw_result watch_steps(const trial_def *def, session *run, volatile uint32_t *progress,
                             trial *out)
{
    trial_facts *facts = &out->facts;
    sw_world *world = run->world;
    float meter = facts->settings.units_per_meter;
    quality_monitor *monitor = quality_open(world, meter, facts->steps, facts->dt);
    playback_writer *playback =
        def->playback_bytes ? playback_open(world, meter, facts->steps, facts->dt) : NULL;
    origin_tracker shifts = {.world = world};
    body_list bodies = {0};
    facts->sample_period = facts->steps / MAX_SAMPLES + 1;
    sw_result result = SW_OK;
    for (uint32_t step = 1; step <= facts->steps && result == SW_OK; step++) {
        *progress = step;
        if ((result = session_step(run)) != SW_OK) {
            break;
        }
        count_step(world, facts);
        origin_step(&shifts);
        quality_step(monitor, step, shifts.origin);
        if (playback) {
            playback_step(playback, step, shifts.origin);
        }
        if (step % facts->sample_period == 0) {
            sample_positions(world, &bodies, meter, out);
        }
        if (step == 1 && def->kind == TRIAL_NUDGED) {
            result = nudge(world, &bodies, meter);
        }
    }
    origin_close(&shifts);
    facts->quality = quality_close(monitor);
    if (playback) {
        playback_close(playback, def->playback_bytes, &out->playback);
    }
    FILL(bodies, sw_world_list_bodies, world);
    describe_emulation(world, &bodies, facts);
    FREE(bodies);
    return result;
}

static void describe_session(const trial_def *def, const session *run, trial_facts *facts)
{
    session_info info = session_describe(run);
    bool overrides = def->steps > 0 && (!info.is_recording || def->steps < info.steps);
    facts->steps = overrides ? def->steps : info.steps;
    facts->dt = info.dt;
    facts->is_recording = info.is_recording;
    facts->cut_short = info.cut_short;
    facts->damaged_at = info.damaged_at;
    facts->whole_steps = info.steps;
    facts->revision_order = info.revision_order;
    facts->refused_calls = info.refused;
    snprintf(facts->provider, sizeof facts->provider, "%s", info.provider);
    snprintf(facts->about, sizeof facts->about, "%s", info.about);
    snprintf(facts->recorded_on, sizeof facts->recorded_on, "%s",
             info.is_recording ? info.recorded_on : "");
    facts->settings = sw_settings_default(1);
    sw_world_get_settings(run->world, &facts->settings);
}

static void note_result(sw_result result, trial_facts *facts)
{
    facts->result = result;
    if (result != SW_OK) {
        facts->ending = result == SW_ERR_UNSUPPORTED ? ENDED_SKIPPED : ENDED_REFUSED;
        snprintf(facts->message, sizeof facts->message, "%s", sw_last_error());
    }
}

void trial_run(const trial_def *def, volatile uint32_t *progress, trial *out)
{
    *out = (trial){0};
    if (def->kind == TRIAL_FIND) {
        sw_provider_info info;
        uint32_t count;
        out->facts.result = def->session.provider
                                ? sw_provider_find(def->session.provider, &info, sizeof info)
                                : sw_provider_list(0, SW_BUFFER(&info, 1), &count);
        return;
    }
    stopwatch watch = {.clock = def->wall_clock ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID};
    session_def opening = def->session;
    opening.zone = def->kind == TRIAL_TIME ? time_provider : NULL;
    opening.context = &watch;
    session *run;
    note_result(session_open(&opening, &run), &out->facts);
    if (!run) {
        return;
    }
    describe_session(def, run, &out->facts);
    if (def->kind != TRIAL_OPEN) {
        note_result(def->kind == TRIAL_TIME ? time_steps(run, &watch, progress, out)
                                            : watch_steps(def, run, progress, out),
                    &out->facts);
    }
    describe_session(def, run, &out->facts);
    out->facts.hash = mix_hash(out->facts.hash, sw_world_checksum(run->world));

    double before = heap_in_use();
    session_close(run);
    double freed = before - heap_in_use();
    // Nothing is freed when another allocator, such as a sanitizer's, has taken over.
    out->facts.heap_bytes = freed > 0 ? freed : NAN;
}

void trial_free(trial *it)
{
    FREE(it->times);
    FREE(it->samples);
    FREE(it->playback);
    *it = (trial){.facts = it->facts};
}
