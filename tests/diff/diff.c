// Finding where two peers parted.
#include "builder.h"

#include <swivel/physics.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct game {
    sw_world *world;
    sw_body_id floor, crate, pond, map, hero;
    sw_joint_id rope;
} game;

// `address` stands for a pointer in user data, which differs between processes.
static game start_game(const char *provider, uint64_t address, const char *recording)
{
    game it = {.world = make_world(provider, -10)};
    if (recording) {
        must(sw_world_record(it.world, recording));
    }
    it.floor = add_floor(it.world, 40);
    it.crate = add_body_with(it.world, SW_BODY_DYNAMIC, 0, 1, sw_box(1, 1),
                             .body.user_data = address, .shape.user_data = address);
    it.pond = add_body_with(it.world, SW_BODY_STATIC, 9, 1, sw_circle(2),
                            .shape.flags = SW_SHAPE_TRIGGER);
    const sw_zone_def water = sw_zone_def_default();
    must(sw_zone_set(it.world, it.pond, &water));
    it.map = add_map(it.world, sw_v2(1, 1), );
    fill_cells(it.world, it.map, (sw_cell){-9, 2}, 3, 3, 1);
    it.hero = make_character(it.world, add_body(it.world, SW_BODY_KINEMATIC, 5, 1, sw_box(1, 1)), );
    it.rope =
        add_joint(it.world, SW_JOINT_DISTANCE, it.floor,
                  add_body(it.world, SW_BODY_DYNAMIC, 3, 3, sw_circle(0.2f)), .user_data = address);
    return it;
}

// Frees both.
static sw_difference diff_of(blob a, blob b)
{
    sw_difference found;
    must(sw_diff(a.data, a.size, b.data, b.size, &found, sizeof found));
    free(a.data);
    free(b.data);
    return found;
}

static void assert_field(const sw_difference *found, const char *object, const char *field,
                         const char *a, const char *b)
{
    ck_assert_msg(!strcmp(found->object, object) && !strcmp(found->field, field) &&
                      (!a || (!strcmp(found->values[0], a) && !strcmp(found->values[1], b))),
                  "wanted %s of %s: %s", field, object, found->text);
}

static const char *const edits[][4] = {
    {"shape 1 of body 1", "friction", "0.5", "0.50000006"},
    {"body 1", "linear_damping", "0", "2"},
    {"body 1", "flags", "0x0", "0x2"},
    {"the settings", "gravity", "(0, -10)", "(0, -9)"},
    {"the zone of body 2", "density", "0", "3"},
    {"the tile map of body 3", "cell (-8, 3)", "1", "0"},
    {"the character of body 4", "slope_limit", "0.87266463", "0.5"},
    {"joint 0", "break_force", "inf", "900"},
    {"the geometry of shape 2 of body 2", "radius", "2", "3"},
    {"the pair of body 0 and body 1", "ignored", "0", "1"},
    {"body 6", "exists", "false", "true"},
    {"shape 1 of body 1", "group", "0", "-4"},
    {"layer 2", "collides", "0xffffffffffffffff", "0xfffffffffffffffb"},
};

static void edit(game it, int which)
{
    const sw_zone_def thick = WITH(sw_zone_def_default(), .density = 3);
    sw_shape_id box = first_shape(it.world, it.crate);
    switch (which) {
    case 0:
        change_shape(it.world, box, .material.friction = nextafterf(0.5f, 1));
        break;
    case 1:
        change_body(it.world, it.crate, .linear_damping = 2);
        break;
    case 2:
        change_body(it.world, it.crate, .flags = SW_BODY_BULLET);
        break;
    case 3:
        change_settings(it.world, .gravity.y = -9);
        break;
    case 4:
        must(sw_zone_set(it.world, it.pond, &thick));
        break;
    case 5:
        must(sw_tilemap_set_cell(it.world, it.map, (sw_cell){-8, 3}, 0));
        break;
    case 6:
        make_character(it.world, it.hero, .slope_limit = 0.5f);
        break;
    case 7:
        change_joint(it.world, it.rope, .break_force = 900);
        break;
    case 8:
        change_shape(it.world, first_shape(it.world, it.pond), .geometry.radius = 3);
        break;
    case 9:
        must(sw_body_set_ignored(it.world, it.crate, it.floor, SW_IGNORE_ALWAYS));
        break;
    case 10:
        add_body(it.world, SW_BODY_STATIC, 0, 0, NO_SHAPE);
        break;
    case 11:
        change_shape(it.world, box, .group = -4);
        break;
    default:
        must(sw_layer_set_collides(it.world, 2, 2, false));
    }
}

