// Soft joints in numbers: their batches and blocks, and what keeps a figure together.
#include "grid_tests.h"

enum {
    SIDE = 34, ///< A mesh has enough joints to be cut into blocks, and too many loops to be direct.
    SPOKES = 50, ///< More than there are colours.
    BONES = 7,
};

static sw_body_id add_knot(sw_world *world, uint32_t type, float x, float y)
{
    return add_body_with(world, type, x, y, sw_box(0.4f, 0.3f), .body.flags = SW_BODY_NEVER_SLEEP);
}

// A joint of any type but a target, with any flags, halfway between two bodies that are level.
static sw_joint_id add_any_joint(sw_world *world, sw_body_id a, sw_body_id b, uint32_t *seed)
{
    uint32_t type = (uint32_t)random_in(seed, 0, 5.99f);
    uint32_t flags = type <= SW_JOINT_WHEEL ? (uint32_t)random_in(seed, 0, 7.99f) : 0;
    if (type == SW_JOINT_TARGET) {
        return add_joint(world, SW_JOINT_MOTOR_JOINT, a, b, .motor_velocity.x = 0.2f,
                         .max_force = random_in(seed, 0.1f, 5), .max_torque = 0.1f);
    }
    sw_vec2 from = position_of(world, a);
    sw_vec2 to = position_of(world, b);
    float share = type == SW_JOINT_DISTANCE ? 0.1f : 0.5f;
    sw_vec2 arm = {share * (to.x - from.x), share * (to.y - from.y)};
    return add_joint(world, type, a, b, .flags = flags, .anchor_a = arm,
                     .anchor_b = sw_v2(-arm.x, -arm.y),
                     .lower = type == SW_JOINT_DISTANCE ? 0.6f : -0.3f, .upper = 0.9f,
                     .motor_speed = random_in(seed, -1, 1), .max_force = random_in(seed, 0.1f, 5));
}

// The top row is held by bodies that are static or kinematic. One knot is also pulled by a target.
static void add_mesh(sw_world *world)
{
    uint32_t seed = 5;
    sw_body_id knots[SIDE][SIDE];
    for (int x = 0; x < SIDE; x++) {
        for (int y = 0; y < SIDE; y++) {
            uint32_t type = y ? SW_BODY_DYNAMIC : x % 2 ? SW_BODY_STATIC : SW_BODY_KINEMATIC;
            knots[x][y] = add_knot(world, type, (float)x, (float)-y);
            if (type != SW_BODY_STATIC) {
                must(sw_body_set_angular_velocity(world, knots[x][y], random_in(&seed, -1, 1)));
            }
            if (y) {
                add_any_joint(world, knots[x][y - 1], knots[x][y], &seed);
            }
            if (x && y) {
                add_any_joint(world, knots[x - 1][y], knots[x][y], &seed);
            }
        }
    }
    add_joint(world, SW_JOINT_TARGET, (sw_body_id){0}, knots[3][SIDE - 1],
              .target = sw_v2(0, -2 * SIDE), .max_force = 20);
    must(sw_body_set_angular_velocity(world, knots[9][9], 500));
}

static uint64_t checksum_of_mesh(const char *provider, uint32_t threads)
{
    sw_world *world = make_world_with(provider, -10, .def.threads = threads);
    add_mesh(world);
    run_ticks(world, 12, 0);
    uint64_t checksum = sw_world_checksum(world);
    sw_world_destroy(world);
    return checksum;
}

START_TEST(every_kind_of_joint_gives_the_same_bits_at_any_width_on_any_threads)
{
    uint64_t expected = checksum_of_mesh("grid:vector=0", 1);
    ck_assert_uint_eq(checksum_of_mesh("grid:vector=1", 2), expected);
    ck_assert_uint_eq(checksum_of_mesh("grid:vector=2", 1), expected);
    ck_assert_uint_eq(checksum_of_mesh("grid:vector=2", 3), expected);
}
END_TEST

// Two bodies and a joint between them, all drawn from the seed.
static sw_joint_id add_pair(sw_world *world, uint32_t seed)
{
    float y = 10 * (float)seed;
    seed = seed * 7919 + 1;
    sw_body_id a = add_knot(world, SW_BODY_DYNAMIC, 0, y);
    sw_body_id b = add_knot(world, SW_BODY_DYNAMIC, 1, y);
    must(sw_body_set_velocity(world, b, sw_v2(0, random_in(&seed, -1, 1))));
    return add_any_joint(world, a, b, &seed);
}

