// Bodies. Their fields are set directly, since Chipmunk's setters would wake them. Adding, waking
// and removing them waits for batch.c.
#include "backend.h"

// The least inertia, as a share of mass·lever². It is well above a double's rounding of 1e-16.
#define MIN_INERTIA_SHARE 1e-12

void chipmunk_skip_position(cpBody *native, cpFloat dt)
{
    (void)native, (void)dt;
}

// A pivot joint inverts a matrix with terms 1/mass and lever²/inertia. If the second swamps the
// first, the matrix rounds to singular and Chipmunk aborts. So a body with a pivot has a least
// inertia.
static void set_inertia(body *record, cpFloat inertia)
{
    cpBody *native = &record->native;
    cpFloat lever = record->pivot_radius > 0 ? record->pivot_radius + cpvlength(native->cog) : 0;
    native->i = cpfmax(inertia, MIN_INERTIA_SHARE * native->m * lever * lever);
    native->i_inv = 1 / native->i;
}

void chipmunk_note_pivot(body *record, float lever)
{
    if (record->type == SW_BODY_DYNAMIC && lever > record->pivot_radius) {
        record->pivot_radius = lever;
        set_inertia(record, record->native.i);
    }
}

static void set_mass(body *record, const sw_provider_body *def)
{
    SWP_ASSERT_MASS(def);
    cpBody *native = &record->native;
    native->m = def->mass;
    native->m_inv = 1 / native->m;
    native->cog = to_cp(def->center);
    native->p = cpTransformPoint(native->transform, native->cog);
    set_inertia(record, def->inertia > 0 ? def->inertia : INFINITY);
}

static void set_traits(body *record, const sw_provider_body *def)
{
    record->flags = def->flags;
    float sleep_speed = record->type == SW_BODY_DYNAMIC ? swp_sleep_speed(def) : -1;
    record->rest_time = sleep_speed == record->sleep_speed ? record->rest_time : 0;
    record->sleep_speed = sleep_speed;
    record->gravity_scale = def->gravity_scale;
    record->linear_damping = def->linear_damping;
    record->angular_damping = def->angular_damping;
}

static void set_pose(body *record, sw_pose pose)
{
    cpBody *native = &record->native;
    cpVect rotation = cpv(pose.rotation.c, pose.rotation.s);
    native->a = cpvtoangle(rotation);
    native->p = cpvadd(to_cp(pose.position), cpvrotate(native->cog, rotation));
    place_body(native, rotation);
    record->previous = native->transform;
}

static void set_velocity(body *record, const sw_provider_body *def)
{
    record->native.v = to_cp(def->velocity);
    record->native.w = def->angular_velocity;
}

static bool make_room(sw_backend *backend, uint32_t id)
{
    const sw_allocator *heap = &backend->base.heap;
    return SWP_EXTEND(heap, backend->bodies, id) &&
           SWI_RESERVE(heap, backend->queued_bodies, backend->body_count + 1) == SW_OK &&
           SWI_RESERVE(heap, backend->dead_bodies, backend->body_count + 1) == SW_OK;
}

sw_result chipmunk_create_body(sw_backend *backend, uint32_t id, const sw_provider_body *def)
{
    body *record = make_room(backend, id) ? calloc(1, sizeof *record) : NULL;
    if (!record) {
        return swp_no_memory(backend->base.host);
    }
    assert(def->type <= SW_BODY_DYNAMIC && !body_at(backend, id));
    backend->body_count++;
    backend->bodies.items[id] = record;
    record->backend = backend;
    record->id = id;
    record->type = def->type;
    record->inner_radius = FLT_MAX;

    cpBody *native = cpBodyInit(&record->native, 1, 1);
    native->position_func = chipmunk_skip_position;
    native->velocity_func = chipmunk_integrate_velocity;
    set_traits(record, def);
    if (def->type == SW_BODY_DYNAMIC) {
        set_mass(record, def);
    } else {
        // A kinematic body is parked as a static one until it moves.
        cpBodySetType(native, CP_BODY_TYPE_STATIC);
    }
    set_pose(record, def->pose);
    set_velocity(record, def);
    chipmunk_queue(record);
    return SW_OK;
}

sw_result chipmunk_update_body(sw_backend *backend, uint32_t id, uint32_t fields,
                               const sw_provider_body *def)
{
    body *record = body_at(backend, id);
    assert(record);
    cpBody *native = &record->native;
    if (fields & SW_FIELD_POSE) {
        set_pose(record, def->pose);
        if (is_sleeping(native) || cpBodyGetType(native) == CP_BODY_TYPE_STATIC) {
            cpSpaceReindexShapesForBody(backend->space, native);
        }
    }
    if (record->type == SW_BODY_DYNAMIC && (fields & SW_FIELD_MASS)) {
        set_mass(record, def);
    }
    if (fields & SW_FIELD_TRAITS) {
        set_traits(record, def);
    }
    if (record->type != SW_BODY_STATIC && (fields & SW_FIELD_VELOCITY)) {
        set_velocity(record, def);
    }
    if (fields & SW_FIELD_WAKE) {
        record->drowsy = false;
        if (record->type == SW_BODY_KINEMATIC || is_sleeping(native)) {
            chipmunk_queue(record);
        }
    }
    return SW_OK;
}

void chipmunk_destroy_body(sw_backend *backend, uint32_t id)
{
    body *record = body_at(backend, id);
    assert(record && !record->dead);
    backend->bodies.items[id] = NULL;
    record->dead = true;
    SWI_PUSH(backend->dead_bodies, record);
    if (is_sleeping(&record->native)) {
        chipmunk_queue(record);
    }
}
