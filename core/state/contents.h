// All of a world but its owner's part, as the sum of its modules.
#ifndef SWI_CONTENTS_H
#define SWI_CONTENTS_H

#include "world/world.h"

/// Empties the world, and keeps its memory for the next contents.
void swi_contents_reset(sw_world *world);
void swi_contents_free(sw_world *world);

/// For a snapshot if `exact`, and else for a save.
void swi_contents_write(const sw_world *world, swi_writer *writer, bool exact);

/// Into a world that has been reset. The bytes are untrusted.
sw_result swi_contents_read(sw_world *world, swi_reader *reader, bool exact);

/// Ends a restore that can no longer fail. `old` is the outgoing world, and is no use afterwards.
void swi_contents_inherit(sw_world *world, sw_world *old);

/// Adds `offset` to every position in world space.
void swi_contents_shift(sw_world *world, sw_vec2 offset);

/// With SWIVEL_VALIDATE set: aborts, naming the first invariant that does not hold. Only a bug in
/// Swivel can cause that.
void swi_contents_assert_valid(const sw_world *world, const char *when);

// ---- The spare world ----

// Loads and restores are read into it, and it then changes places with the real one, so that a
// failure changes nothing.

/// An empty world with the same owner, which keeps its room from one use to the next.
sw_result swi_spare_take(sw_world *world, sw_world **out);

/// Exchanges all but their owners.
void swi_spare_exchange(sw_world *world);
void swi_spare_free(sw_world *world);

#endif
