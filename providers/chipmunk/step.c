#include "backend.h"

#include <float.h>

// A kinematic body that has stood still for this long is parked, so that others can sleep on it.
#define PARKING_TIME 0.1f

static inline void cap_speeds(const sw_backend *backend, cpBody *native)
{
    cpFloat max_speed = backend->base.settings.max_speed;
    if (cpvlengthsq(native->v) > max_speed * max_speed) {
        native->v = cpvmult(native->v, max_speed / cpvlength(native->v));
    }
    if (cpfabs(native->w) * backend->dt > SW_MAX_TURN) {
        native->w = copysign(SW_MAX_TURN / backend->dt, native->w);
    }
}

// The exact solution of v' = a - damping·v is v·keep + a·time.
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

static inline void fetch_ahead(const cpArray *bodies, int at)
{
    if (at + SWP_LOOK_AHEAD < bodies->num) {
        swp_prefetch(bodies->arr[at + SWP_LOOK_AHEAD], sizeof(body));
    }
}

void chipmunk_accelerate(cpBody *native, cpVect gravity, cpFloat damping, cpFloat dt)
{
    (void)damping;
    const body *record = (body *)native;
    fetch_ahead(native->space->dynamicBodies, record->backend->accelerated++);
    if (record->type == SW_BODY_DYNAMIC) {
        decay linear = decay_of(record->linear_damping, dt);
        decay angular = decay_of(record->angular_damping, dt);
        cpVect pull =
            cpvadd(cpvmult(gravity, record->gravity_scale), cpvmult(native->f, native->m_inv));
        native->v = cpvadd(cpvmult(native->v, linear.keep), cpvmult(pull, linear.time));
        native->w = native->w * angular.keep + native->t * native->i_inv * angular.time;
        native->f = cpvzero;
        native->t = 0;
    }
    cap_speeds(record->backend, native);
}

