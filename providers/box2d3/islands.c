// Making many joints at once.
//
// For each new joint, Box2D looks through all of its awake islands for some to merge. So joining
// thousands of bodies takes quadratic time, unless they are asleep. This file puts every body to
// sleep for the while, and then wakes it with the velocity that it had.
#include "backend.h"

// Whether the game has made bodies through a native handle. They would lose their velocities.
static bool has_foreign_bodies(const sw_backend *backend)
{
    int own = B2_IS_NON_NULL(backend->ground.handle);
    for (uint32_t id = 0; id < backend->bodies.count; id++) {
        const body *record = body_at(backend, id);
        own += B2_IS_NON_NULL(record->handle);
        for (uint32_t slot = 1; slot <= record->carriers.hidden.count; slot++) {
            own += swp_hidden_carrier(&record->carriers, slot)->body.bits != 0;
        }
    }
    return b2World_GetCounters(backend->world).bodyCount != own;
}

bool box2d3_suspend_bodies(sw_backend *backend)
{
    assert(backend->suspended.count == 0);
    if (has_foreign_bodies(backend) ||
        SWI_RESERVE(&backend->base.heap, backend->suspended, backend->bodies.count) != SW_OK) {
        return false;
    }
    // A whole island falls asleep at once, so all velocities are read first.
    for (uint32_t id = 0; id < backend->bodies.count; id++) {
        b2BodyId handle = body_at(backend, id)->handle;
        if (B2_IS_NON_NULL(handle) && b2Body_IsAwake(handle)) {
            SWI_PUSH(backend->suspended, (suspended_body){handle, b2Body_GetLinearVelocity(handle),
                                                          b2Body_GetAngularVelocity(handle)});
        }
    }
    for (uint32_t i = 0; i < backend->suspended.count; i++) {
        b2Body_SetAwake(backend->suspended.items[i].handle, false);
    }
    return true;
}

// Islands that were joined in their sleep are only marked to be merged, and destroying a body of
// theirs before the next step would leave a mark dangling. A new joint makes Box2D merge them now.
static void merge_islands(const sw_backend *backend)
{
    b2BodyDef def = b2DefaultBodyDef();
    b2WeldJointDef weld = b2DefaultWeldJointDef();
    weld.bodyIdA = b2CreateBody(backend->world, &def);
    def.type = b2_dynamicBody;
    weld.bodyIdB = b2CreateBody(backend->world, &def);
    b2CreateWeldJoint(backend->world, &weld);
    b2DestroyBody(weld.bodyIdB);
    b2DestroyBody(weld.bodyIdA);
}

void box2d3_resume_bodies(sw_backend *backend)
{
    for (uint32_t i = 0; i < backend->suspended.count; i++) {
        const suspended_body *was = &backend->suspended.items[i];
        b2Body_SetAwake(was->handle, true);
        b2Body_SetLinearVelocity(was->handle, was->velocity);
        b2Body_SetAngularVelocity(was->handle, was->spin);
    }
    backend->suspended.count = 0;
    merge_islands(backend);
}
