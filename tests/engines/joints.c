// The parts of joints that some engine lacks, or gets wrong.
#include "engines.h"

#define PI 3.14159265f

typedef struct rig {
    sw_world *world;
    sw_body_id base, weight;
    sw_joint_def def;
    sw_joint_id joint;
} rig;

// A weight of 1 kg, `reach` to the right of a static base, with both anchors at the base.
static rig make_rig(const char *engine, uint32_t type, float gravity, float reach)
{
    rig made = {.world = make_world(engine, gravity), .def = sw_joint_def_default(type)};
    sw_body_def base = sw_body_def_default();
    assert_ok(sw_body_create(made.world, &base, &made.base));
    made.weight = add_body(made.world, SW_BODY_DYNAMIC, reach, 0, sw_box(1, 1));
    made.def.body_a = made.base;
    made.def.body_b = made.weight;
    made.def.anchor_b = sw_v2(-reach, 0);
    return made;
}

static void join(rig *made)
{
    assert_ok(sw_joint_create(made->world, &made->def, &made->joint));
    assert_ok(sw_joint_get(made->world, made->joint, &made->def));
}

static sw_joint_state run_rig(const rig *made, int ticks)
{
    run_ticks(made->world, ticks, 0);
    sw_joint_state state;
    assert_ok(sw_joint_get_state(made->world, made->joint, &state, sizeof state));
    return state;
}

START_TEST(a_slider_spring_sags_by_its_hertz_and_reports_its_load)
{
    for (uint32_t type = SW_JOINT_PRISMATIC; type <= SW_JOINT_WHEEL; type++) {
        rig made = make_rig(engines[_i], type, -10, 0);
        made.def.axis = sw_v2(0, 1);
        made.def.flags = SW_JOINT_SPRING;
        made.def.hertz = 1;
        join(&made);
        sw_joint_state state = run_rig(&made, 180);
        ck_assert_float_eq_tol(state.travel, -10 / (4 * PI * PI), 0.005f);
        ck_assert_float_eq_tol(state.force, 10, 0.2f);
        sw_world_destroy(made.world);
    }
}
END_TEST

START_TEST(a_hinge_spring_gives_by_its_hertz_and_reports_its_load)
{
    rig made = make_rig(engines[_i], SW_JOINT_REVOLUTE, 0, 0);
    made.def.flags = SW_JOINT_SPRING;
    made.def.hertz = 2;
    join(&made);
    sw_body_def def = def_of(made.world, made.weight);
    def.flags |= SW_BODY_NEVER_SLEEP;
    assert_ok(sw_body_set(made.world, made.weight, &def));
    sw_joint_state state = {0};
    for (int tick = 0; tick < 90; tick++) {
        assert_ok(sw_body_apply_torque(made.world, made.weight, 5));
        state = run_rig(&made, 1);
    }
    float stiffness = state_of(made.world, made.weight).inertia * 16 * PI * PI;
    ck_assert_float_eq_tol(state.angle, 5 / stiffness, 0.004f);
    ck_assert_float_eq_tol(state.torque, 5, 0.1f);
    sw_world_destroy(made.world);
}
END_TEST

START_TEST(a_slider_motor_lifts_only_what_its_force_allows)
{
    rig made = make_rig(engines[_i], SW_JOINT_PRISMATIC, -10, 0);
    made.def.axis = sw_v2(0, 1);
    made.def.flags = SW_JOINT_MOTOR;
    made.def.motor_speed = 1;
    made.def.max_force = 50;
    join(&made);
    run_rig(&made, 30);
    ck_assert_float_eq_tol(state_of(made.world, made.weight).velocity.y, 1, 1e-3f);
    made.def.max_force = 6;
    assert_ok(sw_joint_set(made.world, made.joint, &made.def));
    ck_assert_float_eq_tol(run_rig(&made, 60).force, 6, 0.01f);
    ck_assert_float_eq_tol(state_of(made.world, made.weight).velocity.y, -3, 0.01f);
    sw_world_destroy(made.world);
}
END_TEST

START_TEST(a_weld_holds_a_weight_out_and_reports_its_moment)
{
    rig made = make_rig(engines[_i], SW_JOINT_WELD, -10, 1);
    join(&made);
    sw_joint_state state = run_rig(&made, 120);
    ck_assert_float_eq_tol(state.angle, 0, 0.01f);
    ck_assert_float_eq_tol(state.force, 10, 0.2f);
    ck_assert_float_eq_tol(state.torque, 10, 0.2f);
    sw_world_destroy(made.world);
}
END_TEST

