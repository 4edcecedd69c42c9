// The provider asks keep_contact() in every step, and in its sweeps.
#include "scene.h"

// Its top is at y = 2.
static sw_body_id add_platform(scene *s)
{
    return WALL(s, .at = {0, 1.9f}, .shape = sw_box(8, 0.2f), .shape_flags = SW_SHAPE_ONE_WAY);
}

static void one_way_holds_only_a_full_jump(scene *s)
{
    add_floor(s);
    sw_body_id platform = add_platform(s);
    // Their feet peak at 1.86 m and 2.45 m.
    sw_body_id partial = CRATE(s, .at = {-2, 0.5f}, .velocity = {0, 6.1f});
    sw_body_id full = CRATE(s, .at = {2, 0.5f}, .velocity = {0, 7});
    expect_near(s, "the partial jump's peak", run_tracking(s, partial, 150).max.y, 2.3605f, 0.07f);
    expect_at(s, partial, -2, 0.5f, CONTACT);
    expect_at(s, full, 2, 2.5f, CONTACT);
    expect_events(s, SW_EVENT_COLLISION_ENTER, platform, partial, 0);
    expect_event_in(s, SW_EVENT_COLLISION_ENTER, platform, full, 55, 65);
}

static void one_way_never_blocks_from_the_side(scene *s)
{
    start(s, 0);
    add_platform(s);
    sw_body_id level = CRATE(s, .at = {-6, 1.9f}, .velocity = {4, 0});
    run(s, 120);
    expect_at(s, level, 2, 1.9f, 0.005f);
    expect_events(s, SW_EVENT_COLLISION_ENTER, ANY, ANY, 0);
}

static void one_way_catches_a_hard_landing(scene *s)
{
    sw_body_id crates[5];
    for (size_t i = 0; i < SWI_LENGTH(crates); i++) {
        crates[i] = CRATE(s, .at = {1.5f * (float)i - 3, 6 + 0.03f * (float)i});
    }
    add_platform(s);
    run(s, 150);
    for (size_t i = 0; i < SWI_LENGTH(crates); i++) {
        expect_at(s, crates[i], 1.5f * (float)i - 3, 2.5f, CONTACT);
    }
}

static void resting_body_drops_through_on_request(scene *s)
{
    add_floor(s);
    sw_body_id platform = add_platform(s);
    sw_body_id crate = CRATE(s, .at = {0, 2.5f});
    sw_body_id bystander = CRATE(s, .at = {2, 2.5f});
    run(s, 120);
    MUST(sw_body_drop_through(s->world, crate));
    run(s, 120);
    expect_event_in(s, SW_EVENT_COLLISION_EXIT, platform, crate, 121, 122);
    expect_at(s, crate, 0, 0.5f, CONTACT);
    expect_at(s, bystander, 2, 2.5f, CONTACT);
    MUST(sw_body_set_velocity(s->world, crate, sw_v2(0, 7)));
    run(s, 120);
    expect_at(s, crate, 0, 2.5f, CONTACT);
}

static void rising_one_way_lift_picks_up_what_is_above(scene *s)
{
    add_floor(s);
    sw_body_id crate = CRATE(s, .at = {0, 0.5f});
    MOVER(s, .at = {0, -0.6f}, .velocity = {0, 0.5f}, .shape = sw_box(4, 0.2f),
          .shape_flags = SW_SHAPE_ONE_WAY);
    run(s, 180);
    expect_at(s, crate, 0, 1.5f, 0.025f);
}

static void one_way_follows_up_when_y_is_down(scene *s)
{
    start_with(s, sw_settings_default(100));
    WALL(s, .at = {0, 10}, .shape = sw_box(800, 20), .shape_flags = SW_SHAPE_ONE_WAY);
    sw_body_id crate = CRATE(s, .at = {0, 100}, .velocity = {0, -700}, .shape = sw_box(50, 50));
    run(s, 150);
    expect_at(s, crate, 0, -25, 100 * CONTACT);
}

static void sweep_stops_from_above_and_passes_from_below(scene *s)
{
    start(s, 0);
    add_platform(s);
    const sw_geometry chip = sw_box(0.2f, 0.2f);
    sw_body_id falling = CRATE(s, .at = {-2, 11}, .velocity = {0, -100}, .shape = chip);
    sw_body_id rising = CRATE(s, .at = {2, -7}, .velocity = {0, 100}, .shape = chip);
    run(s, 30);
    expect_at(s, falling, -2, 2.1f, 0.03f);
    expect_at(s, rising, 2, 43, 0.01f);
}

// The core flags static shapes as one-way too, and vetoes the contacts with their hidden sides.
static void add_row_of_boxes(scene *s, int count)
{
    for (int i = 0; i < count; i++) {
        WALL(s, .at = {(float)i - 1, -0.5f});
    }
}

static void slide_over_boxes(scene *s, sw_geometry shape, float speed)
{
    start(s, GRAVITY);
    add_row_of_boxes(s, 40);
    sw_body_id puck = CRATE(s, .at = {0, 0.4f}, .shape = shape, .friction = 0);
    run(s, 10);
    MUST(sw_body_set_velocity(s->world, puck, sw_v2(speed, 0)));
    sw_aabb path = run_tracking(s, puck, 60);
    expect_between(s, "highest y", path.max.y, 0.4f - CONTACT, 0.4f + CONTACT);
    expect_near(s, "distance", position(s, puck).x, speed, 0.01f * speed);
}

static void box_slides_over_separate_boxes(scene *s)
{
    slide_over_boxes(s, sw_box(0.8f, 0.8f), 5);
    slide_over_boxes(s, sw_box(0.8f, 0.8f), 35);
}

static void ball_slides_over_separate_boxes(scene *s)
{
    slide_over_boxes(s, sw_circle(0.4f), 8);
    slide_over_boxes(s, sw_circle(0.4f), 35);
}

static void low_step_among_separate_boxes_stops_a_box(scene *s)
{
    add_row_of_boxes(s, 5);
    WALL(s, .at = {4, -0.48f});
    sw_body_id puck = CRATE(s, .at = {0, 0.5f}, .velocity = {4, 0}, .friction = 0);
    run(s, 60);
    expect_between(s, "x", position(s, puck).x, 2.8f, 3 + CONTACT);
}

static const scene_case cases[] = {
    CASE(one_way_holds_only_a_full_jump, SW_CAP_ONE_WAY),
    CASE(one_way_never_blocks_from_the_side, SW_CAP_ONE_WAY),
    CASE(one_way_catches_a_hard_landing, SW_CAP_ONE_WAY),
    CASE(resting_body_drops_through_on_request, SW_CAP_ONE_WAY),
    CASE(rising_one_way_lift_picks_up_what_is_above, SW_CAP_ONE_WAY),
    CASE(one_way_follows_up_when_y_is_down, SW_CAP_ONE_WAY),
    CASE(sweep_stops_from_above_and_passes_from_below, SW_CAP_ONE_WAY | SW_CAP_CONTINUOUS),
    CASE(box_slides_over_separate_boxes, SW_CAP_ONE_WAY),
    CASE(ball_slides_over_separate_boxes, SW_CAP_ONE_WAY | SW_CAP_CIRCLE),
    CASE(low_step_among_separate_boxes_stops_a_box, SW_CAP_ONE_WAY),
};

const topic one_way_topic = {"one-way", cases, SWI_LENGTH(cases)};
