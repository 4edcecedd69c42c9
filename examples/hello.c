// A box falls onto a floor. Run it as `hello [PROVIDER]`.
#include <swivel/swivel.h>

#include <stdio.h>
#include <stdlib.h>

static void check(sw_result result)
{
    if (result != SW_OK) {
        fprintf(stderr, "%s\n", sw_last_error());
        exit(EXIT_FAILURE);
    }
}

static sw_body_id add_box(sw_world *world, uint32_t type, float y, float width, float height)
{
    sw_body_def def = sw_body_def_default();
    def.type = type;
    def.position = sw_v2(0, y); // 100 units to the metre, and Y is down.
    sw_shape_def shape = sw_shape_def_default(sw_box(width, height));
    sw_body_id body;
    check(sw_body_create(world, &def, &body));
    check(sw_shape_create(world, body, &shape, NULL));
    return body;
}

int main(int argc, char **argv)
{
    sw_world_def def = sw_world_def_default();
    def.provider = argc > 1 ? argv[1] : "grid";
    sw_world *world;
    check(sw_world_create(&def, &world));
    add_box(world, SW_BODY_STATIC, 400, 800, 50);
    sw_body_id box = add_box(world, SW_BODY_DYNAMIC, 0, 50, 50);

    for (int step = 0; step < 120; step++) {
        check(sw_world_step(world, 1.0f / 60));
    }
    sw_body_state state;
    check(sw_body_get_state(world, box, &state, sizeof state));
    printf("On %s the box rests at y = %.0f\n", sw_world_provider(world), state.pose.position.y);
    return sw_world_destroy(world);
}
