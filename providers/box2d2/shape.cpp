// Box2D 2.4 gives polygons and edges a skin of 1 cm, and lets shapes sink 5 mm into each other. So
// that they rest where they were drawn, polygons are inset until 2.5 mm of skin stands out.
#include "backend.h"

#include <algorithm>

namespace box2d2
{

constexpr float SKIN = 0.5f * b2_linearSlop;
constexpr float INSET = b2_polygonRadius - SKIN;
// A sweep stops shapes whose cores come within 6.25 mm. Two at rest must stay clear of that, or
// they are swept in every step and never sleep.
constexpr float LEAST_RADIUS = 0.006f;
// How far insetting may pull back a sharp corner.
constexpr float MOST_RETREAT = 0.02f;
constexpr float SHORTEST_SEGMENT = 0.0005f;

struct builder {
    b2Body *on;
    b2FixtureDef def;
    shape &record;
    uint32_t count;

    void add(const b2Shape &geometry, float skin)
    {
        b2FixtureDef part = def;
        part.shape = &geometry;
        record.fixtures[count++] = on->CreateFixture(&part);
        record.skin = skin;
    }
};

static void add_circle(builder &out, sw_vec2 center, float radius)
{
    b2CircleShape circle;
    circle.m_p = to_b2(center);
    circle.m_radius = swg_max(radius, LEAST_RADIUS);
    out.add(circle, circle.m_radius - radius);
}

// The way that a corner moves when both of its sides move out by 1.
static sw_vec2 mitre(sw_vec2 before, sw_vec2 after)
{
    return swg_scale(swg_add(before, after), 1 / swg_max(1 + swg_dot(before, after), 1e-6f));
}

// As much of the usual inset as leaves every side half of its length.
static float inset_of(const sw_primitive &polygon, const sw_vec2 *mitres)
{
    float inset = INSET;
    for (uint32_t i = 0; i < polygon.count; i++) {
        uint32_t next = (i + 1) % polygon.count;
        float length = swg_length(swg_sub(polygon.points[next], polygon.points[i]));
        float shrink = swg_length(swg_sub(mitres[next], mitres[i]));
        inset = swg_min(inset, 0.5f * length / swg_max(shrink, 1e-6f));
        inset = swg_min(inset, MOST_RETREAT / swg_max(swg_length(mitres[i]), 1));
    }
    return inset;
}

// Filled in by hand: Box2D's hull would weld close points, and abort on a sliver.
static void add_polygon(builder &out, const sw_primitive &source)
{
    sw_vec2 mitres[SW_PRIMITIVE_MAX_POINTS];
    for (uint32_t i = 0; i < source.count; i++) {
        mitres[i] = mitre(source.normals[i > 0 ? i - 1 : source.count - 1], source.normals[i]);
    }
    float inset = inset_of(source, mitres);
    b2PolygonShape polygon;
    polygon.m_count = static_cast<int32>(source.count);
    polygon.m_radius = swg_max(inset + SKIN, LEAST_RADIUS);
    polygon.m_centroid = to_b2(swp_middle(&source));
    for (uint32_t i = 0; i < source.count; i++) {
        polygon.m_vertices[i] = to_b2(swg_add_scaled(source.points[i], mitres[i], -inset));
        polygon.m_normals[i] = to_b2(source.normals[i]);
    }
    out.add(polygon, polygon.m_radius - inset);
}

// The rectangle round a capsule's spine.
static sw_primitive barrel(const sw_primitive &capsule, float radius)
{
    sw_vec2 along = swg_normalize(swg_sub(capsule.points[1], capsule.points[0]));
    sw_vec2 left = swg_perp(along);
    sw_primitive box{};
    box.count = 4;
    box.points[0] = swg_add_scaled(capsule.points[0], left, -radius);
    box.points[1] = swg_add_scaled(capsule.points[1], left, -radius);
    box.points[2] = swg_add_scaled(capsule.points[1], left, radius);
    box.points[3] = swg_add_scaled(capsule.points[0], left, radius);
    box.normals[0] = swg_neg(left);
    box.normals[1] = along;
    box.normals[2] = left;
    box.normals[3] = swg_neg(along);
    return box;
}

static sw_vec2 face_of(sw_vec2 from, sw_vec2 to)
{
    return swg_neg(swg_perp(swg_normalize(swg_sub(to, from))));
}

// An edge has a back, so it can be inset like a polygon's side. Its neighbours find the same
// corners, unless they are too short or too sharp for it.
static void add_edge(builder &out, const sw_primitive &source)
{
    constexpr float inset = LEAST_RADIUS - SKIN;
    sw_vec2 points[] = {swp_ghost(&source, 0), source.points[0], source.points[1],
                        swp_ghost(&source, 1)};
    sw_vec2 shifts[] = {mitre(face_of(points[0], points[1]), source.normals[0]),
                        mitre(source.normals[0], face_of(points[2], points[3]))};
    float length = swg_length(swg_sub(points[2], points[1]));
    for (int end = 0; end < 2; end++) {
        float slide = inset * fabsf(swg_cross(shifts[end], source.normals[0]));
        if (slide > swg_min(0.25f * length, MOST_RETREAT) ||
            swg_dot(shifts[end], source.normals[0]) < 0.5f) {
            shifts[end] = source.normals[0];
        }
    }
    b2Vec2 moved[4];
    for (int i = 0; i < 4; i++) {
        moved[i] = to_b2(swg_add_scaled(points[i], shifts[i / 2], -inset));
    }
    // Box2D aborts on an edge that has rounded to a point.
    if (b2DistanceSquared(moved[1], moved[2]) < 1e-12f) {
        add_circle(out, source.points[0], 0);
        return;
    }
    b2EdgeShape edge;
    edge.SetOneSided(moved[0], moved[1], moved[2], moved[3]);
    edge.m_radius = LEAST_RADIUS;
    out.add(edge, SKIN);
}

static void add_segment(builder &out, const sw_primitive &source)
{
    b2EdgeShape edge;
    edge.SetTwoSided(to_b2(source.points[0]), to_b2(source.points[1]));
    edge.m_radius = LEAST_RADIUS;
    out.add(edge, LEAST_RADIUS);
}

// Two edges never collide in Box2D, so a segment on a dynamic body becomes a thin polygon.
static void add_capsule(builder &out, const sw_primitive &source)
{
    if (swg_length(swg_sub(source.points[1], source.points[0])) < SHORTEST_SEGMENT) {
        add_circle(out, swp_middle(&source), source.radius);
    } else if (source.radius == 0 && out.on->GetType() != b2_dynamicBody) {
        add_segment(out, source);
    } else if (source.radius < LEAST_RADIUS) {
        add_polygon(out, barrel(source, swg_max(source.radius, SHORTEST_SEGMENT)));
    } else {
        add_circle(out, source.points[0], source.radius + SKIN);
        add_circle(out, source.points[1], source.radius + SKIN);
        add_polygon(out, barrel(source, source.radius));
    }
}

static void add_primitive(builder &out, const sw_primitive &source)
{
    switch (source.kind) {
    case SW_PRIMITIVE_CIRCLE:
        add_circle(out, source.points[0], source.radius);
        break;
    case SW_PRIMITIVE_CAPSULE:
        add_capsule(out, source);
        break;
    case SW_PRIMITIVE_EDGE:
        add_edge(out, source);
        break;
    default:
        add_polygon(out, source);
        break;
    }
}

static b2Body *carrier_of(sw_backend *backend, const body &parent, uint32_t slot)
{
    if (slot == 0) {
        return parent.handle;
    }
    void *&hidden = swp_hidden_carrier(&parent.carriers, slot)->body.pointer;
    if (!hidden) {
        b2BodyDef def;
        def.position = parent.handle->GetPosition();
        def.angle = parent.handle->GetAngle();
        hidden = backend->world.CreateBody(&def);
    }
    return static_cast<b2Body *>(hidden);
}

sw_result create_shape(sw_backend *backend, uint32_t id, const sw_provider_shape *def)
{
    bury_shapes(backend);
    body &parent = body_at(backend, def->body);
    uint32_t slot = 0;
    if (!SWP_REACH(shape, backend->shapes, id) ||
        !swp_array_reserve(&backend->dead_shapes, backend->shapes.count, sizeof id) ||
        (parent.handle->GetType() == b2_staticBody &&
         !swp_carriers_take(&parent.carriers, &slot))) {
        return swp_no_memory(backend->base.host);
    }
    shape &record = shape_at(backend, id);
    record = shape{};
    record.body = def->body;
    record.carrier = slot;
    record.serial = backend->shapes_made++;
    record.surface_speed = def->material.surface_speed;
    record.one_way = (def->flags & SW_SHAPE_ONE_WAY) != 0;
    record.alive = true;
    backend->one_way_shapes += record.one_way;

    builder out{carrier_of(backend, parent, slot), {}, record, 0};
    out.def.friction = def->material.friction;
    out.def.restitution = def->material.restitution;
    out.def.restitutionThreshold = backend->base.settings.restitution_threshold;
    out.def.userData.pointer = id + uintptr_t{1};
    add_primitive(out, def->primitive);
    return SW_OK;
}

void set_material(sw_backend *backend, uint32_t id, const sw_material *material)
{
    shape &record = shape_at(backend, id);
    record.surface_speed = material->surface_speed;
    for (b2Fixture *fixture : record.fixtures) {
        if (fixture) {
            fixture->SetFriction(material->friction);
            fixture->SetRestitution(material->restitution);
        }
    }
    b2ContactEdge *edge = record.fixtures[0]->GetBody()->GetContactList();
    for (; edge; edge = edge->next) {
        mix_materials(backend, edge->contact);
    }
}

void refilter(sw_backend *backend, uint32_t id, bool /*nearby*/)
{
    for (b2Fixture *fixture : shape_at(backend, id).fixtures) {
        if (fixture) {
            fixture->Refilter();
        }
    }
    // That lists every fixture as moved, and each removal would search the list.
    find_new_pairs(backend);
    backend->pairs_missing = true;
}

// Box2D searches a body's fixtures for the one to remove, so that waits until it is known whether
// the whole body goes.
void destroy_shape(sw_backend *backend, uint32_t id)
{
    shape &record = shape_at(backend, id);
    record.alive = false;
    backend->one_way_shapes -= record.one_way;
    body_at(backend, record.body).dead_shapes++;
    *SWP_AT(uint32_t, backend->dead_shapes, backend->dead_shapes.count++) = id;
    forget_changes(backend, id);
}

static void remove_fixtures(body &parent, const shape &record)
{
    for (int i = MAX_FIXTURES - 1; i >= 0; i--) {
        if (record.fixtures[i]) {
            record.fixtures[i]->GetBody()->DestroyFixture(record.fixtures[i]);
        }
    }
    if (parent.handle->GetType() == b2_staticBody) {
        swp_carriers_give_back(&parent.carriers, record.carrier);
    }
}

// A dynamic body adds up its mass again after each removal, and a kinematic one does not.
static void remove_shapes(sw_backend *backend, body &parent, const uint32_t *ids)
{
    constexpr uint32_t MANY = 256;
    bool dynamic = parent.handle->GetType() == b2_dynamicBody;
    b2Vec2 velocity = parent.handle->GetLinearVelocity();
    if (dynamic && parent.dead_shapes > MANY) {
        parent.handle->SetType(b2_kinematicBody);
        backend->pairs_missing = true;
    }
    for (uint32_t i = 0; i < parent.dead_shapes; i++) {
        remove_fixtures(parent, shape_at(backend, ids[i]));
    }
    parent.dead_shapes = 0;
    if (dynamic) {
        parent.handle->SetType(b2_dynamicBody);
        apply_mass(parent, velocity);
    }
}

void bury_shapes(sw_backend *backend)
{
    if (backend->dead_shapes.count == 0) {
        return;
    }
    uint32_t *ids = SWP_AT(uint32_t, backend->dead_shapes, 0);
    uint32_t *end = std::remove_if(ids, ids + backend->dead_shapes.count, [=](uint32_t id) {
        return body_at(backend, shape_at(backend, id).body).handle == nullptr;
    });
    // By body, and newest first, as Box2D lists them.
    std::sort(ids, end, [=](uint32_t left, uint32_t right) {
        const shape &a = shape_at(backend, left);
        const shape &b = shape_at(backend, right);
        return a.body != b.body ? a.body < b.body : a.serial > b.serial;
    });
    while (ids < end) {
        body &parent = body_at(backend, shape_at(backend, *ids).body);
        uint32_t count = parent.dead_shapes;
        remove_shapes(backend, parent, ids);
        ids += count;
    }
    backend->dead_shapes.count = 0;
}

} // namespace box2d2