START_TEST(a_hinge_that_has_spun_is_limited_without_unwinding)
{
    rig made = make_rig(engines[_i], SW_JOINT_REVOLUTE, 0, 0);
    join(&made);
    assert_ok(sw_body_set_angular_velocity(made.world, made.weight, 2 * PI));
    run_rig(&made, 180);
    assert_ok(sw_body_set_angular_velocity(made.world, made.weight, 0));
    made.def.flags = SW_JOINT_LIMIT;
    made.def.lower = -1;
    made.def.upper = 1;
    assert_ok(sw_joint_set(made.world, made.joint, &made.def));
    for (int tick = 0; tick < 20; tick++) {
        ck_assert_float_eq_tol(run_rig(&made, 1).angle, 0, 0.02f);
    }
    sw_world_destroy(made.world);
}
END_TEST

START_TEST(a_rod_that_turns_slack_lets_go)
{
    rig made = make_rig(engines[_i], SW_JOINT_DISTANCE, -10, 0);
    made.def.anchor_a = sw_v2(0, 2);
    join(&made);
    ck_assert_float_eq_tol(run_rig(&made, 20).force, 10, 0.1f);
    made.def.flags = SW_JOINT_LIMIT;
    made.def.upper = 4;
    assert_ok(sw_joint_set(made.world, made.joint, &made.def));
    run_rig(&made, 12);
    ck_assert_float_eq_tol(state_of(made.world, made.weight).velocity.y, -2, 0.02f);
    ck_assert_float_eq_tol(run_rig(&made, 90).travel, 4, 0.006f);
    sw_world_destroy(made.world);
}
END_TEST

START_TEST(every_joint_holds_bodies_that_cannot_turn)
{
    for (uint32_t type = SW_JOINT_DISTANCE; type <= SW_JOINT_TARGET; type++) {
        rig made = make_rig(engines[_i], type, -10, 0);
        sw_body_def def = def_of(made.world, made.weight);
        def.flags |= SW_BODY_FIXED_ROTATION;
        assert_ok(sw_body_set(made.world, made.weight, &def));
        if (type >= SW_JOINT_REVOLUTE && type <= SW_JOINT_WHEEL) {
            made.def.flags = SW_JOINT_LIMIT | SW_JOINT_MOTOR | SW_JOINT_SPRING;
            made.def.motor_speed = 1;
            made.def.max_force = 5;
        }
        join(&made);
        run_rig(&made, 60);
        sw_body_state state = state_of(made.world, made.weight);
        ck_assert_float_eq(state.angle, 0);
        // The target joint's spring sags by 1 cm.
        ck_assert_msg(hypotf(state.pose.position.x, state.pose.position.y) < 0.02f,
                      "joint type %u let go", type);
        sw_world_destroy(made.world);
    }
}
END_TEST

START_TEST(wheels_catch_up_with_a_chassis_that_is_teleported)
{
    for (int jump = 1; jump <= 8; jump++) {
        sw_world *world = make_world(engines[_i], 0);
        sw_joint_def def = sw_joint_def_default(SW_JOINT_WHEEL);
        def.body_a = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(2, 0.4f));
        def.axis = sw_v2(0, 1);
        def.flags = SW_JOINT_SPRING;
        sw_joint_id joint;
        for (int side = -1; side <= 1; side += 2) {
            def.anchor_a = sw_v2(0.8f * (float)side, -0.5f);
            def.body_b = add_body(world, SW_BODY_DYNAMIC, def.anchor_a.x, -0.5f, sw_circle(0.3f));
            assert_ok(sw_joint_create(world, &def, &joint));
        }
        run_ticks(world, 2, 0);
        assert_ok(sw_body_teleport(world, def.body_a, sw_v2(2.0f * (float)jump, 3), (float)jump));
        ck_assert_int_eq(run_ticks(world, 240, SW_EVENT_OUT_OF_BOUNDS), 0);
        sw_joint_state state;
        assert_ok(sw_joint_get_state(world, joint, &state, sizeof state));
        ck_assert_float_lt(state.error, 0.05f);
        sw_world_destroy(world);
    }
}
END_TEST

void add_joint_cases(Suite *suite)
{
    TCase *tcase = add_case(suite, "joints");
    add_engine_test(tcase, a_slider_spring_sags_by_its_hertz_and_reports_its_load);
    add_engine_test(tcase, a_hinge_spring_gives_by_its_hertz_and_reports_its_load);
    add_engine_test(tcase, a_slider_motor_lifts_only_what_its_force_allows);
    add_engine_test(tcase, a_weld_holds_a_weight_out_and_reports_its_moment);
    add_engine_test(tcase, a_hinge_that_has_spun_is_limited_without_unwinding);
    add_engine_test(tcase, wheels_catch_up_with_a_chassis_that_is_teleported);
    add_engine_test(tcase, a_rod_that_turns_slack_lets_go);
    add_engine_test(tcase, every_joint_holds_bodies_that_cannot_turn);
}
