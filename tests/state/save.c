#include "played.h"

#include <math.h>
#include <stdio.h>

enum {
    PAIR_EVENTS = SW_EVENT_COLLISION_ENTER | SW_EVENT_COLLISION_EXIT | SW_EVENT_TRIGGER_ENTER |
                  SW_EVENT_TRIGGER_EXIT | SW_EVENT_HIT | SW_EVENT_JOINT_BROKEN
};

static void assert_same_bodies(const sw_world *a, const sw_world *b)
{
    sw_body_id bodies[256];
    uint32_t count, other_count;
    assert_ok(sw_world_list_bodies(b, SW_BUFFER(bodies, 256), &other_count));
    assert_ok(sw_world_list_bodies(a, SW_BUFFER(bodies, 256), &count));
    ck_assert_uint_eq(count, other_count);
    for (uint32_t i = 0; i < count; i++) {
        sw_body_id portable = {SW_PORTABLE(bodies[i])};
        sw_body_def ours = body_def_of(a, portable), theirs = body_def_of(b, portable);
        ck_assert_mem_eq(&ours, &theirs, sizeof ours);
        ck_assert_float_eq(state_of(a, portable).mass, state_of(b, portable).mass);
    }
}

START_TEST(save_loads_on_every_provider_with_its_handles)
{
    sw_world *first = played_world(providers[_i / provider_count], 2, 90);
    sw_world *second = make_world(providers[_i % provider_count], 0);
    blob saved = take_save(first);
    assert_ok(sw_world_load(second, saved.data, saved.size));
    assert_same_bodies(first, second);
    ck_assert_str_eq(sw_layer_name(second, 2), "ghosts");
    ck_assert(!sw_layer_collides(second, 2, 2));
    ck_assert_uint_eq(sw_world_gravity_sources(second).count, 1);
    ck_assert_uint_eq(SW_PORTABLE(add_body(first, SW_BODY_STATIC, 0, 99, sw_circle(1))),
                      SW_PORTABLE(add_body(second, SW_BODY_STATIC, 0, 99, sw_circle(1))));
    play(second, 2, 91, 120);
    free(saved.data);
    sw_world_destroy(first);
    sw_world_destroy(second);
}
END_TEST

START_TEST(switching_between_any_two_providers_raises_no_false_event)
{
    sw_world *world = make_world(providers[_i / provider_count], -10);
    add_floor(world, 40);
    sw_body_id top = {0};
    for (int level = 0; level < 5; level++) {
        top = add_body(world, SW_BODY_DYNAMIC, 0, 0.5f + (float)level, sw_box(1, 1));
    }
    sw_body_id hook = add_body(world, SW_BODY_STATIC, 8, 6, sw_circle(0.05f));
    sw_body_id pendulum = add_body(world, SW_BODY_DYNAMIC, 10, 4.5f, sw_circle(0.2f));
    add_joint(world, SW_JOINT_DISTANCE, hook, pendulum, .break_force = 10);
    sw_body_id hero = add_body(world, SW_BODY_KINEMATIC, -8, 0.9f, sw_box(0.6f, 1.6f));
    make_character(world, hero);
    sw_body_id post = add_body(world, SW_BODY_STATIC, -8, 2.4f, sw_circle(0.1f));
    add_shape(world, post, sw_box(3, 3), .flags = SW_SHAPE_TRIGGER);

    int before = 0, after = 0;
    float height = 0;
    for (int tick = 0; tick < 240; tick++) {
        if (tick == 120) {
            height = position_of(world, top).y;
            assert_ok(sw_world_switch(world, providers[_i % provider_count]));
        }
        assert_ok(sw_character_move(world, hero, sw_v2(0, -0.05f), NULL, 0));
        *(tick < 120 ? &before : &after) += run_ticks(world, 1, PAIR_EVENTS);
    }
    ck_assert_str_eq(sw_world_provider(world), providers[_i % provider_count]);
    ck_assert_int_ge(before, 7);
    ck_assert_int_eq(after, 0);
    // Providers differ by about 1 cm in how far each of the stack's five contacts sinks.
    ck_assert_float_eq_tol(position_of(world, top).y, height, 0.05f);
    sw_vec2 bob = position_of(world, pendulum);
    ck_assert_float_eq_tol(hypotf(bob.x - 8, bob.y - 6), 2.5f, 0.01f);
    assert_ok(sw_body_destroy(world, top));
    assert_ok(sw_body_destroy(world, hero));
    ck_assert_int_eq(run_ticks(world, 1, PAIR_EVENTS), 3);
    sw_world_destroy(world);
}
END_TEST

// Counts enters less exits over the whole game, which ends with no bodies.
static void count_open(void *context, sw_world *world, const sw_event *event)
{
    (void)world;
    *(int *)context += event->kind & (SW_EVENT_COLLISION_ENTER | SW_EVENT_TRIGGER_ENTER) ? 1 : -1;
    ck_assert_int_ge(*(int *)context, 0);
}

