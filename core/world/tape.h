// How calls and definitions are written to recordings and saved worlds. These numbers and layouts
// are stored in users' files: only ever add to them.
#ifndef SWI_TAPE_H
#define SWI_TAPE_H

#include "world/world.h"

/// The first number of each module's calls; each has 64.
enum {
    SWI_OP_WORLD = 0,
    SWI_OP_CHARACTER = 64,
    SWI_OP_TILEMAP = 128
};

/// Starts the record of a call that has just succeeded, and returns where its arguments go; or
/// NULL if the world is not being recorded. Handles are written as SW_PORTABLE().
static inline swi_writer *swi_record(sw_world *world, uint32_t op)
{
    if (!world->owner.tape.recorder) {
        return NULL;
    }
    swi_put_u32(&world->owner.tape.calls, op);
    return &world->owner.tape.calls;
}

/// Reading checks no ranges. It appends a geometry's points to `points`, which the caller frees, so
/// a later read into the same array may move them.
void swi_put_geometry(swi_writer *writer, const sw_geometry *geometry);
sw_result swi_get_geometry(swi_reader *reader, const sw_allocator *heap, swi_points *points,
                           sw_geometry *out);
void swi_put_shape_def(swi_writer *writer, const sw_shape_def *def);
sw_result swi_get_shape_def(swi_reader *reader, const sw_allocator *heap, swi_points *points,
                            sw_shape_def *out);

void swi_put_body_def(swi_writer *writer, const sw_body_def *def);
sw_body_def swi_get_body_def(swi_reader *reader);
void swi_put_joint_def(swi_writer *writer, const sw_joint_def *def);
sw_joint_def swi_get_joint_def(swi_reader *reader);
void swi_put_settings(swi_writer *writer, const sw_settings *settings);
sw_settings swi_get_settings(swi_reader *reader);
void swi_put_detail(swi_writer *writer, const swi_detail *detail);
swi_detail swi_get_detail(swi_reader *reader);

/// Reading gives a span of the world's scratch space.
void swi_put_sources(swi_writer *writer, const sw_world *world);
sw_result swi_get_sources(swi_reader *reader, sw_world *world, sw_span *out);

#endif
