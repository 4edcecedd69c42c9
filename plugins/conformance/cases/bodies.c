// What the core builds from a provider's bodies and joints: a given centre and inertia, springs
// given as a stiffness, soft welds, and a shift of the origin.
#include "joining.h"

static void body_turns_about_its_given_centre(scene *s)
{
    start(s, 0);
    sw_body_id body = CRATE(s, .turns = true, .spin = 1, .flags = SW_BODY_OWN_CENTER);
    SET_BODY(s, body, center, sw_v2(1, 0));
    run(s, 60);
    expect_at(s, body, 1 - cosf(1), -sinf(1), 0.01f);
}

static void torque_meets_the_given_inertia(scene *s)
{
    start(s, 0);
    sw_body_id body = CRATE(s, .turns = true);
    SET_BODY(s, body, inertia, 8);
    for (int step = 0; step < 60; step++) {
        MUST(sw_body_apply_torque(s->world, body, 4));
        run(s, 1);
    }
    expect_near(s, "the spin", state(s, body).angular_velocity, 0.5f, 0.005f);
}

static void low_centre_of_mass_rights_a_ball(scene *s)
{
    add_floor(s);
    sw_body_id ball = BALL(s, 0.5f, .at = {0, 0.5f}, .turns = true, .angle = 1.2f, .friction = 1,
                           .spin_damping = 3, .flags = SW_BODY_OWN_CENTER);
    SET_BODY(s, ball, center, sw_v2(0, -0.3f));
    run(s, 480);
    expect_near(s, "its angle", state(s, ball).angle, 0, 0.03f);
}

static void blade_keeps_a_fast_spin_while_it_has_the_flag(scene *s)
{
    start(s, 0);
    sw_body_id blade = CRATE(s, .turns = true, .shape = sw_box(1, 0.1f), .spin = 120,
                             .flags = SW_BODY_FAST_ROTATION);
    run(s, 30);
    expect_near(s, "the spin", state(s, blade).angular_velocity, 120, 1);
    SET_BODY(s, blade, flags, 0);
    run(s, 2);
    expect_near(s, "the capped spin", state(s, blade).angular_velocity, PI / 4 / TICK, 1);
}

// A spring from a static body at the origin.
static sw_joint_def spring_to(scene *s, uint32_t type, sw_body_id body, float stiffness)
{
    sw_joint_def def = sw_joint_def_default(type);
    def.body_a = WALL(s, .shape = sw_box(0.1f, 0.1f));
    def.body_b = body;
    def.flags = SW_JOINT_SPRING;
    def.axis = sw_v2(0, 1);
    def.stiffness = stiffness;
    def.damping_ratio = 1;
    return def;
}

static void stiffness_sets_the_sag_whatever_the_mass(scene *s)
{
    const uint32_t types[] = {SW_JOINT_DISTANCE, SW_JOINT_PRISMATIC, SW_JOINT_WHEEL};
    for (size_t i = 0; i < SWI_LENGTH(types); i++) {
        start(s, GRAVITY);
        sw_body_id weight = CRATE(s, .at = {0, -2}, .mass = 2);
        sw_joint_def def = spring_to(s, types[i], weight, 200);
        def.anchor_a = sw_v2(0, types[i] == SW_JOINT_DISTANCE ? 0 : -2);
        join(s, def);
        run(s, 180);
        expect_at(s, weight, 0, -2.1f, 0.005f);
        SET_BODY(s, weight, mass, 6);
        run(s, 240);
        expect_at(s, weight, 0, -2.3f, 0.01f);
    }
}

