// Every field but user data changes the checksum at once, before it has moved anything.
#include "fields.h"

// With `changed`, those values replace the first ones after a checksum has been taken.
static uint64_t checksum_of(const char *provider, const definitions *first,
                            const definitions *changed)
{
    subject it;
    assert_ok(create_world(&it, provider, &first->settings));
    assert_ok(create_objects(&it, first));
    uint64_t checksum = sw_world_checksum(it.world);
    if (changed) {
        assert_ok(change_objects(&it, changed));
        checksum = sw_world_checksum(it.world);
    }
    sw_world_destroy(it.world);
    return checksum;
}

static void assert_all_seen(const char *provider, bool by_setters)
{
    for (const field *row = fields; row < fields + field_count; row++) {
        if (row->kind == LINK || (row->fixed && by_setters) ||
            !provider_has(provider, row->needs)) {
            continue;
        }
        definitions before = definitions_before(row, 1), after = definitions_after(row);
        bool seen =
            by_setters
                ? checksum_of(provider, &before, &before) != checksum_of(provider, &before, &after)
                : checksum_of(provider, &before, NULL) != checksum_of(provider, &after, NULL);
        bool is_user_data = strstr(row->name, "user_data");
        ck_assert_msg(seen != is_user_data, "the checksum %s %s", seen ? "sees" : "misses",
                      row->name);
    }
}

START_TEST(checksum_sees_every_field_as_created)
{
    assert_all_seen(providers[_i], false);
}
END_TEST

START_TEST(checksum_sees_every_field_as_set)
{
    assert_all_seen(providers[_i], true);
}
END_TEST

START_TEST(checksum_of_an_ecs_sees_every_setting)
{
    for (const field *row = fields; row < fields + field_count; row++) {
        if (row->kind == LINK || strncmp(row->name, "settings.", strlen("settings.")) != 0) {
            continue;
        }
        const definitions both[] = {definitions_before(row, 1), definitions_after(row)};
        uint64_t checksums[2];
        for (int i = 0; i < 2; i++) {
            sw_ecs *ecs;
            sw_world_def def = sw_world_def_default();
            def.settings = &both[i].settings;
            assert_ok(sw_ecs_create(NULL, &ecs));
            assert_ok(sw_physics_install(ecs, &def));
            assert_ok(sw_ecs_checksum(ecs, &checksums[i]));
            sw_ecs_destroy(ecs);
        }
        ck_assert_msg(checksums[0] != checksums[1], "the checksum misses %s", row->name);
    }
}
END_TEST

void add_checksum_tests(TCase *tcase)
{
    add_provider_test(tcase, checksum_sees_every_field_as_created);
    add_provider_test(tcase, checksum_sees_every_field_as_set);
    tcase_add_test(tcase, checksum_of_an_ecs_sees_every_setting);
}
