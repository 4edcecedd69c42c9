// Rules for combining friction and restitution, and rolling resistance.
#include "scene.h"

#define ROLLING (SW_CAP_ROLLING_RESISTANCE | SW_CAP_ROTATION | SW_CAP_CIRCLE)

// ---- Combining ----

// What each pair of rules makes of 0.4 and 0.9.
typedef struct mixture {
    uint32_t rule_a, rule_b;
    float value;
} mixture;

static const mixture mixtures[] = {
    {SW_COMBINE_AVERAGE, SW_COMBINE_DEFAULT, 0.65f},
    {SW_COMBINE_MIN, SW_COMBINE_DEFAULT, 0.4f},
    {SW_COMBINE_MULTIPLY, SW_COMBINE_DEFAULT, 0.36f},
    {SW_COMBINE_MAX, SW_COMBINE_DEFAULT, 0.9f},
    {SW_COMBINE_AVERAGE, SW_COMBINE_MIN, 0.4f},
    {SW_COMBINE_MIN, SW_COMBINE_MULTIPLY, 0.36f},
    {SW_COMBINE_MULTIPLY, SW_COMBINE_MAX, 0.9f},
    {SW_COMBINE_AVERAGE, SW_COMBINE_AVERAGE, 0.65f},
};

// Each mixture, and then each with its rules swapped.
static mixture mixture_at(size_t index)
{
    mixture found = mixtures[index % SWI_LENGTH(mixtures)];
    return index < SWI_LENGTH(mixtures) ? found
                                        : (mixture){found.rule_b, found.rule_a, found.value};
}

// From how much a sliding body slows in half a second.
static float measure_friction(scene *s, sw_body_id crate)
{
    run(s, 10);
    float before = velocity(s, crate).x;
    run(s, 30);
    return (before - velocity(s, crate).x) / (GRAVITY * 0.5f);
}

static void friction_follows_the_later_of_the_two_rules(scene *s)
{
    for (size_t i = 0; i < 2 * SWI_LENGTH(mixtures); i++) {
        mixture mix = mixture_at(i);
        start(s, GRAVITY);
        FLOOR(s, .friction = 0.4f, .friction_combine = mix.rule_a);
        sw_body_id crate = CRATE(s, .at = {0, 0.5f}, .velocity = {10, 0}, .friction = 0.9f,
                                 .friction_combine = mix.rule_b);
        expect_near(s, "the friction", measure_friction(s, crate), mix.value, 0.015f);
    }
}

static void restitution_follows_the_later_of_the_two_rules(scene *s)
{
    for (size_t i = 0; i < 2 * SWI_LENGTH(mixtures); i++) {
        mixture mix = mixture_at(i);
        start(s, 0);
        sw_body_id struck =
            CRATE(s, .at = {2, 0}, .restitution = 0.4f, .restitution_combine = mix.rule_a);
        sw_body_id striker =
            CRATE(s, .velocity = {4, 0}, .restitution = 0.9f, .restitution_combine = mix.rule_b);
        run(s, 30);
        float parting = velocity(s, struck).x - velocity(s, striker).x;
        expect_near(s, "the restitution", parting / 4, mix.value, 0.015f);
    }
}

static void each_rule_leaves_the_other_value_and_other_pairs_alone(scene *s)
{
    FLOOR(s, .friction = 0.9f, .restitution = 0.1f);
    sw_body_id crate = CRATE(s, .at = {0, 0.5f}, .velocity = {10, 0}, .friction = 0.1f,
                             .restitution_combine = SW_COMBINE_MAX);
    CRATE(s, .at = {-5, 0.5f}, .friction_combine = SW_COMBINE_MAX);
    expect_near(s, "the friction, sqrt(a·b)", measure_friction(s, crate), 0.3f, 0.015f);
    crate = CRATE(s, .at = {-10, 1}, .velocity = {0, -4}, .gravity_scale = 0, .restitution = 0.8f,
                  .friction_combine = SW_COMBINE_MIN);
    run(s, 30);
    expect_velocity(s, crate, 0, 3.2f, 0.06f);
}

static void rule_can_give_grip_on_ice_and_no_bounce_on_mud(scene *s)
{
    FLOOR(s, .friction = 0, .restitution_combine = SW_COMBINE_MIN);
    sw_body_id boot = CRATE(s, .at = {0, 0.5f}, .velocity = {15, 0}, .friction = 1.5f,
                            .friction_combine = SW_COMBINE_MAX);
    sw_body_id rubber = CRATE(s, .at = {-5, 1}, .restitution = 1);
    expect_near(s, "the friction", measure_friction(s, boot), 1.5f, 0.03f);
    expect_at(s, rubber, -5, 0.5f, 2 * CONTACT);
}

