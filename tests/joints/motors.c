// A limit beats a motor of any strength.
#include "joints.h"

#include <stdlib.h>
#include <string.h>

#define DRIVEN (SW_JOINT_LIMIT | SW_JOINT_MOTOR)

// A hinge or a slider with a motor and limits. Its figures are in radians or metres.
typedef struct drive {
    sw_world *world;
    sw_body_id arm;
    sw_joint_id joint;
    bool slides;
    float unit; ///< World units to the radian or metre.
    float dt;
} drive;

static float position(const drive *rig)
{
    sw_joint_state state = joint_state_of(rig->world, rig->joint);
    return (rig->slides ? state.travel : state.angle) / rig->unit;
}

static void advance(const drive *rig, int steps)
{
    for (int i = 0; i < steps; i++) {
        must(sw_world_step(rig->world, rig->dt));
    }
}

// An arm of 1 kg that reaches 1 m to the right of a static post. A slider's axis points up.
static drive make_drive(const char *provider, uint32_t type, float gravity, float speed)
{
    drive rig = {make_world(provider, gravity), .slides = type != SW_JOINT_REVOLUTE, .unit = 1,
                 .dt = TICK};
    sw_body_id post = add_body(rig.world, SW_BODY_STATIC, 0, 0, NO_SHAPE);
    rig.arm = add_body_with(rig.world, SW_BODY_DYNAMIC, 0.5f, 0, sw_box(1, 0.15f), .body.mass = 1);
    rig.joint = add_joint(rig.world, type, post, rig.arm, .anchor_b.x = -0.5f, .axis = sw_v2(0, 1),
                          .flags = DRIVEN, .upper = 1, .motor_speed = speed);
    return rig;
}

static float spread(uint32_t *seed, float low, float high)
{
    return low * powf(high / low, random_in(seed, 0, 1));
}

// The trial's number picks the kind of joint, arm and base, and the seed the rest.
static drive make_random_drive(const char *provider, uint32_t trial, uint32_t *seed)
{
    float meter = trial % 5 < 2 ? 64 : 1;
    drive rig = {make_default_world(meter, .def.provider = provider), .slides = trial % 2,
                 .unit = trial % 2 ? meter : 1, .dt = 1 / spread(seed, 30, 240)};
    float reach = spread(seed, 0.3f, 3) * meter;
    float mass = spread(seed, 0.01f, 1000);
    uint32_t base_type = trial / 2 % 3;
    sw_body_id base = add_body_with(rig.world, base_type, 0, 0, sw_box(2 * reach, 2 * reach),
                                    .body.mass = 5 * mass);
    if (base_type != SW_BODY_STATIC) {
        must(sw_body_set_velocity(rig.world, base, sw_v2(meter, -2 * meter)));
        must(sw_body_set_angular_velocity(rig.world, base, random_in(seed, -1, 1)));
    }
    // A rod that reaches to the anchor, or a hammer's head far from it.
    sw_geometry shape = trial / 6 % 2 ? sw_box(2 * reach, 0.2f * reach) : sw_circle(0.25f * reach);
    rig.arm = add_body_with(rig.world, SW_BODY_DYNAMIC, reach, 0, shape, .body.mass = mass);
    float strength = trial / 12 % 2 ? INFINITY : spread(seed, 1e4f, 1e7f);
    float heading = random_in(seed, -3, 3);
    float speed = spread(seed, 2, 0.3f / rig.dt) * (random_in(seed, -1, 1) < 0 ? -1.0f : 1.0f);
    rig.joint = add_joint(
        rig.world, rig.slides ? SW_JOINT_PRISMATIC : SW_JOINT_REVOLUTE, base, rig.arm,
        .anchor_b.x = -reach, .axis = sw_v2(cosf(heading), sinf(heading)), .flags = DRIVEN,
        .lower = -random_in(seed, 0.1f, 2) * rig.unit, .upper = random_in(seed, 0.1f, 2) * rig.unit,
        .motor_speed = speed * rig.unit, .max_force = strength * mass * meter * (meter / rig.unit));
    return rig;
}

