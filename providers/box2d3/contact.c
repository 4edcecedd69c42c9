#include "backend.h"

#include <stdlib.h>

// Below this speed of approach a contact carries a load rather than an impact.
#define IMPACT_SPEED 0.25f

enum {
    USUAL_CONTACTS = 24
};

bool box2d3_filter(b2ShapeId a, b2ShapeId b, void *context)
{
    const sw_backend *backend = context;
    sw_provider_pair pair;
    return !find_pair(backend, a, b, &pair) ||
           swp_may_collide(&backend->base, pair.shape_a, pair.shape_b);
}

bool box2d3_pre_solve(b2ShapeId a, b2ShapeId b, b2Manifold *manifold, void *context)
{
    const sw_backend *backend = context;
    sw_provider_pair pair;
    if (!find_pair(backend, a, b, &pair)) {
        return true;
    }
    return manifold->pointCount > 0 &&
           swp_keep_contact(&backend->base, pair.shape_a, pair.shape_b, from_b2(manifold->normal));
}

// Adds a body's speed along `normal` at `arm`, and its inverse mass there.
static void add_response(const body *record, b2Vec2 arm, b2Vec2 normal, float *speed, float *ease)
{
    if (record->type == SW_BODY_STATIC) {
        return;
    }
    float lever = b2Cross(arm, normal);
    *speed += b2Dot(b2Body_GetLinearVelocity(record->handle), normal) +
              b2Body_GetAngularVelocity(record->handle) * lever;
    *ease += swp_inverse(record->mass.mass) +
             swp_inverse(record->mass.rotationalInertia) * lever * lever;
}

// Box2D's total counts each substep both before and after it relaxes. That is twice a steady load,
// but no fixed multiple of an impact, which is better told by the change of momentum.
static float impulse_of(const sw_backend *backend, sw_provider_pair pair,
                        const b2Manifold *manifold)
{
    const b2ManifoldPoint *first = &manifold->points[0];
    const b2ManifoldPoint *last = &manifold->points[manifold->pointCount - 1];
    float last_part = first == last ? 0 : last->totalNormalImpulse;
    float total = first->totalNormalImpulse + last_part;
    if (total <= 0) {
        return 0;
    }
    float share = last_part / total;
    float before = first->normalVelocity + share * (last->normalVelocity - first->normalVelocity);
    if (before > -IMPACT_SPEED) {
        return total / 2;
    }
    float after = 0;
    float ease = 0;
    add_response(body_at(backend, shape_at(backend, pair.shape_a)->body),
                 b2Lerp(first->anchorA, last->anchorA, share), b2Neg(manifold->normal), &after,
                 &ease);
    add_response(body_at(backend, shape_at(backend, pair.shape_b)->body),
                 b2Lerp(first->anchorB, last->anchorB, share), manifold->normal, &after, &ease);
    float impact = (after - before) / ease;
    if (impact < total / 4) {
        return total / 2; // Mostly a load that passes through the two bodies.
    }
    // A bounce is in the last substep's impulse alone.
    return swg_min(impact, total + first->normalImpulse + last->normalImpulse);
}

static sw_provider_contact describe(const sw_backend *backend, sw_provider_pair pair,
                                    const b2Manifold *manifold)
{
    const b2ManifoldPoint *first = &manifold->points[0];
    const b2ManifoldPoint *last = &manifold->points[manifold->pointCount - 1];
    return (sw_provider_contact){
        .shape_a = pair.shape_a,
        .shape_b = pair.shape_b,
        .point = from_b2(b2Lerp(first->point, last->point, 0.5f)),
        .normal = from_b2(manifold->normal),
        .separation = swg_min(first->separation, last->separation) +
                      shape_at(backend, pair.shape_a)->skin + shape_at(backend, pair.shape_b)->skin,
        .impulse = impulse_of(backend, pair, manifold),
    };
}

static bool pick_contact(const sw_backend *backend, const b2ContactData *contacts, int count,
                         b2ShapeId other, sw_provider_contact *out)
{
    for (const b2ContactData *data = contacts; data < contacts + count; data++) {
        sw_provider_pair pair;
        if ((data->shapeIdA.index1 == other.index1 || data->shapeIdB.index1 == other.index1) &&
            data->manifold.pointCount > 0 &&
            find_pair(backend, data->shapeIdA, data->shapeIdB, &pair)) {
            *out = describe(backend, pair, &data->manifold);
            return true;
        }
    }
    return false;
}

// Box2D 3.1 has no id for a contact, so this searches the body that has fewer.
static bool read_contact(const sw_backend *backend, sw_provider_pair pair, sw_provider_contact *out)
{
    b2ShapeId a = shape_at(backend, pair.shape_a)->handle;
    b2ShapeId b = shape_at(backend, pair.shape_b)->handle;
    int most_a = b2Shape_GetContactCapacity(a);
    int most_b = most_a <= USUAL_CONTACTS ? most_a : b2Shape_GetContactCapacity(b);
    b2ShapeId searched = most_a <= most_b ? a : b;
    int most = most_a <= most_b ? most_a : most_b;

    b2ContactData usual[USUAL_CONTACTS];
    b2ContactData *many = most > USUAL_CONTACTS ? malloc((size_t)most * sizeof *many) : NULL;
    b2ContactData *contacts = many ? many : usual;
    int count = b2Shape_GetContactData(searched, contacts, many ? most : USUAL_CONTACTS);
    bool found = pick_contact(backend, contacts, count, most_a <= most_b ? b : a, out);
    free(many);
    return found;
}

void box2d3_read_contacts(const sw_backend *backend, sw_span pairs, sw_buffer out)
{
    for (uint32_t i = 0; i < pairs.count; i++) {
        sw_provider_contact contact;
        if (read_contact(backend, *SW_AT(sw_provider_pair, pairs, i), &contact)) {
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
            // The event's manifold was copied before the solver ran.
            sw_provider_contact contact;
            if (!read_contact(backend, pair, &contact)) {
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
