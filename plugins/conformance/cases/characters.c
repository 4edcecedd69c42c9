// The core moves characters. The provider carries them as kinematic bodies.
#include "scene.h"

#include <swivel/character.h>

// A character may stand a skin's width from its exact place, either way.
#define SKIN 0.011f

static sw_body_id add_character(scene *s, float x, float y, sw_character_def def)
{
    sw_body_id body = MOVER(s, .at = {x, y}, .shape = sw_box(0.6f, 1.6f));
    MUST(sw_character_set(s->world, body, &def));
    return body;
}

// Moves by the same displacement in each step.
static sw_character_state walk(scene *s, sw_body_id hero, float x, float y, int steps)
{
    sw_character_state last = {0};
    for (int i = 0; i < steps; i++) {
        MUST(sw_character_move(s->world, hero, sw_v2(x, y), &last, sizeof last));
        run(s, 1);
    }
    return last;
}

static void character_slides_along_floor_and_wall(scene *s)
{
    sw_body_id floor = add_floor(s);
    sw_body_id wall = WALL(s, .at = {3.5f, 5}, .shape = sw_box(1, 10));
    sw_body_id hero = add_character(s, 0, 0.8f, sw_character_def_default());
    expect(s, walk(s, hero, 0.05f, -0.05f, 40).flags & SW_CHARACTER_GROUNDED, "it to be grounded");
    expect_at(s, hero, 2, 0.8f, SKIN);
    expect(s, walk(s, hero, 0.05f, -0.05f, 40).flags & SW_CHARACTER_SIDES, "it to meet the wall");
    walk(s, hero, 0.05f, 0.05f, 40);
    expect_at(s, hero, 2.7f, 2.8f, SKIN);
    expect_events(s, SW_EVENT_COLLISION_ENTER, hero, wall, 1);
    expect_events(s, SW_EVENT_COLLISION_EXIT, hero, floor, 1);
}

static void character_climbs_steps_up_to_its_offset(scene *s)
{
    add_floor(s);
    WALL(s, .at = {4, 0.125f}, .shape = sw_box(6, 0.25f));
    WALL(s, .at = {5.5f, 0.425f}, .shape = sw_box(3, 0.35f));
    sw_character_def def = sw_character_def_default();
    def.step_offset = 0.3f;
    sw_body_id hero = add_character(s, 0, 0.8f, def);
    walk(s, hero, 0.05f, -0.02f, 120);
    expect_at(s, hero, 3.7f, 1.05f, SKIN);
}

static void character_rides_a_platform_without_lag(scene *s)
{
    sw_body_id platform = MOVER(s, .at = {0, -0.25f}, .shape = sw_box(4, 0.5f));
    sw_body_id hero = add_character(s, 0, 0.8f, sw_character_def_default());
    walk(s, hero, 0, -0.02f, 5);
    const sw_vec2 courses[] = {{3, 0}, {0, 3}, {-3, 0}, {0, -3}};
    for (size_t i = 0; i < 30 * SWI_LENGTH(courses); i++) {
        MUST(sw_body_set_velocity(s->world, platform, courses[i / 30]));
        walk(s, hero, 0, -0.02f, 1);
        expect_at(s, hero, position(s, platform).x, position(s, platform).y + 1.05f, 0.015f);
    }
}

static void crate_blocks_a_character_unless_it_pushes(scene *s)
{
    for (int pushes = 0; pushes < 2; pushes++) {
        start(s, GRAVITY);
        add_floor(s);
        sw_body_id crate = CRATE(s, .at = {2, 0.5f}, .mass = 1);
        sw_character_def def = sw_character_def_default();
        def.push_strength = pushes ? 100 : 0;
        sw_body_id hero = add_character(s, 0, 0.8f, def);
        walk(s, hero, 0.03f, -0.02f, 120);
        expect_between(s, "the crate's place", position(s, crate).x, pushes ? 3.5f : 1.98f,
                       pushes ? 4.8f : 2.02f);
    }
}

static void character_carries_what_rests_on_it(scene *s)
{
    add_floor(s);
    sw_body_id hero = add_character(s, 0, 0.8f, sw_character_def_default());
    sw_body_id hat = CRATE(s, .at = {0, 1.85f}, .shape = sw_box(0.4f, 0.4f), .friction = 2);
    walk(s, hero, 0, -0.02f, 30);
    walk(s, hero, 1 * TICK, -0.02f, 120);
    // Friction of 1 needs v²/2μg to bring it up to speed.
    expect_at(s, hat, 2 - 0.05f, 1.8f, 0.04f);
    expect_events(s, SW_EVENT_COLLISION_ENTER, hero, hat, 1);
}

static void top_down_character_fits_a_corridor_of_its_width(scene *s)
{
    start(s, 0);
    add_tiles(s, sw_v2(0, 0), "########\n........\n########");
    sw_body_id hero = MOVER(s, .at = {0.5f, 1.5f});
    sw_character_def def = sw_character_def_default();
    def.flags = SW_CHARACTER_TOP_DOWN;
    MUST(sw_character_set(s->world, hero, &def));
    walk(s, hero, 0.1f, 0.02f, 60);
    expect_at(s, hero, 6.5f, 1.5f, SKIN);
}

