// Triggers that carry top-down characters. The hero's middle is its body's origin.
#include "stage.h"

#include <stdlib.h>

static stage open_top_down(int variant, float x, float y)
{
    stage s = open_stage(variant);
    change_settings(s.world, .gravity = sw_v2(0, 0));
    s.def.flags = SW_CHARACTER_TOP_DOWN;
    add_hero(&s, x, y - hero_height(&s) / 2);
    return s;
}

static sw_body_id add_platform(stage *s, uint32_t type, float x, float y, float size)
{
    sw_vec2 at = to_world(s, x, y);
    return add_body_with(s->world, type, at.x, at.y, sw_box(size * s->meter, size * s->meter),
                         .shape.flags = SW_SHAPE_TRIGGER | SW_SHAPE_PLATFORM);
}

static bool stands_on(stage *s, sw_body_id body)
{
    must(sw_character_get_state(s->world, s->hero, &s->state, sizeof s->state));
    ck_assert(!(s->state.flags & SW_CHARACTER_GROUNDED) == !s->state.ground_body.bits);
    return s->state.ground_body.bits == body.bits;
}

#define NOTHING ((sw_body_id){0})

START_TEST(a_platform_carries_whoever_stands_on_it)
{
    stage s = open_top_down(_i, 0.5f, 0);
    sw_body_id raft = add_platform(&s, SW_BODY_KINEMATIC, 0, 0, 4);
    set_velocity(&s, raft, 2, -1);
    run_ticks(s.world, 60, 0);
    assert_near(place_of(&s, s.hero), 2.5f, -1, EXACT);
    ck_assert(stands_on(&s, raft) && s.state.flags == SW_CHARACTER_GROUNDED);
    ck_assert(s.state.ground_shape.bits == first_shape(s.world, raft).bits);
    assert_near(in_meters(&s, s.state.ground_velocity), 2, -1, EXACT);
    assert_near(in_meters(&s, s.state.ground_point), 2.5f, -1, EXACT);

    ck_assert(walk(&s, 30, 0, 0.05f) & SW_CHARACTER_GROUNDED);
    assert_near(place_of(&s, s.hero), 3.5f, 0, EXACT);
    move(&s, 0, 0.6f);
    run_ticks(s.world, 30, 0);
    ck_assert(stands_on(&s, NOTHING));
    assert_near(place_of(&s, s.hero), 3.5f, 0.6f, EXACT);
    close_stage(&s);
}
END_TEST

START_TEST(a_turntable_takes_it_round)
{
    stage s = open_top_down(_i, 1.5f, 0);
    sw_body_id table = add_platform(&s, SW_BODY_KINEMATIC, 0, 0, 4);
    assert_ok(sw_body_set_angular_velocity(s.world, table, 90 * DEGREES * s.y_sign));
    run_ticks(s.world, 60, 0);
    assert_near(place_of(&s, s.hero), 0, 1.5f, EXACT);
    run_ticks(s.world, 180, 0);
    assert_near(place_of(&s, s.hero), 1.5f, 0, 4 * EXACT);
    close_stage(&s);
}
END_TEST

START_TEST(a_wall_holds_it_while_the_platform_slides_away)
{
    stage s = open_top_down(_i, 0, 0);
    add_block(&s, SW_BODY_STATIC, 1.3f, -9, 2, 9);
    sw_body_id raft = add_platform(&s, SW_BODY_KINEMATIC, 0, 0, 4);
    set_velocity(&s, raft, 2, 1);
    run_ticks(s.world, 60, 0);
    assert_near(place_of(&s, s.hero), 1, 1, EXACT);
    ck_assert(stands_on(&s, raft) && !(s.state.flags & SW_CHARACTER_CRUSHED));
    run_ticks(s.world, 60, 0);
    ck_assert(stands_on(&s, NOTHING));
    close_stage(&s);
}
END_TEST

START_TEST(a_drifting_raft_carries_it_and_feels_nothing)
{
    stage s = open_top_down(_i, 0.5f, 0);
    change_settings(s.world, .gravity = to_world(&s, 0, -10));
    build_character(s.world, s.hero, WITH(s.def, .mass = 80));
    sw_body_id raft = add_platform(&s, SW_BODY_DYNAMIC, 0, 0, 4);
    change_body(s.world, raft, .gravity_scale = 0, .mass = 10);
    run_ticks(s.world, 90, 0);
    set_velocity(&s, raft, 1, -2);
    run_ticks(s.world, 60, 0);
    assert_near(place_of(&s, raft), 1, -2, EXACT);
    assert_near(place_of(&s, s.hero), 1.5f, -2, EXACT);
    close_stage(&s);
}
END_TEST

