// How calls and definitions are written to recordings and saved worlds. These numbers and layouts
// are stored in users' files: only ever add to them.
#ifndef SWI_RECORDING_H
#define SWI_RECORDING_H

#include "world/tables.h"

/// The first number of each module's calls; each has 64.
enum {
    SWI_OP_WORLD = 0,
    SWI_OP_CHARACTER = 64,
    SWI_OP_TILEMAP = 128,
    SWI_OP_FORCES = 192,
    SWI_OP_VETOES = 256
};

/// Starts the record of a call that has just succeeded, and returns where its arguments go; or
/// NULL if the world is not being recorded. Handles are written as SW_PORTABLE().
static inline swi_writer *swi_record(sw_world *world, uint32_t op)
{
    if (!world->owner.recording.recorder) {
        return NULL;
    }
    swi_put_u32(&world->owner.recording.calls, op);
    return &world->owner.recording.calls;
}

/// The same for a call on one object, whose handle is its first argument.
static inline swi_writer *swi_record_on(sw_world *world, uint32_t op, uint64_t handle)
{
    swi_writer *calls = swi_record(world, op);
    if (calls) {
        swi_put_u64(calls, SW_PORTABLE((sw_body_id){handle}));
    }
    return calls;
}

/// Reading checks no ranges. It appends a geometry's points to `points`, which the caller frees, so
/// a later read into the same array may move them.
void swi_put_geometry(swi_writer *writer, const sw_geometry *geometry);
sw_result swi_get_geometry(swi_reader *reader, const sw_allocator *heap, swi_points *points,
                           sw_geometry *out);
void swi_put_shape_def(swi_writer *writer, const sw_shape_def *def);
sw_result swi_get_shape_def(swi_reader *reader, const sw_allocator *heap, swi_points *points,
                            sw_shape_def *out);

#endif
