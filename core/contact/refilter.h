// Refiltering: after a collision rule has changed (a filter, a group, the layer matrix, an ignored
// pair or a joint), has the provider, the pairs and the triggers apply the rules again. It wakes
// only the sleepers that the change affects.
#ifndef SWI_REFILTER_H
#define SWI_REFILTER_H

#include "world/world.h"

/// Call this after changing the shape's filter or group from these.
void swi_refilter_shape(sw_world *world, uint32_t shape, sw_filter old, int32_t old_group);

/// Changes whether two layers collide, and refilters the shapes on them.
void swi_set_layers_collide(sw_world *world, uint32_t a, uint32_t b, bool collides);

/// Why two bodies pass through each other, or 0 if they do not. `a` may be SWI_NONE.
uint32_t swi_ignore_state(const sw_world *world, uint32_t a, uint32_t b);

/// Call this after a change to an ignore or a joint, with swi_ignore_state() from before it.
void swi_refilter_bodies(sw_world *world, uint32_t a, uint32_t b, uint32_t old);

/// The shape has changed within `box`, which is in its body's frame. Wakes the sleepers there that
/// it may meet.
void swi_wake_in_box(sw_world *world, uint32_t shape, sw_aabb box);

/// After a step: ends each SW_IGNORE_UNTIL_SEPARATED whose bodies no longer overlap.
void swi_end_separated(sw_world *world);

#endif
