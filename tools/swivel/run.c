// swivel run
#include "run_log.h"

#include <swivel/plugins.h>

#include <stdlib.h>
#include <string.h>

#define AS_IN_FILE UINT32_MAX

typedef struct provider_switch {
    uint32_t step;
    const char *provider;
} provider_switch;

typedef struct run_plan {
    session_def session;
    uint32_t steps, rollback;
    bool as_json, traces;
    provider_switch switches[MAX_WORDS];
    size_t switch_count;
} run_plan;

static void read_switches(const word_list *words, run_plan *plan)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        size_t digits = strspn(word, "0123456789");
        unsigned long step = strtoul(word, NULL, 10);
        if (digits == 0 || digits > 9 || step == 0 || word[digits] != ':' || !word[digits + 1]) {
            give_up(STATUS_USAGE,
                    "--switch is \"%s\"; it must be a step from 1 and a provider, as in 60:grid",
                    word);
        }
        sw_provider_info info;
        sw_result result = sw_provider_find(word + digits + 1, &info, sizeof info);
        if (result != SW_OK) {
            give_up(status_of(result), "--switch %s: %s", word, sw_last_error());
        }
        plan->switches[plan->switch_count++] = (provider_switch){(uint32_t)step, word + digits + 1};
    }
}

static int fit_plan(run_plan *plan, const session_info *info)
{
    if (plan->steps == AS_IN_FILE || (info->is_recording && plan->steps > info->steps)) {
        plan->steps = info->steps;
    }
    if (info->is_recording && plan->rollback > 0) {
        return complain(STATUS_USAGE, "--rollback needs a scene; a recording only plays forward");
    }
    for (size_t i = 0; i < plan->switch_count; i++) {
        if (plan->switches[i].step > plan->steps) {
            return complain(STATUS_USAGE, "--switch %u:%s is past the end; the run has %u steps",
                            plan->switches[i].step, plan->switches[i].provider, plan->steps);
        }
    }
    return STATUS_DONE;
}

static sw_result switch_if_due(const run_plan *plan, session *run, uint32_t step)
{
    for (size_t i = 0; i < plan->switch_count; i++) {
        const provider_switch *it = &plan->switches[i];
        if (it->step != step) {
            continue;
        }
        sw_result result = session_switch(run, it->provider);
        if (result != SW_OK) {
            return sw_fail(result, "--switch %u:%s: %s", step, it->provider, sw_last_error());
        }
    }
    return SW_OK;
}

static sw_result step_once(const run_plan *plan, session *run, uint32_t step)
{
    sw_result result = session_step(run);
    if (result != SW_OK && !strstr(sw_last_error(), plan->session.file)) {
        return sw_fail(result, "%s: step %u: %s", plan->session.file, step, sw_last_error());
    }
    return result;
}

// The last step of the stretch that starts at `first`: the steps that one rollback covers. A
// stretch ends before a switch, since a snapshot can be restored only on its own provider.
static uint32_t end_of_stretch(const run_plan *plan, uint32_t first)
{
    uint32_t left = plan->steps - first + 1;
    uint32_t last =
        plan->rollback > 0 && plan->rollback < left ? first + plan->rollback - 1 : plan->steps;
    for (size_t i = 0; i < plan->switch_count; i++) {
        if (plan->switches[i].step > first && plan->switches[i].step <= last) {
            last = plan->switches[i].step - 1;
        }
    }
    return last;
}

/// For --rollback: runs the steps without logging them, and then restores the state before them.
static sw_result run_and_roll_back(const run_plan *plan, session *run, uint32_t first,
                                   uint32_t last, swi_bytes *snapshot)
{
    sw_ecs *ecs = run->ecs;
    size_t size = 0;
    sw_result result = sw_ecs_snapshot(ecs, NULL, 0, &size);
    if (result != SW_OK) {
        return sw_fail(result, "--rollback: %s", sw_last_error());
    }
    RESERVE(*snapshot, size);
    SWI_TRY(sw_ecs_snapshot(ecs, snapshot->items, snapshot->capacity, &size));
    for (uint32_t step = first; step <= last; step++) {
        SWI_TRY(step_once(plan, run, step));
    }
    return sw_ecs_restore(ecs, snapshot->items, size);
}

