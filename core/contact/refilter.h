// Tells the provider, the pairs and the triggers that a rule has changed, and wakes only the
// sleepers whose outcome did.
#ifndef SWI_REFILTER_H
#define SWI_REFILTER_H

#include "world/world.h"

/// The shape's filter was `old`.
void swi_refilter_shape(sw_world *world, uint32_t shape, sw_filter old);

/// Changes one entry of the matrix.
void swi_set_layers_collide(sw_world *world, uint32_t a, uint32_t b, bool collides);

/// Why two bodies pass through each other: compare it before and after a change. The first may be
/// SWI_NONE.
uint32_t swi_ignore_state(const sw_world *world, uint32_t a, uint32_t b);

/// Their state was `old`.
void swi_refilter_bodies(sw_world *world, uint32_t a, uint32_t b, uint32_t old);

/// After a step: ends the ignores that last until separated, where the bodies have.
void swi_end_separated(sw_world *world);

#endif
