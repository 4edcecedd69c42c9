// The first release's physics.json, scenes and text maps still mean the same.
#include "support.h"

#include <swivel/scene.h>
#include <swivel/text_map.h>

START_TEST(physics_json_gives_its_settings)
{
    sw_config *config;
    char provider[64];
    assert_ok(sw_config_load(SAMPLES "/physics.json", NULL, &config));
    const sw_settings *settings = sw_config_settings(config);
    ck_assert(settings->units_per_meter == 32 && settings->gravity.y == 320 &&
              settings->substeps == 6);
    ck_assert(settings->flags == SW_WORLD_CONTINUOUS && settings->max_speed == 6400);
    ck_assert(settings->restitution_threshold == 16 && settings->hit_threshold == 64);
    assert_ok(sw_config_provider(config, "chipmunk", provider, sizeof provider));
    ck_assert_str_eq(provider, "chipmunk:iterations=20");
    sw_config_destroy(config);
}
END_TEST

START_TEST(text_map_gives_its_cells_and_markers)
{
    sw_text_map *map;
    sw_text_map_info info;
    assert_ok(sw_text_map_load(SAMPLES "/map.json", NULL, NULL, &map));
    assert_ok(sw_text_map_get_info(map, &info, sizeof info));
    ck_assert(info.columns == 3 && info.rows == 2 && info.cell_size.y == 8 &&
              info.markers.count == 1);
    ck_assert_uint_eq(sw_text_map_cell(map, (sw_cell){2, 0}), SW_TEXT_MAP_ONE_WAY);
    sw_text_map_destroy(map);
}
END_TEST

START_TEST(scene_plays_as_written)
{
    sw_scene *scene;
    sw_scene_info info;
    sw_scene_instance *instance;
    sw_ecs *ecs;
    assert_ok(sw_scene_load(SAMPLES "/scene.json", NULL, NULL, &scene));
    assert_ok(sw_scene_get_info(scene, &info, sizeof info));
    sw_world_def def = sw_world_def_default();
    def.provider = providers[_i];
    def.settings = sw_config_settings(info.config);
    assert_ok(sw_ecs_create(NULL, &ecs));
    assert_ok(sw_physics_install(ecs, &def));
    assert_ok(sw_scene_spawn(scene, ecs, &instance));
    for (uint32_t step = 0; step < info.steps; step++) {
        assert_ok(sw_ecs_tick(ecs));
    }
    ck_assert_uint_eq(sw_scene_entities(instance).count, 7);
    // The ray meets the top of the second crate, which has come to rest on the map.
    sw_span hits = SW_AT(sw_scene_answer, sw_scene_answers(instance), 0)->hits;
    ck_assert_uint_eq(hits.count, 1);
    ck_assert_float_eq_tol(SW_AT(sw_entity_hit, hits, 0)->distance, 3, 0.015f);
    sw_scene_instance_destroy(instance);
    sw_ecs_destroy(ecs);
    sw_scene_destroy(scene);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("compatibility of text");
    TCase *tcase = add_case(suite, "text");
    tcase_add_test(tcase, physics_json_gives_its_settings);
    tcase_add_test(tcase, text_map_gives_its_cells_and_markers);
    add_provider_test(tcase, scene_plays_as_written);
    return suite;
}
