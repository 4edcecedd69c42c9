// Private to `core/contact`: a quick test that spares most turning touches their manifold.
#ifndef SWI_CORNERS_H
#define SWI_CORNERS_H

#include "world/tables.h"

/// Two pieces that touch, where they were as the step began.
typedef struct swi_placed_pieces {
    uint32_t bodies[2];
    sw_pose poses[2];
    sw_primitive primitives[2];
} swi_placed_pieces;

/// False if their manifold surely has no point that is more than the slop apart, closes faster than
/// the hit threshold, and would come within the slop in two steps.
bool swi_has_closing_corner(const sw_world *world, const swi_placed_pieces *pieces);

#endif
