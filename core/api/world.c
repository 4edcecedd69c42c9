#include "api/listeners.h"
#include "api/managed.h"
#include "contact/pairs.h"
#include "query/nearby.h"
#include "schema/fields.h"
#include "state/contents.h"
#include "state/ops.h"
#include "state/recorder.h"
#include "step/host.h"
#include "step/step.h"
#include "world/call.h"
#include "world/settings.h"

#include <stdlib.h>
#include <string.h>

enum {
    TAG_COUNT = (1 << (64 - SWI_TAG_SHIFT)) - 1 ///< A tag of 0 marks a portable handle.
};

static void free_world(sw_world *world)
{
    const sw_allocator heap = world->owner.heap;
    if (swi_recorder_stop(world) != SW_OK) {
        swi_log(world, SW_LOG_WARNING, "%s", sw_last_error());
    }
    swi_backend_close(world);
    swi_spare_free(world);
    swi_listeners_free(world);
    swi_host_free(world);
    swi_contents_free(world);
    swi_release(&heap, world, sizeof *world);
}

static sw_result set_up(sw_world *world, const sw_world_def *def)
{
    sw_settings settings = sw_settings_default(100);
    if (def->settings) {
        SWI_TRY(swi_schema_accept(&swi_settings_schema, def->settings, &settings));
        // Again, so that a setting that is newer than the caller gets its default at that scale.
        settings = sw_settings_default(settings.units_per_meter);
        SWI_TRY(swi_schema_accept(&swi_settings_schema, def->settings, &settings));
    }
    SWI_TRY(swi_plugin_choose(def->provider, &world->owner.provider));
    SWI_TRY(swi_require(world, def->required, "what this world requires"));
    SWI_TRY(swi_check_settings(world, &settings));
    swi_settings_init(world, &settings);
    SWI_TRY(swi_host_create(world, def));
    SWI_TRY(swi_backend_open(world));

    uint32_t serial = swi_next_world_serial();
    world->owner.tag = (uint64_t)(serial % TAG_COUNT + 1) << SWI_TAG_SHIFT;
    world->owner.tables_grew = swi_index_reserve;
    return swi_recorder_start_from_environment(world, serial);
}

sw_result sw_world_create(const sw_world_def *given, sw_world **out)
{
    sw_world_def def = sw_world_def_default();
    SWI_TRY(swi_check_pointer("out", out));
    *out = NULL;
    def.lenient = 1; // It stays so for a caller that may be older than this member.
    if (given) {
        SWI_TRY(swi_read_struct("sw_world_def", given, &def, SWI_WORLD_DEF_V1, sizeof def));
    }
    const sw_allocator heap = def.allocator ? *def.allocator : swi_default_allocator();
    if (!heap.allocate || !heap.release) {
        return sw_fail(SW_ERR_INVALID, "the allocator lacks allocate or release; give both");
    }
    sw_world *world = swi_allocate(&heap, sizeof *world);
    if (!world) {
        return SW_ERR_MEMORY;
    }
    const char *validate = getenv("SWIVEL_VALIDATE");
    world->owner.heap = heap;
    world->owner.lenient = def.lenient != 0;
    world->owner.validates = validate && validate[0] && strcmp(validate, "0") != 0;
    swi_contents_reset(world);

    swi_float_mode mode = swi_float_mode_enter();
    sw_result result = set_up(world, &def);
    if (result == SW_OK) {
        *out = world;
    } else {
        free_world(world);
    }
    swi_float_mode_leave(mode);
    return result;
}

sw_result sw_world_destroy(sw_world *world)
{
    if (world) {
        SWI_TRY(swi_check_unmanaged(world, "destroy", "destroy the ECS"));
        swi_float_mode mode = swi_float_mode_enter();
        free_world(world);
        swi_float_mode_leave(mode);
    }
    return SW_OK;
}

