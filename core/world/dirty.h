// What has changed, and waits for another module to act on it.
//
// A call changes the records at once, and marks them dirty here. The provider, the query index and
// the triggers catch up when they next run, so their cost follows what changed. Marking never
// allocates.
//
//   Set                      Marked by                               Cleared by
//   SWI_BODIES_TO_SEND       any change or wake of a body            swi_send_changes()
//   SWI_PIECES_TO_SEND       a piece that comes, goes or changes     swi_send_changes()
//   SWI_JOINTS_TO_SEND       a joint that comes, goes or changes     swi_send_changes()
//   SWI_BODIES_TO_INDEX      a move, by a step too; a new type       the next query
//   SWI_PIECES_TO_INDEX      a queried piece that comes or goes;     the next query
//                            its body's new type, or (dis)abling
//   SWI_SHAPES_FOR_TRIGGERS  anything but motion that can start or   the step, after the triggers
//                            end an overlap, while triggers exist
//   SWI_IGNORES_TO_CHECK     SW_IGNORE_UNTIL_SEPARATED               swi_end_separated()
//   SWI_JOINTS_TO_TUNE       a joint that swi_joint_is_tuned()       a send, once it no longer is
//
// A snapshot stores SWI_SHAPES_FOR_TRIGGERS and SWI_JOINTS_TO_SEND. A restore inherits the two sets
// of the index, and adds what differs (restore.h). It works out the rest from the records, in
// another order, and leaves out an id whose mark needs no action.
#ifndef SWI_DIRTY_H
#define SWI_DIRTY_H

#include "world/tables.h"

/// Bits of a body's `dirty`, above the SW_FIELD_ bits that name what the provider must update.
enum {
    SWI_DIRTY_LOST_PIECES = 1 << 8,     ///< One of its pairs may rest on an obsolete piece.
    SWI_DIRTY_FILTER = 1 << 9,          ///< One of its pairs may be forbidden now.
    SWI_DIRTY_TELEPORTED = 1 << 10,     ///< It jumped, without passing what lay between.
    SWI_DIRTY_WAKE_NEIGHBORS = 1 << 11, ///< What touches it, or is joined to it, must wake.
    SWI_DIRTY_OBSOLETE = 1 << 12,       ///< The provider may have to destroy it.
    /// Never a body's own. Since the last step the world was restored, or sent to the provider, so
    /// the dirty sets no longer show all that was edited.
    SWI_DIRTY_UNLISTED = 1 << 13,
};

// ---- Marking ----

static inline void swi_dirty_settings(sw_world *world, bool dirty)
{
    world->dirty.settings = dirty;
}

static inline void swi_dirty_tiles(sw_world *world, bool dirty)
{
    world->dirty.tiles = dirty;
}

static inline void swi_dirty_body(sw_world *world, uint32_t body, uint32_t bits)
{
    swi_mark(&world->dirty.sets[SWI_BODIES_TO_SEND], body);
    world->tables.bodies.items[body].dirty |= bits;
    world->dirty.body_bits |= bits;
}

/// `bits` are SWI_PIECE_NEW_MATERIAL or 0.
static inline void swi_dirty_piece(sw_world *world, uint32_t piece, uint32_t bits)
{
    swi_mark(&world->dirty.sets[SWI_PIECES_TO_SEND], piece);
    world->tables.pieces.items[piece].flags |= bits;
}

/// Has the provider ask again what the piece collides with, if it has the piece. `nearby` says that
/// the answer may have changed for something near it.
void swi_dirty_piece_filter(sw_world *world, uint32_t piece, bool nearby);

static inline void swi_dirty_joint(sw_world *world, uint32_t joint)
{
    swi_mark(&world->dirty.sets[SWI_JOINTS_TO_SEND], joint);
}

static inline void swi_dirty_body_bounds(sw_world *world, uint32_t body)
{
    swi_mark(&world->dirty.sets[SWI_BODIES_TO_INDEX], body);
}

static inline void swi_dirty_piece_bounds(sw_world *world, uint32_t piece)
{
    swi_mark(&world->dirty.sets[SWI_PIECES_TO_INDEX], piece);
}

/// Has the triggers look again at one shape, or at all of a body's.
void swi_dirty_shape_overlaps(sw_world *world, uint32_t shape);
void swi_dirty_body_overlaps(sw_world *world, uint32_t body);

