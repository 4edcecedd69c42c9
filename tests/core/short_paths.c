// The core has quicker ways for what is common, and shares some stages among threads. None of that
// may show in a result.
#include "builder.h"

#include <math.h>

// Handles differ between worlds by their tags alone.
static void assert_same_events(const sw_world *a, const sw_world *b)
{
    sw_span of_a = sw_world_events(a), of_b = sw_world_events(b);
    ck_assert_uint_eq(of_a.count, of_b.count);
    for (uint32_t i = 0; i < of_a.count; i++) {
        const sw_event *x = SW_AT(sw_event, of_a, i), *y = SW_AT(sw_event, of_b, i);
        if (x->kind != y->kind || SW_PORTABLE(x->shape_a) != SW_PORTABLE(y->shape_a) ||
            SW_PORTABLE(x->shape_b) != SW_PORTABLE(y->shape_b) || x->point.x != y->point.x ||
            x->point.y != y->point.y || x->speed != y->speed || x->impulse != y->impulse) {
            ck_abort_msg("event %u differs", i);
        }
    }
}

// Spinning boxes, hinged in twos, packed on a slope: enough pairs, joints and bodies near a static
// part for every shared stage to be cut up.
static sw_world *make_heap(uint32_t threads)
{
    sw_world *world = make_world_with("grid", -10, .def.threads = threads);
    add_body_with(world, SW_BODY_STATIC, 0, -0.8f, sw_box(400, 1), .body.angle = 0.3f);
    const sw_rot slope = {cosf(0.3f), sinf(0.3f)};
    uint32_t seed = 7;
    sw_body_id last = {0};
    for (int i = 0; i < 2400; i++) {
        int column = i % 200 - 100, row = i / 200;
        float along = 0.5f * (float)column + 0.25f * (float)(row % 2), up = 0.5f * (float)row;
        sw_body_id box =
            add_body_with(world, SW_BODY_DYNAMIC, slope.c * along - slope.s * up,
                          slope.s * along + slope.c * up, sw_box(0.5f, 0.5f), .body.angle = 0.3f,
                          .body.angular_velocity = random_in(&seed, -30, 30));
        if (i % 4 == 1) {
            add_joint(world, SW_JOINT_REVOLUTE, last, box, .anchor_a.x = 0.25f,
                      .anchor_b.x = -0.25f, .flags = SW_JOINT_LIMIT | SW_JOINT_MOTOR,
                      .lower = -0.05f, .upper = 0.05f, .motor_speed = 0.5f, .max_force = 1);
        }
        last = box;
    }
    return world;
}

START_TEST(a_tumbling_heap_gives_the_same_events_on_any_number_of_threads)
{
    sw_world *alone = make_heap(1), *shared = make_heap(3);
    int hits = 0;
    for (int step = 0; step < 20; step++) {
        hits += run_ticks(alone, 1, SW_EVENT_HIT);
        run_ticks(shared, 1, 0);
        assert_same_events(alone, shared);
    }
    ck_assert_int_gt(hits, 100);
    ck_assert_uint_eq(sw_world_checksum(alone), sw_world_checksum(shared));
    sw_world_destroy(alone);
    sw_world_destroy(shared);
}
END_TEST

static sw_geometry tumbler_of(uint32_t *seed)
{
    static const sw_vec2 heptagon[] = {{0.5f, 0},  {0.4f, 0.3f},   {0, 0.4f},    {-0.3f, 0.3f},
                                       {-0.4f, 0}, {-0.2f, -0.3f}, {0.3f, -0.3f}};
    static const sw_vec2 dart[] = {{0.6f, 0}, {-0.3f, 0.1f}, {-0.3f, -0.1f}};
    float length = random_in(seed, 0.3f, 1.1f);
    const sw_geometry shapes[] = {sw_box(length, 0.3f),
                                  WITH(sw_box(length, 0.2f), .offset.x = 0.3f),
                                  sw_capsule(sw_v2(-length / 2, 0), sw_v2(length / 2, 0), 0.1f),
                                  sw_polygon(heptagon, 7), sw_polygon(dart, 3)};
    return shapes[(int)random_in(seed, 0, 4.99f)];
}

