// What triggers mean, on every provider.
#include "builder.h"

void add_entry_tests(Suite *suite);
void add_random_tests(Suite *suite);

static sw_event last;

// Steps, and spells the trigger events: + for an enter, - for an exit and = for a stay.
static const char *run(sw_world *world, int ticks)
{
    static char text[256];
    size_t length = 0;
    for (int tick = 0; tick < ticks; tick++) {
        assert_ok(sw_world_step(world, TICK));
        sw_span events = sw_world_events(world);
        for (uint32_t i = 0; i < events.count && length + 1 < sizeof text; i++) {
            const sw_event *event = SW_AT(sw_event, events, i);
            if (event->kind >= SW_EVENT_TRIGGER_ENTER && event->kind <= SW_EVENT_TRIGGER_EXIT) {
                text[length++] = "+=-"[event->kind / SW_EVENT_TRIGGER_STAY];
                last = *event;
            }
        }
    }
    text[length] = 0;
    return text;
}

#define assert_run(world, ticks, wanted) ck_assert_str_eq(run(world, ticks), wanted)

static sw_body_id add_trigger(sw_world *world, uint32_t type, float x, sw_geometry geometry)
{
    return add_body_with(world, type, x, 0, geometry, .shape.flags = SW_SHAPE_TRIGGER);
}

static sw_body_id add_pellet(sw_world *world, float x, float y, float speed)
{
    return add_body_with(world, SW_BODY_DYNAMIC, x, y, sw_circle(0.1f), .body.velocity.x = speed);
}

START_TEST(a_body_enters_and_leaves_once_whatever_its_shapes)
{
    const sw_vec2 cup[] = {{0, -1},       {2, -1},       {2, 1},    {1.1f, 1},
                           {1.1f, -0.5f}, {0.9f, -0.5f}, {0.9f, 1}, {0, 1}};
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id zone = add_trigger(world, SW_BODY_STATIC, 1, sw_polygon(cup, 8));
    sw_body_id body = add_pellet(world, 0, 0, 3);
    add_shape(world, body, sw_circle(0.1f), .geometry.offset.x = -0.5f);
    assert_run(world, 17, "");
    assert_run(world, 2, "+");
    ck_assert(last.body_a.bits == zone.bits && last.body_b.bits == body.bits);
    assert_run(world, 52, "");
    assert_run(world, 2, "-");

    change_shape(world, first_shape(world, zone), .flags |= SW_SHAPE_PAIR_EVENTS);
    assert_ok(sw_body_teleport(world, body, sw_v2(0, -0.8f), 0));
    assert_run(world, 80, "++--");
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_fast_body_trips_a_thin_trigger)
{
    sw_world *world = make_world(providers[_i], 0);
    add_trigger(world, SW_BODY_STATIC, 5, sw_box(0.1f, 2));
    add_pellet(world, 0, 0, 90);
    add_pellet(world, 0, 1.1f, 90);
    assert_run(world, 3, "");
    assert_run(world, 1, "+-");
    assert_run(world, 5, "");
    sw_world_destroy(world);
}
END_TEST

START_TEST(the_sweep_follows_relative_motion)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id blade = add_trigger(world, SW_BODY_KINEMATIC, 0, sw_box(0.1f, 2));
    assert_ok(sw_body_set_velocity(world, blade, sw_v2(90, 0)));
    add_pellet(world, 0.5f, 0.5f, 90);
    sw_body_id post = add_body(world, SW_BODY_STATIC, 5, -0.5f, sw_circle(0.1f));
    assert_run(world, 10, "+-");
    ck_assert(last.body_b.bits == post.bits);
    sw_world_destroy(world);
}
END_TEST

START_TEST(touching_is_not_entering_and_teleports_are_not_swept)
{
    sw_world *world = make_world(providers[_i], 0);
    add_trigger(world, SW_BODY_STATIC, 0, sw_box(1, 1));
    sw_body_id cart = add_body(world, SW_BODY_KINEMATIC, -3, 0, sw_box(1, 1));
    assert_ok(sw_body_move_to(world, cart, sw_v2(-1, 0), 0));
    assert_run(world, 2, "");
    assert_ok(sw_body_teleport(world, cart, sw_v2(1, 0), 0));
    assert_run(world, 2, "");
    assert_ok(sw_body_move_to(world, cart, sw_v2(-1, 0), 0));
    assert_run(world, 2, "+-");
    sw_world_destroy(world);
}
END_TEST

