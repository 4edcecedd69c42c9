#include "step/removal.h"

#include "character/character.h"
#include "contact/drops.h"
#include "contact/pairs.h"
#include "contact/refilter.h"
#include "force/zones.h"
#include "tilemap/tilemap.h"
#include "trigger/trigger.h"
#include "world/body.h"
#include "world/ignores.h"
#include "world/joint.h"
#include "world/shape.h"

static sw_result reserve_body_exits(sw_world *world, uint32_t body)
{
    size_t exits = (size_t)swi_pairs_count(world, body) + swi_triggers_exit_count(world, body);
    return SWI_RESERVE_MORE(SWI_HEAP(world), world->pending_exits, exits);
}

sw_result swi_withdraw_body(sw_world *world, uint32_t body)
{
    SWI_TRY(reserve_body_exits(world, body));
    swi_pairs_forget_body(world, body);
    swi_triggers_forget(world, body, SWI_NONE);
    return SW_OK;
}

sw_result swi_reserve_exits(sw_world *world, uint32_t body)
{
    uint32_t of_pairs, of_triggers;
    SWI_TRY(swi_pairs_prepare_to_forget(world, body, &of_pairs));
    SWI_TRY(swi_triggers_prepare_to_forget(world, body, &of_triggers));
    return SWI_RESERVE_MORE(SWI_HEAP(world), world->pending_exits, (size_t)of_pairs + of_triggers);
}

void swi_withdraw_shape(sw_world *world, uint32_t shape)
{
    uint32_t body = swi_shape_at(world, shape)->body;
    swi_pairs_forget_shape(world, shape);
    swi_triggers_forget(world, body, shape);
}

// Leaves the body's joints in the scratch space by id: their list's order does not survive a save,
// and the order of freeing decides later handles.
static sw_result sort_joints(sw_world *world, uint32_t body, uint32_t *count)
{
    *count = 0;
    SWI_EACH_JOINT (world, body, joint) {
        ++*count;
    }
    if (*count == 0) {
        return SW_OK;
    }
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch, 2 * sizeof(uint64_t) * *count));
    uint64_t *ids = (uint64_t *)world->scratch.items, *next = ids;
    SWI_EACH_JOINT (world, body, joint) {
        *next++ = joint;
    }
    swi_sort_keys(ids, ids + *count, *count);
    return SW_OK;
}

static void remove_shape(sw_world *world, uint32_t shape)
{
    swi_drops_forget(world, SWI_NONE, shape);
    swi_shape_remove(world, shape);
}

sw_result swi_destroy_body(sw_world *world, uint32_t body)
{
    uint32_t joint_count;
    SWI_TRY(reserve_body_exits(world, body));
    SWI_TRY(sort_joints(world, body, &joint_count));
    for (uint32_t i = 0; i < joint_count; i++) {
        swi_joint_remove(world, (uint32_t)((const uint64_t *)world->scratch.items)[i]);
    }
    swi_pairs_forget_body(world, body);
    swi_triggers_forget(world, body, SWI_NONE);
    if (swi_is_character(world, body)) {
        swi_character_forget(world, body);
    }
    swi_zone_forget(world, body);
    if (swi_is_tilemap(world, body)) {
        swi_tilemap_forget(world, body);
    }
    while (swi_body_at(world, body)->first_shape != SWI_NONE) {
        remove_shape(world, swi_body_at(world, body)->first_shape);
    }
    swi_ignores_forget(world, body);
    swi_drops_forget(world, body, SWI_NONE);
    swi_body_remove(world, body);
    return SW_OK;
}

sw_result swi_destroy_shape(sw_world *world, uint32_t shape)
{
    SWI_TRY(swi_reserve_exits(world, swi_shape_at(world, shape)->body));
    swi_withdraw_shape(world, shape);
    remove_shape(world, shape);
    return SW_OK;
}

void swi_destroy_joint(sw_world *world, uint32_t joint)
{
    uint32_t a = swi_joint_at(world, joint)->tie.bodies[0],
             b = swi_joint_at(world, joint)->tie.bodies[1];
    uint32_t old = swi_ignore_state(world, a, b);
    swi_joint_remove(world, joint);
    swi_refilter_bodies(world, a, b, old);
}
