// The islands that grid makes of bodies that are put to sleep.
#include "grid_tests.h"

enum {
    HEIGHT = 6,
    CRATES = 20,
};

enum {
    ON_A_FLOOR,
    ON_A_LATER_FLOOR,
    ON_A_PLATFORM,
    ONE_BY_ONE,
    STACKS
};

static void add_ground(sw_world *world, int kind)
{
    add_body(world, kind == ON_A_PLATFORM ? SW_BODY_KINEMATIC : SW_BODY_STATIC, 0, -0.5f,
             sw_box(8, 1));
}

START_TEST(stack_put_to_sleep_meets_a_blow_whole_and_on_its_ground)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id stack[HEIGHT];
    if (_i != ON_A_LATER_FLOOR) {
        add_ground(world, _i);
    }
    for (int i = 0; i < HEIGHT; i++) {
        // One by one, the odd crates come last, and each joins two islands.
        int level = _i == ONE_BY_ONE ? 2 * i % HEIGHT + 2 * i / HEIGHT : i;
        stack[level] = add_sleeper(world, 0, 0.5f + (float)level);
        run_ticks(world, _i == ONE_BY_ONE, 0);
    }
    run_ticks(world, 5, 0);
    if (_i == ON_A_LATER_FLOOR) {
        add_ground(world, _i);
    }
    sw_body_id hammer = add_body_with(world, SW_BODY_DYNAMIC, 0, HEIGHT + 0.6f, sw_box(1, 1),
                                      .body.velocity.y = -10);
    ck_assert(!state_of(world, stack[0]).awake);
    ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_WAKE), HEIGHT);
    float momentum = state_of(world, hammer).velocity.y;
    for (int i = 0; i < HEIGHT; i++) {
        momentum += state_of(world, stack[i]).velocity.y;
        ck_assert_float_gt(state_of(world, stack[i]).velocity.y, -3);
    }
    // The ground has taken some of the blow in that very step.
    ck_assert_float_gt(momentum, -10 - 10 * TICK * (HEIGHT + 1) + 0.5f);
    run_ticks(world, 240, 0);
    for (int i = 0; i < HEIGHT; i++) {
        ck_assert_float_eq_tol(position_of(world, stack[i]).y, 0.5f + (float)i, 0.02f);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(island_that_is_woken_and_put_back_keeps_its_pairs)
{
    sw_world *world = make_world("grid", -10);
    add_floor(world, 8);
    sw_body_id low = add_body(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1));
    sw_body_id high = add_body(world, SW_BODY_DYNAMIC, 0, 1.5f, sw_box(1, 1));
    run_ticks(world, 90, 0);
    for (int steps_awake = 0; steps_awake < 3; steps_awake++) {
        assert_ok(sw_body_wake(world, low));
        ck_assert_int_eq(
            run_ticks(world, steps_awake, SW_EVENT_COLLISION_ENTER | SW_EVENT_COLLISION_EXIT), 0);
        assert_ok(sw_body_sleep(world, low));
        assert_ok(sw_body_sleep(world, high));
        ck_assert_int_eq(run_ticks(world, 5, SW_EVENT_COLLISION_ENTER | SW_EVENT_COLLISION_EXIT),
                         0);
        ck_assert(!state_of(world, low).awake && !state_of(world, high).awake);
        ck_assert_uint_eq(contacts_of(world, low), 2);
    }
    sw_world_destroy(world);
}
END_TEST

static void meddle(sw_world *world, const sw_body_id *crates, uint32_t seed)
{
    float choice = random_in(&seed, 0, 1);
    int first = (int)random_in(&seed, 0, CRATES);
    sw_body_id crate = {SW_PORTABLE(crates[first])};
    if (choice < 0.1f) {
        must(sw_body_set_velocity(world, crate, sw_v2(random_in(&seed, -2, 2), 2)));
    } else if (choice < 0.2f) {
        must(sw_body_wake(world, crate));
    } else if (choice < 0.25f) {
        change_body(world, crate, .position.x += random_in(&seed, -0.5f, 0.5f));
    }
    int count = random_in(&seed, 0, 1) < 0.3f ? (int)random_in(&seed, 0, 2 * CRATES) : 0;
    for (int i = 0; i < count; i++) {
        must(sw_body_sleep(world, (sw_body_id){SW_PORTABLE(crates[(first + i) % CRATES])}));
    }
}

// The second world is restored before every step, which also has grid validate its islands.
START_TEST(random_sleeping_and_waking_goes_on_alike_from_a_snapshot)
{
    sw_world *world = make_world("grid", -10);
    sw_world *copy = make_world("grid", -10);
    add_floor(world, 40);
    sw_body_id crates[CRATES];
    for (int i = 0; i < CRATES; i++) {
        int row = i / 5;
        crates[i] = add_sleeper(world, (i % 5 < 3 ? 1 : 1.5f) * (float)(i % 5), 0.5f + (float)row);
    }
    uint32_t seed = (uint32_t)_i;
    for (int tick = 0; tick < 300; tick++) {
        blob taken = take_snapshot(world);
        must(sw_world_restore(copy, taken.data, taken.size));
        free(taken.data);
        seed = seed * 2654435761U + 12345;
        meddle(world, crates, seed);
        meddle(copy, crates, seed);
        ck_assert_uint_eq(play(copy, (sw_body_id){SW_PORTABLE(crates[0])}, tick, 1),
                          play(world, crates[0], tick, 1));
    }
    sw_world_destroy(world);
    sw_world_destroy(copy);
}
END_TEST

void add_sleep_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "sleep");
    tcase_add_loop_test(tcase, stack_put_to_sleep_meets_a_blow_whole_and_on_its_ground, 0, STACKS);
    tcase_add_test(tcase, island_that_is_woken_and_put_back_keeps_its_pairs);
    tcase_add_loop_test(tcase, random_sleeping_and_waking_goes_on_alike_from_a_snapshot, 0, 6);
}