START_TEST(snapshots_and_saves_name_the_cause_before_its_effects)
{
    game a = start_game("grid", 1, NULL), b = start_game("grid", 2, NULL);
    edit(b, _i);
    run_ticks(a.world, 30, 0);
    run_ticks(b.world, 30, 0);
    const sw_difference found[] = {diff_of(take_snapshot(a.world), take_snapshot(b.world)),
                                   diff_of(take_save(a.world), take_save(b.world))};
    for (int i = 0; i < 2; i++) {
        ck_assert(found[i].kind == SW_DIFF_STATE && found[i].step == 30);
        assert_field(&found[i], edits[_i][0], edits[_i][1], edits[_i][2], edits[_i][3]);
    }
    sw_world_destroy(a.world);
    sw_world_destroy(b.world);
}
END_TEST

START_TEST(peers_in_step_are_the_same_despite_user_data_queries_and_rollbacks)
{
    game a = start_game("grid", 1, NULL), b = start_game("grid", 2, NULL);
    for (int tick = 0; tick < 90; tick++) {
        blob before = take_snapshot(b.world);
        must(sw_body_apply_impulse(b.world, b.crate, sw_v2(3, 3), NULL));
        run_ticks(b.world, 2, 0);
        must(sw_world_restore(b.world, before.data, before.size));
        free(before.data);
        run_ticks(a.world, 1, 0);
        run_ticks(b.world, 1, 0);
        sw_hit hit;
        must(sw_query_closest(b.world, sw_v2(0, 0), 9, NULL, &hit, sizeof hit));
        (void)sw_world_checksum(b.world);
        sw_difference found = diff_of(take_snapshot(a.world), take_snapshot(b.world));
        ck_assert_msg(found.kind == SW_DIFF_NONE, "%s", found.text);
    }
    must(sw_body_set_velocity(b.world, b.crate, sw_v2(1e-9f, 0)));
    sw_difference found = diff_of(take_snapshot(a.world), take_snapshot(b.world));
    assert_field(&found, "body 1", "velocity", "(0, 0)", "(9.99999972e-10, 0)");
    ck_assert_uint_eq(found.body.bits, SW_PORTABLE(a.crate));
    sw_world_destroy(a.world);
    sw_world_destroy(b.world);
}
END_TEST

START_TEST(hidden_state_is_named_by_its_part)
{
    game a = start_game("grid", 1, NULL), b = start_game("grid:cell_size=7", 1, NULL);
    sw_difference found = diff_of(take_snapshot(a.world), take_snapshot(b.world));
    assert_field(&found, "the provider's options, impulses and caches", "", "", "");
    must(sw_layer_set_name(b.world, 3, "glass"));
    found = diff_of(take_save(a.world), take_save(b.world));
    assert_field(&found, "the layers' names", "", "", "");
    sw_world_destroy(a.world);
    sw_world_destroy(b.world);
}
END_TEST

static blob snapshot_of_ecs(float gravity, bool has_entity)
{
    sw_ecs *ecs;
    blob out;
    must(sw_ecs_create(NULL, &ecs));
    must(sw_physics_install(ecs, NULL));
    change_settings(sw_physics_world(ecs), .gravity.y = gravity);
    sw_entity entity;
    if (has_entity) {
        must(sw_ecs_spawn(ecs, &entity));
    }
    must(sw_ecs_snapshot(ecs, NULL, 0, &out.size));
    out.data = malloc(out.size);
    must(sw_ecs_snapshot(ecs, out.data, out.size, &out.size));
    sw_ecs_destroy(ecs);
    return out;
}

START_TEST(snapshots_of_ecss_are_compared_by_their_worlds_and_then_their_entities)
{
    sw_difference found = diff_of(snapshot_of_ecs(5, false), snapshot_of_ecs(6, true));
    assert_field(&found, "the settings", "gravity", "(0, 5)", "(0, 6)");
    found = diff_of(snapshot_of_ecs(5, false), snapshot_of_ecs(5, true));
    assert_field(&found, "the ECS's entities and components", "", "", "");
    ck_assert(diff_of(snapshot_of_ecs(5, true), snapshot_of_ecs(5, true)).kind == SW_DIFF_NONE);
}
END_TEST

