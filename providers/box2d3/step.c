// A step, and the bridge from Box2D's task callbacks to the host's task runner.
#include "backend.h"

#include <stdatomic.h>
#include <string.h>

// Box2D's solver is a group of tasks, one for each worker, and all but the first spin until the
// first has run. A job system may start them in any order, and need not run them all at once. So
// whichever of a group starts next does the work that was enqueued next.
static void run_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    const task *job = context;
    if (job->first) {
        job = job->first + atomic_fetch_add(&job->first->started, 1);
    }
    job->run((int)begin, (int)end, worker, job->context);
}

static void *enqueue_task(b2TaskCallback *run, int count, int min_range, void *task_context,
                          void *context)
{
    sw_backend *backend = context;
    const sw_task_runner *runner = backend->base.host->tasks;
    // A step's tasks are all finished when it returns, so the slots are used again.
    uint32_t slot = backend->task_count++ % MAX_TASKS;
    task *job = &backend->tasks[slot];
    *job = (task){.run = run, .context = task_context};
    // A group is a run of tasks with one function, and one item each.
    if (count == 1) {
        bool follows = slot > 0 && job[-1].first && job[-1].run == run;
        job->first = follows ? job[-1].first : job;
    }
    return runner->enqueue(runner->context, run_task, (uint32_t)count, (uint32_t)min_range, job);
}

static void finish_task(void *ticket, void *context)
{
    const sw_task_runner *runner = ((sw_backend *)context)->base.host->tasks;
    runner->finish(runner->context, ticket);
}

void box2d3_use_host_tasks(sw_backend *backend, b2WorldDef *def)
{
    uint32_t workers = backend->base.host->tasks->worker_count;
    if (workers > 1) {
        def->workerCount = (int)workers;
        def->enqueueTask = enqueue_task;
        def->finishTask = finish_task;
        def->userTaskContext = backend;
    }
}

// Damping and springs depend on the length of the step, so they are set again when that changes.
static void tune_for(sw_backend *backend, float dt)
{
    float substep = dt / (float)backend->base.settings.substeps;
    if (substep != backend->substep) {
        backend->substep = substep;
        box2d3_tune_damping(backend);
    }
    if (dt != backend->dt) {
        backend->dt = dt;
        box2d3_tune_springs(backend);
    }
}

static void apply_forces(const sw_backend *backend, sw_span forces)
{
    for (uint32_t i = 0; i < forces.count; i++) {
        const sw_provider_force *load = SW_AT(sw_provider_force, forces, i);
        const body *record = body_at(backend, load->body);
        assert(record->type == SW_BODY_DYNAMIC);
        if (!swg_is_zero(load->force)) {
            b2Body_ApplyForceToCenter(record->handle, to_b2(load->force), false);
        }
        if (load->torque != 0) {
            b2Body_ApplyTorque(record->handle, load->torque, false);
        }
        if (!swg_is_zero(load->kick)) {
            b2Vec2 impulse = b2MulSV(record->mass.mass, to_b2(load->kick));
            b2Body_ApplyLinearImpulseToCenter(record->handle, impulse, false);
        }
    }
}

// Returns the spin, within its cap, and lists a body that may have to hide it; see spin.c.
static float watch_spin(sw_backend *backend, const id_entry *entry, b2BodyId handle, float spin)
{
    if (entry->fast_rotation) {
        SWI_PUSH(backend->spinners, entry->id);
    }
    float max_spin = entry->fast_rotation ? SWP_MAX_FAST_SPIN : swp_max_spin(0, backend->dt);
    if (fabsf(spin) > max_spin) {
        spin = copysignf(max_spin, spin);
        b2Body_SetAngularVelocity(handle, spin);
    }
    return spin;
}

// Returns false for a body that is not reported.
static bool note_special(const sw_backend *backend, const id_entry *entry,
                         const b2BodyMoveEvent *event)
{
    body *record = body_at(backend, entry->id);
    if (entry->resting) {
        return false;
    }
    if (event->fellAsleep) {
        record->fell_asleep_in = (step_length){backend->dt, backend->substep};
    }
    if (entry->tracks_start) {
        record->start = event->transform.p;
    }
    return true;
}

// Box2D caps speeds only at the start of a substep. The last substep's impulses may exceed the cap,
// so the reported speeds are capped here.
static void report_bodies(sw_backend *backend)
{
    _Static_assert(sizeof(b2Transform) == sizeof(sw_pose), "both are a position, cosine and sine");
    const b2BodyEvents events = b2World_GetBodyEvents(backend->world);
    const float max_speed = backend->base.settings.max_speed, squared_max = max_speed * max_speed;
    const float notable_spin = LEAST_LISTED_TURN / backend->dt;
    sw_provider_motion *const first = backend->base.moved.items, *motion = first;
    const b2BodyMoveEvent *event = events.moveEvents;
    for (int left = events.moveCount; left > 0; left--, event++) {
        const id_entry *entry =
            find_entry(&backend->body_ids, event->bodyId.index1, event->bodyId.generation);
        if (!entry ||
            (__builtin_expect(entry->resting || entry->tracks_start || event->fellAsleep, 0) &&
             !note_special(backend, entry, event))) {
            continue;
        }
        assert(motion < first + backend->base.moved.capacity);
        // Each part is stored as soon as it is known, so that none is kept across Box2D's calls.
        memcpy(&motion->pose, &event->transform, sizeof motion->pose);
        motion->body = entry->id;
        motion->angular_velocity = 0;
        motion->asleep = event->fellAsleep;
        if (!entry->is_spinless) {
            float spin = b2Body_GetAngularVelocity(event->bodyId);
            motion->angular_velocity =
                fabsf(spin) > notable_spin ? watch_spin(backend, entry, event->bodyId, spin) : spin;
        }
        motion->velocity = from_b2(b2Body_GetLinearVelocity(event->bodyId));
        if (__builtin_expect(swg_dot(motion->velocity, motion->velocity) > squared_max, 0)) {
            motion->velocity = swg_cap_length(motion->velocity, max_speed);
        }
        motion++;
    }
    // Both are NULL in a world that has had no bodies, and C does not let those be subtracted.
    backend->base.moved.count = motion == first ? 0 : (uint32_t)(motion - first);
}

sw_result box2d3_step(sw_backend *backend, float dt, sw_span forces, sw_provider_report *report)
{
    assert(dt > 0);
    SWI_TRY(swp_report_open(&backend->base, backend->bodies.count));
    box2d3_finish_shape_changes(backend);
    box2d3_update_extents(backend);
    tune_for(backend, dt);
    box2d3_make_due_joints(backend);
    box2d3_help_motors(backend);
    box2d3_adjust_joints(backend);
    apply_forces(backend, forces);
    backend->task_count = 0;
    box2d3_hide_spins(backend);
    b2World_Step(backend->world, dt, (int)backend->base.settings.substeps);
    box2d3_restore_spins(backend);
    report_bodies(backend);
    box2d3_report_pairs(backend);
    if (backend->sleepers.count > 0) {
        box2d3_settle_sleepers(backend);
    }
    return swp_report_close(&backend->base, report);
}
