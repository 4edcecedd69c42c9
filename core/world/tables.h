// Reading bodies, shapes, pieces and joints, by id or by handle. Outside this folder records are
// read-only: the functions of body.h, shape.h, piece.h and joint.h change them.
// docs/architecture.md names the three exceptions.
#ifndef SWI_TABLES_H
#define SWI_TABLES_H

#include "world/world.h"

// ---- Records. An id is below its slot count, but the slot may be free. ----

static inline const swi_motion *swi_motion_at(const sw_world *world, uint32_t body)
{
    assert(body < world->tables.motions.count);
    return &world->tables.motions.items[body];
}
static inline const swi_body *swi_body_at(const sw_world *world, uint32_t body)
{
    assert(body < world->tables.bodies.count);
    return &world->tables.bodies.items[body];
}
static inline const swi_body_traits *swi_traits_at(const sw_world *world, uint32_t body)
{
    static const swi_body_traits usual = {.given_mass = SW_AUTO,
                                          .given_inertia = SW_AUTO,
                                          .gravity_scale = 1,
                                          .sleep_speed = SW_AUTO};
    return body < world->tables.traits.count ? &world->tables.traits.items[body] : &usual;
}
static inline const swi_shape *swi_shape_at(const sw_world *world, uint32_t shape)
{
    assert(shape < world->tables.shapes.count);
    return &world->tables.shapes.items[shape];
}
static inline const swi_piece *swi_piece_at(const sw_world *world, uint32_t piece)
{
    assert(piece < world->tables.pieces.count);
    return &world->tables.pieces.items[piece];
}
static inline const swi_joint *swi_joint_at(const sw_world *world, uint32_t joint)
{
    assert(joint < world->joints.all.count);
    return &world->joints.all.items[joint];
}

/// Starts loading a cache line. To GCC a function that only prefetches does nothing, and it drops
/// calls to one. The empty statement prevents that.
static inline void swi_prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}

/// The same for an index that has not been checked, and so may be beyond the array.
static inline void swi_prefetch_item(const void *items, size_t index, size_t size)
{
    swi_prefetch(
        (const void *)((uintptr_t)items + index * size)); // NOLINT(performance-no-int-to-ptr)
}

/// Starts loading a record that may lie across two cache lines.
#define SWI_PREFETCH(record) \
    (swi_prefetch(record), __builtin_prefetch((const char *)(record) + sizeof *(record)-1))

static inline const sw_vec2 *swi_points_at(const sw_world *world, swi_range range)
{
    assert(range.count > 0 && range.first + range.count <= world->tables.points.count);
    return world->tables.points.items + range.first;
}

/// Starts loading what swi_point_velocity() reads.
static inline void swi_prefetch_motion(const sw_world *world, uint32_t body)
{
    swi_prefetch(swi_motion_at(world, body));
    SWI_PREFETCH(swi_body_at(world, body));
}

/// Starts loading a shape's filter, flags, body and handle.
static inline void swi_prefetch_shape(const sw_world *world, uint32_t shape)
{
    swi_prefetch(swi_shape_at(world, shape));
    swi_prefetch(&swi_shape_at(world, shape)->generation);
}

static inline void swi_prefetch_points(const sw_world *world, const swi_piece *piece)
{
    if (piece->points.count > 0) {
        swi_prefetch(swi_points_at(world, piece->points));
        swi_prefetch(swi_points_at(world, piece->points) + piece->points.count - 1);
    }
}

static inline uint32_t swi_body_slot_count(const sw_world *world)
{
    return world->tables.bodies.count;
}
static inline uint32_t swi_shape_slot_count(const sw_world *world)
{
    return world->tables.shapes.count;
}
static inline uint32_t swi_piece_slot_count(const sw_world *world)
{
    return world->tables.pieces.count;
}
static inline uint32_t swi_joint_slot_count(const sw_world *world)
{
    return world->joints.all.count;
}

/// How many exist. Locks do not count as joints.
static inline uint32_t swi_body_count(const sw_world *world)
{
    return world->tables.body_ids.live;
}
static inline uint32_t swi_shape_count(const sw_world *world)
{
    return world->tables.shape_ids.live;
}
static inline uint32_t swi_piece_count(const sw_world *world)
{
    return world->tables.piece_ids.live;
}
static inline uint32_t swi_joint_count(const sw_world *world)
{
    return world->joints.ids.live - world->joints.lock_count;
}
static inline uint32_t swi_sleeper_count(const sw_world *world)
{
    return world->tables.sleeper_count;
}
static inline uint32_t swi_unsent_sleep_count(const sw_world *world)
{
    return world->tables.unsent_sleep_count;
}
static inline uint32_t swi_bullet_count(const sw_world *world)
{
    return world->tables.bullet_count;
}
static inline uint32_t swi_trigger_count(const sw_world *world)
{
    return world->tables.trigger_count;
}
static inline uint32_t swi_pre_solve_count(const sw_world *world)
{
    return world->tables.pre_solve_count;
}
static inline uint32_t swi_platform_count(const sw_world *world)
{
    return world->tables.platform_count;
}
static inline uint32_t swi_own_force_count(const sw_world *world)
{
    return world->tables.own_force_count;
}

/// The size for an array that goes by id, so that it grows no more often than the table.
static inline uint32_t swi_body_capacity(const sw_world *world)
{
    return world->tables.bodies.capacity;
}
static inline uint32_t swi_piece_capacity(const sw_world *world)
{
    return world->tables.pieces.capacity;
}

