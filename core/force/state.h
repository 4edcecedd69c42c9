// Private to `core/force`: what the zones' module keeps.
#ifndef SWI_ZONE_STATE_H
#define SWI_ZONE_STATE_H

#include "force/immersion.h"

typedef struct swi_zone {
    uint32_t body;
    sw_zone_def def;
    /// These two are as the last step found them, so that the next one can tell that a trigger has
    /// gone, and where it was.
    uint32_t trigger_count;
    sw_aabb bounds;  ///< Of its triggers. It has no meaning if there are none.
    bool is_changed; ///< Its definition is new since the last step.
} swi_zone;

typedef struct swi_zones {
    SWI_ARRAY(swi_zone) all;
    swi_map by_body;
    /// By body, as in swi_zone_effect, from the last step in which it was awake. Bodies past the
    /// count have 0.
    swi_ids exposures;
    uint32_t exposed_count; ///< How many of those are not 0.
    /// Where zones have been removed since the last step. It has room for all the others too.
    SWI_ARRAY(sw_aabb) voids;

    swi_forest forest;  ///< A cache of the zones' bounds, by their index.
    bool has_forest;    ///< False once indices or the origin have changed.
    swi_marks suspects; ///< The sleepers to measure again. Empty between steps.
    swi_immersion room;
} swi_zones;

/// NULL if the body is no zone.
static inline swi_zone *swi_zone_at(const sw_world *world, uint32_t body)
{
    uint32_t index = world->zones ? swi_map_get(&world->zones->by_body, body) : SWI_NONE;
    return index == SWI_NONE ? NULL : &world->zones->all.items[index];
}

/// Gives every body a place in `exposures`.
static inline sw_result swi_zones_cover_bodies(sw_world *world)
{
    swi_ids *exposures = &world->zones->exposures;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), *exposures, swi_body_slot_count(world)));
    while (exposures->count < swi_body_slot_count(world)) {
        SWI_PUSH(*exposures, 0);
    }
    return SW_OK;
}

#endif
