// Falling asleep, and everything that wakes a sleeper.
#include "scene.h"

typedef struct bed {
    sw_body_id floor, lower, upper;
} bed;

// Two crates, asleep after step 150.
static bed start_asleep(scene *s)
{
    start(s, GRAVITY);
    bed made = {.floor = add_floor(s)};
    made.lower = CRATE(s, .at = {0, 0.5f});
    made.upper = CRATE(s, .at = {0, 1.5f});
    run(s, 150);
    expect_awake(s, made.lower, false);
    expect_awake(s, made.upper, false);
    return made;
}

static void resting_body_sleeps_once_and_that_is_no_exit(scene *s)
{
    add_floor(s);
    ZONE(s, .at = {0, 1}, .shape = sw_box(4, 4));
    sw_body_id crate = CRATE(s, .at = {0, 0.5f});
    run(s, 300);
    expect_event_in(s, SW_EVENT_SLEEP, crate, ANY, 29, 120);
    expect_events(s, SW_EVENT_WAKE, ANY, ANY, 0);
    expect_count(s, "touching pairs", (long)count_open_pairs(s), 2);
    expect_velocity(s, crate, 0, 0, 0);
    expect_count(s, "moved bodies", sw_world_moved_bodies(s->world).count, 0);
}

static void sleep_can_be_forbidden(scene *s)
{
    add_floor(s);
    sw_body_id watchman = CRATE(s, .at = {0, 0.5f}, .flags = SW_BODY_NEVER_SLEEP);
    sw_body_id crate = CRATE(s, .at = {3, 0.5f});
    run(s, 150);
    expect_awake(s, watchman, true);
    expect_awake(s, crate, false);
    SET_WORLD(s, flags, settings_of(s).flags & ~(uint32_t)SW_WORLD_SLEEP);
    run(s, 150);
    expect_awake(s, crate, true);
}

static void moving_body_does_not_sleep(scene *s)
{
    sw_body_id drifter = CRATE(s, .at = {0, 5}, .velocity = {0.1f, 0}, .gravity_scale = 0);
    MOVER(s, .at = {0, -0.5f}, .velocity = {0, -0.03f}, .shape = sw_box(4, 1));
    sw_body_id rider = CRATE(s, .at = {0, 0.5f});
    run(s, 300);
    expect_at(s, drifter, 0.5f, 5, 0.005f);
    expect_at(s, rider, 0, 0.35f, CONTACT);
}

static void losing_its_support_wakes_a_whole_stack(scene *s)
{
    for (int way = 0; way < 3; way++) {
        bed stack = start_asleep(s);
        if (way == 0) {
            MUST(sw_body_destroy(s->world, stack.floor));
        } else if (way == 1) {
            MUST(sw_body_teleport(s->world, stack.floor, sw_v2(0, -50), 0));
        } else {
            set_enabled(s, stack.floor, false);
        }
        run(s, 60);
        expect_event_in(s, SW_EVENT_WAKE, stack.upper, ANY, 151, 152);
        expect_event_in(s, SW_EVENT_COLLISION_EXIT, stack.floor, stack.lower, 151, 152);
        expect_at(s, stack.upper, 0, -3.5f, FALL(1) + 2 * CONTACT);
    }
}

// Each crate is disturbed a step later than the last, so one is just about to fall asleep.
static void body_on_the_brink_of_sleep_does_not_hang_in_the_air(scene *s)
{
    for (int way = 0; way < 3; way++) {
        start(s, GRAVITY);
        sw_body_id shelves[40];
        sw_body_id crates[SWI_LENGTH(shelves)];
        for (size_t i = 0; i < SWI_LENGTH(crates); i++) {
            shelves[i] = WALL(s, .at = {3 * (float)i, -0.5f});
            crates[i] = CRATE(s, .at = {3 * (float)i, 0.5f});
        }
        run(s, 20);
        for (size_t i = 0; i < SWI_LENGTH(crates); i++) {
            if (way == 0) {
                MUST(sw_body_teleport(s->world, crates[i], sw_v2(3 * (float)i, -5), 0));
            } else if (way == 1) {
                MUST(sw_body_teleport(s->world, shelves[i], sw_v2(3 * (float)i, 5), 0));
            } else {
                MUST(sw_body_destroy(s->world, shelves[i]));
            }
            run(s, 1);
        }
        run(s, 5);
        for (size_t i = 0; i < SWI_LENGTH(crates); i++) {
            expect_velocity(s, crates[i], 0, -GRAVITY * TICK * (float)(45 - i), 0.02f);
        }
        expect_count(s, "touching pairs", (long)count_open_pairs(s), 0);
    }
}

static void push_or_new_gravity_wakes_a_sleeper(scene *s)
{
    bed stack = start_asleep(s);
    MUST(sw_body_apply_force(s->world, stack.upper, sw_v2(0, 310), NULL));
    run(s, 1);
    expect_velocity(s, stack.upper, 0, 5, 0.2f);

    stack = start_asleep(s);
    SET_WORLD(s, gravity, sw_v2(0, GRAVITY));
    run(s, 30);
    expect_velocity(s, stack.upper, 0, 5, 0.2f);
}

static void blow_wakes_a_sleeper_and_shares_momentum(scene *s)
{
    start(s, 0);
    sw_body_id sleeper = CRATE(s, .at = {7, 0});
    CRATE(s, .velocity = {3, 0});
    run(s, 100);
    expect_awake(s, sleeper, false);
    run(s, 40);
    expect_velocity(s, sleeper, 1.5f, 0, 0.04f);
    expect_event_in(s, SW_EVENT_WAKE, sleeper, ANY, 115, 122);
}

