// Every member of the physics components reaches the world, and has its definition's default.
#include "fields.h"

static components components_of(const definitions *defs)
{
    components values = {.transform = sw_transform_at(0, 0)};
    for (const field *row = fields; row < fields + field_count; row++) {
        memcpy((char *)&values + row->component.offset, (const char *)defs + row->def.offset,
               row->component.size);
    }
    return values;
}

static sw_ecs *create_ecs(const char *provider, const definitions *defs)
{
    static const char *const names[] = {"body", "post", "character", "map", "joint"};
    sw_ecs *ecs;
    sw_world_def def = sw_world_def_default();
    def.provider = provider;
    def.settings = &defs->settings;
    assert_ok(sw_ecs_create(NULL, &ecs));
    assert_ok(sw_physics_install(ecs, &def));
    assert_ok(set_sources_and_detail(sw_physics_world(ecs), defs));
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        sw_entity entity;
        assert_ok(sw_ecs_spawn(ecs, &entity));
        assert_ok(sw_ecs_set_name(ecs, entity, names[i]));
    }
    sw_rigid_body post = sw_rigid_body_default(SW_BODY_STATIC);
    assert_ok(SW_SET(ecs, entity_named(ecs, "post"), SW_RIGID_BODY, post));
    return ecs;
}

static sw_result write_components(sw_ecs *ecs, components values)
{
    // These two flags follow the entity.
    sw_entity body = entity_named(ecs, "body");
    assert_ok(sw_ecs_set_enabled(ecs, body, !(values.rigid_body.flags & SW_BODY_DISABLED)));
    if (values.rigid_body.flags & SW_BODY_OWN_GRAVITY) {
        assert_ok(SW_SET(ecs, body, SW_GRAVITY_OVERRIDE, values.gravity));
    }
    values.rigid_body.flags &= ~(uint32_t)(SW_BODY_DISABLED | SW_BODY_OWN_GRAVITY);

    values.collider.geometry = with_points(values.collider.geometry);
    values.joint.a = entity_named(ecs, "post");
    values.joint.b = entity_named(ecs, "map");
    assert_ok(SW_SET(ecs, body, SW_TRANSFORM, values.transform));
    assert_ok(SW_SET(ecs, body, SW_VELOCITY, values.velocity));
    assert_ok(SW_SET(ecs, body, SW_RIGID_BODY, values.rigid_body));
    assert_ok(SW_SET(ecs, body, SW_COLLIDER, values.collider));
    assert_ok(SW_SET(ecs, entity_named(ecs, "character"), SW_CHARACTER, values.character));
    assert_ok(SW_SET(ecs, entity_named(ecs, "map"), SW_TILEMAP, values.map));
    assert_ok(SW_SET(ecs, entity_named(ecs, "post"), SW_ZONE, values.zone));
    assert_ok(SW_SET(ecs, entity_named(ecs, "joint"), SW_JOINT, values.joint));
    return sw_physics_import(ecs);
}

static void assert_all_carried(const char *provider, bool by_a_later_write)
{
    const char *path = by_a_later_write ? "a later write of a component" : "a new component";
    for (const field *row = fields; row < fields + field_count; row++) {
        if (row->kind == LINK || row->component.size == 0 || (row->fixed && by_a_later_write) ||
            !provider_has(provider, row->needs)) {
            continue;
        }
        definitions before = definitions_before(row, 1), wanted = definitions_after(row);
        sw_ecs *ecs = create_ecs(provider, &before);
        if (by_a_later_write) {
            sw_body_id map;
            assert_ok(write_components(ecs, components_of(&before)));
            assert_ok(sw_physics_body(ecs, entity_named(ecs, "map"), &map));
            assert_ok(sw_tilemap_add_kind(sw_physics_world(ecs), map, NULL, NULL));
        }
        ck_assert_msg(write_components(ecs, components_of(&wanted)) == SW_OK,
                      "%s was refused in %s: %s", row->name, path, sw_last_error());
        definitions got = read_entities(ecs, by_a_later_write);
        assert_same_definitions(&got, &wanted, row->name, path);
        sw_ecs_destroy(ecs);
    }
}

START_TEST(every_member_of_a_new_component_reaches_the_world)
{
    assert_all_carried(providers[_i], false);
}
END_TEST

START_TEST(every_member_that_is_written_later_reaches_the_world)
{
    assert_all_carried(providers[_i], true);
}
END_TEST

START_TEST(components_have_the_defaults_of_their_definitions)
{
    components values = {.transform = sw_transform_at(0, 0)};
    sw_physics_defaults(SW_RIGID_BODY, &values.rigid_body, sizeof values.rigid_body);
    sw_physics_defaults(SW_COLLIDER, &values.collider, sizeof values.collider);
    sw_physics_defaults(SW_JOINT, &values.joint, sizeof values.joint);
    sw_physics_defaults(SW_CHARACTER, &values.character, sizeof values.character);
    sw_physics_defaults(SW_TILEMAP, &values.map, sizeof values.map);
    sw_physics_defaults(SW_ZONE, &values.zone, sizeof values.zone);
    definitions got = default_definitions(1), wanted = got;
    for (const field *row = fields; row < fields + field_count; row++) {
        memcpy((char *)&got + row->def.offset, (const char *)&values + row->component.offset,
               row->component.size);
    }
    // The one exception: an entity that is to be static needs no rigid body.
    wanted.body.type = SW_BODY_DYNAMIC;
    assert_same_definitions(&got, &wanted, "the defaults", "sw_physics_defaults()");
}
END_TEST

static sw_result try_word(size_t offset)
{
    definitions plain = plain_definitions(1);
    components values = components_of(&plain);
    memcpy((char *)&values + offset, &(uint32_t){1}, sizeof(uint32_t));
    sw_ecs *ecs = create_ecs("grid", &plain);
    sw_result result = write_components(ecs, values);
    sw_ecs_destroy(ecs);
    return result;
}

START_TEST(table_lists_every_member_of_every_component)
{
    static const part parts[] = {
        {"sw_rigid_body", PLACE(components, rigid_body)},
        {"sw_collider", PLACE(components, collider)},
        {"sw_joint", PLACE(components, joint)},
        {"sw_character_controller", PLACE(components, character)},
        {"sw_tilemap", PLACE(components, map)},
        {"sw_zone", PLACE(components, zone)},
    };
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        assert_part_is_listed(&parts[i], true, try_word);
    }
    for (const field *row = fields; row < fields + field_count; row++) {
        ck_assert_msg(row->component.size == 0 || row->component.size == row->def.size,
                      "%s and its ECS() member differ in size", row->name);
    }
}
END_TEST

void add_component_tests(TCase *tcase)
{
    tcase_add_test(tcase, table_lists_every_member_of_every_component);
    tcase_add_test(tcase, components_have_the_defaults_of_their_definitions);
    add_provider_test(tcase, every_member_of_a_new_component_reaches_the_world);
    add_provider_test(tcase, every_member_that_is_written_later_reaches_the_world);
}