static inline void swi_dirty_ignore(sw_world *world, uint32_t ignore)
{
    swi_mark(&world->dirty.sets[SWI_IGNORES_TO_CHECK], ignore);
}

static inline void swi_dirty_tuning(sw_world *world, uint32_t joint)
{
    swi_mark(&world->dirty.sets[SWI_JOINTS_TO_TUNE], joint);
}

// ---- Asking ----

/// In the order of marking. Marking adds to this list, but never moves it.
static inline const swi_ids *swi_dirty_ids(const sw_world *world, swi_dirty_set set)
{
    return &world->dirty.sets[set].list;
}

static inline bool swi_is_dirty(const sw_world *world, swi_dirty_set set, uint32_t id)
{
    return swi_is_marked(&world->dirty.sets[set], id);
}

/// Safe while another thread clears the set: once this is true, all that it wrote before is seen.
static inline bool swi_dirty_is_empty(const sw_world *world, swi_dirty_set set)
{
    return __atomic_load_n(&world->dirty.sets[set].list.count, __ATOMIC_ACQUIRE) == 0;
}

static inline bool swi_are_settings_dirty(const sw_world *world)
{
    return world->dirty.settings;
}

static inline bool swi_are_tiles_dirty(const sw_world *world)
{
    return world->dirty.tiles;
}

/// Whether some body may have one of these bits.
static inline bool swi_any_body_is_dirty(const sw_world *world, uint32_t bits)
{
    return world->dirty.body_bits & bits;
}

/// Since the last step.
static inline bool swi_was_teleported(const sw_world *world, uint32_t body)
{
    return swi_body_at(world, body)->dirty & SWI_DIRTY_TELEPORTED;
}

/// False only if nothing was done since the last step but giving bodies velocities, forces and
/// targets. A restore makes it true, so it may decide how a result is found, but never the result.
bool swi_was_edited(const sw_world *world);

/// Whether the provider has a shape under this id, which may be any number.
static inline bool swi_piece_is_sent(const sw_world *world, uint32_t piece)
{
    return piece < swi_piece_slot_count(world) && (swi_piece_at(world, piece)->flags & SWI_SENT);
}

/// For a dirty piece: whether it has more than a new material or filter.
static inline bool swi_piece_is_new(const sw_world *world, uint32_t piece)
{
    return (swi_piece_at(world, piece)->flags & SWI_PROVIDER_FLAGS) != SWI_SENT;
}

/// Whether that shape is to be destroyed, so that the record no longer describes it.
static inline bool swi_piece_is_obsolete(const sw_world *world, uint32_t piece)
{
    return swi_piece_at(world, piece)->flags & SWI_OBSOLETE;
}

// ---- Catching up ----

/// Puts the list in order of id.
void swi_dirty_sort(sw_world *world, swi_dirty_set set);

/// Unmarks each id, unless `keep` is given and says otherwise. It must not mark this set.
typedef bool swi_keep_fn(sw_world *world, uint32_t id);
void swi_dirty_clear(sw_world *world, swi_dirty_set set, swi_keep_fn *keep);

/// For a set that is sent: the flags of that record.
static inline uint32_t *swi_dirty_flags(sw_world *world, swi_dirty_set set, uint32_t id)
{
    assert(swi_is_dirty(world, set, id) && set <= SWI_JOINTS_TO_SEND);
    if (set == SWI_BODIES_TO_SEND) {
        return &world->tables.motions.items[id].flags;
    }
    return set == SWI_PIECES_TO_SEND ? &world->tables.pieces.items[id].flags
                                     : &world->joints.all.items[id].flags;
}

/// The provider is up to date with this body.
static inline void swi_dirty_body_done(sw_world *world, uint32_t body)
{
    world->tables.bodies.items[body].dirty = 0;
}

// ---- For the modules that own the ids ----

/// Lets a set take any id below `id_count`.
sw_result swi_dirty_reserve(sw_world *world, swi_dirty_set set, uint32_t id_count);

/// The records were read from a snapshot.
static inline void swi_dirty_restored(sw_world *world)
{
    world->dirty.body_bits |= SWI_DIRTY_UNLISTED;
}

/// Marks the ids of a list that SWI_PUT_TABLE() wrote.
void swi_dirty_read(sw_world *world, swi_dirty_set set, swi_reader *reader);

extern const swi_module swi_dirty_module;

#endif
