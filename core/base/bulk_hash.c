// A hash that is as fast as copying the bytes. Its core is the NH function of Black, Halevi,
// Krawczyk, Krovetz and Rogaway ("UMAC: Fast and Secure Message Authentication", 1999): the sum of
// the products of each word's two halves, once a key has been mixed in. No product waits for
// another, and vector units multiply 32 bits by 32. The keys are no secret, so it does not resist
// forgery.
#include "base/avx2.h"
#include "base/mix.h"

enum {
    KEY_SHIFT = 29,
    KEYS = 4,
    LANES = 16,
    BLOCK = LANES * sizeof(uint64_t)
};

typedef struct lanes {
    /// These move on with each block, so that equal changes in two places do not cancel. Adding
    /// alone would not do: changes at even spaces, as to one field of each record, would cancel in
    /// fours.
    uint64_t keys[KEYS];
    uint64_t products[LANES];
    uint64_t sums[LANES]; ///< Of the words themselves, so that one damaged word always shows.
} lanes;

static void add_blocks(lanes *all, const uint8_t *bytes, size_t blocks)
{
    lanes now = *all;
    for (; blocks > 0; blocks--, bytes += BLOCK) {
        for (size_t lane = 0; lane < LANES; lane++) {
            uint64_t word = swi_load_word(bytes + lane * sizeof word);
            uint64_t keyed = word ^ now.keys[lane % KEYS];
            now.products[lane] += (keyed & UINT32_MAX) * (keyed >> 32);
            now.sums[lane] += word;
        }
        for (size_t key = 0; key < KEYS; key++) {
            now.keys[key] = (now.keys[key] ^ now.keys[key] >> KEY_SHIFT) + SWI_MIX_FACTOR;
        }
    }
    *all = now;
}

#ifdef SWI_AVX2
// The same, four lanes at a time.
SWI_AVX2 static void add_blocks_avx2(lanes *all, const uint8_t *bytes, size_t blocks)
{
    __m256i keys, products[LANES / KEYS] = {0}, sums[LANES / KEYS] = {0};
    memcpy(&keys, all->keys, sizeof keys);
    for (; blocks > 0; blocks--, bytes += BLOCK) {
#pragma GCC unroll 4
        for (size_t i = 0; i < LANES / KEYS; i++) {
            __m256i words = _mm256_loadu_si256((const void *)(bytes + i * sizeof words));
            __m256i keyed = _mm256_xor_si256(words, keys);
            products[i] = _mm256_add_epi64(products[i],
                                           _mm256_mul_epu32(keyed, _mm256_srli_epi64(keyed, 32)));
            sums[i] = _mm256_add_epi64(sums[i], words);
        }
        keys = _mm256_xor_si256(keys, _mm256_srli_epi64(keys, KEY_SHIFT));
        keys = _mm256_add_epi64(keys, _mm256_set1_epi64x((long long)SWI_MIX_FACTOR));
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < LANES / KEYS; i++) {
        _mm256_storeu_si256((void *)&all->products[i * KEYS], products[i]);
        _mm256_storeu_si256((void *)&all->sums[i * KEYS], sums[i]);
    }
}
#endif

uint64_t swi_bulk_hash(uint64_t seed, const void *bytes, size_t size)
{
    lanes all = {0};
    for (size_t key = 0; key < KEYS; key++) {
        all.keys[key] = swi_mix(swi_seed("bulk"), key);
    }
    void (*add)(lanes *, const uint8_t *, size_t) = add_blocks;
#ifdef SWI_AVX2
    add = __builtin_cpu_supports("avx2") ? add_blocks_avx2 : add;
#endif
    add(&all, bytes, size / BLOCK);

    uint64_t hash = swi_mix(seed, size);
    for (size_t lane = 0; lane < LANES; lane++) {
        hash = swi_mix(swi_mix(hash, all.products[lane]), all.sums[lane]);
    }
    return swi_mix_bytes(hash, (const uint8_t *)bytes + size / BLOCK * BLOCK, size % BLOCK);
}
