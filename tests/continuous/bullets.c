// A bullet meets everything by relative motion.
#include "continuous.h"

static sw_body_id add_bullet(sw_world *world, float x, float y, float radius, sw_vec2 velocity)
{
    return add_body_with(world, SW_BODY_DYNAMIC, x, y, sw_circle(radius),
                         .body.flags = SW_BODY_BULLET, .body.velocity = velocity, .body.mass = 1,
                         .shape.material.friction = 0);
}

static void set_restitution(sw_world *world, sw_body_id body, float restitution)
{
    change_shape(world, first_shape(world, body), .material.restitution = restitution);
}

static float along(sw_vec2 v, float heading)
{
    return v.x * cosf(heading) + v.y * sinf(heading);
}

// ---- Random head-on meetings, whose outcome is that of the textbook ----

enum {
    BULLET,
    PLAIN,
    KINEMATIC,
    TARGET_KINDS
};

static void meet_head_on(const char *provider, uint32_t number)
{
    uint32_t seed = scramble(number);
    float meter = number % 2 ? 1 : 100, heading = random_in(&seed, -PI, PI);
    sw_world *world =
        make_default_world(meter, .def.provider = provider, .settings.gravity = sw_v2(0, 0));
    int kind = (int)(number % TARGET_KINDS);
    float radius = random_scale(&seed, 0.01f, 0.5f) * meter;
    float size = random_scale(&seed, 0.01f, 0.5f) * meter;
    float speed = random_scale(&seed, 3, 100) * meter * (float)(number % 5 != 0);
    float oncoming = random_scale(&seed, 3, 60) * meter * (float)(number % 5 != 1);
    float mass = random_scale(&seed, 0.2f, 20), restitution = random_in(&seed, 0, 1);
    float gap = (speed + oncoming) * TICK * random_in(&seed, 0.1f, 3);

    sw_body_id bullet = add_bullet(world, 0, 0, radius, polar(speed, heading));
    set_restitution(world, bullet, restitution);
    sw_vec2 at = polar(radius + gap + size, heading);
    sw_body_id target =
        add_body_with(world, kind == KINEMATIC ? SW_BODY_KINEMATIC : SW_BODY_DYNAMIC, at.x, at.y,
                      random_below(&seed, 2) ? sw_circle(size) : sw_box(2 * size, 20 * size),
                      .body.angle = heading, .body.velocity = polar(-oncoming, heading),
                      .body.mass = mass, .body.flags = kind == BULLET ? SW_BODY_BULLET : 0);
    int hits = 0;
    for (int tick = 0; tick < 6; tick++) {
        hits += run_ticks(world, 1, SW_EVENT_HIT);
        float apart =
            along(position_of(world, target), heading) - along(position_of(world, bullet), heading);
        ck_assert_msg(apart > radius + size - 0.012f * meter, "seed %u: %g apart", number, apart);
    }

    float share = kind == KINEMATIC ? 1 : mass / (mass + 1);
    float wanted = speed - (1 + restitution) * share * (speed + oncoming);
    float got = along(state_of(world, bullet).velocity, heading);
    ck_assert_msg(fabsf(got - wanted) < 0.02f * (speed + oncoming), "seed %u: %g, not %g", number,
                  got, wanted);
    ck_assert_msg(hits == 1, "seed %u: %d hits", number, hits);
    sw_world_destroy(world);
}

START_TEST(bullet_meets_anything_head_on_with_the_right_velocity)
{
    for (uint32_t seed = 0; seed < seed_count(150); seed++) {
        meet_head_on(providers[_i], seed);
    }
}
END_TEST

// ---- Random swings ----

typedef struct swing {
    float length, radius, place, rate, gap, restitution, friction;
    bool has_motor;
} swing;

