// The checksum that ends a save, a snapshot or a block of a recording, written apart from the
// library, so that tests can alter what is inside. A snapshot is written with another, but is
// accepted with this one too.
#ifndef TEST_SEAL_H
#define TEST_SEAL_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t seal_absorb(uint64_t state, uint64_t word)
{
    state = (state ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return state << 29 | state >> 35;
}

static inline uint64_t seal_word(const unsigned char *bytes, size_t size, size_t at)
{
    uint64_t word = 0;
    for (size_t i = 0; i < 8 && at + i < size; i++) {
        word |= (uint64_t)bytes[at + i] << 8 * i;
    }
    return word;
}

/// Rewrites the size and the checksum of an envelope of `whole` bytes, which is at least 28.
static inline void seal(unsigned char *bytes, size_t whole)
{
    size_t size = whole - 8, blocks = size / 32 * 32;
    for (size_t i = 0; i < 8; i++) {
        bytes[12 + i] = (unsigned char)((uint64_t)(size - 20) >> 8 * i);
    }
    uint64_t lanes[4] = {1, 2, 3, 4}, hash = size;
    for (size_t at = 0; at < blocks; at += 8) {
        lanes[at / 8 % 4] = seal_absorb(lanes[at / 8 % 4], seal_word(bytes, size, at));
    }
    for (size_t lane = 0; lane < 4; lane++) {
        hash =
            seal_absorb(seal_absorb(hash, lanes[lane]), seal_word(bytes, size, blocks + 8 * lane));
    }
    hash = seal_absorb(hash, hash >> 32);
    hash ^= hash >> 31;
    for (size_t i = 0; i < 8; i++) {
        bytes[size + i] = (unsigned char)(hash >> 8 * i);
    }
}

#endif
