#include "maps.h"

sw_body_id add_test_map(sw_world *world, uint32_t grid, sw_vec2 cell_size)
{
    sw_body_id map = add_map(world, cell_size, .map.grid = grid, .map.material.friction = 0);
    change_shape(world, sw_tilemap_kind_shape(world, map, FULL), .user_data = FULL);

    float x = cell_size.x / 2;
    float y = fabsf(cell_size.y) / 2;
    const sw_vec2 rising[] = {{-x, -y}, {x, -y}, {x, y}};
    const sw_vec2 falling[] = {{-x, -y}, {x, -y}, {-x, y}};
    sw_geometry shapes[] = {sw_polygon(rising, 3), sw_polygon(falling, 3), sw_box(2 * x, y),
                            sw_segment(sw_v2(-x, y), sw_v2(x, y))};
    shapes[2].offset.y = -y / 2;
    const sw_filter layer_1 = {SW_LAYER(1), SW_ALL_LAYERS};
    add_tile_kind(world, map, .user_data = ICE);
    add_tile_kind(world, map, .user_data = ONE_WAY, .flags = SW_SHAPE_ONE_WAY);
    add_tile_kind(world, map, .user_data = OTHER, .filter = &layer_1);
    for (uint32_t kind = RISING; kind <= LINE; kind++) {
        add_tile_kind(world, map, .user_data = kind,
                      .geometries = SW_SPAN(&shapes[kind - RISING], 1));
    }
    add_tile_kind(world, map, .user_data = WATER, .flags = SW_SHAPE_TRIGGER);
    return map;
}

void draw_row(sw_world *world, sw_body_id map, int column, int row, const char *cells)
{
    draw_cells(world, map, (sw_cell){column, row}, ".#i-o/`_~w", cells);
}

sw_tilemap_info info_of(const sw_world *world, sw_body_id map)
{
    sw_tilemap_info info;
    assert_ok(sw_tilemap_get_info(world, map, &info, sizeof info));
    return info;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("tilemap");
    add_cell_tests(suite);
    add_body_tests(suite);
    add_outline_tests(suite);
    add_state_tests(suite);
    add_many_tests(suite);
    return suite;
}
