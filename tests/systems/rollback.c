// Snapshots of the ECS with its world, and what the pipeline asks of the allocator.
#include "stage.h"

#include <fenv.h>

static uint8_t saved[1 << 20];

static sw_entity pick(const sw_ecs *ecs, uint32_t *seed)
{
    sw_match match = {.all = {SW_RIGID_BODY}, .flags = SW_MATCH_DISABLED};
    sw_entity entity = {(uint64_t)random_in(seed, 0, 30)};
    return sw_ecs_next(ecs, &match, &entity) ? entity : (sw_entity){0};
}

static void add_debris(sw_ecs *ecs, float x)
{
    const sw_vec2 corner[] = {{0, 0}, {1, 0}, {1, 0.25f}, {0.25f, 0.25f}, {0.25f, 1}, {0, 1}};
    sw_entity entity =
        add_entity(ecs, SW_BODY_DYNAMIC, x, 2, x < 0 ? sw_circle(0.4f) : sw_polygon(corner, 6));
    must(sw_ecs_set(ecs, entity, SW_ACTIVATOR, NULL, 0));
    must(sw_ecs_set(ecs, entity, SW_CONTACTS, NULL, 0));
    must(sw_ecs_set(ecs, entity, SW_INTERPOLATION, NULL, 0));
}

static sw_result toggle_pond(sw_ecs *ecs)
{
    sw_entity pond;
    sw_zone water = {.flow = {1, 0}, .drag = 2, .density = 3};
    must(sw_ecs_find(ecs, "pond", &pond));
    return sw_ecs_has(ecs, pond, SW_ZONE) ? sw_ecs_remove(ecs, pond, SW_ZONE)
                                          : SW_SET(ecs, pond, SW_ZONE, water);
}

// A game that does something of every kind, depending on the tick and on the last tick's events.
// Its own arithmetic is exact, so that it is the same in any rounding mode.
static sw_result meddle(void *context, sw_ecs *ecs)
{
    (void)context;
    uint32_t now = (uint32_t)((const sw_time *)sw_ecs_get(ecs, SW_SINGLETON, SW_TIME))->tick;
    uint32_t mixed = (now + 1000 * sw_physics_events(ecs).count) * 2654435761U;
    int mode = fegetround();
    fesetround(FE_TONEAREST);
    sw_entity a = pick(ecs, &mixed), b = pick(ecs, &mixed);
    float x = random_in(&mixed, -4, 4);
    int choice = (int)random_in(&mixed, 0, 17);
    fesetround(mode);

    sw_joint joint = sw_joint_default(SW_JOINT_REVOLUTE, a, b);
    joint.break_force = 200;
    sw_apply_force kick = {.impulse = {x / 4, 1}};
    sw_explosion blast = sw_explosion_default(sw_v2(x, 1), 2, 0.5f);
    switch (a.bits && b.bits && a.bits != b.bits ? choice : 0) {
    case 1:
        return sw_ecs_defer_despawn(ecs, a);
    case 2:
        return SW_SET(ecs, a, SW_JOINT, joint);
    case 3:
        return SW_SET(ecs, a, SW_APPLY_FORCE, kick);
    case 4:
        return sw_ecs_set_enabled(ecs, a, x > -2);
    case 5:
        EDIT(sw_transform, ecs, a, SW_TRANSFORM)->position = sw_v2(x, 3);
        return SW_OK;
    case 6:
        EDIT(sw_transform, ecs, a, SW_TRANSFORM)->scale.x *= -1;
        return SW_OK;
    case 7:
        return sw_physics_sleep(ecs, a);
    case 8:
        return sw_physics_explode(ecs, &blast, (sw_buffer){0}, NULL);
    case 9:
        return sw_physics_shift_origin(ecs, sw_v2(x / 8, 0));
    case 10:
        EDIT(sw_rigid_body, ecs, a, SW_RIGID_BODY)->flags ^= SW_BODY_LOCK_X;
        return SW_OK;
    case 11:
        return toggle_pond(ecs);
    default:
        add_debris(ecs, x);
        return SW_OK;
    }
}

