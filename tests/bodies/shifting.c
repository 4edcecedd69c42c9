// Shifting the origin: the same game, in other coordinates.
#include "bodies.h"

#include <math.h>

enum {
    ACTORS = 8
};

typedef struct level {
    sw_world *world;
    sw_body_id actors[ACTORS], lift, hero;
} level;

// One of everything that holds a position. Nothing in it is chaotic.
static level make_level(const char *provider)
{
    sw_world *world = make_world(provider, -10);
    sw_body_id map = add_map(world, sw_v2(1, 1));
    fill_cells(world, map, (sw_cell){-40, -1}, 80, 1, 1);
    add_body_with(world, SW_BODY_STATIC, -20, 1, sw_box(2, 2), .shape.flags = SW_SHAPE_TRIGGER);
    add_body(world, SW_BODY_STATIC, 0, -5, sw_plane(sw_v2(0, 1)));
    sw_body_id pond =
        add_body_with(world, SW_BODY_STATIC, 30, 2, sw_box(6, 4), .shape.flags = SW_SHAPE_TRIGGER);
    make_zone(world, pond, .density = 2, .drag = 4);
    const sw_gravity_source source = {{0, -30}, 1, 50};
    assert_ok(sw_world_set_gravity_sources(world, SW_SPAN(&source, 1)));

    level it = {.world = world,
                .lift = add_body(world, SW_BODY_KINEMATIC, 10, 2, sw_box(3, 0.5f)),
                .hero = add_body(world, SW_BODY_KINEMATIC, -23, 0.5f, sw_box(0.5f, 1))};
    make_character(world, it.hero);
    it.actors[0] = add_body(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1));
    it.actors[1] = add_body(world, SW_BODY_DYNAMIC, 10, 2.75f, sw_box(1, 1));
    it.actors[2] = add_body(world, SW_BODY_DYNAMIC, 45, 9, sw_box(1, 1));
    it.actors[3] = add_body(world, SW_BODY_DYNAMIC, 30, 5, sw_box(2, 0.5f));
    it.actors[4] =
        add_body_with(world, SW_BODY_DYNAMIC, 5, 4, sw_circle(0.5f), .body.flags = SW_BODY_LOCK_Y);
    it.actors[5] = add_body(world, SW_BODY_DYNAMIC, -5, 4, sw_circle(0.5f));
    add_joint(world, SW_JOINT_TARGET, (sw_body_id){0}, it.actors[5], .target = sw_v2(-6, 5));
    it.actors[6] = it.lift;
    it.actors[7] = it.hero;
    return it;
}

// Gives the lift a target and moves the hero, so that both are pending when the origin shifts.
static void act(const level *it)
{
    sw_vec2 next = sw_v2_add(position_of(it->world, it->lift), sw_v2(0, 1.0f / 64));
    must(sw_body_move_to(it->world, it->lift, next, 0));
    must(sw_character_move(it->world, it->hero, sw_v2(1.0f / 32, -0.1f), NULL, 0));
}

START_TEST(shifted_world_plays_the_same_game)
{
    const uint32_t kinds = SW_EVENT_CHANGES & ~(uint32_t)(SW_EVENT_SLEEP | SW_EVENT_WAKE);
    level plain = make_level(providers[_i]), shifted = make_level(providers[_i]);
    uint32_t seed = 7;
    sw_vec2 origin = {0, 0};
    int events = 0;
    for (int step = 0; step < 200; step++) {
        act(&plain);
        act(&shifted);
        if (step % 9 == 0) {
            sw_vec2 next = {floorf(random_in(&seed, -64, 64)), floorf(random_in(&seed, -64, 64))};
            must(sw_world_shift_origin(shifted.world, sw_v2_sub(next, origin)));
            origin = next;
        }
        int raised = run_ticks(plain.world, 1, kinds);
        ck_assert_msg(run_ticks(shifted.world, 1, kinds) == raised, "step %d", step);
        events += raised;
    }
    ck_assert_int_gt(events, 8);
    for (int i = 0; i < ACTORS; i++) {
        // Floats are 8 µm apart at 100 m, and each of 200 steps rounds.
        sw_vec2 there = sw_v2_add(position_of(shifted.world, shifted.actors[i]), origin);
        ck_assert_msg(sw_v2_distance(there, position_of(plain.world, plain.actors[i])) < 0.005f,
                      "actor %d", i);
    }
    sw_hit hit;
    assert_ok(sw_query_ray(shifted.world,
                           sw_ray_make(sw_v2_sub(sw_v2(20, 3), origin), sw_v2(0, -1), 9), NULL,
                           &hit, sizeof hit));
    ck_assert_float_eq_tol(hit.distance, 3, 0.001f);
    sw_world_destroy(plain.world);
    sw_world_destroy(shifted.world);
}
END_TEST

