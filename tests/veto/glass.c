// What a verdict does to a contact, on every provider.
#include "veto.h"

#include <fenv.h>

static const uint32_t bird_flags[] = {0, SW_BODY_BULLET};

START_TEST(fast_bird_shatters_glass_and_flies_on_slower)
{
    const uint32_t types[] = {SW_BODY_STATIC, SW_BODY_KINEMATIC, SW_BODY_DYNAMIC};
    uint32_t seed = 1;
    for (int i = 0; i < 60; i++) {
        game it;
        start_game(&it, make_world(providers[_i], 0));
        it.shatters = true;
        // Box2D 2.4 moves a body at most 2 m in a step.
        float speed = random_in(&seed, 9, 115), start = random_in(&seed, -3, -0.3f);
        sw_body_id pane = add_pane(it.world, types[i % 3], 0);
        sw_body_id bird = add_bird(it.world, start, speed, bird_flags[i % 2]);
        play(&it, 30);
        ck_assert_int_eq(it.vetoes, 1);
        ck_assert_int_eq(it.enters, 0);
        ck_assert(it.last_veto.body_a.bits == pane.bits && it.last_veto.body_b.bits == bird.bits);
        ck_assert_float_eq_tol(it.last_veto.speed, speed, 0.01f);
        ck_assert_float_eq_tol(it.last_veto.point.x, -0.05f, 0.01f);
        ck_assert_float_eq_tol(it.last_veto.normal.x, -1, 1e-4f);
        ck_assert_float_eq_tol(velocity_of(it.world, bird).x, 0.8f * speed, 0.01f);
        sw_world_destroy(it.world);
    }
}
END_TEST

START_TEST(each_pane_crossed_in_one_step_has_its_event)
{
    for (int i = 0; i < 2; i++) {
        game it;
        start_game(&it, make_world_with(providers[_i], 0, .settings.max_speed = 400));
        // Flush against each other, so that each hides the side of the next.
        for (int pane = 0; pane < 5; pane++) {
            add_pane(it.world, SW_BODY_STATIC, 0.1f * (float)pane);
        }
        sw_body_id bird = add_bird(it.world, -0.5f, 300, bird_flags[i]);
        play(&it, 1);
        ck_assert_int_eq(it.vetoes, 5);
        ck_assert_float_gt(position_of(it.world, bird).x, 1.4f);
        sw_world_destroy(it.world);
    }
}
END_TEST

