#include "same_world.h"

#include "builder.h"

#include <math.h>
#include <stdio.h>

enum {
    MAX_OBJECTS = 64 ///< Of one sort, in a sample.
};

/// The worlds being compared. Each pair of values below is in the same order.
typedef struct comparison {
    const sw_world *worlds[2]; ///< What was read from a file, and what was wanted.
    float slack;
    char object[64]; ///< The one being compared, for messages.
} comparison;

#define DROP_TAG(id) ((id).bits = SW_PORTABLE(id))
#define ASSERT_SAME(it, what, pair) assert_same(it, what, &(pair)[0], &(pair)[1], sizeof *(pair))

/// For a member made of floats: makes those that are within the slack equal.
#define ALLOW_SLACK(it, pair, member) \
    allow_slack(it, &(pair)[0].member, &(pair)[1].member, sizeof(pair)[0].member)

static void allow_slack(const comparison *it, void *got, const void *wanted, size_t size)
{
    for (size_t i = 0; i < size / sizeof(float); i++) {
        if (fabsf(((float *)got)[i] - ((const float *)wanted)[i]) <= it->slack) {
            ((float *)got)[i] = ((const float *)wanted)[i];
        }
    }
}

void assert_same_bytes(const char *what, const void *got, const void *wanted, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        union {
            uint32_t bits;
            float number;
        } a, b;
        memcpy(&a, (const char *)got + at, sizeof a);
        memcpy(&b, (const char *)wanted + at, sizeof b);
        if (a.bits != b.bits) {
            ck_abort_msg("%s: at byte %u is %.9g (0x%x), not %.9g (0x%x)", what, (unsigned)at,
                         (double)a.number, a.bits, (double)b.number, b.bits);
        }
    }
}

static void assert_same(const comparison *it, const char *part, const void *got, const void *wanted,
                        size_t size)
{
    char what[128];
    (void)snprintf(what, sizeof what, "%s, %s", it->object, part);
    assert_same_bytes(what, got, wanted, size);
}

static void name_object(comparison *it, const char *sort, uint32_t place)
{
    (void)snprintf(it->object, sizeof it->object, "%s %u", sort, place);
}

static void compare_spans(const comparison *it, const char *what, sw_span got, sw_span wanted)
{
    ck_assert_uint_eq(got.count, wanted.count);
    assert_same(it, what, got.items, wanted.items, (size_t)got.count * got.stride);
}

/// A list of the handles of bodies, shapes or joints.
typedef struct handles {
    uint64_t bits[MAX_OBJECTS];
    uint32_t count;
} handles;

static void compare_handles(const comparison *it, const char *what, handles lists[2])
{
    ck_assert_uint_eq(lists[0].count, lists[1].count);
    ck_assert_uint_le(lists[0].count, MAX_OBJECTS);
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < lists[side].count; i++) {
            lists[side].bits[i] = SW_PORTABLE((sw_body_id){lists[side].bits[i]});
        }
    }
    assert_same(it, what, lists[0].bits, lists[1].bits, lists[0].count * sizeof(uint64_t));
}

static void compare_globals(const comparison *it)
{
    sw_settings settings[2];
    sw_detail details[2];
    sw_profile profiles[2];
    for (int side = 0; side < 2; side++) {
        settings[side] = settings_of(it->worlds[side]);
        details[side] = sw_detail_default();
        assert_ok(sw_world_get_detail(it->worlds[side], &details[side]));
        profiles[side] = profile_of(it->worlds[side]);
    }
    ASSERT_SAME(it, "sw_settings", settings);
    compare_spans(it, "sw_gravity_source", sw_world_gravity_sources(it->worlds[0]),
                  sw_world_gravity_sources(it->worlds[1]));
    compare_spans(it, "sw_focus", details[0].focuses, details[1].focuses);
    compare_spans(it, "sw_tier", details[0].tiers, details[1].tiers);
    details[0].focuses = details[1].focuses;
    details[0].tiers = details[1].tiers;
    ASSERT_SAME(it, "sw_detail", details);
    ck_assert_uint_eq(profiles[0].steps, profiles[1].steps);
    ck_assert_uint_eq(profiles[0].contacts, profiles[1].contacts);
}

static void compare_layers(const comparison *it)
{
    for (uint32_t a = 0; a < SW_LAYER_COUNT; a++) {
        ck_assert_str_eq(sw_layer_name(it->worlds[0], a), sw_layer_name(it->worlds[1], a));
        for (uint32_t b = 0; b < SW_LAYER_COUNT; b++) {
            if (sw_layer_collides(it->worlds[0], a, b) != sw_layer_collides(it->worlds[1], a, b)) {
                ck_abort_msg("the matrix differs for layers %u and %u", a, b);
            }
        }
    }
}

