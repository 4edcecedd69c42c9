// Checksums, saves, snapshots and switching, beneath their public calls.
#ifndef SWI_STATE_H
#define SWI_STATE_H

#include "state/envelope.h"
#include "world/world.h"

/// Of a saved world or a recording.
#define SWI_LARGEST_FILE ((size_t)INT32_MAX)

uint64_t swi_checksum(const sw_world *world);
uint32_t swi_revision(const sw_world *world);

/// Stores and validates the world's digest.
extern const swi_module swi_checksum_module;

void swi_save(const sw_world *world, swi_writer *writer);

/// These replace the world's backend with a new one.
sw_result swi_load(sw_world *world, const void *bytes, size_t size);
sw_result swi_switch(sw_world *world, const swi_choice *provider);

/// These need SW_CAP_SNAPSHOT.
void swi_snapshot(const sw_world *world, swi_writer *writer, const swi_format *format);
sw_result swi_restore(sw_world *world, const void *bytes, size_t size);

#endif
