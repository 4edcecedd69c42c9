#include "builder.h"

#include <stdlib.h>

world_recipe default_world(float units_per_meter)
{
    return (world_recipe){sw_world_def_default(), sw_settings_default(units_per_meter)};
}

world_recipe meter_world(const char *provider, float gravity_y)
{
    return WITH(default_world(1), .def.provider = provider, .settings.gravity = sw_v2(0, gravity_y),
                .settings.up = sw_v2(0, 1));
}

sw_world *build_world(world_recipe recipe)
{
    sw_world *world;
    recipe.def.settings = &recipe.settings;
    must(sw_world_create(&recipe.def, &world));
    return world;
}

sw_world *make_world(const char *provider, float gravity_y)
{
    return build_world(meter_world(provider, gravity_y));
}

const sw_allocator *counted_by(test_heap *heap)
{
    test_heap_init(heap);
    return &heap->allocator;
}

body_recipe plain_body(uint32_t type, float x, float y, sw_geometry geometry)
{
    return (body_recipe){WITH(sw_body_def_default(), .type = type, .position = sw_v2(x, y)),
                         sw_shape_def_default(geometry)};
}

sw_body_id build_body(sw_world *world, body_recipe recipe)
{
    sw_body_id body;
    must(sw_body_create(world, &recipe.body, &body));
    if (recipe.shape.geometry.type != NO_SHAPE.type) {
        build_shape(world, body, recipe.shape);
    }
    return body;
}

sw_body_id add_body(sw_world *world, uint32_t type, float x, float y, sw_geometry geometry)
{
    return build_body(world, plain_body(type, x, y, geometry));
}

sw_shape_id build_shape(sw_world *world, sw_body_id body, sw_shape_def def)
{
    sw_shape_id shape;
    must(sw_shape_create(world, body, &def, &shape));
    return shape;
}

sw_joint_id build_joint(sw_world *world, sw_joint_def def)
{
    sw_joint_id joint;
    must(sw_joint_create(world, &def, &joint));
    return joint;
}

sw_body_id build_character(sw_world *world, sw_body_id body, sw_character_def def)
{
    must(sw_character_set(world, body, &def));
    return body;
}

sw_body_id build_zone(sw_world *world, sw_body_id body, sw_zone_def def)
{
    must(sw_zone_set(world, body, &def));
    return body;
}

sw_body_id add_sleeper(sw_world *world, float x, float y)
{
    return add_body_with(world, SW_BODY_DYNAMIC, x, y, sw_box(1, 1),
                         .body.flags = SW_BODY_START_ASLEEP);
}

sw_hit ray_hit(const sw_world *world, sw_vec2 origin, sw_vec2 direction)
{
    sw_hit hit;
    must(sw_query_ray(world, sw_ray_make(origin, direction, INFINITY), NULL, &hit, sizeof hit));
    return hit;
}

sw_body_id add_floor(sw_world *world, float width)
{
    return add_body(world, SW_BODY_STATIC, 0, -0.5f, sw_box(width, 1));
}

void destroy_all_bodies(sw_world *world)
{
    sw_body_id body;
    uint32_t count;
    while (sw_world_list_bodies(world, SW_BUFFER(&body, 1), &count) == SW_OK && count > 0) {
        must(sw_body_destroy(world, body));
    }
}

map_recipe plain_map(sw_vec2 cell_size)
{
    return (map_recipe){sw_body_def_default(), sw_tilemap_def_default(cell_size)};
}

sw_body_id build_map(sw_world *world, map_recipe recipe)
{
    sw_body_id map;
    must(sw_body_create(world, &recipe.body, &map));
    must(sw_tilemap_create(world, map, &recipe.map));
    must(sw_tilemap_add_kind(world, map, NULL, NULL));
    return map;
}

uint16_t build_tile_kind(sw_world *world, sw_body_id map, sw_tile_def def)
{
    uint16_t kind;
    must(sw_tilemap_add_kind(world, map, &def, &kind));
    return kind;
}

void fill_cells(sw_world *world, sw_body_id map, sw_cell first, uint32_t columns, uint32_t rows,
                uint16_t kind)
{
    size_t count = (size_t)columns * rows;
    uint16_t *kinds = malloc(count * sizeof *kinds);
    for (size_t i = 0; i < count; i++) {
        kinds[i] = kind;
    }
    must(sw_tilemap_set_cells(world, map, first, columns, rows, kinds));
    free(kinds);
}

void draw_cells(sw_world *world, sw_body_id map, sw_cell first, const char *legend,
                const char *text)
{
    for (sw_cell cell = first; *text; text++, cell.column++) {
        const char *found = strchr(legend, *text);
        if (!found) {
            ck_abort_msg("'%c' is not in the legend \"%s\"", *text, legend);
        }
        must(sw_tilemap_set_cell(world, map, cell, (uint16_t)(found - legend)));
    }
}

sw_settings settings_of(const sw_world *world)
{
    sw_settings settings = sw_settings_default(1);
    must(sw_world_get_settings(world, &settings));
    return settings;
}

sw_body_def body_def_of(const sw_world *world, sw_body_id body)
{
    sw_body_def def = sw_body_def_default();
    must(sw_body_get(world, body, &def));
    return def;
}

sw_shape_def shape_def_of(const sw_world *world, sw_shape_id shape)
{
    sw_shape_def def = sw_shape_def_default(sw_circle(1));
    must(sw_shape_get(world, shape, &def));
    return def;
}

sw_joint_def joint_def_of(const sw_world *world, sw_joint_id joint)
{
    sw_joint_def def = sw_joint_def_default(SW_JOINT_WELD);
    must(sw_joint_get(world, joint, &def));
    return def;
}

sw_body_state state_of(const sw_world *world, sw_body_id body)
{
    sw_body_state state;
    must(sw_body_get_state(world, body, &state, sizeof state));
    return state;
}

sw_shape_id first_shape(const sw_world *world, sw_body_id body)
{
    sw_shape_id shape = {0};
    uint32_t count;
    must(sw_body_list_shapes(world, body, SW_BUFFER(&shape, 1), &count));
    return shape;
}

sw_vec2 position_of(const sw_world *world, sw_body_id body)
{
    return state_of(world, body).pose.position;
}

sw_joint_state joint_state_of(const sw_world *world, sw_joint_id joint)
{
    sw_joint_state state;
    must(sw_joint_get_state(world, joint, &state, sizeof state));
    return state;
}

sw_profile profile_of(const sw_world *world)
{
    sw_profile profile;
    must(sw_world_get_profile(world, &profile, sizeof profile));
    return profile;
}

typedef sw_result writer_fn(const sw_world *world, void *buffer, size_t capacity, size_t *size);

static blob write_world(const sw_world *world, writer_fn *write)
{
    blob out;
    must(write(world, NULL, 0, &out.size));
    out.data = malloc(out.size);
    must(write(world, out.data, out.size, &out.size));
    return out;
}

blob take_save(const sw_world *world)
{
    return write_world(world, sw_world_save);
}

blob take_snapshot(const sw_world *world)
{
    return write_world(world, sw_world_snapshot);
}