static sw_result play(const run_plan *plan, run_log *log, swi_bytes *snapshot)
{
    while (log->steps < plan->steps) {
        uint32_t first = log->steps + 1;
        uint32_t last = end_of_stretch(plan, first);
        SWI_TRY(switch_if_due(plan, log->run, first));
        if (plan->rollback > 0) {
            SWI_TRY(run_and_roll_back(plan, log->run, first, last, snapshot));
        }
        for (uint32_t step = first; step <= last; step++) {
            SWI_TRY(step_once(plan, log->run, step));
            run_log_step(log);
        }
    }
    run_log_finish(log);
    return SW_OK;
}

static void remark_on_recording(const session *run, const char *file)
{
    session_info info = session_describe(run);
    if (info.cut_short) {
        complain(STATUS_DONE,
                 "%s: the recording is cut short or damaged from byte %u; it holds %u whole steps "
                 "before that",
                 file, info.damaged_at, info.steps);
    }
    if (info.revision_order != 0) {
        complain(STATUS_DONE,
                 "%s: recorded at %s revision of Swivel or the provider, so results may differ, "
                 "and its checksums are not compared",
                 file, info.revision_order < 0 ? "an older" : "a newer");
    }
    if (strcmp(info.recorded_on, sw_world_provider(run->world)) != 0) {
        complain(STATUS_DONE,
                 "%s: recorded on %s and replayed without game logic: this shows the game's load, "
                 "not how it would have played",
                 file, info.recorded_on);
    } else if (info.diverged_at > 0) {
        complain(STATUS_DONE, "%s: the replay parts from the recorded checksums at step %u", file,
                 info.diverged_at);
    }
}

static int run_and_print(const run_plan *plan, session *run)
{
    run_log log;
    swi_bytes snapshot = {0};
    run_log_open(&log, run, plan->traces);
    sw_result result = play(plan, &log, &snapshot);
    int status = result == SW_OK ? STATUS_DONE : complain_of(result);
    if (result == SW_OK && session_describe(run).is_recording) {
        remark_on_recording(run, plan->session.file);
    }
    if (result == SW_OK && plan->as_json) {
        run_log_write_json(&log, stdout);
    } else if (result == SW_OK) {
        run_log_print(&log, plan->session.file, stdout);
    }
    run_log_close(&log);
    FREE(snapshot);
    return status;
}

int command_run(invocation call)
{
    run_plan plan = {.steps = AS_IN_FILE};
    word_list switches = {0};
    const option options[] = {
        {"--provider", "P", "a name or a path, with options, as in chipmunk:iterations=20",
         .text = &plan.session.provider},
        {"--steps", "N", "run this many steps, whatever the file says", .number = &plan.steps,
         .high = INT32_MAX},
        {"--threads", "N", "use a pool of this many threads", .number = &plan.session.threads,
         .low = 1, .high = 64},
        {"--physics", "FILE", "settings to use in place of the physics.json beside the scene",
         .text = &plan.session.physics},
        {"--untrusted", NULL, "refuse files that name a plugin by its path",
         .flag = &plan.session.untrusted},
        {"--json", NULL, "print bodies, events and queries as JSON", .flag = &plan.as_json},
        {"--trace", NULL, "add each named body's state after every step", .flag = &plan.traces},
        {"--switch", "STEP:P", "change provider before that step; may be repeated",
         .list = &switches},
        {"--rollback", "N", "run each N steps, restore a snapshot, and run them again",
         .number = &plan.rollback, .low = 1, .high = INT32_MAX},
    };
    const char *about =
        "Runs a scene file, a recording or a bundled scene (such as pyramid) on one\n"
        "provider, and prints how it ended.";
    plan.session.file = parse_arguments(call, about, options, SWI_LENGTH(options)).items[0];
    read_switches(&switches, &plan);
    session *run;
    give_up_on_error(session_open(&plan.session, &run));
    session_info info = session_describe(run);
    int status = fit_plan(&plan, &info);
    if (status == STATUS_DONE) {
        status = run_and_print(&plan, run);
    }
    session_close(run);
    return status;
}
