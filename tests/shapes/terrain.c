// Craters in long ground, with bodies on it.
#include "shapes.h"

static const uint32_t types[] = {SW_GEOMETRY_POLYGON, SW_GEOMETRY_ROUNDED_POLYGON,
                                 SW_GEOMETRY_CHAIN, SW_GEOMETRY_LOOP};

typedef struct terrain {
    sw_world *world;
    uint32_t type;
    sw_shape_id shape;
    outline line;
} terrain;

static terrain *make_terrain(const char *provider, uint32_t type, float hills)
{
    static terrain land;
    land.world = make_world(provider, -10);
    land.type = type;
    make_ground(&land.line, type, 1000, hills);
    sw_body_id body = add_body(land.world, SW_BODY_STATIC, 0, 0, geometry_of(&land.line, type));
    land.shape = first_shape(land.world, body);
    return &land;
}

static void blast(terrain *land, float x, float radius)
{
    dig_crater(&land->line, x, radius);
    change_shape(land->world, land->shape, .geometry = geometry_of(&land->line, land->type));
}

static sw_body_id drop_crate(sw_world *world, float x)
{
    float y = ray_hit(world, sw_v2(x, 9), sw_v2(0, -1)).point.y;
    return add_body_with(world, SW_BODY_DYNAMIC, x, y + 0.6f, sw_box(1, 1),
                         .shape.material.friction = 1);
}

// The flat polygon is one convex piece, so every crater replaces what the far crates lie on.
static void check_far_crates_sleep_on(const char *provider, uint32_t type, float hills)
{
    terrain *land = make_terrain(provider, type, hills);
    sw_world *world = land->world;
    sw_body_id near = drop_crate(world, 0), far[4];
    for (int i = 0; i < 4; i++) {
        far[i] = drop_crate(world, (const float[]){37, 37, -45, -7}[i]);
    }
    run_ticks(world, 240, 0);
    ck_assert_int_eq(profile_of(world).awake, 0);
    sw_vec2 top = position_of(world, far[1]);

    for (int i = 0; i < 4; i++) {
        blast(land, 10 + 4 * (float)i, 2.5f);
        ck_assert_int_eq(run_ticks(world, 3, SW_EVENT_CHANGES), 0);
        ck_assert_int_eq(profile_of(world).awake, 0);
    }
    blast(land, 0, 3);
    ck_assert_int_eq(run_ticks(world, 45, SW_EVENT_WAKE), 1);
    ck_assert_float_lt(position_of(world, near).y, -1);
    ck_assert_float_eq(position_of(world, far[1]).y, top.y);

    // They still have ground to stand on, and still fall when that goes.
    must(sw_body_wake(world, far[0]));
    run_ticks(world, 90, 0);
    ck_assert_float_eq_tol(position_of(world, far[1]).y, top.y, 0.01f);
    blast(land, -45, 3);
    run_ticks(world, 45, 0);
    ck_assert_float_lt(position_of(world, far[2]).y, -1);
    change_shape(world, land->shape, .geometry.offset.y = -20);
    run_ticks(world, 45, 0);
    ck_assert_float_lt(position_of(world, far[3]).y, -1);
    sw_world_destroy(world);
}

START_TEST(crater_wakes_only_what_is_near_it)
{
    for (int i = 0; i < 4; i++) {
        check_far_crates_sleep_on(providers[_i], types[i], 0.15f);
        check_far_crates_sleep_on(providers[_i], types[i], 0);
    }
}
END_TEST

START_TEST(sleeper_whose_piece_was_replaced_has_ground_when_it_is_struck)
{
    enum {
        UNTOUCHED,
        STATIC_CRATER,
        KINEMATIC_CRATER,
        WAYS
    };
    float lowest[WAYS] = {1, 1, 1};
    for (int way = 0; way < WAYS; way++) {
        terrain *land = make_terrain(providers[_i], SW_GEOMETRY_POLYGON, 0);
        change_body(land->world, sw_shape_body(land->world, land->shape),
                    .type = way == KINEMATIC_CRATER ? SW_BODY_KINEMATIC : SW_BODY_STATIC);
        sw_body_id crate = drop_crate(land->world, 30);
        run_ticks(land->world, 120, 0);
        if (way != UNTOUCHED) {
            blast(land, 0, 2);
        }
        run_ticks(land->world, 3, 0);
        ck_assert(!state_of(land->world, crate).awake);
        add_body_with(land->world, SW_BODY_DYNAMIC, 30, 1.6f, sw_box(1, 1), .body.velocity.y = -10);
        for (int i = 0; i < 30; i++) {
            run_ticks(land->world, 1, 0);
            lowest[way] = fminf(lowest[way], position_of(land->world, crate).y);
        }
        sw_world_destroy(land->world);
    }
    // Without ground in the step that wakes it, it sinks over 3 cm.
    ck_assert_float_gt(lowest[STATIC_CRATER], lowest[UNTOUCHED] - 0.005f);
    ck_assert_float_gt(lowest[KINEMATIC_CRATER], lowest[UNTOUCHED] - 0.005f);
}
END_TEST

