// A ray against a circle, inline for the walks that do little else.
#ifndef SWG_RAY_H
#define SWG_RAY_H

#include "geometry/hull.h"

#define NEVER ((double)INFINITY)

typedef struct impact {
    double time; ///< NEVER for a miss.
    wide normal;
} impact;

static const impact miss = {NEVER, {0, 0}};

// When a point at `from`, measured from a disc's centre, enters the disc.
static inline impact enter_disc(wide from, wide path, double radius)
{
    double closing = -dot(from, path);
    double outside = dot(from, from) - radius * radius;
    double aside = cross(from, path);
    double chord = radius * radius * dot(path, path) - aside * aside;
    if (closing <= 0 || outside < 0 || chord < 0) {
        return miss;
    }
    double time = outside / (closing + sqrt(chord));
    return (impact){time, times(along(from, path, time), 1 / radius)};
}

static inline bool ray_hit(impact hit, sw_vec2 origin, sw_vec2 translation, swg_hit *out)
{
    if (!(hit.time <= 1)) {
        return false;
    }
    *out =
        (swg_hit){(float)hit.time + 0.0f,
                  narrow(along(widen(origin), widen(translation), hit.time)), narrow(hit.normal)};
    return true;
}

/// As swg_ray(), for a circle round its body's origin.
static inline bool swg_ray_disc(sw_vec2 center, float radius, sw_vec2 origin, sw_vec2 translation,
                                swg_hit *out)
{
    impact hit =
        enter_disc(minus(widen(origin), widen(center)), widen(translation), (double)radius);
    return ray_hit(hit, origin, translation, out);
}

#endif
