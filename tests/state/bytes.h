// Saves, snapshots and files, held in memory.
#ifndef TEST_BYTES_H
#define TEST_BYTES_H

#include "playground.h"
#include "seal.h"
#include "support.h"

#include <stdlib.h>

typedef struct bytes {
    unsigned char *data;
    size_t size;
} bytes;

typedef sw_result writer_fn(const sw_world *world, void *buffer, size_t capacity, size_t *size);

static inline bytes write_world(const sw_world *world, writer_fn *write)
{
    bytes out;
    assert_ok(write(world, NULL, 0, &out.size));
    out.data = malloc(out.size);
    assert_ok(write(world, out.data, out.size, &out.size));
    return out;
}

/// Plays ticks `first` to `last` of game `seed`, and returns the hash of them all.
static inline uint64_t play(sw_world *world, uint32_t seed, uint32_t first, uint32_t last)
{
    uint64_t hash = 0;
    for (uint32_t tick = first; tick <= last; tick++) {
        if (playground_tick(world, seed, tick) != SW_OK) {
            ck_abort_msg("game %u, tick %u: %s", seed, tick, sw_last_error());
        }
        hash = hash * 31 + playground_hash(world);
    }
    return hash;
}

static inline sw_world *played_world(const char *provider, uint32_t seed, uint32_t ticks)
{
    sw_world *world = make_world(provider, -10);
    assert_ok(playground_build(world, seed, 30));
    play(world, seed, 1, ticks);
    return world;
}

#endif
