// Springs that rest at an angle or a travel other than zero.
#include "joining.h"

#define HINGE (SW_CAP_SPRING_TARGET | SW_CAP_REVOLUTE_JOINT | SW_CAP_ROTATION)
#define SLIDER (SW_CAP_SPRING_TARGET | SW_CAP_PRISMATIC_JOINT)

static sw_joint_def aimed(sw_joint_def def, float hertz, float damping_ratio, float target)
{
    def.spring_target = target;
    return sprung(def, hertz, damping_ratio);
}

static void hinge_rests_at_its_target_from_the_pose_as_placed(scene *s)
{
    const float targets[] = {0.8f, -2.5f};
    for (size_t i = 0; i < SWI_LENGTH(targets); i++) {
        start(s, 0);
        sw_body_id wheel = CRATE(s, .angle = 2, .turns = true, .flags = SW_BODY_NEVER_SLEEP);
        join(s, aimed(pinned(s, SW_JOINT_REVOLUTE, origin, wheel), 2, 1, targets[i]));
        run(s, 120);
        expect_near(s, "the angle", state(s, wheel).angle, 2 + targets[i], 0.01f);
    }
}

static void hinge_rings_about_its_target(scene *s)
{
    start(s, 0);
    sw_body_id wheel = CRATE(s, .turns = true);
    join(s, aimed(pinned(s, SW_JOINT_REVOLUTE, origin, wheel), 1, 0, 0.5f));
    run(s, 15);
    expect_near(s, "the angle a quarter period on", state(s, wheel).angle, 0.5f, 0.05f);
    run(s, 15);
    expect_between(s, "the angle half a period on", state(s, wheel).angle, 0.9f, 1.02f);
}

// From -2.5 to 2.5 radians, the short way is through ±π.
static void hinge_takes_the_short_way_unless_it_has_limits(scene *s)
{
    for (int has_limits = 0; has_limits < 2; has_limits++) {
        start(s, 0);
        sw_body_id wheel = CRATE(s, .turns = true, .flags = SW_BODY_NEVER_SLEEP);
        sw_joint_def def = aimed(pinned(s, SW_JOINT_REVOLUTE, origin, wheel), 2, 1, -2.5f);
        sw_joint_id hinge = join(s, has_limits ? limited(def, -2.8f, 2.8f) : def);
        run(s, 90);
        MUST(sw_joint_set_spring_target(s->world, hinge, 2.5f));
        run(s, 2);
        expect(s, (state(s, wheel).angular_velocity > 0) == has_limits,
               has_limits ? "a turn between the limits" : "a turn the short way");
        run(s, 120);
        expect_near(s, "the angle", state(s, wheel).angle, 2.5f, 0.01f);
    }
}

static void hinge_spring_turns_two_free_bodies_against_each_other(scene *s)
{
    start(s, 0);
    sw_joint_def def = aimed(sw_joint_def_default(SW_JOINT_REVOLUTE), 2, 1, 1);
    def.body_a = CRATE(s, .mass = 3, .turns = true, .flags = SW_BODY_NEVER_SLEEP);
    def.body_b = CRATE(s, .mass = 1, .turns = true);
    join(s, def);
    run(s, 120);
    expect_near(s, "the heavy one's angle", state(s, def.body_a).angle, -0.25f, 0.01f);
    expect_near(s, "the light one's angle", state(s, def.body_b).angle, 0.75f, 0.01f);
}

static void hang_below_a_target(scene *s, uint32_t type)
{
    sw_body_id weight = CRATE(s, .mass = 5, .flags = SW_BODY_NEVER_SLEEP);
    sw_joint_def def = aimed(pinned(s, type, origin, weight), 1, 1, 1.5f);
    def.axis = sw_v2(0, 1);
    sw_joint_id joint = join(s, def);
    run(s, 180);
    expect_at(s, weight, 0, 1.5f - sag(1), 0.02f);
    expect_near(s, "the force, m·g", joint_state(s, joint).force, 50, 2);
    MUST(sw_joint_set_spring_target(s->world, joint, -4));
    run(s, 180);
    expect_at(s, weight, 0, -4 - sag(1), 0.02f);
}

