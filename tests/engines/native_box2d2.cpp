#include "native.h"

#include <box2d/box2d.h>

START_TEST(handles_name_the_engines_own_objects)
{
    native_scene scene = make_native_scene("box2d2");
    b2World *world;
    b2Body *ball;
    b2Joint *hinge;
    get_handles(scene, world, ball, hinge);
    ck_assert_float_eq(world->GetGravity().y, -10);
    ck_assert_float_eq(ball->GetPosition().x, 3);
    ck_assert_ptr_eq(hinge->GetBodyB(), ball);
    ball->SetAngularVelocity(2);
    run_ticks(scene.world, 10, 0);
    ck_assert_float_eq_tol(state_of(scene.world, scene.ball).angular_velocity, 2, 1e-4f);
    sw_world_destroy(scene.world);
}
END_TEST

START_TEST(a_body_made_through_them_collides_unseen)
{
    native_scene scene = make_native_scene("box2d2");
    b2World *world;
    assert_ok(sw_world_get_native(scene.world, &world, sizeof world));
    b2BodyDef def;
    def.type = b2_dynamicBody;
    def.position.Set(0, 2);
    b2Body *own = world->CreateBody(&def);
    b2CircleShape circle;
    circle.m_radius = 0.5f;
    own->CreateFixture(&circle, 1);
    ck_assert_int_eq(run_ticks(scene.world, 90, SW_EVENT_COLLISION_ENTER), 0);
    ck_assert_float_eq_tol(own->GetPosition().y, 0.5f, 0.01f);
    sw_world_destroy(scene.world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("native box2d2");
    TCase *tcase = add_case(suite, "handles");
    tcase_add_test(tcase, handles_name_the_engines_own_objects);
    tcase_add_test(tcase, a_body_made_through_them_collides_unseen);
    return suite;
}
