// The core computes triggers, from the poses that the provider reports.
#include "scene.h"

static void trigger_reports_a_passing_body_and_does_not_slow_it(scene *s)
{
    start(s, 0);
    sw_body_id zone = ZONE(s, .at = {3, 0}, .shape = sw_box(2, 2));
    sw_body_id crate = CRATE(s, .velocity = {3, 0});
    run(s, 120);
    expect_event_in(s, SW_EVENT_TRIGGER_ENTER, zone, crate, 30, 31);
    expect_event_in(s, SW_EVENT_TRIGGER_EXIT, zone, crate, 90, 91);
    expect_at(s, crate, 6, 0, 0.002f);
}

static void triggers_see_kinematic_and_static_bodies(scene *s)
{
    start(s, 0);
    sw_body_id zone = ZONE(s, .at = {3, 0}, .shape = sw_box(2, 2));
    sw_body_id cart = MOVER(s, .velocity = {3, 0});
    sw_body_id pillar = WALL(s, .at = {3, 5}, .shape = sw_box(2, 2));
    sw_body_id mist = ZONE(s, .at = {3, 5});
    sw_body_id scanner =
        MOVER(s, .at = {0, 5}, .velocity = {3, 0}, .shape_flags = SW_SHAPE_TRIGGER);
    run(s, 120);
    expect_event_in(s, SW_EVENT_TRIGGER_ENTER, zone, cart, 30, 31);
    expect_event_in(s, SW_EVENT_TRIGGER_EXIT, scanner, pillar, 90, 91);
    expect_events(s, SW_EVENT_TRIGGER_ENTER, mist, ANY, 0);
}

static void fast_body_trips_a_thin_trigger(scene *s)
{
    start(s, 0);
    sw_body_id beam = ZONE(s, .at = {5, 0}, .shape = sw_box(0.1f, 2));
    sw_body_id pellet = CRATE(s, .velocity = {90, 0}, .shape = sw_box(0.2f, 0.2f));
    sw_body_id wide = CRATE(s, .at = {0, 1.2f}, .velocity = {90, 0}, .shape = sw_box(0.2f, 0.2f));
    run(s, 10);
    expect_event_in(s, SW_EVENT_TRIGGER_ENTER, beam, pellet, 4, 4);
    expect_event_in(s, SW_EVENT_TRIGGER_EXIT, beam, pellet, 4, 5);
    expect_events(s, SW_EVENT_TRIGGER_ENTER, wide, ANY, 0);
}

static void enters_say_when_and_where_in_that_order(scene *s)
{
    start(s, 0);
    sw_body_id second = ZONE(s, .at = {1.05f, 0}, .shape = sw_box(0.1f, 2));
    sw_body_id first = ZONE(s, .at = {0.45f, 0}, .shape = sw_box(0.1f, 2));
    sw_body_id pellet = CRATE(s, .velocity = {90, 0}, .shape = sw_box(0.2f, 0.2f));
    run(s, 1);
    expect_near(s, "the first time",
                expect_event_in(s, SW_EVENT_TRIGGER_ENTER, first, pellet, 1, 1).fraction, 0.2f,
                0.002f);
    sw_event later = expect_event_in(s, SW_EVENT_TRIGGER_ENTER, second, pellet, 1, 1);
    expect_near(s, "the second time", later.fraction, 0.6f, 0.002f);
    expect_vec(s, "the second place", later.point, 1, 0, 0.002f);
    expect(s, s->log.items[0].event.body_a.bits == first.bits, "the earlier enter to come first");
}

static void trigger_lists_what_is_in_it(scene *s)
{
    add_floor(s);
    sw_body_id zone = ZONE(s, .at = {0, 1}, .shape = sw_box(4, 2));
    sw_body_id crate = CRATE(s, .at = {0, 3});
    CRATE(s, .at = {5, 3});
    run(s, 180);
    sw_event inside;
    uint32_t count;
    MUST(sw_body_list_overlaps(s->world, zone, SW_BUFFER(&inside, 1), &count));
    expect_count(s, "bodies inside", count, 1);
    expect(s, inside.body_b.bits == crate.bits, "the crate that fell in");
}

static void teleport_across_a_trigger_trips_nothing(scene *s)
{
    start(s, 0);
    ZONE(s, .at = {5, 0});
    sw_body_id crate = CRATE(s, .velocity = {1, 0});
    run(s, 5);
    MUST(sw_body_teleport(s->world, crate, sw_v2(10, 0), 0));
    run(s, 5);
    expect_events(s, SW_EVENT_TRIGGER_ENTER, ANY, ANY, 0);
}

static void trigger_on_a_body_adds_no_mass_and_stops_nothing(scene *s)
{
    sw_body_id floor = add_floor(s);
    sw_body_id crate = CRATE(s, .at = {0, 2});
    add_shape(s, crate, SPEC(.shape = sw_box(2, 2), .shape_flags = SW_SHAPE_TRIGGER));
    run(s, 120);
    expect_near(s, "the mass", state(s, crate).mass, 1, 1e-5f);
    expect_at(s, crate, 0, 0.5f, CONTACT);
    expect_event_in(s, SW_EVENT_TRIGGER_ENTER, crate, floor, 26, 28);
}

static void solid_shape_can_become_a_trigger(scene *s)
{
    sw_body_id trapdoor = add_floor(s);
    sw_body_id crate = CRATE(s, .at = {0, 0.5f});
    run(s, 120);
    SET_SHAPE(s, trapdoor, flags, SW_SHAPE_TRIGGER);
    run(s, 60);
    expect_event_in(s, SW_EVENT_COLLISION_EXIT, trapdoor, crate, 121, 122);
    expect_events(s, SW_EVENT_TRIGGER_EXIT, trapdoor, crate, 1);
    expect_at(s, crate, 0, -4.5f, FALL(1) + CONTACT);
}

static const scene_case cases[] = {
    CASE(trigger_reports_a_passing_body_and_does_not_slow_it, 0),
    CASE(triggers_see_kinematic_and_static_bodies, 0),
    CASE(fast_body_trips_a_thin_trigger, 0),
    CASE(enters_say_when_and_where_in_that_order, 0),
    CASE(trigger_lists_what_is_in_it, 0),
    CASE(teleport_across_a_trigger_trips_nothing, 0),
    CASE(trigger_on_a_body_adds_no_mass_and_stops_nothing, 0),
    CASE(solid_shape_can_become_a_trigger, 0),
};

const topic trigger_topic = {"triggers", cases, SWI_LENGTH(cases)};
