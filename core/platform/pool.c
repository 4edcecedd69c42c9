// The built-in task runner: one queue of jobs, each cut into ranges that any thread may claim.
//
// The jobs of a step pass over the same data again and again. So each worker has a share of every
// job, always the same part, which it claims first and which stays in its core's cache. It takes
// half of what is left each time: few claims are needed, and the last are too small to wait for.
#include "platform/platform.h"
#include "platform/thread.h"

#include <stdatomic.h>

enum {
    MAX_WORKERS = 64,
    // An engine may keep one ticket for each worker, and a few more.
    MAX_JOBS = 2 * MAX_WORKERS,
    // Long enough to bridge the serial parts of a step, and far shorter than a frame.
    TURNS_BEFORE_SLEEPING = 512,
};

// A run of a job's units, each of which is the least work that is worth a task.
typedef struct range {
    uint32_t begin, end;
} range;

typedef struct job {
    struct job *next; // In the queue, or among the spare jobs.
    sw_task_fn *task;
    void *context;
    uint32_t count; // Of items.
    uint32_t units, unclaimed;
    _Atomic uint32_t unfinished; // Units that have not ended.
    range shares[MAX_WORKERS];   // What is left of each worker's.
} job;

typedef struct worker {
    struct pool *pool;
    uint32_t index;
    swi_thread thread;
} worker;

typedef struct pool {
    sw_allocator heap;
    uint32_t worker_count;
    swi_semaphore wake_up; // Idle workers sleep on it.
    _Atomic bool stopping;

    // Guards the rest of this block, and each job's `next`, `unclaimed` and `shares`.
    swi_lock lock;
    _Atomic(job *) first; // Atomic so that idle threads can watch it without the lock.
    job *last, *spare;
    uint32_t sleepers;

    job jobs[MAX_JOBS];
    worker workers[MAX_WORKERS];
} pool;

static uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static job *first_job(pool *self)
{
    return atomic_load_explicit(&self->first, memory_order_relaxed);
}

// From the front of the worker's own share, or else from the back of the next one that has any.
static range take_range(job *from, uint32_t worker_index, uint32_t worker_count)
{
    assert(from->unclaimed > 0);
    uint32_t owner = worker_index;
    while (from->shares[owner].begin == from->shares[owner].end) {
        owner = (owner + 1) % worker_count;
    }
    range *share = &from->shares[owner];
    uint32_t left = share->end - share->begin;
    uint32_t half = left - left / 2;
    from->unclaimed -= half;
    if (owner == worker_index) {
        share->begin += half;
        return (range){share->begin - half, share->begin};
    }
    share->end -= half;
    return (range){share->end, share->end + half};
}

static job *claim_range(pool *self, uint32_t worker_index, range *taken)
{
    if (!first_job(self)) {
        return NULL;
    }
    swi_lock_acquire(&self->lock);
    job *oldest = first_job(self);
    if (oldest) {
        *taken = take_range(oldest, worker_index, self->worker_count);
        if (oldest->unclaimed == 0) {
            atomic_store_explicit(&self->first, oldest->next, memory_order_relaxed);
        }
    }
    swi_lock_release(&self->lock);
    return oldest;
}

static bool run_one_range(pool *self, uint32_t worker_index)
{
    assert(worker_index < self->worker_count);
    range taken;
    job *claimed = claim_range(self, worker_index, &taken);
    if (!claimed) {
        return false;
    }
    assert(claimed->unfinished >= taken.end - taken.begin);
    uint64_t count = claimed->count;
    claimed->task((uint32_t)(count * taken.begin / claimed->units),
                  (uint32_t)(count * taken.end / claimed->units), worker_index, claimed->context);
    atomic_fetch_sub_explicit(&claimed->unfinished, taken.end - taken.begin, memory_order_release);
    return true;
}

static void sleep_unless_needed(pool *self)
{
    swi_lock_acquire(&self->lock);
    bool idle = !first_job(self);
    self->sleepers += idle;
    assert(self->sleepers < self->worker_count || self->stopping);
    swi_lock_release(&self->lock);
    if (idle) {
        swi_semaphore_wait(&self->wake_up);
    }
}

static void work(void *context)
{
    const worker *me = context;
    uint32_t turn = 0;
    while (!atomic_load(&me->pool->stopping)) {
        if (run_one_range(me->pool, me->index)) {
            turn = 0;
        } else if (turn < TURNS_BEFORE_SLEEPING) {
            swi_back_off(turn++);
        } else {
            sleep_unless_needed(me->pool);
            turn = 0;
        }
    }
}

