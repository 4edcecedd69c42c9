// The scene that each engine's native handles are tried on.
#ifndef TEST_NATIVE_H
#define TEST_NATIVE_H

#include <swivel/swivel.h>

SW_BEGIN_DECLS
#include "support.h"
SW_END_DECLS

/// A ball of radius 0.5 at (3, 4), hinged at its centre, and a floor whose top is at y = 0.
typedef struct native_scene {
    sw_world *world;
    sw_body_id ball;
    sw_joint_id hinge;
} native_scene;

static inline native_scene make_native_scene(const char *provider)
{
    native_scene scene;
    scene.world = make_world(provider, -10);
    sw_joint_def def = sw_joint_def_default(SW_JOINT_REVOLUTE);
    def.body_a = add_body(scene.world, SW_BODY_STATIC, 0, -0.5f, sw_box(40, 1));
    def.body_b = scene.ball = add_body(scene.world, SW_BODY_DYNAMIC, 3, 4, sw_circle(0.5f));
    def.anchor_a = sw_v2(3, 4.5f);
    assert_ok(sw_joint_create(scene.world, &def, &scene.hinge));
    return scene;
}

#define get_handles(scene, of_world, of_body, of_joint)                                          \
    do {                                                                                         \
        assert_ok(sw_world_get_native((scene).world, &(of_world), sizeof(of_world)));            \
        assert_ok(sw_body_get_native((scene).world, (scene).ball, &(of_body), sizeof(of_body))); \
        assert_ok(                                                                               \
            sw_joint_get_native((scene).world, (scene).hinge, &(of_joint), sizeof(of_joint)));   \
    } while (0)

#endif
