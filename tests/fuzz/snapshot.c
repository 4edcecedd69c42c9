// Snapshots, restored on grid.
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

static void restore(sw_world *world, const uint8_t *data, size_t size)
{
    uint8_t *sealed = fuzz_sealed_copy(data, size);
    uint64_t before = sw_world_checksum(world);
    REQUIRE(sw_world_restore(world, sealed, size) == SW_OK || sw_world_checksum(world) == before);
    free(sealed);
}

// A restore keeps what the world has already, so this restores the input again with one word
// changed. The last eight bytes, which sealing overwrites, say which and how.
static void restore_changed(sw_world *world, const uint8_t *data, size_t size)
{
    uint32_t change[2], word;
    memcpy(change, data + size - sizeof change, sizeof change);
    uint8_t *copy = fuzz_sealed_copy(data, size), *at = copy + change[0] % (size - sizeof word);
    memcpy(&word, at, sizeof word);
    word ^= change[1];
    memcpy(at, &word, sizeof word);
    restore(world, copy, size);
    free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sw_world *world = fuzz_world(0);
    restore(world, data, size);
    if (size >= 2 * sizeof(uint32_t) && data[size - 1] % 2 == 0) {
        sw_world_step(world, 1.0f / 60);
        restore_changed(world, data, size);
    }
    fuzz_exercise(world);
    sw_world_destroy(world);
    return 0;
}
