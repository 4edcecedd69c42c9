// Each joint type, with its limit, motor, spring and reaction.
#include "joining.h"

// ---- Distance ----

static void pendulum_swings_with_its_period(scene *s)
{
    // 2π·sqrt(L/g)·(1 + θ²/16) is 189 steps.
    const float swing = 2.5f * sinf(0.2f);
    sw_body_id bob = CRATE(s, .at = {swing, -2.5f * cosf(0.2f)}, .shape = BOB);
    join(s, pinned(s, SW_JOINT_DISTANCE, origin, bob));
    run(s, 47);
    expect_at(s, bob, 0.004f, -2.5f, 0.025f);
    run(s, 47);
    expect_near(s, "half a period on", position(s, bob).x, -swing, 0.025f);
    run(s, 95);
    expect_near(s, "a period on", position(s, bob).x, swing, 0.025f);
}

static void rope_is_slack_within_its_range(scene *s)
{
    sw_body_id bob = CRATE(s, .at = {0, -1}, .shape = BOB);
    sw_body_id propped = CRATE(s, .at = {5, 2}, .shape = BOB);
    join(s, limited(pinned(s, SW_JOINT_DISTANCE, origin, bob), 0, 3));
    join(s, limited(pinned(s, SW_JOINT_DISTANCE, sw_v2(5, 0), propped), 1.5f, 3));
    run(s, 30);
    expect_at(s, bob, 0, -2.25f, FALL(0.5f));
    expect_between(s, "the lowest point", run_tracking(s, bob, 90).min.y, -3.15f, -2.98f);
    expect_at(s, bob, 0, -3, CONTACT);
    expect_at(s, propped, 5, 1.5f, CONTACT);
}

static void spring_rings_at_its_hertz_whatever_the_mass(scene *s)
{
    const float masses[] = {6, 0.05f};
    for (size_t i = 0; i < SWI_LENGTH(masses); i++) {
        start(s, 0);
        sw_body_id bob = CRATE(s, .at = {3.5f, 0}, .shape = BOB, .mass = masses[i]);
        sw_joint_def def = sprung(pinned(s, SW_JOINT_DISTANCE, origin, bob), 1, 0);
        def.length = 3;
        join(s, def);
        run(s, 15);
        expect_at(s, bob, 3, 0, 0.05f);
        run(s, 15);
        expect_between(s, "half a period on", position(s, bob).x, 2.48f, 2.6f);
        run(s, 45);
        expect_at(s, bob, 3, 0, 0.05f);
    }
}

static void stiffest_spring_stays_stable(scene *s)
{
    sw_body_id bob = CRATE(s, .at = {0, -2.2f}, .shape = BOB);
    sw_joint_def def = sprung(pinned(s, SW_JOINT_DISTANCE, origin, bob), 500, 0);
    def.length = 2;
    join(s, def);
    sw_aabb range = run_tracking(s, bob, 120);
    expect_between(s, "the lowest point", range.min.y, -2.35f, -2);
    expect_between(s, "the highest point", range.max.y, -2.01f, -1.65f);
}

static void link_reports_its_load_and_breaks_above_its_rating(scene *s)
{
    sw_body_id dropped = CRATE(s, .at = {0, -2}, .mass = 2);
    sw_body_id held = CRATE(s, .at = {3, -2}, .mass = 2);
    sw_joint_def thread = pinned(s, SW_JOINT_DISTANCE, origin, dropped);
    sw_joint_def cable = pinned(s, SW_JOINT_DISTANCE, sw_v2(3, 0), held);
    thread.break_force = 15;
    cable.break_force = 30;
    join(s, thread);
    sw_joint_id strong = join(s, cable);
    run(s, 60);
    expect_event_in(s, SW_EVENT_JOINT_BROKEN, ANY, ANY, 1, 3);
    expect_between(s, "the fall's speed", velocity(s, dropped).y, -10.01f, -9.45f);
    expect_at(s, held, 3, -2, 0.01f);
    expect_near(s, "the force, m·g", joint_state(s, strong).force, 20, 0.5f);
}

