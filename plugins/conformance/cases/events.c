// When pairs touch, and what is said about them.
#include "scene.h"

static void landing_is_described_in_full(scene *s)
{
    sw_body_id floor = FLOOR(s, .data = 11);
    sw_body_id crate = CRATE(s, .at = {2, 0.8f}, .data = 22);
    run(s, 60);
    sw_event enter = expect_event_in(s, SW_EVENT_COLLISION_ENTER, floor, crate, 13, 17);
    expect_vec(s, "the normal", enter.normal, 0, 1, 0.01f);
    expect_vec(s, "the point", enter.point, 2, 0, 0.06f);
    expect_vec(s, "the relative velocity", enter.relative_velocity, 0, -sqrtf(6), 0.35f);
    expect_between(s, "the depth", enter.depth, -0.045f, 0.05f);
    expect(s, enter.body_data_a == 11 && enter.body_data_b == 22, "both bodies' user data");
    expect(s, enter.shape_b.bits == shape_of(s, crate).bits, "the crate's shape");
    expect_events(s, SW_EVENT_COLLISION_EXIT, ANY, ANY, 0);
}

static void normal_points_from_a_to_b_whichever_came_first(scene *s)
{
    start(s, 0);
    sw_body_id early = CRATE(s, .at = {-2, 0}, .velocity = {2, 0});
    sw_body_id wall = WALL(s, .shape = sw_box(1, 4));
    sw_body_id late = CRATE(s, .at = {2, 0}, .velocity = {-2, 0});
    run(s, 40);
    sw_event west = expect_event_in(s, SW_EVENT_COLLISION_ENTER, wall, early, 29, 32);
    sw_event east = expect_event_in(s, SW_EVENT_COLLISION_ENTER, wall, late, 29, 32);
    expect_vec(s, "the western normal", west.normal, -1, 0, 0.01f);
    expect_vec(s, "the eastern normal", east.normal, 1, 0, 0.01f);
}

static void leaving_gives_an_exit(scene *s)
{
    sw_body_id ledge = WALL(s, .at = {0, -0.5f}, .shape = sw_box(5, 1), .friction = 0);
    sw_body_id jumper = CRATE(s, .at = {-1.5f, 0.5f});
    sw_body_id slider = CRATE(s, .at = {0, 0.5f}, .velocity = {4, 0});
    run(s, 20);
    MUST(sw_body_set_velocity(s->world, jumper, sw_v2(0, 6)));
    run(s, 40);
    expect_event_in(s, SW_EVENT_COLLISION_EXIT, ledge, jumper, 21, 23);
    expect_event_in(s, SW_EVENT_COLLISION_EXIT, ledge, slider, 44, 48);
}

static void bounce_gives_an_enter_and_an_exit(scene *s)
{
    start(s, 0);
    sw_body_id wall = WALL(s, .at = {2.03f, 0});
    sw_body_id crate = CRATE(s, .velocity = {6, 0}, .restitution = 1);
    run(s, 30);
    expect_event_in(s, SW_EVENT_COLLISION_ENTER, wall, crate, 10, 12);
    expect_event_in(s, SW_EVENT_COLLISION_EXIT, wall, crate, 11, 14);
}

static void near_miss_is_a_miss(scene *s)
{
    start(s, 0);
    WALL(s, .shape = sw_box(4, 1));
    sw_body_id crate = CRATE(s, .at = {-1, 1.012f}, .velocity = {2, 0});
    run(s, 60);
    expect_events(s, SW_EVENT_COLLISION_ENTER, ANY, ANY, 0);
    expect_at(s, crate, 1, 1.012f, 0.001f);
}

static void slow_approach_enters_at_five_millimetres(scene *s)
{
    start(s, 0);
    sw_body_id wall = WALL(s, .shape = sw_box(1, 4));
    // 1 mm a step, from a gap of 5 cm.
    sw_body_id crate =
        CRATE(s, .at = {1.05f, 0}, .velocity = {-0.06f, 0}, .flags = SW_BODY_NEVER_SLEEP);
    run(s, 60);
    expect_event_in(s, SW_EVENT_COLLISION_ENTER, wall, crate, 44, 47);
}

