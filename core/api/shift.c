// Shifting the origin. Each module moves the positions that it holds.
#include "api/managed.h"
#include "state/contents.h"
#include "state/ops.h"
#include "world/call.h"
#include "world/joint.h"
#include "world/push.h"

static sw_result check_moved(const sw_world *world, const char *what, sw_vec2 place, sw_vec2 origin)
{
    float bounds = SWI_BOUNDS * world->meter;
    if (swg_is_within(swg_sub(place, origin), bounds)) {
        return SW_OK;
    }
    return sw_fail(
        SW_ERR_LIMIT,
        "%s at (%g, %g) would be more than %g from the new origin (%g, %g); destroy what "
        "is left behind, or move it first",
        what, (double)place.x, (double)place.y, (double)bounds, (double)origin.x, (double)origin.y);
}

static sw_result check_bodies(const sw_world *world, sw_vec2 origin)
{
    for (uint32_t body = 0; body < swi_body_slot_count(world); body++) {
        if (!swi_is_live_body(world, body)) {
            continue;
        }
        const swi_push *push = swi_push_of(world, body);
        SWI_TRY(check_moved(world, "a body", swi_body_pose(world, body).position, origin));
        SWI_TRY(
            check_moved(world, "a body that was", swi_previous_pose(world, body).position, origin));
        if (swi_push_has_target(push)) {
            SWI_TRY(check_moved(world, "a body that was", push->origin.position, origin));
            SWI_TRY(check_moved(world, "a body's target", push->target.position, origin));
        }
    }
    return SW_OK;
}

static sw_result check_shift(const sw_world *world, sw_vec2 origin)
{
    SWI_TRY(swi_check_position(world, "origin", origin));
    SWI_TRY(check_bodies(world, origin));
    for (uint32_t id = 0; id < swi_joint_slot_count(world); id++) {
        const swi_joint *joint = swi_joint_at(world, id);
        if ((joint->flags & SWI_ALIVE) && joint->type == SW_JOINT_TARGET) {
            SWI_TRY(check_moved(world, "a joint's target", joint->target, origin));
        }
    }
    for (uint32_t i = 0; i < world->sources.count; i++) {
        SWI_TRY(check_moved(world, "a gravity source", world->sources.items[i].position, origin));
    }
    for (uint32_t i = 0; i < world->detail.focus_count; i++) {
        SWI_TRY(check_moved(world, "a focus", world->detail.focuses[i].position, origin));
    }
    return SW_OK;
}

static sw_result shift(sw_world *world, sw_vec2 origin)
{
    SWI_TRY(check_shift(world, origin));
    swi_contents_shift(world, swg_neg(origin));
    swi_writer *calls = swi_record(world, SWI_OP_SHIFT_ORIGIN);
    if (calls) {
        swi_put_vec2(calls, origin);
    }
    return SW_OK;
}

sw_result swi_world_shift_managed(sw_world *world, sw_vec2 origin)
{
    SWI_TRY(swi_check_idle(world, "shift"));
    SWI_RETURN_IN_DEFAULT_MODE(shift(world, origin));
}

sw_result sw_world_shift_origin(sw_world *world, sw_vec2 origin)
{
    SWI_TRY(swi_check_unmanaged(world, "shift", "use sw_physics_shift_origin()"));
    return swi_world_shift_managed(world, origin);
}