static void link_can_be_changed_and_removed_while_its_load_rests(scene *s)
{
    sw_body_id bob = CRATE(s, .at = {0, -2}, .shape = BOB);
    sw_joint_def def = pinned(s, SW_JOINT_DISTANCE, origin, bob);
    sw_joint_id joint = join(s, def);
    run(s, 120);
    def.length = 2.5f;
    MUST(sw_joint_set(s->world, joint, &def));
    run(s, 180);
    expect_at(s, bob, 0, -2.5f, CONTACT);
    MUST(sw_joint_destroy(s->world, joint));
    run(s, 30);
    expect_velocity(s, bob, 0, -5, 0.05f);
}

static void joint_outlasts_a_change_of_type_and_goes_with_its_body(scene *s)
{
    sw_body_id bob = CRATE(s, .at = {0, -2}, .shape = BOB);
    sw_joint_def def = pinned(s, SW_JOINT_DISTANCE, origin, bob);
    join(s, def);
    run(s, 5);
    SET_BODY(s, bob, type, SW_BODY_STATIC);
    run(s, 5);
    SET_BODY(s, bob, type, SW_BODY_DYNAMIC);
    run(s, 30);
    expect_at(s, bob, 0, -2, 0.01f);
    MUST(sw_body_destroy(s->world, def.body_a));
    run(s, 30);
    expect_velocity(s, bob, 0, -5, 0.05f);
}

static void joined_bodies_collide_only_on_request(scene *s)
{
    for (int collide = 0; collide < 2; collide++) {
        start(s, GRAVITY);
        sw_joint_def def = limited(sw_joint_def_default(SW_JOINT_DISTANCE), 0, 5);
        def.anchor_a = sw_v2(0, 2);
        def.body_a = WALL(s, .at = {0, 0});
        def.body_b = CRATE(s, .at = {0, 1});
        def.flags |= collide ? SW_JOINT_COLLIDE_CONNECTED : 0;
        run(s, 5);
        join(s, def);
        run(s, 150);
        expect_at(s, def.body_b, 0, collide ? 1 : -3, CONTACT);
    }
}

static void reeled_rope_leaves_its_load_no_speed(scene *s)
{
    sw_body_id bob = CRATE(s, .at = {0, -6}, .shape = BOB);
    sw_joint_def def = limited(pinned(s, SW_JOINT_DISTANCE, origin, bob), 0, 6);
    sw_joint_id rope = join(s, def);
    for (int step = 0; step < 30; step++) {
        def.upper -= 6 * TICK;
        MUST(sw_joint_set(s->world, rope, &def));
        run(s, 1);
    }
    MUST(sw_joint_destroy(s->world, rope));
    expect_between(s, "the highest point", run_tracking(s, bob, 30).max.y, -3.2f, -2.95f);
}

static void resting_link_reports_its_load_after_a_shorter_step(scene *s)
{
    sw_body_id lamp = CRATE(s, .at = {0, -1}, .mass = 1);
    sw_joint_id cord = join(s, pinned(s, SW_JOINT_DISTANCE, origin, lamp));
    run(s, 120);
    step_by(s, TICK / 4);
    expect_near(s, "the force, m·g", joint_state(s, cord).force, 10, 0.25f);
}

static void link_between_free_bodies_keeps_momentum(scene *s)
{
    start(s, 0);
    sw_joint_def def = sw_joint_def_default(SW_JOINT_DISTANCE);
    def.body_a = CRATE(s, .mass = 1, .velocity = {-4, 0});
    def.body_b = CRATE(s, .at = {3, 0}, .mass = 3);
    join(s, def);
    run(s, 30);
    expect_velocity(s, def.body_a, -1, 0, 0.02f);
    expect_velocity(s, def.body_b, -1, 0, 0.02f);
}

// ---- Revolute ----

static void hinged_arm_drops_to_its_limit(scene *s)
{
    sw_body_id arm = CRATE(s, .at = {1, 0}, .shape = sw_box(2, 0.2f), .mass = 2, .turns = true);
    sw_body_id other = CRATE(s, .at = {-6, 0}, .shape = sw_box(2, 0.2f), .turns = true);
    sw_joint_id hinge = join(s, limited(pinned(s, SW_JOINT_REVOLUTE, origin, arm), -0.5f, 1));
    join(s, limited(pinned(s, SW_JOINT_REVOLUTE, sw_v2(-5, 0), other), -0.5f, 1));
    run(s, 150);
    expect_near(s, "the angle at the lower limit", state(s, arm).angle, -0.5f, 0.04f);
    expect_near(s, "the angle at the upper limit", state(s, other).angle, 1, 0.04f);
    expect_at(s, arm, cosf(0.5f), -sinf(0.5f), 0.045f);
    expect_near(s, "the force", joint_state(s, hinge).force, 20, 1);
    expect_near(s, "the torque", joint_state(s, hinge).torque, 20 * cosf(0.5f), 1);
}

