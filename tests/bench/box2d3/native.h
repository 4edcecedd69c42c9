// What the driver and the rig of native Box2D 3 share. They are built for 3.1 and, with BOX2D_DEV,
// for the development branch, which calls itself 3.2.
#ifndef BENCH_BOX2D3_NATIVE_H
#define BENCH_BOX2D3_NATIVE_H

#include "rig.h"

#include <box2d/box2d.h>

#ifdef BOX2D_DEV
#define ENGINE_NAME "box2d-dev"
#else
#define ENGINE_NAME "box2d3"
#endif

enum {
    SUBSTEPS = 4
};

extern const bench_rig bench_box2d_rig;

static inline b2Vec2 to_engine(sw_vec2 v)
{
    return (b2Vec2){v.x, v.y};
}

static inline sw_pose pose_of(b2Transform transform)
{
    return (sw_pose){{transform.p.x, transform.p.y}, {transform.q.c, transform.q.s}};
}

static inline bench_velocity velocity_of(b2BodyId body)
{
    b2Vec2 linear = b2Body_GetLinearVelocity(body);
    return (bench_velocity){{linear.x, linear.y}, b2Body_GetAngularVelocity(body)};
}

static inline b2WorldDef world_def(const bench_run *run)
{
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = (b2Vec2){0, run->scene->gravity};
    def.enableSleep = run->scene->sleep;
    def.enableContinuous = !bench_has_option(run, "no-ccd");
#ifdef BOX2D_DEV
    def.workerCount = (int)run->threads; // 3.1 has no threads of its own.
#endif
    return def;
}

#endif
