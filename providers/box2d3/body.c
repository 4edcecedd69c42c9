// Bodies: creating, updating and destroying them, and keeping Box2D's idea of their size up to
// date.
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
    record->is_bullet = def->flags & SW_BODY_BULLET;
    if (record->is_bullet) {
        track_start(backend, record);
    }
    record->start = b2Body_GetPosition(record->handle);
    float sleep_speed = swp_sleep_speed(def);
    b2Body_SetSleepThreshold(record->handle, sleep_speed < 0 ? backend->sleep_speed : sleep_speed);
    b2Body_EnableSleep(record->handle, !(def->flags & SW_BODY_NEVER_SLEEP));
}

static void set_mass(const sw_backend *backend, body *record, const sw_provider_body *def)
{
    SWP_ASSERT_MASS(def);
    record->mass = (b2MassData){def->mass, to_b2(def->center), def->inertia};
    b2Body_SetMassData(record->handle, record->mass);
    body_entry(backend, record)->is_spinless = def->inertia == 0 && !backend->gave_handles &&
                                               b2Body_GetAngularVelocity(record->handle) == 0;
}

// A kinematic body may sleep only while it stands still: Box2D would put a slow one to sleep too,
// and so stop it.
static void set_resting(sw_backend *backend, const body *record, bool resting)
{
    body_entry(backend, record)->resting = resting;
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
    native.allowFastRotation = def->flags & SW_PROVIDER_FAST_ROTATION;
    native.sleepThreshold = backend->sleep_speed;
    return b2CreateBody(backend->world, &native);
}

sw_result box2d3_create_body(sw_backend *backend, uint32_t id, const sw_provider_body *def)
{
    assert(def->type <= SW_BODY_DYNAMIC);
    const sw_allocator *heap = &backend->base.heap;
    if (!SWP_EXTEND(heap, backend->bodies, id) ||
        SWI_RESERVE(heap, backend->reshaped_bodies, backend->bodies.count) != SW_OK ||
        SWI_RESERVE(heap, backend->spinners, backend->bodies.count) != SW_OK) {
        return swp_no_memory(backend->base.host);
    }
    body *record = body_at(backend, id);
    assert(B2_IS_NULL(record->handle));
    b2BodyId handle = create_in_engine(backend, def);
    if (!SWP_EXTEND(heap, backend->body_ids, (uint32_t)handle.index1)) {
        b2DestroyBody(handle);
        return swp_no_memory(backend->base.host);
    }
    backend->body_ids.items[handle.index1] =
        (id_entry){.id = id,
                   .generation = handle.generation,
                   .in_use = true,
                   .fast_rotation = (def->flags & SW_PROVIDER_FAST_ROTATION) != 0};
    record->handle = handle;
    record->type = def->type;
    if (def->type == SW_BODY_DYNAMIC) {
        set_mass(backend, record, def);
        set_traits(backend, record, def);
        box2d3_mark_reshaped(backend, id);
    } else if (def->type == SW_BODY_KINEMATIC) {
        set_resting(backend, record, swp_at_rest(def));
    }
    return SW_OK;
}

static inline void set_velocity(const sw_backend *backend, const body *record,
                                const sw_provider_body *def)
{
    id_entry *entry = body_entry(backend, record);
    if (!entry->is_spinless || def->angular_velocity != 0) {
        entry->is_spinless = false;
        b2Body_SetAngularVelocity(record->handle, def->angular_velocity);
    }
    b2Body_SetLinearVelocity(record->handle, to_b2(def->velocity));
}

__attribute__((noinline)) static void update_fields(sw_backend *backend, body *record,
                                                    uint32_t fields, const sw_provider_body *def)
{
    if (fields & SW_FIELD_POSE) {
        set_pose(record, def->pose);
        record->start = to_b2(def->pose.position);
    }
    if (record->type == SW_BODY_DYNAMIC && (fields & SW_FIELD_MASS)) {
        set_mass(backend, record, def);
    }
    // Box2D cannot change the flag, but report_bodies() can cap a body that has lost it.
    if ((fields & SW_FIELD_TRAITS) && !(def->flags & SW_PROVIDER_FAST_ROTATION)) {
        body_entry(backend, record)->fast_rotation = false;
    }
    if (record->type == SW_BODY_DYNAMIC && (fields & SW_FIELD_TRAITS)) {
        set_traits(backend, record, def);
    }
    if (fields & SW_FIELD_WAKE) {
        b2Body_SetAwake(record->handle, true);
    }
    if (fields & SW_FIELD_VELOCITY) {
        set_velocity(backend, record, def);
        if (record->type == SW_BODY_KINEMATIC) {
            set_resting(backend, record, swp_at_rest(def));
        }
    }
}

