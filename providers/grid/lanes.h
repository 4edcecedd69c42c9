// One vocabulary for plain floats, SSE2, NEON and AVX2. The including file defines WIDTH as 1, 4
// or 8. Arithmetic uses the operators; `least` and `most` are compare-and-select everywhere.
#ifndef GRID_LANES_H
#define GRID_LANES_H

#include "kernels.h"

#include <string.h>

#define LANE_FN static inline __attribute__((always_inline))

#if WIDTH == 1
typedef float wide;
typedef int32_t wide_mask;
#else
typedef float wide __attribute__((vector_size(4 * WIDTH)));
typedef int32_t wide_mask __attribute__((vector_size(4 * WIDTH)));
#endif

typedef struct wide_twist {
    wide x, y, angle;
} wide_twist;

LANE_FN wide load(const float *from)
{
    wide value;
    memcpy(&value, from, sizeof value);
    return value;
}

LANE_FN void store(float *to, wide value)
{
    memcpy(to, &value, sizeof value);
}

LANE_FN wide splat(float value)
{
    return value - (wide){0};
}

#if WIDTH == 1

LANE_FN wide choose(wide_mask mask, wide a, wide b)
{
    return mask ? a : b;
}

LANE_FN uint32_t bits_of(wide_mask mask)
{
    return (uint32_t)mask;
}

LANE_FN wide_twist gather(const grid_twist *from, const uint32_t *slots)
{
    return (wide_twist){from[*slots].x, from[*slots].y, from[*slots].angle};
}

LANE_FN void scatter(grid_twist *to, const uint32_t *slots, wide_twist value)
{
    to[*slots] = (grid_twist){value.x, value.y, value.angle, 0};
}

#elif WIDTH == 8

#include <immintrin.h>

LANE_FN wide choose(wide_mask mask, wide a, wide b)
{
    return _mm256_blendv_ps(b, a, (wide)mask);
}

LANE_FN uint32_t bits_of(wide_mask mask)
{
    return (uint32_t)_mm256_movemask_ps((wide)mask);
}

LANE_FN wide load_two(const grid_twist *from, const uint32_t *slots)
{
    return _mm256_loadu2_m128(&from[slots[4]].x, &from[slots[0]].x);
}

LANE_FN void store_two(grid_twist *to, const uint32_t *slots, wide value)
{
    _mm256_storeu2_m128(&to[slots[4]].x, &to[slots[0]].x, value);
}

#define ZIP_LOW _mm256_unpacklo_ps
#define ZIP_HIGH _mm256_unpackhi_ps
#define LOW_HALVES(a, b) _mm256_shuffle_ps(a, b, 0x44)
#define HIGH_HALVES(a, b) _mm256_shuffle_ps(a, b, 0xEE)
#define LOAD_SLOTS load_two
#define STORE_SLOTS store_two
#define LEAST _mm256_min_ps
#define MOST _mm256_max_ps

#else

LANE_FN wide choose(wide_mask mask, wide a, wide b)
{
    return (wide)((mask & (wide_mask)a) | (~mask & (wide_mask)b));
}

#define LOAD_SLOTS(from, slots) load(&(from)[*(slots)].x)
#define STORE_SLOTS(to, slots, value) store(&(to)[*(slots)].x, value)

#ifdef __SSE2__

#include <emmintrin.h>

LANE_FN uint32_t bits_of(wide_mask mask)
{
    return (uint32_t)_mm_movemask_ps((wide)mask);
}

#define ZIP_LOW _mm_unpacklo_ps
#define ZIP_HIGH _mm_unpackhi_ps
#define LOW_HALVES _mm_movelh_ps
#define HIGH_HALVES(a, b) _mm_movehl_ps(b, a)
#define LEAST _mm_min_ps
#define MOST _mm_max_ps

#else

#include <arm_neon.h>

LANE_FN uint32_t bits_of(wide_mask mask)
{
    return vaddvq_u32((uint32x4_t)(mask & (wide_mask){1, 2, 4, 8}));
}

#define ZIP_LOW vzip1q_f32
#define ZIP_HIGH vzip2q_f32
#define LOW_HALVES(a, b) vcombine_f32(vget_low_f32(a), vget_low_f32(b))
#define HIGH_HALVES(a, b) vcombine_f32(vget_high_f32(a), vget_high_f32(b))

#endif
#endif

#if WIDTH > 1

LANE_FN wide_twist gather(const grid_twist *from, const uint32_t *slots)
{
    wide a = LOAD_SLOTS(from, slots);
    wide b = LOAD_SLOTS(from, slots + 1);
    wide c = LOAD_SLOTS(from, slots + 2);
    wide d = LOAD_SLOTS(from, slots + 3);
    wide ab = ZIP_LOW(a, b);
    wide cd = ZIP_LOW(c, d);
    return (wide_twist){LOW_HALVES(ab, cd), HIGH_HALVES(ab, cd),
                        LOW_HALVES(ZIP_HIGH(a, b), ZIP_HIGH(c, d))};
}

LANE_FN void scatter(grid_twist *to, const uint32_t *slots, wide_twist value)
{
    wide linear_low = ZIP_LOW(value.x, value.y);
    wide linear_high = ZIP_HIGH(value.x, value.y);
    wide angular_low = ZIP_LOW(value.angle, splat(0));
    wide angular_high = ZIP_HIGH(value.angle, splat(0));
    STORE_SLOTS(to, slots, LOW_HALVES(linear_low, angular_low));
    STORE_SLOTS(to, slots + 1, HIGH_HALVES(linear_low, angular_low));
    STORE_SLOTS(to, slots + 2, LOW_HALVES(linear_high, angular_high));
    STORE_SLOTS(to, slots + 3, HIGH_HALVES(linear_high, angular_high));
}

#endif

#ifndef LEAST
#define LEAST(a, b) choose((a) < (b), a, b)
#define MOST(a, b) choose((a) > (b), a, b)
#endif

LANE_FN wide least(wide a, wide b)
{
    return LEAST(a, b);
}

LANE_FN wide most(wide a, wide b)
{
    return MOST(a, b);
}

#endif
