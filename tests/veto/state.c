// Vetoes across snapshots, saves, switches, recordings and failures.
#define _XOPEN_SOURCE 700
#include "veto.h"

#include "scratch.h"

// Birds of all speeds fly into panes, a tower of glass blocks and glass tiles.
static void build_range(sw_world *world, uint32_t seed)
{
    add_floor(world, 60);
    add_pane(world, SW_BODY_STATIC, -2);
    for (int i = 0; i < 4; i++) {
        add_body_with(world, SW_BODY_DYNAMIC, 1, 0.4f + 0.8f * (float)i, sw_box(0.8f, 0.8f),
                      .shape.flags = SW_SHAPE_PRE_SOLVE);
    }
    sw_body_id map = add_map(world, sw_v2(0.5f, 0.5f), .body.position.x = 4);
    fill_cells(world, map, (sw_cell){0, 0}, 3, 8,
               add_tile_kind(world, map, .flags = SW_SHAPE_PRE_SOLVE));
    fill_cells(world, map, (sw_cell){5, 0}, 1, 8, 1);
    for (int i = 0; i < 8; i++) {
        float speed = random_in(&seed, 2, 60), height = random_in(&seed, 0.5f, 3);
        add_body_with(world, SW_BODY_DYNAMIC, -3 - (float)i, height,
                      i % 3 ? sw_circle(0.2f) : sw_box(0.4f, 0.3f), .body.velocity.x = speed,
                      .body.flags |= i % 2 ? SW_BODY_BULLET : 0,
                      .shape.material.restitution = 0.6f);
    }
}

START_TEST(rollback_repeats_every_veto)
{
    game straight, rolled;
    start_game(&straight, make_world("grid", -10));
    start_game(&rolled, make_world("grid", -10));
    straight.shatters = rolled.shatters = _i % 2;
    build_range(straight.world, (uint32_t)_i);
    build_range(rolled.world, (uint32_t)_i);
    for (int step = 0; step < 60; step++) {
        blob snapshot = take_snapshot(rolled.world);
        int vetoes = rolled.vetoes;
        play(&rolled, 3);
        must(sw_world_restore(rolled.world, snapshot.data, snapshot.size));
        free(snapshot.data);
        rolled.vetoes = vetoes;
        ck_assert_uint_eq(sw_world_checksum(rolled.world), sw_world_checksum(straight.world));
        play(&rolled, 1);
        play(&straight, 1);
    }
    ck_assert(straight.vetoes > 0 && rolled.vetoes == straight.vetoes);
    sw_world_destroy(straight.world);
    sw_world_destroy(rolled.world);
}
END_TEST

START_TEST(replay_needs_no_callback)
{
    game it;
    start_game(&it, make_world("grid", -10));
    it.shatters = _i % 2;
    assert_ok(sw_world_record(it.world, "range.swrec"));
    build_range(it.world, (uint32_t)_i);
    // A long step is taken in parts, each with verdicts of its own.
    assert_ok(sw_world_step(it.world, _i < 4 ? TICK : 0.25f));
    play(&it, 59);
    assert_ok(sw_world_record(it.world, NULL));

    sw_world *world = make_world("grid", 0);
    sw_replay *replay;
    int vetoes = 0;
    assert_ok(sw_replay_open(world, "range.swrec", &replay));
    while (sw_replay_step(replay) == SW_OK) {
        sw_span events = sw_world_events(world);
        for (uint32_t i = 0; i < events.count; i++) {
            vetoes += SW_AT(sw_event, events, i)->kind == SW_EVENT_VETO;
        }
    }
    sw_replay_info info;
    assert_ok(sw_replay_get_info(replay, &info, sizeof info));
    ck_assert(info.played == 60 && info.diverged_at == 0);
    ck_assert(it.vetoes > 0 && vetoes == it.vetoes);
    sw_replay_close(replay);
    sw_world_destroy(world);
    sw_world_destroy(it.world);
}
END_TEST

