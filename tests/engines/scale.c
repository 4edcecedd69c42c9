// Sizes at which an engine by itself turns quadratic. SWIVEL_TEST_SCALE multiplies them, for
// timing.
#include "engines.h"

#include <stdlib.h>

#define must(call)                                          \
    do {                                                    \
        if ((call) != SW_OK) {                              \
            ck_abort_msg("%s: %s", #call, sw_last_error()); \
        }                                                   \
    } while (0)

static int scaled(int count)
{
    const char *factor = getenv("SWIVEL_TEST_SCALE");
    return factor ? count * (int)strtol(factor, NULL, 10) : count;
}

static sw_body_id add_bare_body(sw_world *world, uint32_t type, float x, float y)
{
    sw_body_def def = sw_body_def_default();
    def.type = type;
    def.position = sw_v2(x, y);
    sw_body_id body;
    must(sw_body_create(world, &def, &body));
    return body;
}

static sw_shape_id add_brick(sw_world *world, sw_body_id body, float x)
{
    sw_shape_def def = sw_shape_def_default(sw_box(0.1f, 0.1f));
    def.geometry.offset = sw_v2(x, 0);
    sw_shape_id shape;
    must(sw_shape_create(world, body, &def, &shape));
    return shape;
}

static void add_and_remove_a_row_of_shapes(const char *engine, uint32_t type)
{
    int count = scaled(10000);
    sw_world *world = make_world(engine, -10);
    sw_body_id row = add_bare_body(world, type, 0, -0.05f);
    sw_body_def def = def_of(world, row);
    def.gravity_scale = 0;
    def.flags = SW_BODY_FIXED_ROTATION;
    def.mass = 1e6f;
    must(sw_body_set(world, row, &def));
    sw_shape_id *shapes = calloc((size_t)count, sizeof *shapes);
    for (int i = 0; i < count; i++) {
        shapes[i] = add_brick(world, row, 0.1f * (float)(i - count + 1));
    }
    // The ball is on the newest shape, which a static body keeps on a hidden one.
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 0, 0.02f, sw_circle(0.02f));
    ck_assert_int_eq(run_ticks(world, 3, SW_EVENT_COLLISION_ENTER), 1);

    for (int i = 0; i < count - 1; i++) {
        must(sw_shape_destroy(world, shapes[i]));
    }
    ck_assert_int_eq(run_ticks(world, 10, SW_EVENT_COLLISION_ENTER | SW_EVENT_COLLISION_EXIT), 0);
    must(sw_body_teleport(world, row, sw_v2(0, -1.05f), 0));
    run_ticks(world, 60, 0);
    ck_assert_float_eq_tol(state_of(world, ball).pose.position.y, -0.98f, 0.01f);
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
        ck_assert_float_eq_tol(state_of(world, crate).pose.position.y, 0.25f, 0.01f);
        must(sw_shape_destroy(world, first_shape(world, ground)));
        ck_assert_int_eq(run_ticks(world, 30, SW_EVENT_COLLISION_EXIT), 1);
        ck_assert_float_lt(state_of(world, crate).pose.position.y, -0.5f);
        sw_world_destroy(world);
    }
    free(points);
}
END_TEST

START_TEST(a_row_of_bodies_flush_on_a_floor_sleeps_wakes_and_goes_at_once)
{
    int count = scaled(2000);
    sw_world *world = make_world(engines[_i], -10);
    add_body(world, SW_BODY_STATIC, 0, -0.5f, sw_box(0.5f * (float)count, 1));
    sw_body_id *bodies = malloc((size_t)count * sizeof *bodies);
    for (int i = 0; i < count; i++) {
        float x = 0.2f * (float)i - 0.1f * (float)count;
        bodies[i] = add_bare_body(world, SW_BODY_DYNAMIC, x, 0.05f);
        add_brick(world, bodies[i], 0);
    }
    ck_assert_int_eq(run_ticks(world, 40, SW_EVENT_SLEEP), count);

    sw_settings settings = settings_of(world);
    settings.gravity.y = -9;
    must(sw_world_set_settings(world, &settings));
    ck_assert_int_eq(run_ticks(world, 2, SW_EVENT_WAKE), count);

    for (int i = 0; i < count; i++) {
        must(sw_body_destroy(world, bodies[i]));
    }
    ck_assert_int_eq(run_ticks(world, 2, SW_EVENT_COLLISION_EXIT), count);
    free(bodies);
    sw_world_destroy(world);
}
END_TEST

void add_scale_cases(Suite *suite)
{
    TCase *tcase = add_case(suite, "scale");
    add_engine_test(tcase, a_body_of_any_type_takes_and_loses_a_long_row_of_shapes);
    add_engine_test(tcase, a_long_chain_of_short_edges_holds_and_then_goes);
    add_engine_test(tcase, a_row_of_bodies_flush_on_a_floor_sleeps_wakes_and_goes_at_once);
}
