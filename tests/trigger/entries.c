// When and where a trigger was entered, and what is in it now.
#include "builder.h"

#include <math.h>
#include <stdlib.h>

void add_entry_tests(Suite *suite);

typedef struct events {
    uint32_t count;
    sw_event at[32];
} events;

static events step_for(sw_world *world, float dt, uint32_t kinds)
{
    must(sw_world_step(world, dt));
    events found = {0};
    sw_span all = sw_world_events(world);
    for (uint32_t i = 0; i < all.count; i++) {
        if (SW_AT(sw_event, all, i)->kind & kinds) {
            ck_assert_uint_lt(found.count, 32);
            found.at[found.count++] = *SW_AT(sw_event, all, i);
        }
    }
    return found;
}

static events overlaps_of(const sw_world *world, sw_body_id body)
{
    events found;
    must(sw_body_list_overlaps(world, body, SW_BUFFER(found.at, 32), &found.count));
    return found;
}

static sw_body_id add_trigger(sw_world *world, float x, float y, sw_geometry geometry)
{
    return add_body_with(world, SW_BODY_STATIC, x, y, geometry, .shape.flags = SW_SHAPE_TRIGGER);
}

// A ball of radius 0.1 that flies toward +X.
static sw_body_id add_shot(sw_world *world, float x, float y, float speed)
{
    return add_body_with(world, SW_BODY_DYNAMIC, x, y, sw_circle(0.1f), .body.velocity.x = speed);
}

static void expect_enter(sw_event event, sw_body_id trigger, float fraction, sw_vec2 point,
                         sw_vec2 normal, float tolerance)
{
    ck_assert(event.kind == SW_EVENT_TRIGGER_ENTER && event.body_a.bits == trigger.bits);
    ck_assert_float_eq_tol(event.fraction, fraction, tolerance);
    ck_assert_msg(hypotf(event.point.x - point.x, event.point.y - point.y) < tolerance &&
                      hypotf(event.normal.x - normal.x, event.normal.y - normal.y) < tolerance,
                  "at (%g, %g) with the normal (%g, %g)", event.point.x, event.point.y,
                  event.normal.x, event.normal.y);
}

#define LEFT sw_v2(-1, 0)
#define ROUNDING 1e-4f

START_TEST(enters_come_in_the_order_in_which_they_happened)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id last = add_trigger(world, 0.85f, 0, sw_box(0.02f, 1));
    sw_body_id hall = add_trigger(world, 2.5f, 0, sw_box(4, 1));
    sw_body_id first = add_trigger(world, 0.31f, 0, sw_box(0.02f, 1));
    add_shot(world, 0, 0, 72);
    events found = step_for(world, TICK, SW_EVENT_TRIGGER_ENTER | SW_EVENT_TRIGGER_EXIT);
    ck_assert_uint_eq(found.count, 5);
    expect_enter(found.at[0], first, 0.2f / 1.2f, sw_v2(0.3f, 0), LEFT, ROUNDING);
    expect_enter(found.at[2], hall, 0.4f / 1.2f, sw_v2(0.5f, 0), LEFT, ROUNDING);
    expect_enter(found.at[3], last, 0.74f / 1.2f, sw_v2(0.84f, 0), LEFT, ROUNDING);
    ck_assert(found.at[1].kind == SW_EVENT_TRIGGER_EXIT && found.at[1].body_a.bits == first.bits);
    ck_assert(found.at[4].kind == SW_EVENT_TRIGGER_EXIT && found.at[4].fraction == 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_photo_finish_goes_by_time_and_a_tie_by_id)
{
    sw_world *world = make_world(providers[_i], 0);
    add_trigger(world, 3, 0, sw_box(4, 20));
    sw_body_id second = add_shot(world, 0.5f, 0, 60), third = add_shot(world, 0.5f, 1, 60);
    sw_body_id winner = add_shot(world, 0.51f, 2, 60);
    events found = step_for(world, TICK, SW_EVENT_TRIGGER_ENTER);
    ck_assert(found.count == 3 && found.at[0].body_b.bits == winner.bits);
    ck_assert(found.at[1].body_b.bits == second.bits && found.at[2].body_b.bits == third.bits);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_long_step_gives_fractions_of_all_of_it)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id gates[6];
    for (int i = 5; i >= 0; i--) {
        gates[i] = add_trigger(world, 0.7f + 1.5f * (float)i, 0, sw_box(0.2f, 1));
    }
    add_shot(world, 0, 0, 20);
    events found = step_for(world, 0.5f, SW_EVENT_TRIGGER_ENTER);
    ck_assert_uint_eq(found.count, 6);
    for (int i = 0; i < 6; i++) {
        float way = 0.5f + 1.5f * (float)i;
        expect_enter(found.at[i], gates[i], way / 10, sw_v2(way + 0.1f, 0), LEFT, ROUNDING);
    }
    sw_world_destroy(world);
}
END_TEST

