#include "world/settings.h"

#include "base/args.h"
#include "schema/fields.h"
#include "world/push.h"

#include <string.h>

#define UNIT_TOLERANCE 1e-5f     ///< Well above the rounding in a unit vector's squared length.
#define USUAL_TIME_TO_SLEEP 0.5f ///< Seconds. Every provider that can sleep has this one.

static sw_vec2 resolve_up(const sw_settings *settings)
{
    // Normalising a unit vector could change its last bit, and so wake every body.
    if (fabsf(swg_dot(settings->up, settings->up) - 1) < UNIT_TOLERANCE) {
        return settings->up;
    }
    sw_vec2 up = swg_normalize(settings->up);
    up = swg_is_zero(up) ? swg_sub(sw_v2(0, 0), swg_normalize(settings->gravity)) : up;
    return swg_is_zero(up) ? sw_v2(0, -1) : up;
}

sw_result swi_check_settings(const sw_world *world, sw_settings *settings)
{
    // The scale comes before the fields whose ranges follow it, so it is checked first.
    SWI_TRY(
        swi_schema_check(&swi_settings_schema, SWI_IN_DEF, settings, settings->units_per_meter));
    if (settings->time_to_sleep != USUAL_TIME_TO_SLEEP && (settings->flags & SW_WORLD_SLEEP)) {
        SWI_TRY(swi_require(world, SW_CAP_TIME_TO_SLEEP, "a time_to_sleep other than 0.5 s"));
    }
    settings->up = resolve_up(settings);
    return SW_OK;
}

void swi_settings_init(sw_world *world, const sw_settings *settings)
{
    world->settings = *settings;
    world->meter = settings->units_per_meter;
    world->dt = 1.0f / 60;
    memset(world->matrix, 0xFF, sizeof world->matrix);
    swi_dirty_settings(world, true);
}

void swi_set_settings(sw_world *world, const sw_settings *settings)
{
    const sw_settings *old = &world->settings;
    bool sleep_ended = old->flags & ~settings->flags & SW_WORLD_SLEEP;
    for (uint32_t body = 0; sleep_ended && body < swi_body_slot_count(world); body++) {
        swi_body_cancel_sleep(world, body);
    }
    if (sleep_ended || !swg_equal(old->gravity, settings->gravity) ||
        !swg_equal(old->up, settings->up)) {
        swi_wake_all(world);
    }
    bool slower = settings->max_speed < old->max_speed;
    world->settings = *settings;
    swi_dirty_settings(world, true);
    for (uint32_t body = 0; slower && body < swi_body_slot_count(world); body++) {
        const swi_motion *motion = swi_motion_at(world, body);
        if ((motion->flags & SWI_ALIVE) && swg_length(motion->velocity) > settings->max_speed &&
            !swi_follows_target(world, body)) {
            swi_body_set_velocity(world, body, motion->velocity, motion->angular_velocity);
        }
    }
}

static sw_gravity_source source_at(sw_span sources, uint32_t index)
{
    sw_gravity_source source;
    swi_schema_reset(&swi_source_schema, SWI_IN_DEF, &source, 1);
    swi_span_read(sources, index, &source, sizeof source);
    return source;
}

sw_result swi_set_sources(sw_world *world, sw_span sources)
{
    SWI_TRY(swi_check_span("sources", sources, swi_source_schema.first_size));
    for (uint32_t i = 0; i < sources.count; i++) {
        sw_gravity_source source = source_at(sources, i);
        SWI_TRY(swi_schema_check(&swi_source_schema, SWI_IN_DEF, &source, world->meter));
    }
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->sources, sources.count));
    uint32_t changes = sources.count != world->sources.count ? SWI_UPDATES : 0;
    for (uint32_t i = 0; i < sources.count; i++) {
        sw_gravity_source source = source_at(sources, i);
        changes |= swi_schema_copy(&swi_source_schema, SWI_IN_RECORD, &world->sources.items[i],
                                   SWI_IN_DEF, &source);
    }
    world->sources.count = sources.count;
    if (changes) {
        swi_wake_all(world);
    }
    return SW_OK;
}

