// Putting bodies to sleep and waking them, in time that is linear in their number; see lists.h.
//
// Chipmunk puts bodies to sleep before it solves, so one that has just lost its support would hang
// in the air. So its step runs with a threshold that is never reached, and only counts time at
// rest. The islands that may sleep are found here, afterwards.
//
// A body that the core puts to sleep may be new, and have no contacts yet. If it slept so, a blow
// would wake a stack one body at a time, and each would sink into the next. So it is only marked as
// drowsy. The next step finds and solves its contacts, and it falls asleep before anything moves.
#include "lists.h"

// Up to this many woken bodies are searched for in the list of sleeping islands. That is quicker
// than looking at every island's body.
#define FEW_BODIES 32

waking chipmunk_begin_waking(cpSpace *space)
{
    return (waking){hide_list(space->sleepingComponents), space->dynamicBodies->num};
}

static bool is_awake_body(void *item)
{
    return !is_sleeping(item);
}

// A body that wakes is added at the end of `dynamicBodies`.
void chipmunk_end_waking(cpSpace *space, waking before)
{
    show_list(space->sleepingComponents, before.islands);
    if (space->dynamicBodies->num - before.awake_bodies > FEW_BODIES) {
        remove_where(space->sleepingComponents, is_awake_body);
        return;
    }
    for (int i = before.awake_bodies; i < space->dynamicBodies->num; i++) {
        cpArrayDeleteObj(space->sleepingComponents, space->dynamicBodies->arr[i]);
    }
}

// Whether some point of the body is faster than `speed`.
static bool is_faster_than(const body *record, cpFloat speed)
{
    const cpBody *native = &record->native;
    cpFloat of_center = cpvlength(native->v);
    cpFloat reach = record->outer_radius + cpvlength(native->cog);
    if (of_center > speed || of_center + cpfabs(native->w) * reach <= speed) {
        return of_center > speed;
    }
    cpVect velocity = cpvunrotate(native->v, rotation_of(native->transform));
    for (const cpShape *part = native->shapeList; part; part = part->next) {
        const sw_primitive *primitive =
            shape_of(part) ? primitive_of(record->backend, shape_of(part)) : NULL;
        for (uint32_t i = 0; primitive && i < primitive->count; i++) {
            cpVect arm = cpvsub(to_cp(primitive->points[i]), native->cog);
            cpFloat of_point = cpvlength(cpvadd(velocity, cpvmult(cpvperp(arm), native->w)));
            if (of_point + cpfabs(native->w) * primitive->radius > speed) {
                return true;
            }
        }
    }
    return false;
}

// Chipmunk's own count goes by the space's speed, so it is replaced.
void chipmunk_time_rest(body *record)
{
    bool rests = !(record->flags & SW_BODY_NEVER_SLEEP) &&
                 cpvlength(record->native.v_bias) <= record->sleep_speed &&
                 !is_faster_than(record, record->sleep_speed);
    record->rest_time = rests ? record->rest_time + record->backend->h : 0;
    record->native.sleeping.idleTime = record->rest_time;
}

typedef bool readiness_fn(const sw_backend *backend, cpBody *native);

// Chipmunk's time at rest is from before the solver, so the speed is tested again.
static bool has_rested(const sw_backend *backend, cpBody *native)
{
    cpFloat slow = backend->space->idleSpeedThreshold;
    return native->sleeping.idleTime >= time_to_sleep(backend) &&
           ((body_of(native) && body_of(native)->sleep_speed >= 0) ||
            cpBodyKineticEnergy(native) <= native->m * slow * slow);
}

static bool is_drowsy(const sw_backend *backend, cpBody *native)
{
    (void)backend;
    return body_of(native) && body_of(native)->drowsy;
}

// While islands are being found, a body's `sleeping.root` marks it as visited. Returns false for a
// kinematic body, which keeps the island awake.
static bool visit(sw_backend *backend, cpBody *native, cpBody *root)
{
    if (native->sleeping.root) {
        return true;
    }
    cpBodyType type = cpBodyGetType(native);
    if (type == CP_BODY_TYPE_DYNAMIC) {
        native->sleeping.root = root;
        SWI_PUSH(backend->visited, (island_member){native, root});
    }
    return type != CP_BODY_TYPE_KINEMATIC;
}

// Lists the bodies that `root` touches or is joined to, however indirectly. Unless all are ready to
// sleep, they are listed without a root.
static void find_island(sw_backend *backend, cpBody *root, readiness_fn *is_ready)
{
    uint32_t first = backend->visited.count;
    bool may_sleep = true;
    visit(backend, root, root);
    for (uint32_t i = first; i < backend->visited.count; i++) {
        cpBody *native = backend->visited.items[i].body;
        may_sleep = may_sleep && is_ready(backend, native);
        for (cpArbiter *arbiter = native->arbiterList; arbiter;
             arbiter = cpArbiterNext(arbiter, native)) {
            may_sleep &=
                visit(backend, arbiter->body_a == native ? arbiter->body_b : arbiter->body_a, root);
        }
        for (cpConstraint *joint = native->constraintList; joint;
             joint = cpConstraintNext(joint, native)) {
            may_sleep &= visit(backend, joint->a == native ? joint->b : joint->a, root);
        }
    }
    for (uint32_t i = first; !may_sleep && i < backend->visited.count; i++) {
        backend->visited.items[i].root = NULL;
    }
}