static void slow_impact_does_not_bounce_under_any_rule(scene *s)
{
    start(s, 0);
    FLOOR(s, .restitution = 1, .restitution_combine = SW_COMBINE_MAX);
    sw_body_id crate = CRATE(s, .at = {0, 0.7f}, .velocity = {0, -0.5f}, .restitution = 1);
    run(s, 40);
    expect_velocity(s, crate, 0, 0, 0.05f);
}

static void new_friction_or_rule_takes_effect_on_a_present_contact(scene *s)
{
    sw_body_id floor = FLOOR(s, .friction = 0.5f, .friction_combine = SW_COMBINE_MULTIPLY);
    sw_body_id crate = CRATE(s, .at = {-20, 0.5f}, .velocity = {15, 0}, .friction = 0.4f);
    expect_near(s, "the friction", measure_friction(s, crate), 0.2f, 0.015f);
    SET_SHAPE(s, floor, material.friction, 0.25f);
    expect_near(s, "with a new value", measure_friction(s, crate), 0.1f, 0.015f);
    SET_SHAPE(s, crate, friction_combine, SW_COMBINE_MAX);
    expect_near(s, "with a new rule", measure_friction(s, crate), 0.4f, 0.015f);
    expect_events(s, SW_EVENT_COLLISION_EXIT, ANY, ANY, 0);
}

// ---- Rolling. A disc has I = m·r²/2, so a torque of c·r·m·g slows its rolling by 2c·g/3. ----

static sw_body_id add_rolling_ball(scene *s, float radius, float speed, float resistance)
{
    return BALL(s, radius, .at = {0, radius}, .velocity = {speed, 0}, .spin = -speed / radius,
                .turns = true, .friction = 1, .rolling_resistance = resistance);
}

static void ball_slows_alike_whatever_its_size_and_the_step(scene *s)
{
    const struct {
        float radius, speed;
        int rate;
    } rolls[] = {{0.25f, 3, 60}, {2, -3, 60}, {0.1f, 3, 240}, {0.5f, -3, 30}};
    for (size_t i = 0; i < SWI_LENGTH(rolls); i++) {
        start(s, GRAVITY);
        FLOOR(s, .friction = 1);
        sw_body_id ball = add_rolling_ball(s, rolls[i].radius, rolls[i].speed, 0.15f);
        for (int step = 0; step < 2 * rolls[i].rate; step++) {
            step_by(s, 1 / (float)rolls[i].rate);
        }
        expect_velocity(s, ball, rolls[i].speed / 3, 0, 0.1f);
    }
}

static void pair_uses_the_larger_resistance(scene *s)
{
    const float pairs[][2] = {{0.15f, 0}, {0.15f, 0.1f}, {0.05f, 0.15f}, {0, 0}};
    for (size_t i = 0; i < SWI_LENGTH(pairs); i++) {
        start(s, GRAVITY);
        FLOOR(s, .friction = 1, .rolling_resistance = pairs[i][0]);
        sw_body_id ball = add_rolling_ball(s, 0.25f, 3, pairs[i][1]);
        run(s, 120);
        expect_velocity(s, ball, pairs[i][0] > 0 ? 1 : 3, 0, 0.1f);
    }
}

static void ball_stops_and_does_not_roll_back(scene *s)
{
    FLOOR(s, .friction = 1);
    sw_body_id ball = add_rolling_ball(s, 0.25f, 2, 0.15f);
    float furthest = run_tracking(s, ball, 240).max.x;
    expect_near(s, "the distance, 3v²/4cg", furthest, 2, 0.1f);
    expect_near(s, "where it stays", position(s, ball).x, furthest, 0.002f);
    if (s->capabilities & SW_CAP_SLEEP) {
        expect_awake(s, ball, false);
    }
}

// Gravity is tilted instead of the floor. Above the limit, a = 2g·(sin θ - c·cos θ)/3.
static void ball_holds_on_a_slope_whose_tangent_is_below_the_resistance(scene *s)
{
    const float tangents[] = {0.17f, 0.35f};
    for (size_t i = 0; i < SWI_LENGTH(tangents); i++) {
        sw_settings settings = metric(GRAVITY);
        settings.gravity.x = GRAVITY * tangents[i];
        settings.flags &= ~(uint32_t)SW_WORLD_SLEEP;
        start_with(s, settings);
        FLOOR(s, .friction = 1);
        sw_body_id ball = add_rolling_ball(s, 0.5f, 0, 0.2f);
        run(s, 180);
        if (tangents[i] < 0.2f) {
            expect_at(s, ball, 0, 0.5f, CONTACT);
        } else {
            expect_velocity(s, ball, 2 * GRAVITY * (tangents[i] - 0.2f), 0, 0.2f);
        }
    }
}

