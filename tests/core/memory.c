// What the core and grid allocate, and what they do when they cannot.
#include "playground.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

static sw_result create_counted(test_heap *heap, float gravity_y, sw_world **out)
{
    sw_settings settings = sw_settings_default(1);
    settings.gravity = sw_v2(0, gravity_y);
    sw_world_def def = sw_world_def_default();
    def.settings = &settings;
    def.allocator = &heap->allocator;
    return sw_world_create(&def, out);
}

typedef struct ledger {
    long open, seen;
} ledger;

static void keep_ledger(void *context, sw_world *world, const sw_event *event)
{
    (void)world;
    ledger *pairs = context;
    pairs->seen++;
    pairs->open += (event->kind & (SW_EVENT_COLLISION_ENTER | SW_EVENT_TRIGGER_ENTER)) != 0;
    pairs->open -= (event->kind & (SW_EVENT_COLLISION_EXIT | SW_EVENT_TRIGGER_EXIT)) != 0;
}

START_TEST(warm_steps_queries_and_events_allocate_nothing)
{
    test_heap heap;
    test_heap_init(&heap);
    sw_world *world;
    ledger pairs = {0};
    assert_ok(create_counted(&heap, 0, &world));
    assert_ok(sw_world_listen(world, SW_EVENT_CHANGES | SW_EVENT_COLLISION_STAY, keep_ledger,
                              &pairs, NULL));
    sw_shape_def zone = sw_shape_def_default(sw_box(8, 8));
    zone.flags = SW_SHAPE_TRIGGER;
    assert_ok(
        sw_shape_create(world, add_body(world, SW_BODY_STATIC, 0, 0, sw_ring(12)), &zone, NULL));
    uint32_t seed = 1;
    for (int row = -7; row < 7; row++) {
        for (int column = -7; column < 7; column++) {
            sw_body_id ball =
                add_body(world, SW_BODY_DYNAMIC, (float)column, (float)row, sw_circle(0.3f));
            sw_shape_def def = sw_shape_def_default(sw_circle(0.3f));
            def.material = (sw_material){.restitution = 1, .density = 1};
            assert_ok(sw_shape_set(world, first_shape(world, ball), &def));
            float x = random_in(&seed, -5, 5);
            assert_ok(sw_body_set_velocity(world, ball, sw_v2(x, random_in(&seed, -5, 5))));
        }
    }
    // Warm means that the tables have met a busier step than any to come.
    run_ticks(world, 300, 0);
    sw_body_id spares[70];
    uint32_t count;
    assert_ok(sw_world_list_bodies(world, SW_BUFFER(spares, 70), &count));
    for (int i = 1; i < 70; i++) {
        assert_ok(sw_body_destroy(world, spares[i]));
    }
    run_ticks(world, 1, 0);
    playground_hash(world);
    long calls = heap.calls, seen = pairs.seen;
    for (int tick = 0; tick < 200; tick++) {
        run_ticks(world, 1, 0);
        playground_hash(world);
    }
    ck_assert_int_gt(pairs.seen, seen + 500);
    ck_assert_int_eq(heap.calls, calls);
    sw_world_destroy(world);
    ck_assert_int_eq(heap.bytes, 0);
}
END_TEST

static void tolerate(sw_result result, int *failures)
{
    if (result != SW_OK && result != SW_ERR_MEMORY) {
        ck_abort_msg("error %d: %s", result, sw_last_error());
    }
    *failures += result != SW_OK;
}

static void use_everything(sw_world *world, int *failures)
{
    static unsigned char bytes[1 << 19];
    size_t size;
    tolerate(playground_build(world, 1, 8), failures);
    for (uint32_t tick = 1; tick <= 40 && !*failures; tick++) {
        tolerate(playground_tick(world, 1, tick), failures);
    }
    tolerate(sw_world_step(world, 0.25f), failures);
    assert_ok(sw_world_snapshot(world, bytes, sizeof bytes, &size));
    tolerate(sw_world_restore(world, bytes, size), failures);
    tolerate(sw_world_switch(world, "grid"), failures);
    tolerate(sw_world_step(world, TICK), failures);
}

