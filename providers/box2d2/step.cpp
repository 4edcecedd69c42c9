// A step. Box2D has no settable speed limit, but never moves a body more than 2 m, or turns it
// more than 90°, in one of its steps. So a step in which a body could go further is split into
// equal parts, each one step of Box2D's, and Swivel's limits on speed and spin are applied around
// each part. With real substeps, there are at least as many parts as substeps.
#include "backend.h"

namespace box2d2
{

// Enough for 80 km/s at the longest step, 0.1 s.
constexpr float MAX_PARTS = 4096;
// Beyond this many radians a float angle is too coarse for a slow turn.
constexpr float MAX_ANGLE = 64 * b2_pi;
// A force is cut to what would add this many times the speed limit in one part. Twice the limit
// reverses the fastest body, so the cut force still brings any body to the limit.
constexpr float MAX_GAIN_RATIO = 4;
// Box2D scales its warm-start impulses by the ratio of the new step's length to the old one's, even
// those of impacts, which do not grow with the step. Beyond this ratio the step starts without
// them.
constexpr float MAX_WARM_STEP_RATIO = 16;

// A body with fast rotation splits a step into at most this many parts, which lets it turn 100
// radians in one.
constexpr float MAX_SPIN_PARTS = 64;

struct limits {
    float speed;
    float spins[2]; ///< By `fast_rotation`.
};

// Applies the step's forces. Returns upper bounds on any body's linear and angular acceleration.
static limits apply_forces(sw_backend *backend, sw_span forces)
{
    limits acceleration = {};
    for (uint32_t i = 0; i < forces.count; i++) {
        const sw_provider_force *load = SW_AT(sw_provider_force, forces, i);
        body &record = body_at(backend, load->body);
        assert(record.mass > 0);
        const mover &entry = mover_at(backend, record.mover_index);
        if (!swg_is_zero(load->kick)) {
            record.handle->ApplyLinearImpulseToCenter(record.mass * to_b2(load->kick), false);
            note_speed(backend, entry);
        }
        record.handle->ApplyForceToCenter(to_b2(load->force), false);
        record.handle->ApplyTorque(load->torque, false);
        record.force += to_b2(load->force);
        record.torque += load->torque;
        float size = fabsf(record.force.x) + fabsf(record.force.y);
        acceleration.speed = swg_max(acceleration.speed, size / record.mass);
        float &spin = acceleration.spins[entry.fast_rotation];
        spin = swg_max(spin, fabsf(record.torque) * swp_inverse(record.inertia));
    }
    acceleration.speed += backend->top_gravity_scale * backend->world.GetGravity().Length();
    return acceleration;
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

// Box2D's next step adds a gain, h·(gravity + force/mass), to the velocity. If the sum would pass
// the limit, this sets the velocity to the capped sum less the gain, so that the step ends at the
// limit. A huge force is cut first, since that subtraction would otherwise lose all precision.
static void cap_before_part(const sw_backend *backend, body &record, limits limit)
{
    float max_spin = limit.spins[mover_at(backend, record.mover_index).fast_rotation];
    b2Body *handle = record.handle;
    float h = backend->h;
    float inverse_mass = swp_inverse(record.mass);
    float inverse_inertia = swp_inverse(record.inertia);
    b2Vec2 force = to_b2(
        swg_cap_length(from_b2(record.force), MAX_GAIN_RATIO * limit.speed * record.mass / h));
    float max_torque = MAX_GAIN_RATIO * max_spin * record.inertia / h;
    float torque = swg_clamp(record.torque, -max_torque, max_torque);
    if (force != record.force || torque != record.torque) {
        // Removes the old force and then adds the new: their difference would round the new away.
        handle->ApplyForceToCenter(-record.force, false);
        handle->ApplyForceToCenter(force, false);
        handle->ApplyTorque(-record.torque, false);
        handle->ApplyTorque(torque, false);
        record.force = force;
        record.torque = torque;
    }

    float gravity_scale = inverse_mass > 0 ? handle->GetGravityScale() : 0;
    b2Vec2 gain = h * (gravity_scale * backend->world.GetGravity() + inverse_mass * force);
    b2Vec2 next = handle->GetLinearVelocity() + gain;
    b2Vec2 capped = to_b2(swg_cap_length(from_b2(next), limit.speed));
    if (capped != next) {
        handle->SetLinearVelocity(capped - gain);
    }
    float spin_gain = h * inverse_inertia * torque;
    float spin = handle->GetAngularVelocity() + spin_gain;
    if (fabsf(spin) > max_spin) {
        handle->SetAngularVelocity(copysignf(max_spin, spin) - spin_gain);
    }
}

static void cap_all_before_part(const sw_backend *backend, limits limit)
{
    for (uint32_t index = 0; index < backend->movers.count; index++) {
        const mover &entry = mover_at(backend, index);
        if (entry.handle->IsAwake()) {
            cap_before_part(backend, body_at(backend, entry.id), limit);
        }
    }
}

static void note_starts(const sw_backend *backend)
{
    for (uint32_t index = 0; index < backend->movers.count; index++) {
        const mover &entry = mover_at(backend, index);
        body_at(backend, entry.id).start = pose_of(entry.handle);
    }
}

// How many parts keep every body under Box2D's 2 m and 90°. It allows for twice the highest speed,
// at which a light body leaves when a heavy one strikes it, and for twice the highest spin.
static int count_parts(float fastest, float max_speed, float spin, float dt)
{
    float for_speed = swg_min(2 * fastest, max_speed) * dt / b2_maxTranslation;
    float for_spin = swg_min(2 * spin * dt / b2_maxRotation, MAX_SPIN_PARTS);
    return static_cast<int>(swg_clamp(ceilf(swg_max(for_speed, for_spin)), 1, MAX_PARTS));
}

static void step_one_part(sw_backend *backend)
{
    b2World &world = backend->world;
    world.SetWarmStarting(backend->warm_starting && !backend->skip_warm_start);
    backend->skip_warm_start = false;
    round_new_contacts(backend);
    begin_collision_pass(backend);
    world.Step(backend->h, swp_iterations(&backend->base, backend->velocity_iterations),
               swp_iterations(&backend->base, backend->position_iterations));
    const b2Profile &part = world.GetProfile();
    backend->times.broadphase += part.broadphase;
    backend->times.collide += part.collide;
    backend->times.solve += part.solve;
    backend->times.solveTOI += world.GetContinuousPhysics() ? part.solveTOI : 0;
    update_rollers(backend);
    restore_world_joints(backend);
}

static void step_parts(sw_backend *backend, limits limit, bool near_cap)
{
    for (; backend->part < backend->parts; backend->part++) {
        if (near_cap || backend->part > 0) {
            cap_all_before_part(backend, limit);
        }
        if (is_later_substep(backend)) {
            note_starts(backend);
            if (backend->part == 1) {
                mark_late_changes(backend);
            }
        }
        step_one_part(backend);
        if (backend->base.real_substeps) {
            average_reactions(backend);
        }
    }
    backend->part = 0;
}

static void set_part_length(sw_backend *backend, float h)
{
    if (h != backend->h) {
        backend->skip_warm_start |= h > MAX_WARM_STEP_RATIO * backend->h;
        backend->h = h;
        tune_damping(backend);
    }
}

// Caps the speeds again, since contacts and joints may have pushed them past the limits.
static void report_body(sw_backend *backend, const mover &entry, limits limit)
{
    float max_spin = limit.spins[entry.fast_rotation];
    b2Body *handle = entry.handle;
    sw_vec2 velocity = from_b2(handle->GetLinearVelocity());
    sw_vec2 capped = swg_cap_length(velocity, limit.speed);
    if (!swg_equal(capped, velocity)) {
        handle->SetLinearVelocity(to_b2(capped));
    }
    if (fabsf(handle->GetAngularVelocity()) > max_spin) {
        handle->SetAngularVelocity(copysignf(max_spin, handle->GetAngularVelocity()));
    }
    if (fabsf(handle->GetAngle()) > MAX_ANGLE) {
        handle->SetTransform(handle->GetPosition(), remainderf(handle->GetAngle(), 2 * b2_pi));
    }
    note_speed(backend, entry);
    SWI_PUSH(backend->base.moved,
             sw_provider_motion{pose_of(handle), capped, handle->GetAngularVelocity(), entry.id,
                                !handle->IsAwake()});
}

static void report_bodies(sw_backend *backend, limits limit)
{
    backend->top_speed = backend->top_spins[0] = backend->top_spins[1] = 0;
    for (uint32_t index = 0; index < backend->movers.count; index++) {
        if (index + SWP_PREFETCH_DISTANCE < backend->movers.count) {
            swp_prefetch(mover_at(backend, index + SWP_PREFETCH_DISTANCE).handle,
                         sizeof(b2Body) / 2);
        }
        mover &entry = mover_at(backend, index);
        if (entry.resting) {
            continue;
        }
        bool awake = entry.handle->IsAwake();
        if (awake || entry.was_awake) {
            report_body(backend, entry, limit);
        }
        entry.was_awake = awake;
    }
}

sw_result step(sw_backend *backend, float dt, sw_span forces, sw_provider_report *report)
{
    assert(dt > 0);
    SWI_TRY(swp_report_open(&backend->base, backend->movers.count));
    remove_dead_shapes(backend);
    finish_materials(backend);
    if (backend->pairs_missing) {
        // Box2D would look for the newly allowed pairs only after the step.
        find_new_pairs(backend);
        backend->pairs_missing = false;
    }
    settle_new_sleepers(backend);
    limits limit = {
        backend->base.settings.max_speed,
        {SW_MAX_TURN / dt, swg_min(MAX_SPIN_PARTS * b2_maxRotation / dt, SWP_MAX_FAST_SPIN)}};
    limits acceleration = apply_forces(backend, forces);
    float fastest = backend->top_speed + acceleration.speed * dt;
    float spins[] = {backend->top_spins[0] + acceleration.spins[0] * dt,
                     backend->top_spins[1] + acceleration.spins[1] * dt};
    bool near_cap = fastest > limit.speed || spins[0] > limit.spins[0] || spins[1] > limit.spins[1];
    backend->parts = b2Max(count_parts(fastest, limit.speed, spins[1], dt),
                           static_cast<int>(swp_substeps(&backend->base)));
    set_part_length(backend, dt / static_cast<float>(backend->parts));
    prepare_joints(backend, dt);

    backend->steps++;
    backend->times = {};
    step_parts(backend, limit, near_cap);
    clear_forces(backend, forces);
    if (backend->bodies_with_sleep_speed > 0) {
        sleep_resting_islands(backend, dt);
    }
    report_bodies(backend, limit);
    report_pairs(backend);
    report->flags = SW_REPORT_EARLY_ENDS;
    return swp_report_close(&backend->base, report);
}

} // namespace box2d2