START_TEST(an_idle_character_notices_every_change_underfoot)
{
    stage s = open_top_down(_i, 0, 0);
    run_ticks(s.world, 9, 0);
    sw_body_id mat = add_platform(&s, SW_BODY_STATIC, 0, 0, 1);
    sw_shape_id shape = first_shape(s.world, mat);
    const sw_shape_def plain = shape_def_of(s.world, shape);
    const sw_shape_def others[] = {
        WITH(plain, .flags = SW_SHAPE_TRIGGER), WITH(plain, .filter.mask = 0),
        WITH(plain, .flags |= SW_SHAPE_DISABLED), WITH(plain, .geometry.offset.x = s.meter)};
    for (int i = 0; i < 8; i++) {
        assert_ok(sw_shape_set(s.world, shape, i % 2 ? &others[i / 2] : &plain));
        run_ticks(s.world, 1, 0);
        ck_assert(stands_on(&s, i % 2 ? NOTHING : mat));
        run_ticks(s.world, 5, 0);
    }
    sw_body_id raft = add_platform(&s, SW_BODY_KINEMATIC, -3, 0, 2);
    set_velocity(&s, raft, 4, 0);
    run_ticks(s.world, 60, 0);
    ck_assert(stands_on(&s, raft));
    assert_near(place_of(&s, s.hero), 2, 0, 4 * TICK + EXACT);
    close_stage(&s);
}
END_TEST

START_TEST(of_two_platforms_it_takes_the_one_that_it_stepped_onto)
{
    stage s = open_top_down(_i, 0, 0);
    sw_body_id mat = add_platform(&s, SW_BODY_STATIC, 2, 0, 1);
    sw_body_id deck = add_platform(&s, SW_BODY_STATIC, 0, 0, 9);
    sw_body_id raft = add_platform(&s, SW_BODY_KINEMATIC, -3, 0, 2);
    set_velocity(&s, raft, 9, 0);
    run_ticks(s.world, 60, 0);
    ck_assert(stands_on(&s, deck));
    assert_near(place_of(&s, s.hero), 0, 0, EXACT);
    walk(&s, 20, 0.1f, 0);
    ck_assert(stands_on(&s, mat));
    walk(&s, 10, 0.1f, 0);
    ck_assert(stands_on(&s, deck));
    close_stage(&s);
}
END_TEST

START_TEST(a_plain_trigger_and_a_side_view_carry_nothing)
{
    stage s = open_top_down(_i, 0, 0);
    sw_body_id top_down = s.hero, raft = add_platform(&s, SW_BODY_KINEMATIC, 4, 0, 2);
    add_shape(s.world, raft, sw_circle(9 * s.meter), .flags = SW_SHAPE_TRIGGER);
    s.def.flags = 0;
    add_hero(&s, 4, -0.8f);
    set_velocity(&s, raft, 0, 1);
    run_ticks(s.world, 30, 0);
    assert_near(place_of(&s, top_down), 0, 0, EXACT);
    assert_near(place_of(&s, s.hero), 4, 0, EXACT);
    close_stage(&s);
}
END_TEST

START_TEST(it_leaves_its_platform_when_it_is_no_longer_top_down)
{
    stage s = open_top_down(_i, 0, 0);
    sw_body_id raft = add_platform(&s, SW_BODY_KINEMATIC, 0, 0, 4);
    run_ticks(s.world, 1, 0);
    ck_assert(stands_on(&s, raft));
    make_character(s.world, s.hero);
    ck_assert(stands_on(&s, NOTHING));
    set_velocity(&s, raft, 3, 0);
    run_ticks(s.world, 2, 0);
    assert_near(place_of(&s, s.hero), 0, 0, EXACT);
    close_stage(&s);
}
END_TEST

START_TEST(a_wall_met_from_a_platform_is_a_hit_from_the_side)
{
    stage s = open_top_down(_i, 0, 0);
    add_platform(&s, SW_BODY_STATIC, 0, 0, 9);
    sw_body_id wall = add_block(&s, SW_BODY_STATIC, -1, -3, 1, -2);
    int hits = 0;
    for (int tick = 0; tick < 20; tick++) {
        walk(&s, 1, 0, -0.1f);
        hits += count_events(&s, SW_EVENT_HIT, wall);
    }
    ck_assert(hits == 1 && s.state.flags == (SW_CHARACTER_GROUNDED | SW_CHARACTER_SIDES));
    close_stage(&s);
}
END_TEST

