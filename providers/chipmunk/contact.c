// Contacts. Chipmunk keeps an arbiter for each pair of shapes that overlap, and calls pre_solve()
// for it in every step.
//
// An arbiter's user data is NULL unless the core has been told that the pair touches. Then it is
// the `filter_version` under which the pair was allowed, so the filter is asked again only after a
// refilter.
#include "backend.h"

#include "geometry/geometry.h"
#include "geometry/material.h"

// Two normals count as the same if their dot product is above this, the cosine of 0.8 degrees.
#define SAME_NORMAL_COSINE 0.9999

static bool is_on_face(const sw_backend *backend, const cpShape *edge, cpVect outward)
{
    cpVect face = to_cp(primitive_of(backend, shape_of(edge))->normals[0]);
    return cpvdot(cpTransformVect(edge->body->transform, face), outward) > SAME_NORMAL_COSINE;
}

// Gives the arbiter the manifold's normal and points. It keeps its own number of points, and with
// them the impulses that it warm starts from.
static void replace_points(cpArbiter *arbiter, const swg_manifold *manifold, cpVect origin)
{
    cpFloat skins = shape_of(arbiter->a)->skin + shape_of(arbiter->b)->skin;
    uint32_t deepest =
        manifold->count == 2 && manifold->points[1].separation < manifold->points[0].separation;
    arbiter->n = to_cp(manifold->normal);
    for (int i = 0; i < arbiter->count; i++) {
        uint32_t from = arbiter->count == 2 && manifold->count == 2 ? (uint32_t)i : deepest;
        cpVect point = cpvadd(origin, to_cp(manifold->points[from].offset));
        cpVect half = cpvmult(arbiter->n, 0.5 * (manifold->points[from].separation - skins));
        arbiter->contacts[i].r1 = cpvsub(cpvsub(point, half), arbiter->body_a->p);
        arbiter->contacts[i].r2 = cpvsub(cpvadd(point, half), arbiter->body_b->p);
    }
}

// Whether a contact with a chain's edge is real. Chipmunk's segments are two-sided, and its test
// for the seams between them depends on rounding. So unless the normal is that of the edge's solid
// face, Swivel's own geometry finds the contact again, using the ghost vertices, and corrects or
// drops it.
static bool meets_edge(const sw_backend *backend, cpArbiter *arbiter)
{
    const shape *a = shape_of(arbiter->a);
    const shape *b = shape_of(arbiter->b);
    if (a->is_edge ? is_on_face(backend, arbiter->a, arbiter->n)
                   : is_on_face(backend, arbiter->b, cpvneg(arbiter->n))) {
        return true;
    }
    cpVect origin = cpBodyGetPosition(arbiter->body_a);
    float skins = a->skin + b->skin;
    swg_manifold manifold = swg_collide(
        primitive_of(backend, a), pose_of(arbiter->body_a->transform, origin),
        primitive_of(backend, b), pose_of(arbiter->body_b->transform, origin), skins, skins);
    if (manifold.count > 0 && cpvdot(to_cp(manifold.normal), arbiter->n) <= SAME_NORMAL_COSINE) {
        replace_points(arbiter, &manifold, origin);
    }
    return manifold.count > 0;
}

bool chipmunk_keep_contact(const sw_backend *backend, const shape *a, const shape *b,
                           sw_vec2 normal, const cpTransform *from_a, const cpTransform *from_b)
{
    if (backend->substep == 0) {
        return swp_keep_contact(&backend->base, a->id, b->id, normal);
    }
    return swp_keep_contact_at(&backend->base, a->id, b->id, normal, pose_of(*from_a, cpvzero),
                               pose_of(*from_b, cpvzero));
}

// Whether the contact passes the filter, the test for edges and the one-way rule.
static bool is_accepted(const sw_backend *backend, cpArbiter *arbiter)
{
    const shape *a = shape_of(arbiter->a);
    const shape *b = shape_of(arbiter->b);
    bool allowed = (uintptr_t)arbiter->data == backend->filter_version ||
                   swp_may_collide(&backend->base, a->id, b->id);
    if (!allowed || ((a->is_edge || b->is_edge) && !meets_edge(backend, arbiter))) {
        return false;
    }
    return !(a->one_way || b->one_way) ||
           chipmunk_keep_contact(backend, a, b, from_cp(arbiter->n), &arbiter->body_a->transform,
                                 &arbiter->body_b->transform);
}

