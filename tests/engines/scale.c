// Sizes at which an engine by itself turns quadratic. SWIVEL_TEST_SCALE multiplies them, for
// timing.
#include "engines.h"

#include <stdlib.h>

static int scaled(int count)
{
    const char *factor = getenv("SWIVEL_TEST_SCALE");
    return factor ? count * (int)strtol(factor, NULL, 10) : count;
}

static void add_and_remove_a_row_of_shapes(const char *engine, uint32_t type)
{
    int count = scaled(10000);
    sw_world *world = make_world(engine, -10);
    sw_body_id row = add_body_with(world, type, 0, -0.05f, NO_SHAPE, .body.gravity_scale = 0,
                                   .body.flags = SW_BODY_FIXED_ROTATION, .body.mass = 1e6f);
    sw_shape_id *shapes = calloc((size_t)count, sizeof *shapes);
    for (int i = 0; i < count; i++) {
        shapes[i] = add_shape(world, row, sw_box(0.1f, 0.1f),
                              .geometry.offset.x = 0.1f * (float)(i - count + 1));
    }
    // The ball rests on the newest shape. A provider may spread a static body's many shapes over
    // hidden engine bodies, and the newest is then on one of those.
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 0, 0.02f, sw_circle(0.02f));
    ck_assert_int_eq(run_ticks(world, 3, SW_EVENT_COLLISION_ENTER), 1);

    for (int i = 0; i < count - 1; i++) {
        must(sw_shape_destroy(world, shapes[i]));
    }
    ck_assert_int_eq(run_ticks(world, 10, SW_EVENT_COLLISION_ENTER | SW_EVENT_COLLISION_EXIT), 0);
    must(sw_body_teleport(world, row, sw_v2(0, -1.05f), 0));
    run_ticks(world, 60, 0);
    ck_assert_float_eq_tol(position_of(world, ball).y, -0.98f, 0.01f);
    free(shapes);
    sw_world_destroy(world);
}

START_TEST(a_body_of_any_type_takes_and_loses_a_long_row_of_shapes)
{
    for (uint32_t type = SW_BODY_STATIC; type <= SW_BODY_DYNAMIC; type++) {
        add_and_remove_a_row_of_shapes(engines[_i], type);
    }
}
END_TEST

START_TEST(a_long_chain_of_short_edges_holds_and_then_goes)
{
    int count = scaled(10000);
    sw_vec2 *points = malloc((size_t)count * sizeof *points);
    for (int i = 0; i < count; i++) {
        points[i] = sw_v2(2 - 0.02f * (float)i, i % 2 ? 0.002f : 0);
    }
    for (uint32_t type = SW_BODY_STATIC; type <= SW_BODY_KINEMATIC; type++) {
        sw_world *world = make_world(engines[_i], -10);
        sw_body_id ground = add_body(world, type, 0, 0, sw_chain(points, (uint32_t)count));
        sw_body_id crate = add_body(world, SW_BODY_DYNAMIC, 0, 0.3f, sw_box(0.5f, 0.5f));
        run_ticks(world, 20, 0);
        ck_assert_float_eq_tol(position_of(world, crate).y, 0.25f, 0.01f);
        must(sw_shape_destroy(world, first_shape(world, ground)));
        ck_assert_int_eq(run_ticks(world, 30, SW_EVENT_COLLISION_EXIT), 1);
        ck_assert_float_lt(position_of(world, crate).y, -0.5f);
        sw_world_destroy(world);
    }
    free(points);
}
END_TEST

