// The core computes these forces. A provider must hold them through the step, take a new gravity
// scale without waking the body, and let a body sleep while they act.
#include "scene.h"

#include <swivel/force.h>

static void add_zone(scene *s, sw_vec2 at, sw_zone_def def)
{
    sw_body_id body = ZONE(s, .at = at, .shape = sw_box(40, 20));
    MUST(sw_zone_set(s->world, body, &def));
}

// Its surface is at y = 0.
static void add_water(scene *s, float density, float drag)
{
    sw_zone_def def = sw_zone_def_default();
    def.density = density;
    def.drag = drag;
    add_zone(s, sw_v2(0, -10), def);
}

static void constant_force_acts_in_every_step(scene *s)
{
    sw_body_id crate = CRATE(s, .mass = 2);
    SET_BODY(s, crate, constant_force, sw_v2(6, 2 * GRAVITY));
    run(s, 60);
    expect_velocity(s, crate, 3, 0, 0.002f);
}

static void zone_replaces_gravity_only_while_a_body_is_in_it(scene *s)
{
    sw_zone_def def = sw_zone_def_default();
    def.flags = SW_ZONE_OWN_GRAVITY;
    def.gravity = sw_v2(2, 0);
    add_zone(s, sw_v2(0, 0), def);
    sw_body_id crate = CRATE(s, .at = {0, 0});
    run(s, 60);
    expect_velocity(s, crate, 2, 0, 0.002f);
    MUST(sw_body_teleport(s->world, crate, sw_v2(50, 0), 0));
    run(s, 60);
    expect_velocity(s, crate, 2, -GRAVITY, 0.002f);
}

static void stone_sinks_at_its_terminal_speed(scene *s)
{
    add_water(s, 0.5f, 5);
    sw_body_id stone = CRATE(s, .at = {0, -2});
    run(s, 120);
    expect_velocity(s, stone, 0, -GRAVITY / 2 / 5, 0.002f);
}

static void raft_rights_itself_and_floats_at_its_draught(scene *s)
{
    add_water(s, 4, 3);
    sw_body_id raft =
        CRATE(s, .at = {0, 1}, .shape = sw_box(3, 0.8f), .turns = true, .angle = 0.6f);
    run(s, 600);
    expect_near(s, "the raft's height", position(s, raft).y, 0.2f, 0.01f);
    expect_near(s, "the raft's angle", state(s, raft).angle, 0, 0.01f);
}

static void cork_comes_to_rest_and_sleeps(scene *s)
{
    add_water(s, 200, 3);
    sw_body_id cork = CRATE(s, .at = {0, 2});
    run(s, 400);
    expect_at(s, cork, 0, 0.495f, 0.003f);
    expect(s, !state(s, cork).awake, "the cork to be asleep");
}

static void explosion_wakes_and_throws_what_is_near(scene *s)
{
    start(s, 0);
    sw_body_id near = CRATE(s, .at = {2, 0}, .mass = 2), far = CRATE(s, .at = {-6, 0});
    run(s, 60);
    sw_explosion blast = sw_explosion_default(sw_v2(0, 0), 3, 8);
    MUST(sw_world_explode(s->world, &blast, (sw_buffer){0}, NULL));
    run(s, 30);
    expect_at(s, near, 4, 0, 0.002f);
    expect_at(s, far, -6, 0, 0);
}

static void preview_is_the_path_that_a_throw_takes(scene *s)
{
    sw_body_id floor = add_floor(s);
    sw_body_id crate = CRATE(s, .at = {0, 2}, .damping = 0.5f);
    sw_pose path[200];
    uint32_t count;
    sw_hit hit;
    MUST(sw_body_predict(s->world, crate, sw_v2(8, 6), TICK, SW_BUFFER(path, 200), &count, &hit,
                         sizeof hit));
    expect(s, hit.body.bits == floor.bits, "the preview to end on the floor");
    MUST(sw_body_set_velocity(s->world, crate, sw_v2(8, 6)));
    // A provider may begin to brake for the floor a step early.
    for (uint32_t i = 0; i + 2 < count; i++) {
        run(s, 1);
        expect_at(s, crate, path[i].position.x, path[i].position.y, 1e-4f);
    }
}

static const scene_case cases[] = {
    CASE(constant_force_acts_in_every_step, 0),
    CASE(zone_replaces_gravity_only_while_a_body_is_in_it, 0),
    CASE(stone_sinks_at_its_terminal_speed, 0),
    CASE(raft_rights_itself_and_floats_at_its_draught, SW_CAP_ROTATION),
    CASE(cork_comes_to_rest_and_sleeps, SW_CAP_SLEEP),
    CASE(explosion_wakes_and_throws_what_is_near, 0),
    CASE(preview_is_the_path_that_a_throw_takes, 0),
};

const topic force_topic = {"forces", cases, SWI_LENGTH(cases)};