// NULL if every job is in use.
static job *queue_job(pool *self, sw_task_fn *task, void *context, uint32_t count, uint32_t units)
{
    assert(units > 0 && units <= count);
    uint32_t woken = 0;
    swi_lock_acquire(&self->lock);
    job *added = self->spare;
    if (added) {
        self->spare = added->next;
        added->next = NULL;
        added->task = task;
        added->context = context;
        added->count = count;
        added->units = added->unclaimed = units;
        for (uint64_t i = 0; i < self->worker_count; i++) {
            added->shares[i] = (range){(uint32_t)(units * i / self->worker_count),
                                       (uint32_t)(units * (i + 1) / self->worker_count)};
        }
        atomic_store_explicit(&added->unfinished, units, memory_order_relaxed);
        if (first_job(self)) {
            assert(self->last && !self->last->next);
            self->last->next = added;
        } else {
            atomic_store_explicit(&self->first, added, memory_order_relaxed);
        }
        self->last = added;
        woken = min_u32(self->sleepers, units);
        self->sleepers -= woken;
    }
    swi_lock_release(&self->lock);
    if (woken > 0) {
        swi_semaphore_post(&self->wake_up, woken);
    }
    return added;
}

static void *enqueue(void *context, sw_task_fn *task, uint32_t count, uint32_t min_range,
                     void *task_context)
{
    pool *self = context;
    uint32_t units = count / (min_range > 0 ? min_range : 1);
    job *ticket = NULL;
    if (units > 0 && self->worker_count > 1) {
        ticket = queue_job(self, task, task_context, count, units);
    }
    // Work that is too small to share, or finds no free job, runs at once on this thread.
    if (!ticket && count > 0) {
        task(0, count, 0, task_context);
    }
    return ticket;
}

// Helps with the oldest work, not just this ticket's: a later task may wait for an earlier one.
static void finish(void *context, void *ticket)
{
    pool *self = context;
    job *awaited = ticket;
    if (!awaited) {
        return;
    }
    for (uint32_t turn = 0; atomic_load_explicit(&awaited->unfinished, memory_order_acquire);) {
        if (!run_one_range(self, 0)) {
            swi_back_off(turn++);
        }
    }
    swi_lock_acquire(&self->lock);
    awaited->next = self->spare;
    self->spare = awaited;
    swi_lock_release(&self->lock);
}

static void stop(pool *self, uint32_t started_workers)
{
    atomic_store(&self->stopping, true);
    swi_semaphore_post(&self->wake_up, started_workers);
    for (uint32_t i = 1; i < started_workers; i++) {
        swi_thread_join(&self->workers[i].thread);
    }
    swi_semaphore_destroy(&self->wake_up);
    sw_allocator heap = self->heap;
    swi_release(&heap, self, sizeof *self);
}

sw_result swi_thread_pool_create(const sw_allocator *heap, uint32_t workers, sw_task_runner *out)
{
    if (workers < 1 || workers > MAX_WORKERS) {
        return sw_fail(SW_ERR_INVALID, "threads is %u; it must be from 1 to %d", workers,
                       MAX_WORKERS);
    }
    pool *self = swi_allocate(heap, sizeof *self);
    if (!self) {
        return SW_ERR_MEMORY;
    }
    if (!swi_semaphore_init(&self->wake_up)) {
        swi_release(heap, self, sizeof *self);
        return sw_fail(SW_ERR_LIMIT, "the system refused a semaphore; use one thread");
    }
    self->heap = *heap;
    self->worker_count = workers;
    for (uint32_t i = 0; i < MAX_JOBS; i++) {
        self->jobs[i].next = self->spare;
        self->spare = &self->jobs[i];
    }
    for (uint32_t i = 1; i < workers; i++) {
        worker *added = &self->workers[i];
        *added = (worker){self, i, {.run = work, .context = added}};
        if (!swi_thread_start(&added->thread)) {
            stop(self, i);
            return sw_fail(SW_ERR_LIMIT, "the system refused thread %u of %u; ask for fewer", i + 1,
                           workers);
        }
    }
    *out = (sw_task_runner){enqueue, finish, self, workers};
    return SW_OK;
}

void swi_thread_pool_destroy(sw_task_runner *runner)
{
    pool *self = runner->context;
    if (self) {
        stop(self, self->worker_count);
    }
    *runner = (sw_task_runner){0};
}
