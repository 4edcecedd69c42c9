// What each query means, and its hard inputs.
#include "builder.h"

#include <math.h>

void add_list_tests(Suite *suite);
void add_random_tests(Suite *suite);

static const sw_vec2 cup[] = {{-2, -1}, {2, -1}, {2, 1}, {1, 1}, {1, 0}, {-1, 0}, {-1, 1}, {-2, 1}};

static sw_hit ray(const sw_world *world, float x, float y, float dx, float dy, float distance)
{
    sw_hit hit;
    sw_ray line = sw_ray_make(sw_v2(x, y), sw_v2(dx, dy), distance);
    assert_ok(sw_query_ray(world, line, NULL, &hit, sizeof hit));
    return hit;
}

static uint32_t count_at(const sw_world *world, float x, float y)
{
    uint32_t count;
    assert_ok(sw_query_point(world, sw_v2(x, y), NULL, (sw_buffer){0}, &count));
    return count;
}

static uint32_t count_in(const sw_world *world, sw_geometry geometry, float x, float y)
{
    uint32_t count;
    assert_ok(sw_query_overlap(world, &geometry, sw_v2(x, y), NULL, (sw_buffer){0}, &count));
    return count;
}

// A solid block of 1 m cells, with its lower left corner at the origin.
static sw_body_id add_solid_map(sw_world *world, uint32_t columns, uint32_t rows)
{
    sw_body_id map = add_map(world, sw_v2(1, 1));
    fill_cells(world, map, (sw_cell){0, 0}, columns, rows, 1);
    return map;
}

START_TEST(a_hit_names_the_body_and_where_it_is)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 5, 0, sw_circle(1));
    sw_hit hit = ray(world, 0, 0.6f, 3, 0, 20);
    ck_assert(hit.flags == SW_HIT_FOUND && hit.body.bits == ball.bits);
    ck_assert(hit.shape.bits == first_shape(world, ball).bits);
    ck_assert_float_eq_tol(hit.distance, 4.2f, 1e-6f);
    ck_assert_float_eq_tol(hit.point.x, 4.2f, 1e-6f);
    ck_assert_float_eq_tol(hit.normal.x, -0.8f, 1e-6f);
    ck_assert(!ray(world, 0, 0.6f, 1, 0, 4.19f).flags);

    run_ticks(world, 60, 0);
    ck_assert(!ray(world, 0, 0.6f, 1, 0, 20).flags);
    float top = position_of(world, ball).y + 1;
    ck_assert_float_eq_tol(ray(world, 5, 0, 0, -1, 20).point.y, top, 1e-5f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_ray_can_ignore_the_body_in_the_hit_that_it_fills)
{
    sw_world *world = make_world("grid", 0);
    add_body(world, SW_BODY_STATIC, 2, 0, sw_circle(1));
    sw_body_id second = add_body(world, SW_BODY_STATIC, 5, 0, sw_circle(1));
    sw_hit hit = ray(world, 0, 0, 1, 0, 20);
    sw_query_filter filter = sw_query_filter_default();
    filter.ignore = SW_SPAN(&hit.body, 1);
    sw_ray line = sw_ray_make(sw_v2(0, 0), sw_v2(1, 0), 20);
    assert_ok(sw_query_ray(world, line, &filter, &hit, sizeof hit));
    ck_assert(hit.body.bits == second.bits);
    sw_world_destroy(world);
}
END_TEST

