// swivel compare: its arguments, and the order of its trials.
#define _GNU_SOURCE
#include "compare/comparison.h"
#include "providers.h"
#include "screen.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    /// All playback together. As base64, and with the rest of the page, that is under 20 MB.
    PLAYBACK_BYTES = 12000000,
    MAX_ROW_PLAYBACK_BYTES = 2000000, ///< For one row.
    BAR_WIDTH = 24,
    UNTIMED_PASSES = 2, ///< The watched trial and the nudged one, which come before the rounds.
};

typedef struct report_file {
    const char *path;
    void (*write)(FILE *file, const void *all);
} report_file;

typedef struct schedule {
    comparison all;
    trial_def common;
    report_file json, csv, html;
    bool shows_progress;
    size_t trials_done;
    const char *file, *label; ///< Of the running trial.
} schedule;

static void describe_machine(char *text, size_t size)
{
    char line[256];
    FILE *file = fopen("/proc/cpuinfo", "r");
    while (file && !text[0] && fgets(line, sizeof line, file)) {
        const char *colon = strstr(line, ": ");
        if (colon && strncmp(line, "model name", 10) == 0) {
            append_text(text, size, "%.*s, ", (int)strcspn(colon + 2, "\n"), colon + 2);
        }
    }
    if (file) {
        fclose(file);
    }
    struct utsname system = {0};
    uname(&system);
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    append_text(text, size, "%ld core%s, %s %s; ", cores, cores == 1 ? "" : "s", system.sysname,
                system.machine);
#ifdef __clang__
    append_text(text, size, "built by Clang %d", __clang_major__);
#else
    append_text(text, size, "built by GCC %d", __GNUC__);
#endif
#ifndef __OPTIMIZE__
    append_text(text, size, ", WITHOUT OPTIMISATION");
#endif
#ifndef NDEBUG
    append_text(text, size, ", with assertions on");
#endif
}

/// The resolved name and the options; numbered, if another candidate has just those.
static void make_label(const comparison *all, candidate *it)
{
    const char *name = it->info.name;
    const char *slash = strrchr(it->provider, '/');
    const char *options = name == it->provider ? NULL : strchr(slash ? slash : it->provider, ':');
    snprintf(it->label, sizeof it->label, "%s%s", name, options ? options : "");
    size_t number = 1;
    for (size_t i = 0; i < all->candidates.count; i++) {
        if (strcmp(all->candidates.items[i].label, it->label) == 0) {
            snprintf(it->label, sizeof it->label, "%s%s (%zu)", name, options ? options : "",
                     ++number);
        }
    }
}

static void add_provider(schedule *plan, const char *provider)
{
    comparison *all = &plan->all;
    // A provider that crashes or hangs as it loads is still added, so that its rows show the
    // failure.
    candidate it = {.provider = provider,
                    .info = {.name = provider, .engine = "unknown", .notes = "", .path = ""}};
    if (probe_provider(provider, plan->common.time_limit).ending == ENDED_WELL) {
        give_up_on_error(sw_provider_find(provider, &it.info, sizeof it.info));
    }
    if (all->candidates.count == MAX_WORDS) {
        give_up(STATUS_USAGE, "too many providers; the limit is %d", MAX_WORDS);
    }
    make_label(all, &it);
    APPEND(all->candidates, it);
}

static void add_all_providers(schedule *plan, const plugin_list *failed_plugins)
{
    provider_list found = list_providers(plan->common.time_limit);
    for (uint32_t i = 0; i < found.count; i++) {
        const sw_provider_info *it = &found.items[i];
        if (it->name) {
            add_provider(plan, it->name);
        } else {
            complain(STATUS_DONE, "refused %s: %s", it->path, it->refusal);
        }
    }
    FREE(found);
    for (size_t i = 0; i < failed_plugins->count; i++) {
        add_provider(plan, failed_plugins->items[i].path);
    }
    if (plan->all.candidates.count == 0) {
        give_up(STATUS_FAILED, "no provider was found; see swivel providers");
    }
}

static void add_chosen_providers(schedule *plan, const word_list *lists)
{
    for (size_t i = 0; i < lists->count; i++) {
        for (char *rest = lists->items[i]; rest;) {
            const char *name = strsep(&rest, ",");
            name += strspn(name, " ");
            if (!name[0]) {
                give_up(STATUS_USAGE, "--providers has an empty name; write it as grid,box2d");
            }
            add_provider(plan, name);
        }
    }
}

static void show_progress(void *context, uint32_t step)
{
    const schedule *plan = context;
    if (!plan->shows_progress) {
        return;
    }
    const comparison *all = &plan->all;
    size_t total =
        (size_t)all->results.count * all->candidates.count * (all->rounds + UNTIMED_PASSES);
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', plan->trials_done * BAR_WIDTH / total);
    fprintf(stderr, "\r\033[K[%-*s] %2zu%%  %.16s on %.16s", BAR_WIDTH, bar,
            plan->trials_done * 100 / total, plan->file, plan->label);
    if (step > 0) {
        fprintf(stderr, ", step %u", step);
    }
}

