// Constant forces, and zones' gravity, waking and state.
#include "forces.h"

#include <stdio.h>
#include <stdlib.h>

static sw_body_id add_ball(sw_world *world, float x, float y)
{
    return add_body(world, SW_BODY_DYNAMIC, x, y, sw_circle(0.5f));
}

START_TEST(constant_force_acts_in_every_step_and_lets_a_body_sleep)
{
    sw_world *world = make_default_world(100, .def.provider = providers[_i]);
    sw_body_id rocket =
        add_body_with(world, SW_BODY_DYNAMIC, 0, -500, sw_box(100, 100), .body.mass = 2,
                      .body.constant_force = sw_v2(200, -1960), .body.constant_torque = 1e4f / 3);
    add_body(world, SW_BODY_STATIC, 0, 50, sw_box(1000, 100));
    sw_body_id crate = add_body_with(world, SW_BODY_DYNAMIC, 0, -50, sw_box(100, 100),
                                     .body.constant_force.x = 50);
    run_ticks(world, 120, 0);
    sw_body_state state = state_of(world, rocket);
    ck_assert_float_eq_tol(state.velocity.x, 200, 0.1f);
    ck_assert_float_eq_tol(state.velocity.y, 0, 0.1f);
    ck_assert_float_eq_tol(state.angular_velocity, 2, 1e-3f);
    ck_assert(!state_of(world, crate).awake);
    change_body(world, crate, .constant_force.x = 1000);
    run_ticks(world, 10, 0);
    ck_assert_float_gt(state_of(world, crate).velocity.x, 50);
    sw_world_destroy(world);
}
END_TEST

START_TEST(slow_motor_keeps_its_load_awake_until_it_is_blocked)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id ceiling = add_body(world, SW_BODY_STATIC, 0, 1.09f, sw_box(4, 1));
    sw_body_id load = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1));
    add_joint(world, SW_JOINT_PRISMATIC, ceiling, load, .axis = sw_v2(0, 1), .anchor_a.y = -1.09f,
              .flags = SW_JOINT_MOTOR | SW_JOINT_COLLIDE_CONNECTED, .motor_speed = 0.03f,
              .max_force = 30);
    ck_assert_int_eq(run_ticks(world, 120, SW_EVENT_SLEEP), 0);
    ck_assert_float_eq_tol(position_of(world, load).y, 0.06f, 0.005f);
    ck_assert_int_eq(run_ticks(world, 180, SW_EVENT_SLEEP), 1);
    sw_world_destroy(world);
}
END_TEST

