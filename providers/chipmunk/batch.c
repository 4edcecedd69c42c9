// Applies all the changes to bodies, shapes and joints together, just before a step.
//
// One at a time they would be slow. cpSpaceRemoveShape() searches every contact, so here one pass
// over the contacts serves all removals. And Chipmunk never balances its bounding-box tree, so
// shapes added in a row would make it as deep as the row is long; here they go in shuffled.
#include "lists.h"

// Fewer new static shapes than this, plus an eighth of all, are not worth a rebuild of their tree.
#define REBUILD_THRESHOLD 64

// A Fisher-Yates shuffle of an array of pointers.
static void shuffle(sw_backend *backend, void **items, uint32_t count)
{
    for (uint32_t left = count; left > 1; left--) {
        uint32_t pick = random_below(backend, left);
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

static bool has_dead_shape(const cpArbiter *arbiter)
{
    return is_dead(arbiter->a) || is_dead(arbiter->b);
}

// Wakes the sleeping bodies that own or touch a dead shape. Chipmunk takes a sleeping body's
// contacts out of the space's lists, where remove_shapes() would not find them.
static void wake_around_dead_shapes(const sw_backend *backend)
{
    for (uint32_t i = 0; i < backend->dead_shapes.count; i++) {
        cpBody *parent = native_shape(backend->dead_shapes.items[i])->body;
        chipmunk_queue_if_asleep(parent);
        if (!is_static(parent) || body_of(parent)->contacts_searched) {
            continue;
        }
        body_of(parent)->contacts_searched = true;
        for (cpArbiter *arbiter = parent->arbiterList; arbiter;
             arbiter = cpArbiterNext(arbiter, parent)) {
            if (has_dead_shape(arbiter)) {
                chipmunk_queue_if_asleep(arbiter->body_a == parent ? arbiter->body_b
                                                                   : arbiter->body_a);
            }
        }
    }
}

// In Chipmunk no body can sleep while it touches a kinematic one, and every kinematic body costs
// time in each step. So one that stands still is parked: made static until it moves again.
static bool must_park(body *record)
{
    return record->type == SW_BODY_KINEMATIC && !record->dead && !is_static(&record->native) &&
           cpveql(record->native.v, cpvzero) && record->native.w == 0 &&
           record->rest_time == INFINITY;
}

static bool must_unpark(body *record)
{
    return record->type == SW_BODY_KINEMATIC && !record->dead && is_static(&record->native) &&
           !(cpveql(record->native.v, cpvzero) && record->native.w == 0);
}

// Chipmunk's setter would also stop the body.
static void make_kinematic(cpBody *native)
{
    cpVect velocity = native->v;
    cpFloat spin = native->w;
    cpBodySetType(native, CP_BODY_TYPE_KINEMATIC);
    native->v = velocity;
    native->w = spin;
}

// Adds the new ones among the queued bodies, in order, and leaves the others in the queue.
static void add_new_bodies(sw_backend *backend)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < backend->queued_bodies.count; i++) {
        body *record = backend->queued_bodies.items[i];
        assert(record->queued);
        record->queued = false;
        if (record->native.space) {
            backend->queued_bodies.items[kept++] = record;
            continue;
        }
        if (must_unpark(record)) {
            make_kinematic(&record->native);
        }
        cpSpaceAddBody(backend->space, &record->native);
    }
    backend->queued_bodies.count = kept;
}

// The bodies that touch a parked one, or are joined to it, must be awake when its type changes.
static void wake_queued_bodies(const sw_backend *backend)
{
    waking before = chipmunk_begin_waking(backend->space);
    for (uint32_t i = 0; i < backend->queued_bodies.count; i++) {
        cpBody *native = &backend->queued_bodies.items[i]->native;
        cpBodyActivate(native);
        if (must_unpark(body_of(native))) {
            cpBodyActivateStatic(native, NULL);
            for (cpConstraint *joint = native->constraintList; joint;
                 joint = cpConstraintNext(joint, native)) {
                cpConstraintActivateBodies(joint);
            }
        }
    }
    chipmunk_end_waking(backend->space, before);
}

static bool is_static_body(void *item)
{
    return is_static(item);
}

static bool is_moving_body(void *item)
{
    return !is_static(item);
}

