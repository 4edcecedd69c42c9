// How a world stores bodies, shapes, pieces and joints, in world units. Records refer to each other
// by index and have no padding, so a snapshot copies them as they lie.
#ifndef SWI_RECORDS_H
#define SWI_RECORDS_H

#include "base/list.h"

#include <swivel/event.h>
#include <swivel/shape.h>

enum {
    /// Of saves and recordings. Raise it when they gain a field or a call, and give that field the
    /// new number as its `since`.
    SWI_FORMAT_VERSION = 2,
    /// Raise it when a change to the core alters results, or the layout of a snapshot.
    SWI_CORE_REVISION = 5,
};

enum {
    /// The kinds of event whose `point` is a place in the world, and so moves with the origin.
    SWI_EVENTS_WITH_POINT = SW_EVENT_COLLISION_ENTER | SW_EVENT_COLLISION_STAY | SW_EVENT_HIT |
                            SW_EVENT_VETO | SW_EVENT_TRIGGER_ENTER
};

/// The bits of a record's `flags`. The lowest are those of its definition.
enum {
    SWI_PUBLIC_FLAGS = 0xFFF,
    SWI_ALIVE = 1 << 12,
    SWI_SENT = 1 << 13,     ///< The provider has an object under this id.
    SWI_OBSOLETE = 1 << 14, ///< That object must be destroyed, even if the slot is in use again.
    /// These describe the provider's object, so they stay in a slot when its record is destroyed.
    SWI_PROVIDER_FLAGS = SWI_SENT | SWI_OBSOLETE,

    SWI_BODY_KINEMATIC = 1 << 15,
    SWI_BODY_DYNAMIC = 1 << 16,
    SWI_BODY_ASLEEP = 1 << 17,
    SWI_BODY_REPORTED_ASLEEP = 1 << 18, ///< Its last sleep or wake event was a sleep.
    SWI_BODY_MASS_DIRTY = 1 << 19,      ///< `mass` must be computed again.
    SWI_BODY_DRIVEN = 1 << 20,      ///< The core, not the provider, says where this step leaves it.
    SWI_BODY_CHARACTER = 1 << 21,   ///< `role` is its index among the characters.
    SWI_BODY_TILEMAP = 1 << 22,     ///< `role` is its index among the tile maps.
    SWI_BODY_HAS_IGNORES = 1 << 23, ///< It passes through some other body.
    SWI_BODY_VISITED = 1 << 24,     ///< Set only while repeats are being removed from a list.
    SWI_BODY_ROUND = 1 << 25,       ///< It may turn at any rate; see world/spin.h.
    SWI_BODY_RESTLESS = 1 << 26,    ///< It is slow but accelerating, so it must not sleep.
    SWI_BODY_CONSTANT_FORCE = 1 << 27, ///< Its constant force or torque is not zero.
    /// It is asleep because the game said so, and perhaps in mid-air. See step/put_to_sleep.c.
    SWI_BODY_PUT_ASLEEP = 1 << 28,
    SWI_BODY_SLEEP_UNSENT = 1 << 29, ///< The next step has the provider put it to sleep.
    SWI_BODY_SLEEP_HELD = 1 << 30,   ///< Until then, only what sets it moving wakes it.

    SWI_PIECE_QUERIED = 1 << 15,   ///< Queries see it.
    SWI_PIECE_SIMULATED = 1 << 16, ///< The provider gets it, unless its shape is a trigger.
    // What the provider has yet to be told of it:
    SWI_PIECE_NEW_MATERIAL = 1 << 17,
    SWI_PIECE_REFILTER = 1 << 18,
    SWI_PIECE_REFILTER_NEARBY = 1 << 19, ///< The new filter matters to something near it.
    SWI_PIECE_PATCH = 1 << 20,           ///< An edit added it, and has woken what it changed.
};

_Static_assert(SWI_PUBLIC_FLAGS < SWI_ALIVE, "move the private flags above the public ones");

