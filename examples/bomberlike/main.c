// The command line. Exit status: 0 done, 1 the game or its provider failed, 2 bad input or usage.
#include "modes.h"

#include <swivel/plugins.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: bomberlike [--provider P] [--seed N] [--map FILE]\n"
    "       bomberlike --headless [--provider P] [--matches N] [--ticks N] [--seed N]\n"
    "                  [--rollback N] [--map FILE]\n"
    "\n"
    "Plays against three bots in a window. With --headless, plays matches of four bots\n"
    "(1 match of 3600 ticks, from seed 1) and prints a line for each. With --rollback,\n"
    "inputs arrive up to N ticks late; the lines stay the same.\n";

static sw_result read_number(const char *name, const char *text, uint32_t most, uint32_t *out)
{
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    if (text[0] < '0' || text[0] > '9' || *end || value > most) {
        return sw_fail(SW_ERR_INVALID, "%s is \"%s\"; it must be a whole number from 0 to %u", name,
                       text, most);
    }
    *out = (uint32_t)value;
    return SW_OK;
}

static sw_result read_option(options *options, const char *name, const char *value)
{
    const struct {
        const char *name;
        const char **text;
        uint32_t *number;
        uint32_t most;
        bool needs_headless;
    } known[] = {
        {"--provider", &options->provider, NULL, 0, false},
        {"--map", &options->map, NULL, 0, false},
        {"--seed", NULL, &options->seed, UINT32_MAX, false},
        {"--matches", NULL, &options->matches, INT32_MAX, true},
        {"--ticks", NULL, &options->ticks, INT32_MAX, true},
        {"--rollback", NULL, &options->rollback, MAX_DELAY, true},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(name, known[i].name) != 0) {
            continue;
        }
        if (!value || (known[i].needs_headless && !options->headless)) {
            return sw_fail(SW_ERR_INVALID, "%s needs %s", name, value ? "--headless" : "a value");
        }
        if (known[i].number) {
            return read_number(name, value, known[i].most, known[i].number);
        }
        *known[i].text = value;
        return SW_OK;
    }
    return sw_fail(SW_ERR_INVALID, "unknown option \"%s\"; see --help", name);
}

static bool has_flag(char **arguments, const char *flag)
{
    while (*arguments && strcmp(*arguments, flag) != 0) {
        arguments++;
    }
    return *arguments != NULL;
}

static sw_result read_options(options *options, char **arguments)
{
    options->headless = has_flag(arguments, "--headless");
    for (; *arguments; arguments++) {
        if (strcmp(*arguments, "--headless") != 0) {
            TRY(read_option(options, arguments[0], arguments[1]));
            arguments++;
        }
    }
    sw_provider_info info;
    return sw_provider_find(options->provider, &info, sizeof info);
}

static sw_result run(const arena *arena, const options *options)
{
    if (!options->headless) {
#ifdef HAS_WINDOW
        return run_window(arena, options);
#else
        return sw_fail(SW_ERR_UNSUPPORTED, "this build has no window (SDL2); use --headless");
#endif
    }
    for (uint32_t match = 0; match < options->matches; match++) {
        TRY(run_headless(arena, options, match));
    }
    return fflush(stdout) == 0 ? SW_OK : sw_fail(SW_ERR_IO, "the results could not be written");
}

int main(int argc, char **argv)
{
    char **arguments = argv + (argc > 0);
    if (has_flag(arguments, "--help") || has_flag(arguments, "-h")) {
        return fputs(usage, stdout) < 0;
    }
    options options = {.provider = "grid", .matches = 1, .ticks = 3600, .seed = 1};
    arena arena = {0};
    int status = 2;
    if (read_options(&options, arguments) == SW_OK && arena_load(&arena, options.map) == SW_OK) {
        status = run(&arena, &options) != SW_OK;
    }
    if (status) {
        (void)fprintf(stderr, "bomberlike: %s\n", sw_last_error());
    }
    sw_text_map_destroy(arena.map);
    return status;
}
