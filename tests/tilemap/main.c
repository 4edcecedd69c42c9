#include "maps.h"

#include <stdlib.h>

static void add_kind(sw_world *world, sw_body_id map, uint32_t flags, uint64_t layers,
                     const sw_geometry *geometry)
{
    sw_filter filter = {layers, SW_ALL_LAYERS};
    sw_tile_def def = sw_tile_def_default();
    def.flags = flags;
    def.filter = &filter;
    def.user_data = info_of(world, map).kinds + 1;
    def.geometries = SW_SPAN(geometry, geometry != NULL);
    assert_ok(sw_tilemap_add_kind(world, map, &def, NULL));
}

sw_body_id add_map(sw_world *world, uint32_t grid, sw_vec2 cell_size)
{
    sw_body_def body = sw_body_def_default();
    sw_tilemap_def def = sw_tilemap_def_default(cell_size);
    def.grid = grid;
    def.material.friction = 0;
    sw_body_id map;
    assert_ok(sw_body_create(world, &body, &map));
    assert_ok(sw_tilemap_create(world, map, &def));

    float x = cell_size.x / 2;
    float y = fabsf(cell_size.y) / 2;
    const sw_vec2 rising[] = {{-x, -y}, {x, -y}, {x, y}};
    const sw_vec2 falling[] = {{-x, -y}, {x, -y}, {-x, y}};
    sw_geometry shapes[] = {sw_polygon(rising, 3), sw_polygon(falling, 3), sw_box(2 * x, y),
                            sw_segment(sw_v2(-x, y), sw_v2(x, y))};
    shapes[2].offset.y = -y / 2;
    add_kind(world, map, 0, SW_LAYER(0), NULL);
    add_kind(world, map, 0, SW_LAYER(0), NULL);
    add_kind(world, map, SW_SHAPE_ONE_WAY, SW_LAYER(0), NULL);
    add_kind(world, map, 0, SW_LAYER(1), NULL);
    for (int i = 0; i < 4; i++) {
        add_kind(world, map, 0, SW_LAYER(0), &shapes[i]);
    }
    add_kind(world, map, SW_SHAPE_TRIGGER, SW_LAYER(0), NULL);
    return map;
}

void draw_row(sw_world *world, sw_body_id map, int column, int row, const char *cells)
{
    static const char letters[] = ".#i-o/`_~w";
    for (; *cells; cells++, column++) {
        uint16_t kind = (uint16_t)(strchr(letters, *cells) - letters);
        assert_ok(sw_tilemap_set_cell(world, map, (sw_cell){column, row}, kind));
    }
}

void fill(sw_world *world, sw_body_id map, sw_cell first, uint32_t columns, uint32_t rows,
          uint16_t kind)
{
    size_t count = (size_t)columns * rows;
    uint16_t *kinds = malloc(count * sizeof *kinds);
    for (size_t i = 0; i < count; i++) {
        kinds[i] = kind;
    }
    assert_ok(sw_tilemap_set_cells(world, map, first, columns, rows, kinds));
    free(kinds);
}

sw_tilemap_info info_of(const sw_world *world, sw_body_id map)
{
    sw_tilemap_info info;
    assert_ok(sw_tilemap_get_info(world, map, &info, sizeof info));
    return info;
}

sw_hit ray_hit(const sw_world *world, sw_vec2 origin, sw_vec2 direction)
{
    sw_hit hit;
    if (sw_query_ray(world, sw_ray_make(origin, direction, INFINITY), NULL, &hit, sizeof hit)) {
        ck_abort_msg("%s", sw_last_error());
    }
    return hit;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("tilemap");
    add_cell_tests(suite);
    add_body_tests(suite);
    add_outline_tests(suite);
    add_state_tests(suite);
    return suite;
}
