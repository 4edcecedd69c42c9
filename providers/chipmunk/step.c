// A step. In each substep, cpSpaceStep() finds contacts, integrates velocities and solves, and this
// file then moves the bodies and sweeps the fast ones. After the last, resting ones fall asleep.
#include "joint.h"

// In seconds. A kinematic body that has stood still for this long is parked (see batch.c). It is a
// few steps, so that a body which only pauses does not change type.
#define PARKING_TIME 0.1f

static inline void cap_speeds(const sw_backend *backend, cpBody *native)
{
    cpFloat max_speed = backend->base.settings.max_speed;
    if (cpvlengthsq(native->v) > max_speed * max_speed) {
        native->v = cpvmult(native->v, max_speed / cpvlength(native->v));
    }
    cpFloat max_spin = swp_max_spin(((const body *)native)->flags, backend->dt);
    native->w = cpfclamp(native->w, -max_spin, max_spin);
}

// Damped motion, v' = a - damping·v, has the exact solution v·keep + a·time after a step, with keep
// = exp(-damping·dt) and time = (1 - keep) / damping.
typedef struct decay {
    cpFloat keep, time;
} decay;

static inline decay decay_of(cpFloat damping, cpFloat dt)
{
    if (damping == 0) {
        return (decay){1, dt};
    }
    cpFloat lost = -expm1(-damping * dt);
    return (decay){1 - lost, lost / damping};
}

static inline void prefetch_ahead(const cpArray *bodies, int at)
{
    if (at + SWP_PREFETCH_DISTANCE < bodies->num) {
        swp_prefetch(bodies->arr[at + SWP_PREFETCH_DISTANCE], sizeof(body));
    }
}

void chipmunk_integrate_velocity(cpBody *native, cpVect gravity, cpFloat damping, cpFloat dt)
{
    (void)damping;
    const body *record = (body *)native;
    prefetch_ahead(native->space->dynamicBodies, record->backend->integrated_count++);
    if (record->type == SW_BODY_DYNAMIC) {
        decay linear = decay_of(record->linear_damping, dt);
        decay angular = decay_of(record->angular_damping, dt);
        cpVect acceleration =
            cpvadd(cpvmult(gravity, record->gravity_scale), cpvmult(native->f, native->m_inv));
        native->v = cpvadd(cpvmult(native->v, linear.keep), cpvmult(acceleration, linear.time));
        native->w = native->w * angular.keep + native->t * native->i_inv * angular.time;
        native->f = cpvzero;
        native->t = 0;
    }
    cap_speeds(record->backend, native);
}

// A kick is applied as the force that gives it in the first substep. As a change of velocity it
// would reset the body's time at rest, and so keep it awake.
static void apply_forces(const sw_backend *backend, sw_span forces)
{
    for (uint32_t i = 0; i < forces.count; i++) {
        const sw_provider_force *load = SW_AT(sw_provider_force, forces, i);
        cpBody *native = &body_at(backend, load->body)->native;
        assert(body_of(native)->type == SW_BODY_DYNAMIC);
        if (!is_sleeping(native)) {
            cpVect kick = backend->substep == 0 ? cpvmult(to_cp(load->kick), native->m / backend->h)
                                                : cpvzero;
            native->f = cpvadd(native->f, cpvadd(to_cp(load->force), kick));
            native->t += load->torque;
        }
    }
}

static sw_provider_motion motion_of(const body *record)
{
    const cpBody *native = &record->native;
    return (sw_provider_motion){pose_of(native->transform, cpvzero), from_cp(native->v),
                                (float)native->w, record->id, is_sleeping(native)};
}

// Returns whether a kinematic body moves, and queues it for parking once it has stood still long
// enough.
static bool update_rest_time(body *record, float dt)
{
    if (!cpveql(record->native.v, cpvzero) || record->native.w != 0) {
        record->rest_time = 0;
        return true;
    }
    record->rest_time += dt;
    if (record->rest_time >= PARKING_TIME) {
        record->rest_time = INFINITY;
        chipmunk_queue(record);
    }
    return false;
}

// Integrates the body's position, with the bias velocities by which Chipmunk removes overlap.
// Returns an upper bound on how far any of its points went.
static cpFloat move(const sw_backend *backend, body *record)
{
    cpBody *native = &record->native;
    cap_speeds(backend, native);
    cpVect shift = cpvmult(cpvadd(native->v, native->v_bias), backend->h);
    cpFloat max_spin = swp_max_spin(record->flags, backend->dt);
    cpFloat turn = cpfclamp(native->w + native->w_bias, -max_spin, max_spin) * backend->h;
    native->p = cpvadd(native->p, shift);
    native->a += turn;
    place_body(native, turn == 0 ? rotation_of(native->transform) : cpvforangle(native->a));

    // Chipmunk's test for rest ignores the bias velocity, so a body could fall asleep while it is
    // still being pushed out of another.
    cpFloat slow = 0.5 * backend->space->idleSpeedThreshold;
    if (record->sleep_speed >= 0) {
        chipmunk_time_rest(record);
    } else if ((record->flags & SW_BODY_NEVER_SLEEP) || cpvlengthsq(native->v_bias) > slow * slow) {
        native->sleeping.idleTime = 0;
    }
    native->v_bias = cpvzero;
    native->w_bias = 0;
    cpFloat radius = record->outer_radius + cpfabs(native->cog.x) + cpfabs(native->cog.y);
    return cpvlength(shift) + (is_ball(record) ? 0 : cpfabs(turn) * radius);
}