START_TEST(shift_that_would_leave_a_body_out_of_bounds_changes_nothing)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body(world, SW_BODY_STATIC, -30000, 0, sw_box(1, 1));
    uint64_t checksum = sw_world_checksum(world);
    assert_refused(sw_world_shift_origin(world, sw_v2(30000, 0)), SW_ERR_LIMIT, "(-30000, 0)");
    assert_refused(sw_world_shift_origin(world, sw_v2(NAN, 0)), SW_ERR_INVALID, "origin");
    ck_assert_uint_eq(sw_world_checksum(world), checksum);
    sw_world_destroy(world);
}
END_TEST

START_TEST(locked_body_may_travel_for_ever_along_its_free_axis)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id body = add_body_with(world, SW_BODY_DYNAMIC, 0, 2, sw_box(1, 1),
                                    .body.flags = SW_BODY_LOCK_Y, .body.velocity.x = 100);
    for (int second = 0; second < 520; second++) {
        must(sw_world_step(world, 1));
        must(sw_world_shift_origin(world, sw_v2(100, 0)));
    }
    ck_assert_float_eq_tol(position_of(world, body).x, 0, 1);
    ck_assert_float_eq_tol(position_of(world, body).y, 2, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(shift_wakes_no_locked_body_nor_what_rests_on_one)
{
    sw_world *world = make_world(providers[_i], -10);
    add_floor(world, 10);
    sw_body_id press =
        add_body_with(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1), .body.flags = SW_BODY_LOCK_X);
    sw_body_id crate = add_body(world, SW_BODY_DYNAMIC, 0, 1.5f, sw_box(1, 1));
    sw_body_id trap = add_body_with(world, SW_BODY_DYNAMIC, 3, 5, sw_box(1, 1),
                                    .body.flags = SW_BODY_LOCK_X | SW_BODY_START_ASLEEP);
    run_ticks(world, 120, 0);
    ck_assert(!state_of(world, crate).awake);
    assert_ok(sw_world_shift_origin(world, sw_v2(100, 0)));
    ck_assert_int_eq(run_ticks(world, 30, SW_EVENT_CHANGES), 0);
    ck_assert_float_eq(position_of(world, trap).y, 5);

    assert_ok(sw_world_shift_origin(world, sw_v2(100, 0)));
    assert_ok(sw_body_destroy(world, press));
    run_ticks(world, 60, 0);
    ck_assert_float_eq_tol(position_of(world, crate).y, 0.5f, 0.01f);
    sw_world_destroy(world);
}
END_TEST

static void assert_rests_on_its_lowest_point(const sw_world *world, sw_body_id ball)
{
    sw_event contact;
    uint32_t count;
    assert_ok(sw_body_list_contacts(world, ball, SW_BUFFER(&contact, 1), &count));
    ck_assert_uint_eq(count, 1);
    sw_vec2 lowest = sw_v2_add(position_of(world, ball), sw_v2(0, -0.5f));
    ck_assert_float_lt(sw_v2_distance(contact.point, lowest), 0.01f);
    ck_assert_float_gt(contact.impulse, 0);
}

START_TEST(listed_contacts_follow_the_origin_awake_or_asleep)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id map = add_map(world, sw_v2(1, 1));
    fill_cells(world, map, (sw_cell){-4, -1}, 8, 1, 1);
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 1.5f, 0.5f, sw_circle(0.5f));
    for (int round = 0; round < 12; round++) {
        run_ticks(world, 5, 0);
        assert_rests_on_its_lowest_point(world, ball);
        assert_ok(sw_world_shift_origin(world, sw_v2(10, -3)));
        assert_rests_on_its_lowest_point(world, ball);
    }
    ck_assert(!state_of(world, ball).awake);
    sw_world_destroy(world);
}
END_TEST

void add_shifting_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "shifting");
    add_provider_test(tcase, shifted_world_plays_the_same_game);
    add_provider_test(tcase, shift_that_would_leave_a_body_out_of_bounds_changes_nothing);
    add_provider_test(tcase, locked_body_may_travel_for_ever_along_its_free_axis);
    add_provider_test(tcase, shift_wakes_no_locked_body_nor_what_rests_on_one);
    add_provider_test(tcase, listed_contacts_follow_the_origin_awake_or_asleep);
}
