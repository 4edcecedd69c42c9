// Joints that are made, changed and destroyed while the world runs, and steps that change length.
#include "joints.h"

#define PI 3.14159265f

// Reels a hook in at 6 m/s, with a load hinged below it if asked, and then cuts it loose. Returns
// the upward speed that is left to it.
static float speed_after_reeling(const char *provider, uint32_t type, uint32_t flags, bool loaded)
{
    sw_world *world = make_world(provider, -10);
    sw_body_id winch = add_body(world, SW_BODY_STATIC, 0, 8, NO_SHAPE);
    sw_body_id hook = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.3f));
    sw_joint_id cable =
        add_joint(world, type, winch, hook, .axis = sw_v2(0, -1), .flags = flags, .upper = 8);
    if (loaded) {
        sw_body_id load = add_body(world, SW_BODY_DYNAMIC, 0, -1, sw_circle(0.3f));
        add_joint(world, SW_JOINT_REVOLUTE, hook, load, .anchor_b.y = 1);
    }
    run_ticks(world, 10, 0);
    for (int tick = 0; tick < 40; tick++) {
        change_joint(world, cable, .upper -= 6 * TICK, .length -= flags ? 0 : 6 * TICK);
        run_ticks(world, 1, 0);
    }
    // A joint may lag by what is reeled in over a step or two.
    ck_assert_float_eq_tol(position_of(world, hook).y, 4, 0.2f);
    must(sw_joint_destroy(world, cable));
    run_ticks(world, 30, 0);
    float speed = state_of(world, hook).velocity.y + 10 * 30 * TICK;
    sw_world_destroy(world);
    return speed;
}

START_TEST(a_weight_that_is_reeled_in_gains_no_speed)
{
    const char *provider = providers[_i];
    const uint32_t limit = SW_JOINT_LIMIT;
    ck_assert_float_eq_tol(speed_after_reeling(provider, SW_JOINT_DISTANCE, limit, false), 0,
                           0.05f);
    ck_assert_float_eq_tol(speed_after_reeling(provider, SW_JOINT_DISTANCE, 0, false), 0, 0.05f);
    ck_assert_float_eq_tol(speed_after_reeling(provider, SW_JOINT_PRISMATIC, limit, false), 0,
                           0.05f);
    // A solver with substeps leaves a chain of bodies some of the speed.
    ck_assert_float_lt(speed_after_reeling(provider, SW_JOINT_DISTANCE, limit, true), 4);
}
END_TEST

START_TEST(a_rope_that_is_made_too_short_does_not_fling_its_weight)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id post = add_body(world, SW_BODY_STATIC, 0, 0, NO_SHAPE);
    sw_body_id weight = add_body(world, SW_BODY_DYNAMIC, 5, 0, sw_circle(0.3f));
    add_joint(world, SW_JOINT_DISTANCE, post, weight, .flags = SW_JOINT_LIMIT, .upper = 4);
    run_ticks(world, 20, 0);
    ck_assert_float_eq_tol(position_of(world, weight).x, 4, 0.02f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_sleeping_joint_reports_its_load_whatever_the_step)
{
    for (uint32_t type = SW_JOINT_DISTANCE; type <= SW_JOINT_WELD; type++) {
        sw_world *world = make_world(providers[_i], -10);
        sw_body_id hook = add_body(world, SW_BODY_STATIC, 0, 1, NO_SHAPE);
        sw_body_id lamp =
            add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.2f), .body.mass = 1);
        sw_joint_id joint =
            add_joint(world, type, hook, lamp, .anchor_b.y = type == SW_JOINT_DISTANCE ? 0 : 1);
        ck_assert_int_eq(run_ticks(world, 120, SW_EVENT_SLEEP), 1);
        const float steps[] = {TICK / 10, 3 * TICK};
        for (int i = 0; i < 2; i++) {
            must(sw_world_step(world, steps[i]));
            ck_assert_float_eq_tol(joint_state_of(world, joint).force, 10, 0.05f);
        }
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(a_spring_is_as_stiff_as_the_reduced_mass_of_its_bodies)
{
    sw_world *world = make_world(providers[_i], -10);
    add_floor(world, 10);
    sw_body_id wheel = add_body_with(world, SW_BODY_DYNAMIC, 0, 0.25f, sw_box(1, 0.5f),
                                     .body.mass = 20, .body.flags = SW_BODY_FIXED_ROTATION);
    sw_body_id car = add_body_with(world, SW_BODY_DYNAMIC, 0, 2, sw_box(1, 0.5f), .body.mass = 450,
                                   .body.flags = SW_BODY_FIXED_ROTATION | SW_BODY_NEVER_SLEEP);
    sw_joint_id joint = add_joint(world, SW_JOINT_WHEEL, car, wheel, .anchor_a.y = -1.75f,
                                  .axis = sw_v2(0, 1), .flags = SW_JOINT_SPRING, .hertz = 4);
    run_ticks(world, 600, 0);
    float stiffness = 450.0f * 20 / (450 + 20) * (8 * PI) * (8 * PI);
    ck_assert_float_eq_tol(joint_state_of(world, joint).travel, 4500 / stiffness, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_body_can_be_hinged_to_a_kinematic_that_has_long_stood_still)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id crane = add_body(world, SW_BODY_KINEMATIC, 0, 0, NO_SHAPE);
    run_ticks(world, 60, 0);
    sw_body_id crate = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1));
    add_joint(world, SW_JOINT_REVOLUTE, crane, crate);
    run_ticks(world, 30, 0);
    ck_assert_float_eq_tol(position_of(world, crate).y, 0, 0.005f);
    sw_world_destroy(world);
}
END_TEST

