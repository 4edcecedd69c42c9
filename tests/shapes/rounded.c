// Rounded boxes, rounded polygons and hulls.
#include "shapes.h"

static const sw_vec2 ell[] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
static const sw_vec2 cloud[] = {{0, 0},  {1, 1}, {-1, 1}, {0.2f, 0.3f},
                                {1, -1}, {1, 1}, {0, 1},  {-1, -1}};

static sw_geometry example(int index)
{
    static sw_vec2 rim[20];
    for (int i = 0; i < 20; i++) {
        rim[i] = sw_v2(1.5f * cosf(PI * (float)i / -10), sinf(PI * (float)i / -10));
    }
    const sw_geometry kinds[] = {sw_rounded_box(2, 1, 0.4f), sw_rounded_polygon(ell, 6, 0.3f),
                                 sw_rounded_polygon(rim, 20, 0.5f), sw_hull(cloud, 8, 0.25f),
                                 sw_hull(cloud, 2, 0.5f)};
    const sw_vec2 scales[] = {{1, 1}, {-0.8f, 0.8f}, {1.2f, -0.6f}};
    return WITH(kinds[index % 5], .scale = scales[index / 5], .rotation = 0.3f * (float)index,
                .offset.x = 0.2f);
}

enum {
    EXAMPLES = 15
};