// sw_query_ray() has a fast path for a circle centred on its body's origin. It must agree with the
// general path, which sw_query_ray_all() takes.
START_TEST(the_nearest_circle_is_the_first_of_all)
{
    sw_world *world = make_world("grid", -10);
    uint32_t seed = 5;
    for (int i = 0; i < 600; i++) {
        // Some lie exactly on others, so that there are ties.
        int column = i % 20, row = i % 500 / 20;
        add_body_with(world, i % 3 ? SW_BODY_STATIC : SW_BODY_DYNAMIC, (float)column, (float)row,
                      sw_circle(0.3f), .shape.geometry.offset.x = i % 7 ? 0 : 0.1f);
    }
    int hits = 0;
    for (int round = 0; round < 10000; round++) {
        if (round % 500 == 499) {
            run_ticks(world, 1, 0);
        }
        sw_ray line = {.distance = round % 2 ? 3 : INFINITY};
        line.origin.x = random_in(&seed, -2, 22);
        line.origin.y = random_in(&seed, -2, 27);
        line.direction.x = round % 5 ? random_in(&seed, -1, 1) : -0.0f;
        line.direction.y = random_in(&seed, -1, 1);
        sw_hit hit, first = {0};
        uint32_t count;
        if (sw_query_ray(world, line, NULL, &hit, sizeof hit) != SW_OK ||
            sw_query_ray_all(world, line, NULL, SW_BUFFER(&first, 1), &count) != SW_OK ||
            hit.shape.bits != first.shape.bits || hit.distance != first.distance ||
            hit.normal.x != first.normal.x || hit.point.y != first.point.y) {
            ck_abort_msg("they differ in round %d", round);
        }
        hits += count > 0;
    }
    ck_assert_int_gt(hits, 5000);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_ray_skips_all_of_the_shape_that_it_starts_in)
{
    sw_world *world = make_world("grid", 0);
    add_body(world, SW_BODY_STATIC, 0, 0, sw_polygon(cup, 8));
    add_body(world, SW_BODY_STATIC, 0, 0, sw_ring(10));
    // The lattice puts many origins exactly on the cuts between its pieces.
    for (int i = 0; i < 15 * 3; i++) {
        sw_vec2 from = {-1.75f + 0.25f * (float)(i % 15), -0.75f + 0.25f * floorf((float)i / 15)};
        ck_assert_uint_eq(count_at(world, from.x, from.y), 1);
        ck_assert_float_gt(ray(world, from.x, from.y, 1, 0.3f, 50).distance, 7);
        ck_assert_float_gt(ray(world, from.x, from.y, -1, 1, 50).distance, 7);
    }
    // A ray that starts on the cup's surface does not start inside it, and so hits it.
    ck_assert_float_eq(ray(world, -1, 0.5f, 1, 0, 50).distance, 2);
    sw_hit inward = ray(world, -1, 0.5f, -1, 0, 50);
    ck_assert(inward.flags && inward.distance == 0 && inward.normal.x == 1);
    sw_world_destroy(world);
}
END_TEST

START_TEST(shapes_that_only_touch_do_not_overlap)
{
    sw_world *world = make_world("grid", 0);
    add_body(world, SW_BODY_STATIC, 0.1f, 0, sw_box(0.6f, 2));
    ck_assert_uint_eq(count_in(world, sw_box(0.6f, 1), 0.7f, 0), 0);
    ck_assert_uint_eq(count_in(world, sw_circle(0.3f), 0.7f, 0), 0);
    ck_assert_uint_eq(count_in(world, sw_circle(0.3f), 0.699f, 0), 1);
    ck_assert_uint_eq(count_at(world, 0.4f, 0), 0);
    ck_assert_uint_eq(count_at(world, 0.399f, 0), 1);
    // The box sits in the cup's hollow.
    ck_assert_uint_eq(count_in(world, sw_polygon(cup, 8), 0, -1), 0);
    ck_assert_uint_eq(count_in(world, sw_polygon(cup, 8), 0, -0.9f), 1);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_filter_picks_layers_triggers_and_bodies)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id row[4];
    for (uint32_t i = 0; i < 4; i++) {
        row[i] = add_body_with(world, SW_BODY_STATIC, 2 + 2 * (float)i, 0, sw_box(1, 1),
                               .shape.flags = i == 0 ? SW_SHAPE_TRIGGER : 0,
                               .shape.filter.layers = SW_LAYER(21 * i), .shape.filter.mask = 0,
                               .shape.user_data = 100 + i);
    }
    const sw_body_id ignored[] = {{0}, row[1], {12345}};
    sw_query_filter filters[4];
    for (uint32_t i = 0; i < 4; i++) {
        filters[i] = sw_query_filter_default();
    }
    filters[0].flags = SW_QUERY_TRIGGERS;
    filters[2].ignore = SW_SPAN(ignored, 3);
    filters[3].mask = SW_LAYER(63);
    for (uint32_t i = 0; i < 4; i++) {
        sw_hit hit;
        sw_ray line = sw_ray_make(sw_v2(0, 0), sw_v2(1, 0), 20);
        assert_ok(sw_query_ray(world, line, &filters[i], &hit, sizeof hit));
        ck_assert_uint_eq(hit.shape_data, 100 + i);
        ck_assert_uint_eq(!!(hit.flags & SW_HIT_TRIGGER), i == 0);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_cast_slides_along_what_it_touches)
{
    sw_world *world = make_world("grid", 0);
    add_solid_map(world, 20, 1);
    sw_body_id wall = add_body(world, SW_BODY_STATIC, 15, 5, sw_box(1, 20));
    sw_geometry box = sw_box(1, 1);
    sw_hit hit;
    sw_ray path = sw_ray_make(sw_v2(2, 1.5f), sw_v2(1, 0), INFINITY);
    assert_ok(sw_query_cast(world, &box, path, NULL, &hit, sizeof hit));
    ck_assert(hit.body.bits == wall.bits && hit.distance == 12 && hit.normal.x == -1);
    ck_assert(hit.point.x == 14.5f && hit.point.y == 1.5f);
    path.direction = sw_v2(0, -1);
    assert_ok(sw_query_cast(world, &box, path, NULL, &hit, sizeof hit));
    ck_assert(hit.flags & SW_HIT_HAS_CELL && hit.distance == 0 && hit.normal.y == 1);
    sw_world_destroy(world);
}
END_TEST

