// Calls of the public API, good and bad, chosen by a string of bytes.
#ifndef FUZZ_CALLS_H
#define FUZZ_CALLS_H

#include "fuzz.h"

enum {
    FUZZ_SLOTS = 8
};

/// Its handles may be null or stale, on purpose.
typedef struct fuzz_caller {
    const uint8_t *data;
    size_t size;
    sw_world *world;
    sw_body_id bodies[FUZZ_SLOTS];
    sw_shape_id shapes[FUZZ_SLOTS];
    sw_joint_id joints[FUZZ_SLOTS];
    sw_vec2 points[12];
} fuzz_caller;

/// 0 once the bytes have run out.
uint32_t fuzz_byte(fuzz_caller *caller);

/// Makes one call that is not a step.
sw_result fuzz_call(fuzz_caller *caller);

#endif