START_TEST(joint_acts_in_a_full_batch_as_it_does_alone)
{
    enum {
        PAIRS = 300
    };
    sw_world *crowded = make_world("grid", 0);
    sw_joint_id joints[PAIRS];
    for (uint32_t i = 0; i < PAIRS; i++) {
        joints[i] = add_pair(crowded, i);
    }
    run_ticks(crowded, 10, 0);
    for (uint32_t i = 0; i < PAIRS; i += 5) {
        sw_world *world = make_world("grid", 0);
        sw_joint_id joint = add_pair(world, i);
        run_ticks(world, 10, 0);
        sw_joint_state alone = joint_state_of(world, joint);
        sw_joint_state among = joint_state_of(crowded, joints[i]);
        ck_assert_mem_eq(&among, &alone, sizeof alone);
        sw_world_destroy(world);
    }
    sw_world_destroy(crowded);
}
END_TEST

// A spring has no strain, so these stay soft.
START_TEST(hub_with_more_joints_than_colours_keeps_its_momentum)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id hub = add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(1), .body.mass = 2,
                                   .body.velocity.x = 2.6f);
    sw_body_id rim[SPOKES];
    for (int i = 0; i < SPOKES; i++) {
        float angle = 6.2831853f * (float)i / SPOKES;
        rim[i] = add_body_with(world, SW_BODY_DYNAMIC, 8 * cosf(angle), 8 * sinf(angle),
                               sw_circle(0.1f), .body.mass = 1);
        add_joint(world, SW_JOINT_DISTANCE, hub, rim[i], .flags = SW_JOINT_SPRING);
    }
    run_ticks(world, 20, 0);
    float momentum = 2 * state_of(world, hub).velocity.x;
    for (int i = 0; i < SPOKES; i++) {
        float speed = state_of(world, rim[i]).velocity.x;
        ck_assert_float_gt(speed, 0); // No spoke was left out.
        momentum += speed;
    }
    ck_assert_float_eq_tol(momentum, 5.2f, 1e-3f);
    sw_world_destroy(world);
}
END_TEST

// Joints are listed by id while many bodies are awake, and from those bodies while few are.
START_TEST(joint_wakes_what_it_leads_to_however_many_others_sleep)
{
    sw_world *world = make_world("grid", 0);
    for (int i = 0; i < 100 * _i; i++) {
        add_joint(world, SW_JOINT_DISTANCE, add_sleeper(world, 0, 5 + 2 * (float)i),
                  add_sleeper(world, 2, 5 + 2 * (float)i));
    }
    sw_body_id tug = add_body(world, SW_BODY_KINEMATIC, 0, 0, sw_circle(0.5f));
    sw_body_id near = add_body(world, SW_BODY_DYNAMIC, 2, 0, sw_circle(0.5f));
    sw_body_id far = add_body(world, SW_BODY_DYNAMIC, 4, 0, sw_circle(0.5f));
    add_joint(world, SW_JOINT_DISTANCE, near, tug);
    add_joint(world, SW_JOINT_DISTANCE, near, far);
    run_ticks(world, 60, 0);
    ck_assert_uint_eq(profile_of(world).awake, 0);
    must(sw_body_set_velocity(world, tug, sw_v2(-0.1f, 0)));
    run_ticks(world, 10, 0);
    ck_assert_float_eq_tol(state_of(world, far).velocity.x, -0.1f, 0.005f);
    sw_world_destroy(world);
}
END_TEST

// Bodies that are put to sleep apart are islands of their own, whatever joins them. The first is
// struck, and is each joint's A in one run and its B in the other.
START_TEST(blow_wakes_the_whole_of_a_rope_that_was_put_to_sleep)
{
    enum {
        LINKS = 5
    };
    sw_world *world = make_world("grid", 0);
    sw_body_id links[LINKS];
    for (int i = 0; i < LINKS; i++) {
        links[i] = add_body(world, SW_BODY_DYNAMIC, 0, 2 * (float)i, sw_circle(0.5f));
        if (i) {
            add_joint(world, SW_JOINT_DISTANCE, links[i - 1 + _i], links[i - _i]);
        }
    }
    for (int i = 0; i < LINKS; i++) {
        must(sw_body_sleep(world, links[i]));
    }
    add_body_with(world, SW_BODY_DYNAMIC, -2, 0, sw_circle(0.5f), .body.velocity.x = 5);
    run_ticks(world, 1, 0);
    ck_assert_uint_eq(profile_of(world).awake, 1);
    for (int tick = 0; tick < 30 && !state_of(world, links[0]).awake; tick++) {
        run_ticks(world, 1, 0);
    }
    ck_assert_uint_eq(profile_of(world).awake, 1 + LINKS);
    sw_world_destroy(world);
}
END_TEST

// ---- Figures ----

static float widest_gap(sw_world *world, const sw_joint_id *joints, int count, int ticks)
{
    float widest = 0;
    for (int tick = 0; tick < ticks; tick++) {
        run_ticks(world, 1, 0);
        for (int i = 0; i < count; i++) {
            widest = fmaxf(widest, joint_state_of(world, joints[i]).error);
        }
    }
    return widest;
}

