// No dynamic body crosses static geometry.
#include "continuous.h"

// ---- Random rooms ----

enum {
    THIN_BOXES,
    SEGMENTS,
    LOOP,
    TILES,
    PLANES,
    WALL_KINDS,
    BODIES = 6
};

// A closed square room, at any place, angle and scale.
typedef struct room {
    sw_world *world;
    uint32_t seed;
    float meter, half, angle;
    sw_pose frame;
    sw_body_id bodies[BODIES];
    sw_vec2 middles[BODIES][2]; ///< Of each body's shapes, in its frame.
} room;

static void build_walls(room *r, int kind)
{
    float h = r->half;
    sw_vec2 at = r->frame.position;
    if (kind == TILES) {
        sw_body_id map =
            add_map(r->world, sw_v2(h / 20, h / 20), .body.position = at, .body.angle = r->angle);
        fill_cells(r->world, map, (sw_cell){-21, -21}, 42, 42, 1);
        fill_cells(r->world, map, (sw_cell){-20, -20}, 40, 40, 0);
        return;
    }
    sw_body_id walls =
        add_body_with(r->world, SW_BODY_STATIC, at.x, at.y, NO_SHAPE, .body.angle = r->angle);
    const sw_vec2 corners[] = {{-h, h}, {h, h}, {h, -h}, {-h, -h}};
    if (kind == LOOP) {
        add_shape(r->world, walls, sw_loop(corners, 4));
        return;
    }
    float thickness = random_scale(&r->seed, 0.005f, 0.2f) * r->meter;
    for (int i = 0; i < 4; i++) {
        sw_vec2 a = corners[i], b = corners[(i + 1) % 4];
        sw_vec2 out = {(a.x + b.x) / (2 * h), (a.y + b.y) / (2 * h)};
        float middle = h + thickness / 2, length = 2 * (h + thickness);
        sw_geometry box = WITH(out.x ? sw_box(thickness, length) : sw_box(length, thickness),
                               .offset = sw_v2(out.x * middle, out.y * middle));
        sw_geometry plane = WITH(sw_plane(sw_v2(-out.x, -out.y)), .offset = a);
        add_shape(r->world, walls,
                  kind == SEGMENTS ? sw_segment(a, b)
                  : kind == PLANES ? plane
                                   : box);
    }
}

static sw_geometry random_shape(room *r, sw_vec2 triangle[3])
{
    float length = random_scale(&r->seed, 0.01f, 0.25f) * r->half;
    float thickness = fmaxf(length * random_scale(&r->seed, 0.01f, 1), 0.004f * r->meter);
    switch (random_below(&r->seed, 4)) {
    case 0:
        return sw_circle(length / 2);
    case 1:
        return sw_capsule(sw_v2(-length / 2, 0), sw_v2(length / 2, 0), thickness / 2);
    case 2:
        thickness = fmaxf(thickness, 0.012f * r->meter);
        triangle[0] = sw_v2(-length / 2, -thickness / 3);
        triangle[1] = sw_v2(length / 2, -thickness / 3);
        triangle[2] = sw_v2(0, 2 * thickness / 3);
        return sw_polygon(triangle, 3);
    default:
        return sw_box(length, thickness);
    }
}

static void add_bodies(room *r)
{
    for (int i = 0; i < BODIES; i++) {
        sw_vec2 at = from_frame(r->frame, polar(0.6f * r->half, 2 * PI * (float)i / BODIES));
        r->bodies[i] = add_body_with(r->world, SW_BODY_DYNAMIC, at.x, at.y, NO_SHAPE,
                                     .body.angle = random_in(&r->seed, -PI, PI),
                                     .body.flags = random_below(&r->seed, 4) ? 0 : SW_BODY_BULLET);
        r->middles[i][0] = r->middles[i][1] = sw_v2(0, 0);
        for (int k = 0, count = 1 + !random_below(&r->seed, 3); k < count; k++) {
            sw_vec2 triangle[3];
            sw_geometry geometry = random_shape(r, triangle);
            geometry.offset = r->middles[i][k] =
                polar((float)k * 0.1f * r->half, random_in(&r->seed, -PI, PI));
            add_shape(r->world, r->bodies[i], geometry,
                      .material.restitution = random_in(&r->seed, 0, 0.8f),
                      .material.friction = random_in(&r->seed, 0, 1),
                      .material.density = random_scale(&r->seed, 1, 100));
        }
    }
}

