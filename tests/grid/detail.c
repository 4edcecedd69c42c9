// Level of detail, and the region.
#include "grid_tests.h"

enum {
    SIDE = 6,
    CLUMP = SIDE * SIDE
};

// Balls that each overlap their four neighbours a little, within one cell of 4 m.
static void add_clump(sw_world *world, float x, float y, sw_body_id *out)
{
    for (int i = 0; i < CLUMP; i++) {
        int row = i / SIDE;
        out[i] = add_body_with(world, SW_BODY_DYNAMIC, x + 0.5f + 0.499f * (float)(i % SIDE),
                               y + 0.5f + 0.499f * (float)row, sw_circle(0.25f),
                               .shape.material.friction = 0);
    }
}

static uint32_t pairs_in(const sw_world *world, const sw_body_id *clump)
{
    uint32_t ends = 0;
    for (int i = 0; i < CLUMP; i++) {
        ends += contacts_of(world, clump[i]);
    }
    return ends / 2;
}

static const uint32_t all_pairs = 2 * SIDE * (SIDE - 1);

START_TEST(caps_hold_in_the_far_tier_alone)
{
    const sw_tier far[] = {{.contacts_per_body = 2}, {.pairs_per_body = 2}, {.bodies_per_cell = 2}};
    sw_world *world = make_world("grid:cell_size=4", 0);
    sw_body_id near_clump[CLUMP];
    sw_body_id far_clump[CLUMP];
    add_clump(world, 0, 0, near_clump);
    add_clump(world, 100, 0, far_clump);
    set_tiers(world, (sw_focus){0}, (sw_tier[]){{.distance = 20}, far[_i]}, 2);
    run_ticks(world, 1, 0);

    ck_assert_uint_eq(pairs_in(world, near_clump), all_pairs);
    ck_assert_uint_gt(pairs_in(world, far_clump), 0);
    for (int i = 0; i < CLUMP; i++) {
        ck_assert_uint_le(contacts_of(world, far_clump[i]), 2);
    }
    uint32_t dropped = profile_of(world).dropped;
    if (far[_i].contacts_per_body) {
        ck_assert_uint_eq(dropped, all_pairs - pairs_in(world, far_clump));
    } else if (far[_i].bodies_per_cell) {
        ck_assert_uint_eq(pairs_in(world, far_clump), 1);
        ck_assert_uint_ge(dropped, CLUMP - 2);
    } else {
        ck_assert_uint_gt(dropped, 0);
    }

    sw_detail full = sw_detail_default();
    assert_ok(sw_world_set_detail(world, &full));
    run_ticks(world, 1, 0);
    ck_assert_uint_eq(profile_of(world).dropped, 0);
    ck_assert_uint_eq(pairs_in(world, far_clump), all_pairs);
    sw_world_destroy(world);
}
END_TEST

START_TEST(cell_cap_widens_from_own_cell_to_row_to_column)
{
    const uint32_t caps[] = {1, 3, 5, 9};
    const uint32_t lost[] = {2 * SIDE, SIDE, 0, 0};
    sw_world *world = make_world("grid:cell_size=4", 0);
    sw_body_id clump[CLUMP];
    // Across the corner of four cells.
    add_clump(world, 2.5f, 2.5f, clump);
    set_tiers(world, (sw_focus){0}, &(sw_tier){.cells_per_body = caps[_i]}, 1);
    run_ticks(world, 1, 0);
    ck_assert_uint_eq(pairs_in(world, clump), all_pairs - lost[_i]);
    ck_assert(profile_of(world).dropped > 0 || caps[_i] == 9);
    sw_world_destroy(world);
}
END_TEST

START_TEST(cone_keeps_detail_only_ahead)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id ahead[CLUMP];
    sw_body_id behind[CLUMP];
    add_clump(world, 20, 0, ahead);
    add_clump(world, -20, 0, behind);
    set_tiers(world, (sw_focus){{0, 0}, {3, 0}},
              (sw_tier[]){{.distance = 50, .cone = 0.5f}, {.contacts_per_body = 1}}, 2);
    run_ticks(world, 1, 0);
    ck_assert_uint_eq(pairs_in(world, ahead), all_pairs);
    ck_assert_uint_le(pairs_in(world, behind), CLUMP / 2);
    sw_world_destroy(world);
}
END_TEST

