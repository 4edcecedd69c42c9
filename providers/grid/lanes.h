// One vocabulary for plain floats, SSE2, NEON and AVX2. The including file defines WIDTH as 1, 4
// or 8. Arithmetic uses the operators; `least` and `most` are compare-and-select everywhere.
#ifndef GRID_LANES_H
#define GRID_LANES_H

#include "world.h"

#include <string.h>

// The scalar twin is there to be compared with, and need not be quick.
#if WIDTH == 1
#define LANE_FN static __attribute__((unused))
#else
#define LANE_FN GRID_STRAIGHT
#endif

#if WIDTH == 1
typedef float wide;
typedef int32_t wide_mask; ///< For &, | and the functions here: a true lane may be 1 or -1.
typedef uint32_t wide_word;
#else
typedef float wide __attribute__((vector_size(4 * WIDTH)));
typedef int32_t wide_mask __attribute__((vector_size(4 * WIDTH)));
typedef uint32_t wide_word __attribute__((vector_size(4 * WIDTH)));
#endif

/// Four words that lie together in each lane's record.
typedef struct wide_quad {
    wide x, y, z, w;
} wide_quad;

LANE_FN wide load(const void *from)
{
    wide value;
    memcpy(&value, from, sizeof value);
    return value;
}

LANE_FN void store(void *to, wide value)
{
    memcpy(to, &value, sizeof value);
}

LANE_FN wide_word load_words(const void *from)
{
    wide_word value;
    memcpy(&value, from, sizeof value);
    return value;
}

LANE_FN void store_words(void *to, wide_word value)
{
    memcpy(to, &value, sizeof value);
}

/// These two keep the bits.
LANE_FN wide_word as_words(wide value)
{
    return load_words(&value);
}

LANE_FN wide as_floats(wide_word value)
{
    return load(&value);
}

LANE_FN wide splat(float value)
{
    return value - (wide){0};
}

LANE_FN wide_word splat_word(uint32_t value)
{
    return value + (wide_word){0};
}

#define UNITS(type) ((uint32_t)(sizeof(type) / GRID_UNIT))
/// The offsets of records that lie one after another.
#define IN_ORDER(type)                                                                      \
    {                                                                                       \
        0, UNITS(type), 2 * UNITS(type), 3 * UNITS(type), 4 * UNITS(type), 5 * UNITS(type), \
            6 * UNITS(type), 7 * UNITS(type)                                                \
    }
#define AT_OFFSET(base, offset) ((char *)(base) + (size_t)(offset)*GRID_UNIT)

#if WIDTH == 1

#define CHOOSE(mask, a, b) ((mask) ? (a) : (b))
#define BITS(mask) (mask)
#define ROOT sqrtf
#define TO_INTEGERS(value) ((int32_t)(value))
#define TO_FLOATS(value) ((float)(value))

#else

#define TO_INTEGERS(value) __builtin_convertvector(value, wide_mask)
#define TO_FLOATS(value) __builtin_convertvector(value, wide)

#if WIDTH == 8

#include <immintrin.h>

#define CHOOSE(mask, a, b) _mm256_blendv_ps(b, a, (wide)(mask))
#define BITS(mask) _mm256_movemask_ps((wide)(mask))
#define ROOT _mm256_sqrt_ps
#define LEAST _mm256_min_ps
#define MOST _mm256_max_ps
#define ZIP_LOW _mm256_unpacklo_ps
#define ZIP_HIGH _mm256_unpackhi_ps
#define LOW_HALVES(a, b) _mm256_shuffle_ps(a, b, 0x44)
#define HIGH_HALVES(a, b) _mm256_shuffle_ps(a, b, 0xEE)
#define LOAD_RECORDS(base, at)                                  \
    _mm256_loadu2_m128((const float *)AT_OFFSET(base, (at)[4]), \
                       (const float *)AT_OFFSET(base, (at)[0]))
#define STORE_RECORDS(base, at, value) \
    _mm256_storeu2_m128((float *)AT_OFFSET(base, (at)[4]), (float *)AT_OFFSET(base, (at)[0]), value)

#else

#define CHOOSE(mask, a, b) ((wide)(((mask) & (wide_mask)(a)) | (~(mask) & (wide_mask)(b))))
#define LOAD_RECORDS(base, at) load(AT_OFFSET(base, *(at)))
#define STORE_RECORDS(base, at, value) store(AT_OFFSET(base, *(at)), value)

#ifdef __SSE2__

#include <emmintrin.h>

#define BITS(mask) _mm_movemask_ps((wide)(mask))
#define ROOT _mm_sqrt_ps
#define LEAST _mm_min_ps
#define MOST _mm_max_ps
#define ZIP_LOW _mm_unpacklo_ps
#define ZIP_HIGH _mm_unpackhi_ps
#define LOW_HALVES _mm_movelh_ps
#define HIGH_HALVES(a, b) _mm_movehl_ps(b, a)

#else

#include <arm_neon.h>

