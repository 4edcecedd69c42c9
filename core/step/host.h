// The core's side of a provider: the sw_host that the provider calls, and opening and closing its
// backend.
#ifndef SWI_HOST_H
#define SWI_HOST_H

#include "base/float_mode.h"
#include "world/push.h"

/// A task in the runner's hands.
typedef struct swi_task {
    sw_task_fn *run; ///< NULL while the slot is free.
    void *context;
    void *ticket;
} swi_task;

enum {
    SWI_MAX_TASKS = 128
};

struct sw_substep {
    sw_world *world; ///< NULL outside the hook.
};

typedef struct swi_host {
    sw_host api; ///< Its context is this host.
    sw_world *world;
    sw_log_fn *log;
    sw_zone_fn *zone;
    void *context;
    sw_mid_step_fn *hook;
    void *hook_context;
    sw_substep substep;
    swi_float_mode caller_mode; ///< During a step, the game's own, for its callbacks.
    bool has_reason;            ///< The provider has given a message for its failure.

    sw_task_runner runner;  ///< The game's, or the pool.
    sw_task_runner wrapped; ///< What the provider gets: the same, setting the floating-point mode
                            ///< in each task.
    bool owns_pool;
    swi_task tasks[SWI_MAX_TASKS];

    // Room for one step's work.
    SWI_ARRAY(sw_provider_force) forces;
    SWI_ARRAY(uint64_t) body_events; ///< Event kind and body, to be sorted.
    SWI_ARRAY(uint64_t) broken;      ///< Joints.
    SWI_ARRAY(swi_push) held_pushes;
    swi_moves merged_moves;
} swi_host;

_Static_assert(offsetof(swi_host, api) == 0, "swi_share() finds the runner there");

sw_result swi_host_create(sw_world *world, const sw_world_def *def);
void swi_host_free(sw_world *world);

/// Gives the world a backend of `owner.provider`, or takes it away.
sw_result swi_backend_open(sw_world *world);
void swi_backend_close(sw_world *world);

/// Passes on what a provider's slot returned, with a message that names plugin and slot.
sw_result swi_slot_failed(const sw_world *world, const char *slot, sw_result result);

static inline sw_result swi_slot_result(const sw_world *world, const char *slot, sw_result result)
{
    return result == SW_OK ? SW_OK : swi_slot_failed(world, slot, result);
}

/// A length in world units, as the provider has it.
static inline sw_vec2 swi_to_meters(const sw_world *world, sw_vec2 length)
{
    return sw_v2(length.x / world->meter, length.y / world->meter);
}

void swi_log(const sw_world *world, uint32_t level, const char *format, ...) SW_PRINTF(3, 4);

/// Gives the backend the host's hook, or takes it away.
void swi_install_hook(sw_world *world);

#endif
