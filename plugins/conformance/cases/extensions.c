// Threads, level of detail, the mid-step hook and native handles.
#include "scene.h"

#include <swivel/detail.h>

#include <string.h>

// ---- Threads ----

// A legal, unhelpful job system: nothing starts until some ticket is finished, and each task is cut
// as finely as it allows.
typedef struct lazy_runner {
    struct lazy_job {
        sw_task_fn *task;
        void *context;
        uint32_t count, min_range;
    } jobs[16];
    uint32_t enqueued, started, finished;
    const scene *scene;
    uint32_t by_provider; ///< The core has tasks too.
} lazy_runner;

enum {
    LAZY_WORKERS = 3
};

static void *lazy_enqueue(void *context, sw_task_fn *task, uint32_t count, uint32_t min_range,
                          void *task_context)
{
    lazy_runner *self = context;
    struct lazy_job *job = &self->jobs[self->enqueued++ % SWI_LENGTH(self->jobs)];
    *job = (struct lazy_job){task, task_context, count, min_range > 0 ? min_range : 1};
    self->by_provider += self->scene->is_in_provider;
    return job;
}

static void lazy_finish(void *context, void *ticket)
{
    lazy_runner *self = context;
    while (((struct lazy_job *)ticket)->task) {
        struct lazy_job *job = &self->jobs[self->started++ % SWI_LENGTH(self->jobs)];
        for (uint32_t end = job->count, range = 0; end > 0; range++) {
            uint32_t begin = end / 2 >= job->min_range ? end - job->min_range : 0;
            job->task(begin, end, range % LAZY_WORKERS, job->context);
            end = begin;
        }
        job->task = NULL;
    }
    self->finished++;
}

static void drop_thousands(scene *s, sw_world_def def)
{
    enum {
        COLUMNS = 1500
    };
    start_from(s, metric(GRAVITY), def);
    WALL(s, .at = {0, -0.5f}, .shape = sw_box(2 * COLUMNS, 1));
    sw_body_id tops[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++) {
        CRATE(s, .at = {1.2f * (float)i - 900, 0.51f});
        tops[i] = CRATE(s, .at = {1.2f * (float)i - 900, 1.52f});
    }
    run(s, 20);
    for (size_t i = 0; i < COLUMNS; i++) {
        expect_at(s, tops[i], 1.2f * (float)i - 900, 1.5f, 2 * CONTACT);
    }
    expect_count(s, "touching pairs", (long)count_open_pairs(s), 2L * COLUMNS);
    finish(s);
}

static void note_zone(void *context, const char *name, bool begins)
{
    scene *s = context;
    s->is_in_provider = begins && strcmp(name, "provider") == 0;
}

static void work_goes_to_the_games_task_runner(scene *s)
{
    lazy_runner lazy = {.scene = s};
    sw_task_runner runner = {lazy_enqueue, lazy_finish, &lazy, LAZY_WORKERS};
    sw_world_def def = sw_world_def_default();
    def.tasks = &runner;
    def.zone = note_zone;
    drop_thousands(s, def);
    expect(s, lazy.by_provider > 0, "tasks from a world of 3000 bodies");
    expect_count(s, "tickets finished", lazy.finished, lazy.enqueued);
}

static void results_are_right_on_real_threads(scene *s)
{
    sw_world_def def = sw_world_def_default();
    def.threads = 3;
    drop_thousands(s, def);
}

// ---- Level of detail ----

static uint32_t dropped(scene *s)
{
    sw_profile profile;
    MUST(sw_world_get_profile(s->world, &profile, sizeof profile));
    return profile.dropped;
}

static void bodies_outside_the_region_meet_only_static_shapes(scene *s)
{
    start(s, GRAVITY);
    sw_detail detail = sw_detail_default();
    detail.flags = SW_DETAIL_REGION;
    detail.region = (sw_aabb){{-5, -5}, {5, 5}};
    MUST(sw_world_set_detail(s->world, &detail));
    add_floor(s);
    CRATE(s, .at = {0, 0.5f});
    CRATE(s, .at = {20, 0.5f});
    sw_body_id inside = CRATE(s, .at = {0, 1.6f});
    sw_body_id outside = CRATE(s, .at = {20, 1.6f});
    run(s, 120);
    expect_at(s, inside, 0, 1.5f, 2 * CONTACT);
    expect_at(s, outside, 20, 0.5f, CONTACT);
}

static void caps_drop_and_count_work_only_far_from_the_focus(scene *s)
{
    add_floor(s);
    sw_body_id crates[5][5];
    for (size_t row = 0; row < 5; row++) {
        for (size_t i = row; i < 5; i++) {
            float x = 1.05f * ((float)i - 0.5f * (float)row);
            crates[row][i] = CRATE(s, .at = {x, 0.5f + (float)row}, .flags = SW_BODY_NEVER_SLEEP);
        }
    }
    sw_focus focus = {{0, 0}, {0, 0}};
    const sw_tier tiers[] = {{.distance = 20},
                             {.distance = 40, .pairs_per_body = 1, .contacts_per_body = 1}};
    sw_detail detail = sw_detail_default();
    detail.focuses = SW_SPAN(&focus, 1);
    detail.tiers = SW_SPAN(tiers, SWI_LENGTH(tiers));
    MUST(sw_world_set_detail(s->world, &detail));
    run(s, 30);
    expect_count(s, "work dropped near the focus", dropped(s), 0);
    focus.position.x = 500;
    MUST(sw_world_set_detail(s->world, &detail));
    run(s, 2);
    expect(s, dropped(s) > 0, "dropped work to be counted far from the focus");
    run(s, 120);
    for (size_t row = 0; row < 5; row++) {
        for (size_t i = row; i < 5; i++) {
            expect_between(s, "a height above the floor", position(s, crates[row][i]).y, 0.4f, 6);
        }
    }
}

