// Lists the cases, and runs each in a process of its own through Check.
#define _POSIX_C_SOURCE 200809L
#include "conformance.h"
#include "scene.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A provider that calls exit(0) must not look like a case that reached its end.
enum {
    REACHED_THE_END = 42
};

static const topic *const topics[] = {
    &motion_topic,        &collision_topic, &event_topic,       &trigger_topic,
    &layer_topic,         &query_topic,     &character_topic,   &tile_topic,
    &state_topic,         &sequence_topic,  &shape_topic,       &sleep_topic,
    &fast_body_topic,     &one_way_topic,   &joint_topic,       &extension_topic,
    &body_topic,          &force_topic,     &veto_topic,        &lock_topic,
    &spring_target_topic, &winch_topic,     &motor_joint_topic, &sleep_control_topic,
    &material_topic,      &rounded_topic,
};

size_t conformance_case_count(void)
{
    size_t count = 0;
    for (size_t i = 0; i < SWI_LENGTH(topics); i++) {
        count += topics[i]->count;
    }
    return count;
}

static uint64_t last_capability(uint64_t capabilities)
{
    return capabilities ? UINT64_C(1) << (63 - __builtin_clzll(capabilities)) : 0;
}

// Cases are in order of the last capability that they need, after those that need none.
conformance_case conformance_case_at(size_t index)
{
    for (int bit = -1; bit < 64; bit++) {
        uint64_t capability = bit < 0 ? 0 : UINT64_C(1) << bit;
        for (size_t i = 0; i < SWI_LENGTH(topics); i++) {
            for (const scene_case *each = topics[i]->cases;
                 each < topics[i]->cases + topics[i]->count; each++) {
                if (last_capability(each->needs) == capability && index-- == 0) {
                    const char *group = bit < 0 ? topics[i]->name : sw_capability_name(capability);
                    return (conformance_case){group, each->name, each->needs, each};
                }
            }
        }
    }
    return (conformance_case){0};
}

// The case to run. It is global because Check passes a test nothing but a number.
static struct {
    const conformance_run *run;
    const scene_case *which; // NULL only loads the provider.
} current;

static void play_current(int loop_index)
{
    (void)loop_index;
    if (!current.run->in_process) {
        // What a provider prints stays out of the results.
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    mark_point();
    if (current.which) {
        scene_play(current.run->provider, current.which);
    } else {
        sw_provider_info info;
        (void)sw_provider_find(current.run->provider, &info, sizeof info);
    }
    if (!current.run->in_process) {
        exit(REACHED_THE_END);
    }
}

static conformance_verdict judge(TestResult *result, double seconds)
{
    conformance_verdict verdict = {.passed = result && tr_rtype(result) == CK_PASS};
    const char *message = result ? tr_msg(result) : "it did not run; unset the CK_ variables";
    verdict.hung = strstr(message, "timeout expired") != NULL;
    if (verdict.hung) {
        (void)snprintf(verdict.cause, sizeof verdict.cause, "hung: wanted an end within %g s",
                       seconds);
    } else if (!verdict.passed) {
        bool died = result && tr_rtype(result) == CK_ERROR;
        (void)snprintf(verdict.cause, sizeof verdict.cause, "%s%s", died ? "crashed: " : "",
                       message);
    }
    return verdict;
}

conformance_verdict conformance_run_case(const conformance_run *run, conformance_case which)
{
    static const TTest test = {"case", play_current, __FILE__, __LINE__};
    current.run = run;
    current.which = which.definition;
    TCase *tcase = tcase_create("case");
    tcase_set_timeout(tcase, run->seconds);
    tcase_add_exit_test(tcase, &test, run->in_process ? 0 : REACHED_THE_END);
    Suite *suite = suite_create("conformance");
    suite_add_tcase(suite, tcase);
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, run->in_process ? CK_NOFORK : CK_FORK);
    (void)fflush(NULL);
    srunner_run(runner, "conformance", "case", CK_SILENT);

    TestResult **results = srunner_results(runner);
    conformance_verdict verdict =
        judge(srunner_ntests_run(runner) > 0 ? results[0] : NULL, run->seconds);
    free((void *)results);
    srunner_free(runner);
    return verdict;
}

conformance_verdict conformance_try_loading(const conformance_run *run)
{
    return conformance_run_case(run, (conformance_case){0});
}
