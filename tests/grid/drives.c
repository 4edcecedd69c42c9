// Motor joints, winches and locks, in each of grid's solvers. The conformance suite has the plain
// cases.
#include "grid_tests.h"

#include "geometry/geometry.h"

static sw_body_id add_post(sw_world *world)
{
    return add_body(world, SW_BODY_STATIC, 0, 0, NO_SHAPE);
}

// A body of `mass` at a point. If `is_direct`, nearly all of that is in a second body, welded to
// the one that is returned, which only the direct solver can hold.
static sw_body_id add_load(sw_world *world, sw_vec2 at, float mass, bool is_direct)
{
    float share = is_direct ? 0.001f : 1;
    sw_body_id body = add_body_with(world, SW_BODY_DYNAMIC, at.x, at.y, sw_circle(0.5f),
                                    .body.mass = share * mass);
    if (is_direct) {
        add_joint(world, SW_JOINT_WELD, body,
                  add_body_with(world, SW_BODY_DYNAMIC, at.x, at.y, sw_circle(0.5f),
                                .body.mass = (1 - share) * mass));
    }
    return body;
}

static void assert_near(sw_vec2 got, sw_vec2 wanted, float tolerance)
{
    ck_assert_msg(swg_length(swg_sub(got, wanted)) <= tolerance, "got (%g, %g), wanted (%g, %g)",
                  (double)got.x, (double)got.y, (double)wanted.x, (double)wanted.y);
}

// The goal jumps about, so the force must swing round, and often from sticking to slipping.
START_TEST(motor_joint_accelerates_straight_toward_its_goal_with_its_whole_force)
{
    const float mass = 50;
    const float acceleration = 12;
    sw_world *world = make_world_with("grid", 0, .settings.flags &= ~(uint32_t)SW_WORLD_SLEEP);
    sw_body_id body = add_load(world, sw_v2(3, 1), mass, _i);
    sw_joint_id joint = add_joint(world, SW_JOINT_MOTOR_JOINT, add_post(world), body,
                                  .max_force = mass * acceleration);
    uint32_t seed = 5;
    for (int round = 0; round < 60; round++) {
        sw_vec2 goal = {random_in(&seed, -1, 1), random_in(&seed, -1, 1)};
        change_joint(world, joint, .motor_velocity = goal);
        for (int tick = 0; tick < 6; tick++) {
            sw_vec2 before = state_of(world, body).velocity;
            run_ticks(world, 1, 0);
            sw_vec2 gain = swg_cap_length(swg_sub(goal, before), acceleration * TICK);
            // 1% of what a step can gain.
            assert_near(state_of(world, body).velocity, swg_add(before, gain), 0.002f);
        }
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(motor_joint_holds_a_weight_up_to_its_force_in_any_direction)
{
    for (int i = 0; i < 16; i++) {
        bool holds = i % 2;
        sw_vec2 down = swg_rotate(swg_rot(0.4f * (float)i), sw_v2(0, -1));
        sw_world *world = make_world_with("grid", 0, .settings.gravity = swg_scale(down, 10));
        sw_body_id body = add_load(world, sw_v2(0, 0), 50, _i);
        sw_joint_id joint = add_joint(world, SW_JOINT_MOTOR_JOINT, add_post(world), body,
                                      .max_force = holds ? 510 : 450);
        run_ticks(world, 60, 0);
        assert_near(state_of(world, body).velocity, swg_scale(down, holds ? 0 : 1), 0.005f);
        assert_near(position_of(world, body), swg_scale(down, holds ? 0 : 0.5f), 0.005f);
        ck_assert_float_eq_tol(joint_state_of(world, joint).force, holds ? 500 : 450, 5);
        ck_assert(state_of(world, body).awake != holds);
        sw_world_destroy(world);
    }
}
END_TEST

// The origin is far from the centre of mass, so force and torque undo each other unless they are
// solved together.
START_TEST(motor_joint_swings_a_far_weight_about_its_origin)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id hammer =
        add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.1f), .shape.geometry.offset.x = 3);
    add_joint(world, SW_JOINT_MOTOR_JOINT, add_post(world), hammer, .motor_speed = 1);
    run_ticks(world, 60, 0);
    ck_assert_float_eq_tol(state_of(world, hammer).angle, 1, 0.002f);
    // Straight substeps cut across the circle by r·w²·h/2 in each second.
    assert_near(position_of(world, hammer), sw_v2(0, 0), 0.01f);
    sw_world_destroy(world);
}
END_TEST

