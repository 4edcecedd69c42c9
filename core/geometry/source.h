// Private to `core/geometry`: placing and checking the numbers of a caller's geometry.
#ifndef SWG_SOURCE_H
#define SWG_SOURCE_H

#include "geometry/geometry.h"
#include "geometry/vec_double.h"

// In metres.
#define STATED_MIN_SIZE 0.001 // The least size of a shape, as messages give it.
#define MIN_SIZE 0.000999     // What is checked, so that exactly 1 mm passes after rounding.

// A geometry, with what every step of reading it needs.
typedef struct source {
    const sw_geometry *geometry;
    dvec2 rotation;
    double meter;
    swg_problem *problem;
} source;

static inline source source_of(const sw_geometry *geometry, float meter, swg_problem *problem)
{
    return (source){geometry, to_complex(swg_rot(geometry->rotation)), (double)meter, problem};
}

static inline dvec2 scaled(const source *in, dvec2 v)
{
    return (dvec2){v.x * (double)in->geometry->scale.x, v.y * (double)in->geometry->scale.y};
}

static inline dvec2 transformed(dvec2 rotation, sw_vec2 offset, sw_vec2 scale, dvec2 point)
{
    point = plus(to_double(offset), rotated(rotation, point));
    return (dvec2){point.x * (double)scale.x, point.y * (double)scale.y};
}

static inline dvec2 placed(const source *in, dvec2 point)
{
    return transformed(in->rotation, in->geometry->offset, in->geometry->scale, point);
}

// How far a rounded polygon reaches beyond its corners, at most.
static inline double scaled_growth(const sw_geometry *geometry)
{
    return (double)swg_growth(geometry) * (double)swg_max_norm(geometry->scale);
}

/// Words the problem, and returns `code`.
SW_PRINTF(3, 4) sw_result swg_refuse(const source *in, sw_result code, const char *format, ...);
const char *swg_name_of(const source *in);

/// Checks the type and all the numbers but the points. It comes before the other checks.
sw_result swg_check_placement(const source *in);
sw_result swg_check_points(const source *in, uint32_t least, uint32_t most);

/// Of a placed point, and of a scaled size.
sw_result swg_check_reach(const source *in, dvec2 point, double radius);
sw_result swg_check_size(const source *in, const char *measure, double size);

#endif