START_TEST(triggers_see_sleepers_and_characters_and_others_on_request)
{
    sw_world *world = make_world(providers[_i], 0);
    add_pellet(world, 0, 0, 0);
    add_body(world, SW_BODY_STATIC, 1, 0, sw_circle(0.1f));
    add_trigger(world, SW_BODY_KINEMATIC, -1, sw_circle(0.1f));
    ck_assert_int_eq(run_ticks(world, 60, SW_EVENT_SLEEP), 1);
    sw_body_id zone = add_trigger(world, SW_BODY_STATIC, 0, sw_box(4, 4));
    assert_run(world, 2, "+");
    change_shape(world, first_shape(world, zone), .flags |= SW_SHAPE_SEES_TRIGGERS);
    const char *events = run(world, 2);
    ck_assert(!strcmp(events, "+") || !strcmp(events, "-++"));

    sw_body_id hero = add_body(world, SW_BODY_KINEMATIC, -5, 1, sw_box(0.5f, 0.5f));
    make_character(world, hero);
    sw_character_state state;
    assert_run(world, 1, "");
    assert_ok(sw_character_move(world, hero, sw_v2(10, 0), &state, sizeof state));
    assert_run(world, 2, "+-");
    sw_world_destroy(world);
}
END_TEST

START_TEST(every_way_out_gives_an_exit_that_leads_the_step)
{
    for (int way = 0; way < 7; way++) {
        sw_world *world = make_world(providers[_i], 0);
        sw_body_id zone = add_trigger(world, SW_BODY_STATIC, 0, sw_box(2, 2));
        sw_body_id body = add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.1f),
                                        .shape.user_data = 42, .shape.filter.layers = SW_LAYER(1));
        assert_run(world, 1, "+");

        sw_body_def disabled = WITH(body_def_of(world, body), .flags = SW_BODY_DISABLED);
        sw_shape_def shape = WITH(shape_def_of(world, first_shape(world, body)), .filter.mask = 0);
        assert_ok(way == 0   ? sw_body_destroy(world, body)
                  : way == 1 ? sw_body_destroy(world, zone)
                  : way == 2 ? sw_shape_destroy(world, first_shape(world, body))
                  : way == 3 ? sw_body_set(world, body, &disabled)
                  : way == 4 ? sw_shape_set(world, first_shape(world, body), &shape)
                  : way == 5 ? sw_layer_set_collides(world, 0, 1, false)
                             : sw_body_set_ignored(world, zone, body, SW_IGNORE_ALWAYS));
        add_pellet(world, 10, 0, 0);
        add_pellet(world, 10.15f, 0, 0);
        assert_run(world, 1, "-");
        ck_assert_uint_gt(sw_world_events(world).count, 1);
        ck_assert_uint_eq(SW_AT(sw_event, sw_world_events(world), 0)->kind, SW_EVENT_TRIGGER_EXIT);
        ck_assert(last.shape_data_b == 42 && last.body_b.bits == body.bits);
        assert_run(world, 2, "");
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(a_body_stays_in_while_any_of_its_shapes_is)
{
    sw_world *world = make_world(providers[_i], 0);
    add_trigger(world, SW_BODY_STATIC, 0, sw_box(2, 2));
    sw_body_id body = add_pellet(world, 0, 0, 0);
    sw_shape_id inner =
        add_shape(world, body, sw_circle(0.1f), .geometry.offset.x = 0.5f, .user_data = 7);
    add_shape(world, body, sw_circle(0.1f), .geometry.offset.x = 5, .user_data = 8);
    assert_run(world, 60, "+");
    assert_ok(sw_shape_destroy(world, first_shape(world, body)));
    assert_run(world, 2, "");
    assert_ok(sw_shape_destroy(world, inner));
    assert_run(world, 1, "-");
    ck_assert(last.shape_b.bits == inner.bits && last.shape_data_b == 7);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_trigger_with_an_interval_samples)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body_with(world, SW_BODY_STATIC, 0, 0, sw_box(2, 2), .shape.flags = SW_SHAPE_TRIGGER,
                  .shape.trigger_interval = 0.5f);
    assert_run(world, 1, "");
    add_pellet(world, -2, 0.5f, 30);
    sw_body_id body = add_pellet(world, 0, 0, 0);
    assert_run(world, 29, "");
    assert_run(world, 1, "+");
    assert_run(world, 60, "");
    assert_ok(sw_body_teleport(world, body, sw_v2(0, 5), 0));
    assert_run(world, 29, "");
    assert_run(world, 1, "-");
    sw_world_destroy(world);
}
END_TEST

