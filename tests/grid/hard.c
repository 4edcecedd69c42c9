// Scenes that are hard for a uniform grid: mixed sizes, far clusters and pile-ups.
#include "grid_tests.h"

enum {
    MOST_DISCS = 700
};

typedef struct disc {
    sw_vec2 at;
    float radius;
    bool fixed;
} disc;

typedef struct layout {
    const char *provider;
    float smallest, largest; ///< Radii.
    float spread;            ///< Of each of three clusters.
    float apart;             ///< Between the clusters.
} layout;

static const layout layouts[] = {
    {"grid", 0.2f, 0.3f, 3, 0},
    {"grid", 0.2f, 0.3f, 3, 1500},
    {"grid", 0.01f, 0.02f, 0.2f, 40},
    {"grid", 0.002f, 8, 30, 10},
    {"grid", 60, 90, 900, 0},
    {"grid:cell_size=0.01", 0.2f, 0.3f, 3, 5},
    {"grid:cell_size=0.55", 0.2f, 0.3f, 3, 50},
    {"grid:cell_size=100", 0.2f, 0.3f, 3, 5},
    {"grid:vector=0", 0.1f, 0.5f, 4, 300},
};

static double gap_between(const disc *a, const disc *b)
{
    return hypot((double)a->at.x - b->at.x, (double)a->at.y - b->at.y) - a->radius - b->radius;
}

START_TEST(touching_pairs_are_those_of_brute_force)
{
    static disc discs[MOST_DISCS];
    const layout *l = &layouts[_i % (int)(sizeof layouts / sizeof *layouts)];
    uint32_t seed = 1 + (uint32_t)_i;
    int count = (int)random_in(&seed, 50, MOST_DISCS);
    sw_world *world = make_world(l->provider, 0);
    for (int i = 0; i < count; i++) {
        disc *d = &discs[i];
        float size = random_in(&seed, 0, 1);
        d->radius = l->smallest * powf(l->largest / l->smallest, size * size);
        d->at.x = random_in(&seed, -l->spread, l->spread) + l->apart * (float)(i % 3 - 1);
        d->at.y = random_in(&seed, -l->spread, l->spread) + l->apart * (float)(i % 3 == 1);
        d->fixed = i % 5 == 0;
        add_body_with(world, d->fixed ? SW_BODY_STATIC : SW_BODY_DYNAMIC, d->at.x, d->at.y,
                      sw_circle(d->radius), .shape.material.friction = 0);
    }
    // So short a step that no pair across a gap takes an impulse.
    assert_ok(sw_world_step(world, 1e-6f));
    uint32_t surely = 0;
    uint32_t perhaps = 0;
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < i; k++) {
            double gap = discs[i].fixed && discs[k].fixed ? 1 : gap_between(&discs[i], &discs[k]);
            surely += gap < 0.005 - 1e-4;
            perhaps += gap < 0.005 + 1e-4;
        }
    }
    ck_assert_uint_gt(surely, 0);
    ck_assert_uint_ge(profile_of(world).contacts, surely);
    ck_assert_uint_le(profile_of(world).contacts, perhaps);
    sw_world_destroy(world);
}
END_TEST

START_TEST(bodies_piled_at_one_point_come_apart)
{
    enum {
        COUNT = 200
    };
    sw_world *world = make_world("grid", 0);
    sw_body_id bodies[COUNT];
    for (int i = 0; i < COUNT; i++) {
        bodies[i] =
            add_body(world, SW_BODY_DYNAMIC, 0, 0, _i ? sw_box(0.5f, 0.5f) : sw_circle(0.25f));
    }
    run_ticks(world, 1, 0);
    ck_assert_uint_eq(profile_of(world).contacts, COUNT * (COUNT - 1) / 2);
    ck_assert_int_eq(run_ticks(world, 90, SW_EVENT_OUT_OF_BOUNDS), 0);
    ck_assert_uint_lt(profile_of(world).contacts, COUNT * COUNT / 8);
    for (int i = 0; i < COUNT; i++) {
        sw_vec2 velocity = state_of(world, bodies[i]).velocity;
        ck_assert_float_lt(hypotf(velocity.x, velocity.y), 20);
    }
    sw_world_destroy(world);
}
END_TEST

