// Box2D's sweep leaves a shape 5 mm from a surface, and never sweeps one that starts so near. A
// shape that is hardly thicker than that can then roll right through a line, so its middle is
// followed with a ray.
#include "backend.h"

#define THICKEST_SPECK 0.012f

typedef struct crossing {
    const sw_backend *backend;
    uint32_t speck;
    bool found;
    b2Vec2 point, normal;
} crossing;

static owner *owner_of(const sw_backend *backend, const body *record)
{
    return SWP_AT(owner, backend->body_owners, record->handle.index1);
}

void box2d3_watch_speck(const sw_backend *backend, uint32_t id, const sw_primitive *primitive)
{
    body *parent = body_at(backend, shape_at(backend, id)->body);
    float core = swp_core(primitive) + shape_at(backend, id)->skin;
    if (parent->type == SW_BODY_DYNAMIC && core < THICKEST_SPECK) {
        owner_of(backend, parent)->has_speck = true;
        parent->speck = (speck){id, core, to_b2(swp_middle(primitive)), b2Vec2_zero};
        parent->speck.last = b2Body_GetWorldPoint(parent->handle, parent->speck.middle);
    }
}

void box2d3_forget_speck(const sw_backend *backend, uint32_t id)
{
    const body *parent = body_at(backend, shape_at(backend, id)->body);
    if (parent->speck.shape == id) {
        owner_of(backend, parent)->has_speck = false;
    }
}

static float note_crossing(b2ShapeId hit, b2Vec2 point, b2Vec2 normal, float fraction,
                           void *context)
{
    crossing *found = context;
    const sw_backend *backend = found->backend;
    const owner *wall = find_owner(&backend->shape_owners, hit.index1, hit.generation);
    if (!wall || fraction == 0 || !swp_may_collide(&backend->base, wall->id, found->speck)) {
        return -1;
    }
    bool one_way = b2Shape_ArePreSolveEventsEnabled(hit) ||
                   b2Shape_ArePreSolveEventsEnabled(shape_at(backend, found->speck)->handle);
    if (one_way && !swp_keep_contact(&backend->base, wall->id, found->speck, from_b2(normal))) {
        return -1;
    }
    *found = (crossing){backend, found->speck, true, point, normal};
    return fraction;
}

b2Transform box2d3_follow_speck(const sw_backend *backend, body *record, b2Transform pose)
{
    speck *part = &record->speck;
    b2Vec2 middle = b2TransformPoint(pose, part->middle);
    b2Vec2 travel = b2Sub(middle, part->last);
    crossing found = {.backend = backend, .speck = part->shape};
    if ((backend->base.settings.flags & SW_WORLD_CONTINUOUS) && b2IsValidVec2(travel) &&
        b2Length(travel) > 0.5f * part->core) {
        b2QueryFilter only_static = {STATIC_CATEGORY, STATIC_CATEGORY};
        b2World_CastRay(backend->world, part->last, travel, only_static, note_crossing, &found);
    }
    if (found.found) {
        b2Vec2 outside = b2MulAdd(found.point, part->core, found.normal);
        pose.p = b2Add(pose.p, b2Sub(outside, middle));
        b2Body_SetTransform(record->handle, pose.p, pose.q);
        middle = outside;
    }
    part->last = middle;
    return pose;
}
