// Zones, as the rest of the core sees them. Each function is cheap while there are none.
#ifndef SWI_ZONES_H
#define SWI_ZONES_H

#include "force/effect.h"
#include "world/recording.h"

/// The recorded calls. These numbers are stored in users' files: only ever add to them.
enum {
    SWI_OP_ZONE_SET = SWI_OP_FORCES,
    SWI_OP_ZONE_REMOVE,
    SWI_OP_EXPLODE,
};

// ---- zones.c ----

/// False only if there are none, and no body still has to learn that one has gone.
bool swi_has_zones(const sw_world *world);

/// NULL if the body is no zone.
const sw_zone_def *swi_zone_of(const sw_world *world, uint32_t body);

/// The body is being destroyed.
void swi_zone_forget(sw_world *world, uint32_t body);

/// As in swi_zone_effect, from the last step in which the body was awake.
uint32_t swi_exposure(const sw_world *world, uint32_t body);

/// The share of the world's gravity that the provider gives a body. In a zone it is 0, and the
/// weight comes with the zone's force. A sleeper that a contact wakes gets no force until the next
/// step, and so it stays in balance, where it would otherwise fall for a step.
float swi_provider_gravity_scale(const sw_world *world, uint32_t body);

uint64_t swi_zones_checksum(const sw_world *world);

extern const swi_module swi_zones_module;

/// Repeats a recorded call, from SWI_OP_FORCES on. Reads all its arguments even if it fails.
sw_result swi_forces_replay(sw_world *world, uint32_t op, swi_reader *reader);

// ---- exposure.c ----

/// Before anything is sent to the provider: wakes the sleepers whose zones have changed.
sw_result swi_zones_before_step(sw_world *world);

/// After that is sent: finds what the zones do to an awake body, and keeps its exposure.
sw_result swi_expose_body(sw_world *world, uint32_t body, swi_zone_effect *out);

#endif
