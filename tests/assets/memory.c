// Loading when memory runs out, and when the text is damaged at random.
#include "assets_tests.h"

#include <jansson.h>

#include <errno.h>
#include <stdlib.h>

static const char settings_text[] =
    JSON({"provider": "grid", "layers": {"1": "A"}, "options": {"grid": {"vector": 0}}});

static const char scene_text[] = JSON({
    "about": "A little of everything.", "physics": {"unitsPerMeter": 1, "ignoredCollisions": [["A", 2]]},
    "bodies": [
        {"name": "a", "type": "dynamic", "repeat": {"count": [40, 3], "spacing": [2, 2], "shuffle": true},
         "scatter": {"speed": 1}, "steer": {"goal": [0, 0], "speed": 1},
         "shapes": [{"polygon": [[0, 0], [1, 0], [0, 1]]}, {"capsule": {"a": [0, 0], "b": [1, 0], "radius": 0.1}}]},
        {"name": "hero", "position": [0, -5], "character": {"stepOffset": 0.1}, "shapes": [{"box": [1, 1]}]}],
    "zones": [{"position": [0, -5], "shape": {"hull": [[0, 0], [9, 0], [0, 9]], "round": 1, "group": -1}, "drag": 1}],
    "tilemaps": [{"name": "m", "position": [0, 9], "cellSize": [1, 1], "rows": ["#x-", "###"], "markers": {"x": "spawn"}}],
    "joints": [{"name": "j", "type": "distance", "a": "a.0", "b": "a.1", "repeat": 3, "limit": [0, 99]}],
    "gravitySources": [{"radius": 1, "strength": 1}], "detail": {"tiers": [{"pairsPerBody": 4}]},
    "actions": [
        {"step": 1, "do": "overlap", "name": "all", "shape": {"circle": 500}, "ignore": ["a.3", "m"]},
        {"step": 1, "do": "explode", "name": "blast", "position": [0, 0], "radius": 5, "impulse": 1, "shields": ["A"]},
        {"step": 1, "do": "shiftOrigin", "value": [1, 2]},
        {"step": 1, "do": "filter", "body": "m", "layer": "A"},
        {"step": 1, "until": 2, "do": "move", "body": "hero", "value": [0.1, 0]},
        {"step": 1, "do": "destroy", "joint": "j.1"}]});

/// From the files to the end of one tick. The world's own memory is the C library's.
static sw_result load_and_run(const sw_load_def *def, bool runs)
{
    sw_config *config = NULL;
    sw_scene *scene = NULL;
    sw_ecs *ecs = NULL;
    sw_scene_instance *instance = NULL;
    sw_result result = sw_config_load("physics.json", def, &config);
    if (result == SW_OK) {
        result = sw_scene_load("scene.json", config, def, &scene);
    }
    if (result == SW_OK && runs) {
        sw_scene_info info;
        sw_scene_get_info(scene, &info, sizeof info);
        sw_world_def world =
            WITH(sw_world_def_default(), .settings = sw_config_settings(info.config));
        must(sw_ecs_create(NULL, &ecs));
        result = sw_physics_install(ecs, &world);
    }
    if (result == SW_OK && runs) {
        result = sw_scene_spawn(scene, ecs, &instance);
    }
    if (result == SW_OK && runs) {
        result = sw_ecs_tick(ecs);
    }
    sw_scene_instance_destroy(instance);
    sw_ecs_destroy(ecs);
    sw_scene_destroy(scene);
    sw_config_destroy(config);
    return result;
}

START_TEST(each_refused_allocation_is_an_error_and_leaks_nothing)
{
    put_file("physics.json", settings_text);
    put_file("scene.json", scene_text);
    for (long fail_at = 1;; fail_at++) {
        test_heap heap;
        sw_load_def def = WITH(in_memory(), .allocator = counted_by(&heap));
        heap.fail_at = fail_at;
        sw_result result = load_and_run(&def, true);
        ck_assert(heap.bytes == 0 && files_on_loan() == 0);
        if (heap.calls < fail_at) {
            assert_ok(result);
            ck_assert_int_gt(fail_at, 8);
            break;
        }
        assert_refused(result, SW_ERR_MEMORY, "out of memory");
    }
}
END_TEST

static long parser_calls, parser_fail_at, parser_blocks;

static void *allocate_for_parser(size_t size)
{
    void *memory = ++parser_calls >= parser_fail_at ? NULL : malloc(size);
    errno = memory ? errno : ENOMEM;
    parser_blocks += memory != NULL;
    return memory;
}

static void release_for_parser(void *memory)
{
    parser_blocks -= memory != NULL;
    free(memory);
}

START_TEST(the_parser_may_run_out_of_memory_too)
{
    put_file("physics.json", settings_text);
    put_file("scene.json", scene_text);
    sw_load_def def = in_memory();
    json_set_alloc_funcs(allocate_for_parser, release_for_parser);
    sw_result result = SW_ERR_MEMORY;
    for (parser_fail_at = 1; result != SW_OK; parser_fail_at++) {
        parser_calls = 0;
        result = load_and_run(&def, false);
        if (parser_blocks != 0 ||
            result != (parser_calls < parser_fail_at ? SW_OK : SW_ERR_MEMORY)) {
            ck_abort_msg("from allocation %ld: %ld left, and \"%s\"", parser_fail_at, parser_blocks,
                         sw_last_error());
        }
    }
    json_set_alloc_funcs(malloc, free);
}
END_TEST

START_TEST(a_damaged_scene_runs_or_is_refused_by_name)
{
    static const char splinters[] = "0123456789-e.,:\"[]{}/*\\\n\xC3";
    put_file("physics.json", settings_text);
    sw_load_def def = in_memory();
    def.max_objects = 2000;
    uint32_t seed = 7;
    int accepted = 0;
    for (int round = 0; round < 1500; round++) {
        char text[sizeof scene_text];
        memcpy(text, scene_text, sizeof text);
        text[(size_t)random_in(&seed, 0, sizeof text - 1)] =
            splinters[(size_t)random_in(&seed, 0, sizeof splinters)];
        put_file("scene.json", text);
        sw_result result = load_and_run(&def, true);
        accepted += result == SW_OK;
        if (result != SW_OK && !strstr(sw_last_error(), "scene.json")) {
            ck_abort_msg("round %d: %s", round, sw_last_error());
        }
    }
    ck_assert(accepted > 10 && accepted < 750);
}
END_TEST

void add_memory_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "memory");
    tcase_add_test(tests, each_refused_allocation_is_an_error_and_leaks_nothing);
    tcase_add_test(tests, the_parser_may_run_out_of_memory_too);
    tcase_add_test(tests, a_damaged_scene_runs_or_is_refused_by_name);
}
