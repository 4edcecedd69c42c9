#include "shapes.h"

#define MARGIN 0.02f

static float least_separation(const swg_manifold *manifold)
{
    float least = INFINITY;
    for (uint32_t i = 0; i < manifold->count; i++) {
        least = swg_min(least, manifold->points[i].separation);
    }
    return least;
}

START_TEST(manifolds_agree_with_distance)
{
    uint32_t seed = 20;
    for (int round = 0; round < 30000; round++) {
        sw_primitive a = random_primitive(&seed), b = random_primitive(&seed);
        b = round % 16 == 0 ? only(sw_plane(sw_v2(3, 1))) : round % 16 == 1 ? only(sw_ring(20)) : b;
        sw_pose at_a = random_pose(&seed, 2), at_b = random_pose(&seed, 2);

        // Bring them to about touching, where manifolds are used.
        swg_gap gap = swg_distance(&a, at_a, &b, at_b);
        float shift = random_in(&seed, -0.02f, 0.03f) - gap.distance;
        at_b.position = swg_add_scaled(at_b.position, gap.normal, shift);
        gap = swg_distance(&a, at_a, &b, at_b);
        swg_manifold manifold = swg_collide(&a, at_a, &b, at_b, MARGIN, SLOP);
        if (gap.distance > MARGIN - 0.2f * SLOP) {
            expect(manifold.count == 0 || gap.distance < MARGIN + 1e-5f, "round %d: too far",
                   round);
            continue;
        }
        expect(fabsf(least_separation(&manifold) - gap.distance) < 0.2f * SLOP,
               "round %d: separation %g, distance %g", round, least_separation(&manifold),
               gap.distance);
        for (uint32_t i = 0; i < manifold.count; i++) {
            sw_vec2 point = swg_add(at_a.position, manifold.points[i].offset);
            float most = fabsf(manifold.points[i].separation) / 2 + 1e-4f;
            expect(swg_point_distance(&a, at_a, point) < most &&
                       swg_point_distance(&b, at_b, point) < most,
                   "round %d: a point is off the shapes", round);
        }
        at_b.position = swg_add_scaled(at_b.position, manifold.normal, 0.05f);
        expect(swg_distance(&a, at_a, &b, at_b).distance > gap.distance + 0.045f,
               "round %d: the normal does not part them", round);
    }
}
END_TEST

START_TEST(a_trembling_stack_keeps_its_two_points)
{
    uint32_t seed = 21;
    sw_primitive shapes[] = {only(sw_box(1, 1)), only(sw_capsule(sw_v2(-1, 0), sw_v2(1, 0), 0.5f))};
    for (int round = 0; round < 8000; round++) {
        const sw_primitive *shape = &shapes[round % 2];
        float out = round % 4 < 2 ? 0 : 2000;
        sw_vec2 shake = random_pose(&seed, 0.004f).position;
        sw_pose below = pose(out, out, random_in(&seed, -0.002f, 0.002f));
        sw_pose above = pose(out + shake.x, out + 1 + shake.y, random_in(&seed, -0.002f, 0.002f));
        swg_manifold still = swg_collide(shape, pose(0, 0, 0), shape, pose(0, 1, 0), MARGIN, SLOP);
        swg_manifold now = swg_collide(shape, below, shape, above, MARGIN, SLOP);
        expect(now.count == 2 && now.normal.y > 0.9999f, "round %d: %u points, normal %g", round,
               now.count, now.normal.y);
        for (uint32_t i = 0; i < 2; i++) {
            uint32_t same = now.points[i].feature == still.points[1].feature;
            expect(now.points[i].feature == still.points[same].feature &&
                       fabsf(now.points[i].offset.x - still.points[same].offset.x) < 0.02f,
                   "round %d: a feature changed", round);
        }
    }
}
END_TEST