/// The part of a body that every step touches: one cache line.
typedef struct swi_motion {
    sw_pose pose;
    sw_vec2 velocity;
    float angular_velocity;
    uint32_t flags;
    sw_pose previous;    ///< At the start of step `moved_step`. Read it by swi_previous_pose().
    uint32_t moved_step; ///< The low bits of the last step that moved it.
    uint32_t generation;
    uint64_t user_data;
} swi_motion;

typedef struct swi_mass {
    float mass, inertia;
    sw_vec2 center;
} swi_mass;

/// The rest of a body.
typedef struct swi_body {
    uint32_t first_shape; ///< In a free slot: the next free one.
    uint32_t first_joint, first_pair, first_ignore;
    uint32_t push;  ///< The index of its force or target for the next step, or SWI_NONE.
    uint32_t role;  ///< See SWI_BODY_CHARACTER and SWI_BODY_TILEMAP.
    uint32_t dirty; ///< SW_FIELD_ and SWI_DIRTY_ bits: what the next step must act on.
    /// The angle as the game last set it, which may be any number of turns. It holds only while the
    /// body's rotation still equals `angle_rotation`.
    float angle;
    sw_rot angle_rotation;
    swi_mass mass; ///< Read it by swi_body_mass().
} swi_body;

/// The part of a body's definition that most bodies leave at its default, and so need no room for.
typedef struct swi_body_traits {
    float given_mass, given_inertia;
    sw_vec2 given_center;
    float gravity_scale;
    sw_vec2 gravity;
    float linear_damping, angular_damping;
    float sleep_speed;
    sw_vec2 constant_force;
    float constant_torque;
} swi_body_traits;

/// A range of the world's array of points.
typedef struct swi_range {
    uint32_t first, count;
} swi_range;

/// A tile kind is a shape of its map's body, of type SW_GEOMETRY_TILES. Its pieces are the built
/// outlines, which only the provider sees.
typedef struct swi_shape {
    sw_filter filter;
    uint64_t user_data;
    uint32_t flags;
    uint32_t body;
    int32_t group;
    uint32_t generation;
    uint32_t first_piece;
    swi_link link; ///< On its body. In a free slot, `next` is the next free one.
    sw_material material;
    float rolling_resistance;
    uint32_t friction_combine, restitution_combine;
    sw_vec2 one_way_up; ///< As given. Read it by swi_one_way_up().
    float trigger_interval;
    uint32_t type; ///< From here on, the sw_geometry as given.
    float radius;
    sw_vec2 a, b, offset;
    float rotation;
    sw_vec2 scale;
    swi_range points;
} swi_shape;

/// An sw_primitive, packed. A piece's id is the provider's shape id.
typedef struct swi_piece {
    uint32_t flags;
    uint32_t shape, body;
    swi_link link; ///< On its shape. In a free slot, `next` is the next free one.
    uint32_t kind;
    float radius;
    sw_vec2 a, b;     ///< A circle's centre; a box's min and max; ends; a plane's point and normal.
    swi_range points; ///< A polygon's points and then its normals; an edge's ghost vertices.
} swi_piece;

typedef struct swi_joint {
    swi_tie tie; ///< In a free slot, `next[0]` is the next free one.
    uint64_t user_data;
    uint32_t flags;
    uint32_t generation;
    uint32_t type;
    sw_vec2 anchor_a, anchor_b, axis, target;
    float reference_angle; ///< B's angle less A's, when the joint was created.
    float length, lower, upper, motor_speed, max_force, hertz, damping_ratio;
    float break_force, break_torque;
    float spring_target, stiffness;
    sw_vec2 motor_velocity;
    float max_torque;
    /// A hash of what the core last worked out for the provider, such as a motor's speed near a
    /// limit. It only saves sending the same again, so no result depends on it. 0 if not known.
    uint64_t sent_tuning;
} swi_joint;

#endif
