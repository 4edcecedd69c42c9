// Snapshots, checksums, and running out of memory.
#include "suite.h"

static uint8_t saved[1 << 17];

static sw_entity pick(const sw_ecs *ecs, uint32_t *seed)
{
    sw_match match = {.flags = SW_MATCH_DISABLED};
    sw_entity entity = {(uint64_t)random_in(seed, 0, 300)};
    return sw_ecs_next(ecs, &match, &entity) ? entity : (sw_entity){0};
}

// One random call, which is the same for the same seed and state.
static sw_result random_call(sw_ecs *ecs, uint32_t seed)
{
    sw_entity entity = pick(ecs, &seed);
    int value = (int)random_in(&seed, 0, 1000), stops[4] = {value, 1, 2, 3};
    path route = {stops, (uint32_t)value % 5, 0};
    switch (entity.bits ? (int)random_in(&seed, 0, 11) : 0) {
    case 1:
        return SW_SET(ecs, entity, health, value);
    case 2:
        return sw_ecs_append(ecs, entity, paths, &route, sizeof route);
    case 3:
        return sw_ecs_defer_set(ecs, entity, paths, &route, sizeof route);
    case 4:
        return sw_ecs_despawn(ecs, entity);
    case 5:
        return sw_ecs_set_enabled(ecs, entity, value % 2);
    case 6:
        return sw_ecs_set(ecs, entity, flying, NULL, 0);
    case 7:
        return sw_ecs_remove(ecs, entity, value % 2 ? health : paths);
    case 8:
        return sw_ecs_set_name(ecs, entity, &"a long name"[value % 12]);
    case 9:
        return value % 8 ? sw_ecs_defer_despawn(ecs, entity) : sw_ecs_tick(ecs);
    default:
        return sw_ecs_spawn(ecs, &entity);
    }
}

// A call that runs out of memory is made again.
static void play(sw_ecs *ecs, uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + count; i++) {
        sw_result result = random_call(ecs, i * 2654435761U);
        if ((result == SW_ERR_MEMORY ? random_call(ecs, i * 2654435761U) : result) != SW_OK) {
            ck_abort_msg("call %u: %s", i, sw_last_error());
        }
    }
}

START_TEST(same_calls_after_a_restore_give_the_same_state_here_and_elsewhere)
{
    sw_ecs *ecs = make_ecs(NULL), *other = make_ecs(NULL);
    for (uint32_t round = 0; round < 10; round++) {
        size_t size;
        play(ecs, round * 1000, 500);
        uint64_t before = checksum_of(ecs);
        assert_ok(sw_ecs_snapshot(ecs, saved, sizeof saved, &size));
        play(ecs, round * 1000 + 500, 500);
        uint64_t after = checksum_of(ecs);
        ck_assert_uint_ne(before, after);

        for (int i = 0; i < 2; i++) {
            sw_ecs *target = i ? other : ecs;
            assert_ok(sw_ecs_restore(target, saved, size));
            ck_assert_uint_eq(checksum_of(target), before);
            play(target, round * 1000 + 500, 500);
            ck_assert_uint_eq(checksum_of(target), after);
        }
    }
    sw_ecs_destroy(ecs);
    sw_ecs_destroy(other);
}
END_TEST