static void clear_progress(const schedule *plan)
{
    if (plan->shows_progress) {
        fputs("\r\033[K", stderr);
    }
}

static void run_trial(schedule *plan, const file_result *in, const candidate *who, trial_kind kind,
                      trial *out)
{
    trial_def def = plan->common;
    def.kind = kind;
    def.session.file = plan->file = in->file;
    def.session.provider = who->provider;
    def.playback_bytes = kind == TRIAL_WATCH ? def.playback_bytes : 0;
    plan->label = who->label;
    trial_run_in_child(&def, show_progress, plan, out);
}

/// A file that no provider can open is the user's mistake, and better found before the long wait.
static void check_file(schedule *plan, file_result *it)
{
    trial_facts first = {0};
    for (size_t i = 0; i < plan->all.candidates.count; i++) {
        trial opened;
        run_trial(plan, it, &plan->all.candidates.items[i], TRIAL_OPEN, &opened);
        trial_free(&opened);
        if (opened.facts.ending != ENDED_REFUSED ||
            status_of(opened.facts.result) != STATUS_USAGE) {
            it->facts = opened.facts;
            return;
        }
        first = i == 0 ? opened.facts : first;
    }
    clear_progress(plan);
    give_up(STATUS_USAGE, "%s", first.message);
}

static void run_file(schedule *plan, file_result *it)
{
    const comparison *all = &plan->all;
    size_t count = all->candidates.count;
    for (uint32_t pass = 0; pass < all->rounds + UNTIMED_PASSES; pass++) {
        // Each pass starts with the next provider, so that none always runs first.
        for (size_t turn = 0; turn < count; turn++, plan->trials_done++) {
            size_t who = (turn + pass) % count;
            row *each = &it->rows[who];
            if (each->failure) {
                continue;
            }
            RESERVE(each->rounds, all->rounds);
            trial_kind kind = pass == 0 ? TRIAL_WATCH : pass == 1 ? TRIAL_NUDGED : TRIAL_TIME;
            trial *made = pass == 0   ? &each->watched
                          : pass == 1 ? &each->nudged
                                      : &each->rounds.items[each->rounds.count++];
            run_trial(plan, it, &all->candidates.items[who], kind, made);
            made->facts.waited &= !all->wall_clock;
            each->failure = made->facts.ending == ENDED_WELL ? NULL : &made->facts;
        }
    }
    clear_progress(plan);
    compute_metrics(all, it);
}

/// An action that every provider refuses is bad input. Anything else is a provider's failure.
static int status_of_file(const comparison *all, const file_result *it)
{
    size_t failed = 0;
    size_t refused = 0;
    for (size_t i = 0; i < all->candidates.count; i++) {
        const trial_facts *failure = it->rows[i].failure;
        failed += failure && failure->ending != ENDED_SKIPPED;
        refused += failure && failure->ending == ENDED_REFUSED &&
                   status_of(failure->result) == STATUS_USAGE;
    }
    if (refused == all->candidates.count) {
        return complain(STATUS_USAGE, "%s", it->rows[0].failure->message);
    }
    return failed > 0 ? STATUS_FAILED : STATUS_DONE;
}

static int worse(int a, int b)
{
    return a > b ? a : b;
}

static int run_all(schedule *plan)
{
    comparison *all = &plan->all;
    const report_file reports[] = {plan->json, plan->csv, plan->html};
    bool prints_tables = true;
    for (size_t i = 0; i < SWI_LENGTH(reports); i++) {
        if (reports[i].path) {
            check_writable(reports[i].path);
            prints_tables &= strcmp(reports[i].path, "-") != 0;
        }
    }
    for (size_t i = 0; i < all->results.count; i++) {
        check_file(plan, &all->results.items[i]);
    }
    clear_progress(plan);
    if (prints_tables) {
        print_heading(all, stdout);
    }
    int status = STATUS_DONE;
    for (file_result *it = all->results.items; it < all->results.items + all->results.count; it++) {
        run_file(plan, it);
        if (prints_tables) {
            print_result(all, it, stdout);
        }
        status = worse(status, status_of_file(all, it));
    }
    summarize(all);
    if (prints_tables) {
        print_closing(all, stdout);
    }
    for (size_t i = 0; i < SWI_LENGTH(reports); i++) {
        if (reports[i].path) {
            status = worse(status, write_file(reports[i].path, reports[i].write, all));
        }
    }
    return status;
}

