// Shifting the origin: the world's, and that of every component which holds a place in it.
#include "api/managed.h"
#include "schema/records.h"
#include "systems/physics.h"

#include <string.h>

static void shift_transform(const void *origin, void *value)
{
    sw_transform transform;
    memcpy(&transform, value, sizeof transform);
    transform.position = swg_sub(transform.position, *(const sw_vec2 *)origin);
    memcpy(value, &transform, sizeof transform);
}

static void shift_joint(const void *origin, void *value)
{
    sw_joint joint;
    memcpy(&joint, value, sizeof joint);
    if (joint.type == SW_JOINT_TARGET) {
        joint.target = swg_sub(joint.target, *(const sw_vec2 *)origin);
        memcpy(value, &joint, sizeof joint);
    }
}

// Only the game's watches are marked: to the import, and to the areas, nothing has moved.
static void shift_component(sw_ecs *ecs, sw_component component,
                            void (*shift)(const void *origin, void *value), sw_vec2 origin)
{
    uint64_t watches = ecs->game_watches & ecs->types.items[component].watches;
    SWI_EACH_BIT (&swi_column_of(ecs, component)->present, slot) {
        shift(&origin, swi_ecs_value(ecs, slot, component));
        swi_mark_watches(ecs, slot, watches);
    }
    swi_edit_deferred(ecs, component, shift, &origin);
}

static void shift_links(swi_physics *physics, sw_vec2 origin)
{
    SWI_EACH_BIT (&swi_column_of(physics->ecs, SWI_BODY_LINK)->present, slot) {
        shift_transform(&origin, &swi_link_of(physics, slot)->transform);
        swi_pending_move *move = swi_ecs_value(physics->ecs, slot, SWI_PENDING_MOVE);
        if (move) {
            move->measured = 0;
        }
    }
}

static void shift_events(sw_ecs *ecs, sw_component component, sw_vec2 origin)
{
    SWI_EACH_BIT (&swi_column_of(ecs, component)->present, slot) {
        const swi_list *list = swi_ecs_value(ecs, slot, component);
        sw_entity_event *events = (sw_entity_event *)list->values.items;
        for (uint32_t i = 0; i < list->values.count; i++) {
            if (events[i].kind & SWI_EVENTS_WITH_POINT) {
                events[i].point = swg_sub(events[i].point, origin);
            }
        }
    }
}

// An area or an activator without a transform stands at the origin, so it needs one to stay behind.
static sw_result add_missing_transforms(sw_ecs *ecs, sw_component component, bool only_reserves)
{
    SWI_EACH_BIT (&swi_column_of(ecs, component)->present, slot) {
        SWI_TRY(swi_reserve_value(ecs, slot, SW_TRANSFORM));
        if (!only_reserves) {
            swi_ecs_add(ecs, slot, SW_TRANSFORM);
        }
    }
    return SW_OK;
}

static sw_result shift(swi_physics *physics, sw_vec2 origin)
{
    sw_ecs *ecs = physics->ecs;
    SWI_TRY(add_missing_transforms(ecs, SW_TRIGGER_AREA, true));
    SWI_TRY(add_missing_transforms(ecs, SW_ACTIVATOR, true));
    SWI_TRY(swi_world_shift_managed(physics->world, origin));

    // Nothing fails from here on.
    SWI_TRY(add_missing_transforms(ecs, SW_TRIGGER_AREA, false));
    SWI_TRY(add_missing_transforms(ecs, SW_ACTIVATOR, false));
    shift_component(ecs, SW_TRANSFORM, shift_transform, origin);
    shift_component(ecs, SW_JOINT, shift_joint, origin);
    shift_links(physics, origin);
    shift_events(ecs, SWI_EVENTS, origin);
    shift_events(ecs, SW_CONTACTS, origin);
    physics->areas.is_current = false;
    return SW_OK;
}

sw_result sw_physics_shift_origin(sw_ecs *ecs, sw_vec2 origin)
{
    swi_physics *physics;
    SWI_TRY(swi_find_current(ecs, &physics));
    swi_float_mode mode = swi_float_mode_enter();
    swi_hide_interpolation(physics);
    sw_result result = shift(physics, origin);
    swi_show_interpolation(physics);
    swi_float_mode_leave(mode);
    return result;
}