// A bat turns through one radian and stops. Returns the velocity of the ball that was in its way.
static sw_vec2 swing_at_a_ball(const char *provider, swing s, int steps_per_tick)
{
    float dt = TICK / (float)steps_per_tick, thickness = 0.1f * s.length;
    sw_world *world = make_world(provider, 0);
    sw_body_id bat = add_body_with(world, s.has_motor ? SW_BODY_DYNAMIC : SW_BODY_KINEMATIC, 0, 0,
                                   sw_capsule(sw_v2(0, 0), sw_v2(s.length, 0), thickness / 2),
                                   .body.mass = 3, .shape.material.friction = s.friction);
    sw_pose touching = {{0, 0}, sw_rot_from_angle(s.gap)};
    sw_vec2 at = from_frame(touching, sw_v2(s.place * s.length, thickness / 2 + s.radius));
    sw_body_id ball = add_bullet(world, at.x, at.y, s.radius, sw_v2(0, 0));
    change_shape(world, first_shape(world, ball), .material.restitution = s.restitution,
                 .material.friction = s.friction);
    if (s.has_motor) {
        add_joint(world, SW_JOINT_REVOLUTE, add_body_with(world, SW_BODY_STATIC, 0, 0, NO_SHAPE, ),
                  bat, .flags = SW_JOINT_MOTOR | SW_JOINT_LIMIT, .lower = 0, .upper = 1,
                  .motor_speed = s.rate);
        must(sw_body_set_angular_velocity(world, bat, s.rate));
        must(sw_body_set_velocity(world, bat, sw_v2(0, s.rate * s.length / 2)));
    }
    for (int step = 1; step <= 8 * steps_per_tick; step++) {
        if (!s.has_motor) {
            must(sw_body_move_to(world, bat, sw_v2(0, 0), fminf(s.rate * dt * (float)step, 1)));
        }
        must(sw_world_step(world, dt));
    }
    sw_vec2 velocity = state_of(world, ball).velocity;
    sw_world_destroy(world);
    return velocity;
}

START_TEST(swing_gives_about_the_velocity_of_a_four_times_finer_step)
{
    float mean_error[2] = {0};
    for (uint32_t number = 0; number < seed_count(60); number++) {
        uint32_t seed = scramble(number);
        swing s = {.length = random_scale(&seed, 0.1f, 3), .has_motor = number % 2};
        s.radius = s.length * random_in(&seed, 0.05f, 0.2f);
        s.place = random_in(&seed, 0.3f, 0.9f);
        // A kinematic bat takes a whole number of steps, or its last would be slower at one rate.
        float ticks = random_in(&seed, 2, 6);
        s.rate = 1 / (TICK * (s.has_motor ? ticks : floorf(ticks)));
        s.gap = number % 3 ? random_in(&seed, 0, 0.6f) : 0;
        s.restitution = random_in(&seed, 0, 0.8f);
        s.friction = random_in(&seed, 0, 0.5f);
        sw_vec2 got = swing_at_a_ball(providers[_i], s, 1);
        sw_vec2 finer = swing_at_a_ball(providers[_i], s, 4);
        float error = hypotf(got.x - finer.x, got.y - finer.y) / hypotf(finer.x, finer.y);
        mean_error[s.has_motor] += error * 2 / (float)seed_count(60);
        // Whether the bat catches the ball once more, just as it stops, is a matter of chance. But
        // each ball leaves at least as fast as the bat moves where it strikes.
        float ratio = hypotf(got.x, got.y) / (s.rate * s.place * s.length);
        ck_assert_msg(ratio > 0.9f, "seed %u: %g times the bat's speed", number, ratio);
    }
    ck_assert_float_lt(mean_error[0], 0.08f);
    ck_assert_float_lt(mean_error[1], 0.15f);
}
END_TEST

// ---- Single cases ----

START_TEST(sleeping_bullet_is_struck_by_a_fast_paddle)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id ball = add_bullet(world, 0, 0, 0.05f, sw_v2(0, 0));
    ck_assert_int_eq(run_ticks(world, 60, SW_EVENT_SLEEP), 1);
    sw_body_id paddle =
        add_body_with(world, SW_BODY_KINEMATIC, -1.3f, 0, sw_box(0.05f, 1), .body.velocity.x = 50);
    ck_assert_int_eq(run_ticks(world, 4, SW_EVENT_WAKE), 1);
    ck_assert_float_gt(position_of(world, ball).x, position_of(world, paddle).x);
    ck_assert_float_eq_tol(state_of(world, ball).velocity.x, 50, 0.5f);
    sw_world_destroy(world);
}
END_TEST

