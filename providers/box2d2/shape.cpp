// Shapes. Box2D 2.4 gives polygons and edges a skin of 1 cm (b2_polygonRadius), and lets shapes
// sink 5 mm (b2_linearSlop) into each other. So two polygons would rest 15 mm apart. Here each is
// inset until only 2.5 mm of its skin stands out: two such skins make up the slop, and the shapes
// rest where they were drawn. All lengths are in metres.
#include "backend.h"
#include "inset.h"

#include <algorithm>

namespace box2d2
{

constexpr float SKIN = 0.5f * b2_linearSlop;
constexpr float INSET = b2_polygonRadius - SKIN;
// Box2D's time of impact stops two shapes that, without their radii, come within 6.25 mm: the slop
// and a tolerance of a quarter of it. Two shapes of this radius rest 2·6 - 5 = 7 mm apart by that
// measure. Any nearer, they would count as an impact in every step, and never sleep.
constexpr float MIN_RADIUS = 0.006f;
// The furthest that insetting may move a sharp corner: the gap at which the core ends a pair.
constexpr float MAX_CORNER_SHIFT = 0.02f;
// A capsule whose ends are nearer than this, a tenth of the slop, is a circle. It is also the least
// half thickness of the polygon that stands for a thin one.
constexpr float MIN_SEGMENT_LENGTH = 0.0005f;
// The squared length, (1 µm)², below which an edge has rounded to a point.
constexpr float MIN_EDGE_LENGTH_SQUARED = 1e-12f;

// Creates the fixtures of one shape.
struct builder {
    b2Body *on;
    b2FixtureDef def;
    shape &record;
    uint32_t count;