static void park_queued_bodies(const sw_backend *backend)
{
    cpSpace *space = backend->space;
    int statics = space->staticBodies->num;
    int length = hide_list(space->dynamicBodies);
    for (uint32_t i = 0; i < backend->queued_bodies.count; i++) {
        body *record = backend->queued_bodies.items[i];
        if (must_park(record)) {
            cpBodySetType(&record->native, CP_BODY_TYPE_STATIC);
            cpSpaceReindexShapesForBody(space, &record->native);
        }
    }
    show_list(space->dynamicBodies, length);
    if (space->staticBodies->num > statics) {
        remove_where(space->dynamicBodies, is_static_body);
    }
}

static void unpark_queued_bodies(const sw_backend *backend)
{
    cpSpace *space = backend->space;
    int movers = space->dynamicBodies->num;
    int length = hide_list(space->staticBodies);
    for (uint32_t i = 0; i < backend->queued_bodies.count; i++) {
        if (must_unpark(backend->queued_bodies.items[i])) {
            make_kinematic(&backend->queued_bodies.items[i]->native);
        }
    }
    show_list(space->staticBodies, length);
    if (space->dynamicBodies->num > movers) {
        remove_where(space->staticBodies, is_moving_body);
    }
}

static void apply_queued_bodies(sw_backend *backend)
{
    add_new_bodies(backend);
    // A body's shapes move between the static and the dynamic tree when it wakes or is parked, and
    // they do so in this order.
    shuffle(backend, (void **)backend->queued_bodies.items, backend->queued_bodies.count);
    wake_queued_bodies(backend);
    park_queued_bodies(backend);
    unpark_queued_bodies(backend);
    backend->queued_bodies.count = 0;
}

// Their bodies are awake by now.
static void add_new_constraints(sw_backend *backend)
{
    for (uint32_t i = 0; i < backend->new_constraints.count; i++) {
        cpSpaceAddConstraint(backend->space, backend->new_constraints.items[i]);
    }
    backend->new_constraints.count = 0;
}

// While remove_constraints() runs, the dead ones are those with no space.
static bool is_dead_constraint(void *item)
{
    return !((cpConstraint *)item)->space;
}

// The one body that is not the core's is the space's own, which stands for a missing body A.
static bool *lost_constraints(cpBody *native, bool *of_space)
{
    return body_of(native) ? &body_of(native)->lost_constraints : of_space;
}

static void unlink_dead_constraints(cpBody *native, bool *is_due)
{
    for (cpConstraint **link = &native->constraintList; *is_due && *link;) {
        cpConstraint **next = (*link)->a == native ? &(*link)->next_a : &(*link)->next_b;
        if (is_dead_constraint(*link)) {
            *link = *next;
        } else {
            link = next;
        }
    }
    *is_due = false;
}

// cpSpaceRemoveConstraint() searches the space's list and both bodies' for each. Here every list is
// walked once. The bodies are awake by now, so the space's list has all of their constraints.
static void remove_constraints(sw_backend *backend)
{
    const constraint_list dead = backend->dead_constraints;
    bool of_space = false;
    for (uint32_t i = 0; i < dead.count; i++) {
        dead.items[i]->space = NULL;
        *lost_constraints(dead.items[i]->a, &of_space) = true;
        *lost_constraints(dead.items[i]->b, &of_space) = true;
    }
    remove_where(backend->space->constraints, is_dead_constraint);
    for (uint32_t i = 0; i < dead.count; i++) {
        unlink_dead_constraints(dead.items[i]->a, lost_constraints(dead.items[i]->a, &of_space));
        unlink_dead_constraints(dead.items[i]->b, lost_constraints(dead.items[i]->b, &of_space));
        cpConstraintFree(dead.items[i]);
    }
    assert(backend->constraint_count >= dead.count);
    backend->constraint_count -= dead.count;
    backend->dead_constraints.count = 0;
}

static void add_new_shapes(sw_backend *backend)
{
    cpSpace *space = backend->space;
    cpHashValue next_id = space->shapeIDCounter;
    shuffle(backend, (void **)backend->new_shapes.items, backend->new_shapes.count);
    for (uint32_t i = 0; i < backend->new_shapes.count; i++) {
        shape *record = backend->new_shapes.items[i];
        cpShape *native = native_shape(record);
        if (!record->dead) {
            // Chipmunk takes the shape's id from this counter; it must keep the one that it has.
            space->shapeIDCounter = native->hashid;
            cpSpaceAddShape(space, native);
            backend->new_static_shapes += is_static(native->body);
        }
    }
    space->shapeIDCounter = next_id;
    backend->new_shapes.count = 0;

    // Shuffling does not help a level that grows by a few shapes a step, so the tree is also
    // rebuilt.
    uint32_t in_tree = (uint32_t)cpSpatialIndexCount(space->staticShapes);
    if (backend->new_static_shapes > REBUILD_THRESHOLD + in_tree / 8) {
        cpBBTreeOptimize(space->staticShapes);
        backend->new_static_shapes = 0;
    }
}