// All of it happens within one step, and the wall behind must not come first.
START_TEST(blow_passes_along_bullets_in_order_of_time)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body(world, SW_BODY_STATIC, 1.5f, 0, sw_box(0.2f, 2));
    sw_body_id balls[4];
    for (int i = 3; i >= 0; i--) {
        balls[i] = add_bullet(world, 0.3f * (float)i, 0, 0.03f, sw_v2(i == 0 ? 78 : 0, 0));
        set_restitution(world, balls[i], 1);
    }
    ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_HIT), 4);
    for (int i = 0; i < 3; i++) {
        ck_assert_float_eq_tol(position_of(world, balls[i]).x, 0.3f * (float)i + 0.24f, 0.01f);
        ck_assert_float_eq_tol(state_of(world, balls[i]).velocity.x, 0, 0.1f);
    }
    ck_assert_float_eq_tol(state_of(world, balls[3]).velocity.x, -78, 0.1f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(cut_shot_leaves_along_the_line_of_centres)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id cue = add_bullet(world, -0.5f, 0.03f, 0.03f, sw_v2(20, 0));
    set_restitution(world, cue, 1);
    sw_body_id ball = add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.03f), .body.mass = 1);
    run_ticks(world, 4, 0);
    // Half a ball's width off is a cut of 30 degrees.
    sw_vec2 velocity = state_of(world, ball).velocity;
    ck_assert_float_eq_tol(velocity.x, 15, 0.1f);
    ck_assert_float_eq_tol(velocity.y, -8.66f, 0.1f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(pellet_does_not_carry_a_heavy_bullet_along)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id heavy = add_bullet(world, 0, 0, 0.2f, sw_v2(0, 0));
    sw_body_id pellet = add_body_with(world, SW_BODY_DYNAMIC, -0.5f, 0, sw_circle(0.02f),
                                      .body.mass = 0.001f, .body.velocity.x = 100);
    run_ticks(world, 1, 0);
    ck_assert_float_eq_tol(state_of(world, heavy).velocity.x, 0.1f, 0.005f);
    ck_assert_float_lt(position_of(world, heavy).x, 0.01f);
    ck_assert_float_lt(position_of(world, pellet).x, -0.2f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(bouncing_bullet_gains_no_height)
{
    sw_world *world = make_world(providers[_i], -10);
    add_floor(world, 10);
    sw_body_id ball = add_bullet(world, 0, 5.1f, 0.1f, sw_v2(0, 0));
    set_restitution(world, ball, 1);
    float highest = 0;
    for (int tick = 0; tick < 1200; tick++) {
        run_ticks(world, 1, 0);
        highest = tick < 1000 ? 0 : fmaxf(highest, position_of(world, ball).y);
    }
    ck_assert_float_lt(highest, 5.2f);
    ck_assert_float_gt(highest, 4);
    sw_world_destroy(world);
}
END_TEST

START_TEST(bullet_keeps_time_between_two_walls)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body(world, SW_BODY_STATIC, 0, -0.6f, sw_box(100, 1));
    add_body(world, SW_BODY_STATIC, 0, 1.6f, sw_box(100, 1));
    sw_body_id ball = add_bullet(world, 0, 0.5f, 0.1f, sw_v2(30, 97));
    set_restitution(world, ball, 1);
    run_ticks(world, 30, 0);
    ck_assert_float_eq_tol(position_of(world, ball).x, 15, 0.01f);
    ck_assert_float_eq_tol(fabsf(state_of(world, ball).velocity.y), 97, 0.1f);
    sw_world_destroy(world);
}
END_TEST

// With Y up, a positive surface speed carries what is on top toward -X.
START_TEST(bullet_takes_friction_and_surface_speed_from_what_it_strikes)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body_with(world, SW_BODY_KINEMATIC, 0, -0.05f, sw_box(20, 0.1f),
                  .shape.material.surface_speed = 6, .shape.material.friction = 1);
    sw_body_id ball = add_bullet(world, 0, 1, 0.1f, sw_v2(0, -40));
    change_shape(world, first_shape(world, ball), .material.friction = 1,
                 .material.restitution = 0.5f);
    run_ticks(world, 3, 0);
    // A disc that comes to roll on a belt has a third of its speed.
    ck_assert_float_eq_tol(state_of(world, ball).velocity.x, -2, 0.05f);
    ck_assert_float_eq_tol(state_of(world, ball).velocity.y, 20, 0.1f);
    sw_world_destroy(world);
}
END_TEST

