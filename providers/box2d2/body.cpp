// Bodies: creating, updating and destroying them.
#include "backend.h"

namespace box2d2
{

static float angle_of(sw_pose pose)
{
    return atan2f(pose.rotation.s, pose.rotation.c);
}

static b2Body *hidden_body(const body &record, uint32_t slot)
{
    return static_cast<b2Body *>(swp_hidden_carrier(&record.carriers, slot)->body.pointer);
}

static bool is_damped(const body &record)
{
    return record.linear_damping > 0 || record.angular_damping > 0;
}

static void apply_damping(const sw_backend *backend, const body &record)
{
    record.handle->SetLinearDamping(swp_box2d_damping(record.linear_damping, backend->h));
    record.handle->SetAngularDamping(swp_box2d_damping(record.angular_damping, backend->h));
}

void tune_damping(const sw_backend *backend)
{
    for (uint32_t id = 0; backend->damped_bodies > 0 && id < backend->bodies.count; id++) {
        if (is_damped(body_at(backend, id))) {
            apply_damping(backend, body_at(backend, id));
        }
    }
}

static void set_traits(sw_backend *backend, body &record, const sw_provider_body *def)
{
    backend->damped_bodies -= is_damped(record);
    record.linear_damping = def->linear_damping;
    record.angular_damping = def->angular_damping;
    backend->damped_bodies += is_damped(record);
    apply_damping(backend, record);
    backend->top_gravity_scale = swg_max(backend->top_gravity_scale, fabsf(def->gravity_scale));
    record.handle->SetGravityScale(def->gravity_scale);
    record.is_bullet = (def->flags & SW_BODY_BULLET) != 0;
    backend->has_had_bullets |= record.is_bullet;
    set_sleep_traits(backend, record, def);
}

static void set_mass(sw_backend *backend, body &record, const sw_provider_body *def)
{
    SWP_ASSERT_MASS(def);
    // Impulses that suited a body a hundred times as heavy would throw this one.
    constexpr float MIN_WARM_MASS_RATIO = 0.01f;
    backend->skip_warm_start |= def->mass < MIN_WARM_MASS_RATIO * record.mass;
    record.mass = def->mass;
    record.inertia = def->inertia;
    record.center = to_b2(def->center);
    record.reach = 0;
    apply_mass(record, record.handle->GetLinearVelocity());
}

void note_speed(sw_backend *backend, const mover &entry)
{
    b2Vec2 velocity = entry.handle->GetLinearVelocity();
    if (velocity.LengthSquared() > backend->top_speed * backend->top_speed) {
        backend->top_speed = hypotf(velocity.x, velocity.y);
    }
    float &top_spin = backend->top_spins[entry.fast_rotation];
    top_spin = swg_max(top_spin, fabsf(entry.handle->GetAngularVelocity()));
}

static void set_velocity(sw_backend *backend, const body &record, const sw_provider_body *def)
{
    record.handle->SetLinearVelocity(to_b2(def->velocity));
    record.handle->SetAngularVelocity(def->angular_velocity);
    note_speed(backend, mover_at(backend, record.mover_index));
    if (record.handle->GetType() == b2_kinematicBody) {
        // It may sleep only while it stands still: Box2D would stop a slow one too.
        mover_at(backend, record.mover_index).resting = swp_at_rest(def);
        record.handle->SetSleepingAllowed(swp_at_rest(def));
    }
}

static void set_pose(const body &record, sw_pose pose)
{
    float angle = unwrap_angle(angle_of(pose), record.handle->GetAngle());
    record.handle->SetTransform(to_b2(pose.position), angle);
    for (uint32_t slot = 1; slot <= record.carriers.hidden.count; slot++) {
        hidden_body(record, slot)->SetTransform(to_b2(pose.position), angle);
    }
}

sw_result create_body(sw_backend *backend, uint32_t id, const sw_provider_body *def)
{
    static const b2BodyType types[] = {b2_staticBody, b2_kinematicBody, b2_dynamicBody};
    remove_dead_shapes(backend);
    assert(def->type <= SW_BODY_DYNAMIC);
    const sw_allocator *heap = &backend->base.heap;
    if (!SWP_EXTEND(heap, backend->bodies, id) ||
        SWI_RESERVE_MORE(heap, backend->movers, 1) != SW_OK) {
        return swp_no_memory(backend->base.host);
    }
    b2BodyDef native;
    native.type = types[def->type];
    native.position = to_b2(def->pose.position);
    native.angle = angle_of(def->pose);
    body &record = body_at(backend, id);
    assert(!record.handle);
    record.handle = backend->world.CreateBody(&native);
    if (def->type == SW_BODY_STATIC) {
        return SW_OK;
    }
    record.mover_index = backend->movers.count;
    SWI_PUSH(backend->movers,
             mover{record.handle, id, true, false, (def->flags & SW_PROVIDER_FAST_ROTATION) != 0});
    if (def->type == SW_BODY_DYNAMIC) {
        set_mass(backend, record, def);
        set_traits(backend, record, def);
    }
    set_velocity(backend, record, def);
    return SW_OK;
}

sw_result update_body(sw_backend *backend, uint32_t id, uint32_t fields,
                      const sw_provider_body *def)
{
    body &record = body_at(backend, id);
    assert(record.handle);
    b2BodyType type = record.handle->GetType();
    if (fields & SW_FIELD_POSE) {
        set_pose(record, def->pose);
    }
    if (type == b2_dynamicBody && (fields & SW_FIELD_MASS)) {
        set_mass(backend, record, def);
    }
    if (type == b2_dynamicBody && (fields & SW_FIELD_TRAITS)) {
        set_traits(backend, record, def);
    }
    if (type != b2_staticBody && (fields & SW_FIELD_TRAITS)) {
        mover &entry = mover_at(backend, record.mover_index);
        entry.fast_rotation = (def->flags & SW_PROVIDER_FAST_ROTATION) != 0;
        note_speed(backend, entry);
    }
    if (type != b2_staticBody && (fields & SW_FIELD_VELOCITY)) {
        set_velocity(backend, record, def);
    }
    if ((fields & SW_FIELD_WAKE) && !record.handle->IsAwake()) {
        record.handle->SetAwake(true);
    }
    return SW_OK;
}

void destroy_body(sw_backend *backend, uint32_t id)
{
    body &record = body_at(backend, id);
    assert(record.handle && backend->damped_bodies >= is_damped(record));
    if (record.handle->GetType() != b2_staticBody) {
        assert(mover_at(backend, record.mover_index).id == id);
        const mover &last = mover_at(backend, backend->movers.count - 1);
        body_at(backend, last.id).mover_index = record.mover_index;
        mover_at(backend, record.mover_index) = last;
        backend->movers.count--;
    }
    for (uint32_t slot = 1; slot <= record.carriers.hidden.count; slot++) {
        backend->world.DestroyBody(hidden_body(record, slot));
    }
    SWI_FREE(&backend->base.heap, record.carriers.hidden);
    forget_rollers(backend, record);
    backend->world.DestroyBody(record.handle);
    backend->bodies_with_sleep_speed -= record.has_sleep_speed;
    backend->damped_bodies -= is_damped(record);
    record = body{};
}

} // namespace box2d2
