// Saved worlds, loaded on every provider.
#include "fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *sealed = fuzz_sealed_copy(data, size);
    // The last byte is part of the checksum, which sealing replaces, so it is free to choose.
    sw_world *world = fuzz_world(size ? data[size - 1] : 0);
    uint64_t before = sw_world_checksum(world);
    if (sw_world_load(world, sealed, size) == SW_OK) {
        fuzz_exercise(world);
    } else {
        REQUIRE(sw_world_checksum(world) == before);
    }
    sw_world_destroy(world);
    free(sealed);
    return 0;
}
