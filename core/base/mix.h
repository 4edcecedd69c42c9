// The hash behind checksums. It is the same on every machine, and no pattern of changes is known to
// cancel in it, as two signs do in swi_hash(). It detects accidents, not forgery.
//
// A hash starts from a seed and takes one 64-bit word at a time. To hash a set, hash each member
// from the same seed and add the results: a sum does not depend on order, and a member can be taken
// out of it again.
#ifndef SWI_MIX_H
#define SWI_MIX_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SWI_MIX_FACTOR UINT64_C(0x9E3779B97F4A7C15) ///< 2^64 over the golden ratio.

/// A folded multiplication: the two halves of a 128-bit product, joined by exclusive or. The low
/// half alone would let a change to a high bit reach only the bits above it.
static inline uint64_t swi_mix(uint64_t hash, uint64_t word)
{
    uint64_t x = hash ^ word;
#ifdef __SIZEOF_INT128__
    __extension__ unsigned __int128 product = (unsigned __int128)x * SWI_MIX_FACTOR;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    // Long multiplication, in digits of 32 bits.
    uint64_t low = (uint32_t)SWI_MIX_FACTOR, high = SWI_MIX_FACTOR >> 32;
    uint64_t first = (x >> 32) * low + ((uint32_t)x * low >> 32);
    uint64_t second = (uint32_t)x * high + (uint32_t)first;
    return x * SWI_MIX_FACTOR ^ ((x >> 32) * high + (first >> 32) + (second >> 32));
#endif
}

static inline uint64_t swi_mix_pair(uint64_t hash, uint32_t first, uint32_t second)
{
    return swi_mix(hash, (uint64_t)second << 32 | first);
}

/// `size` bytes of 32-bit integers and floats. The size itself is not hashed.
static inline uint64_t swi_mix_words(uint64_t hash, const void *words, size_t size)
{
    const char *at = words;
#pragma GCC unroll 8
    for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t)) {
        uint64_t pair;
        memcpy(&pair, at, sizeof pair);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        pair = pair << 32 | pair >> 32;
#endif
        hash = swi_mix(hash, pair);
        at += sizeof pair;
    }
    if (size > 0) {
        uint32_t last;
        memcpy(&last, at, sizeof last);
        hash = swi_mix(hash, last);
    }
    return hash;
}

/// Little-endian, and at any alignment.
static inline uint64_t swi_load_word(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/// Any bytes, and their number.
uint64_t swi_mix_bytes(uint64_t hash, const void *bytes, size_t size);

/// For finding damage in many bytes. With AVX2 it is four times as fast as swi_mix_bytes(), but of
/// the worst kinds of change it misses one in 2^32.
uint64_t swi_bulk_hash(uint64_t seed, const void *bytes, size_t size);

/// A seed for one kind of record, so that equal words in two kinds hash differently. `name` is four
/// letters, such as "body".
static inline uint64_t swi_seed(const char name[4])
{
    uint64_t letters = 0;
    for (int i = 0; i < 4; i++) {
        letters = letters << 8 | (unsigned char)name[i];
    }
    return swi_mix(SWI_MIX_FACTOR, letters);
}

#endif