static void pair_needs_a_dynamic_body(scene *s)
{
    start(s, 0);
    WALL(s, .at = {0, 0});
    WALL(s, .at = {0.5f, 0});
    MOVER(s, .at = {-2, 0.2f}, .velocity = {2, 0});
    MOVER(s, .at = {2, -0.2f}, .velocity = {-2, 0});
    run(s, 120);
    expect_count(s, "events", (long)s->log.count, 0);
}

static void hit_reports_approach_speed_above_the_threshold(scene *s)
{
    start(s, 0);
    sw_body_id wall = WALL(s, .at = {1.52f, 0}, .shape = sw_box(1, 20));
    sw_body_id quick = CRATE(s, .at = {0, 2}, .velocity = {3, 2}, .restitution = 0.5f);
    sw_body_id slow = CRATE(s, .velocity = {0.5f, 0});
    run(s, 90);
    sw_event hit = expect_event_in(s, SW_EVENT_HIT, wall, quick, 9, 13);
    expect_near(s, "the speed along the normal", hit.speed, 3, 0.05f);
    expect_events(s, SW_EVENT_HIT, slow, ANY, 0);
    expect_events(s, SW_EVENT_COLLISION_ENTER, wall, slow, 1);
}

static sw_body_id add_table(scene *s, uint32_t leg_flags)
{
    sw_body_id table = CRATE(s, .at = {0, 0.8f}, .shape = moved(sw_box(2, 0.2f), 0, 0.6f));
    add_shape(s, table, SPEC(.shape = moved(sw_box(0.2f, 1), -0.9f, 0), .shape_flags = leg_flags));
    add_shape(s, table, SPEC(.shape = moved(sw_box(0.2f, 1), 0.9f, 0), .shape_flags = leg_flags));
    return table;
}

static void events_are_per_pair_of_bodies_unless_asked(scene *s)
{
    for (int pairs = 1; pairs <= 2; pairs++) {
        start(s, GRAVITY);
        sw_body_id floor = add_floor(s);
        sw_body_id table = add_table(s, pairs == 2 ? SW_SHAPE_PAIR_EVENTS : 0);
        run(s, 90);
        MUST(sw_body_set_velocity(s->world, table, sw_v2(0, 6)));
        run(s, 20);
        expect_events(s, SW_EVENT_COLLISION_ENTER, floor, table, pairs);
        expect_events(s, SW_EVENT_COLLISION_EXIT, floor, table, pairs);
    }
}

static void destroying_disabling_and_refiltering_give_exits(scene *s)
{
    sw_body_id floor = add_floor(s);
    sw_body_id zone = ZONE(s, .at = {3, 1}, .shape = sw_box(10, 1.5f));
    sw_body_id crates[4];
    for (size_t i = 0; i < SWI_LENGTH(crates); i++) {
        crates[i] = CRATE(s, .at = {2 * (float)i, 0.5f}, .data = 100 + i);
    }
    run(s, 19);
    MUST(sw_body_destroy(s->world, crates[0]));
    set_enabled(s, crates[1], false);
    SET_SHAPE(s, crates[2], filter.mask, 0);
    MUST(sw_body_teleport(s->world, crates[3], sw_v2(0, 50), 0));
    run(s, 20);
    for (size_t i = 0; i < SWI_LENGTH(crates); i++) {
        sw_event left = expect_event_in(s, SW_EVENT_COLLISION_EXIT, floor, crates[i], 20, 21);
        expect_count(s, "the exit's user data", (long)left.body_data_b, 100 + (long)i);
        expect_event_in(s, SW_EVENT_TRIGGER_EXIT, zone, crates[i], 20, 21);
    }
}

