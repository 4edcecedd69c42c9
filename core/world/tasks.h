// Sharing a stage of the step among the world's threads.
#ifndef SWI_TASKS_H
#define SWI_TASKS_H

#include "world/world.h"

/// Runs `task` on `count` items, in the default floating-point mode, and returns when it is done.
/// It is cut into ranges of at least `min_range`, in a way that no result may depend on. So a task
/// writes only what belongs to its own items, and neither allocates nor calls the game.
static inline void swi_share(const sw_world *world, sw_task_fn *task, uint32_t count,
                             uint32_t min_range, void *context)
{
    // The host starts with what the provider sees of it.
    const sw_task_runner *runner = ((const sw_host *)world->owner.host)->tasks;
    if (runner->worker_count == 1 || !(swi_capabilities(world) & SW_CAP_THREADS) ||
        count < 2 * min_range) {
        task(0, count, 0, context);
        return;
    }
    runner->finish(runner->context,
                   runner->enqueue(runner->context, task, count, min_range, context));
}

#endif