// The wheel turns by more than half a turn in a step, which its two poses do not show.
START_TEST(fast_wheel_throws_a_bullet_the_way_that_it_turns)
{
    for (int is_hinged = 0; is_hinged < 2; is_hinged++) {
        sw_world *world = make_world(providers[_i], 0);
        sw_body_id wheel = add_body_with(world, is_hinged ? SW_BODY_DYNAMIC : SW_BODY_KINEMATIC, 0,
                                         0, sw_circle(0.1f), .body.angular_velocity = -300,
                                         .body.mass = 1000, .shape.material.friction = 1);
        if (is_hinged) {
            add_joint(world, SW_JOINT_REVOLUTE,
                      add_body_with(world, SW_BODY_STATIC, 0, 0, NO_SHAPE, ), wheel, );
        }
        sw_body_id ball = add_bullet(world, 0, 1, 0.05f, sw_v2(0, -40));
        change_shape(world, first_shape(world, ball), .material.friction = 1,
                     .material.restitution = 0.5f);
        run_ticks(world, 3, 0);
        ck_assert_float_eq_tol(state_of(world, ball).velocity.x, 10, 1);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(bullet_trips_a_trigger_that_it_bounces_back_out_of)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body(world, SW_BODY_STATIC, 1, 0, sw_box(0.2f, 2));
    add_body_with(world, SW_BODY_STATIC, 0.7f, 0, sw_box(0.02f, 2),
                  .shape.flags = SW_SHAPE_TRIGGER);
    set_restitution(world, add_bullet(world, 0, 0, 0.03f, sw_v2(100, 0)), 1);
    ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_TRIGGER_ENTER), 1);
    sw_world_destroy(world);
}
END_TEST