// Moves and reports every awake body. One that goes more than half its inner radius in a step could
// tunnel or sink deep, and is listed for a sweep. No body falls asleep between substeps, so each
// substep's report replaces the one before.
static void move_bodies(sw_backend *backend)
{
    const cpArray *awake = backend->space->dynamicBodies;
    bool continuous = backend->base.settings.flags & SW_WORLD_CONTINUOUS;
    backend->base.moved.count = backend->fast.count = 0;
    backend->any_ready_to_sleep = false;
    for (int i = 0; i < awake->num; i++) {
        prefetch_ahead(awake, i);
        body *record = body_of(awake->arr[i]);
        if (!record) {
            continue;
        }
        record->previous = record->native.transform;
        if (record->type == SW_BODY_KINEMATIC && !update_rest_time(record, backend->h)) {
            continue;
        }
        cpFloat distance = move(backend, record) * backend->substeps;
        if (continuous && record->type == SW_BODY_DYNAMIC && !(record->flags & SW_BODY_BULLET) &&
            distance > 0.5 * record->inner_radius) {
            SWI_PUSH(backend->fast, record);
        }
        backend->any_ready_to_sleep |= record->native.sleeping.idleTime >= time_to_sleep(backend);
        record->report_index = backend->base.moved.count;
        SWI_PUSH(backend->base.moved, motion_of(record));
    }
}

static void sweep_bodies(sw_backend *backend)
{
    for (uint32_t i = 0; i < backend->fast.count; i++) {
        body *record = backend->fast.items[i];
        assert(backend->base.moved.items[record->report_index].body == record->id);
        chipmunk_sweep(record);
        backend->base.moved.items[record->report_index] = motion_of(record);
    }
}

static void report_sleepers(sw_backend *backend)
{
    for (uint32_t i = 0; i < backend->base.moved.count; i++) {
        sw_provider_motion *motion = &backend->base.moved.items[i];
        const body *record = body_at(backend, motion->body);
        if (is_sleeping(&record->native)) {
            *motion = motion_of(record);
        }
    }
}

// A game's own callbacks must find the space's lists whole, so they get Chipmunk's slower waking.
static void step_space(const sw_backend *backend)
{
    if (backend->lent_handles) {
        cpSpaceStep(backend->space, backend->h);
        return;
    }
    waking before = chipmunk_begin_waking(backend->space);
    cpSpaceStep(backend->space, backend->h);
    chipmunk_end_waking(backend->space, before);
}

// Makes room for the joints' shifts, if this step has any. False if memory ran out.
static bool reserve_shifts(sw_backend *backend)
{
    return (backend->resize_steps == 0 && backend->world_joint_count == 0) ||
           SWI_RESERVE(&backend->base.heap, backend->shifts, backend->joints.count) == SW_OK;
}

static double now_ms(const sw_backend *backend)
{
    return 1000 * backend->base.host->now(backend->base.host->context);
}

static void take_substep(sw_backend *backend, sw_span forces)
{
    backend->integrated_count = 0;
    backend->shifts.count = 0;
    apply_forces(backend, forces);
    int awake_before = backend->space->dynamicBodies->num;
    bool resists_rolling = backend->rolling.shape_count > 0;
    if (resists_rolling) {
        cpArrayPush(backend->space->constraints, &backend->rolling.native);
    }
    step_space(backend);
    if (resists_rolling) {
        cpArrayDeleteObj(backend->space->constraints, &backend->rolling.native);
    }
    if (backend->any_drowsy) {
        chipmunk_settle_drowsy_bodies(backend, awake_before);
    }
    move_bodies(backend);

    double start = now_ms(backend);
    sweep_bodies(backend);
    backend->continuous_ms += (float)(now_ms(backend) - start);

    chipmunk_collect_pairs(backend);
}

sw_result chipmunk_step(sw_backend *backend, float dt, sw_span forces, sw_provider_report *report)
{
    assert(dt > 0);
    chipmunk_apply_batch(backend);
    if (SWI_RESERVE(&backend->base.heap, backend->fast, backend->body_count) != SW_OK ||
        !reserve_shifts(backend)) {
        return swp_no_memory(backend->base.host);
    }
    SWI_TRY(swp_report_open(&backend->base, backend->body_count));
    backend->dt = dt;
    backend->steps++;
    backend->substeps = swp_substeps(&backend->base);
    backend->h = dt / (float)backend->substeps;
    backend->continuous_ms = 0;
    // When dt changes, Chipmunk scales the warm-start impulses that it applies, but not the totals
    // that it accumulates, and the two then disagree. Saying that dt is the same avoids the
    // scaling.
    backend->space->curr_dt = backend->h;
    backend->space->sleepTimeThreshold =
        backend->base.settings.flags & SW_WORLD_SLEEP ? DBL_MAX : INFINITY;
    for (backend->substep = 0; backend->substep < backend->substeps; backend->substep++) {
        take_substep(backend, forces);
    }
    backend->resize_steps -= backend->resize_steps > 0;
    if (backend->any_ready_to_sleep && chipmunk_let_sleep(backend)) {
        report_sleepers(backend);
    }
    chipmunk_report_pairs(backend);
    report->flags = SW_REPORT_EARLY_ENDS;
    return swp_report_close(&backend->base, report);
}
