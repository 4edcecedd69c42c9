// Worlds that the library makes for its own use. Unlike sw_world_create(), this takes no serial
// number, starts no recording, and has no threads or log. Their handles are portable.
#ifndef SWI_SCRATCH_H
#define SWI_SCRATCH_H

#include "world/world.h"

/// `settings` are checked, with `up` resolved. Close `*out` even after a failure.
sw_result swi_scratch_open(const sw_allocator *heap, const swi_choice *provider,
                           const sw_settings *settings, sw_world **out);

/// NULL is allowed.
void swi_scratch_close(sw_world *world);

#endif
