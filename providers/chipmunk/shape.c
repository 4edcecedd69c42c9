// Shapes. Chipmunk makes a contact only where shapes overlap, and leaves them overlapping by its
// collision slop. So each shape gets a skin of half the slop: shapes then meet just before they
// really touch, and rest where they were drawn.
#include "backend.h"

// The width of the range of tilts, in radians: far above a double's rounding, and below a float's.
#define TILT_RANGE 2e-8

// Chipmunk filter categories, so that a pair needs a dynamic body.
enum {
    FIXED_CATEGORY = 1,
    DYNAMIC_CATEGORY = 2
};

static bool is_polygon(const sw_primitive *primitive)
{
    return primitive->kind == SW_PRIMITIVE_BOX || primitive->kind == SW_PRIMITIVE_POLYGON;
}

// Whether it is a circle. A capsule of length 0 must be one, since Chipmunk divides by a segment's
// length.
static bool is_circle(const sw_primitive *primitive)
{
    return primitive->count == 1 ||
           (primitive->count == 2 && swg_equal(primitive->points[0], primitive->points[1]));
}

static size_t native_size(const sw_primitive *primitive)
{
    if (is_polygon(primitive)) {
        return sizeof(cpPolyShape);
    }
    return is_circle(primitive) ? sizeof(cpCircleShape) : sizeof(cpSegmentShape);
}

// Between sides that are parallel to within rounding, Chipmunk's search for the least overlap (EPA)
// can cycle and print a warning. So each shape is turned by a tiny angle of its own. Knuth's
// multiplicative hash spreads the ids over the range.
static cpFloat tilt_of(const shape *record)
{
    return TILT_RANGE * ((record->id * 2654435761U) / 4294967296.0 - 0.5);
}

static void init_native(shape *record, const sw_primitive *primitive, cpBody *on)
{
    cpShape *native = native_shape(record);
    cpFloat radius = primitive->radius + record->skin;
    sw_vec2 middle = swg_inner_point(primitive);
    cpFloat tilt = tilt_of(record);
    cpVect points[SW_PRIMITIVE_MAX_POINTS] = {{0, 0}};
    for (uint32_t i = 0; i < primitive->count; i++) {
        points[i] = cpvadd(to_cp(primitive->points[i]),
                           cpvmult(cpvperp(to_cp(swg_sub(primitive->points[i], middle))), tilt));
    }
    if (is_polygon(primitive)) {
        cpPolyShapeInitRaw((cpPolyShape *)native, on, (int)primitive->count, points, radius);
    } else if (is_circle(primitive)) {
        cpCircleShapeInit((cpCircleShape *)native, on, radius, points[0]);
    } else {
        cpSegmentShapeInit((cpSegmentShape *)native, on, points[0], points[1], radius);
    }
}

// Makes the body's inner and outer radius cover a new shape. Removing a shape leaves them as they
// are, which can only cause a needless sweep.
static void cover_shape(body *parent, const shape *record, const sw_primitive *primitive)
{
    parent->inner_radius = swg_min(parent->inner_radius, record->inner_radius);
    for (uint32_t i = 0; i < primitive->count; i++) {
        float outer_radius = swg_length(primitive->points[i]) + primitive->radius;
        parent->outer_radius = swg_max(parent->outer_radius, outer_radius);
    }
}

// Chipmunk visits shapes in order of their `hashid`, and puts each that has moved into its tree
// again. A row that moves together, visited from end to end, would make that tree as deep as the
// row is long. So the ids are scattered, by Knuth's multiplicative hash, but in runs of shapes that
// were allocated together, which suits the cache.
static cpHashValue scatter(cpHashValue serial)
{
    const cpHashValue run_length = 32;
    uint32_t run = (uint32_t)(serial / run_length) * 2654435761U;
    return run * run_length + serial % run_length;
}

static bool make_room(sw_backend *backend, uint32_t id)
{
    const sw_allocator *heap = &backend->base.heap;
    return SWP_EXTEND(heap, backend->shapes, id) && SWP_EXTEND(heap, backend->primitives, id) &&
           SWI_RESERVE_MORE(heap, backend->new_shapes, 1) == SW_OK &&
           SWI_RESERVE(heap, backend->dead_shapes, backend->shape_count + 1) == SW_OK;
}

sw_result chipmunk_create_shape(sw_backend *backend, uint32_t id, const sw_provider_shape *given)
{
    const sw_provider_shape whole = swp_whole_shape(given);
    const sw_provider_shape *def = &whole;
    SWP_ASSERT_PRIMITIVE(def->primitive);
    size_t size = sizeof(shape) + native_size(&def->primitive);
    shape *record = make_room(backend, id) ? calloc(1, size) : NULL;
    if (!record) {
        return swp_no_memory(backend->base.host);
    }
    body *parent = body_at(backend, def->body);
    assert(parent && !shape_at(backend, id));
    bool dynamic = parent->type == SW_BODY_DYNAMIC;
    float slop = (float)backend->slop;
    backend->primitives.items[id] = def->primitive;
    record->inner_radius = swg_inner_radius(&def->primitive);
    // A dynamic shape is padded to an inner radius of one slop, or it could sink through a segment.
    record->skin = swg_max(slop / 2, dynamic ? slop - record->inner_radius : 0);
    record->id = id;
    record->is_edge = def->primitive.kind == SW_PRIMITIVE_EDGE;
    record->one_way = def->flags & SW_SHAPE_ONE_WAY;
    record->rolling_resistance = def->rolling_resistance;
    record->friction_combine = (uint8_t)def->friction_combine;
    record->restitution_combine = (uint8_t)def->restitution_combine;
    cover_shape(parent, record, &def->primitive);
    parent->cornered_shapes += !is_circle(&def->primitive);
    backend->rolling.shape_count += record->rolling_resistance > 0;

    init_native(record, &def->primitive, &parent->native);
    cpShape *native = native_shape(record);
    native->type = CORE_SHAPE;
    native->filter.categories = dynamic ? DYNAMIC_CATEGORY : FIXED_CATEGORY;
    native->filter.mask = dynamic ? CP_ALL_CATEGORIES : ~(cpBitmask)FIXED_CATEGORY;
    native->hashid = scatter(backend->space->shapeIDCounter++);

    backend->shape_count++;
    backend->shapes.items[id] = record;
    SWI_PUSH(backend->new_shapes, record);
    chipmunk_set_material(backend, id, &def->material);
    return SW_OK;
}

void chipmunk_set_material(sw_backend *backend, uint32_t id, const sw_material *material)
{
    shape *record = shape_at(backend, id);
    record->friction = material->friction;
    record->surface_speed = material->surface_speed;
    native_shape(record)->e = material->restitution;
    // By default frictions mix as sqrt(a·b). Chipmunk multiplies them, so it gets the roots.
    native_shape(record)->u = sqrt((double)material->friction);
}

void chipmunk_destroy_shape(sw_backend *backend, uint32_t id)
{
    shape *record = shape_at(backend, id);
    assert(record && !record->dead);
    backend->shapes.items[id] = NULL;
    record->dead = true;
    body_of(native_shape(record)->body)->cornered_shapes -=
        !is_circle(primitive_of(backend, record));
    backend->rolling.shape_count -= record->rolling_resistance > 0;
    SWI_PUSH(backend->dead_shapes, record);
}

void chipmunk_free_shape(shape *record)
{
    cpShapeDestroy(native_shape(record));
    free(record);
}
