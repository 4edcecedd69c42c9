// A long shape that was edited is the shape that the same points would make afresh.
#include "shapes.h"

static const uint32_t types[] = {SW_GEOMETRY_POLYGON, SW_GEOMETRY_ROUNDED_POLYGON,
                                 SW_GEOMETRY_CHAIN, SW_GEOMETRY_LOOP};

static uint32_t random_below(uint32_t *seed, uint32_t limit)
{
    return (uint32_t)random_in(seed, 0, (float)limit) % limit;
}

// On a lattice, corners fall exactly on sides and on each other all the time.
static sw_vec2 snapped(sw_vec2 point, bool lattice)
{
    return lattice ? sw_v2(roundf(point.x), roundf(point.y)) : point;
}

static void add_area(void *area, const sw_figure *figure)
{
    for (uint32_t i = 2; i < figure->point_count; i++) {
        *(float *)area += sw_v2_cross(sw_v2_sub(figure->points[i - 1], figure->points[0]),
                                      sw_v2_sub(figure->points[i], figure->points[0])) /
                          2;
    }
}

// Pieces that overlap would pass every query.
static float area_of_pieces(const sw_world *world)
{
    float area = 0;
    sw_debug_draw draw = sw_debug_draw_default(add_area, &area);
    must(sw_world_draw(world, &draw));
    return area;
}

static void make_blob(outline *line, uint32_t *seed, bool lattice)
{
    float way = random_below(seed, 2) ? 1 : -1;
    line->count = 60;
    for (uint32_t i = 0; i < line->count; i++) {
        float angle = way * 2 * PI * (float)i / (float)line->count;
        float radius = random_in(seed, 19, 22);
        line->points[i] = snapped(sw_v2(radius * cosf(angle), radius * sinf(angle)), lattice);
    }
}

// Moves, inserts, removes or repeats points in up to three places, and may start a closed outline
// elsewhere. The result often crosses itself.
static void edit_at_random(outline *line, uint32_t *seed, bool lattice, bool is_closed)
{
    for (uint32_t places = 1 + random_below(seed, 3); places > 0; places--) {
        uint32_t first = random_below(seed, line->count), added = random_below(seed, 4);
        uint32_t removed = line->count > 30 ? random_below(seed, 4) : 0;
        float spread = random_below(seed, 8) ? 1.5f : 9;
        sw_vec2 points[3];
        for (uint32_t i = 0; i < added; i++) {
            sw_vec2 shift = {random_in(seed, -spread, spread), random_in(seed, -spread, spread)};
            points[i] = line->points[first];
            points[i] =
                random_below(seed, 10) ? snapped(sw_v2_add(points[i], shift), lattice) : points[i];
        }
        splice(line, first, first + removed <= line->count ? removed : 0, points, added);
    }
    for (uint32_t turns = is_closed && !random_below(seed, 4) ? random_below(seed, 40) : 0;
         turns > 0; turns--) {
        sw_vec2 point = line->points[0];
        splice(line, 0, 1, &point, 0);
        splice(line, line->count, 0, &point, 1);
    }
}

static void assert_same_answers(const sw_world *edited, const sw_world *fresh, uint32_t *seed)
{
    for (int i = 0; i < 40; i++) {
        sw_vec2 point = {random_in(seed, -25, 25), random_in(seed, -25, 25)};
        sw_vec2 direction = {random_in(seed, -1, 1), random_in(seed, -1, 1)};
        sw_hit a = ray_hit(edited, point, direction), b = ray_hit(fresh, point, direction);
        // The two may drop different corners that lie within 0.02 mm of a side.
        if (count_at(edited, point) != count_at(fresh, point) || a.flags != b.flags ||
            fabsf((a.distance - b.distance) * sw_v2_dot(a.normal, direction)) > 1e-3f) {
            ck_abort_msg("from (%g, %g), a ray goes %g and not %g", (double)point.x,
                         (double)point.y, (double)a.distance, (double)b.distance);
        }
    }
}

