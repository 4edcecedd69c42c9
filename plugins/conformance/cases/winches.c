// The motor of a distance joint.
#include "joining.h"

#define WINCH (SW_CAP_WINCH | SW_CAP_DISTANCE_JOINT)

// From a pin at the origin.
static sw_joint_def winch(scene *s, sw_body_id load, float speed, float max_force)
{
    return driven(pinned(s, SW_JOINT_DISTANCE, origin, load), speed, max_force);
}

static void winch_reels_in_and_pays_out_at_its_speed(scene *s)
{
    sw_body_id load = CRATE(s, .at = {0, -8}, .mass = 20);
    sw_joint_id joint = join(s, winch(s, load, -1.5f, INFINITY));
    run(s, 120);
    expect_at(s, load, 0, -5, 0.04f);
    expect_velocity(s, load, 0, 1.5f, 0.02f);
    expect_near(s, "the force, m·g", joint_state(s, joint).force, 200, 5);
    MUST(sw_joint_set_motor_speed(s->world, joint, 4));
    run(s, 60);
    expect_at(s, load, 0, -9, 0.08f);
    expect_velocity(s, load, 0, -4, 0.02f);
}

static void winch_pulls_and_pushes_within_its_force(scene *s)
{
    const float forces[] = {1000, 24, 12, 0};
    for (size_t i = 0; i < SWI_LENGTH(forces); i++) {
        start(s, GRAVITY);
        sw_body_id hung = CRATE(s, .at = {0, -8}, .mass = 2);
        sw_body_id propped = CRATE(s, .at = {0, 8}, .mass = 2);
        join(s, winch(s, hung, -3, forces[i]));
        join(s, winch(s, propped, 3, forces[i]));
        run(s, 60);
        expect_velocity(s, hung, 0, fminf(3, forces[i] / 2 - GRAVITY), 0.05f);
        expect_velocity(s, propped, 0, fminf(3, forces[i] / 2 - GRAVITY), 0.05f);
    }
}

static void stopped_winch_holds_its_load_wherever_that_is(scene *s)
{
    sw_body_id load = CRATE(s, .at = {0, -4}, .mass = 50, .flags = SW_BODY_NEVER_SLEEP);
    sw_joint_def def = winch(s, load, 0, 600);
    def.length = 1;
    sw_joint_id joint = join(s, def);
    run(s, 600);
    expect_at(s, load, 0, -4, 0.01f);
    expect_near(s, "the force, m·g", joint_state(s, joint).force, 500, 10);
}

// A load at speed v moves along the tangent, which can add v²·dt/2L a second: here 2 cm in all.
static void load_swings_from_a_stopped_winch(scene *s)
{
    const float swing = 2.5f * sinf(0.3f);
    sw_body_id bob = CRATE(s, .at = {swing, -2.5f * cosf(0.3f)}, .shape = BOB);
    sw_joint_id joint = join(s, winch(s, bob, 0, INFINITY));
    // A period is 190 steps.
    run(s, 285);
    expect_near(s, "the length", joint_state(s, joint).travel, 2.5f, 0.025f);
    expect_near(s, "a period and a half on", position(s, bob).x, -swing, 0.04f);
}

static void strongest_winch_stops_at_its_limits_and_backs_away(scene *s)
{
    sw_body_id load = CRATE(s, .at = {0, -3}, .shape = BOB);
    sw_joint_id joint = join(s, limited(winch(s, load, -2, INFINITY), 2, 4));
    expect_between(s, "the highest point", run_tracking(s, load, 90).max.y, -2.02f, -1.95f);
    expect_at(s, load, 0, -2, CONTACT);
    expect_velocity(s, load, 0, 0, 0.05f);
    MUST(sw_joint_set_motor_speed(s->world, joint, 2));
    run(s, 30);
    expect_at(s, load, 0, -3, 0.05f);
    run(s, 90);
    expect_at(s, load, 0, -4, CONTACT);
}

static void limit_catches_a_load_that_is_too_heavy_for_the_winch(scene *s)
{
    sw_body_id load = CRATE(s, .at = {0, -3}, .mass = 2);
    sw_joint_id joint = join(s, limited(winch(s, load, -1, 15), 1, 4));
    run(s, 150);
    expect_at(s, load, 0, -4, CONTACT);
    expect_near(s, "the force, m·g", joint_state(s, joint).force, 20, 1);
}

