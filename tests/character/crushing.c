// Presses, pistons and wedges.
#include "stage.h"

#include <stdlib.h>

#define CRUSHED SW_CHARACTER_CRUSHED
#define GROUNDED SW_CHARACTER_GROUNDED

// Moves a kinematic body by (x, y) at `speed`, while the hero stands and falls. Returns the flags
// that were ever set, and gives in `*strayed` how far the hero ever got from where it began.
static uint32_t drive(stage *s, sw_body_id body, float x, float y, float speed, float *strayed)
{
    sw_vec2 from = place_of(s, body), start = feet(s);
    int ticks = (int)ceilf(hypotf(x, y) / (speed * TICK));
    uint32_t ever = 0;
    *strayed = 0;
    for (int tick = 1; tick <= ticks + 3; tick++) {
        float share = fminf(1, (float)tick / (float)ticks);
        must(sw_body_move_to(s->world, body, to_world(s, from.x + share * x, from.y + share * y),
                             0));
        ever |= move(s, 0, -0.02f);
        run_ticks(s->world, 1, 0);
        must(sw_character_get_state(s->world, s->hero, &s->state, sizeof s->state));
        ever |= s->state.flags;
        *strayed = fmaxf(*strayed, hypotf(feet(s).x - start.x, feet(s).y - start.y));
    }
    return ever;
}

START_TEST(a_press_of_any_size_and_speed_leaves_it_where_it_is)
{
    static const sw_vec2 sizes[] = {{0.2f, 0.8f}, {0.8f, 0.8f}, {6, 0.1f}, {6, 3}};
    static const float speeds[] = {1, 9, 30};
    for (size_t i = 0; i < 12; i++) {
        stage s = open_stage(_i);
        sw_vec2 size = sizes[i / 3];
        float top = hero_height(&s) + 0.1f, strayed;
        add_ground(&s);
        sw_body_id press =
            add_block(&s, SW_BODY_KINEMATIC, -size.x / 2, top, size.x / 2, top + size.y);
        add_hero(&s, 0, 0);
        drive(&s, press, 0, -top, speeds[i % 3], &strayed);
        ck_assert_msg(strayed <= SKIN, "press %zu moved it by %g", i, strayed);
        ck_assert_uint_eq(s.state.flags & (CRUSHED | GROUNDED), CRUSHED | GROUNDED);
        drive(&s, press, 0, top, speeds[i % 3], &strayed);
        ck_assert_msg(strayed <= SKIN, "press %zu moved it by %g as it left", i, strayed);
        ck_assert_uint_eq(s.state.flags & (CRUSHED | GROUNDED), GROUNDED);
        close_stage(&s);
    }
}
END_TEST

START_TEST(a_piston_crushes_it_against_a_wall_and_a_lift_against_a_ceiling)
{
    for (int i = 0; i < 6; i++) {
        stage s = open_stage(_i);
        int pace = i / 2;
        float speed = pace == 0 ? 1 : 6 * (float)pace, height = hero_height(&s), strayed;
        sw_body_id press;
        if (i % 2) {
            add_ground(&s);
            add_block(&s, SW_BODY_STATIC, 0.3f, 0, 0.4f, 3);
            press = add_block(&s, SW_BODY_KINEMATIC, -0.5f, 0, -0.4f, 2);
        } else {
            add_block(&s, SW_BODY_STATIC, -3, height, 3, height + 0.1f);
            press = add_block(&s, SW_BODY_KINEMATIC, -0.4f, -0.1f, 0.4f, 0);
        }
        add_hero(&s, 0, 0);
        drive(&s, press, i % 2 ? 0.65f : 0, i % 2 ? 0 : 0.9f * height, speed, &strayed);
        ck_assert_msg(strayed <= 2 * SKIN, "case %d moved it by %g", i, strayed);
        ck_assert(s.state.flags & CRUSHED);
        close_stage(&s);
    }
}
END_TEST

START_TEST(a_graze_nudges_it_aside_and_does_not_crush_it)
{
    for (int i = 0; i < 12; i++) {
        stage s = open_stage(_i);
        float side = i % 2 ? 1 : -1, overlap = i / 2 % 2 ? 0.03f : 0.15f;
        int pace = i / 4;
        float speed = pace == 0 ? 0.6f : 8 * (float)pace, top = hero_height(&s) + 0.1f, strayed;
        add_ground(&s);
        float middle = side * (2.3f - overlap);
        sw_body_id press = add_block(&s, SW_BODY_KINEMATIC, middle - 2, top, middle + 2, top + 2);
        add_hero(&s, 0, 0);
        ck_assert_msg(!(drive(&s, press, 0, -top, speed, &strayed) & CRUSHED), "case %d", i);
        assert_near(feet(&s), -side * overlap, 0, 2 * SKIN);
        close_stage(&s);
    }
}
END_TEST

START_TEST(a_fast_piston_shoves_it_ahead_in_the_open)
{
    stage s = open_stage(_i);
    add_ground(&s);
    sw_body_id piston = add_block(&s, SW_BODY_KINEMATIC, -0.45f, 0, -0.35f, 2);
    add_hero(&s, 0, 0);
    float strayed;
    ck_assert(!(drive(&s, piston, 5, 0, 30, &strayed) & CRUSHED));
    assert_near(feet(&s), 4.95f, 0, 2 * SKIN);
    close_stage(&s);
}
END_TEST

