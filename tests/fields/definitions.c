// Putting definitions into a world, reading them back, and comparing them.
#include "fields.h"

#include <stdio.h>

static const sw_vec2 triangle[3] = {{0, 1}, {2, 3}, {-4, 5}};

#define TRY(call)                  \
    do {                           \
        sw_result result = (call); \
        if (result != SW_OK) {     \
            return result;         \
        }                          \
    } while (0)

// ---- Values ----

definitions default_definitions(float units_per_meter)
{
    definitions defs = {.settings = sw_settings_default(units_per_meter),
                        .detail = sw_detail_default(),
                        .body = sw_body_def_default(),
                        .character = sw_character_def_default(),
                        .zone = sw_zone_def_default()};
    sw_shape_def_init(&defs.shape, sizeof defs.shape);
    sw_joint_def_init(&defs.joint, sizeof defs.joint);
    sw_tilemap_def_init(&defs.map, sizeof defs.map);
    return defs;
}

// scenes.c has the same values as JSON.
definitions plain_definitions(float units_per_meter)
{
    definitions defs = default_definitions(units_per_meter);
    defs.settings.up = sw_v2(0, -1);
    defs.source.radius = 1;
    defs.body.type = SW_BODY_DYNAMIC;
    defs.shape.geometry.radius = 0.5f;
    defs.joint.type = SW_JOINT_WHEEL;
    defs.joint.length = 0;
    defs.map.cell_size = sw_v2(1, 2);
    defs.map.hex_side = 0;
    return defs;
}

void put_integer(definitions *defs, place member, uint64_t bits)
{
    uint32_t narrow = (uint32_t)bits;
    memcpy((char *)defs + member.offset, member.size == sizeof bits ? (void *)&bits : &narrow,
           member.size);
}

uint64_t integer_at(const definitions *defs, place member)
{
    uint64_t bits = 0;
    uint32_t narrow = 0;
    memcpy(member.size == sizeof bits ? (void *)&bits : &narrow, (const char *)defs + member.offset,
           member.size);
    return bits | narrow;
}

void put_value(const field *row, definitions *defs)
{
    if (row->kind == FLOATS) {
        memcpy((char *)defs + row->def.offset, row->value, row->def.size);
    } else if (row->kind == INTEGER) {
        put_integer(defs, row->def, row->bits);
    } else if (row->kind == FLAG) {
        put_integer(defs, row->def, integer_at(defs, row->def) ^ row->bits);
    }
    // A polygon may not keep the radius of the circle that it replaces.
    if (defs->shape.geometry.type == SW_GEOMETRY_POLYGON) {
        defs->shape.geometry.radius = 0;
    }
}

definitions definitions_before(const field *row, float units_per_meter)
{
    definitions defs = plain_definitions(units_per_meter);
    put_integer(&defs, row->with, row->with_bits);
    return defs;
}

definitions definitions_after(const field *row)
{
    definitions defs = definitions_before(row, 1);
    put_value(row, &defs);
    return defs;
}

static void print_value(const field *row, const definitions *defs, char *text, size_t size)
{
    float parts[2] = {0, 0};
    if (row->kind == FLOATS) {
        memcpy(parts, (const char *)defs + row->def.offset, row->def.size);
        (void)snprintf(text, size, row->def.size == sizeof parts ? "(%.9g, %.9g)" : "%.9g",
                       (double)parts[0], (double)parts[1]);
    } else {
        (void)snprintf(text, size, "0x%llx", (unsigned long long)integer_at(defs, row->def));
    }
}

bool field_differs(const field *row, const definitions *a, const definitions *b)
{
    if (row->kind == FLAG) {
        return (integer_at(a, row->def) ^ integer_at(b, row->def)) & row->bits;
    }
    size_t at = row->def.offset;
    return row->kind != LINK &&
           memcmp((const char *)a + at, (const char *)b + at, row->def.size) != 0;
}

