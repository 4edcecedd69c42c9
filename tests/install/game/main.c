// A game, as a user would build one against Swivel. It succeeds if a box lands.
#include <swivel/swivel.h>
#ifdef WITH_ASSETS
#include <swivel/tiled.h>
#endif

#include <stdio.h>

#ifdef WITH_GRID
extern sw_provider_entry_fn sw_grid_entry;
#endif

static sw_result add_box(sw_world *world, uint32_t type, float y)
{
    sw_body_def def = sw_body_def_default();
    def.type = type;
    def.position.y = y;
    sw_shape_def shape = sw_shape_def_default(sw_box(100, 100));
    sw_body_id body;
    sw_result result = sw_body_create(world, &def, &body);
    return result == SW_OK ? sw_shape_create(world, body, &shape, NULL) : result;
}

int main(void)
{
    sw_world *world = NULL;
    sw_profile profile = {0};
    bool failed = false;
#ifdef WITH_GRID
    failed = sw_provider_register(sw_grid_entry) != SW_OK;
#endif
#ifdef WITH_ASSETS
    sw_tiled_map *map;
    failed = failed || sw_tiled_load("no-such-map.tmx", NULL, &map) == SW_OK;
#endif
    failed = failed || sw_world_create(NULL, &world) || add_box(world, SW_BODY_STATIC, 200) ||
             add_box(world, SW_BODY_DYNAMIC, 0);
    for (int step = 0; step < 60 && !failed; step++) {
        failed = sw_world_step(world, 1.0f / 60) ||
                 sw_world_get_profile(world, &profile, sizeof profile);
    }
    printf("%s\n", failed ? sw_last_error() : "stepped");
    sw_world_destroy(world);
    return failed || profile.contacts != 1;
}