static void changes_that_keep_a_pair_touching_are_silent(scene *s)
{
    sw_body_id floor = add_floor(s);
    sw_body_id crate = CRATE(s, .at = {0, 0.5f});
    run(s, 10);
    SET_SHAPE(s, crate, geometry, sw_box(2, 1));
    run(s, 10);
    SET_BODY(s, crate, mass, 7);
    run(s, 10);
    SET_BODY(s, floor, type, SW_BODY_KINEMATIC);
    run(s, 10);
    MUST(sw_body_teleport(s->world, crate, sw_v2(0.5f, position(s, crate).y), 0));
    run(s, 10);
    expect_events(s, SW_EVENT_COLLISION_ENTER, floor, crate, 1);
    expect_events(s, SW_EVENT_COLLISION_EXIT, floor, crate, 0);
}

static void stay_events_come_only_when_asked_for(scene *s)
{
    sw_body_id floor = add_floor(s);
    sw_body_id quiet = CRATE(s, .at = {-2, 0.5f}, .flags = SW_BODY_NEVER_SLEEP);
    sw_body_id asking =
        CRATE(s, .at = {2, 0.5f}, .flags = SW_BODY_NEVER_SLEEP | SW_BODY_STAY_EVENTS);
    run(s, 30);
    int entered = only_event(s, SW_EVENT_COLLISION_ENTER, floor, asking).step;
    expect_events(s, SW_EVENT_COLLISION_STAY, floor, asking, 30 - entered);
    expect_events(s, SW_EVENT_COLLISION_STAY, floor, quiet, 0);
    SET_WORLD(s, flags, settings_of(s).flags | SW_WORLD_STAY_EVENTS);
    run(s, 10);
    expect_events(s, SW_EVENT_COLLISION_STAY, floor, quiet, 10);
}

static void contacts_bear_the_weight_of_the_whole_step(scene *s)
{
    sw_body_id floor = add_floor(s);
    sw_body_id lower = CRATE(s, .at = {0, 0.5f}, .mass = 3, .flags = SW_BODY_NEVER_SLEEP);
    CRATE(s, .at = {0, 1.5f}, .mass = 2, .flags = SW_BODY_NEVER_SLEEP);
    run(s, 90);
    sw_event contacts[4];
    uint32_t count;
    MUST(sw_body_list_contacts(s->world, lower, SW_BUFFER(contacts, 4), &count));
    expect_count(s, "contacts", count, 2);
    for (size_t i = 0; i < 2; i++) {
        bool below = contacts[i].body_a.bits == floor.bits;
        float weight = (below ? 5.0f : 2.0f) * GRAVITY * TICK;
        expect_near(s, "the impulse, m·g·dt", contacts[i].impulse, weight, 0.05f * weight);
        expect_vec(s, "the normal", contacts[i].normal, 0, below ? 1.0f : -1.0f, 0.01f);
        expect_vec(s, "the point", contacts[i].point, 0, below ? 0.0f : 1.0f, 2 * CONTACT);
        expect_near(s, "the depth", contacts[i].depth, 0, CONTACT);
    }
}

typedef struct witness {
    scene *scene;
    int calls;
    sw_event last;
    sw_body_id spawned;
} witness;

static void note(void *context, sw_world *world, const sw_event *event)
{
    (void)world;
    witness *self = context;
    self->calls++;
    self->last = *event;
}

static void body_listener_sees_the_contact_from_its_side(scene *s)
{
    sw_body_id floor = add_floor(s);
    sw_body_id crate = CRATE(s, .at = {0, 0.6f});
    witness under = {0};
    witness over = {0};
    MUST(sw_body_listen(s->world, floor, SW_EVENT_COLLISION_ENTER, note, &under, NULL));
    MUST(sw_body_listen(s->world, crate, SW_EVENT_COLLISION_ENTER, note, &over, NULL));
    run(s, 30);
    expect_count(s, "calls", under.calls + over.calls, 2);
    expect_vec(s, "the normal for the floor", under.last.normal, 0, -1, 0.01f);
    expect_vec(s, "the normal for the crate", over.last.normal, 0, 1, 0.01f);
}

