// A replay in its stages, so that two can be played side by side.
#ifndef SWI_REPLAY_H
#define SWI_REPLAY_H

#include "world/world.h"

#include <swivel/state.h>

struct sw_replay {
    sw_world *world;
    sw_allocator heap;
    swi_bytes file; ///< It holds `bytes`, unless those are borrowed.
    const uint8_t *bytes;
    size_t size;
    size_t at;        ///< The next block.
    swi_reader block; ///< That of the step being played.
    swi_points points;
    sw_replay_info info;
    uint32_t revision; ///< At which it was recorded.
    uint64_t checksum; ///< As recorded after the last step played.
    bool broken;       ///< A step failed part-way, so later calls would not mean the same.
};

/// Loads the start of `bytes` into `world`.
sw_result swi_replay_start(sw_replay *replay);

/// A step is begun, its calls are played until `*op` is SWI_OP_STEP, and then it is ended.
sw_result swi_replay_begin_step(sw_replay *replay);
sw_result swi_replay_next_call(sw_replay *replay, uint32_t *op);
sw_result swi_replay_end_step(sw_replay *replay);

#endif
