// One hit for each impact between bodies that touch already, and none without an impact.
#include "builder.h"

#include <math.h>
#include <stdlib.h>

typedef struct hits {
    int count;
    sw_event first;
} hits;

static void step_and_count(sw_world *world, float dt, float least_speed, hits *seen)
{
    must(sw_world_step(world, dt));
    sw_span events = sw_world_events(world);
    for (uint32_t i = 0; i < events.count; i++) {
        const sw_event *event = SW_AT(sw_event, events, i);
        if (event->kind == SW_EVENT_HIT && event->speed > least_speed && seen->count++ == 0) {
            seen->first = *event;
        }
    }
}

enum {
    ONE_BOX,
    TWO_BOXES, ///< Of one body, with the join under the middle of the fallen plank.
    TILES,
    FLOOR_COUNT
};

static void add_rough_floor(sw_world *world, int kind, float meter, float join)
{
    if (kind == TILES) {
        // A chunk ends at the join.
        sw_body_id map = add_map(world, sw_v2(meter, meter), .body.position.x = join,
                                 .map.material.friction = 0.9f);
        fill_cells(world, map, (sw_cell){-16, -1}, 32, 1, 1);
        return;
    }
    sw_body_id floor = add_body(world, SW_BODY_STATIC, join, -meter / 2, NO_SHAPE);
    for (int side = -1; side <= (kind == ONE_BOX ? -1 : 1); side += 2) {
        add_shape(world, floor, sw_box(20 * meter, meter), .material.friction = 0.9f,
                  .geometry.offset.x = kind == ONE_BOX ? 0 : (float)side * 10 * meter);
    }
}

// It leans on its foot at the origin, and falls toward `side`.
static sw_body_id add_plank(sw_world *world, sw_geometry outline, float length, float half_width,
                            float side)
{
    const float lean = 0.5f;
    return add_body_with(world, SW_BODY_DYNAMIC, side * sinf(lean) * length / 2,
                         cosf(lean) * length / 2 + half_width * sinf(lean), outline,
                         .body.angle = -side * lean, .shape.material.friction = 0.9f);
}