START_TEST(stays_come_when_asked_for_and_while_awake)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id zone = add_trigger(world, SW_BODY_STATIC, 0, sw_box(2, 2));
    add_pellet(world, 0, 0, 0);
    assert_run(world, 3, "+");
    change_body(world, zone, .flags = SW_BODY_STAY_EVENTS);
    assert_run(world, 3, "===");
    ck_assert_int_eq(run_ticks(world, 60, SW_EVENT_SLEEP), 1);
    assert_run(world, 3, "");
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_character_that_stands_still_stays)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id zone = add_trigger(world, SW_BODY_STATIC, 0, sw_box(4, 4));
    sw_body_id hero = add_body(world, SW_BODY_KINEMATIC, 0, 0, sw_circle(0.3f));
    change_body(world, zone, .flags = SW_BODY_STAY_EVENTS);
    assert_run(world, 3, "+");
    make_character(world, hero);
    assert_run(world, 3, "===");
    assert_ok(sw_body_teleport(world, hero, sw_v2(9, 0), 0));
    assert_run(world, 3, "-");
    assert_ok(sw_body_teleport(world, hero, sw_v2(0, 0), 0));
    assert_run(world, 3, "+==");
    sw_world_destroy(world);
}
END_TEST

// The triggers all overlap, and the slot freed last is reused first: the worst case for the table
// of sampling timers.
START_TEST(many_sampled_triggers_come_and_go)
{
    enum {
        COUNT = 20000
    };
    static sw_body_id zones[COUNT];
    sw_world *world = make_world("grid", 0);
    add_body(world, SW_BODY_KINEMATIC, 0, 0, sw_circle(0.1f));
    for (int round = 0; round < 3; round++) {
        int first = round == 0 ? 0 : COUNT / 4;
        for (int i = first; i < COUNT; i++) {
            zones[i] = add_body_with(world, SW_BODY_STATIC, 0, 0, sw_circle(1),
                                     .shape.flags = SW_SHAPE_TRIGGER, .shape.trigger_interval = 10);
        }
        ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_TRIGGER_ENTER), COUNT - first);
        for (int i = COUNT / 4; i < COUNT; i++) {
            must(sw_body_destroy(world, zones[i]));
        }
        if (round == 0) {
            ck_assert_int_eq(run_ticks(world, 1, SW_EVENT_TRIGGER_EXIT), COUNT - COUNT / 4);
        }
    }
    sw_world_destroy(world);
}
END_TEST

// Kind 1 is solid, and kind 2 a trigger.
static sw_body_id add_map_with_water(sw_world *world)
{
    sw_body_id map = add_map(world, sw_v2(1, 1));
    add_tile_kind(world, map, .flags = SW_SHAPE_TRIGGER);
    return map;
}

