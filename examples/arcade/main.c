#include "arcade.h"

#include <stdio.h>
#include <string.h>

static const game *const games[GAME_COUNT] = {&slingshot_game, &pinball_game, &hills_game};

static const char usage[] =
    "usage: arcade [--game G] [--provider P] [--demo] [--headless]\n"
    "\n"
    "  --game G      slingshot, pinball or hills; default slingshot\n"
    "  --provider P  a provider's name or path; default grid\n"
    "  --demo        a bot plays until you press a key\n"
    "  --headless    the bot plays without a window, and its game is checked\n";

static sw_result play_headless(const play *it)
{
    static picture seen;
    for (uint32_t tick = 0; tick < it->rules->demo_ticks && !seen.banner; tick++) {
        const input keys = it->rules->bot(it->state);
        TRY(it->rules->tick(it->state, &keys));
        seen.mark_count = 0;
        it->rules->describe(it->state, &seen);
    }
    printf("%s on %s: ", it->rules->name, sw_world_provider(it->world));
    return it->rules->judge(it->state);
}

static sw_result run(play *it, bool headless, bool demo)
{
    if (headless) {
        return play_headless(it);
    }
#ifdef HAS_WINDOW
    return show(it, games, demo);
#else
    (void)demo;
    return sw_fail(SW_ERR_UNSUPPORTED, "built without SDL2, so only --headless works");
#endif
}

static sw_result start(play *it, const char *name, const char *provider)
{
    for (int i = 0; i < GAME_COUNT; i++) {
        if (strcmp(games[i]->name, name) == 0) {
            return play_start(it, games[i], provider);
        }
    }
    return sw_fail(SW_ERR_NOT_FOUND, "--game is \"%s\"; give slingshot, pinball or hills", name);
}

int main(int argc, char **argv)
{
    (void)argc;
    const char *name = "slingshot", *provider = "grid";
    bool demo = false, headless = false;
    const option options[] = {
        {"--game", .text = &name},
        {"--provider", .text = &provider},
        {"--demo", .flag = &demo},
        {"--headless", .flag = &headless},
    };
    read_arguments(argv, "arcade", usage, options, sizeof options / sizeof *options);
    play it = {0};
    int status = start(&it, name, provider) != SW_OK ? 2 : 0;
    if (status == 0 && run(&it, headless, demo) != SW_OK) {
        status = 1;
    }
    if (status != 0) {
        fprintf(stderr, "arcade: %s\n", sw_last_error());
    }
    play_end(&it);
    return status;
}
