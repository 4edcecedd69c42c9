// Bodies, characters and casts at the joins of separate static shapes.
#include "floors.h"

#include <math.h>
#include <stdlib.h>

// Unit boxes whose tops are at y = 0, with a join at each whole x.
static void add_boxes(sw_world *world, int from, int to)
{
    for (int x = from; x < to; x++) {
        add_body(world, SW_BODY_STATIC, (float)x + 0.5f, -0.5f, sw_box(1, 1));
    }
}

// It has no friction, and does not tip.
static sw_body_id add_puck(sw_world *world, float x, float y, sw_geometry geometry, float speed)
{
    return add_body_with(world, SW_BODY_DYNAMIC, x, y, geometry, .body.velocity.x = speed,
                         .body.flags = SW_BODY_FIXED_ROTATION, .shape.material.friction = 0);
}

static void assert_velocity(sw_world *world, sw_body_id body, float x)
{
    // A catch takes all of the speed, and a hop a tenth or more.
    ck_assert_float_eq_tol(state_of(world, body).velocity.x, x, 0.03f);
}

static const sw_vec2 spike[] = {{0, -0.5f}, {0.2f, 0.5f}, {-0.2f, 0.5f}};

// Each is 1 m high. The last is a thin post.
static sw_geometry unit_shape(int kind)
{
    const sw_geometry shapes[] = {sw_box(1, 1), sw_circle(0.5f),
                                  sw_capsule(sw_v2(0, -0.3f), sw_v2(0, 0.3f), 0.2f),
                                  sw_polygon(spike, 3), sw_box(0.1f, 1)};
    return shapes[kind];
}

enum {
    UNIT_SHAPES = 5
};

START_TEST(nothing_falls_into_a_join)
{
    for (int kind = 0; kind < UNIT_SHAPES; kind++) {
        for (int speed = 0; speed <= 40; speed += 8) {
            sw_world *world = make_world(providers[_i], -10);
            add_boxes(world, -4, 4);
            sw_body_id body = add_puck(world, 0, 0.7f, unit_shape(kind), 0);
            must(sw_body_set_velocity(world, body, sw_v2(0, (float)-speed)));
            run_ticks(world, 60, 0);
            // Box2D 2.4 rounds a spike's tip, so it stands lower on any floor.
            ck_assert_float_gt(position_of(world, body).y, 0.5f - 3 * CONTACT);
            sw_world_destroy(world);
        }
    }
}
END_TEST

