// A look-up of static parts, for use within a step. Unlike those of nearby.h, it leaves the index's
// moving pieces out of date, so it does not pay for them.
#ifndef SWI_STATICS_H
#define SWI_STATICS_H

#include "tilemap/tilemap.h"

/// Call it just before the provider is sent what changed. Returns whether a static body or piece
/// is new to its place.
bool swi_index_update_statics(sw_world *world);

/// Visits the solid static parts whose swg_bounds() meet `box`, in any order, and returns false if
/// it was stopped. Many threads may call it.
bool swi_visit_statics(const sw_world *world, sw_aabb box, swi_found_fn *visit, void *context);

/// The same, for a visitor that wants those bounds.
typedef bool swi_bounded_fn(void *context, const swi_found *part, const sw_aabb *bounds);
bool swi_visit_bounded_statics(const sw_world *world, sw_aabb box, swi_bounded_fn *visit,
                               void *context);

/// swi_visit_statics() for the parts of static triggers.
bool swi_visit_static_triggers(const sw_world *world, sw_aabb box, swi_found_fn *visit,
                               void *context);

/// True if no static part of another shape meets `box`. False means only "perhaps one does". It
/// reads no geometry.
bool swi_is_only_static(const sw_world *world, uint32_t shape, sw_aabb box);

#endif