static void assert_world_works(sw_world *world, const ledger *pairs)
{
    sw_body_id body;
    run_ticks(world, 3, 0);
    for (uint32_t count;
         sw_world_list_bodies(world, SW_BUFFER(&body, 1), &count) == SW_OK && count > 0;) {
        assert_ok(sw_body_destroy(world, body));
    }
    run_ticks(world, 1, 0);
    ck_assert_int_eq(pairs->open, 0);
    add_body(world, SW_BODY_STATIC, 0, -0.5f, sw_box(9, 1));
    body = add_body(world, SW_BODY_DYNAMIC, 0, 0.6f, sw_box(1, 1));
    ck_assert_int_eq(run_ticks(world, 20, SW_EVENT_COLLISION_ENTER), 1);
    ck_assert_float_eq_tol(state_of(world, body).pose.position.y, 0.5f, 0.02f);
}

START_TEST(each_allocation_may_fail)
{
    for (long fail_at = 1;; fail_at++) {
        test_heap heap;
        test_heap_init(&heap);
        heap.fail_at = fail_at;
        sw_world *world;
        ledger pairs = {0};
        int failures = 0;
        tolerate(create_counted(&heap, -10, &world), &failures);
        if (world) {
            tolerate(sw_world_listen(world, SW_EVENT_CHANGES, keep_ledger, &pairs, NULL),
                     &failures);
        }
        if (!failures) {
            use_everything(world, &failures);
            heap.fail_at = heap.calls < fail_at ? 0 : fail_at;
            assert_world_works(world, &pairs);
        }
        sw_world_destroy(world);
        ck_assert_msg(heap.bytes == 0, "failing allocation %ld leaked %ld bytes", fail_at,
                      heap.bytes);
        if (heap.fail_at == 0) {
            ck_assert_int_gt(fail_at, 100);
            break;
        }
        ck_assert_msg(failures > 0, "the failure of allocation %ld was not reported", fail_at);
    }
}
END_TEST

// SWIVEL_SOAK_STEPS=1000000 gives the long run.
START_TEST(memory_stays_flat_while_bodies_come_and_go)
{
    enum {
        LIVE = 24
    };
    const char *asked = getenv("SWIVEL_SOAK_STEPS");
    long steps = asked ? strtol(asked, NULL, 10) : 20000, settled = 0;
    static const sw_vec2 wedge[] = {{0, 0}, {1, 0}, {0.5f, 0.2f}, {0, 1}};
    test_heap heap;
    test_heap_init(&heap);
    sw_world *world;
    ledger pairs = {0};
    sw_body_id bodies[LIVE] = {0};
    uint32_t seed = 1;
    assert_ok(create_counted(&heap, -10, &world));
    sw_shape_def zone = sw_shape_def_default(sw_box(6, 4));
    zone.flags = SW_SHAPE_TRIGGER;
    assert_ok(sw_shape_create(world, add_body(world, SW_BODY_STATIC, 0, -0.5f, sw_box(40, 1)),
                              &zone, NULL));
    for (long step = 0; step < steps; step++) {
        // The load repeats, so that any growth is a leak rather than a rare crowd of contacts.
        seed = step % (10L * LIVE) == 0 ? 1 : seed;
        sw_body_id *slot = &bodies[step % LIVE];
        sw_body_def def = sw_body_def_default();
        def.type = SW_BODY_DYNAMIC;
        def.position = sw_v2(random_in(&seed, -15, 15), 0.6f);
        sw_shape_def shape =
            sw_shape_def_default(step % 2 ? sw_circle(0.4f) : sw_polygon(wedge, 4));
        if ((slot->bits && sw_body_destroy(world, *slot)) || sw_body_create(world, &def, slot) ||
            sw_shape_create(world, *slot, &shape, NULL) ||
            sw_body_listen(world, *slot, SW_EVENT_CHANGES, keep_ledger, &pairs, NULL) ||
            sw_world_step(world, TICK)) {
            ck_abort_msg("step %ld: %s", step, sw_last_error());
        }
        settled = step == steps / 10 ? heap.bytes : settled;
    }
    printf("soak: %ld bytes after %ld steps, and %ld after %ld\n", settled, steps / 10, heap.bytes,
           steps);
    ck_assert_int_eq(heap.bytes, settled);
    sw_world_destroy(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("memory");
    TCase *tcase = add_case(suite, "memory");
    tcase_add_test(tcase, warm_steps_queries_and_events_allocate_nothing);
    tcase_add_test(tcase, each_allocation_may_fail);
    tcase_add_test(tcase, memory_stays_flat_while_bodies_come_and_go);
    return suite;
}
