#include "base/mix.h"
#include "base/stream.h"

#include <string.h>

#define FNV_PRIME UINT64_C(0x100000001B3)

enum {
    LANES = 4,
    BLOCK = LANES * 8
};

// One-to-one in each argument, so a single damaged word always shows.
static inline uint64_t absorb(uint64_t state, uint64_t word)
{
    state = (state ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return state << 29 | state >> 35;
}

uint64_t swi_hash(uint64_t seed, const void *bytes, size_t size)
{
    // Four independent chains keep the multiplier busy.
    uint64_t a = seed + 1, b = seed + 2, c = seed + 3, d = seed + 4;
    const uint8_t *at = bytes;
    size_t left = size;
    for (; left >= BLOCK; left -= BLOCK, at += BLOCK) {
        a = absorb(a, swi_load_word(at));
        b = absorb(b, swi_load_word(at + 8));
        c = absorb(c, swi_load_word(at + 16));
        d = absorb(d, swi_load_word(at + 24));
    }

    uint8_t tail[BLOCK] = {0};
    if (left) {
        memcpy(tail, at, left);
    }
    const uint64_t lanes[LANES] = {a, b, c, d};
    uint64_t hash = size;
    for (size_t lane = 0; lane < LANES; lane++) {
        hash = absorb(absorb(hash, lanes[lane]), swi_load_word(tail + 8 * lane));
    }
    hash = absorb(hash, hash >> 32);
    return hash ^ hash >> 31;
}

uint64_t swi_mix_bytes(uint64_t hash, const void *bytes, size_t size)
{
    uint64_t lanes[LANES] = {hash + 1, hash + 2, hash + 3, hash + 4};
    const uint8_t *at = bytes;
    size_t left = size;
    for (; left >= BLOCK; left -= BLOCK, at += BLOCK) {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < LANES; lane++) {
            lanes[lane] = swi_mix(lanes[lane], swi_load_word(at + 8 * lane));
        }
    }

    uint8_t tail[BLOCK] = {0};
    if (left) {
        memcpy(tail, at, left);
    }
    hash = swi_mix(SWI_MIX_FACTOR, size);
    for (size_t lane = 0; lane < LANES; lane++) {
        hash = swi_mix(swi_mix(hash, lanes[lane]), swi_load_word(tail + 8 * lane));
    }
    return hash;
}

uint64_t swi_fingerprint(uint64_t earlier, const void *bytes, size_t size)
{
    uint64_t hash = earlier;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * FNV_PRIME;
    }
    return hash;
}
