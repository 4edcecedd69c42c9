// Putting bodies to sleep, and a sleep speed for each body.
#include "joining.h"

#define CONTROL (SW_CAP_SLEEP_CONTROL | SW_CAP_SLEEP)

enum {
    HEIGHT = 5
};

typedef struct stack {
    sw_body_id floor, crates[HEIGHT];
} stack;

// Its crates have never been awake, so no step has found their contacts.
static stack start_with_sleeping_stack(scene *s, float friction)
{
    start(s, GRAVITY);
    stack made = {.floor = add_floor(s)};
    for (int i = 0; i < HEIGHT; i++) {
        made.crates[i] = CRATE(s, .at = {0, 0.5f + (float)i}, .flags = SW_BODY_START_ASLEEP,
                               .friction = friction);
    }
    run(s, 10);
    return made;
}

static void expect_standing(scene *s, const stack *made, int steps)
{
    for (int step = 0; step < steps; step++) {
        run(s, 1);
        for (int i = 0; i < HEIGHT; i++) {
            expect_at(s, made->crates[i], 0, 0.5f + (float)i, CONTACT * (float)(i + 2));
        }
    }
}

static void body_put_to_sleep_hangs_in_the_air_until_it_is_woken(scene *s)
{
    sw_body_id crate = CRATE(s, .velocity = {3, 0});
    sw_body_id other = CRATE(s, .at = {-5, 0});
    run(s, 20);
    sw_vec2 at = position(s, crate);
    for (int again = 0; again < 2; again++) {
        MUST(sw_body_sleep(s->world, crate));
        run(s, 20);
        expect_awake(s, crate, false);
        expect_at(s, crate, at.x, at.y, 0);
    }
    expect_velocity(s, other, 0, -10, 0.02f);
    MUST(sw_body_wake(s->world, crate));
    run(s, 30);
    expect_velocity(s, crate, 0, -5, 0.02f);
}

static void stack_created_asleep_stays_so(scene *s)
{
    stack made = start_with_sleeping_stack(s, 0.5f);
    CRATE(s, .at = {3, 2});
    run(s, 120);
    for (int i = 0; i < HEIGHT; i++) {
        expect_awake(s, made.crates[i], false);
        expect_at(s, made.crates[i], 0, 0.5f + (float)i, 0);
    }
    expect_events(s, SW_EVENT_WAKE, ANY, ANY, 0);
}

static void stack_created_asleep_bears_what_lands_on_it(scene *s)
{
    stack made = start_with_sleeping_stack(s, 0.5f);
    sw_body_id dropped = CRATE(s, .at = {0, HEIGHT + 0.7f});
    expect_standing(s, &made, 240);
    expect_at(s, dropped, 0, HEIGHT + 0.5f, CONTACT * (HEIGHT + 1));
    expect(s, count_events(s, SW_EVENT_WAKE, made.crates[0], ANY) > 0, "the lowest crate woken");
    expect_awake(s, dropped, false);
    expect_count(s, "touching pairs", (long)count_open_pairs(s), HEIGHT + 1);
}

static void stack_created_asleep_stands_whichever_crate_is_woken(scene *s)
{
    for (int woken = 0; woken < HEIGHT; woken += 2) {
        stack made = start_with_sleeping_stack(s, 0.5f);
        MUST(sw_body_wake(s->world, made.crates[woken]));
        expect_standing(s, &made, 60);
    }
}

static void stack_created_asleep_drops_when_its_foot_is_knocked_out(scene *s)
{
    stack made = start_with_sleeping_stack(s, 0);
    CRATE(s, .at = {-2, 0.25f}, .shape = sw_box(0.5f, 0.5f), .mass = 1, .velocity = {12, 0},
          .friction = 0);
    run(s, 180);
    for (int i = 1; i < HEIGHT; i++) {
        expect_at(s, made.crates[i], 0, (float)i - 0.5f, CONTACT * (float)(i + 1));
    }
}