// ---- Recordings ----

typedef enum slip {
    NO_SLIP,
    OTHER_ORDER,
    OTHER_IMPULSE,
    EXTRA_CALL,
    OTHER_DT,
    EARLY_END,
    AMID_HARMLESS_ONES,
    HOOK
} slip;

static void spin_crate(void *crate, sw_substep *substep, uint32_t index, float dt)
{
    (void)index, (void)dt;
    must(sw_substep_set_velocity(substep, *(sw_body_id *)crate, sw_v2(0, 0), 1));
}

static blob read_and_remove(const char *path)
{
    const size_t room = 1 << 20;
    FILE *file = fopen(path, "rb");
    ck_assert(file);
    blob out = {malloc(room), 0};
    out.size = fread(out.data, 1, room, file);
    ck_assert(fclose(file) == 0 && remove(path) == 0);
    return out;
}

// It slips in step 41.
static blob record(const char *provider, uint64_t address, slip how)
{
    const char *path = "diff.swrec";
    game it = start_game(provider, address, path);
    run_ticks(it.world, 40, 0);
    if (how == AMID_HARMLESS_ONES) {
        must(sw_body_set_user_data(it.world, it.floor, 9));
    }
    bool is_swapped = how == OTHER_ORDER || how == AMID_HARMLESS_ONES;
    bool is_harder = how == OTHER_IMPULSE || how == AMID_HARMLESS_ONES;
    if (is_swapped) {
        must(sw_character_move(it.world, it.hero, sw_v2(0.1f, 0), NULL, 0));
    }
    must(sw_body_apply_impulse(it.world, it.crate, sw_v2(is_harder ? 2 : 1, 0), NULL));
    if (!is_swapped) {
        must(sw_character_move(it.world, it.hero, sw_v2(0.1f, 0), NULL, 0));
    }
    if (how == HOOK) {
        must(sw_world_set_mid_step(it.world, spin_crate, &it.crate));
    }
    if (how == EXTRA_CALL) {
        must(sw_body_apply_torque(it.world, it.crate, 4));
    }
    must(sw_world_step(it.world, how == OTHER_DT ? 0.02f : TICK));
    run_ticks(it.world, how == EARLY_END ? 9 : 59, 0);
    sw_world_destroy(it.world);
    return read_and_remove(path);
}

static sw_difference after_slip(const char *provider, slip how)
{
    blob first = record(provider, 1, NO_SLIP);
    return diff_of(first, record(provider, 2, how));
}

START_TEST(recordings_name_the_first_call_that_matters)
{
    const char *provider = providers[_i];
    ck_assert(after_slip(provider, NO_SLIP).kind == SW_DIFF_NONE);
    ck_assert(after_slip(provider, OTHER_ORDER).kind == SW_DIFF_NONE);

    sw_difference found = after_slip(provider, OTHER_IMPULSE);
    ck_assert(found.kind == SW_DIFF_CALLS && found.step == 41);
    ck_assert_str_eq(found.calls[1], "sw_body_apply_impulse on body 1");
    assert_field(&found, "body 1", "velocity", NULL, NULL);

    found = after_slip(provider, AMID_HARMLESS_ONES);
    ck_assert_str_eq(found.calls[0], "sw_body_apply_impulse on body 1");
    ck_assert_str_eq(found.calls[1], found.calls[0]);

    found = after_slip(provider, EXTRA_CALL);
    ck_assert_str_eq(found.calls[0], "sw_world_step");
    ck_assert_str_eq(found.calls[1], "sw_body_apply_torque on body 1");
    assert_field(&found, "body 1", "torque", "0", "4");

    found = after_slip(provider, OTHER_DT);
    ck_assert(found.kind == SW_DIFF_CALLS && found.step == 41);
    assert_field(&found, "the world", "dt", "0.0166666675", "0.0199999996");

    found = after_slip(provider, EARLY_END);
    ck_assert(found.kind == SW_DIFF_LENGTH && found.step == 51);
}
END_TEST