static sw_geometry placed_at_random(sw_geometry geometry, uint32_t *seed)
{
    if (random_below(seed, 2)) {
        geometry.offset = sw_v2(1, -2);
        geometry.rotation = random_in(seed, -3, 3);
        geometry.scale =
            sw_v2(random_below(seed, 2) ? 1.25f : -1.25f, random_below(seed, 4) ? 1.25f : 0.5f);
    }
    return geometry;
}

static void try_random_edits(uint32_t type, uint32_t seed)
{
    static outline line, next;
    bool lattice = seed % 2;
    seed *= 2654435761U;
    make_blob(&line, &seed, lattice);
    sw_shape_def def = sw_shape_def_default(geometry_of(&line, type));
    def.geometry = lattice ? def.geometry : placed_at_random(def.geometry, &seed);
    sw_world *edited = make_world("grid", 0), *fresh = make_world("grid", 0);
    sw_shape_id shape = first_shape(edited, add_body(edited, SW_BODY_STATIC, 0, 0, def.geometry));
    sw_body_id body = add_body_with(fresh, SW_BODY_STATIC, 0, 0, NO_SHAPE, .body.angle = 0);
    sw_shape_id made = build_shape(fresh, body, def);
    for (int i = 0; i < 150; i++) {
        next = line;
        edit_at_random(&next, &seed, lattice, type != SW_GEOMETRY_CHAIN);
        def.geometry.points = next.points;
        def.geometry.point_count = next.count;
        sw_shape_id remade;
        sw_result result = sw_shape_create(fresh, body, &def, &remade);
        ck_assert_int_eq(sw_shape_set(edited, shape, &def), result);
        if (result == SW_OK) {
            must(sw_shape_destroy(fresh, made));
            made = remade;
            line = next;
        }
        assert_same_answers(edited, fresh, &seed);
        if (type == SW_GEOMETRY_POLYGON) {
            ck_assert_float_eq_tol(area_of_pieces(edited), area_of_pieces(fresh), 0.01f);
        }
        run_ticks(edited, i % 2, 0);
    }
    sw_world_destroy(edited);
    sw_world_destroy(fresh);
}

START_TEST(edited_shape_is_refused_and_answers_queries_as_a_fresh_one_is_and_does)
{
    const char *more = getenv("SWIVEL_TEST_SEEDS");
    for (long seed = 0; seed < (more ? strtol(more, NULL, 10) : 12); seed++) {
        try_random_edits(types[_i], (uint32_t)seed);
    }
}
END_TEST