START_TEST(every_enter_gets_its_exit_through_many_switches)
{
    sw_world *world = played_world("grid", (uint32_t)_i, 0);
    int open = 0;
    assert_ok(sw_world_listen(world, PAIR_EVENTS & ~(SW_EVENT_HIT | SW_EVENT_JOINT_BROKEN),
                              count_open, &open, NULL));
    for (uint32_t tick = 1; tick < 240; tick += 11) {
        play(world, (uint32_t)_i, tick, tick + 10);
        assert_ok(sw_world_switch(world, providers[tick % (uint32_t)provider_count]));
    }
    ck_assert_int_gt(open, 5);
    destroy_all_bodies(world);
    assert_ok(sw_world_switch(world, "grid"));
    run_ticks(world, 1, 0);
    ck_assert_int_eq(open, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(failed_switch_changes_nothing)
{
    sw_world *world = played_world("grid", 4, 30), *twin = played_world("grid", 4, 30);
    assert_refused(sw_world_switch(world, "no-such-provider"), SW_ERR_NOT_FOUND,
                   "no-such-provider");
    sw_detail detail = sw_detail_default();
    detail.flags = SW_DETAIL_REGION;
    detail.region = (sw_aabb){{-99, -99}, {99, 99}};
    assert_ok(sw_world_set_detail(world, &detail));
    assert_ok(sw_world_set_detail(twin, &detail));
    for (int other = 1; other < provider_count; other++) {
        assert_refused(sw_world_switch(world, providers[other]), SW_ERR_UNSUPPORTED,
                       "level of detail");
    }
    ck_assert_uint_eq(play(world, 4, 31, 60), play(twin, 4, 31, 60));
    sw_world_destroy(world);
    sw_world_destroy(twin);
}
END_TEST

START_TEST(files_round_trip_and_name_their_faults)
{
    const char *path = "saved-w\xC3\xB6rld.swivel";
    sw_world *world = played_world("grid", 6, 20), *copy = make_world("grid", 0);
    assert_ok(sw_world_save_file(world, path));
    assert_ok(sw_world_load_file(copy, path));
    assert_same_bodies(world, copy);
    assert_refused(sw_world_save_file(world, "no-such-folder/world"), SW_ERR_IO, "no-such-folder");
    ck_assert_int_ne(sw_world_load_file(copy, "no-such-file"), SW_OK);
    ck_assert_ptr_nonnull(strstr(sw_last_error(), "no-such-file"));

    blob saved = take_save(world), snapshot = take_snapshot(world);
    assert_refused(sw_world_load(copy, snapshot.data, snapshot.size), SW_ERR_FORMAT,
                   "this is a snapshot");
    assert_refused(sw_world_load(copy, saved.data, saved.size / 2), SW_ERR_FORMAT, "cut short");
    saved.data[saved.size / 2] ^= 1;
    assert_refused(sw_world_load(copy, saved.data, saved.size), SW_ERR_FORMAT, "damaged");
    saved.data[8]++; // The format's version.
    assert_refused(sw_world_load(copy, saved.data, saved.size), SW_ERR_VERSION, "newer Swivel");
    assert_same_bodies(world, copy);
    free(saved.data);
    free(snapshot.data);
    sw_world_destroy(world);
    sw_world_destroy(copy);
}
END_TEST

START_TEST(saving_removes_a_draft_that_no_writer_has)
{
    sw_world *world = make_world("grid", 0);
    FILE *draft = fopen(".swivel-9.tmp", "wb");
    ck_assert(draft && fclose(draft) == 0);
    assert_ok(sw_world_save_file(world, "beside-a-draft.swivel"));
    ck_assert_int_ne(remove(".swivel-9.tmp"), 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(slot_retires_when_its_generations_are_used_up)
{
    sw_world *world = make_world("grid", 0);
    sw_body_def def = sw_body_def_default();
    def.user_data = UINT64_C(0x5151515151515151);
    sw_body_id body;
    assert_ok(sw_body_create(world, &def, &body));
    // A body's record starts with its generation, its state and its user data.
    blob saved = take_save(world);
    unsigned char *user_data = saved.data + 20;
    while (memcmp(user_data, "QQQQQQQQ", 8) != 0) {
        user_data++;
    }
    const unsigned char last_generation[] = {0xFF, 0xFF, 0xFF, 0x0F};
    memcpy(user_data - 8, last_generation, sizeof last_generation);
    seal(saved.data, saved.size);
    assert_ok(sw_world_load(world, saved.data, saved.size));

    uint32_t count;
    sw_body_id aged, next;
    assert_ok(sw_world_list_bodies(world, SW_BUFFER(&aged, 1), &count));
    assert_ok(sw_body_destroy(world, aged));
    assert_ok(sw_world_switch(world, "grid"));
    assert_ok(sw_body_create(world, &def, &next));
    ck_assert(sw_body_exists(world, next) && !sw_body_exists(world, aged) &&
              !sw_body_exists(world, body));
    free(saved.data);
    sw_world_destroy(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("save");
    TCase *tcase = add_case(suite, "save");
    tcase_add_loop_test(tcase, save_loads_on_every_provider_with_its_handles, 0,
                        provider_count * provider_count);
    tcase_add_loop_test(tcase, switching_between_any_two_providers_raises_no_false_event, 0,
                        provider_count * provider_count);
    tcase_add_loop_test(tcase, every_enter_gets_its_exit_through_many_switches, 0, 4);
    tcase_add_test(tcase, failed_switch_changes_nothing);
    tcase_add_test(tcase, files_round_trip_and_name_their_faults);
    tcase_add_test(tcase, saving_removes_a_draft_that_no_writer_has);
    tcase_add_test(tcase, slot_retires_when_its_generations_are_used_up);
    return suite;
}