static void kinematic_body_that_starts_to_move_wakes_its_load(scene *s)
{
    sw_body_id lift = MOVER(s, .at = {0, -0.5f}, .shape = sw_box(4, 1));
    sw_body_id crate = CRATE(s, .at = {0, 0.5f});
    run(s, 150);
    MUST(sw_body_set_velocity(s->world, lift, sw_v2(0, -1)));
    run(s, 60);
    expect_at(s, crate, 0, -0.5f, 0.025f);
}

static void waking_raises_no_collision_event(scene *s)
{
    bed stack = start_asleep(s);
    MUST(sw_body_wake(s->world, stack.upper));
    run(s, 20);
    expect_awake(s, stack.upper, true);
    run(s, 130);
    expect_events(s, SW_EVENT_SLEEP, stack.upper, ANY, 2);
    expect_events(s, SW_EVENT_COLLISION_ENTER, ANY, ANY, 2);
    expect_events(s, SW_EVENT_COLLISION_EXIT, ANY, ANY, 0);
}

static void sleeper_is_left_alone_by_what_happens_elsewhere(scene *s)
{
    bed stack = start_asleep(s);
    sw_vec2 slept_at = position(s, stack.upper);
    sw_body_id other = CRATE(s, .at = {10, 1});
    sw_body_id zone = ZONE(s, .at = {0, 2});
    run(s, 30);
    MUST(sw_body_destroy(s->world, other));
    run(s, 5);
    expect_event_in(s, SW_EVENT_TRIGGER_ENTER, zone, stack.upper, 151, 151);
    expect_events(s, SW_EVENT_WAKE, ANY, ANY, 0);
    expect_at(s, stack.upper, slept_at.x, slept_at.y, 0);
}

static void sleeper_keeps_its_contacts_and_raises_no_stays(scene *s)
{
    bed stack = start_asleep(s);
    SET_WORLD(s, flags, settings_of(s).flags | SW_WORLD_STAY_EVENTS);
    run(s, 5);
    expect_events(s, SW_EVENT_COLLISION_STAY, ANY, ANY, 0);
    sw_event contact;
    uint32_t count;
    MUST(sw_body_list_contacts(s->world, stack.upper, SW_BUFFER(&contact, 1), &count));
    expect_count(s, "contacts", count, 1);
    expect_vec(s, "the normal", contact.normal, 0, 1, 0.01f);
}

static void body_sleeps_on_a_planet(scene *s)
{
    start(s, 0);
    sw_gravity_source source = {{0, -10}, 10, GRAVITY};
    MUST(sw_world_set_gravity_sources(s->world, SW_SPAN(&source, 1)));
    add_floor(s);
    sw_body_id crate = CRATE(s, .at = {0, 0.6f});
    run(s, 180);
    expect_awake(s, crate, false);
    expect_at(s, crate, 0, 0.5f, CONTACT);
}

static void sleep_comes_after_the_time_that_was_set(scene *s)
{
    const int times[] = {6, 120};
    for (size_t i = 0; i < SWI_LENGTH(times); i++) {
        sw_settings settings = metric(0);
        settings.time_to_sleep = (float)times[i] * TICK;
        start_with(s, settings);
        sw_body_id crate = CRATE(s, .mass = 1);
        run(s, 150);
        expect_event_in(s, SW_EVENT_SLEEP, crate, ANY, times[i] - 1, times[i] + 10);
    }
}

// The core keeps it awake, by setting SW_BODY_NEVER_SLEEP once it is under way.
static void slowly_falling_body_stays_awake(scene *s)
{
    start(s, 0.01f);
    sw_body_id crate = CRATE(s, .at = {0, 0});
    run(s, 120);
    expect_events(s, SW_EVENT_SLEEP, crate, ANY, 0);
    expect_velocity(s, crate, 0, -0.02f, 0.001f);
}

static const scene_case cases[] = {
    CASE(slowly_falling_body_stays_awake, SW_CAP_SLEEP),
    CASE(resting_body_sleeps_once_and_that_is_no_exit, SW_CAP_SLEEP),
    CASE(sleep_can_be_forbidden, SW_CAP_SLEEP),
    CASE(moving_body_does_not_sleep, SW_CAP_SLEEP),
    CASE(losing_its_support_wakes_a_whole_stack, SW_CAP_SLEEP),
    CASE(body_on_the_brink_of_sleep_does_not_hang_in_the_air, SW_CAP_SLEEP),
    CASE(push_or_new_gravity_wakes_a_sleeper, SW_CAP_SLEEP),
    CASE(blow_wakes_a_sleeper_and_shares_momentum, SW_CAP_SLEEP),
    CASE(kinematic_body_that_starts_to_move_wakes_its_load, SW_CAP_SLEEP),
    CASE(waking_raises_no_collision_event, SW_CAP_SLEEP),
    CASE(sleeper_is_left_alone_by_what_happens_elsewhere, SW_CAP_SLEEP),
    CASE(sleeper_keeps_its_contacts_and_raises_no_stays, SW_CAP_SLEEP),
    CASE(body_sleeps_on_a_planet, SW_CAP_SLEEP),
    CASE(sleep_comes_after_the_time_that_was_set, SW_CAP_SLEEP | SW_CAP_TIME_TO_SLEEP),
};

const topic sleep_topic = {"sleep", cases, SWI_LENGTH(cases)};