// The exit waits for a sample in the third part, and is then put in front of the first part's
// enter.
START_TEST(a_late_exit_leaves_the_fractions_of_a_long_step_alone)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body_with(world, SW_BODY_STATIC, 0, 9, sw_box(1, 1), .shape.flags = SW_SHAPE_TRIGGER,
                  .shape.trigger_interval = 0.25f);
    sw_body_id visitor = add_shot(world, 0, 9, 0);
    add_shape(world, visitor, sw_circle(0.1f), .geometry.offset.x = 5);
    run_ticks(world, 1, 0);
    assert_ok(sw_shape_destroy(world, first_shape(world, visitor)));
    sw_body_id gate = add_trigger(world, 50.6f, 0, sw_box(100, 1));
    add_shot(world, 0, 0, 20);
    events found = step_for(world, 0.5f, SW_EVENT_TRIGGER_ENTER | SW_EVENT_TRIGGER_EXIT);
    ck_assert_uint_eq(found.count, 2);
    expect_enter(found.at[1], gate, 0.05f, sw_v2(0.6f, 0), LEFT, ROUNDING);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_moving_trigger_is_met_where_it_was_then)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id net = add_body_with(world, SW_BODY_KINEMATIC, 1.6f, 0, sw_box(1, 1),
                                   .shape.flags = SW_SHAPE_TRIGGER, .body.velocity.x = -60);
    add_shot(world, 0, 0, 60);
    events found = step_for(world, TICK, SW_EVENT_TRIGGER_ENTER);
    ck_assert_uint_eq(found.count, 1);
    expect_enter(found.at[0], net, 0.5f, sw_v2(0.6f, 0), LEFT, ROUNDING);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_blade_that_swings_in_is_timed_by_its_turn)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id roof = add_trigger(world, 0, 2 * sinf(0.15f), sw_plane(sw_v2(0, -1)));
    add_body_with(world, SW_BODY_KINEMATIC, 0, 0, sw_segment(sw_v2(0, 0), sw_v2(2, 0)),
                  .body.angular_velocity = 0.3f / TICK);
    events found = step_for(world, TICK, SW_EVENT_TRIGGER_ENTER);
    ck_assert_uint_eq(found.count, 1);
    // Engines integrate a turn of this size to about one part in a hundred.
    expect_enter(found.at[0], roof, 0.5f, sw_v2(2 * cosf(0.15f), 2 * sinf(0.15f)), sw_v2(0, -1),
                 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_pool_of_tiles_is_entered_at_its_edge)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id map = add_map(world, sw_v2(0.1f, 0.1f));
    fill_cells(world, map, (sw_cell){-20, -5}, 15, 10,
               add_tile_kind(world, map, .flags = SW_SHAPE_TRIGGER));
    add_shot(world, 0, 0.13f, -60);
    events found = step_for(world, TICK, SW_EVENT_TRIGGER_ENTER);
    ck_assert_uint_eq(found.count, 1);
    expect_enter(found.at[0], map, 0.4f, sw_v2(-0.5f, 0.13f), sw_v2(1, 0), ROUNDING);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_character_enters_along_its_move)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id far = add_trigger(world, 3.5f, 0, sw_box(1, 1)),
               near = add_trigger(world, 1.5f, 0, sw_box(1, 1));
    sw_body_id hero =
        make_character(world, add_body(world, SW_BODY_KINEMATIC, 0, 0, sw_circle(0.2f)));
    assert_ok(sw_character_move(world, hero, sw_v2(4, 0), NULL, 0));
    events found = step_for(world, TICK, SW_EVENT_TRIGGER_ENTER);
    ck_assert_uint_eq(found.count, 2);
    expect_enter(found.at[0], near, 0.2f, sw_v2(1, 0), LEFT, ROUNDING);
    expect_enter(found.at[1], far, 0.7f, sw_v2(3, 0), LEFT, ROUNDING);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_bullet_enters_after_its_bounce)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body_with(world, SW_BODY_STATIC, 1.1f, 0, sw_box(1, 4), .shape.material.restitution = 1);
    sw_body_id behind = add_trigger(world, -0.35f, 0, sw_box(0.1f, 1));
    sw_body_id ahead = add_trigger(world, 0.32f, 0, sw_box(0.04f, 1));
    change_body(world, add_shot(world, 0, 0, 96), .flags |= SW_BODY_BULLET);
    events found = step_for(world, TICK, SW_EVENT_TRIGGER_ENTER);
    ck_assert_uint_eq(found.count, 2);
    // It turns round within the slop of the wall.
    expect_enter(found.at[0], ahead, 0.125f, sw_v2(0.3f, 0), LEFT, 0.005f);
    expect_enter(found.at[1], behind, 0.75f, sw_v2(-0.3f, 0), sw_v2(1, 0), 0.005f);
    sw_world_destroy(world);
}
END_TEST

