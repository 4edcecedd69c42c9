// Four floats at a time: SSE2, NEON, or plain C. None of these is given a NaN.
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

static inline swi_lanes swi_lanes_load(const float *from)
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

/// The least of the four, in every lane.
static inline swi_lanes swi_lanes_least(swi_lanes v)
{
    v = swi_lanes_min(v, (swi_lanes){v[2], v[3], v[0], v[1]});
    return swi_lanes_min(v, (swi_lanes){v[1], v[0], v[3], v[2]});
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

#endif
