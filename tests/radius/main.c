// A radius on a geometry that has none: refused in a call, but not from an old file or program.
#include "builder.h"

#include <swivel/physics.h>

static const sw_vec2 corners[] = {{0, 0}, {1, 0}, {0, 1}};

START_TEST(radius_that_a_type_would_ignore_is_refused)
{
    const sw_geometry kinds[] = {sw_box(1, 1),         sw_polygon(corners, 3),
                                 sw_chain(corners, 3), sw_segment(corners[0], corners[1]),
                                 sw_loop(corners, 3),  sw_plane(sw_v2(0, 1))};
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id map = build_map(world, plain_map(sw_v2(1, 1)));
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        sw_body_id body = add_body(world, SW_BODY_STATIC, 0, 0, kinds[i]);
        sw_shape_def def = sw_shape_def_default(kinds[i]);
        def.geometry.radius = i % 2 ? 0.25f : -0.25f;
        const char *words = "0.25, but only a circle, capsule or ring";
        assert_refused(sw_shape_create(world, body, &def, NULL), SW_ERR_INVALID, words);
        assert_refused(sw_shape_set(world, first_shape(world, body), &def), SW_ERR_INVALID, words);
        if (i < 2) {
            sw_hit hit;
            uint32_t count;
            sw_ray path = {{0, 5}, {0, -1}, 9};
            assert_refused(sw_query_cast(world, &def.geometry, path, NULL, &hit, sizeof hit),
                           SW_ERR_INVALID, words);
            assert_refused(sw_query_overlap(world, &def.geometry, path.origin, NULL,
                                            SW_BUFFER(&hit, 1), &count),
                           SW_ERR_INVALID, words);
            sw_tile_def tile = WITH(sw_tile_def_default(), .geometries = SW_SPAN(&def.geometry, 1));
            assert_refused(sw_tilemap_add_kind(world, map, &tile, NULL), SW_ERR_INVALID, words);
        }
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(program_built_against_the_first_release_is_not_refused)
{
    sw_world_def def = sw_world_def_default();
    def.struct_size = offsetof(sw_world_def, lenient);
    sw_world *plain;
    sw_ecs *ecs;
    assert_ok(sw_world_create(&def, &plain));
    assert_ok(sw_ecs_create(NULL, &ecs));
    assert_ok(sw_physics_install(ecs, &def));
    sw_geometry box = sw_box(100, 100);
    box.radius = 25;
    add_body(plain, SW_BODY_STATIC, 0, 0, box);
    sw_hit hit;
    sw_ray path = {{0, 500}, {0, -1}, 900};
    assert_ok(sw_query_cast(plain, &box, path, NULL, &hit, sizeof hit));
    ck_assert_float_eq_tol(hit.distance, 400, 1); // A cast stops within the slop.
    assert_ok(sw_query_cast(sw_physics_world(ecs), &box, path, NULL, &hit, sizeof hit));
    sw_ecs_destroy(ecs);
    sw_world_destroy(plain);
}
END_TEST

// Swivel 1.0.0 wrote both samples. They hold a unit box at (0, 0), and one at (10, 0) as the only
// cell of a tile map. Each has a radius of 0.25. The recording makes them, sets the first box's
// radius to 0.5, and takes a step.
static void assert_has_two_plain_boxes(sw_world *world)
{
    sw_hit hit;
    for (int box = 1; box >= 0; box--) {
        sw_ray down = {{10 * (float)box, 5}, {0, -1}, 9};
        assert_ok(sw_query_ray(world, down, NULL, &hit, sizeof hit));
        ck_assert_float_eq_tol(hit.distance, 4.5f, 1e-5f); // Rounding alone.
        sw_shape_def def = shape_def_of(world, hit.shape);
        def.material.friction = 0.125f;
        def.geometry.offset.x += box == 0 ? 0.125f : 0;
        assert_ok(sw_shape_set(world, hit.shape, &def));
    }
}

START_TEST(old_save_with_such_a_radius_keeps_its_meaning)
{
    sw_world *world = make_world(providers[_i], 0);
    assert_ok(sw_world_load_file(world, SAMPLES "/boxes.swivel"));
    assert_has_two_plain_boxes(world);
    assert_ok(sw_world_switch(world, "grid"));
    sw_world_destroy(world);
}
END_TEST

START_TEST(old_recording_with_such_a_radius_keeps_its_meaning)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_replay *replay;
    sw_replay_info info;
    assert_ok(sw_replay_open(world, SAMPLES "/boxes.swrec", &replay));
    assert_ok(sw_replay_step(replay));
    assert_ok(sw_replay_get_info(replay, &info, sizeof info));
    ck_assert(!info.refused && !info.diverged_at && info.revision_order < 0);
    assert_has_two_plain_boxes(world);
    sw_replay_close(replay);
    sw_geometry box = WITH(sw_box(1, 1), .radius = 1);
    sw_hit hit;
    assert_refused(sw_query_cast(world, &box, (sw_ray){{0, 5}, {0, -1}, 9}, NULL, &hit, sizeof hit),
                   SW_ERR_INVALID, "radius");
    sw_world_destroy(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("radius");
    TCase *tcase = add_case(suite, "radius");
    add_provider_test(tcase, radius_that_a_type_would_ignore_is_refused);
    tcase_add_test(tcase, program_built_against_the_first_release_is_not_refused);
    add_provider_test(tcase, old_save_with_such_a_radius_keeps_its_meaning);
    add_provider_test(tcase, old_recording_with_such_a_radius_keeps_its_meaning);
    return suite;
}
