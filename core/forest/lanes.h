// Four floats at a time: SSE2, NEON, or plain C. The minimum and maximum are never given a NaN.
#ifndef SWI_LANES_H
#define SWI_LANES_H

#include "geometry/vec.h"

#include <string.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

/// C's operators work on these, with a plain number on either side too. A comparison gives -1 in
/// each lane where it holds, and a cast from one to the other keeps the bits.
typedef float swi_lanes __attribute__((vector_size(16)));
typedef int32_t swi_lane_bits __attribute__((vector_size(16)));

static inline swi_lanes swi_lanes_load(const void *from)
{
    swi_lanes lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

static inline swi_lanes swi_lanes_all(float x)
{
    return (swi_lanes){x, x, x, x};
}

static inline swi_lanes swi_lanes_choose(swi_lane_bits test, swi_lanes yes, swi_lanes no)
{
    return (swi_lanes)((test & (swi_lane_bits)yes) | (~test & (swi_lane_bits)no));
}

static inline swi_lanes swi_lanes_max(swi_lanes a, swi_lanes b)
{
#if defined(__SSE2__)
    return _mm_max_ps(a, b);
#elif defined(__aarch64__)
    return vmaxq_f32(a, b);
#else
    return swi_lanes_choose(a > b, a, b);
#endif
}

static inline swi_lanes swi_lanes_min(swi_lanes a, swi_lanes b)
{
#if defined(__SSE2__)
    return _mm_min_ps(a, b);
#elif defined(__aarch64__)
    return vminq_f32(a, b);
#else
    return swi_lanes_choose(a < b, a, b);
#endif
}

/// A bit for each lane of a comparison.
static inline uint32_t swi_lanes_mask(swi_lane_bits test)
{
#if defined(__SSE2__)
    return (uint32_t)_mm_movemask_ps((swi_lanes)test);
#else
    test &= (swi_lane_bits){1, 2, 4, 8};
    return (uint32_t)(test[0] | test[1] | test[2] | test[3]);
#endif
}

/// Eight 16-bit numbers, one for each lane of a node. forest_walk.h says what they mean.
typedef int16_t swi_ranks __attribute__((vector_size(16)));

/// The high 16 bits of each of eight words.
static inline swi_ranks swi_ranks_of(swi_lane_bits low, swi_lane_bits high)
{
    low >>= 16;
    high >>= 16;
#if defined(__SSE2__)
    return (swi_ranks)_mm_packs_epi32((__m128i)low, (__m128i)high);
#else
    return (swi_ranks){(int16_t)low[0],  (int16_t)low[1],  (int16_t)low[2],  (int16_t)low[3],
                       (int16_t)high[0], (int16_t)high[1], (int16_t)high[2], (int16_t)high[3]};
#endif
}

static inline swi_ranks swi_ranks_min(swi_ranks a, swi_ranks b)
{
#if defined(__SSE2__)
    return (swi_ranks)_mm_min_epi16((__m128i)a, (__m128i)b);
#else
    return b ^ ((a ^ b) & (a < b));
#endif
}

/// The least of the eight, in every lane. None is negative.
static inline swi_ranks swi_ranks_least(swi_ranks ranks)
{
#if defined(__SSE2__)
    // Compare with the other half, then with the next 32 bits, then with the next 16.
    __m128i v = (__m128i)ranks;
    v = _mm_min_epi16(v, _mm_shuffle_epi32(v, 0x4E));
    v = _mm_min_epi16(v, _mm_shuffle_epi32(v, 0xB1));
    return (swi_ranks)_mm_min_epi16(v, _mm_or_si128(_mm_srli_epi32(v, 16), _mm_slli_epi32(v, 16)));
#elif defined(__aarch64__)
    return (swi_ranks){0} + vminvq_s16((int16x8_t)ranks);
#else
    int16_t least = ranks[0];
    for (int i = 1; i < 8; i++) {
        least = ranks[i] < least ? ranks[i] : least;
    }
    return (swi_ranks){0} + least;
#endif
}

/// Whether a comparison holds in any lane.
static inline bool swi_ranks_any(swi_ranks test)
{
#if defined(__SSE2__)
    return _mm_movemask_epi8((__m128i)test) != 0;
#else
    uint64_t halves[2];
    memcpy(halves, &test, sizeof halves);
    return (halves[0] | halves[1]) != 0;
#endif
}

#endif