// It falls 33 cm in a step. A sweep that stopped its foot alone would open the ankle by up to that.
START_TEST(figure_that_lands_fast_is_stopped_as_a_whole)
{
    sw_world *world = make_world("grid", -10);
    add_floor(world, 20);
    sw_body_id bones[BONES];
    sw_joint_id joints[BONES - 1];
    for (int i = 0; i < BONES; i++) {
        bones[i] = add_body_with(world, SW_BODY_DYNAMIC, 0, 2 + 0.08f * (float)_i + 0.3f * (float)i,
                                 sw_box(0.1f, 0.28f), .body.velocity.y = -20);
        if (i) {
            joints[i - 1] = add_joint(world, SW_JOINT_REVOLUTE, bones[i - 1], bones[i],
                                      .anchor_a.y = 0.15f, .anchor_b.y = -0.15f);
        }
    }
    ck_assert_float_lt(widest_gap(world, joints, BONES - 1, 12), 0.1f);
    sw_world_destroy(world);
}
END_TEST

// The limb's tip is struck so hard that it would turn by more than SW_MAX_TURN in a step.
START_TEST(limb_at_the_cap_on_spin_stays_on_its_hinge)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id trunk =
        add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_box(0.1f, 0.1f), .body.mass = 4);
    sw_body_id limb =
        add_body_with(world, SW_BODY_DYNAMIC, 0.15f, 0, sw_box(0.3f, 0.05f), .body.mass = 1);
    sw_joint_id hinge = add_joint(world, SW_JOINT_REVOLUTE, trunk, limb, .anchor_b.x = -0.15f);
    run_ticks(world, 2, 0);
    must(sw_body_set_velocity(world, limb, sw_v2(0, 16)));
    ck_assert_float_lt(widest_gap(world, &hinge, 1, 1), 0.04f);
    sw_world_destroy(world);
}
END_TEST

// Opposite torques press a hinge against its limit, and put no force on its anchor.
START_TEST(limit_under_load_does_not_open_a_hinge_that_has_friction)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id a = add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_box(0.3f, 0.1f), .body.mass = 3);
    sw_body_id b =
        add_body_with(world, SW_BODY_DYNAMIC, 0.15f, 0, sw_box(0.3f, 0.1f), .body.mass = 1);
    sw_joint_id hinge = add_joint(world, SW_JOINT_REVOLUTE, a, b, .anchor_b.x = -0.15f,
                                  .flags = SW_JOINT_LIMIT | SW_JOINT_MOTOR, .lower = -1, .upper = 0,
                                  .max_force = 0.01f);
    for (int tick = 0; tick < 30; tick++) {
        must(sw_body_apply_torque(world, a, -100));
        must(sw_body_apply_torque(world, b, 100));
        run_ticks(world, 1, 0);
    }
    ck_assert_float_eq_tol(joint_state_of(world, hinge).torque, 100, 1);
    ck_assert_float_lt(joint_state_of(world, hinge).error, 0.001f);
    sw_world_destroy(world);
}
END_TEST

// It is left soft up to twice the usual give, and may pass that in the step before it is caught.
START_TEST(short_chain_that_whips_stays_within_a_centimetre_or_so)
{
    enum {
        LINKS = 30
    };
    sw_world *world = make_world("grid", -10);
    sw_body_id last = add_body(world, SW_BODY_STATIC, -0.5f, 0, sw_circle(0.1f));
    sw_joint_id joints[LINKS];
    for (int i = 0; i < LINKS; i++) {
        sw_body_id link = add_body(world, SW_BODY_DYNAMIC, 0.5f + (float)i, 0, sw_box(1, 0.25f));
        joints[i] = add_joint(world, SW_JOINT_REVOLUTE, last, link, .anchor_a.x = 0.5f,
                              .anchor_b.x = -0.5f);
        last = link;
    }
    ck_assert_float_lt(widest_gap(world, joints, LINKS, 300), 0.015f);
    sw_world_destroy(world);
}
END_TEST

void add_joint_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "joints");
    tcase_add_test(tcase, joint_acts_in_a_full_batch_as_it_does_alone);
    tcase_add_test(tcase, hub_with_more_joints_than_colours_keeps_its_momentum);
    tcase_add_loop_test(tcase, joint_wakes_what_it_leads_to_however_many_others_sleep, 0, 2);
    tcase_add_loop_test(tcase, blow_wakes_the_whole_of_a_rope_that_was_put_to_sleep, 0, 2);
    tcase_add_loop_test(tcase, figure_that_lands_fast_is_stopped_as_a_whole, 0, 4);
    tcase_add_test(tcase, limb_at_the_cap_on_spin_stays_on_its_hinge);
    tcase_add_test(tcase, limit_under_load_does_not_open_a_hinge_that_has_friction);
    tcase_add_test(tcase, short_chain_that_whips_stays_within_a_centimetre_or_so);

    tcase = add_case(suite, "threads");
    tcase_add_test(tcase, every_kind_of_joint_gives_the_same_bits_at_any_width_on_any_threads);
}
