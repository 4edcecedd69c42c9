#define _POSIX_C_SOURCE 200809L

#include "forces.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    STEPS = 120
};

typedef struct path {
    sw_pose poses[STEPS];
    uint32_t count;
    sw_hit hit;
} path;

static path preview(const sw_world *world, sw_body_id body, sw_vec2 velocity, float dt)
{
    path out;
    must(sw_body_predict(world, body, velocity, dt, SW_BUFFER(out.poses, STEPS), &out.count,
                         &out.hit, sizeof out.hit));
    return out;
}

static void add_hazard(sw_world *world, sw_body_id bird, int which)
{
    const sw_gravity_source moon = {.position = {900, -900}, .strength = 2000, .radius = 300};
    switch (which) {
    case 0:
        change_body(world, bird, .linear_damping = 0.7f, .angular_damping = 1);
        break;
    case 1:
        must(sw_world_set_gravity_sources(world, SW_SPAN(&moon, 1)));
        break;
    case 2:
        add_zone(world, 0, 100, sw_plane(sw_v2(0, -1)), .density = 3, .drag = 2);
        add_zone(world, 400, -200, sw_circle(150), .drag = 1, .flow.y = -900);
        break;
    case 3:
        change_body(world, bird, .constant_force.x = -50, .constant_torque = 100);
        break;
    case 4:
        change_body(world, bird, .flags |= SW_BODY_LOCK_X);
        break;
    default:
        change_settings(world, .max_speed = 700);
    }
}

START_TEST(preview_matches_the_throw_and_changes_nothing)
{
    for (int round = 0; round < 12; round++) {
        float dt = round < 6 ? TICK : round == 8 ? 0.15f : 1.0f / 25;
        sw_world *world = make_default_world(100, .def.provider = providers[_i],
                                             .settings.flags &= ~(uint32_t)SW_WORLD_SLEEP);
        sw_body_id bird =
            add_body_with(world, round % 2 ? SW_BODY_KINEMATIC : SW_BODY_DYNAMIC, 0, 0,
                          WITH(sw_box(60, 30), .offset.x = 10), .body.angular_velocity = 2,
                          .body.flags = round % 2 ? 0 : SW_BODY_DISABLED);
        add_hazard(world, bird, round % 6);
        uint64_t checksum = sw_world_checksum(world);
        path seen = preview(world, bird, sw_v2(600, -700), dt);
        ck_assert_uint_eq(sw_world_checksum(world), checksum);
        ck_assert(seen.count == STEPS && !seen.hit.flags);
        change_body(world, bird, .type = SW_BODY_DYNAMIC, .flags &= ~(uint32_t)SW_BODY_DISABLED,
                    .velocity = sw_v2(600, -700));
        for (int i = 0; i < STEPS; i++) {
            must(sw_world_step(world, dt));
            sw_pose pose = state_of(world, bird).pose, wanted = seen.poses[i];
            float miss =
                hypotf(pose.position.x - wanted.position.x, pose.position.y - wanted.position.y);
            // A tenth of a millimetre, for the rounding of a zone's force.
            ck_assert_msg(miss < 0.01f && fabsf(pose.rotation.s - wanted.rotation.s) < 1e-3f,
                          "round %d is off by %g at step %d", round, (double)miss, i);
        }
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(preview_ends_at_the_first_thing_that_the_body_would_touch)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id floor = add_floor(world, 400);
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_circle(0.5f));
    add_trigger(world, SW_BODY_STATIC, 1, 1, sw_box(1, 9));
    add_body_with(world, SW_BODY_STATIC, 2, 1, sw_box(1, 9), .shape.filter.mask = 0);
    sw_body_id ledge = add_body_with(world, SW_BODY_STATIC, 0, 2, sw_box(40, 0.1f),
                                     .shape.flags = SW_SHAPE_ONE_WAY);
    sw_body_id pane = add_body(world, SW_BODY_STATIC, 30, 5, sw_box(0.02f, 10));
    run_ticks(world, 60, 0);

    path lob = preview(world, ball, sw_v2(4, 4), TICK);
    ck_assert(lob.hit.body.bits == floor.bits && lob.count >= 47 && lob.count <= 49);
    ck_assert_float_eq_tol(lob.poses[lob.count - 1].position.y, 0.5f, 0.006f);
    ck_assert_float_eq_tol(lob.hit.normal.y, 1, 1e-4f);
    path high = preview(world, ball, sw_v2(4, 8), TICK);
    ck_assert(high.hit.body.bits == ledge.bits && high.hit.normal.y > 0.99f);
    path shot = preview(world, ball, sw_v2(300, 2), TICK);
    ck_assert(shot.hit.body.bits == pane.bits && shot.count == 6);
    ck_assert_float_eq_tol(shot.hit.distance, 29.49f, 0.01f);
    ck_assert(!state_of(world, ball).awake);
    sw_world_destroy(world);
}
END_TEST

