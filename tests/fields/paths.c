// Every field keeps its value on each path through the world API. Each is carried alone, which
// shows a setter that misses a change, and then all are carried together.
#define _XOPEN_SOURCE 700
#include "fields.h"
#include "scratch.h"

#define RECORDING "fields.swrec"

/// What happens to a world once it holds the values.
typedef enum passage {
    NOTHING,
    SAVE,
    SNAPSHOT,
    SWITCH,
    REPLAY
} passage;

typedef struct path {
    const char *from, *to; ///< Providers.
    bool by_setters;       ///< The values replace others, and are not given at creation.
    passage passage;
} path;

// Into a new world, so that no field can survive by being left alone.
static void pass_through_bytes(subject *it, const path *way, float units_per_meter)
{
    static char bytes[1 << 16];
    size_t size;
    subject copy;
    bool exact = way->passage == SNAPSHOT;
    sw_settings settings = sw_settings_default(exact ? units_per_meter : 100);
    assert_ok((exact ? sw_world_snapshot : sw_world_save)(it->world, bytes, sizeof bytes, &size));
    assert_ok(create_world(&copy, way->to, &settings));
    assert_ok((exact ? sw_world_restore : sw_world_load)(copy.world, bytes, size));
    sw_world_destroy(it->world);
    it->world = copy.world;
}

// Calls are played only with a step, which moves the body. So this returns what the recorded world
// held after that step.
static definitions pass_through_recording(subject *it, const path *way)
{
    assert_ok(sw_world_step(it->world, TICK));
    assert_ok(sw_world_record(it->world, NULL));
    definitions recorded = read_definitions(it);
    sw_world_destroy(it->world);

    sw_replay *replay;
    it->world = make_world(way->to, 0);
    assert_ok(sw_replay_open(it->world, RECORDING, &replay));
    assert_ok(sw_replay_step(replay));
    sw_replay_close(replay);
    return recorded;
}

static void assert_carried(const path *way, const char *name, const definitions *before,
                           definitions wanted)
{
    static const char *const passages[] = {"get", "a save", "a snapshot", "a switch", "a replay"};
    char text[128];
    (void)snprintf(text, sizeof text, "%s and %s, from %s to %s",
                   way->by_setters ? "set" : "create", passages[way->passage], way->from, way->to);

    subject it;
    const definitions *first = way->by_setters ? before : &wanted;
    sw_result result = create_world(&it, way->from, &first->settings);
    if (result == SW_OK && way->passage == REPLAY) {
        result = sw_world_record(it.world, RECORDING);
    }
    if (result == SW_OK) {
        result = create_objects(&it, first);
    }
    if (result == SW_OK && way->by_setters) {
        result = change_objects(&it, &wanted);
    }
    ck_assert_msg(result == SW_OK, "%s was refused by %s: %s", name, text, sw_last_error());

    if (way->passage == SAVE || way->passage == SNAPSHOT) {
        pass_through_bytes(&it, way, wanted.settings.units_per_meter);
    } else if (way->passage == SWITCH) {
        assert_ok(sw_world_switch(it.world, way->to));
    } else if (way->passage == REPLAY) {
        wanted = pass_through_recording(&it, way);
    }
    definitions got = read_definitions(&it);
    assert_same_definitions(&got, &wanted, name, text);
    sw_world_destroy(it.world);
}

static void assert_all_carried(path way)
{
    definitions plain = plain_definitions(1), all = plain;
    for (const field *row = fields; row < fields + field_count; row++) {
        if (row->kind == LINK || (row->fixed && way.by_setters) ||
            !provider_has(way.from, row->needs) || !provider_has(way.to, row->needs)) {
            continue;
        }
        definitions before = definitions_before(row, 1);
        assert_carried(&way, row->name, &before, definitions_after(row));
        // Some flags clear other fields, as fixed rotation does the angular velocity.
        if (row->kind != FLAG) {
            put_value(row, &all);
        }
    }
    assert_carried(&way, "every field", &plain, all);
}

START_TEST(every_field_is_read_back_as_created)
{
    assert_all_carried((path){providers[_i], providers[_i], false, NOTHING});
}
END_TEST

START_TEST(every_field_is_read_back_as_set)
{
    assert_all_carried((path){providers[_i], providers[_i], true, NOTHING});
}
END_TEST

START_TEST(every_field_survives_a_save)
{
    assert_all_carried((path){providers[_i], providers[_i], false, SAVE});
}
END_TEST

START_TEST(every_field_survives_a_snapshot)
{
    assert_all_carried((path){"grid", "grid", false, SNAPSHOT});
}
END_TEST

// Only grid has every field, so it also switches to itself.
START_TEST(every_field_survives_a_switch)
{
    assert_all_carried((path){providers[_i], "grid", false, SWITCH});
    if (_i > 0) {
        assert_all_carried((path){"grid", providers[_i], false, SWITCH});
    }
}
END_TEST

START_TEST(every_field_is_recorded_as_created)
{
    assert_all_carried((path){providers[_i], providers[_i], false, REPLAY});
}
END_TEST

START_TEST(every_field_is_recorded_as_set)
{
    assert_all_carried((path){providers[_i], providers[_i], true, REPLAY});
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("fields");
    add_range_tests(add_case(suite, "ranges"));
    add_checksum_tests(add_case(suite, "checksums"));
    add_component_tests(add_case(suite, "components"));

    TCase *tcase = add_case(suite, "paths");
    tcase_add_unchecked_fixture(tcase, enter_scratch, remove_scratch);
    add_provider_test(tcase, every_field_is_read_back_as_created);
    add_provider_test(tcase, every_field_is_read_back_as_set);
    add_provider_test(tcase, every_field_survives_a_save);
    tcase_add_test(tcase, every_field_survives_a_snapshot);
    add_provider_test(tcase, every_field_survives_a_switch);
    add_provider_test(tcase, every_field_is_recorded_as_created);
    add_provider_test(tcase, every_field_is_recorded_as_set);
    return suite;
}
