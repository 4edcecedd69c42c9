// The calls on one body that share a form, so that one piece of code records and replays them.
#ifndef SWI_BODY_CALL_H
#define SWI_BODY_CALL_H

#include "state/ops.h"

/// Makes a recorded call again, from SWI_OP_BODY_DESTROY on.
sw_result swi_replay_body_call(sw_world *world, uint32_t op, swi_reader *reader);

#endif
