#include "forces.h"

static uint32_t explode(sw_world *world, sw_explosion explosion, sw_hit hits[8])
{
    uint32_t count;
    must(sw_world_explode(world, &explosion, SW_BUFFER(hits, 8), &count));
    return count;
}

static float speed_of(const sw_world *world, sw_body_id body)
{
    return hypotf(state_of(world, body).velocity.x, state_of(world, body).velocity.y);
}

static sw_body_id add_crate(sw_world *world, float x, float y)
{
    return add_body(world, SW_BODY_DYNAMIC, x, y, sw_box(1, 1));
}

START_TEST(impulse_is_whole_within_the_radius_and_falls_off_beyond)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id near = add_crate(world, 2, 0), half = add_crate(world, 0, -4.5f);
    sw_body_id far = add_crate(world, -5.6f, 0);
    ck_assert_int_eq(run_ticks(world, 60, SW_EVENT_SLEEP), 3);
    sw_hit hits[8];
    ck_assert_uint_eq(
        explode(world, WITH(sw_explosion_default(sw_v2(0, 0), 3, 6), .falloff = 2), hits), 2);
    ck_assert(hits[0].body.bits == near.bits && hits[1].body.bits == half.bits);
    ck_assert_float_eq_tol(hits[1].distance, 4, 1e-5f);
    ck_assert_float_eq_tol(hits[1].normal.y, 1, 1e-5f);
    run_ticks(world, 1, 0);
    ck_assert_float_eq_tol(state_of(world, near).velocity.x, 6, 1e-4f);
    ck_assert_float_eq_tol(state_of(world, half).velocity.y, -3, 1e-4f);
    ck_assert(!state_of(world, far).awake);
    sw_world_destroy(world);
}
END_TEST

