// Installing physics in an ECS: its world, its systems, and its part in snapshots.
#include "api/managed.h"
#include "systems/physics.h"

#include <swivel/state.h>

// ---- The systems ----

static sw_result set_ready(void *context, sw_ecs *ecs)
{
    (void)context;
    return sw_ecs_set(ecs, SW_SINGLETON, SW_PHYSICS_READY, NULL, 0);
}

static sw_result pick_up(void *context, sw_ecs *ecs)
{
    (void)ecs;
    swi_physics *physics = context;
    swi_hide_interpolation(physics);
    physics->showing = false;
    return swi_import(physics);
}

static uint64_t steps_taken(const sw_world *world)
{
    sw_profile profile = {0};
    sw_world_get_profile(world, &profile, sizeof profile);
    return profile.steps;
}

static sw_result step(void *context, sw_ecs *ecs)
{
    // A step can fail after it has moved the bodies. The tick that resumes must not take another.
    swi_physics *physics = context;
    if (physics->failed_late) {
        physics->failed_late = false;
        return SW_OK;
    }
    // What was written since the import belongs to this step too.
    SWI_TRY(swi_import_for_step(physics, ecs));

    uint64_t before = steps_taken(physics->world);
    physics->stepping = physics->unexported = true;
    sw_result result = swi_world_step_managed(physics->world, swi_time(ecs)->step);
    physics->stepping = false;
    if (result != SW_OK) {
        physics->failed_late = steps_taken(physics->world) != before;
        physics->unexported &= physics->failed_late;
    }
    return result;
}

static sw_result interpolate(void *context, sw_ecs *ecs)
{
    swi_physics *physics = context;
    SWI_TRY(pick_up(physics, ecs));
    uint32_t wanted = swi_column_of(ecs, SW_INTERPOLATION)->present.count;
    SWI_TRY(SWI_RESERVE(&ecs->heap, physics->shown, wanted));
    physics->showing = wanted > 0;
    physics->alpha = swi_time(ecs)->alpha;
    swi_show_interpolation(physics);
    return SW_OK;
}

static sw_result debug_draw(void *context, sw_ecs *ecs)
{
    swi_physics *physics = context;
    sw_debug_draw draw = physics->draw;
    if (!draw.draw) {
        return SW_OK;
    }
    SWI_TRY(swi_import(physics));
    SWI_TRY(sw_world_draw(physics->world, &draw));
    if (draw.parts & SW_DRAW_AREAS) {
        swi_draw_areas(ecs, &draw);
    }
    return SW_OK;
}

static sw_result add_systems(swi_physics *physics)
{
    const struct {
        const char *name;
        sw_system_fn *run;
        uint32_t phase;
        int32_t preference;
    } systems[] = {
        {SW_SYSTEM_READY, set_ready, SW_PHASE_INITIALIZE, SWI_EARLY},
        {SW_SYSTEM_PICK_UP, pick_up, SW_PHASE_BEFORE_UPDATE, SWI_EARLY},
        {SW_SYSTEM_IMPORT, swi_import_for_step, SW_PHASE_PRE_PHYSICS, SWI_LATE},
        {SW_SYSTEM_STEP, step, SW_PHASE_PHYSICS, SWI_LATE},
        {SW_SYSTEM_EXPORT, swi_export, SW_PHASE_POST_PHYSICS, SWI_EARLY},
        {SW_SYSTEM_INTERPOLATE, interpolate, SW_PHASE_FRAME, SWI_EARLY},
        {SW_SYSTEM_DEBUG_DRAW, debug_draw, SW_PHASE_RENDER, SWI_LATE},
    };
    for (size_t i = 0; i < SWI_LENGTH(systems); i++) {
        sw_system_def def =
            sw_system_def_default(systems[i].name, systems[i].phase, systems[i].run, physics);
        SWI_TRY(swi_add_system(physics->ecs, &def, systems[i].preference));
    }
    return SW_OK;
}

// ---- The extension ----

static sw_result release(void *context, uint32_t slot)
{
    SWI_TRY(swi_release_joint(context, slot));
    return swi_release_body(context, slot);
}

static uint64_t checksum(void *context)
{
    return sw_world_checksum(((swi_physics *)context)->world);
}

static sw_result snapshot(void *context, void *buffer, size_t capacity, size_t *size)
{
    return sw_world_snapshot(((swi_physics *)context)->world, buffer, capacity, size);
}

