// Scenes and physics.json, loaded and run through the ECS on every provider.
#include "files.h"

#include <swivel/scene.h>

enum {
    TICKS = 4
};

static void run(const sw_scene *scene, const char *provider)
{
    sw_scene_info info;
    REQUIRE(sw_scene_get_info(scene, &info, sizeof info) == SW_OK);
    sw_world_def def = sw_world_def_default();
    def.provider = provider;
    def.settings = sw_config_settings(info.config);
    def.allocator = &fuzz_heap;
    sw_ecs *ecs;
    sw_scene_instance *instance = NULL;
    REQUIRE(sw_ecs_create(NULL, &ecs) == SW_OK);
    sw_result result = sw_physics_install(ecs, &def);
    result = result == SW_OK ? sw_scene_spawn(scene, ecs, &instance) : result;
    for (int tick = 0; tick < TICKS && result == SW_OK; tick++) {
        result = sw_ecs_tick(ecs);
    }
    sw_scene_instance_destroy(instance);
    sw_ecs_destroy(ecs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_files files = {data, size};
    sw_load_def def = fuzz_load_def(&files);
    sw_scene *scene;
    sw_config *config;
    if (sw_scene_load(FUZZ_MAIN_FILE, NULL, &def, &scene) == SW_OK) {
        run(scene, fuzz_provider((uint32_t)size));
        sw_scene_destroy(scene);
    } else if (sw_config_load(FUZZ_MAIN_FILE, &def, &config) == SW_OK) {
        sw_config_destroy(config);
    }
    return 0;
}