static room random_room(const char *provider, uint32_t seed)
{
    room r = {.seed = scramble(seed)};
    r.meter = seed % 2 ? 1 : 100;
    r.half = random_scale(&r.seed, 1, 20) * r.meter;
    r.angle = seed % 3 ? random_in(&r.seed, -PI, PI) : 0;
    r.frame =
        (sw_pose){polar(random_scale(&r.seed, 1, 1000) * r.meter, random_in(&r.seed, -PI, PI)),
                  sw_rot_from_angle(r.angle)};
    r.world = make_default_world(r.meter, .def.provider = provider);
    build_walls(&r, (int)(seed % WALL_KINDS));
    add_bodies(&r);
    return r;
}

static void step_and_expect_all_inside(const room *r, uint32_t seed, int tick)
{
    must(sw_world_step(r->world, TICK));
    for (int i = 0; i < BODIES; i++) {
        sw_pose pose = state_of(r->world, r->bodies[i]).pose;
        for (int k = 0; k < 2; k++) {
            sw_vec2 at = to_frame(r->frame, from_frame(pose, r->middles[i][k]));
            if (!(fmaxf(fabsf(at.x), fabsf(at.y)) <= r->half + 0.0005f * r->meter)) {
                ck_abort_msg("seed %u, step %d: body %d is at (%g, %g), in a room of %g", seed,
                             tick, i, at.x, at.y, r->half);
            }
        }
    }
}

START_TEST(nothing_thrown_or_spun_leaves_a_closed_room)
{
    for (uint32_t seed = 0; seed < seed_count(30); seed++) {
        room r = random_room(providers[_i], seed);
        for (int tick = 0; tick < 60; tick++) {
            for (int i = 0; tick % 10 == 0 && i < BODIES; i++) {
                float speed = random_scale(&r.seed, 3, 300) * r.meter;
                must(sw_body_set_velocity(r.world, r.bodies[i],
                                          polar(speed, random_in(&r.seed, -PI, PI))));
                must(sw_body_set_angular_velocity(r.world, r.bodies[i],
                                                  random_in(&r.seed, -45, 45)));
            }
            step_and_expect_all_inside(&r, seed, tick);
        }
        sw_world_destroy(r.world);
    }
}
END_TEST

// Rounded bodies, blades, and bodies whose centre of mass is far outside them.
static void vary_bodies(room *r)
{
    for (int i = 0; i < BODIES; i++) {
        sw_vec2 center = polar(random_scale(&r->seed, 0.01f, 0.5f) * r->half, (float)i);
        change_body(r->world, r->bodies[i], .flags |= i % 2 ? SW_BODY_FAST_ROTATION : 0,
                    .flags |= i % 3 ? SW_BODY_OWN_CENTER : 0, .center = center);
        if (random_below(&r->seed, 2)) {
            float size = random_scale(&r->seed, 0.02f, 0.1f) * r->half;
            change_shape(r->world, first_shape(r->world, r->bodies[i]),
                         .geometry = sw_rounded_box(size, size / 2,
                                                    size * random_scale(&r->seed, 0.05f, 1)));
        }
    }
}

START_TEST(no_blade_or_lopsided_body_leaves_a_closed_room)
{
    for (uint32_t seed = 0; seed < seed_count(20); seed++) {
        room r = random_room(providers[_i], seed);
        vary_bodies(&r);
        for (int tick = 0; tick < 60; tick++) {
            for (int i = 0; tick % 10 == 0 && i < BODIES; i++) {
                float speed = random_scale(&r.seed, 0.1f, 100) * r.meter;
                change_body(r.world, r.bodies[i],
                            .velocity = polar(speed, random_in(&r.seed, -PI, PI)),
                            .angular_velocity = random_in(&r.seed, -1, 1) * (i % 2 ? 500 : 20));
            }
            step_and_expect_all_inside(&r, seed, tick);
        }
        sw_world_destroy(r.world);
    }
}
END_TEST

