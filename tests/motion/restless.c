// A body that is accelerating does not fall asleep, and one that is not still does.
#include "builder.h"

#include <math.h>

START_TEST(ball_rolls_back_down_any_gentle_slope)
{
    const struct {
        float meter, degrees, radius, speed;
    } slopes[] = {
        {1, 1, 0.25f, 0.3f}, {100, 0.3f, 0.1f, 0.1f}, {1, -0.5f, 1, 0}, {32, 0.1f, 0.5f, 0}};
    for (size_t i = 0; i < sizeof slopes / sizeof *slopes; i++) {
        float meter = slopes[i].meter, angle = slopes[i].degrees * 0.01745329f;
        float radius = slopes[i].radius * meter, speed = slopes[i].speed * meter;
        sw_world *world = make_default_world(meter, .def.provider = providers[_i],
                                             .settings.gravity = sw_v2(0, -10 * meter));
        add_body_with(world, SW_BODY_STATIC, 0, 0,
                      WITH(sw_box(40 * meter, meter), .offset.y = -meter / 2), .body.angle = angle);
        sw_body_id ball = add_body_with(
            world, SW_BODY_DYNAMIC, -radius * sinf(angle), radius * cosf(angle), sw_circle(radius),
            .body.velocity = sw_v2(speed * cosf(angle), speed * sinf(angle)),
            .body.angular_velocity = -speed / radius);
        ck_assert_msg(run_ticks(world, 480, SW_EVENT_SLEEP) == 0, "it slept on slope %zu", i);
        float gained = -8 * 10 * meter * sinf(angle) * 2 / 3;
        ck_assert_float_eq_tol((state_of(world, ball).velocity.x - speed) / gained, 1, 0.05f);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(weak_gravity_forces_and_torques_keep_a_body_awake)
{
    sw_world *world = make_world(providers[_i], -0.01f);
    sw_body_id falling = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1));
    sw_body_id pushed =
        add_body_with(world, SW_BODY_DYNAMIC, 5, 0, sw_box(1, 1), .body.gravity_scale = 0);
    sw_body_id turned =
        add_body_with(world, SW_BODY_DYNAMIC, 10, 0, sw_box(1, 1), .body.gravity_scale = 0);
    for (int tick = 0; tick < 240; tick++) {
        must(sw_body_apply_force(world, pushed, sw_v2(0, 0.01f), NULL));
        must(sw_body_apply_torque(world, turned, 0.01f / 6));
        ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_SLEEP), 0);
    }
    ck_assert_float_eq_tol(position_of(world, falling).y, -0.08f, 0.002f);
    ck_assert_float_eq_tol(position_of(world, pushed).y, 0.08f, 0.002f);
    ck_assert_float_eq_tol(state_of(world, turned).angular_velocity, 0.04f, 0.001f);
    sw_world_destroy(world);
}
END_TEST

// It takes 20 s to swing, and is under the speed of sleep for over a second at each end.
START_TEST(slow_pendulum_does_not_stop_at_the_end_of_its_swing)
{
    sw_world *world = make_world(providers[_i], -1);
    sw_body_id bob = add_body(world, SW_BODY_DYNAMIC, 0.8f, -9.968f, sw_circle(0.2f));
    add_joint(world, SW_JOINT_DISTANCE, add_body(world, SW_BODY_STATIC, 0, 0, sw_circle(0.1f)),
              bob, );
    ck_assert_int_eq(run_ticks(world, 1190, SW_EVENT_SLEEP), 0);
    ck_assert_float_eq_tol(position_of(world, bob).x, 0.8f, 0.05f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(body_sleeps_once_its_acceleration_ends)
{
    sw_world *world = make_world(providers[_i], -0.01f);
    add_floor(world, 10);
    sw_body_id crate = add_body(world, SW_BODY_DYNAMIC, 0, 0.58f, sw_box(1, 1));
    ck_assert_int_eq(run_ticks(world, 220, SW_EVENT_SLEEP), 0);
    ck_assert_int_eq(run_ticks(world, 120, SW_EVENT_SLEEP), 1);
    ck_assert_float_eq_tol(position_of(world, crate).y, 0.5f, 0.015f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(lamp_that_sways_by_a_hair_sleeps)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id lamp =
        add_body_with(world, SW_BODY_DYNAMIC, 0, -0.6f, sw_circle(0.1f), .body.velocity.x = 0.009f);
    add_joint(world, SW_JOINT_DISTANCE, add_body(world, SW_BODY_STATIC, 0, 0, sw_circle(0.1f)),
              lamp, );
    ck_assert_int_eq(run_ticks(world, 40, SW_EVENT_SLEEP), 1);
    sw_world_destroy(world);
}
END_TEST

START_TEST(wall_that_is_teleported_onto_a_sleeper_wakes_it_whatever_else_changed)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1));
    sw_body_id wall = add_body(world, SW_BODY_STATIC, 10, 0, sw_box(1, 1));
    ck_assert_int_eq(run_ticks(world, 60, SW_EVENT_SLEEP), 1);
    must(sw_body_teleport(world, wall, sw_v2(0.8f, 0), 0));
    change_shape(world, first_shape(world, wall), .material.friction = 0.1f);
    ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_WAKE), 1);
    sw_world_destroy(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("restless");
    TCase *tests = add_case(suite, "restless");
    add_provider_test(tests, ball_rolls_back_down_any_gentle_slope);
    add_provider_test(tests, weak_gravity_forces_and_torques_keep_a_body_awake);
    add_provider_test(tests, slow_pendulum_does_not_stop_at_the_end_of_its_swing);
    add_provider_test(tests, body_sleeps_once_its_acceleration_ends);
    add_provider_test(tests, lamp_that_sways_by_a_hair_sleeps);
    add_provider_test(tests, wall_that_is_teleported_onto_a_sleeper_wakes_it_whatever_else_changed);
    return suite;
}
