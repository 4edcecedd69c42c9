// Rolling resistance and combine rules, in each of grid's solvers and in its kernels for balls.
#include "grid_tests.h"

#define RADIUS 0.25f

// A disc of 1 kg on a floor. If `is_direct`, a tonne rides on its axle, which only the direct
// solver can hold.
static sw_body_id add_wheel(sw_world *world, float speed, float resistance, bool is_direct)
{
    add_body_with(world, SW_BODY_STATIC, 0, -0.5f, sw_box(200, 1), .shape.material.friction = 1);
    sw_body_id wheel =
        add_body_with(world, SW_BODY_DYNAMIC, 0, RADIUS, sw_circle(RADIUS), .body.mass = 1,
                      .body.velocity.x = speed, .body.angular_velocity = -speed / RADIUS,
                      .shape.material.friction = 1, .shape.rolling_resistance = resistance);
    if (is_direct) {
        add_joint(world, SW_JOINT_REVOLUTE, wheel,
                  add_body_with(world, SW_BODY_DYNAMIC, 0, RADIUS, sw_box(0.2f, 0.2f),
                                .body.mass = 1000, .body.velocity.x = speed));
    }
    return wheel;
}

// It slows at c·g over 1 + I/(m·r²), which is 1.5 for the disc alone and 1 under the load.
START_TEST(wheel_stops_where_mechanics_says)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id wheel = add_wheel(world, 3, 0.1f, _i);
    run_ticks(world, 400, 0);
    ck_assert_float_eq_tol(position_of(world, wheel).x, _i ? 4.5f : 6.75f, 0.03f);
    ck_assert(!state_of(world, wheel).awake);
    sw_world_destroy(world);
}
END_TEST

// Sleep is off, so that it cannot hide creep.
START_TEST(wheel_holds_just_below_its_slope_and_rolls_just_above)
{
    for (int holds = 0; holds < 2; holds++) {
        sw_world *world = make_world_with("grid", -10, .settings.gravity.x = holds ? 1.9f : 2.1f,
                                          .settings.flags &= ~(uint32_t)SW_WORLD_SLEEP);
        sw_body_id wheel = add_wheel(world, 0, 0.2f, _i);
        run_ticks(world, 60, 0);
        sw_body_state early = state_of(world, wheel);
        run_ticks(world, 600, 0);
        sw_body_state late = state_of(world, wheel);
        if (holds) {
            ck_assert_float_eq_tol(late.pose.position.x, 0, 0.002f);
            ck_assert_float_eq_tol(late.pose.position.x, early.pose.position.x, 1e-4f);
        } else {
            ck_assert_float_eq_tol(late.velocity.x - early.velocity.x, _i ? 1 : 1 / 1.5f, 0.01f);
        }
        sw_world_destroy(world);
    }
}
END_TEST

// Without friction the spin changes only by c·r times the normal impulse, over I = m·r²/2.
START_TEST(bounce_takes_spin_in_proportion_to_its_impulse)
{
    for (int rough = 0; rough < 2; rough++) {
        sw_world *world = make_world("grid", 0);
        add_floor(world, 20);
        sw_body_id ball = add_body_with(
            world, SW_BODY_DYNAMIC, 0, 0.5f, sw_circle(RADIUS), .body.velocity.y = -4,
            .body.angular_velocity = 20, .shape.material.restitution = 0.5f,
            .shape.material.friction = rough ? 0.005f : 0, .shape.rolling_resistance = 0.1f);
        run_ticks(world, 20, 0);
        // The pair's friction is 0.05, and takes half as much again.
        float lost = 2 * (rough ? 0.15f : 0.1f) * 6 / RADIUS;
        ck_assert_float_eq_tol(state_of(world, ball).velocity.y, 2, 0.01f);
        ck_assert_float_eq_tol(state_of(world, ball).angular_velocity, 20 - lost, 0.02f);
        sw_world_destroy(world);
    }
}
END_TEST

// Returns the height of its top ball, and gives the x of its first one, which starts at 0.
static float height_of_a_pyramid_of_balls(float resistance, float *corner_x)
{
    enum {
        ROWS = 5
    };
    sw_world *world = make_world("grid", -10);
    add_body_with(world, SW_BODY_STATIC, 0, -0.5f, sw_box(200, 1), .shape.material.friction = 1);
    sw_body_id top = {0};
    sw_body_id corner = {0};
    for (int row = 0; row < ROWS; row++) {
        for (int i = 0; i < ROWS - row; i++) {
            top =
                add_body_with(world, SW_BODY_DYNAMIC, (float)i + 0.5f * (float)row,
                              0.5f + 0.866f * (float)row, sw_circle(0.5f),
                              .shape.material.friction = 1, .shape.rolling_resistance = resistance);
            corner = corner.bits ? corner : top;
        }
    }
    run_ticks(world, 300, 0);
    ck_assert(resistance == 0 || !state_of(world, top).awake);
    float height = position_of(world, top).y;
    *corner_x = position_of(world, corner).x;
    sw_world_destroy(world);
    return height;
}

START_TEST(pyramid_of_balls_stands_only_with_resistance)
{
    float corner_x;
    ck_assert_float_eq_tol(height_of_a_pyramid_of_balls(0.5f, &corner_x), 0.5f + 4 * 0.866f, 0.02f);
    ck_assert_float_eq_tol(corner_x, 0, 0.02f);
    // Where the top ball ends is chaotic. The corner is the first to go, and rolls 9.1 to 10.1 m on
    // Box2D 3.
    height_of_a_pyramid_of_balls(0, &corner_x);
    ck_assert_float_eq_tol(corner_x, -9.6f, 0.6f);
}
END_TEST

// They close by more than a diameter in a step, which only a ball's long look ahead foresees.
START_TEST(fast_balls_with_a_rule_bounce_by_it)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id cue =
        add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.03f), .body.velocity.x = 8,
                      .shape.material.restitution = 1, .shape.rolling_resistance = 0.01f);
    sw_body_id ball = add_body_with(world, SW_BODY_DYNAMIC, 0.47f, 0, sw_circle(0.03f),
                                    .shape.material.restitution = 0.5f,
                                    .shape.restitution_combine = SW_COMBINE_MIN);
    run_ticks(world, 10, 0);
    ck_assert_float_eq_tol(state_of(world, cue).velocity.x, 2, 0.01f);
    ck_assert_float_eq_tol(state_of(world, ball).velocity.x, 6, 0.01f);
    sw_world_destroy(world);
}
END_TEST

void add_rolling_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "rolling");
    tcase_add_loop_test(tcase, wheel_stops_where_mechanics_says, 0, 2);
    tcase_add_loop_test(tcase, wheel_holds_just_below_its_slope_and_rolls_just_above, 0, 2);
    tcase_add_test(tcase, bounce_takes_spin_in_proportion_to_its_impulse);
    tcase_add_test(tcase, pyramid_of_balls_stands_only_with_resistance);
    tcase_add_test(tcase, fast_balls_with_a_rule_bounce_by_it);
}
