// The parts of sw_diff().
#ifndef SWI_DIFFERENCE_H
#define SWI_DIFFERENCE_H

#include "world/world.h"

#include <swivel/state.h>

/// Adds to the end of an array of text, as far as it has room.
#define SWI_SAY(text, ...) swi_say(text, sizeof(text), __VA_ARGS__)
void swi_say(char *text, size_t size, const char *format, ...) SW_PRINTF(3, 4);

// ---- diff_worlds.c ----

/// Fills in the object, field and values of the first difference that a game could read, and
/// returns whether there is one.
bool swi_diff_worlds(sw_world *const worlds[2], sw_difference *out);

/// Adds a sentence about the object, field and values to the text.
void swi_describe_field(sw_difference *out);

// ---- diff_hidden.c ----

/// For worlds that look alike: names the first part whose stored bytes differ, as for a snapshot if
/// `exact`. It erases their user data.
sw_result swi_diff_hidden(sw_world *const worlds[2], bool exact, sw_difference *out);

// ---- diff_calls.c ----

typedef struct swi_call {
    uint32_t op;
    uint32_t subject; ///< The id of what it was made on, if it has one.
    uint64_t hash;    ///< Of all of it but user data.
} swi_call;

/// One game's calls in one step. The step itself is the last.
typedef SWI_ARRAY(swi_call) swi_calls;

/// `bytes` run from the number of a call that has been played to the end of its arguments.
swi_call swi_read_call(swi_reader bytes);

/// SWI_NONE if the two games made the same calls in the same order.
uint32_t swi_first_unlike_call(const swi_calls calls[2]);

/// Of calls that are unlike, names in `out->calls` those most likely to have changed `out->body`.
sw_result swi_name_calls(const sw_allocator *heap, const swi_calls calls[2], sw_difference *out);

// ---- diff_recordings.c ----

/// Each world is empty, and on the provider of its recording.
sw_result swi_diff_recordings(sw_world *const worlds[2], const swi_reader files[2],
                              sw_difference *out);

#endif