START_TEST(raised_ground_wakes_what_lies_on_it_and_lifts_it)
{
    terrain *land = make_terrain(providers[_i], SW_GEOMETRY_POLYGON, 0);
    sw_body_id crate = drop_crate(land->world, 0);
    run_ticks(land->world, 120, 0);
    for (int i = 480; i < 520; i++) {
        land->line.points[i].y = 0.2f;
    }
    change_shape(land->world, land->shape, .geometry = geometry_of(&land->line, land->type));
    run_ticks(land->world, 120, 0);
    ck_assert_float_eq_tol(position_of(land->world, crate).y, 0.7f, 0.02f);
    sw_world_destroy(land->world);
}
END_TEST

START_TEST(short_polygon_that_becomes_long_drops_what_it_no_longer_holds)
{
    static outline line;
    make_ground(&line, SW_GEOMETRY_POLYGON, 2, 0);
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id ground =
        add_body(world, SW_BODY_STATIC, 0, 0, geometry_of(&line, SW_GEOMETRY_POLYGON));
    sw_body_id crate = drop_crate(world, 0);
    run_ticks(world, 120, 0);
    make_ground(&line, SW_GEOMETRY_POLYGON, 100, 0);
    dig_crater(&line, 0, 3);
    change_shape(world, first_shape(world, ground), .geometry.point_count = line.count,
                 .geometry.points = line.points);
    run_ticks(world, 45, 0);
    ck_assert_float_lt(position_of(world, crate).y, -1);
    sw_world_destroy(world);
}
END_TEST

START_TEST(far_crater_leaves_a_rolling_ball_exactly_on_its_way)
{
    sw_vec2 ends[2];
    for (int craters = 0; craters < 2; craters++) {
        terrain *land = make_terrain("grid", types[_i], 0.15f);
        sw_body_id ball = add_body_with(land->world, SW_BODY_DYNAMIC, -30, 0.8f, sw_circle(0.5f),
                                        .body.velocity.x = 3);
        for (int i = 0; i < 10; i++) {
            run_ticks(land->world, 10, 0);
            if (craters) {
                blast(land, 20 + 2 * (float)i, 0.3f);
            }
        }
        ends[craters] = position_of(land->world, ball);
        sw_world_destroy(land->world);
    }
    ck_assert_mem_eq(&ends[0], &ends[1], sizeof(sw_vec2));
}
END_TEST

START_TEST(hundreds_of_craters_leave_about_as_many_pieces_as_a_fresh_split)
{
    terrain *land = make_terrain("grid", SW_GEOMETRY_POLYGON, 1);
    uint32_t seed = 5;
    for (int i = 0; i < 400; i++) {
        blast(land, random_in(&seed, -45, 45), random_in(&seed, 0.2f, 0.8f));
    }
    sw_world *fresh = make_world("grid", 0);
    add_body(fresh, SW_BODY_STATIC, 0, 0, geometry_of(&land->line, land->type));
    ck_assert_int_le(count_figures(land->world), count_figures(fresh) * 11 / 10);
    for (int i = 0; i < 2000; i++) {
        sw_vec2 point = {random_in(&seed, -51, 51), random_in(&seed, -12, 2)};
        ck_assert_uint_eq(count_at(land->world, point), count_at(fresh, point));
    }
    sw_world_destroy(fresh);
    sw_world_destroy(land->world);
}
END_TEST

static uint64_t play_craters(terrain *land, uint32_t seed)
{
    uint64_t sum = 0;
    for (int i = 0; i < 8; i++) {
        run_ticks(land->world, 4, 0);
        sum = sum * 31 + sw_world_checksum(land->world);
        blast(land, random_in(&seed, -20, 20), random_in(&seed, 0.5f, 2));
    }
    return sum;
}

// Each snapshot is taken between an edit and the step that sends it.
START_TEST(craters_survive_rollback_exactly)
{
    static outline before;
    terrain *land = make_terrain("grid", types[_i], _i % 2 ? 0.15f : 0);
    for (int i = 0; i < 12; i++) {
        drop_crate(land->world, 3 * (float)i - 18);
    }
    run_ticks(land->world, 150, 0);
    for (uint32_t round = 0; round < 3; round++) {
        blast(land, 30 + 4 * (float)round, 1);
        blob snapshot = take_snapshot(land->world);
        before = land->line;
        uint64_t first = play_craters(land, round + 1);
        must(sw_world_restore(land->world, snapshot.data, snapshot.size));
        land->line = before;
        ck_assert_uint_eq(play_craters(land, round + 1), first);
        free(snapshot.data);
    }
    must(sw_world_switch(land->world, providers[provider_count - 1]));
    sw_world_destroy(land->world);
}
END_TEST