START_TEST(trigger_tiles_act_as_one_trigger_and_name_the_cell)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id map = add_map_with_water(world);
    fill_cells(world, map, (sw_cell){1, 0}, 3, 1, 2);
    add_pellet(world, 0, 0.5f, 6);
    assert_run(world, 30, "+");
    ck_assert(last.flags == SW_EVENT_HAS_CELL && last.cell.column == 1);
    assert_run(world, 30, "-");
    ck_assert_int_eq(last.cell.column, 3);

    add_pellet(world, 0.5f, 5.5f, 0);
    assert_run(world, 60, "");
    assert_ok(sw_tilemap_set_cell(world, map, (sw_cell){0, 5}, 2));
    assert_run(world, 2, "+");
    assert_ok(sw_tilemap_set_cell(world, map, (sw_cell){9, 9}, 1));
    assert_run(world, 2, "");
    assert_ok(sw_tilemap_set_cell(world, map, (sw_cell){0, 5}, 0));
    assert_run(world, 2, "-");
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_trigger_that_can_move_sees_solid_tiles)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id map = add_map_with_water(world);
    sw_body_id probe = add_trigger(world, SW_BODY_KINEMATIC, 0.5f, sw_circle(0.2f));
    assert_run(world, 2, "");
    assert_ok(sw_tilemap_set_cell(world, map, (sw_cell){0, 0}, 1));
    assert_ok(sw_tilemap_set_cell(world, map, (sw_cell){2, 0}, 1));
    assert_run(world, 2, "+");
    assert_ok(sw_body_move_to(world, probe, sw_v2(1.5f, 0), 0));
    assert_run(world, 2, "-");
    assert_ok(sw_body_move_to(world, probe, sw_v2(3.4f, 0), 0));
    assert_run(world, 2, "+-");
    ck_assert(last.body_b.bits == map.bits && last.cell.column == 2);
    sw_world_destroy(world);
}
END_TEST

// With many moving bodies and few triggers, the core first tests each body against a coarse grid of
// where the triggers are. That early rejection must miss none.
START_TEST(no_one_in_a_crowd_is_missed)
{
    sw_world *world = make_world("grid", 0);
    add_trigger(world, SW_BODY_STATIC, 3, sw_box(0.1f, 99.9f));
    add_trigger(world, SW_BODY_KINEMATIC, 40, sw_box(30, 49.9f));
    for (int i = 0; i < 400; i++) {
        add_pellet(world, 0, 0.5f * (float)(i - 200) + 0.25f, 30 + (float)(i % 7) * 40);
    }
    ck_assert_int_eq(run_ticks(world, 120, SW_EVENT_TRIGGER_ENTER | SW_EVENT_TRIGGER_EXIT),
                     2 * (200 + 100));
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_switch_of_provider_raises_nothing)
{
    sw_world *world = make_world("grid", 0);
    add_trigger(world, SW_BODY_STATIC, 0, sw_box(2, 2));
    add_pellet(world, 0, 0, 3);
    assert_run(world, 2, "+");
    assert_ok(sw_world_switch(world, providers[_i]));
    assert_run(world, 10, "");
    assert_run(world, 30, "-");
    sw_world_destroy(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("trigger");
    TCase *tcase = add_case(suite, "meaning");
    add_provider_test(tcase, a_body_enters_and_leaves_once_whatever_its_shapes);
    add_provider_test(tcase, a_fast_body_trips_a_thin_trigger);
    add_provider_test(tcase, the_sweep_follows_relative_motion);
    add_provider_test(tcase, touching_is_not_entering_and_teleports_are_not_swept);
    add_provider_test(tcase, triggers_see_sleepers_and_characters_and_others_on_request);
    add_provider_test(tcase, every_way_out_gives_an_exit_that_leads_the_step);
    add_provider_test(tcase, a_body_stays_in_while_any_of_its_shapes_is);
    add_provider_test(tcase, a_trigger_with_an_interval_samples);
    add_provider_test(tcase, stays_come_when_asked_for_and_while_awake);
    add_provider_test(tcase, trigger_tiles_act_as_one_trigger_and_name_the_cell);
    add_provider_test(tcase, a_trigger_that_can_move_sees_solid_tiles);
    add_provider_test(tcase, a_switch_of_provider_raises_nothing);
    add_provider_test(tcase, a_character_that_stands_still_stays);
    tcase_add_test(tcase, many_sampled_triggers_come_and_go);
    tcase_add_test(tcase, no_one_in_a_crowd_is_missed);
    add_entry_tests(suite);
    add_random_tests(suite);
    return suite;
}
