#include "world/tape.h"

#include "world/shape.h"

// Each layout is listed once, and walked for both writing and reading.
typedef struct field {
    size_t offset, size;
} field;

#define FIELD(type, member)                                 \
    {                                                       \
        offsetof(type, member), sizeof(((type *)0)->member) \
    }
#define COUNT(fields) (sizeof(fields) / sizeof *(fields))

static const field body_fields[] = {
    FIELD(sw_body_def, type),
    FIELD(sw_body_def, flags),
    FIELD(sw_body_def, position),
    FIELD(sw_body_def, angle),
    FIELD(sw_body_def, velocity),
    FIELD(sw_body_def, angular_velocity),
    FIELD(sw_body_def, mass),
    FIELD(sw_body_def, gravity_scale),
    FIELD(sw_body_def, gravity),
    FIELD(sw_body_def, linear_damping),
    FIELD(sw_body_def, angular_damping),
};

static const field geometry_fields[] = {
    FIELD(sw_geometry, type),  FIELD(sw_geometry, radius), FIELD(sw_geometry, a),
    FIELD(sw_geometry, b),     FIELD(sw_geometry, offset), FIELD(sw_geometry, rotation),
    FIELD(sw_geometry, scale),
};

static const field shape_fields[] = {
    FIELD(sw_shape_def, flags),
    FIELD(sw_shape_def, material),
    FIELD(sw_shape_def, one_way_up),
    FIELD(sw_shape_def, trigger_interval),
};

static const field joint_fields[] = {
    FIELD(sw_joint_def, type),          FIELD(sw_joint_def, flags),
    FIELD(sw_joint_def, anchor_a),      FIELD(sw_joint_def, anchor_b),
    FIELD(sw_joint_def, axis),          FIELD(sw_joint_def, target),
    FIELD(sw_joint_def, length),        FIELD(sw_joint_def, lower),
    FIELD(sw_joint_def, upper),         FIELD(sw_joint_def, motor_speed),
    FIELD(sw_joint_def, max_force),     FIELD(sw_joint_def, hertz),
    FIELD(sw_joint_def, damping_ratio), FIELD(sw_joint_def, break_force),
    FIELD(sw_joint_def, break_torque),
};

static const field settings_fields[] = {
    FIELD(sw_settings, flags),
    FIELD(sw_settings, units_per_meter),
    FIELD(sw_settings, gravity),
    FIELD(sw_settings, up),
    FIELD(sw_settings, substeps),
    FIELD(sw_settings, time_to_sleep),
    FIELD(sw_settings, restitution_threshold),
    FIELD(sw_settings, hit_threshold),
    FIELD(sw_settings, max_speed),
    FIELD(sw_settings, overlap_budget),
};

static const field focus_fields[] = {FIELD(sw_focus, position), FIELD(sw_focus, direction)};

static const field tier_fields[] = {
    FIELD(sw_tier, distance),        FIELD(sw_tier, cone),
    FIELD(sw_tier, bodies_per_cell), FIELD(sw_tier, cells_per_body),
    FIELD(sw_tier, pairs_per_body),  FIELD(sw_tier, contacts_per_body),
};

static void put_fields(swi_writer *writer, const void *value, const field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        swi_put_words(writer, (const char *)value + fields[i].offset, fields[i].size);
    }
}

static void get_fields(swi_reader *reader, void *value, const field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        swi_get_words(reader, (char *)value + fields[i].offset, fields[i].size);
    }
}

void swi_put_geometry(swi_writer *writer, const sw_geometry *geometry)
{
    uint32_t count = swi_geometry_point_count(geometry);
    put_fields(writer, geometry, geometry_fields, COUNT(geometry_fields));
    swi_put_u32(writer, count);
    swi_put_words(writer, geometry->points, count * sizeof(sw_vec2));
}

sw_result swi_get_geometry(swi_reader *reader, const sw_allocator *heap, swi_points *points,
                           sw_geometry *out)
{
    get_fields(reader, out, geometry_fields, COUNT(geometry_fields));
    out->point_count = swi_get_count(reader, sizeof(sw_vec2));
    out->points = NULL;
    if (out->point_count > 0) {
        SWI_TRY(SWI_RESERVE_MORE(heap, *points, out->point_count));
        out->points = points->items + points->count;
        swi_get_words(reader, points->items + points->count, out->point_count * sizeof(sw_vec2));
        points->count += out->point_count;
    }
    return swi_reader_result(reader, "shapes");
}

