// Private to `core/world`: write access to the records.
#ifndef SWI_EDIT_H
#define SWI_EDIT_H

#include "world/id_pool.h"
#include "world/piece.h"

static inline swi_motion *swi_edit_motion(sw_world *world, uint32_t body)
{
    return (swi_motion *)swi_motion_at(world, body);
}
static inline swi_body *swi_edit_body(sw_world *world, uint32_t body)
{
    return (swi_body *)swi_body_at(world, body);
}
static inline swi_shape *swi_edit_shape(sw_world *world, uint32_t shape)
{
    return (swi_shape *)swi_shape_at(world, shape);
}
static inline swi_piece *swi_edit_piece(sw_world *world, uint32_t piece)
{
    return (swi_piece *)swi_piece_at(world, piece);
}
static inline swi_joint *swi_edit_joint(sw_world *world, uint32_t joint)
{
    return (swi_joint *)swi_joint_at(world, joint);
}

static inline swi_slots swi_body_slots(const sw_world *world)
{
    return (swi_slots){SWI_MEMBERS(swi_motion, world->tables.motions, flags),
                       SWI_MEMBERS(swi_body, world->tables.bodies, first_shape),
                       SWI_MEMBERS(swi_motion, world->tables.motions, generation)};
}
static inline swi_slots swi_shape_slots(const sw_world *world)
{
    return (swi_slots){SWI_SLOT_MEMBERS(swi_shape, world->tables.shapes, link),
                       SWI_MEMBERS(swi_shape, world->tables.shapes, generation)};
}
static inline swi_slots swi_piece_slots(const sw_world *world)
{
    return (swi_slots){SWI_SLOT_MEMBERS(swi_piece, world->tables.pieces, link), {0}};
}
static inline swi_slots swi_joint_slots(const sw_world *world)
{
    return (swi_slots){SWI_SLOT_MEMBERS(swi_joint, world->joints.all, tie.next),
                       SWI_MEMBERS(swi_joint, world->joints.all, generation)};
}

/// Make every array that goes by body, shape, piece or joint id hold that many.
sw_result swi_reserve_bodies(sw_world *world, size_t count);
sw_result swi_reserve_shapes(sw_world *world, size_t count);
sw_result swi_reserve_pieces(sw_world *world, size_t count);
sw_result swi_reserve_joints(sw_world *world, size_t count);

/// Adds a body with these flags to the counters in `tables`, or takes it away.
static inline void swi_count_body(swi_tables *tables, uint32_t flags, bool added)
{
    uint32_t change = added ? 1 : (uint32_t)-1;
    tables->sleeper_count += flags & SWI_BODY_ASLEEP ? change : 0;
    tables->own_force_count += flags & (SW_BODY_OWN_GRAVITY | SWI_BODY_CONSTANT_FORCE) ? change : 0;
    tables->bullet_count += swi_are_bullet_flags(flags) ? change : 0;
    tables->unsent_sleep_count += flags & SWI_BODY_SLEEP_UNSENT ? change : 0;
    tables->stay_count += flags & SW_BODY_STAY_EVENTS ? change : 0;
}

static inline void swi_set_body_flags(sw_world *world, uint32_t body, uint32_t flags)
{
    swi_count_body(&world->tables, swi_motion_at(world, body)->flags, false);
    swi_edit_motion(world, body)->flags = flags;
    swi_count_body(&world->tables, flags, true);
}

/// As swi_count_body(), for a shape.
static inline void swi_count_shape(swi_tables *tables, uint32_t flags, bool added)
{
    uint32_t change = added ? 1 : (uint32_t)-1;
    tables->trigger_count += flags & SW_SHAPE_TRIGGER ? change : 0;
    tables->pre_solve_count += flags & SW_SHAPE_PRE_SOLVE ? change : 0;
    tables->platform_count += flags & SW_SHAPE_PLATFORM ? change : 0;
}

/// These make a record in a slot whose generation is set, as when a save is loaded.
void swi_body_fill(sw_world *world, uint32_t body, const sw_body_def *def);
sw_result swi_shape_fill(sw_world *world, uint32_t shape, uint32_t body, const sw_shape_def *def);

/// Copies into the world's points, which have room.
swi_range swi_points_add(sw_world *world, const sw_vec2 *points, uint32_t count);

/// Says that the provider must destroy what it has under this record's id, if anything.
static inline void swi_make_obsolete(uint32_t *flags)
{
    *flags |= (*flags & SWI_SENT) ? (uint32_t)SWI_OBSOLETE : 0;
}

/// Whether the record itself shows that the provider is behind, so that it must be in a dirty set.
static inline bool swi_body_must_be_sent(const sw_world *world, uint32_t body)
{
    uint32_t flags = swi_motion_at(world, body)->flags;
    return swi_body_at(world, body)->dirty || (flags & SWI_OBSOLETE) ||
           (!(flags & SWI_SENT) && swi_is_enabled(world, body));
}
static inline bool swi_piece_must_be_sent(const sw_world *world, uint32_t piece)
{
    uint32_t flags = swi_piece_at(world, piece)->flags;
    return (flags & (SWI_OBSOLETE | SWI_PIECE_NEW_MATERIAL | SWI_PIECE_REFILTER)) ||
           (!(flags & SWI_SENT) && swi_piece_is_simulated(world, piece));
}

// ---- validate.c ----

/// Whether it is of length 1, within what a provider may give.
bool swi_is_rotation(sw_rot rotation);
bool swi_is_pose(const sw_world *world, sw_pose pose);

/// Checks each body, shape and piece, and that no id or range in them leads outside a table. It is
/// safe on any bytes. It passes over the shapes and pieces of the bodies that the restore kept.
sw_result swi_validate_restored(const sw_world *world);

/// The same for all of them, and the counters and free lists that a restore works out for itself.
sw_result swi_validate_tables(const sw_world *world);

#endif
