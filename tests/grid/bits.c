// The same calls give the same bits, however the work is done.
#include "grid_tests.h"

enum {
    SMALL_HEAP = 61,
    LARGE_HEAP = 4500, ///< Enough for every stage to be split into tasks.
};

static const char *const paths[] = {"grid:vector=0", "grid:vector=1", "grid:vector=2", "grid"};

static uint64_t hash_of(world_recipe recipe, int heap, int ticks)
{
    sw_world *world = build_world(recipe);
    uint64_t hash = play(world, add_everything(world, heap), 0, ticks);
    sw_world_destroy(world);
    return hash;
}

START_TEST(vector_paths_agree)
{
    uint64_t hashes[4];
    for (int i = 0; i < 4; i++) {
        world_recipe recipe = meter_world(paths[i], -10);
        hashes[i] = hash_of(recipe, SMALL_HEAP, 200) ^ hash_of(recipe, LARGE_HEAP, 3);
        ck_assert_uint_eq(hashes[i], hashes[0]);
    }
}
END_TEST

// A task runner that takes the smallest ranges allowed, in reverse: an order that no thread pool
// would give by chance.
static void *run_backward(void *context, sw_task_fn *task, uint32_t count, uint32_t min_range,
                          void *task_context)
{
    ++*(int *)context;
    for (uint32_t end = count; end > 0;) {
        uint32_t begin = end > min_range ? end - min_range : 0;
        task(begin, end, end % 5, task_context);
        end = begin;
    }
    return NULL;
}

static void finish_nothing(void *context, void *ticket)
{
    (void)context;
    (void)ticket;
}

START_TEST(workers_change_nothing)
{
    world_recipe recipe = meter_world("grid", -10);
    uint64_t alone = hash_of(recipe, LARGE_HEAP, 8);
    ck_assert_uint_eq(hash_of(WITH(recipe, .def.threads = 3), LARGE_HEAP, 8), alone);

    int jobs = 0;
    sw_task_runner runner = {run_backward, finish_nothing, &jobs, 5};
    ck_assert_uint_eq(hash_of(WITH(recipe, .def.tasks = &runner), LARGE_HEAP, 8), alone);
    // The solver was split into tasks: each of the 8 steps makes 16 passes over the contacts.
    ck_assert_int_gt(jobs, 8 * 16);
}
END_TEST

static uint64_t hash_with(const char *provider, uint32_t threads, sw_tier far)
{
    sw_world *world = make_world_with(provider, -10, .def.threads = threads);
    sw_body_id pushed = add_everything(world, LARGE_HEAP);
    set_tiers(world, (sw_focus){0}, (sw_tier[]){{.distance = 10}, far}, 2);
    uint64_t hash = play(world, pushed, 0, 3);
    sw_world_destroy(world);
    return hash;
}

START_TEST(what_detail_drops_is_the_same_everywhere)
{
    sw_tier tight = {0, 0, 3, 5, 4, 2};
    uint64_t capped = hash_with("grid", 1, tight);
    ck_assert_uint_eq(hash_with("grid:vector=0", 3, tight), capped);
    ck_assert_uint_ne(hash_with("grid", 1, (sw_tier){0}), capped);
}
END_TEST

START_TEST(snapshot_goes_on_alike_on_another_vector_path)
{
    sw_world *first = make_world(paths[2], -10);
    sw_world *second = make_world(paths[0], 0);
    sw_body_id pushed = add_everything(first, SMALL_HEAP);
    // Snapshots fall before the first step, while the stack sleeps, and just after it is woken.
    for (int tick = 0; tick < 200; tick += 17) {
        blob taken = take_snapshot(first);
        assert_ok(sw_world_restore(second, taken.data, taken.size));
        ck_assert_uint_eq(play(second, (sw_body_id){SW_PORTABLE(pushed)}, tick, 17),
                          play(first, pushed, tick, 17));
        free(taken.data);
    }
    sw_world_destroy(first);
    sw_world_destroy(second);
}
END_TEST

START_TEST(body_at_rest_keeps_its_very_pose)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id body = add_body_with(world, SW_BODY_DYNAMIC, 123.456f, -0.789f, sw_box(1, 2),
                                    .body.angle = 0.7f, .body.flags = SW_BODY_NEVER_SLEEP,
                                    .shape.geometry.offset = sw_v2(0.3f, 0.9f));
    sw_pose before = state_of(world, body).pose;
    run_ticks(world, 10, 0);
    sw_pose after = state_of(world, body).pose;
    ck_assert_mem_eq(&after, &before, sizeof before);
    sw_world_destroy(world);
}
END_TEST

void add_bits_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "bits");
    tcase_add_test(tcase, vector_paths_agree);

    tcase_add_test(tcase, snapshot_goes_on_alike_on_another_vector_path);
    tcase_add_test(tcase, body_at_rest_keeps_its_very_pose);

    tcase = add_case(suite, "threads");
    tcase_add_test(tcase, workers_change_nothing);
    tcase_add_test(tcase, what_detail_drops_is_the_same_everywhere);
}