static void add_results(schedule *plan, const word_list *files)
{
    comparison *all = &plan->all;
    for (size_t i = 0; i < (files->count > 0 ? files->count : bundled_scene_count); i++) {
        APPEND(all->results,
               (file_result){.file = files->count > 0 ? files->items[i] : bundled_scenes[i],
                             .rows = allocate(all->candidates.count, sizeof(row))});
    }
    size_t row_count = (size_t)all->results.count * all->candidates.count;
    if (plan->html.path && row_count > 0) {
        size_t share = PLAYBACK_BYTES / row_count;
        plan->common.playback_bytes =
            share < MAX_ROW_PLAYBACK_BYTES ? share : MAX_ROW_PLAYBACK_BYTES;
    }
}

static void free_row(row *it)
{
    trial_free(&it->watched);
    trial_free(&it->nudged);
    for (size_t i = 0; i < it->rounds.count; i++) {
        trial_free(&it->rounds.items[i]);
    }
    FREE(it->rounds);
    FREE(it->step_ms);
    FREE(it->divergence);
    FREE(it->nudged_divergence);
}

static void free_comparison(comparison *all)
{
    for (size_t i = 0; i < all->results.count; i++) {
        for (size_t who = 0; who < all->candidates.count; who++) {
            free_row(&all->results.items[i].rows[who]);
        }
        free(all->results.items[i].rows);
    }
    FREE(all->results);
    FREE(all->candidates);
    FREE(all->summary);
}

/// No report may take the place of an input, or of another report.
static void check_paths(const schedule *plan, const word_list *files)
{
    const char *paths[] = {plan->json.path, plan->csv.path, plan->html.path,
                           plan->common.session.physics};
    for (size_t i = 0; i < 3; i++) {
        for (size_t k = i + 1; paths[i] && k < SWI_LENGTH(paths) + files->count; k++) {
            const char *other =
                k < SWI_LENGTH(paths) ? paths[k] : files->items[k - SWI_LENGTH(paths)];
            if (other && is_same_file(paths[i], other)) {
                give_up(STATUS_USAGE, "%s is named twice; give each report a file of its own",
                        paths[i]);
            }
        }
    }
}

int command_compare(invocation call)
{
    schedule plan = {.all = {.rounds = 3, .threads = 1},
                     .common.time_limit = DEFAULT_TIME_LIMIT,
                     .json.write = write_json,
                     .csv.write = write_csv,
                     .html.write = write_html,
                     .shows_progress = isatty(STDERR_FILENO)};
    comparison *all = &plan.all;
    word_list providers = {0};
    const option options[] = {
        {"--providers", "A,B", "names or paths; one may come twice, as in grid,grid:OPTION=VALUE",
         .list = &providers},
        {"--json", "FILE", "also write every figure as JSON; - is standard output",
         .text = &plan.json.path},
        {"--csv", "FILE", "also write a CSV row for each scene and provider",
         .text = &plan.csv.path},
        {"--html", "FILE", "also write one page with tables, plots and playback",
         .text = &plan.html.path},
        {"--rounds", "N", "timed runs of each (default 3)", .number = &all->rounds, .low = 1,
         .high = 1000},
        {"--steps", "N", "run this many steps, whatever the files say",
         .number = &plan.common.steps, .low = 1, .high = INT32_MAX},
        {"--threads", "N", "use a pool of this many threads, and the wall clock",
         .number = &all->threads, .low = 1, .high = 64},
        {"--wall-clock", NULL, "time by the wall clock, not by CPU time", .flag = &all->wall_clock},
        {"--timeout", "SECONDS", "how long loading or one step may take (default 15)",
         .number = &plan.common.time_limit, .low = 1, .high = 86400},
        {"--physics", "FILE", "settings to use in place of the physics.json beside each scene",
         .text = &plan.common.session.physics},
        {"--untrusted", NULL, "refuse files that name a plugin by its path",
         .flag = &plan.common.session.untrusted},
    };
    const char *about =
        "Measures scenes or recordings on every provider. With no file it runs the bundled\n"
        "scenes, which can also be named: pyramid, pile, swarm, crowd, ragdolls, bridge,\n"
        "bullets, level and boxes.";
    word_list files = parse_arguments(call, about, options, SWI_LENGTH(options));
    check_paths(&plan, &files);
    plan.common.wall_clock = all->wall_clock = all->wall_clock || all->threads > 1;
    plan.common.session.threads = all->threads;
    // If this is still set from recording a game, it would slow every trial and overwrite that
    // file.
    unsetenv("SWIVEL_RECORD");
    describe_machine(all->machine, sizeof all->machine);
    plugin_list failed_plugins = screen_plugins(plan.common.time_limit);
    for (size_t i = 0; i < failed_plugins.count; i++) {
        const plugin_file *it = &failed_plugins.items[i];
        complain(STATUS_DONE, "%s: %s", it->path, it->probe.message);
    }
    if (providers.count > 0) {
        add_chosen_providers(&plan, &providers);
    } else {
        add_all_providers(&plan, &failed_plugins);
    }
    add_results(&plan, &files);
    int status = run_all(&plan);
    free_comparison(all);
    FREE(failed_plugins);
    return status;
}
