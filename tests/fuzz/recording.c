// Recordings, played on every provider.
#define _POSIX_C_SOURCE 200809L
#include "fuzz.h"

#include "../support/seal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_STEPS = 24,
    LEAST_ENVELOPE = 28
};

// Envelopes lie inside one another, so the inner ones, which start later, are sealed first.
static void seal_all(uint8_t *bytes, size_t size)
{
    for (size_t at = size < LEAST_ENVELOPE ? 0 : size - LEAST_ENVELOPE + 1; at-- > 0;) {
        uint64_t contents =
            memcmp(bytes + at, "SWVL", 4) == 0 ? seal_word(bytes, size, at + 12) : size;
        if (contents <= size - at - LEAST_ENVELOPE) {
            seal(bytes + at, (size_t)contents + LEAST_ENVELOPE);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[] = "fuzz-recording-XXXXXX";
    uint8_t *bytes = fuzz_sealed_copy(data, size);
    memcpy(bytes, data, size);
    seal_all(bytes, size);
    int file = mkstemp(path);
    REQUIRE(file >= 0 && write(file, bytes, size) == (ssize_t)size && close(file) == 0);
    free(bytes);

    sw_world *world = fuzz_world(size ? data[size - 1] : 0);
    sw_replay *replay;
    sw_result result = sw_replay_open(world, path, &replay);
    REQUIRE(remove(path) == 0);
    for (int step = 0; step < MOST_STEPS && result == SW_OK; step++) {
        result = sw_replay_step(replay);
    }
    fuzz_inspect(world);
    sw_replay_close(replay);
    sw_world_destroy(world);
    return 0;
}