START_TEST(crushed_it_walks_out_sideways_but_does_not_jump_through_even_after_a_load)
{
    stage s = open_stage(_i);
    add_ground(&s);
    float top = hero_height(&s) + 0.1f, strayed;
    sw_body_id press = add_block(&s, SW_BODY_KINEMATIC, -1, top, 1, top + 0.1f);
    add_hero(&s, 0, 0);
    drive(&s, press, 0, 0.1f - top, 2, &strayed);
    blob save = take_save(s.world);
    must(sw_world_load(s.world, save.data, save.size));
    free(save.data);
    ck_assert(walk(&s, 10, 0, 0.1f) & CRUSHED);
    assert_near(feet(&s), 0, 0, SKIN);
    walk(&s, 30, 0.05f, -0.02f);
    assert_near(feet(&s), 1.5f, 0, 2 * SKIN);
    ck_assert(!(s.state.flags & CRUSHED));
    close_stage(&s);
}
END_TEST

START_TEST(crushed_it_falls_free_when_the_floor_goes)
{
    stage s = open_stage(_i);
    sw_body_id floor = add_ground(&s);
    float top = hero_height(&s) + 0.1f, strayed;
    sw_body_id press = add_block(&s, SW_BODY_KINEMATIC, -2, top, 2, top + 1);
    add_hero(&s, 0, 0);
    drive(&s, press, 0, -0.3f, 2, &strayed);
    must(sw_body_destroy(s.world, floor));
    ck_assert(!(walk(&s, 1, 0, 0) & CRUSHED));
    assert_near(feet(&s), 0, -0.2f, SKIN);
    close_stage(&s);
}
END_TEST

START_TEST(wedged_between_steep_slopes_it_has_ground_and_can_jump_out)
{
    // The angles of the left and right sides; 90 is a wall.
    static const sw_vec2 wedges[] = {{60, 60}, {55, 80}, {90, 60}, {84, 84}};
    for (size_t i = 0; i < sizeof wedges / sizeof *wedges; i++) {
        stage s = open_stage(_i);
        float left = -9 / tanf(wedges[i].x * DEGREES), right = 9 / tanf(wedges[i].y * DEGREES);
        add_polygon(&s, (const float[]){0, 0, left, 9, -9, 0}, 3);
        add_polygon(&s, (const float[]){0, 0, right, 9, 9, 0}, 3);
        add_hero(&s, 0.35f, 7);
        walk(&s, 150, 0, -0.1f);
        sw_vec2 rest = feet(&s);
        ck_assert_msg(walk(&s, 10, 0, -0.1f) & walk(&s, 10, 0, 0) & GROUNDED, "wedge %zu", i);
        assert_near(feet(&s), rest.x, rest.y, EXACT);
        assert_near(in_meters(&s, s.state.ground_normal), 0, 1 / s.meter, EXACT);
        ck_assert(!(walk(&s, 1, 0, 0.1f) & GROUNDED));
        assert_near(feet(&s), rest.x, rest.y + 0.1f, EXACT);
        close_stage(&s);
    }
}
END_TEST

START_TEST(wedged_between_sides_that_are_nearly_upright_it_has_ground)
{
    static const sw_vec2 wedges[] = {{85, 87}, {90, 86}, {88, 90}, {89, 89}};
    for (size_t i = 0; i < sizeof wedges / sizeof *wedges; i++) {
        stage s = open_stage(_i);
        float left = -1 / tanf(wedges[i].x * DEGREES), right = 1 / tanf(wedges[i].y * DEGREES);
        // It starts where the gap is 1 m wide.
        float height = 1 / (right - left), top = height + 3;
        add_polygon(&s, (const float[]){0, 0, left * top, top, -9, 0}, 3);
        add_polygon(&s, (const float[]){0, 0, right * top, top, 9, 0}, 3);
        add_hero(&s, (left + right) * height / 2, height);
        walk(&s, 100, 0, -0.3f);
        ck_assert_msg(walk(&s, 10, 0, -0.1f) & walk(&s, 10, 0, 0) & GROUNDED, "wedge %zu", i);
        ck_assert(!(walk(&s, 1, 0, 0.1f) & GROUNDED));
        close_stage(&s);
    }
}
END_TEST

START_TEST(one_steep_slope_is_no_ground_even_where_it_bends)
{
    stage s = open_stage(_i);
    add_chain(&s, (const float[]){-6, 14, -5, 7, 0, 0, 1, -9}, 4);
    add_hero(&s, -5.2f, 12);
    for (int tick = 0; tick < 200; tick++) {
        ck_assert(!(move(&s, 0, -0.07f) & GROUNDED));
    }
    close_stage(&s);
}
END_TEST

void add_crushing_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "crushing");
    add_outline_test(tcase, a_press_of_any_size_and_speed_leaves_it_where_it_is);
    add_outline_test(tcase, a_piston_crushes_it_against_a_wall_and_a_lift_against_a_ceiling);
    add_outline_test(tcase, a_graze_nudges_it_aside_and_does_not_crush_it);
    add_outline_test(tcase, a_fast_piston_shoves_it_ahead_in_the_open);
    add_outline_test(tcase,
                     crushed_it_walks_out_sideways_but_does_not_jump_through_even_after_a_load);
    add_outline_test(tcase, crushed_it_falls_free_when_the_floor_goes);
    add_outline_test(tcase, wedged_between_steep_slopes_it_has_ground_and_can_jump_out);
    add_outline_test(tcase, wedged_between_sides_that_are_nearly_upright_it_has_ground);
    add_outline_test(tcase, one_steep_slope_is_no_ground_even_where_it_bends);
}