// The validator works out each manifold that the test of corners spares, and aborts if it had a
// landing.
START_TEST(tumbling_shapes_lose_no_landing_near_the_origin_or_far_from_it)
{
    uint32_t seed = 11, hits = 0;
    for (int round = 0; round < 4; round++) {
        const float x = round % 2 ? 1500 : 0, dt = round < 2 ? 1 / 60.0f : 1 / 25.0f;
        const sw_vec2 bowl[] = {{6, 30}, {5, 1}, {2, 0.2f}, {0, 0}, {-3, 0.3f}, {-5, 1}, {-6, 30}};
        sw_world *world = make_world(providers[_i], -10);
        add_body(world, SW_BODY_STATIC, x, 0, sw_chain(bowl, 7));
        add_body_with(world, SW_BODY_KINEMATIC, x, 2.5f, sw_box(3.5f, 0.3f),
                      .body.angular_velocity = 4);
        for (int i = 0; i < 60; i++) {
            int row = i / 6, column = i % 6;
            add_body_with(world, SW_BODY_DYNAMIC, x - 3.5f + 1.4f * (float)column,
                          5 + 1.4f * (float)row, tumbler_of(&seed),
                          .body.angular_velocity = random_in(&seed, -15, 15));
        }
        for (int step = 0; step < 150; step++) {
            must(sw_world_step(world, dt));
            sw_span events = sw_world_events(world);
            for (uint32_t i = 0; i < events.count; i++) {
                hits += SW_AT(sw_event, events, i)->kind == SW_EVENT_HIT;
            }
        }
        sw_world_destroy(world);
    }
    ck_assert_uint_gt(hits, 500);
}
END_TEST

// The core looks for the plank's landing in one way among few pairs, and in another among many.
START_TEST(a_toppling_plank_hits_alike_among_few_pairs_and_many)
{
    sw_event hits[2] = {{0}};
    for (int crowded = 0; crowded < 2; crowded++) {
        sw_world *world = make_world(providers[_i], -10);
        add_floor(world, 800);
        add_body_with(world, SW_BODY_DYNAMIC, 0, sinf(0.6f) + 0.05f * cosf(0.6f), sw_box(2, 0.1f),
                      .body.angle = 0.6f);
        for (int i = 0; i < 200 * crowded; i++) {
            add_body(world, SW_BODY_DYNAMIC, 5 + 1.5f * (float)i, 0.5f, sw_box(1, 1));
        }
        for (int step = 0; step < 60 && !hits[crowded].kind; step++) {
            run_ticks(world, 1, 0);
            sw_span events = sw_world_events(world);
            for (uint32_t i = 0; i < events.count; i++) {
                if (SW_AT(sw_event, events, i)->kind == SW_EVENT_HIT) {
                    hits[crowded] = *SW_AT(sw_event, events, i);
                }
            }
        }
        sw_world_destroy(world);
    }
    ck_assert_float_gt(hits[0].speed, 2);
    // An engine may solve its contacts in another order.
    ck_assert_float_eq_tol(hits[1].speed, hits[0].speed, 0.01f);
    ck_assert_float_eq_tol(hits[1].point.x, hits[0].point.x, 0.01f);
}
END_TEST