static void hinge_limits_are_measured_from_the_pose_as_placed(scene *s)
{
    start(s, 0);
    // It crosses ±π on its way.
    sw_body_id wheel = CRATE(s, .angle = 3, .turns = true);
    join(s, driven(limited(pinned(s, SW_JOINT_REVOLUTE, origin, wheel), -0.2f, 0.6f), 1, 1));
    run(s, 90);
    expect_near(s, "the angle", state(s, wheel).angle, 3.6f - 2 * PI, 0.04f);
}

static void motor_reaches_its_speed_within_its_torque(scene *s)
{
    start(s, 0);
    // A unit box of 6 kg has an inertia of 1.
    sw_body_id strong = CRATE(s, .mass = 6, .turns = true);
    sw_body_id weak = CRATE(s, .at = {5, 0}, .mass = 6, .turns = true);
    sw_joint_def def = driven(pinned(s, SW_JOINT_REVOLUTE, origin, strong), 2, 1000);
    sw_joint_id motor = join(s, def);
    join(s, driven(pinned(s, SW_JOINT_REVOLUTE, sw_v2(5, 0), weak), -50, 1));
    run(s, 60);
    expect_near(s, "the strong one's angle", state(s, strong).angle, 2, 0.04f);
    expect_near(s, "the weak one's spin, τ·t/I", state(s, weak).angular_velocity, -1, 0.02f);
    def.motor_speed = -3;
    MUST(sw_joint_set(s->world, motor, &def));
    run(s, 5);
    expect_near(s, "the spin once reversed", state(s, strong).angular_velocity, -3, 0.01f);
}

static void strongest_motor_stops_at_its_limit_and_backs_away(scene *s)
{
    sw_body_id arm = CRATE(s, .at = {0.5f, 0}, .shape = sw_box(1, 0.15f), .turns = true);
    sw_joint_def def = limited(pinned(s, SW_JOINT_REVOLUTE, origin, arm), 0, 1);
    sw_joint_id hinge = join(s, driven(def, 20, INFINITY));
    run(s, 60);
    expect_near(s, "the angle", state(s, arm).angle, 1, 0.02f);
    expect_at(s, arm, 0.5f * cosf(1), 0.5f * sinf(1), 0.02f);
    def = driven(def, -3, INFINITY);
    MUST(sw_joint_set(s->world, hinge, &def));
    run(s, 10);
    expect_near(s, "the angle once reversed", state(s, arm).angle, 0.5f, 0.05f);
}

static void hinge_spring_rings_at_its_hertz(scene *s)
{
    start(s, 0);
    sw_body_id wheel = CRATE(s, .spin = PI, .turns = true);
    join(s, sprung(pinned(s, SW_JOINT_REVOLUTE, origin, wheel), 1, 0));
    run(s, 15);
    expect_between(s, "the swing, ω₀/ω", state(s, wheel).angle, 0.45f, 0.52f);
    run(s, 15);
    expect_near(s, "the angle half a period on", state(s, wheel).angle, 0, 0.05f);
}

static void hinge_holds_bodies_that_cannot_turn(scene *s)
{
    sw_body_id arm = CRATE(s, .at = {1, 0});
    sw_joint_def def = limited(pinned(s, SW_JOINT_REVOLUTE, origin, arm), -1, 1);
    join(s, sprung(driven(def, 1, 10), 2, 1));
    run(s, 60);
    expect_at(s, arm, 1, 0, 0.01f);
}

static void chain_of_hinges_holds_together(scene *s)
{
    sw_joint_def def = sw_joint_def_default(SW_JOINT_REVOLUTE);
    def.body_b = WALL(s, .at = {-0.5f, 0}, .shape = BOB);
    def.anchor_a = sw_v2(0.5f, 0);
    def.anchor_b = sw_v2(-0.5f, 0);
    sw_joint_id links[8];
    for (size_t i = 0; i < SWI_LENGTH(links); i++) {
        def.body_a = def.body_b;
        def.body_b = CRATE(s, .at = {0.5f + (float)i, 0}, .shape = sw_box(1, 0.2f), .turns = true,
                           .damping = 1);
        links[i] = join(s, def);
    }
    for (int step = 0; step < 240; step++) {
        run(s, 1);
        for (size_t i = 0; i < SWI_LENGTH(links); i++) {
            expect_between(s, "a hinge's error", joint_state(s, links[i]).error, 0, 0.05f);
        }
    }
}

