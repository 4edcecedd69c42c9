#include "world/settings.h"

#include "base/args.h"
#include "world/body.h"
#include "world/ranges.h"

#include <string.h>

static sw_vec2 resolve_up(const sw_settings *settings)
{
    // Left alone once it is resolved, so that reading and setting again changes nothing.
    if (fabsf(swg_dot(settings->up, settings->up) - 1) < 1e-5f) {
        return settings->up;
    }
    sw_vec2 up = swg_normalize(settings->up);
    up = swg_is_zero(up) ? swg_sub(sw_v2(0, 0), swg_normalize(settings->gravity)) : up;
    return swg_is_zero(up) ? sw_v2(0, -1) : up;
}

sw_result swi_check_settings(const sw_world *world, sw_settings *settings)
{
    float meter = settings->units_per_meter;
    SWI_TRY(swi_check_range("units_per_meter", meter, 1e-3f, 1e4f));
    SWI_TRY(swi_check_flags("the settings' flags", settings->flags,
                            SW_WORLD_SLEEP | SW_WORLD_CONTINUOUS | SW_WORLD_STAY_EVENTS));
    SWI_TRY(swi_check_vec2("gravity", settings->gravity, SWI_MAX_ACCELERATION * meter));
    SWI_TRY(swi_check_vec2("up", settings->up, 1e9f));
    SWI_TRY(swi_check_range("substeps", (float)settings->substeps, 1, 64));
    SWI_TRY(swi_check_range("time_to_sleep", settings->time_to_sleep, 1e-3f, 1e6f));
    SWI_TRY(swi_check_range("restitution_threshold", settings->restitution_threshold, 0,
                            SWI_MAX_SPEED * meter));
    SWI_TRY(swi_check_range("hit_threshold", settings->hit_threshold, 0, INFINITY));
    SWI_TRY(swi_check_range("max_speed", settings->max_speed, 1e-3f * meter, 1e4f * meter));
    if (settings->time_to_sleep != 0.5f && (settings->flags & SW_WORLD_SLEEP)) {
        SWI_TRY(swi_require(world, SW_CAP_TIME_TO_SLEEP, "a time_to_sleep other than 0.5 s"));
    }
    settings->up = resolve_up(settings);
    return SW_OK;
}

void swi_set_settings(sw_world *world, const sw_settings *settings)
{
    const sw_settings *old = &world->settings;
    bool sleep_ended = old->flags & ~settings->flags & SW_WORLD_SLEEP;
    if (sleep_ended || !swg_equal(old->gravity, settings->gravity) ||
        !swg_equal(old->up, settings->up)) {
        swi_wake_all(world);
    }
    bool slower = settings->max_speed < old->max_speed;
    world->settings = *settings;
    world->settings_unsent = true;
    for (uint32_t body = 0; slower && body < world->motions.count; body++) {
        const swi_motion *motion = &world->motions.items[body];
        if ((motion->flags & SWI_ALIVE) && swg_length(motion->velocity) > settings->max_speed &&
            !swi_is_aimed(world, body)) {
            swi_body_set_velocity(world, body, motion->velocity, motion->angular_velocity);
        }
    }
}

static sw_gravity_source source_at(sw_span sources, uint32_t index)
{
    sw_gravity_source source = {0};
    swi_span_read(sources, index, &source, sizeof source);
    return source;
}

static bool same_source(sw_gravity_source a, sw_gravity_source b)
{
    return swg_equal(a.position, b.position) && a.radius == b.radius && a.strength == b.strength;
}

sw_result swi_set_sources(sw_world *world, sw_span sources)
{
    float strongest = SWI_MAX_ACCELERATION * world->meter;
    bool changed = sources.count != world->sources.count;
    SWI_TRY(swi_check_span("sources", sources, sizeof(sw_gravity_source)));
    for (uint32_t i = 0; i < sources.count; i++) {
        sw_gravity_source source = source_at(sources, i);
        SWI_TRY(swi_check_position(world, "a gravity source's position", source.position));
        SWI_TRY(swi_check_range("a gravity source's radius", source.radius, 1e-3f * world->meter,
                                SWI_BOUNDS * world->meter));
        SWI_TRY(
            swi_check_range("a gravity source's strength", source.strength, -strongest, strongest));
        changed = changed || !same_source(source, world->sources.items[i]);
    }
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->sources, sources.count));
    for (uint32_t i = 0; i < sources.count; i++) {
        world->sources.items[i] = source_at(sources, i);
    }
    world->sources.count = sources.count;
    if (changed) {
        swi_wake_all(world);
    }
    return SW_OK;
}

sw_result swi_set_detail(sw_world *world, const swi_detail *detail)
{
    SWI_TRY(swi_check_flags("the detail's flags", detail->flags, SW_DETAIL_REGION));
    for (uint32_t i = 0; i < detail->focus_count; i++) {
        SWI_TRY(swi_check_position(world, "a focus's position", detail->focuses[i].position));
        SWI_TRY(swi_check_vec2("a focus's direction", detail->focuses[i].direction, 1e9f));
    }
    for (uint32_t i = 0; i < detail->tier_count; i++) {
        SWI_TRY(swi_check_range("a tier's distance", detail->tiers[i].distance, 0, INFINITY));
        SWI_TRY(swi_check_range("a tier's cone", detail->tiers[i].cone, 0, SWG_PI));
    }
    const sw_aabb *region = &detail->region;
    SWI_TRY(swi_check_vec2("the region's min", region->min, SWG_ENDLESS));
    SWI_TRY(swi_check_range("the region's max.x", region->max.x, region->min.x, SWG_ENDLESS));
    SWI_TRY(swi_check_range("the region's max.y", region->max.y, region->min.y, SWG_ENDLESS));
    if (detail->flags || detail->tier_count > 0) {
        SWI_TRY(swi_require(world, SW_CAP_DETAIL, "level of detail"));
    }
    world->detail = *detail;
    world->settings_unsent = true;
    return SW_OK;
}

sw_result swi_check_layer(uint32_t layer)
{
    if (layer >= SW_LAYER_COUNT) {
        sw_fail(SW_ERR_INVALID, "layer is %u; it must be from 0 to 63", layer);
        return SW_ERR_INVALID;
    }
    return SW_OK;
}

uint32_t swi_find_layer(const sw_world *world, const char *name)
{
    for (uint32_t layer = 0; name[0] && layer < SW_LAYER_COUNT; layer++) {
        if (strcmp(world->layer_names[layer], name) == 0) {
            return layer;
        }
    }
    return SWI_NONE;
}

sw_result swi_set_layer_name(sw_world *world, uint32_t layer, const char *name)
{
    SWI_TRY(swi_check_layer(layer));
    SWI_TRY(swi_check_pointer("name", name));
    size_t length = strlen(name);
    if (length > SW_LAYER_NAME_MAX) {
        return sw_fail(SW_ERR_LIMIT, "the layer name \"%.40s...\" has %zu bytes; use at most %d",
                       name, length, SW_LAYER_NAME_MAX);
    }
    uint32_t owner = swi_find_layer(world, name);
    if (owner != SWI_NONE && owner != layer) {
        return sw_fail(SW_ERR_INVALID,
                       "layer %u is already named \"%s\"; choose another name for layer %u", owner,
                       name, layer);
    }
    memmove(world->layer_names[layer], name, length + 1);
    return SW_OK;
}
