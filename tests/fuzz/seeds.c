// Writes first inputs for the targets that read bytes: seeds FOLDER.
#include "../support/playground.h"
#include "calls.h"

#include <stdio.h>

static uint8_t bytes[1 << 20];

static const char *path_of(const char *folder, const char *target, uint32_t index)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s/seed-%u", folder, target, index);
    return path;
}

static void write_file(const char *path, size_t size)
{
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void fill(uint32_t seed, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        seed = seed * 1664525U + 1013904223U;
        bytes[i] = (uint8_t)(seed >> 24);
    }
}

// Even ones are a game, and odd ones random calls.
static void write_world(const char *folder, uint32_t index)
{
    fuzz_caller caller = {.data = bytes, .size = 600, .world = fuzz_world(0)};
    fill(index, caller.size);
    REQUIRE(sw_world_record(caller.world, path_of(folder, "recording", index)) == SW_OK);
    REQUIRE(index % 2 || playground_build(caller.world, index, 4) == SW_OK);
    for (uint32_t tick = 1; tick <= 20; tick++) {
        for (int call = 0; call < 3 && index % 2; call++) {
            fuzz_call(&caller);
        }
        playground_tick(caller.world, index, tick);
    }
    REQUIRE(sw_world_record(caller.world, NULL) == SW_OK);
    for (uint32_t tick = 21; tick <= 20 + 20 * index; tick++) {
        playground_tick(caller.world, index, tick);
    }
    fuzz_call(&caller);
    size_t size;
    REQUIRE(sw_world_save(caller.world, bytes, sizeof bytes, &size) == SW_OK);
    write_file(path_of(folder, "save", index), size);
    REQUIRE(sw_world_snapshot(caller.world, bytes, sizeof bytes, &size) == SW_OK);
    write_file(path_of(folder, "snapshot", index), size);
    sw_world_destroy(caller.world);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 2);
    for (uint32_t index = 0; index < 8; index++) {
        write_world(argv[1], index);
    }
    for (uint32_t index = 0; index < 64; index++) {
        fill(index, 500);
        bytes[0] = (uint8_t)index;
        write_file(path_of(argv[1], "api", index), 500);
    }
    return 0;
}