// ---- Prismatic ----

static void slider_runs_down_its_axis_to_its_limit(scene *s)
{
    sw_body_id slider =
        CRATE(s, .turns = s->capabilities & SW_CAP_ROTATION, .shape = moved(sw_box(1, 1), 0.3f, 0));
    sw_joint_def def = limited(pinned(s, SW_JOINT_PRISMATIC, origin, slider), -1, 2);
    def.axis = sw_v2(0.6f, -0.8f);
    join(s, def);
    run(s, 30);
    expect_at(s, slider, 0.6f, -0.8f, 0.04f);
    run(s, 120);
    expect_at(s, slider, 1.2f, -1.6f, CONTACT);
    expect_near(s, "the angle", state(s, slider).angle, 0, 0.01f);
}

static void slider_motor_lifts_within_its_force(scene *s)
{
    const float forces[] = {1000, 12, 6};
    for (size_t i = 0; i < SWI_LENGTH(forces); i++) {
        start(s, GRAVITY);
        sw_body_id lift = CRATE(s, .mass = 1);
        sw_joint_def def = driven(pinned(s, SW_JOINT_PRISMATIC, origin, lift), 3, forces[i]);
        def.axis = sw_v2(0, 1);
        join(s, def);
        run(s, 60);
        expect_velocity(s, lift, 0, fminf(3, forces[i] - GRAVITY), 0.05f);
    }
}

static void slider_spring_sags_under_its_load(scene *s)
{
    sw_body_id weight = CRATE(s, .mass = 5, .flags = SW_BODY_NEVER_SLEEP);
    sw_joint_def def = sprung(pinned(s, SW_JOINT_PRISMATIC, origin, weight), 1, 1);
    def.axis = sw_v2(0, 1);
    sw_joint_id joint = join(s, def);
    run(s, 180);
    expect_at(s, weight, 0, -sag(1), 0.02f);
    expect_near(s, "the force", joint_state(s, joint).force, 50, 2);
}

static void slider_axis_turns_with_its_first_body(scene *s)
{
    start(s, 0);
    sw_joint_def def = driven(sw_joint_def_default(SW_JOINT_PRISMATIC), 2, 1000);
    def.body_a = MOVER(s, .spin = PI / 2, .turns = true);
    def.body_b = CRATE(s, .spin = PI / 2, .turns = true);
    join(s, def);
    run(s, 60);
    expect_at(s, def.body_b, 0, 2, 0.08f);
    expect_near(s, "the angle", state(s, def.body_b).angle, PI / 2, 0.02f);
}

// ---- Wheel ----

static void wheel_spins_freely_on_its_suspension(scene *s)
{
    sw_body_id wheel = CRATE(s, .velocity = {2, 0}, .spin = 3, .turns = true);
    sw_body_id stopped = CRATE(s, .at = {5, 0}, .turns = true);
    sw_joint_def soft = sprung(pinned(s, SW_JOINT_WHEEL, origin, wheel), 1, 1);
    sw_joint_def slack = limited(pinned(s, SW_JOINT_WHEEL, sw_v2(5, 0), stopped), -0.4f, 0.1f);
    soft.axis = slack.axis = sw_v2(0, 1);
    join(s, soft);
    join(s, slack);
    run(s, 180);
    expect_at(s, wheel, 0, -sag(1), 0.02f);
    expect_near(s, "the spin", state(s, wheel).angular_velocity, 3, 0.02f);
    expect_at(s, stopped, 5, -0.4f, CONTACT);
}

static void wheel_that_cannot_turn_still_rides_its_axis(scene *s)
{
    sw_body_id wheel = CRATE(s, .mass = 2);
    sw_joint_def def = limited(pinned(s, SW_JOINT_WHEEL, origin, wheel), -1, 1);
    def.axis = sw_v2(0.6f, 0.8f);
    sw_joint_id joint = join(s, driven(def, 5, 1));
    run(s, 90);
    expect_at(s, wheel, -0.6f, -0.8f, CONTACT);
    expect_near(s, "the force", joint_state(s, joint).force, 20, 1);
}