static sw_result restore(void *context, const void *bytes, size_t size)
{
    swi_physics *physics = context;
    swi_world_set_managed(physics->world, false);
    sw_result result = sw_world_restore(physics->world, bytes, size);
    swi_world_set_managed(physics->world, true);
    if (result == SW_OK) {
        physics->failed_late = physics->unexported = physics->showing = false;
        physics->shown.count = 0;
        physics->areas.is_current = false;
    }
    return result;
}

static void destroy(void *context)
{
    swi_physics *physics = context;
    const sw_allocator *heap = &physics->ecs->heap;
    if (physics->world) {
        swi_world_set_managed(physics->world, false);
        sw_world_destroy(physics->world);
    }
    SWI_FREE(heap, physics->shown);
    SWI_FREE(heap, physics->ignored);
    SWI_FREE(heap, physics->previewed);
    SWI_FREE(heap, physics->contacts);
    SWI_FREE(heap, physics->reached);
    swi_forest_free(heap, &physics->areas.forest);
    SWI_FREE(heap, physics->areas.slots);
    swi_map_free(heap, &physics->areas.places);
    SWI_FREE(heap, physics->near_areas);
    SWI_FREE(heap, physics->visits);
    SWI_FREE(heap, physics->inside);
    swi_release(heap, physics, sizeof *physics);
}

static const swi_extension extension = {
    // Importing at the end of each tick leaves nothing for a frame to import. Results then do not
    // depend on how many frames come between two ticks.
    .end_tick = sw_physics_import,
    .release = release,
    .hide_interpolation = swi_hide_interpolation,
    .show_interpolation = swi_show_interpolation,
    .checksum = checksum,
    .snapshot = snapshot,
    .restore = restore,
    .destroy = destroy,
};

// ---- The public calls ----

static sw_result set_up(swi_physics *physics, const sw_world_def *given)
{
    sw_world_def def = sw_world_def_default();
    def.lenient = 1; // It stays so for a caller that may be older than this member.
    if (given) {
        SWI_TRY(swi_read_struct("sw_world_def", given, &def, SWI_WORLD_DEF_V1, sizeof def));
    }
    if (!def.allocator) {
        def.allocator = &physics->ecs->heap;
    }
    SWI_TRY(swi_define_physics(physics->ecs));
    SWI_TRY(add_systems(physics));
    SWI_TRY(sw_world_create(&def, &physics->world));
    swi_world_set_managed(physics->world, true);
    return SW_OK;
}

sw_result sw_physics_install(sw_ecs *ecs, const sw_world_def *def)
{
    SWI_TRY(swi_check_not_in_callback(ecs, "install physics"));
    if (ecs->extension) {
        return sw_fail(SW_ERR_STATE, "physics is installed in this ECS already; to change the "
                                     "provider, call sw_physics_switch()");
    }
    swi_physics *physics = swi_allocate(&ecs->heap, sizeof *physics);
    if (!physics) {
        return SW_ERR_MEMORY;
    }
    physics->ecs = ecs;
    physics->first_watch = ecs->watch_count;
    uint32_t system_count = ecs->registry.systems.count;

    sw_result result = set_up(physics, def);
    if (result != SW_OK) {
        swi_drop_systems(ecs, system_count);
        swi_ecs_unwatch(ecs, physics->first_watch);
        swi_undefine_physics(ecs);
        destroy(physics);
        return result;
    }
    ecs->extension = &extension;
    ecs->extension_context = physics;
    return SW_OK;
}

sw_result sw_physics_switch(sw_ecs *ecs, const char *provider)
{
    swi_physics *physics;
    SWI_TRY(swi_find_current(ecs, &physics));
    return sw_world_switch(physics->world, provider);
}

sw_result sw_physics_set_debug_draw(sw_ecs *ecs, const sw_debug_draw *given)
{
    swi_physics *physics;
    SWI_TRY(swi_find_physics(ecs, &physics));
    sw_debug_draw draw = sw_debug_draw_default(NULL, NULL);
    if (given) {
        SWI_TRY(swi_read_struct("sw_debug_draw", given, &draw, SWI_DEBUG_DRAW_V1, sizeof draw));
        SWI_TRY(swi_check_flags("parts", draw.parts, SW_DRAW_ALL));
        if (!draw.draw) {
            return sw_fail(SW_ERR_INVALID, "draw is NULL; give a function, or pass NULL to stop");
        }
    }
    physics->draw = draw;
    return SW_OK;
}