// Swivel combines restitutions by the shapes' rules, and bounces only above a threshold speed.
// Chipmunk would multiply the two, and bounce at any speed.
static cpFloat restitution_of(const sw_backend *backend, const cpArbiter *arbiter)
{
    if (arbiter->a->e + arbiter->b->e == 0) {
        return 0;
    }
    cpFloat restitution =
        swg_pair_restitution((float)arbiter->a->e, shape_of(arbiter->a)->restitution_combine,
                             (float)arbiter->b->e, shape_of(arbiter->b)->restitution_combine);
    for (int i = 0; restitution > 0 && i < arbiter->count; i++) {
        const struct cpContact *point = &arbiter->contacts[i];
        cpFloat approach = -normal_relative_velocity(arbiter->body_a, arbiter->body_b, point->r1,
                                                     point->r2, arbiter->n);
        if (approach > backend->base.settings.restitution_threshold) {
            return restitution;
        }
    }
    return 0;
}

static void mix_materials(const sw_backend *backend, cpArbiter *arbiter)
{
    const shape *a = shape_of(arbiter->a);
    const shape *b = shape_of(arbiter->b);
    arbiter->surface_vr = cpvmult(cpvperp(arbiter->n), -(a->surface_speed + b->surface_speed));
    arbiter->e = restitution_of(backend, arbiter);
    // Chipmunk has mixed the frictions by the default rule already.
    if (a->friction_combine || b->friction_combine) {
        arbiter->u =
            swg_pair_friction(a->friction, a->friction_combine, b->friction, b->friction_combine);
    }
}

static void separate(cpArbiter *arbiter, cpSpace *space, void *context)
{
    (void)space;
    if (arbiter->data) {
        sw_backend *backend = context;
        swp_report_ended(&backend->base, shape_of(arbiter->a)->id, shape_of(arbiter->b)->id);
        arbiter->data = NULL;
    }
}

static void begin(sw_backend *backend, cpArbiter *arbiter)
{
    // A cached arbiter still holds the impulses of its last touch. Chipmunk does not apply them,
    // but would add this step's to them.
    cpVect sum = cpvzero;
    for (struct cpContact *point = arbiter->contacts; point < arbiter->contacts + arbiter->count;
         point++) {
        point->jnAcc = point->jtAcc = 0;
        sum =
            cpvadd(sum, relative_velocity(arbiter->body_a, arbiter->body_b, point->r1, point->r2));
    }
    begun_pair pair = {arbiter, cpvmult(sum, 1.0 / arbiter->count)};
    if (SWI_APPEND(&backend->base.heap, backend->begun, pair) != SW_OK) {
        backend->base.out_of_memory = true;
    }
}

// For a circle against a polygon, Chipmunk 7.0.3 offsets the polygon's contact point by its radius
// inward instead of outward. This moves the point back, by twice that radius. Later sources have
// mended that but kept the version number, so has_circle_fault() tries it.
static void fix_circle_on_polygon(cpArbiter *arbiter)
{
    if (arbiter->a->klass->type == CP_CIRCLE_SHAPE && arbiter->b->klass->type == CP_POLY_SHAPE) {
        cpVect error = cpvmult(arbiter->n, 2 * ((const cpPolyShape *)arbiter->b)->r);
        arbiter->contacts[0].r2 = cpvsub(arbiter->contacts[0].r2, error);
    }
}

// Sinks a circle 0.5 m deep into a rounded square, and looks on which side of the square's sharp
// face, at x = 1, the contact point lies. It should be at 2.
static bool has_circle_fault(void)
{
    cpCircleShape circle;
    cpPolyShape square;
    cpCircleShapeInit(&circle, NULL, 1, cpv(2.5, 0));
    cpBoxShapeInit(&square, NULL, 2, 2, 1);
    cpShapeUpdate(&circle.shape, cpTransformIdentity);
    cpShapeUpdate(&square.shape, cpTransformIdentity);
    cpContactPointSet contact = cpShapesCollide(&circle.shape, &square.shape);
    cpShapeDestroy(&square.shape);
    assert(contact.count == 1);
    return contact.points[0].pointB.x < 1;
}