static void add_scenery(sw_ecs *ecs)
{
    const sw_vec2 triangle[] = {{-3, 0}, {3, 0}, {0, 2}};
    sw_trigger_area area = sw_trigger_area_default(triangle, 3);
    must(SW_SET(ecs, add_ground(ecs), SW_TRIGGER_AREA, area));
}

static sw_ecs *make_game(uint32_t phase)
{
    sw_ecs *ecs = make_stage("grid", -10);
    add_scenery(ecs);
    sw_entity pond = add_entity(ecs, SW_BODY_STATIC, 2, 0, sw_box(4, 3));
    EDIT(sw_collider, ecs, pond, SW_COLLIDER)->flags = SW_SHAPE_TRIGGER;
    must(sw_ecs_set_name(ecs, pond, "pond"));
    add_system(ecs, "meddle", phase, NULL, NULL, meddle, NULL);
    return ecs;
}

START_TEST(rollback_and_a_late_joiner_repeat_the_plain_run)
{
    uint32_t phase = _i ? SW_PHASE_UPDATE : SW_PHASE_BEFORE_UPDATE;
    sw_ecs *plain = make_game(phase), *rolled = make_game(phase), *joiner = make_game(phase);
    for (int round = 0; round < 30; round++) {
        size_t size;
        must(sw_ecs_frame(rolled, round ? 0 : TICK / 2));
        must(sw_ecs_snapshot(rolled, saved, sizeof saved, &size));
        add_debris(rolled, 1); // A wrong prediction, to be rolled back.
        tick(rolled, 5, 0);
        must(sw_ecs_restore(rolled, saved, size));
        must(sw_ecs_restore(joiner, saved, size));
        for (int i = 0; i < 7; i++) {
            tick(plain, 1, 0);
            tick(rolled, 1, 0);
            tick(joiner, 1, 0);
            uint64_t wanted = checksum_of(plain);
            ck_assert(checksum_of(rolled) == wanted && checksum_of(joiner) == wanted);
        }
    }
    ck_assert_uint_gt(counts_of(plain).bodies, 20);
    sw_ecs_destroy(plain);
    sw_ecs_destroy(rolled);
    sw_ecs_destroy(joiner);
}
END_TEST

START_TEST(rounding_mode_changes_nothing)
{
    uint64_t checksums[2];
    for (int run = 0; run < 2; run++) {
        sw_ecs *ecs = make_game(SW_PHASE_UPDATE);
        fesetround(run ? FE_UPWARD : FE_TONEAREST);
        tick(ecs, 150, 0);
        checksums[run] = checksum_of(ecs);
        fesetround(FE_TONEAREST);
        sw_ecs_destroy(ecs);
    }
    ck_assert_uint_eq(checksums[0], checksums[1]);
}
END_TEST

START_TEST(snapshot_with_a_damaged_world_changes_nothing)
{
    sw_ecs *ecs = make_game(SW_PHASE_UPDATE), *twin = make_game(SW_PHASE_UPDATE);
    size_t size, measured;
    tick(ecs, 20, 0);
    must(sw_ecs_snapshot(ecs, NULL, 0, &measured));
    assert_refused(sw_ecs_snapshot(ecs, saved, measured - 1, &size), SW_ERR_LIMIT, "larger");
    must(sw_ecs_snapshot(ecs, saved, measured, &size));
    tick(ecs, 20, 0);
    for (size_t i = 0; i < size; i += size / 50) {
        saved[i] ^= 1;
        ck_assert_int_ne(sw_ecs_restore(ecs, saved, size), SW_OK);
        saved[i] ^= 1;
        ck_assert_int_ne(sw_ecs_restore(ecs, saved, i), SW_OK);
    }
    tick(ecs, 20, 0);
    tick(twin, 60, 0);
    ck_assert_uint_eq(checksum_of(ecs), checksum_of(twin));
    sw_ecs_destroy(ecs);
    sw_ecs_destroy(twin);
}
END_TEST

START_TEST(snapshot_needs_the_capability)
{
    sw_provider_info info;
    must(sw_provider_find(providers[_i], &info, sizeof info));
    sw_ecs *ecs = make_stage(providers[_i], 0);
    size_t size;
    ck_assert_int_eq(sw_ecs_snapshot(ecs, NULL, 0, &size),
                     info.capabilities & SW_CAP_SNAPSHOT ? SW_OK : SW_ERR_UNSUPPORTED);
    sw_ecs_destroy(ecs);
}
END_TEST

