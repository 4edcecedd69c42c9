// The table is complete, and each field has the default and the range that its row gives. The core
// checks values before any provider sees them, so these run on grid, which lacks no feature.
#include "fields.h"

#include <math.h>
#include <stdio.h>

static const float scales[] = {1, 100};

static sw_result try_creating(const definitions *defs)
{
    subject it;
    sw_result result = create_world(&it, "grid", &defs->settings);
    if (result == SW_OK) {
        result = create_objects(&it, defs);
    }
    sw_world_destroy(it.world);
    return result;
}

static sw_result try_setting(const definitions *before, const definitions *defs)
{
    subject it;
    assert_ok(create_world(&it, "grid", &before->settings));
    assert_ok(create_objects(&it, before));
    sw_result result = change_objects(&it, defs);
    sw_world_destroy(it.world);
    return result;
}

// ---- Nothing is missing from the table ----

static bool is_listed(size_t offset, bool is_component)
{
    for (const field *row = fields; row < fields + field_count; row++) {
        place member = is_component ? row->component : row->def;
        if (offset >= member.offset && offset < member.offset + member.size) {
            return true;
        }
    }
    return false;
}

void assert_part_is_listed(const part *it, bool is_component, sw_result try_word(size_t offset))
{
    for (size_t at = 0; at < it->place.size; at += sizeof(uint32_t)) {
        size_t offset = it->place.offset + at;
        ck_assert_msg(is_listed(offset, is_component) || (try_word(offset) == SW_ERR_INVALID &&
                                                          strstr(sw_last_error(), "reserved")),
                      "%s has a member at byte %zu that is not tested; %s in tests/fields/table.c. "
                      "If it is padding, name it `reserved` and refuse any value but 0",
                      it->type, at,
                      is_component ? "name it with ECS() in its row" : "give it a row");
    }
}

static sw_result try_word(size_t offset)
{
    definitions defs = plain_definitions(1);
    put_integer(&defs, (place){offset, sizeof(uint32_t)}, 1);
    return try_creating(&defs);
}

START_TEST(table_lists_every_member_of_every_definition)
{
    static const part parts[] = {
        {"sw_settings", PLACE(definitions, settings)},
        {"sw_gravity_source", PLACE(definitions, source)},
        {"sw_focus", PLACE(definitions, focus)},
        {"sw_tier", PLACE(definitions, tier)},
        {"sw_detail", PLACE(definitions, detail)},
        {"sw_body_def", PLACE(definitions, body)},
        {"sw_shape_def", PLACE(definitions, shape)},
        {"sw_joint_def", PLACE(definitions, joint)},
        {"sw_character_def", PLACE(definitions, character)},
        {"sw_tilemap_def", PLACE(definitions, map)},
        {"sw_zone_def", PLACE(definitions, zone)},
    };
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        assert_part_is_listed(&parts[i], false, try_word);
    }
}
END_TEST

static uint64_t flags_listed_beside(const field *flag)
{
    uint64_t listed = 0;
    for (const field *row = fields; row < fields + field_count; row++) {
        listed |= row->def.offset == flag->def.offset ? row->bits : 0;
    }
    return listed;
}

// A flag of a joint or a shape may suit only one type, so this asks for the message that a flag
// which the library does not know gets.
START_TEST(table_lists_every_flag_that_the_library_knows)
{
    for (const field *row = fields; row < fields + field_count; row++) {
        for (int bit = 0; row->kind == FLAG && bit < 32; bit++) {
            definitions defs = plain_definitions(1);
            put_integer(&defs, row->def, UINT64_C(1) << bit);
            ck_assert_msg((flags_listed_beside(row) >> bit & 1) ||
                              (try_creating(&defs) == SW_ERR_INVALID &&
                               strstr(sw_last_error(), "unknown bits")),
                          "%.*s takes the flag 1 << %d, which is not tested; give it a FLAG_OF() "
                          "row in tests/fields/table.c",
                          (int)strcspn(row->name, " "), row->name, bit);
        }
    }
}
END_TEST

// A value that equals the default would pass on a path that drops it.
START_TEST(every_row_has_a_new_value_and_a_range)
{
    for (const field *row = fields; row < fields + field_count; row++) {
        definitions before = definitions_before(row, 1), after = definitions_after(row);
        definitions defaults = default_definitions(1);
        ck_assert_msg(row->kind == LINK || (field_differs(row, &after, &before) &&
                                            field_differs(row, &after, &defaults)),
                      "the row of %s needs a value other than the default and the plain one",
                      row->name);
        ck_assert_msg(row->kind != FLOATS || row->irregular || row->low < row->high,
                      "the row of %s needs RANGE() or METERS()", row->name);
    }
}
END_TEST

