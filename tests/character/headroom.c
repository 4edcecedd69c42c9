// Room to stand up, and the nudge past a ceiling's corner.
#include "stage.h"

// Whether a box 0.6 m wide fits, with its foot at the hero's.
static bool can_stand(const stage *s, float height)
{
    sw_geometry box = WITH(sw_box(0.6f * s->meter, height * s->meter),
                           .offset = to_world(s, 0, (height - hero_height(s)) / 2));
    bool fits;
    must(sw_character_fits(s->world, s->hero, &box, &fits));
    return fits;
}

START_TEST(it_fits_a_room_of_exactly_its_size)
{
    stage s = open_stage(_i);
    add_tiles(&s, 0.6f, (const char *[]){"###", "#.#", "#.#", "#.#", "#.#", "###", NULL});
    add_hero(&s, 0.9f, 0.6f);
    ck_assert(can_stand(&s, 2.4f) && can_stand(&s, 2.404f) && !can_stand(&s, 2.406f));
    build_character(s.world, s.hero, WITH(s.def, .skin_width = 0.05f * s.meter));
    ck_assert(can_stand(&s, 2.44f) && !can_stand(&s, 2.46f));
    close_stage(&s);
}
END_TEST

START_TEST(only_what_would_stop_it_takes_up_room)
{
    stage s = open_stage(_i);
    add_ground(&s);
    sw_body_id roof = add_block(&s, SW_BODY_STATIC, -2, 1.8f, 2, 2);
    sw_shape_id beam = first_shape(s.world, roof), own = first_shape(s.world, add_hero(&s, 0, 0));
    ck_assert(!can_stand(&s, 3));
    const uint32_t flags[] = {SW_SHAPE_TRIGGER, SW_SHAPE_ONE_WAY, SW_SHAPE_DISABLED};
    for (int i = 0; i < 3; i++) {
        change_shape(s.world, beam, .flags = flags[i]);
        ck_assert(can_stand(&s, 3));
    }
    change_shape(s.world, beam, .flags = 0, .filter.mask = 0);
    ck_assert(can_stand(&s, 3));
    change_shape(s.world, beam, .group = 2);
    change_shape(s.world, own, .group = 2);
    ck_assert(!can_stand(&s, 3));
    assert_ok(sw_body_set_ignored(s.world, roof, s.hero, SW_IGNORE_ALWAYS));
    ck_assert(can_stand(&s, 3));
    close_stage(&s);
}
END_TEST

START_TEST(a_chain_just_overhead_leaves_no_room)
{
    stage s = open_stage(_i);
    add_hero(&s, 0, 0);
    sw_body_id floor_above = add_chain(&s, (const float[]){-2, 1.7f, 2, 1.7f}, 2);
    ck_assert(can_stand(&s, 3) && can_stand(&s, 9));
    assert_ok(sw_body_destroy(s.world, floor_above));
    add_chain(&s, (const float[]){2, 1.7f, -2, 1.7f}, 2);
    ck_assert(can_stand(&s, 1.7f) && !can_stand(&s, 3) && !can_stand(&s, 9));
    close_stage(&s);
}
END_TEST

// What fits can be taken on without being crushed or thrown out of place.
START_TEST(a_move_agrees_with_what_fits)
{
    uint32_t seed = 9 + (uint32_t)_i;
    int fitted = 0;
    for (int round = 0; round < 40; round++) {
        stage s = open_stage(_i);
        add_ground(&s);
        add_block(&s, SW_BODY_STATIC, -9, 2, 9, 9);
        sw_shape_id own = first_shape(s.world, add_hero(&s, 0, 0));
        float height = 2 + random_in(&seed, -0.02f, 0.02f);
        bool fits = can_stand(&s, height);
        change_shape(s.world, own, .geometry.a.y = height * s.meter,
                     .geometry.offset = to_world(&s, 0, (height - 1.6f) / 2));
        bool is_crushed = move(&s, 0, 0) & SW_CHARACTER_CRUSHED;
        ck_assert(fits ? !is_crushed && fabsf(feet(&s).y) < SKIN : height > 2 + 0.9f * SKIN);
        fitted += fits;
        close_stage(&s);
    }
    ck_assert(fitted > 10 && fitted < 35);
}
END_TEST

START_TEST(a_bad_outline_is_refused)
{
    stage s = open_stage(0);
    sw_body_id ground = add_ground(&s);
    add_hero(&s, 0, 0);
    sw_geometry plane = sw_plane(sw_v2(0, 1)), speck = sw_circle(1e-5f), ball = sw_circle(1);
    bool fits;
    assert_refused(sw_character_fits(s.world, s.hero, &plane, &fits), SW_ERR_INVALID, "outline");
    assert_refused(sw_character_fits(s.world, s.hero, &speck, &fits), SW_ERR_INVALID, "1 mm");
    assert_refused(sw_character_fits(s.world, s.hero, NULL, &fits), SW_ERR_INVALID, "geometry");
    assert_refused(sw_character_fits(s.world, s.hero, &ball, NULL), SW_ERR_INVALID, "out");
    assert_refused(sw_character_fits(s.world, ground, &ball, &fits), SW_ERR_INVALID, "character");
    close_stage(&s);
}
END_TEST

