// One set of SIMD operations for plain floats, SSE2, NEON and AVX2. The including file defines
// WIDTH, the number of lanes, as 1, 4 or 8. Arithmetic uses C's operators, through the vector
// extension of GCC and Clang. simd_min() and simd_max() are a compare and a select on every
// instruction set, so that NaN and -0 give the same bits everywhere.
#ifndef GRID_LANES_H
#define GRID_LANES_H

#include "world.h"

#include <string.h>

// The scalar kernels are a reference for the others, and need not be fast.
#if WIDTH == 1
#define LANE_FN static __attribute__((unused))
#else
#define LANE_FN GRID_FORCE_INLINE
#endif

#if WIDTH == 1
typedef float simd_float;
typedef int32_t simd_mask; ///< For &, | and the functions here: a true lane may be 1 or -1.
typedef uint32_t simd_uint;
#else
typedef float simd_float __attribute__((vector_size(4 * WIDTH)));
typedef int32_t simd_mask __attribute__((vector_size(4 * WIDTH)));
typedef uint32_t simd_uint __attribute__((vector_size(4 * WIDTH)));
#endif

/// Four consecutive words of a record, for each lane: x holds every lane's first word, and so on.
typedef struct simd_quad {
    simd_float x, y, z, w;
} simd_quad;

typedef struct simd_vec2 {
    simd_float x, y;
} simd_vec2;

LANE_FN simd_float load(const void *from)
{
    simd_float value;
    memcpy(&value, from, sizeof value);
    return value;
}

LANE_FN void store(void *to, simd_float value)
{
    memcpy(to, &value, sizeof value);
}

LANE_FN simd_uint load_uint(const void *from)
{
    simd_uint value;
    memcpy(&value, from, sizeof value);
    return value;
}

LANE_FN void store_uint(void *to, simd_uint value)
{
    memcpy(to, &value, sizeof value);
}

/// These two reinterpret the bits, and do not convert the value.
LANE_FN simd_uint as_uint(simd_float value)
{
    return load_uint(&value);
}

LANE_FN simd_float as_float(simd_uint value)
{
    return load(&value);
}

/// The value in every lane. Subtracting zero keeps the sign of -0, where adding it would not.
LANE_FN simd_float splat(float value)
{
    return value - (simd_float){0};
}

LANE_FN simd_uint splat_uint(uint32_t value)
{
    return value + (simd_uint){0};
}

/// The size of a record, as a gather offset.
#define UNITS(type) ((uint32_t)(sizeof(type) / GRID_UNIT))
/// The offsets of records that lie one after another.
#define IN_ORDER(type)                                                                      \
    {                                                                                       \
        0, UNITS(type), 2 * UNITS(type), 3 * UNITS(type), 4 * UNITS(type), 5 * UNITS(type), \
            6 * UNITS(type), 7 * UNITS(type)                                                \
    }
/// A slice is WIDTH lanes of a batch. This finds those of the slice `s` in one of the batch's
/// arrays.
#define AT(field) ((field) + s->lane)

/// The four words that start at a field of the first record. The address comes from the record, and
/// not from the field, since a store there covers more than that field.
#define QUAD_AT(records, type, field) ((char *)(records) + offsetof(type, field))
/// The address at a gather offset.
#define AT_OFFSET(base, offset) ((char *)(base) + (size_t)(offset)*GRID_UNIT)

#if WIDTH == 1

/// One lane of a vector, which can be assigned to. It is slow, and is for what seldom happens.
#define LANE(vector, lane) (*((void)(lane), &(vector)))
#define SIMD_SELECT(mask, a, b) ((mask) ? (a) : (b))
#define SIMD_BITMASK(mask) (mask)
#define SIMD_SQRT sqrtf
#define TO_INTEGERS(value) ((int32_t)(value))
#define TO_FLOATS(value) ((float)(value))

#else

#define LANE(vector, lane) ((vector)[lane])
#define TO_INTEGERS(value) __builtin_convertvector(value, simd_mask)
#define TO_FLOATS(value) __builtin_convertvector(value, simd_float)