// One body in more contacts than the solver's graph colouring has colours, and far larger than a
// cell.
START_TEST(huge_body_rests_on_tiny_ones)
{
    sw_world *world = make_world("grid", -10);
    add_floor(world, 200);
    for (int i = 0; i < 500; i++) {
        add_body(world, SW_BODY_DYNAMIC, 0.2f * (float)i - 49.9f, 0.05f, sw_box(0.1f, 0.1f));
    }
    sw_body_id slab =
        add_body_with(world, SW_BODY_DYNAMIC, 0, 1.1f, sw_box(100, 2), .body.mass = 50);
    run_ticks(world, 20, 0);
    ck_assert_float_lt(profile_of(world).cell_size, 1);
    ck_assert_uint_eq(contacts_of(world, slab), 500);
    ck_assert_float_eq_tol(position_of(world, slab).y, 1.1f, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(cell_size_stays_within_its_limits)
{
    const float radii[] = {0.001f, 500};
    sw_world *world = make_world("grid", 0);
    add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(radii[_i]));
    run_ticks(world, 1, 0);
    ck_assert_float_ge(profile_of(world).cell_size, 0.01f);
    ck_assert_float_le(profile_of(world).cell_size, 100);
    sw_world_destroy(world);
}
END_TEST

// In a row, which is the worst order for a tree, and then all destroyed at once.
START_TEST(hundred_thousand_static_shapes_come_and_go)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id ground = add_body(world, SW_BODY_STATIC, 0, -0.5f, sw_box(0.02f, 1));
    for (int i = 1; i < 100000; i++) {
        add_shape(world, ground, sw_box(0.02f, 1), .geometry.offset.x = 0.02f * (float)i);
    }
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 1234, 0.6f, sw_circle(0.5f));
    run_ticks(world, 20, 0);
    ck_assert_float_eq_tol(position_of(world, ball).y, 0.5f, 0.005f);
    assert_ok(sw_body_destroy(world, ground));
    run_ticks(world, 30, 0);
    ck_assert_float_lt(position_of(world, ball).y, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(sleeping_heap_is_destroyed_at_once_and_its_ids_reused)
{
    enum {
        COUNT = 3000
    };
    static sw_body_id bodies[COUNT];
    sw_world *world = make_world("grid", -10);
    add_body(world, SW_BODY_STATIC, 0, 0, sw_plane(sw_v2(0, 1)));
    int enters = 0;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < COUNT; i++) {
            bodies[i] =
                add_body(world, SW_BODY_DYNAMIC, 0.5f * (float)i - 750, 0.25f, sw_box(0.5f, 0.5f));
        }
        enters += run_ticks(world, 40, SW_EVENT_COLLISION_ENTER);
        ck_assert_uint_eq(profile_of(world).awake, 0);
        for (int i = 0; i < COUNT; i++) {
            sw_body_destroy(world, bodies[i]);
        }
    }
    ck_assert_int_eq(enters, 2 * (2 * COUNT - 1));
    ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_COLLISION_EXIT), 2 * COUNT - 1);
    sw_world_destroy(world);
}
END_TEST

START_TEST(extreme_masses_and_steps_stay_finite)
{
    const float steps[] = {1e-6f, 0.1f, TICK, 1e-6f, 1};
    sw_world *world = make_world("grid", -10);
    add_floor(world, 100);
    sw_body_id stack[6];
    for (int i = 0; i < 6; i++) {
        stack[i] =
            add_body_with(world, SW_BODY_DYNAMIC, 0.01f * (float)i, 0.5f + (float)i,
                          i % 3 ? sw_box(1, 1) : sw_circle(0.5f),
                          .body.mass = i % 2 ? 1e12f : 1e-6f, .shape.material.restitution = 0.5f);
    }
    add_joint(world, SW_JOINT_WELD, stack[4], stack[5]);
    for (int i = 0; i < 50; i++) {
        assert_ok(sw_world_step(world, steps[i % 5]));
        sw_span events = sw_world_events(world);
        for (uint32_t k = 0; k < events.count; k++) {
            ck_assert_uint_ne(SW_AT(sw_event, events, k)->kind, SW_EVENT_OUT_OF_BOUNDS);
        }
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(damped_speed_reaches_zero)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id body = add_body_with(
        world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.5f), .body.flags = SW_BODY_NEVER_SLEEP,
        .body.velocity = sw_v2(1, -1), .body.angular_velocity = 1, .body.linear_damping = 30,
        .body.angular_damping = 30, .shape.material.friction = 0);
    run_ticks(world, 60, 0);
    sw_body_state state = state_of(world, body);
    ck_assert(state.velocity.x == 0 && state.velocity.y == 0 && state.angular_velocity == 0);
    sw_world_destroy(world);
}
END_TEST