START_TEST(any_motor_stops_at_its_limit_and_backs_away_at_once)
{
    uint32_t seed = 13;
    for (uint32_t trial = 0; trial < 96; trial++) {
        drive rig = make_random_drive(providers[_i], trial, &seed);
        sw_joint_def def = joint_def_of(rig.world, rig.joint);
        float sign = def.motor_speed > 0 ? 1 : -1;
        float limit = (sign > 0 ? def.upper : def.lower) / rig.unit;
        float overshoot = 0;
        for (int step = 0; step < (int)(1.5f / rig.dt); step++) {
            advance(&rig, 1);
            overshoot = fmaxf(overshoot, sign * (position(&rig) - limit));
        }
        // A limit is a stiff spring on some providers, and gives a little to the first blow.
        ck_assert_msg(overshoot < 0.06f, "trial %u overshot by %g", trial, (double)overshoot);
        ck_assert_msg(fabsf(position(&rig) - limit) < 0.01f, "trial %u rests %g from its limit",
                      trial, (double)(position(&rig) - limit));
        ck_assert_msg(joint_state_of(rig.world, rig.joint).error <
                          0.01f * settings_of(rig.world).units_per_meter,
                      "trial %u left its anchor", trial);

        change_joint(rig.world, rig.joint, .motor_speed = -sign * rig.unit);
        advance(&rig, 4);
        ck_assert_msg(sign * (limit - position(&rig)) > 3 * rig.dt, "trial %u stuck", trial);
        sw_world_destroy(rig.world);
    }
}
END_TEST

START_TEST(a_fast_motor_does_not_wrap_round_a_limit_near_half_a_turn)
{
    for (int trial = 0; trial < 12; trial++) {
        float sign = trial % 2 ? -1.0f : 1.0f;
        drive rig = {make_world(providers[_i], 0), .unit = 1, .dt = TICK};
        sw_body_id post = add_body(rig.world, SW_BODY_STATIC, 0, 0, NO_SHAPE);
        rig.arm = add_body(rig.world, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1));
        rig.joint =
            add_joint(rig.world, SW_JOINT_REVOLUTE, post, rig.arm, .flags = DRIVEN, .lower = -3.11f,
                      .upper = 3.11f, .motor_speed = sign * (30 + 2 * (float)trial));
        for (int step = 0; step < 30; step++) {
            advance(&rig, 1);
            ck_assert_float_gt(sign * position(&rig), 0);
        }
        ck_assert_float_eq_tol(position(&rig), sign * 3.11f, 0.002f);
        sw_world_destroy(rig.world);
    }
}
END_TEST

// Links of 1 m, each hinged to the last and driven the other way, into limits at ±0.5 rad. With no
// speed they have no limits.
static drive make_robot_arm(const char *provider, int links, float speed, float max_force)
{
    drive rig = {make_world(provider, -10), .unit = 1, .dt = TICK};
    rig.arm = add_body(rig.world, SW_BODY_STATIC, -0.5f, 0, NO_SHAPE);
    for (int i = 0; i < links; i++) {
        sw_body_id link = add_body_with(rig.world, SW_BODY_DYNAMIC, (float)i + 0.5f, 0,
                                        sw_box(1, 0.15f), .body.mass = 0.75f);
        rig.joint = add_joint(rig.world, SW_JOINT_REVOLUTE, rig.arm, link, .anchor_a.x = 0.5f,
                              .anchor_b.x = -0.5f, .flags = speed != 0 ? DRIVEN : SW_JOINT_MOTOR,
                              .lower = -0.5f, .upper = 0.5f, .motor_speed = i % 2 ? -speed : speed,
                              .max_force = max_force);
        rig.arm = link;
    }
    return rig;
}