START_TEST(a_toppling_plank_gives_one_hit_at_its_tip)
{
    for (int variant = 0; variant < 8 * FLOOR_COUNT; variant++) {
        float meter = variant & 1 ? 100 : 1, side = variant & 1 ? -1 : 1;
        float meters = variant & 2 ? 1 : 4, length = meters * meter;
        int rate = variant & 4 ? 240 : 60;
        sw_world *world = make_default_world(meter, .def.provider = providers[_i],
                                             .settings.gravity = sw_v2(0, -10 * meter));
        add_rough_floor(world, variant / 8, meter, side * length / 2);
        add_plank(world, sw_box(length / 20, length), length, length / 40, side);
        // A rod that pivots on its end lands with its tip at sqrt(3 g L cos(lean)).
        float speed = sqrtf(3 * 10 * meters * cosf(0.5f)) * meter;
        hits seen = {0};
        for (int tick = 0; tick < 3 * rate; tick++) {
            // Its foot may hop as the tip lands, which is a far slower impact.
            step_and_count(world, 1.0f / (float)rate, speed / 3, &seen);
        }
        ck_assert_msg(seen.count == 1, "variant %d: %d hits", variant, seen.count);
        // The foot slips near the end, and an engine may brake the plank on the join first.
        ck_assert_msg(seen.first.speed > 0.6f * speed && seen.first.speed < 1.1f * speed,
                      "variant %d: speed %g, not %g", variant, seen.first.speed, speed);
        ck_assert_float_gt(side * seen.first.point.x, 0.7f * length);
        ck_assert_float_lt(fabsf(seen.first.point.y), 0.1f * length);
        ck_assert_float_gt(seen.first.normal.y, 0.99f);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(a_toppling_capsule_gives_one_hit)
{
    sw_world *world = make_world(providers[_i], -10);
    add_rough_floor(world, ONE_BOX, 1, 0);
    add_plank(world, sw_capsule(sw_v2(0, -1), sw_v2(0, 1), 0.1f), 2, 0.1f / sinf(0.5f), 1);
    hits seen = {0};
    for (int tick = 0; tick < 180; tick++) {
        step_and_count(world, TICK, 3, &seen);
    }
    ck_assert_int_eq(seen.count, 1);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_restore_before_each_step_gives_the_same_hits)
{
    hits seen[2] = {{0}, {0}};
    for (int restores = 0; restores < 2; restores++) {
        sw_world *world = make_world("grid", -10);
        add_rough_floor(world, ONE_BOX, 1, 0);
        add_plank(world, sw_box(0.2f, 3), 3, 0.1f, 1);
        for (int tick = 0; tick < 120; tick++) {
            if (restores) {
                // A new world, so that nothing is left over in memory.
                blob snapshot = take_snapshot(world);
                sw_world_destroy(world);
                world = make_world("grid", -10);
                must(sw_world_restore(world, snapshot.data, snapshot.size));
                free(snapshot.data);
            }
            step_and_count(world, TICK, 0, &seen[restores]);
        }
        sw_world_destroy(world);
    }
    ck_assert_int_gt(seen[0].count, 0);
    ck_assert_int_eq(seen[1].count, seen[0].count);
    ck_assert_float_eq(seen[1].first.speed, seen[0].first.speed);
}
END_TEST

// A floor from x = -40 to 40 and a wall at x = 40, all of one kind.
static sw_body_id add_room(sw_world *world)
{
    sw_body_id map = add_map(world, sw_v2(1, 1), .map.material.friction = 0);
    fill_cells(world, map, (sw_cell){-40, -1}, 81, 1, 1);
    fill_cells(world, map, (sw_cell){40, 0}, 1, 4, 1);
    return map;
}

START_TEST(running_into_a_wall_of_the_same_map_is_one_hit_however_long_it_pushes)
{
    for (int variant = 0; variant < 12; variant++) {
        sw_world *world = make_world(providers[_i], -10);
        add_room(world);
        sw_body_id body = add_body_with(world, SW_BODY_DYNAMIC, 0.013f * (float)variant, 0.5f,
                                        variant & 1 ? sw_circle(0.5f) : sw_box(0.5f, 1),
                                        .body.flags = SW_BODY_FIXED_ROTATION);
        hits seen = {0};
        for (int tick = 0; tick < 400; tick++) {
            must(sw_body_set_velocity(world, body, sw_v2(8, state_of(world, body).velocity.y)));
            step_and_count(world, TICK, 0, &seen);
        }
        ck_assert_msg(seen.count == 1, "variant %d: %d hits", variant, seen.count);
        ck_assert_int_eq(seen.first.cell.column, 40);
        ck_assert_float_eq_tol(seen.first.speed, 8, 0.01f);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(sliding_along_a_floor_while_pressed_into_it_gives_no_hits)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id map = add_room(world);
    sw_body_id body = add_body_with(world, SW_BODY_DYNAMIC, -38, 0.5f, sw_box(1, 1),
                                    .body.flags = SW_BODY_FIXED_ROTATION);
    run_ticks(world, 2, 0);
    hits seen = {0};
    for (int tick = 0; tick < 600; tick++) {
        // An edit rebuilds the piece under it.
        if (tick % 50 == 25) {
            int column = (int)position_of(world, body).x - 3;
            must(sw_tilemap_set_cell(world, map, (sw_cell){column, -1}, 0));
        }
        must(sw_body_set_velocity(world, body, sw_v2(6, -2)));
        step_and_count(world, TICK, 0, &seen);
    }
    ck_assert_float_gt(position_of(world, body).x, 20);
    ck_assert_int_eq(seen.count, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(rolling_and_resting_give_no_hits)
{
    sw_world *world = make_world(providers[_i], -10);
    add_rough_floor(world, TILES, 1, 0);
    add_body_with(world, SW_BODY_DYNAMIC, -8, 0.3f, sw_circle(0.3f), .body.velocity.x = 9,
                  .body.angular_velocity = -30);
    for (int level = 0; level < 4; level++) {
        add_body(world, SW_BODY_DYNAMIC, -12, 0.5f + (float)level, sw_box(1, 1));
    }
    ck_assert_int_eq(run_ticks(world, 120, SW_EVENT_HIT), 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_wall_that_is_met_in_the_step_after_a_load_is_a_hit)
{
    for (int lead = 0; lead < 4; lead++) {
        sw_world *world = make_world(providers[_i], -10);
        add_room(world);
        add_body_with(world, SW_BODY_DYNAMIC, 38.45f, 0.5f, sw_box(1, 1), .body.velocity.x = 6);
        int count = run_ticks(world, 7 + lead, SW_EVENT_HIT);
        blob save = take_save(world);
        must(sw_world_load(world, save.data, save.size));
        ck_assert_int_eq(count + run_ticks(world, 20, SW_EVENT_HIT), 1);
        free(save.data);
        sw_world_destroy(world);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("hits");
    TCase *tcase = add_case(suite, "hits");
    add_provider_test(tcase, a_toppling_plank_gives_one_hit_at_its_tip);
    add_provider_test(tcase, a_toppling_capsule_gives_one_hit);
    tcase_add_test(tcase, a_restore_before_each_step_gives_the_same_hits);
    add_provider_test(tcase, running_into_a_wall_of_the_same_map_is_one_hit_however_long_it_pushes);
    add_provider_test(tcase, sliding_along_a_floor_while_pressed_into_it_gives_no_hits);
    add_provider_test(tcase, rolling_and_resting_give_no_hits);
    add_provider_test(tcase, a_wall_that_is_met_in_the_step_after_a_load_is_a_hit);
    return suite;
}
