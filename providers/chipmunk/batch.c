// Changes enter the space together, just before a step. One at a time, Chipmunk would search every
// contact for each removal, and build a tree as deep as a row of shapes is long.
#include "backend.h"

void chipmunk_queue(body *record)
{
    if (!record->queued) {
        record->queued = true;
        append(&record->backend->queued_bodies, record);
    }
}

// The same calls give the same order.
static void shuffle(sw_backend *backend, swp_array *array)
{
    void **items = SWP_AT(void *, *array, 0);
    for (uint32_t left = array->count; left > 1; left--) {
        backend->random = backend->random * 1664525U + 1013904223U;
        uint32_t pick = (uint32_t)((uint64_t)backend->random * left >> 32);
        void *picked = items[pick];
        items[pick] = items[left - 1];
        items[left - 1] = picked;
    }
}

static bool is_static(cpBody *native)
{
    return cpBodyGetType(native) == CP_BODY_TYPE_STATIC;
}

static bool is_dead(const cpShape *native)
{
    const shape *record = shape_of(native);
    return record && record->dead;
}

static bool is_doomed(const cpArbiter *arbiter)
{
    return is_dead(arbiter->a) || is_dead(arbiter->b);
}

static void queue_if_asleep(cpBody *native)
{
    if (!is_sleeping(native)) {
        return;
    }
    if (body_of(native)) {
        chipmunk_queue(body_of(native));
    } else {
        cpBodyActivate(native);
    }
}

// Sleepers keep their contacts to themselves, so any with a dead shape must wake to give them up.
static void queue_disturbed_sleepers(const sw_backend *backend)
{
    for (uint32_t i = 0; i < backend->dead_shapes.count; i++) {
        cpBody *parent = native_shape(*SWP_AT(shape *, backend->dead_shapes, i))->body;
        queue_if_asleep(parent);
        if (!is_static(parent) || body_of(parent)->checked) {
            continue;
        }
        body_of(parent)->checked = true;
        for (cpArbiter *arbiter = parent->arbiterList; arbiter;
             arbiter = cpArbiterNext(arbiter, parent)) {
            if (is_doomed(arbiter)) {
                queue_if_asleep(arbiter->body_a == parent ? arbiter->body_b : arbiter->body_a);
            }
        }
    }
}

// Nothing sleeps on a kinematic body in Chipmunk, and each costs time in every step. So one that
// stands still is parked as a static body. Its neighbours must be awake while its type changes.
static void park_or_start(body *record)
{
    cpBody *native = &record->native;
    cpVect velocity = native->v;
    cpFloat spin = native->w;
    bool still = cpveql(velocity, cpvzero) && spin == 0;
    if (still && !is_static(native) && record->rest_time == INFINITY) {
        cpBodySetType(native, CP_BODY_TYPE_STATIC);
        cpSpaceReindexShapesForBody(record->backend->space, native);
    } else if (!still && is_static(native)) {
        cpBodyActivateStatic(native, NULL);
        for (cpConstraint *joint = native->constraintList; joint;
             joint = cpConstraintNext(joint, native)) {
            cpConstraintActivateBodies(joint);
        }
        cpBodySetType(native, CP_BODY_TYPE_KINEMATIC);
        native->v = velocity;
        native->w = spin;
    }
}

static void admit_bodies(sw_backend *backend)
{
    // Bodies change trees in this order when they wake, and again when they fall asleep.
    if (backend->base.settings.flags & SW_WORLD_SLEEP) {
        shuffle(backend, &backend->queued_bodies);
    }
    for (uint32_t i = 0; i < backend->queued_bodies.count; i++) {
        body *record = *SWP_AT(body *, backend->queued_bodies, i);
        record->queued = false;
        cpBodyActivate(&record->native);
        if (record->type == SW_BODY_KINEMATIC && !record->dead) {
            park_or_start(record);
        }
        if (!record->native.space) {
            cpSpaceAddBody(backend->space, &record->native);
        }
    }
    backend->queued_bodies.count = 0;
}

static void admit_shapes(sw_backend *backend)
{
    cpSpace *space = backend->space;
    cpHashValue next_id = space->shapeIDCounter;
    shuffle(backend, &backend->new_shapes);
    for (uint32_t i = 0; i < backend->new_shapes.count; i++) {
        shape *record = *SWP_AT(shape *, backend->new_shapes, i);
        cpShape *native = native_shape(record);
        if (!record->dead) {
            space->shapeIDCounter = native->hashid;
            cpSpaceAddShape(space, native);
            backend->new_static_shapes += is_static(native->body);
        }
    }
    space->shapeIDCounter = next_id;
    backend->new_shapes.count = 0;

    // A level that grows a few shapes a step cannot be shuffled.
    uint32_t in_tree = (uint32_t)cpSpatialIndexCount(space->staticShapes);
    if (backend->new_static_shapes > 64 + in_tree / 8) {
        cpBBTreeOptimize(space->staticShapes);
        backend->new_static_shapes = 0;
    }
}