// Each pulls with strength·radius²/d² outside its radius. Inside, holding d at the radius makes the
// pull fall linearly to zero.
sw_vec2 swi_pull_of_sources(const sw_world *world, sw_vec2 point)
{
    sw_vec2 pull = {0, 0};
    for (uint32_t i = 0; i < world->sources.count; i++) {
        const sw_gravity_source *source = &world->sources.items[i];
        sw_vec2 toward = swg_sub(source->position, point);
        float distance = swg_max(swg_length(toward), source->radius);
        float nearness = source->radius / distance;
        pull = swg_add_scaled(pull, toward, source->strength * nearness * nearness / distance);
    }
    return pull;
}

sw_result swi_set_detail(sw_world *world, const swi_detail *detail)
{
    SWI_TRY(swi_check_flags("the detail's flags", detail->flags, SW_DETAIL_REGION));
    for (uint32_t i = 0; i < detail->focus_count; i++) {
        SWI_TRY(swi_schema_check(&swi_focus_schema, SWI_IN_DEF, &detail->focuses[i], world->meter));
    }
    for (uint32_t i = 0; i < detail->tier_count; i++) {
        SWI_TRY(swi_schema_check(&swi_tier_schema, SWI_IN_DEF, &detail->tiers[i], world->meter));
    }
    const sw_aabb *region = &detail->region;
    SWI_TRY(swi_check_vec2("the region's min", region->min, SWG_ENDLESS));
    SWI_TRY(swi_check_range("the region's max.x", region->max.x, region->min.x, SWG_ENDLESS));
    SWI_TRY(swi_check_range("the region's max.y", region->max.y, region->min.y, SWG_ENDLESS));
    if (detail->flags || detail->tier_count > 0) {
        SWI_TRY(swi_require(world, SW_CAP_DETAIL, "level of detail"));
    }
    world->detail = *detail;
    swi_dirty_settings(world, true);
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

// ---- In saves, snapshots and recordings ----

sw_settings swi_get_settings(swi_reader *reader)
{
    sw_settings settings;
    swi_schema_get(reader, &swi_settings_schema, &settings);
    // A setting that is newer than the file takes its default at the file's own scale.
    for (uint32_t i = 0; i < swi_settings_schema.field_count; i++) {
        const swi_field *field = &swi_settings_schema.fields[i];
        if (field->since > reader->version) {
            swi_field_reset(field, SWI_IN_DEF, &settings, settings.units_per_meter);
        }
    }
    return settings;
}

void swi_put_detail(swi_writer *writer, const swi_detail *detail)
{
    swi_put_u32(writer, detail->flags);
    swi_put_words(writer, &detail->region, sizeof detail->region);
    swi_put_u32(writer, detail->focus_count);
    swi_put_u32(writer, detail->tier_count);
    for (uint32_t i = 0; i < detail->focus_count; i++) {
        swi_schema_put(writer, &swi_focus_schema, &detail->focuses[i]);
    }
    for (uint32_t i = 0; i < detail->tier_count; i++) {
        swi_schema_put(writer, &swi_tier_schema, &detail->tiers[i]);
    }
}

swi_detail swi_get_detail(swi_reader *reader)
{
    swi_detail detail = {.flags = swi_get_u32(reader)};
    swi_get_words(reader, &detail.region, sizeof detail.region);
    detail.focus_count = swi_get_u32(reader);
    detail.tier_count = swi_get_u32(reader);
    if (!swi_expect(reader,
                    detail.focus_count <= SW_MAX_FOCUSES && detail.tier_count <= SW_MAX_TIERS)) {
        return (swi_detail){0};
    }
    for (uint32_t i = 0; i < detail.focus_count; i++) {
        swi_schema_get(reader, &swi_focus_schema, &detail.focuses[i]);
    }
    for (uint32_t i = 0; i < detail.tier_count; i++) {
        swi_schema_get(reader, &swi_tier_schema, &detail.tiers[i]);
    }
    return detail;
}

void swi_put_sources(swi_writer *writer, const sw_world *world)
{
    swi_put_u32(writer, world->sources.count);
    for (uint32_t i = 0; i < world->sources.count; i++) {
        swi_schema_put(writer, &swi_source_schema, &world->sources.items[i]);
    }
}

sw_result swi_get_sources(swi_reader *reader, sw_world *world, sw_span *out)
{
    uint32_t count = swi_get_count(reader, swi_source_schema.first_size);
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch, count * sizeof(sw_gravity_source)));
    sw_gravity_source *sources = (sw_gravity_source *)world->scratch.items;
    for (uint32_t i = 0; i < count; i++) {
        swi_schema_get(reader, &swi_source_schema, &sources[i]);
    }
    *out = SW_SPAN(sources, count);
    return swi_reader_result(reader, "gravity sources");
}

