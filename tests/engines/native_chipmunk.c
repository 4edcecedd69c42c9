#include "native.h"

#include <chipmunk/chipmunk.h>

START_TEST(handles_name_the_engines_own_objects)
{
    native_scene scene = make_native_scene("chipmunk");
    cpSpace *world;
    cpBody *ball;
    cpConstraint *hinge;
    get_handles(scene, world, ball, hinge);
    ck_assert_double_eq(cpSpaceGetGravity(world).y, -10);
    ck_assert_double_eq(cpBodyGetPosition(ball).x, 3);
    ck_assert(cpConstraintIsPivotJoint(hinge));
    ck_assert_ptr_eq(cpConstraintGetBodyB(hinge), ball);
    cpBodySetAngularVelocity(ball, 2);
    run_ticks(scene.world, 10, 0);
    ck_assert_float_eq_tol(state_of(scene.world, scene.ball).angular_velocity, 2, 1e-4f);
    sw_world_destroy(scene.world);
}
END_TEST

START_TEST(a_body_made_through_them_collides_unseen)
{
    native_scene scene = make_native_scene("chipmunk");
    cpSpace *world;
    assert_ok(sw_world_get_native(scene.world, &world, sizeof world));
    cpBody *own = cpSpaceAddBody(world, cpBodyNew(1, 1));
    cpBodySetPosition(own, cpv(0, 0.6));
    cpShape *circle = cpSpaceAddShape(world, cpCircleShapeNew(own, 0.5, cpvzero));
    ck_assert_int_eq(run_ticks(scene.world, 90, SW_EVENT_COLLISION_ENTER), 0);
    ck_assert_float_eq_tol((float)cpBodyGetPosition(own).y, 0.5f, 0.01f);
    sw_world_destroy(scene.world);
    cpShapeFree(circle);
    cpBodyFree(own);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("native chipmunk");
    TCase *tcase = add_case(suite, "handles");
    tcase_add_test(tcase, handles_name_the_engines_own_objects);
    tcase_add_test(tcase, a_body_made_through_them_collides_unseen);
    return suite;
}