// The wall is one piece, whose top runs under the corners of the battlements without sharing them.
START_TEST(notch_between_battlements_does_not_fill_them_twice)
{
    static outline line = {2, {{0, -90}, {80, -90}}};
    for (int i = 0; i < 8; i++) {
        float x = 80 - 10 * (float)i;
        const sw_vec2 stretch[] = {{x, 0},     {x - 2, 0},    {x - 4, 0}, {x - 6, 0},
                                   {x - 8, 0}, {x - 8.5f, 1}, {x - 9, 0}};
        splice(&line, line.count, 0, stretch, 7);
    }
    splice(&line, line.count, 0, &(sw_vec2){0, 0}, 1);
    sw_world *world = make_world("grid", 0);
    sw_body_id wall =
        add_body(world, SW_BODY_STATIC, 0, 0, geometry_of(&line, SW_GEOMETRY_POLYGON));
    for (int i = 0; i < 8; i++) {
        line.points[4 + 7 * (i * 3 % 8)].y = -1;
        change_shape(world, first_shape(world, wall), .geometry.points = line.points);
        ck_assert_float_eq_tol(area_of_pieces(world), 7204 - 2 * (float)(i + 1), 0.01f);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(edited_dynamic_polygon_has_the_mass_of_a_fresh_one)
{
    static outline line;
    make_ground(&line, SW_GEOMETRY_POLYGON, 200, 1);
    sw_world *world = make_world("grid", 0);
    sw_body_id body = add_body(world, SW_BODY_DYNAMIC, 0, 0, geometry_of(&line, types[_i]));
    run_ticks(world, 1, 0);
    dig_crater(&line, 10, 8);
    change_shape(world, first_shape(world, body), .geometry = geometry_of(&line, types[_i]));
    sw_body_id fresh = add_body(world, SW_BODY_DYNAMIC, 0, 99, geometry_of(&line, types[_i]));
    ck_assert_float_eq_tol(state_of(world, body).mass, state_of(world, fresh).mass, 0.01f);
    ck_assert_float_lt(state_of(world, body).mass, 2950);
    sw_world_destroy(world);
}
END_TEST

START_TEST(bad_point_in_an_edit_is_named_and_changes_nothing)
{
    static outline line;
    make_ground(&line, types[_i], 200, 1);
    sw_world *world = make_world("grid", 0);
    sw_shape_def def = sw_shape_def_default(geometry_of(&line, types[_i]));
    sw_shape_id shape = first_shape(world, add_body(world, SW_BODY_STATIC, 0, 0, def.geometry));
    uint64_t checksum = sw_world_checksum(world);
    line.points[77].y = NAN;
    assert_refused(sw_shape_set(world, shape, &def), SW_ERR_INVALID, "point 77");
    line.points[77].y = 1e6f;
    assert_refused(sw_shape_set(world, shape, &def), SW_ERR_LIMIT, "50 km");
    if (_i < 2) {
        line.points[77].y = -40;
        assert_refused(sw_shape_set(world, shape, &def), SW_ERR_INVALID, "crosses itself");
    }
    ck_assert_uint_eq(sw_world_checksum(world), checksum);
    sw_world_destroy(world);
}
END_TEST

START_TEST(edit_that_runs_out_of_memory_changes_nothing)
{
    static outline line;
    make_ground(&line, types[_i], 200, 1);
    test_heap heap;
    sw_world *world = make_world_with("grid", 0, .def.allocator = counted_by(&heap));
    sw_shape_id shape =
        first_shape(world, add_body(world, SW_BODY_STATIC, 0, 0, geometry_of(&line, types[_i])));
    uint64_t checksum = sw_world_checksum(world);
    float height = ray_hit(world, sw_v2(10, 9), sw_v2(0, -1)).point.y;
    dig_crater(&line, 10, 3);
    sw_shape_def def = sw_shape_def_default(geometry_of(&line, types[_i]));
    sw_result result = SW_ERR_MEMORY;
    for (long call = 1; result != SW_OK; call++) {
        ck_assert_int_eq(result, SW_ERR_MEMORY);
        ck_assert_uint_eq(sw_world_checksum(world), checksum);
        ck_assert_float_eq(ray_hit(world, sw_v2(10, 9), sw_v2(0, -1)).point.y, height);
        heap.fail_at = heap.calls + call;
        result = sw_shape_set(world, shape, &def);
        heap.fail_at = 0;
    }
    ck_assert_float_lt(ray_hit(world, sw_v2(10, 9), sw_v2(0, -1)).point.y, height - 2);
    sw_world_destroy(world);
    ck_assert_int_eq(heap.bytes, 0);
}
END_TEST

void add_edit_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "edits");
    tcase_add_loop_test(
        tcase, edited_shape_is_refused_and_answers_queries_as_a_fresh_one_is_and_does, 0, 4);
    tcase_add_test(tcase, notch_between_battlements_does_not_fill_them_twice);
    tcase_add_loop_test(tcase, edited_dynamic_polygon_has_the_mass_of_a_fresh_one, 0, 2);
    tcase_add_loop_test(tcase, bad_point_in_an_edit_is_named_and_changes_nothing, 0, 4);
    tcase_add_loop_test(tcase, edit_that_runs_out_of_memory_changes_nothing, 0, 4);
}
