// Contact manifolds from the geometry library, for the pairs that the kernels do not collide.
#ifndef GRID_MANIFOLD_H
#define GRID_MANIFOLD_H

#include "state.h"

/// Metres. A vector this short has no reliable direction, so a normal is chosen some other way.
#define GRID_MIN_DISTANCE 1e-9f

/// Finds the points whose separation is within `margin`. A's origin is taken as zero and B's as
/// `offset`, so that precision does not depend on the distance from the world's origin.
swg_manifold grid_collide(const grid_state *state, const grid_shape *a, const grid_shape *b,
                          sw_vec2 offset, float margin);

/// Bodies at exactly the same place have no normal. With one fixed normal they would all part along
/// a line, and those at its ends very fast. So each is treated as if it were moved by up to 17
/// microns (2^24 times the scale) along each axis, by a multiplicative hash of its shape's id.
/// GRID_NUDGE is B's nudge less A's. The multipliers are 2^32 over the plastic number and over its
/// square, which spread consecutive ids evenly over a square.
#define GRID_NUDGE_X 0xC13FA9A9U
#define GRID_NUDGE_Y 0x91E10DA5U
#define GRID_NUDGE(id_a, id_b, by) ((((id_b) * (by)) >> 8) - (((id_a) * (by)) >> 8))
#define GRID_NUDGE_SCALE 1e-12f

/// Whether `ring` is a ring and the shape's centre is outside it. Such a pair is ignored: a ring is
/// solid only from the inside, like the chain that stands in for it on other providers.
static inline bool grid_is_outside_ring(const grid_shape *ring, sw_pose ring_pose,
                                        const grid_shape *shape, sw_pose pose)
{
    return ring->kind == SW_PRIMITIVE_RING &&
           swg_length(swg_sub(swg_to_world(pose, shape->center),
                              swg_to_world(ring_pose, ring->center))) > ring->half_size.x;
}

#endif