#if WIDTH == 8

#include <immintrin.h>

#define SIMD_SELECT(mask, a, b) _mm256_blendv_ps(b, a, (simd_float)(mask))
#define SIMD_BITMASK(mask) _mm256_movemask_ps((simd_float)(mask))
#define SIMD_SQRT _mm256_sqrt_ps
#define SIMD_MIN _mm256_min_ps
#define SIMD_MAX _mm256_max_ps
#define ZIP_LOW _mm256_unpacklo_ps
#define ZIP_HIGH _mm256_unpackhi_ps
#define LOW_HALVES(a, b) _mm256_shuffle_ps(a, b, 0x44)
#define HIGH_HALVES(a, b) _mm256_shuffle_ps(a, b, 0xEE)
#define LOAD_QUADS(low, high) _mm256_loadu2_m128((const float *)(high), (const float *)(low))
#define STORE_RECORDS(base, at, value) \
    _mm256_storeu2_m128((float *)AT_OFFSET(base, (at)[4]), (float *)AT_OFFSET(base, (at)[0]), value)

#else

#define SIMD_SELECT(mask, a, b) \
    ((simd_float)(((mask) & (simd_mask)(a)) | (~(mask) & (simd_mask)(b))))
#define LOAD_QUADS(low, high) load(low)
#define STORE_RECORDS(base, at, value) store(AT_OFFSET(base, *(at)), value)

#ifdef __SSE2__

#include <emmintrin.h>

#define SIMD_BITMASK(mask) _mm_movemask_ps((simd_float)(mask))
#define SIMD_SQRT _mm_sqrt_ps
#define SIMD_MIN _mm_min_ps
#define SIMD_MAX _mm_max_ps
#define ZIP_LOW _mm_unpacklo_ps
#define ZIP_HIGH _mm_unpackhi_ps
#define LOW_HALVES _mm_movelh_ps
#define HIGH_HALVES(a, b) _mm_movehl_ps(b, a)

#else

#include <arm_neon.h>

#define SIMD_BITMASK(mask) vaddvq_u32((uint32x4_t)((mask) & (simd_mask){1, 2, 4, 8}))
#define SIMD_SQRT vsqrtq_f32
#define ZIP_LOW vzip1q_f32
#define ZIP_HIGH vzip2q_f32
#define LOW_HALVES(a, b) vcombine_f32(vget_low_f32(a), vget_low_f32(b))
#define HIGH_HALVES(a, b) vcombine_f32(vget_high_f32(a), vget_high_f32(b))

#endif
#endif
#endif

#ifndef SIMD_MIN
#define SIMD_MIN(a, b) simd_select((a) < (b), a, b)
#define SIMD_MAX(a, b) simd_select((a) > (b), a, b)
#endif

/// `a` in the lanes of `mask`, and `b` in the others.
LANE_FN simd_float simd_select(simd_mask mask, simd_float a, simd_float b)
{
    return SIMD_SELECT(mask, a, b);
}

LANE_FN simd_uint simd_select_uint(simd_mask mask, simd_uint a, simd_uint b)
{
    return as_uint(simd_select(mask, as_float(a), as_float(b)));
}

LANE_FN simd_quad select_quad(simd_mask mask, simd_quad a, simd_quad b)
{
    return (simd_quad){simd_select(mask, a.x, b.x), simd_select(mask, a.y, b.y),
                       simd_select(mask, a.z, b.z), simd_select(mask, a.w, b.w)};
}

/// `flags` in the lanes of `mask`, and 0 in the others.
LANE_FN simd_uint flag_if(simd_mask mask, uint32_t flags)
{
    return (simd_uint)(WIDTH == 1 ? -mask : mask) & flags;
}

LANE_FN simd_float zero_unless(simd_mask mask, simd_float value)
{
    return as_float(as_uint(value) & flag_if(mask, UINT32_MAX));
}

LANE_FN simd_mask has_all(simd_uint word, uint32_t flags)
{
    return (word & flags) == flags;
}

LANE_FN simd_mask simd_not(simd_mask mask)
{
    return mask == 0;
}

