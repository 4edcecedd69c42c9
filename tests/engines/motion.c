// Cases in which the raw engine would move a body differently from what Swivel promises.
#include "engines.h"

START_TEST(every_kind_of_shape_rests_where_it_was_drawn)
{
    const sw_vec2 wedge[] = {{-0.5f, -0.25f}, {0.5f, -0.25f}, {0.5f, -0.1f}};
    const sw_geometry shapes[] = {sw_circle(0.25f), sw_box(1, 0.5f), sw_polygon(wedge, 3),
                                  sw_capsule(sw_v2(-0.5f, 0), sw_v2(0.5f, 0), 0.25f),
                                  sw_segment(sw_v2(-0.5f, -0.25f), sw_v2(0.5f, -0.25f))};
    const sw_vec2 ground[] = {{50, 0}, {3, 0}, {-50, 0}};
    const sw_geometry floors[] = {sw_chain(ground, 3), sw_segment(ground[0], ground[2]),
                                  sw_plane(sw_v2(0, 1))};
    for (int floor = 0; floor < 4; floor++) {
        sw_world *world = make_world(engines[_i], -10);
        floor < 3 ? add_body(world, SW_BODY_STATIC, 0, 0, floors[floor]) : add_floor(world, 200);
        sw_body_id bodies[5];
        for (int i = 0; i < 5; i++) {
            bodies[i] = add_body(world, SW_BODY_DYNAMIC, 3.0f * (float)i, 1, shapes[i]);
        }
        run_ticks(world, 180, 0);
        for (int i = 0; i < 5; i++) {
            // Box2D 2.4 cannot inset the skin of a line, so two of them stay 7 mm apart.
            float allowed = floor == 1 && i >= 2 ? 0.0075f : 0.005f;
            sw_body_state state = state_of(world, bodies[i]);
            ck_assert_msg(fabsf(state.pose.position.y - 0.25f) < allowed && !state.awake,
                          "shape %d on floor %d is at %g, awake %u", i, floor,
                          (double)state.pose.position.y, state.awake);
        }
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(nothing_passes_a_wall_one_centimetre_thick)
{
    const sw_geometry shots[] = {sw_circle(0.001f), sw_circle(0.3f), sw_box(0.002f, 0.002f),
                                 sw_box(0.4f, 0.1f),
                                 sw_capsule(sw_v2(-0.1f, 0), sw_v2(0.1f, 0), 0.03f)};
    const sw_vec2 face[] = {{0, 500}, {0, -500}};
    const sw_geometry walls[] = {sw_box(0.01f, 1000), sw_segment(face[0], face[1]),
                                 sw_chain(face, 2)};
    uint32_t seed = 7;
    for (int wall = 0; wall < 3; wall++) {
        sw_world *world = make_world(engines[_i], 0);
        add_body(world, SW_BODY_STATIC, 0, 0, walls[wall]);
        sw_body_id bodies[40];
        for (int i = 0; i < 40; i++) {
            bodies[i] = add_body(world, SW_BODY_DYNAMIC, random_in(&seed, -3, -1),
                                 10.0f * (float)(i - 20), shots[i % 5]);
            float speed = random_in(&seed, 10, 390);
            assert_ok(
                sw_body_set_velocity(world, bodies[i], sw_v2(speed, i % 2 ? 4 : 0.2f * speed)));
        }
        run_ticks(world, 30, 0);
        for (int i = 0; i < 40; i++) {
            ck_assert_msg(position_of(world, bodies[i]).x < 0, "shot %d passed wall %d", i, wall);
        }
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(speed_is_held_to_the_maximum_and_no_lower)
{
    sw_world *world = make_world(engines[_i], 0);
    sw_body_id fast = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.5f));
    sw_body_id pushed = add_body(world, SW_BODY_DYNAMIC, 0, 5, sw_circle(0.5f));
    sw_body_id spun = add_body(world, SW_BODY_DYNAMIC, 0, 10, sw_box(1, 1));
    assert_ok(sw_body_set_velocity(world, fast, sw_v2(390, 0)));
    assert_ok(sw_body_apply_force(world, pushed, sw_v2(1e18f, 0), NULL));
    assert_ok(sw_body_apply_torque(world, spun, 1e9f));
    run_ticks(world, 1, 0);
    ck_assert_float_eq_tol(position_of(world, fast).x, 390 * TICK, 1e-3f);
    ck_assert_float_eq_tol(position_of(world, pushed).x, 400 * TICK, 1e-2f);
    ck_assert_float_eq_tol(state_of(world, pushed).velocity.x, 400, 0.1f);
    // Box2D 3 turns by the arc tangent of each substep's angle.
    ck_assert_float_eq_tol(state_of(world, spun).angle, 0.7854f, 0.011f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(damping_is_exponential_at_any_step_length)
{
    sw_world *world = make_world(engines[_i], 0);
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.5f));
    change_body(world, ball, .velocity.x = 10, .angular_velocity = 5, .linear_damping = 3,
                .angular_damping = 2);
    const float steps[] = {0.1f, 1e-6f, 0.05f, 0.001f, 0.1f, 0.049f};
    for (int i = 0; i < 6; i++) {
        assert_ok(sw_world_step(world, steps[i]));
    }
    ck_assert_float_eq_tol(state_of(world, ball).velocity.x, 10 * expf(-0.9f), 1e-3f);
    ck_assert_float_eq_tol(state_of(world, ball).angular_velocity, 5 * expf(-0.6f), 1e-3f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_body_sleeps_on_a_still_kinematic_and_rides_it_when_it_creeps)
{
    sw_world *world = make_world(engines[_i], -10);
    sw_body_id lift = add_body(world, SW_BODY_KINEMATIC, 0, -0.5f, sw_box(4, 1));
    sw_body_id crate = add_body(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1));
    for (int round = 1; round <= 2; round++) {
        run_ticks(world, 90, 0);
        ck_assert(!state_of(world, crate).awake);
        ck_assert_uint_eq(sw_world_moved_bodies(world).count, 0);
        // Below every engine's sleep threshold.
        assert_ok(sw_body_set_velocity(world, lift, sw_v2(0.005f, 0)));
        ck_assert_int_eq(run_ticks(world, 240, SW_EVENT_COLLISION_EXIT), 0);
        ck_assert_float_eq_tol(position_of(world, lift).x, 0.02f * (float)round, 1e-4f);
        ck_assert_float_eq_tol(position_of(world, crate).x, 0.02f * (float)round, 2e-3f);
        assert_ok(sw_body_set_velocity(world, lift, sw_v2(0, 0)));
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_body_with_no_shapes_keeps_spinning)
{
    sw_world *world = make_world(engines[_i], 0);
    for (uint32_t type = SW_BODY_KINEMATIC; type <= SW_BODY_DYNAMIC; type++) {
        sw_body_id body = add_body_with(world, type, 0, 0, NO_SHAPE, .body.angular_velocity = 1);
        run_ticks(world, 120, 0);
        ck_assert_float_eq_tol(state_of(world, body).angle, 2, 1e-3f);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(changing_shapes_keeps_the_velocity_of_a_spinning_body)
{
    sw_world *world = make_world(engines[_i], 0);
    sw_geometry far = WITH(sw_circle(0.05f), .offset.x = 30);
    sw_body_id body = add_body_with(world, SW_BODY_DYNAMIC, 0, 0, far, .body.angular_velocity = 2);
    run_ticks(world, 2, 0);
    sw_shape_id added = add_shape(world, body, far);
    run_ticks(world, 2, 0);
    assert_ok(sw_shape_destroy(world, added));
    run_ticks(world, 2, 0);
    sw_body_state state = state_of(world, body);
    ck_assert_float_eq_tol(hypotf(state.velocity.x, state.velocity.y), 0, 1e-4f);
    ck_assert_float_eq_tol(state.angular_velocity, 2, 1e-5f);
    sw_world_destroy(world);
}
END_TEST

static float impulse_of_impact(const char *engine, float start, float restitution)
{
    sw_world *world = make_world(engine, 0);
    add_floor(world, 200);
    sw_body_id ball =
        add_body_with(world, SW_BODY_DYNAMIC, 0, start, sw_circle(0.5f), .body.velocity.y = -5,
                      .shape.material.friction = 0, .shape.material.restitution = restitution);
    float mass = state_of(world, ball).mass;
    float share = -1;
    for (int tick = 0; tick < 30 && share < 0; tick++) {
        run_ticks(world, 1, 0);
        sw_span events = sw_world_events(world);
        for (uint32_t i = 0; i < events.count; i++) {
            if (SW_AT(sw_event, events, i)->kind == SW_EVENT_COLLISION_ENTER) {
                share = SW_AT(sw_event, events, i)->impulse /
                        (mass * (state_of(world, ball).velocity.y + 5));
            }
        }
    }
    sw_world_destroy(world);
    return share;
}

START_TEST(an_impact_reports_the_momentum_that_it_took)
{
    // Each start meets the floor at another moment of a step.
    for (int start = 0; start < 8; start++) {
        float height = 1 + 0.011f * (float)start;
        ck_assert_float_eq_tol(impulse_of_impact(engines[_i], height, 0), 1, 0.05f);
        ck_assert_float_eq_tol(impulse_of_impact(engines[_i], height, 0.8f), 1, 0.05f);
    }
}
END_TEST

START_TEST(a_resting_capsule_reports_its_weight_in_one_contact)
{
    sw_world *world = make_world(engines[_i], -10);
    add_floor(world, 200);
    sw_body_id pill = add_body(world, SW_BODY_DYNAMIC, 0, 0.3f,
                               sw_capsule(sw_v2(-0.5f, 0), sw_v2(0.5f, 0), 0.25f));
    ck_assert_int_eq(run_ticks(world, 120, SW_EVENT_COLLISION_ENTER | SW_EVENT_COLLISION_EXIT), 1);
    sw_event contact;
    uint32_t count;
    assert_ok(sw_body_list_contacts(world, pill, SW_BUFFER(&contact, 1), &count));
    ck_assert_uint_eq(count, 1);
    ck_assert_float_eq_tol(contact.impulse / (state_of(world, pill).mass * 10 * TICK), 1, 0.02f);
    ck_assert_float_eq_tol(contact.normal.y, 1, 1e-3f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_belt_carries_toward_positive_angles_from_the_step_it_starts)
{
    sw_world *world = make_world(engines[_i], -10);
    sw_shape_id belt = first_shape(world, add_floor(world, 200));
    sw_body_id crate = add_body(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1));
    run_ticks(world, 60, 0);
    change_shape(world, belt, .material.surface_speed = 2);
    run_ticks(world, 60, 0);
    ck_assert_float_eq_tol(state_of(world, crate).velocity.x, -2, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_far_change_of_layers_wakes_nothing_and_holds_when_the_bodies_meet)
{
    sw_world *world = make_world(engines[_i], -10);
    add_floor(world, 200);
    sw_body_id crate = add_body(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1));
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, -5, 0.25f, sw_circle(0.25f));
    run_ticks(world, 90, 0);
    assert_ok(sw_layer_set_collides(world, 3, 4, false));
    ck_assert_int_eq(run_ticks(world, 5, SW_EVENT_CHANGES), 0);
    assert_ok(sw_body_set_ignored(world, crate, ball, SW_IGNORE_ALWAYS));
    assert_ok(sw_body_set_velocity(world, ball, sw_v2(8, 0)));
    run_ticks(world, 90, 0);
    ck_assert_float_gt(position_of(world, ball).x, 1);
    sw_world_destroy(world);
}
END_TEST

START_TEST(time_to_sleep_is_kept_or_refused)
{
    sw_world *world = make_world(engines[_i], 0);
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.5f));
    sw_provider_info info;
    assert_ok(sw_provider_find(engines[_i], &info, sizeof info));
    sw_settings settings = WITH(settings_of(world), .time_to_sleep = 2);
    bool claimed = info.capabilities & SW_CAP_TIME_TO_SLEEP;
    ck_assert_int_eq(sw_world_set_settings(world, &settings), claimed ? SW_OK : SW_ERR_UNSUPPORTED);
    run_ticks(world, claimed ? 118 : 28, 0);
    ck_assert(state_of(world, ball).awake);
    run_ticks(world, 4, 0);
    ck_assert(!state_of(world, ball).awake);
    sw_world_destroy(world);
}
END_TEST

static float energy_of(const sw_world *world, const sw_body_id *bodies, int count)
{
    float twice = 0;
    for (int i = 0; i < count; i++) {
        sw_body_state state = state_of(world, bodies[i]);
        float speed = hypotf(state.velocity.x, state.velocity.y);
        twice += state.mass * speed * speed +
                 state.inertia * state.angular_velocity * state.angular_velocity;
    }
    return twice / 2;
}

START_TEST(elastic_boxes_in_a_closed_room_gain_little_energy)
{
    const sw_vec2 room[] = {{-4, 4}, {4, 4}, {4, -4}, {-4, -4}};
    for (uint32_t trial = 1; trial <= 6; trial++) {
        uint32_t seed = trial;
        sw_world *world = make_world(engines[_i], 0);
        add_body(world, SW_BODY_STATIC, 0, 0, sw_loop(room, 4));
        sw_body_id boxes[20];
        for (int i = 0; i < 20; i++) {
            int row = i / 5;
            boxes[i] = add_body_with(world, SW_BODY_DYNAMIC, 1.5f * (float)(i % 5 - 2),
                                     1.5f * (float)(row - 2), sw_box(0.6f, 0.4f),
                                     .body.angle = random_in(&seed, 0, 6),
                                     .body.velocity.x = random_in(&seed, -5, 5),
                                     .body.velocity.y = random_in(&seed, -5, 5),
                                     .shape.material.restitution = 1, .shape.material.friction = 0);
        }
        float first = energy_of(world, boxes, 20);
        for (int tick = 0; tick < 1200; tick++) {
            must(sw_world_step(world, TICK));
            // Three bodies that meet in one step are not exact on any engine.
            ck_assert_float_lt(energy_of(world, boxes, 20), 1.2f * first);
        }
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(an_elastic_box_that_lands_flat_bounces_straight_back)
{
    sw_world *world = make_world(engines[_i], 0);
    add_floor(world, 10);
    sw_body_id box =
        add_body_with(world, SW_BODY_DYNAMIC, 0, 1, sw_box(1, 0.5f), .body.velocity.y = -4);
    run_ticks(world, 1, 0);
    change_shape(world, first_shape(world, box), .material.restitution = 1);
    run_ticks(world, 30, 0);
    ck_assert_float_eq_tol(state_of(world, box).velocity.y, 4, 0.02f);
    ck_assert_float_eq_tol(state_of(world, box).angular_velocity, 0, 0.02f);
    sw_world_destroy(world);
}
END_TEST

void add_motion_cases(Suite *suite)
{
    TCase *tcase = add_case(suite, "motion");
    add_engine_test(tcase, elastic_boxes_in_a_closed_room_gain_little_energy);
    add_engine_test(tcase, an_elastic_box_that_lands_flat_bounces_straight_back);
    add_engine_test(tcase, every_kind_of_shape_rests_where_it_was_drawn);
    add_engine_test(tcase, nothing_passes_a_wall_one_centimetre_thick);
    add_engine_test(tcase, speed_is_held_to_the_maximum_and_no_lower);
    add_engine_test(tcase, damping_is_exponential_at_any_step_length);
    add_engine_test(tcase, a_body_sleeps_on_a_still_kinematic_and_rides_it_when_it_creeps);
    add_engine_test(tcase, a_body_with_no_shapes_keeps_spinning);
    add_engine_test(tcase, changing_shapes_keeps_the_velocity_of_a_spinning_body);
    add_engine_test(tcase, an_impact_reports_the_momentum_that_it_took);
    add_engine_test(tcase, a_resting_capsule_reports_its_weight_in_one_contact);
    add_engine_test(tcase, a_belt_carries_toward_positive_angles_from_the_step_it_starts);
    add_engine_test(tcase, a_far_change_of_layers_wakes_nothing_and_holds_when_the_bodies_meet);
    add_engine_test(tcase, time_to_sleep_is_kept_or_refused);
}