static void slider_sags_from_its_target(scene *s)
{
    hang_below_a_target(s, SW_JOINT_PRISMATIC);
}

static void wheel_sags_from_its_target(scene *s)
{
    hang_below_a_target(s, SW_JOINT_WHEEL);
}

// The limits do not move with the target.
static void stop_short_of_a_target(scene *s, uint32_t type)
{
    start(s, 0);
    sw_body_id body = CRATE(s, .turns = s->capabilities & SW_CAP_ROTATION);
    sw_joint_id joint =
        join(s, limited(aimed(pinned(s, type, origin, body), 1, 1, 1), -0.25f, 0.5f));
    for (int side = 0; side < 2; side++) {
        run(s, 90);
        sw_joint_state now = joint_state(s, joint);
        expect_near(s, "the angle or travel", type == SW_JOINT_REVOLUTE ? now.angle : now.travel,
                    side == 0 ? 0.5f : -0.25f, type == SW_JOINT_REVOLUTE ? 0.04f : CONTACT);
        MUST(sw_joint_set_spring_target(s->world, joint, -1));
    }
}

static void limit_stops_a_hinge_short_of_its_target(scene *s)
{
    stop_short_of_a_target(s, SW_JOINT_REVOLUTE);
}

static void limit_stops_a_slider_short_of_its_target(scene *s)
{
    stop_short_of_a_target(s, SW_JOINT_PRISMATIC);
}

static void limit_stops_a_wheel_short_of_its_target(scene *s)
{
    stop_short_of_a_target(s, SW_JOINT_WHEEL);
}

// The damper resists the joint's own speed v, so the spring trails by c·v/k = 2ζ·v/ω.
static void spring_trails_a_target_that_moves_in_every_step(scene *s)
{
    start(s, 0);
    sw_body_id slider = CRATE(s, .mass = 2);
    sw_joint_id joint = join(s, aimed(pinned(s, SW_JOINT_PRISMATIC, origin, slider), 2, 1, 0));
    for (int step = 1; step <= 120; step++) {
        MUST(sw_joint_set_spring_target(s->world, joint, (float)step * TICK));
        run(s, 1);
    }
    expect_velocity(s, slider, 1, 0, 0.03f);
    expect_at(s, slider, 2 - 2 / (4 * PI), 0, 1.2f * TICK);
}

static void new_target_wakes_a_sleeping_spring(scene *s)
{
    start(s, 0);
    sw_body_id slider = CRATE(s, .mass = 2);
    sw_joint_id joint = join(s, aimed(pinned(s, SW_JOINT_PRISMATIC, origin, slider), 3, 1, 1));
    run(s, 150);
    expect_awake(s, slider, false);
    MUST(sw_joint_set_spring_target(s->world, joint, -1));
    run(s, 90);
    expect_at(s, slider, -1, 0, 0.01f);
}

static const scene_case cases[] = {
    CASE(hinge_rests_at_its_target_from_the_pose_as_placed, HINGE),
    CASE(hinge_rings_about_its_target, HINGE),
    CASE(hinge_takes_the_short_way_unless_it_has_limits, HINGE),
    CASE(hinge_spring_turns_two_free_bodies_against_each_other, HINGE),
    CASE(limit_stops_a_hinge_short_of_its_target, HINGE),
    CASE(slider_sags_from_its_target, SLIDER),
    CASE(limit_stops_a_slider_short_of_its_target, SLIDER),
    CASE(spring_trails_a_target_that_moves_in_every_step, SLIDER),
    CASE(new_target_wakes_a_sleeping_spring, SLIDER | SW_CAP_SLEEP),
    CASE(wheel_sags_from_its_target, SW_CAP_SPRING_TARGET | SW_CAP_WHEEL_JOINT),
    CASE(limit_stops_a_wheel_short_of_its_target, SW_CAP_SPRING_TARGET | SW_CAP_WHEEL_JOINT),
};

const topic spring_target_topic = {"spring targets", cases, SWI_LENGTH(cases)};