START_TEST(ball_bounces_straight_up_from_beside_a_join)
{
    for (int i = 0; i < 8; i++) {
        sw_world *world = make_world(providers[_i], -10);
        add_boxes(world, -2, 2);
        sw_body_id ball = add_body_with(world, SW_BODY_DYNAMIC, 0.006f * (float)i, 1.5f,
                                        sw_circle(0.2f), .shape.material.restitution = 0.8f);
        run_ticks(world, 120, 0);
        assert_velocity(world, ball, 0);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(body_that_starts_in_a_join_comes_out_on_top)
{
    for (int kind = 0; kind < UNIT_SHAPES; kind++) {
        for (int i = 0; i < 12; i++) {
            sw_world *world = make_world(providers[_i], -10);
            add_boxes(world, -4, 4);
            sw_vec2 start = {0.07f * (float)(i % 3), 0.45f - 0.07f * (float)i};
            sw_body_id body = add_puck(world, start.x, i % 2 ? start.y : 9, unit_shape(kind), 0);
            if (i % 2 == 0) {
                run_ticks(world, 1, 0);
                must(sw_body_teleport(world, body, start, 0));
            }
            run_ticks(world, 90, 0);
            ck_assert_msg(position_of(world, body).y > 0.5f - 3 * CONTACT, "shape %d from (%g, %g)",
                          kind, (double)start.x, (double)start.y);
            sw_world_destroy(world);
        }
    }
}
END_TEST

START_TEST(body_that_starts_in_a_corner_stays_on_its_side_of_the_wall)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body(world, SW_BODY_STATIC, 5, -0.5f, sw_box(10, 1));
    add_body(world, SW_BODY_STATIC, -0.1f, 4, sw_box(0.2f, 10));
    static const sw_vec2 dart[] = {{-0.03f, -0.02f}, {0.4f, 0.2f}, {0.2f, 0.4f}};
    sw_body_id body = add_puck(world, 0, 0, sw_polygon(dart, 3), 0);
    run_ticks(world, 30, 0);
    ck_assert_float_eq_tol(position_of(world, body).x, 0.03f, 2 * CONTACT);
    ck_assert_float_eq_tol(position_of(world, body).y, 0.02f, 2 * CONTACT);
    sw_world_destroy(world);
}
END_TEST

START_TEST(crate_under_a_heavy_load_is_pushed_over_joins)
{
    sw_world *world = make_world(providers[_i], -10);
    add_boxes(world, -1, 6);
    sw_body_id crate = add_puck(world, 0, 0.25f, sw_box(0.8f, 0.5f), 0);
    add_body_with(world, SW_BODY_DYNAMIC, 2, 0.75f, sw_box(8, 0.5f), .body.mass = 4,
                  .body.flags = SW_BODY_FIXED_ROTATION, .shape.material.friction = 0);
    for (int tick = 0; tick < 120; tick++) {
        must(sw_body_apply_acceleration(world, crate, sw_v2(2, 0), NULL));
        run_ticks(world, 1, 0);
    }
    assert_velocity(world, crate, 4);
    sw_world_destroy(world);
}
END_TEST

START_TEST(crate_slides_from_a_plane_and_a_one_way_platform_onto_boxes)
{
    for (int one_way = 0; one_way < 2; one_way++) {
        sw_world *world = make_world(providers[_i], -10);
        add_body_with(world, SW_BODY_STATIC, -2, one_way ? -0.1f : 0,
                      one_way ? sw_box(4, 0.2f) : sw_plane(sw_v2(0, 1)),
                      .shape.flags = one_way ? SW_SHAPE_ONE_WAY : 0);
        add_boxes(world, 0, 4);
        sw_body_id crate = add_puck(world, -2, 0.5f, sw_box(1, 1), 4);
        run_ticks(world, 60, 0);
        assert_velocity(world, crate, 4);
        sw_world_destroy(world);
    }
}
END_TEST

// ---- Neighbours that change ----

enum {
    DESTROYED,
    DISABLED,
    MOVED,
    REFILTERED,
    IGNORED,
    MADE_A_TRIGGER,
    MADE_ONE_WAY,
    CHANGES
};

static void take_away(sw_world *world, sw_body_id block, sw_body_id crate, int change)
{
    switch (change) {
    case DESTROYED:
        must(sw_body_destroy(world, block));
        break;
    case DISABLED:
        change_body(world, block, .flags |= SW_BODY_DISABLED);
        break;
    case MOVED:
        must(sw_body_teleport(world, block, sw_v2(-2, -9), 0));
        break;
    case REFILTERED:
        change_shape(world, first_shape(world, block), .filter.mask = 0);
        break;
    case IGNORED:
        must(sw_body_set_ignored(world, block, crate, SW_IGNORE_ALWAYS));
        break;
    default:
        change_shape(world, first_shape(world, block),
                     .flags = change == MADE_ONE_WAY ? SW_SHAPE_ONE_WAY : SW_SHAPE_TRIGGER);
    }
}

// The crate floats 8 cm below the tops, so it stops at the next box unless the block hides that.
START_TEST(neighbor_that_does_not_stop_a_body_hides_nothing_from_it)
{
    for (int change = 0; change < CHANGES; change++) {
        sw_world *world = make_world(providers[_i], 0);
        sw_body_id block = add_body(world, SW_BODY_STATIC, -2, -0.5f, sw_box(4, 1));
        add_boxes(world, 0, 3);
        sw_body_id crate = add_puck(world, -0.6f, 0.499f, sw_box(1, 1), 3);
        run_ticks(world, 10, 0);
        assert_velocity(world, crate, 3);

        take_away(world, block, crate, change);
        must(sw_body_teleport(world, crate, sw_v2(-2, 0.42f), 0));
        run_ticks(world, 60, 0);
        ck_assert_float_eq_tol(position_of(world, crate).x, -0.5f, CONTACT);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(neighbor_that_comes_later_hides_a_side)
{
    for (int change = DESTROYED; change <= MOVED; change++) {
        sw_world *world = make_world(providers[_i], -10);
        add_boxes(world, 0, 4);
        sw_body_id block = add_body(world, SW_BODY_STATIC, -2, -0.5f, sw_box(4, 1));
        sw_body_id crate = add_puck(world, 0.4f, 0.5f, sw_box(1, 1), 3);
        take_away(world, block, crate, change);
        run_ticks(world, 30, 0);

        if (change == DESTROYED) {
            add_body(world, SW_BODY_STATIC, -2, -0.5f, sw_box(4, 1));
        } else {
            change_body(world, block, .flags = 0);
            must(sw_body_teleport(world, block, sw_v2(-2, -0.5f), 0));
        }
        must(sw_body_teleport(world, crate, sw_v2(-2, 0.499f), 0));
        run_ticks(world, 60, 0);
        assert_velocity(world, crate, 3);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(restored_world_crosses_joins_as_the_first_did)
{
    uint64_t checksums[2];
    for (int restores = 0; restores < 2; restores++) {
        sw_world *world = make_world_with("grid", -10, .def.threads = restores ? 3 : 1);
        add_boxes(world, -1, 70);
        for (int i = 0; i < 60; i++) {
            add_puck(world, 1.07f * (float)i, 0.25f, i % 2 ? sw_circle(0.25f) : sw_box(0.5f, 0.5f),
                     3);
        }
        for (int tick = 0; tick < 40; tick++) {
            if (restores) {
                blob snapshot = take_snapshot(world);
                must(sw_world_restore(world, snapshot.data, snapshot.size));
                free(snapshot.data);
            }
            run_ticks(world, 1, 0);
        }
        checksums[restores] = sw_world_checksum(world);
        sw_world_destroy(world);
    }
    ck_assert_uint_eq(checksums[0], checksums[1]);
}
END_TEST

// ---- Slopes ----

enum {
    HILL_POINTS = 25
};

// From right to left, as a chain must run with Y up.
static void add_hills(sw_world *world, bool as_chain)
{
    sw_vec2 top[HILL_POINTS];
    for (int i = 0; i < HILL_POINTS; i++) {
        float x = (float)(HILL_POINTS - 3 - i);
        top[i] = sw_v2(x, x < 1 ? 0 : 0.3f * (1 - cosf(0.5f * (x - 1))));
    }
    if (as_chain) {
        add_body(world, SW_BODY_STATIC, 0, 0, sw_chain(top, HILL_POINTS));
    }
    for (int i = 1; !as_chain && i < HILL_POINTS; i++) {
        const sw_vec2 column[] = {top[i - 1], top[i], {top[i].x, -2}, {top[i - 1].x, -2}};
        add_body(world, SW_BODY_STATIC, 0, 0, sw_polygon(column, 4));
    }
}

START_TEST(hills_of_separate_polygons_are_as_smooth_as_a_chain)
{
    for (int kind = 0; kind < 3; kind++) {
        float ends[2];
        for (int as_chain = 0; as_chain < 2; as_chain++) {
            sw_world *world = make_world(providers[_i], -10);
            add_hills(world, as_chain);
            sw_body_id body = add_puck(world, 0, 0.5f, unit_shape(kind), 6);
            run_ticks(world, 120, 0);
            ends[as_chain] = position_of(world, body).x;
            sw_world_destroy(world);
        }
        // A hundredth of the way.
        ck_assert_float_eq_tol(ends[0], ends[1], 0.1f);
    }
}
END_TEST

// One box, and in it a ramp that comes up to its top at x = 0.
static sw_world *make_buried_ramp(const char *provider, float gravity, float slope)
{
    sw_world *world = make_world(provider, gravity);
    add_floor(world, 60);
    const sw_vec2 ramp[] = {{0, 0}, {-4, -4 * slope}, {-4, -2}, {0, -2}};
    add_body(world, SW_BODY_STATIC, 0, 0, sw_polygon(ramp, 4));
    return world;
}

START_TEST(ramp_that_is_buried_in_a_floor_launches_nothing)
{
    for (int kind = 0; kind < 3; kind++) {
        for (int i = 0; i < 16; i++) {
            sw_world *world = make_buried_ramp(providers[_i], -10, i % 2 ? 0.1f : 0.05f);
            sw_body_id body = add_puck(world, -2 - 0.043f * (float)i, 0.5f, unit_shape(kind), 20);
            for (int tick = 0; tick < 20; tick++) {
                must(sw_world_step(world, TICK));
                ck_assert_float_lt(position_of(world, body).y, 0.5f + CONTACT);
            }
            sw_world_destroy(world);
        }
    }
}
END_TEST

START_TEST(sunk_cast_misses_a_ramp_that_is_buried_in_a_floor)
{
    sw_world *world = make_buried_ramp("grid", 0, 0.1f);
    sw_geometry ball = sw_circle(0.5f);
    sw_hit hit;
    assert_ok(sw_query_cast(world, &ball, sw_ray_make(sw_v2(-3, 0.495f), sw_v2(1, 0), 9), NULL,
                            &hit, sizeof hit));
    ck_assert_uint_eq(hit.flags, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(sunk_cast_meets_a_ramp_with_the_ramps_normal)
{
    sw_world *world = make_world("grid", 0);
    add_boxes(world, -4, 0);
    static const sw_vec2 ramp[] = {{0, 0}, {0, -1}, {4, -1}, {4, 3}};
    add_body(world, SW_BODY_STATIC, 0, 0, sw_polygon(ramp, 4));
    sw_geometry crate = sw_box(1, 1);
    sw_hit hit;
    assert_ok(sw_query_cast(world, &crate, sw_ray_make(sw_v2(-3.2f, 0.497f), sw_v2(1, 0), 9), NULL,
                            &hit, sizeof hit));
    ck_assert_float_eq_tol(hit.distance, 2.7f, 1e-4f);
    ck_assert_float_eq_tol(hit.normal.x, -0.6f, 1e-4f);
    ck_assert_float_eq_tol(hit.normal.y, 0.8f, 1e-4f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(cast_meets_a_side_whose_neighbor_it_filters_out)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id block = add_body(world, SW_BODY_STATIC, -2, -0.5f, sw_box(4, 1));
    add_boxes(world, 0, 2);
    sw_geometry crate = sw_box(1, 1);
    sw_ray path = sw_ray_make(sw_v2(-3, 0.497f), sw_v2(1, 0), 9);
    sw_query_filter filter = sw_query_filter_default();
    sw_hit hit;
    assert_ok(sw_query_cast(world, &crate, path, &filter, &hit, sizeof hit));
    ck_assert_uint_eq(hit.flags, 0);
    filter.ignore = SW_SPAN(&block, 1);
    assert_ok(sw_query_cast(world, &crate, path, &filter, &hit, sizeof hit));
    ck_assert_float_eq_tol(hit.distance, 2.5f, 1e-4f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(spike_that_is_cast_or_moved_into_a_join_stops_on_it)
{
    for (int i = -3; i <= 3; i++) {
        sw_world *world = make_world("grid", 0);
        add_boxes(world, -2, 2);
        sw_geometry shape = sw_polygon(spike, 3);
        sw_vec2 way = {0.25f * (float)i, -1}, start = {-way.x, 1.5f};
        sw_hit hit;
        assert_ok(sw_query_cast(world, &shape, sw_ray_make(start, way, 9), NULL, &hit, sizeof hit));
        ck_assert_float_eq_tol(hit.distance, hypotf(way.x, way.y), 1e-4f);

        sw_body_id body = add_body(world, SW_BODY_KINEMATIC, start.x, start.y, shape);
        make_character(world, body, .up = sw_v2(0, 1));
        assert_ok(sw_character_move(world, body, sw_v2(2 * way.x, -2), NULL, 0));
        // Its skin takes 2 cm off so sharp a tip.
        ck_assert_float_gt(position_of(world, body).y, 0.5f - 3 * CONTACT);
        sw_world_destroy(world);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("seams");
    TCase *tcase = add_case(suite, "joins");
    add_provider_test(tcase, nothing_falls_into_a_join);
    add_provider_test(tcase, ball_bounces_straight_up_from_beside_a_join);
    add_provider_test(tcase, body_that_starts_in_a_join_comes_out_on_top);
    add_provider_test(tcase, body_that_starts_in_a_corner_stays_on_its_side_of_the_wall);
    add_provider_test(tcase, crate_under_a_heavy_load_is_pushed_over_joins);
    add_provider_test(tcase, crate_slides_from_a_plane_and_a_one_way_platform_onto_boxes);
    add_provider_test(tcase, neighbor_that_does_not_stop_a_body_hides_nothing_from_it);
    add_provider_test(tcase, neighbor_that_comes_later_hides_a_side);
    add_provider_test(tcase, hills_of_separate_polygons_are_as_smooth_as_a_chain);
    add_provider_test(tcase, ramp_that_is_buried_in_a_floor_launches_nothing);
    tcase_add_test(tcase, sunk_cast_misses_a_ramp_that_is_buried_in_a_floor);
    tcase_add_test(tcase, restored_world_crosses_joins_as_the_first_did);
    tcase_add_test(tcase, sunk_cast_meets_a_ramp_with_the_ramps_normal);
    tcase_add_test(tcase, cast_meets_a_side_whose_neighbor_it_filters_out);
    tcase_add_test(tcase, spike_that_is_cast_or_moved_into_a_join_stops_on_it);
    add_random_floors(suite);
    return suite;
}
