// Groups, disabled shapes, and what a provider must be able to do for a material.
#include "shapes.h"

#include "scratch.h"

#define PAIR_EVENTS                                                                \
    (SW_EVENT_COLLISION_ENTER | SW_EVENT_COLLISION_EXIT | SW_EVENT_TRIGGER_ENTER | \
     SW_EVENT_TRIGGER_EXIT | SW_EVENT_HIT)

enum {
    PLAIN_FLOOR,
    TILED_FLOOR
};

// Its top is at y = 0.
static sw_shape_id make_floor(sw_world *world, int kind)
{
    if (kind == PLAIN_FLOOR) {
        return first_shape(world, add_floor(world, 20));
    }
    sw_body_id map = add_map(world, sw_v2(1, 1));
    fill_cells(world, map, (sw_cell){-10, -1}, 20, 1, 1);
    return sw_tilemap_kind_shape(world, map, 1);
}

static bool has_fallen(const sw_world *world, sw_body_id body)
{
    return position_of(world, body).y < -1;
}

START_TEST(groups_overrule_filters_but_not_ignores_or_joints)
{
    for (int kind = PLAIN_FLOOR; kind <= TILED_FLOOR; kind++) {
        sw_world *world = make_world(providers[_i], -10);
        sw_shape_id floor = make_floor(world, kind);
        change_shape(world, floor, .group = 3, .filter.mask = 0);
        must(sw_layer_set_collides(world, 0, 0, false));
        sw_body_id crates[4];
        for (int i = 0; i < 4; i++) {
            crates[i] = add_body_with(world, SW_BODY_DYNAMIC, 2 * (float)i, 0.6f, sw_box(1, 1),
                                      .shape.group = i == 1 ? 4 : 3);
        }
        must(sw_body_set_ignored(world, crates[2], sw_shape_body(world, floor), SW_IGNORE_ALWAYS));
        add_joint(world, SW_JOINT_PRISMATIC, sw_shape_body(world, floor), crates[3],
                  .axis = sw_v2(0, 1), .anchor_a = sw_v2(6, 0));
        run_ticks(world, 60, 0);
        for (int i = 0; i < 4; i++) {
            ck_assert_int_eq(has_fallen(world, crates[i]), i > 0);
        }
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(joining_a_negative_group_drops_a_sleeper_and_no_other)
{
    for (int kind = PLAIN_FLOOR; kind <= TILED_FLOOR; kind++) {
        sw_world *world = make_world(providers[_i], -10);
        sw_shape_id floor = make_floor(world, kind);
        sw_body_id same =
            add_body_with(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1), .shape.group = -1);
        sw_body_id other =
            add_body_with(world, SW_BODY_DYNAMIC, 3, 0.5f, sw_box(1, 1), .shape.group = -2);
        run_ticks(world, 90, 0);
        change_shape(world, floor, .group = -1);
        ck_assert_int_eq(run_ticks(world, 60, PAIR_EVENTS), 1);
        ck_assert(has_fallen(world, same) && !has_fallen(world, other));
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(triggers_and_characters_obey_groups)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id hero =
        add_body_with(world, SW_BODY_KINEMATIC, 0, 0, sw_box(1, 1), .shape.group = -1);
    make_character(world, hero);
    add_body_with(world, SW_BODY_STATIC, 2, 0, sw_box(1, 9), .shape.group = -1);
    add_body(world, SW_BODY_STATIC, 5, 0, sw_box(1, 9));
    sw_body_id gate = add_body_with(world, SW_BODY_STATIC, 4, 0, sw_circle(1), .shape.group = -1,
                                    .shape.flags = SW_SHAPE_TRIGGER);
    must(sw_character_move(world, hero, sw_v2(9, 0), NULL, 0));
    ck_assert_float_eq_tol(position_of(world, hero).x, 4, 0.02f);
    ck_assert_int_eq(run_ticks(world, 2, SW_EVENT_TRIGGER_ENTER), 0);
    change_shape(world, first_shape(world, hero), .group = 2);
    ck_assert_int_eq(run_ticks(world, 2, SW_EVENT_TRIGGER_ENTER), 1);
    change_shape(world, first_shape(world, gate), .group = 2, .filter.mask = 0);
    ck_assert_int_eq(run_ticks(world, 2, PAIR_EVENTS), 0);
    sw_world_destroy(world);
}
END_TEST

// With no face between the kinds, the ball would leave the soft cells through the hard ones.
START_TEST(kind_that_a_body_passes_through_hides_no_side_from_it)
{
    for (int disabled = 0; disabled < 2; disabled++) {
        sw_world *world = make_world(providers[_i], -10);
        sw_body_id map = sw_shape_body(world, make_floor(world, TILED_FLOOR));
        fill_cells(world, map, (sw_cell){-10, 0}, 20, 1, add_tile_kind(world, map));
        change_shape(world, sw_tilemap_kind_shape(world, map, 2), .group = disabled - 1,
                     .flags = disabled ? SW_SHAPE_DISABLED : 0);
        sw_body_id ball =
            add_body_with(world, SW_BODY_DYNAMIC, 0, 2, sw_circle(0.25f), .shape.group = -1);
        ck_assert_int_eq(run_ticks(world, 90, SW_EVENT_COLLISION_ENTER), 1);
        ck_assert_float_eq_tol(position_of(world, ball).y, 0.25f, 0.015f);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(disabled_floor_drops_its_load_and_is_neither_found_nor_drawn)
{
    for (int kind = PLAIN_FLOOR; kind <= TILED_FLOOR; kind++) {
        sw_world *world = make_world(providers[_i], -10);
        sw_shape_id floor = make_floor(world, kind);
        sw_body_id crate = add_body(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1));
        run_ticks(world, 90, 0);
        change_shape(world, floor, .flags = SW_SHAPE_DISABLED);
        ck_assert_uint_eq(count_at(world, sw_v2(5.5f, -0.5f)), 0);
        ck_assert(!ray_hit(world, sw_v2(5, 5), sw_v2(0, -1)).flags);
        ck_assert_int_eq(count_figures(world), 1);
        ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_COLLISION_EXIT), 1);
        must(sw_world_switch(world, next_provider(_i)));
        ck_assert_int_eq(run_ticks(world, 60, PAIR_EVENTS), 0);
        ck_assert(has_fallen(world, crate));

        change_shape(world, floor, .flags = 0);
        ck_assert_uint_eq(count_at(world, sw_v2(5.5f, -0.5f)), 1);
        change_body(world, crate, .position = sw_v2(0, 1), .velocity = sw_v2(0, 0));
        ck_assert_int_eq(run_ticks(world, 60, SW_EVENT_COLLISION_ENTER), 1);
        ck_assert_float_eq_tol(position_of(world, crate).y, 0.5f, 0.015f);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(disabling_either_side_ends_a_trigger_overlap_until_it_is_enabled)
{
    for (int kind = PLAIN_FLOOR; kind <= TILED_FLOOR; kind++) {
        sw_world *world = make_world(providers[_i], 0);
        sw_shape_id sides[2] = {make_floor(world, kind)};
        change_shape(world, sides[0], .flags = SW_SHAPE_TRIGGER);
        sides[1] = first_shape(world, add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(1)));
        ck_assert_int_eq(run_ticks(world, 60, PAIR_EVENTS), 1);
        for (int i = 0; i < 2; i++) {
            change_shape(world, sides[i], .flags ^= SW_SHAPE_DISABLED);
            ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_TRIGGER_EXIT), 1);
            ck_assert_int_eq(run_ticks(world, 60, PAIR_EVENTS), 0);
            change_shape(world, sides[i], .flags ^= SW_SHAPE_DISABLED);
            ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_TRIGGER_ENTER), 1);
        }
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(disabled_shape_has_no_mass_and_keeps_its_geometry)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id body = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(2, 1));
    sw_shape_id shield =
        add_shape(world, body, sw_rounded_box(1, 1, 0.5f), .flags = SW_SHAPE_DISABLED);
    ck_assert_float_eq(state_of(world, body).mass, 2);
    sw_shape_def def = WITH(shape_def_of(world, shield), .geometry.a.x = -1);
    assert_refused(sw_shape_set(world, shield, &def), SW_ERR_INVALID, "width");
    change_shape(world, shield, .geometry = sw_box(3, 1));
    run_ticks(world, 1, 0);
    change_shape(world, shield, .flags = 0);
    ck_assert_float_eq(state_of(world, body).mass, 5);
    change_shape(world, shield, .flags = SW_SHAPE_DISABLED);
    ck_assert_float_eq(state_of(world, body).mass, 2);
    sw_world_destroy(world);
}
END_TEST

