// The registry: order, phases, timers and the frame clock.
#include "suite.h"

#include <math.h>

static char trail[256];
static char failing;

// A system's context is its name, whose first letter it adds to the trail.
static sw_result leave_trail(void *context, sw_ecs *ecs)
{
    (void)ecs;
    const char *name = context;
    if (name[0] == failing) {
        return sw_fail(SW_ERR_IO, "no luck");
    }
    strncat(trail, name, 1);
    return SW_OK;
}

static sw_system_def tracer(const char *name, uint32_t phase)
{
    return sw_system_def_default(name, phase, leave_trail, (void *)name);
}

static void add(sw_ecs *ecs, const char *name, uint32_t phase, const char *after,
                const char *before)
{
    sw_system_def def = tracer(name, phase);
    def.after = after;
    def.before = before;
    assert_ok(sw_ecs_add_system(ecs, &def));
    trail[0] = failing = 0;
}

static sw_time *clock_of(sw_ecs *ecs)
{
    return sw_ecs_edit(ecs, SW_SINGLETON, SW_TIME);
}

START_TEST(order_is_by_phase_then_declaration_then_name)
{
    const struct {
        const char *name;
        uint32_t phase;
        const char *after, *before;
    } systems[] = {
        {"z", SW_PHASE_BEFORE_UPDATE, NULL, "a"}, {"a", SW_PHASE_UPDATE, "c, d", NULL},
        {"b", SW_PHASE_UPDATE, NULL, NULL},       {"c", SW_PHASE_UPDATE, NULL, NULL},
        {"d", SW_PHASE_UPDATE, "z", "c"},         {"i", SW_PHASE_INITIALIZE, NULL, NULL},
        {"r", SW_PHASE_RENDER, NULL, NULL},
    };
    sw_ecs *ecs = make_ecs(NULL);
    for (int i = 0; i < 7; i++) {
        int k = (i * _i + 3) % 7; // Another order of registration for each _i.
        add(ecs, systems[k].name, systems[k].phase, systems[k].after, systems[k].before);
    }
    assert_ok(sw_ecs_tick(ecs));
    assert_ok(sw_ecs_frame(ecs, 1.0 / 60));
    ck_assert_str_eq(trail, "izbdcazbdcar");

    const char *names[2];
    uint32_t count;
    assert_ok(sw_ecs_list_systems(ecs, SW_BUFFER(names, 2), &count));
    ck_assert_uint_eq(count, 7);
    ck_assert_str_eq(names[1], "z");
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(ordering_errors_name_the_systems)
{
    sw_ecs *ecs = make_ecs(NULL);
    add(ecs, "aim", SW_PHASE_UPDATE, "walk", NULL);
    assert_refused(sw_ecs_tick(ecs), SW_ERR_NOT_FOUND, "\"aim\" runs after \"walk\"");
    sw_system_def again = tracer("aim", SW_PHASE_RENDER);
    assert_refused(sw_ecs_add_system(ecs, &again), SW_ERR_INVALID, "two systems are named \"aim\"");

    add(ecs, "walk", SW_PHASE_UPDATE, "think", NULL);
    add(ecs, "think", SW_PHASE_UPDATE, "walk", NULL);
    assert_refused(sw_ecs_tick(ecs), SW_ERR_INVALID, "cycle");
    ck_assert(strstr(sw_last_error(), "\"walk\"") && strstr(sw_last_error(), "\"think\""));
    ck_assert_ptr_null(strstr(sw_last_error(), "\"aim\""));

    assert_ok(sw_ecs_remove_system(ecs, "think"));
    add(ecs, "think", SW_PHASE_RENDER, NULL, NULL);
    assert_refused(sw_ecs_tick(ecs), SW_ERR_INVALID,
                   "\"think\" (Render) cannot run before \"walk\"");
    ck_assert_str_eq(trail, "");
    ck_assert_uint_eq(clock_of(ecs)->tick, 0);
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(system_waits_for_its_singleton)
{
    sw_ecs *ecs = make_ecs(NULL);
    trail[0] = failing = 0;
    for (int i = 0; i < 2; i++) {
        sw_system_def def = i ? tracer("u", SW_PHASE_UPDATE) : tracer("i", SW_PHASE_INITIALIZE);
        def.required = SW_SPAN(&flying, 1);
        assert_ok(sw_ecs_add_system(ecs, &def));
    }
    assert_ok(sw_ecs_tick(ecs));
    ck_assert_str_eq(trail, "");
    assert_ok(sw_ecs_set(ecs, SW_SINGLETON, flying, NULL, 0));
    assert_ok(sw_ecs_tick(ecs));
    assert_ok(sw_ecs_tick(ecs));
    ck_assert_str_eq(trail, "iuu");
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(failed_tick_resumes_with_the_same_system)
{
    sw_ecs *ecs = make_ecs(NULL);
    add(ecs, "a", SW_PHASE_PRE_PHYSICS, NULL, NULL);
    add(ecs, "b", SW_PHASE_UPDATE, NULL, NULL);
    add(ecs, "c", SW_PHASE_UPDATE, NULL, NULL);
    failing = 'c';
    assert_refused(sw_ecs_tick(ecs), SW_ERR_IO, "system \"c\" failed: no luck");
    size_t size;
    assert_refused(sw_ecs_snapshot(ecs, NULL, 0, &size), SW_ERR_STATE, "unfinished");
    failing = 0;
    assert_ok(sw_ecs_tick(ecs));
    ck_assert_str_eq(trail, "abc");
    ck_assert_uint_eq(clock_of(ecs)->tick, 1);
    sw_ecs_destroy(ecs);
}
END_TEST

static sw_result misbehave(void *context, sw_ecs *ecs)
{
    sw_system_def def = tracer("late", SW_PHASE_UPDATE);
    size_t size;
    assert_refused(sw_ecs_tick(ecs), SW_ERR_STATE, "inside a system");
    assert_refused(sw_ecs_frame(ecs, 1), SW_ERR_STATE, "inside a system");
    assert_refused(sw_ecs_destroy(ecs), SW_ERR_STATE, "inside a system");
    assert_refused(sw_ecs_add_system(ecs, &def), SW_ERR_STATE, "inside a system");
    assert_refused(sw_ecs_snapshot(ecs, NULL, 0, &size), SW_ERR_STATE, "inside a system");
    return sw_ecs_defer_despawn(ecs, *(sw_entity *)context);
}

static sw_result note_existence(void *context, sw_ecs *ecs)
{
    strncat(trail, sw_ecs_exists(ecs, *(sw_entity *)context) ? "y" : "n", 1);
    return SW_OK;
}

START_TEST(commands_run_between_phases_and_systems_cannot_tick)
{
    sw_ecs *ecs = make_ecs(NULL);
    sw_entity entity = spawn_with(ecs, health, 1);
    const sw_system_def defs[] = {
        sw_system_def_default("a", SW_PHASE_UPDATE, misbehave, &entity),
        sw_system_def_default("b", SW_PHASE_UPDATE, note_existence, &entity),
        sw_system_def_default("c", SW_PHASE_AFTER_UPDATE, note_existence, &entity),
    };
    for (int i = 0; i < 3; i++) {
        assert_ok(sw_ecs_add_system(ecs, &defs[i]));
    }
    trail[0] = 0;
    assert_ok(sw_ecs_tick(ecs));
    ck_assert_str_eq(trail, "yn");
    sw_ecs_destroy(ecs);
}
END_TEST

typedef struct fuse {
    sw_entity lights; ///< Whose timer it starts.
    float seconds;
    int fired_at;
} fuse;

static sw_result burn_out(void *context, sw_ecs *ecs, sw_entity entity)
{
    sw_component fuses = *(sw_component *)context;
    if (failing) {
        return sw_fail(SW_ERR_IO, "damp");
    }
    fuse *own = sw_ecs_edit(ecs, entity, fuses), *next = sw_ecs_edit(ecs, own->lights, fuses);
    own->fired_at += (int)clock_of(ecs)->tick;
    if (next) {
        next->seconds = 0;
    }
    return SW_OK;
}

static sw_ecs *make_fuse_ecs(sw_component *fuses)
{
    sw_ecs *ecs = make_ecs(NULL);
    sw_component_def type = sw_component_def_default("fuse", sizeof(fuse));
    assert_ok(sw_ecs_register(ecs, &type, fuses));
    sw_system_def def = sw_system_def_default("fuses", SW_PHASE_UPDATE, NULL, fuses);
    def.fire = burn_out;
    def.timer = *fuses;
    def.timer_offset = sizeof(fuse) - 2;
    assert_refused(sw_ecs_add_system(ecs, &def), SW_ERR_INVALID, "timer_offset");
    def.timer_offset = offsetof(fuse, seconds);
    assert_ok(sw_ecs_add_system(ecs, &def));
    failing = 0;
    return ecs;
}

static sw_entity add_fuse(sw_ecs *ecs, sw_component fuses, float seconds)
{
    sw_entity entity = spawn_with(ecs, health, 0);
    fuse value = {{0}, seconds, 0};
    assert_ok(SW_SET(ecs, entity, fuses, value));
    return entity;
}

START_TEST(timers_fire_once_on_their_tick)
{
    sw_component fuses;
    sw_ecs *ecs = make_fuse_ecs(&fuses);
    const float seconds[] = {0.5f, SW_TIMER_DONE, 0, 600, 0.5f};
    const int wanted[] = {30, 31, 1, 36000, 40};
    sw_entity entities[5];
    for (int i = 0; i < 5; i++) {
        entities[i] = add_fuse(ecs, fuses, seconds[i]);
    }
    ((fuse *)sw_ecs_edit(ecs, entities[0], fuses))->lights = entities[1];
    for (int tick = 0; tick < 36100; tick++) {
        sw_ecs_set_enabled(ecs, entities[4], tick >= 10);
        sw_ecs_tick(ecs);
    }
    for (int i = 0; i < 5; i++) {
        const fuse *each = sw_ecs_get(ecs, entities[i], fuses);
        ck_assert_int_eq(each->fired_at, wanted[i]);
        ck_assert_float_eq(each->seconds, SW_TIMER_DONE);
    }
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(failed_timer_fires_again_and_no_other_loses_time)
{
    sw_component fuses;
    sw_ecs *ecs = make_fuse_ecs(&fuses);
    sw_entity now = add_fuse(ecs, fuses, 0), later = add_fuse(ecs, fuses, 3 * TICK);
    failing = 1;
    assert_refused(sw_ecs_tick(ecs), SW_ERR_IO, "damp");
    failing = 0;
    for (int i = 0; i < 4; i++) {
        assert_ok(sw_ecs_tick(ecs));
    }
    ck_assert_int_eq(((const fuse *)sw_ecs_get(ecs, now, fuses))->fired_at, 1);
    ck_assert_int_eq(((const fuse *)sw_ecs_get(ecs, later, fuses))->fired_at, 3);
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(time_scale_multiplies_the_ticks_of_a_second)
{
    const float scales[] = {0, 0.5f, 1, 2, 4, 20};
    const int frame_rates[] = {30, 60, 144};
    for (int i = 0; i < 3; i++) {
        sw_ecs *ecs = make_ecs(NULL);
        add(ecs, "r", SW_PHASE_RENDER, NULL, NULL);
        clock_of(ecs)->scale = scales[_i];
        // Half a tick ahead, so that the count does not hang on rounding.
        assert_ok(sw_ecs_frame(ecs, scales[_i] ? TICK / 2 / scales[_i] : 0));
        for (int frame = 0; frame < frame_rates[i]; frame++) {
            sw_ecs_frame(ecs, 1.0 / frame_rates[i]);
        }
        const sw_time *time = clock_of(ecs);
        ck_assert_uint_eq(time->tick, (uint64_t)(60 * scales[_i]));
        ck_assert_double_eq_tol(time->elapsed, scales[_i], 1e-5);
        ck_assert_float_eq_tol(time->alpha, scales[_i] ? 0.5f : 0, 1e-3f);
        ck_assert_uint_eq(strlen(trail), frame_rates[i] + 1);
        sw_ecs_destroy(ecs);
    }
}
END_TEST

START_TEST(frames_of_one_step_give_one_tick_each)
{
    sw_ecs *ecs = make_ecs(NULL);
    for (uint64_t frame = 1; frame <= 100000; frame++) {
        if (sw_ecs_frame(ecs, 1.0 / 60) != SW_OK || clock_of(ecs)->tick != frame) {
            ck_abort_msg("frame %d", (int)frame);
        }
    }
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(catching_up_is_capped_at_eight_ticks_times_the_scale)
{
    sw_ecs *ecs = make_ecs(NULL);
    assert_ok(sw_ecs_frame(ecs, 10.005));
    ck_assert_uint_eq(clock_of(ecs)->tick, 8);
    ck_assert_double_eq_tol(clock_of(ecs)->dropped, 10 - 8.0 / 60, 1e-4);
    assert_ok(sw_ecs_frame(ecs, 0));
    ck_assert_uint_eq(clock_of(ecs)->tick, 8);
    clock_of(ecs)->scale = 4;
    assert_ok(sw_ecs_frame(ecs, 10));
    ck_assert_uint_eq(clock_of(ecs)->tick, 8 + 32);

    assert_refused(sw_ecs_frame(ecs, NAN), SW_ERR_INVALID, "nan");
    assert_refused(sw_ecs_frame(ecs, -1), SW_ERR_INVALID, "-1");
    clock_of(ecs)->step = 1e-40f;
    assert_refused(sw_ecs_tick(ecs), SW_ERR_INVALID, "step");
    sw_ecs_destroy(ecs);
}
END_TEST

void add_system_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "systems");
    tcase_add_loop_test(tests, order_is_by_phase_then_declaration_then_name, 1, 7);
    tcase_add_test(tests, ordering_errors_name_the_systems);
    tcase_add_test(tests, system_waits_for_its_singleton);
    tcase_add_test(tests, failed_tick_resumes_with_the_same_system);
    tcase_add_test(tests, commands_run_between_phases_and_systems_cannot_tick);
    tcase_add_test(tests, timers_fire_once_on_their_tick);
    tcase_add_test(tests, failed_timer_fires_again_and_no_other_loses_time);
    tcase_add_loop_test(tests, time_scale_multiplies_the_ticks_of_a_second, 0, 6);
    tcase_add_test(tests, frames_of_one_step_give_one_tick_each);
    tcase_add_test(tests, catching_up_is_capped_at_eight_ticks_times_the_scale);
}
