#include "shapes.h"

#define POLYGON(points) sw_polygon(points, sizeof(points) / sizeof *(points))

static double outline_area(const sw_vec2 *points, uint32_t count)
{
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        sw_vec2 next = points[(i + 1) % count];
        area += ((double)points[i].x * next.y - (double)points[i].y * next.x) / 2;
    }
    return fabs(area);
}

static bool outline_holds(const sw_vec2 *points, uint32_t count, sw_vec2 p)
{
    bool inside = false;
    for (uint32_t i = 0; i < count; i++) {
        sw_vec2 a = points[i];
        sw_vec2 b = points[(i + 1) % count];
        inside ^= (a.y > p.y) != (b.y > p.y) && p.x < a.x + (p.y - a.y) * (b.x - a.x) / (b.y - a.y);
    }
    return inside;
}

// Also checks that each piece is convex, runs the right way, and has true normals.
static double area_of(const parts *all)
{
    double area = 0;
    expect(all->result == SW_OK, "%s", all->problem.text);
    for (uint32_t n = 0; n < all->count; n++) {
        const sw_primitive *piece = &all->items[n];
        expect(piece->count >= 3 && piece->count <= 8, "%u points", piece->count);
        for (uint32_t i = 0; i < piece->count; i++) {
            expect(fabsf(swg_length(piece->normals[i]) - 1) < 1e-6f, "a normal's length");
            for (uint32_t j = 0; j < piece->count; j++) {
                sw_vec2 arm = swg_sub(piece->points[j], piece->points[i]);
                expect(swg_dot(arm, piece->normals[i]) <= 3e-7f * swg_length(arm), "not convex");
            }
        }
        area += swg_primitive_mass(piece).area;
    }
    return area;
}

static uint32_t expect_covered(const sw_vec2 *points, uint32_t count, uint32_t *seed)
{
    const parts *all = split(sw_polygon(points, count));
    double wanted = outline_area(points, count);
    double area = area_of(all);
    expect(fabs(area / wanted - 1) < 1e-4, "area %g, not %g", area, wanted);
    for (int i = 0; i < 20; i++) {
        sw_vec2 p =
            swg_add(points[(int)random_in(seed, 0, (float)count)], random_pose(seed, 1).position);
        float gap = INFINITY;
        for (uint32_t n = 0; n < all->count; n++) {
            gap = swg_min(gap, swg_point_distance(&all->items[n], pose(0, 0, 0), p));
        }
        expect(fabsf(gap) < 1e-4f || (gap < 0) == outline_holds(points, count, p), "wrong side");
    }
    return all->count;
}

START_TEST(random_concave_polygons_are_covered_exactly)
{
    uint32_t seed = 3;
    for (int round = 0; round < 1500; round++) {
        sw_vec2 points[120];
        uint32_t corners = (uint32_t)random_in(&seed, 5, 40);
        uint32_t count = 0;
        for (uint32_t i = 0; i < corners; i++) {
            float angle = 2 * SWG_PI * ((float)i + random_in(&seed, 0, 0.9f)) / (float)corners;
            sw_vec2 arm = sw_v2(random_in(&seed, 0.5f, 4), 0);
            sw_vec2 point = swg_rotate(swg_rot(round % 2 ? angle : -angle), arm);
            if (count > 0 && random_in(&seed, 0, 1) < 0.2f) {
                points[count] = swg_lerp(points[count - 1], point, 0.3f);
                count++;
            }
            points[count++] = point;
            if (random_in(&seed, 0, 1) < 0.2f) {
                points[count++] = point;
            }
        }
        expect(expect_covered(points, count, &seed) <= corners - 2, "too many pieces");
    }
}
END_TEST

// On a lattice, many cuts would pass exactly through other corners.
START_TEST(random_staircases_are_covered_exactly)
{
    uint32_t seed = 4;
    for (int round = 0; round < 1000; round++) {
        sw_vec2 points[64];
        uint32_t columns = (uint32_t)random_in(&seed, 2, 16);
        for (uint32_t i = 0; i < 2 * columns; i++) {
            bool top = i >= columns;
            float x = (float)(top ? 2 * columns - i : i);
            float y = floorf(random_in(&seed, 1, 4)) * (top ? 1.0f : -1.0f);
            points[2 * i] = sw_v2(x, y);
            points[2 * i + 1] = sw_v2(top ? x - 1 : x + 1, y);
        }
        expect_covered(points, 4 * columns, &seed);
    }
}
END_TEST