START_TEST(a_row_of_bodies_flush_on_a_floor_sleeps_wakes_and_goes_at_once)
{
    int count = scaled(2000);
    sw_world *world = make_world(engines[_i], -10);
    add_floor(world, 0.5f * (float)count);
    sw_body_id *bodies = malloc((size_t)count * sizeof *bodies);
    for (int i = 0; i < count; i++) {
        float x = 0.2f * (float)i - 0.1f * (float)count;
        bodies[i] = add_body(world, SW_BODY_DYNAMIC, x, 0.05f, sw_box(0.1f, 0.1f));
    }
    ck_assert_int_eq(run_ticks(world, 40, SW_EVENT_SLEEP), count);

    change_settings(world, .gravity.y = -9);
    ck_assert_int_eq(run_ticks(world, 2, SW_EVENT_WAKE), count);

    for (int i = 0; i < count; i++) {
        must(sw_body_destroy(world, bodies[i]));
    }
    ck_assert_int_eq(run_ticks(world, 2, SW_EVENT_COLLISION_EXIT), count);
    free(bodies);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_row_of_kinematics_starts_and_stops_at_once_under_its_sleepers)
{
    int count = scaled(500);
    sw_world *world = make_world(engines[_i], -10);
    sw_body_id *lifts = malloc((size_t)count * sizeof *lifts);
    sw_body_id crate = {0};
    for (int i = 0; i < count; i++) {
        lifts[i] = add_body(world, SW_BODY_KINEMATIC, (float)i, 0, sw_box(0.5f, 0.2f));
        crate = add_body(world, SW_BODY_DYNAMIC, (float)i, 0.2f, sw_box(0.2f, 0.2f));
    }
    for (int round = 1; round <= 2; round++) {
        ck_assert_int_eq(run_ticks(world, 60, SW_EVENT_SLEEP), count);
        for (int i = 0; i < count; i++) {
            must(sw_body_set_velocity(world, lifts[i], sw_v2(0, 0.5f)));
        }
        ck_assert_int_eq(run_ticks(world, 12, SW_EVENT_WAKE), count);
        ck_assert_float_eq_tol(position_of(world, crate).y, 0.2f + 0.1f * (float)round, 0.01f);
        for (int i = 0; i < count; i++) {
            must(sw_body_set_velocity(world, lifts[i], sw_v2(0, 0)));
        }
    }
    free(lifts);
    sw_world_destroy(world);
}
END_TEST

START_TEST(every_plate_of_a_long_belt_takes_a_new_speed_at_once)
{
    int count = scaled(100);
    sw_world *world = make_world(engines[_i], -10);
    sw_body_id belt = add_body(world, SW_BODY_KINEMATIC, 0, -0.5f, NO_SHAPE);
    sw_shape_id *plates = malloc((size_t)count * sizeof *plates);
    sw_body_id crate = {0};
    // The last plate is on a belt of its own, so that no earlier change reaches its contact.
    for (int i = 0; i < count; i++) {
        belt = i < count - 1 ? belt : add_body(world, SW_BODY_KINEMATIC, 0, -0.5f, NO_SHAPE);
        plates[i] = add_shape(world, belt, sw_box(2, 1), .geometry.offset.x = 3 * (float)i);
        crate = add_body(world, SW_BODY_DYNAMIC, 3 * (float)i, 0.1f, sw_box(0.2f, 0.2f));
    }
    run_ticks(world, 10, 0);
    for (int i = 0; i < count; i++) {
        change_shape(world, plates[i], .material.surface_speed = 1);
    }
    run_ticks(world, 30, 0);
    ck_assert_float_eq_tol(fabsf(state_of(world, crate).velocity.x), 1, 0.01f);
    free(plates);
    sw_world_destroy(world);
}
END_TEST

void add_scale_cases(Suite *suite)
{
    TCase *tcase = add_case(suite, "scale");
    add_engine_test(tcase, a_body_of_any_type_takes_and_loses_a_long_row_of_shapes);
    add_engine_test(tcase, a_long_chain_of_short_edges_holds_and_then_goes);
    add_engine_test(tcase, a_row_of_bodies_flush_on_a_floor_sleeps_wakes_and_goes_at_once);
    add_engine_test(tcase, a_row_of_kinematics_starts_and_stops_at_once_under_its_sleepers);
    add_engine_test(tcase, every_plate_of_a_long_belt_takes_a_new_speed_at_once);
}
