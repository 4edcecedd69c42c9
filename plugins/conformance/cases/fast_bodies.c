// Bodies that move or turn far in one step.
#include "scene.h"

#define CHIP sw_box(0.2f, 0.2f)

// Fires from many distances, so that the wall falls at every phase of a step.
static void fire_at_a_wall(scene *s, const char *what, sw_geometry wall, sw_geometry shot,
                           float spin)
{
    start(s, 0);
    WALL(s, .at = {20, 0}, .shape = wall);
    sw_body_id shots[12];
    for (size_t i = 0; i < SWI_LENGTH(shots); i++) {
        float lane = (float)i;
        shots[i] = CRATE(s, .at = {0.37f * lane, 4 * lane - 22}, .velocity = {60 + 25 * lane, 0},
                         .shape = shot, .spin = spin, .turns = spin != 0);
    }
    for (int step = 0; step < 30; step++) {
        run(s, 1);
        for (size_t i = 0; i < SWI_LENGTH(shots); i++) {
            expect_between(s, what, position(s, shots[i]).x, -100, 20);
        }
    }
}

static void fast_box_stops_at_the_face_of_a_thin_wall(scene *s)
{
    start(s, 0);
    sw_body_id wall = WALL(s, .at = {11, 0}, .shape = sw_box(0.1f, 10));
    sw_body_id chip = CRATE(s, .velocity = {200, 0}, .shape = CHIP);
    expect_between(s, "the furthest", run_tracking(s, chip, 30).max.x, 10.8f, 10.96f);
    expect_at(s, chip, 10.85f, 0, 0.03f);
    expect_near(s, "the hit's speed", expect_event_in(s, SW_EVENT_HIT, wall, chip, 4, 5).speed, 200,
                2);
}

// The core's guard alone would let it sink by more than a third of its width.
static void launched_box_does_not_sink_into_a_wall(scene *s)
{
    start(s, 0);
    WALL(s, .at = {2, 0}, .shape = sw_box(2, 40));
    for (int lane = 0; lane < 6; lane++) {
        sw_body_id crate = CRATE(s, .at = {-0.1f * (float)lane, 2 * (float)lane}, .mass = 1);
        MUST(sw_body_apply_force(s->world, crate, sw_v2(54 / TICK, 0), NULL));
        expect_between(s, "the furthest", run_tracking(s, crate, 8).max.x, 0.45f, 0.55f);
    }
}

static void no_speed_passes_a_thin_wall(scene *s)
{
    fire_at_a_wall(s, "a box's place", sw_box(0.01f, 200), CHIP, 0);
}

static void no_spinning_shape_passes_a_thin_wall(scene *s)
{
    const sw_geometry wall = sw_box(0.1f, 200);
    fire_at_a_wall(s, "a ball's place", wall, sw_circle(0.05f), 10);
    fire_at_a_wall(s, "a box's place", wall, sw_box(0.4f, 0.2f), 10);
    fire_at_a_wall(s, "a capsule's place", wall, sw_capsule(sw_v2(-0.2f, 0), sw_v2(0.2f, 0), 0.1f),
                   10);
    fire_at_a_wall(s, "a ball's place before a segment", sw_segment(sw_v2(0, -100), sw_v2(0, 100)),
                   sw_circle(0.1f), 0);
}

static void no_speed_passes_a_chain(scene *s)
{
    const sw_vec2 face[] = {{0, 100}, {0, 2}, {0, -2}, {0, -100}};
    fire_at_a_wall(s, "a box's place", sw_chain(face, SWI_LENGTH(face)), CHIP, 0);
}

static void oblique_shot_stops_at_a_short_wall(scene *s)
{
    start(s, 0);
    WALL(s, .shape = sw_box(0.1f, 2));
    // In one step it goes from below the wall's foot to above its top.
    sw_body_id chip =
        CRATE(s, .at = {-2, -2}, .velocity = {240, 240}, .shape = CHIP, .friction = 2);
    run(s, 1);
    expect_between(s, "its place before the wall", position(s, chip).x, -2, 0);
}