START_TEST(preview_follows_a_default_body_into_water)
{
    sw_world *world = make_world(providers[_i], -10);
    add_sea(world, .density = 2, .drag = 2);
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 0, 2, sw_circle(0.5f));
    path seen = preview(world, ball, sw_v2(4, 2), TICK);
    must(sw_body_set_velocity(world, ball, sw_v2(4, 2)));
    run_ticks(world, STEPS, 0);
    ck_assert_float_eq_tol(position_of(world, ball).y, seen.poses[STEPS - 1].position.y, 1e-4f);
    sw_world_destroy(world);
}
END_TEST

static void add_floor_of_parts(sw_world *world, int which)
{
    const float cells[] = {0.25f, 0.02f};
    if (which < 2) {
        int columns = (int)(20 / cells[which]);
        fill_cells(world, add_map(world, sw_v2(cells[which], cells[which]), ),
                   (sw_cell){-columns / 2, -3}, (uint32_t)columns, 3, 1);
    }
    for (int i = -20; which == 2 && i < 20; i++) {
        add_body(world, SW_BODY_STATIC, 0.5f * (float)i + 0.25f, -0.5f, sw_box(0.5f, 1));
    }
}

START_TEST(preview_leaves_and_meets_a_floor_of_parts_as_it_would_a_whole_one)
{
    const sw_geometry shapes[] = {sw_box(1, 1), sw_circle(0.5f), sw_rounded_box(0.8f, 0.8f, 0.1f)};
    uint32_t seed = 5;
    for (int round = 0; round < 18; round++) {
        sw_world *world = make_world(providers[_i], -10);
        add_floor_of_parts(world, round % 3);
        float x = round < 9 ? 0 : random_in(&seed, -1, 1);
        sw_body_id body = add_body_with(world, SW_BODY_DYNAMIC, x, 0.497f, shapes[round / 3 % 3],
                                        .body.flags = SW_BODY_FIXED_ROTATION);
        run_ticks(world, round % 2 * 30, 0);
        for (int throw = 0; throw < 8; throw ++) {
            sw_vec2 velocity = {random_in(&seed, -8, 8), random_in(&seed, 0.5f, 4)};
            path lob = preview(world, body, velocity, TICK);
            ck_assert_msg(
                fabsf((float)lob.count - velocity.y / 5 / TICK) < 2 && lob.hit.normal.y > 0.99f,
                "round %d: (%g, %g) ends after %u steps, at a normal of y %g", round,
                (double)velocity.x, (double)velocity.y, lob.count, (double)lob.hit.normal.y);
        }
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(preview_takes_no_serial_number_and_is_not_recorded)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.5f));
    ck_assert_int_eq(setenv("SWIVEL_RECORD", "no-such-folder/preview", 1), 0);
    preview(world, ball, sw_v2(1, 1), TICK);
    ck_assert_int_eq(unsetenv("SWIVEL_RECORD"), 0);
    sw_world *second = make_world("grid", -10), *third = make_world("grid", -10);
    uint64_t two = add_body(second, SW_BODY_STATIC, 0, 0, NO_SHAPE).bits;
    ck_assert_uint_eq(two - ball.bits, add_body(third, SW_BODY_STATIC, 0, 0, NO_SHAPE).bits - two);
    sw_world_destroy(world);
    sw_world_destroy(second);
    sw_world_destroy(third);
}
END_TEST

START_TEST(bad_previews_are_refused)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 0, 9, sw_circle(0.5f));
    sw_body_id ground = add_body(world, SW_BODY_STATIC, 0, 0, sw_plane(sw_v2(0, 1)));
    sw_pose pose;
    sw_buffer out = SW_BUFFER(&pose, 1);
    uint32_t count;
    assert_refused(sw_body_predict(world, ball, sw_v2(0, 0), 0, out, &count, NULL, 0),
                   SW_ERR_INVALID, "dt is 0");
    assert_refused(sw_body_predict(world, ball, sw_v2(NAN, 0), TICK, out, &count, NULL, 0),
                   SW_ERR_INVALID, "velocity");
    assert_refused(sw_body_predict(world, ground, sw_v2(0, 0), TICK, out, &count, NULL, 0),
                   SW_ERR_INVALID, "plane");
    sw_world_destroy(world);
}
END_TEST

void add_preview_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "previews");
    add_provider_test(tests, preview_matches_the_throw_and_changes_nothing);
    add_provider_test(tests, preview_ends_at_the_first_thing_that_the_body_would_touch);
    add_provider_test(tests, preview_follows_a_default_body_into_water);
    add_provider_test(tests, preview_leaves_and_meets_a_floor_of_parts_as_it_would_a_whole_one);
    tcase_add_test(tests, preview_takes_no_serial_number_and_is_not_recorded);
    tcase_add_test(tests, bad_previews_are_refused);
}