// ---- The mid-step hook ----

typedef struct hook_notes {
    sw_body_id body;
    uint32_t calls;
    float time;
    sw_substep_contact contact;
} hook_notes;

static void steer(void *context, sw_substep *substep, uint32_t index, float dt)
{
    hook_notes *notes = context;
    notes->calls += index == 0;
    notes->time += dt;
    sw_vec2 linear;
    float angular;
    MUST(sw_substep_get_velocity(substep, notes->body, &linear, &angular));
    MUST(sw_substep_set_velocity(substep, notes->body, sw_v2(linear.x + 2 * dt, 0), angular));
}

static void hook_changes_velocities_before_positions_move(scene *s)
{
    hook_notes notes = {.body = CRATE(s, .velocity = {1, 0})};
    MUST(sw_world_set_mid_step(s->world, steer, &notes));
    run(s, 60);
    expect_count(s, "first substeps", notes.calls, 60);
    expect_near(s, "the sum of the substeps", notes.time, 1, 0.001f);
    expect_velocity(s, notes.body, 3, 0, 0.01f);
    expect_near(s, "the height", position(s, notes.body).y, 0, 0.001f);
    MUST(sw_world_set_mid_step(s->world, NULL, NULL));
    run(s, 30);
    expect_velocity(s, notes.body, 3, -5, 0.01f);
}

static void watch(void *context, sw_substep *substep, uint32_t index, float dt)
{
    (void)index;
    (void)dt;
    hook_notes *notes = context;
    notes->calls = sw_substep_contact_count(substep);
    if (notes->calls > 0) {
        MUST(sw_substep_get_contact(substep, 0, &notes->contact, sizeof notes->contact));
    }
}

static void hook_sees_contacts(scene *s)
{
    add_floor(s);
    hook_notes notes = {.body = CRATE(s, .at = {3, 0.5f}, .flags = SW_BODY_NEVER_SLEEP)};
    MUST(sw_world_set_mid_step(s->world, watch, &notes));
    run(s, 30);
    expect_count(s, "contacts", notes.calls, 1);
    bool crate_is_b = notes.contact.body_b.bits == notes.body.bits;
    expect_vec(s, "the normal", notes.contact.normal, 0, crate_is_b ? 1.0f : -1.0f, 0.01f);
    expect_vec(s, "the point", notes.contact.point, 3, 0, CONTACT);
    expect_between(s, "the impulse so far", notes.contact.impulse, 0.01f, 1.1f * GRAVITY * TICK);
}

// ---- Native handles ----

typedef struct native {
    size_t size;
    unsigned char bytes[64];
} native;

// Their types are the provider's business, so each size is tried.
static native native_of(scene *s, sw_body_id body)
{
    native found = {0};
    int sizes = 0;
    for (size_t size = 1; size <= sizeof found.bytes; size++) {
        sw_result result = body.bits ? sw_body_get_native(s->world, body, found.bytes, size)
                                     : sw_world_get_native(s->world, found.bytes, size);
        if (result == SW_OK) {
            found.size = size;
            sizes++;
        }
    }
    expect_count(s, "sizes that a handle accepts", sizes, 1);
    return found;
}

static bool same_native(native a, native b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

static void native_handles_are_distinct_and_lasting(scene *s)
{
    sw_body_id first = CRATE(s, .at = {0, 0});
    sw_body_id second = CRATE(s, .at = {3, 0});
    native world = native_of(s, ANY);
    native before = native_of(s, first);
    run(s, 10);
    expect(s, !same_native(world, (native){0}), "a handle for the world");
    expect(s, same_native(native_of(s, first), before), "a body's handle to last");
    expect(s, !same_native(native_of(s, second), before), "each body to have its own handle");
}

static const scene_case cases[] = {
    CASE(work_goes_to_the_games_task_runner, SW_CAP_THREADS),
    CASE(results_are_right_on_real_threads, SW_CAP_THREADS),
    CASE(bodies_outside_the_region_meet_only_static_shapes, SW_CAP_DETAIL),
    CASE(caps_drop_and_count_work_only_far_from_the_focus, SW_CAP_DETAIL),
    CASE(hook_changes_velocities_before_positions_move, SW_CAP_MID_STEP),
    CASE(hook_sees_contacts, SW_CAP_MID_STEP),
    CASE(native_handles_are_distinct_and_lasting, SW_CAP_NATIVE),
};

const topic extension_topic = {"extensions", cases, SWI_LENGTH(cases)};
