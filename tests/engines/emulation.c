// What the two Box2Ds' providers add to their engines: winches, motor joints, spring targets,
// rolling resistance, rounded corners, sleep on request and fast wheels. The conformance suite has
// the meaning of each; these are the cases in which an engine's own behaviour would show through.
#include "engines.h"

typedef struct setup {
    const char *provider;
    uint32_t substeps;
} setup;

static const setup setups[] = {
    {"box2d3", 4}, {"box2d3", 2}, {"box2d3", 12}, {"box2d2", 4}, {"box2d2:real_substeps=1", 4},
};

static sw_world *world_for(int index, float gravity_y)
{
    return make_world_with(setups[index].provider, gravity_y,
                           .settings.substeps = setups[index].substeps);
}

static sw_body_id add_post(sw_world *world)
{
    return add_body(world, SW_BODY_STATIC, 0, 0, NO_SHAPE);
}

static float angle_of(const sw_world *world, sw_body_id body)
{
    sw_rot rotation = state_of(world, body).pose.rotation;
    return atan2f(rotation.s, rotation.c);
}

static float distance_of(const sw_world *world, sw_body_id body)
{
    return hypotf(position_of(world, body).x, position_of(world, body).y);
}

// ---- Winches ----

START_TEST(a_winch_of_any_strength_stops_at_its_limits_and_sleeps)
{
    sw_world *world = world_for(_i, -10);
    sw_body_id load =
        add_body_with(world, SW_BODY_DYNAMIC, 0, -4, sw_circle(0.3f), .body.mass = 20);
    sw_joint_id winch = add_joint(world, SW_JOINT_DISTANCE, add_post(world), load,
                                  .flags = SW_JOINT_MOTOR | SW_JOINT_LIMIT, .lower = 2, .upper = 5);
    for (int down = 0; down < 2; down++) {
        must(sw_joint_set_motor_speed(world, winch, down ? 7 : -7));
        for (int tick = 0; tick < 120; tick++) {
            run_ticks(world, 1, 0);
            ck_assert_float_eq_tol(distance_of(world, load), 3.5f, 1.51f);
        }
        ck_assert_float_eq_tol(distance_of(world, load), down ? 5 : 2, 0.01f);
        ck_assert(!state_of(world, load).awake);
        ck_assert_float_eq_tol(joint_state_of(world, winch).force, 200, 4);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_winch_at_rest_pays_out_nothing_to_a_swinging_load)
{
    sw_world *world = world_for(_i, -10);
    sw_body_id load = add_body(world, SW_BODY_DYNAMIC, 3, 0, sw_circle(0.3f));
    add_joint(world, SW_JOINT_DISTANCE, add_post(world), load, .flags = SW_JOINT_MOTOR);
    run_ticks(world, 600, 0);
    // Straight moves alone would add 20 cm with four substeps, and 80 cm without.
    ck_assert_float_eq_tol(distance_of(world, load), 3, 0.02f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_weak_winch_slips_and_becomes_a_rod_when_it_is_switched_off)
{
    sw_world *world = world_for(_i, -10);
    sw_body_id load = add_body_with(world, SW_BODY_DYNAMIC, 0, -2, sw_circle(0.3f), .body.mass = 1);
    sw_joint_id winch = add_joint(world, SW_JOINT_DISTANCE, add_post(world), load,
                                  .flags = SW_JOINT_MOTOR, .motor_speed = -1, .max_force = 8);
    run_ticks(world, 60, 0);
    ck_assert_float_eq_tol(state_of(world, load).velocity.y, -2, 0.02f);
    change_joint(world, winch, .flags = 0, .length = 2.5f);
    run_ticks(world, 60, 0);
    ck_assert_float_eq_tol(distance_of(world, load), 2.5f, 0.01f);
    ck_assert_float_eq_tol(joint_state_of(world, winch).force, 10, 0.2f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_winch_without_limits_stops_before_its_ends_meet)
{
    sw_world *world = world_for(_i, -10);
    sw_body_id load = add_body(world, SW_BODY_DYNAMIC, 0, -1, sw_circle(0.3f));
    add_joint(world, SW_JOINT_DISTANCE, add_post(world), load, .flags = SW_JOINT_MOTOR,
              .motor_speed = -3);
    run_ticks(world, 120, 0);
    ck_assert_float_eq_tol(distance_of(world, load), 0.02f, 0.005f); // The shortest cable.
    ck_assert(!state_of(world, load).awake);
    sw_world_destroy(world);
}
END_TEST

// ---- Motor joints ----

START_TEST(a_motor_joint_keeps_any_speed_far_from_the_origin)
{
    sw_world *world = world_for(_i, -10);
    sw_body_id post = add_body_with(world, SW_BODY_STATIC, 0, 0, NO_SHAPE, .body.angle = asinf(1));
    sw_body_id disc = add_body(world, SW_BODY_DYNAMIC, 2000, 1000, sw_circle(0.3f));
    add_joint(world, SW_JOINT_MOTOR_JOINT, post, disc, .motor_velocity.x = 30, .motor_speed = 200);
    run_ticks(world, 30, 0);
    sw_body_state state = state_of(world, disc);
    ck_assert_float_eq_tol(state.velocity.x, 0, 0.001f);
    ck_assert_float_eq_tol(state.velocity.y, 30, 0.001f);
    ck_assert_float_eq_tol(state.angular_velocity, 200, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_motor_joint_brakes_within_its_limits_and_then_sleeps)
{
    sw_world *world = world_for(_i, 0);
    sw_body_id puck = add_body_with(world, SW_BODY_DYNAMIC, 500, 0, sw_circle(0.5f), .body.mass = 2,
                                    .body.inertia = 1, .body.velocity = (sw_v2(3, 4)),
                                    .body.angular_velocity = 6);
    sw_joint_id felt = add_joint(world, SW_JOINT_MOTOR_JOINT, add_post(world), puck, .max_force = 5,
                                 .max_torque = 3);
    run_ticks(world, 60, 0);
    ck_assert_float_eq_tol(state_of(world, puck).velocity.x, 1.5f, 0.01f);
    ck_assert_float_eq_tol(state_of(world, puck).velocity.y, 2, 0.01f);
    ck_assert_float_eq_tol(state_of(world, puck).angular_velocity, 3, 0.01f);
    ck_assert_float_eq_tol(joint_state_of(world, felt).force, 5, 0.01f);
    ck_assert_float_eq_tol(joint_state_of(world, felt).torque, 3, 0.01f);
    run_ticks(world, 120, 0);
    ck_assert(!state_of(world, puck).awake);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_motor_joint_keeps_a_crate_in_its_place_on_a_turntable)
{
    sw_world *world = world_for(_i, 0);
    sw_body_id table =
        add_body_with(world, SW_BODY_KINEMATIC, 0, 0, NO_SHAPE, .body.angular_velocity = 2);
    sw_body_id crate = add_body(world, SW_BODY_DYNAMIC, 3, 0, sw_box(1, 1));
    add_joint(world, SW_JOINT_MOTOR_JOINT, table, crate);
    run_ticks(world, 300, 0);
    // Straight moves alone would carry it 13 cm outward with four substeps, and 50 cm without.
    sw_vec2 place = sw_body_local_point(world, table, position_of(world, crate));
    ck_assert_float_eq_tol(place.x, 3, 0.02f);
    ck_assert_float_eq_tol(place.y, 0, 0.02f);
    sw_world_destroy(world);
}
END_TEST

static float energy_of(const sw_world *world, sw_body_id body)
{
    sw_body_state state = state_of(world, body);
    return (state.mass * sw_v2_dot(state.velocity, state.velocity) +
            state.inertia * state.angular_velocity * state.angular_velocity) /
           2;
}

START_TEST(friction_from_a_light_body_far_away_adds_no_energy)
{
    uint32_t seed = 5;
    for (int round = 0; round < 30; round++) {
        sw_world *world = world_for(_i, 0);
        sw_body_id bodies[2];
        for (int i = 0; i < 2; i++) {
            float x = i == 0 ? 0 : random_in(&seed, 1.5f, 6);
            bodies[i] = add_body_with(world, SW_BODY_DYNAMIC, x, 0, sw_circle(0.4f),
                                      .body.mass = i == 0 ? 1 : 300,
                                      .body.velocity.x = random_in(&seed, -9, 9),
                                      .body.velocity.y = random_in(&seed, -9, 9),
                                      .body.angular_velocity = random_in(&seed, -5, 5));
        }
        add_joint(world, SW_JOINT_MOTOR_JOINT, bodies[0], bodies[1], .max_force = 1e4f,
                  .max_torque = 0);
        float first = energy_of(world, bodies[0]) + energy_of(world, bodies[1]);
        run_ticks(world, 120, 0);
        ck_assert_float_lt(energy_of(world, bodies[0]) + energy_of(world, bodies[1]),
                           1.01f * first);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(a_motor_joint_holds_a_body_whose_centre_is_off_its_origin)
{
    sw_world *world = world_for(_i, -10);
    sw_body_id arm = add_body(world, SW_BODY_DYNAMIC, 0, 0, WITH(sw_box(2, 0.2f), .offset.x = 1));
    add_joint(world, SW_JOINT_MOTOR_JOINT, add_post(world), arm);
    run_ticks(world, 120, 0);
    ck_assert_float_lt(distance_of(world, arm), 0.005f);
    ck_assert_float_eq_tol(angle_of(world, arm), 0, 0.005f);
    ck_assert(!state_of(world, arm).awake);
    sw_world_destroy(world);
}
END_TEST

// ---- Spring targets ----

START_TEST(a_target_moves_a_spring_and_leaves_its_limits)
{
    for (uint32_t type = SW_JOINT_REVOLUTE; type <= SW_JOINT_WHEEL; type++) {
        sw_world *world = world_for(_i, 0);
        sw_body_id body = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1));
        sw_joint_id joint = add_joint(world, type, add_post(world), body, .axis = (sw_v2(1, 0)),
                                      .flags = SW_JOINT_SPRING | SW_JOINT_LIMIT, .lower = -1,
                                      .upper = 0.5f, .hertz = 2);
        const float targets[] = {-0.7f, 0.9f}, rests[] = {-0.7f, 0.5f};
        for (int i = 0; i < 2; i++) {
            must(sw_joint_set_spring_target(world, joint, targets[i]));
            run_ticks(world, 150, 0);
            float at =
                type == SW_JOINT_REVOLUTE ? angle_of(world, body) : position_of(world, body).x;
            ck_assert_float_eq_tol(at, rests[i], 0.01f);
            ck_assert(!state_of(world, body).awake);
            // At the limit too, since that cancels the spring.
            sw_joint_state state = joint_state_of(world, joint);
            ck_assert_float_lt(state.force + state.torque, 0.5f);
        }
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(a_hinge_takes_the_shorter_way_to_its_target_unless_a_limit_is_there)
{
    for (int is_limited = 0; is_limited < 2; is_limited++) {
        sw_world *world = world_for(_i, 0);
        sw_body_id body = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1));
        sw_joint_id hinge =
            add_joint(world, SW_JOINT_REVOLUTE, add_post(world), body,
                      .flags = SW_JOINT_SPRING | (is_limited ? SW_JOINT_LIMIT : 0), .lower = -2.8f,
                      .upper = 2.8f, .hertz = 2, .spring_target = -2.5f);
        run_ticks(world, 120, 0);
        must(sw_joint_set_spring_target(world, hinge, 2.5f));
        run_ticks(world, 2, 0);
        ck_assert((state_of(world, body).angular_velocity > 0) == is_limited);
        run_ticks(world, 120, 0);
        ck_assert_float_eq_tol(angle_of(world, body), 2.5f, 0.01f);
        sw_world_destroy(world);
    }
}
END_TEST

// ---- Locks ----

START_TEST(a_lock_holds_through_a_swept_impact)
{
    sw_world *world = world_for(_i, -10);
    add_body_with(world, SW_BODY_STATIC, 0, 0, sw_box(20, 1), .body.angle = 0.6f,
                  .shape.material.friction = 0);
    sw_body_id ball = add_body_with(world, SW_BODY_DYNAMIC, 0, 5, sw_circle(0.3f),
                                    .body.flags = SW_BODY_LOCK_X, .body.velocity.y = -30);
    for (int tick = 0; tick < 120; tick++) {
        run_ticks(world, 1, 0);
        // Box2D 3's joints give in proportion to the length of a substep.
        ck_assert_float_eq_tol(position_of(world, ball).x, 0, 0.04f / (float)setups[_i].substeps);
    }
    ck_assert_float_eq_tol(position_of(world, ball).y, 0.8f / cosf(0.6f), 0.02f);
    ck_assert(!state_of(world, ball).awake);
    sw_world_destroy(world);
}
END_TEST

// ---- Materials ----

// A level chain along Y = 0, from X = -5, with edges of `pitch`.
static sw_body_id add_track(sw_world *world, float length, float pitch)
{
    static sw_vec2 points[1024];
    uint32_t count = (uint32_t)(length / pitch);
    ck_assert_uint_le(count, 1024);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = sw_v2((float)(count - 1 - i) * pitch - 5, 0);
    }
    return add_body_with(world, SW_BODY_STATIC, 0, 0, sw_chain(points, count),
                         .shape.material.friction = 1);
}

START_TEST(rolling_resistance_is_steady_over_many_edges)
{
    sw_world *world = world_for(_i, -10);
    add_track(world, 20, 0.1f);
    sw_body_id ball =
        add_body_with(world, SW_BODY_DYNAMIC, 0, 0.25f, sw_circle(0.25f), .body.velocity.x = 3,
                      .body.angular_velocity = -12, .shape.rolling_resistance = 0.1f);
    run_ticks(world, 360, 0);
    // A disc slows at 2cg/3.
    ck_assert_float_eq_tol(position_of(world, ball).x, 6.75f, 0.2f);
    ck_assert(!state_of(world, ball).awake);
    sw_world_destroy(world);
}
END_TEST

START_TEST(rolling_resistance_holds_a_ball_on_a_slope_up_to_its_coefficient)
{
    for (int is_steep = 0; is_steep < 2; is_steep++) {
        sw_world *world = world_for(_i, -10);
        change_settings(world, .gravity.x = is_steep ? 2.2f : 1.8f);
        change_shape(world, first_shape(world, add_floor(world, 40)), .rolling_resistance = 0.2f);
        sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_circle(0.5f));
        run_ticks(world, 180, 0);
        ck_assert_float_eq_tol(state_of(world, ball).velocity.x, is_steep ? 0.4f : 0, 0.04f);
        ck_assert(state_of(world, ball).awake == is_steep);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(rolling_resistance_ends_with_the_contact_or_the_body)
{
    sw_world *world = world_for(_i, -10);
    sw_body_id plank = add_body(world, SW_BODY_DYNAMIC, 0, 0.1f, sw_box(8, 0.2f));
    add_floor(world, 20);
    sw_body_id balls[3];
    for (int i = 0; i < 3; i++) {
        balls[i] = add_body_with(world, SW_BODY_DYNAMIC, (float)(2 * i - 2), 0.7f, sw_circle(0.5f),
                                 .shape.rolling_resistance = 0.3f);
    }
    run_ticks(world, 10, 0);
    must(sw_body_destroy(world, balls[0]));
    must(sw_body_set_velocity(world, balls[1], sw_v2(0, 10)));
    run_ticks(world, 5, 0);
    must(sw_body_set_angular_velocity(world, balls[1], 5));
    must(sw_body_destroy(world, plank));
    run_ticks(world, 60, 0);
    ck_assert_float_eq(state_of(world, balls[1]).angular_velocity, 5);
    ck_assert_float_eq_tol(position_of(world, balls[2]).y, 0.5f, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(rules_and_rolling_resistance_outlast_a_new_material)
{
    sw_world *world = world_for(_i, -10);
    add_track(world, 40, 1);
    sw_body_id crate = add_body_with(world, SW_BODY_DYNAMIC, 0, 0.25f, sw_box(1, 0.5f),
                                     .shape.friction_combine = SW_COMBINE_MIN);
    sw_body_id ball = add_body_with(world, SW_BODY_DYNAMIC, 10, 0.25f, sw_circle(0.25f),
                                    .shape.rolling_resistance = 0.15f);
    run_ticks(world, 5, 0);
    change_shape(world, first_shape(world, crate), .material.friction = 0.1f);
    change_shape(world, first_shape(world, ball), .material.friction = 0.9f);
    change_body(world, crate, .velocity.x = 3);
    change_body(world, ball, .velocity.x = 3, .angular_velocity = -12);
    run_ticks(world, 60, 0);
    ck_assert_float_eq_tol(state_of(world, crate).velocity.x, 2, 0.05f);
    ck_assert_float_eq_tol(state_of(world, ball).velocity.x, 2, 0.05f);
    sw_world_destroy(world);
}
END_TEST

// ---- Rounded polygons ----

// A corner at the origin, with the solid below and to its left.
static void add_ledge(sw_world *world, int kind)
{
    static const sw_vec2 outline[] = {{0, -4}, {0, 0}, {-4, 0}};
    const sw_geometry ledges[] = {WITH(sw_box(4, 4), .offset = (sw_v2(-2, -2))),
                                  sw_chain(outline, 3), sw_segment(sw_v2(-4, 0), sw_v2(0, 0))};
    add_body_with(world, SW_BODY_STATIC, 0, 0, ledges[kind], .shape.material.friction = 0);
}

START_TEST(a_rounded_corner_slides_round_the_corner_of_a_ledge)
{
    for (int kind = 0; kind < 3; kind++) {
        sw_world *world = world_for(_i, -1);
        add_ledge(world, kind);
        // Its core's corner starts 10 cm past the ledge, and just touches it.
        sw_body_id box =
            add_body_with(world, SW_BODY_DYNAMIC, 0.6f, 0.99f, sw_rounded_box(1, 1, 0.5f),
                          .body.flags = SW_BODY_FIXED_ROTATION);
        sw_vec2 corner = {0.1f, 0.49f};
        for (int tick = 0; tick < 300 && corner.y > 0.4f; tick++) {
            run_ticks(world, 1, 0);
            corner = sw_v2(position_of(world, box).x - 0.5f, position_of(world, box).y - 0.5f);
            ck_assert_float_eq_tol(hypotf(corner.x, corner.y), 0.5f, 0.008f);
        }
        ck_assert_float_le(corner.y, 0.4f);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ball_rolls_round_a_rounded_corner)
{
    sw_world *world = world_for(_i, -1);
    add_body(world, SW_BODY_STATIC, -1, -1, sw_rounded_box(2, 2, 0.8f));
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 0.2f, 0.98f, sw_circle(0.2f));
    for (int tick = 0; tick < 300 && position_of(world, ball).y > 0.8f; tick++) {
        run_ticks(world, 1, 0);
        ck_assert_float_eq_tol(distance_of(world, ball), 1, 0.008f);
    }
    ck_assert_float_le(position_of(world, ball).y, 0.8f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(rounded_boxes_stack_where_they_are_drawn)
{
    const float radii[] = {0.001f, 0.02f, 0.4f};
    for (int i = 0; i < 3; i++) {
        sw_world *world = world_for(_i, -10);
        add_track(world, 10, 0.3f);
        sw_body_id top = {0};
        for (int level = 0; level < 3; level++) {
            top = add_body(world, SW_BODY_DYNAMIC, 0.03f * (float)level, 0.5f + 1.1f * (float)level,
                           sw_rounded_box(1, 1 - 2 * radii[i], radii[i]));
        }
        run_ticks(world, 180, 0);
        ck_assert_float_eq_tol(position_of(world, top).y, 2.5f, 0.015f);
        ck_assert_float_eq_tol(position_of(world, top).x, 0.06f, 0.015f);
        ck_assert(!state_of(world, top).awake);
        sw_world_destroy(world);
    }
}
END_TEST

// ---- Fast wheels ----

START_TEST(a_fast_car_rides_on_its_rims_at_its_motors_speed)
{
    sw_world *world = world_for(_i, -10);
    add_track(world, 500, 1);
    sw_body_id car =
        add_body_with(world, SW_BODY_DYNAMIC, 0, 0.7f, sw_box(3, 0.4f), .body.mass = 200);
    sw_body_id wheel = {0};
    for (int side = -1; side <= 1; side += 2) {
        wheel = add_body_with(world, SW_BODY_DYNAMIC, 1.2f * (float)side, 0.3f, sw_circle(0.3f),
                              .body.mass = 15, .shape.material.friction = 1);
        add_joint(world, SW_JOINT_WHEEL, car, wheel, .anchor_a = (sw_v2(1.2f * (float)side, -0.4f)),
                  .axis = (sw_v2(0, 1)), .flags = SW_JOINT_SPRING | SW_JOINT_MOTOR, .hertz = 5,
                  .motor_speed = -40 / 0.3f, .max_force = 180);
    }
    run_ticks(world, 720, 0);
    ck_assert_float_eq_tol(state_of(world, car).velocity.x, 40, 0.4f);
    ck_assert_float_eq_tol(position_of(world, wheel).y, 0.3f, 0.005f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_fast_disc_turns_and_slows_as_its_spin_says)
{
    sw_world *world = world_for(_i, 0);
    sw_body_id free =
        add_body_with(world, SW_BODY_DYNAMIC, 0, 0, WITH(sw_circle(0.3f), .offset.x = 1),
                      .body.angular_velocity = 100);
    sw_body_id damped = add_body_with(world, SW_BODY_DYNAMIC, 5, 0, sw_circle(0.3f),
                                      .body.angular_velocity = 100, .body.angular_damping = 1.5f);
    run_ticks(world, 2, 0);
    float start = angle_of(world, free);
    sw_vec2 center = sw_body_world_point(world, free, sw_v2(1, 0));
    run_ticks(world, 120, 0);
    ck_assert_float_eq_tol(sinf((angle_of(world, free) - start - 200) / 2), 0, 0.005f);
    ck_assert_float_eq_tol(sw_body_world_point(world, free, sw_v2(1, 0)).x, center.x, 0.001f);
    ck_assert_float_eq_tol(state_of(world, damped).angular_velocity, 100 * expf(-1.5f * 122 * TICK),
                           0.01f);
    run_ticks(world, 400, 0);
    ck_assert(state_of(world, free).awake && !state_of(world, damped).awake);
    sw_world_destroy(world);
}
END_TEST

// ---- Sleep ----

enum {
    LEVELS = 6
};

static void add_sleeping_stack(sw_world *world, float x, sw_body_id out[LEVELS])
{
    for (int i = 0; i < LEVELS; i++) {
        out[i] = add_body_with(world, SW_BODY_DYNAMIC, x, 0.25f + 0.5f * (float)i, sw_box(1, 0.5f),
                               .body.flags = SW_BODY_START_ASLEEP);
    }
}

START_TEST(a_stack_that_starts_asleep_wakes_all_at_once)
{
    for (uint32_t floor_type = SW_BODY_STATIC; floor_type <= SW_BODY_KINEMATIC; floor_type++) {
        sw_world *world = world_for(_i, -10);
        add_body(world, floor_type, 0, -0.5f, sw_box(20, 1));
        sw_body_id stack[LEVELS];
        add_sleeping_stack(world, 0, stack);
        sw_body_id ball = add_body_with(world, SW_BODY_DYNAMIC, 0, 4.25f, sw_circle(0.25f),
                                        .body.velocity.y = -3);
        for (int tick = 0; tick < 60 && !state_of(world, stack[LEVELS - 1]).awake; tick++) {
            ck_assert_float_eq(position_of(world, stack[LEVELS - 1]).y, 2.75f);
            run_ticks(world, 1, 0);
        }
        ck_assert_float_lt(position_of(world, ball).y, 3.3f);
        ck_assert(state_of(world, stack[0]).awake);
        run_ticks(world, 120, 0);
        // Soft contacts sink by a centimetre each, with two substeps.
        ck_assert_float_eq_tol(position_of(world, stack[LEVELS - 1]).y, 2.75f, 0.1f);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(only_what_an_awake_body_holds_stays_awake)
{
    sw_world *world = world_for(_i, -10);
    add_floor(world, 40);
    sw_body_id stacks[3][LEVELS];
    for (int i = 0; i < 3; i++) {
        add_sleeping_stack(world, 5 * (float)i, stacks[i]);
    }
    add_body(world, SW_BODY_DYNAMIC, 0, 3.24f, sw_box(1, 0.5f));
    add_joint(world, SW_JOINT_DISTANCE, stacks[1][2],
              add_body(world, SW_BODY_DYNAMIC, 7, 2, sw_circle(0.1f)));
    sw_body_id balloon =
        add_body_with(world, SW_BODY_DYNAMIC, -5, 5, sw_circle(1), .body.velocity.x = 4);
    must(sw_body_sleep(world, balloon));
    run_ticks(world, 2, 0);
    for (int i = 0; i < 3; i++) {
        ck_assert(state_of(world, stacks[i][0]).awake == (i < 2));
    }
    // The engine's own body has not moved either.
    must(sw_body_wake(world, balloon));
    run_ticks(world, 1, 0);
    ck_assert_float_eq(position_of(world, balloon).x, -5);
    ck_assert_float_eq_tol(state_of(world, balloon).velocity.y, -10 * TICK, 1e-4f);
    ck_assert_float_ge(position_of(world, balloon).y, 5 - 10.1f * TICK * TICK);
    sw_world_destroy(world);
}
END_TEST

START_TEST(an_island_sleeps_when_each_body_is_below_its_own_speed)
{
    const struct {
        float speeds[2], drift;
        bool sleeps;
    } cases[] = {{{0.5f, 0.5f}, 0.3f, true},
                 {{0.5f, SW_AUTO}, 0.3f, false},
                 {{0.5f, SW_AUTO}, 0.005f, true},
                 {{0.001f, SW_AUTO}, 0.005f, false}};
    for (int i = 0; i < 4; i++) {
        sw_world *world = world_for(_i, 0);
        sw_body_id pair[2];
        for (int k = 0; k < 2; k++) {
            pair[k] = add_body_with(world, SW_BODY_DYNAMIC, 2 * (float)k, 0, sw_circle(0.5f),
                                    .body.velocity.y = cases[i].drift,
                                    .body.sleep_speed = cases[i].speeds[k]);
        }
        add_joint(world, SW_JOINT_DISTANCE, pair[0], pair[1]);
        run_ticks(world, 25, 0);
        ck_assert(state_of(world, pair[0]).awake);
        run_ticks(world, 10, 0);
        ck_assert(state_of(world, pair[0]).awake != cases[i].sleeps);
        ck_assert(state_of(world, pair[1]).awake != cases[i].sleeps);
        sw_world_destroy(world);
    }
}
END_TEST

static bool is_built(const setup *wanted)
{
    for (int i = 0; i < engine_count; i++) {
        if (strncmp(wanted->provider, engines[i], strlen(engines[i])) == 0) {
            return true;
        }
    }
    return false;
}

void add_emulation_cases(Suite *suite)
{
    const TTest *const all[] = {
        a_winch_of_any_strength_stops_at_its_limits_and_sleeps,
        a_winch_at_rest_pays_out_nothing_to_a_swinging_load,
        a_weak_winch_slips_and_becomes_a_rod_when_it_is_switched_off,
        a_winch_without_limits_stops_before_its_ends_meet,
        a_motor_joint_keeps_any_speed_far_from_the_origin,
        a_motor_joint_brakes_within_its_limits_and_then_sleeps,
        a_motor_joint_keeps_a_crate_in_its_place_on_a_turntable,
        friction_from_a_light_body_far_away_adds_no_energy,
        a_motor_joint_holds_a_body_whose_centre_is_off_its_origin,
        a_target_moves_a_spring_and_leaves_its_limits,
        a_hinge_takes_the_shorter_way_to_its_target_unless_a_limit_is_there,
        a_lock_holds_through_a_swept_impact,
        rolling_resistance_is_steady_over_many_edges,
        rolling_resistance_holds_a_ball_on_a_slope_up_to_its_coefficient,
        rolling_resistance_ends_with_the_contact_or_the_body,
        rules_and_rolling_resistance_outlast_a_new_material,
        a_rounded_corner_slides_round_the_corner_of_a_ledge,
        a_ball_rolls_round_a_rounded_corner,
        rounded_boxes_stack_where_they_are_drawn,
        a_fast_car_rides_on_its_rims_at_its_motors_speed,
        a_fast_disc_turns_and_slows_as_its_spin_says,
        a_stack_that_starts_asleep_wakes_all_at_once,
        only_what_an_awake_body_holds_stays_awake,
        an_island_sleeps_when_each_body_is_below_its_own_speed,
    };
    TCase *tests = add_case(suite, "emulation");
    for (int i = 0; i < (int)(sizeof setups / sizeof *setups); i++) {
        for (size_t k = 0; is_built(&setups[i]) && k < sizeof all / sizeof(const TTest *); k++) {
            tcase_add_loop_test(tests, all[k], i, i + 1);
        }
    }
}