static const swi_owned arrays[] = {SWI_OWNS(sw_world, sources), {0}};

static void write_settings(const sw_world *world, swi_writer *writer, bool exact)
{
    (void)exact;
    swi_schema_put(writer, &swi_settings_schema, &world->settings);
    swi_put_u64(writer, world->step);
    swi_put_f32(writer, world->dt);
    for (uint32_t layer = 0; layer < SW_LAYER_COUNT; layer++) {
        swi_put_u64(writer, world->matrix[layer]);
        swi_put_text(writer, world->layer_names[layer]);
    }
    swi_put_sources(writer, world);
    swi_put_detail(writer, &world->detail);
}

// If layer a ignores b, then b ignores a.
static sw_result validate_matrix(const sw_world *world)
{
    for (uint32_t a = 0; a < SW_LAYER_COUNT; a++) {
        for (uint64_t ignored = ~world->matrix[a]; ignored; ignored &= ignored - 1) {
            SWI_VALIDATE(a, !(world->matrix[__builtin_ctzll(ignored)] & SW_LAYER(a)));
        }
    }
    return SW_OK;
}

static sw_result read_settings(sw_world *world, swi_reader *reader, bool exact)
{
    (void)exact;
    sw_settings settings = swi_get_settings(reader);
    SWI_TRY(swi_reader_result(reader, "settings"));
    SWI_TRY(swi_check_settings(world, &settings));
    swi_settings_init(world, &settings);
    world->step = swi_get_u64(reader);
    world->dt = swi_get_f32(reader);
    SWI_TRY(swi_check_range("dt", world->dt, SWI_MIN_DT, SWI_MAX_DT));
    for (uint32_t layer = 0; layer < SW_LAYER_COUNT; layer++) {
        world->matrix[layer] = swi_get_u64(reader);
        SWI_TRY(swi_set_layer_name(world, layer, swi_get_text(reader)));
    }
    SWI_TRY(swi_reader_result(reader, "layers"));
    SWI_TRY(validate_matrix(world));
    sw_span sources;
    SWI_TRY(swi_get_sources(reader, world, &sources));
    SWI_TRY(swi_set_sources(world, sources));
    swi_detail detail = swi_get_detail(reader);
    return swi_set_detail(world, &detail);
}

static void shift_settings(sw_world *world, sw_vec2 offset)
{
    swi_detail *detail = &world->detail;
    for (uint32_t i = 0; i < world->sources.count; i++) {
        world->sources.items[i].position = swg_add(world->sources.items[i].position, offset);
    }
    for (uint32_t i = 0; i < detail->focus_count; i++) {
        detail->focuses[i].position = swg_add(detail->focuses[i].position, offset);
    }
    if (detail->flags & SW_DETAIL_REGION) {
        detail->region =
            (sw_aabb){swg_add(detail->region.min, offset), swg_add(detail->region.max, offset)};
    }
    swi_dirty_settings(world, true);
}

const swi_module swi_settings_module = {.arrays = arrays,
                                        .write = write_settings,
                                        .read = read_settings,
                                        .validate = validate_matrix,
                                        .shift = shift_settings};