START_TEST(bullet_lands_on_a_rising_one_way_platform)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id lift = add_body_with(world, SW_BODY_KINEMATIC, 0, -2, sw_box(4, 0.05f),
                                    .body.velocity.y = 30, .shape.flags = SW_SHAPE_ONE_WAY);
    sw_body_id above = add_bullet(world, -1, 0, 0.05f, sw_v2(0, -20));
    sw_body_id below = add_bullet(world, 1, -3, 0.05f, sw_v2(0, 90));
    run_ticks(world, 6, 0);
    ck_assert_float_eq_tol(position_of(world, above).y, position_of(world, lift).y + 0.075f, 0.02f);
    ck_assert_float_eq_tol(state_of(world, below).velocity.y, 89, 0.1f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(bullet_follows_the_rules_for_combining_materials)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body_with(world, SW_BODY_STATIC, 0, -0.5f, sw_box(100, 1), .shape.material.friction = 0.2f,
                  .shape.material.restitution = 0.5f, .shape.friction_combine = SW_COMBINE_AVERAGE,
                  .shape.restitution_combine = SW_COMBINE_MULTIPLY);
    sw_body_id bullet = add_bullet(world, 0, 0.5f, 0.05f, sw_v2(50, -50));
    set_restitution(world, bullet, 0.8f);
    run_ticks(world, 1, 0);
    // It rebounds at 0.4 of 50 m/s, and friction takes 0.1 of that change of 70 m/s.
    ck_assert_float_eq_tol(state_of(world, bullet).velocity.y, 20, 0.01f);
    ck_assert_float_eq_tol(state_of(world, bullet).velocity.x, 43, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(bullet_moves_a_locked_body_only_along_its_free_axis)
{
    const struct {
        uint32_t locks;
        sw_vec2 bullet, struck;
    } cases[] = {
        // They meet at 45 degrees, so along the normal the struck ball seems twice as heavy.
        {SW_BODY_LOCK_X, {20, -40}, {0, 40}},
        {SW_BODY_LOCK_Y, {20, -40}, {40, 0}},
        {SW_BODY_LOCK_X | SW_BODY_LOCK_Y, {0, -60}, {0, 0}},
    };
    for (int i = 0; i < 6; i++) {
        sw_world *world = make_world(providers[_i], 0);
        sw_body_id struck = add_bullet(world, 0, 0, 0.25f, sw_v2(0, 0));
        change_body(world, struck, .flags = cases[i / 2].locks | (i % 2 ? SW_BODY_BULLET : 0));
        sw_body_id bullet = add_bullet(world, -0.9f, -0.5f * sinf(PI / 4), 0.25f, sw_v2(60, 0));
        set_restitution(world, bullet, 1);
        run_ticks(world, 1, 0);
        sw_body_state a = state_of(world, bullet), b = state_of(world, struck);
        ck_assert_float_eq_tol(a.velocity.x, cases[i / 2].bullet.x, 0.1f);
        ck_assert_float_eq_tol(a.velocity.y, cases[i / 2].bullet.y, 0.1f);
        ck_assert_float_eq_tol(b.velocity.x, cases[i / 2].struck.x, 0.1f);
        ck_assert_float_eq_tol(b.velocity.y, cases[i / 2].struck.y, 0.1f);
        ck_assert(cases[i / 2].locks & SW_BODY_LOCK_X ? b.pose.position.x == 0
                                                      : b.pose.position.y == 0);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(locked_bullet_rebounds_from_a_slope_along_its_line)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body_with(world, SW_BODY_STATIC, 0, 0, sw_box(20, 0.05f), .body.angle = 0.6f);
    sw_body_id bullet = add_bullet(world, 0, 0.6f, 0.05f, sw_v2(0, -60));
    change_body(world, bullet, .flags |= SW_BODY_LOCK_X);
    set_restitution(world, bullet, 1);
    run_ticks(world, 1, 0);
    sw_body_state end = state_of(world, bullet);
    ck_assert_float_eq_tol(end.velocity.y, 60, 0.01f);
    ck_assert_float_eq(end.pose.position.x, 0);
    // It touches at a height of 0.075 / cos(0.6), with the rest of its metre still to go.
    ck_assert_float_eq_tol(end.pose.position.y, 0.4f + 2 * 0.0909f, 0.01f);
    sw_world_destroy(world);
}
END_TEST

void add_bullet_tests(Suite *suite)
{
    TCase *random = add_case(suite, "meetings");
    add_provider_test(random, bullet_meets_anything_head_on_with_the_right_velocity);
    add_provider_test(random, swing_gives_about_the_velocity_of_a_four_times_finer_step);
    TCase *bullets = add_case(suite, "bullets");
    add_provider_test(bullets, sleeping_bullet_is_struck_by_a_fast_paddle);
    add_provider_test(bullets, blow_passes_along_bullets_in_order_of_time);
    add_provider_test(bullets, cut_shot_leaves_along_the_line_of_centres);
    add_provider_test(bullets, pellet_does_not_carry_a_heavy_bullet_along);
    add_provider_test(bullets, bouncing_bullet_gains_no_height);
    add_provider_test(bullets, bullet_keeps_time_between_two_walls);
    add_provider_test(bullets, bullet_takes_friction_and_surface_speed_from_what_it_strikes);
    add_provider_test(bullets, bullet_follows_the_rules_for_combining_materials);
    add_provider_test(bullets, bullet_moves_a_locked_body_only_along_its_free_axis);
    add_provider_test(bullets, locked_bullet_rebounds_from_a_slope_along_its_line);
    add_provider_test(bullets, fast_wheel_throws_a_bullet_the_way_that_it_turns);
    add_provider_test(bullets, bullet_trips_a_trigger_that_it_bounces_back_out_of);
    add_provider_test(bullets, bullet_lands_on_a_rising_one_way_platform);
}