sw_result box2d3_update_body(sw_backend *backend, uint32_t id, uint32_t fields,
                             const sw_provider_body *def)
{
    body *record = body_at(backend, id);
    assert(B2_IS_NON_NULL(record->handle));
    // A game may steer every body in every step. Box2D wakes a body that it sets moving.
    if (fields == (SW_FIELD_VELOCITY | SW_FIELD_WAKE) && record->type == SW_BODY_DYNAMIC &&
        b2LengthSquared(to_b2(def->velocity)) > 0) {
        set_velocity(backend, record, def);
    } else {
        update_fields(backend, record, fields, def);
    }
    return SW_OK;
}

void box2d3_destroy_body(sw_backend *backend, uint32_t id)
{
    body *record = body_at(backend, id);
    assert(record->carriers.own_shape_count == 0);
    assert(backend->damped_bodies >= is_damped(record));
    for (uint32_t slot = 1; slot <= record->carriers.hidden.count; slot++) {
        b2DestroyBody(b2LoadBodyId(swp_hidden_carrier(&record->carriers, slot)->body.bits));
    }
    SWI_FREE(&backend->base.heap, record->carriers.hidden);
    body_entry(backend, record)->in_use = false;
    b2DestroyBody(record->handle);
    backend->damped_bodies -= is_damped(record);
    // The flag stays, so that a new body with this id is not put in `reshaped_bodies` a second
    // time.
    *record = (body){.reshaped = record->reshaped};
}

void box2d3_mark_reshaped(sw_backend *backend, uint32_t id)
{
    body *record = body_at(backend, id);
    if (record->type == SW_BODY_DYNAMIC && !record->reshaped) {
        record->reshaped = true;
        SWI_PUSH(backend->reshaped_bodies, id);
    }
}

// Box2D judges spin by the speed of a body's farthest point, so a body with no shapes would fall
// asleep while it spins. A temporary circle gives it a size, which stays when the circle is
// destroyed.
static void set_shapeless_extents(b2BodyId handle)
{
    b2ShapeDef def = b2DefaultShapeDef();
    def.density = 0;
    b2DestroyShape(b2CreateCircleShape(handle, &def, &(b2Circle){.radius = SWP_SHAPELESS_RADIUS}),
                   false);
}

// Box2D's sleep and continuous collision depend on a body's extents: its least and greatest
// distance from centre to surface. Box2D computes them only along with the mass, which moves the
// centre of mass and so changes the velocity. Both are put back afterwards.
static void update_extents(const body *record)
{
    b2Vec2 velocity = b2Body_GetLinearVelocity(record->handle);
    if (b2Body_GetShapeCount(record->handle) > 0) {
        b2Body_ApplyMassFromShapes(record->handle);
    } else {
        set_shapeless_extents(record->handle);
    }
    b2Body_SetMassData(record->handle, record->mass);
    b2Body_SetLinearVelocity(record->handle, velocity);
}

void box2d3_update_extents(sw_backend *backend)
{
    for (uint32_t i = 0; i < backend->reshaped_bodies.count; i++) {
        body *record = body_at(backend, backend->reshaped_bodies.items[i]);
        assert(record->reshaped);
        record->reshaped = false;
        if (record->type == SW_BODY_DYNAMIC) {
            update_extents(record);
        }
    }
    backend->reshaped_bodies.count = 0;
}

swp_joined_body box2d3_joined_body(const body *record)
{
    b2Transform pose = b2Body_GetTransform(record->handle);
    return (swp_joined_body){.pose = {from_b2(pose.p), {pose.q.c, pose.q.s}},
                             .center = from_b2(record->mass.center),
                             .mass = record->mass.mass,
                             .inertia = record->mass.rotationalInertia,
                             .velocity = from_b2(b2Body_GetLinearVelocity(record->handle)),
                             .spin = b2Body_GetAngularVelocity(record->handle)};
}