// Its pose after a step is often clear of the floor that its tip went through on the way.
START_TEST(blade_strikes_a_floor_within_its_reach_and_no_other)
{
    const float spins[] = {120, -188.5f, 250, 377};
    for (int i = 0; i < 8; i++) {
        bool reaches = i % 2;
        sw_world *world = make_world(providers[_i], 0);
        add_floor(world, 20);
        sw_body_id blade = add_body_with(world, SW_BODY_DYNAMIC, 0, reaches ? 0.4f : 0.53f,
                                         sw_box(1, 0.1f), .body.flags = SW_BODY_FAST_ROTATION,
                                         .body.angular_velocity = spins[i / 2]);
        ck_assert_int_eq(run_ticks(world, 3, SW_EVENT_COLLISION_ENTER) > 0, reaches);
        sw_body_state end = state_of(world, blade);
        ck_assert(reaches ? end.velocity.y > 1 : end.pose.position.y == 0.53f);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(locked_body_stops_at_a_slope_without_leaving_its_line)
{
    for (int i = 0; i < 4; i++) {
        sw_world *world = make_world(providers[_i], -10);
        add_body_with(world, SW_BODY_STATIC, 0, 0, sw_box(20, 0.05f), .body.angle = 0.6f);
        sw_body_id body = add_body_with(
            world, SW_BODY_DYNAMIC, 0, 3, i / 2 ? sw_circle(0.1f) : sw_box(0.2f, 0.2f),
            .body.velocity.y = -100, .body.flags = SW_BODY_LOCK_X | (i % 2 ? SW_BODY_BULLET : 0));
        for (int tick = 0; tick < 30; tick++) {
            run_ticks(world, 1, 0);
            ck_assert_float_gt(position_of(world, body).y, 0);
            // The provider holds a lock as it does a joint.
            ck_assert_float_eq_tol(position_of(world, body).x, 0, 0.05f);
        }
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(floor_holds_after_a_shift_of_the_origin)
{
    sw_world *world = make_world(providers[_i], 0);
    add_body(world, SW_BODY_STATIC, 0, 0, sw_segment(sw_v2(-5, 0), sw_v2(5, 0)));
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 0, 1, sw_circle(0.1f));
    run_ticks(world, 5, 0);
    // The floor is now in the middle of what was free space.
    assert_ok(sw_world_shift_origin(world, sw_v2(0, -10)));
    change_body(world, ball, .velocity.y = -100);
    run_ticks(world, 5, 0);
    ck_assert_float_gt(position_of(world, ball).y, 10);
    sw_world_destroy(world);
}
END_TEST

// The press crosses the whole room and goes out through the far wall.
START_TEST(nothing_is_pressed_out_of_a_closed_room)
{
    for (uint32_t seed = 0; seed < seed_count(20); seed++) {
        room r = random_room(providers[_i], seed);
        float heading =
            r.angle + (seed % 4 ? PI / 2 * (float)(seed % 7) : random_in(&r.seed, -PI, PI));
        int ticks = (int)random_scale(&r.seed, 4, 200);
        sw_vec2 start = polar(-2 * r.half, heading);
        add_body_with(r.world, SW_BODY_KINEMATIC, r.frame.position.x + start.x,
                      r.frame.position.y + start.y, sw_box(2 * r.half, 4 * r.half),
                      .body.angle = heading,
                      .body.velocity = polar(2.5f * r.half / ((float)ticks * TICK), heading));
        for (int tick = 0; tick < ticks + 10; tick++) {
            step_and_expect_all_inside(&r, seed, tick);
        }
        sw_world_destroy(r.world);
    }
}
END_TEST

// Each move starts along the ring, and ends a little deeper in it. In half of the runs a paddle
// drives the body round, and into the corner between the ring and a baffle.
static void race_round_a_ring(const char *provider, uint32_t number)
{
    uint32_t seed = scramble(number);
    float meter = number % 2 ? 1 : 100, ring = random_scale(&seed, 0.3f, 3) * meter;
    float size = ring * random_scale(&seed, 0.01f, 0.05f);
    sw_world *world = make_default_world(meter, .def.provider = provider);
    add_body(world, SW_BODY_STATIC, 0, 0, sw_ring(ring));
    if (random_below(&seed, 2)) {
        add_body(world, SW_BODY_STATIC, 0.8f * ring, 0, sw_box(ring, ring / 50));
        add_body_with(world, SW_BODY_KINEMATIC, 0.3f * ring, 0, sw_box(3 * ring, ring / 5),
                      .body.angular_velocity = random_scale(&seed, 1, 30));
    }
    const sw_geometry shapes[] = {sw_circle(size), sw_box(2 * size, 2 * size),
                                  sw_capsule(sw_v2(-size, 0), sw_v2(size, 0), size / 3)};
    sw_body_id body = add_body_with(
        world, SW_BODY_DYNAMIC, 0, 2 * size - 0.98f * ring, shapes[number % 3],
        .body.velocity.x = ring * random_scale(&seed, 3, 100), .shape.material.friction = 0);
    for (int tick = 0; tick < 120; tick++) {
        must(sw_world_step(world, TICK));
        sw_vec2 at = position_of(world, body);
        if (!(hypotf(at.x, at.y) < ring)) {
            ck_abort_msg("seed %u, step %d: the body has left the ring", number, tick);
        }
    }
    sw_world_destroy(world);
}

START_TEST(nothing_creeps_out_of_a_ring)
{
    for (uint32_t seed = 0; seed < seed_count(100); seed++) {
        race_round_a_ring(providers[_i], seed);
    }
}
END_TEST

// ---- Single cases ----

// It comes down from y = 1 at 2 m/s, so it is level with the origin after 30 steps.
static void add_press(sw_world *world, float x)
{
    add_body_with(world, SW_BODY_KINEMATIC, x, 2, sw_box(6, 2), .body.velocity.y = -2);
}

START_TEST(peg_does_not_pass_through_the_ends_of_a_pressed_plank)
{
    sw_world *world = make_world(providers[_i], -10);
    add_body(world, SW_BODY_STATIC, -1.5f, -0.02f, sw_circle(0.02f));
    add_body(world, SW_BODY_STATIC, 1.5f, -0.02f, sw_circle(0.02f));
    sw_body_id plank = add_body(world, SW_BODY_DYNAMIC, 0, 0.1f, sw_box(4, 0.2f));
    add_press(world, 0);
    run_ticks(world, 45, 0);
    ck_assert_float_gt(position_of(world, plank).y, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(body_flung_by_a_kinematic_stops_at_tiles_that_are_not_built)
{
    for (int phase = 0; phase < 8; phase++) {
        sw_world *world = make_world(providers[_i], 0);
        sw_body_id map = add_map(world, sw_v2(0.05f, 0.05f));
        fill_cells(world, map, (sw_cell){60, -40}, 1, 80, 1);
        sw_body_id ball = add_body_with(world, SW_BODY_DYNAMIC, -0.1f * (float)phase, 0,
                                        sw_circle(0.25f), .shape.material.restitution = 1);
        sw_body_id bat = add_body_with(world, SW_BODY_KINEMATIC, -0.75f - 0.1f * (float)phase, 0,
                                       sw_box(1, 1), .body.velocity.x = 300);
        run_ticks(world, 1, 0);
        must(sw_body_destroy(world, bat));
        ck_assert_float_gt(position_of(world, ball).x, 2);
        int hits = 0;
        for (int tick = 0; tick < 4; tick++) {
            ck_assert_float_lt(position_of(world, ball).x, 3);
            hits += run_ticks(world, 1, SW_EVENT_HIT);
        }
        ck_assert_int_le(hits, 1);
        ck_assert_float_lt(state_of(world, ball).velocity.x, -100);
        sw_world_destroy(world);
    }
}
END_TEST

// Each way of putting a floor under a ball that has hung in empty space for a while.
static void put_floor(sw_world *world, int way, sw_body_id spare, sw_body_id map)
{
    if (way == 0) {
        add_body(world, SW_BODY_STATIC, 0, -0.005f, sw_box(40, 0.01f));
    } else if (way == 1) {
        must(sw_body_teleport(world, spare, sw_v2(0, -0.005f), 0));
    } else if (way == 2) {
        change_body(world, spare, .flags = 0);
    } else if (way == 3) {
        change_body(world, spare, .type = SW_BODY_STATIC);
    } else if (way == 4) {
        change_shape(world, first_shape(world, spare), .flags = 0);
    } else {
        fill_cells(world, map, (sw_cell){-20, -1}, 40, 1, 1);
    }
}

START_TEST(floor_that_appears_later_holds_against_a_press)
{
    for (int way = 0; way < 6; way++) {
        sw_world *world = make_world(providers[_i], 0);
        sw_body_id map = add_map(world, sw_v2(1, 0.01f));
        bool waits_here = way >= 2 && way <= 4;
        sw_body_id spare = add_body_with(world, way == 3 ? SW_BODY_KINEMATIC : SW_BODY_STATIC, 0,
                                         waits_here ? -0.005f : -50, sw_box(40, 0.01f),
                                         .body.flags = way == 2 ? SW_BODY_DISABLED : 0,
                                         .shape.flags = way == 4 ? SW_SHAPE_TRIGGER : 0);
        sw_body_id ball = add_body_with(world, SW_BODY_DYNAMIC, 0, 0.3f, sw_circle(0.3f),
                                        .body.flags = SW_BODY_NEVER_SLEEP);
        run_ticks(world, 3, 0);
        put_floor(world, way, spare, map);
        add_press(world, 0);
        for (int tick = 0; tick < 60; tick++) {
            run_ticks(world, 1, 0);
            ck_assert_msg(position_of(world, ball).y > 0, "way %d, step %d", way, tick);
        }
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(body_that_starts_in_a_wall_comes_out)
{
    for (int depth = 0; depth < 6; depth++) {
        sw_world *world = make_world(providers[_i], -10);
        add_floor(world, 20);
        sw_body_id crate =
            add_body(world, SW_BODY_DYNAMIC, 0, 0.2f - 0.1f * (float)depth, sw_box(0.5f, 0.5f));
        run_ticks(world, 120, 0);
        ck_assert_float_eq_tol(position_of(world, crate).y, 0.25f, 0.015f);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(what_the_rules_let_through_still_passes)
{
    const sw_vec2 facing_up[] = {{-5, 0}, {5, 0}}, facing_down[] = {{5, 0}, {-5, 0}};
    for (uint32_t flags = 0; flags <= SW_BODY_BULLET; flags += SW_BODY_BULLET) {
        sw_world *world = make_world(providers[_i], 0);
        add_body_with(world, SW_BODY_STATIC, 0, 1, sw_box(10, 0.1f), .shape.filter.mask = 0);
        add_body_with(world, SW_BODY_STATIC, 0, 2, sw_box(10, 1), .shape.flags = SW_SHAPE_TRIGGER);
        add_body_with(world, SW_BODY_STATIC, 0, 3, sw_box(10, 0.5f),
                      .shape.flags = SW_SHAPE_ONE_WAY, .shape.one_way_up = sw_v2(0, 1));
        add_body(world, SW_BODY_STATIC, 0, 4, sw_chain(facing_down, 2));
        add_body(world, SW_BODY_STATIC, 0, 6, sw_chain(facing_up, 2));
        sw_body_id ball = add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.1f),
                                        .body.velocity.y = 40, .body.flags = flags);
        run_ticks(world, 20, 0);
        ck_assert_float_eq_tol(position_of(world, ball).y, 5.9f, 0.02f);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(one_way_platform_holds_what_is_pressed_onto_it)
{
    sw_world *world = make_world(providers[_i], -10);
    add_body_with(world, SW_BODY_STATIC, 0, -0.01f, sw_box(40, 0.02f),
                  .shape.flags = SW_SHAPE_ONE_WAY);
    sw_body_id crate = add_body(world, SW_BODY_DYNAMIC, 0, 0.25f, sw_box(0.5f, 0.5f));
    add_press(world, 0);
    run_ticks(world, 45, 0);
    ck_assert_float_gt(position_of(world, crate).y, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(moved_list_has_the_corrected_pose)
{
    sw_world *world = make_world(providers[_i], -10);
    add_body(world, SW_BODY_STATIC, 0, -0.005f, sw_box(40, 0.01f));
    add_body(world, SW_BODY_DYNAMIC, 0, 0.25f, sw_box(0.5f, 0.5f));
    add_press(world, 0);
    for (int tick = 0; tick < 45; tick++) {
        run_ticks(world, 1, 0);
        sw_span moved = sw_world_moved_bodies(world);
        for (uint32_t i = 0; i < moved.count; i++) {
            const sw_moved_body *move = SW_AT(sw_moved_body, moved, i);
            ck_assert_float_eq(move->pose.position.y, position_of(world, move->body).y);
        }
    }
    sw_world_destroy(world);
}
END_TEST

void add_static_tests(Suite *suite)
{
    TCase *rooms = add_case(suite, "rooms");
    add_provider_test(rooms, nothing_thrown_or_spun_leaves_a_closed_room);
    add_provider_test(rooms, no_blade_or_lopsided_body_leaves_a_closed_room);
    add_provider_test(rooms, nothing_is_pressed_out_of_a_closed_room);
    add_provider_test(rooms, nothing_creeps_out_of_a_ring);
    TCase *statics = add_case(suite, "statics");
    add_provider_test(statics, peg_does_not_pass_through_the_ends_of_a_pressed_plank);
    add_provider_test(statics, body_flung_by_a_kinematic_stops_at_tiles_that_are_not_built);
    add_provider_test(statics, floor_that_appears_later_holds_against_a_press);
    add_provider_test(statics, body_that_starts_in_a_wall_comes_out);
    add_provider_test(statics, what_the_rules_let_through_still_passes);
    add_provider_test(statics, one_way_platform_holds_what_is_pressed_onto_it);
    add_provider_test(statics, blade_strikes_a_floor_within_its_reach_and_no_other);
    add_provider_test(statics, locked_body_stops_at_a_slope_without_leaving_its_line);
    add_provider_test(statics, floor_holds_after_a_shift_of_the_origin);
    add_provider_test(statics, moved_list_has_the_corrected_pose);
}