// Destroying in another order shows only when a slot is next used.
static blob record_destroying(int first)
{
    const char *path = "order.swrec";
    sw_world *world = make_world("grid", -10);
    must(sw_world_record(world, path));
    sw_body_id bodies[2];
    for (int i = 0; i < 2; i++) {
        bodies[i] =
            add_body_with(world, SW_BODY_STATIC, 0, 0, NO_SHAPE, .body.user_data = (uint64_t)first);
    }
    run_ticks(world, 4, 0);
    must(sw_body_destroy(world, bodies[first]));
    must(sw_body_destroy(world, bodies[1 - first]));
    run_ticks(world, 4, 0);
    add_body_with(world, SW_BODY_STATIC, 0, 0, NO_SHAPE, .body.user_data = (uint64_t)first);
    run_ticks(world, 4, 0);
    sw_world_destroy(world);
    return read_and_remove(path);
}

START_TEST(recordings_name_a_call_whose_effect_shows_later)
{
    blob first = record_destroying(0);
    sw_difference found = diff_of(first, record_destroying(1));
    ck_assert(found.kind == SW_DIFF_CALLS && found.step == 9);
    ck_assert_str_eq(found.calls[0], "sw_body_destroy on body 0");
    ck_assert_msg(strstr(found.text, "differ in step 5") && strstr(found.text, "shows in step 9"),
                  "%s", found.text);
}
END_TEST

// What a mid-step hook does is not in a recording.
START_TEST(recordings_with_the_same_calls_say_which_a_replay_agrees_with)
{
    for (int i = 0; i < 2; i++) {
        blob first = record("grid", 1, i ? HOOK : NO_SLIP);
        sw_difference found = diff_of(first, record("grid", 1, i ? NO_SLIP : HOOK));
        ck_assert(found.kind == SW_DIFF_RESULTS && found.step == 41);
        ck_assert_msg(strstr(found.text, i ? "agrees with B" : "agrees with A"), "%s", found.text);
    }
    if (provider_count > 1) {
        blob first = record("grid", 1, NO_SLIP);
        sw_difference found = diff_of(first, record(providers[1], 1, NO_SLIP));
        ck_assert_msg(found.kind == SW_DIFF_RESULTS && found.body.bits &&
                          strstr(found.text, providers[1]),
                      "%s", found.text);
    }
}
END_TEST

START_TEST(damaged_and_unlike_inputs_are_refused)
{
    game it = start_game("grid", 1, NULL);
    blob snapshot = take_snapshot(it.world), tape = record("grid", 1, NO_SLIP);
    sw_difference found;
#define DIFF(a, a_size, b, b_size) sw_diff(a, a_size, b, b_size, &found, sizeof found)
    assert_refused(DIFF(snapshot.data, snapshot.size, tape.data, tape.size), SW_ERR_INVALID,
                   "A is a snapshot, and B a recording");
    assert_refused(DIFF(snapshot.data, snapshot.size, "{}", 2), SW_ERR_FORMAT, "B: this is not");
    assert_refused(DIFF(NULL, 0, "", 0), SW_ERR_INVALID, "A: the data is NULL");
    assert_refused(DIFF(snapshot.data, 90, snapshot.data, snapshot.size), SW_ERR_FORMAT,
                   "A: the snapshot is cut short");
    assert_refused(DIFF(tape.data, tape.size, tape.data, tape.size - 99), SW_ERR_FORMAT,
                   "agree for 98 steps, but then B is cut short");
    snapshot.data[snapshot.size / 2] ^= 1;
    assert_refused(DIFF(snapshot.data, snapshot.size, snapshot.data, snapshot.size), SW_ERR_FORMAT,
                   "damaged");
    free(snapshot.data);
    free(tape.data);
    sw_world_destroy(it.world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("diff");
    TCase *tests = add_case(suite, "diff");
    tcase_add_loop_test(tests, snapshots_and_saves_name_the_cause_before_its_effects, 0,
                        sizeof edits / sizeof *edits);
    tcase_add_test(tests, peers_in_step_are_the_same_despite_user_data_queries_and_rollbacks);
    tcase_add_test(tests, hidden_state_is_named_by_its_part);
    tcase_add_test(tests, snapshots_of_ecss_are_compared_by_their_worlds_and_then_their_entities);
    add_provider_test(tests, recordings_name_the_first_call_that_matters);
    tcase_add_test(tests, recordings_name_a_call_whose_effect_shows_later);
    tcase_add_test(tests, recordings_with_the_same_calls_say_which_a_replay_agrees_with);
    tcase_add_test(tests, damaged_and_unlike_inputs_are_refused);
    return suite;
}
