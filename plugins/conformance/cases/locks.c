// Joints to the world itself, which the core makes for a body with a locked axis.
#include "scene.h"

#define LOCKS (SW_CAP_WORLD_JOINT | SW_CAP_REVOLUTE_JOINT | SW_CAP_WHEEL_JOINT)
#define LOCK_BOTH (SW_BODY_LOCK_X | SW_BODY_LOCK_Y)

static void locked_body_falls_only_along_its_free_axis(scene *s)
{
    sw_settings settings = metric(0);
    settings.gravity = sw_v2(6, -8);
    start_with(s, settings);
    sw_body_id lift = CRATE(s, .at = {-20, 3}, .flags = SW_BODY_LOCK_X, .mass = 500);
    sw_body_id cart = CRATE(s, .at = {20, 3}, .flags = SW_BODY_LOCK_Y, .mass = 0.01f);
    sw_body_id peg = CRATE(s, .at = {0, 3}, .flags = LOCK_BOTH);
    run(s, 60);
    expect_velocity(s, lift, 0, -8, 0.02f);
    expect_velocity(s, cart, 6, 0, 0.02f);
    expect_near(s, "the locked X", position(s, lift).x, -20, 0.005f);
    expect_near(s, "the locked Y", position(s, cart).y, 3, 0.005f);
    expect_at(s, peg, 0, 3, 0.005f);
}

static void lock_has_no_end_and_holds_far_from_the_origin(scene *s)
{
    sw_body_id cart = CRATE(s, .at = {-900, 700}, .velocity = {100, 0}, .flags = SW_BODY_LOCK_Y);
    sw_aabb range = run_tracking(s, cart, 600);
    expect_near(s, "the lowest point", range.min.y, 700, 0.005f);
    expect_near(s, "the highest point", range.max.y, 700, 0.005f);
    expect_velocity(s, cart, 100, 0, 0.02f);
}

static void lock_holds_the_centre_of_mass_and_lets_the_body_turn(scene *s)
{
    const uint32_t locks[] = {SW_BODY_LOCK_Y, LOCK_BOTH};
    for (size_t i = 0; i < SWI_LENGTH(locks); i++) {
        start(s, GRAVITY);
        // Its centre is at (2, 4), and its origin circles that.
        sw_body_id vane = CRATE(s, .at = {2, 3}, .angle = PI / 2, .spin = PI / 2, .turns = true,
                                .shape = moved(sw_box(1, 1), 1, 0), .flags = locks[i]);
        run(s, 60);
        expect_at(s, vane, 3, 4, 0.01f);
        expect_near(s, "the spin", state(s, vane).angular_velocity, PI / 2, 0.01f);
    }
}

static void blow_off_centre_turns_a_pinned_body(scene *s)
{
    // A unit box of 6 kg has an inertia of 1.
    sw_body_id mill = CRATE(s, .at = {4, 4}, .mass = 6, .turns = true, .flags = LOCK_BOTH);
    MUST(sw_body_apply_impulse(s->world, mill, sw_v2(0, 4), &(sw_vec2){4.5f, 4}));
    run(s, 30);
    expect_near(s, "the spin, r·J/I", state(s, mill).angular_velocity, 2, 0.02f);
    expect_at(s, mill, 4, 4, 0.005f);
}

static void locked_body_bears_a_load_and_carries_it_along(scene *s)
{
    sw_body_id raft =
        CRATE(s, .shape = sw_box(8, 1), .mass = 1, .velocity = {4, 0}, .flags = SW_BODY_LOCK_Y);
    sw_body_id load = CRATE(s, .at = {0, 1}, .mass = 3);
    run(s, 90);
    expect_near(s, "the locked Y", position(s, raft).y, 0, 0.01f);
    expect_near(s, "the load's height", position(s, load).y, 1, 0.01f + CONTACT);
    expect_velocity(s, raft, 1, 0, 0.03f);
    expect_velocity(s, load, 1, 0, 0.03f);
}

static void lock_holds_a_slippery_ball_on_a_slope(scene *s)
{
    WALL(s, .angle = PI / 6, .shape = sw_box(20, 1), .friction = 0);
    sw_body_id ball = BALL(s, 0.3f, .at = {0, 1.2f}, .flags = SW_BODY_LOCK_X, .turns = true);
    sw_aabb range = run_tracking(s, ball, 180);
    expect_near(s, "how far it strayed", fmaxf(-range.min.x, range.max.x), 0, 0.01f);
    expect_at(s, ball, 0, 0.8f / cosf(PI / 6), 2 * CONTACT);
}

static void lock_follows_a_teleport_and_can_be_changed(scene *s)
{
    sw_body_id crate = CRATE(s, .flags = SW_BODY_LOCK_Y);
    run(s, 10);
    MUST(sw_body_teleport(s->world, crate, sw_v2(3, 7), 0));
    run(s, 10);
    expect_at(s, crate, 3, 7, 0.005f);
    SET_BODY(s, crate, flags, SW_BODY_FIXED_ROTATION | SW_BODY_LOCK_X);
    run(s, 30);
    expect_velocity(s, crate, 0, -5, 0.05f);
    sw_vec2 caught_at = position(s, crate);
    SET_BODY(s, crate, flags, SW_BODY_FIXED_ROTATION | LOCK_BOTH);
    run(s, 30);
    expect_at(s, crate, 3, caught_at.y, 0.01f);
    MUST(sw_body_destroy(s->world, crate));
    run(s, 1);
}

static void world_does_not_join_its_bodies_in_sleep(scene *s)
{
    sw_body_id still = CRATE(s, .at = {0, 5}, .flags = SW_BODY_LOCK_Y);
    sw_body_id cart = CRATE(s, .velocity = {1, 0}, .flags = SW_BODY_LOCK_Y);
    run(s, 120);
    expect_awake(s, still, false);
    MUST(sw_body_destroy(s->world, cart));
    CRATE(s, .velocity = {1, 0}, .flags = SW_BODY_LOCK_Y);
    run(s, 10);
    expect_events(s, SW_EVENT_WAKE, still, ANY, 0);
    MUST(sw_body_set_velocity(s->world, still, sw_v2(2, 0)));
    run(s, 30);
    expect_at(s, still, 1, 5, 0.01f);
}

static const scene_case cases[] = {
    CASE(locked_body_falls_only_along_its_free_axis, LOCKS),
    CASE(lock_has_no_end_and_holds_far_from_the_origin, LOCKS),
    CASE(lock_holds_the_centre_of_mass_and_lets_the_body_turn, LOCKS | SW_CAP_ROTATION),
    CASE(blow_off_centre_turns_a_pinned_body, LOCKS | SW_CAP_ROTATION),
    CASE(locked_body_bears_a_load_and_carries_it_along, LOCKS),
    CASE(lock_holds_a_slippery_ball_on_a_slope, LOCKS | SW_CAP_ROTATION | SW_CAP_CIRCLE),
    CASE(lock_follows_a_teleport_and_can_be_changed, LOCKS),
    CASE(world_does_not_join_its_bodies_in_sleep, LOCKS | SW_CAP_SLEEP),
};

const topic lock_topic = {"locks", cases, SWI_LENGTH(cases)};
