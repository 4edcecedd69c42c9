// The motor joint: a drive on velocity alone. A unit box of 6 kg has an inertia of 1.
#include "joining.h"

#define TURNING (SW_CAP_MOTOR_JOINT | SW_CAP_ROTATION)

// At speeds of zero, against a static body that is well away from the others.
static sw_joint_def on_table(scene *s, sw_body_id body, float max_force, float max_torque)
{
    sw_joint_def def = sw_joint_def_default(SW_JOINT_MOTOR_JOINT);
    def.body_a = WALL(s, .at = {-30, 20});
    def.body_b = body;
    def.max_force = max_force;
    def.max_torque = max_torque;
    return def;
}

static void drive_gains_speed_within_a_round_limit_of_force(scene *s)
{
    start(s, 0);
    sw_body_id puck = CRATE(s, .mass = 2);
    sw_joint_def def = on_table(s, puck, 10, 0);
    def.motor_velocity = sw_v2(6, -8);
    sw_joint_id joint = join(s, def);
    run(s, 60);
    expect_velocity(s, puck, 3, -4, 0.03f);
    expect_near(s, "the force", joint_state(s, joint).force, 10, 0.2f);
    run(s, 90);
    expect_velocity(s, puck, 6, -8, 0.01f);
    expect_near(s, "the force at full speed", joint_state(s, joint).force, 0, 0.2f);
}

static void drive_gains_spin_within_its_torque(scene *s)
{
    start(s, 0);
    sw_body_id puck = CRATE(s, .mass = 6, .velocity = {1, 0}, .turns = true);
    sw_joint_def def = on_table(s, puck, 0, 2);
    def.motor_speed = -3;
    sw_joint_id joint = join(s, def);
    run(s, 60);
    expect_near(s, "the spin, τ·t/I", state(s, puck).angular_velocity, -2, 0.02f);
    expect_near(s, "the torque", joint_state(s, joint).torque, 2, 0.05f);
    run(s, 180);
    expect_near(s, "the full spin", state(s, puck).angular_velocity, -3, 0.01f);
    expect_velocity(s, puck, 1, 0, 0.001f);
}

static void strongest_drive_follows_a_new_velocity_in_every_step(scene *s)
{
    sw_body_id puck = CRATE(s, .mass = 40);
    sw_joint_def def = on_table(s, puck, INFINITY, INFINITY);
    sw_joint_id joint = join(s, def);
    uint32_t seed = 3;
    for (int step = 0; step < 30; step++) {
        def.motor_velocity.x = random_in(&seed, -5, 5);
        def.motor_velocity.y = random_in(&seed, -5, 5);
        MUST(sw_joint_set(s->world, joint, &def));
        run(s, 1);
        expect_velocity(s, puck, def.motor_velocity.x, def.motor_velocity.y, 0.02f);
    }
}

// From 5 m/s, slowing by 2.5 m/s², it goes v²/2a = 5 m.
static void friction_stops_a_puck_alike_in_every_direction(scene *s)
{
    const sw_vec2 ways[] = {{1, 0}, {-0.6f, 0.8f}, {0.28f, -0.96f}};
    for (size_t i = 0; i < SWI_LENGTH(ways); i++) {
        start(s, 0);
        sw_body_id puck = CRATE(s, .mass = 4, .velocity = {5 * ways[i].x, 5 * ways[i].y});
        join(s, on_table(s, puck, 10, 1));
        run(s, 150);
        expect_at(s, puck, 5 * ways[i].x, 5 * ways[i].y, 5 * TICK / 2 + 0.01f);
        expect_velocity(s, puck, 0, 0, 0.001f);
    }
}

static void friction_holds_against_a_lesser_force_and_slips_under_a_greater(scene *s)
{
    sw_body_id held = CRATE(s, .mass = 2, .flags = SW_BODY_NEVER_SLEEP);
    sw_body_id slipping = CRATE(s, .at = {3, 0}, .mass = 2);
    sw_joint_id joint = join(s, on_table(s, held, 21, 0));
    join(s, on_table(s, slipping, 18, 0));
    run(s, 180);
    expect_at(s, held, 0, 0, 0.005f);
    expect_near(s, "the force, m·g", joint_state(s, joint).force, 20, 0.5f);
    expect_velocity(s, slipping, 0, -3, 0.03f);
}

static void drive_holds_no_place_and_no_angle(scene *s)
{
    start(s, 0);
    sw_body_id puck = CRATE(s, .turns = true);
    join(s, on_table(s, puck, 1000, 1000));
    run(s, 5);
    MUST(sw_body_teleport(s->world, puck, sw_v2(3, 4), 2));
    run(s, 30);
    expect_at(s, puck, 3, 4, 0.001f);
    expect_near(s, "the angle", state(s, puck).angle, 2, 0.001f);
}

static void drive_is_relative_to_its_first_body_and_in_its_frame(scene *s)
{
    start(s, 0);
    sw_joint_def def = sw_joint_def_default(SW_JOINT_MOTOR_JOINT);
    def.body_a = MOVER(s, .angle = PI / 2, .velocity = {1, 0}, .turns = true);
    def.body_b = CRATE(s, .at = {5, 0}, .angle = -1, .turns = true);
    def.motor_velocity = sw_v2(2, 0);
    join(s, def);
    run(s, 30);
    expect_velocity(s, def.body_b, 1, 2, 0.01f);
}