// The news may pass up the stack by one crate in each step.
static void stack_created_asleep_falls_when_its_floor_goes(scene *s)
{
    stack made = start_with_sleeping_stack(s, 0.5f);
    MUST(sw_body_destroy(s->world, made.floor));
    run(s, 60);
    for (int i = 0; i < HEIGHT; i++) {
        expect_between(s, "the speed of the fall", velocity(s, made.crates[i]).y, -10.02f,
                       -10 + GRAVITY * TICK * HEIGHT);
    }
}

static void blow_shares_its_momentum_with_a_body_created_asleep(scene *s)
{
    start(s, 0);
    sw_body_id sleeper = CRATE(s, .at = {2, 0}, .flags = SW_BODY_START_ASLEEP);
    sw_body_id striker = CRATE(s, .velocity = {3, 0});
    run(s, 40);
    expect_velocity(s, sleeper, 1.5f, 0, 0.04f);
    expect_event_in(s, SW_EVENT_WAKE, sleeper, ANY, 19, 22);
    expect_events(s, SW_EVENT_COLLISION_ENTER, sleeper, striker, 1);
}

static void group_put_to_sleep_keeps_its_contacts_and_wakes_as_one(scene *s)
{
    add_floor(s);
    sw_body_id lower = CRATE(s, .at = {0, 0.5f});
    sw_body_id upper = CRATE(s, .at = {0, 1.5f});
    run(s, 10);
    MUST(sw_body_sleep(s->world, upper));
    MUST(sw_body_sleep(s->world, lower));
    run(s, 5);
    expect_awake(s, lower, false);
    expect_awake(s, upper, false);
    MUST(sw_body_wake(s->world, upper));
    run(s, 5);
    expect_awake(s, lower, true);
    expect_at(s, upper, 0, 1.5f, 2 * CONTACT);
    expect_events(s, SW_EVENT_COLLISION_ENTER, ANY, ANY, 2);
    expect_events(s, SW_EVENT_COLLISION_EXIT, ANY, ANY, 0);
}

static void body_that_touches_an_awake_one_stays_awake(scene *s)
{
    add_floor(s);
    sw_body_id lower = CRATE(s, .at = {0, 0.5f});
    sw_body_id upper = CRATE(s, .at = {0, 1.5f}, .flags = SW_BODY_NEVER_SLEEP);
    run(s, 10);
    MUST(sw_body_sleep(s->world, lower));
    run(s, 1);
    expect_awake(s, lower, true);
    expect_awake(s, upper, true);
    run(s, 30);
    expect_at(s, upper, 0, 1.5f, 2 * CONTACT);
}

static void moving_platform_wakes_a_load_that_is_put_to_sleep(scene *s)
{
    MOVER(s, .at = {0, -0.5f}, .velocity = {0, 1}, .shape = sw_box(4, 1));
    sw_body_id crate = CRATE(s, .at = {0, 0.5f}, .flags = SW_BODY_START_ASLEEP);
    run(s, 30);
    MUST(sw_body_sleep(s->world, crate));
    run(s, 30);
    expect_at(s, crate, 0, 1.5f, 2 * CONTACT);
}

static void joined_bodies_sleep_only_together_and_wake_together(scene *s)
{
    sw_joint_def def = sw_joint_def_default(SW_JOINT_DISTANCE);
    def.body_a = CRATE(s, .at = {0, 0});
    def.body_b = CRATE(s, .at = {0, 3});
    join(s, def);
    MUST(sw_body_sleep(s->world, def.body_a));
    run(s, 30);
    expect_velocity(s, def.body_a, 0, -5, 0.02f);
    MUST(sw_body_sleep(s->world, def.body_a));
    MUST(sw_body_sleep(s->world, def.body_b));
    run(s, 30);
    expect_awake(s, def.body_a, false);
    expect_awake(s, def.body_b, false);
    MUST(sw_body_wake(s->world, def.body_b));
    run(s, 30);
    expect_velocity(s, def.body_a, 0, -5, 0.02f);
}