// The mass is worked out from the outline and the queries from the pieces, so each checks the
// other.
START_TEST(mass_is_that_of_the_points_inside)
{
    sw_world *world = make_world("grid", 0);
    sw_body_state state = state_of(world, add_body(world, SW_BODY_DYNAMIC, 0, 0, example(_i)));
    const float cell = 0.02f;
    double area = 0, x = 0, y = 0, second = 0;
    for (int i = 0; i < 400 * 400; i++) {
        int row = i / 400;
        sw_vec2 point =
            sw_v2_rotate(sw_v2(cell * (float)(i % 400 - 200), cell * (float)(row - 200)),
                         (sw_rot){0.96f, 0.28f});
        double weight = count_at(world, point) * (double)(cell * cell);
        sw_vec2 arm = sw_v2_sub(point, state.center);
        area += weight;
        x += weight * (double)arm.x;
        y += weight * (double)arm.y;
        second += weight * (double)sw_v2_dot(arm, arm);
    }
    // The samples are 2 cm apart, and a flattened curve lies up to 2.5 mm inside.
    ck_assert_float_eq_tol(state.mass, (float)area, 0.005f * state.mass);
    ck_assert_float_eq_tol(state.inertia, (float)second, 0.01f * state.inertia);
    ck_assert_float_lt((float)(hypot(x, y) / area), 0.003f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(rounded_box_has_its_exact_mass_at_any_scale)
{
    sw_world *world = make_default_world(100, .def.threads = 1);
    sw_body_state state =
        state_of(world, add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_rounded_box(200, 100, 50)));
    ck_assert_float_eq_tol(state.mass, 2 + 6 * 0.5f + PI / 4, 1e-5f);
    sw_world_destroy(world);
}
END_TEST

// Steiner's formula, for a core without area. The third line is bent by less than rounding.
START_TEST(hull_of_a_point_or_a_line_weighs_as_a_circle_or_a_capsule)
{
    const sw_vec2 cores[][3] = {
        {{1, 2}, {1, 2}, {1, 2}}, {{0, 0}, {2, 0}, {1, 0}}, {{0, 0}, {2, 0}, {0.7f, 1e-20f}}};
    const sw_vec2 *core = cores[_i];
    sw_world *world = make_world("grid", 0);
    for (int i = 0; i < 40; i++) {
        sw_geometry hull = WITH(sw_hull(core, 3, 0.5f), .rotation = 0.3f * (float)i,
                                .scale = sw_v2(1, i % 2 ? 1 : -2));
        sw_geometry capsule = WITH(sw_capsule(core[0], core[1], 0.5f), .rotation = hull.rotation,
                                   .scale = hull.scale);
        sw_body_state state = state_of(world, add_body(world, SW_BODY_DYNAMIC, 0, 0, hull));
        sw_body_state same = state_of(world, add_body(world, SW_BODY_DYNAMIC, 0, 0, capsule));
        float area = PI / 4 + core[1].x - core[0].x;
        ck_assert_float_eq_tol(state.mass, area * fabsf(hull.scale.y), 1e-5f);
        ck_assert_float_lt(sw_v2_length(sw_v2_sub(state.center, same.center)), 1e-4f);
        // A flattened capsule lies up to 2.5 mm inside its curve.
        ck_assert_float_eq_tol(state.inertia, same.inertia, 0.01f * same.inertia);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(comb_whose_teeth_merge_weighs_no_more_than_its_hull)
{
    sw_vec2 comb[43] = {{0, -1}, {2, -1}};
    for (int i = 0; i <= 40; i++) {
        comb[2 + i] = sw_v2(2 - 0.05f * (float)i, i % 2 ? -0.9f : 1);
    }
    sw_world *world = make_world("grid", 0);
    sw_body_id body = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_rounded_polygon(comb, 43, 0.5f));
    ck_assert_float_eq_tol(state_of(world, body).mass, 4 + 4 + PI / 4, 0.1f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(rays_casts_and_bounds_find_the_surface_that_points_do)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id body = add_body(world, SW_BODY_STATIC, 0, 0, example(_i));
    sw_aabb bounds;
    must(sw_body_get_bounds(world, body, &bounds));
    const sw_geometry ball = sw_circle(0.05f);
    uint32_t seed = 3;
    int hits = 0;
    for (int i = 0; i < 400; i++) {
        sw_vec2 from = {random_in(&seed, -4, 4), random_in(&seed, -4, 4)};
        sw_vec2 way = sw_v2_normalize(sw_v2_sub(sw_v2(random_in(&seed, -1, 1), 0), from));
        sw_hit hit = ray_hit(world, from, way), cast;
        if (!(hit.flags & SW_HIT_FOUND)) {
            continue;
        }
        hits++;
        ck_assert(!count_at(world, from));
        ck_assert(count_at(world, sw_v2_sub(hit.point, sw_v2_scale(hit.normal, 0.002f))));
        ck_assert(!count_at(world, sw_v2_add(hit.point, sw_v2_scale(hit.normal, 0.002f))));
        ck_assert(hit.point.x > bounds.min.x - 1e-4f && hit.point.y < bounds.max.y + 1e-4f);

        // Straight down the normal, a ball stops no later than its radius from the same point.
        sw_ray path = {sw_v2_add(hit.point, sw_v2_scale(hit.normal, 0.1f)),
                       sw_v2_scale(hit.normal, -1), 1};
        must(sw_query_cast(world, &ball, path, NULL, &cast, sizeof cast));
        ck_assert((cast.flags & SW_HIT_FOUND) && cast.distance < 0.051f);
    }
    ck_assert_int_gt(hits, 100);
    sw_world_destroy(world);
}
END_TEST

START_TEST(rounded_geometry_can_be_cast_and_overlapped)
{
    sw_world *world = make_world("grid", 0);
    add_body(world, SW_BODY_STATIC, 0, 0, sw_box(2, 2));
    const sw_geometry volumes[] = {sw_rounded_box(2, 2, 0.5f), sw_hull(cloud, 8, 0.5f)};
    for (int i = 0; i < 2; i++) {
        sw_hit hit;
        uint32_t count;
        must(sw_query_cast(world, &volumes[i], (sw_ray){{5, 5}, {-1, -1}, 9}, NULL, &hit,
                           sizeof hit));
        ck_assert_float_eq_tol(hit.distance, 3 * sqrtf(2) - 0.5f, 1e-4f);
        must(sw_query_overlap(world, &volumes[i], sw_v2(2.4f, 2.4f), NULL, SW_BUFFER(&hit, 1),
                              &count));
        ck_assert_uint_eq(count, 0);
        must(
            sw_query_overlap(world, &volumes[i], sw_v2(2.4f, 0), NULL, SW_BUFFER(&hit, 1), &count));
        ck_assert_uint_eq(count, 1);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(bad_rounded_geometry_is_refused)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id body = add_floor(world, 9);
    const sw_vec2 line[] = {{0, 0}, {2, 2}, {1, 1}};
    const struct {
        sw_geometry geometry;
        const char *words;
    } bad[] = {{sw_rounded_box(1, 1, -0.5f), "rounded box's radius is -0.5"},
               {sw_rounded_polygon(ell, 6, NAN), "must be finite"},
               {sw_rounded_box(0, 1, 1), "width is 0"},
               {sw_hull(line, 3, 0), "hull is thinner"},
               {sw_hull(NULL, 3, 1), "0 points"},
               {WITH(sw_box(1, 1), .radius = 1), "sw_rounded_box()"},
               {WITH(sw_box(1, 1), .type = 13), "type 13"}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        sw_shape_def def = sw_shape_def_default(bad[i].geometry);
        assert_refused(sw_shape_create(world, body, &def, NULL), SW_ERR_INVALID, bad[i].words);
    }
    sw_shape_def vast = sw_shape_def_default(sw_hull(line, 3, 1e9f));
    assert_refused(sw_shape_create(world, body, &vast, NULL), SW_ERR_LIMIT, "50 km");
    sw_world_destroy(world);
}
END_TEST

START_TEST(rounded_shapes_rest_on_rounded_tiles_across_a_switch)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id map = add_map(world, sw_v2(1, 1));
    sw_geometry cushion = sw_rounded_box(0.6f, 0.6f, 0.1f);
    fill_cells(world, map, (sw_cell){-9, -1}, 18, 1,
               add_tile_kind(world, map, .geometries = SW_SPAN(&cushion, 1)));
    sw_body_id hull = add_body(world, SW_BODY_DYNAMIC, -4, 1.5f, sw_hull(cloud, 8, 0.25f));
    sw_body_id angle = add_body(world, SW_BODY_DYNAMIC, 2, 0.5f, sw_rounded_polygon(ell, 6, 0.3f));
    run_ticks(world, 90, 0);
    must(sw_world_switch(world, next_provider(_i)));
    ck_assert_int_eq(run_ticks(world, 60, SW_EVENT_COLLISION_ENTER | SW_EVENT_COLLISION_EXIT), 0);
    ck_assert_float_eq_tol(position_of(world, hull).y, 1.15f, 0.015f);
    ck_assert_float_eq_tol(position_of(world, angle).y, 0.2f, 0.015f);
    ck_assert_int_gt(count_figures(world), 18 * 8);
    sw_world_destroy(world);
}
END_TEST

START_TEST(rounded_box_and_character_glide_over_joins)
{
    sw_world *world = make_world(providers[_i], -10);
    for (int i = 0; i < 30; i++) {
        add_body_with(world, SW_BODY_STATIC, (float)i, -0.6f, sw_rounded_box(1, 1, 0.1f),
                      .shape.material.friction = 0);
    }
    sw_body_id puck = add_body_with(world, SW_BODY_DYNAMIC, 0, 0.55f, sw_rounded_box(1, 1, 0.05f),
                                    .body.velocity.x = 5);
    sw_body_id hero = add_body(world, SW_BODY_KINEMATIC, 15, 0.8f, sw_rounded_box(0.5f, 1, 0.2f));
    make_character(world, hero);
    sw_character_state state;
    for (int i = 0; i < 120; i++) {
        must(sw_character_move(world, hero, sw_v2(0.05f, -0.05f), &state, sizeof state));
        run_ticks(world, 1, 0);
    }
    ck_assert_float_eq_tol(state_of(world, puck).velocity.x, 5, 0.02f);
    ck_assert_float_eq_tol(position_of(world, puck).y, 0.55f, 0.015f);
    ck_assert(state.flags & SW_CHARACTER_GROUNDED);
    ck_assert_float_eq_tol(state.position.x, 21, 0.01f);
    ck_assert_float_eq_tol(state.position.y, 0.7f, 0.015f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(rounded_shape_as_dense_as_water_hangs_in_it)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id pool =
        add_body_with(world, SW_BODY_STATIC, 0, 0, sw_box(99, 99), .shape.flags = SW_SHAPE_TRIGGER);
    make_zone(world, pool, .density = 1);
    sw_body_id body = add_body(world, SW_BODY_DYNAMIC, 0, 0, example(_i));
    run_ticks(world, 10, 0);
    ck_assert_float_eq_tol(state_of(world, body).velocity.y, 0, 0.01f);
    sw_world_destroy(world);
}
END_TEST

void add_rounded_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "rounded");
    tcase_add_loop_test(tcase, mass_is_that_of_the_points_inside, 0, EXAMPLES);
    tcase_add_test(tcase, rounded_box_has_its_exact_mass_at_any_scale);
    tcase_add_loop_test(tcase, hull_of_a_point_or_a_line_weighs_as_a_circle_or_a_capsule, 0, 3);
    tcase_add_test(tcase, comb_whose_teeth_merge_weighs_no_more_than_its_hull);
    tcase_add_loop_test(tcase, rays_casts_and_bounds_find_the_surface_that_points_do, 0, EXAMPLES);
    tcase_add_test(tcase, rounded_geometry_can_be_cast_and_overlapped);
    tcase_add_loop_test(tcase, rounded_shape_as_dense_as_water_hangs_in_it, 0, EXAMPLES);
    tcase_add_test(tcase, bad_rounded_geometry_is_refused);
    add_provider_test(tcase, rounded_shapes_rest_on_rounded_tiles_across_a_switch);
    add_provider_test(tcase, rounded_box_and_character_glide_over_joins);
}
