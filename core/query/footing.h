// Nearly all meetings lie squarely on a face, far from any join, which the two shapes alone can
// show. These tests spare them the search for neighbours. False means only "perhaps not".
#ifndef SWI_FOOTING_H
#define SWI_FOOTING_H

#include "query/joins.h"

/// The sine of the angle within which two normals of a contact always count as the same.
#define SWI_MIN_LEAN 0.002f

static inline bool swi_is_near_normal(sw_vec2 a, sw_vec2 b, float lean)
{
    return fabsf(swg_cross(a, b)) <= lean && swg_dot(a, b) > 0;
}

/// Whether the mover has a face that is turned against `normal`.
bool swi_has_sole(const swi_meeting *at, sw_vec2 normal, float lean);

/// Whether the normal is that of one of the part's faces, and the mover's foot, which is the corner
/// or side that it turns to that face, stays well within it during `travel`. Near its end, a face
/// may be one that slopes up under a floor to meet the top.
bool swi_is_on_face(const swi_meeting *at, sw_vec2 travel, float lean);

/// Whether the normal is that of one of the mover's faces, and the part's corner stays well within
/// that face during `travel`. So it is under a plank that rocks, and not in front of it.
bool swi_is_under_sole(const swi_meeting *at, sw_vec2 travel);

/// swi_is_on_face() for all of the step in progress. It is several times quicker, since it reads
/// the pieces as they are stored. `normal` points from the static piece to the moving one.
bool swi_stays_on_face(const sw_world *world, const swi_piece *fixed, const swi_piece *moving,
                       sw_vec2 normal);

#endif
