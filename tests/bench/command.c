// The command line of every benchmark program.
#include "harness.h"
#include "staged/sets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define THREADS_OPTION "threads="

static const char *const shared_options[] = {"refresh", "wall-clock", NULL};
static const char *const not_for_staged_scenes[] = {
    "refresh", "snapshot", "reuse", "map=", "statics=", "ecs", NULL};

static const struct {
    const char *name;
    const staged_scene *scenes;
} sets[] = {{"heavy", heavy_scenes}, {"assorted", assorted_scenes}, {"hard", hard_scenes}};

enum {
    SET_COUNT = sizeof sets / sizeof *sets
};

static const staged_scene *find_staged_scene(const char *name)
{
    for (size_t i = 0; i < SET_COUNT; i++) {
        for (const staged_scene *scene = sets[i].scenes; scene->name; scene++) {
            if (strcmp(scene->name, name) == 0) {
                return scene;
            }
        }
    }
    return NULL;
}

// One line for each set: its name, then its scenes.
static int print_sets(void)
{
    for (size_t i = 0; i < SET_COUNT; i++) {
        fputs(sets[i].name, stdout);
        for (const staged_scene *scene = sets[i].scenes; scene->name; scene++) {
            printf(" %s", scene->name);
        }
        putchar('\n');
    }
    return 0;
}

static int print_usage(const char *name, const bench_program *program)
{
    const char *provider = program->takes_provider ? " PROVIDER" : "";
    fprintf(stderr, "usage: %s " BENCH_SCENES " COUNT%s [OPTION...]\n", name, provider);
    if (program->rig) {
        fprintf(stderr, "       %s STAGED_SCENE SIZE%s [OPTION...]\n", name, provider);
        fprintf(stderr, "       %s --list\n", name);
        fprintf(stderr, "--list names the staged scenes. SIZE is above 0 and at most %d.\n",
                STAGE_LARGEST_SIZE);
    }
    fputs("options:", stderr);
    const char *const *lists[] = {shared_options, program->options};
    for (size_t i = 0; i < 2; i++) {
        for (const char *const *option = lists[i]; *option; option++) {
            fprintf(stderr, " %s%s", *option, strchr(*option, '=') ? "N" : "");
        }
    }
    fputc('\n', stderr);
    return 2;
}

static bool is_listed(const char *const *options, const char *word)
{
    for (; *options; options++) {
        size_t length = strlen(*options);
        bool takes_value = (*options)[length - 1] == '=';
        if (strncmp(*options, word, takes_value ? length : length + 1) == 0) {
            return true;
        }
    }
    return false;
}

// Negative if it is not a whole number.
static long number_in(const char *text)
{
    char *end;
    long number = strtol(text, &end, 10);
    return *end || end == text || number > INT32_MAX ? -1 : number;
}

// Several threads' work can only be compared by the wall clock.
static bool read_options(bench_run *run, const bench_program *program)
{
    for (char *const *word = run->options; *word; word++) {
        if (!is_listed(shared_options, *word) && !is_listed(program->options, *word)) {
            return false;
        }
        const char *value = strchr(*word, '=');
        if (value && number_in(value + 1) < 0) {
            fprintf(stderr, "%s needs a whole number\n", *word);
            return false;
        }
        if (strcmp(*word, "wall-clock") == 0) {
            run->by_wall_clock = true;
        } else if (value && strncmp(*word, THREADS_OPTION, strlen(THREADS_OPTION)) == 0) {
            long threads = number_in(value + 1);
            if (threads < 1 || threads > 64) {
                return false;
            }
            run->threads = (uint32_t)threads;
            run->by_wall_clock = true;
        }
    }
    return true;
}

static bool run_staged(const bench_program *program, const bench_run *run,
                       const staged_scene *scene, const char *size_text)
{
    for (char *const *word = run->options; *word; word++) {
        if (is_listed(not_for_staged_scenes, *word)) {
            fprintf(stderr, "%s does not apply to a staged scene\n", *word);
            return false;
        }
    }
    char *end;
    float size = strtof(size_text, &end);
    bool is_valid = !*end && size > 0 && size <= STAGE_LARGEST_SIZE;
    if (is_valid) {
        stage_play(scene, size, program->rig, run);
    }
    return is_valid;
}

int bench_main(int argc, char **argv, const bench_program *program)
{
    // Otherwise stdio would allocate a buffer while the heap is counted.
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);

    if (argc == 2 && strcmp(argv[1], "--list") == 0) {
        return program->rig ? print_sets() : 0;
    }
    int operands = program->takes_provider ? 4 : 3;
    if (argc < operands) {
        return print_usage(argv[0], program);
    }
    bench_run run = {.provider = program->takes_provider ? argv[3] : NULL,
                     .threads = 1,
                     .options = argv + operands};
    if (!read_options(&run, program)) {
        return print_usage(argv[0], program);
    }
    const staged_scene *staged = program->rig ? find_staged_scene(argv[1]) : NULL;
    bool has_run = staged ? run_staged(program, &run, staged, argv[2])
                          : bench_run_scene(program, run, argv[1], number_in(argv[2]));
    return has_run ? 0 : print_usage(argv[0], program);
}