static void body_launched_within_a_step_stops_at_a_wall(scene *s)
{
    start(s, 0);
    WALL(s, .at = {1, 0}, .shape = sw_box(0.1f, 10));
    sw_body_id chip = CRATE(s, .shape = CHIP, .mass = 1);
    MUST(sw_body_apply_force(s->world, chip, sw_v2(200 / TICK, 0), NULL));
    expect_between(s, "the furthest", run_tracking(s, chip, 10).max.x, 0.8f, 1);
}

static void fast_body_bounces_at_full_speed(scene *s)
{
    start(s, 0);
    WALL(s, .at = {11, 0}, .shape = sw_box(0.1f, 10));
    sw_body_id chip = CRATE(s, .velocity = {100, 0}, .shape = CHIP, .restitution = 0.5f);
    run(s, 20);
    expect_velocity(s, chip, -50, 0, 1);
}

static void sweep_obeys_the_filter(scene *s)
{
    start(s, 0);
    WALL(s, .at = {11, 0}, .shape = sw_box(0.1f, 10), .layer = 3);
    sw_body_id ghost = CRATE(s, .velocity = {100, 0}, .shape = CHIP, .mask = ~SW_LAYER(3),
                             .flags = SW_BODY_BULLET);
    run(s, 12);
    expect_at(s, ghost, 20, 0, 0.01f);
}

static void fast_slide_is_not_slowed_by_its_floor(scene *s)
{
    FLOOR(s, .friction = 0);
    sw_body_id chip = CRATE(s, .at = {-30, 0.1f}, .shape = CHIP);
    run(s, 10);
    MUST(sw_body_set_velocity(s->world, chip, sw_v2(100, 0)));
    run(s, 30);
    expect_at(s, chip, 20, 0.1f, 0.05f);
}

static void bullet_strikes_a_thin_moving_plate(scene *s)
{
    start(s, 0);
    sw_body_id plate = CRATE(s, .at = {7.5f, 0}, .shape = sw_box(0.1f, 2), .mass = 9);
    sw_body_id bullet =
        CRATE(s, .velocity = {100, 0}, .shape = CHIP, .mass = 1, .flags = SW_BODY_BULLET);
    for (int i = 0; i < 20; i++) {
        run(s, 1);
        expect(s, position(s, bullet).x < position(s, plate).x, "the bullet behind the plate");
    }
    expect_velocity(s, plate, 10, 0, 0.3f);
    expect_event_in(s, SW_EVENT_COLLISION_ENTER, plate, bullet, 4, 7);
}

static void body_made_a_bullet_stops_at_a_kinematic_one(scene *s)
{
    start(s, 0);
    sw_body_id door = MOVER(s, .at = {12.5f, 0}, .velocity = {0, 1}, .shape = sw_box(0.1f, 6));
    sw_body_id bullet = CRATE(s, .velocity = {100, 0}, .shape = CHIP);
    run(s, 1);
    SET_BODY(s, bullet, flags, SW_BODY_FIXED_ROTATION | SW_BODY_BULLET);
    expect_between(s, "the furthest", run_tracking(s, bullet, 20).max.x, 12.3f, 12.5f);
    expect_events(s, SW_EVENT_COLLISION_ENTER, door, bullet, 1);
}

static void box_is_not_pressed_through_a_thin_floor(scene *s)
{
    WALL(s, .at = {0, -0.01f}, .shape = sw_box(80, 0.02f));
    sw_body_id crate = CRATE(s, .at = {0, 0.5f});
    MOVER(s, .at = {0, 3.1f}, .velocity = {0, -2}, .shape = sw_box(40, 4));
    expect_between(s, "the lowest", run_tracking(s, crate, 45).min.y, 0, 0.5f);
}

static void bullet_meets_an_oncoming_plate(scene *s)
{
    start(s, 0);
    sw_body_id plate = MOVER(s, .at = {5.3f, 0}, .velocity = {-30, 0}, .shape = sw_box(0.1f, 3));
    sw_body_id bullet = CRATE(s, .at = {-5, 0}, .velocity = {60, 0}, .shape = CHIP,
                              .restitution = 0.5f, .flags = SW_BODY_BULLET);
    run(s, 12);
    expect_velocity(s, bullet, -75, 0, 1);
    expect_near(s, "the hit's speed", expect_event_in(s, SW_EVENT_HIT, plate, bullet, 7, 8).speed,
                90, 1);
}