    void add(const b2Shape &geometry, float skin)
    {
        assert(count < MAX_FIXTURES);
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
    circle.m_radius = swg_max(radius, MIN_RADIUS);
    out.add(circle, circle.m_radius - radius);
}

// The usual inset, reduced until every side keeps half its length and no corner moves too far. A
// rounded polygon needs less, or none, since its radius stands for as much of the skin.
static float inset_of(const sw_primitive &polygon, const sw_vec2 *mitres)
{
    float inset = swg_max(INSET - polygon.radius, 0);
    for (uint32_t i = 0; i < polygon.count; i++) {
        uint32_t next = (i + 1) % polygon.count;
        float length = swg_length(swg_sub(polygon.points[next], polygon.points[i]));
        float shrink = swg_length(swg_sub(mitres[next], mitres[i]));
        inset = swg_min(inset, 0.5f * length / swg_max(shrink, MIN_DIVISOR));
        inset = swg_min(inset, MAX_CORNER_SHIFT / swg_max(swg_length(mitres[i]), 1));
    }
    return inset;
}

// Fills the polygon in directly: b2PolygonShape::Set() would weld close points, and abort on a very
// thin polygon.
static void add_polygon(builder &out, const sw_primitive &source)
{
    sw_vec2 mitres[SW_PRIMITIVE_MAX_POINTS];
    for (uint32_t i = 0; i < source.count; i++) {
        mitres[i] = mitre(source.normals[i > 0 ? i - 1 : source.count - 1], source.normals[i]);
    }
    float inset = inset_of(source, mitres);
    b2PolygonShape polygon;
    polygon.m_count = static_cast<int32>(source.count);
    polygon.m_radius = swg_max(inset + source.radius + SKIN, MIN_RADIUS);
    polygon.m_centroid = to_b2(swg_inner_point(&source));
    for (uint32_t i = 0; i < source.count; i++) {
        polygon.m_vertices[i] = to_b2(swg_add_scaled(source.points[i], mitres[i], -inset));
        polygon.m_normals[i] = to_b2(source.normals[i]);
    }
    out.add(polygon, polygon.m_radius - inset - source.radius);
}

// The rectangle between a capsule's two end circles.
static sw_primitive capsule_rectangle(const sw_primitive &capsule, float radius)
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

// A chain's edge is one-sided, so it can be inset like a polygon's side. Its ends move along the
// mitres, so that neighbouring edges still meet. An end moves straight back instead if the mitre
// would slide it too far along the edge, or if the chain doubles back so that it has no mitre.
static void add_edge(builder &out, const sw_primitive &source)
{
    constexpr float inset = MIN_RADIUS - SKIN;
    sw_vec2 points[] = {swp_ghost(&source, 0), source.points[0], source.points[1],
                        swp_ghost(&source, 1)};
    sw_vec2 shifts[] = {mitre(edge_normal(points[0], points[1]), source.normals[0]),
                        mitre(source.normals[0], edge_normal(points[2], points[3]))};
    float length = swg_length(swg_sub(points[2], points[1]));
    for (int end = 0; end < 2; end++) {
        float slide = inset * fabsf(swg_cross(shifts[end], source.normals[0]));
        // Sliding by a quarter at each end leaves half the edge. A mitre's part along the normal
        // is 1, unless mitre() had to clamp its divisor.
        if (slide > swg_min(0.25f * length, MAX_CORNER_SHIFT) ||
            swg_dot(shifts[end], source.normals[0]) < 0.5f) {
            shifts[end] = source.normals[0];
        }
    }
    b2Vec2 moved[4];
    for (int i = 0; i < 4; i++) {
        moved[i] = to_b2(swg_add_scaled(points[i], shifts[i / 2], -inset));
    }
    // Box2D aborts on an edge that has rounded to a point.
    if (b2DistanceSquared(moved[1], moved[2]) < MIN_EDGE_LENGTH_SQUARED) {
        add_circle(out, source.points[0], 0);
        return;
    }
    b2EdgeShape edge;
    edge.SetOneSided(moved[0], moved[1], moved[2], moved[3]);
    edge.m_radius = MIN_RADIUS;
    out.add(edge, SKIN);
}

static void add_segment(builder &out, const sw_primitive &source)
{
    b2EdgeShape edge;
    edge.SetTwoSided(to_b2(source.points[0]), to_b2(source.points[1]));
    edge.m_radius = MIN_RADIUS;
    out.add(edge, MIN_RADIUS);
}

// Box2D has no capsule, so one is a rectangle and two circles. The circles are larger by the
// rectangle's skin, so that the outline has no step. A capsule of radius 0 is a two-sided edge,
// except on a dynamic body: Box2D never collides two edges, so there it is a thin rectangle.
static void add_capsule(builder &out, const sw_primitive &source)
{
    if (swg_length(swg_sub(source.points[1], source.points[0])) < MIN_SEGMENT_LENGTH) {
        add_circle(out, swg_inner_point(&source), source.radius);
    } else if (source.radius == 0 && out.on->GetType() != b2_dynamicBody) {
        add_segment(out, source);
    } else if (source.radius < MIN_RADIUS) {
        add_polygon(out, capsule_rectangle(source, swg_max(source.radius, MIN_SEGMENT_LENGTH)));
    } else {
        add_circle(out, source.points[0], source.radius + SKIN);
        add_circle(out, source.points[1], source.radius + SKIN);
        add_polygon(out, capsule_rectangle(source, source.radius));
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

// The Box2D body for a slot of the parent's carriers, which is created on first use.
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

static void copy_traits(shape &record, const sw_provider_shape &def)
{
    record.surface_speed = def.material.surface_speed;
    record.radius = def.primitive.radius;
    record.rolling_resistance = def.rolling_resistance;
    record.friction_combine = static_cast<uint8_t>(def.friction_combine);
    record.restitution_combine = static_cast<uint8_t>(def.restitution_combine);
    record.is_rounded = def.primitive.kind == SW_PRIMITIVE_POLYGON && def.primitive.radius > 0;
    record.one_way = (def.flags & SW_SHAPE_ONE_WAY) != 0;
}

sw_result create_shape(sw_backend *backend, uint32_t id, const sw_provider_shape *def)
{
    remove_dead_shapes(backend);
    body &parent = body_at(backend, def->body);
    SWP_ASSERT_PRIMITIVE(def->primitive);
    assert(parent.handle);
    const sw_allocator *heap = &backend->base.heap;
    uint32_t slot = 0;
    if (!SWP_EXTEND(heap, backend->shapes, id) ||
        SWI_RESERVE(heap, backend->dead_shapes, backend->shapes.count) != SW_OK ||
        (parent.handle->GetType() == b2_staticBody &&
         !swp_carriers_take(heap, &parent.carriers, &slot))) {
        return swp_no_memory(backend->base.host);
    }
    shape &record = shape_at(backend, id);
    assert(!record.alive);
    record = shape{};
    record.body = def->body;
    record.carrier = slot;
    record.serial = backend->shapes_made++;
    copy_traits(record, swp_whole_shape(def));
    record.alive = true;
    record.moves_one_way = record.one_way && parent.handle->GetType() != b2_staticBody;
    backend->moving_one_way_shapes += record.moves_one_way;
    backend->rounded_shapes += record.is_rounded;
    backend->rolling_shapes += record.rolling_resistance > 0;
    parent.reach = 0;

    builder out{carrier_of(backend, parent, slot), {}, record, 0};
    out.def.friction = def->material.friction;
    out.def.restitution = def->material.restitution;
    out.def.restitutionThreshold = backend->base.settings.restitution_threshold;
    out.def.userData.pointer = id + uintptr_t{1};
    add_primitive(out, def->primitive);
    return SW_OK;
}

// A new material costs a pass over its body's contacts. Beyond this many in a step, one pass over
// the world's contacts serves them all.
constexpr uint32_t FEW_MATERIALS = 32;

void set_material(sw_backend *backend, uint32_t id, const sw_material *material)
{
    shape &record = shape_at(backend, id);
    assert(record.alive);
    record.surface_speed = material->surface_speed;
    for (b2Fixture *fixture : record.fixtures) {
        if (fixture) {
            fixture->SetFriction(material->friction);
            fixture->SetRestitution(material->restitution);
        }
    }
    if (++backend->new_materials <= FEW_MATERIALS) {
        b2ContactEdge *edge = record.fixtures[0]->GetBody()->GetContactList();
        for (; edge; edge = edge->next) {
            mix_materials(backend, edge->contact);
        }
    }
}

void finish_materials(sw_backend *backend)
{
    if (backend->new_materials > FEW_MATERIALS) {
        for (b2Contact *each = backend->world.GetContactList(); each; each = each->GetNext()) {
            mix_materials(backend, each);
        }
    }
    backend->new_materials = 0;
}

void refilter(sw_backend *backend, uint32_t id, bool /*nearby*/)
{
    for (b2Fixture *fixture : shape_at(backend, id).fixtures) {
        if (fixture) {
            fixture->Refilter();
        }
    }
    // Refilter() adds to the broad phase's list of moved fixtures, which every later removal of a
    // fixture would search. Finding pairs empties the list.
    find_new_pairs(backend);
    backend->pairs_missing = true;
}

// Only marks the shape. Box2D searches a body's fixtures for the one to remove, which is wasted if
// the whole body is destroyed next, so remove_dead_shapes() does that later.
void destroy_shape(sw_backend *backend, uint32_t id)
{
    shape &record = shape_at(backend, id);
    assert(record.alive && backend->moving_one_way_shapes >= record.moves_one_way);
    record.alive = false;
    backend->moving_one_way_shapes -= record.moves_one_way;
    backend->rounded_shapes -= record.is_rounded;
    backend->rolling_shapes -= record.rolling_resistance > 0;
    body_at(backend, record.body).reach = 0;
    body_at(backend, record.body).dead_shapes++;
    SWI_PUSH(backend->dead_shapes, id);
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

// Removes the parent's dead shapes, which `ids` starts with. Box2D adds up a dynamic body's mass
// again after each removal, which is quadratic. So a body that loses many is made kinematic
// meanwhile, at the price of all its contacts.
static void remove_shapes(sw_backend *backend, body &parent, const uint32_t *ids)
{
    constexpr uint32_t MANY_SHAPES = 256;
    bool dynamic = parent.handle->GetType() == b2_dynamicBody;
    b2Vec2 velocity = parent.handle->GetLinearVelocity();
    if (dynamic && parent.dead_shapes > MANY_SHAPES) {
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

void remove_dead_shapes(sw_backend *backend)
{
    if (backend->dead_shapes.count == 0) {
        return;
    }
    uint32_t *ids = backend->dead_shapes.items;
    // A destroyed body has taken its fixtures with it.
    uint32_t *end = std::remove_if(ids, ids + backend->dead_shapes.count, [=](uint32_t id) {
        return body_at(backend, shape_at(backend, id).body).handle == nullptr;
    });
    // By body, and then newest first: Box2D lists fixtures in that order, so its searches are
    // short.
    std::sort(ids, end, [=](uint32_t left, uint32_t right) {
        const shape &a = shape_at(backend, left);
        const shape &b = shape_at(backend, right);
        return a.body != b.body ? a.body < b.body : a.serial > b.serial;
    });
    while (ids < end) {
        body &parent = body_at(backend, shape_at(backend, *ids).body);
        uint32_t count = parent.dead_shapes;
        assert(count > 0 && count <= end - ids);
        remove_shapes(backend, parent, ids);
        ids += count;
    }
    backend->dead_shapes.count = 0;
}

} // namespace box2d2
