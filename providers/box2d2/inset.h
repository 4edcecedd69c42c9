// The geometry of insetting, which shape.cpp does and grooves.cpp allows for.
#ifndef BOX2D2_INSET_H
#define BOX2D2_INSET_H

#include "geometry/vec.h"

namespace box2d2
{

// Keeps a divisor that is about 1 in size away from zero.
constexpr float MIN_DIVISOR = 1e-6f;

// How a corner moves when both of its sides move out by 1, given their normals. The offset m has
// m·before = m·after = 1, so m = (before + after) / (1 + before·after).
inline sw_vec2 mitre(sw_vec2 before, sw_vec2 after)
{
    return swg_scale(swg_add(before, after), 1 / swg_max(1 + swg_dot(before, after), MIN_DIVISOR));
}

inline sw_vec2 edge_normal(sw_vec2 from, sw_vec2 to)
{
    return swg_neg(swg_perp(swg_normalize(swg_sub(to, from))));
}

} // namespace box2d2

#endif