// The oracle is a cast from where the shot starts, which knows nothing of steps.
START_TEST(a_shot_enters_what_a_cast_along_its_path_hits)
{
    uint32_t seed = 5 + (uint32_t)_i, total = 0;
    for (int round = 0; round < 30; round++) {
        sw_world *world = make_world(providers[_i], 0);
        for (int i = 0; i < 12; i++) {
            float size = random_in(&seed, 0.02f, 0.3f), x = random_in(&seed, 0.6f, 9);
            add_trigger(world, x, random_in(&seed, -0.4f, 0.4f),
                        i % 2 ? sw_circle(size) : WITH(sw_box(size, 0.4f), .rotation = x));
        }
        sw_geometry ball = sw_circle(0.1f);
        sw_query_filter filter = WITH(sw_query_filter_default(), .flags = SW_QUERY_TRIGGERS);
        sw_hit hits[12];
        uint32_t count;
        must(sw_query_cast_all(world, &ball, sw_ray_make(sw_v2(0, 0), sw_v2(1, 0), 10), &filter,
                               SW_BUFFER(hits, 12), &count));
        float dt = random_in(&seed, 0.11f, 1);
        add_shot(world, 0, 0, 10 / dt);
        events found = step_for(world, dt, SW_EVENT_TRIGGER_ENTER);
        ck_assert_uint_eq(found.count, count);
        for (uint32_t i = 0; i < count; i++, total++) {
            expect_enter(found.at[i], hits[i].body, hits[i].distance / 10, hits[i].point,
                         hits[i].normal, ROUNDING);
        }
        sw_world_destroy(world);
    }
    ck_assert_uint_gt(total, 100);
}
END_TEST

