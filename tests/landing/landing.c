// Fast bodies that meet static ground at an angle. A sweep must not hold a wheel back from its car,
// and yet must lose no impact.
#include "builder.h"

#include <math.h>

enum {
    PHASES = 8 // Each start meets the ground at another point of a step.
};

// A wheel of radius 0.5 m under a heavier body, on a stiff suspension.
static sw_joint_id add_sprung_wheel(sw_world *world, float x, float y, sw_vec2 velocity)
{
    sw_body_id car =
        add_body_with(world, SW_BODY_DYNAMIC, x, y + 2, sw_box(1, 1), .body.velocity = velocity,
                      .body.mass = 4, .body.flags = SW_BODY_FIXED_ROTATION);
    sw_body_id wheel =
        add_body_with(world, SW_BODY_DYNAMIC, x, y, sw_circle(0.5f), .body.velocity = velocity,
                      .body.angular_velocity = -2 * velocity.x, .body.mass = 1);
    return add_joint(world, SW_JOINT_WHEEL, car, wheel, .anchor_a.y = -2, .axis = sw_v2(0, 1),
                     .flags = SW_JOINT_SPRING, .hertz = 8, .damping_ratio = 1);
}

START_TEST(fast_wheel_lands_without_falling_behind_its_car)
{
    sw_vec2 road[120];
    for (int i = 0; i < 120; i++) {
        float x = 110 - (float)i;
        road[i] = sw_v2(x, 0.3f * sinf(x / 12));
    }
    for (int phase = 0; phase < 2 * PHASES; phase++) {
        sw_world *world = make_world(providers[_i], -10);
        add_body(world, SW_BODY_STATIC, 0, 0, sw_chain(road, 120));
        sw_vec2 velocity = {phase % 2 ? 40 : 70, -1 - 0.5f * (float)phase};
        sw_joint_id axle = add_sprung_wheel(world, 0, 1 + 0.13f * (float)phase, velocity);
        for (int step = 0; step < 75; step++) {
            run_ticks(world, 1, 0);
            // A step's travel is 67 cm or more.
            ck_assert_float_lt(joint_state_of(world, axle).error, 0.05f);
        }
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(fast_wheel_that_lands_by_a_wall_stays_in_the_corner)
{
    for (int phase = 0; phase < PHASES; phase++) {
        sw_world *world = make_world(providers[_i], 0);
        add_body(world, SW_BODY_STATIC, 0, -0.05f, sw_box(80, 0.1f));
        add_body(world, SW_BODY_STATIC, 3.55f, 0, sw_box(0.1f, 40));
        sw_joint_id axle = add_sprung_wheel(world, 0.17f * (float)phase - 1, 1.3f, sw_v2(90, -20));
        for (int step = 0; step < 10; step++) {
            run_ticks(world, 1, 0);
            sw_vec2 hub = joint_state_of(world, axle).anchor_b;
            ck_assert(hub.x < 3.5f && hub.y > 0);
        }
        sw_world_destroy(world);
    }
}
END_TEST

static bool step_hits(sw_world *world, sw_body_id body)
{
    run_ticks(world, 1, 0);
    sw_span events = sw_world_events(world);
    for (uint32_t i = 0; i < events.count; i++) {
        const sw_event *event = SW_AT(sw_event, events, i);
        if (event->kind == SW_EVENT_HIT &&
            (event->body_a.bits == body.bits || event->body_b.bits == body.bits)) {
            return true;
        }
    }
    return false;
}

START_TEST(fast_wheel_does_not_slide_over_a_kerb_without_a_hit)
{
    for (int phase = 0; phase < PHASES; phase++) {
        sw_world *world = make_world(providers[_i], -10);
        add_floor(world, 80);
        sw_body_id kerb = add_body(world, SW_BODY_STATIC, 5, 0.2f, sw_box(0.1f, 0.4f));
        add_sprung_wheel(world, 0.17f * (float)phase, 0.5f, sw_v2(80, 0));
        for (int step = 0; !step_hits(world, kerb); step++) {
            ck_assert_int_lt(step, 8);
        }
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(steep_shot_sticks_where_it_hits)
{
    for (int phase = 0; phase < PHASES; phase++) {
        sw_world *world = make_world(providers[_i], 0);
        add_body_with(world, SW_BODY_STATIC, 0, -0.5f, sw_box(80, 1), .shape.material.friction = 4);
        float height = 3 + 0.13f * (float)phase;
        sw_body_id shot =
            add_body_with(world, SW_BODY_DYNAMIC, -height, height + 0.1f, sw_box(0.2f, 0.2f),
                          .body.velocity = sw_v2(70, -70), .body.flags = SW_BODY_FIXED_ROTATION,
                          .shape.material.friction = 4);
        run_ticks(world, 10, 0);
        // Sliding for the rest of the step would take it up to 1.2 m further.
        ck_assert_float_eq_tol(position_of(world, shot).x, 0, 0.05f);
        sw_world_destroy(world);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("landing");
    TCase *tcase = add_case(suite, "landing");
    add_provider_test(tcase, fast_wheel_lands_without_falling_behind_its_car);
    add_provider_test(tcase, fast_wheel_that_lands_by_a_wall_stays_in_the_corner);
    add_provider_test(tcase, fast_wheel_does_not_slide_over_a_kerb_without_a_hit);
    add_provider_test(tcase, steep_shot_sticks_where_it_hits);
    return suite;
}
