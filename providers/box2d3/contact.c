// Contacts: answering Box2D's filter and pre-solve callbacks, and describing its contacts to the
// core.
#include "backend.h"

#include <stdlib.h>

// In m/s. A contact that closes more slowly carries a steady load, and is not an impact. It is
// above the 0.16 m/s that Earth's gravity adds in a step of 1/60 s.
#define IMPACT_SPEED 0.25f

// In metres: Box2D's speculative distance, across which shapes begin to touch.
#define TOUCHING_GAP 0.02f

// The sine of the steepest angle, 30°, at which a path glances off a surface.
#define GLANCING 0.5f

enum {
    STACK_CONTACTS = 24, // A search through more contacts than this takes its buffer from the heap.
    NEW_CONTACTS = 2,    // A search tries this many first.
    AHEAD = 2,           // How many pairs ahead their shapes are fetched.
};

bool box2d3_filter(b2ShapeId a, b2ShapeId b, void *context)
{
    const sw_backend *backend = context;
    sw_provider_pair pair;
    return !find_pair(backend, a, b, &pair) ||
           swp_may_collide(&backend->base, pair.shape_a, pair.shape_b);
}

// Box2D's own sweep costs a body the rest of its step. The core's does not, so it gets bullets, and
// the glancing blows of a body such as a wheel, which would fall behind what it is joined to. Box2D
// does not say that it is asking for a sweep, but by then it has moved the body.
static bool is_left_to_core(const sw_backend *backend, uint32_t shape_id, b2Vec2 normal)
{
    const body *record = body_at(backend, shape_at(backend, shape_id)->body);
    if (!record->is_bullet && record->moving_joints == 0) {
        return false;
    }
    sw_vec2 path = swg_sub(from_b2(b2Body_GetPosition(record->handle)), from_b2(record->start));
    return !swg_is_zero(path) &&
           (record->is_bullet || -swg_dot(path, from_b2(normal)) < GLANCING * swg_length(path));
}

bool box2d3_pre_solve(b2ShapeId a, b2ShapeId b, b2Manifold *manifold, void *context)
{
    const sw_backend *backend = context;
    sw_provider_pair pair;
    if (!find_pair(backend, a, b, &pair)) {
        return true;
    }
    // In a sweep, the moving shape is B.
    if (backend->has_had_tracking && is_left_to_core(backend, pair.shape_b, manifold->normal)) {
        return false;
    }
    box2d3_merge_bounce(backend, pair, manifold);
    // Box2D also asks about very elastic shapes, for the bounce alone.
    const id_entry *entries = backend->shape_ids.items;
    return manifold->pointCount > 0 &&
           (!(entries[a.index1].is_one_way || entries[b.index1].is_one_way) ||
            swp_keep_contact(&backend->base, pair.shape_a, pair.shape_b,
                             from_b2(manifold->normal)));
}

// Adds the body's speed along `normal` to `*speed`, and its inverse effective mass along it, 1/m +
// (arm × normal)²/I, to `*inverse_mass`. `arm` leads from its centre of mass to the contact.
static void add_response(const body *record, b2Vec2 arm, b2Vec2 normal, float *speed,
                         float *inverse_mass)
{
    if (record->type == SW_BODY_STATIC) {
        return;
    }
    float lever = b2Cross(arm, normal);
    *speed += b2Dot(b2Body_GetLinearVelocity(record->handle), normal) +
              b2Body_GetAngularVelocity(record->handle) * lever;
    *inverse_mass += swp_inverse(record->mass.mass) +
                     swp_inverse(record->mass.rotationalInertia) * lever * lever;
}

// Estimates the normal impulse of the whole step, which Box2D does not report.
//
// Its totalNormalImpulse adds up the accumulated impulse twice in each substep: after the solve,
// and again after the relaxation. For a steady load that is twice the true impulse. For an impact
// it is no fixed multiple, so the impulse is taken from the change in the normal velocity:
//
//   impulse = (speed after - speed before) / inverse effective mass
//
// Two points count as one, placed between them by their shares of the total.
static float impulse_of(const sw_backend *backend, sw_provider_pair pair,
                        const b2Manifold *manifold)
{
    const b2ManifoldPoint *first = &manifold->points[0];
    const b2ManifoldPoint *last = &manifold->points[manifold->pointCount - 1];
    float last_total = first == last ? 0 : last->totalNormalImpulse;
    float total = first->totalNormalImpulse + last_total;
    if (total <= 0) {
        return 0;
    }
    float share = last_total / total;
    float before = first->normalVelocity + share * (last->normalVelocity - first->normalVelocity);
    if (before > -IMPACT_SPEED) {
        return total / 2;
    }
    float after = 0;
    float inverse_mass = 0;
    add_response(body_at(backend, shape_at(backend, pair.shape_a)->body),
                 b2Lerp(first->anchorA, last->anchorA, share), b2Neg(manifold->normal), &after,
                 &inverse_mass);
    add_response(body_at(backend, shape_at(backend, pair.shape_b)->body),
                 b2Lerp(first->anchorB, last->anchorB, share), manifold->normal, &after,
                 &inverse_mass);
    float impact = (after - before) / inverse_mass;
    if (impact < total / 4) {
        // Under half of the steady estimate: the contact mostly passes on a load from other bodies.
        return total / 2;
    }
    // Other contacts change the velocities too, so the estimate is capped by all that this one
    // applied. The last substep's impulse is added since a bounce shows only there.
    return swg_min(impact, total + first->normalImpulse + last->normalImpulse);
}

