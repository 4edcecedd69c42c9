// Writing a recording: a run of envelopes, each with the calls up to a step. The first holds the
// world as it was and its revision, and the last, which a crash leaves out, ends with SWI_OP_END.
#ifndef SWI_RECORDER_H
#define SWI_RECORDER_H

#include "world/world.h"

sw_result swi_recorder_start(sw_world *world, const char *path);

/// Starts one if SWIVEL_RECORD asks for it; `serial` counts the process's worlds from 1.
sw_result swi_recorder_start_from_environment(sw_world *world, uint32_t serial);

/// Reports any write that failed since it started. All three do nothing if there is no recording.
sw_result swi_recorder_stop(sw_world *world);
void swi_recorder_note_step(sw_world *world, float dt);

/// The world was loaded, restored or switched.
void swi_recorder_note_state(sw_world *world);

#endif
