// The calls that save typing, and the header of arithmetic.
#include "bodies.h"

#include <math.h>

static void assert_near(sw_vec2 got, float x, float y)
{
    ck_assert_msg(sw_v2_distance(got, sw_v2(x, y)) < 1e-4f, "(%g, %g) is not (%g, %g)", got.x,
                  got.y, x, y);
}

START_TEST(points_go_between_frames_and_move_with_the_body)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id body =
        add_body_with(world, SW_BODY_DYNAMIC, 3, 4, WITH(sw_box(1, 1), .offset.x = 1),
                      .body.angle = SW_PI / 2, .body.velocity.x = 5, .body.angular_velocity = 2);
    assert_near(sw_body_world_point(world, body, sw_v2(2, 0)), 3, 6);
    assert_near(sw_body_local_point(world, body, sw_v2(3, 6)), 2, 0);
    assert_near(sw_body_point_velocity(world, body, sw_v2(3, 6)), 3, 0);
    assert_ok(sw_body_destroy(world, body));
    assert_near(sw_body_world_point(world, body, sw_v2(2, 0)), 0, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(each_short_form_changes_its_field)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id a = add_body(world, SW_BODY_STATIC, 0, 0, NO_SHAPE);
    sw_body_id b = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1));
    sw_joint_id hinge = add_joint(world, SW_JOINT_REVOLUTE, a, b, .flags = SW_JOINT_MOTOR);
    assert_ok(sw_joint_set_motor_speed(world, hinge, 2));
    assert_ok(sw_joint_set_target(world, hinge, sw_v2(3, 4)));
    assert_ok(sw_joint_set_spring_target(world, hinge, 0.5f));
    assert_ok(sw_joint_set_user_data(world, hinge, 77));
    sw_joint_def joint = joint_def_of(world, hinge);
    ck_assert(joint.motor_speed == 2 && joint.target.y == 4 && joint.spring_target == 0.5f &&
              joint.user_data == 77);
    assert_ok(sw_body_set_damping(world, b, 0.25f, 0.5f));
    assert_ok(sw_body_set_user_data(world, b, 88));
    sw_body_def body = body_def_of(world, b);
    ck_assert(body.linear_damping == 0.25f && body.angular_damping == 0.5f && body.user_data == 88);
    run_ticks(world, 5, 0);
    ck_assert_float_eq_tol(state_of(world, b).angular_velocity, 2, 0.02f);

    assert_refused(sw_joint_set_motor_speed(world, hinge, NAN), SW_ERR_INVALID, "motor_speed");
    assert_refused(sw_joint_set_spring_target(world, hinge, 4), SW_ERR_INVALID, "spring_target");
    assert_refused(sw_body_set_damping(world, b, -1, 0), SW_ERR_INVALID, "linear_damping");
    sw_world_destroy(world);
}
END_TEST

START_TEST(velocities_are_set_all_or_none)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_velocity entries[3];
    for (int i = 0; i < 3; i++) {
        entries[i] =
            (sw_body_velocity){add_body(world, SW_BODY_DYNAMIC, 0, 3.0f * (float)i, sw_circle(1)),
                               {(float)i + 1, 0},
                               2,
                               0};
    }
    entries[2].velocity.y = INFINITY;
    assert_refused(sw_world_set_velocities(world, SW_SPAN(entries, 3)), SW_ERR_INVALID,
                   "velocities[2]");
    ck_assert_float_eq(state_of(world, entries[0].body).velocity.x, 0);
    entries[2].velocity.y = 0;
    assert_ok(sw_world_set_velocities(world, SW_SPAN(entries, 3)));
    run_ticks(world, 60, 0);
    assert_near(position_of(world, entries[2].body), 3, 6);
    ck_assert_float_eq(state_of(world, entries[1].body).angular_velocity, 2);
    sw_world_destroy(world);
}
END_TEST

START_TEST(joints_of_a_body_come_in_order_as_far_as_there_is_room)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id hub = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(1));
    sw_body_id rim = add_body(world, SW_BODY_STATIC, 3, 0, NO_SHAPE);
    sw_joint_id made[5], listed[3];
    for (int i = 0; i < 5; i++) {
        made[i] = add_joint(world, SW_JOINT_DISTANCE, hub, rim);
    }
    assert_ok(sw_joint_destroy(world, made[1]));
    made[1] = add_joint(world, SW_JOINT_DISTANCE, rim, hub);
    uint32_t count;
    assert_ok(sw_body_list_joints(world, hub, SW_BUFFER(listed, 3), &count));
    ck_assert_uint_eq(count, 5);
    ck_assert_mem_eq(listed, made, sizeof listed);
    sw_world_destroy(world);
}
END_TEST