START_TEST(a_ride_goes_on_across_a_load_a_switch_and_a_shift)
{
    stage s = open_top_down(_i, 1, 0);
    sw_body_id raft = add_platform(&s, SW_BODY_KINEMATIC, 0, 0, 4);
    set_velocity(&s, raft, 3, 0);
    run_ticks(s.world, 20, 0);
    blob save = take_save(s.world);
    walk(&s, 20, 0, 0.5f);
    assert_ok(sw_world_load(s.world, save.data, save.size));
    assert_ok(sw_world_switch(s.world, next_provider(_i)));
    run_ticks(s.world, 20, 0);
    assert_ok(sw_world_shift_origin(s.world, to_world(&s, 16, 8)));
    run_ticks(s.world, 20, 0);
    assert_near(place_of(&s, s.hero), -12, -8, EXACT);
    free(save.data);
    close_stage(&s);
}
END_TEST

// One tick of a game among drifting platforms. It moves or edits now and then, so that the hero
// is often idle.
static void play_tick(stage *s, const sw_body_id *rafts, uint32_t seed)
{
    seed *= 2654435761U;
    sw_body_id raft = rafts[(int)random_in(&seed, 0, 4)];
    float choice = random_in(&seed, 0, 1), x = random_in(&seed, -1, 1), y = random_in(&seed, -1, 1);
    sw_vec2 home = place_of(s, raft), hero = place_of(s, s->hero);
    if (choice < 0.15f) {
        move(s, x / 2 - hero.x / 8, y / 2 - hero.y / 8);
    } else if (choice < 0.3f) {
        float pace = choice < 0.2f ? 3.0f : 0.0f;
        set_velocity(s, raft, pace * (x - home.x), pace * (y - home.y));
        must(sw_body_set_angular_velocity(s->world, raft, pace * x));
    } else if (choice < 0.35f) {
        change_shape(s->world, first_shape(s->world, raft), .flags ^= SW_SHAPE_PLATFORM);
    }
    blob before = take_snapshot(s->world);
    run_ticks(s->world, 1, 0);
    uint64_t checksum = sw_world_checksum(s->world);
    must(sw_world_restore(s->world, before.data, before.size));
    run_ticks(s->world, 1, 0);
    ck_assert(sw_world_checksum(s->world) == checksum);
    free(before.data);
}

START_TEST(it_stands_on_a_platform_exactly_when_one_is_under_it)
{
    stage s = open_top_down(0, 0, 0);
    add_block(&s, SW_BODY_STATIC, 1, -1, 1.5f, 1);
    sw_body_id rafts[4];
    for (int i = 0; i < 4; i++) {
        rafts[i] = add_platform(&s, SW_BODY_KINEMATIC, (float)i - 2, 0, 1.5f);
    }
    sw_query_filter filter = WITH(sw_query_filter_default(), .flags = SW_QUERY_TRIGGERS);
    int rides = 0;
    for (uint32_t tick = 0; tick < 400; tick++) {
        play_tick(&s, rafts, tick + 1000 * (uint32_t)_i);
        sw_hit hits[6];
        uint32_t count;
        must(sw_query_point(s.world, position_of(s.world, s.hero), &filter, SW_BUFFER(hits, 6),
                            &count));
        bool has_platform = false, is_on_one = false;
        for (uint32_t i = 0; i < count; i++) {
            if (shape_def_of(s.world, hits[i].shape).flags & SW_SHAPE_PLATFORM) {
                has_platform = true;
                is_on_one |= stands_on(&s, hits[i].body);
            }
        }
        ck_assert_msg(has_platform ? is_on_one : stands_on(&s, NOTHING), "tick %u", tick);
        rides += has_platform;
    }
    ck_assert(rides > 10 && rides < 400);
    close_stage(&s);
}
END_TEST

void add_platform_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "platforms");
    add_outline_test(tcase, a_platform_carries_whoever_stands_on_it);
    add_stage_test(tcase, a_turntable_takes_it_round);
    add_outline_test(tcase, a_wall_holds_it_while_the_platform_slides_away);
    add_stage_test(tcase, a_drifting_raft_carries_it_and_feels_nothing);
    add_stage_test(tcase, an_idle_character_notices_every_change_underfoot);
    add_stage_test(tcase, of_two_platforms_it_takes_the_one_that_it_stepped_onto);
    tcase_add_loop_test(tcase, it_stands_on_a_platform_exactly_when_one_is_under_it, 0, 4);
    add_stage_test(tcase, a_plain_trigger_and_a_side_view_carry_nothing);
    add_stage_test(tcase, it_leaves_its_platform_when_it_is_no_longer_top_down);
    add_stage_test(tcase, a_wall_met_from_a_platform_is_a_hit_from_the_side);
    add_stage_test(tcase, a_ride_goes_on_across_a_load_a_switch_and_a_shift);
}
