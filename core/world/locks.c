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

static sw_joint_def lock_def(const sw_world *world, uint32_t body, sw_vec2 center)
{
    uint32_t flags = swi_motion_at(world, body)->flags;
    sw_joint_def def = sw_joint_def_default(swi_lock_type(flags));
    def.axis = flags & SW_BODY_LOCK_X ? sw_v2(0, 1) : sw_v2(1, 0);
    def.anchor_b = center;
    def.anchor_a = swg_to_world(swi_body_pose(world, body), center);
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
        sw_joint_def def = lock_def(world, body, swi_body_mass(world, body).center);
        swi_joint_add(world, &def, (const uint32_t[]){SWI_NONE, body});
    }
}

static void move_lock(sw_world *world, uint32_t lock, uint32_t body, sw_vec2 center)
{
    sw_joint_def def = lock_def(world, body, center);
    swi_joint_change(world, lock, &def);
}

void swi_lock_here(sw_world *world, uint32_t body)
{
    uint32_t lock =
        swi_motion_at(world, body)->flags & SWI_LOCK_FLAGS ? find_lock(world, body) : SWI_NONE;
    if (lock != SWI_NONE) {
        move_lock(world, lock, body, swi_joint_at(world, lock)->anchor_b);
    }
}

void swi_update_locks(sw_world *world)
{
    const swi_ids *bodies = swi_dirty_ids(world, SWI_BODIES_TO_SEND);
    for (uint32_t i = 0; world->joints.lock_count > 0 && i < bodies->count; i++) {
        uint32_t body = bodies->items[i];
        bool may_differ = (swi_motion_at(world, body)->flags & SWI_LOCK_FLAGS) &&
                          (swi_body_at(world, body)->dirty & SW_FIELD_MASS);
        uint32_t lock = may_differ ? find_lock(world, body) : SWI_NONE;
        if (lock != SWI_NONE) {
            sw_vec2 center = swi_body_update_mass(world, body)->center;
            if (!swg_equal(center, swi_joint_at(world, lock)->anchor_b)) {
                move_lock(world, lock, body, center);
            }
        }
    }
}