START_TEST(motor_joints_soft_spring_brings_its_body_all_the_way_and_then_sleeps)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id post = add_body(world, SW_BODY_STATIC, 0, 0, NO_SHAPE), ball = add_ball(world, 0, 0);
    add_joint(world, SW_JOINT_MOTOR_JOINT, post, ball, .flags = SW_JOINT_SPRING, .anchor_a.x = 0.5f,
              .hertz = 0.05f, .damping_ratio = 1);
    ck_assert_int_eq(run_ticks(world, 2400, SW_EVENT_SLEEP), 1);
    // A body may sleep once it has about 5 mm left to go.
    ck_assert_float_eq_tol(position_of(world, ball).x, 0.5f, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(highest_priority_gives_the_gravity_as_filters_and_bodies_allow)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id inner = add_zone(world, 0, 0, sw_box(8, 40), .flags = SW_ZONE_OWN_GRAVITY,
                                .gravity.y = 4, .priority = 1);
    add_zone(world, 0, 0, sw_box(60, 60), .flags = SW_ZONE_OWN_GRAVITY, .gravity.y = -2);
    change_shape(world, first_shape(world, inner), .filter.mask = SW_LAYER(0));
    const struct {
        sw_body_id body;
        float gravity;
    } expected[] = {
        {add_ball(world, 0, 0), 4},
        {add_ball(world, 10, 0), -2},
        {add_ball(world, 4, 0), 1},
        {add_ball(world, 40, 0), -10},
        {add_body_with(world, SW_BODY_DYNAMIC, -2, 0, sw_circle(0.5f), .body.gravity_scale = 2), 8},
        {add_body_with(world, SW_BODY_DYNAMIC, 2, 0, sw_circle(0.5f), .shape.filter.layers = 2),
         -2},
        {add_body_with(world, SW_BODY_DYNAMIC, 15, 0, sw_circle(0.5f),
                       .body.flags = SW_BODY_OWN_GRAVITY, .body.gravity.y = 3),
         3},
        {add_body(world, SW_BODY_DYNAMIC, 20, 0, sw_segment(sw_v2(-1, 0), sw_v2(1, 0))), -2},
    };
    run_ticks(world, 30, 0);
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        ck_assert_float_eq_tol(state_of(world, expected[i].body).velocity.y,
                               expected[i].gravity / 2, 1e-3f);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(sleeper_that_a_contact_wakes_keeps_its_zones_gravity)
{
    sw_world *world = make_world(providers[_i], -10);
    add_zone(world, 0, 0, sw_box(60, 60), .flags = SW_ZONE_OWN_GRAVITY);
    sw_body_id sleepers[] = {add_ball(world, 0, 0),
                             add_body_with(world, SW_BODY_DYNAMIC, 0, 5, sw_circle(0.5f),
                                           .body.flags = SW_BODY_START_ASLEEP)};
    for (int i = 0; i < 2; i++) {
        add_body_with(world, SW_BODY_DYNAMIC, -5, 5.0f * (float)i, sw_circle(0.5f),
                      .body.velocity.x = 2);
    }
    ck_assert_int_eq(run_ticks(world, 100, SW_EVENT_WAKE), 0);
    ck_assert(!state_of(world, sleepers[0]).awake && !state_of(world, sleepers[1]).awake);
    run_ticks(world, 80, 0);
    for (int i = 0; i < 2; i++) {
        ck_assert_float_gt(state_of(world, sleepers[i]).velocity.x, 0.9f);
        ck_assert_float_eq_tol(state_of(world, sleepers[i]).velocity.y, 0, 1e-3f);
    }
    sw_world_destroy(world);
}
END_TEST

enum {
    CHANGE_COUNT = 12,
    HARMLESS_FROM = 10
};

static void change_pond(sw_world *world, sw_body_id pond, sw_body_id ball, int change)
{
    sw_shape_id water = first_shape(world, pond);
    switch (change) {
    case 0:
        make_zone(world, pond, .density = 3, .drag = 3);
        break;
    case 1:
        must(sw_zone_remove(world, pond));
        break;
    case 2:
        must(sw_body_destroy(world, pond));
        break;
    case 3:
        must(sw_shape_destroy(world, water));
        break;
    case 4:
        must(sw_body_teleport(world, pond, sw_v2(0, -50), 0));
        break;
    case 5:
        change_body(world, pond, .flags |= SW_BODY_DISABLED);
        break;
    case 6:
        change_shape(world, water, .flags |= SW_SHAPE_DISABLED);
        break;
    case 7:
        change_shape(world, first_shape(world, ball), .filter.mask = 0);
        break;
    case 8:
        must(sw_body_set_ignored(world, pond, ball, SW_IGNORE_ALWAYS));
        break;
    case 9:
        add_zone(world, 0, 0, sw_circle(1), .drag = 1, .flow.x = 5);
        break;
    case 10:
        make_zone(world, pond, .density = 2, .drag = 3);
        change_shape(world, water, .user_data = 5);
        break;
    default:
        must(sw_world_shift_origin(world, sw_v2(64, 64)));
    }
}

// A restore comes between each change and its step, and must not lose it.
START_TEST(any_change_to_a_zone_wakes_its_sleepers_and_no_others)
{
    for (int change = 0; change < CHANGE_COUNT; change++) {
        sw_world *world = make_world(providers[_i], -10);
        sw_body_id pond = add_zone(world, 0, -2, sw_box(4, 4), .density = 2, .drag = 3);
        add_zone(world, 4, -2, sw_box(4, 4), .density = 2, .drag = 3);
        sw_body_id ball = add_ball(world, 0, 0), neighbor = add_ball(world, 4, 0);
        ck_assert_int_eq(run_ticks(world, 90, SW_EVENT_SLEEP), 2);
        change_pond(world, pond, ball, change);
        if (_i == 0) {
            blob snapshot = take_snapshot(world);
            must(sw_world_restore(world, snapshot.data, snapshot.size));
            free(snapshot.data);
        }
        run_ticks(world, 2, 0);
        ck_assert_msg(state_of(world, ball).awake == (change < HARMLESS_FROM), "change %d", change);
        ck_assert_msg(!state_of(world, neighbor).awake, "change %d", change);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(body_falls_at_full_weight_as_it_leaves_a_zone_and_after_the_last_has_gone)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id zone = add_zone(world, 0, 0, sw_box(9, 9), .flags = SW_ZONE_OWN_GRAVITY);
    sw_body_id ball = add_ball(world, 0, 0);
    run_ticks(world, 5, 0);
    must(sw_body_destroy(world, zone));
    run_ticks(world, 30, 0);
    ck_assert_float_eq_tol(state_of(world, ball).velocity.y, -5, 1e-3f);
    sw_world_destroy(world);
}
END_TEST

// A seeded game that makes, moves, changes and destroys zones among floating things.
static void play_turn(sw_world *world, uint32_t turn)
{
    uint32_t seed = turn * 2654435761U, count;
    sw_body_id bodies[256];
    must(sw_world_list_bodies(world, SW_BUFFER(bodies, 256), &count));
    sw_vec2 at = sw_v2(random_in(&seed, -6, 6), random_in(&seed, -2, 2));
    sw_body_id chosen = bodies[1 + (uint32_t)random_in(&seed, 0, (float)count - 1)];
    float roll = random_in(&seed, 0, 60);
    if (count < 8 || roll < 2) {
        add_body(world, SW_BODY_DYNAMIC, at.x, at.y, turn % 2 ? sw_box(1, 0.3f) : sw_circle(0.3f));
    } else if (roll < 3) {
        make_zone(world, add_trigger(world, turn % 3, at.x, at.y, sw_circle(2)), .drag = 1,
                  .flags = turn % 2, .flow = at, .density = 1);
    } else if (roll < 4) {
        must(sw_body_destroy(world, chosen));
    } else if (roll < 5) {
        must(sw_body_teleport(world, chosen, at, 1));
    } else if (roll < 6) {
        (void)sw_zone_remove(world, chosen);
    } else if (roll < 6.3f) {
        must(sw_world_explode(world, &(sw_explosion[]){sw_explosion_default(at, 2, 1)}[0],
                              (sw_buffer){0}, NULL));
    }
    must(sw_world_step(world, TICK));
}

START_TEST(zones_roll_back_and_replay_exactly)
{
    const char *path = "zones.swrec";
    sw_world *world = make_world("grid", -10), *other = make_world("grid", -10);
    must(sw_world_record(world, path));
    add_sea(world, .density = 3, .drag = 8);
    for (uint32_t turn = 0; turn < 900; turn++) {
        blob snapshot = take_snapshot(world);
        must(sw_world_restore(other, snapshot.data, snapshot.size));
        free(snapshot.data);
        play_turn(world, turn);
        play_turn(other, turn);
        ck_assert_msg(sw_world_checksum(world) == sw_world_checksum(other), "turn %u", turn);
        blob ours = take_snapshot(world), theirs = take_snapshot(other);
        sw_difference found;
        must(sw_diff(ours.data, ours.size, theirs.data, theirs.size, &found, sizeof found));
        ck_assert_msg(found.kind == SW_DIFF_NONE, "%s", found.text);
        free(ours.data);
        free(theirs.data);
    }
    must(sw_world_record(world, NULL));
    sw_replay *replay;
    must(sw_replay_open(other, path, &replay));
    while (sw_replay_step(replay) == SW_OK) {
    }
    ck_assert_uint_eq(sw_world_checksum(other), sw_world_checksum(world));
    sw_replay_close(replay);
    ck_assert_int_eq(remove(path), 0);
    sw_world_destroy(world);
    sw_world_destroy(other);
}
END_TEST

START_TEST(zones_survive_a_switch_and_a_shift_and_are_in_the_checksum)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id pond = add_zone(world, 0, -2, sw_box(4, 4), .density = 2, .drag = 3, .priority = 7);
    sw_body_id ball = add_ball(world, 0, 1);
    run_ticks(world, 30, 0);
    must(sw_world_switch(world, providers[_i]));
    must(sw_world_shift_origin(world, sw_v2(100, 100)));
    run_ticks(world, 400, 0);
    ck_assert_float_eq_tol(position_of(world, ball).y - position_of(world, pond).y, 2, 0.01f);
    sw_zone_def def = sw_zone_def_default();
    must(sw_zone_get(world, pond, &def));
    ck_assert_uint_eq(def.priority, 7);
    uint64_t checksum = sw_world_checksum(world);
    build_zone(world, pond, WITH(def, .drag = 4));
    ck_assert_uint_ne(sw_world_checksum(world), checksum);
    sw_world_destroy(world);
}
END_TEST

START_TEST(body_put_to_sleep_in_a_zone_sleeps_through_a_switch_unless_the_zone_goes)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id pond = add_zone(world, 0, 0, sw_box(9, 9), .drag = 1), ball = add_ball(world, 0, 0);
    must(sw_body_sleep(world, ball));
    run_ticks(world, 2, 0);
    must(sw_world_shift_origin(world, sw_v2(50, 0)));
    must(sw_world_switch(world, next_provider(_i)));
    ck_assert_int_eq(run_ticks(world, 5, SW_EVENT_WAKE), 0);
    must(sw_world_switch(world, providers[_i]));
    must(sw_zone_remove(world, pond));
    ck_assert_int_eq(run_ticks(world, 5, SW_EVENT_WAKE), 1);
    sw_world_destroy(world);
}
END_TEST

