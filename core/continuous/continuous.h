// Continuous collision: what the core does, after any provider's step, about bodies that went
// through something on their way. It all needs SW_WORLD_CONTINUOUS.
#ifndef SWI_CONTINUOUS_H
#define SWI_CONTINUOUS_H

#include "continuous/leeway.h"

/// Once the provider is up to date: asks the game about the pairs that are expected to meet. This
/// does not need SW_WORLD_CONTINUOUS.
sw_result swi_continuous_foresee(sw_world *world);

/// Call it just before the provider is sent what changed, while the dirty sets still show that.
sw_result swi_continuous_note_changes(sw_world *world, bool has_new_statics);

/// After that: true if `box` is known to be clear of static parts. Most bodies are in such a place,
/// and this spares them a search.
bool swi_is_known_clear(const sw_world *world, sw_aabb box);

/// By body, for the loop that stores the provider's results. That tests each dynamic body's move,
/// since it has both poses at hand.
const swi_leeway *swi_continuous_leeways(const sw_world *world);

/// That loop adds the index in `world->moved` of each move that is not within its body's leeway, or
/// was not tested. There is room for all.
swi_ids *swi_continuous_suspects(sw_world *world);

/// Once every body has its new pose, and before pairs become events: takes dynamic bodies back out
/// of the static shapes that they crossed, resolves the impacts of bullets, and finds which of the
/// vetoed pairs met.
sw_result swi_continuous_after_step(sw_world *world);

/// It holds only caches and room to work in, so nothing of it is stored.
extern const swi_module swi_continuous_module;

#endif
