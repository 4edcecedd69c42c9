// Tiled maps and text maps, loaded and built.
#include "files.h"

#include <swivel/text_map.h>
#include <swivel/tiled.h>

static void pick_all(void *context, sw_tiled_item *item)
{
    (void)context;
    item->role = item->role == SW_TILED_NOTHING ? SW_TILED_SOLID : item->role;
}

static void drop_ball(sw_world *world)
{
    sw_body_def def = sw_body_def_default();
    def.type = SW_BODY_DYNAMIC;
    def.position = sw_v2(2, 2);
    sw_shape_def shape = sw_shape_def_default(sw_circle(0.4f));
    sw_body_id ball;
    if (sw_body_create(world, &def, &ball) == SW_OK &&
        sw_shape_create(world, ball, &shape, NULL) == SW_OK) {
        fuzz_exercise(world);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_files files = {data, size};
    sw_load_def def = fuzz_load_def(&files);
    sw_world *world = fuzz_world((uint32_t)size);
    sw_tiled_map *tiled;
    sw_text_map *text;
    if (sw_tiled_load(FUZZ_MAIN_FILE, &def, &tiled) == SW_OK) {
        sw_tiled_build_def build = sw_tiled_build_def_default();
        build.scale = sw_v2(1.0f / 32, 1.0f / 32);
        build.pick = pick_all;
        sw_tiled_build(tiled, world, &build, NULL);
        sw_tiled_destroy(tiled);
        drop_ball(world);
    } else if (sw_text_map_load(FUZZ_MAIN_FILE, NULL, &def, &text) == SW_OK) {
        sw_text_map_build(text, world, &(sw_body_id){0});
        sw_text_map_destroy(text);
        drop_ball(world);
    }
    sw_world_destroy(world);
    return 0;
}