static void slope_limit_is_inclusive(scene *s)
{
    for (int degrees = 45; degrees <= 46; degrees++) {
        start(s, GRAVITY);
        add_floor(s);
        const sw_vec2 ramp[] = {{1, 0}, {9, 0}, {9, 8 * tanf((float)degrees * PI / 180)}};
        WALL(s, .shape = sw_polygon(ramp, 3));
        sw_character_def def = sw_character_def_default();
        def.slope_limit = PI / 4;
        sw_body_id hero = add_character(s, 0, 0.8f, def);
        SET_SHAPE(s, hero, geometry, sw_capsule(sw_v2(0, -0.5f), sw_v2(0, 0.5f), 0.3f));
        walk(s, hero, 0.05f, -0.01f, 120);
        expect_between(s, "the height", position(s, hero).y, degrees == 45 ? 2.3f : 0.79f,
                       degrees == 45 ? 7 : 0.85f);
    }
}

static void character_snaps_to_a_descent(scene *s)
{
    const sw_vec2 hill[] = {{-3, 0}, {-3, -10}, {11, -10}, {1, 0}};
    WALL(s, .shape = sw_polygon(hill, 4));
    sw_body_id hero = add_character(s, 0, 0.8f, sw_character_def_default());
    walk(s, hero, 0, -0.02f, 1);
    for (int i = 0; i < 100; i++) {
        expect(s, walk(s, hero, 0.05f, 0, 1).flags & SW_CHARACTER_GROUNDED, "it to stay grounded");
    }
    expect_near(s, "the height", position(s, hero).y, 0.8f - (position(s, hero).x - 1.3f), 0.02f);
}

static void character_lists_its_hits_and_knows_its_headroom(scene *s)
{
    add_floor(s);
    sw_body_id roof = WALL(s, .at = {0, 2.5f});
    sw_body_id hero = add_character(s, 0, 0.8f, sw_character_def_default());
    sw_geometry tall = moved(sw_box(0.6f, 2.4f), 0, 0.4f);
    bool fits;
    MUST(sw_character_fits(s->world, hero, &tall, &fits));
    expect(s, !fits, "no room under the roof");

    walk(s, hero, 0, 1, 1);
    sw_hit hit;
    uint32_t count;
    MUST(sw_character_list_hits(s->world, hero, SW_BUFFER(&hit, 1), &count));
    expect(s, count == 1 && hit.body.bits == roof.bits, "one hit, on the roof");
    walk(s, hero, 0.1f, -0.1f, 10);
    MUST(sw_character_fits(s->world, hero, &tall, &fits));
    expect(s, fits, "room beside the roof");
}

static void jump_is_nudged_past_a_ceiling_corner(scene *s)
{
    WALL(s, .at = {0.7f, 2.5f});
    sw_character_def def = sw_character_def_default();
    def.ceiling_nudge = 0.15f;
    sw_body_id hero = add_character(s, 0, 0.8f, def);
    walk(s, hero, 0, 0.07f, 30);
    expect_at(s, hero, -0.1f, 2.9f, SKIN);
}

static void platform_carries_a_top_down_character(scene *s)
{
    start(s, 0);
    sw_body_id raft = MOVER(s, .velocity = {2, 1}, .shape = sw_box(4, 4),
                            .shape_flags = SW_SHAPE_TRIGGER | SW_SHAPE_PLATFORM);
    sw_character_def def = sw_character_def_default();
    def.flags = SW_CHARACTER_TOP_DOWN;
    sw_body_id hero = add_character(s, 0, 0, def);
    expect(s, walk(s, hero, 0.01f, 0, 60).ground_body.bits == raft.bits, "it to stand on the raft");
    expect_at(s, hero, 2.6f, 1, SKIN);
}

static void conveyor_carries_a_character(scene *s)
{
    FLOOR(s, .surface_speed = -2);
    sw_body_id hero = add_character(s, 0, 0.8f, sw_character_def_default());
    walk(s, hero, 0, -0.02f, 60);
    expect_at(s, hero, 2, 0.8f, 0.04f);
}

static const scene_case cases[] = {
    CASE(character_slides_along_floor_and_wall, 0),
    CASE(character_climbs_steps_up_to_its_offset, 0),
    CASE(character_rides_a_platform_without_lag, 0),
    CASE(crate_blocks_a_character_unless_it_pushes, 0),
    CASE(character_carries_what_rests_on_it, 0),
    CASE(top_down_character_fits_a_corridor_of_its_width, 0),
    CASE(character_lists_its_hits_and_knows_its_headroom, 0),
    CASE(jump_is_nudged_past_a_ceiling_corner, 0),
    CASE(platform_carries_a_top_down_character, 0),
    CASE(slope_limit_is_inclusive, SW_CAP_CAPSULE | SW_CAP_POLYGON),
    CASE(character_snaps_to_a_descent, SW_CAP_POLYGON),
    CASE(conveyor_carries_a_character, SW_CAP_SURFACE_SPEED),
};

const topic character_topic = {"characters", cases, SWI_LENGTH(cases)};
