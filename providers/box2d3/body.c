#include "backend.h"

static b2Rot rotation_of(sw_pose pose)
{
    return (b2Rot){pose.rotation.c, pose.rotation.s};
}

static bool is_damped(const body *record)
{
    return record->linear_damping > 0 || record->angular_damping > 0;
}

static void apply_damping(const sw_backend *backend, const body *record)
{
    float h = backend->substep;
    b2Body_SetLinearDamping(record->handle, swp_box2d_damping(record->linear_damping, h));
    b2Body_SetAngularDamping(record->handle, swp_box2d_damping(record->angular_damping, h));
}

void box2d3_tune_damping(sw_backend *backend)
{
    for (uint32_t id = 0; backend->damped_bodies > 0 && id < backend->bodies.count; id++) {
        if (is_damped(body_at(backend, id))) {
            apply_damping(backend, body_at(backend, id));
        }
    }
}

static void set_traits(sw_backend *backend, body *record, const sw_provider_body *def)
{
    backend->damped_bodies -= is_damped(record);
    record->linear_damping = def->linear_damping;
    record->angular_damping = def->angular_damping;
    backend->damped_bodies += is_damped(record);
    apply_damping(backend, record);
    b2Body_SetGravityScale(record->handle, def->gravity_scale);
    b2Body_SetBullet(record->handle, def->flags & SW_BODY_BULLET);
    b2Body_EnableSleep(record->handle, !(def->flags & SW_BODY_NEVER_SLEEP));
}

static void set_mass(body *record, const sw_provider_body *def)
{
    record->mass = (b2MassData){def->mass, to_b2(def->center), def->inertia};
    b2Body_SetMassData(record->handle, record->mass);
}

// Box2D would put a slow kinematic body to sleep, and so stop it.
static void set_resting(sw_backend *backend, const body *record, bool resting)
{
    SWP_AT(owner, backend->body_owners, record->handle.index1)->resting = resting;
    b2Body_EnableSleep(record->handle, resting);
}

static void set_pose(const body *record, sw_pose pose)
{
    b2Body_SetTransform(record->handle, to_b2(pose.position), rotation_of(pose));
    for (uint32_t slot = 1; slot <= record->carriers.hidden.count; slot++) {
        b2BodyId hidden = b2LoadBodyId(swp_hidden_carrier(&record->carriers, slot)->body.bits);
        b2Body_SetTransform(hidden, to_b2(pose.position), rotation_of(pose));
    }
}

static b2BodyId create_in_engine(const sw_backend *backend, const sw_provider_body *def)
{
    static const b2BodyType types[] = {b2_staticBody, b2_kinematicBody, b2_dynamicBody};
    b2BodyDef native = b2DefaultBodyDef();
    native.type = types[def->type];
    native.position = to_b2(def->pose.position);
    native.rotation = rotation_of(def->pose);
    native.linearVelocity = to_b2(def->velocity);
    native.angularVelocity = def->angular_velocity;
    native.sleepThreshold = backend->sleep_speed;
    return b2CreateBody(backend->world, &native);
}

sw_result box2d3_create_body(sw_backend *backend, uint32_t id, const sw_provider_body *def)
{
    body *record = SWP_REACH(body, backend->bodies, id);
    if (!record || !swp_array_reserve(&backend->stale_bodies, backend->bodies.count, sizeof id)) {
        return swp_no_memory(backend->base.host);
    }
    b2BodyId handle = create_in_engine(backend, def);
    owner *entry = SWP_REACH(owner, backend->body_owners, (uint32_t)handle.index1);
    if (!entry) {
        b2DestroyBody(handle);
        return swp_no_memory(backend->base.host);
    }
    *entry = (owner){.id = id, .generation = handle.generation, .known = true};
    record->handle = handle;
    record->type = def->type;
    if (def->type == SW_BODY_DYNAMIC) {
        set_mass(record, def);
        set_traits(backend, record, def);
        box2d3_mark_stale(backend, id);
    } else if (def->type == SW_BODY_KINEMATIC) {
        set_resting(backend, record, swp_at_rest(def));
    }
    return SW_OK;
}

sw_result box2d3_update_body(sw_backend *backend, uint32_t id, uint32_t fields,
                             const sw_provider_body *def)
{
    body *record = body_at(backend, id);
    if (fields & SW_FIELD_POSE) {
        set_pose(record, def->pose);
        record->speck.last = b2Body_GetWorldPoint(record->handle, record->speck.middle);
    }
    if (record->type == SW_BODY_DYNAMIC && (fields & SW_FIELD_MASS)) {
        set_mass(record, def);
    }
    if (record->type == SW_BODY_DYNAMIC && (fields & SW_FIELD_TRAITS)) {
        set_traits(backend, record, def);
    }
    if (fields & SW_FIELD_WAKE) {
        b2Body_SetAwake(record->handle, true);
    }
    if (fields & SW_FIELD_VELOCITY) {
        b2Body_SetLinearVelocity(record->handle, to_b2(def->velocity));
        b2Body_SetAngularVelocity(record->handle, def->angular_velocity);
        if (record->type == SW_BODY_KINEMATIC) {
            set_resting(backend, record, swp_at_rest(def));
        }
    }
    return SW_OK;
}

void box2d3_destroy_body(sw_backend *backend, uint32_t id)
{
    body *record = body_at(backend, id);
    for (uint32_t slot = 1; slot <= record->carriers.hidden.count; slot++) {
        b2DestroyBody(b2LoadBodyId(swp_hidden_carrier(&record->carriers, slot)->body.bits));
    }
    swp_array_free(&record->carriers.hidden);
    SWP_AT(owner, backend->body_owners, record->handle.index1)->known = false;
    b2DestroyBody(record->handle);
    backend->damped_bodies -= is_damped(record);
    // The id keeps its place in the stale list, which has room for each id once.
    *record = (body){.stale = record->stale};
}

void box2d3_mark_stale(sw_backend *backend, uint32_t id)
{
    body *record = body_at(backend, id);
    if (record->type == SW_BODY_DYNAMIC && !record->stale) {
        record->stale = true;
        *SWP_AT(uint32_t, backend->stale_bodies, backend->stale_bodies.count++) = id;
    }
}

// Box2D judges spin by the speed of a body's rim, so one with no shapes would sleep while it spins.
static void measure_without_shapes(b2BodyId handle)
{
    b2ShapeDef def = b2DefaultShapeDef();
    def.density = 0;
    b2DestroyShape(b2CreateCircleShape(handle, &def, &(b2Circle){.radius = 0.5f}), false);
}

// Box2D finds the extents that sleep and sweeps depend on only while it adds up mass, which moves
// the centre and with it the velocity.
static void measure(const body *record)
{
    b2Vec2 velocity = b2Body_GetLinearVelocity(record->handle);
    if (b2Body_GetShapeCount(record->handle) > 0) {
        b2Body_ApplyMassFromShapes(record->handle);
    } else {
        measure_without_shapes(record->handle);
    }
    b2Body_SetMassData(record->handle, record->mass);
    b2Body_SetLinearVelocity(record->handle, velocity);
}

void box2d3_measure_bodies(sw_backend *backend)
{
    for (uint32_t i = 0; i < backend->stale_bodies.count; i++) {
        body *record = body_at(backend, *SWP_AT(uint32_t, backend->stale_bodies, i));
        record->stale = false;
        if (record->type == SW_BODY_DYNAMIC) {
            measure(record);
        }
    }
    backend->stale_bodies.count = 0;
}
