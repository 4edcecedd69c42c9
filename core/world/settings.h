// A world's settings, gravity sources, level of detail and layer names: checked, then stored.
#ifndef SWI_SETTINGS_H
#define SWI_SETTINGS_H

#include "world/world.h"

/// Checks them against the world's provider too, and resolves `up`.
sw_result swi_check_settings(const sw_world *world, sw_settings *settings);

/// They are checked, and of the world's scale.
void swi_set_settings(sw_world *world, const sw_settings *settings);

sw_result swi_set_sources(sw_world *world, sw_span sources);
sw_result swi_set_detail(sw_world *world, const swi_detail *detail);
/// Its spans point into `detail`.
static inline sw_detail swi_detail_def(const swi_detail *detail)
{
    return (sw_detail){sizeof(sw_detail), detail->flags,
                       SW_SPAN(detail->focuses, detail->focus_count),
                       SW_SPAN(detail->tiers, detail->tier_count), detail->region};
}

sw_result swi_set_layer_name(sw_world *world, uint32_t layer, const char *name);
sw_result swi_check_layer(uint32_t layer);

/// SWI_NONE if no layer has that name.
uint32_t swi_find_layer(const sw_world *world, const char *name);

#endif
