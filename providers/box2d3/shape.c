#include "backend.h"

// Box2D refuses a segment that is no longer than its slop.
#define SHORTEST_SEGMENT 0.0051f
// Two segments never collide, and soft contacts would let a thinner shape be pressed through one.
#define LEAST_CORE 0.0025f

// Box2D's belts run toward negative angles.
static b2SurfaceMaterial surface_of(const sw_material *material)
{
    b2SurfaceMaterial surface = b2DefaultSurfaceMaterial();
    surface.friction = material->friction;
    surface.restitution = material->restitution;
    surface.tangentSpeed = -material->surface_speed;
    return surface;
}

// Filled in by hand: Box2D's hull would weld close points, and turn a sliver into a square.
static b2ShapeId create_polygon(b2BodyId on, const b2ShapeDef *def, const sw_primitive *primitive)
{
    b2Polygon polygon = {.centroid = to_b2(swp_middle(primitive)),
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
    if (primitive->radius == 0 && b2Distance(a, b) > SHORTEST_SEGMENT) {
        return b2CreateSegmentShape(on, def, &(b2Segment){a, b});
    }
    return b2CreateCapsuleShape(on, def, &(b2Capsule){a, b, primitive->radius});
}

// The first and last points of an open chain are ghosts, so four points make one edge.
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
    def.material = surface_of(&source->material);
    def.density = 0;
    def.filter.categoryBits =
        b2Body_GetType(on) == b2_staticBody ? STATIC_CATEGORY : MOVING_CATEGORY;
    def.updateBodyMass = false;
    def.enableContactEvents = true;
    def.enablePreSolveEvents = source->flags & SW_SHAPE_ONE_WAY;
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
        backend->static_shapes--;
    }
    if (!record->is_edge) {
        b2DestroyShape(record->handle, false);
        return;
    }
    // A kinematic body has no carriers, and its chains are found fastest newest first.
    b2ChainId chain = b2Shape_GetParentChain(record->handle);
    b2ChainId *later =
        parent->type == SW_BODY_STATIC ? NULL : SWP_PUSH(b2ChainId, backend->dead_chains);
    if (later) {
        *later = chain;
    } else {
        b2DestroyChain(chain);
    }
}

sw_result box2d3_create_shape(sw_backend *backend, uint32_t id, const sw_provider_shape *def)
{
    shape *record = SWP_REACH(shape, backend->shapes, id);
    body *parent = body_at(backend, def->body);
    bool is_static = parent->type == SW_BODY_STATIC;
    uint32_t slot = 0;
    if (!record || (is_static && !swp_carriers_take(&parent->carriers, &slot))) {
        return swp_no_memory(backend->base.host);
    }
    float skin =
        parent->type == SW_BODY_DYNAMIC ? swg_max(LEAST_CORE - swp_core(&def->primitive), 0) : 0;
    sw_provider_shape padded = *def;
    padded.primitive.radius += skin;
    *record = (shape){
        .handle = create_in_engine(carrier_of(backend, parent, slot), &padded),
        .skin = skin,
        .body = def->body,
        .carrier = slot,
        .is_edge = def->primitive.kind == SW_PRIMITIVE_EDGE,
    };
    backend->static_shapes += is_static;
    backend->new_static_shapes += is_static;
    owner *entry = SWP_REACH(owner, backend->shape_owners, (uint32_t)record->handle.index1);
    if (!entry) {
        destroy_in_engine(backend, record);
        return swp_no_memory(backend->base.host);
    }
    *entry = (owner){.id = id, .generation = record->handle.generation, .known = true};
    box2d3_mark_stale(backend, def->body);
    box2d3_watch_speck(backend, id, &def->primitive);
    return SW_OK;
}

void box2d3_set_material(sw_backend *backend, uint32_t id, const sw_material *material)
{
    shape *record = shape_at(backend, id);
    b2Shape_SetSurfaceMaterial(record->handle, surface_of(material));
}

// Box2D asks the filter again only when a shape's bits change, and then remakes its contacts and
// wakes their bodies. It also asks whenever a shape has moved a few centimetres, which is soon
// enough when nothing nearby is affected.
void box2d3_refilter(sw_backend *backend, uint32_t id, bool nearby)
{
    b2ShapeId handle = shape_at(backend, id)->handle;
    b2ContactData touching;
    if (!nearby && b2Shape_GetContactData(handle, &touching, 1) > 0) {
        return;
    }
    b2Filter filter = b2Shape_GetFilter(handle);
    filter.maskBits ^= UINT64_C(1) << 63;
    b2Shape_SetFilter(handle, filter);
}

void box2d3_destroy_shape(sw_backend *backend, uint32_t id)
{
    const shape *record = shape_at(backend, id);
    SWP_AT(owner, backend->shape_owners, record->handle.index1)->known = false;
    destroy_in_engine(backend, record);
    box2d3_mark_stale(backend, record->body);
    box2d3_forget_speck(backend, id);
}

void box2d3_settle_shapes(sw_backend *backend)
{
    while (backend->dead_chains.count > 0) {
        b2ChainId chain = *SWP_AT(b2ChainId, backend->dead_chains, --backend->dead_chains.count);
        if (b2Chain_IsValid(chain)) {
            b2DestroyChain(chain);
        }
    }
    // Box2D rebuilds its other trees by itself.
    if (backend->new_static_shapes > 256 + backend->static_shapes / 2) {
        b2World_RebuildStaticTree(backend->world);
        backend->new_static_shapes = 0;
    }
}