// The core sweeps bullets, along straight paths, so none may be bounced partway through a step.
static bool is_late_for_bullet(const sw_backend *backend, const cpArbiter *arbiter)
{
    return backend->substep > 0 && !arbiter->data &&
           ((body_of(arbiter->body_a)->flags | body_of(arbiter->body_b)->flags) & SW_BODY_BULLET);
}

static cpBool pre_solve(cpArbiter *arbiter, cpSpace *space, void *context)
{
    sw_backend *backend = context;
    if (is_late_for_bullet(backend, arbiter) || !is_accepted(backend, arbiter)) {
        // After the first substep the pair ends in the next step, if at all. A body that is pressed
        // through a one-way shape must still stand on it, for the core to bring it back.
        if (backend->substep == 0) {
            separate(arbiter, space, context);
        }
        return cpFalse;
    }
    if (!arbiter->data) {
        begin(backend, arbiter);
    }
    arbiter->data =
        (void *)backend->filter_version; // NOLINT(performance-no-int-to-ptr): only a mark
    if (backend->misplaces_circle_contacts) {
        fix_circle_on_polygon(arbiter);
    }
    mix_materials(backend, arbiter);
    return cpTrue;
}

void chipmunk_handle_contacts(sw_backend *backend)
{
    cpCollisionHandler *handler =
        cpSpaceAddCollisionHandler(backend->space, CORE_SHAPE, CORE_SHAPE);
    handler->beginFunc = cpCollisionHandlerDoNothing.beginFunc;
    handler->preSolveFunc = pre_solve;
    handler->postSolveFunc = cpCollisionHandlerDoNothing.postSolveFunc;
    handler->separateFunc = separate;
    handler->userData = backend;
    backend->misplaces_circle_contacts = has_circle_fault();
}

// The centre of mass at the last collision pass, which an arbiter's points are relative to.
static cpVect previous_center(cpBody *native)
{
    return cpTransformPoint(body_of(native)->previous, native->cog);
}

// As of the last substep.
static sw_provider_contact describe(const cpArbiter *arbiter)
{
    assert(arbiter->count > 0);
    const shape *a = shape_of(arbiter->a);
    const shape *b = shape_of(arbiter->b);
    cpVect center_a = previous_center(arbiter->body_a);
    cpVect center_b = previous_center(arbiter->body_b);
    cpVect sum = cpvzero;
    cpFloat separation = INFINITY;
    for (int i = 0; i < arbiter->count; i++) {
        cpVect on_a = cpvadd(center_a, arbiter->contacts[i].r1);
        cpVect on_b = cpvadd(center_b, arbiter->contacts[i].r2);
        sum = cpvadd(sum, cpvadd(on_a, on_b));
        separation = cpfmin(separation, cpvdot(cpvsub(on_b, on_a), arbiter->n));
    }
    return (sw_provider_contact){
        .shape_a = a->id,
        .shape_b = b->id,
        .point = from_cp(cpvmult(sum, 0.5 / arbiter->count)),
        .normal = from_cp(arbiter->n),
        .separation = (float)separation + a->skin + b->skin,
        .impulse = (float)normal_impulse(arbiter),
    };
}

static int compare_pairs(const void *left, const void *right)
{
    const sw_provider_pair *a = left;
    const sw_provider_pair *b = right;
    if (a->shape_a != b->shape_a) {
        return a->shape_a < b->shape_a ? -1 : 1;
    }
    return (a->shape_b > b->shape_b) - (a->shape_b < b->shape_b);
}