START_TEST(nothing_catches_on_the_seams_of_a_chain)
{
    sw_primitive movers[] = {only(sw_box(1, 1)), only(sw_circle(0.5f)),
                             only(sw_capsule(sw_v2(-0.4f, 0), sw_v2(0.4f, 0), 0.5f)),
                             only(sw_capsule(sw_v2(0, -0.3f), sw_v2(0, 0.3f), 0.2f))};
    sw_vec2 points[12];
    uint32_t seed = 22;
    for (int round = 0; round < 12000; round++) {
        // Rounding bends the straight line a little, both ways.
        sw_pose ground = random_pose(&seed, 3);
        for (int i = 0; i < 12; i++) {
            points[i] = swg_to_world(ground, sw_v2(4 - 0.75f * (float)i, 0));
        }
        const parts *edges = split(sw_chain(points, 12));
        float x = round % 8 < 4 ? random_in(&seed, -2, 2) : 0.25f * floorf(random_in(&seed, -8, 8));
        float depth = random_in(&seed, -0.01f, 0.03f);
        sw_pose at = {swg_to_world(ground, sw_v2(x, 0.5f - depth)), ground.rotation};
        float deepest = INFINITY;
        for (uint32_t i = 0; i < edges->count; i++) {
            swg_manifold found =
                swg_collide(&movers[round % 4], at, &edges->items[i], pose(0, 0, 0), MARGIN, SLOP);
            sw_vec2 normal = swg_unrotate(ground.rotation, found.normal);
            expect(found.count == 0 || (normal.y < 0 && fabsf(normal.x) < 1e-4f),
                   "round %d: the normal is (%g, %g)", round, normal.x, normal.y);
            deepest = swg_min(deepest, least_separation(&found));
        }
        expect(fabsf(deepest + depth) < 1e-4f, "round %d: %g, not %g", round, deepest, -depth);
    }
}
END_TEST

START_TEST(a_loop_feels_like_the_polygon_that_it_bounds)
{
    uint32_t seed = 23;
    const sw_vec2 corners[] = {{-3, -2}, {3, -2}, {3, 0}, {2, 1}, {0, 1.1f}, {-6, 0}};
    sw_primitive solid = only(sw_polygon(corners, 6));
    sw_primitive edges[6];
    memcpy(edges, split(sw_loop(corners, 6))->items, sizeof edges);
    for (int round = 0; round < 10000; round++) {
        sw_primitive mover = random_primitive(&seed);
        sw_pose origin = pose(0, 0, 0), at = random_pose(&seed, 8);
        swg_gap gap = swg_distance(&solid, origin, &mover, at);
        float wanted = random_in(&seed, -0.004f, 0.01f);
        at.position = swg_add_scaled(at.position, gap.normal, wanted - gap.distance);
        wanted = swg_distance(&solid, origin, &mover, at).distance;
        float deepest = INFINITY;
        for (int i = 0; i < 6; i++) {
            swg_manifold found = swg_collide(&edges[i], origin, &mover, at, MARGIN, SLOP);
            deepest = swg_min(deepest, least_separation(&found));
        }
        expect(fabsf(deepest - wanted) < 0.5f * SLOP, "round %d: %g, not %g", round, deepest,
               wanted);
    }
}
END_TEST

START_TEST(a_point_driven_into_a_seam_is_held)
{
    sw_primitive box = only(sw_box(1, 1));
    uint32_t seed = 24;
    for (int round = 0; round < 5000; round++) {
        float drop = round % 2 ? random_in(&seed, -0.5f, 0.5f) : random_in(&seed, -1e-6f, 1e-6f);
        const sw_vec2 points[] = {{2, -drop}, {0, 0}, {-2, -drop}};
        const parts *edges = split(sw_chain(points, 3));
        float depth = random_in(&seed, 0.01f, 0.1f);
        sw_pose at = pose(random_in(&seed, -0.2f, 0.2f) * depth, sqrtf(0.5f) - depth, SWG_PI / 4);
        float deepest = INFINITY;
        for (uint32_t i = 0; i < 2; i++) {
            swg_manifold found =
                swg_collide(&edges->items[i], pose(0, 0, 0), &box, at, MARGIN, SLOP);
            expect(found.count == 0 || found.normal.y > 0.95f, "round %d: pushed aside", round);
            deepest = swg_min(deepest, least_separation(&found));
        }
        expect(deepest < -0.8f * depth, "round %d: %g at a depth of %g", round, deepest, depth);
    }
}
END_TEST

void add_contact_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "contacts");
    tcase_add_test(tcase, manifolds_agree_with_distance);
    tcase_add_test(tcase, a_trembling_stack_keeps_its_two_points);
    tcase_add_test(tcase, nothing_catches_on_the_seams_of_a_chain);
    tcase_add_test(tcase, a_point_driven_into_a_seam_is_held);
    tcase_add_test(tcase, a_loop_feels_like_the_polygon_that_it_bounds);
}
