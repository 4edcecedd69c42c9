// physics.json, alone and under a scene.
#include "assets_tests.h"

START_TEST(every_setting_is_read)
{
    sw_config *config;
    assert_ok(load_config(JSON({"swivel": 1, "unitsPerMeter": 32, "gravity": [1, 2], "up": [1, 0],
                                "substeps": 7, "sleep": false, "continuous": false, "timeToSleep": 2,
                                "restitutionThreshold": 3, "hitThreshold": 4, "maxSpeed": 500,
                                "overlapBudget": 6}),
                                &config));
    const sw_settings expected = {sizeof expected, 0, 32, {1, 2}, {1, 0}, 7, 2, 3, 4, 500, 6};
    ck_assert(memcmp(sw_config_settings(config), &expected, sizeof expected) == 0);
    sw_config_destroy(config);
}
END_TEST

START_TEST(a_scene_applies_over_the_file_and_defaults_follow_its_scale)
{
    sw_config *base;
    sw_scene *scene;
    sw_scene_info info;
    assert_ok(load_config(
        JSON({"unitsPerMeter": 10, "substeps": 2, "sleep": false, "hitThreshold": 7,
                                "layers": {"1": "Player", "2": "Old"}, "ignoredCollisions": [[1, "Player"]],
                                "options": {"grid": {"cell_size": 2, "vector": 1}}}),
                         &base));
    assert_ok(load_scene(JSON({"physics": {"unitsPerMeter": 2, "substeps": 8, "layers": {"2": "Foe"},
                                           "ignoredCollisions": [["Foe", "Player"]],
                                           "options": {"grid": {"vector": 0}}}}),
        base, &scene));
    sw_config_destroy(base);
    assert_ok(sw_scene_get_info(scene, &info, sizeof info));

    sw_settings expected = sw_settings_default(2);
    expected.substeps = 8;
    expected.flags = SW_WORLD_CONTINUOUS;
    expected.hit_threshold = 7;
    ck_assert(memcmp(sw_config_settings(info.config), &expected, sizeof expected) == 0);

    sw_world *world = make_world("grid", 0);
    assert_ok(sw_config_apply_layers(info.config, world));
    ck_assert_str_eq(sw_layer_name(world, 2), "Foe");
    ck_assert(!sw_layer_collides(world, 1, 1) && !sw_layer_collides(world, 1, 2));
    ck_assert(sw_layer_collides(world, 2, 2));
    sw_world_destroy(world);

    char provider[64];
    assert_ok(sw_config_provider(info.config, NULL, provider, sizeof provider));
    ck_assert_str_eq(provider, "grid:vector=0:cell_size=2");
    assert_ok(sw_config_provider(info.config, "grid:cell_size=3", provider, sizeof provider));
    ck_assert_str_eq(provider, "grid:cell_size=3:vector=0");
    assert_refused(sw_config_provider(info.config, NULL, provider, 8), SW_ERR_LIMIT, "8 bytes");
    sw_scene_destroy(scene);
}
END_TEST

static const struct {
    const char *text, *words;
} mistakes[] = {
    {JSON({"gravty": [0, 1]}), "unknown key \"gravty\"; did you mean \"gravity\"?"},
     {JSON({"units_per_metre": 1}), "did you mean \"unitsPerMeter\"?"},
      {JSON({"MaxSpeed": 1}), "did you mean \"maxSpeed\"?"},
       {JSON({"wind": 1}), "choose from: swivel, provider,"},
        {JSON({"unitsPerMeter": 0}), "unitsPerMeter: is 0"},
         {JSON({"layers": {"64": "Far"}}), "from 0 to 63"},
          {JSON({"layers": {"Player": 1}}), "must be a layer's number"},
           {JSON({"layers": {"1": "A", "01": "B"}}), "layer 1 is named twice"},
            {JSON({"layers": {"1": "A", "2": "A"}}), "layers 1 and 2 are both named"},
             {JSON({"layers": {"1": "2"}}), "not a number"},
              {JSON({"layers": {"1": "Player"}, "ignoredCollisions": [["Playr", 1]]}),
                                "ignoredCollisions[0][0]: no layer is named \"Playr\"; did you "
                                "mean \"Player\"?"},
                    {JSON({"ignoredCollisions": [1, 2]}), "two layers"},
                     {JSON({"options": {"grid": {"vector": "wide"}}}),
                            "options.grid.vector: is the text"},
                      {JSON({"options": {"./plugin.so": {}}}), "a plain name"},
};

START_TEST(mistakes_are_named_with_their_cure)
{
    sw_config *config;
    assert_refused(load_config(mistakes[_i].text, &config), SW_ERR_FORMAT, mistakes[_i].words);
}
END_TEST

START_TEST(a_newer_version_is_refused_before_its_keys_are)
{
    sw_config *config;
    assert_refused(load_config(JSON({"wind": 3, "swivel": 2}), &config), SW_ERR_VERSION,
                               "newer Swivel");
}
END_TEST

