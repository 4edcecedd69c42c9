// A world's contents as bytes. A save holds definitions, field by field, and every later release
// reads it. A snapshot (`exact`) holds the tables as they are, and only its own revision does.
// Both keep each slot's generation and the order of free slots, so later calls give the same
// handles.
#ifndef SWI_CONTENTS_H
#define SWI_CONTENTS_H

#include "world/slots.h"

void swi_contents_write(const sw_world *world, swi_writer *writer, bool exact);

/// Into an empty world. The bytes are untrusted.
sw_result swi_contents_read(sw_world *world, swi_reader *reader, bool exact);

// ---- The parts that differ: bodies, shapes and pieces ----

void swi_definitions_write(const sw_world *world, swi_writer *writer);
sw_result swi_definitions_read(sw_world *world, swi_reader *reader);
void swi_tables_write(const sw_world *world, swi_writer *writer);
sw_result swi_tables_read(sw_world *world, swi_reader *reader);

/// Whether it is of length 1, within what a provider may give.
static inline bool swi_is_rotation(sw_rot q)
{
    return fabsf(q.c * q.c + q.s * q.s - 1) < 0.02f;
}

static inline bool swi_is_pose(const sw_world *world, sw_pose pose)
{
    float reach = 1.001f * SWI_BOUNDS * world->meter;
    return fabsf(pose.position.x) <= reach && fabsf(pose.position.y) <= reach &&
           swi_is_rotation(pose.rotation);
}

static inline bool swi_is_live_body(const sw_world *world, uint32_t body)
{
    return body < world->motions.count && (world->motions.items[body].flags & SWI_ALIVE);
}

#endif
