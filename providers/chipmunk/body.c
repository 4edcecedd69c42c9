#include "backend.h"

#include <float.h>

void chipmunk_stay(cpBody *native, cpFloat dt)
{
    (void)native, (void)dt;
}

// Chipmunk aborts on a pivot whose lever so dwarfs the inertia that its matrix rounds to singular.
static void set_inertia(body *record, cpFloat inertia)
{
    cpBody *native = &record->native;
    cpFloat lever = record->lever > 0 ? record->lever + cpvlength(native->cog) : 0;
    native->i = cpfmax(inertia, 1e-12 * native->m * lever * lever);
    native->i_inv = 1 / native->i;
}

void chipmunk_lengthen_lever(body *record, float lever)
{
    if (record->type == SW_BODY_DYNAMIC && lever > record->lever) {
        record->lever = lever;
        set_inertia(record, record->native.i);
    }
}

static void set_mass(body *record, const sw_provider_body *def)
{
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
    record->before = native->transform;
}

static void set_velocity(body *record, const sw_provider_body *def)
{
    record->native.v = to_cp(def->velocity);
    record->native.w = def->angular_velocity;
}

static bool make_room(sw_backend *backend, uint32_t id)
{
    uint32_t most = backend->body_count + 1;
    return SWP_REACH(body *, backend->bodies, id) &&
           swp_array_reserve(&backend->queued_bodies, most, sizeof(body *)) &&
           swp_array_reserve(&backend->dead_bodies, most, sizeof(body *));
}

sw_result chipmunk_create_body(sw_backend *backend, uint32_t id, const sw_provider_body *def)
{
    body *record = make_room(backend, id) ? calloc(1, sizeof *record) : NULL;
    if (!record) {
        return swp_no_memory(backend->base.host);
    }
    backend->body_count++;
    *SWP_AT(body *, backend->bodies, id) = record;
    record->backend = backend;
    record->id = id;
    record->type = def->type;
    record->core = FLT_MAX;

    cpBody *native = cpBodyInit(&record->native, 1, 1);
    native->position_func = chipmunk_stay;
    native->velocity_func = chipmunk_accelerate;
    if (def->type == SW_BODY_DYNAMIC) {
        set_mass(record, def);
        set_traits(record, def);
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
    if (record->type == SW_BODY_DYNAMIC && (fields & SW_FIELD_TRAITS)) {
        set_traits(record, def);
    }
    if (record->type != SW_BODY_STATIC && (fields & SW_FIELD_VELOCITY)) {
        set_velocity(record, def);
    }
    if ((fields & SW_FIELD_WAKE) && (record->type == SW_BODY_KINEMATIC || is_sleeping(native))) {
        chipmunk_queue(record);
    }
    return SW_OK;
}

void chipmunk_destroy_body(sw_backend *backend, uint32_t id)
{
    body *record = body_at(backend, id);
    *SWP_AT(body *, backend->bodies, id) = NULL;
    record->dead = true;
    append(&backend->dead_bodies, record);
    if (is_sleeping(&record->native)) {
        chipmunk_queue(record);
    }
}