START_TEST(each_body_is_reached_once_however_many_shapes_or_cells_it_has)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id comb = add_body_with(world, SW_BODY_DYNAMIC, 0, 2, NO_SHAPE, .body.mass = 2);
    for (int i = -20; i <= 20; i++) {
        add_shape(world, comb, WITH(sw_circle(0.1f), .offset.x = 0.1f * (float)i), );
    }
    sw_body_id ground = add_map(world, sw_v2(0.02f, 0.02f), );
    fill_cells(world, ground, (sw_cell){-100, -100}, 200, 90, 1);
    add_trigger(world, SW_BODY_STATIC, 0, 0, sw_circle(1));
    add_body_with(world, SW_BODY_DYNAMIC, 1, 1, sw_circle(0.1f), .shape.filter.layers = 2);
    sw_hit hits[8];
    ck_assert_uint_eq(
        explode(world, WITH(sw_explosion_default(sw_v2(0, 0), 3, -6), .mask = 1), hits), 2);
    ck_assert(hits[0].body.bits == ground.bits && (hits[0].flags & SW_HIT_HAS_CELL));
    ck_assert_int_eq(hits[0].cell.row, -11);
    ck_assert_float_eq_tol(state_of(world, comb).velocity.y, -3, 1e-5f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(shields_shelter_only_what_they_hide_wholly)
{
    sw_world *world = make_world("grid", -10);
    add_floor(world, 40);
    add_body(world, SW_BODY_STATIC, 2, 2, sw_box(0.2f, 4));
    add_body(world, SW_BODY_STATIC, -2, 0.2f, sw_box(0.2f, 0.4f));
    sw_body_id hidden = add_crate(world, 3, 0.5f), peeking = add_crate(world, -3, 0.5f);
    sw_body_id open = add_crate(world, 1, 0.499f);
    sw_hit hits[8];
    explode(world, WITH(sw_explosion_default(sw_v2(0, 0), 9, 2), .shields = 1), hits);
    ck_assert_float_eq(speed_of(world, hidden), 0);
    ck_assert_float_eq_tol(speed_of(world, peeking), 2, 1e-5f);
    ck_assert_float_eq_tol(speed_of(world, open), 2, 1e-5f);
    explode(world, sw_explosion_default(sw_v2(0, 0), 9, 2), hits);
    ck_assert_float_eq_tol(speed_of(world, hidden), 2, 1e-5f);
    sw_world_destroy(world);
}
END_TEST

// Each is on the surface, or as far in or out as the point of a contact may be.
static const float depths[] = {-0.004f, 0, 0.004f, 0.015f};

START_TEST(blast_on_a_surface_is_outside_it)
{
    float depth = depths[_i];
    sw_world *world = make_world("grid", 0);
    sw_body_id plank =
        add_body_with(world, SW_BODY_DYNAMIC, 0, 0.1f, sw_box(4, 0.2f), .body.mass = 1);
    sw_body_id behind = add_crate(world, 1.5f, 1), before = add_crate(world, 1.5f, -1);
    sw_hit hits[8];
    explode(world, WITH(sw_explosion_default(sw_v2(1.5f, depth), 3, 2), .shields = 1), hits);
    ck_assert_float_eq_tol(state_of(world, plank).velocity.y, 2, 1e-5f);
    ck_assert_float_gt(state_of(world, plank).angular_velocity, 2);
    ck_assert_float_eq_tol(state_of(world, before).velocity.y, -2, 1e-5f);
    ck_assert_float_eq(speed_of(world, behind), 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(blast_on_the_ground_runs_along_it_but_not_under_a_wall)
{
    for (int round = 0; round < 8; round++) {
        sw_world *world = make_world(providers[_i], -10);
        if (round < 4) {
            add_floor(world, 40);
        } else {
            fill_cells(world, add_map(world, sw_v2(0.02f, 0.02f), ), (sw_cell){-200, -9}, 400, 9,
                       1);
        }
        add_body(world, SW_BODY_STATIC, 1, 1, sw_box(0.2f, 2));
        sw_body_id hidden = add_crate(world, 2, 0.5f), open = add_crate(world, -2, 0.5f);
        run_ticks(world, 60, 0);
        sw_hit hits[8];
        sw_vec2 place = {0, -depths[round % 4]};
        explode(world, WITH(sw_explosion_default(place, 3, 2), .shields = 1), hits);
        ck_assert_float_eq(speed_of(world, hidden), 0);
        ck_assert_float_eq_tol(state_of(world, open).velocity.x, -2, 1e-3f);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(blast_inside_a_body_drives_it_away_or_up)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id crate = add_crate(world, 0, 0);
    sw_hit hits[8];
    explode(world, sw_explosion_default(sw_v2(0, 0), 0, 2), hits);
    explode(world, sw_explosion_default(sw_v2(0.2f, 0), 0, 3), hits);
    ck_assert_float_eq_tol(state_of(world, crate).velocity.x, -3, 1e-5f);
    ck_assert_float_eq_tol(state_of(world, crate).velocity.y, 2, 1e-5f);
    sw_explosion bad = sw_explosion_default(sw_v2(0, 0), -1, 2);
    assert_refused(sw_world_explode(world, &bad, (sw_buffer){0}, NULL), SW_ERR_INVALID,
                   "radius is -1");
    sw_world_destroy(world);
}
END_TEST

void add_explosion_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "explosions");
    add_provider_test(tests, impulse_is_whole_within_the_radius_and_falls_off_beyond);
    tcase_add_test(tests, each_body_is_reached_once_however_many_shapes_or_cells_it_has);
    tcase_add_test(tests, shields_shelter_only_what_they_hide_wholly);
    tcase_add_loop_test(tests, blast_on_a_surface_is_outside_it, 0, sizeof depths / sizeof *depths);
    add_provider_test(tests, blast_on_the_ground_runs_along_it_but_not_under_a_wall);
    tcase_add_test(tests, blast_inside_a_body_drives_it_away_or_up);
}
