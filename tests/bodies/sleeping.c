// Bodies that the game puts to sleep.
#include "bodies.h"

#include <stdlib.h>

enum {
    LAYERS = 4
};

// Returns its top.
static sw_body_id add_sleeping_stack(sw_world *world)
{
    sw_body_id top = {0};
    for (int i = 0; i < LAYERS; i++) {
        top = add_sleeper(world, 0, 0.5f + (float)i);
    }
    return top;
}

START_TEST(stack_that_starts_asleep_touches_and_falls_when_its_floor_goes)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id top = add_sleeping_stack(world);
    sw_body_id floor = add_floor(world, 10);
    ck_assert(!state_of(world, top).awake);
    ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_COLLISION_ENTER), LAYERS);
    ck_assert_int_eq(run_ticks(world, 30, SW_EVENT_CHANGES), 0);
    ck_assert_uint_eq(sw_world_moved_bodies(world).count, 0);

    assert_ok(sw_body_destroy(world, floor));
    run_ticks(world, 60, 0);
    ck_assert_float_lt(position_of(world, top).y, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(stack_that_starts_asleep_falls_when_its_tiles_go)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id map = add_map(world, sw_v2(1, 1));
    fill_cells(world, map, (sw_cell){-2, -1}, 4, 1, 1);
    sw_body_id top = add_sleeping_stack(world);
    run_ticks(world, 30, 0);
    ck_assert(!state_of(world, top).awake);
    fill_cells(world, map, (sw_cell){-2, -1}, 4, 1, 0);
    run_ticks(world, 60, 0);
    ck_assert_float_lt(position_of(world, top).y, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(waking_a_stack_that_started_asleep_raises_no_collision_events)
{
    sw_world *world = make_world(providers[_i], -10);
    add_floor(world, 10);
    sw_body_id top = add_sleeping_stack(world);
    run_ticks(world, 5, 0);
    assert_ok(sw_body_wake(world, top));
    ck_assert_int_eq(run_ticks(world, 120, SW_EVENT_COLLISION_ENTER | SW_EVENT_COLLISION_EXIT), 0);
    ck_assert_float_eq_tol(position_of(world, top).y, LAYERS - 0.5f, 0.01f * LAYERS);
    sw_world_destroy(world);
}
END_TEST

START_TEST(body_put_to_sleep_in_the_air_stays_there_on_every_provider)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id body = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1));
    run_ticks(world, 10, 0);
    assert_ok(sw_body_sleep(world, body));
    float height = position_of(world, body).y;
    ck_assert_float_eq(state_of(world, body).velocity.y, 0);
    ck_assert_int_eq(run_ticks(world, 10, SW_EVENT_SLEEP | SW_EVENT_WAKE), 1);
    assert_ok(sw_world_switch(world, next_provider(_i)));
    ck_assert_int_eq(run_ticks(world, 10, SW_EVENT_CHANGES), 0);
    ck_assert_float_eq(position_of(world, body).y, height);

    assert_ok(sw_body_apply_force(world, body, sw_v2(1, 0), NULL));
    ck_assert_int_eq(run_ticks(world, 10, SW_EVENT_WAKE), 1);
    ck_assert_float_lt(position_of(world, body).y, height - 0.1f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(later_call_that_moves_the_body_undoes_the_sleep)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id bodies[5];
    for (int i = 0; i < 5; i++) {
        bodies[i] = add_sleeper(world, 3.0f * (float)i, 0);
    }
    assert_ok(sw_body_wake(world, bodies[0]));
    assert_ok(sw_body_set_velocity(world, bodies[1], sw_v2(0.1f, 0)));
    assert_ok(sw_body_apply_torque(world, bodies[2], 0.1f));
    change_body(world, bodies[3], .flags |= SW_BODY_NEVER_SLEEP);
    assert_ok(sw_body_set_velocity(world, bodies[4], sw_v2(0, 0)));
    run_ticks(world, 10, 0);
    for (int i = 0; i < 5; i++) {
        ck_assert_int_eq(position_of(world, bodies[i]).y < 0, i < 4);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(nothing_sleeps_where_sleep_is_off)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id early = add_sleeper(world, 0, 0);
    change_settings(world, .flags &= ~(uint32_t)SW_WORLD_SLEEP);
    sw_body_id late = add_sleeper(world, 3, 0);
    run_ticks(world, 10, 0);
    ck_assert(position_of(world, early).y < 0 && position_of(world, late).y < 0);
    sw_world_destroy(world);
}
END_TEST

// As in a component that older source fills in member by member.
START_TEST(inertia_and_sleep_speed_of_zero_mean_the_usual)
{
    sw_world *world = make_world(providers[_i], -10);
    add_floor(world, 10);
    sw_body_id body = add_body_with(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1),
                                    .body.inertia = 0, .body.sleep_speed = 0);
    run_ticks(world, 90, 0);
    ck_assert_float_eq_tol(state_of(world, body).inertia, 1.0f / 6, 1e-6f);
    ck_assert(!state_of(world, body).awake);
    sw_world_destroy(world);
}
END_TEST