/// Loads the configuration under a scene. Errors must name physics.json, not the scene.
static sw_result choose_provider(const char *text)
{
    sw_config *config;
    sw_scene *scene;
    sw_scene_info info;
    char provider[64];
    assert_ok(load_config(text, &config));
    assert_ok(load_scene("{}", config, &scene));
    sw_config_destroy(config);
    assert_ok(sw_scene_get_info(scene, &info, sizeof info));
    sw_result result = sw_config_provider(info.config, NULL, provider, sizeof provider);
    sw_scene_destroy(scene);
    return result;
}

START_TEST(providers_and_options_are_checked_when_chosen)
{
    assert_ok(choose_provider(JSON({"options": {"not-installed": {"any": true}}})));
    assert_refused(choose_provider(JSON({"provider": "gird"})), SW_ERR_NOT_FOUND,
                                   "physics.json: provider:");
    assert_refused(choose_provider(JSON({"options": {"gird": {"vector": 0}}})), SW_ERR_NOT_FOUND,
                                   "did you mean \"grid\"");
    ck_assert_int_ne(choose_provider(JSON({"options": {"grid": {"vectr": 0}}})), SW_OK);
    ck_assert_ptr_nonnull(strstr(sw_last_error(), "physics.json: options.grid:"));
}
END_TEST

static const struct {
    const char *text, *plugin;
} choices[] = {
    {"{}", NULL},
    {"{\"provider\": \"grid\"}", NULL},
    {"{\"provider\": \"grid:cell_size=0.5\"}", NULL},
    {"{\"provider\": \"./art.png\"}", "mods/art.png"},
    {"{\"provider\": \"/lib/art\"}", "/lib/art"},
    {"{\"provider\": \"art.so\"}", "art.so"},
    {"{\"provider\": \"art.so:speed=1\"}", "art.so:speed=1"},
    {"{\"provider\": \"grid:x/../art\"}", "mods/art"},
    {"{\"provider\": \"..\\\\art\"}", "..\\art"},
};

START_TEST(a_plugin_path_is_shown_and_an_untrusted_file_may_not_give_one)
{
    sw_config *config;
    sw_load_def def = in_memory();
    put_file("mods/physics.json", choices[_i].text);
    assert_ok(sw_config_load("mods/physics.json", &def, &config));
    const char *file = "";
    ck_assert_pstr_eq(sw_config_plugin(config, &file), choices[_i].plugin);
    ck_assert_pstr_eq(file, choices[_i].plugin ? "mods/physics.json" : NULL);
    sw_config_destroy(config);

    def.flags = SW_LOAD_UNTRUSTED;
    sw_result result = sw_config_load("mods/physics.json", &def, &config);
    if (choices[_i].plugin) {
        assert_refused(result, SW_ERR_INVALID, "mods/physics.json:1: provider:");
    } else {
        assert_ok(result);
    }
    sw_config_destroy(config);
}
END_TEST

START_TEST(an_untrusted_scene_may_use_the_games_plugin_but_not_its_own)
{
    sw_config *base;
    sw_scene *scene;
    sw_scene_info info;
    assert_ok(load_config("{\"provider\": \"./game.so\"}", &base));
    sw_load_def def = in_memory();
    def.flags = SW_LOAD_UNTRUSTED;
    put_file("level.json", "{\"physics\": {\"provider\": \"./art.png\"}}");
    assert_refused(sw_scene_load("level.json", base, &def, &scene), SW_ERR_INVALID, "not trusted");
    put_file("plain.json", "{}");
    assert_ok(sw_scene_load("plain.json", base, &def, &scene));
    assert_ok(sw_scene_get_info(scene, &info, sizeof info));
    ck_assert_str_eq(sw_config_plugin(info.config, NULL), "./game.so");
    sw_scene_destroy(scene);

    // A program built before there were flags has none, whatever lies after its struct.
    def.struct_size = offsetof(sw_load_def, flags);
    assert_ok(sw_scene_load("level.json", base, &def, &scene));
    sw_scene_destroy(scene);
    def.struct_size = sizeof def;
    def.flags = 2;
    assert_refused(sw_scene_load("plain.json", base, &def, &scene), SW_ERR_INVALID, "flags 0x2");
    sw_config_destroy(base);
}
END_TEST

void add_config_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "config");
    tcase_add_test(tests, every_setting_is_read);
    tcase_add_test(tests, a_scene_applies_over_the_file_and_defaults_follow_its_scale);
    tcase_add_loop_test(tests, mistakes_are_named_with_their_cure, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, a_newer_version_is_refused_before_its_keys_are);
    tcase_add_test(tests, providers_and_options_are_checked_when_chosen);
    tcase_add_loop_test(tests, a_plugin_path_is_shown_and_an_untrusted_file_may_not_give_one, 0,
                        COUNT_OF(choices));
    tcase_add_test(tests, an_untrusted_scene_may_use_the_games_plugin_but_not_its_own);
}