// The springs do not pull through the centre of mass, so each meets less than the plank's mass.
static void stiffness_holds_with_anchors_off_the_centre(scene *s)
{
    const uint32_t types[] = {SW_JOINT_DISTANCE, SW_JOINT_WHEEL};
    for (size_t i = 0; i < SWI_LENGTH(types); i++) {
        start(s, GRAVITY);
        sw_body_id plank =
            CRATE(s, .at = {0, -2}, .turns = true, .shape = sw_box(3, 0.2f), .mass = 8);
        for (int side = -1; side <= 1; side += 2) {
            sw_joint_def def = spring_to(s, types[i], plank, 200);
            def.anchor_a = sw_v2(1.4f * (float)side, types[i] == SW_JOINT_DISTANCE ? 0 : -2);
            def.anchor_b = sw_v2(1.4f * (float)side, 0);
            join(s, def);
        }
        run(s, 300);
        expect_at(s, plank, 0, -2.2f, 0.01f);
    }
}

static void soft_weld_bends_under_a_load_and_springs_back(scene *s)
{
    sw_body_id arm = CRATE(s, .at = {1, 0}, .turns = true, .shape = sw_box(2, 0.2f), .mass = 1);
    sw_joint_def def = spring_to(s, SW_JOINT_WELD, arm, 100);
    def.anchor_b = sw_v2(-1, 0);
    def.damping_ratio = 2;
    sw_joint_id weld = join(s, def);
    run(s, 240);
    // 100·angle = m·g·1 m·cos(angle).
    expect_near(s, "the bend", state(s, arm).angle, -0.0995f, 0.005f);
    SET_BODY(s, arm, gravity_scale, 0);
    run(s, 240);
    expect_at(s, arm, 1, 0, 0.01f);

    SET_BODY(s, arm, gravity_scale, 1);
    def.flags = 0;
    MUST(sw_joint_set(s->world, weld, &def));
    run(s, 60);
    expect_near(s, "the angle once it is rigid", state(s, arm).angle, 0, 0.01f);
}

static void shifted_origin_leaves_a_stack_standing_and_a_throw_on_its_way(scene *s)
{
    add_floor(s);
    CRATE(s, .at = {0, 0.5f});
    sw_body_id top = CRATE(s, .at = {0, 1.5f});
    run(s, 120);
    sw_body_id thrown = CRATE(s, .at = {10, 20}, .velocity = {3, 0});
    run(s, 30);
    bool was_awake = state(s, top).awake;
    size_t events = s->log.count;
    MUST(sw_world_shift_origin(s->world, sw_v2(512, -256)));
    run(s, 30);
    expect_count(s, "new events", (long)(s->log.count - events), 0);
    expect(s, state(s, top).awake == was_awake, "the stack to sleep on");
    expect_at(s, top, -512, 257.5f, 2 * CONTACT);
    expect_at(s, thrown, 13 - 512, 15 + 256, FALL(1));
    run(s, 120);
    expect_near(s, "where it lands", position(s, thrown).y, 256.5f, CONTACT);
}

enum {
    // Only a provider with spring targets promises which mass a spring goes by.
    SPRINGS =
        SW_CAP_SPRING_TARGET | SW_CAP_DISTANCE_JOINT | SW_CAP_PRISMATIC_JOINT | SW_CAP_WHEEL_JOINT
};

static const scene_case cases[] = {
    CASE(body_turns_about_its_given_centre, SW_CAP_ROTATION),
    CASE(torque_meets_the_given_inertia, SW_CAP_ROTATION),
    CASE(low_centre_of_mass_rights_a_ball, SW_CAP_ROTATION | SW_CAP_CIRCLE),
    CASE(blade_keeps_a_fast_spin_while_it_has_the_flag, SW_CAP_ROTATION | SW_CAP_FAST_ROTATION),
    CASE(stiffness_sets_the_sag_whatever_the_mass, SPRINGS),
    CASE(stiffness_holds_with_anchors_off_the_centre, SPRINGS | SW_CAP_ROTATION),
    CASE(soft_weld_bends_under_a_load_and_springs_back,
         SW_CAP_ROTATION | SW_CAP_WELD_JOINT | SW_CAP_REVOLUTE_JOINT),
    CASE(shifted_origin_leaves_a_stack_standing_and_a_throw_on_its_way, 0),
};

const topic body_topic = {"bodies", cases, SWI_LENGTH(cases)};
