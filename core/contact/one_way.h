// One-way shapes: whether one holds a body up, or lets it pass.
#ifndef SWI_ONE_WAY_H
#define SWI_ONE_WAY_H

#include "tilemap/tilemap.h"

struct swi_touch;

/// The host's keep_contact(), which a provider calls while it steps, perhaps on many threads. It
/// reads only the state from before the step. `normal` points from A to B.
bool swi_keep_contact(const sw_world *world, uint32_t piece_a, uint32_t piece_b, sw_vec2 normal);

/// The same verdict for a sweep that brings `rider` against `platform`, from these poses. It is
/// true if that is not one-way. `normal` points out of the platform.
bool swi_one_way_stops(const sw_world *world, const swi_found *platform, sw_pose base,
                       const swi_found *rider, sw_pose pose, sw_vec2 normal);

/// Whether a touch is with a one-way shape that no longer holds it. This is for the touches that
/// swi_keep_contact() does not see: carried ones, and those of a body that was just teleported. The
/// touch is not obsolete.
bool swi_has_sunk_through(const sw_world *world, const struct swi_touch *touch);

#endif
