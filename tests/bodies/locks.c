// Locked axes, and the joint behind them, which the game must never see.
#include "bodies.h"

#include <math.h>
#include <stdlib.h>

static sw_body_id add_locked(sw_world *world, float x, float y, uint32_t flags)
{
    return add_body_with(world, SW_BODY_DYNAMIC, x, y, sw_box(1, 1), .body.flags = flags);
}

START_TEST(lock_is_no_joint_of_the_games)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id body = add_locked(world, 0, 0, SW_BODY_LOCK_Y);
    uint32_t count = 9;
    assert_ok(sw_world_list_joints(world, (sw_buffer){0}, &count));
    ck_assert_uint_eq(count, 0);
    assert_ok(sw_body_list_joints(world, body, (sw_buffer){0}, &count));
    ck_assert_uint_eq(count, 0);
    ck_assert_uint_eq(profile_of(world).joints, 0);
    const sw_joint_id first_slot = {1 << 24};
    assert_refused(sw_joint_destroy(world, first_slot), SW_ERR_HANDLE, "joint handle");
    run_ticks(world, 30, 0);
    ck_assert_float_eq_tol(position_of(world, body).y, 0, 0.001f);
    assert_ok(sw_body_destroy(world, body));
    run_ticks(world, 1, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(lock_drops_its_part_of_a_velocity_or_impulse)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id body = add_locked(world, 0, 0, SW_BODY_LOCK_X);
    assert_ok(sw_body_set_velocity(world, body, sw_v2(5, 1)));
    assert_ok(sw_body_apply_impulse(world, body, sw_v2(7, 1), NULL));
    ck_assert(state_of(world, body).velocity.x == 0 && state_of(world, body).velocity.y == 2);
    run_ticks(world, 60, 0);
    ck_assert_float_eq_tol(position_of(world, body).x, 0, 0.001f);
    ck_assert_float_eq_tol(position_of(world, body).y, 2, 0.001f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(lock_holds_where_the_body_was_last_put)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id body = add_locked(world, 0, 0, 0);
    run_ticks(world, 30, 0);
    float height = position_of(world, body).y;
    change_body(world, body, .flags = SW_BODY_LOCK_Y);
    run_ticks(world, 30, 0);
    ck_assert_float_eq_tol(position_of(world, body).y, height, 0.001f);

    assert_ok(sw_body_teleport(world, body, sw_v2(3, 7), 0));
    run_ticks(world, 30, 0);
    ck_assert_float_eq_tol(position_of(world, body).y, 7, 0.001f);
    assert_ok(sw_world_switch(world, next_provider(_i)));
    assert_ok(sw_world_shift_origin(world, sw_v2(0, 4)));
    run_ticks(world, 30, 0);
    ck_assert_float_eq_tol(position_of(world, body).y, 3, 0.001f);

    change_body(world, body, .flags = 0);
    run_ticks(world, 30, 0);
    ck_assert_float_lt(position_of(world, body).y, 2);
    sw_world_destroy(world);
}
END_TEST

START_TEST(body_with_both_locks_turns_about_a_centre_that_moves)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id body = add_locked(world, 2, 1, SW_BODY_LOCK_X | SW_BODY_LOCK_Y);
    run_ticks(world, 5, 0);
    add_shape(world, body, WITH(sw_box(1, 1), .offset.x = 2));
    assert_ok(sw_body_set_angular_velocity(world, body, 2));
    run_ticks(world, 60, 0);
    sw_vec2 center = sw_body_world_point(world, body, state_of(world, body).center);
    ck_assert_float_lt(sw_v2_distance(center, sw_v2(3, 1)), 0.002f);
    ck_assert_float_eq_tol(state_of(world, body).angular_velocity, 2, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(lock_drops_its_part_of_a_kinematic_target)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id body =
        add_body_with(world, SW_BODY_KINEMATIC, 0, 2, sw_box(1, 1), .body.flags = SW_BODY_LOCK_Y);
    assert_ok(sw_body_move_to(world, body, sw_v2(1, 3), 0));
    run_ticks(world, 1, 0);
    ck_assert(position_of(world, body).x == 1 && position_of(world, body).y == 2);
    sw_world_destroy(world);
}
END_TEST

START_TEST(lock_does_not_sag_under_a_centre_that_keeps_changing)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id body = add_locked(world, 0, 0, SW_BODY_LOCK_Y | SW_BODY_OWN_CENTER);
    for (int step = 0; step < 300; step++) {
        change_body(world, body, .center.x = step % 2 ? 0.1f : 0);
        run_ticks(world, 1, 0);
    }
    ck_assert_float_eq_tol(position_of(world, body).y, 0, 0.001f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(load_keeps_the_checksum_of_a_lock_that_has_yet_to_follow_its_centre)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id body = add_locked(world, 0, 0, SW_BODY_LOCK_X | SW_BODY_LOCK_Y);
    add_shape(world, body, WITH(sw_box(1, 1), .offset.x = 2));
    uint64_t checksum = sw_world_checksum(world);
    blob saved = take_save(world);
    assert_ok(sw_world_load(world, saved.data, saved.size));
    free(saved.data);
    ck_assert_uint_eq(sw_world_checksum(world), checksum);
    if (_i == 0) {
        blob snapshot = take_snapshot(world);
        assert_ok(sw_world_restore(world, snapshot.data, snapshot.size));
        free(snapshot.data);
    }
    // Held anywhere but at its centre, it would swing.
    run_ticks(world, 30, 0);
    ck_assert_float_eq_tol(state_of(world, body).angle, 0, 0.001f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(world_loads_with_a_locked_centre_beyond_its_bounds)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body_with(world, SW_BODY_DYNAMIC, 49999, 0, WITH(sw_box(1, 1), .offset.x = 4),
                  .body.flags = SW_BODY_LOCK_Y);
    run_ticks(world, 1, 0);
    assert_ok(sw_world_switch(world, next_provider(_i)));
    sw_world_destroy(world);
}
END_TEST

START_TEST(lock_does_not_sag_when_the_game_sets_the_angle_in_every_step)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id body = add_locked(world, 0, 0, SW_BODY_LOCK_Y);
    for (int step = 0; step < 300; step++) {
        change_body(world, body, .angle = 0.01f * (float)step);
        run_ticks(world, 1, 0);
    }
    ck_assert_float_eq_tol(position_of(world, body).y, 0, 0.001f);
    sw_world_destroy(world);
}
END_TEST

void add_lock_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "locks");
    add_provider_test(tcase, lock_is_no_joint_of_the_games);
    add_provider_test(tcase, lock_drops_its_part_of_a_velocity_or_impulse);
    add_provider_test(tcase, lock_holds_where_the_body_was_last_put);
    add_provider_test(tcase, body_with_both_locks_turns_about_a_centre_that_moves);
    add_provider_test(tcase, lock_drops_its_part_of_a_kinematic_target);
    add_provider_test(tcase, lock_does_not_sag_under_a_centre_that_keeps_changing);
    add_provider_test(tcase, load_keeps_the_checksum_of_a_lock_that_has_yet_to_follow_its_centre);
    add_provider_test(tcase, world_loads_with_a_locked_centre_beyond_its_bounds);
    add_provider_test(tcase, lock_does_not_sag_when_the_game_sets_the_angle_in_every_step);
}