START_TEST(bad_zones_are_refused)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id body = add_ball(world, 0, 0);
    sw_zone_def def = sw_zone_def_default();
    assert_refused(sw_zone_get(world, body, &def), SW_ERR_NOT_FOUND, "sw_zone_set()");
    assert_refused(sw_zone_remove(world, body), SW_ERR_NOT_FOUND, "not a zone");
    assert_refused(sw_zone_set(world, body, NULL), SW_ERR_INVALID, "NULL");
    def.drag = -1;
    assert_refused(sw_zone_set(world, body, &def), SW_ERR_INVALID, "drag is -1");
    def = WITH(sw_zone_def_default(), .flow.x = NAN);
    assert_refused(sw_zone_set(world, body, &def), SW_ERR_INVALID, "flow");
    ck_assert_int_eq(sw_zone_get(world, body, &def), SW_ERR_NOT_FOUND);
    sw_world_destroy(world);
}
END_TEST

// Returns false if a call ran out of memory.
static bool use_every_force(sw_world *world, sw_body_id pond, sw_body_id ball)
{
    sw_zone_def def = WITH(sw_zone_def_default(), .density = 2);
    sw_explosion blast = sw_explosion_default(sw_v2(0, 1), 3, 1);
    sw_pose poses[4];
    uint32_t count;
    return sw_zone_set(world, pond, &def) == SW_OK && sw_world_step(world, TICK) == SW_OK &&
           sw_world_explode(world, &blast, (sw_buffer){0}, NULL) == SW_OK &&
           sw_body_predict(world, ball, sw_v2(1, 0), TICK, SW_BUFFER(poses, 4), &count, NULL, 0) ==
               SW_OK;
}