static bool is_dead_arbiter(void *item)
{
    return has_dead_shape(item);
}

static bool is_dead_body(void *item)
{
    return body_of(item) && body_of(item)->dead;
}

// A filter for the space's cache of arbiters. Those of dead shapes go back to Chipmunk's pool.
static cpBool keep_arbiter(void *item, void *space)
{
    if (!has_dead_shape(item)) {
        return cpTrue;
    }
    cpArbiterUnthread(item);
    cpArrayPush(((cpSpace *)space)->pooledArbiters, item);
    return cpFalse;
}

static void remove_shapes(sw_backend *backend)
{
    cpSpace *space = backend->space;
    remove_where(space->arbiters, is_dead_arbiter);
    cpHashSetFilter(space->cachedArbiters, keep_arbiter, space);
    for (uint32_t i = 0; i < backend->dead_shapes.count; i++) {
        shape *record = backend->dead_shapes.items[i];
        cpShape *native = native_shape(record);
        cpBody *parent = native->body;
        assert(record->dead);
        body_of(parent)->contacts_searched = false;
        if (native->space) {
            cpSpatialIndex *index = is_static(parent) ? space->staticShapes : space->dynamicShapes;
            cpSpatialIndexRemove(index, native, native->hashid);
            cpBodyRemoveShape(parent, native);
        }
        chipmunk_free_shape(record);
    }
    assert(backend->shape_count >= backend->dead_shapes.count);
    backend->shape_count -= backend->dead_shapes.count;
    backend->dead_shapes.count = 0;
}

static void remove_bodies(sw_backend *backend)
{
    bool any_static = false;
    for (uint32_t i = 0; i < backend->dead_bodies.count; i++) {
        any_static |= is_static(&backend->dead_bodies.items[i]->native);
    }
    if (any_static) {
        remove_where(backend->space->staticBodies, is_dead_body);
    }
    remove_where(backend->space->dynamicBodies, is_dead_body);
    for (uint32_t i = 0; i < backend->dead_bodies.count; i++) {
        free(backend->dead_bodies.items[i]);
    }
    assert(backend->body_count >= backend->dead_bodies.count);
    backend->body_count -= backend->dead_bodies.count;
    backend->dead_bodies.count = 0;
}

void chipmunk_apply_batch(sw_backend *backend)
{
    wake_around_dead_shapes(backend);
    apply_queued_bodies(backend);
    add_new_constraints(backend);
    if (backend->dead_constraints.count > 0) {
        remove_constraints(backend);
    }
    if (backend->new_shapes.count > 0) {
        add_new_shapes(backend);
    }
    if (backend->dead_shapes.count > 0) {
        remove_shapes(backend);
    }
    if (backend->dead_bodies.count > 0) {
        remove_bodies(backend);
    }
}

// Frees the copies of contact points that Chipmunk makes for a sleeping group of bodies. Both
// bodies list an arbiter, so it is freed from its first, or from the other if the first is static.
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

static void free_shapes(const sw_allocator *heap, shape_list *records)
{
    for (uint32_t i = 0; i < records->count; i++) {
        if (records->items[i]) {
            chipmunk_free_shape(records->items[i]);
        }
    }
    SWI_FREE(heap, *records);
}

static void free_bodies(const sw_allocator *heap, body_list *records)
{
    for (uint32_t i = 0; i < records->count; i++) {
        free(records->items[i]);
    }
    SWI_FREE(heap, *records);
}

// cpSpaceFree() would wake every sleeping body to free its contacts, which takes quadratic time. So
// those are freed here first.
void chipmunk_free_space(sw_backend *backend)
{
    cpSpace *space = backend->space;
    while (space->sleepingComponents->num > 0) {
        free_sleeping_contacts(cpArrayPop(space->sleepingComponents));
    }
    cpSpaceFree(space);
    free_shapes(&backend->base.heap, &backend->shapes);
    free_shapes(&backend->base.heap, &backend->dead_shapes);
    free_bodies(&backend->base.heap, &backend->bodies);
    free_bodies(&backend->base.heap, &backend->dead_bodies);
    SWI_FREE(&backend->base.heap, backend->new_shapes);
    SWI_FREE(&backend->base.heap, backend->queued_bodies);
}