START_TEST(veto_says_when_in_a_long_step_it_came_and_moves_with_the_origin)
{
    game it;
    start_game(&it, make_world(providers[_i], 0));
    add_pane(it.world, SW_BODY_STATIC, 0);
    add_bird(it.world, -3.3f, 10, 0);
    assert_ok(sw_world_step(it.world, 0.45f));
    ck_assert_int_eq(it.vetoes, 1);
    ck_assert_float_eq_tol(it.last_veto.fraction, 0.3f / 0.45f, 0.005f);
    assert_ok(sw_world_shift_origin(it.world, sw_v2(100, 0)));
    ck_assert_float_eq_tol(SW_AT(sw_event, sw_world_events(it.world), 0)->point.x, -100.05f, 0.01f);
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(slow_bird_bounces_as_if_there_were_no_callback)
{
    for (int i = 0; i < 2; i++) {
        game it;
        start_game(&it, make_world(providers[_i], 0));
        add_pane(it.world, SW_BODY_STATIC, 0);
        sw_body_id bird = add_bird(it.world, -1, 6, bird_flags[i]);
        play(&it, 30);
        ck_assert_float_eq_tol(velocity_of(it.world, bird).x, -3, 0.05f);
        ck_assert(it.vetoes == 0 && it.enters == 1 && it.exits == 1);
        sw_world_destroy(it.world);
    }
}
END_TEST

START_TEST(veto_lasts_until_the_shapes_have_parted)
{
    game it;
    start_game(&it, make_world(providers[_i], 0));
    add_pane(it.world, SW_BODY_STATIC, 0);
    sw_body_id bird = add_bird(it.world, -0.4f, 12, 0);
    play(&it, 1);
    change_body(it.world, bird, .velocity.x = 1);
    play(&it, 60);
    ck_assert_float_eq_tol(position_of(it.world, bird).x, 0.8f, 0.01f);
    ck_assert(it.questions == 1 && it.vetoes == 1 && it.enters == 0);

    change_body(it.world, bird, .velocity.x = -2);
    play(&it, 60);
    ck_assert_float_gt(position_of(it.world, bird).x, 0.29f);
    ck_assert(it.vetoes == 1 && it.enters == 1);
    sw_world_destroy(it.world);
}
END_TEST

static sw_body_id add_glass_floor(sw_world *world)
{
    return add_body_with(world, SW_BODY_STATIC, 0, -0.05f, sw_box(20, 0.1f),
                         .shape.flags = SW_SHAPE_PRE_SOLVE);
}

START_TEST(resting_pair_is_asked_until_it_sleeps_and_falls_once_vetoed)
{
    game it;
    start_game(&it, make_world(providers[_i], -10));
    add_glass_floor(it.world);
    sw_body_id crate = add_body_with(it.world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1));
    play(&it, 10);
    ck_assert_int_eq(it.questions, 10);
    ck_assert_uint_eq(it.last_question.kind, SW_EVENT_COLLISION_STAY);
    play(&it, 120);
    it.questions = 0;
    it.breaking_speed = -INFINITY;
    play(&it, 10);
    ck_assert_int_eq(it.questions, 0);
    ck_assert_float_eq_tol(position_of(it.world, crate).y, 0.5f, 0.015f);

    must(sw_body_wake(it.world, crate));
    play(&it, 2);
    ck_assert(it.vetoes == 1 && it.exits == 1);
    play(&it, 58);
    ck_assert_float_lt(position_of(it.world, crate).y, -4);
    ck_assert(it.vetoes == 1 && it.enters == 1);
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(plank_that_swings_down_on_one_corner_breaks_the_glass)
{
    game it;
    start_game(&it, make_world(providers[_i], -10));
    add_glass_floor(it.world);
    // It turns about its lower corner, at the origin, and its far end comes down at over 12 m/s.
    const float c = cosf(0.5f), s = sinf(0.5f), spin = -3;
    sw_vec2 middle = {2 * c - 0.05f * s, 2 * s + 0.05f * c};
    add_body_with(it.world, SW_BODY_DYNAMIC, middle.x, middle.y, sw_box(4, 0.1f),
                  .body.angle = 0.5f, .body.angular_velocity = spin,
                  .body.velocity.x = -spin * middle.y, .body.velocity.y = spin * middle.x);
    play(&it, 20);
    ck_assert_int_eq(it.vetoes, 1);
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(sleeper_that_a_blow_wakes_stays_on_its_glass)
{
    game it;
    start_game(&it, make_world(providers[_i], -10));
    add_glass_floor(it.world);
    sw_body_id crate = add_body_with(it.world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1));
    play(&it, 120);
    add_body_with(it.world, SW_BODY_DYNAMIC, 0, 2, sw_box(1, 1), .body.velocity.y = -6);
    for (int i = 0; i < 30; i++) {
        play(&it, 1);
        // A step without its floor would take it 5 cm down.
        ck_assert_float_gt(position_of(it.world, crate).y, 0.47f);
    }
    ck_assert_int_eq(it.vetoes, 0);
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(body_that_starts_asleep_is_asked_about_once)
{
    game it;
    start_game(&it, make_world(providers[_i], -10));
    add_glass_floor(it.world);
    sw_body_id crate = add_body_with(it.world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1),
                                     .body.flags = SW_BODY_START_ASLEEP);
    play(&it, 10);
    ck_assert_int_eq(it.questions, 1);
    add_body_with(it.world, SW_BODY_DYNAMIC, 0, 1.5f, sw_box(1, 1), .body.velocity.y = -6);
    for (int i = 0; i < 10; i++) {
        play(&it, 1);
        ck_assert_float_gt(position_of(it.world, crate).y, 0.47f);
    }
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(body_that_is_struck_into_glass_is_asked_about)
{
    for (int i = 0; i < 4; i++) {
        game it;
        start_game(&it, make_world(providers[_i], 0));
        add_pane(it.world, SW_BODY_STATIC, 0);
        sw_body_id struck = add_bird(it.world, -0.4f, 0, bird_flags[i % 2]);
        play(&it, i < 2 ? 1 : 120);
        add_bird(it.world, -0.899f, 60, bird_flags[i % 2]);
        play(&it, 10);
        ck_assert_float_eq_tol(velocity_of(it.world, struck).x, 45, 2);
        ck_assert_int_eq(it.vetoes, 2);
        sw_world_destroy(it.world);
    }
}
END_TEST

START_TEST(bird_that_rebounds_into_glass_is_asked_about)
{
    uint32_t seed = 2;
    for (int i = 0; i < 20; i++) {
        game it;
        start_game(&it, make_world(providers[_i], 0));
        add_pane(it.world, SW_BODY_STATIC, 0);
        add_body_with(it.world, SW_BODY_STATIC, 1.3f, 0, sw_box(1, 6));
        float speed = random_in(&seed, 30, 110);
        sw_body_id bird =
            add_bird(it.world, random_in(&seed, 0.31f, 0.5f), speed, bird_flags[i % 2]);
        play(&it, 10);
        ck_assert_float_eq_tol(velocity_of(it.world, bird).x, -speed / 2, 0.02f * speed);
        ck_assert_int_eq(it.vetoes, 1);
        ck_assert_float_eq_tol(it.last_veto.normal.x, 1, 1e-3f);
        sw_world_destroy(it.world);
    }
}
END_TEST

START_TEST(glass_behind_a_wall_has_no_event)
{
    for (int i = 0; i < 2; i++) {
        game it;
        start_game(&it, make_world(providers[_i], 0));
        add_pane(it.world, SW_BODY_STATIC, 0.3f);
        add_body_with(it.world, SW_BODY_STATIC, 0, 0, sw_box(0.1f, 6));
        add_bird(it.world, -1, 100, bird_flags[i]);
        play(&it, 10);
        ck_assert(it.questions > 0 && it.vetoes == 0);
        sw_world_destroy(it.world);
    }
}
END_TEST

START_TEST(wall_flush_behind_vetoed_glass_stops_the_bird)
{
    for (int i = 0; i < 2; i++) {
        game it;
        start_game(&it, make_world(providers[_i], 0));
        add_pane(it.world, SW_BODY_STATIC, 0);
        add_body_with(it.world, SW_BODY_STATIC, 0.55f, 0, sw_box(1, 6));
        sw_body_id bird = add_bird(it.world, -1, 20, bird_flags[i]);
        play(&it, 20);
        ck_assert_float_eq_tol(velocity_of(it.world, bird).x, -10, 0.2f);
        ck_assert_int_eq(it.vetoes, 1);
        sw_world_destroy(it.world);
    }
}
END_TEST

// Its cells are 1 m square, with the first from (0, -0.5); '#' is stone and 'g' glass.
static sw_body_id add_glass_map(sw_world *world, const char *row)
{
    sw_body_id map = add_map(world, sw_v2(1, 1), .body.position.y = -0.5f);
    add_tile_kind(world, map, .flags = SW_SHAPE_PRE_SOLVE);
    draw_cells(world, map, (sw_cell){0, 0}, ".#g", row);
    return map;
}

START_TEST(bird_breaks_glass_tiles_one_by_one_until_it_is_too_slow)
{
    for (int i = 0; i < 2; i++) {
        game it;
        start_game(&it, make_world(providers[_i], 0));
        it.shatters = true;
        add_glass_map(it.world, "gggggg");
        // It meets them at 14, 11.2, 8.96 and 7.2 m/s.
        sw_body_id bird = add_bird(it.world, -1, 14, bird_flags[i]);
        play(&it, 60);
        ck_assert_int_eq(it.vetoes, 3);
        ck_assert(it.last_veto.flags == SW_EVENT_HAS_CELL && it.last_veto.cell.column == 2);
        ck_assert_float_eq_tol(velocity_of(it.world, bird).x, -7.168f / 2, 0.1f);
        sw_world_destroy(it.world);
    }
}
END_TEST

START_TEST(bird_passes_through_glass_tiles_to_the_stone_behind)
{
    for (int i = 0; i < 2; i++) {
        game it;
        start_game(&it, make_world(providers[_i], 0));
        add_glass_map(it.world, "ggg#");
        sw_body_id bird = add_bird(it.world, -1, 20, bird_flags[i]);
        play(&it, 14);
        ck_assert_int_eq(it.vetoes, 3);
        ck_assert_float_eq_tol(velocity_of(it.world, bird).x, -10, 0.2f);
        ck_assert_float_eq_tol(position_of(it.world, bird).y, 0, 0.01f);
        sw_world_destroy(it.world);
    }
}
END_TEST

START_TEST(sliding_fast_over_joins_breaks_nothing)
{
    for (int i = 0; i < 4; i++) {
        game it;
        start_game(&it, make_world(providers[_i], -10));
        if (i < 2) {
            add_glass_map(it.world, "gggggggggggggggggggggggggggggggg");
        }
        for (int x = 0; i >= 2 && x < 32; x++) {
            add_body_with(it.world, SW_BODY_STATIC, (float)x + 0.5f, 0, sw_box(1, 1),
                          .shape.flags = SW_SHAPE_PRE_SOLVE);
        }
        sw_body_id puck = add_body_with(it.world, SW_BODY_DYNAMIC, 0.5f, 0.75f,
                                        i % 2 ? sw_circle(0.25f) : sw_box(0.5f, 0.5f),
                                        .body.velocity.x = 29, .shape.material.friction = 0);
        play(&it, 60);
        ck_assert_int_eq(it.vetoes, 0);
        ck_assert_float_eq_tol(position_of(it.world, puck).x, 29.5f, 0.05f);
        ck_assert_float_eq_tol(position_of(it.world, puck).y, 0.75f, 0.015f);
        sw_world_destroy(it.world);
    }
}
END_TEST

START_TEST(one_way_glass_is_asked_about_only_from_above)
{
    game it;
    start_game(&it, make_world(providers[_i], -10));
    add_body_with(it.world, SW_BODY_STATIC, 0, 0, sw_box(4, 0.1f),
                  .shape.flags = SW_SHAPE_PRE_SOLVE | SW_SHAPE_ONE_WAY);
    sw_body_id ball =
        add_body_with(it.world, SW_BODY_DYNAMIC, 0, -1, sw_circle(0.25f), .body.velocity.y = 12);
    play(&it, 60);
    ck_assert_int_eq(it.vetoes, 0);
    play(&it, 100);
    ck_assert_int_eq(it.vetoes, 1);
    ck_assert_float_lt(position_of(it.world, ball).y, -1);
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(flagged_bird_is_shape_a_and_leaves_a_sleeper_where_it_is)
{
    game it;
    start_game(&it, make_world(providers[_i], 0));
    sw_body_id crate = add_body_with(it.world, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1));
    play(&it, 120);
    sw_body_id bird = add_body_with(it.world, SW_BODY_DYNAMIC, -2, 0, sw_circle(0.25f),
                                    .body.velocity.x = 10, .shape.flags = SW_SHAPE_PRE_SOLVE);
    play(&it, 25);
    ck_assert(it.vetoes == 1 && it.last_veto.body_a.bits == bird.bits);
    ck_assert_float_eq_tol(it.last_veto.normal.x, 1, 1e-4f);
    ck_assert_float_eq(position_of(it.world, crate).x, 0);
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(glass_is_solid_to_a_character)
{
    game it;
    start_game(&it, make_world(providers[_i], 0));
    it.breaking_speed = -INFINITY;
    add_pane(it.world, SW_BODY_STATIC, 0);
    sw_body_id hero = add_body_with(it.world, SW_BODY_KINEMATIC, -1, 0, sw_box(0.5f, 1));
    make_character(it.world, hero);
    for (int i = 0; i < 10; i++) {
        must(sw_character_move(it.world, hero, sw_v2(0.3f, 0), NULL, 0));
        play(&it, 1);
    }
    ck_assert_float_eq_tol(position_of(it.world, hero).x, -0.3f, 0.02f);
    ck_assert_int_eq(it.questions, 0);
    sw_world_destroy(it.world);
}
END_TEST

typedef struct probe {
    sw_world *world;
    sw_result result;
    int rounding;
} probe;

static bool try_the_world(void *context, const sw_event *contact)
{
    probe *seen = context;
    seen->result = sw_body_destroy(seen->world, contact->body_a);
    seen->rounding = fegetround();
    return true;
}

START_TEST(callback_has_the_games_rounding_and_may_not_call_the_world)
{
    probe seen = {.world = make_world(providers[_i], 0)};
    add_pane(seen.world, SW_BODY_STATIC, 0);
    add_bird(seen.world, -0.31f, 1, 0);
    assert_ok(sw_world_set_pre_solve(seen.world, try_the_world, &seen));
    fesetround(FE_UPWARD);
    sw_result result = sw_world_step(seen.world, TICK);
    fesetround(FE_TONEAREST);
    ck_assert(result == SW_OK && seen.result == SW_ERR_STATE && seen.rounding == FE_UPWARD);
    sw_world_destroy(seen.world);
    ck_assert_int_eq(sw_world_set_pre_solve(NULL, try_the_world, NULL), SW_ERR_INVALID);
}
END_TEST

void add_glass_tests(Suite *suite)
{
    TCase *glass = add_case(suite, "glass");
    add_provider_test(glass, fast_bird_shatters_glass_and_flies_on_slower);
    add_provider_test(glass, each_pane_crossed_in_one_step_has_its_event);
    add_provider_test(glass, veto_says_when_in_a_long_step_it_came_and_moves_with_the_origin);
    add_provider_test(glass, slow_bird_bounces_as_if_there_were_no_callback);
    add_provider_test(glass, veto_lasts_until_the_shapes_have_parted);
    add_provider_test(glass, resting_pair_is_asked_until_it_sleeps_and_falls_once_vetoed);
    add_provider_test(glass, plank_that_swings_down_on_one_corner_breaks_the_glass);
    add_provider_test(glass, sleeper_that_a_blow_wakes_stays_on_its_glass);
    add_provider_test(glass, body_that_starts_asleep_is_asked_about_once);
    add_provider_test(glass, body_that_is_struck_into_glass_is_asked_about);
    add_provider_test(glass, bird_that_rebounds_into_glass_is_asked_about);
    add_provider_test(glass, glass_behind_a_wall_has_no_event);
    add_provider_test(glass, wall_flush_behind_vetoed_glass_stops_the_bird);
    add_provider_test(glass, bird_breaks_glass_tiles_one_by_one_until_it_is_too_slow);
    add_provider_test(glass, bird_passes_through_glass_tiles_to_the_stone_behind);
    add_provider_test(glass, sliding_fast_over_joins_breaks_nothing);
    add_provider_test(glass, one_way_glass_is_asked_about_only_from_above);
    add_provider_test(glass, flagged_bird_is_shape_a_and_leaves_a_sleeper_where_it_is);
    add_provider_test(glass, glass_is_solid_to_a_character);
    add_provider_test(glass, callback_has_the_games_rounding_and_may_not_call_the_world);
}