static void car_drives_at_the_speed_of_its_wheels(scene *s)
{
    FLOOR(s, .friction = 1);
    sw_joint_def def = driven(sprung(sw_joint_def_default(SW_JOINT_WHEEL), 5, 0.7f), -8, 1.5f);
    def.body_a = CRATE(s, .at = {0, 1}, .shape = sw_box(3, 0.4f), .mass = 2, .turns = true);
    def.axis = sw_v2(0, 1);
    for (int side = -1; side <= 1; side += 2) {
        def.body_b =
            BALL(s, 0.4f, .at = {(float)side, 0.4f}, .mass = 1, .friction = 1, .turns = true);
        def.anchor_a = sw_v2((float)side, -0.6f);
        join(s, def);
    }
    run(s, 240);
    expect_velocity(s, def.body_a, 8 * 0.4f, 0, 0.08f);
    expect_near(s, "the body's angle", state(s, def.body_a).angle, 0, 0.03f);
}

// ---- Weld ----

static void weld_bears_a_cantilever_and_reports_its_load(scene *s)
{
    sw_body_id beam = CRATE(s, .at = {1, 0}, .shape = sw_box(2, 0.4f), .mass = 3, .turns = true);
    sw_joint_def def = pinned(s, SW_JOINT_WELD, origin, beam);
    sw_joint_id weld = join(s, def);
    run(s, 90);
    expect_at(s, beam, 1, 0, 0.02f);
    expect_near(s, "the force", joint_state(s, weld).force, 30, 1.5f);
    expect_near(s, "the torque", joint_state(s, weld).torque, 30, 1.5f);
    def.break_torque = 20;
    MUST(sw_joint_set(s->world, weld, &def));
    run(s, 5);
    expect_events(s, SW_EVENT_JOINT_BROKEN, ANY, ANY, 1);
}

static void welded_bodies_move_as_one(scene *s)
{
    start(s, 0);
    sw_joint_def def = sw_joint_def_default(SW_JOINT_WELD);
    def.body_a = CRATE(s, .mass = 1, .velocity = {4, 8});
    def.body_b = CRATE(s, .at = {2, 0}, .mass = 3);
    def.anchor_a = sw_v2(2, 0);
    join(s, def);
    run(s, 60);
    expect_at(s, def.body_a, 1, 2, 0.02f);
    expect_at(s, def.body_b, 3, 2, 0.02f);
}

static void weld_keeps_the_angle_as_placed(scene *s)
{
    start(s, 0);
    sw_joint_def def = sw_joint_def_default(SW_JOINT_WELD);
    def.body_a = CRATE(s, .angle = 0.3f, .spin = 2, .turns = true);
    def.body_b = CRATE(s, .angle = -0.9f, .turns = true);
    join(s, def);
    run(s, 60);
    expect_near(s, "the first angle", state(s, def.body_a).angle, 1.3f, 0.02f);
    expect_near(s, "the second angle", state(s, def.body_b).angle, 0.1f, 0.02f);
}

// ---- Target ----

static sw_joint_def grabbing(sw_body_id body, sw_vec2 target, float max_force)
{
    sw_joint_def def = sw_joint_def_default(SW_JOINT_TARGET);
    def.body_b = body;
    def.target = target;
    def.max_force = max_force;
    return def;
}

static void target_joint_draws_a_body_and_follows_its_target(scene *s)
{
    sw_body_id crate = CRATE(s, .mass = 2);
    sw_joint_def def = grabbing(crate, sw_v2(2, 1), 2000);
    sw_joint_id joint = join(s, def);
    run(s, 150);
    expect_at(s, crate, 2, 1 - sag(5), 0.01f);
    expect_near(s, "the force", joint_state(s, joint).force, 20, 1);
    def.target = sw_v2(-1, 3);
    MUST(sw_joint_set(s->world, joint, &def));
    run(s, 90);
    expect_at(s, crate, -1, 3 - sag(5), 0.01f);
}

static void target_joint_pulls_no_harder_than_its_force(scene *s)
{
    start(s, 0);
    sw_body_id crate = CRATE(s, .mass = 2);
    join(s, grabbing(crate, sw_v2(60, 80), 10));
    run(s, 60);
    expect_velocity(s, crate, 3, 4, 0.1f);
}

