// The core asks the game's pre-solve callback, and the provider hears of a veto in keep_contact().
#include "scene.h"

// `context` points to the approach speed above which glass gives way.
static bool holds_below(void *context, const sw_event *contact)
{
    return contact->speed <= *(const float *)context;
}

static sw_body_id add_pane(scene *s, uint32_t type, float y)
{
    return add_body(s, SPEC(.type = type, .at = {0, y}, .shape = sw_box(0.1f, 3),
                            .shape_flags = SW_SHAPE_PRE_SOLVE));
}

static void fast_body_passes_through_glass_and_a_slow_one_stops(scene *s)
{
    float breaking_speed = 8;
    start(s, 0);
    MUST(sw_world_set_pre_solve(s->world, holds_below, &breaking_speed));
    sw_body_id broken = add_pane(s, SW_BODY_STATIC, 0), whole = add_pane(s, SW_BODY_STATIC, 5);
    sw_body_id fast = CRATE(s, .at = {-3, 0}, .velocity = {60, 0});
    sw_body_id slow = CRATE(s, .at = {-1, 5}, .velocity = {3, 0});
    run(s, 30);
    expect_at(s, fast, 27, 0, 0.01f);
    expect_near(s, "the veto's speed", expect_event_in(s, SW_EVENT_VETO, broken, fast, 3, 3).speed,
                60, 0.01f);
    expect_events(s, SW_EVENT_COLLISION_ENTER, broken, fast, 0);
    expect_between(s, "the slow body's x", position(s, slow).x, -1, -0.55f + CONTACT);
    expect_events(s, SW_EVENT_VETO, whole, slow, 0);
}

static void vetoed_body_does_not_push_dynamic_glass(scene *s)
{
    float breaking_speed = 8;
    start(s, 0);
    MUST(sw_world_set_pre_solve(s->world, holds_below, &breaking_speed));
    sw_body_id pane = add_pane(s, SW_BODY_DYNAMIC, 0);
    sw_body_id crate = CRATE(s, .at = {-2, 0}, .velocity = {10, 0});
    run(s, 30);
    expect_at(s, crate, 3, 0, 0.01f);
    expect_at(s, pane, 0, 0, 0.001f);
    expect_events(s, SW_EVENT_VETO, pane, crate, 1);
}

static void veto_ends_a_resting_contact(scene *s)
{
    float breaking_speed = 8;
    start(s, GRAVITY);
    MUST(sw_world_set_pre_solve(s->world, holds_below, &breaking_speed));
    sw_body_id floor = FLOOR(s, .shape_flags = SW_SHAPE_PRE_SOLVE);
    sw_body_id crate = CRATE(s, .at = {0, 0.5f}, .flags = SW_BODY_NEVER_SLEEP);
    run(s, 30);
    expect_at(s, crate, 0, 0.5f, CONTACT);
    breaking_speed = -INFINITY;
    run(s, 60);
    expect_event_in(s, SW_EVENT_VETO, floor, crate, 31, 31);
    expect_event_in(s, SW_EVENT_COLLISION_EXIT, floor, crate, 31, 32);
    expect_at(s, crate, 0, 0.5f - GRAVITY / 2, FALL(1) + CONTACT);
}

static const scene_case cases[] = {
    CASE(fast_body_passes_through_glass_and_a_slow_one_stops, SW_CAP_ONE_WAY),
    CASE(vetoed_body_does_not_push_dynamic_glass, SW_CAP_ONE_WAY),
    CASE(veto_ends_a_resting_contact, SW_CAP_ONE_WAY),
};

const topic veto_topic = {"vetoes", cases, SWI_LENGTH(cases)};
