// The simple map, as a file of its own.
#include "assets_tests.h"

#include <stdio.h>

START_TEST(cells_and_markers_count_characters_not_bytes)
{
    sw_text_map *map;
    sw_text_map_info info;
    assert_ok(
        load_map(JSON({"position": [10, 20], "cellSize": [2, 4], "friction": 0.25, "layer": 3,
                             "rows": ["é#1", "", "·-..é"], "markers": {"é": "door", "1": "spawn"}}),
                                                 NULL, &map));
    assert_ok(sw_text_map_get_info(map, &info, sizeof info));
    ck_assert(info.columns == 5 && info.rows == 3 && info.markers.count == 3);
    ck_assert(info.filter.layers == SW_LAYER(3) && info.material.friction == 0.25f);
    const sw_marker *last = SW_AT(sw_marker, info.markers, 2);
    ck_assert_str_eq(last->name, "door");
    ck_assert(last->cell.column == 4 && last->cell.row == 2);
    ck_assert(last->position.x == 19 && last->position.y == 30);

    sw_world *world = make_world("grid", 0);
    sw_body_id body;
    assert_ok(sw_text_map_build(map, world, &body));
    for (sw_cell cell = {-1, -1}; cell.row < 4; cell.row++) {
        for (cell.column = -1; cell.column < 6; cell.column++) {
            uint32_t kind = cell.column != 1 ? 0
                            : cell.row == 0  ? SW_TEXT_MAP_SOLID
                            : cell.row == 2  ? SW_TEXT_MAP_ONE_WAY
                                             : 0;
            ck_assert_uint_eq(sw_text_map_cell(map, cell), kind);
            ck_assert_uint_eq(sw_tilemap_cell(world, body, cell), kind);
        }
    }
    sw_world_destroy(world);
    sw_text_map_destroy(map);
}
END_TEST

static const char *const grids[] = {"square", "hexOddRows", "hexEvenRows", "hexOddColumns",
                                    "hexEvenColumns"};

START_TEST(a_marker_stands_at_the_centre_that_the_world_gives_its_cell)
{
    char text[256];
    snprintf(text, sizeof text,
             JSON({"grid": "%s", %s "position": [1, 2], "cellSize": [3, %d], "rows": ["xxx", "xxx", "xxx"],
                   "markers": {"x": "x"}}),
                                                              grids[_i % 5],
                                                              _i / 5 == 1 ? "\"hexSide\": 1," : "",
                                                              _i / 5 == 2 ? -4 : 4);
    sw_text_map *map;
    sw_text_map_info info;
    sw_body_id body;
    sw_world *world = make_world("grid", 0);
    assert_ok(load_map(text, NULL, &map));
    assert_ok(sw_text_map_get_info(map, &info, sizeof info));
    assert_ok(sw_text_map_build(map, world, &body));
    ck_assert_uint_eq(info.markers.count, 9);
    for (uint32_t i = 0; i < info.markers.count; i++) {
        const sw_marker *marker = SW_AT(sw_marker, info.markers, i);
        sw_vec2 center;
        assert_ok(sw_tilemap_cell_center(world, body, marker->cell, &center));
        ck_assert_float_eq_tol(marker->position.x, center.x, 1e-5f);
        ck_assert_float_eq_tol(marker->position.y, center.y, 1e-5f);
    }
    sw_world_destroy(world);
    sw_text_map_destroy(map);
}
END_TEST

static const struct {
    const char *text, *words;
} mistakes[] = {
    {JSON({"rows": ["#"]}), "\"cellSize\" is missing"},
     {JSON({"cellSize": [1, 0], "rows": ["#"]}), "a side is 0"},
      {JSON({"cellSize": [1, 1], "rows": "#"}), "it must be a list"},
       {JSON({"cellSize": [1, 1], "rows": ["#", 1]}), "rows[1]: is 1"},
        {JSON({"cellSize": [1, 1], "rows": ["#\t#"]}), "a tab"},
         {JSON({"cellSize": [1, 1], "rows": [], "markers": {"spawn": "P"}}), "one character"},
               {JSON({"cellSize": [1, 1], "rows": [], "markers": {"#": "wall"}}), "other than #"},
                     {JSON({"cellSize": [1, 1], "rows": [], "marker": {}}),
                                         "did you mean \"markers\"?"},
                           {JSON({"cellSize": [1, 1], "rows": [], "layer": "Walls"}),
                                  "no layer is named"},
};

START_TEST(mistakes_are_named)
{
    sw_text_map *map;
    assert_refused(load_map(mistakes[_i].text, NULL, &map), SW_ERR_FORMAT, mistakes[_i].words);
}
END_TEST

START_TEST(cells_are_counted_against_the_budget)
{
    sw_text_map *map;
    sw_load_def def = in_memory();
    def.max_cells = 5;
    put_file("map.json", JSON({"cellSize": [1, 1], "rows": ["###", "###"]}));
    assert_refused(sw_text_map_load("map.json", NULL, &def, &map), SW_ERR_LIMIT, "6 cells");
}
END_TEST

START_TEST(a_refused_build_leaves_no_body)
{
    sw_text_map *map;
    sw_body_id body;
    uint32_t count;
    sw_world *world = make_world("grid", 0);
    assert_ok(load_map(JSON({"cellSize": [1e-9, 1], "rows": ["#"]}), NULL, &map));
    ck_assert_int_ne(sw_text_map_build(map, world, &body), SW_OK);
    assert_ok(sw_world_list_bodies(world, SW_BUFFER(&body, 1), &count));
    ck_assert_uint_eq(count, 0);
    sw_world_destroy(world);
    sw_text_map_destroy(map);
}
END_TEST

void add_text_map_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "text map");
    tcase_add_test(tests, cells_and_markers_count_characters_not_bytes);
    tcase_add_loop_test(tests, a_marker_stands_at_the_centre_that_the_world_gives_its_cell, 0, 15);
    tcase_add_loop_test(tests, mistakes_are_named, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, cells_are_counted_against_the_budget);
    tcase_add_test(tests, a_refused_build_leaves_no_body);
}