static void compare_shapes(const comparison *it, sw_body_id body)
{
    handles lists[2];
    for (int side = 0; side < 2; side++) {
        assert_ok(sw_body_list_shapes(
            it->worlds[side], body, SW_BUFFER(lists[side].bits, MAX_OBJECTS), &lists[side].count));
    }
    compare_handles(it, "shapes", lists);
    for (uint32_t i = 0; i < lists[0].count; i++) {
        sw_shape_def defs[2];
        sw_span points[2];
        for (int side = 0; side < 2; side++) {
            defs[side] = shape_def_of(it->worlds[side], (sw_shape_id){lists[0].bits[i]});
            points[side] = SW_SPAN(defs[side].geometry.points, defs[side].geometry.point_count);
            defs[side].geometry.points = NULL;
        }
        ASSERT_SAME(it, "sw_shape_def", defs);
        compare_spans(it, "points", points[0], points[1]);
    }
}

static void compare_character(const comparison *it, sw_body_id body)
{
    sw_character_def defs[2];
    sw_character_state states[2];
    for (int side = 0; side < 2; side++) {
        defs[side] = sw_character_def_default();
        assert_ok(sw_character_get(it->worlds[side], body, &defs[side]));
        assert_ok(sw_character_get_state(it->worlds[side], body, &states[side], sizeof *states));
        DROP_TAG(states[side].ground_body);
        DROP_TAG(states[side].ground_shape);
    }
    ASSERT_SAME(it, "sw_character_def", defs);
    ALLOW_SLACK(it, states, position);
    ALLOW_SLACK(it, states, motion);
    ALLOW_SLACK(it, states, ground_point);
    ALLOW_SLACK(it, states, ground_normal);
    ALLOW_SLACK(it, states, ground_velocity);
    ALLOW_SLACK(it, states, side_normal);
    ASSERT_SAME(it, "sw_character_state", states);
}

// A kind's geometry cannot be read back, so this feels for it from points round the cell's centre.
static void compare_outline(const comparison *it, sw_body_id map, sw_cell cell)
{
    sw_vec2 center;
    const sw_world *wanted = it->worlds[1];
    sw_shape_def kind = shape_def_of(
        wanted, sw_tilemap_kind_shape(wanted, map, sw_tilemap_cell(wanted, map, cell)));
    assert_ok(sw_tilemap_cell_center(wanted, map, cell, &center));
    sw_query_filter filter = sw_query_filter_default();
    filter.flags = SW_QUERY_TRIGGERS;
    filter.mask = kind.filter.layers;
    for (int i = 0; i < 6; i++) {
        sw_rot turn = sw_rot_from_angle((float)i);
        sw_vec2 point = sw_v2(center.x + 2 * turn.c, center.y + 2 * turn.s);
        sw_hit hits[2];
        for (int side = 0; side < 2; side++) {
            assert_ok(sw_query_closest(it->worlds[side], point, INFINITY, &filter, &hits[side],
                                       sizeof *hits));
        }
        ALLOW_SLACK(it, hits, distance);
        assert_same(it, "a cell's outline", &hits[0].distance, &hits[1].distance, sizeof(float));
    }
}

static void compare_tilemap(const comparison *it, sw_body_id map)
{
    sw_tilemap_def defs[2];
    sw_tilemap_info infos[2];
    for (int side = 0; side < 2; side++) {
        defs[side] = sw_tilemap_def_default(sw_v2(0, 0));
        assert_ok(sw_tilemap_get(it->worlds[side], map, &defs[side]));
        assert_ok(sw_tilemap_get_info(it->worlds[side], map, &infos[side], sizeof *infos));
    }
    ASSERT_SAME(it, "sw_tilemap_def", defs);
    assert_same(it, "sw_tilemap_info", &infos[0], &infos[1],
                offsetof(sw_tilemap_info, built_chunks));
    for (uint32_t kind = 1; kind <= infos[0].kinds; kind++) {
        ck_assert_uint_eq(SW_PORTABLE(sw_tilemap_kind_shape(it->worlds[0], map, (uint16_t)kind)),
                          SW_PORTABLE(sw_tilemap_kind_shape(it->worlds[1], map, (uint16_t)kind)));
    }
    uint16_t last_kind = 0;
    for (sw_cell cell = infos[0].min; cell.row <= infos[0].max.row; cell.row++) {
        for (cell.column = infos[0].min.column; cell.column <= infos[0].max.column; cell.column++) {
            uint16_t kind = sw_tilemap_cell(it->worlds[0], map, cell);
            if (kind != sw_tilemap_cell(it->worlds[1], map, cell)) {
                ck_abort_msg("%s: cell (%d, %d) differs", it->object, cell.column, cell.row);
            }
            if (kind != 0 && kind != last_kind) {
                compare_outline(it, map, cell);
                last_kind = kind;
            }
        }
    }
}

static void compare_zone(const comparison *it, sw_body_id body)
{
    sw_zone_def defs[2] = {sw_zone_def_default(), sw_zone_def_default()};
    ck_assert_int_eq(sw_zone_get(it->worlds[0], body, &defs[0]),
                     sw_zone_get(it->worlds[1], body, &defs[1]));
    ASSERT_SAME(it, "sw_zone_def", defs);
}