void assert_same_definitions(const definitions *got, const definitions *wanted, const char *carried,
                             const char *path)
{
    for (const field *row = fields; row < fields + field_count; row++) {
        if (field_differs(row, got, wanted)) {
            char got_text[64], wanted_text[64];
            print_value(row, got, got_text, sizeof got_text);
            print_value(row, wanted, wanted_text, sizeof wanted_text);
            ck_abort_msg("%s is %s, not %s, after carrying %s through %s", row->name, got_text,
                         wanted_text, carried, path);
        }
    }
}

// ---- Writing to the world ----

static bool has_points(uint32_t type)
{
    return type == SW_GEOMETRY_POLYGON || type == SW_GEOMETRY_ROUNDED_POLYGON ||
           type == SW_GEOMETRY_HULL;
}

sw_geometry with_points(sw_geometry geometry)
{
    if (has_points(geometry.type)) {
        geometry.points = triangle;
        geometry.point_count = 3;
    }
    return geometry;
}

bool provider_has(const char *provider, uint64_t capabilities)
{
    sw_provider_info info;
    assert_ok(sw_provider_find(provider, &info, sizeof info));
    return (info.capabilities & capabilities) == capabilities;
}

sw_result create_world(subject *it, const char *provider, const sw_settings *settings)
{
    sw_world_def def = sw_world_def_default();
    def.provider = provider;
    def.settings = settings;
    *it = (subject){0};
    return sw_world_create(&def, &it->world);
}

sw_result set_sources_and_detail(sw_world *world, const definitions *defs)
{
    // Most providers refuse any tier, so one that is all zero stands for none.
    static const sw_tier none;
    sw_detail detail = defs->detail;
    detail.focuses = SW_SPAN(&defs->focus, 1);
    detail.tiers = SW_SPAN(&defs->tier, memcmp(&defs->tier, &none, sizeof none) != 0);
    TRY(sw_world_set_gravity_sources(world, SW_SPAN(&defs->source, 1)));
    return sw_world_set_detail(world, &detail);
}

// The handle is made portable, so that it holds in a world that is loaded from this one.
static sw_result create_body(sw_world *world, sw_body_def def, sw_body_id *out)
{
    TRY(sw_body_create(world, &def, out));
    out->bits = SW_PORTABLE(*out);
    return SW_OK;
}

static sw_shape_def linked_shape(const definitions *defs)
{
    sw_shape_def def = defs->shape;
    def.geometry = with_points(def.geometry);
    return def;
}

static sw_joint_def linked_joint(const subject *it, const definitions *defs)
{
    sw_joint_def def = defs->joint;
    def.body_a = it->post;
    def.body_b = it->map;
    return def;
}

sw_result create_objects(subject *it, const definitions *defs)
{
    TRY(set_sources_and_detail(it->world, defs));
    TRY(create_body(it->world, defs->body, &it->body));
    sw_shape_def shape = linked_shape(defs);
    TRY(sw_shape_create(it->world, it->body, &shape, NULL));

    sw_body_def kinematic = sw_body_def_default();
    kinematic.type = SW_BODY_KINEMATIC;
    TRY(create_body(it->world, kinematic, &it->character));
    TRY(sw_character_set(it->world, it->character, &defs->character));

    TRY(create_body(it->world, sw_body_def_default(), &it->map));
    TRY(sw_tilemap_create(it->world, it->map, &defs->map));
    TRY(sw_tilemap_add_kind(it->world, it->map, NULL, NULL));

    TRY(create_body(it->world, sw_body_def_default(), &it->post));
    TRY(sw_zone_set(it->world, it->post, &defs->zone));
    sw_joint_def joint = linked_joint(it, defs);
    TRY(sw_joint_create(it->world, &joint, &it->joint));
    it->joint.bits = SW_PORTABLE(it->joint);
    return SW_OK;
}

static sw_shape_def first_kind(const subject *it)
{
    sw_shape_def def = sw_shape_def_default(sw_circle(0));
    assert_ok(sw_shape_get(it->world, sw_tilemap_kind_shape(it->world, it->map, 1), &def));
    return def;
}