sw_result sw_world_reserve(sw_world *world, uint32_t bodies, uint32_t shapes, uint32_t joints)
{
    SWI_TRY(swi_check_world(world));
    if (bodies > SWI_MAX_IDS || shapes > SWI_MAX_IDS || joints > SWI_MAX_IDS) {
        return sw_fail(
            SW_ERR_LIMIT,
            "that is %u bodies, %u shapes and %u joints; a world holds at most %u of each", bodies,
            shapes, joints, SWI_MAX_IDS);
    }
    return swi_reserve_tables(world, bodies, shapes, joints);
}

void swi_world_set_managed(sw_world *world, bool managed)
{
    world->owner.managed = managed;
}

void swi_world_preview_target(sw_world *world, sw_body_id id, bool at_target)
{
    uint32_t body = swi_body_index(world, id);
    if (body != SWI_NONE) {
        swi_body_preview_target(world, body, at_target);
    }
}

static sw_result advance(sw_world *world, float dt, bool *stepped)
{
    if (dt == 0) {
        return SW_OK;
    }
    if (!(dt >= SWI_MIN_DT && dt <= SWI_MAX_DT)) {
        return sw_fail(SW_ERR_INVALID, "dt is %g; it must be 0, or from 1e-06 to 1 second",
                       (double)dt);
    }
    swi_contents_assert_valid(world, "before a step");
    sw_result result = swi_step(world, dt, stepped);
    swi_contents_assert_valid(world, "after a step");
    if (*stepped) {
        swi_recorder_note_step(world, dt);
    }
    return result;
}

sw_result swi_world_step_managed(sw_world *world, float dt)
{
    SWI_TRY(swi_check_idle(world, "step"));
    bool stepped = false;
    swi_float_mode mode = world->owner.host->caller_mode = swi_float_mode_enter();
    sw_result result = advance(world, dt, &stepped);
    swi_float_mode_leave(mode);
    if (stepped) {
        swi_listeners_deliver(world);
    }
    return result;
}

sw_result sw_world_step(sw_world *world, float dt)
{
    SWI_TRY(swi_check_unmanaged(world, "step", "its physics system steps it once in each tick"));
    return swi_world_step_managed(world, dt);
}

sw_span sw_world_moved_bodies(const sw_world *world)
{
    return world ? SW_SPAN(world->moved.items, world->moved.count)
                 : sw_span_make(NULL, 0, sizeof(sw_moved_body));
}

sw_span sw_world_events(const sw_world *world)
{
    return world ? SW_SPAN(world->events.items, world->events.count)
                 : sw_span_make(NULL, 0, sizeof(sw_event));
}

const char *sw_world_provider(const sw_world *world)
{
    return world ? swi_provider_name(world) : NULL;
}

static sw_result get_profile(const sw_world *world, sw_profile *out, size_t out_size)
{
    const swi_plugin *plugin = world->owner.provider.plugin;
    sw_profile profile = {
        .broad_phase_ms = -1, .narrow_phase_ms = -1, .solve_ms = -1, .continuous_ms = -1};
    if (plugin->profile.read_profile) {
        plugin->profile.read_profile(world->owner.backend, &profile);
    }
    profile.steps = world->step;
    profile.provider_ms = world->owner.profile.provider_ms;
    profile.sync_ms = world->owner.profile.sync_ms;
    profile.events_ms = world->owner.profile.events_ms;
    profile.step_ms = profile.provider_ms + profile.sync_ms + profile.events_ms;
    profile.bodies = swi_body_count(world);
    profile.awake = world->awake.count;
    profile.shapes = swi_shape_count(world);
    profile.joints = swi_joint_count(world);
    profile.contacts = swi_touching_pair_count(world);
    profile.cell_size *= world->meter;
    return swi_write_sized(out, out_size, &profile, sizeof profile);
}

sw_result sw_world_get_profile(const sw_world *world, sw_profile *out, size_t out_size)
{
    SWI_RETURN_CALL(world, get_profile(world, out, out_size));
}