START_TEST(new_filter_on_long_ground_drops_only_what_it_excludes)
{
    terrain *land = make_terrain(providers[_i], SW_GEOMETRY_CHAIN, 0);
    sw_world *world = land->world;
    sw_body_id stays = drop_crate(world, -5), falls = drop_crate(world, 5);
    must(sw_shape_set_filter(world, first_shape(world, falls),
                             (sw_filter){SW_LAYER(1), SW_ALL_LAYERS}));
    run_ticks(world, 120, 0);
    must(sw_shape_set_filter(world, land->shape, (sw_filter){SW_LAYER(0), SW_LAYER(0)}));
    ck_assert_int_eq(run_ticks(world, 6, SW_EVENT_WAKE | SW_EVENT_COLLISION_EXIT), 2);
    ck_assert(!state_of(world, stays).awake);
    ck_assert_float_lt(position_of(world, falls).y, 0.47f);

    must(sw_shape_set_filter(world, land->shape, (sw_filter){SW_LAYER(0), SW_ALL_LAYERS}));
    ck_assert_int_eq(run_ticks(world, 90, SW_EVENT_COLLISION_ENTER), 1);
    ck_assert_float_eq_tol(position_of(world, falls).y, 0.5f, 0.02f);
    sw_world_destroy(world);
}
END_TEST

// The crates lie in ground that lets them through. Craters replace that piece before a new rule
// makes it solid. A world of many shapes is refiltered from the other side than one of few.
START_TEST(sleeper_is_pushed_out_of_ground_that_is_edited_and_admits_it_in_one_step)
{
    for (int way = 0; way < 6; way++) {
        terrain *land = make_terrain(providers[_i], SW_GEOMETRY_POLYGON, 0);
        sw_world *world = land->world;
        for (int i = 0; i < (way % 2 ? 1100 : 0); i++) {
            add_body(world, SW_BODY_STATIC, (float)i, 30, sw_circle(0.1f));
        }
        sw_body_id crates[2];
        for (int i = 0; i < 2; i++) {
            crates[i] = add_body_with(world, SW_BODY_DYNAMIC, i ? 30 : -30, 0.2f, sw_box(1, 1),
                                      .body.gravity_scale = 0, .shape.group = -1,
                                      .shape.filter.layers = SW_LAYER(1));
        }
        change_shape(world, land->shape, .filter.mask = way / 2 == 0 ? 0 : SW_ALL_LAYERS,
                     .group = way / 2 == 1 ? -1 : 0);
        must(sw_layer_set_collides(world, 0, 1, way / 2 != 2));
        run_ticks(world, 60, 0);
        ck_assert_int_eq(profile_of(world).awake, 0);
        for (int i = -1; i <= 1; i++) {
            dig_crater(&land->line, 40 * (float)i, 2);
        }
        blast(land, 10, 2);
        change_shape(world, land->shape, .filter.mask = SW_ALL_LAYERS, .group = 0);
        must(sw_layer_set_collides(world, 0, 1, true));
        run_ticks(world, 60, 0);
        ck_assert_float_gt(position_of(world, crates[0]).y, 0.48f);
        ck_assert_float_gt(position_of(world, crates[1]).y, 0.48f);
        sw_world_destroy(world);
    }
}
END_TEST

void add_terrain_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "terrain");
    add_provider_test(tcase, crater_wakes_only_what_is_near_it);
    add_provider_test(tcase, sleeper_whose_piece_was_replaced_has_ground_when_it_is_struck);
    add_provider_test(tcase, raised_ground_wakes_what_lies_on_it_and_lifts_it);
    add_provider_test(tcase, short_polygon_that_becomes_long_drops_what_it_no_longer_holds);
    tcase_add_loop_test(tcase, far_crater_leaves_a_rolling_ball_exactly_on_its_way, 0, 4);
    tcase_add_test(tcase, hundreds_of_craters_leave_about_as_many_pieces_as_a_fresh_split);
    tcase_add_loop_test(tcase, craters_survive_rollback_exactly, 0, 4);
    add_provider_test(tcase, new_filter_on_long_ground_drops_only_what_it_excludes);
    add_provider_test(tcase,
                      sleeper_is_pushed_out_of_ground_that_is_edited_and_admits_it_in_one_step);
}