static void remove_where(cpArray *array, bool (*test)(void *item))
{
    int kept = 0;
    for (int i = 0; i < array->num; i++) {
        if (!test(array->arr[i])) {
            array->arr[kept++] = array->arr[i];
        }
    }
    array->num = kept;
}

static bool is_doomed_arbiter(void *item)
{
    return is_doomed(item);
}

static bool is_dead_body(void *item)
{
    return body_of(item) && body_of(item)->dead;
}

static cpBool keep_arbiter(void *item, void *space)
{
    if (!is_doomed(item)) {
        return cpTrue;
    }
    cpArbiterUnthread(item);
    cpArrayPush(((cpSpace *)space)->pooledArbiters, item);
    return cpFalse;
}

static void remove_shapes(sw_backend *backend)
{
    cpSpace *space = backend->space;
    remove_where(space->arbiters, is_doomed_arbiter);
    cpHashSetFilter(space->cachedArbiters, keep_arbiter, space);
    for (uint32_t i = 0; i < backend->dead_shapes.count; i++) {
        shape *record = *SWP_AT(shape *, backend->dead_shapes, i);
        cpShape *native = native_shape(record);
        cpBody *parent = native->body;
        body_of(parent)->checked = false;
        if (native->space) {
            cpSpatialIndex *index = is_static(parent) ? space->staticShapes : space->dynamicShapes;
            cpSpatialIndexRemove(index, native, native->hashid);
            cpBodyRemoveShape(parent, native);
        }
        chipmunk_free_shape(record);
    }
    backend->shape_count -= backend->dead_shapes.count;
    backend->dead_shapes.count = 0;
}

static void remove_bodies(sw_backend *backend)
{
    bool any_static = false;
    for (uint32_t i = 0; i < backend->dead_bodies.count; i++) {
        any_static |= is_static(&(*SWP_AT(body *, backend->dead_bodies, i))->native);
    }
    if (any_static) {
        remove_where(backend->space->staticBodies, is_dead_body);
    }
    remove_where(backend->space->dynamicBodies, is_dead_body);
    for (uint32_t i = 0; i < backend->dead_bodies.count; i++) {
        free(*SWP_AT(body *, backend->dead_bodies, i));
    }
    backend->body_count -= backend->dead_bodies.count;
    backend->dead_bodies.count = 0;
}

void chipmunk_apply_batch(sw_backend *backend)
{
    queue_disturbed_sleepers(backend);
    if (backend->queued_bodies.count > 0) {
        admit_bodies(backend);
    }
    if (backend->new_shapes.count > 0) {
        admit_shapes(backend);
    }
    if (backend->dead_shapes.count > 0) {
        remove_shapes(backend);
    }
    if (backend->dead_bodies.count > 0) {
        remove_bodies(backend);
    }
}

// A sleeping contact belongs to its first body, unless that is static.
static void free_sleeping_contacts(cpBody *root)
{
    for (cpBody *native = root; native; native = native->sleeping.next) {
        for (cpArbiter *arbiter = native->arbiterList; arbiter;
             arbiter = cpArbiterNext(arbiter, native)) {
            if (arbiter->body_a == native || is_static(arbiter->body_a)) {
                cpfree(arbiter->contacts);
            }
        }
    }
}

static void free_shapes(swp_array *records)
{
    for (uint32_t i = 0; i < records->count; i++) {
        if (*SWP_AT(shape *, *records, i)) {
            chipmunk_free_shape(*SWP_AT(shape *, *records, i));
        }
    }
    swp_array_free(records);
}

static void free_bodies(swp_array *records)
{
    for (uint32_t i = 0; i < records->count; i++) {
        free(*SWP_AT(body *, *records, i));
    }
    swp_array_free(records);
}

// Chipmunk would free the sleepers' contacts by waking them all, in quadratic time.
void chipmunk_free_space(sw_backend *backend)
{
    cpSpace *space = backend->space;
    while (space->sleepingComponents->num > 0) {
        free_sleeping_contacts(cpArrayPop(space->sleepingComponents));
    }
    cpSpaceFree(space);
    free_shapes(&backend->shapes);
    free_shapes(&backend->dead_shapes);
    free_bodies(&backend->bodies);
    free_bodies(&backend->dead_bodies);
    swp_array_free(&backend->new_shapes);
    swp_array_free(&backend->queued_bodies);
}