// A portable handle always takes the general path.
START_TEST(steering_and_reading_a_body_are_the_same_by_either_kind_of_handle)
{
    const uint32_t flags[] = {0, SW_BODY_FIXED_ROTATION, SW_BODY_LOCK_X, SW_BODY_START_ASLEEP,
                              SW_BODY_DISABLED};
    // The world's maximum is 400.
    const float speeds[] = {0, 1e-40f, -3, 199, 201, 300, -1000, 1e7f, INFINITY, NAN, 0, 2};
    for (size_t kind = 0; kind < sizeof flags / sizeof *flags; kind++) {
        sw_world *worlds[2];
        sw_body_id bodies[2];
        for (int side = 0; side < 2; side++) {
            worlds[side] = make_world(providers[_i], 0);
            bodies[side] = add_body_with(worlds[side], SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1),
                                         .body.flags = flags[kind], .body.angle = 7,
                                         .body.angular_velocity = kind == 0 ? 1 : 0);
        }
        bodies[1].bits = SW_PORTABLE(bodies[1]);
        for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++) {
            sw_vec2 velocity = {speeds[i], -speeds[i]};
            ck_assert_int_eq(sw_body_set_velocity(worlds[0], bodies[0], velocity),
                             sw_body_set_velocity(worlds[1], bodies[1], velocity));
            for (int stepped = 0; stepped < 2; stepped++) {
                run_ticks(worlds[0], stepped, 0);
                run_ticks(worlds[1], stepped, 0);
                sw_body_state own = state_of(worlds[0], bodies[0]),
                              portable = state_of(worlds[1], bodies[1]);
                ck_assert_mem_eq(&own, &portable, sizeof own);
            }
        }
        sw_world_destroy(worlds[0]);
        sw_world_destroy(worlds[1]);
    }
}
END_TEST

START_TEST(a_steered_body_whose_rotation_is_freed_is_turned_by_a_blow)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body(world, SW_BODY_STATIC, 1.5f, 0.9f, sw_circle(0.2f));
    sw_body_id plank = add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_box(0.2f, 2),
                                     .body.flags = SW_BODY_FIXED_ROTATION);
    run_ticks(world, 1, 0);
    must(sw_body_set_velocity(world, plank, sw_v2(3, 0)));
    run_ticks(world, 1, 0);
    change_body(world, plank, .flags = 0);
    run_ticks(world, 30, 0);
    ck_assert_float_gt(state_of(world, plank).angular_velocity, 1);
    sw_world_destroy(world);
}
END_TEST

// Far from its limits a hinge is only measured roughly, which must hold at any angle.
START_TEST(a_strong_motor_stops_at_its_limit_wherever_that_is)
{
    uint32_t seed = 3;
    for (int trial = 0; trial < 24; trial++) {
        sw_world *world = make_world(providers[_i], 0);
        float limit = random_in(&seed, 0.3f, 3), way = trial % 2 ? 1 : -1;
        sw_body_id base = add_body_with(world, SW_BODY_STATIC, 0, 0, NO_SHAPE,
                                        .body.angle = random_in(&seed, -3, 3));
        sw_body_id arm = add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1),
                                       .body.angle = random_in(&seed, -3, 3));
        sw_joint_id hinge = add_joint(world, SW_JOINT_REVOLUTE, base, arm, .lower = -limit,
                                      .upper = limit, .flags = SW_JOINT_LIMIT | SW_JOINT_MOTOR,
                                      .motor_speed = 6 * way, .max_force = 1e6f);
        float furthest = 0;
        for (int step = 0; step < 50; step++) {
            run_ticks(world, 1, 0);
            furthest = fmaxf(furthest, way * joint_state_of(world, hinge).angle);
        }
        // A step at full speed would take it up to 0.1 past. A soft limit gives by a tenth of that.
        ck_assert_float_eq_tol(furthest, limit, 0.01f);
        sw_world_destroy(world);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("short paths");
    TCase *tcase = add_case(suite, "short paths");
    tcase_add_test(tcase, a_tumbling_heap_gives_the_same_events_on_any_number_of_threads);
    add_provider_test(tcase, tumbling_shapes_lose_no_landing_near_the_origin_or_far_from_it);
    add_provider_test(tcase, a_toppling_plank_hits_alike_among_few_pairs_and_many);
    add_provider_test(tcase, steering_and_reading_a_body_are_the_same_by_either_kind_of_handle);
    add_provider_test(tcase, a_steered_body_whose_rotation_is_freed_is_turned_by_a_blow);
    add_provider_test(tcase, a_strong_motor_stops_at_its_limit_wherever_that_is);
    return suite;
}
