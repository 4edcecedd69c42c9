// Which of a character's touches are hits.
#include "stage.h"

static int count_hits(stage *s, int ticks, float x, float y)
{
    int count = 0;
    for (int tick = 0; tick < ticks; tick++) {
        move(s, x, y);
        count += run_ticks(s->world, 1, SW_EVENT_HIT);
    }
    return count;
}

static sw_body_id add_room(stage *s)
{
    return add_tiles(s, 1,
                     (const char *const[]){"........##", ".........#", ".........#", ".........#",
                                           "##########", NULL});
}

START_TEST(running_into_a_wall_of_its_own_floor_is_one_hit)
{
    // Each start meets the wall at another point of a stride; the first ends one flush with it.
    for (int start = 0; start < 25; start++) {
        stage s = open_stage(_i);
        add_room(&s);
        add_hero(&s, 4.7f - 0.002f * (float)start, 1);
        walk(&s, 2, 0, -0.05f);
        ck_assert_int_eq(count_hits(&s, 79, 0.05f, -0.05f), 0);
        ck_assert_int_eq(count_hits(&s, 20, 0.05f, -0.05f), 1);
        ck_assert_int_eq(count_hits(&s, 5, -0.05f, -0.05f), 0);
        ck_assert_int_eq(count_hits(&s, 20, 0.05f, -0.05f), 1);
        close_stage(&s);
    }
}
END_TEST

START_TEST(a_jump_beside_a_wall_hits_the_ceiling_and_the_floor_once_each)
{
    stage s = open_stage(_i);
    add_room(&s);
    add_hero(&s, 8.7f, 1);
    walk(&s, 2, 0.05f, -0.05f);
    ck_assert_int_eq(count_hits(&s, 40, 0.05f, 0.09f), 1);
    ck_assert_int_eq(count_hits(&s, 40, 0.05f, -0.09f), 1);
    close_stage(&s);
}
END_TEST

START_TEST(walking_over_joins_slopes_and_stairs_gives_no_hits)
{
    stage s = open_stage(_i);
    for (int i = 0; i < 40; i++) {
        add_block(&s, SW_BODY_STATIC, -0.25f * (float)(i + 1), -1, -0.25f * (float)i, 0);
    }
    add_polygon(&s, (const float[]){0, -1, 4, -1, 4, 0, 3, 0.8f, 2, 0, 1, 0.8f, 0, 0}, 7);
    add_block(&s, SW_BODY_STATIC, 4, -1, 30, 0);
    for (int i = 0; i < 20; i++) {
        add_block(&s, SW_BODY_STATIC, 5 + 0.7f * (float)i, 0, 30, 0.2f * (float)(i + 1));
    }
    s.def.step_offset = 0.25f;
    add_hero(&s, -9, 0);
    walk(&s, 2, 0, -0.05f);
    ck_assert_int_eq(count_hits(&s, 600, 0.0513f, -0.05f), 0);
    ck_assert_float_eq_tol(feet(&s).y, 4, SKIN);
    close_stage(&s);
}
END_TEST

START_TEST(pushing_a_crate_is_one_hit)
{
    stage s = open_stage(_i);
    add_ground(&s);
    add_block(&s, SW_BODY_DYNAMIC, 1, 0, 2, 1);
    s.def.push_strength = 500;
    add_hero(&s, 0, 0);
    walk(&s, 2, 0, -0.05f);
    ck_assert_int_eq(count_hits(&s, 120, 0.06f, -0.05f), 1);
    close_stage(&s);
}
END_TEST

void add_hitting_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "hitting");
    add_outline_test(tcase, running_into_a_wall_of_its_own_floor_is_one_hit);
    add_outline_test(tcase, a_jump_beside_a_wall_hits_the_ceiling_and_the_floor_once_each);
    add_outline_test(tcase, walking_over_joins_slopes_and_stairs_gives_no_hits);
    add_outline_test(tcase, pushing_a_crate_is_one_hit);
}
