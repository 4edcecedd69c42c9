// Keeps very elastic bodies from gaining energy.
//
// Box2D bounces the two points of a contact one after the other, each as if it were alone. The
// second then undoes part of the first, and the body can leave faster than it came. A bounce at one
// point is exact, so the two are merged into the one that does the work of both.
#include "backend.h"

#include "geometry/material.h"

// How the two bodies move along the normal at each point, and how they answer a push there.
typedef struct impact {
    float speeds[2]; ///< Negative while they approach.
    float k[2][2];   ///< The speed that one point gains from a unit impulse at the other.
} impact;

// `normal` points into the body.
static void add_body(impact *sum, const body *record, const b2Manifold *manifold, b2Vec2 normal)
{
    b2Vec2 center = b2Body_GetWorldCenterOfMass(record->handle);
    float speed = b2Dot(b2Body_GetLinearVelocity(record->handle), normal);
    float spin = b2Body_GetAngularVelocity(record->handle);
    float levers[] = {b2Cross(b2Sub(manifold->points[0].point, center), normal),
                      b2Cross(b2Sub(manifold->points[1].point, center), normal)};
    for (int i = 0; i < 2; i++) {
        sum->speeds[i] += speed + spin * levers[i];
        for (int j = 0; j < 2; j++) {
            sum->k[i][j] += swp_inverse(record->mass.mass) +
                            swp_inverse(record->mass.rotationalInertia) * levers[i] * levers[j];
        }
    }
}

// The second point's share of the impulses that reverse both speeds, which are -2·K⁻¹·speeds. A
// point cannot pull, so then the other takes all.
static float second_share(const impact *hit)
{
    float first = swg_max(hit->k[0][1] * hit->speeds[1] - hit->k[1][1] * hit->speeds[0], 0);
    float second = swg_max(hit->k[0][1] * hit->speeds[0] - hit->k[0][0] * hit->speeds[1], 0);
    return first + second > 0 ? second / (first + second) : 0.5f;
}

static void merge_points(b2Manifold *manifold, float share)
{
    const b2ManifoldPoint first = manifold->points[0];
    const b2ManifoldPoint second = manifold->points[1];
    b2ManifoldPoint *merged = &manifold->points[0];
    *merged = share < 0.5f ? first : second;
    merged->point = b2Lerp(first.point, second.point, share);
    merged->anchorA = b2Lerp(first.anchorA, second.anchorA, share);
    merged->anchorB = b2Lerp(first.anchorB, second.anchorB, share);
    merged->separation = first.separation + share * (second.separation - first.separation);
    manifold->pointCount = 1;
}

void box2d3_merge_bounce(const sw_backend *backend, sw_provider_pair pair, b2Manifold *manifold)
{
    const shape *a = shape_at(backend, pair.shape_a);
    const shape *b = shape_at(backend, pair.shape_b);
    if (manifold->pointCount != 2 ||
        !is_very_elastic(swg_pair_restitution(a->restitution, a->restitution_combine,
                                              b->restitution, b->restitution_combine))) {
        return;
    }
    impact hit = {0};
    add_body(&hit, body_at(backend, a->body), manifold, b2Neg(manifold->normal));
    add_body(&hit, body_at(backend, b->body), manifold, manifold->normal);
    bool bounces[2];
    for (int i = 0; i < 2; i++) {
        bounces[i] = hit.speeds[i] < -backend->base.settings.restitution_threshold &&
                     manifold->points[i].separation + hit.speeds[i] * backend->dt < 0;
    }
    if (bounces[0] && bounces[1]) {
        merge_points(manifold, second_share(&hit));
    } else if (bounces[0] || bounces[1]) {
        merge_points(manifold, bounces[0] ? 0 : 1);
    }
}