START_TEST(motors_in_a_row_come_to_rest_at_their_limits)
{
    // Chipmunk's solver cannot hold three links still even with no motors.
    int longest = strcmp(providers[_i], "chipmunk") == 0 ? 2 : 3;
    drive arms[] = {make_robot_arm(providers[_i], 2, 2, 300),
                    make_robot_arm(providers[_i], longest, 2, INFINITY)};
    for (int i = 0; i < 2; i++) {
        advance(&arms[i], 600);
        ck_assert_float_eq_tol(fabsf(position(&arms[i])), 0.5f, 0.005f);
        ck_assert(!state_of(arms[i].world, arms[i].arm).awake);
        sw_world_destroy(arms[i].world);
    }
}
END_TEST

START_TEST(motors_that_stand_still_hold_an_arm_out_until_it_sleeps)
{
    drive rig = make_robot_arm(providers[_i], 4, 0, INFINITY);
    advance(&rig, 600);
    ck_assert_float_eq_tol(position(&rig), 0, 0.02f);
    ck_assert(!state_of(rig.world, rig.arm).awake);
    sw_world_destroy(rig.world);
}
END_TEST

START_TEST(a_stalled_motor_goes_on_at_its_own_speed_after_a_teleport_or_a_wider_limit)
{
    drive rig = make_drive(providers[_i], SW_JOINT_PRISMATIC, 0, 2);
    advance(&rig, 40);
    change_joint(rig.world, rig.joint, .upper = 1.2f);
    advance(&rig, 3);
    ck_assert_float_eq_tol(position(&rig), 1.1f, 0.005f);
    advance(&rig, 10);
    must(sw_body_teleport(rig.world, rig.arm, sw_v2(0.5f, 0), 0));
    advance(&rig, 15);
    ck_assert_float_eq_tol(position(&rig), 0.5f, 0.005f);
    sw_world_destroy(rig.world);
}
END_TEST

START_TEST(limits_that_meet_hold_a_slider_or_a_wheel_where_they_are)
{
    for (uint32_t type = SW_JOINT_PRISMATIC; type <= SW_JOINT_WHEEL; type++) {
        drive rig = make_drive(providers[_i], type, -10, 0);
        change_joint(rig.world, rig.joint, .flags = SW_JOINT_LIMIT, .lower = 0.4f, .upper = 0.4f);
        advance(&rig, 90);
        ck_assert_float_eq_tol(position(&rig), 0.4f, 0.006f);
        sw_world_destroy(rig.world);
    }
}
END_TEST

START_TEST(a_stalled_motor_holds_its_load_and_then_sleeps)
{
    for (uint32_t type = SW_JOINT_REVOLUTE; type <= SW_JOINT_PRISMATIC; type++) {
        drive rig = make_drive(providers[_i], type, -10, 20);
        advance(&rig, 120);
        ck_assert_float_eq_tol(position(&rig), 1, 0.002f);
        ck_assert(!state_of(rig.world, rig.arm).awake);
        sw_joint_state state = joint_state_of(rig.world, rig.joint);
        ck_assert_float_eq_tol(state.force, 10, 0.1f);
        if (!rig.slides) {
            ck_assert_float_eq_tol(state.torque, 5 * cosf(1), 0.05f);
        }
        ck_assert_float_eq(joint_def_of(rig.world, rig.joint).motor_speed, 20);
        sw_world_destroy(rig.world);
    }
}
END_TEST

START_TEST(a_load_that_is_too_heavy_pulls_a_motor_off_its_limit)
{
    drive rig = make_drive(providers[_i], SW_JOINT_PRISMATIC, -10, 20);
    change_joint(rig.world, rig.joint, .max_force = 30);
    advance(&rig, 40);
    ck_assert_float_eq_tol(position(&rig), 1, 0.002f);
    change_body(rig.world, rig.arm, .mass = 4);
    advance(&rig, 24);
    // It falls at 10 - 30/4 m/s² for 0.4 s.
    ck_assert_float_eq_tol(state_of(rig.world, rig.arm).velocity.y, -1, 0.05f);
    sw_world_destroy(rig.world);
}
END_TEST

