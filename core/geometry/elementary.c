// Sine, cosine, arctangent and exponential from their series. They are summed in double, so the
// float result is all but correctly rounded, and by plain arithmetic, so it is the same everywhere.
#include "geometry/geometry.h"

#include <string.h>

#define HALF_PI 1.57079632679489661923
#define LN_2 0.69314718055994530942

// `terms` are the coefficients from the highest power down.
static inline double polynomial(double x, const double *terms, size_t count)
{
    double sum = terms[0];
    for (size_t i = 1; i < count; i++) {
        sum = sum * x + terms[i];
    }
    return sum;
}
#define POLYNOMIAL(x, terms) polynomial(x, terms, sizeof(terms) / sizeof *(terms))

static int32_t nearest_integer(double x)
{
    return (int32_t)(x < 0 ? x - 0.5 : x + 0.5);
}

sw_rot swg_rot(float angle)
{
    static const double sine[] = {-1.0 / 39916800, 1.0 / 362880, -1.0 / 5040,
                                  1.0 / 120,       -1.0 / 6,     1};
    static const double cosine[] = {-1.0 / 3628800, 1.0 / 40320, -1.0 / 720, 1.0 / 24, -0.5, 1};
    if (!isfinite(angle)) {
        return (sw_rot){NAN, NAN};
    }

    // fmod() is exact, so every C library agrees on it.
    double x = fabsf(angle) < 1e6f ? (double)angle : fmod((double)angle, 4 * HALF_PI);
    int32_t quarters = nearest_integer(x * (1 / HALF_PI));
    double turn = quarters * HALF_PI;
    double rest = (float)turn == angle ? 0 : x - turn;
    float s = (float)(rest * POLYNOMIAL(rest * rest, sine));
    float c = (float)POLYNOMIAL(rest * rest, cosine);

    // 0 - s is never a negative zero.
    switch ((uint32_t)quarters & 3) {
    case 0:
        return (sw_rot){c, s};
    case 1:
        return (sw_rot){0 - s, c};
    case 2:
        return (sw_rot){-c, 0 - s};
    default:
        return (sw_rot){s, -c};
    }
}

float swg_atan2(float y, float x)
{
    static const double series[] = {-1.0 / 19, 1.0 / 17, -1.0 / 15, 1.0 / 13, -1.0 / 11,
                                    1.0 / 9,   -1.0 / 7, 1.0 / 5,   -1.0 / 3, 1};
    if (x == 0 && y == 0) {
        return 0;
    }
    double across = (double)fabsf(x);
    double up = (double)fabsf(y);
    double low = up < across ? up : across;
    double high = up < across ? across : up;

    // Past a sixteenth of a turn, measure from the diagonal instead.
    bool diagonal = low > 0.41421356237309503 * high;
    double t = diagonal ? (low - high) / (low + high) : low / high;
    double angle = t * POLYNOMIAL(t * t, series) + (diagonal ? HALF_PI / 2 : 0);
    angle = up < across ? angle : HALF_PI - angle;
    angle = x < 0 ? 2 * HALF_PI - angle : angle;
    return (float)(y < 0 ? -angle : angle);
}

float swg_exp(float x)
{
    static const double series[] = {1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120,
                                    1.0 / 24,     1.0 / 6,     0.5,        1,         1};
    if (isnan(x)) {
        return x;
    }
    if (x < -104 || x > 88.72283f) {
        return x < 0 ? 0 : INFINITY;
    }
    int32_t doublings = nearest_integer((double)x * (1 / LN_2));
    uint64_t bits = (uint64_t)(doublings + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return (float)(power * POLYNOMIAL((double)x - doublings * LN_2, series));
}