#define SWI_EACH_SHAPE(world, body, id)                                         \
    for (uint32_t id = swi_body_at(world, body)->first_shape; (id) != SWI_NONE; \
         (id) = swi_shape_at(world, id)->link.next)

#define SWI_EACH_PIECE(world, shape, id)                                          \
    for (uint32_t id = swi_shape_at(world, shape)->first_piece; (id) != SWI_NONE; \
         (id) = swi_piece_at(world, id)->link.next)

#define SWI_EACH_JOINT(world, body, id)                                         \
    for (uint32_t id = swi_body_at(world, body)->first_joint; (id) != SWI_NONE; \
         (id) = swi_tie_next(&swi_joint_at(world, id)->tie, body))

/// The ties in `array`, which holds records of `type`, on the lists that swi_body's `head` starts.
#define SWI_TIES(world, type, array, head) \
    ((swi_ties){SWI_MEMBERS(type, array, tie), SWI_MEMBERS(swi_body, (world)->tables.bodies, head)})

// ---- The commonest questions ----

/// These two take any number, such as one from a file.
static inline bool swi_is_live_body(const sw_world *world, uint32_t body)
{
    return body < swi_body_slot_count(world) && (swi_motion_at(world, body)->flags & SWI_ALIVE);
}
static inline bool swi_is_live_shape(const sw_world *world, uint32_t shape)
{
    return shape < swi_shape_slot_count(world) && (swi_shape_at(world, shape)->flags & SWI_ALIVE);
}

static inline bool swi_is_enabled(const sw_world *world, uint32_t body)
{
    return (swi_motion_at(world, body)->flags & (SWI_ALIVE | SW_BODY_DISABLED)) == SWI_ALIVE;
}
static inline bool swi_is_static(const sw_world *world, uint32_t body)
{
    return !(swi_motion_at(world, body)->flags & (SWI_BODY_DYNAMIC | SWI_BODY_KINEMATIC));
}
static inline bool swi_is_dynamic(const sw_world *world, uint32_t body)
{
    return swi_motion_at(world, body)->flags & SWI_BODY_DYNAMIC;
}
static inline bool swi_is_asleep(const sw_world *world, uint32_t body)
{
    return swi_motion_at(world, body)->flags & SWI_BODY_ASLEEP;
}
/// The flag means nothing on a body that is disabled, or is not dynamic.
static inline bool swi_are_bullet_flags(uint32_t flags)
{
    const uint32_t wanted = SW_BODY_BULLET | SWI_BODY_DYNAMIC;
    return (flags & (wanted | SW_BODY_DISABLED)) == wanted;
}
static inline bool swi_is_bullet(const sw_world *world, uint32_t body)
{
    return swi_are_bullet_flags(swi_motion_at(world, body)->flags);
}
static inline bool swi_is_character(const sw_world *world, uint32_t body)
{
    return swi_motion_at(world, body)->flags & SWI_BODY_CHARACTER;
}
static inline bool swi_is_tilemap(const sw_world *world, uint32_t body)
{
    return swi_motion_at(world, body)->flags & SWI_BODY_TILEMAP;
}
static inline sw_pose swi_body_pose(const sw_world *world, uint32_t body)
{
    return swi_motion_at(world, body)->pose;
}
static inline bool swi_is_trigger(const sw_world *world, uint32_t shape)
{
    return swi_shape_at(world, shape)->flags & SW_SHAPE_TRIGGER;
}
static inline bool swi_is_tile_kind(const sw_world *world, uint32_t shape)
{
    return swi_shape_at(world, shape)->type == SW_GEOMETRY_TILES;
}

// ---- Handles. From the low bits up: the id, the slot's generation, and the world's tag. ----

enum {
    SWI_GENERATION_SHIFT = 24,
    SWI_TAG_SHIFT = 52,
    SWI_LAST_GENERATION = (1 << (SWI_TAG_SHIFT - SWI_GENERATION_SHIFT)) - 1
};

static inline uint64_t swi_handle(const sw_world *world, uint32_t index, uint32_t generation)
{
    return world->owner.tag | (uint64_t)generation << SWI_GENERATION_SHIFT | index;
}
static inline uint32_t swi_handle_index(uint64_t bits)
{
    return (uint32_t)bits & SWI_MAX_IDS;
}

static inline sw_body_id swi_body_id(const sw_world *world, uint32_t body)
{
    return (sw_body_id){swi_handle(world, body, swi_motion_at(world, body)->generation)};
}
static inline sw_shape_id swi_shape_id(const sw_world *world, uint32_t shape)
{
    return (sw_shape_id){swi_handle(world, shape, swi_shape_at(world, shape)->generation)};
}
static inline sw_joint_id swi_joint_id(const sw_world *world, uint32_t joint)
{
    return (sw_joint_id){swi_handle(world, joint, swi_joint_at(world, joint)->generation)};
}

/// The id that a handle names, or SWI_NONE.
uint32_t swi_body_index(const sw_world *world, sw_body_id id);
uint32_t swi_shape_index(const sw_world *world, sw_shape_id id);
uint32_t swi_joint_index(const sw_world *world, sw_joint_id id);

/// The same, with an error that says what is wrong with the handle.
sw_result swi_find_body(const sw_world *world, sw_body_id id, uint32_t *out);
sw_result swi_find_shape(const sw_world *world, sw_shape_id id, uint32_t *out);
sw_result swi_find_joint(const sw_world *world, sw_joint_id id, uint32_t *out);

/// Makes room for this many of each in all.
sw_result swi_reserve_tables(sw_world *world, uint32_t bodies, uint32_t shapes, uint32_t joints);

/// Bodies, shapes, pieces and their points.
extern const swi_module swi_tables_module;

#endif