// A kick goes in as a force, or Chipmunk would count it against the time at rest.
static void apply_forces(const sw_backend *backend, sw_span forces)
{
    for (uint32_t i = 0; i < forces.count; i++) {
        const sw_provider_force *load = SW_AT(sw_provider_force, forces, i);
        cpBody *native = &body_at(backend, load->body)->native;
        if (!is_sleeping(native)) {
            cpVect kick = cpvmult(to_cp(load->kick), native->m / backend->dt);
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

// Above 0, which is the time at rest of a body that moves.
static cpFloat time_to_sleep(const sw_backend *backend)
{
    const sw_provider_settings *settings = &backend->base.settings;
    return settings->flags & SW_WORLD_SLEEP ? cpfmax(settings->time_to_sleep, DBL_MIN) : INFINITY;
}

// False if it stands still.
static bool keep_moving(body *record, float dt)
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

// Returns how far any point of the body went, at most.
static cpFloat move(const sw_backend *backend, body *record)
{
    cpBody *native = &record->native;
    cap_speeds(backend, native);
    cpVect shift = cpvmult(cpvadd(native->v, native->v_bias), backend->dt);
    cpFloat turn = cpfclamp((native->w + native->w_bias) * backend->dt, -SW_MAX_TURN, SW_MAX_TURN);
    native->p = cpvadd(native->p, shift);
    native->a += turn;
    place_body(native, turn == 0 ? rotation_of(native->transform) : cpvforangle(native->a));

    // Chipmunk would let a body sleep while it is still being pushed out of another.
    cpFloat slow = 0.5 * backend->space->idleSpeedThreshold;
    if ((record->flags & SW_BODY_NEVER_SLEEP) || cpvlengthsq(native->v_bias) > slow * slow) {
        native->sleeping.idleTime = 0;
    }
    native->v_bias = cpvzero;
    native->w_bias = 0;
    cpFloat radius = record->reach + cpfabs(native->cog.x) + cpfabs(native->cog.y);
    return cpvlength(shift) + cpfabs(turn) * radius;
}

// Lists the fast bodies, and returns the longest move of any but a bullet.
static cpFloat move_bodies(sw_backend *backend)
{
    const cpArray *awake = backend->space->dynamicBodies;
    bool continuous = backend->base.settings.flags & SW_WORLD_CONTINUOUS;
    cpFloat farthest = 0;
    backend->fast.count = 0;
    backend->drowsy = false;
    for (int i = 0; i < awake->num; i++) {
        fetch_ahead(awake, i);
        body *record = body_of(awake->arr[i]);
        if (!record) {
            continue;
        }
        record->before = record->native.transform;
        if (record->type == SW_BODY_KINEMATIC && !keep_moving(record, backend->dt)) {
            continue;
        }
        cpFloat distance = move(backend, record);
        if (!(record->flags & SW_BODY_BULLET)) {
            farthest = cpfmax(distance, farthest);
        }
        if (continuous && record->type == SW_BODY_DYNAMIC && distance > 0.5 * record->core) {
            append(&backend->fast, record);
        }
        backend->drowsy |= record->native.sleeping.idleTime >= time_to_sleep(backend);
        record->place = backend->base.moved.count;
        *swp_report_motion(&backend->base) = motion_of(record);
    }
    return farthest;
}

// Bullets go last, when what they might hit has come to its own end.
static void sweep_bodies(sw_backend *backend, uint32_t bullet_flag, cpFloat farthest)
{
    for (uint32_t i = 0; i < backend->fast.count; i++) {
        body *record = *SWP_AT(body *, backend->fast, i);
        if ((record->flags & SW_BODY_BULLET) == bullet_flag) {
            chipmunk_sweep(record, farthest);
            *SWP_AT(sw_provider_motion, backend->base.moved, record->place) = motion_of(record);
        }
    }
}

// Chipmunk puts bodies to sleep before it solves, so one that has just lost its support would hang
// in the air. Its step only counts their time at rest, and its verdict is asked for here.
static void let_sleep(sw_backend *backend)
{
    cpSpace *space = backend->space;
    for (int i = 0; i < space->arbiters->num; i++) {
        cpArbiterUnthread(space->arbiters->arr[i]);
    }
    space->sleepTimeThreshold = time_to_sleep(backend);
    cpSpaceProcessComponents(space, 0);
    space->sleepTimeThreshold = DBL_MAX;

    for (uint32_t i = 0; i < backend->base.moved.count; i++) {
        sw_provider_motion *motion = SWP_AT(sw_provider_motion, backend->base.moved, i);
        body *record = body_at(backend, motion->body);
        if (is_sleeping(&record->native)) {
            record->native.v = cpvzero;
            record->native.w = 0;
            *motion = motion_of(record);
            cpSpaceReindexShapesForBody(space, &record->native);
        }
    }
}

static double now_ms(const sw_backend *backend)
{
    return 1000 * backend->base.host->now(backend->base.host->context);
}

sw_result chipmunk_step(sw_backend *backend, float dt, sw_span forces, sw_provider_report *report)
{
    chipmunk_apply_batch(backend);
    if (!swp_array_reserve(&backend->fast, backend->body_count, sizeof(body *))) {
        return swp_no_memory(backend->base.host);
    }
    sw_result result = swp_report_open(&backend->base, backend->body_count);
    if (result != SW_OK) {
        return result;
    }
    backend->dt = dt;
    backend->accelerated = 0;
    // Chipmunk scales the impulses that it warm starts with by the change of dt, but not its record
    // of them, which then no longer adds up.
    backend->space->curr_dt = dt;
    backend->space->sleepTimeThreshold =
        backend->base.settings.flags & SW_WORLD_SLEEP ? DBL_MAX : INFINITY;
    apply_forces(backend, forces);
    cpSpaceStep(backend->space, dt);
    cpFloat farthest = move_bodies(backend);

    double start = now_ms(backend);
    sweep_bodies(backend, 0, farthest);
    sweep_bodies(backend, SW_BODY_BULLET, farthest);
    backend->continuous_ms = (float)(now_ms(backend) - start);

    if (backend->drowsy) {
        let_sleep(backend);
    }
    chipmunk_report_pairs(backend);
    report->flags = SW_REPORT_EARLY_ENDS;
    return swp_report_close(&backend->base, report);
}