START_TEST(restore_brings_back_marks_and_ticks_but_not_the_time_scale)
{
    sw_ecs *ecs = make_ecs(NULL);
    sw_watch watch;
    assert_ok(sw_ecs_watch(ecs, SW_SPAN(&health, 1), &watch));
    sw_entity early = spawn_with(ecs, health, 1), taken;
    size_t size;
    assert_ok(sw_ecs_snapshot(ecs, saved, sizeof saved, &size));
    ck_assert(sw_ecs_take_changed(ecs, watch, &taken));
    sw_entity late = spawn_with(ecs, health, 2);
    assert_ok(sw_ecs_despawn(ecs, early));
    assert_ok(sw_ecs_tick(ecs));
    ((sw_time *)sw_ecs_edit(ecs, SW_SINGLETON, SW_TIME))->scale = 2;

    assert_ok(sw_ecs_restore(ecs, saved, size));
    ck_assert(sw_ecs_exists(ecs, early) && !sw_ecs_exists(ecs, late));
    ck_assert(sw_ecs_take_changed(ecs, watch, &taken) && taken.bits == early.bits);
    const sw_time *time = sw_ecs_get(ecs, SW_SINGLETON, SW_TIME);
    ck_assert(time->tick == 0 && time->scale == 2);
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(cosmetic_components_and_frames_stay_out_of_the_checksum)
{
    sw_ecs *ecs = make_ecs(NULL);
    sw_component tint;
    sw_component_def def = sw_component_def_default("tint", sizeof(int));
    def.flags = SW_COMPONENT_COSMETIC;
    assert_ok(sw_ecs_register(ecs, &def, &tint));
    sw_entity entity = spawn_with(ecs, health, 1);
    uint64_t before = checksum_of(ecs);
    assert_ok(sw_ecs_set(ecs, entity, tint, NULL, 0));
    assert_ok(sw_ecs_frame(ecs, 0.001));
    ck_assert_uint_eq(checksum_of(ecs), before);
    *(int *)sw_ecs_edit(ecs, entity, health) = 2;
    ck_assert_uint_ne(checksum_of(ecs), before);
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(damaged_or_foreign_snapshot_changes_nothing)
{
    sw_ecs *ecs = make_ecs(NULL);
    play(ecs, 0, 200);
    size_t size, measured;
    assert_ok(sw_ecs_snapshot(ecs, NULL, 0, &measured));
    assert_refused(sw_ecs_snapshot(ecs, saved, measured - 1, &size), SW_ERR_LIMIT, "larger");
    assert_ok(sw_ecs_snapshot(ecs, saved, measured, &size));
    play(ecs, 200, 50);
    uint64_t before = checksum_of(ecs);
    for (size_t i = 0; i < size; i++) {
        saved[i] ^= 0x10;
        bool took_damaged = sw_ecs_restore(ecs, saved, size) == SW_OK;
        saved[i] ^= 0x10;
        if (took_damaged || sw_ecs_restore(ecs, saved, i) == SW_OK) {
            ck_abort_msg("damage at byte %zu went unseen", i);
        }
    }
    assert_refused(sw_ecs_restore(ecs, saved, size + 1), SW_ERR_FORMAT, "damaged");
    ck_assert_uint_eq(checksum_of(ecs), before);

    sw_component extra;
    sw_component_def def = sw_component_def_default("extra", 4);
    assert_ok(sw_ecs_register(ecs, &def, &extra));
    assert_refused(sw_ecs_restore(ecs, saved, size), SW_ERR_VERSION, "other components");
    sw_ecs_destroy(ecs);
}
END_TEST

static uint64_t play_with_rollback(test_heap *heap, long fail_after)
{
    test_heap_init(heap);
    sw_ecs *ecs = make_ecs(&heap->allocator);
    heap->fail_at = fail_after ? heap->calls + fail_after : 0;
    size_t size;
    play(ecs, 0, 400);
    assert_ok(sw_ecs_snapshot(ecs, saved, sizeof saved, &size));
    play(ecs, 400, 50);
    if (sw_ecs_restore(ecs, saved, size) != SW_OK) {
        assert_ok(sw_ecs_restore(ecs, saved, size));
    }
    play(ecs, 450, 50);
    heap->fail_at = 0;
    uint64_t checksum = checksum_of(ecs);
    sw_ecs_destroy(ecs);
    ck_assert_int_eq(heap->bytes, 0);
    return checksum;
}

START_TEST(each_allocation_may_fail_without_a_trace)
{
    test_heap heap;
    uint64_t wanted = play_with_rollback(&heap, 0);
    for (long i = 1, count = heap.calls; i <= count; i++) {
        ck_assert_uint_eq(play_with_rollback(&heap, i), wanted);
    }
    for (sw_result result = SW_ERR_MEMORY, i = 1; result != SW_OK; i++) {
        sw_ecs *ecs;
        test_heap_init(&heap);
        heap.fail_at = i;
        result = sw_ecs_create(&heap.allocator, &ecs);
        result = result == SW_OK ? register_components(ecs) : result;
        ck_assert(result == SW_OK || result == SW_ERR_MEMORY);
        sw_ecs_destroy(ecs);
        ck_assert_int_eq(heap.bytes, 0);
    }
}
END_TEST

static sw_result spawn_level(void *context, sw_ecs *ecs)
{
    (void)context;
    spawn_with(ecs, health, 7);
    return SW_OK;
}

static sw_ecs *make_ecs_that_waits_for_a_level(void)
{
    sw_ecs *ecs = make_ecs(NULL);
    sw_system_def def = sw_system_def_default("level", SW_PHASE_INITIALIZE, spawn_level, NULL);
    def.required = SW_SPAN(&flying, 1);
    assert_ok(sw_ecs_add_system(ecs, &def));
    return ecs;
}

START_TEST(initialize_system_that_waits_runs_once_in_every_history)
{
    sw_ecs *ecs = make_ecs_that_waits_for_a_level();
    const sw_match spawned = {.all = {health}};
    size_t size;
    assert_ok(sw_ecs_snapshot(ecs, saved, sizeof saved, &size));
    for (int run = 0; run < 2; run++) {
        assert_ok(sw_ecs_restore(ecs, saved, size));
        assert_ok(sw_ecs_set(ecs, SW_SINGLETON, flying, NULL, 0));
        assert_ok(sw_ecs_tick(ecs));
        ck_assert_uint_eq(sw_ecs_count(ecs, &spawned), 1);
    }

    sw_ecs *joiner = make_ecs_that_waits_for_a_level();
    assert_ok(sw_ecs_snapshot(ecs, saved, sizeof saved, &size));
    assert_ok(sw_ecs_restore(joiner, saved, size));
    assert_ok(sw_ecs_tick(joiner));
    ck_assert_uint_eq(sw_ecs_count(joiner, &spawned), 1);
    sw_ecs_destroy(joiner);
    sw_ecs_destroy(ecs);
}
END_TEST

// These are the bytes of an ECS with one named entity and no world.
START_TEST(snapshot_of_format_1_still_restores)
{
    static const uint32_t words[] = {
        0x43455753, 1,     0x9e,       0,          0x592a3bc6, 0x1c32c0b8, 1, 0xf6c43100,
        0x981a85d,  0x289, 0,          0,          0,          0x300,      0, 0xffffff00,
        0xff,       0x300, 0,          0xffffff00, 0xffffffff, 0xff,       0, 0,
        0x100,      0,     0xffffff00, 0x888889ff, 0x8000003c, 0x83f,      0, 0,
        0,          0,     0,          0,          0,          0,          0, 0,
        0x200,      0,     0xffffff00, 0x5ff,      0x72656800, 0x6f};
    sw_ecs *ecs;
    sw_entity hero;
    assert_ok(sw_ecs_create(NULL, &ecs));
    assert_ok(sw_ecs_restore(ecs, words, 182));
    assert_ok(sw_ecs_find(ecs, "hero", &hero));
    ck_assert(sw_ecs_exists(ecs, hero));
    sw_ecs_destroy(ecs);
}
END_TEST

void add_snapshot_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "snapshots");
    tcase_add_test(tests, same_calls_after_a_restore_give_the_same_state_here_and_elsewhere);
    tcase_add_test(tests, restore_brings_back_marks_and_ticks_but_not_the_time_scale);
    tcase_add_test(tests, cosmetic_components_and_frames_stay_out_of_the_checksum);
    tcase_add_test(tests, initialize_system_that_waits_runs_once_in_every_history);
    tcase_add_test(tests, damaged_or_foreign_snapshot_changes_nothing);
    tcase_add_test(tests, snapshot_of_format_1_still_restores);
    tcase_add_test(tests, each_allocation_may_fail_without_a_trace);
}
