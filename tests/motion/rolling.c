// Balls and wheels roll at any speed, and other bodies turn by at most 45 degrees in a step.
#include "builder.h"

#include <swivel/provider.h>

#include <math.h>

#define CAPPED (SW_MAX_TURN / TICK)

static float spin_of(const sw_world *world, sw_body_id body)
{
    return state_of(world, body).angular_velocity;
}

// Friction at the rim keeps m·v·r + I·w, so a disc that slides comes to roll at two thirds.
START_TEST(sliding_ball_comes_to_roll_at_two_thirds_of_its_speed)
{
    const struct {
        float meter, radius, speed;
    } balls[] = {{1, 0.05f, 10}, {100, 0.01f, -6}, {1, 0.3f, -45}, {32, 0.1f, 30}};
    for (size_t i = 0; i < sizeof balls / sizeof *balls; i++) {
        float meter = balls[i].meter, radius = balls[i].radius * meter;
        float speed = balls[i].speed * meter;
        sw_world *world = make_default_world(meter, .def.provider = providers[_i]);
        add_body_with(world, SW_BODY_STATIC, 0, meter, sw_box(800 * meter, 2 * meter),
                      .shape.material.friction = 1);
        sw_body_id ball = add_body_with(world, SW_BODY_DYNAMIC, 0, -radius, sw_circle(radius),
                                        .body.velocity.x = speed, .shape.material.friction = 1);
        run_ticks(world, 360, 0);
        // An engine's skin or softness moves the point of contact by a millimetre or two.
        float wanted = speed * 2 / 3, within = _i == 0 ? 0.005f : 0.03f + 0.0015f / balls[i].radius;
        float got = state_of(world, ball).velocity.x;
        ck_assert_float_eq_tol(spin_of(world, ball) * radius / wanted, 1, within);
        ck_assert_float_eq_tol(got / wanted, 1, within);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(car_reaches_the_speed_of_its_motors)
{
    sw_world *world = make_world(providers[_i], -10);
    add_body_with(world, SW_BODY_STATIC, 900, -0.5f, sw_box(1900, 1), .shape.material.friction = 1);
    sw_body_id car =
        add_body_with(world, SW_BODY_DYNAMIC, 0, 0.6f, sw_box(3, 0.2f), .body.mass = 180);
    for (int side = -1; side <= 1; side += 2) {
        sw_vec2 axle = {1.2f * (float)side, -0.3f};
        sw_body_id wheel = add_body_with(world, SW_BODY_DYNAMIC, axle.x, 0.3f, sw_circle(0.3f),
                                         .body.mass = 20, .shape.material.friction = 1);
        add_joint(world, side > 0 ? SW_JOINT_REVOLUTE : SW_JOINT_WHEEL, car, wheel,
                  .anchor_a = axle, .axis = sw_v2(0, 1), .motor_speed = -150, .max_force = 150,
                  .hertz = 8, .flags = SW_JOINT_MOTOR | (side > 0 ? 0 : SW_JOINT_SPRING));
    }
    run_ticks(world, 1200, 0);
    ck_assert_float_eq_tol(state_of(world, car).velocity.x, 45, 1);
    sw_world_destroy(world);
}
END_TEST

START_TEST(only_a_body_that_is_round_about_its_centre_spins_freely)
{
    sw_world *world = make_world(providers[_i], 0);
    const sw_geometry aside = WITH(sw_circle(0.3f), .offset.x = 0.5f);
    sw_body_id offset = add_body(world, SW_BODY_DYNAMIC, 0, 0, aside);
    sw_body_id nested = add_body(world, SW_BODY_DYNAMIC, 5, 0, sw_circle(0.5f));
    add_shape(world, nested, sw_circle(0.2f));
    add_shape(world, nested, sw_box(3, 1), .flags = SW_SHAPE_TRIGGER);
    sw_body_id roller = add_body(world, SW_BODY_KINEMATIC, 10, 0, sw_circle(0.5f));
    sw_body_id cam = add_body(world, SW_BODY_KINEMATIC, 15, 0, aside);
    sw_body_id dumbbell = add_body(world, SW_BODY_DYNAMIC, 20, 0, sw_circle(0.3f));
    add_shape(world, dumbbell, aside);
    sw_body_id box = add_body(world, SW_BODY_DYNAMIC, 25, 0, sw_box(1, 1));
    const sw_body_id bodies[] = {offset, nested, roller, cam, dumbbell, box};
    sw_rot before[6];
    for (int i = 0; i < 6; i++) {
        must(sw_body_set_angular_velocity(world, bodies[i], 60));
        before[i] = state_of(world, bodies[i]).pose.rotation;
    }
    run_ticks(world, 1, 0);
    for (int i = 0; i < 6; i++) {
        float turn =
            sw_rot_angle(state_of(world, bodies[i]).pose.rotation) - sw_rot_angle(before[i]);
        ck_assert_float_eq_tol(turn, i < 3 ? 1 : SW_MAX_TURN, 0.025f);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(body_gains_and_loses_free_spin_with_its_shape)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id body = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1));
    for (int change = 0; change < 4; change++) {
        bool round = change % 2 == 0;
        run_ticks(world, 1, 0);
        change_shape(world, first_shape(world, body),
                     .geometry = round ? sw_circle(0.5f) : sw_box(1, 1));
        must(sw_body_set_angular_velocity(world, body, -300));
        run_ticks(world, 2, 0);
        ck_assert_float_eq_tol(spin_of(world, body), round ? -300 : -CAPPED, 0.1f);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(endless_torque_leaves_a_wheel_on_its_floor)
{
    sw_world *world = make_world(providers[_i], -10);
    add_floor(world, 400);
    sw_body_id wheel = add_body(world, SW_BODY_DYNAMIC, 0, 0.3f, sw_circle(0.3f));
    for (int tick = 0; tick < 120; tick++) {
        must(sw_body_apply_torque(world, wheel, 1e15f));
        ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_OUT_OF_BOUNDS), 0);
    }
    ck_assert_float_gt(spin_of(world, wheel), 5000);
    ck_assert_float_eq_tol(position_of(world, wheel).y, 0.3f, 0.03f);
    sw_world_destroy(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("rolling");
    TCase *tests = add_case(suite, "rolling");
    add_provider_test(tests, sliding_ball_comes_to_roll_at_two_thirds_of_its_speed);
    add_provider_test(tests, car_reaches_the_speed_of_its_motors);
    add_provider_test(tests, only_a_body_that_is_round_about_its_centre_spins_freely);
    add_provider_test(tests, body_gains_and_loses_free_spin_with_its_shape);
    add_provider_test(tests, endless_torque_leaves_a_wheel_on_its_floor);
    return suite;
}