// A resting body sinks a little into its floor, so a cast of its shape starts in overlap.
START_TEST(a_sunken_cast_meets_no_seam)
{
    sw_world *world = make_world("grid", 0);
    add_solid_map(world, 20, 2);
    sw_body_id wall = add_body(world, SW_BODY_STATIC, 15, 5, sw_box(1, 20));
    const sw_geometry shapes[] = {sw_box(1, 1), sw_circle(0.5f),
                                  sw_capsule(sw_v2(0, -0.2f), sw_v2(0, 0.2f), 0.3f)};
    for (int i = 0; i < 3 * 4 * 2; i++) {
        const float depths[] = {0.0001f, 0.002f, 0.005f, 0.03f};
        sw_vec2 from = {i < 12 ? 2.2f : 2.501f, 2.5f - depths[i / 3 % 4]};
        sw_hit hit;
        assert_ok(sw_query_cast(world, &shapes[i % 3], sw_ray_make(from, sw_v2(1, 0), 50), NULL,
                                &hit, sizeof hit));
        ck_assert_msg(hit.body.bits == wall.bits, "case %d caught at %g", i, hit.distance);
        assert_ok(sw_query_cast(world, &shapes[i % 3], sw_ray_make(from, sw_v2(1, -1), 50), NULL,
                                &hit, sizeof hit));
        ck_assert_msg(hit.flags && hit.distance == 0 && hit.normal.y == 1, "case %d sank", i);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(tile_seams_neither_leak_nor_bend_normals)
{
    sw_world *world = make_world("grid", 0);
    add_solid_map(world, 8, 8);
    for (int i = 0; i < 4 * 3; i++) {
        // At the corner between two cells, from each side of the block, askew and straight on.
        const sw_vec2 outs[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
        sw_vec2 out = outs[i % 4];
        float lean = floorf((float)i / 4) - 1;
        sw_vec2 back = {out.x - lean * out.y, out.y + lean * out.x};
        sw_hit hit =
            ray(world, 4 + 4 * out.x + back.x, 4 + 4 * out.y + back.y, -back.x, -back.y, 9);
        ck_assert_msg(hit.normal.x == out.x && hit.normal.y == out.y, "case %d", i);
    }
    ck_assert_uint_eq(count_at(world, 4, 4), 4);
    ck_assert_uint_eq(count_at(world, 4, 8), 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(endless_and_empty_queries_end)
{
    sw_world *world = make_world("grid", 0);
    const sw_aabb everywhere = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    sw_hit hits[2];
    uint32_t count;
    ck_assert(!ray(world, 0, 0, 1, 1, INFINITY).flags);
    assert_ok(sw_query_aabb(world, everywhere, NULL, SW_BUFFER(hits, 2), &count));
    ck_assert_uint_eq(count, 0);

    sw_body_id map = add_solid_map(world, 100, 100);
    assert_ok(sw_tilemap_set_cell(world, map, (sw_cell){-40000, 7}, 1));
    add_body(world, SW_BODY_STATIC, 49000, 200, sw_circle(0.01f));
    ck_assert_float_eq_tol(ray(world, 0, 200, 1e-30f, 0, 1e9f).distance, 48999.99f, 0.005f);
    ck_assert_int_eq(ray(world, -1, 7.5f, -3e38f, 0, INFINITY).cell.column, -40000);
    ck_assert_int_eq(ray(world, -1e9f, 8.5f, 1, 0, INFINITY).cell.row, 8);
    ck_assert(!ray(world, 0, 150, 1, 1, INFINITY).flags);
    ck_assert(!ray(world, -1, 0.5f, 0, 0, 5).flags && !ray(world, 0, 0.5f, 1, 0, 0).flags);

    assert_ok(sw_query_aabb(world, everywhere, NULL, SW_BUFFER(hits, 2), &count));
    ck_assert_uint_eq(count, 10002);
    ck_assert(hits[1].cell.column == 1 && hits[1].cell.row == 0);
    ck_assert_uint_eq(count_in(world, sw_plane(sw_v2(0, -1)), 0, 98.5f), 201);
    assert_ok(sw_query_closest(world, sw_v2(50.5f, -3000), INFINITY, NULL, hits, sizeof *hits));
    ck_assert(hits[0].distance == 3000 && hits[0].cell.row == 0);

    sw_tilemap_info info;
    assert_ok(sw_tilemap_get_info(world, map, &info, sizeof info));
    ck_assert_uint_eq(info.built_chunks, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(equal_and_sorted_boxes_are_all_found)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id first = add_body(world, SW_BODY_STATIC, 0, 0, sw_box(1, 1));
    for (uint32_t i = 1; i < 4000; i++) {
        // A query after each box makes the index insert them one by one, rather than rebuild.
        sw_vec2 offset = {i % 2 ? (float)i + 1 : 0, 0};
        add_shape(world, first, sw_box(1, 1), .geometry.offset = offset);
        sw_hit hit;
        if (sw_query_closest(world, offset, 0, NULL, &hit, sizeof hit) != SW_OK || !hit.flags) {
            ck_abort_msg("box %u is lost", i);
        }
    }
    uint32_t count;
    sw_hit hit;
    sw_ray line = sw_ray_make(sw_v2(-5, 0), sw_v2(1, 0), INFINITY);
    assert_ok(sw_query_ray_all(world, line, NULL, SW_BUFFER(&hit, 1), &count));
    ck_assert_uint_eq(count, 4000);
    ck_assert_uint_eq(count_at(world, 0, 0), 2000);
    ck_assert(hit.shape.bits == first_shape(world, first).bits);
    ck_assert(ray(world, -5, 0, 1, 0, 10).shape.bits == hit.shape.bits);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_polygon_of_the_most_points_can_be_asked_about)
{
    static sw_vec2 gear[4096];
    for (int i = 0; i < 4096; i++) {
        sw_rot turn = sw_rot_from_angle(6.2831853f * (float)i / 4096);
        float radius = i % 4 < 2 ? 10.0f : 11.0f;
        gear[i] = sw_v2(radius * turn.c, radius * turn.s);
    }
    sw_world *world = make_world("grid", 0);
    add_body(world, SW_BODY_STATIC, 11.5f, 0, sw_circle(0.6f));
    add_body(world, SW_BODY_STATIC, 9, 9, sw_circle(0.6f));
    ck_assert_uint_eq(count_in(world, sw_polygon(gear, 4096), 0, 0), 1);
    sw_world_destroy(world);
}
END_TEST

START_TEST(bounds_are_tight)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id body = add_body(world, SW_BODY_STATIC, 10, 0, sw_polygon(cup, 8));
    add_shape(world, body, sw_circle(1.5f));
    sw_aabb box;
    assert_ok(sw_shape_get_bounds(world, first_shape(world, body), &box));
    ck_assert(box.min.x == 8 && box.max.y == 1);
    assert_ok(sw_body_get_bounds(world, body, &box));
    ck_assert(box.min.x == 8 && box.max.y == 1.5f);
    assert_ok(sw_body_get_bounds(world, add_solid_map(world, 3, 2), &box));
    ck_assert(box.min.x <= 0 && box.max.x >= 3 && box.max.y >= 2);
    body = add_body(world, SW_BODY_STATIC, 0, 0, sw_plane(sw_v2(0, 1)));
    assert_ok(sw_body_get_bounds(world, body, &box));
    ck_assert(isinf(box.min.x));
    sw_world_destroy(world);
}
END_TEST

START_TEST(bad_arguments_are_named)
{
    sw_world *world = make_world("grid", 0);
    sw_ray rays[] = {{{0, 0}, {1, 0}, 1},
                     {{NAN, 0}, {1, 0}, 1},
                     {{0, 0}, {INFINITY, 0}, 1},
                     {{0, 0}, {1, 0}, -1}};
    sw_hit hits[4];
    uint32_t count;
    sw_query_filter zeroed = {0};
    sw_geometry speck = sw_circle(0), ring = sw_ring(1);
    const size_t size = sizeof *hits;
    assert_refused(sw_query_ray(world, rays[1], NULL, hits, size), SW_ERR_INVALID, "origin");
    assert_refused(sw_query_ray(world, rays[2], NULL, hits, size), SW_ERR_INVALID, "direction");
    assert_refused(sw_query_ray(world, rays[3], NULL, hits, size), SW_ERR_INVALID, "distance");
    assert_refused(sw_query_ray(world, rays[0], NULL, NULL, size), SW_ERR_INVALID, "out");
    assert_refused(sw_query_ray(world, rays[0], &zeroed, hits, size), SW_ERR_VERSION, "filter");
    assert_refused(sw_query_rays(world, SW_SPAN(rays, 4), NULL, SW_BUFFER(hits, 4)), SW_ERR_INVALID,
                   "ray 1");
    assert_refused(sw_query_rays(world, SW_SPAN(rays, 4), NULL, SW_BUFFER(hits, 3)), SW_ERR_INVALID,
                   "room");
    assert_refused(sw_query_ray_all(world, rays[0], NULL, SW_BUFFER(rays, 4), &count),
                   SW_ERR_INVALID, "stride");
    assert_refused(sw_query_cast(world, &speck, rays[0], NULL, hits, size), SW_ERR_INVALID, "1 mm");
    assert_refused(sw_query_cast(world, &ring, rays[0], NULL, hits, size), SW_ERR_INVALID, "cast");
    assert_refused(
        sw_query_aabb(world, (sw_aabb){{1, 0}, {0, 1}}, NULL, SW_BUFFER(hits, 4), &count),
        SW_ERR_INVALID, "min");
    assert_refused(sw_query_closest(world, sw_v2(0, 0), NAN, NULL, hits, size), SW_ERR_INVALID,
                   "reach");
    ck_assert_int_ne(sw_query_ray(NULL, rays[0], NULL, hits, size), SW_OK);
    sw_world_destroy(world);
}
END_TEST

// The index remembers a body's only piece, whose id may since have gone to another body.
START_TEST(a_body_that_lost_its_circle_does_not_move_the_next_owners)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id first = add_body(world, SW_BODY_DYNAMIC, 5, 0, sw_circle(1));
    ck_assert_float_eq(ray(world, 0, 0, 1, 0, 20).distance, 4);
    assert_ok(sw_body_teleport(world, first, sw_v2(6, 0), 0));
    ck_assert_float_eq(ray(world, 0, 0, 1, 0, 20).distance, 5);
    assert_ok(sw_shape_destroy(world, first_shape(world, first)));
    run_ticks(world, 1, 0);
    sw_body_id second = add_body(world, SW_BODY_DYNAMIC, 6, 0, sw_circle(1));
    ck_assert_uint_eq(ray(world, 0, 0, 1, 0, 20).body.bits, second.bits);
    assert_ok(sw_body_teleport(world, first, sw_v2(6.25f, 0), 0));
    ck_assert_float_eq(ray(world, 0, 0, 1, 0, 20).distance, 5);
    sw_world_destroy(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("query");
    TCase *tcase = add_case(suite, "meaning");
    add_provider_test(tcase, a_hit_names_the_body_and_where_it_is);
    tcase_add_test(tcase, a_ray_can_ignore_the_body_in_the_hit_that_it_fills);
    tcase_add_test(tcase, the_nearest_circle_is_the_first_of_all);
    tcase_add_test(tcase, a_ray_skips_all_of_the_shape_that_it_starts_in);
    tcase_add_test(tcase, shapes_that_only_touch_do_not_overlap);
    tcase_add_test(tcase, a_filter_picks_layers_triggers_and_bodies);
    tcase_add_test(tcase, a_cast_slides_along_what_it_touches);
    tcase_add_test(tcase, a_sunken_cast_meets_no_seam);
    tcase_add_test(tcase, tile_seams_neither_leak_nor_bend_normals);
    tcase_add_test(tcase, bounds_are_tight);
    tcase = add_case(suite, "hard inputs");
    tcase_add_test(tcase, endless_and_empty_queries_end);
    tcase_add_test(tcase, equal_and_sorted_boxes_are_all_found);
    tcase_add_test(tcase, a_polygon_of_the_most_points_can_be_asked_about);
    tcase_add_test(tcase, a_body_that_lost_its_circle_does_not_move_the_next_owners);
    tcase_add_test(tcase, bad_arguments_are_named);
    add_list_tests(suite);
    add_random_tests(suite);
    return suite;
}
