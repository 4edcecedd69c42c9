// Which tier of detail holds a point: one rule for the core and for grid.
#ifndef SWI_TIER_H
#define SWI_TIER_H

#include "geometry/vec.h"

#include <swivel/detail.h>

/// There is at least one tier. The focuses' directions have length 1 or 0, and `cosines` has the
/// cosine of each tier's cone.
static inline uint32_t swi_tier_at(const sw_tier *tiers, const float *cosines, uint32_t tier_count,
                                   const sw_focus *focuses, uint32_t focus_count, sw_vec2 point)
{
    for (uint32_t i = 0; i + 1 < tier_count; i++) {
        for (const sw_focus *focus = focuses; focus < focuses + focus_count; focus++) {
            // A point is in a view cone of half-angle t if away·direction >= |away|·cos t.
            sw_vec2 away = swg_sub(point, focus->position);
            if (swg_dot(away, away) <= tiers[i].distance * tiers[i].distance &&
                (tiers[i].cone <= 0 || swg_is_zero(focus->direction) ||
                 swg_dot(away, focus->direction) >= cosines[i] * swg_length(away))) {
                return i;
            }
        }
    }
    return tier_count - 1;
}

#endif