START_TEST(a_flipper_keeps_its_speed_until_the_step_in_which_it_arrives)
{
    drive rig = make_drive(providers[_i], SW_JOINT_REVOLUTE, 0, 35);
    rig.dt = 1.0f / 240;
    for (int step = 1; step <= 6; step++) {
        advance(&rig, 1);
        ck_assert_float_eq_tol(state_of(rig.world, rig.arm).angular_velocity, 35, 1);
    }
    advance(&rig, 1);
    ck_assert_float_eq_tol(position(&rig), 1, 0.02f);
    sw_world_destroy(rig.world);
}
END_TEST

START_TEST(a_limit_that_closes_in_moves_a_motor_that_stands_still)
{
    for (uint32_t type = SW_JOINT_REVOLUTE; type <= SW_JOINT_PRISMATIC; type++) {
        drive rig = make_drive(providers[_i], type, 0, 0);
        advance(&rig, 60);
        change_joint(rig.world, rig.joint, .lower = 0.5f);
        advance(&rig, 30);
        ck_assert_float_ge(position(&rig), 0.495f);
        ck_assert_float_le(position(&rig), 0.6f);
        sw_world_destroy(rig.world);
    }
}
END_TEST

START_TEST(a_wheel_at_the_end_of_its_travel_turns_at_full_speed)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id post = add_body(world, SW_BODY_STATIC, 0, 0, NO_SHAPE);
    sw_body_id wheel = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.4f));
    sw_joint_id joint = add_joint(world, SW_JOINT_WHEEL, post, wheel, .axis = sw_v2(0, 1),
                                  .flags = DRIVEN, .lower = -0.2f, .motor_speed = -30);
    run_ticks(world, 60, 0);
    ck_assert_float_eq_tol(joint_state_of(world, joint).travel, -0.2f, 0.005f);
    ck_assert_float_eq_tol(state_of(world, wheel).angular_velocity, -30, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_restore_before_every_step_does_not_change_how_a_motor_stops)
{
    drive plain = make_robot_arm("grid", 3, 2, INFINITY);
    drive restored = make_robot_arm("grid", 3, 2, INFINITY);
    for (int step = 0; step < 90; step++) {
        blob snapshot = take_snapshot(restored.world);
        advance(&restored, 3);
        must(sw_world_restore(restored.world, snapshot.data, snapshot.size));
        free(snapshot.data);
        advance(&plain, 1);
        advance(&restored, 1);
        ck_assert_float_eq(position(&restored), position(&plain));
    }
    sw_world_destroy(plain.world);
    sw_world_destroy(restored.world);
}
END_TEST

void add_motor_cases(Suite *suite)
{
    TCase *tcase = add_case(suite, "motors");
    add_provider_test(tcase, any_motor_stops_at_its_limit_and_backs_away_at_once);
    add_provider_test(tcase, a_fast_motor_does_not_wrap_round_a_limit_near_half_a_turn);
    add_provider_test(tcase, motors_in_a_row_come_to_rest_at_their_limits);
    add_provider_test(tcase,
                      a_stalled_motor_goes_on_at_its_own_speed_after_a_teleport_or_a_wider_limit);
    add_provider_test(tcase, motors_that_stand_still_hold_an_arm_out_until_it_sleeps);
    add_provider_test(tcase, limits_that_meet_hold_a_slider_or_a_wheel_where_they_are);
    add_provider_test(tcase, a_stalled_motor_holds_its_load_and_then_sleeps);
    add_provider_test(tcase, a_load_that_is_too_heavy_pulls_a_motor_off_its_limit);
    add_provider_test(tcase, a_flipper_keeps_its_speed_until_the_step_in_which_it_arrives);
    add_provider_test(tcase, a_limit_that_closes_in_moves_a_motor_that_stands_still);
    add_provider_test(tcase, a_wheel_at_the_end_of_its_travel_turns_at_full_speed);
    tcase_add_test(tcase, a_restore_before_every_step_does_not_change_how_a_motor_stops);
}