/// A bit for each lane, the first lowest.
LANE_FN uint32_t simd_bitmask(simd_mask mask)
{
    return (uint32_t)SIMD_BITMASK(mask);
}

/// The lanes whose bit is set.
LANE_FN simd_mask simd_mask_of(uint32_t bits)
{
    static const uint32_t each[GRID_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    return (load_uint(each) & bits) != 0;
}

/// For each lane, how many lower lanes have their bit set. Bits are summed in twos, then in fours.
LANE_FN simd_uint count_bits_below(uint32_t bits)
{
    static const uint32_t lower[GRID_LANES] = {0, 1, 3, 7, 15, 31, 63, 127};
    simd_uint sums = load_uint(lower) & bits;
    sums -= sums >> 1 & 0x55;
    sums = (sums & 0x33) + (sums >> 2 & 0x33);
    return (sums + (sums >> 4)) & 0xF;
}

/// A bit for each lane whose index, counted from `first`, is before `end`.
LANE_FN uint32_t lanes_before(uint32_t first, uint32_t end)
{
    return (1U << grid_min(end - first, WIDTH)) - 1;
}

LANE_FN simd_float simd_min(simd_float a, simd_float b)
{
    return SIMD_MIN(a, b);
}

LANE_FN simd_float simd_max(simd_float a, simd_float b)
{
    return SIMD_MAX(a, b);
}

/// Clamps to the range from -`bound` to `bound`.
LANE_FN simd_float simd_clamp(simd_float value, simd_float bound)
{
    return simd_min(simd_max(value, -bound), bound);
}

LANE_FN simd_float simd_abs(simd_float value)
{
    return as_float(as_uint(value) & 0x7FFFFFFFU);
}

LANE_FN simd_float simd_sqrt(simd_float value)
{
    return SIMD_SQRT(value);
}

/// Rounds down to an integer, in two's complement. `value` must be within the range of int32_t.
LANE_FN simd_uint simd_floor(simd_float value)
{
    simd_mask toward_zero = TO_INTEGERS(value);
    return (simd_uint)toward_zero - flag_if(TO_FLOATS(toward_zero) > value, 1);
}

/// `first`, `first` + 1 and so on. Lanes at or past `end` repeat the last index. They then compute
/// and store the same results as its own lane, so that loops need no scalar tail.
LANE_FN simd_uint count_from(uint32_t first, uint32_t end)
{
    static const uint32_t ramp[GRID_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    simd_uint counted = first + load_uint(ramp);
    return simd_select_uint((simd_mask)counted < (int32_t)end, counted, splat_uint(end - 1));
}

/// Loads the items at the indices that count_from() gives.
LANE_FN simd_uint load_from(const uint32_t *items, uint32_t first, uint32_t end)
{
    assert(first < end);
    if (end - first >= WIDTH) {
        return load_uint(items + first);
    }
    uint32_t words[WIDTH];
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        words[lane] = items[grid_min(first + lane, end - 1)];
    }
    return load_uint(words);
}

#if WIDTH == 1

LANE_FN simd_quad gather(const void *base, const uint32_t *offsets)
{
    simd_quad quad;
    memcpy(&quad, AT_OFFSET(base, *offsets), sizeof quad);
    return quad;
}

LANE_FN simd_quad gather_each(const void *const *records, size_t offset)
{
    simd_quad quad;
    memcpy(&quad, (const char *)*records + offset, sizeof quad);
    return quad;
}

LANE_FN void scatter(void *base, const uint32_t *offsets, simd_quad quad)
{
    memcpy(AT_OFFSET(base, *offsets), &quad, sizeof quad);
}

LANE_FN simd_vec2 gather_vec2(const sw_vec2 *items, const uint32_t *indices)
{
    return (simd_vec2){items[*indices].x, items[*indices].y};
}

LANE_FN void scatter_vec2(sw_vec2 *items, const uint32_t *indices, simd_vec2 value)
{
    items[*indices] = sw_v2(value.x, value.y);
}

#else

LANE_FN simd_quad transposed(simd_float a, simd_float b, simd_float c, simd_float d)
{
    simd_float low_ab = ZIP_LOW(a, b);
    simd_float low_cd = ZIP_LOW(c, d);
    simd_float high_ab = ZIP_HIGH(a, b);
    simd_float high_cd = ZIP_HIGH(c, d);
    return (simd_quad){LOW_HALVES(low_ab, low_cd), HIGH_HALVES(low_ab, low_cd),
                       LOW_HALVES(high_ab, high_cd), HIGH_HALVES(high_ab, high_cd)};
}

#define LOAD_RECORDS(base, at) LOAD_QUADS(AT_OFFSET(base, (at)[0]), AT_OFFSET(base, (at)[4]))
#define LOAD_EACH(records, offset) \
    LOAD_QUADS((const char *)(records)[0] + (offset), (const char *)(records)[4] + (offset))

/// Loads four words from `offset` bytes into each lane's record, wherever those are.
LANE_FN simd_quad gather_each(const void *const *records, size_t offset)
{
    return transposed(LOAD_EACH(records, offset), LOAD_EACH(records + 1, offset),
                      LOAD_EACH(records + 2, offset), LOAD_EACH(records + 3, offset));
}

/// Loads four words from each lane's record. Offsets are from `base`, in units of GRID_UNIT bytes.
LANE_FN simd_quad gather(const void *base, const uint32_t *offsets)
{
    return transposed(LOAD_RECORDS(base, offsets), LOAD_RECORDS(base, offsets + 1),
                      LOAD_RECORDS(base, offsets + 2), LOAD_RECORDS(base, offsets + 3));
}

LANE_FN void scatter(void *base, const uint32_t *offsets, simd_quad quad)
{
    simd_quad records = transposed(quad.x, quad.y, quad.z, quad.w);
    STORE_RECORDS(base, offsets, records.x);
    STORE_RECORDS(base, offsets + 1, records.y);
    STORE_RECORDS(base, offsets + 2, records.z);
    STORE_RECORDS(base, offsets + 3, records.w);
}

/// Half of the lanes' vectors, each as one element, so that it is loaded or stored in one go.
typedef uint64_t simd_pairs __attribute__((vector_size(4 * WIDTH)));

// The vectors of every second lane.
LANE_FN simd_float load_alternate(const sw_vec2 *items, const uint32_t *indices)
{
    simd_pairs pairs = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < WIDTH / 2; i++) {
        uint64_t pair;
        memcpy(&pair, &items[indices[2 * i]], sizeof pair);
        pairs[i] = pair;
    }
    return (simd_float)pairs;
}

