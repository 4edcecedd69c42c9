#include "step/removal.h"

#include "character/character.h"
#include "contact/pairs.h"
#include "contact/refilter.h"
#include "query/nearby.h"
#include "tilemap/tilemap.h"
#include "trigger/trigger.h"
#include "world/body.h"
#include "world/joint.h"
#include "world/rules.h"
#include "world/shape.h"

sw_result swi_reserve_exits(sw_world *world, uint32_t body)
{
    size_t exits = (size_t)swi_pairs_count(world, body) + swi_triggers_exit_count(world, body);
    return SWI_RESERVE_MORE(SWI_HEAP(world), world->early_events, exits);
}

sw_result swi_withdraw_body(sw_world *world, uint32_t body)
{
    SWI_TRY(swi_reserve_exits(world, body));
    swi_pairs_forget(world, body, SWI_NONE);
    swi_triggers_forget(world, body, SWI_NONE);
    return SW_OK;
}

void swi_withdraw_shape(sw_world *world, uint32_t shape)
{
    uint32_t body = world->shapes.items[shape].body;
    swi_pairs_forget(world, body, shape);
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
    swi_rules_forget_shape(world, shape);
    swi_shape_remove(world, shape);
}

sw_result swi_destroy_body(sw_world *world, uint32_t body)
{
    uint32_t joint_count;
    SWI_TRY(swi_reserve_exits(world, body));
    SWI_TRY(sort_joints(world, body, &joint_count));
    for (uint32_t i = 0; i < joint_count; i++) {
        swi_joint_remove(world, (uint32_t)((const uint64_t *)world->scratch.items)[i]);
    }
    swi_pairs_forget(world, body, SWI_NONE);
    swi_triggers_forget(world, body, SWI_NONE);
    if (world->motions.items[body].flags & SWI_BODY_CHARACTER) {
        swi_character_forget(world, body);
    }
    if (world->motions.items[body].flags & SWI_BODY_TILEMAP) {
        swi_tilemap_forget(world, body);
    }
    while (world->bodies.items[body].first_shape != SWI_NONE) {
        remove_shape(world, world->bodies.items[body].first_shape);
    }
    swi_rules_forget_body(world, body);
    swi_body_remove(world, body);
    return SW_OK;
}

sw_result swi_destroy_shape(sw_world *world, uint32_t shape)
{
    SWI_TRY(swi_reserve_exits(world, world->shapes.items[shape].body));
    swi_withdraw_shape(world, shape);
    remove_shape(world, shape);
    return SW_OK;
}

void swi_destroy_joint(sw_world *world, uint32_t joint)
{
    uint32_t a = world->joints.items[joint].tie.bodies[0],
             b = world->joints.items[joint].tie.bodies[1];
    uint32_t old = swi_ignore_state(world, a, b);
    swi_joint_remove(world, joint);
    swi_refilter_bodies(world, a, b, old);
}

void swi_free_contents(sw_world *world)
{
    swi_characters_free(world);
    swi_triggers_free(world);
    swi_tilemaps_free(world);
    swi_pairs_free(world);
    swi_index_free(world);
    swi_world_free(world);
}