static void compare_body(const comparison *it, sw_body_id body)
{
    sw_body_def defs[2];
    sw_body_state states[2];
    for (int side = 0; side < 2; side++) {
        defs[side] = body_def_of(it->worlds[side], body);
        states[side] = state_of(it->worlds[side], body);
    }
    ALLOW_SLACK(it, defs, position);
    ALLOW_SLACK(it, defs, angle);
    ALLOW_SLACK(it, defs, velocity);
    ALLOW_SLACK(it, defs, angular_velocity);
    ASSERT_SAME(it, "sw_body_def", defs);
    ALLOW_SLACK(it, states, pose);
    assert_same(it, "sw_pose", &states[0].pose, &states[1].pose, sizeof(sw_pose));
    compare_shapes(it, body);
    compare_zone(it, body);
    if (sw_character_exists(it->worlds[0], body) || sw_character_exists(it->worlds[1], body)) {
        compare_character(it, body);
    }
    if (sw_tilemap_exists(it->worlds[0], body) || sw_tilemap_exists(it->worlds[1], body)) {
        compare_tilemap(it, body);
    }
}

static void compare_bodies(comparison *it)
{
    handles lists[2];
    for (int side = 0; side < 2; side++) {
        assert_ok(sw_world_list_bodies(it->worlds[side], SW_BUFFER(lists[side].bits, MAX_OBJECTS),
                                       &lists[side].count));
    }
    compare_handles(it, "bodies", lists);
    for (uint32_t i = 0; i < lists[0].count; i++) {
        sw_body_id body = {lists[0].bits[i]};
        name_object(it, "body", i);
        compare_body(it, body);
        for (uint32_t k = 0; k < i; k++) {
            sw_body_id other = {lists[0].bits[k]};
            if (sw_body_ignored(it->worlds[0], body, other) !=
                sw_body_ignored(it->worlds[1], body, other)) {
                ck_abort_msg("bodies %u and %u differ in whether they ignore each other", k, i);
            }
        }
    }
}

static void compare_joints(comparison *it)
{
    handles lists[2];
    for (int side = 0; side < 2; side++) {
        assert_ok(sw_world_list_joints(it->worlds[side], SW_BUFFER(lists[side].bits, MAX_OBJECTS),
                                       &lists[side].count));
    }
    compare_handles(it, "joints", lists);
    for (uint32_t i = 0; i < lists[0].count; i++) {
        sw_joint_id joint = {lists[0].bits[i]};
        sw_joint_def defs[2];
        sw_joint_state states[2];
        for (int side = 0; side < 2; side++) {
            defs[side] = joint_def_of(it->worlds[side], joint);
            states[side] = joint_state_of(it->worlds[side], joint);
            DROP_TAG(defs[side].body_a);
            DROP_TAG(defs[side].body_b);
        }
        name_object(it, "joint", i);
        ASSERT_SAME(it, "sw_joint_def", defs);
        ALLOW_SLACK(it, states, angle);
        assert_same(it, "angle", &states[0].angle, &states[1].angle, sizeof(float));
    }
}

void assert_same_world(const sw_world *got, const sw_world *wanted, float slack)
{
    comparison it = {{got, wanted}, slack, "the world"};
    compare_globals(&it);
    compare_layers(&it);
    compare_joints(&it);
    compare_bodies(&it);
}

// Moves `*at` past the next event of `kinds`. The result's kind is 0 if there is none.
static sw_event next_event(const sw_world *world, uint32_t kinds, uint32_t *at)
{
    sw_span events = sw_world_events(world);
    while (*at < events.count) {
        sw_event event = *SW_AT(sw_event, events, (*at)++);
        if (event.kind & kinds) {
            DROP_TAG(event.body_a);
            DROP_TAG(event.body_b);
            DROP_TAG(event.shape_a);
            DROP_TAG(event.shape_b);
            DROP_TAG(event.joint);
            return event;
        }
    }
    return (sw_event){0};
}

int assert_same_events(const sw_world *got, const sw_world *wanted, uint32_t kinds, float slack)
{
    comparison it = {{got, wanted}, slack, ""};
    uint32_t at[2] = {0, 0};
    for (int count = 0;; count++) {
        sw_event events[2] = {next_event(got, kinds, &at[0]), next_event(wanted, kinds, &at[1])};
        name_object(&it, "event", (uint32_t)count);
        ALLOW_SLACK(&it, events, point);
        ALLOW_SLACK(&it, events, normal);
        ALLOW_SLACK(&it, events, relative_velocity);
        ALLOW_SLACK(&it, events, depth);
        ALLOW_SLACK(&it, events, impulse);
        ALLOW_SLACK(&it, events, speed);
        ALLOW_SLACK(&it, events, fraction);
        ASSERT_SAME(&it, "sw_event", events);
        if (events[0].kind == 0) {
            return count;
        }
    }
}