// It is too slow for another veto.
static sw_body_id leave_bird_in_pane(game *it, sw_body_id *pane)
{
    *pane = add_pane(it->world, SW_BODY_STATIC, 0);
    sw_body_id bird = add_bird(it->world, -0.4f, 12, 0);
    play(it, 1);
    change_body(it->world, bird, .velocity.x = 1);
    return bird;
}

START_TEST(bird_in_the_glass_passes_on_after_a_load_and_a_switch)
{
    game it;
    sw_body_id pane;
    start_game(&it, make_world(providers[_i], 0));
    sw_body_id bird = leave_bird_in_pane(&it, &pane);
    blob save = take_save(it.world);
    play(&it, 60);
    assert_ok(sw_world_load(it.world, save.data, save.size));
    free(save.data);
    play(&it, 10);
    assert_ok(sw_world_switch(it.world, next_provider(_i)));
    play(&it, 50);
    ck_assert_float_eq_tol(position_of(it.world, bird).x, 0.8f, 0.01f);
    ck_assert(it.vetoes == 1 && it.enters == 0);
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(new_shape_in_the_slot_of_a_vetoed_one_is_solid)
{
    game it;
    sw_body_id pane;
    start_game(&it, make_world(providers[_i], 0));
    sw_body_id bird = leave_bird_in_pane(&it, &pane);
    must(sw_body_destroy(it.world, pane));
    add_pane(it.world, SW_BODY_STATIC, 0.1f);
    play(&it, 30);
    ck_assert_float_lt(position_of(it.world, bird).x, -0.19f);
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(checksum_holds_the_vetoed_pairs)
{
    game vetoed, placed;
    start_game(&vetoed, make_world("grid", 0));
    start_game(&placed, make_world("grid", 0));
    game *const games[] = {&vetoed, &placed};
    for (int i = 0; i < 2; i++) {
        add_pane(games[i]->world, SW_BODY_STATIC, 0);
        sw_body_id bird = add_bird(games[i]->world, i ? -5 : -0.4f, 12, 0);
        play(games[i], 1);
        change_body(games[i]->world, bird, .position.x = -0.1f);
    }
    ck_assert_uint_ne(sw_world_checksum(vetoed.world), sw_world_checksum(placed.world));
    sw_world_destroy(vetoed.world);
    sw_world_destroy(placed.world);
}
END_TEST

START_TEST(lack_of_memory_is_an_error_and_leaks_nothing)
{
    for (long refused = 1, calls = 1; refused <= calls; refused++) {
        test_heap heap;
        game it;
        start_game(&it, make_world_with("grid", -10, .def.allocator = counted_by(&heap)));
        build_range(it.world, 1);
        long before = heap.calls;
        heap.fail_at = before + refused;
        for (int step = 0; step < 12; step++) {
            sw_result result = sw_world_step(it.world, TICK);
            ck_assert(result == SW_OK || result == SW_ERR_MEMORY);
        }
        calls = heap.calls - before;
        ck_assert_int_gt(it.vetoes, 0);
        sw_world_destroy(it.world);
        ck_assert_int_eq(heap.bytes, 0);
    }
}
END_TEST

void add_state_tests(Suite *suite)
{
    TCase *state = add_case(suite, "state");
    tcase_add_unchecked_fixture(state, enter_scratch, remove_scratch);
    tcase_add_loop_test(state, rollback_repeats_every_veto, 0, 8);
    tcase_add_loop_test(state, replay_needs_no_callback, 0, 8);
    add_provider_test(state, bird_in_the_glass_passes_on_after_a_load_and_a_switch);
    add_provider_test(state, new_shape_in_the_slot_of_a_vetoed_one_is_solid);
    tcase_add_test(state, checksum_holds_the_vetoed_pairs);
    tcase_add_test(state, lack_of_memory_is_an_error_and_leaks_nothing);
}
