// Snapshots, restored on grid.
#include "fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *sealed = fuzz_sealed_copy(data, size);
    sw_world *world = fuzz_world(0);
    uint64_t before = sw_world_checksum(world);
    REQUIRE(sw_world_restore(world, sealed, size) == SW_OK || sw_world_checksum(world) == before);
    fuzz_exercise(world);
    sw_world_destroy(world);
    free(sealed);
    return 0;
}
