// Shapes. Each primitive is one Box2D shape, and an edge is a chain of one segment.
#include "backend.h"

#include "geometry/material.h"

// In metres. Box2D refuses a segment that is no longer than its linear slop of 5 mm.
#define MIN_SEGMENT_LENGTH 0.0051f
// In metres; a thinner dynamic shape is padded to this inner radius. Box2D never collides two
// segments, and its soft contacts would let a thinner shape be pressed through one.
#define MIN_INNER_RADIUS 0.0025f

// Every shape has a category below this bit, so changing it in a mask changes no collision.
#define UNUSED_CATEGORY (UINT64_C(1) << 63)

// Fewer new static shapes than this, plus half of all, are not worth a rebuild of their tree.
#define REBUILD_THRESHOLD 256

// Box2D tells its mixing callbacks only each shape's material id, so that holds the two rules.
enum {
    RULE_BITS = 8,
    RULE_MASK = (1 << RULE_BITS) - 1
};

static float mix_friction(float a, int id_a, float b, int id_b)
{
    return swg_pair_friction(a, (uint32_t)id_a & RULE_MASK, b, (uint32_t)id_b & RULE_MASK);
}

static float mix_restitution(float a, int id_a, float b, int id_b)
{
    return swg_pair_restitution(a, (uint32_t)id_a >> RULE_BITS, b, (uint32_t)id_b >> RULE_BITS);
}

// Box2D's tangent speed has the opposite sign to Swivel's surface speed.
static b2SurfaceMaterial with_material(b2SurfaceMaterial surface, const sw_material *material)
{
    surface.friction = material->friction;
    surface.restitution = material->restitution;
    surface.tangentSpeed = -material->surface_speed;
    return surface;
}

// Fills the polygon in directly: b2ComputeHull() would weld close points, and a very thin polygon
// would come out as a square.
static b2ShapeId create_polygon(b2BodyId on, const b2ShapeDef *def, const sw_primitive *primitive)
{
    b2Polygon polygon = {.centroid = to_b2(swg_inner_point(primitive)),
                         .radius = primitive->radius,
                         .count = (int)primitive->count};
    for (uint32_t i = 0; i < primitive->count; i++) {
        polygon.vertices[i] = to_b2(primitive->points[i]);
        polygon.normals[i] = to_b2(primitive->normals[i]);
    }
    return b2CreatePolygonShape(on, def, &polygon);
}

static b2ShapeId create_capsule(b2BodyId on, const b2ShapeDef *def, const sw_primitive *primitive)
{
    b2Vec2 a = to_b2(primitive->points[0]);
    b2Vec2 b = to_b2(primitive->points[1]);
    if (primitive->radius == 0 && b2Distance(a, b) > MIN_SEGMENT_LENGTH) {
        return b2CreateSegmentShape(on, def, &(b2Segment){a, b});
    }
    return b2CreateCapsuleShape(on, def, &(b2Capsule){a, b, primitive->radius});
}

// Box2D makes one-sided segments only as parts of a chain. The first and last points of an open
// chain are ghost vertices, so four points make one edge.
static b2ShapeId create_edge(b2BodyId on, const b2ShapeDef *def, const sw_primitive *edge)
{
    b2Vec2 points[] = {to_b2(swp_ghost(edge, 0)), to_b2(edge->points[0]), to_b2(edge->points[1]),
                       to_b2(swp_ghost(edge, 1))};
    b2ChainDef chain = b2DefaultChainDef();
    chain.points = points;
    chain.count = 4;
    chain.filter = def->filter;
    chain.materials = &def->material;
    chain.materialCount = 1;
    b2ShapeId handle;
    b2Chain_GetSegments(b2CreateChain(on, &chain), &handle, 1);
    b2Shape_EnableContactEvents(handle, true);
    b2Shape_EnablePreSolveEvents(handle, def->enablePreSolveEvents);
    return handle;
}

static b2ShapeId create_in_engine(b2BodyId on, const sw_provider_shape *source)
{
    const sw_primitive *primitive = &source->primitive;
    b2ShapeDef def = b2DefaultShapeDef();
    def.material = with_material(def.material, &source->material);
    def.material.rollingResistance = source->rolling_resistance;
    def.material.userMaterialId =
        (int)(source->friction_combine | source->restitution_combine << RULE_BITS);
    def.density = 0;
    def.updateBodyMass = false;
    def.enableContactEvents = true;
    def.enablePreSolveEvents =
        (source->flags & SW_SHAPE_ONE_WAY) || is_very_elastic(source->material.restitution);
    switch (primitive->kind) {
    case SW_PRIMITIVE_CIRCLE:
        return b2CreateCircleShape(on, &def,
                                   &(b2Circle){to_b2(primitive->points[0]), primitive->radius});
    case SW_PRIMITIVE_CAPSULE:
        return create_capsule(on, &def, primitive);
    case SW_PRIMITIVE_EDGE:
        return create_edge(on, &def, primitive);
    default:
        return create_polygon(on, &def, primitive);
    }
}

// The Box2D body for a slot of the parent's carriers, which is created on first use.
static b2BodyId carrier_of(const sw_backend *backend, const body *parent, uint32_t slot)
{
    if (slot == 0) {
        return parent->handle;
    }
    swp_carrier *carrier = swp_hidden_carrier(&parent->carriers, slot);
    if (carrier->body.bits == 0) {
        b2BodyDef def = b2DefaultBodyDef();
        def.position = b2Body_GetPosition(parent->handle);
        def.rotation = b2Body_GetRotation(parent->handle);
        carrier->body.bits = b2StoreBodyId(b2CreateBody(backend->world, &def));
    }
    return b2LoadBodyId(carrier->body.bits);
}

