#include "world/settings.h"

#include "schema/fields.h"
#include "schema/tier.h"
#include "state/ops.h"
#include "world/call.h"

sw_result sw_world_get_settings(const sw_world *world, sw_settings *out)
{
    SWI_TRY(swi_check_world(world));
    return swi_write_struct("sw_settings", out, &world->settings, sizeof world->settings);
}

static sw_result set_settings(sw_world *world, const sw_settings *given)
{
    sw_settings settings = world->settings;
    SWI_TRY(swi_schema_accept(&swi_settings_schema, given, &settings));
    if (settings.units_per_meter != world->meter) {
        return sw_fail(SW_ERR_INVALID,
                       "units_per_meter is %g, but this world's is fixed at %g; start from "
                       "sw_world_get_settings()",
                       (double)settings.units_per_meter, (double)world->meter);
    }
    settings.up = swg_is_zero(settings.up) ? world->settings.up : settings.up;
    SWI_TRY(swi_check_settings(world, &settings));
    swi_set_settings(world, &settings);
    swi_writer *calls = swi_record(world, SWI_OP_SETTINGS);
    if (calls) {
        swi_schema_put(calls, &swi_settings_schema, &settings);
    }
    return SW_OK;
}

sw_result sw_world_set_settings(sw_world *world, const sw_settings *settings)
{
    SWI_RETURN_CALL(world, set_settings(world, settings));
}

static sw_result set_sources(sw_world *world, sw_span sources)
{
    SWI_TRY(swi_set_sources(world, sources));
    swi_writer *calls = swi_record(world, SWI_OP_SOURCES);
    if (calls) {
        swi_put_sources(calls, world);
    }
    return SW_OK;
}

sw_result sw_world_set_gravity_sources(sw_world *world, sw_span sources)
{
    SWI_RETURN_CALL(world, set_sources(world, sources));
}

sw_span sw_world_gravity_sources(const sw_world *world)
{
    return world ? SW_SPAN(world->sources.items, world->sources.count)
                 : sw_span_make(NULL, 0, sizeof(sw_gravity_source));
}

static sw_result set_detail(sw_world *world, const sw_detail *given)
{
    sw_detail def = sw_detail_default();
    SWI_TRY(swi_read_struct("sw_detail", given, &def, SWI_DETAIL_V1, sizeof def));
    SWI_TRY(swi_check_span("focuses", def.focuses, swi_focus_schema.first_size));
    SWI_TRY(swi_check_span("tiers", def.tiers, swi_tier_schema.first_size));
    if (def.focuses.count > SW_MAX_FOCUSES || def.tiers.count > SW_MAX_TIERS) {
        return sw_fail(SW_ERR_LIMIT, "there are %u focuses and %u tiers; use at most %d and %d",
                       def.focuses.count, def.tiers.count, SW_MAX_FOCUSES, SW_MAX_TIERS);
    }
    swi_detail detail = {.flags = def.flags,
                         .focus_count = def.focuses.count,
                         .tier_count = def.tiers.count,
                         .region = def.region};
    for (uint32_t i = 0; i < detail.focus_count; i++) {
        swi_schema_reset(&swi_focus_schema, SWI_IN_DEF, &detail.focuses[i], 1);
        swi_span_read(def.focuses, i, &detail.focuses[i], sizeof(sw_focus));
    }
    for (uint32_t i = 0; i < detail.tier_count; i++) {
        swi_schema_reset(&swi_tier_schema, SWI_IN_DEF, &detail.tiers[i], 1);
        swi_span_read(def.tiers, i, &detail.tiers[i], sizeof(sw_tier));
    }
    SWI_TRY(swi_set_detail(world, &detail));
    swi_writer *calls = swi_record(world, SWI_OP_DETAIL);
    if (calls) {
        swi_put_detail(calls, &detail);
    }
    return SW_OK;
}

sw_result sw_world_set_detail(sw_world *world, const sw_detail *detail)
{
    SWI_RETURN_CALL(world, set_detail(world, detail));
}

sw_result sw_world_get_detail(const sw_world *world, sw_detail *out)
{
    SWI_TRY(swi_check_world(world));
    sw_detail def = swi_detail_def(&world->detail);
    return swi_write_struct("sw_detail", out, &def, sizeof def);
}

static sw_result get_tier(const sw_world *world, sw_body_id id, uint32_t *out)
{
    uint32_t body;
    SWI_TRY(swi_check_pointer("out", out));
    SWI_TRY(swi_find_body(world, id, &body));
    swi_detail detail = world->detail;
    sw_vec2 point = swi_body_pose(world, body).position;
    float cosines[SW_MAX_TIERS];
    for (uint32_t i = 0; i < detail.tier_count; i++) {
        cosines[i] = swg_rot(detail.tiers[i].cone).c;
    }
    for (uint32_t i = 0; i < detail.focus_count; i++) {
        detail.focuses[i].direction = swg_normalize(detail.focuses[i].direction);
    }
    if ((detail.flags & SW_DETAIL_REGION) &&
        !swg_aabb_overlap(detail.region, (sw_aabb){point, point})) {
        *out = SW_MAX_TIERS;
    } else if (detail.tier_count == 0) {
        *out = 0;
    } else {
        *out = swi_tier_at(detail.tiers, cosines, detail.tier_count, detail.focuses,
                           detail.focus_count, point);
    }
    return SW_OK;
}

sw_result sw_body_get_tier(const sw_world *world, sw_body_id body, uint32_t *out)
{
    SWI_RETURN_CALL(world, get_tier(world, body, out));
}