START_TEST(snapshot_holds_a_sleep_that_the_provider_has_not_heard_of)
{
    sw_world *world = make_world("grid", -10);
    add_floor(world, 10);
    add_sleeping_stack(world);
    add_body_with(world, SW_BODY_DYNAMIC, -3, 2, sw_circle(0.3f), .body.velocity.x = 9);
    blob before = take_snapshot(world);
    run_ticks(world, 60, 0);
    uint64_t checksum = sw_world_checksum(world);
    assert_ok(sw_world_restore(world, before.data, before.size));
    run_ticks(world, 60, 0);
    ck_assert_uint_eq(sw_world_checksum(world), checksum);
    free(before.data);
    sw_world_destroy(world);
}
END_TEST

START_TEST(body_that_was_put_to_sleep_wakes_as_others_do_straight_after_a_switch)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id floor = add_floor(world, 4), top = add_sleeping_stack(world);
    sw_body_id map = add_map(world, sw_v2(1, 1));
    fill_cells(world, map, (sw_cell){9, -1}, 4, 1, 1);
    sw_body_id on_tiles = add_sleeper(world, 10, 0.5f), moved = add_sleeper(world, 20, 5);
    sw_body_id pond =
        add_body_with(world, SW_BODY_STATIC, 30, 5, sw_box(4, 4), .shape.flags = SW_SHAPE_TRIGGER);
    make_zone(world, pond, .drag = 1);
    add_sleeper(world, 30, 5);
    run_ticks(world, 5, 0);
    assert_ok(sw_world_switch(world, next_provider(_i)));
    ck_assert_int_eq(run_ticks(world, 5, SW_EVENT_CHANGES), 0);

    assert_ok(sw_world_switch(world, providers[_i]));
    assert_ok(sw_body_destroy(world, floor));
    fill_cells(world, map, (sw_cell){9, -1}, 4, 1, 0);
    assert_ok(sw_body_teleport(world, moved, sw_v2(20, 6), 0));
    run_ticks(world, 90, 0);
    ck_assert_float_lt(position_of(world, top).y, 0);
    ck_assert_float_lt(position_of(world, on_tiles).y, 0);
    ck_assert_float_lt(position_of(world, moved).y, 0);
    sw_world_destroy(world);
}
END_TEST

void add_sleeping_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "sleeping");
    add_provider_test(tcase, stack_that_starts_asleep_touches_and_falls_when_its_floor_goes);
    add_provider_test(tcase, stack_that_starts_asleep_falls_when_its_tiles_go);
    add_provider_test(tcase, waking_a_stack_that_started_asleep_raises_no_collision_events);
    add_provider_test(tcase, body_put_to_sleep_in_the_air_stays_there_on_every_provider);
    add_provider_test(tcase, later_call_that_moves_the_body_undoes_the_sleep);
    add_provider_test(tcase, nothing_sleeps_where_sleep_is_off);
    add_provider_test(tcase, inertia_and_sleep_speed_of_zero_mean_the_usual);
    tcase_add_test(tcase, snapshot_holds_a_sleep_that_the_provider_has_not_heard_of);
    add_provider_test(tcase, body_that_was_put_to_sleep_wakes_as_others_do_straight_after_a_switch);
}