// An arbiter holds only one substep's impulse, and may be gone before the step ends.
static sw_result add_up_impulses(sw_backend *backend)
{
    const sw_allocator *heap = &backend->base.heap;
    const cpArray *arbiters = backend->space->arbiters;
    size_t most = backend->impulses.count + (size_t)arbiters->num;
    SWI_TRY(SWI_RESERVE(heap, backend->impulses, most));
    SWI_TRY(swi_map_reserve(heap, &backend->impulse_indices, most));
    for (int i = 0; i < arbiters->num; i++) {
        const cpArbiter *arbiter = arbiters->arr[i];
        if (!shape_of(arbiter->a) || !shape_of(arbiter->b)) {
            continue;
        }
        uint64_t key = swi_pair_key(shape_of(arbiter->a)->id, shape_of(arbiter->b)->id);
        uint32_t index = swi_map_get(&backend->impulse_indices, key);
        if (index == SWI_NONE) {
            index = backend->impulses.count;
            swi_map_put(&backend->impulse_indices, key, index);
            SWI_PUSH(backend->impulses, 0);
        }
        backend->impulses.items[index] += (float)normal_impulse(arbiter);
    }
    return SW_OK;
}

// Turns a contact's impulse of one substep into that of the step. A pair with no sum slept through
// the step, under a steady load.
static void extend_impulse(const sw_backend *backend, sw_provider_contact *contact)
{
    uint32_t index =
        swi_map_get(&backend->impulse_indices, swi_pair_key(contact->shape_a, contact->shape_b));
    contact->impulse = index == SWI_NONE ? contact->impulse * (float)backend->substeps
                                         : backend->impulses.items[index];
}

void chipmunk_collect_pairs(sw_backend *backend)
{
    for (uint32_t i = 0; i < backend->begun.count; i++) {
        sw_provider_contact contact = describe(backend->begun.items[i].arbiter);
        swp_report_began(&backend->base, &contact);
        swp_report_velocity(&backend->base, from_cp(backend->begun.items[i].velocity));
    }
    backend->begun.count = 0;
    if (backend->substep == 0 && backend->impulses.count > 0) {
        backend->impulses.count = 0;
        swi_map_clear(&backend->impulse_indices);
    }
    if (backend->substeps > 1 && add_up_impulses(backend) != SW_OK) {
        backend->base.out_of_memory = true;
    }
}

void chipmunk_report_pairs(sw_backend *backend)
{
    for (uint32_t i = 0; backend->substeps > 1 && i < backend->base.began.count; i++) {
        sw_provider_contact *contact = &backend->base.began.items[i];
        extend_impulse(backend, contact);
        *contact = swp_made_finite(*contact);
    }
    // Chipmunk ends pairs in an order that depends on addresses, which differ from run to run.
    if (backend->base.ended.count > 1) {
        qsort(backend->base.ended.items, backend->base.ended.count, sizeof(sw_provider_pair),
              compare_pairs);
    }
}

static bool joins(const cpArbiter *arbiter, const cpShape *a, const cpShape *b)
{
    return (arbiter->a == a && arbiter->b == b) || (arbiter->a == b && arbiter->b == a);
}

// Both bodies list the arbiter. The search walks both lists at once and stops when either ends, so
// a crate on a large floor costs only the crate's list.
static const cpArbiter *find_arbiter(const cpShape *a, const cpShape *b)
{
    cpArbiter *of_a = a->body->arbiterList;
    cpArbiter *of_b = b->body->arbiterList;
    while (of_a && of_b) {
        if (joins(of_a, a, b)) {
            return of_a;
        }
        if (joins(of_b, a, b)) {
            return of_b;
        }
        of_a = cpArbiterNext(of_a, a->body);
        of_b = cpArbiterNext(of_b, b->body);
    }
    return NULL;
}

void chipmunk_read_contacts(const sw_backend *backend, sw_span pairs, sw_buffer out)
{
    for (uint32_t i = 0; i < pairs.count; i++) {
        const sw_provider_pair *pair = SW_AT(sw_provider_pair, pairs, i);
        shape *a = shape_at(backend, pair->shape_a);
        shape *b = shape_at(backend, pair->shape_b);
        const cpArbiter *arbiter = a && b ? find_arbiter(native_shape(a), native_shape(b)) : NULL;
        if (arbiter && arbiter->data && arbiter->count > 0) {
            sw_provider_contact contact = describe(arbiter);
            extend_impulse(backend, &contact);
            swp_give_contact(out, i, &contact);
        }
    }
}