static void bodies_put_to_sleep_together_wake_apart(scene *s)
{
    sw_body_id left = CRATE(s, .at = {-2, 0}, .flags = SW_BODY_START_ASLEEP);
    sw_body_id right = CRATE(s, .at = {2, 0}, .flags = SW_BODY_START_ASLEEP);
    sw_body_id doomed = CRATE(s, .at = {6, 0}, .flags = SW_BODY_START_ASLEEP);
    run(s, 5);
    MUST(sw_body_wake(s->world, left));
    MUST(sw_body_destroy(s->world, doomed));
    run(s, 30);
    expect_velocity(s, left, 0, -5, 0.02f);
    expect_at(s, right, 2, 0, 0);
}

static void turning_sleep_off_wakes_a_body_created_asleep(scene *s)
{
    sw_body_id crate = CRATE(s, .flags = SW_BODY_START_ASLEEP);
    run(s, 5);
    SET_WORLD(s, flags, settings_of(s).flags & ~(uint32_t)SW_WORLD_SLEEP);
    run(s, 15);
    MUST(sw_body_sleep(s->world, crate));
    run(s, 15);
    expect_velocity(s, crate, 0, -5, 0.02f);
}

static void body_created_asleep_on_a_sleeper_leaves_it_asleep(scene *s)
{
    stack made = start_with_sleeping_stack(s, 0.5f);
    sw_body_id added = CRATE(s, .at = {0, HEIGHT + 0.5f}, .flags = SW_BODY_START_ASLEEP);
    run(s, 5);
    expect_awake(s, added, false);
    expect_events(s, SW_EVENT_WAKE, ANY, ANY, 0);
    MUST(sw_body_wake(s->world, added));
    expect_standing(s, &made, 60);
}

static void disturb_at_random(scene *s, sw_body_id *crate, uint32_t *seed)
{
    float choice = random_in(seed, 0, 1);
    sw_vec2 place = {0.5f * floorf(random_in(seed, -4, 4)), 0};
    place.y = 0.25f + 0.5f * floorf(random_in(seed, 0, 4));
    if (!crate->bits || choice < 0.1f) {
        if (crate->bits) {
            MUST(sw_body_destroy(s->world, *crate));
        }
        *crate = CRATE(s, .at = place, .shape = sw_box(0.5f, 0.5f), .flags = SW_BODY_START_ASLEEP,
                       .turns = s->capabilities & SW_CAP_ROTATION);
    } else if (choice < 0.15f) {
        MUST(sw_body_teleport(s->world, *crate, place, 0));
    } else if (choice < 0.2f) {
        MUST(sw_body_wake(s->world, *crate));
    } else {
        MUST(sw_body_sleep(s->world, *crate));
    }
}

static void bodies_put_to_sleep_at_random_keep_their_events_in_order(scene *s)
{
    uint32_t seed = 11;
    sw_body_id crates[10] = {{0}};
    add_floor(s);
    for (int step = 0; step < 300; step++) {
        for (size_t i = 0; i < SWI_LENGTH(crates); i++) {
            if (step == 0 || random_in(&seed, 0, 1) < 0.4f) {
                disturb_at_random(s, &crates[i], &seed);
            }
        }
        run(s, 1);
    }
    for (size_t i = 0; i < SWI_LENGTH(crates); i++) {
        MUST(sw_body_teleport(s->world, crates[i], sw_v2((float)i, 0.5f), 0));
        MUST(sw_body_set_velocity(s->world, crates[i], origin));
        MUST(sw_body_set_angular_velocity(s->world, crates[i], 0));
    }
    run(s, 120);
    for (size_t i = 0; i < SWI_LENGTH(crates); i++) {
        expect_at(s, crates[i], (float)i, 0.25f, CONTACT);
    }
    expect_count(s, "touching pairs", (long)count_open_pairs(s), SWI_LENGTH(crates));
}

