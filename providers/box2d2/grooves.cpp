// Insetting rounds a polygon's corners, so two that are flush leave a groove for a ball to drop
// into. And what slides along a capsule meets the circle at its end. Both contacts have a circle as
// B.
#include "backend.h"
#include "inset.h"

namespace box2d2
{

// How far a side reaches past its true ends, so that a point right on a join is over one of the
// two.
constexpr float OVERHANG = 0.001f;

// Whether `point` lies over a side of the polygon as it was before it was inset.
static bool is_over_side(const b2PolygonShape &polygon, float inset, int side, b2Vec2 point)
{
    int count = polygon.m_count, next = (side + 1) % count;
    sw_vec2 normal = from_b2(polygon.m_normals[side]), along = swg_perp(normal);
    sw_vec2 before = mitre(from_b2(polygon.m_normals[(side + count - 1) % count]), normal);
    sw_vec2 after = mitre(normal, from_b2(polygon.m_normals[next]));
    sw_vec2 from_start = swg_add_scaled(from_b2(point - polygon.m_vertices[side]), before, -inset);
    sw_vec2 from_end = swg_add_scaled(from_b2(point - polygon.m_vertices[next]), after, -inset);
    return b2Dot(point - polygon.m_vertices[side], polygon.m_normals[side]) > 0 &&
           swg_dot(from_start, along) >= -OVERHANG && swg_dot(from_end, along) <= OVERHANG;
}

// The same for a chain's edge, whose ends have slid in by at most the inset.
static bool is_over_edge(const b2EdgeShape &edge, float inset, sw_vec2 normal, b2Vec2 point)
{
    sw_vec2 start = from_b2(edge.m_vertex1), end = from_b2(edge.m_vertex2),
            along = swg_perp(normal);
    float before = swg_dot(mitre(edge_normal(from_b2(edge.m_vertex0), start), normal), along);
    float after = swg_dot(mitre(normal, edge_normal(end, from_b2(edge.m_vertex3))), along);
    return swg_dot(swg_sub(from_b2(point), start), normal) > 0 &&
           swg_dot(swg_sub(from_b2(point), start), along) >=
               inset * swg_max(before, -1) - OVERHANG &&
           swg_dot(swg_sub(from_b2(point), end), along) <= inset * swg_min(after, 1) + OVERHANG;
}

// The normal of the shape's flat side that `point` lies over, or zero. The ends of a capsule's
// rectangle are not sides.
static b2Vec2 side_under(const shape &record, b2Vec2 point)
{
    const b2Fixture *rectangle = record.fixtures[MAX_FIXTURES - 1];
    const b2Shape *geometry = (rectangle ? rectangle : record.fixtures[0])->GetShape();
    float inset = geometry->m_radius - record.skin - (record.is_rounded ? record.radius : 0);
    if (geometry->GetType() == b2Shape::e_edge) {
        const auto &edge = *static_cast<const b2EdgeShape *>(geometry);
        sw_vec2 normal = edge_normal(from_b2(edge.m_vertex1), from_b2(edge.m_vertex2));
        return edge.m_oneSided && is_over_edge(edge, inset, normal, point) ? to_b2(normal)
                                                                           : b2Vec2_zero;
    }
    if (geometry->GetType() == b2Shape::e_polygon) {
        const auto &polygon = *static_cast<const b2PolygonShape *>(geometry);
        for (int side = 0; side < polygon.m_count; side += rectangle ? 2 : 1) {
            if (is_over_side(polygon, inset, side, point)) {
                return polygon.m_normals[side];
            }
        }
    }
    return b2Vec2_zero;
}

void square_to_side(const sw_backend *backend, b2Contact *contact, sw_provider_pair pair)
{
    if (contact->GetFixtureB()->GetType() != b2Shape::e_circle) {
        return;
    }
    const b2Body *a = contact->GetFixtureA()->GetBody();
    const b2Body *b = contact->GetFixtureB()->GetBody();
    bool a_is_static = a->GetType() == b2_staticBody;
    if (!a_is_static && b->GetType() != b2_staticBody) {
        return;
    }
    // The circle's centre, and the nearest point of A without its radius, both in A's frame.
    b2Manifold *manifold = contact->GetManifold();
    b2Vec2 center = a->GetLocalPoint(b->GetWorldPoint(manifold->points[0].localPoint));
    b2Vec2 nearest = manifold->localPoint;
    if (manifold->type == b2Manifold::e_faceA) {
        nearest = center - b2Dot(center - nearest, manifold->localNormal) * manifold->localNormal;
    }
    b2Vec2 normal = a_is_static ? side_under(shape_at(backend, pair.shape_a), center)
                                : side_under(shape_at(backend, pair.shape_b),
                                             b->GetLocalPoint(a->GetWorldPoint(nearest)));
    if (normal != b2Vec2_zero) {
        manifold->type = b2Manifold::e_faceA;
        manifold->localPoint = nearest;
        manifold->localNormal =
            a_is_static ? normal : -a->GetLocalVector(b->GetWorldVector(normal));
    }
}

} // namespace box2d2
