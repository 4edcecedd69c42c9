// Putting bodies to sleep and waking them, in time that is linear in their number; see lists.h.
//
// Chipmunk puts bodies to sleep before it solves, so one that has just lost its support would hang
// in the air. So its step runs with a threshold that is never reached, and only counts time at
// rest. The islands that may sleep are found here, afterwards.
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

// Chipmunk's time at rest is from before the solver, so the speed is tested again.
static bool is_ready_to_sleep(const sw_backend *backend, const cpBody *native)
{
    cpFloat slow = backend->space->idleSpeedThreshold;
    return native->sleeping.idleTime >= time_to_sleep(backend) &&
           cpBodyKineticEnergy(native) <= native->m * slow * slow;
}

// While islands are being found, a body's `sleeping.root` marks it as visited.
static void visit(sw_backend *backend, cpBody *native, cpBody *root)
{
    if (!native->sleeping.root && cpBodyGetType(native) == CP_BODY_TYPE_DYNAMIC) {
        native->sleeping.root = root;
        SWI_PUSH(backend->visited, (island_member){native, root});
    }
}

// Lists the bodies that `root` touches or is joined to, however indirectly. Unless all are ready to
// sleep, they are listed without a root.
static void find_island(sw_backend *backend, cpBody *root)
{
    uint32_t first = backend->visited.count;
    bool may_sleep = true;
    visit(backend, root, root);
    for (uint32_t i = first; i < backend->visited.count; i++) {
        cpBody *native = backend->visited.items[i].body;
        may_sleep = may_sleep && is_ready_to_sleep(backend, native);
        for (cpArbiter *arbiter = native->arbiterList; arbiter;
             arbiter = cpArbiterNext(arbiter, native)) {
            visit(backend, arbiter->body_a == native ? arbiter->body_b : arbiter->body_a, root);
        }
        for (cpConstraint *joint = native->constraintList; joint;
             joint = cpConstraintNext(joint, native)) {
            visit(backend, joint->a == native ? joint->b : joint->a, root);
        }
    }
    for (uint32_t i = first; !may_sleep && i < backend->visited.count; i++) {
        backend->visited.items[i].root = NULL;
    }
}

// Leaves in `visited` the bodies that may sleep.
static void find_sleepers(sw_backend *backend)
{
    const cpArray *awake = backend->space->dynamicBodies;
    backend->visited.count = 0;
    for (int i = 0; i < awake->num; i++) {
        cpBody *native = awake->arr[i];
        if (!native->sleeping.root && is_ready_to_sleep(backend, native)) {
            find_island(backend, native);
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

static void put_to_sleep(cpBody *native, cpBody *root)
{
    if (!is_sleeping(native)) {
        cpBodySleepWithGroup(native, native == root ? NULL : root);
        native->v = cpvzero;
        native->w = 0;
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

bool chipmunk_let_sleep(sw_backend *backend)
{
    cpSpace *space = backend->space;
    // Without memory for this the bodies stay awake, which loses nothing.
    if (SWI_RESERVE(&backend->base.heap, backend->visited, (size_t)space->dynamicBodies->num) !=
        SW_OK) {
        return false;
    }
    find_sleepers(backend);
    if (backend->visited.count == 0) {
        return false;
    }
    shuffle_sleepers(backend);
    int bodies = hide_list(space->dynamicBodies);
    int arbiters = hide_list(space->arbiters);
    int constraints = hide_list(space->constraints);
    for (uint32_t i = 0; i < backend->visited.count; i++) {
        island_member member = backend->visited.items[i];
        put_to_sleep(member.root, member.root);
        put_to_sleep(member.body, member.root);
    }
    show_list(space->dynamicBodies, bodies);
    show_list(space->arbiters, arbiters);
    show_list(space->constraints, constraints);
    remove_where(space->dynamicBodies, is_sleeping_body);
    remove_where(space->arbiters, is_sleeping_arbiter);
    remove_where(space->constraints, is_sleeping_constraint);
    return true;
}