static void destroy_in_engine(sw_backend *backend, const shape *record)
{
    body *parent = body_at(backend, record->body);
    if (parent->type == SW_BODY_STATIC) {
        swp_carriers_give_back(&parent->carriers, record->carrier);
        assert(backend->static_shapes > 0);
        backend->static_shapes--;
    }
    if (!record->is_edge) {
        b2DestroyShape(record->handle, false);
        return;
    }
    // Box2D searches a body's chains from the newest. A body that is not static has no carriers to
    // keep that search short, so its chains wait and are destroyed in reverse order.
    b2ChainId chain = b2Shape_GetParentChain(record->handle);
    if (parent->type == SW_BODY_STATIC ||
        SWI_APPEND(&backend->base.heap, backend->dead_chains, chain) != SW_OK) {
        b2DestroyChain(chain);
    }
}

sw_result box2d3_create_shape(sw_backend *backend, uint32_t id, const sw_provider_shape *def)
{
    SWP_ASSERT_PRIMITIVE(def->primitive);
    const sw_allocator *heap = &backend->base.heap;
    body *parent = body_at(backend, def->body);
    assert(B2_IS_NON_NULL(parent->handle));
    bool is_static = parent->type == SW_BODY_STATIC;
    uint32_t slot = 0;
    if (!SWP_EXTEND(heap, backend->shapes, id) ||
        (is_static && !swp_carriers_take(heap, &parent->carriers, &slot))) {
        return swp_no_memory(backend->base.host);
    }
    float skin = parent->type == SW_BODY_DYNAMIC
                     ? swg_max(MIN_INNER_RADIUS - swg_inner_radius(&def->primitive), 0)
                     : 0;
    sw_provider_shape padded = swp_whole_shape(def);
    padded.primitive.radius += skin;
    // Until a shape has a rule, the callbacks and the material ids are left to the game.
    if (padded.friction_combine != SW_COMBINE_DEFAULT ||
        padded.restitution_combine != SW_COMBINE_DEFAULT) {
        b2World_SetFrictionCallback(backend->world, mix_friction);
        b2World_SetRestitutionCallback(backend->world, mix_restitution);
    }
    shape *record = shape_at(backend, id);
    *record = (shape){
        .handle = create_in_engine(carrier_of(backend, parent, slot), &padded),
        .skin = skin,
        .body = def->body,
        .carrier = slot,
        .is_edge = def->primitive.kind == SW_PRIMITIVE_EDGE,
        .restitution = def->material.restitution,
        .restitution_combine = (uint8_t)padded.restitution_combine,
    };
    backend->has_had_rolling |= padded.rolling_resistance > 0;
    backend->static_shapes += is_static;
    backend->new_static_shapes += is_static;
    if (!SWP_EXTEND(heap, backend->shape_ids, (uint32_t)record->handle.index1)) {
        destroy_in_engine(backend, record);
        return swp_no_memory(backend->base.host);
    }
    backend->shape_ids.items[record->handle.index1] =
        (id_entry){.id = id,
                   .generation = record->handle.generation,
                   .in_use = true,
                   .is_one_way = (def->flags & SW_SHAPE_ONE_WAY) != 0};
    box2d3_mark_reshaped(backend, def->body);
    return SW_OK;
}

void box2d3_set_material(sw_backend *backend, uint32_t id, const sw_material *material)
{
    shape *record = shape_at(backend, id);
    b2Shape_SetSurfaceMaterial(record->handle,
                               with_material(b2Shape_GetSurfaceMaterial(record->handle), material));
    record->restitution = material->restitution;
    if (is_very_elastic(material->restitution)) {
        b2Shape_EnablePreSolveEvents(record->handle, true);
    }
}

// Box2D calls the filter again when a shape's filter bits change, so this flips an unused one. That
// also remakes the shape's contacts and wakes their bodies. It is skipped for a shape in contact
// when nothing nearby is affected: Box2D also calls the filter whenever a shape has moved a few
// centimetres, which is soon enough.
void box2d3_refilter(sw_backend *backend, uint32_t id, bool nearby)
{
    b2ShapeId handle = shape_at(backend, id)->handle;
    b2ContactData touching;
    if (!nearby && b2Shape_GetContactData(handle, &touching, 1) > 0) {
        return;
    }
    b2Filter filter = b2Shape_GetFilter(handle);
    filter.maskBits ^= UNUSED_CATEGORY;
    b2Shape_SetFilter(handle, filter);
}

void box2d3_destroy_shape(sw_backend *backend, uint32_t id)
{
    const shape *record = shape_at(backend, id);
    assert(find_entry(&backend->shape_ids, record->handle.index1, record->handle.generation));
    backend->shape_ids.items[record->handle.index1].in_use = false;
    destroy_in_engine(backend, record);
    box2d3_mark_reshaped(backend, record->body);
}

void box2d3_finish_shape_changes(sw_backend *backend)
{
    while (backend->dead_chains.count > 0) {
        b2ChainId chain = backend->dead_chains.items[--backend->dead_chains.count];
        // A chain is gone already if its body was destroyed.
        if (b2Chain_IsValid(chain)) {
            b2DestroyChain(chain);
        }
    }
    // Box2D rebuilds its trees of moving shapes by itself, but never the static one.
    if (backend->new_static_shapes > REBUILD_THRESHOLD + backend->static_shapes / 2) {
        b2World_RebuildStaticTree(backend->world);
        backend->new_static_shapes = 0;
    }
}