static void bullets_meet_each_other(scene *s)
{
    start(s, 0);
    sw_body_id left =
        CRATE(s, .at = {-5.4f, 0}, .velocity = {50, 0}, .shape = CHIP, .flags = SW_BODY_BULLET);
    sw_body_id right =
        CRATE(s, .at = {5.4f, 0}, .velocity = {-50, 0}, .shape = CHIP, .flags = SW_BODY_BULLET);
    run(s, 20);
    expect_at(s, left, -0.1f, 0, 0.03f);
    expect_at(s, right, 0.1f, 0, 0.03f);
}

// Both lie within one step's flight. A provider that bounced the bullet off the wall itself would
// hide the speed with which it met the plate.
static void bullet_strikes_a_plate_before_the_wall_behind(scene *s)
{
    start(s, 0);
    WALL(s, .at = {1.5f, 0}, .shape = sw_box(0.2f, 4));
    sw_body_id plate = CRATE(s, .at = {0.6f, 0}, .shape = sw_box(0.1f, 2), .mass = 99);
    CRATE(s, .velocity = {100, 0}, .shape = CHIP, .mass = 1, .flags = SW_BODY_BULLET);
    run(s, 3);
    expect_velocity(s, plate, 1, 0, 0.05f);
    expect_events(s, SW_EVENT_HIT, ANY, ANY, 1);
}

static void ball_spins_at_any_rate_but_a_box_does_not(scene *s)
{
    start(s, 0);
    sw_body_id ball = BALL(s, 0.2f, .turns = true, .spin = 300);
    sw_body_id box = CRATE(s, .at = {5, 0}, .turns = true, .spin = 300);
    run(s, 5);
    expect_near(s, "the ball's spin", state(s, ball).angular_velocity, 300, 0.5f);
    expect_near(s, "the box's spin", state(s, box).angular_velocity, PI / 4 / TICK, 0.5f);
}

static void small_ball_rolls_unbraked(scene *s)
{
    add_floor(s);
    sw_body_id ball = BALL(s, 0.1f, .at = {-20, 0.1f}, .velocity = {10, 0}, .turns = true);
    run(s, 120);
    expect_velocity(s, ball, 10 * 2.0f / 3, 0, 0.2f);
}

static const scene_case cases[] = {
    CASE(ball_spins_at_any_rate_but_a_box_does_not,
         SW_CAP_FAST_ROTATION | SW_CAP_ROTATION | SW_CAP_CIRCLE),
    CASE(small_ball_rolls_unbraked, SW_CAP_FAST_ROTATION | SW_CAP_ROTATION | SW_CAP_CIRCLE),
    CASE(box_is_not_pressed_through_a_thin_floor, 0),
    CASE(bullet_meets_an_oncoming_plate, 0),
    CASE(bullets_meet_each_other, 0),
    CASE(bullet_strikes_a_plate_before_the_wall_behind, 0),
    CASE(launched_box_does_not_sink_into_a_wall, SW_CAP_CONTINUOUS),
    CASE(fast_box_stops_at_the_face_of_a_thin_wall, SW_CAP_CONTINUOUS),
    CASE(no_speed_passes_a_thin_wall, SW_CAP_CONTINUOUS),
    CASE(no_spinning_shape_passes_a_thin_wall,
         SW_CAP_CONTINUOUS | SW_CAP_ROTATION | SW_CAP_CIRCLE | SW_CAP_CAPSULE),
    CASE(no_speed_passes_a_chain, SW_CAP_CONTINUOUS | SW_CAP_CHAIN),
    CASE(oblique_shot_stops_at_a_short_wall, SW_CAP_CONTINUOUS),
    CASE(body_launched_within_a_step_stops_at_a_wall, SW_CAP_CONTINUOUS),
    CASE(fast_body_bounces_at_full_speed, SW_CAP_CONTINUOUS),
    CASE(sweep_obeys_the_filter, SW_CAP_CONTINUOUS),
    CASE(fast_slide_is_not_slowed_by_its_floor, SW_CAP_CONTINUOUS),
    CASE(bullet_strikes_a_thin_moving_plate, SW_CAP_CONTINUOUS),
    CASE(body_made_a_bullet_stops_at_a_kinematic_one, SW_CAP_CONTINUOUS),
};

const topic fast_body_topic = {"fast-bodies", cases, SWI_LENGTH(cases)};
