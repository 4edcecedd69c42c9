// Bodies that were asked to drop through the one-way shapes that they stand on.
#ifndef SWI_DROPS_H
#define SWI_DROPS_H

#include "world/world.h"

sw_result swi_drop_through(sw_world *world, uint32_t body);

/// Whether `body` was asked to drop through this one-way shape, and is not yet past its surface.
bool swi_is_dropping(const sw_world *world, uint32_t body, uint32_t shape);
bool swi_has_drops(const sw_world *world);

/// After a step: ends the drops of bodies that are past the surface, or have left it.
void swi_end_drops(sw_world *world);

/// The body or the shape is being destroyed; the other is SWI_NONE.
void swi_drops_forget(sw_world *world, uint32_t body, uint32_t shape);

/// Their part of the world's checksum.
uint64_t swi_drops_checksum(const sw_world *world);

extern const swi_module swi_drops_module;

#endif
