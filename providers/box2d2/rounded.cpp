// Rounded polygons. Box2D's polygons have a radius, which its circles, bounds and sweeps respect.
// But its contacts with other polygons and with edges assume that the radius is tiny: where two
// corners meet, they act as square, or miss each other. Those contacts get Swivel's geometry.
#include "backend.h"
#include "geometry/geometry.h"
#include "replace.h"

namespace box2d2
{

// A normal whose cosine with a side's is above this is that side's.
constexpr float SIDE_COSINE = 0.99999f;

// A polygon or an edge, without its radius.
static sw_primitive core_of(const b2Shape *geometry)
{
    if (geometry->GetType() == b2Shape::e_edge) {
        const auto &edge = *static_cast<const b2EdgeShape *>(geometry);
        sw_vec2 start = from_b2(edge.m_vertex1), end = from_b2(edge.m_vertex2);
        sw_primitive core = edge.m_oneSided ? swg_edge_primitive(from_b2(edge.m_vertex0), start,
                                                                 end, from_b2(edge.m_vertex3))
                                            : swg_edge_primitive(start, start, end, end);
        core.kind = edge.m_oneSided ? SW_PRIMITIVE_EDGE : SW_PRIMITIVE_CAPSULE;
        return core;
    }
    const auto &polygon = *static_cast<const b2PolygonShape *>(geometry);
    sw_primitive core{};
    core.kind = SW_PRIMITIVE_POLYGON;
    core.count = static_cast<uint32_t>(polygon.m_count);
    for (uint32_t i = 0; i < core.count; i++) {
        core.points[i] = from_b2(polygon.m_vertices[i]);
        core.normals[i] = from_b2(polygon.m_normals[i]);
    }
    return core;
}

// The cosine between `normal` and that of the side which most nearly faces that way.
static float best_side(const sw_primitive &core, const b2Rot &rotation, b2Vec2 normal)
{
    sw_vec2 local = from_b2(b2MulT(rotation, normal));
    float best = -1;
    for (uint32_t i = 0; i < core.count; i++) {
        best = swg_max(best, swg_dot(core.normals[i], local));
    }
    return best;
}

// Box2D keeps a manifold as a plane in one body's frame and points in the other's, all without the
// radii. The transforms are relative to A's origin, as `found` is, and `normal` leaves the plane.
static void store(b2Manifold &out, const swg_manifold &found, b2Vec2 normal,
                  const b2Transform &of_plane, const b2Transform &of_points)
{
    b2Vec2 plane = to_b2(found.points[0].offset) - 0.5f * found.points[0].separation * normal;
    out.localPoint = b2MulT(of_plane, plane);
    out.localNormal = b2MulT(of_plane.q, normal);
    for (uint32_t i = 0; i < found.count; i++) {
        b2Vec2 middle = to_b2(found.points[i].offset);
        float rise = found.points[i].separation - b2Dot(middle - plane, normal);
        out.points[i].localPoint = b2MulT(of_points, middle + rise * normal);
        out.points[i].id.key = found.points[i].feature;
    }
}

namespace
{

class rounded_contact final : public b2Contact
{
  public:
    explicit rounded_contact(const b2Contact &made) : b2Contact(made)
    {
    }
    void Evaluate(b2Manifold *out, const b2Transform &pose_a, const b2Transform &pose_b) override;
};

} // namespace

void rounded_contact::Evaluate(b2Manifold *out, const b2Transform &pose_a,
                               const b2Transform &pose_b)
{
    const b2Shape *a = m_fixtureA->GetShape(), *b = m_fixtureB->GetShape();
    sw_primitive core_a = core_of(a), core_b = core_of(b);
    b2Transform at_a(b2Vec2_zero, pose_a.q), at_b(pose_b.p - pose_a.p, pose_b.q);
    swg_manifold found = swg_collide(&core_a, from_b2(at_a), &core_b, from_b2(at_b),
                                     a->m_radius + b->m_radius, b2_linearSlop);
    out->pointCount = static_cast<int32>(found.count);
    if (found.count == 0) {
        return;
    }
    // The position solver turns the normal with the body whose side it is. Between two corners, it
    // finds the normal afresh.
    b2Vec2 normal = to_b2(found.normal);
    float side_a = best_side(core_a, at_a.q, normal), side_b = best_side(core_b, at_b.q, -normal);
    if (found.count == 1 && swg_max(side_a, side_b) < SIDE_COSINE &&
        found.points[0].separation > b2_linearSlop) {
        out->type = b2Manifold::e_circles;
    } else {
        out->type = side_a >= side_b ? b2Manifold::e_faceA : b2Manifold::e_faceB;
    }
    if (out->type == b2Manifold::e_faceB) {
        store(*out, found, -normal, at_b, at_a);
    } else {
        store(*out, found, normal, at_a, at_b);
    }
}

void round_new_contacts(sw_backend *backend)
{
    if (backend->rounded_shapes == 0) {
        return;
    }
    find_new_pairs(backend);
    b2Contact *each = backend->has_new_rounded_pairs ? backend->world.GetContactList() : nullptr;
    for (; each; each = each->GetNext()) {
        // Of a circle and another shape, the circle is B.
        sw_provider_pair pair;
        if (each->GetFixtureB()->GetType() != b2Shape::e_circle && find_pair(each, pair) &&
            (shape_at(backend, pair.shape_a).is_rounded ||
             shape_at(backend, pair.shape_b).is_rounded)) {
            each = replace_with<rounded_contact>(each);
        }
    }
    backend->has_new_rounded_pairs = false;
}

} // namespace box2d2
