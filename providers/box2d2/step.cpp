#include "backend.h"

namespace box2d2
{

// Enough for 80 km/s at the longest step.
constexpr float MOST_PARTS = 4096;
// Beyond this many radians a float angle is too coarse for a slow turn.
constexpr float WIDEST_ANGLE = 64 * b2_pi;

struct limits {
    float speed, spin;
};

// The most that forces and gravity can add to any body's speed and spin in one second.
static limits apply_forces(sw_backend *backend, sw_span forces)
{
    limits pushed = {0, 0};
    for (uint32_t i = 0; i < forces.count; i++) {
        const sw_provider_force *load = SW_AT(sw_provider_force, forces, i);
        body &record = body_at(backend, load->body);
        if (!swg_is_zero(load->kick)) {
            record.handle->ApplyLinearImpulseToCenter(record.mass * to_b2(load->kick), false);
            note_speed(backend, record.handle);
        }
        record.handle->ApplyForceToCenter(to_b2(load->force), false);
        record.handle->ApplyTorque(load->torque, false);
        record.force += to_b2(load->force);
        record.torque += load->torque;
        float size = fabsf(record.force.x) + fabsf(record.force.y);
        pushed.speed = swg_max(pushed.speed, size / record.mass);
        pushed.spin = swg_max(pushed.spin, fabsf(record.torque) * swp_inverse(record.inertia));
    }
    pushed.speed += backend->top_gravity_scale * backend->world.GetGravity().Length();
    return pushed;
}

static void clear_forces(sw_backend *backend, sw_span forces)
{
    for (uint32_t i = 0; i < forces.count; i++) {
        body &record = body_at(backend, SW_AT(sw_provider_force, forces, i)->body);
        record.force.SetZero();
        record.torque = 0;
    }
    if (forces.count > 0) {
        backend->world.ClearForces();
    }
}

// Box2D has no caps to set, so this leaves the velocity that its next step will bring to the cap.
// A force that would pass the cap within the step is cut, to keep the sum precise.
static void cap_ahead(const sw_backend *backend, body &record, limits most)
{
    b2Body *handle = record.handle;
    float h = backend->h;
    float ease = swp_inverse(record.mass);
    float turn_ease = swp_inverse(record.inertia);
    b2Vec2 force = to_b2(swp_cap_speed(from_b2(record.force), 4 * most.speed * record.mass / h));
    float most_torque = 4 * most.spin * record.inertia / h;
    float torque = swg_clamp(record.torque, -most_torque, most_torque);
    if (force != record.force || torque != record.torque) {
        // In two calls each, since the difference would round the cut force away.
        handle->ApplyForceToCenter(-record.force, false);
        handle->ApplyForceToCenter(force, false);
        handle->ApplyTorque(-record.torque, false);
        handle->ApplyTorque(torque, false);
        record.force = force;
        record.torque = torque;
    }

    float weight = ease > 0 ? handle->GetGravityScale() : 0;
    b2Vec2 gain = h * (weight * backend->world.GetGravity() + ease * force);
    b2Vec2 next = handle->GetLinearVelocity() + gain;
    b2Vec2 capped = to_b2(swp_cap_speed(from_b2(next), most.speed));
    if (capped != next) {
        handle->SetLinearVelocity(capped - gain);
    }
    float spin_gain = h * turn_ease * torque;
    float spin = handle->GetAngularVelocity() + spin_gain;
    if (fabsf(spin) > most.spin) {
        handle->SetAngularVelocity(copysignf(most.spin, spin) - spin_gain);
    }
}

static void cap_all_ahead(const sw_backend *backend, limits most)
{
    for (uint32_t place = 0; place < backend->movers.count; place++) {
        const mover &entry = mover_at(backend, place);
        if (entry.handle->IsAwake()) {
            cap_ahead(backend, body_at(backend, entry.id), most);
        }
    }
}

// Box2D moves nothing further than 2 m in a step. A light body struck by a heavy one leaves at up
// to twice its speed.
static int count_parts(float fastest, float max_speed, float dt)
{
    float reach = swg_min(2 * fastest, max_speed) * dt;
    return static_cast<int>(swg_clamp(ceilf(reach / b2_maxTranslation), 1, MOST_PARTS));
}

static void advance(sw_backend *backend)
{
    b2World &world = backend->world;
    world.SetWarmStarting(backend->warm_starting && !backend->cold);
    backend->cold = false;
    world.Step(backend->h, swp_iterations(&backend->base, backend->velocity_iterations),
               swp_iterations(&backend->base, backend->position_iterations));
    const b2Profile &part = world.GetProfile();
    backend->times.broadphase += part.broadphase;
    backend->times.collide += part.collide;
    backend->times.solve += part.solve;
    backend->times.solveTOI += world.GetContinuousPhysics() ? part.solveTOI : 0;
}

static void set_part_length(sw_backend *backend, float h)
{
    if (h != backend->h) {
        // Box2D scales its last impulses by the ratio, impacts and all.
        backend->cold |= h > 16 * backend->h;
        backend->h = h;
        tune_damping(backend);
    }
}

// Contacts and joints may have passed the caps.
static void report_body(sw_backend *backend, const mover &entry, limits most)
{
    b2Body *handle = entry.handle;
    sw_vec2 velocity = from_b2(handle->GetLinearVelocity());
    sw_vec2 capped = swp_cap_speed(velocity, most.speed);
    if (!swg_equal(capped, velocity)) {
        handle->SetLinearVelocity(to_b2(capped));
    }
    if (fabsf(handle->GetAngularVelocity()) > most.spin) {
        handle->SetAngularVelocity(copysignf(most.spin, handle->GetAngularVelocity()));
    }
    if (fabsf(handle->GetAngle()) > WIDEST_ANGLE) {
        handle->SetTransform(handle->GetPosition(), remainderf(handle->GetAngle(), 2 * b2_pi));
    }
    note_speed(backend, handle);
    const b2Transform &pose = handle->GetTransform();
    *swp_report_motion(&backend->base) = {{from_b2(pose.p), {pose.q.c, pose.q.s}},
                                          capped,
                                          handle->GetAngularVelocity(),
                                          entry.id,
                                          !handle->IsAwake()};
}

static void report_bodies(sw_backend *backend, limits most)
{
    backend->top_speed = backend->top_spin = 0;
    for (uint32_t place = 0; place < backend->movers.count; place++) {
        if (place + SWP_LOOK_AHEAD < backend->movers.count) {
            swp_prefetch(mover_at(backend, place + SWP_LOOK_AHEAD).handle, sizeof(b2Body) / 2);
        }
        mover &entry = mover_at(backend, place);
        if (entry.resting) {
            continue;
        }
        bool awake = entry.handle->IsAwake();
        if (awake || entry.was_awake) {
            report_body(backend, entry, most);
        }
        entry.was_awake = awake;
    }
}

sw_result step(sw_backend *backend, float dt, sw_span forces, sw_provider_report *report)
{
    sw_result result = swp_report_open(&backend->base, backend->movers.count);
    if (result != SW_OK) {
        return result;
    }
    bury_shapes(backend);
    if (backend->pairs_missing) {
        // Box2D would look for the newly allowed pairs only after the step.
        find_new_pairs(backend);
        backend->pairs_missing = false;
    }
    limits most = {backend->base.settings.max_speed, SW_MAX_TURN / dt};
    limits pushed = apply_forces(backend, forces);
    float fastest = backend->top_speed + pushed.speed * dt;
    bool near_cap = fastest > most.speed || backend->top_spin + pushed.spin * dt > most.spin;
    int parts = count_parts(fastest, most.speed, dt);
    set_part_length(backend, dt / static_cast<float>(parts));
    prepare_joints(backend, dt);

    backend->steps++;
    backend->times = {};
    for (int part = 0; part < parts; part++) {
        if (near_cap || part > 0) {
            cap_all_ahead(backend, most);
        }
        backend->last_part = part == parts - 1;
        advance(backend);
    }
    clear_forces(backend, forces);
    report_bodies(backend, most);
    report_pairs(backend);
    report->flags = SW_REPORT_EARLY_ENDS;
    return swp_report_close(&backend->base, report);
}

} // namespace box2d2