// Moving along the tangent takes it outward by up to ω²·r·dt/2 a second.
static void friction_carries_a_puck_round_on_a_turntable(scene *s)
{
    start(s, 0);
    sw_joint_def def = sw_joint_def_default(SW_JOINT_MOTOR_JOINT);
    def.body_a = MOVER(s, .spin = PI / 4, .turns = true);
    def.body_b = CRATE(s, .at = {2, 0}, .turns = true);
    join(s, def);
    run(s, 120);
    expect_at(s, def.body_b, 0, 2, 0.04f);
    expect_near(s, "the angle", state(s, def.body_b).angle, PI / 2, 0.02f);
}

static void drive_acts_at_the_origin_and_not_the_centre_of_mass(scene *s)
{
    start(s, 0);
    sw_body_id arm = CRATE(s, .shape = moved(sw_box(1, 1), 0.5f, 0), .turns = true);
    sw_joint_def def = on_table(s, arm, INFINITY, INFINITY);
    def.motor_speed = PI / 4;
    join(s, def);
    run(s, 120);
    expect_at(s, arm, 0, 0, 0.02f);
    expect_velocity(s, arm, -0.5f * PI / 4, 0, 0.02f);
}

// A bears the opposite force at B's origin, 2 m from its own centre.
static void drive_between_free_bodies_keeps_both_momenta(scene *s)
{
    start(s, 0);
    sw_joint_def def = sw_joint_def_default(SW_JOINT_MOTOR_JOINT);
    def.body_a = CRATE(s, .mass = 6, .turns = true);
    def.body_b = CRATE(s, .at = {2, 0}, .mass = 3, .turns = true);
    def.motor_velocity = sw_v2(0, 100);
    def.max_force = 1.5f;
    def.max_torque = 0;
    join(s, def);
    run(s, 6);
    sw_vec2 driven_at = velocity(s, def.body_b);
    expect_near(s, "B's speed, F·t/m", driven_at.y, 0.05f, 0.001f);
    expect_velocity(s, def.body_a, -driven_at.x / 2, -driven_at.y / 2, 0.0001f);
    expect_near(s, "A's spin, r·F·t/I", state(s, def.body_a).angular_velocity, -0.3f, 0.01f);
    expect_near(s, "B's spin", state(s, def.body_b).angular_velocity, 0, 0.001f);
}

static void wall_stops_a_driven_body(scene *s)
{
    start(s, 0);
    WALL(s, .at = {2, 0}, .shape = sw_box(1, 40), .friction = 0);
    sw_body_id puck = CRATE(s, .mass = 1);
    sw_joint_def def = on_table(s, puck, 20, 0);
    def.motor_velocity = sw_v2(2, 0);
    join(s, def);
    run(s, 180);
    expect_at(s, puck, 1, 0, CONTACT);
}

static void spring_steers_a_body_to_its_place_and_angle(scene *s)
{
    start(s, 0);
    sw_body_id puck = CRATE(s, .mass = 6, .turns = true, .flags = SW_BODY_NEVER_SLEEP);
    sw_joint_def def = sprung(on_table(s, puck, 5000, 5000), 2, 1);
    def.anchor_a = sw_v2(32, -19);
    def.spring_target = 1;
    join(s, def);
    run(s, 180);
    expect_at(s, puck, 2, 1, 0.01f);
    expect_near(s, "the angle", state(s, puck).angle, 1, 0.01f);
}

static void puck_sleeps_under_friction_and_wakes_when_driven(scene *s)
{
    start(s, 0);
    sw_body_id puck = CRATE(s, .mass = 6, .velocity = {2, 1}, .spin = 2, .turns = true);
    sw_joint_def def = on_table(s, puck, 20, 2);
    sw_joint_id joint = join(s, def);
    run(s, 150);
    expect_event_in(s, SW_EVENT_SLEEP, puck, ANY, 85, 120);
    expect_near(s, "the angle, I·ω²/2τ", state(s, puck).angle, 1, 0.03f);
    def.motor_velocity = sw_v2(0, 0.03f);
    MUST(sw_joint_set(s->world, joint, &def));
    run(s, 120);
    expect_velocity(s, puck, 0, 0.03f, 0.001f);
}

static const scene_case cases[] = {
    CASE(drive_gains_speed_within_a_round_limit_of_force, SW_CAP_MOTOR_JOINT),
    CASE(drive_gains_spin_within_its_torque, TURNING),
    CASE(strongest_drive_follows_a_new_velocity_in_every_step, SW_CAP_MOTOR_JOINT),
    CASE(friction_stops_a_puck_alike_in_every_direction, SW_CAP_MOTOR_JOINT),
    CASE(friction_holds_against_a_lesser_force_and_slips_under_a_greater, SW_CAP_MOTOR_JOINT),
    CASE(drive_holds_no_place_and_no_angle, TURNING),
    CASE(drive_is_relative_to_its_first_body_and_in_its_frame, TURNING),
    CASE(friction_carries_a_puck_round_on_a_turntable, TURNING),
    CASE(drive_acts_at_the_origin_and_not_the_centre_of_mass, TURNING),
    CASE(drive_between_free_bodies_keeps_both_momenta, TURNING),
    CASE(wall_stops_a_driven_body, SW_CAP_MOTOR_JOINT),
    CASE(spring_steers_a_body_to_its_place_and_angle, TURNING),
    CASE(puck_sleeps_under_friction_and_wakes_when_driven, TURNING | SW_CAP_SLEEP),
};

const topic motor_joint_topic = {"motor joints", cases, SWI_LENGTH(cases)};
