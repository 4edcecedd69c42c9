// Prints the checksums of seeded games that use every feature, which must be the same for every
// compiler, machine, vector path, thread count and floating-point mode.
//
// usage: checksums [PROVIDER [THREADS [upward]]]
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

static sw_result play(const sw_world_def *def, uint32_t game)
{
    sw_world *world;
    uint64_t hash = 0;
    sw_result result = sw_world_create(def, &world);
    result = result == SW_OK ? playground_build(world, game, game == GAMES ? 300 : 40) : result;
    for (uint32_t tick = 1; tick <= TICKS && result == SW_OK; tick++) {
        result = playground_tick(world, game, tick);
        hash = hash * 31 + playground_hash(world);
        if (tick % PRINT_EVERY == 0) {
            printf("revision %" PRIx32 " game %" PRIu32 " tick %" PRIu32 ": %016" PRIx64 "\n",
                   sw_world_revision(world), game, tick, hash);
        }
    }
    sw_world_destroy(world);
    return result;
}

int main(int argc, char **argv)
{
    if (argc > 3 && (strcmp(argv[3], "upward") != 0 || fesetround(FE_UPWARD) != 0)) {
        fprintf(stderr, "cannot set the rounding mode %s\n", argv[3]);
        return 2;
    }
    sw_settings settings = sw_settings_default(1);
    settings.gravity = sw_v2(0, -10);
    sw_world_def def = sw_world_def_default();
    def.settings = &settings;
    def.provider = argc > 1 ? argv[1] : "grid";
    def.threads = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 1;
    for (uint32_t game = 1; game <= GAMES; game++) {
        if (play(&def, game) != SW_OK) {
            fprintf(stderr, "%s\n", sw_last_error());
            return 1;
        }
    }
    return argc > 3 && fegetround() != FE_UPWARD;
}
