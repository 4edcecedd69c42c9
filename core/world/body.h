// Bodies: creating and changing them, their motion, and their mass.
#ifndef SWI_BODY_H
#define SWI_BODY_H

#include "world/dirty.h"

enum {
    /// With these, there is more to a new velocity than storing it.
    SWI_HINDERED_FLAGS = SW_BODY_LOCK_X | SW_BODY_LOCK_Y | SWI_BODY_ASLEEP | SWI_BODY_SLEEP_HELD
};

static inline uint32_t swi_body_type(const sw_world *world, uint32_t body)
{
    if (swi_is_dynamic(world, body)) {
        return SW_BODY_DYNAMIC;
    }
    return swi_is_static(world, body) ? SW_BODY_STATIC : SW_BODY_KINEMATIC;
}

/// A dynamic body that is not asleep, or a kinematic one that moves.
static inline bool swi_is_awake(const sw_world *world, uint32_t body)
{
    const swi_motion *motion = swi_motion_at(world, body);
    if (motion->flags & (SWI_BODY_ASLEEP | SW_BODY_DISABLED)) {
        return false;
    }
    return (motion->flags & SWI_BODY_DYNAMIC) || !swg_is_zero(motion->velocity) ||
           motion->angular_velocity != 0;
}

/// A move or a velocity of the body's centre of mass, without the parts that are locked.
static inline sw_vec2 swi_unlocked_part(const sw_world *world, uint32_t body, sw_vec2 motion)
{
    uint32_t flags = swi_motion_at(world, body)->flags;
    return sw_v2(flags & SW_BODY_LOCK_X ? 0 : motion.x, flags & SW_BODY_LOCK_Y ? 0 : motion.y);
}

/// Whether it is in the moved list of the last step, or of the one being finished.
static inline bool swi_has_moved(const sw_world *world, uint32_t body)
{
    return swi_motion_at(world, body)->moved_step == (uint32_t)world->step;
}

/// Its pose at the start of that step. A teleport since then makes it the present pose.
static inline sw_pose swi_previous_pose(const sw_world *world, uint32_t body)
{
    const swi_motion *motion = swi_motion_at(world, body);
    return swi_has_moved(world, body) ? motion->previous : motion->pose;
}

/// For the calls that a game makes on every body in every tick. It gives the motion of a dynamic
/// body that has none of the `unusual` flags, if the call is in order and the handle is the world's
/// own. Otherwise it gives NULL, and the call takes its general path, which also finds any error.
static inline const swi_motion *swi_usual_body(const sw_world *world, sw_body_id id,
                                               uint32_t unusual)
{
    const uint32_t body = swi_handle_index(id.bits), wanted = SWI_ALIVE | SWI_BODY_DYNAMIC;
    if (!world || world->owner.phase == SWI_STEPPING || body >= swi_body_slot_count(world)) {
        return NULL;
    }
    const swi_motion *motion = swi_motion_at(world, body);
    return swi_body_id(world, body).bits == id.bits &&
                   (motion->flags & (wanted | unusual)) == wanted
               ? motion
               : NULL;
}

// ---- body.c ----

sw_result swi_check_body_def(const sw_world *world, const sw_body_def *def);
sw_result swi_check_position(const sw_world *world, const char *name, sw_vec2 position);
sw_result swi_check_pose(const sw_world *world, sw_vec2 position, float angle);

/// `def` is checked.
sw_result swi_body_add(sw_world *world, const sw_body_def *def, uint32_t *out);

/// Its shapes, joints, pairs and ignores are gone already.
void swi_body_remove(sw_world *world, uint32_t body);

sw_body_def swi_body_def(const sw_world *world, uint32_t body);

/// Makes the room that a body with this definition needs beyond its slot.
sw_result swi_body_reserve(sw_world *world, const sw_body_def *def);

/// Stores all of a checked `def`, for which there is room, but its pose and velocity.
void swi_body_change(sw_world *world, uint32_t body, const sw_body_def *def);