START_TEST(no_cap_drops_a_body_through_the_floor)
{
    sw_world *world = make_world("grid", -10);
    add_floor(world, 100);
    sw_body_id clump[CLUMP];
    add_clump(world, 0, 0, clump);
    set_tiers(world, (sw_focus){0}, &(sw_tier){0, 0, 1, 1, 1, 1}, 1);
    run_ticks(world, 120, 0);
    for (int i = 0; i < CLUMP; i++) {
        ck_assert_float_gt(position_of(world, clump[i]).y, 0.24f);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(outside_the_region_bodies_meet_only_static_shapes)
{
    sw_world *world = make_world("grid", -10);
    add_floor(world, 100);
    sw_body_id tops[2];
    for (int i = 0; i < 2; i++) {
        add_body(world, SW_BODY_DYNAMIC, 20 * (float)i, 0.5f, sw_box(1, 1));
        tops[i] = add_body(world, SW_BODY_DYNAMIC, 20 * (float)i, 1.5f, sw_box(1, 1));
    }
    sw_detail detail = sw_detail_default();
    detail.flags = SW_DETAIL_REGION;
    detail.region = (sw_aabb){{-5, -5}, {5, 5}};
    assert_ok(sw_world_set_detail(world, &detail));
    run_ticks(world, 90, 0);
    ck_assert_float_eq_tol(position_of(world, tops[0]).y, 1.5f, 0.01f);
    ck_assert_float_eq_tol(position_of(world, tops[1]).y, 0.5f, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(caps_bound_the_memory_of_a_pile_up)
{
    test_heap heap;
    sw_world *world = make_world_with("grid", 0, .def.allocator = counted_by(&heap));
    set_tiers(world, (sw_focus){0},
              _i ? &(sw_tier){.pairs_per_body = 6} : &(sw_tier){.bodies_per_cell = 8}, 1);
    for (int i = 0; i < 5000; i++) {
        add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.25f), .shape.material.friction = 0);
    }
    run_ticks(world, 3, 0);
    // Uncapped, these are twelve million pairs.
    ck_assert_int_lt(heap.bytes, 40 << 20);
    ck_assert_uint_gt(profile_of(world).dropped, 0);
    sw_world_destroy(world);
}
END_TEST

// The third ball comes first in the order of the cells, and is the deeper in the middle one.
START_TEST(a_contact_keeps_its_place_against_a_newcomer)
{
    sw_world *world = make_world("grid:cell_size=4", 0);
    set_tiers(world, (sw_focus){0},
              _i ? &(sw_tier){.pairs_per_body = 1} : &(sw_tier){.contacts_per_body = 1}, 1);
    sw_body_id newcomer = add_body(world, SW_BODY_DYNAMIC, -10, 1, sw_circle(0.25f));
    sw_body_id middle = add_body(world, SW_BODY_DYNAMIC, 2, 1, sw_circle(0.25f));
    sw_body_id partner = add_body(world, SW_BODY_DYNAMIC, 2.499f, 1, sw_circle(0.25f));
    run_ticks(world, 1, 0);
    assert_ok(sw_body_teleport(world, newcomer, sw_v2(1.6f, 1), 0));
    run_ticks(world, 5, 0);
    ck_assert_uint_eq(contacts_of(world, partner), 1);
    ck_assert_uint_eq(contacts_of(world, newcomer), 0);
    ck_assert_uint_gt(profile_of(world).dropped, 0);

    // The place is free a step after the contact ends.
    assert_ok(sw_body_teleport(world, partner, sw_v2(10, 1), 0));
    run_ticks(world, 2, 0);
    ck_assert_uint_eq(contacts_of(world, middle), 1);
    ck_assert_uint_eq(contacts_of(world, newcomer), 1);
    sw_world_destroy(world);
}
END_TEST

enum {
    THRONG = 150
};

// Balls, pairs of balls on one body, and planks too large for a cell.
static void add_throng(sw_world *world, uint32_t seed, sw_body_id *out)
{
    for (int i = 0; i < THRONG; i++) {
        float x = random_in(&seed, -4, 4);
        float y = random_in(&seed, -4, 4);
        out[i] = add_body(world, SW_BODY_DYNAMIC, x, y, i % 25 ? sw_circle(0.3f) : sw_box(3, 0.3f));
        if (i % 4 == 1) {
            add_shape(world, out[i], sw_circle(0.3f), .geometry.offset.x = 0.4f);
        }
    }
}

static void draw_inward(sw_world *world, const sw_body_id *throng)
{
    for (int i = 0; i < THRONG; i++) {
        sw_vec2 at = position_of(world, throng[i]);
        assert_ok(sw_body_set_velocity(world, throng[i], sw_v2(at.y - at.x, -at.x - at.y)));
    }
}

START_TEST(no_body_passes_its_cap_as_the_cap_changes)
{
    sw_world *world = make_world("grid:cell_size=1", 0);
    sw_body_id throng[THRONG];
    add_throng(world, (uint32_t)_i + 1, throng);
    for (uint32_t tick = 0; tick < 60; tick++) {
        uint32_t cap = 4 - tick / 5 % 4;
        set_tiers(world, (sw_focus){0},
                  &(sw_tier){.bodies_per_cell = _i & 2 ? 3 : 0,
                             .pairs_per_body = _i & 1 ? cap : 0,
                             .contacts_per_body = _i & 1 ? 0 : cap},
                  1);
        draw_inward(world, throng);
        run_ticks(world, 1, 0);
        uint32_t most = 0;
        for (int i = 0; i < THRONG; i++) {
            uint32_t count = contacts_of(world, throng[i]);
            most = count > most ? count : most;
        }
        ck_assert_uint_le(most, cap);
        ck_assert_uint_ge(most, cap > 2 ? 2 : 1);
    }
    sw_world_destroy(world);
}
END_TEST

// The solver's own count, since which contacts come to touch depends on the order of solving.
static void count_contacts(void *context, sw_substep *substep, uint32_t index, float dt)
{
    (void)index;
    (void)dt;
    *(uint32_t *)context = sw_substep_contact_count(substep);
}

// A held pair must not be found a second time by the scan.
START_TEST(caps_that_are_never_reached_lose_and_repeat_nothing)
{
    sw_world *world = make_world("grid:cell_size=1", 0);
    sw_body_id throng[THRONG];
    add_throng(world, 7, throng);
    uint32_t contacts = 0;
    assert_ok(sw_world_set_mid_step(world, count_contacts, &contacts));
    for (int tick = 0; tick < 20; tick++) {
        set_tiers(world, (sw_focus){0}, &(sw_tier){0}, 1);
        draw_inward(world, throng);
        blob before = take_snapshot(world);
        run_ticks(world, 1, 0);
        uint32_t uncapped = contacts;
        ck_assert_uint_gt(uncapped, THRONG / 2);
        assert_ok(sw_world_restore(world, before.data, before.size));
        free(before.data);
        set_tiers(world, (sw_focus){0}, &(sw_tier){0, 0, 0, 0, 500, 500}, 1);
        run_ticks(world, 1, 0);
        ck_assert_uint_eq(contacts, uncapped);
        ck_assert_uint_eq(profile_of(world).dropped, 0);
    }
    sw_world_destroy(world);
}
END_TEST

// A column stands rigid under a cap that it never reaches. Once two of its crates are deep in each
// other it is left soft, and so sags, but only if its own tier has a cap.
START_TEST(only_a_capped_stack_that_has_sunk_is_left_soft)
{
    enum {
        CRATES = 24
    };
    bool is_capped = _i & 1;
    bool has_sunk = _i & 2;
    sw_world *world = make_world("grid", -10);
    add_floor(world, 10);
    const sw_tier tiers[] = {{.distance = is_capped ? 0.1f : 100}, {.contacts_per_body = 8}};
    set_tiers(world, (sw_focus){0}, tiers, 2);
    sw_body_id crates[CRATES];
    for (int i = 0; i < CRATES; i++) {
        crates[i] = add_body_with(world, SW_BODY_DYNAMIC, 0, 0.5f + (float)i, sw_box(1, 1),
                                  .body.flags = SW_BODY_NEVER_SLEEP);
    }
    run_ticks(world, 120, 0);
    sw_vec2 top = position_of(world, crates[CRATES - 1]);
    must(sw_body_teleport(world, crates[CRATES - 1], sw_v2(top.x, top.y - (has_sunk ? 0.4f : 0)),
                          0));
    float height = position_of(world, crates[CRATES / 2]).y;
    run_ticks(world, 4, 0);
    float sag = height - position_of(world, crates[CRATES / 2]).y;
    ck_assert_msg((sag > 0.005f) == (is_capped && has_sunk), "it sagged by %g", (double)sag);
    sw_world_destroy(world);
}
END_TEST

void add_detail_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "detail");
    tcase_add_loop_test(tcase, caps_hold_in_the_far_tier_alone, 0, 3);
    tcase_add_loop_test(tcase, cell_cap_widens_from_own_cell_to_row_to_column, 0, 4);
    tcase_add_test(tcase, cone_keeps_detail_only_ahead);
    tcase_add_test(tcase, no_cap_drops_a_body_through_the_floor);
    tcase_add_test(tcase, outside_the_region_bodies_meet_only_static_shapes);
    tcase_add_loop_test(tcase, a_contact_keeps_its_place_against_a_newcomer, 0, 2);
    tcase_add_loop_test(tcase, no_body_passes_its_cap_as_the_cap_changes, 0, 4);
    tcase_add_test(tcase, caps_that_are_never_reached_lose_and_repeat_nothing);
    tcase_add_loop_test(tcase, only_a_capped_stack_that_has_sunk_is_left_soft, 0, 4);
    tcase_add_loop_test(tcase, caps_bound_the_memory_of_a_pile_up, 0, 2);
}
