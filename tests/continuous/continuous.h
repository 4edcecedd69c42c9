// What the tests of continuous collision share.
#ifndef CONTINUOUS_TESTS_H
#define CONTINUOUS_TESTS_H

#include "builder.h"

#include <math.h>

#define PI 3.14159265f

void add_static_tests(Suite *suite);
void add_bullet_tests(Suite *suite);

/// How many seeds a property test tries: `usual`, or what SWIVEL_TEST_SEEDS says.
uint32_t seed_count(uint32_t usual);

/// Spreads neighbouring seeds apart, since a generator's first numbers follow its seed closely.
static inline uint32_t scramble(uint32_t seed)
{
    seed = (seed + 1) * 0x9E3779B1U;
    return (seed ^ seed >> 15) * 0x85EBCA6BU;
}

/// From 0 to `count` - 1.
static inline int random_below(uint32_t *seed, int count)
{
    return (int)random_in(seed, 0, (float)count) % count;
}

/// Uniform in the logarithm, so that each scale is as likely as the next.
static inline float random_scale(uint32_t *seed, float low, float high)
{
    return low * powf(high / low, random_in(seed, 0, 1));
}

static inline sw_vec2 polar(float length, float angle)
{
    return sw_v2(length * cosf(angle), length * sinf(angle));
}

static inline sw_vec2 to_frame(sw_pose frame, sw_vec2 point)
{
    sw_vec2 d = {point.x - frame.position.x, point.y - frame.position.y};
    return sw_v2(frame.rotation.c * d.x + frame.rotation.s * d.y,
                 frame.rotation.c * d.y - frame.rotation.s * d.x);
}

static inline sw_vec2 from_frame(sw_pose frame, sw_vec2 point)
{
    return sw_v2(frame.position.x + frame.rotation.c * point.x - frame.rotation.s * point.y,
                 frame.position.y + frame.rotation.s * point.x + frame.rotation.c * point.y);
}

#endif