// ---- The nudge ----

// The hero is under the left end of a block by `overlap`, with 0.2 m between them.
static stage open_under_block(int variant, float overlap)
{
    stage s = open_stage(variant);
    s.def.ceiling_nudge = 0.15f;
    add_ground(&s);
    add_hero(&s, 0, 0);
    add_block(&s, SW_BODY_STATIC, 0.3f - overlap, hero_height(&s) + 0.2f, 3, 9);
    return s;
}

START_TEST(a_jump_slips_past_a_corner_and_keeps_its_height)
{
    const float rises[] = {1, 0.1f, 0.013f};
    for (int i = 0; i < 3; i++) {
        stage s = open_under_block(_i, 0.14f);
        int ticks = (int)(1 / rises[i]);
        for (int tick = 0; tick < ticks; tick++) {
            ck_assert_uint_eq(move(&s, 0, rises[i]), 0);
            ck_assert_int_eq(run_ticks(s.world, 1, SW_EVENT_HIT), 0);
        }
        assert_near(feet(&s), -0.14f, (float)ticks * rises[i], EXACT);
        close_stage(&s);
    }
}
END_TEST

START_TEST(a_jump_that_leans_into_the_corner_slides_up_its_side)
{
    stage s = open_under_block(_i, 0.05f);
    for (int tick = 0; tick < 10; tick++) {
        ck_assert(!(move(&s, 0.01f, 0.11f) & SW_CHARACTER_ABOVE));
    }
    assert_near(feet(&s), -0.05f, 1.1f, EXACT);
    close_stage(&s);
}
END_TEST

START_TEST(a_corner_too_far_or_too_tight_stops_the_jump)
{
    for (int i = 0; i < 3; i++) {
        stage s = open_under_block(_i, i == 0 ? 0.16f : 0.1f);
        if (i == 1) {
            add_block(&s, SW_BODY_STATIC, -3, 0, -0.35f, 9);
        } else if (i == 2) {
            add_block(&s, SW_BODY_STATIC, -3, 1.8f, -0.35f, 9);
        }
        ck_assert(move(&s, 0, 1) & SW_CHARACTER_ABOVE);
        assert_near(feet(&s), 0, 0.2f, EXACT);
        close_stage(&s);
    }
}
END_TEST

START_TEST(a_corner_of_many_cells_is_passed_and_a_seam_is_not)
{
    stage s = open_stage(_i);
    s.def.ceiling_nudge = 0.15f;
    sw_body_id map = add_map(s.world, to_world(&s, 0.02f, 0.02f));
    fill_cells(s.world, map, (sw_cell){0, 100}, 200, 5, 1);
    add_hero(&s, -0.17f, 0);
    ck_assert_uint_eq(move(&s, 0, 2), 0);
    assert_near(feet(&s), -0.3f, 2, EXACT);
    add_hero(&s, 2, 0);
    ck_assert(move(&s, 0, 2) & SW_CHARACTER_ABOVE);
    assert_near(feet(&s), 2, 2 - hero_height(&s), EXACT);
    close_stage(&s);
}
END_TEST

START_TEST(a_fall_onto_a_corner_is_not_nudged)
{
    stage s = open_stage(_i);
    s.def.ceiling_nudge = 0.15f;
    add_block(&s, SW_BODY_STATIC, 0.25f, -1, 3, 0);
    add_hero(&s, 0, 0.5f);
    ck_assert(move(&s, 0, -1) & SW_CHARACTER_GROUNDED);
    assert_near(feet(&s), 0, 0, EXACT);
    close_stage(&s);
}
END_TEST

void add_headroom_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "headroom");
    add_outline_test(tcase, it_fits_a_room_of_exactly_its_size);
    add_stage_test(tcase, only_what_would_stop_it_takes_up_room);
    add_stage_test(tcase, a_chain_just_overhead_leaves_no_room);
    add_stage_test(tcase, a_move_agrees_with_what_fits);
    tcase_add_test(tcase, a_bad_outline_is_refused);
    add_outline_test(tcase, a_jump_slips_past_a_corner_and_keeps_its_height);
    add_outline_test(tcase, a_jump_that_leans_into_the_corner_slides_up_its_side);
    add_stage_test(tcase, a_corner_too_far_or_too_tight_stops_the_jump);
    add_outline_test(tcase, a_corner_of_many_cells_is_passed_and_a_seam_is_not);
    add_stage_test(tcase, a_fall_onto_a_corner_is_not_nudged);
}