static void body_hangs_below_the_point_that_is_held(scene *s)
{
    sw_body_id plank = CRATE(s, .shape = sw_box(2, 0.4f), .turns = true, .damping = 2,
                             .spin_damping = 2, .flags = SW_BODY_NEVER_SLEEP);
    sw_joint_def def = grabbing(plank, sw_v2(1, 0), 1000);
    def.anchor_b = sw_v2(1, 0);
    join(s, def);
    run(s, 480);
    expect_at(s, plank, 1, -1 - sag(5), 0.04f);
}

static const scene_case cases[] = {
    CASE(pendulum_swings_with_its_period, SW_CAP_DISTANCE_JOINT),
    CASE(rope_is_slack_within_its_range, SW_CAP_DISTANCE_JOINT),
    CASE(spring_rings_at_its_hertz_whatever_the_mass, SW_CAP_DISTANCE_JOINT),
    CASE(stiffest_spring_stays_stable, SW_CAP_DISTANCE_JOINT),
    CASE(link_reports_its_load_and_breaks_above_its_rating, SW_CAP_DISTANCE_JOINT),
    CASE(link_can_be_changed_and_removed_while_its_load_rests, SW_CAP_DISTANCE_JOINT),
    CASE(joint_outlasts_a_change_of_type_and_goes_with_its_body, SW_CAP_DISTANCE_JOINT),
    CASE(joined_bodies_collide_only_on_request, SW_CAP_DISTANCE_JOINT),
    CASE(reeled_rope_leaves_its_load_no_speed, SW_CAP_DISTANCE_JOINT),
    CASE(resting_link_reports_its_load_after_a_shorter_step, SW_CAP_DISTANCE_JOINT),
    CASE(link_between_free_bodies_keeps_momentum, SW_CAP_DISTANCE_JOINT),
    CASE(hinged_arm_drops_to_its_limit, SW_CAP_REVOLUTE_JOINT | SW_CAP_ROTATION),
    CASE(hinge_limits_are_measured_from_the_pose_as_placed,
         SW_CAP_REVOLUTE_JOINT | SW_CAP_ROTATION),
    CASE(motor_reaches_its_speed_within_its_torque, SW_CAP_REVOLUTE_JOINT | SW_CAP_ROTATION),
    CASE(strongest_motor_stops_at_its_limit_and_backs_away,
         SW_CAP_REVOLUTE_JOINT | SW_CAP_ROTATION),
    CASE(hinge_spring_rings_at_its_hertz, SW_CAP_REVOLUTE_JOINT | SW_CAP_ROTATION),
    CASE(hinge_holds_bodies_that_cannot_turn, SW_CAP_REVOLUTE_JOINT),
    CASE(chain_of_hinges_holds_together, SW_CAP_REVOLUTE_JOINT | SW_CAP_ROTATION),
    CASE(slider_runs_down_its_axis_to_its_limit, SW_CAP_PRISMATIC_JOINT),
    CASE(slider_motor_lifts_within_its_force, SW_CAP_PRISMATIC_JOINT),
    CASE(slider_spring_sags_under_its_load, SW_CAP_PRISMATIC_JOINT),
    CASE(slider_axis_turns_with_its_first_body, SW_CAP_PRISMATIC_JOINT | SW_CAP_ROTATION),
    CASE(wheel_spins_freely_on_its_suspension, SW_CAP_WHEEL_JOINT | SW_CAP_ROTATION),
    CASE(wheel_that_cannot_turn_still_rides_its_axis, SW_CAP_WHEEL_JOINT),
    CASE(car_drives_at_the_speed_of_its_wheels,
         SW_CAP_WHEEL_JOINT | SW_CAP_ROTATION | SW_CAP_CIRCLE),
    CASE(weld_bears_a_cantilever_and_reports_its_load, SW_CAP_WELD_JOINT | SW_CAP_ROTATION),
    CASE(welded_bodies_move_as_one, SW_CAP_WELD_JOINT),
    CASE(weld_keeps_the_angle_as_placed, SW_CAP_WELD_JOINT | SW_CAP_ROTATION),
    CASE(target_joint_draws_a_body_and_follows_its_target, SW_CAP_TARGET_JOINT),
    CASE(target_joint_pulls_no_harder_than_its_force, SW_CAP_TARGET_JOINT),
    CASE(body_hangs_below_the_point_that_is_held, SW_CAP_TARGET_JOINT | SW_CAP_ROTATION),
};

const topic joint_topic = {"joints", cases, SWI_LENGTH(cases)};