#define BITS(mask) vaddvq_u32((uint32x4_t)((mask) & (wide_mask){1, 2, 4, 8}))
#define ROOT vsqrtq_f32
#define ZIP_LOW vzip1q_f32
#define ZIP_HIGH vzip2q_f32
#define LOW_HALVES(a, b) vcombine_f32(vget_low_f32(a), vget_low_f32(b))
#define HIGH_HALVES(a, b) vcombine_f32(vget_high_f32(a), vget_high_f32(b))

#endif
#endif
#endif

#ifndef LEAST
#define LEAST(a, b) choose((a) < (b), a, b)
#define MOST(a, b) choose((a) > (b), a, b)
#endif

LANE_FN wide choose(wide_mask mask, wide a, wide b)
{
    return CHOOSE(mask, a, b);
}

LANE_FN wide_word choose_words(wide_mask mask, wide_word a, wide_word b)
{
    return as_words(choose(mask, as_floats(a), as_floats(b)));
}

/// `flags` in the lanes of `mask`, and 0 in the others.
LANE_FN wide_word flag_if(wide_mask mask, uint32_t flags)
{
    return (wide_word)(WIDTH == 1 ? -mask : mask) & flags;
}

LANE_FN wide_mask has_all(wide_word word, uint32_t flags)
{
    return (word & flags) == flags;
}

LANE_FN wide_mask unless(wide_mask mask)
{
    return mask == 0;
}

/// A bit for each lane, the first lowest.
LANE_FN uint32_t bits_of(wide_mask mask)
{
    return (uint32_t)BITS(mask);
}

LANE_FN wide least(wide a, wide b)
{
    return LEAST(a, b);
}

LANE_FN wide most(wide a, wide b)
{
    return MOST(a, b);
}

LANE_FN wide clamped(wide value, wide bound)
{
    return least(most(value, -bound), bound);
}

LANE_FN wide size_of(wide value)
{
    return as_floats(as_words(value) & 0x7FFFFFFFU);
}

LANE_FN wide root_of(wide value)
{
    return ROOT(value);
}

/// `value` is within the range of int32_t.
LANE_FN wide_word floor_of(wide value)
{
    wide_mask toward_zero = TO_INTEGERS(value);
    return (wide_word)toward_zero - flag_if(TO_FLOATS(toward_zero) > value, 1);
}

/// `first`, `first` + 1 and so on. Lanes past the end repeat the last item, and so repeat its work.
LANE_FN wide_word count_from(uint32_t first, uint32_t end)
{
    static const uint32_t ramp[GRID_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    wide_word counted = first + load_words(ramp);
    return choose_words((wide_mask)counted < (int32_t)end, counted, splat_word(end - 1));
}

/// The items that count_from() names.
LANE_FN wide_word load_from(const uint32_t *items, uint32_t first, uint32_t end)
{
    if (end - first >= WIDTH) {
        return load_words(items + first);
    }
    uint32_t words[WIDTH];
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        words[lane] = items[grid_fewer(first + lane, end - 1)];
    }
    return load_words(words);
}

#if WIDTH == 1

LANE_FN wide_quad gather(const void *base, const uint32_t *offsets)
{
    wide_quad quad;
    memcpy(&quad, AT_OFFSET(base, *offsets), sizeof quad);
    return quad;
}

LANE_FN void scatter(void *base, const uint32_t *offsets, wide_quad quad)
{
    memcpy(AT_OFFSET(base, *offsets), &quad, sizeof quad);
}

#else

LANE_FN wide_quad transposed(wide a, wide b, wide c, wide d)
{
    wide low_ab = ZIP_LOW(a, b);
    wide low_cd = ZIP_LOW(c, d);
    wide high_ab = ZIP_HIGH(a, b);
    wide high_cd = ZIP_HIGH(c, d);
    return (wide_quad){LOW_HALVES(low_ab, low_cd), HIGH_HALVES(low_ab, low_cd),
                       LOW_HALVES(high_ab, high_cd), HIGH_HALVES(high_ab, high_cd)};
}

/// Offsets count GRID_UNIT bytes from `base`.
LANE_FN wide_quad gather(const void *base, const uint32_t *offsets)
{
    return transposed(LOAD_RECORDS(base, offsets), LOAD_RECORDS(base, offsets + 1),
                      LOAD_RECORDS(base, offsets + 2), LOAD_RECORDS(base, offsets + 3));
}

LANE_FN void scatter(void *base, const uint32_t *offsets, wide_quad quad)
{
    wide_quad records = transposed(quad.x, quad.y, quad.z, quad.w);
    STORE_RECORDS(base, offsets, records.x);
    STORE_RECORDS(base, offsets + 1, records.y);
    STORE_RECORDS(base, offsets + 2, records.z);
    STORE_RECORDS(base, offsets + 3, records.w);
}

#endif

/// Where each lane's record lies.
typedef struct offsets {
    uint32_t at[WIDTH];
} offsets;

LANE_FN offsets offsets_of(wide_word indices, uint32_t units)
{
    offsets found;
    store_words(found.at, indices * units);
    // Left to itself the compiler picks the lanes out of the register, which is slower.
    __asm__("" : "+m"(found));
    return found;
}

#endif