void swi_body_teleport(sw_world *world, uint32_t body, sw_vec2 position, float angle);

/// Has the provider destroy the body with its pieces and joints, and create them again.
void swi_body_recreate(sw_world *world, uint32_t body);

/// Makes the body a character or a tile map, as `flag` says, with that `index` in its module's
/// table. A `flag` of 0 makes it a plain body.
void swi_body_set_role(sw_world *world, uint32_t body, uint32_t flag, uint32_t index);

// ---- motion.c ----

float swi_body_angle(const sw_world *world, uint32_t body);

/// Stores the pose for queries. It tells the provider nothing.
void swi_body_set_pose(sw_world *world, uint32_t body, sw_pose pose, float angle);

/// Within a step: moves a dynamic body from where the provider left it, and tells the provider.
/// Returns false, and does nothing, if it is there already or that is out of bounds.
bool swi_body_correct_pose(sw_world *world, uint32_t body, sw_pose pose);

/// Stores it as given, for the provider too, and wakes the body. Unlike swi_body_set_velocity(), it
/// leaves a target in force.
void swi_body_store_velocity(sw_world *world, uint32_t body, sw_vec2 velocity, float angular);

/// The same for a new linear velocity of a dynamic body that has no SWI_HINDERED_FLAGS.
static inline void swi_body_steer(sw_world *world, uint32_t body, sw_vec2 velocity)
{
    assert(swi_is_dynamic(world, body) &&
           !(swi_motion_at(world, body)->flags & SWI_HINDERED_FLAGS));
    world->tables.motions.items[body].velocity = velocity;
    swi_dirty_body(world, body, SW_FIELD_VELOCITY | SW_FIELD_WAKE);
}

/// Does nothing to a body that is not asleep, or to SWI_NONE. Nor does it wake one that was put to
/// sleep since the last step, so that the game can go on to give that its shapes and neighbours.
void swi_body_wake(sw_world *world, uint32_t body);
void swi_wake_all(sw_world *world);

/// Has the provider put a sleeper back to sleep, should the next changes wake it there. Does
/// nothing if it is awake, or the provider cannot. swi_body_wake() undoes it.
void swi_body_keep_asleep(sw_world *world, uint32_t body);

/// Wakes a body that was put to sleep since the last step.
void swi_body_cancel_sleep(sw_world *world, uint32_t body);

/// Once a load is over: those that were put to sleep before the last step wake as any sleeper does.
void swi_release_loaded_sleepers(sw_world *world);

/// Stores what the provider reported of a dynamic body's sleep. Returns whether an event is due.
bool swi_body_report_sleep(sw_world *world, uint32_t body, bool asleep);

/// Has the provider keep the body awake, or no longer. Does nothing to a free slot.
void swi_body_set_restless(sw_world *world, uint32_t body, bool restless);

/// Makes `world->awake` hold each dynamic body that is awake now, once.
void swi_refresh_awake(sw_world *world);

/// Adds the body to `world->moved`, which has room.
void swi_list_as_moved(sw_world *world, uint32_t body);

/// Brings `world->moved` up to date with the poses and velocities that the core has corrected.
void swi_refresh_moved(sw_world *world);

/// Every body's motion, for the loop that stores the provider's results. It is the step's hottest,
/// so it writes poses and velocities itself.
static inline swi_motion *swi_motions_to_update(sw_world *world)
{
    return world->tables.motions.items;
}

// ---- mass.c ----

/// Zero unless the body is dynamic.
swi_mass swi_body_mass(const sw_world *world, uint32_t body);

/// The same, and keeps the result.
const swi_mass *swi_body_update_mass(sw_world *world, uint32_t body);

/// The velocity of the body's material at a point in world space.
sw_vec2 swi_point_velocity(const sw_world *world, uint32_t body, sw_vec2 point);

#endif