// The spring has k = m·ω², and the stalled motor stretches it by F/k.
static void winch_works_against_a_spring_that_draws_toward_the_length(scene *s)
{
    const float forces[] = {0, 2 * PI * PI};
    for (size_t i = 0; i < SWI_LENGTH(forces); i++) {
        start(s, 0);
        sw_body_id bob = CRATE(s, .at = {5, 0}, .mass = 1, .flags = SW_BODY_NEVER_SLEEP);
        sw_joint_def def = sprung(winch(s, bob, 1, forces[i]), 1, 1);
        def.length = 3;
        join(s, def);
        run(s, 180);
        expect_at(s, bob, 3 + forces[i] / (4 * PI * PI), 0, 0.02f);
    }
}

static void winch_draws_free_bodies_together_and_keeps_momentum(scene *s)
{
    start(s, 0);
    sw_joint_def def = driven(sw_joint_def_default(SW_JOINT_DISTANCE), -5, 1000);
    def.body_a = CRATE(s, .mass = 1);
    def.body_b = CRATE(s, .at = {6, 8}, .mass = 4);
    join(s, def);
    run(s, 30);
    expect_velocity(s, def.body_a, 2.4f, 3.2f, 0.02f);
    expect_velocity(s, def.body_b, -0.6f, -0.8f, 0.02f);
}

static void winch_pulls_at_its_anchor(scene *s)
{
    start(s, 0);
    // A unit box of 6 kg has an inertia of 1. The pull is 3 N, half a metre off centre.
    sw_body_id crate = CRATE(s, .at = {-0.5f, -20}, .mass = 6, .turns = true);
    sw_joint_def def = winch(s, crate, -10, 3);
    def.anchor_b = sw_v2(0.5f, 0);
    join(s, def);
    run(s, 12);
    expect_velocity(s, crate, 0, 0.1f, 0.005f);
    expect_near(s, "the spin, r·F·t/I", state(s, crate).angular_velocity, 0.3f, 0.01f);
}

static void rod_becomes_a_winch_and_a_rod_again(scene *s)
{
    sw_body_id load = CRATE(s, .at = {0, -4}, .shape = BOB);
    sw_joint_def rod = pinned(s, SW_JOINT_DISTANCE, origin, load);
    rod.length = 4;
    sw_joint_id joint = join(s, rod);
    run(s, 90);
    sw_joint_def reel = driven(rod, -1, 100);
    MUST(sw_joint_set(s->world, joint, &reel));
    run(s, 60);
    expect_at(s, load, 0, -3, 0.03f);
    MUST(sw_joint_set(s->world, joint, &rod));
    run(s, 120);
    expect_at(s, load, 0, -4, CONTACT);
}

static void load_that_is_reeled_right_in_stays_at_the_winch(scene *s)
{
    sw_body_id load = CRATE(s, .at = {0, -1}, .shape = BOB);
    join(s, winch(s, load, -2, 100));
    run(s, 180);
    expect_at(s, load, 0, 0, 0.1f);
}

static void load_sleeps_on_a_stopped_winch_but_not_on_a_slow_one(scene *s)
{
    sw_body_id load = CRATE(s, .at = {0, -4}, .mass = 2);
    sw_joint_id joint = join(s, winch(s, load, 0, 100));
    run(s, 120);
    expect_awake(s, load, false);
    MUST(sw_joint_set_motor_speed(s->world, joint, -0.03f));
    run(s, 300);
    expect_at(s, load, 0, -3.85f, 0.01f);
}

static const scene_case cases[] = {
    CASE(winch_reels_in_and_pays_out_at_its_speed, WINCH),
    CASE(winch_pulls_and_pushes_within_its_force, WINCH),
    CASE(stopped_winch_holds_its_load_wherever_that_is, WINCH),
    CASE(load_swings_from_a_stopped_winch, WINCH),
    CASE(strongest_winch_stops_at_its_limits_and_backs_away, WINCH),
    CASE(limit_catches_a_load_that_is_too_heavy_for_the_winch, WINCH),
    CASE(winch_works_against_a_spring_that_draws_toward_the_length, WINCH),
    CASE(winch_draws_free_bodies_together_and_keeps_momentum, WINCH),
    CASE(winch_pulls_at_its_anchor, WINCH | SW_CAP_ROTATION),
    CASE(rod_becomes_a_winch_and_a_rod_again, WINCH),
    CASE(load_that_is_reeled_right_in_stays_at_the_winch, WINCH),
    CASE(load_sleeps_on_a_stopped_winch_but_not_on_a_slow_one, WINCH | SW_CAP_SLEEP),
};

const topic winch_topic = {"winches", cases, SWI_LENGTH(cases)};
