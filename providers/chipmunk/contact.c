// Contacts. Chipmunk keeps an arbiter for each pair of shapes that overlap, and calls pre_solve()
// for it in every step.
//
// An arbiter's user data is NULL unless the core has been told that the pair touches. Then it is
// the `filter_version` under which the pair was allowed, so the filter is asked again only after a
// refilter.
#include "backend.h"

#include "geometry/geometry.h"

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
           swp_keep_contact(&backend->base, a->id, b->id, from_cp(arbiter->n));
}

// Swivel takes the larger restitution, and only above a threshold speed. Chipmunk would multiply
// the two, and bounce at any speed.
static cpFloat restitution_of(const sw_backend *backend, const cpArbiter *arbiter)
{
    cpFloat restitution = cpfmax(arbiter->a->e, arbiter->b->e);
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
    for (int i = 0; i < arbiter->count; i++) {
        arbiter->contacts[i].jnAcc = arbiter->contacts[i].jtAcc = 0;
    }
    if (SWI_APPEND(&backend->base.heap, backend->begun, arbiter) != SW_OK) {
        backend->base.out_of_memory = true;
    }
}

// For a circle against a polygon, Chipmunk 7.0.3 offsets the polygon's contact point by its radius
// inward instead of outward. This moves the point back, by twice that radius. Later sources have
// mended that but kept the version number, so has_circle_fault() tries it.
static void fix_circle_on_polygon(cpArbiter *arbiter)
{
    if (arbiter->a->klass->type == CP_CIRCLE_SHAPE && arbiter->b->klass->type == CP_POLY_SHAPE) {
        cpVect error = cpvmult(arbiter->n, 2 * shape_of(arbiter->b)->skin);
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

static cpBool pre_solve(cpArbiter *arbiter, cpSpace *space, void *context)
{
    sw_backend *backend = context;
    if (!is_accepted(backend, arbiter)) {
        separate(arbiter, space, context);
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
    cpFloat surface_speed =
        shape_of(arbiter->a)->surface_speed + shape_of(arbiter->b)->surface_speed;
    arbiter->surface_vr = cpvmult(cpvperp(arbiter->n), -surface_speed);
    arbiter->e = restitution_of(backend, arbiter);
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

static sw_provider_contact describe(const cpArbiter *arbiter)
{
    assert(arbiter->count > 0);
    const shape *a = shape_of(arbiter->a);
    const shape *b = shape_of(arbiter->b);
    cpVect center_a = previous_center(arbiter->body_a);
    cpVect center_b = previous_center(arbiter->body_b);
    cpVect sum = cpvzero;
    cpFloat separation = INFINITY;
    cpFloat impulse = 0;
    for (int i = 0; i < arbiter->count; i++) {
        cpVect on_a = cpvadd(center_a, arbiter->contacts[i].r1);
        cpVect on_b = cpvadd(center_b, arbiter->contacts[i].r2);
        sum = cpvadd(sum, cpvadd(on_a, on_b));
        separation = cpfmin(separation, cpvdot(cpvsub(on_b, on_a), arbiter->n));
        impulse += arbiter->contacts[i].jnAcc;
    }
    return (sw_provider_contact){
        .shape_a = a->id,
        .shape_b = b->id,
        .point = from_cp(cpvmult(sum, 0.5 / arbiter->count)),
        .normal = from_cp(arbiter->n),
        .separation = (float)separation + a->skin + b->skin,
        .impulse = (float)impulse,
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

void chipmunk_report_pairs(sw_backend *backend)
{
    for (uint32_t i = 0; i < backend->begun.count; i++) {
        sw_provider_contact contact = describe(backend->begun.items[i]);
        swp_report_began(&backend->base, &contact);
    }
    backend->begun.count = 0;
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
            swp_give_contact(out, i, &contact);
        }
    }
}