LANE_FN simd_vec2 gather_vec2(const sw_vec2 *items, const uint32_t *indices)
{
    simd_float even = load_alternate(items, indices);
    simd_float odd = load_alternate(items, indices + 1);
    simd_float low = ZIP_LOW(even, odd);
    simd_float high = ZIP_HIGH(even, odd);
    return (simd_vec2){LOW_HALVES(low, high), HIGH_HALVES(low, high)};
}

LANE_FN void scatter_vec2(sw_vec2 *items, const uint32_t *indices, simd_vec2 value)
{
    // Of each four lanes, the first two are zipped into the one and the last two into the other.
    const simd_pairs zipped[] = {(simd_pairs)ZIP_LOW(value.x, value.y),
                                 (simd_pairs)ZIP_HIGH(value.x, value.y)};
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        uint64_t pair = zipped[lane / 2 % 2][lane / 4 * 2 + lane % 2];
        memcpy(&items[indices[lane]], &pair, sizeof pair);
    }
}

#endif

/// The gather offset of each lane's record.
typedef struct offsets {
    uint32_t at[WIDTH];
} offsets;

LANE_FN offsets offsets_of(simd_uint indices, uint32_t units)
{
    offsets found;
    store_uint(found.at, indices * units);
    // Forces the offsets into memory. The compiler would otherwise extract each lane from the
    // register, which is slower than loading it.
    __asm__("" : "+m"(found));
    return found;
}

#endif
