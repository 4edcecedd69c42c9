// Chipmunk makes a contact only where shapes overlap, and leaves them `slop` deep. Each shape wears
// half of that as a skin, so that shapes meet just before they touch and rest where they were
// drawn.
#include "backend.h"

enum {
    FIXED_CATEGORY = 1,
    DYNAMIC_CATEGORY = 2
};

static bool is_polygon(const sw_primitive *primitive)
{
    return primitive->kind == SW_PRIMITIVE_BOX || primitive->kind == SW_PRIMITIVE_POLYGON;
}

// Chipmunk divides by a segment's length.
static bool is_round(const sw_primitive *primitive)
{
    return primitive->count == 1 ||
           (primitive->count == 2 && swg_equal(primitive->points[0], primitive->points[1]));
}

static size_t native_size(const sw_primitive *primitive)
{
    if (is_polygon(primitive)) {
        return sizeof(cpPolyShape);
    }
    return is_round(primitive) ? sizeof(cpCircleShape) : sizeof(cpSegmentShape);
}

// Between sides that are parallel to within rounding, Chipmunk's search for the least overlap can
// go in circles and print a warning. So each shape is turned by its own angle, too small for a
// float.
static cpFloat tilt_of(const shape *record)
{
    return 2e-8 * ((record->id * 2654435761U) / 4294967296.0 - 0.5);
}

static void init_native(shape *record, const sw_primitive *primitive, cpBody *on)
{
    cpShape *native = native_shape(record);
    cpFloat radius = primitive->radius + record->skin;
    sw_vec2 middle = swp_middle(primitive);
    cpFloat tilt = tilt_of(record);
    cpVect points[SW_PRIMITIVE_MAX_POINTS] = {{0, 0}};
    for (uint32_t i = 0; i < primitive->count; i++) {
        points[i] = cpvadd(to_cp(primitive->points[i]),
                           cpvmult(cpvperp(to_cp(swg_sub(primitive->points[i], middle))), tilt));
    }
    if (is_polygon(primitive)) {
        cpPolyShapeInitRaw((cpPolyShape *)native, on, (int)primitive->count, points, radius);
    } else if (is_round(primitive)) {
        cpCircleShapeInit((cpCircleShape *)native, on, radius, points[0]);
    } else {
        cpSegmentShapeInit((cpSegmentShape *)native, on, points[0], points[1], radius);
    }
}

// A body's measures only ever err toward sweeping it, so removing a shape leaves them.
static void widen_measures(body *parent, const shape *record, const sw_primitive *primitive)
{
    parent->core = swg_min(parent->core, record->core);
    for (uint32_t i = 0; i < primitive->count; i++) {
        float reach = swg_length(primitive->points[i]) + primitive->radius;
        parent->reach = swg_max(parent->reach, reach);
    }
}

static bool make_room(sw_backend *backend, uint32_t id)
{
    return SWP_REACH(shape *, backend->shapes, id) &&
           SWP_REACH(sw_primitive, backend->primitives, id) &&
           SWP_ROOM(shape *, backend->new_shapes) &&
           swp_array_reserve(&backend->dead_shapes, backend->shape_count + 1, sizeof(shape *));
}

sw_result chipmunk_create_shape(sw_backend *backend, uint32_t id, const sw_provider_shape *def)
{
    size_t size = sizeof(shape) + native_size(&def->primitive);
    shape *record = make_room(backend, id) ? calloc(1, size) : NULL;
    if (!record) {
        return swp_no_memory(backend->base.host);
    }
    body *parent = body_at(backend, def->body);
    bool dynamic = parent->type == SW_BODY_DYNAMIC;
    float slop = (float)backend->slop;
    *SWP_AT(sw_primitive, backend->primitives, id) = def->primitive;
    record->core = swp_core(&def->primitive);
    // A shape thinner than the slop could sink right through a line.
    record->skin = swg_max(slop / 2, dynamic ? slop - record->core : 0);
    record->id = id;
    record->is_edge = def->primitive.kind == SW_PRIMITIVE_EDGE;
    record->one_way = def->flags & SW_SHAPE_ONE_WAY;
    widen_measures(parent, record, &def->primitive);

    init_native(record, &def->primitive, &parent->native);
    cpShape *native = native_shape(record);
    native->type = CORE_SHAPE;
    native->filter.categories = dynamic ? DYNAMIC_CATEGORY : FIXED_CATEGORY;
    native->filter.mask = dynamic ? CP_ALL_CATEGORIES : ~(cpBitmask)FIXED_CATEGORY;
    // Ids follow creation and not insertion, so that Chipmunk visits shapes in order of address.
    native->hashid = backend->space->shapeIDCounter++;

    backend->shape_count++;
    *SWP_AT(shape *, backend->shapes, id) = record;
    append(&backend->new_shapes, record);
    chipmunk_set_material(backend, id, &def->material);
    return SW_OK;
}

void chipmunk_set_material(sw_backend *backend, uint32_t id, const sw_material *material)
{
    shape *record = shape_at(backend, id);
    record->surface_speed = material->surface_speed;
    native_shape(record)->e = material->restitution;
    // Chipmunk multiplies frictions, and the product of roots is the root of the product.
    native_shape(record)->u = sqrt((double)material->friction);
}

void chipmunk_destroy_shape(sw_backend *backend, uint32_t id)
{
    shape *record = shape_at(backend, id);
    *SWP_AT(shape *, backend->shapes, id) = NULL;
    record->dead = true;
    append(&backend->dead_shapes, record);
}

void chipmunk_free_shape(shape *record)
{
    cpShapeDestroy(native_shape(record));
    free(record);
}
