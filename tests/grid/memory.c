// How much grid allocates, and when.
#include "grid_tests.h"

static sw_world *counted_world(test_heap *heap, float gravity_y)
{
    test_heap_init(heap);
    sw_world_def def = sw_world_def_default();
    def.allocator = &heap->allocator;
    return open_world(def, gravity_y);
}

START_TEST(warm_steps_and_rollbacks_allocate_nothing)
{
    test_heap heap;
    sw_world *world = counted_world(&heap, -10);
    sw_body_id pushed = add_everything(world, 60);
    play(world, pushed, 0, 20);
    snapshot taken = take_snapshot(world);
    long calls = 0;
    // Buffers trade places in steps and restores, so a few rounds warm them all.
    for (int round = 0; round < 8; round++) {
        calls = round == 5 ? heap.calls : calls;
        play(world, pushed, 20, 81);
        assert_ok(sw_world_restore(world, taken.bytes, taken.size));
    }
    ck_assert_int_eq(heap.calls, calls);
    free(taken.bytes);
    sw_world_destroy(world);
    ck_assert_int_eq(heap.bytes, 0);
}
END_TEST

START_TEST(swarm_takes_under_a_thousand_bytes_a_body)
{
    const int side = 200;
    test_heap heap;
    sw_world *world = counted_world(&heap, 0);
    uint32_t seed = 3;
    for (int i = 0; i < side * side; i++) {
        int row = i / side;
        sw_body_def def = dynamic_at(1.4f * (float)(i % side), 1.4f * (float)row);
        def.velocity.x = random_in(&seed, -4, 4);
        def.velocity.y = random_in(&seed, -4, 4);
        spawn(world, def, sw_circle(0.25f), 0, 1);
    }
    run_ticks(world, 20, 0);
    ck_assert_uint_gt(profile_of(world).contacts, 1000);
    ck_assert_int_lt(heap.bytes / side / side, 1000);
    sw_world_destroy(world);
}
END_TEST

void add_memory_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "memory");
    tcase_add_test(tcase, warm_steps_and_rollbacks_allocate_nothing);
    tcase_add_test(tcase, swarm_takes_under_a_thousand_bytes_a_body);
}
