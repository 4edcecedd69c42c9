// Plays seeded games that use every feature. Their checksums must be the same for every
// compiler, machine, vector path, thread count and floating-point mode.
//
// usage: swivel_checksums EXPECTED_FILE PROVIDER THREADS [upward]
// Standard output is what the file should hold.
#include "../support/playground.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GAMES = 3,
    TICKS = 400,
    PRINT_EVERY = 100
};

static sw_result play(const sw_world_def *def, uint32_t game, FILE *expected, bool *same)
{
    sw_world *world;
    uint64_t hash = 0;
    sw_result result = sw_world_create(def, &world);
    result = result == SW_OK ? playground_build(world, game, game == GAMES ? 300 : 40) : result;
    for (uint32_t tick = 1; tick <= TICKS && result == SW_OK; tick++) {
        result = playground_tick(world, game, tick);
        hash = hash * 31 + playground_hash(world);
        if (tick % PRINT_EVERY == 0) {
            char line[100], wanted[100] = "";
            snprintf(line, sizeof line,
                     "revision %" PRIx32 " game %" PRIu32 " tick %" PRIu32 ": %016" PRIx64 "\n",
                     sw_world_revision(world), game, tick, hash);
            fputs(line, stdout);
            if (!fgets(wanted, sizeof wanted, expected) || strcmp(line, wanted) != 0) {
                fprintf(stderr, "wanted %s", wanted);
                *same = false;
            }
        }
    }
    sw_world_destroy(world);
    return result;
}

int main(int argc, char **argv)
{
    int mode = argc == 5 && strcmp(argv[4], "upward") == 0 ? FE_UPWARD : FE_TONEAREST;
    FILE *expected = argc >= 4 ? fopen(argv[1], "r") : NULL;
    if (!expected || fesetround(mode) != 0) {
        fputs("usage: swivel_checksums EXPECTED_FILE PROVIDER THREADS [upward]\n", stderr);
        return 2;
    }
    sw_settings settings = sw_settings_default(1);
    settings.gravity = sw_v2(0, -10);
    sw_world_def def = sw_world_def_default();
    def.settings = &settings;
    def.provider = argv[2];
    def.threads = (uint32_t)strtoul(argv[3], NULL, 10);
    bool same = true;
    for (uint32_t game = 1; game <= GAMES; game++) {
        if (play(&def, game, expected, &same) != SW_OK) {
            fprintf(stderr, "%s\n", sw_last_error());
            same = false;
        }
    }
    fclose(expected);
    return same && fegetround() == mode ? 0 : 1;
}
