// The list of what a move ran into.
#include "stage.h"

#include <stdlib.h>

typedef struct hits {
    uint32_t count;
    sw_hit at[16];
} hits;

static hits hits_of(const stage *s)
{
    hits found = {0};
    must(sw_character_list_hits(s->world, s->hero, SW_BUFFER(found.at, 16), &found.count));
    return found;
}

START_TEST(a_move_lists_the_floor_and_then_the_wall)
{
    stage s = open_stage(_i);
    sw_body_id wall = add_block(&s, SW_BODY_STATIC, 2, 0, 3, 9), ground = add_ground(&s);
    add_hero(&s, 0, 0.4f);
    ck_assert_uint_eq(hits_of(&s).count, 0);
    move(&s, 3, -4);
    hits found = hits_of(&s);
    ck_assert(found.count == 2 && found.at[0].body.bits == ground.bits);
    assert_near(found.at[0].normal, 0, s.y_sign, EXACT);
    ck_assert_float_eq_tol(found.at[0].distance / s.meter, 0.5f, EXACT);
    ck_assert(found.at[1].body.bits == wall.bits && found.at[1].flags == SW_HIT_FOUND);
    assert_near(found.at[1].normal, -1, 0, EXACT);
    ck_assert_float_eq_tol(found.at[1].point.x / s.meter, 2, EXACT);

    sw_hit first;
    assert_ok(sw_character_list_hits(s.world, s.hero, SW_BUFFER(&first, 1), &found.count));
    ck_assert(found.count == 2 && first.body.bits == ground.bits);
    assert_ok(sw_body_destroy(s.world, ground));
    ck_assert(hits_of(&s).count == 1 && hits_of(&s).at[0].body.bits == wall.bits);
    move(&s, -1, 0);
    ck_assert_uint_eq(hits_of(&s).count, 0);
    assert_refused(sw_character_list_hits(s.world, wall, SW_BUFFER(&first, 1), &found.count),
                   SW_ERR_INVALID, "character");
    close_stage(&s);
}
END_TEST

START_TEST(a_head_names_the_cell_that_it_bumped)
{
    stage s = open_stage(_i);
    add_tiles(&s, 1, (const char *[]){"####", "....", "....", "####", NULL});
    add_hero(&s, 2.5f, 1);
    move(&s, 0, 3);
    hits found = hits_of(&s);
    ck_assert(found.count == 1 && (found.at[0].flags & SW_HIT_HAS_CELL));
    ck_assert(found.at[0].cell.column == 2 && found.at[0].cell.row == 3);
    close_stage(&s);
}
END_TEST

START_TEST(a_long_move_keeps_what_ended_it)
{
    stage s = open_stage(_i);
    for (int i = 0; i < 12; i++) {
        add_block(&s, SW_BODY_STATIC, (float)i, -1, (float)i + 1, 0.1f * (float)i);
    }
    sw_body_id wall = add_block(&s, SW_BODY_STATIC, 7.9f, 0, 9, 9);
    s.def.step_offset = 0.15f;
    add_hero(&s, 0.5f, 0);
    move(&s, 20, -0.1f);
    hits found = hits_of(&s);
    ck_assert(found.count == 8 && found.at[7].body.bits == wall.bits);
    close_stage(&s);
}
END_TEST

START_TEST(the_list_outlasts_steps_belts_saves_and_shifts)
{
    stage s = open_stage(_i);
    sw_body_id belt = add_ground(&s);
    change_shape(s.world, first_shape(s.world, belt),
                 .material.surface_speed = -2 * s.meter * s.y_sign);
    add_block(&s, SW_BODY_STATIC, 0.5f, 0, 2, 9);
    add_hero(&s, 0, 0.1f);
    move(&s, 0, -1);
    hits before = hits_of(&s);
    run_ticks(s.world, 30, 0);
    assert_near(feet(&s), 0.2f, 0, EXACT);
    bool is_exact = _i % provider_count == 0;
    blob kept = is_exact ? take_snapshot(s.world) : take_save(s.world);
    move(&s, 0, 1);
    assert_ok((is_exact ? sw_world_restore : sw_world_load)(s.world, kept.data, kept.size));
    hits after = hits_of(&s);
    ck_assert(before.count == 1 && after.count == 1);
    ck_assert(memcmp(before.at, after.at, sizeof(sw_hit)) == 0);

    assert_ok(sw_world_shift_origin(s.world, to_world(&s, 0, 8)));
    assert_ok(sw_character_get_state(s.world, s.hero, &s.state, sizeof s.state));
    ck_assert_float_eq_tol(in_meters(&s, hits_of(&s).at[0].point).y, -8, EXACT);
    ck_assert_float_eq_tol(in_meters(&s, s.state.ground_point).y, -8, EXACT);
    free(kept.data);
    close_stage(&s);
}
END_TEST

void add_listing_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "listing");
    add_outline_test(tcase, a_move_lists_the_floor_and_then_the_wall);
    add_outline_test(tcase, a_head_names_the_cell_that_it_bumped);
    add_stage_test(tcase, a_long_move_keeps_what_ended_it);
    add_stage_test(tcase, the_list_outlasts_steps_belts_saves_and_shifts);
}