static void replace_once(void *context, sw_world *world, const sw_event *event)
{
    witness *self = context;
    expect(self->scene, sw_world_step(world, TICK) == SW_ERR_STATE, "a nested step to be refused");
    MUST(sw_body_destroy(world, event->body_b));
    self->spawned = CRATE(self->scene, .at = {5, 0.6f});
}

static void listener_can_destroy_and_create_bodies(scene *s)
{
    sw_body_id floor = add_floor(s);
    sw_body_id vase = CRATE(s, .at = {0, 0.8f});
    witness self = {.scene = s};
    MUST(sw_body_listen(s->world, vase, SW_EVENT_COLLISION_ENTER, replace_once, &self, NULL));
    run(s, 90);
    int broke = only_event(s, SW_EVENT_COLLISION_ENTER, floor, vase).step;
    expect_event_in(s, SW_EVENT_COLLISION_EXIT, floor, vase, broke + 1, broke + 1);
    expect_at(s, self.spawned, 5, 0.5f, CONTACT);
}

static void destroy_both(void *context, sw_world *world, const sw_event *event)
{
    (void)context;
    const sw_body_id bodies[] = {event->body_a, event->body_b};
    for (size_t i = 0; i < SWI_LENGTH(bodies); i++) {
        if (sw_body_exists(world, bodies[i])) {
            MUST(sw_body_destroy(world, bodies[i]));
        }
    }
}

static void listener_can_destroy_what_later_events_name(scene *s)
{
    add_floor(s);
    for (int i = 0; i < 5; i++) {
        CRATE(s, .at = {2 * (float)i, 0.8f});
    }
    MUST(sw_world_listen(s->world, SW_EVENT_COLLISION_ENTER, destroy_both, NULL, NULL));
    run(s, 30);
    expect_events(s, SW_EVENT_COLLISION_ENTER, ANY, ANY, 5);
    expect_events(s, SW_EVENT_COLLISION_EXIT, ANY, ANY, 5);
}

static void impact_is_a_hit_while_the_pair_touches_elsewhere(scene *s)
{
    sw_body_id room = FLOOR(s, .friction = 0);
    add_shape(s, room, SPEC(.shape = moved(sw_box(1, 4), 4.03f, 2)));
    sw_body_id crate = CRATE(s, .at = {0, 0.5f}, .velocity = {6, 0});
    run(s, 60);
    sw_event hit = expect_event_in(s, SW_EVENT_HIT, room, crate, 30, 33);
    expect_vec(s, "the normal", hit.normal, -1, 0, 0.01f);
    expect_near(s, "the speed", hit.speed, 6, 0.1f);
    expect_events(s, SW_EVENT_COLLISION_ENTER, ANY, ANY, 1);
}

static const scene_case cases[] = {
    CASE(landing_is_described_in_full, 0),
    CASE(normal_points_from_a_to_b_whichever_came_first, 0),
    CASE(leaving_gives_an_exit, 0),
    CASE(bounce_gives_an_enter_and_an_exit, 0),
    CASE(near_miss_is_a_miss, 0),
    CASE(slow_approach_enters_at_five_millimetres, 0),
    CASE(pair_needs_a_dynamic_body, 0),
    CASE(hit_reports_approach_speed_above_the_threshold, 0),
    CASE(impact_is_a_hit_while_the_pair_touches_elsewhere, 0),
    CASE(events_are_per_pair_of_bodies_unless_asked, 0),
    CASE(destroying_disabling_and_refiltering_give_exits, 0),
    CASE(changes_that_keep_a_pair_touching_are_silent, 0),
    CASE(stay_events_come_only_when_asked_for, 0),
    CASE(contacts_bear_the_weight_of_the_whole_step, 0),
    CASE(body_listener_sees_the_contact_from_its_side, 0),
    CASE(listener_can_destroy_and_create_bodies, 0),
    CASE(listener_can_destroy_what_later_events_name, 0),
};

const topic event_topic = {"events", cases, SWI_LENGTH(cases)};