// Leaves in `visited` the bodies that may sleep.
static void find_sleepers(sw_backend *backend, readiness_fn *is_ready)
{
    const cpArray *awake = backend->space->dynamicBodies;
    for (int i = 0; i < awake->num; i++) {
        cpBody *native = awake->arr[i];
        if (!native->sleeping.root && is_ready(backend, native)) {
            find_island(backend, native, is_ready);
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < backend->visited.count; i++) {
        island_member member = backend->visited.items[i];
        member.body->sleeping.root = NULL;
        if (member.root) {
            backend->visited.items[kept++] = member;
        }
    }
    backend->visited.count = kept;
}

// A sleeper's shapes move to the static tree, which stays shallow only if they come in no order.
static void shuffle_sleepers(sw_backend *backend)
{
    island_member *members = backend->visited.items;
    for (uint32_t left = backend->visited.count; left > 1; left--) {
        uint32_t pick = random_below(backend, left);
        island_member picked = members[pick];
        members[pick] = members[left - 1];
        members[left - 1] = picked;
    }
}

static void fall_asleep(cpBody *native, cpBody *root)
{
    if (!is_sleeping(native)) {
        cpBodySleepWithGroup(native, native == root ? NULL : root);
        native->v = native->v_bias = cpvzero;
        native->w = native->w_bias = 0;
        if (body_of(native)) {
            body_of(native)->rest_time = 0;
            body_of(native)->drowsy = false;
        }
    }
}

static bool is_sleeping_body(void *item)
{
    return is_sleeping(item);
}

static bool is_sleeping_arbiter(void *item)
{
    const cpArbiter *arbiter = item;
    return is_sleeping(arbiter->body_a) || is_sleeping(arbiter->body_b);
}

static bool is_sleeping_constraint(void *item)
{
    const cpConstraint *constraint = item;
    return is_sleeping(constraint->a) || is_sleeping(constraint->b);
}

// Puts to sleep each island whose bodies are all ready. Returns whether there was one.
static bool sleep_islands(sw_backend *backend, readiness_fn *is_ready)
{
    cpSpace *space = backend->space;
    backend->visited.count = 0;
    // Without memory for this the bodies stay awake, which loses nothing.
    if (SWI_RESERVE(&backend->base.heap, backend->visited, (size_t)space->dynamicBodies->num) !=
        SW_OK) {
        return false;
    }
    find_sleepers(backend, is_ready);
    if (backend->visited.count == 0) {
        return false;
    }
    shuffle_sleepers(backend);
    int bodies = hide_list(space->dynamicBodies);
    int arbiters = hide_list(space->arbiters);
    int constraints = hide_list(space->constraints);
    for (uint32_t i = 0; i < backend->visited.count; i++) {
        island_member member = backend->visited.items[i];
        fall_asleep(member.root, member.root);
        fall_asleep(member.body, member.root);
    }
    show_list(space->dynamicBodies, bodies);
    show_list(space->arbiters, arbiters);
    show_list(space->constraints, constraints);
    remove_where(space->dynamicBodies, is_sleeping_body);
    remove_where(space->arbiters, is_sleeping_arbiter);
    remove_where(space->constraints, is_sleeping_constraint);
    return true;
}

bool chipmunk_let_sleep(sw_backend *backend)
{
    return sleep_islands(backend, has_rested);
}

void chipmunk_settle_drowsy_bodies(sw_backend *backend, int awake_before)
{
    const cpArray *awake = backend->space->dynamicBodies;
    const cpArray *arbiters = backend->space->arbiters;
    // A sleeper that this step woke may have been touched by a drowsy body only.
    for (int i = 0; i < awake->num; i++) {
        body *record = body_of(awake->arr[i]);
        if (record) {
            record->drowsy |= i >= awake_before;
            record->previous = record->native.transform;
        }
    }
    // Chipmunk does not warm start a new contact, and marks only the awake ones as no longer new.
    for (int i = 0; i < arbiters->num; i++) {
        ((cpArbiter *)arbiters->arr[i])->state = CP_ARBITER_STATE_NORMAL;
    }
    if (backend->base.settings.flags & SW_WORLD_SLEEP) {
        sleep_islands(backend, is_drowsy);
    }
    for (int i = 0; i < awake->num; i++) {
        if (body_of(awake->arr[i])) {
            body_of(awake->arr[i])->drowsy = false;
        }
    }
    backend->any_drowsy = false;
}
