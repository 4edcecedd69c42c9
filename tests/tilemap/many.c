// Worlds of many maps, and maps that reach far.
#include "maps.h"

#include <stdlib.h>

enum {
    MAP_COUNT = 60
};

// One filled cell, whose corner is at the body.
static sw_body_id add_islet(sw_world *world, float x, float y)
{
    sw_body_id map = add_map(world, sw_v2(1, 1), .body.position = sw_v2(x, y));
    must(sw_tilemap_set_cell(world, map, (sw_cell){0, 0}, 1));
    return map;
}

static sw_body_id map_under(const sw_world *world, sw_vec2 point)
{
    return ray_hit(world, sw_v2(point.x, point.y + 2), sw_v2(0, -1)).body;
}

START_TEST(each_of_many_maps_holds_its_body_and_frees_a_buried_one)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id boxes[MAP_COUNT];
    for (int i = 0; i < MAP_COUNT; i++) {
        add_islet(world, 20 * (float)i, 0);
        boxes[i] = add_body(world, SW_BODY_DYNAMIC, 20 * (float)i + 0.5f, i % 2 ? 6 : 0.9f,
                            sw_box(0.5f, 0.5f));
    }
    sw_body_id remote = add_islet(world, 0, 100);
    run_ticks(world, 120, 0);
    for (int i = 0; i < MAP_COUNT; i++) {
        ck_assert_float_eq_tol(position_of(world, boxes[i]).y, 1.25f, 0.02f);
    }
    ck_assert_uint_eq(info_of(world, remote).built_chunks, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(rays_find_maps_that_were_moved_grown_replaced_or_restored)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id maps[MAP_COUNT];
    sw_vec2 places[MAP_COUNT]; // Of a filled cell.
    for (int i = 0; i < MAP_COUNT; i++) {
        maps[i] = add_islet(world, 20 * (float)i, 0);
        places[i] = sw_v2(20 * (float)i + 0.5f, 0.5f);
    }
    uint32_t seed = 7;
    for (int round = 0; round < 300; round++) {
        int i = (int)random_in(&seed, 0, MAP_COUNT);
        sw_vec2 to = sw_v2(20 * (float)i, 10 * (float)round);
        sw_cell cell = {0, 0};
        if (round % 4 == 0) {
            must(sw_body_teleport(world, maps[i], to, 0));
        } else if (round % 4 == 1) {
            change_body(world, maps[i], .position = to);
        } else if (round % 4 == 2) {
            cell.row = -round;
            must(sw_tilemap_set_cell(world, maps[i], cell, 1));
        } else {
            must(sw_body_destroy(world, maps[i]));
            maps[i] = add_islet(world, to.x, to.y);
        }
        must(sw_tilemap_cell_center(world, maps[i], cell, &places[i]));
        if (round % 50 == 0) {
            blob snapshot = take_snapshot(world);
            must(sw_world_restore(world, snapshot.data, snapshot.size));
            free(snapshot.data);
        }
        for (int k = 0; k < MAP_COUNT; k++) {
            ck_assert_uint_eq(map_under(world, places[k]).bits, maps[k].bits);
        }
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(an_endless_ray_finds_the_furthest_cell)
{
    static const int32_t columns[] = {600, 5000, SW_TILEMAP_MAX_CELL - 1};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
        sw_world *world = make_world("grid", 0);
        sw_body_id map = add_map(world, sw_v2(1000, 1000));
        must(sw_tilemap_set_cell(world, map, (sw_cell){columns[i], 0}, 1));
        sw_ray ray = sw_ray_make(sw_v2(0, 500), sw_v2(1, 0), INFINITY);
        sw_hit hit;
        must(sw_query_ray(world, ray, NULL, &hit, sizeof hit));
        ck_assert_int_eq(hit.cell.column, columns[i]);
        must(sw_query_closest(world, sw_v2(0, 500), INFINITY, NULL, &hit, sizeof hit));
        ck_assert_int_eq(hit.cell.column, columns[i]);
        sw_world_destroy(world);
    }
}
END_TEST

void add_many_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "many");
    add_provider_test(tests, each_of_many_maps_holds_its_body_and_frees_a_buried_one);
    tcase_add_test(tests, rays_find_maps_that_were_moved_grown_replaced_or_restored);
    tcase_add_test(tests, an_endless_ray_finds_the_furthest_cell);
}