// ---- Memory ----

static sw_ecs *make_counted(test_heap *heap)
{
    sw_ecs *ecs = build_stage(WITH(default_world(1), .settings.gravity.y = -10), counted_by(heap));
    add_scenery(ecs);
    for (int i = 0; i < 6; i++) {
        add_debris(ecs, (float)i * 1.2f - 3);
    }
    return ecs;
}

START_TEST(warm_ticks_queries_and_rollbacks_allocate_nothing)
{
    test_heap heap;
    sw_ecs *ecs = make_counted(&heap);
    size_t size;
    tick(ecs, 1, 0);
    must(sw_ecs_snapshot(ecs, saved, sizeof saved, &size));
    long calls = 0;
    // A restore swaps two sets of tables, so it takes a few laps for both to reach full size.
    for (int lap = 0; lap < 5; lap++) {
        calls = heap.calls;
        for (int i = 0; i < 60; i++) {
            add_debris(ecs, 9);
            must(sw_ecs_frame(ecs, TICK));
            must(sw_ecs_despawn(ecs, look_down(ecs, 9.1f).entity));
            checksum_of(ecs);
        }
        must(sw_ecs_restore(ecs, saved, size));
    }
    ck_assert_int_eq(heap.calls, calls);
    sw_ecs_destroy(ecs);
}
END_TEST

// Returns the count of allocations.
static long run_failing(long fail_after)
{
    test_heap heap;
    sw_ecs *ecs = make_counted(&heap);
    sw_entity hook = add_entity(ecs, SW_BODY_STATIC, 10, 5, sw_circle(0.1f));
    sw_entity bob = add_entity(ecs, SW_BODY_DYNAMIC, 10, 3, sw_circle(0.5f));
    sw_joint joint = sw_joint_default(SW_JOINT_DISTANCE, hook, bob);
    must(SW_SET(ecs, bob, SW_JOINT, joint));
    long before = heap.calls;
    heap.fail_at = fail_after ? before + fail_after : 0;
    while (((const sw_time *)sw_ecs_get(ecs, SW_SINGLETON, SW_TIME))->tick < 50) {
        sw_result result = sw_ecs_frame(ecs, TICK);
        must(result == SW_ERR_MEMORY ? sw_ecs_frame(ecs, 0) : result);
    }
    sw_profile profile = counts_of(ecs);
    ck_assert(profile.bodies == 9 && profile.shapes == 9 && profile.joints == 1);
    ck_assert_uint_eq(profile.steps, 50);
    ck_assert_float_eq_tol(place_of(ecs, bob).y, 3, 0.02f);
    sw_ecs_destroy(ecs);
    ck_assert_int_eq(heap.bytes, 0);
    return heap.calls - before;
}

START_TEST(each_allocation_may_fail_and_the_game_goes_on)
{
    for (long i = 1, count = run_failing(0); i <= count; i++) {
        run_failing(i);
    }
    test_heap heap;
    for (sw_result result = SW_ERR_MEMORY, i = 1; result != SW_OK; i++) {
        sw_ecs *ecs;
        test_heap_init(&heap);
        must(sw_ecs_create(&heap.allocator, &ecs));
        heap.fail_at = heap.calls + i;
        result = sw_physics_install(ecs, NULL);
        heap.fail_at = 0;
        must(result == SW_ERR_MEMORY ? sw_physics_install(ecs, NULL) : result);
        tick(ecs, 1, 0);
        sw_ecs_destroy(ecs);
        ck_assert_int_eq(heap.bytes, 0);
    }
}
END_TEST

void add_rollback_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "rollback");
    tcase_add_loop_test(tests, rollback_and_a_late_joiner_repeat_the_plain_run, 0, 2);
    tcase_add_test(tests, rounding_mode_changes_nothing);
    tcase_add_test(tests, snapshot_with_a_damaged_world_changes_nothing);
    add_provider_test(tests, snapshot_needs_the_capability);
    tcase_add_test(tests, warm_ticks_queries_and_rollbacks_allocate_nothing);
    tcase_add_test(tests, each_allocation_may_fail_and_the_game_goes_on);
}
