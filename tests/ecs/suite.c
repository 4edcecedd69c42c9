#include "suite.h"

sw_component health, armour, paths, flying;

sw_result register_components(sw_ecs *ecs)
{
    static const int full_health = 100;
    sw_component *const ids[] = {&health, &armour, &paths, &flying};
    sw_component_def defs[] = {
        sw_component_def_default("health", sizeof(int)),
        sw_component_def_default("armour", sizeof(int)),
        sw_component_def_default("paths", sizeof(path)),
        sw_component_def_default("flying", 0),
    };
    defs[0].defaults = &full_health;
    defs[2].flags = SW_COMPONENT_LIST;
    defs[2].array_item_size = sizeof(int);
    defs[2].array_offset = offsetof(path, stops);
    defs[2].array_count_offset = offsetof(path, count);
    sw_result result = SW_OK;
    for (int i = 0; i < 4 && result == SW_OK; i++) {
        result = sw_ecs_register(ecs, &defs[i], ids[i]);
    }
    return result;
}

sw_ecs *make_ecs(const sw_allocator *allocator)
{
    sw_ecs *ecs;
    assert_ok(sw_ecs_create(allocator, &ecs));
    assert_ok(register_components(ecs));
    return ecs;
}

sw_entity spawn_with(sw_ecs *ecs, sw_component component, int value)
{
    sw_entity entity;
    if (sw_ecs_spawn(ecs, &entity) != SW_OK || SW_SET(ecs, entity, component, value) != SW_OK) {
        ck_abort_msg("%s", sw_last_error());
    }
    return entity;
}

int int_of(const sw_ecs *ecs, sw_entity entity, sw_component component)
{
    const int *value = sw_ecs_get(ecs, entity, component);
    return value ? *value : -1;
}

uint64_t checksum_of(sw_ecs *ecs)
{
    uint64_t checksum;
    assert_ok(sw_ecs_checksum(ecs, &checksum));
    return checksum;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("ecs");
    add_component_tests(suite);
    add_system_tests(suite);
    add_snapshot_tests(suite);
    return suite;
}