START_TEST(lack_of_memory_is_an_error_and_leaks_nothing)
{
    bool has_failed = true;
    for (long refused = 1; has_failed; refused++) {
        test_heap heap;
        sw_world *world = make_world_with("grid", -10, .def.allocator = counted_by(&heap));
        sw_body_id pond = add_trigger(world, SW_BODY_STATIC, 0, -2, sw_box(4, 4));
        sw_body_id ball = add_ball(world, 0, 0);
        heap.fail_at = heap.calls + refused;
        (void)use_every_force(world, pond, ball);
        has_failed = heap.calls >= heap.fail_at;
        heap.fail_at = 0;
        ck_assert(use_every_force(world, pond, ball));
        sw_world_destroy(world);
        ck_assert_int_eq(heap.bytes, 0);
    }
}
END_TEST

void add_zone_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "zones");
    add_provider_test(tests, constant_force_acts_in_every_step_and_lets_a_body_sleep);
    add_provider_test(tests, slow_motor_keeps_its_load_awake_until_it_is_blocked);
    add_provider_test(tests, motor_joints_soft_spring_brings_its_body_all_the_way_and_then_sleeps);
    add_provider_test(tests, highest_priority_gives_the_gravity_as_filters_and_bodies_allow);
    add_provider_test(tests, sleeper_that_a_contact_wakes_keeps_its_zones_gravity);
    add_provider_test(tests, any_change_to_a_zone_wakes_its_sleepers_and_no_others);
    add_provider_test(tests,
                      body_falls_at_full_weight_as_it_leaves_a_zone_and_after_the_last_has_gone);
    add_provider_test(tests, zones_survive_a_switch_and_a_shift_and_are_in_the_checksum);
    add_provider_test(tests,
                      body_put_to_sleep_in_a_zone_sleeps_through_a_switch_unless_the_zone_goes);
    tcase_add_test(tests, zones_roll_back_and_replay_exactly);
    tcase_add_test(tests, bad_zones_are_refused);
    tcase_add_test(tests, lack_of_memory_is_an_error_and_leaks_nothing);
}