START_TEST(mask_comes_from_layer_names)
{
    sw_world *world = make_world("grid", 0);
    assert_ok(sw_layer_set_name(world, 3, "walls"));
    assert_ok(sw_layer_set_name(world, 63, "flying things"));
    uint64_t mask = 1;
    assert_refused(sw_layer_mask(world, "walls|wall", &mask), SW_ERR_NOT_FOUND, "\"wall\"");
    ck_assert_uint_eq(mask, 1);
    assert_ok(sw_layer_mask(world, "flying things|walls", &mask));
    ck_assert_uint_eq(mask, SW_LAYER(3) | SW_LAYER(63));
    assert_ok(sw_layer_mask(world, "", &mask));
    ck_assert_uint_eq(mask, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(reserved_room_lets_bodies_be_made_without_allocating)
{
    test_heap heap;
    sw_world *world = make_world_with(providers[_i], 0, .def.allocator = counted_by(&heap));
    add_body(world, SW_BODY_DYNAMIC, 0, -5, sw_box(1, 1));
    assert_ok(sw_world_reserve(world, 501, 501, 0));
    long calls = heap.calls;
    for (int i = 0; i < 500; i++) {
        add_body(world, SW_BODY_DYNAMIC, 2.0f * (float)i, 0, sw_box(1, 1));
    }
    ck_assert_int_eq(heap.calls, calls);
    assert_refused(sw_world_reserve(world, 1 << 24, 0, 0), SW_ERR_LIMIT, "16777215");
    sw_world_destroy(world);
}
END_TEST

static uint32_t tier_at(sw_world *world, float x, float y)
{
    uint32_t tier;
    assert_ok(sw_body_get_tier(world, add_body(world, SW_BODY_DYNAMIC, x, y, sw_circle(1)), &tier));
    return tier;
}

START_TEST(tier_follows_distance_cone_and_region)
{
    sw_world *world = make_world("grid", 0);
    ck_assert_uint_eq(tier_at(world, 5, 5), 0);
    const sw_focus focus = {{0, 0}, {4, 0}};
    const sw_tier tiers[] = {{.distance = 10}, {.distance = 50, .cone = 0.5f}, {.distance = 60}};
    const sw_detail detail =
        WITH(sw_detail_default(), .focuses = SW_SPAN(&focus, 1), .tiers = SW_SPAN(tiers, 3),
             .flags = SW_DETAIL_REGION, .region = ((sw_aabb){{-99, -99}, {99, 99}}));
    assert_ok(sw_world_set_detail(world, &detail));
    ck_assert_uint_eq(tier_at(world, -9, 0), 0);
    ck_assert_uint_eq(tier_at(world, 30, 10), 1);
    ck_assert_uint_eq(tier_at(world, 30, 20), 2);
    ck_assert_uint_eq(tier_at(world, 100, 0), SW_MAX_TIERS);
    sw_world_destroy(world);
}
END_TEST

START_TEST(arithmetic_of_vectors_gives_known_answers)
{
    const sw_vec2 a = {3, 4}, b = {-1, 2};
    ck_assert(sw_v2_dot(a, b) == 5 && sw_v2_cross(a, b) == 10 && sw_v2_length(a) == 5);
    assert_near(sw_v2_lerp(a, b, 0.25f), 2, 3.5f);
    assert_near(sw_v2_perp(a), -4, 3);
    assert_near(sw_v2_normalize(a), 0.6f, 0.8f);
    assert_near(sw_v2_normalize(sw_v2(0, 0)), 0, 0);
    assert_near(sw_v2_limit(a, 10), 3, 4);
    assert_near(sw_v2_limit(a, 2.5f), 1.5f, 2);
    sw_pose halfway = sw_pose_lerp(sw_pose_make(a, 3), sw_pose_make(b, -2.5f), 0.5f);
    ck_assert_float_eq_tol(sw_rot_angle(halfway.rotation), 0.25f - SW_PI, 1e-5f);
}
END_TEST

START_TEST(poses_compose_and_undo)
{
    uint32_t seed = 3;
    for (int i = 0; i < 200; i++) {
        sw_vec2 point = {random_in(&seed, -9, 9), random_in(&seed, -9, 9)};
        sw_pose parent = sw_pose_make(sw_v2(random_in(&seed, -9, 9), 2), random_in(&seed, -4, 4));
        sw_pose child = sw_pose_make(sw_v2(1, random_in(&seed, -9, 9)), random_in(&seed, -4, 4));
        sw_vec2 placed = sw_pose_to_world(sw_pose_multiply(parent, child), point);
        assert_near(sw_pose_to_local(child, sw_pose_to_local(parent, placed)), point.x, point.y);
    }
}
END_TEST

void add_short_form_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "short forms");
    add_provider_test(tcase, points_go_between_frames_and_move_with_the_body);
    add_provider_test(tcase, each_short_form_changes_its_field);
    add_provider_test(tcase, velocities_are_set_all_or_none);
    add_provider_test(tcase, joints_of_a_body_come_in_order_as_far_as_there_is_room);
    add_provider_test(tcase, reserved_room_lets_bodies_be_made_without_allocating);
    tcase_add_test(tcase, mask_comes_from_layer_names);
    tcase_add_test(tcase, tier_follows_distance_cone_and_region);
    tcase_add_test(tcase, arithmetic_of_vectors_gives_known_answers);
    tcase_add_test(tcase, poses_compose_and_undo);
}