START_TEST(simple_shapes_take_few_pieces)
{
    uint32_t seed = 5;
    const sw_vec2 ell[] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
    const sw_vec2 cup[] = {{-1, -1},   {3, -1},    {3, 1}, {2, 1},
                           {2, -0.5f}, {1, -0.5f}, {1, 1}, {-1, 1}};
    const sw_vec2 frame[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0},
                             {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
    ck_assert_uint_eq(expect_covered(ell, 6, &seed), 2);
    ck_assert_uint_eq(expect_covered(cup, 8, &seed), 3);
    ck_assert_uint_le(expect_covered(frame, 10, &seed), 5);
}
END_TEST

START_TEST(the_largest_spiral_is_split)
{
    static sw_vec2 points[SWG_MAX_POLYGON_POINTS + 1];
    uint32_t seed = 6;
    for (int i = 0; i < 2048; i++) {
        sw_rot turn = swg_rot(0.05f * (float)i);
        points[i] = swg_rotate(turn, sw_v2(2 + 0.01f * (float)i, 0));
        points[4095 - i] = swg_rotate(turn, sw_v2(1.5f + 0.01f * (float)i, 0));
    }
    expect_covered(points, 4096, &seed);
    ck_assert_int_eq(split(POLYGON(points))->result, SW_ERR_LIMIT);
}
END_TEST

START_TEST(boxes_along_the_axes_stay_boxes)
{
    sw_geometry box = sw_box(4, 2);
    box.offset = sw_v2(1, 0);
    box.rotation = SWG_PI / 2;
    box.scale = sw_v2(-2, 1);
    sw_primitive made = only(box);
    ck_assert_uint_eq(made.kind, SW_PRIMITIVE_BOX);
    ck_assert(swg_equal(made.points[0], sw_v2(-4, -2)) && swg_equal(made.points[2], sw_v2(0, 2)));

    box.rotation = 0.3f;
    ck_assert_uint_eq(only(box).kind, SW_PRIMITIVE_POLYGON);
    ck_assert_double_eq_tol(area_of(split(box)), 16, 1e-4);
    ck_assert_uint_eq(only(sw_box(0.001f, 50)).kind, SW_PRIMITIVE_BOX);
}
END_TEST

START_TEST(round_shapes_scaled_unevenly_become_polygons)
{
    sw_geometry shapes[] = {sw_circle(1), sw_capsule(sw_v2(-1, -1), sw_v2(2, 3), 1)};
    for (int i = 0; i < 2; i++) {
        shapes[i].rotation = 0.7f;
        shapes[i].scale = sw_v2(-2, 2);
        ck_assert_float_eq(only(shapes[i]).radius, 2);
        shapes[i].scale = sw_v2(-2, 0.5f);
        // The polygon lies within 2.5 mm of an outline some 10 m long.
        ck_assert_double_eq_tol(area_of(split(shapes[i])), SWG_PI + (float)i * 10, 0.025);
    }
}
END_TEST

START_TEST(chains_keep_their_free_side_and_know_their_neighbours)
{
    const sw_vec2 points[] = {{0, 0}, {0, 0}, {1, 0}, {1, 0}, {2, 1}, {0, 1}, {0, 0}};
    const parts *all = split(sw_loop(points, 7));
    ck_assert_uint_eq(all->count, 4);
    for (uint32_t i = 0; i < 4; i++) {
        ck_assert(swg_equal(all->items[i].ghosts[0], all->items[(i + 3) % 4].points[0]));
        ck_assert(swg_equal(all->items[i].points[1], all->items[(i + 1) % 4].points[0]));
        ck_assert(swg_equal(all->items[i].ghosts[1], all->items[(i + 1) % 4].points[1]));
    }
    sw_geometry ground = sw_chain(points, 4);
    ck_assert_float_eq(only(ground).normals[0].y, -1);
    ground.scale = sw_v2(-1, 1);
    ck_assert_float_eq(only(ground).normals[0].y, -1);
    ground.scale = sw_v2(1, -1);
    ck_assert_float_eq(only(ground).normals[0].y, 1);
}
END_TEST

START_TEST(bad_geometry_is_refused_with_its_cause)
{
    const sw_vec2 bow[] = {{0, 0}, {1, 1}, {1, 0}, {0, 1}};
    const sw_vec2 pinched_bow[] = {{0, 0}, {1, 1}, {3, 2}, {3, 0}, {1, 1}, {0, 3}};
    const sw_vec2 twice[] = {{0, 0}, {1, 0}, {0, 1}, {0, 0}, {1, 0}, {0, 1}};
    const sw_vec2 sliver[] = {{0, 0}, {10, 0}, {5, 0.0005f}};
    const sw_vec2 line[] = {{0, 0}, {1, 1}, {2, 2}};
    const sw_vec2 nan[] = {{0, 0}, {1, NAN}, {2, 2}};
    const sw_vec2 dot[] = {{1, 1}, {1, 1}, {1, 1}};
    sw_geometry flat = sw_box(1, 1), oval = sw_ring(1), tiles = sw_box(1, 1), spun = sw_box(1, 1);
    flat.scale.y = 0;
    oval.scale.y = 2;
    tiles.type = SW_GEOMETRY_TILES;
    spun.rotation = INFINITY;
    const struct {
        sw_geometry geometry;
        const char *words;
    } cases[] = {
        {POLYGON(bow), "crosses itself near (0.5, 0.5)"},
        {POLYGON(pinched_bow), "crosses itself"},
        {POLYGON(twice), "crosses itself"},
        {POLYGON(sliver), "1 mm"},
        {POLYGON(line), "1 mm"},
        {POLYGON(nan), "point 1"},
        {sw_polygon(NULL, 3), "at least 3"},
        {sw_chain(dot, 3), "apart"},
        {sw_circle(0.0004f), "1 mm"},
        {sw_circle(-1), "1 mm"},
        {sw_circle(NAN), "finite"},
        {sw_circle(60000), "50 km"},
        {sw_box(1, -1), "height"},
        {sw_box(3e38f, 1), "50 km"},
        {sw_segment(dot[0], dot[1]), "length"},
        {sw_plane(sw_v2(0, 0)), "normal"},
        {flat, "scale"},
        {oval, "evenly"},
        {tiles, "tile map"},
        {spun, "rotation"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const parts *all = split(cases[i].geometry);
        ck_assert_msg(all->result != SW_OK && all->count == 0 &&
                          strstr(all->problem.text, cases[i].words),
                      "case %zu: \"%s\"", i, all->problem.text);
    }
}
END_TEST

// Random points on a small lattice touch, cross and double back in every way.
START_TEST(any_outline_is_refused_or_covered)
{
    uint32_t seed = 7;
    int accepted = 0;
    for (int round = 0; round < 30000; round++) {
        sw_vec2 points[9];
        uint32_t count = (uint32_t)random_in(&seed, 3, 10);
        for (uint32_t i = 0; i < count; i++) {
            sw_vec2 point = random_pose(&seed, 2).position;
            points[i] = sw_v2(floorf(point.x), floorf(point.y));
        }
        if (split(sw_polygon(points, count))->result == SW_OK) {
            expect_covered(points, count, &seed);
            accepted++;
        }
    }
    ck_assert_int_gt(accepted, 5000);
}
END_TEST

void add_decompose_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "decompose");
    tcase_add_test(tcase, random_concave_polygons_are_covered_exactly);
    tcase_add_test(tcase, random_staircases_are_covered_exactly);
    tcase_add_test(tcase, simple_shapes_take_few_pieces);
    tcase_add_test(tcase, the_largest_spiral_is_split);
    tcase_add_test(tcase, boxes_along_the_axes_stay_boxes);
    tcase_add_test(tcase, round_shapes_scaled_unevenly_become_polygons);
    tcase_add_test(tcase, chains_keep_their_free_side_and_know_their_neighbours);
    tcase_add_test(tcase, bad_geometry_is_refused_with_its_cause);
    tcase_add_test(tcase, any_outline_is_refused_or_covered);
}