// A bat of 1 kg that a motor joint holds is struck by a ball of 1 kg. Returns the bat's speed.
static float speed_of_struck_bat(float angle, float max_force, float *rebound)
{
    sw_vec2 way = swg_rotate(swg_rot(angle), sw_v2(1, 0));
    sw_world *world = make_world("grid", 0);
    sw_body_id bat = add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.5f), .body.mass = 1);
    add_joint(world, SW_JOINT_MOTOR_JOINT, add_post(world), bat, .max_force = max_force);
    sw_body_id ball = add_body_with(
        world, SW_BODY_DYNAMIC, -1.3f * way.x, -1.3f * way.y, sw_circle(0.5f), .body.mass = 1,
        .body.velocity = swg_scale(way, 5), .shape.material.restitution = 1);
    run_ticks(world, 4, 0);
    *rebound = -swg_dot(state_of(world, ball).velocity, way);
    float speed = swg_length(state_of(world, bat).velocity);
    sw_world_destroy(world);
    return speed;
}

START_TEST(motor_joint_resists_a_bounce_alike_from_every_side)
{
    float rebound;
    float weak_rebound;
    float weak = speed_of_struck_bat(0, 60, &weak_rebound);
    ck_assert_float_gt(weak, 3);
    ck_assert_float_lt(weak, 4.9f);
    for (int i = 1; i < 8; i++) {
        ck_assert_float_eq_tol(speed_of_struck_bat(0.4f * (float)i, 60, &rebound), weak, 0.01f);
        ck_assert_float_eq_tol(rebound, weak_rebound, 0.01f);
        ck_assert_float_lt(speed_of_struck_bat(0.4f * (float)i, INFINITY, &rebound), 0.01f);
        ck_assert_float_eq_tol(rebound, 5, 0.02f);
    }
}
END_TEST

// The anchor is off the centre of mass, so the load also tumbles.
START_TEST(stopped_winch_keeps_its_length_while_the_load_swings)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id load = add_load(world, sw_v2(2, 0), 50, _i);
    sw_joint_id joint = add_joint(world, SW_JOINT_DISTANCE, add_post(world), load,
                                  .flags = SW_JOINT_MOTOR, .anchor_b.x = -0.3f);
    float fastest = 0;
    for (int tick = 0; tick < 600; tick++) {
        run_ticks(world, 1, 0);
        sw_joint_state state = joint_state_of(world, joint);
        // It would gain 0.3 m if its curved path were not allowed for.
        ck_assert_float_eq_tol(swg_length(state.anchor_b), 1.7f, 0.01f);
        fastest = tick < 480 ? 0 : fmaxf(fastest, swg_length(state_of(world, load).velocity));
    }
    // It is still swinging, and no faster than a fall of 2 m makes it.
    ck_assert_float_gt(fastest, 5);
    ck_assert_float_lt(fastest, 6.4f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(winch_lifts_a_tonne_by_a_light_hook_at_its_speed)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id hook = add_body_with(world, SW_BODY_DYNAMIC, 0, -5, sw_circle(0.1f), .body.mass = 1);
    sw_body_id load = add_body_with(world, SW_BODY_DYNAMIC, 0, -6, sw_box(1, 1), .body.mass = 1000);
    add_joint(world, SW_JOINT_DISTANCE, hook, load);
    sw_joint_id winch = add_joint(world, SW_JOINT_DISTANCE, add_post(world), hook,
                                  .flags = SW_JOINT_MOTOR | SW_JOINT_LIMIT, .motor_speed = -1,
                                  .lower = 2, .upper = 8);
    run_ticks(world, 120, 0);
    ck_assert_float_eq_tol(position_of(world, load).y, -4, 0.005f);
    ck_assert_float_eq_tol(joint_state_of(world, winch).force, 10010, 100);
    run_ticks(world, 180, 0);
    ck_assert_float_eq_tol(position_of(world, load).y, -3, 0.005f);
    ck_assert(!state_of(world, load).awake);
    sw_world_destroy(world);
}
END_TEST

