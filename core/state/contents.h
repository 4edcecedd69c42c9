// A world's contents as bytes. A save holds definitions, field by field, and every later release
// reads it. A snapshot (`exact`) holds the tables as they are, and only its own revision does.
// Both keep each slot's generation and the order of free slots, so later calls give the same
// handles.
#ifndef SWI_CONTENTS_H
#define SWI_CONTENTS_H

#include "world/world.h"

void swi_contents_write(const sw_world *world, swi_writer *writer, bool exact);

/// Into an empty world. The bytes are untrusted.
sw_result swi_contents_read(sw_world *world, swi_reader *reader, bool exact);

// ---- The parts that differ: bodies, shapes and pieces ----

void swi_definitions_write(const sw_world *world, swi_writer *writer);
sw_result swi_definitions_read(sw_world *world, swi_reader *reader);
void swi_tables_write(const sw_world *world, swi_writer *writer);
sw_result swi_tables_read(sw_world *world, swi_reader *reader);

// ---- Free slots ----

/// Where the slots of a table keep their flags, their generation and the link to the next free one.
typedef struct swi_slots {
    uint32_t *flags, *generation, *link; ///< Of the first slot. `generation` may be NULL.
    size_t stride, link_stride;
    uint32_t count;
} swi_slots;

swi_slots swi_body_slots(const sw_world *world);
swi_slots swi_shape_slots(const sw_world *world);
swi_slots swi_piece_slots(const sw_world *world);
swi_slots swi_joint_slots(const sw_world *world);

void swi_pool_write(swi_writer *writer, const swi_pool *pool, swi_slots slots);

/// Once the slots are read: counts them, checks their generations and links the free ones.
void swi_pool_read(swi_reader *reader, swi_pool *pool, swi_slots slots);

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