void swi_put_shape_def(swi_writer *writer, const sw_shape_def *def)
{
    swi_put_u64(writer, def->user_data);
    swi_put_u64(writer, def->filter.layers);
    swi_put_u64(writer, def->filter.mask);
    put_fields(writer, def, shape_fields, COUNT(shape_fields));
    swi_put_geometry(writer, &def->geometry);
}

sw_result swi_get_shape_def(swi_reader *reader, const sw_allocator *heap, swi_points *points,
                            sw_shape_def *out)
{
    *out = sw_shape_def_default(sw_circle(0));
    out->user_data = swi_get_u64(reader);
    out->filter.layers = swi_get_u64(reader);
    out->filter.mask = swi_get_u64(reader);
    get_fields(reader, out, shape_fields, COUNT(shape_fields));
    return swi_get_geometry(reader, heap, points, &out->geometry);
}

void swi_put_body_def(swi_writer *writer, const sw_body_def *def)
{
    swi_put_u64(writer, def->user_data);
    put_fields(writer, def, body_fields, COUNT(body_fields));
}

sw_body_def swi_get_body_def(swi_reader *reader)
{
    sw_body_def def = sw_body_def_default();
    def.user_data = swi_get_u64(reader);
    get_fields(reader, &def, body_fields, COUNT(body_fields));
    return def;
}

void swi_put_joint_def(swi_writer *writer, const sw_joint_def *def)
{
    swi_put_u64(writer, def->user_data);
    swi_put_u64(writer, SW_PORTABLE(def->body_a));
    swi_put_u64(writer, SW_PORTABLE(def->body_b));
    put_fields(writer, def, joint_fields, COUNT(joint_fields));
}

sw_joint_def swi_get_joint_def(swi_reader *reader)
{
    sw_joint_def def = sw_joint_def_default(SW_JOINT_DISTANCE);
    def.user_data = swi_get_u64(reader);
    def.body_a.bits = swi_get_u64(reader);
    def.body_b.bits = swi_get_u64(reader);
    get_fields(reader, &def, joint_fields, COUNT(joint_fields));
    return def;
}

void swi_put_settings(swi_writer *writer, const sw_settings *settings)
{
    put_fields(writer, settings, settings_fields, COUNT(settings_fields));
}

sw_settings swi_get_settings(swi_reader *reader)
{
    sw_settings settings = sw_settings_default(1);
    get_fields(reader, &settings, settings_fields, COUNT(settings_fields));
    return settings;
}

void swi_put_detail(swi_writer *writer, const swi_detail *detail)
{
    swi_put_u32(writer, detail->flags);
    swi_put_words(writer, &detail->region, sizeof detail->region);
    swi_put_u32(writer, detail->focus_count);
    swi_put_u32(writer, detail->tier_count);
    for (uint32_t i = 0; i < detail->focus_count; i++) {
        put_fields(writer, &detail->focuses[i], focus_fields, COUNT(focus_fields));
    }
    for (uint32_t i = 0; i < detail->tier_count; i++) {
        put_fields(writer, &detail->tiers[i], tier_fields, COUNT(tier_fields));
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
        get_fields(reader, &detail.focuses[i], focus_fields, COUNT(focus_fields));
    }
    for (uint32_t i = 0; i < detail.tier_count; i++) {
        get_fields(reader, &detail.tiers[i], tier_fields, COUNT(tier_fields));
    }
    return detail;
}

void swi_put_sources(swi_writer *writer, const sw_world *world)
{
    swi_put_u32(writer, world->sources.count);
    for (uint32_t i = 0; i < world->sources.count; i++) {
        swi_put_vec2(writer, world->sources.items[i].position);
        swi_put_f32(writer, world->sources.items[i].radius);
        swi_put_f32(writer, world->sources.items[i].strength);
    }
}

sw_result swi_get_sources(swi_reader *reader, sw_world *world, sw_span *out)
{
    uint32_t count = swi_get_count(reader, 4 * sizeof(float));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch, count * sizeof(sw_gravity_source)));
    sw_gravity_source *sources = (sw_gravity_source *)world->scratch.items;
    for (uint32_t i = 0; i < count; i++) {
        sources[i].position = swi_get_vec2(reader);
        sources[i].radius = swi_get_f32(reader);
        sources[i].strength = swi_get_f32(reader);
    }
    *out = SW_SPAN(sources, count);
    return swi_reader_result(reader, "gravity sources");
}
