#include "base/stream.h"
#include "shapes.h"

static bool keep(void *context, const sw_primitive *primitive)
{
    parts *all = context;
    all->items[all->count++] = *primitive;
    return true;
}

const parts *split(sw_geometry geometry)
{
    static parts all;
    static float scratch[SWG_SCRATCH_FOR(SWG_MAX_POLYGON_POINTS) / sizeof(float)];
    all.count = 0;
    all.problem.text[0] = 0;
    all.result = swg_decompose(&geometry, 1, scratch, keep, &all, &all.problem);
    return &all;
}

sw_primitive only(sw_geometry geometry)
{
    const parts *all = split(geometry);
    expect(all->count == 1, "%u pieces; %s", all->count, all->problem.text);
    return all->items[0];
}

static sw_vec2 random_point(uint32_t *seed, float spread)
{
    float x = random_in(seed, -spread, spread);
    return sw_v2(x, random_in(seed, -spread, spread));
}

sw_primitive random_primitive(uint32_t *seed)
{
    sw_vec2 points[SW_PRIMITIVE_MAX_POINTS];
    sw_vec2 end = swg_add(sw_v2(0.6f, 0), random_point(seed, 0.5f));
    float size = random_in(seed, 0.1f, 0.8f);
    uint32_t count = (uint32_t)random_in(seed, 3, 9);
    for (uint32_t i = 0; i < count; i++) {
        sw_rot turn = swg_rot(2 * SWG_PI * ((float)i + random_in(seed, 0, 0.8f)) / (float)count);
        points[i] = sw_v2(turn.c, size * turn.s);
    }
    sw_geometry choices[] = {sw_circle(size),
                             sw_box(2 * size, end.x),
                             sw_capsule(swg_neg(end), end, size / 2),
                             sw_segment(swg_neg(end), end),
                             sw_polygon(points, count),
                             sw_rounded_polygon(points, count, end.x / 4)};
    sw_geometry geometry = choices[(int)random_in(seed, 0, 6)];
    geometry.offset = random_point(seed, 0.3f);
    return only(geometry);
}

sw_pose pose(float x, float y, float angle)
{
    return (sw_pose){{x, y}, swg_rot(angle)};
}

sw_pose random_pose(uint32_t *seed, float spread)
{
    sw_vec2 position = random_point(seed, spread);
    float angle = random_in(seed, -4, 6);
    return pose(position.x, position.y, angle > 4 ? 0 : angle);
}

START_TEST(elementary_functions_agree_with_the_c_library)
{
    uint32_t seed = 1;
    for (int i = 0; i < 50000; i++) {
        float x = random_in(&seed, -80, 80);
        float y = random_in(&seed, -80, 80);
        sw_rot q = swg_rot(x);
        // A float that is nearest to a quarter turn is taken as that turn.
        double snap = q.c == 0 || q.s == 0 ? 4e-6 : 0;
        expect(fabs(q.c - cos((double)x)) < 4e-8 + snap && fabs(q.s - sin((double)x)) < 4e-8 + snap,
               "rot %g", x);
        expect(fabs(swg_atan2(y, x) - atan2((double)y, (double)x)) < 1.3e-7, "atan2 %g %g", y, x);
        expect(fabs(swg_exp(x) / exp((double)x) - 1) < 7e-8, "exp %g", x);
    }
    ck_assert(swg_exp(0) == 1 && swg_exp(-1e9f) == 0 && isinf(swg_exp(1e9f)));
    ck_assert(swg_atan2(0, 0) == 0 && swg_atan2(0, -1) == SWG_PI);
    sw_rot huge = swg_rot(1e30f);
    ck_assert_float_eq_tol(huge.c * huge.c + huge.s * huge.s, 1, 1e-6f);
}
END_TEST

START_TEST(quarter_turns_are_exact)
{
    const sw_rot wanted[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (int i = -8; i <= 8; i++) {
        ck_assert(swg_rot_equal(swg_rot((float)(i * 1.57079632679489662)), wanted[i & 3]));
    }
}
END_TEST

START_TEST(mass_matches_a_sum_over_small_squares)
{
    uint32_t seed = 2;
    for (int round = 0; round < 12; round++) {
        sw_primitive shape = random_primitive(&seed);
        swg_mass mass = swg_primitive_mass(&shape);
        const float step = 0.0125f;
        double area = 0, x = 0, y = 0, inertia = 0;
        for (int i = 0; i < 320 * 320; i++) {
            sw_vec2 arm = {((float)(i % 320) - 159.5f) * step,
                           (floorf((float)i / 320) - 159.5f) * step};
            float gap = swg_point_distance(&shape, pose(0, 0, 0), swg_add(mass.center, arm));
            double part = step * step * swg_clamp(0.5f - gap / step, 0, 1);
            area += part;
            x += part * arm.x;
            y += part * arm.y;
            inertia += part * swg_dot(arm, arm);
        }
        if (shape.count == 2 && shape.radius == 0) {
            ck_assert_float_eq(mass.area, 0);
            continue;
        }
        // The reference is a numerical sum, which blurs the outline by one sampling step.
        ck_assert_double_eq_tol(mass.area / area, 1, 0.01);
        ck_assert_double_lt(hypot(x, y) / area, 0.005);
        ck_assert_double_eq_tol(mass.gyration * area / inertia, 1, 0.02);
    }
}
END_TEST

START_TEST(changing_any_two_signs_changes_a_fingerprint)
{
    float points[16];
    for (int i = 0; i < 16; i++) {
        points[i] = (float)i + 1;
    }
    for (size_t count = 2; count <= 16; count++) {
        size_t size = count * sizeof *points;
        uint64_t plain = swi_fingerprint(SWI_EMPTY_FINGERPRINT, points, size);
        for (size_t a = 0; a < count; a++) {
            for (size_t b = a + 1; b < count; b++) {
                float mirrored[16];
                memcpy(mirrored, points, size);
                mirrored[a] = -points[a];
                mirrored[b] = -points[b];
                ck_assert(swi_fingerprint(SWI_EMPTY_FINGERPRINT, mirrored, size) != plain);
            }
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("geometry");
    TCase *tcase = add_case(suite, "numbers");
    tcase_add_test(tcase, elementary_functions_agree_with_the_c_library);
    tcase_add_test(tcase, quarter_turns_are_exact);
    tcase_add_test(tcase, mass_matches_a_sum_over_small_squares);
    tcase_add_test(tcase, changing_any_two_signs_changes_a_fingerprint);
    add_decompose_tests(suite);
    add_pair_tests(suite);
    add_contact_tests(suite);
    return suite;
}
