// Putting bodies to sleep.
//
// Box2D finds contacts only for awake bodies, and only in a step. A new stack that it put to sleep
// at once would have none, so a blow would wake one box at a time, and drive each into the next.
// Here the bodies take the next step awake, which gives them their contacts and islands. Then each
// island that holds no other awake body is put back where it was, and put to sleep.
#include "backend.h"

static void add_sleeper(sw_backend *backend, uint32_t id, bool is_asked)
{
    body *record = body_at(backend, id);
    if (record->sleeper == 0) {
        SWI_PUSH(backend->sleepers, (sleeper){.body = id,
                                              .pose = b2Body_GetTransform(record->handle),
                                              .is_asked = is_asked});
        record->sleeper = backend->sleepers.count;
    }
}

sw_result box2d3_put_to_sleep(sw_backend *backend, sw_span bodies)
{
    // The report too, so that the step cannot fail before it has dealt with the sleepers.
    const sw_allocator *heap = &backend->base.heap;
    if (SWI_RESERVE(heap, backend->sleepers, backend->bodies.count) != SW_OK ||
        SWI_RESERVE(heap, backend->base.moved, backend->bodies.count) != SW_OK) {
        return swp_no_memory(backend->base.host);
    }
    for (uint32_t i = 0; i < bodies.count; i++) {
        uint32_t id = *SW_AT(uint32_t, bodies, i);
        const body *record = body_at(backend, id);
        assert(record->type == SW_BODY_DYNAMIC);
        if (b2Body_IsAwake(record->handle)) {
            b2Body_SetLinearVelocity(record->handle, b2Vec2_zero);
            b2Body_SetAngularVelocity(record->handle, 0);
            add_sleeper(backend, id, true);
        }
    }
    // The step wakes the sleepers that those touch, so they too must be put back.
    for (uint32_t id = 0; backend->sleepers.count > 0 && id < backend->bodies.count; id++) {
        const body *record = body_at(backend, id);
        if (B2_IS_NON_NULL(record->handle) && record->type != SW_BODY_STATIC &&
            (body_entry(backend, record)->resting || !b2Body_IsAwake(record->handle))) {
            add_sleeper(backend, id, false);
        }
    }
    return SW_OK;
}

// A search of one island, through its sleepers.
typedef struct search {
    sw_backend *backend;
    swi_ids found; ///< Indices in `sleepers`. Has room for all.
    SWI_ARRAY(b2ContactData) contacts;
    SWI_ARRAY(b2JointId) joints;
    bool stays_awake;
} search;

static void visit(search *island, b2BodyId handle)
{
    const sw_backend *backend = island->backend;
    if (b2Body_GetType(handle) == b2_staticBody) {
        return;
    }
    const id_entry *entry = find_entry(&backend->body_ids, handle.index1, handle.generation);
    uint32_t number = entry ? body_at(backend, entry->id)->sleeper : 0;
    if (number == 0) {
        island->stays_awake = true;
    } else if (!backend->sleepers.items[number - 1].is_seen) {
        backend->sleepers.items[number - 1].is_seen = true;
        SWI_PUSH(island->found, number - 1);
    }
}

static sw_result visit_neighbours(search *island, b2BodyId handle)
{
    const sw_allocator *heap = &island->backend->base.heap;
    int contacts = b2Body_GetContactCapacity(handle), joints = b2Body_GetJointCount(handle);
    SWI_TRY(SWI_RESERVE(heap, island->contacts, (size_t)contacts));
    SWI_TRY(SWI_RESERVE(heap, island->joints, (size_t)joints));
    contacts = b2Body_GetContactData(handle, island->contacts.items, contacts);
    joints = b2Body_GetJoints(handle, island->joints.items, joints);
    for (int i = 0; i < contacts; i++) {
        visit(island, b2Shape_GetBody(island->contacts.items[i].shapeIdA));
        visit(island, b2Shape_GetBody(island->contacts.items[i].shapeIdB));
    }
    for (int i = 0; i < joints; i++) {
        visit(island, b2Joint_GetBodyA(island->joints.items[i]));
        visit(island, b2Joint_GetBodyB(island->joints.items[i]));
    }
    return SW_OK;
}

static sw_result settle_island(search *island, b2BodyId first)
{
    sw_backend *backend = island->backend;
    island->found.count = 0;
    island->stays_awake = false;
    visit(island, first);
    for (uint32_t i = 0; i < island->found.count; i++) {
        const sleeper *member = &backend->sleepers.items[island->found.items[i]];
        SWI_TRY(visit_neighbours(island, body_at(backend, member->body)->handle));
    }
    for (uint32_t i = 0; !island->stays_awake && i < island->found.count; i++) {
        sleeper *member = &backend->sleepers.items[island->found.items[i]];
        body *record = body_at(backend, member->body);
        b2Body_SetTransform(record->handle, member->pose.p, member->pose.q);
        b2Body_SetAwake(record->handle, false);
        record->fell_asleep_in = (step_length){backend->dt, backend->substep};
        record->start = member->pose.p;
        member->is_asleep = true;
    }
    return SW_OK;
}

// Takes those that sleep out of the report.
static void forget_sleepers(sw_backend *backend)
{
    swp_base *base = &backend->base;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < base->moved.count; i++) {
        uint32_t number = body_at(backend, base->moved.items[i].body)->sleeper;
        if (number == 0 || !backend->sleepers.items[number - 1].is_asleep) {
            base->moved.items[kept++] = base->moved.items[i];
        }
    }
    base->moved.count = kept;
    for (uint32_t i = 0; i < backend->sleepers.count; i++) {
        body_at(backend, backend->sleepers.items[i].body)->sleeper = 0;
    }
    backend->sleepers.count = 0;
}

void box2d3_settle_sleepers(sw_backend *backend)
{
    const sw_allocator *heap = &backend->base.heap;
    search island = {.backend = backend};
    sw_result result = SWI_RESERVE(heap, island.found, backend->sleepers.count);
    for (uint32_t i = 0; result == SW_OK && i < backend->sleepers.count; i++) {
        const sleeper *each = &backend->sleepers.items[i];
        if (!each->is_seen && each->is_asked) {
            result = settle_island(&island, body_at(backend, each->body)->handle);
        }
    }
    backend->base.out_of_memory |= result != SW_OK;
    SWI_FREE(heap, island.found);
    SWI_FREE(heap, island.contacts);
    SWI_FREE(heap, island.joints);
    forget_sleepers(backend);
}