sw_result change_objects(subject *it, const definitions *defs)
{
    sw_shape_def shape = linked_shape(defs), kind = first_kind(it);
    sw_joint_def joint = linked_joint(it, defs);
    kind.filter = defs->map.filter;
    kind.material = defs->map.material;
    it->map_was_changed = true;
    TRY(sw_world_set_settings(it->world, &defs->settings));
    TRY(set_sources_and_detail(it->world, defs));
    TRY(sw_body_set(it->world, it->body, &defs->body));
    TRY(sw_shape_set(it->world, first_shape(it->world, it->body), &shape));
    TRY(sw_character_set(it->world, it->character, &defs->character));
    TRY(sw_shape_set(it->world, sw_tilemap_kind_shape(it->world, it->map, 1), &kind));
    TRY(sw_zone_set(it->world, it->post, &defs->zone));
    return sw_joint_set(it->world, it->joint, &joint);
}

// ---- Reading from the world ----

static void read_sources_and_detail(const sw_world *world, definitions *defs)
{
    sw_span sources = sw_world_gravity_sources(world);
    assert_ok(sw_world_get_detail(world, &defs->detail));
    ck_assert(sources.count == 1 && defs->detail.focuses.count == 1);
    defs->source = *SW_AT(sw_gravity_source, sources, 0);
    defs->focus = *SW_AT(sw_focus, defs->detail.focuses, 0);
    if (defs->detail.tiers.count > 0) {
        defs->tier = *SW_AT(sw_tier, defs->detail.tiers, 0);
    }
}

definitions read_definitions(const subject *it)
{
    definitions defs = default_definitions(1);
    assert_ok(sw_world_get_settings(it->world, &defs.settings));
    read_sources_and_detail(it->world, &defs);
    assert_ok(sw_body_get(it->world, it->body, &defs.body));
    assert_ok(sw_shape_get(it->world, first_shape(it->world, it->body), &defs.shape));
    assert_ok(sw_character_get(it->world, it->character, &defs.character));
    assert_ok(sw_tilemap_get(it->world, it->map, &defs.map));
    assert_ok(sw_joint_get(it->world, it->joint, &defs.joint));
    assert_ok(sw_zone_get(it->world, it->post, &defs.zone));
    if (it->map_was_changed) {
        defs.map.filter = first_kind(it).filter;
        defs.map.material = first_kind(it).material;
    }

    if (has_points(defs.shape.geometry.type)) {
        ck_assert_uint_eq(defs.shape.geometry.point_count, 3);
        ck_assert(memcmp(defs.shape.geometry.points, triangle, sizeof triangle) == 0);
    }
    ck_assert_uint_eq(SW_PORTABLE(defs.joint.body_a),
                      defs.joint.type == SW_JOINT_TARGET ? 0 : SW_PORTABLE(it->post));
    ck_assert_uint_eq(SW_PORTABLE(defs.joint.body_b), SW_PORTABLE(it->map));
    return defs;
}

sw_entity entity_named(const sw_ecs *ecs, const char *name)
{
    sw_entity entity;
    assert_ok(sw_ecs_find(ecs, name, &entity));
    return entity;
}

definitions read_entities(sw_ecs *ecs, bool map_was_changed)
{
    subject it = {.world = sw_physics_world(ecs), .map_was_changed = map_was_changed};
    assert_ok(sw_physics_body(ecs, entity_named(ecs, "body"), &it.body));
    assert_ok(sw_physics_body(ecs, entity_named(ecs, "post"), &it.post));
    assert_ok(sw_physics_body(ecs, entity_named(ecs, "character"), &it.character));
    assert_ok(sw_physics_body(ecs, entity_named(ecs, "map"), &it.map));
    assert_ok(sw_physics_joint(ecs, entity_named(ecs, "joint"), &it.joint));
    definitions defs = read_definitions(&it);
    ck_assert_uint_eq(defs.body.user_data, entity_named(ecs, "body").bits);
    ck_assert_uint_eq(defs.joint.user_data, entity_named(ecs, "joint").bits);
    defs.body.user_data = defs.joint.user_data = 0;
    return defs;
}