static void each_body_rests_below_its_own_sleep_speed(scene *s)
{
    const struct {
        float speed, sleep_speed;
        bool sleeps;
    } drifters[] = {{0.9f, 1, true},
                    {1.1f, 1, false},
                    {0.9f, SW_AUTO, false},
                    {0.001f, 0.002f, true},
                    {0.003f, 0.002f, false}};
    start(s, 0);
    sw_body_id crates[SWI_LENGTH(drifters)];
    for (size_t i = 0; i < SWI_LENGTH(drifters); i++) {
        crates[i] = CRATE(s, .at = {0, 2 * (float)i}, .velocity = {drifters[i].speed, 0});
        SET_BODY(s, crates[i], sleep_speed, drifters[i].sleep_speed);
    }
    run(s, 120);
    for (size_t i = 0; i < SWI_LENGTH(drifters); i++) {
        if (drifters[i].sleeps) {
            expect_event_in(s, SW_EVENT_SLEEP, crates[i], ANY, 29, 40);
        }
        expect_velocity(s, crates[i], drifters[i].sleeps ? 0 : drifters[i].speed, 0, 1e-5f);
    }
}

// The ends of each plank are 2 m from its centre.
static void sleep_speed_is_that_of_the_fastest_point(scene *s)
{
    start(s, 0);
    sw_body_id slow = CRATE(s, .shape = sw_box(4, 0.1f), .spin = 0.4f, .turns = true);
    sw_body_id fast = CRATE(s, .at = {6, 0}, .shape = sw_box(4, 0.1f), .spin = 0.6f, .turns = true);
    SET_BODY(s, slow, sleep_speed, 1);
    SET_BODY(s, fast, sleep_speed, 1);
    run(s, 90);
    expect_awake(s, slow, false);
    expect_awake(s, fast, true);
}

static void sleep_speed_can_be_changed_and_a_group_needs_all_to_rest(scene *s)
{
    start(s, 0);
    sw_joint_def def = sw_joint_def_default(SW_JOINT_DISTANCE);
    def.body_a = CRATE(s, .velocity = {0.5f, 0});
    def.body_b = CRATE(s, .at = {0, 3}, .velocity = {0.5f, 0});
    join(s, def);
    SET_BODY(s, def.body_a, sleep_speed, 1);
    run(s, 90);
    expect_velocity(s, def.body_a, 0.5f, 0, 0.001f);
    SET_BODY(s, def.body_b, sleep_speed, 1);
    run(s, 60);
    expect_awake(s, def.body_a, false);
    SET_BODY(s, def.body_b, sleep_speed, SW_AUTO);
    MUST(sw_body_set_velocity(s->world, def.body_b, sw_v2(0, 1)));
    run(s, 90);
    expect_velocity(s, def.body_a, 0, 0.5f, 0.01f);
}

static const scene_case cases[] = {
    CASE(body_put_to_sleep_hangs_in_the_air_until_it_is_woken, CONTROL),
    CASE(stack_created_asleep_stays_so, CONTROL),
    CASE(stack_created_asleep_bears_what_lands_on_it, CONTROL),
    CASE(stack_created_asleep_stands_whichever_crate_is_woken, CONTROL),
    CASE(stack_created_asleep_drops_when_its_foot_is_knocked_out, CONTROL),
    CASE(stack_created_asleep_falls_when_its_floor_goes, CONTROL),
    CASE(blow_shares_its_momentum_with_a_body_created_asleep, CONTROL),
    CASE(group_put_to_sleep_keeps_its_contacts_and_wakes_as_one, CONTROL),
    CASE(body_that_touches_an_awake_one_stays_awake, CONTROL),
    CASE(moving_platform_wakes_a_load_that_is_put_to_sleep, CONTROL),
    CASE(joined_bodies_sleep_only_together_and_wake_together, CONTROL | SW_CAP_DISTANCE_JOINT),
    CASE(bodies_put_to_sleep_together_wake_apart, CONTROL),
    CASE(turning_sleep_off_wakes_a_body_created_asleep, CONTROL),
    CASE(body_created_asleep_on_a_sleeper_leaves_it_asleep, CONTROL),
    CASE(bodies_put_to_sleep_at_random_keep_their_events_in_order, CONTROL),
    CASE(each_body_rests_below_its_own_sleep_speed, CONTROL),
    CASE(sleep_speed_is_that_of_the_fastest_point, CONTROL | SW_CAP_ROTATION),
    CASE(sleep_speed_can_be_changed_and_a_group_needs_all_to_rest, CONTROL | SW_CAP_DISTANCE_JOINT),
};

const topic sleep_control_topic = {"sleep control", cases, SWI_LENGTH(cases)};