START_TEST(light_locked_body_bears_a_tonne)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id shelf = add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_box(4, 0.2f), .body.mass = 1,
                                     .body.flags = SW_BODY_LOCK_Y | SW_BODY_FIXED_ROTATION);
    sw_body_id load = add_body_with(world, SW_BODY_DYNAMIC, 0, 0.6f, sw_box(1, 1),
                                    .body.mass = 1000, .body.velocity.x = 1);
    run_ticks(world, 120, 0);
    assert_near(position_of(world, shelf), sw_v2(2, 0), 0.005f);
    assert_near(position_of(world, load), sw_v2(2, 0.6f), 0.005f);
    sw_world_destroy(world);
}
END_TEST

// A sweep stops it at each wall, and it must make up that time as a free ball does.
START_TEST(fast_ball_with_a_lock_or_friction_keeps_its_time)
{
    sw_world *world = make_world("grid", 0);
    add_body(world, SW_BODY_STATIC, -2.6f, 0, sw_box(1, 10));
    add_body(world, SW_BODY_STATIC, 2.6f, 0, sw_box(1, 10));
    sw_body_id balls[3];
    for (int i = 0; i < 3; i++) {
        balls[i] = add_body_with(world, SW_BODY_DYNAMIC, 0, (float)i, sw_circle(0.1f),
                                 .body.velocity.x = 41, .body.flags = i == 1 ? SW_BODY_LOCK_Y : 0,
                                 .shape.material.restitution = 1);
    }
    add_joint(world, SW_JOINT_MOTOR_JOINT, add_post(world), balls[2], .max_force = 1e-6f,
              .max_torque = 0);
    run_ticks(world, 60, 0);
    for (int i = 0; i < 3; i++) {
        ck_assert_float_eq_tol(position_of(world, balls[i]).x, 1, 0.03f);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(spring_holds_its_target_in_a_direct_island)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id body = add_load(world, sw_v2(0, 0), 50, true);
    add_joint(world, SW_JOINT_REVOLUTE, add_post(world), body, .flags = SW_JOINT_SPRING,
              .hertz = 15, .damping_ratio = 10, .spring_target = 0.8f);
    change_body(world, body, .sleep_speed = 1e-4f);
    run_ticks(world, 1200, 0);
    ck_assert_float_eq_tol(state_of(world, body).angle, 0.8f, 0.005f);
    sw_world_destroy(world);
}
END_TEST

void add_drive_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "drives");
    tcase_add_loop_test(
        tcase, motor_joint_accelerates_straight_toward_its_goal_with_its_whole_force, 0, 2);
    tcase_add_loop_test(tcase, motor_joint_holds_a_weight_up_to_its_force_in_any_direction, 0, 2);
    tcase_add_test(tcase, motor_joint_swings_a_far_weight_about_its_origin);
    tcase_add_test(tcase, motor_joint_resists_a_bounce_alike_from_every_side);
    tcase_add_loop_test(tcase, stopped_winch_keeps_its_length_while_the_load_swings, 0, 2);
    tcase_add_test(tcase, winch_lifts_a_tonne_by_a_light_hook_at_its_speed);
    tcase_add_test(tcase, light_locked_body_bears_a_tonne);
    tcase_add_test(tcase, fast_ball_with_a_lock_or_friction_keeps_its_time);
    tcase_add_test(tcase, spring_holds_its_target_in_a_direct_island);
}
