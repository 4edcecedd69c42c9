// Buoyancy and drag, against Archimedes and the exponential.
#include "forces.h"

static sw_body_id add_raft(sw_world *world, float x, float y)
{
    return add_body(world, SW_BODY_DYNAMIC, x, y, sw_box(3, 0.8f));
}

// In water of density 4, a quarter of its height is under.
static void assert_afloat(const sw_world *world, sw_body_id raft, float level)
{
    sw_body_state state = state_of(world, raft);
    ck_assert_float_eq_tol(state.pose.position.y, level + 0.2f, 0.01f);
    ck_assert_float_eq_tol(sinf(state.angle), 0, 0.01f);
    ck_assert(!state.awake);
}

START_TEST(raft_rights_itself_and_sleeps_in_water_of_any_geometry)
{
    const sw_vec2 notched[] = {{-9, 0}, {-9, -6}, {-1, -6}, {0, -1}, {1, -6}, {9, -6}, {9, 0}};
    const sw_geometry waters[] = {
        sw_plane(sw_v2(0, 1)),
        WITH(sw_box(20, 6), .offset.y = -3),
        sw_polygon(notched, 7),
        sw_capsule(sw_v2(-9, -3), sw_v2(9, -3), 3),
        WITH(sw_rounded_box(20, 4, 1), .offset.y = -3),
        WITH(sw_circle(900), .offset.y = -900),
        WITH(sw_ring(900), .offset.y = 900),
    };
    for (size_t i = 0; i < sizeof waters / sizeof *waters; i++) {
        sw_world *world = make_world(providers[_i], -10);
        add_zone(world, 0, 0, waters[i], .density = 4, .drag = 3);
        sw_body_id raft = add_raft(world, 0, 2);
        must(sw_body_teleport(world, raft, sw_v2(0, 2), 1));
        run_ticks(world, 600, 0);
        assert_afloat(world, raft, 0);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(tiles_hold_water_and_draining_wakes_only_what_floats_there)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id map = add_map(world, sw_v2(0.5f, 0.5f), );
    uint16_t water = add_tile_kind(world, map, .flags = SW_SHAPE_TRIGGER);
    fill_cells(world, map, (sw_cell){-20, -8}, 80, 8, water);
    make_zone(world, map, .density = 4, .drag = 3);
    sw_body_id near = add_raft(world, 0, 1), far = add_raft(world, 20, 1);
    run_ticks(world, 600, 0);
    assert_afloat(world, near, 0);
    fill_cells(world, map, (sw_cell){-20, -1}, 40, 1, 0);
    ck_assert_int_eq(run_ticks(world, 600, SW_EVENT_WAKE), 1);
    assert_afloat(world, near, -0.5f);
    assert_afloat(world, far, 0);
    sw_world_destroy(world);
}
END_TEST

// Whatever the densities, drag, step and scale, it never rises past where it fell from, and sleeps
// at the surface.
START_TEST(light_bodies_come_to_rest_and_gain_no_energy)
{
    uint32_t seed = 7;
    for (int round = 0; round < 48; round++) {
        float meter = round % 2 ? 100 : 1, size = meter * random_in(&seed, 0.1f, 2);
        float dt = 1 / (const float[]){60, 30, 120, 15}[round / 2 % 4];
        float ratio = powf(10, random_in(&seed, 0.2f, 5)),
              drag = powf(10, random_in(&seed, 0, 1.3f));
        const sw_geometry shapes[] = {
            sw_circle(size / 2), sw_box(size, size / 5),
            sw_capsule(sw_v2(-size / 3, 0), sw_v2(size / 3, 0), size / 6)};
        sw_world *world = make_default_world(meter, .def.provider = providers[_i]);
        add_zone(world, 0, 0, sw_plane(sw_v2(0, -1)), .density = ratio, .drag = drag);
        sw_body_id body = add_body_with(world, SW_BODY_DYNAMIC, 0, -3 * meter, shapes[round % 3],
                                        .body.angle = random_in(&seed, -3, 3));
        float highest = 0;
        int tick = 0;
        for (; (float)tick * dt < 40 && state_of(world, body).awake; tick++) {
            must(sw_world_step(world, dt));
            highest = fminf(highest, position_of(world, body).y);
        }
        sw_aabb box;
        must(sw_body_get_bounds(world, body, &box));
        ck_assert_msg(!state_of(world, body).awake && highest >= -3 * meter && box.min.y < 0 &&
                          box.max.y > -0.01f * meter,
                      "round %d (ratio %g, drag %g, size %g): awake %u, rose to %g, lies at %g",
                      round, (double)ratio, (double)drag, (double)size, state_of(world, body).awake,
                      (double)highest, (double)box.max.y);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(beach_ball_rises_no_faster_than_the_water_lets_it)
{
    sw_world *world = make_world(providers[_i], -10);
    add_sea(world, .density = 500, .drag = 3);
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 0, -5, sw_circle(0.3f));
    run_ticks(world, 30, 0);
    ck_assert_float_eq_tol(state_of(world, ball).velocity.y, 10 * (1 - 0.002f) / 3, 0.01f);
    for (int tick = 0; tick < 400; tick++) {
        run_ticks(world, 1, 0);
        ck_assert_float_lt(position_of(world, ball).y, 1);
    }
    ck_assert(!state_of(world, ball).awake);
    sw_world_destroy(world);
}
END_TEST

START_TEST(drag_of_any_size_decays_speed_and_spin_exponentially)
{
    const float drags[] = {0.1f, 3, 40, 1000};
    for (size_t i = 0; i < sizeof drags / sizeof *drags; i++) {
        sw_world *world = make_world(providers[_i], 0);
        add_zone(world, 0, 0, sw_box(100, 100), .drag = drags[i], .flow = sw_v2(2, 0));
        sw_body_id crate = add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_box(2, 1),
                                         .body.velocity.y = 10, .body.angular_velocity = 5,
                                         .body.flags = SW_BODY_OWN_CENTER, .body.center.x = 0.4f);
        run_ticks(world, 6, 0);
        float left = expf(-drags[i] * 6 * TICK);
        sw_body_state state = state_of(world, crate);
        ck_assert_float_eq_tol(state.velocity.x, 2 - 2 * left, 1e-3f);
        ck_assert_float_eq_tol(state.velocity.y, 10 * left, 1e-3f);
        ck_assert_float_eq_tol(state.angular_velocity, 5 * left, 1e-3f);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(slow_sinking_and_slow_drifting_never_sleep)
{
    sw_world *world = make_world(providers[_i], -10);
    add_zone(world, 0, 0, sw_box(10, 10), .density = 0.5f, .drag = 1000);
    add_zone(world, 50, -5, sw_box(20, 10), .density = 4, .drag = 3, .flow.x = 0.02f);
    sw_body_id stone = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.3f));
    sw_body_id raft = add_raft(world, 50, 0.2f);
    ck_assert_int_eq(run_ticks(world, 300, SW_EVENT_SLEEP), 0);
    ck_assert_float_eq_tol(state_of(world, stone).velocity.y, -0.005f, 1e-4f);
    ck_assert_float_eq_tol(state_of(world, raft).velocity.x, 0.02f, 2e-4f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(raft_carries_its_cargo_and_a_buoy_pulls_on_its_rope)
{
    sw_world *world = make_world(providers[_i], -10);
    add_sea(world, .density = 4, .drag = 3);
    sw_body_id raft = add_raft(world, 0, 0.2f);
    sw_body_id cargo =
        add_body_with(world, SW_BODY_DYNAMIC, 0, 0.8f, sw_box(1, 0.4f), .body.mass = 3.6f);
    sw_body_id buoy = add_body_with(world, SW_BODY_DYNAMIC, 9, -3, sw_box(1, 1), .body.mass = 0.1f);
    sw_body_id anchor = add_body(world, SW_BODY_STATIC, 9, -6, NO_SHAPE);
    sw_joint_id rope = add_joint(world, SW_JOINT_DISTANCE, anchor, buoy, );
    run_ticks(world, 900, 0);
    ck_assert_float_eq_tol(position_of(world, raft).y, -0.1f, 0.01f);
    ck_assert(!state_of(world, cargo).awake);
    ck_assert_float_eq_tol(joint_state_of(world, rope).force, 39, 0.4f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(raft_floats_level_on_a_planets_ocean)
{
    sw_world *world = make_world(providers[_i], 0);
    const sw_gravity_source planet = {.strength = 10, .radius = 100};
    must(sw_world_set_gravity_sources(world, SW_SPAN(&planet, 1)));
    add_zone(world, 0, 0, sw_circle(100), .density = 4, .drag = 3);
    sw_body_id raft = add_raft(world, 72, 72);
    run_ticks(world, 900, 0);
    sw_body_state state = state_of(world, raft);
    ck_assert_float_eq_tol(hypotf(state.pose.position.x, state.pose.position.y), 100.2f, 0.015f);
    ck_assert_float_eq_tol(cosf(state.angle - atan2f(state.pose.position.y, state.pose.position.x)),
                           0, 0.02f);
    ck_assert(!state.awake);
    sw_world_destroy(world);
}
END_TEST

START_TEST(buoyancy_opposes_the_zones_own_gravity)
{
    sw_world *world = make_world(providers[_i], -10);
    add_zone(world, 0, 0, sw_box(20, 20), .flags = SW_ZONE_OWN_GRAVITY, .gravity = sw_v2(2, 0),
             .density = 3);
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.5f));
    run_ticks(world, 30, 0);
    ck_assert_float_eq_tol(state_of(world, ball).velocity.x, -2, 1e-3f);
    ck_assert_float_eq_tol(state_of(world, ball).velocity.y, 0, 1e-3f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(raft_rides_a_moving_tank_and_sleeps_when_it_stops)
{
    sw_world *world = make_world(providers[_i], -10);
    sw_body_id tank = add_trigger(world, SW_BODY_KINEMATIC, 0, -5, sw_box(20, 10));
    make_zone(world, tank, .density = 4, .drag = 3);
    sw_body_id raft = add_raft(world, 0, 0.2f);
    ck_assert_int_eq(run_ticks(world, 120, SW_EVENT_SLEEP), 1);
    must(sw_body_set_velocity(world, tank, sw_v2(0, 0.001f)));
    ck_assert_int_eq(run_ticks(world, 120, SW_EVENT_SLEEP | SW_EVENT_WAKE), 1);
    must(sw_body_set_velocity(world, tank, sw_v2(2, 1)));
    run_ticks(world, 400, 0);
    ck_assert_float_eq_tol(state_of(world, raft).velocity.x, 2, 0.02f);
    ck_assert_float_eq_tol(position_of(world, raft).y - position_of(world, tank).y, 5.2f, 0.01f);
    must(sw_body_set_velocity(world, tank, sw_v2(0, 0)));
    run_ticks(world, 600, 0);
    assert_afloat(world, raft, position_of(world, tank).y + 5);
    sw_world_destroy(world);
}
END_TEST

void add_floating_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "floating");
    add_provider_test(tests, raft_rights_itself_and_sleeps_in_water_of_any_geometry);
    add_provider_test(tests, tiles_hold_water_and_draining_wakes_only_what_floats_there);
    add_provider_test(tests, light_bodies_come_to_rest_and_gain_no_energy);
    add_provider_test(tests, beach_ball_rises_no_faster_than_the_water_lets_it);
    add_provider_test(tests, drag_of_any_size_decays_speed_and_spin_exponentially);
    add_provider_test(tests, slow_sinking_and_slow_drifting_never_sleep);
    add_provider_test(tests, raft_carries_its_cargo_and_a_buoy_pulls_on_its_rope);
    add_provider_test(tests, raft_floats_level_on_a_planets_ocean);
    add_provider_test(tests, buoyancy_opposes_the_zones_own_gravity);
    add_provider_test(tests, raft_rides_a_moving_tank_and_sleeps_when_it_stops);
}
