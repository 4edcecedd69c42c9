// What a restore has in common with the world that it replaces, the "outgoing" one.
//
// A rollback goes back a few steps, so nearly every shape is as it was. What is the same needs no
// check, since the outgoing world is valid, and what was worked out from it, such as the query
// index, can be inherited. Sameness is found by comparing records, so no edit has to report itself.
// When every shape is the same, the restore borrows those tables and does not even copy them.
#ifndef SWI_RESTORE_H
#define SWI_RESTORE_H

#include "world/tables.h"

/// While a snapshot is read into `world`: the outgoing world, if it has the same scale; or NULL. A
/// reader may reserve room in it, but must change nothing else that matters.
static inline sw_world *swi_outgoing(const sw_world *world)
{
    sw_world *old = world->owner.outgoing;
    return old && old->meter == world->meter ? old : NULL;
}

/// If the reader is at the very shapes, pieces and points that the outgoing world has: passes over
/// them, and has `world` share those tables, which no reader may then change.
bool swi_restore_borrow_shapes(sw_world *world, swi_reader *reader);

/// Ends any such sharing, after all else. The tables stay with the world that goes on.
void swi_restore_end(sw_world *world, bool has_succeeded);

/// Compares tables that were just read, and are not checked yet, with the outgoing world's. Marks
/// for the query index the pieces and poses that differ.
sw_result swi_restore_compare(sw_world *world);

// ---- For the rest of that restore ----

static inline bool swi_restore_borrows_shapes(const sw_world *world)
{
    return world->tables.kept.borrows_shapes;
}

/// Whether the body has the same type, shapes and pieces in both worlds. It may be any number.
static inline bool swi_restore_kept_body(const sw_world *world, uint32_t body)
{
    return body < world->tables.kept.bodies.count && world->tables.kept.bodies.items[body];
}

/// Whether each static shape and filled cell was there in the outgoing world's last step.
static inline bool swi_restore_kept_statics(const sw_world *world)
{
    return world->tables.kept.statics;
}

static inline void swi_restore_note_new_statics(sw_world *world)
{
    world->tables.kept.statics = false;
}

#endif
