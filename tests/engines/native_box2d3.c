// The provider is linked in, so that it and this program share one Box2D.
#include "builder.h"
#include "native.h"

#include <box2d/box2d.h>

sw_provider_entry_fn sw_box2d3_entry;

static void register_provider(void)
{
    assert_ok(sw_provider_register(sw_box2d3_entry));
}

START_TEST(handles_name_the_engines_own_objects)
{
    native_scene scene = make_native_scene("box2d3");
    b2WorldId world;
    b2BodyId ball;
    b2JointId hinge;
    get_handles(scene, world, ball, hinge);
    ck_assert_float_eq(b2World_GetGravity(world).y, -10);
    ck_assert_float_eq(b2Body_GetPosition(ball).x, 3);
    ck_assert(B2_ID_EQUALS(b2Joint_GetBodyB(hinge), ball));
    b2Body_SetAngularVelocity(ball, 2);
    run_ticks(scene.world, 10, 0);
    ck_assert_float_eq_tol(state_of(scene.world, scene.ball).angular_velocity, 2, 1e-4f);
    sw_world_destroy(scene.world);
}
END_TEST

START_TEST(a_body_made_through_them_collides_unseen)
{
    native_scene scene = make_native_scene("box2d3");
    b2WorldId world;
    assert_ok(sw_world_get_native(scene.world, &world, sizeof world));
    b2BodyDef def = b2DefaultBodyDef();
    def.type = b2_dynamicBody;
    def.position = (b2Vec2){0, 2};
    b2BodyId own = b2CreateBody(world, &def);
    b2ShapeDef shape = b2DefaultShapeDef();
    b2CreateCircleShape(own, &shape, &(b2Circle){.radius = 0.5f});
    ck_assert_int_eq(run_ticks(scene.world, 90, SW_EVENT_COLLISION_ENTER), 0);
    ck_assert_float_eq_tol(b2Body_GetPosition(own).y, 0.5f, 0.01f);
    sw_world_destroy(scene.world);
}
END_TEST

static int assertions_heard;

static int hear_assertion(const char *condition, const char *file, int line)
{
    (void)condition, (void)file, (void)line;
    assertions_heard++;
    return 0;
}

// Only a Box2D with assertions calls the handler at all.
START_TEST(the_games_assertion_handler_stays)
{
    b2SetAssertFcn(hear_assertion);
    b2MakeRoundedBox(1, 1, -1);
    int each_time = assertions_heard;
    sw_world_destroy(make_world("box2d3", 0));
    b2MakeRoundedBox(1, 1, -1);
    ck_assert_int_eq(assertions_heard, 2 * each_time);
}
END_TEST

START_TEST(a_body_made_through_them_keeps_its_speed_when_hundreds_of_joints_are_made)
{
    native_scene scene = make_native_scene("box2d3");
    b2WorldId world;
    b2BodyId ball;
    b2JointId hinge;
    get_handles(scene, world, ball, hinge);
    b2BodyDef def = b2DefaultBodyDef();
    def.type = b2_dynamicBody;
    def.linearVelocity.x = 3;
    def.gravityScale = 0;
    b2DistanceJointDef leash = b2DefaultDistanceJointDef();
    leash.bodyIdA = ball;
    leash.bodyIdB = b2CreateBody(world, &def);
    leash.enableSpring = true;
    b2CreateDistanceJoint(world, &leash);
    sw_body_id post = add_body(scene.world, SW_BODY_STATIC, 0, 0, NO_SHAPE);
    for (int i = 0; i < 600; i++) {
        sw_body_id bob = add_body(scene.world, SW_BODY_DYNAMIC, (float)i, 9, NO_SHAPE);
        add_joint(scene.world, SW_JOINT_DISTANCE, post, bob);
    }
    run_ticks(scene.world, 1, 0);
    ck_assert_float_eq(b2Body_GetLinearVelocity(leash.bodyIdB).x, 3);
    sw_world_destroy(scene.world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("native box2d3");
    TCase *tcase = add_case(suite, "handles");
    tcase_add_unchecked_fixture(tcase, register_provider, NULL);
    tcase_add_test(tcase, handles_name_the_engines_own_objects);
    tcase_add_test(tcase, a_body_made_through_them_collides_unseen);
    tcase_add_test(tcase, the_games_assertion_handler_stays);
    tcase_add_test(tcase,
                   a_body_made_through_them_keeps_its_speed_when_hundreds_of_joints_are_made);
    return suite;
}
