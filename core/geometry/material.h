// The friction and restitution of a pair of shapes, for the core and the bundled providers alike.
#ifndef SWG_MATERIAL_H
#define SWG_MATERIAL_H

#include "geometry/vec.h"

#include <swivel/shape.h>

/// `usual` is what SW_COMBINE_DEFAULT gives.
static inline float swg_combine(float a, uint32_t rule_a, float b, uint32_t rule_b, float usual)
{
    switch (rule_a > rule_b ? rule_a : rule_b) {
    case SW_COMBINE_AVERAGE:
        return (a + b) / 2;
    case SW_COMBINE_MIN:
        return swg_min(a, b);
    case SW_COMBINE_MULTIPLY:
        return a * b;
    case SW_COMBINE_MAX:
        return swg_max(a, b);
    default:
        return usual;
    }
}

static inline float swg_pair_friction(float a, uint32_t rule_a, float b, uint32_t rule_b)
{
    return swg_combine(a, rule_a, b, rule_b, sqrtf(a * b));
}

static inline float swg_pair_restitution(float a, uint32_t rule_a, float b, uint32_t rule_b)
{
    return swg_combine(a, rule_a, b, rule_b, swg_max(a, b));
}

#endif