// ---- Defaults ----

START_TEST(every_field_has_its_default)
{
    definitions got = default_definitions(scales[_i]), wanted = {0};
    for (const field *row = fields; row < fields + field_count; row++) {
        float scale = row->per_meter ? scales[_i] : 1;
        float parts[2] = {row->automatic ? SW_AUTO : row->initial[0] * scale,
                          row->initial[1] * scale};
        if (row->kind == FLOATS) {
            memcpy((char *)&wanted + row->def.offset, parts, row->def.size);
        } else if (row->kind != LINK) {
            put_integer(&wanted, row->def, integer_at(&wanted, row->def) | row->initial_bits);
        }
    }
    assert_same_definitions(&got, &wanted, "the defaults", "the _init() functions");
}
END_TEST

// ---- Ranges ----

static void assert_verdict(const field *row, const char *call, sw_result result, double value,
                           bool accepted)
{
    const char *words = row->words ? row->words : strrchr(row->name, '.') + 1;
    if (accepted) {
        ck_assert_msg(result == SW_OK, "%s refused %s = %.9g: %s", call, row->name, value,
                      sw_last_error());
    } else {
        ck_assert_msg(result == SW_ERR_INVALID, "%s gave %d for %s = %.9g, not SW_ERR_INVALID",
                      call, result, row->name, value);
        ck_assert_msg(strstr(sw_last_error(), words), "%s refused %s = %.9g without naming it: %s",
                      call, row->name, value, sw_last_error());
    }
}

// Tries the value in each part of a vector, both at creation and with a setter.
static void assert_judged(const field *row, float units_per_meter, double value, bool accepted)
{
    const definitions before = definitions_before(row, units_per_meter);
    size_t parts = row->kind == FLOATS ? row->def.size / sizeof(float) : 1;
    for (size_t i = 0; i < parts; i++) {
        definitions defs = before;
        if (row->kind == FLOATS) {
            memcpy((char *)&defs + row->def.offset + i * sizeof(float), &(float){(float)value},
                   sizeof(float));
        } else {
            put_integer(&defs, row->def, (uint64_t)(int64_t)value);
        }
        assert_verdict(row, "creating", try_creating(&defs), value, accepted);
        if (!row->fixed) {
            assert_verdict(row, "setting", try_setting(&before, &defs), value, accepted);
        }
    }
}

static void assert_float_range(const field *row, float meter)
{
    float low = row->low * (row->per_meter ? meter : 1);
    float high = row->high * (row->per_meter ? meter : 1);
    assert_judged(row, meter, low, true);
    assert_judged(row, meter, high, true);
    assert_judged(row, meter, nextafterf(low, -INFINITY), false);
    assert_judged(row, meter, INFINITY, high == INFINITY);
    assert_judged(row, meter, nextafterf(high, INFINITY), high == INFINITY);
    if (row->def.size == sizeof(float) && low > SW_AUTO) {
        assert_judged(row, meter, SW_AUTO, row->automatic);
    }
}

static void assert_integer_range(const field *row, float meter)
{
    bool is_bounded = row->low < row->high;
    assert_judged(row, meter, row->low, true);
    assert_judged(row, meter, row->high, true);
    // Below 0 is the largest value of all.
    assert_judged(row, meter, row->low - 1, !is_bounded);
    assert_judged(row, meter, row->high + 1, !is_bounded);
}

START_TEST(every_field_takes_its_range_and_nothing_beyond)
{
    for (const field *row = fields; row < fields + field_count; row++) {
        if (row->kind == FLOATS) {
            assert_judged(row, scales[_i], NAN, false);
            assert_judged(row, scales[_i], -INFINITY, false);
        }
        if (row->kind == FLOATS && !row->irregular) {
            assert_float_range(row, scales[_i]);
        } else if (row->kind == INTEGER && !row->irregular) {
            assert_integer_range(row, scales[_i]);
        }
    }
}
END_TEST

// ---- Ranges that are not simple ----

static sw_result try_scale(float units_per_meter)
{
    subject it;
    sw_settings settings = sw_settings_default(units_per_meter);
    sw_result result = create_world(&it, "grid", &settings);
    sw_world_destroy(it.world);
    return result;
}

START_TEST(scale_is_from_a_thousandth_to_ten_thousand)
{
    assert_ok(try_scale(1e-3f));
    assert_ok(try_scale(1e4f));
    assert_refused(try_scale(nextafterf(1e-3f, 0)), SW_ERR_INVALID, "units_per_meter");
    assert_refused(try_scale(nextafterf(1e4f, INFINITY)), SW_ERR_INVALID, "units_per_meter");
}
END_TEST

