#include "world/locks.h"

#include "world/body.h"

static uint32_t find_lock(const sw_world *world, uint32_t body)
{
    SWI_EACH_JOINT (world, body, joint) {
        if (swi_joint_is_lock(swi_joint_at(world, joint))) {
            return joint;
        }
    }
    return SWI_NONE;
}

// Holds `center`, in the body's frame, to `place`, in the world.
static sw_joint_def lock_def(const sw_world *world, uint32_t body, sw_vec2 center, sw_vec2 place)
{
    uint32_t flags = swi_motion_at(world, body)->flags;
    sw_joint_def def = sw_joint_def_default(swi_lock_type(flags));
    def.axis = flags & SW_BODY_LOCK_X ? sw_v2(0, 1) : sw_v2(1, 0);
    def.anchor_a = swi_bounded_anchor(world, place);
    def.anchor_b = swi_bounded_anchor(world, center);
    return def;
}

sw_result swi_lock_reserve(sw_world *world, uint32_t flags)
{
    return flags & SWI_LOCK_FLAGS ? swi_joint_reserve(world) : SW_OK;
}

void swi_lock_remake(sw_world *world, uint32_t body)
{
    uint32_t lock = find_lock(world, body);
    if (lock != SWI_NONE) {
        swi_joint_remove(world, lock);
    }
    if (swi_motion_at(world, body)->flags & SWI_LOCK_FLAGS) {
        sw_vec2 center = swi_body_mass(world, body).center;
        sw_joint_def def =
            lock_def(world, body, center, swg_to_world(swi_body_pose(world, body), center));
        swi_joint_add(world, &def, (const uint32_t[]){SWI_NONE, body});
    }
}

// A lock gives a little under load. On an axis that the teleport leaves alone, as when a game sets
// only the angle, that must not become the body's new place.
void swi_lock_move(sw_world *world, uint32_t body, sw_pose pose)
{
    uint32_t id =
        swi_motion_at(world, body)->flags & SWI_LOCK_FLAGS ? find_lock(world, body) : SWI_NONE;
    if (id == SWI_NONE) {
        return;
    }
    const swi_joint *lock = swi_joint_at(world, id);
    sw_pose old = swi_body_pose(world, body);
    sw_vec2 given = swg_sub(swg_to_world(old, lock->anchor_b), lock->anchor_a);
    sw_vec2 place = swg_to_world(pose, lock->anchor_b);
    place.x -= pose.position.x == old.position.x ? given.x : 0;
    place.y -= pose.position.y == old.position.y ? given.y : 0;
    sw_joint_def def = lock_def(world, body, lock->anchor_b, place);
    swi_joint_change(world, id, &def);
}

// Both anchors move alike. Were the lock made where the body is, it would keep what it had given
// under load, a little more each time.
static void follow_center(sw_world *world, uint32_t id)
{
    const swi_joint *lock = swi_joint_at(world, id);
    uint32_t body = lock->tie.bodies[1];
    sw_vec2 center = swi_bounded_anchor(world, swi_body_update_mass(world, body)->center);
    if (!swg_equal(center, lock->anchor_b)) {
        sw_vec2 move =
            swg_rotate(swi_body_pose(world, body).rotation, swg_sub(center, lock->anchor_b));
        sw_joint_def def = lock_def(world, body, center, swg_add(lock->anchor_a, move));
        swi_joint_change(world, id, &def);
    }
}

// Locks are in the checksum, so they move only in a step, and not when a load or the taking of a
// native handle sends the changes. Those clear the bodies' marks, and leave SWI_DIRTY_UNLISTED.
void swi_update_locks(sw_world *world)
{
    if (world->joints.lock_count == 0 || world->owner.phase != SWI_STEPPING ||
        !swi_any_body_is_dirty(world, SW_FIELD_MASS | SWI_DIRTY_UNLISTED)) {
        return;
    }
    for (uint32_t id = 0; id < swi_joint_slot_count(world); id++) {
        const swi_joint *joint = swi_joint_at(world, id);
        if ((joint->flags & SWI_ALIVE) && swi_joint_is_lock(joint)) {
            follow_center(world, id);
        }
    }
}