// Without friction only the spin changes, by c·R·N/I for the pair's radius R.
static sw_body_id add_slippery_ball(scene *s, float spin)
{
    return BALL(s, 0.5f, .at = {0, 0.5f}, .mass = 1, .spin = spin, .turns = true, .friction = 0,
                .rolling_resistance = 0.05f);
}

static void resistance_grows_with_the_load_and_needs_a_contact(scene *s)
{
    add_floor(s);
    sw_body_id ball = add_slippery_ball(s, 10);
    sw_body_id flying =
        BALL(s, 0.5f, .at = {5, 20}, .spin = 10, .turns = true, .rolling_resistance = 1);
    for (int step = 0; step < 60; step++) {
        MUST(sw_body_apply_force(s->world, ball, sw_v2(0, -2 * GRAVITY), NULL));
        run(s, 1);
    }
    expect_near(s, "the spin under thrice its weight", state(s, ball).angular_velocity, 4, 0.3f);
    expect_at(s, ball, 0, 0.5f, CONTACT);
    expect_near(s, "the spin in flight", state(s, flying).angular_velocity, 10, 0.001f);
}

static void pair_uses_the_larger_radius_and_the_relative_spin(scene *s)
{
    MOVER(s, .at = {0, -1.5f}, .shape = sw_circle(1.5f), .spin = 9, .turns = true);
    sw_body_id ball = add_slippery_ball(s, 0);
    run(s, 60);
    expect_near(s, "the spin", state(s, ball).angular_velocity, 6, 0.3f);
    run(s, 60);
    expect_near(s, "the spin once it matches", state(s, ball).angular_velocity, 9, 0.02f);
}

static void resistance_turns_both_bodies_and_keeps_angular_momentum(scene *s)
{
    start(s, 0);
    sw_body_id lower = add_slippery_ball(s, 4);
    sw_body_id upper = BALL(s, 0.5f, .at = {0, 1.5f}, .mass = 3, .turns = true);
    for (int step = 0; step < 120; step++) {
        MUST(sw_body_apply_force(s->world, lower, sw_v2(0, 20), NULL));
        MUST(sw_body_apply_force(s->world, upper, sw_v2(0, -20), NULL));
        run(s, 1);
    }
    expect_near(s, "the light one's spin", state(s, lower).angular_velocity, 1, 0.02f);
    expect_near(s, "the heavy one's spin", state(s, upper).angular_velocity, 1, 0.02f);
}

static void radius_of_a_ring_does_not_count(scene *s)
{
    WALL(s, .at = {0, 10}, .shape = sw_ring(10));
    sw_body_id ball = add_slippery_ball(s, 10);
    run(s, 60);
    expect_near(s, "the spin", state(s, ball).angular_velocity, 8, 0.1f);
}

static void sharp_box_has_no_radius_and_topples_freely(scene *s)
{
    FLOOR(s, .rolling_resistance = 1000);
    sw_body_id crate = CRATE(s, .at = {0, 0.7f}, .angle = 0.6f, .turns = true);
    run(s, 90);
    expect_near(s, "the angle", state(s, crate).angle, 0, 0.02f);
}

static const scene_case cases[] = {
    CASE(friction_follows_the_later_of_the_two_rules, SW_CAP_COMBINE_RULES),
    CASE(restitution_follows_the_later_of_the_two_rules, SW_CAP_COMBINE_RULES),
    CASE(each_rule_leaves_the_other_value_and_other_pairs_alone, SW_CAP_COMBINE_RULES),
    CASE(rule_can_give_grip_on_ice_and_no_bounce_on_mud, SW_CAP_COMBINE_RULES),
    CASE(slow_impact_does_not_bounce_under_any_rule, SW_CAP_COMBINE_RULES),
    CASE(new_friction_or_rule_takes_effect_on_a_present_contact, SW_CAP_COMBINE_RULES),
    CASE(ball_slows_alike_whatever_its_size_and_the_step, ROLLING),
    CASE(pair_uses_the_larger_resistance, ROLLING),
    CASE(ball_stops_and_does_not_roll_back, ROLLING),
    CASE(ball_holds_on_a_slope_whose_tangent_is_below_the_resistance, ROLLING),
    CASE(resistance_grows_with_the_load_and_needs_a_contact, ROLLING),
    CASE(pair_uses_the_larger_radius_and_the_relative_spin, ROLLING),
    CASE(resistance_turns_both_bodies_and_keeps_angular_momentum, ROLLING),
    CASE(radius_of_a_ring_does_not_count, ROLLING | SW_CAP_SURFACES),
    CASE(sharp_box_has_no_radius_and_topples_freely, SW_CAP_ROLLING_RESISTANCE | SW_CAP_ROTATION),
};

const topic material_topic = {"materials", cases, SWI_LENGTH(cases)};