static sw_result try_geometry(float units_per_meter, sw_geometry geometry)
{
    definitions defs = plain_definitions(units_per_meter);
    defs.body.type = SW_BODY_STATIC;
    defs.shape.geometry = geometry;
    return try_creating(&defs);
}

START_TEST(geometry_is_from_a_millimetre_across_to_fifty_kilometres_out)
{
    float meter = scales[_i], least = 1e-3f * meter, most = 50000 * meter;
    float beyond = nextafterf(most, INFINITY);
    assert_ok(try_geometry(meter, sw_circle(least / 2)));
    assert_refused(try_geometry(meter, sw_circle(0.499f * least)), SW_ERR_INVALID, "radius");
    assert_ok(try_geometry(meter, sw_box(least, least)));
    assert_refused(try_geometry(meter, sw_box(0.998f * least, least)), SW_ERR_INVALID, "width");
    assert_refused(try_geometry(meter, sw_box(least, 0.998f * least)), SW_ERR_INVALID, "height");

    assert_ok(try_geometry(meter, sw_circle(most)));
    assert_refused(try_geometry(meter, sw_circle(beyond)), SW_ERR_LIMIT, "50 km");
    assert_ok(try_geometry(meter, sw_segment(sw_v2(-most, 0), sw_v2(0, most))));
    assert_refused(try_geometry(meter, sw_segment(sw_v2(-beyond, 0), sw_v2(0, 0))), SW_ERR_LIMIT,
                   "50 km");
    assert_refused(try_geometry(meter, sw_segment(sw_v2(0, 0), sw_v2(0, beyond))), SW_ERR_LIMIT,
                   "50 km");

    sw_geometry circle = sw_circle(meter);
    circle.offset.x = most - meter;
    assert_ok(try_geometry(meter, circle));
    circle.offset.x = beyond - meter;
    assert_refused(try_geometry(meter, circle), SW_ERR_LIMIT, "50 km");
}
END_TEST

START_TEST(geometry_needs_a_known_type_and_a_scale)
{
    sw_geometry geometry = sw_circle(1);
    geometry.scale.y = 0;
    assert_refused(try_geometry(1, geometry), SW_ERR_INVALID, "scale");
    geometry = sw_circle(1);
    geometry.type = SW_GEOMETRY_TILES;
    ck_assert_int_eq(try_geometry(1, geometry), SW_ERR_INVALID);
    geometry.type = SW_GEOMETRY_HULL + 1;
    assert_refused(try_geometry(1, geometry), SW_ERR_INVALID, "type");
}
END_TEST

START_TEST(ranges_exclude_what_has_no_meaning)
{
    definitions defs = plain_definitions(1);
    defs.joint.axis = sw_v2(0, 0);
    assert_refused(try_creating(&defs), SW_ERR_INVALID, "axis");

    defs = plain_definitions(1);
    defs.joint.type = SW_JOINT_DISTANCE;
    defs.joint.lower = nextafterf(0, -1);
    assert_refused(try_creating(&defs), SW_ERR_INVALID, "lower");

    defs = plain_definitions(1);
    defs.character.up = sw_v2(1e-30f, 0);
    assert_refused(try_creating(&defs), SW_ERR_INVALID, "up");

    defs = plain_definitions(1);
    defs.map.cell_size.x = -1;
    assert_refused(try_creating(&defs), SW_ERR_INVALID, "cell_size");
}
END_TEST

void add_range_tests(TCase *tcase)
{
    const int scale_count = (int)(sizeof scales / sizeof *scales);
    tcase_add_test(tcase, table_lists_every_member_of_every_definition);
    tcase_add_test(tcase, table_lists_every_flag_that_the_library_knows);
    tcase_add_test(tcase, every_row_has_a_new_value_and_a_range);
    tcase_add_loop_test(tcase, every_field_has_its_default, 0, scale_count);
    tcase_add_loop_test(tcase, every_field_takes_its_range_and_nothing_beyond, 0, scale_count);
    tcase_add_test(tcase, scale_is_from_a_thousandth_to_ten_thousand);
    tcase_add_loop_test(tcase, geometry_is_from_a_millimetre_across_to_fifty_kilometres_out, 0,
                        scale_count);
    tcase_add_test(tcase, geometry_needs_a_known_type_and_a_scale);
    tcase_add_test(tcase, ranges_exclude_what_has_no_meaning);
}