// Enough joints that a provider may make and destroy them as a batch.
START_TEST(hundreds_of_joints_come_and_go_at_once_and_disturb_nothing_else)
{
    enum {
        LINKS = 600
    };
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id sleeper = add_body(world, SW_BODY_DYNAMIC, 0, 9, sw_circle(0.5f));
    sw_body_id puck = add_body_with(world, SW_BODY_DYNAMIC, 0, 5, sw_circle(0.5f),
                                    .body.velocity.x = 3, .body.angular_velocity = 2);
    sw_body_id links[LINKS];
    sw_joint_id joints[LINKS];
    for (int i = 0; i < LINKS; i++) {
        links[i] = add_body(world, SW_BODY_DYNAMIC, (float)i, 0, sw_circle(0.2f));
    }
    run_ticks(world, 40, 0);
    for (int i = 1; i < LINKS; i++) {
        joints[i] = add_joint(world, SW_JOINT_DISTANCE, links[i], links[i - 1]);
    }
    ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_WAKE), LINKS);
    ck_assert(!state_of(world, sleeper).awake);
    ck_assert_float_eq(state_of(world, puck).velocity.x, 3);
    ck_assert_float_eq(state_of(world, puck).angular_velocity, 2);
    ck_assert_int_eq(run_ticks(world, 40, SW_EVENT_SLEEP), LINKS);

    // That leaves pairs, in each of which a kick to one body moves both.
    for (int i = 2; i < LINKS; i += 2) {
        must(sw_joint_destroy(world, joints[i]));
    }
    for (int i = 0; i < LINKS; i += 4) {
        must(sw_body_set_velocity(world, links[i], sw_v2(1, 0)));
    }
    run_ticks(world, 10, 0);
    for (int i = 0; i < LINKS; i++) {
        ck_assert_float_eq_tol(state_of(world, links[i]).velocity.x, i % 4 < 2 ? 0.5f : 0, 0.01f);
    }
    sw_world_destroy(world);
}
END_TEST

void add_change_cases(Suite *suite)
{
    TCase *tcase = add_case(suite, "changes");
    add_provider_test(tcase, a_weight_that_is_reeled_in_gains_no_speed);
    add_provider_test(tcase, a_rope_that_is_made_too_short_does_not_fling_its_weight);
    add_provider_test(tcase, a_sleeping_joint_reports_its_load_whatever_the_step);
    add_provider_test(tcase, a_spring_is_as_stiff_as_the_reduced_mass_of_its_bodies);
    add_provider_test(tcase, a_body_can_be_hinged_to_a_kinematic_that_has_long_stood_still);
    add_provider_test(tcase, hundreds_of_joints_come_and_go_at_once_and_disturb_nothing_else);
}