START_TEST(what_is_not_swept_in_has_no_normal)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id sampled =
        add_body_with(world, SW_BODY_STATIC, 0, 0, sw_box(9, 9), .shape.flags = SW_SHAPE_TRIGGER,
                      .shape.trigger_interval = 1);
    sw_body_id room = add_trigger(world, 0, 0, sw_box(9, 9));
    add_shot(world, 2, 1, 0);
    events found = step_for(world, TICK, SW_EVENT_TRIGGER_ENTER);
    ck_assert_uint_eq(found.count, 2);
    expect_enter(found.at[0], room, 0, sw_v2(1.9f, 1), sw_v2(0, 0), ROUNDING);
    expect_enter(found.at[1], sampled, 1, sw_v2(1.9f, 1), sw_v2(0, 0), ROUNDING);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_body_lists_what_is_in_its_triggers_and_what_it_is_in)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id room = add_trigger(world, 0, 0, sw_box(9, 9)),
               mat = add_trigger(world, 2, 0, sw_box(1, 1));
    sw_body_id cat = add_shot(world, 2, 0, 0), dog = add_shot(world, -2, 0, 0);
    add_shot(world, 20, 0, 0);
    ck_assert_uint_eq(overlaps_of(world, room).count, 0);
    run_ticks(world, 90, 0);
    blob save = take_save(world);
    assert_ok(sw_world_load(world, save.data, save.size));
    free(save.data);

    events found = overlaps_of(world, room);
    ck_assert(found.count == 2 && found.at[0].kind == SW_EVENT_TRIGGER_STAY);
    ck_assert(found.at[0].body_b.bits == cat.bits && found.at[1].body_b.bits == dog.bits);
    found = overlaps_of(world, cat);
    ck_assert(found.count == 2 && found.at[0].body_a.bits == room.bits);
    ck_assert(found.at[1].body_a.bits == mat.bits && found.at[1].body_b.bits == cat.bits);

    assert_ok(sw_body_list_overlaps(world, room, SW_BUFFER(found.at, 1), &found.count));
    ck_assert(found.count == 2 && found.at[0].body_b.bits == cat.bits);
    assert_ok(sw_body_destroy(world, cat));
    ck_assert(overlaps_of(world, room).count == 1 && overlaps_of(world, mat).count == 0);
    change_shape(world, first_shape(world, room), .flags |= SW_SHAPE_DISABLED);
    run_ticks(world, 1, 0);
    ck_assert_uint_eq(overlaps_of(world, dog).count, 0);
    assert_refused(sw_body_list_overlaps(world, room, SW_BUFFER(found.at, 1), NULL), SW_ERR_INVALID,
                   "count");
    ck_assert_int_ne(sw_body_list_overlaps(world, cat, SW_BUFFER(found.at, 1), &found.count),
                     SW_OK);
    sw_world_destroy(world);
}
END_TEST

START_TEST(shifting_the_origin_raises_nothing_and_moves_the_triggers)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id gate = add_trigger(world, 3, 0, sw_box(1, 4));
    add_shot(world, 3, 1, 0);
    add_shot(world, 0, 0, 60);
    ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_TRIGGER_ENTER), 1);
    assert_ok(sw_world_shift_origin(world, sw_v2(64, 32)));
    ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_TRIGGER_ENTER | SW_EVENT_TRIGGER_EXIT), 0);
    events found = step_for(world, TICK, SW_EVENT_TRIGGER_ENTER);
    ck_assert_uint_eq(found.count, 1);
    expect_enter(found.at[0], gate, 0.4f, sw_v2(-61.5f, -32), LEFT, ROUNDING);
    sw_world_destroy(world);
}
END_TEST

void add_entry_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "entries");
    add_provider_test(tcase, enters_come_in_the_order_in_which_they_happened);
    add_provider_test(tcase, a_photo_finish_goes_by_time_and_a_tie_by_id);
    add_provider_test(tcase, a_long_step_gives_fractions_of_all_of_it);
    add_provider_test(tcase, a_late_exit_leaves_the_fractions_of_a_long_step_alone);
    add_provider_test(tcase, a_moving_trigger_is_met_where_it_was_then);
    add_provider_test(tcase, a_blade_that_swings_in_is_timed_by_its_turn);
    add_provider_test(tcase, a_pool_of_tiles_is_entered_at_its_edge);
    add_provider_test(tcase, a_character_enters_along_its_move);
    add_provider_test(tcase, a_bullet_enters_after_its_bounce);
    add_provider_test(tcase, a_shot_enters_what_a_cast_along_its_path_hits);
    add_provider_test(tcase, what_is_not_swept_in_has_no_normal);
    add_provider_test(tcase, a_body_lists_what_is_in_its_triggers_and_what_it_is_in);
    add_provider_test(tcase, shifting_the_origin_raises_nothing_and_moves_the_triggers);
}
