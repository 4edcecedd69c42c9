// Zones, as the rest of the core sees them. Each function is cheap while there are none.
#ifndef SWI_ZONES_H
#define SWI_ZONES_H

#include "world/world.h"

/// Before anything is sent to the provider: wakes the sleepers whose zones have changed.
sw_result swi_zones_before_step(sw_world *world);

/// The body is being destroyed. Does nothing unless it is a zone.
void swi_zone_forget(sw_world *world, uint32_t body);

uint64_t swi_zones_checksum(const sw_world *world);

extern const swi_module swi_zones_module;

/// Repeats a recorded call, from SWI_OP_FORCES on. Reads all its arguments even if it fails.
sw_result swi_forces_replay(sw_world *world, uint32_t op, swi_reader *reader);

#endif
