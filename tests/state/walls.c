// A restore keeps what the world knew of where there is no static shape. Here a wall comes and goes
// in every way that it can, and a ram presses a ball against it. Only the core's guard holds the
// ball then, and that goes by what the world knows.
#include "builder.h"

#include <stdlib.h>

enum {
    BY_TELEPORT,
    BY_BODY_FLAG,
    BY_BODY_TYPE,
    BY_SHAPE_FLAG,
    BY_TRIGGER,
    BY_GEOMETRY,
    BY_FILTER,
    BY_CELL, ///< Only for a wall that is a tile.
    WAYS,
    SLOTS = 4,
};

typedef struct range {
    sw_body_id wall, ball, ram;
    sw_shape_id shape;
    bool is_tile;
} range;

static range make_range(sw_world *world, bool is_tile)
{
    range it = {.is_tile = is_tile};
    if (is_tile) {
        it.wall = add_map(world, sw_v2(0.1f, 4));
        fill_cells(world, it.wall, (sw_cell){0, 0}, 1, 1, 1);
        fill_cells(world, it.wall, (sw_cell){0, 20}, 1, 1, 1);
        it.shape = sw_tilemap_kind_shape(world, it.wall, 1);
    } else {
        it.wall = add_body_with(world, SW_BODY_STATIC, 0, 0, NO_SHAPE, );
        it.shape = add_shape(world, it.wall, sw_box(0.1f, 8));
    }
    it.ball = add_body(world, SW_BODY_DYNAMIC, -2, 2, sw_circle(1));
    it.ram = add_body_with(world, SW_BODY_KINEMATIC, -9, 2, sw_box(4, 4), .body.velocity.x = 20);
    it.ram.bits = SW_PORTABLE(it.ram);
    it.ball.bits = SW_PORTABLE(it.ball);
    return it;
}

// A tile map refuses some of these.
static void toggle_wall(sw_world *world, range it, int way)
{
    sw_body_def body = body_def_of(world, it.wall);
    sw_shape_def shape = shape_def_of(world, it.shape);
    body.position.y = way == BY_TELEPORT ? 100 - body.position.y : body.position.y;
    body.flags ^= way == BY_BODY_FLAG ? SW_BODY_DISABLED : 0;
    body.type ^= way == BY_BODY_TYPE ? SW_BODY_STATIC ^ SW_BODY_KINEMATIC : 0;
    shape.flags ^= way == BY_SHAPE_FLAG ? SW_SHAPE_DISABLED : 0;
    shape.flags ^= way == BY_TRIGGER ? SW_SHAPE_TRIGGER : 0;
    shape.geometry.offset.y = way == BY_GEOMETRY ? 100 - shape.geometry.offset.y : 0;
    shape.filter.mask = way == BY_FILTER ? ~shape.filter.mask : shape.filter.mask;
    if (way <= BY_BODY_TYPE) {
        sw_body_set(world, it.wall, &body);
    } else if (way < BY_CELL) {
        sw_shape_set(world, it.shape, &shape);
    } else if (it.is_tile) {
        const sw_cell cell = {0, 0};
        must(sw_tilemap_set_cell(world, it.wall, cell, !sw_tilemap_cell(world, it.wall, cell)));
    }
}

static uint64_t press(sw_world *world, range it)
{
    must(sw_body_teleport(world, it.ball, sw_v2(-1.05f, 2), 0));
    must(sw_body_teleport(world, it.ram, sw_v2(-4, 2), 0));
    for (int i = 0; i < 7; i++) {
        must(sw_world_step(world, TICK));
    }
    return sw_world_checksum(world);
}

START_TEST(ball_meets_the_walls_of_the_restored_world)
{
    uint32_t seed = (uint32_t)_i + 1;
    sw_world *world = make_world("grid", 0);
    const range it = make_range(world, _i >= WAYS);
    blob slots[SLOTS];
    for (int i = 0; i < SLOTS; i++) {
        slots[i] = take_snapshot(world);
    }
    for (int round = 0; round < 400; round++) {
        blob *slot = &slots[(int)random_in(&seed, 0, SLOTS) % SLOTS];
        float choice = random_in(&seed, 0, 10);
        if (choice < 2) {
            toggle_wall(world, it, _i % WAYS);
        } else if (choice < 4) {
            free(slot->data);
            *slot = take_snapshot(world);
        } else if (choice < 6) {
            must(sw_world_restore(world, slot->data, slot->size));
        } else if (choice < 6.5f) {
            ray_hit(world, sw_v2(-1, 1), sw_v2(1, 0));
        } else {
            sw_world *fresh = make_world("grid", 0);
            blob now = take_snapshot(world);
            must(sw_world_restore(fresh, now.data, now.size));
            ck_assert_uint_eq(press(world, it), press(fresh, it));
            free(now.data);
            sw_world_destroy(fresh);
        }
    }
    for (int i = 0; i < SLOTS; i++) {
        free(slots[i].data);
    }
    sw_world_destroy(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("walls");
    tcase_add_loop_test(add_case(suite, "walls"), ball_meets_the_walls_of_the_restored_world, 0,
                        2 * WAYS);
    return suite;
}
