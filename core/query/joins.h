// A "join" is where separate static parts meet in one surface, such as two boxes of a floor. A
// shape that slides along the surface lies a little way into it, so it meets the side or corner of
// the next part, though the floor as a whole has none there: a ghost collision. This tells those
// from real ones, for bodies, characters and casts alike.
#ifndef SWI_JOINS_H
#define SWI_JOINS_H

#include "tilemap/tilemap.h"

/// The face of a neighbour, under which a side or corner may be hidden.
typedef struct swi_cover {
    sw_vec2 normal;
    float depth; ///< Of the mover in that face. Negative is a gap.
} swi_cover;

/// Whether a solid, static neighbour stops the mover at that face.
typedef bool swi_stops_fn(const void *context, const swi_found *neighbor, swi_cover cover);

/// A convex mover that meets a part.
typedef struct swi_meeting {
    const sw_world *world;
    const swi_found *part;
    const sw_primitive *mover;
    sw_pose pose;   ///< The mover's, when they meet.
    sw_vec2 normal; ///< Out of the part.
    swi_stops_fn *stops;
    const void *context;
} swi_meeting;

/// Within a step: whether a contact with a static part is a ghost. The mover goes by
/// `travel` in the step, and `pose` is where it starts.
bool swi_contact_is_ghost(swi_meeting meeting, sw_vec2 travel);

/// Whether the static piece is an edge of a chain, and the mover is near nothing else that is
/// static. A chain hides its own joins, so their contact is then no ghost.
bool swi_is_on_lone_chain(const sw_world *world, const swi_piece *fixed, const sw_primitive *mover,
                          sw_pose pose, sw_vec2 travel);

/// The same for the hit of a cast along `direction`, on any part. A hit on the hidden side at the
/// foot of a ramp is not a ghost, but gets the ramp's normal.
bool swi_hit_is_ghost(swi_meeting *meeting, sw_vec2 direction);

#endif