START_TEST(character_leaves_ground_that_is_disabled)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_shape_id floor = make_floor(world, _i % 2);
    sw_body_id hero = add_body(world, SW_BODY_KINEMATIC, 0, 0.6f, sw_box(1, 1));
    make_character(world, hero);
    must(sw_character_move(world, hero, sw_v2(0, -1), NULL, 0));
    ck_assert_int_eq(run_ticks(world, 9, SW_EVENT_COLLISION_ENTER), 1);
    change_shape(world, floor, .flags = SW_SHAPE_DISABLED);
    ck_assert_int_eq(run_ticks(world, 2, PAIR_EVENTS), 1);
    sw_character_state state;
    must(sw_character_get_state(world, hero, &state, sizeof state));
    ck_assert(!(state.flags & SW_CHARACTER_GROUNDED));
    must(sw_character_move(world, hero, sw_v2(0, -3), NULL, 0));
    ck_assert(has_fallen(world, hero));
    sw_world_destroy(world);
}
END_TEST

START_TEST(floor_takes_rolling_resistance_and_rules_without_an_event)
{
    for (int kind = PLAIN_FLOOR; kind <= TILED_FLOOR; kind++) {
        sw_world *world = make_world(providers[_i], -10);
        sw_shape_id floor = make_floor(world, kind);
        sw_body_id ball = add_body_with(world, SW_BODY_DYNAMIC, -8, 0.5f, sw_circle(0.5f),
                                        .body.velocity.x = 2, .body.angular_velocity = -4);
        run_ticks(world, 30, 0);
        change_shape(world, floor, .rolling_resistance = 0.3f, .friction_combine = SW_COMBINE_MAX);
        change_shape(world, first_shape(world, ball), .restitution_combine = SW_COMBINE_MIN);
        ck_assert_int_eq(run_ticks(world, 120, PAIR_EVENTS), 0);
        ck_assert_float_eq_tol(state_of(world, ball).velocity.x, 0, 0.02f);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(provider_without_the_capability_refuses_all_but_a_trigger)
{
    const sw_shape_def plain = sw_shape_def_default(sw_box(1, 1));
    const sw_shape_def wanted[] = {WITH(plain, .rolling_resistance = 0.1f),
                                   WITH(plain, .friction_combine = SW_COMBINE_MIN),
                                   WITH(plain, .restitution_combine = SW_COMBINE_MAX),
                                   WITH(plain, .geometry = sw_rounded_box(1, 1, 0.1f))};
    const char *const words[] = {"rolling", "combine", "combine", "rounded"};
    sw_shape_def def = wanted[_i];
    sw_world *world = make_world(PLAIN_PROVIDER, 0);
    sw_body_id body = add_body(world, SW_BODY_STATIC, 0, 0, sw_box(1, 1));
    assert_refused(sw_shape_create(world, body, &def, NULL), SW_ERR_UNSUPPORTED, words[_i]);
    assert_refused(sw_shape_set(world, first_shape(world, body), &def), SW_ERR_UNSUPPORTED,
                   words[_i]);
    sw_shape_id trigger =
        build_shape(world, body, WITH(def, .flags = SW_SHAPE_TRIGGER | SW_SHAPE_DISABLED));
    def.flags = SW_SHAPE_DISABLED;
    assert_refused(sw_shape_set(world, trigger, &def), SW_ERR_UNSUPPORTED, words[_i]);
    add_shape(world, body, sw_rounded_box(1, 1, 0));

    must(sw_world_switch(world, "grid"));
    must(sw_shape_set(world, trigger, &def));
    assert_refused(sw_world_switch(world, PLAIN_PROVIDER), SW_ERR_UNSUPPORTED, words[_i]);
    sw_world_destroy(world);
}
END_TEST

START_TEST(short_setters_are_replayed)
{
    const char *path = "setters.swrec";
    sw_world *world = make_world("grid", -10);
    sw_shape_id floor = make_floor(world, _i);
    sw_body_id crate = add_body(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1));
    must(sw_world_record(world, path));
    run_ticks(world, 9, 0);
    must(sw_shape_set_filter(world, floor, (sw_filter){SW_LAYER(40), SW_LAYER(2)}));
    must(sw_shape_set_user_data(world, floor, UINT64_MAX - 1));
    run_ticks(world, 60, 0);
    must(sw_world_record(world, NULL));
    ck_assert(has_fallen(world, crate));
    uint64_t checksum = sw_world_checksum(world);

    sw_replay *replay;
    must(sw_replay_open(world, path, &replay));
    for (int i = 0; i < 69; i++) {
        must(sw_replay_step(replay));
    }
    ck_assert_uint_eq(sw_world_checksum(world), checksum);
    ck_assert_uint_eq(shape_def_of(world, floor).user_data, UINT64_MAX - 1);
    sw_replay_close(replay);
    assert_refused(sw_shape_set_user_data(world, (sw_shape_id){0}, 1), SW_ERR_HANDLE, "shape");
    sw_world_destroy(world);
}
END_TEST

START_TEST(body_that_starts_asleep_on_tiles_has_ground_when_it_is_struck)
{
    sw_world *world = make_world(providers[_i], -10);
    make_floor(world, TILED_FLOOR);
    sw_body_id post = add_body_with(world, SW_BODY_DYNAMIC, 5, 20, sw_box(4, 40),
                                    .body.flags = SW_BODY_START_ASLEEP);
    run_ticks(world, 3, 0);
    ck_assert(!state_of(world, post).awake);
    add_body_with(world, SW_BODY_DYNAMIC, 5, 41, sw_circle(0.5f), .body.velocity.y = -10,
                  .body.mass = 100);
    for (int i = 0; i < 30; i++) {
        run_ticks(world, 1, 0);
        ck_assert_float_gt(position_of(world, post).y, 19.97f);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(stack_that_starts_asleep_sinks_no_further_into_tiles_than_into_a_box)
{
    float lowest[2] = {1, 1};
    for (int tiled = 0; tiled < 2; tiled++) {
        sw_world *world = make_world("grid", -10);
        make_floor(world, tiled ? TILED_FLOOR : PLAIN_FLOOR);
        sw_body_id stack[6];
        for (int i = 0; i < 6; i++) {
            stack[i] = add_body_with(world, SW_BODY_DYNAMIC, 0, 0.5f + (float)i, sw_box(1, 1),
                                     .body.flags = SW_BODY_START_ASLEEP);
        }
        // Long enough for an idle chunk to be evicted.
        run_ticks(world, 200, 0);
        add_body_with(world, SW_BODY_DYNAMIC, 0, 6.6f, sw_box(1, 1), .body.velocity.y = -10);
        for (int i = 0; i < 30; i++) {
            run_ticks(world, 1, 0);
            lowest[tiled] = fminf(lowest[tiled], position_of(world, stack[0]).y);
        }
        sw_world_destroy(world);
    }
    // Without ground in the step that wakes it, the foot sinks 3 mm.
    ck_assert_float_gt(lowest[1], lowest[0] - 0.0005f);
}
END_TEST

START_TEST(body_that_starts_asleep_on_tiles_sleeps_through_a_shift_and_falls_when_they_go)
{
    for (int way = 0; way < 4; way++) {
        sw_world *world = make_world(providers[_i], -10);
        sw_shape_id floor = make_floor(world, TILED_FLOOR);
        sw_body_id map = sw_shape_body(world, floor);
        sw_body_id crate = add_body_with(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1),
                                         .body.flags = SW_BODY_START_ASLEEP);
        run_ticks(world, 200, 0);
        must(sw_world_shift_origin(world, sw_v2(64, 0)));
        ck_assert_int_eq(run_ticks(world, 5, SW_EVENT_CHANGES), 0);
        if (way == 0) {
            fill_cells(world, map, (sw_cell){-1, -1}, 2, 1, 0);
        } else if (way == 1) {
            change_body(world, map, .position.y = -20);
        } else if (way == 2) {
            change_shape(world, floor, .filter.mask = 0);
        } else {
            change_shape(world, floor, .flags = SW_SHAPE_TRIGGER);
        }
        ck_assert_int_eq(run_ticks(world, 60, SW_EVENT_COLLISION_EXIT), 1);
        ck_assert(has_fallen(world, crate));
        sw_world_destroy(world);
    }
}
END_TEST

// A crater in bitmap terrain takes more edits than a map lists singly.
START_TEST(clearing_many_cells_wakes_no_sleeper_on_other_cells)
{
    for (int starts_asleep = 0; starts_asleep < 2; starts_asleep++) {
        sw_world *world = make_world(providers[_i], -10);
        sw_body_id map = sw_shape_body(world, make_floor(world, TILED_FLOOR));
        fill_cells(world, map, (sw_cell){100, -40}, 40, 40, 1);
        add_body_with(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1),
                      .body.flags = starts_asleep ? SW_BODY_START_ASLEEP : 0);
        run_ticks(world, 90, 0);
        for (int i = 0; i < 1600; i++) {
            must(sw_tilemap_set_cell(world, map, (sw_cell){100 + i % 40, i / 40 - 40}, 0));
        }
        ck_assert_int_eq(run_ticks(world, 3, SW_EVENT_CHANGES), 0);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(body_that_starts_asleep_falls_when_the_whole_map_is_cleared)
{
    for (int singly = 0; singly < 2; singly++) {
        sw_world *world = make_world(providers[_i], -10);
        sw_body_id map = add_map(world, sw_v2(1, 1));
        fill_cells(world, map, (sw_cell){-20, -40}, 40, 40, 1);
        sw_body_id crate = add_body_with(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1),
                                         .body.flags = SW_BODY_START_ASLEEP);
        run_ticks(world, 5, 0);
        for (int i = 0; singly && i < 1600; i++) {
            must(sw_tilemap_set_cell(world, map, (sw_cell){i % 40 - 20, i / 40 - 40}, 0));
        }
        fill_cells(world, map, (sw_cell){-20, -40}, 40, 40, 0);
        if (_i == 0) {
            blob snapshot = take_snapshot(world);
            run_ticks(world, 1, 0);
            must(sw_world_restore(world, snapshot.data, snapshot.size));
            free(snapshot.data);
        }
        ck_assert_int_eq(run_ticks(world, 60, SW_EVENT_COLLISION_EXIT), 1);
        ck_assert(has_fallen(world, crate));
        sw_world_destroy(world);
    }
}
END_TEST

void add_rule_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "rules");
    tcase_add_unchecked_fixture(tcase, enter_scratch, remove_scratch);
    add_provider_test(tcase, groups_overrule_filters_but_not_ignores_or_joints);
    add_provider_test(tcase, joining_a_negative_group_drops_a_sleeper_and_no_other);
    add_provider_test(tcase, triggers_and_characters_obey_groups);
    add_provider_test(tcase, kind_that_a_body_passes_through_hides_no_side_from_it);
    add_provider_test(tcase, disabled_floor_drops_its_load_and_is_neither_found_nor_drawn);
    add_provider_test(tcase, disabling_either_side_ends_a_trigger_overlap_until_it_is_enabled);
    add_provider_test(tcase, disabled_shape_has_no_mass_and_keeps_its_geometry);
    add_provider_test(tcase, character_leaves_ground_that_is_disabled);
    add_provider_test(tcase, floor_takes_rolling_resistance_and_rules_without_an_event);
    tcase_add_loop_test(tcase, provider_without_the_capability_refuses_all_but_a_trigger, 0, 4);
    tcase_add_loop_test(tcase, short_setters_are_replayed, 0, 2);
    add_provider_test(tcase, body_that_starts_asleep_on_tiles_has_ground_when_it_is_struck);
    add_provider_test(tcase, clearing_many_cells_wakes_no_sleeper_on_other_cells);
    add_provider_test(tcase, body_that_starts_asleep_falls_when_the_whole_map_is_cleared);
    tcase_add_test(tcase, stack_that_starts_asleep_sinks_no_further_into_tiles_than_into_a_box);
    add_provider_test(
        tcase, body_that_starts_asleep_on_tiles_sleeps_through_a_shift_and_falls_when_they_go);
}