// Box2D keeps both ends of a polygon's side in the manifold, however far one is from touching.
static b2Vec2 point_of(const b2ManifoldPoint *first, const b2ManifoldPoint *last)
{
    float lean = last->separation - first->separation;
    if (fabsf(lean) > TOUCHING_GAP && swg_max(first->separation, last->separation) > TOUCHING_GAP) {
        return lean > 0 ? first->point : last->point;
    }
    return b2Lerp(first->point, last->point, 0.5f);
}

static sw_provider_contact describe(const sw_backend *backend, sw_provider_pair pair,
                                    const b2Manifold *manifold)
{
    const b2ManifoldPoint *first = &manifold->points[0];
    const b2ManifoldPoint *last = &manifold->points[manifold->pointCount - 1];
    return (sw_provider_contact){
        .shape_a = pair.shape_a,
        .shape_b = pair.shape_b,
        .point = from_b2(point_of(first, last)),
        .normal = from_b2(manifold->normal),
        .separation = swg_min(first->separation, last->separation) +
                      shape_at(backend, pair.shape_a)->skin + shape_at(backend, pair.shape_b)->skin,
        .impulse = impulse_of(backend, pair, manifold),
    };
}

// Looks for the contact with `other` among the newest of a shape's, of which `room` takes `most`.
static const b2ContactData *search(b2ShapeId shape_id, b2ShapeId other, b2ContactData *room,
                                   int most)
{
    int count = b2Shape_GetContactData(shape_id, room, most);
    for (const b2ContactData *data = room; data < room + count; data++) {
        if ((data->shapeIdA.index1 == other.index1 || data->shapeIdB.index1 == other.index1) &&
            data->manifold.pointCount > 0) {
            return data;
        }
    }
    return NULL;
}

// Box2D 3.1 cannot look a contact up, so this searches the contacts of one of the two shapes. It
// takes A's if they are few, and otherwise those of the shape that has fewer.
static bool read_contact(const sw_backend *backend, b2ShapeId a, b2ShapeId b,
                         sw_provider_contact *out)
{
    int capacity_a = b2Shape_GetContactCapacity(a);
    int capacity_b = capacity_a <= STACK_CONTACTS ? capacity_a : b2Shape_GetContactCapacity(b);
    b2ShapeId searched = capacity_a <= capacity_b ? a : b, other = capacity_a <= capacity_b ? b : a;
    int capacity = capacity_a <= capacity_b ? capacity_a : capacity_b;

    // Each link of the list is a cache miss, and the core mostly asks about new contacts.
    b2ContactData on_stack[STACK_CONTACTS], *on_heap = NULL;
    const b2ContactData *found = search(searched, other, on_stack, NEW_CONTACTS);
    if (!found && capacity > NEW_CONTACTS) {
        on_heap = capacity > STACK_CONTACTS ? malloc((size_t)capacity * sizeof *on_heap) : NULL;
        found = on_heap ? search(searched, other, on_heap, capacity)
                        : search(searched, other, on_stack, STACK_CONTACTS);
    }
    sw_provider_pair pair;
    bool is_ours = found && find_pair(backend, found->shapeIdA, found->shapeIdB, &pair);
    if (is_ours) {
        *out = describe(backend, pair, &found->manifold);
    }
    free(on_heap);
    return is_ours;
}

static void prefetch_shapes(const sw_backend *backend, sw_provider_pair pair)
{
    swp_prefetch(shape_at(backend, pair.shape_a), 1);
    swp_prefetch(shape_at(backend, pair.shape_b), 1);
}

void box2d3_read_contacts(const sw_backend *backend, sw_span pairs, sw_buffer out)
{
    for (uint32_t i = 0; i < pairs.count; i++) {
        if (i + AHEAD < pairs.count) {
            prefetch_shapes(backend, *SW_AT(sw_provider_pair, pairs, i + AHEAD));
        }
        const sw_provider_pair *pair = SW_AT(sw_provider_pair, pairs, i);
        sw_provider_contact contact;
        if (read_contact(backend, shape_at(backend, pair->shape_a)->handle,
                         shape_at(backend, pair->shape_b)->handle, &contact)) {
            swp_give_contact(out, i, &contact);
        }
    }
}

void box2d3_report_pairs(sw_backend *backend)
{
    b2ContactEvents events = b2World_GetContactEvents(backend->world);
    sw_provider_pair pair;
    for (int i = 0; i < events.beginCount; i++) {
        const b2ContactBeginTouchEvent *event = &events.beginEvents[i];
        if (find_pair(backend, event->shapeIdA, event->shapeIdB, &pair)) {
            // These arrive while Box2D searches.
            prefetch_shapes(backend, pair);
            // The event's manifold was copied before the solver ran, so it has no impulses.
            sw_provider_contact contact;
            if (!read_contact(backend, event->shapeIdA, event->shapeIdB, &contact)) {
                contact = describe(backend, pair, &event->manifold);
            }
            swp_report_began(&backend->base, &contact);
        }
    }
    for (int i = 0; i < events.endCount; i++) {
        const b2ContactEndTouchEvent *event = &events.endEvents[i];
        if (find_pair(backend, event->shapeIdA, event->shapeIdB, &pair)) {
            swp_report_ended(&backend->base, pair.shape_a, pair.shape_b);
        }
    }
}