// A road along X that dips into a hollow, in edges of `edge` metres.
static void add_hollow_road(sw_world *world, float edge)
{
    enum {
        MOST = 1501
    };
    static sw_vec2 points[MOST];
    int count = 1 + (int)(300 / edge);
    for (int i = 0; i < count; i++) {
        float x = 290 - edge * (float)i;
        points[i] = sw_v2(x, 0.0005f * x * x);
    }
    add_body(world, SW_BODY_STATIC, 0, 0, sw_chain(points, (uint32_t)count));
}

// Its wheels move several times their radius in a step, and land at a glancing angle.
START_TEST(fast_car_lands_with_its_wheels_on)
{
    static const float edges[] = {0.2f, 1, 10};
    static const float speeds[] = {40, 60, 80};
    float speed = speeds[_i / 3];
    sw_world *world = make_world("grid", -10);
    add_hollow_road(world, edges[_i % 3]);
    sw_body_id car = add_body_with(world, SW_BODY_DYNAMIC, 0, 2, sw_box(3, 0.3f), .body.mass = 100,
                                   .body.velocity.x = speed);
    sw_joint_id axles[2];
    for (int i = 0; i < 2; i++) {
        sw_vec2 at = {i ? 1.2f : -1.2f, -0.7f};
        sw_body_id wheel =
            add_body_with(world, SW_BODY_DYNAMIC, at.x, 2 + at.y, sw_circle(0.3f), .body.mass = 25,
                          .body.velocity.x = speed, .body.angular_velocity = -speed / 0.3f);
        axles[i] = add_joint(world, SW_JOINT_WHEEL, car, wheel, .anchor_a = at, .axis.x = 0,
                             .axis.y = 1, .flags = SW_JOINT_SPRING, .hertz = 6);
    }
    for (int tick = 0; tick < 150; tick++) {
        run_ticks(world, 1, 0);
        for (int i = 0; i < 2; i++) {
            sw_joint_state axle = joint_state_of(world, axles[i]);
            ck_assert_float_lt(axle.error, 0.01f);
            ck_assert_float_gt(axle.anchor_b.y,
                               0.0005f * axle.anchor_b.x * axle.anchor_b.x + 0.25f);
        }
    }
    ck_assert_float_gt(sw_v2_length(state_of(world, car).velocity), 0.85f * speed);
    sw_world_destroy(world);
}
END_TEST

// Sliding out of one wall must not take it through the other.
START_TEST(fast_jointed_pair_stays_inside_a_wedge_of_thin_walls)
{
    float slope = 0.1f + 0.3f * (float)_i;
    sw_world *world = make_world("grid", 0);
    add_body(world, SW_BODY_STATIC, 0, 0, sw_segment(sw_v2(-20, 20 * slope), sw_v2(0, 0)));
    add_body(world, SW_BODY_STATIC, 0, 0, sw_segment(sw_v2(-20, -20 * slope), sw_v2(0, 0)));
    sw_body_id pair[2];
    for (int i = 0; i < 2; i++) {
        pair[i] = add_body_with(world, SW_BODY_DYNAMIC, -10 - (float)i, 0.5f,
                                i ? sw_box(0.2f, 0.2f) : sw_circle(0.1f), .body.velocity.x = 150);
    }
    add_joint(world, SW_JOINT_DISTANCE, pair[0], pair[1]);
    for (int tick = 0; tick < 30; tick++) {
        run_ticks(world, 1, 0);
        for (int i = 0; i < 2; i++) {
            sw_vec2 at = position_of(world, pair[i]);
            ck_assert(at.x < -20 || fabsf(at.y) < -slope * at.x);
        }
    }
    sw_world_destroy(world);
}
END_TEST

void add_hard_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "hard");
    tcase_add_loop_test(tcase, touching_pairs_are_those_of_brute_force, 0,
                        3 * (int)(sizeof layouts / sizeof *layouts));
    tcase_add_loop_test(tcase, bodies_piled_at_one_point_come_apart, 0, 2);
    tcase_add_test(tcase, huge_body_rests_on_tiny_ones);
    tcase_add_loop_test(tcase, cell_size_stays_within_its_limits, 0, 2);
    tcase_add_test(tcase, hundred_thousand_static_shapes_come_and_go);
    tcase_add_test(tcase, sleeping_heap_is_destroyed_at_once_and_its_ids_reused);
    tcase_add_test(tcase, extreme_masses_and_steps_stay_finite);
    tcase_add_test(tcase, damped_speed_reaches_zero);
    tcase_add_loop_test(tcase, fast_car_lands_with_its_wheels_on, 0, 9);
    tcase_add_loop_test(tcase, fast_jointed_pair_stays_inside_a_wedge_of_thin_walls, 0, 5);
}
