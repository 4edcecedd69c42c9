// What happened in a step: as an array, or through listeners.
#ifndef SWIVEL_EVENT_H
#define SWIVEL_EVENT_H

#include <swivel/base.h>

SW_BEGIN_DECLS

/// Each kind is a bit, so that listeners can take a set of them.
enum {
    SW_EVENT_COLLISION_ENTER = 1 << 0,
    SW_EVENT_COLLISION_STAY = 1 << 1,
    SW_EVENT_COLLISION_EXIT = 1 << 2,
    SW_EVENT_TRIGGER_ENTER = 1 << 3, ///< In trigger events A is the trigger.
    SW_EVENT_TRIGGER_STAY = 1 << 4,
    SW_EVENT_TRIGGER_EXIT = 1 << 5,
    SW_EVENT_HIT = 1 << 6,
    SW_EVENT_SLEEP = 1 << 7, ///< Only A, as for wake and out of bounds.
    SW_EVENT_WAKE = 1 << 8,
    SW_EVENT_JOINT_BROKEN = 1 << 9,
    SW_EVENT_OUT_OF_BOUNDS = 1 << 10,
    SW_EVENT_VETO = 1 << 11, ///< Two shapes met, and the pre-solve callback lets them pass.
    /// Every kind but the two stays.
    SW_EVENT_CHANGES = 0xFFF & ~(SW_EVENT_COLLISION_STAY | SW_EVENT_TRIGGER_STAY),
};

/// An event's `flags`; these are not kinds.
enum {
    SW_EVENT_HAS_CELL = 1 << 0, ///< One of the bodies is a tile map.
    SW_EVENT_SWAPPED = 1 << 1,  ///< A and B were exchanged, to show it from one body's side.
};

/// Fields that do not apply are zero. The handles of an exit may already be stale.
typedef struct sw_event {
    uint32_t kind;
    uint32_t flags;
    sw_body_id body_a, body_b;
    sw_shape_id shape_a, shape_b;
    sw_joint_id joint;
    uint64_t body_data_a, body_data_b, shape_data_a, shape_data_b, joint_data; ///< User data.
    /// The rest is for collision enter and stay, hit and veto. A trigger enter has the point and
    /// the normal. Exits and triggers have the cell.
    sw_vec2 point;
    sw_vec2 normal;            ///< From A to B.
    sw_vec2 relative_velocity; ///< B's less A's at the point; for enter and hit, before the impact.
    float depth;               ///< Negative across a gap.
    float impulse;             ///< Along the normal, over the whole step, in kg·units/s.
    float speed;               ///< Of approach, along the normal.
    sw_cell cell;
    /// For a trigger enter or a veto: how much of the step had passed, from 0 to 1.
    float fraction;
} sw_event;

/// The last step's sw_event list, unchanged until the next step. [reads]
SW_API sw_span sw_world_events(const sw_world *world);

/// May create, change and destroy bodies, shapes, joints and listeners, but not step, switch,
/// load, restore or destroy the world. Events that it causes come with the next step.
typedef void sw_listener_fn(void *context, sw_world *world, const sw_event *event);

typedef struct sw_listener_id {
    uint64_t bits;
} sw_listener_id;

/// Calls `listener` after each step for the events of `kinds`. Listening for a stay kind asks for
/// it. `out` may be NULL. [writes]
SW_API sw_result sw_world_listen(sw_world *world, uint32_t kinds, sw_listener_fn *listener,
                                 void *context, sw_listener_id *out);

/// The same for one body's events, seen from its side: it is B, so the normal points toward it.
/// The listener ends once the body is destroyed and its last exits are delivered. [writes]
SW_API sw_result sw_body_listen(sw_world *world, sw_body_id body, uint32_t kinds,
                                sw_listener_fn *listener, void *context, sw_listener_id *out);

/// [writes]
SW_API sw_result sw_listener_destroy(sw_world *world, sw_listener_id listener);

/// Fills `out` with an sw_event of kind SW_EVENT_COLLISION_STAY for each pair that the body is
/// touching, seen from its side. `*count` is the full number. [reads]
SW_API sw_result sw_body_list_contacts(const sw_world *world, sw_body_id body, sw_buffer out,
                                       uint32_t *count);

/// The same for the trigger overlaps that the last step left, as events of kind
/// SW_EVENT_TRIGGER_STAY: what is in the body's triggers, and the triggers that it is in. A is
/// always the trigger. [reads]
SW_API sw_result sw_body_list_overlaps(const sw_world *world, sw_body_id body, sw_buffer out,
                                       uint32_t *count);

/// Returns false to veto a contact before it is solved: the two shapes then pass through each other
/// until they have parted. `contact` has the pair, point, normal, speeds and cell, and A has
/// SW_SHAPE_PRE_SOLVE. Its kind is SW_EVENT_COLLISION_STAY if the pair is touching already, and
/// otherwise SW_EVENT_COLLISION_ENTER.
///
/// It runs on the stepping thread, and may not call the world. It may be asked about a meeting that
/// does not come about, so it should change nothing: act on SW_EVENT_VETO instead.
typedef bool sw_pre_solve_fn(void *context, const sw_event *contact);

/// NULL removes the callback. Needs SW_CAP_ONE_WAY. [writes]
SW_API sw_result sw_world_set_pre_solve(sw_world *world, sw_pre_solve_fn *callback, void *context);

SW_END_DECLS
#endif
