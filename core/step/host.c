#include "step/host.h"

#include "base/args.h"
#include "character/character.h"
#include "contact/ghosts.h"
#include "contact/one_way.h"
#include "contact/vetoes.h"
#include "platform/platform.h"
#include "world/ignores.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MAX_WORKERS = 64
};

static bool has_pieces(const sw_world *world, uint32_t a, uint32_t b)
{
    return a < swi_piece_slot_count(world) && b < swi_piece_slot_count(world) &&
           (swi_piece_at(world, a)->flags & swi_piece_at(world, b)->flags & SWI_ALIVE);
}

// A piece names its shape, so reading both is two cache misses in a row. But most shapes are one
// piece, and the two then tend to get the same id. A right guess lets the misses overlap.
static void guess_shapes(const sw_world *world, uint32_t a, uint32_t b)
{
    if (a < swi_shape_slot_count(world) && b < swi_shape_slot_count(world)) {
        swi_prefetch_shape(world, a);
        swi_prefetch_shape(world, b);
    }
}

static bool may_collide(void *context, uint32_t a, uint32_t b)
{
    const sw_world *world = ((const swi_host *)context)->world;
    guess_shapes(world, a, b);
    if (!has_pieces(world, a, b)) {
        return false;
    }
    // To the provider a character has infinite mass, so it would pin down a dynamic body that it
    // stands on. The character module applies its weight instead.
    const swi_piece *first = swi_piece_at(world, a), *second = swi_piece_at(world, b);
    return swi_pieces_meet(world, first, second) &&
           !swi_character_stands_on(world, first->body, second->body);
}

// `poses` is NULL at the start of a step. The one-way verdict goes by where a body came from, so it
// does not read them.
static inline bool contact_holds(const sw_world *world, uint32_t a, uint32_t b, sw_vec2 normal,
                                 const sw_pose *poses)
{
    if (!has_pieces(world, a, b)) {
        return false;
    }
    uint32_t flags = swi_shape_at(world, swi_piece_at(world, a)->shape)->flags |
                     swi_shape_at(world, swi_piece_at(world, b)->shape)->flags;
    if ((flags & (SW_SHAPE_ONE_WAY | SW_SHAPE_PRE_SOLVE)) &&
        !(swi_keep_contact(world, a, b, normal) && swi_vetoes_allow(world, a, b, normal))) {
        return false;
    }
    return !swi_is_ghost_contact(world, a, b, normal, poses);
}

static bool keep_contact(void *context, uint32_t a, uint32_t b, sw_vec2 normal)
{
    return contact_holds(((const swi_host *)context)->world, a, b, normal, NULL);
}

static bool keep_contact_at(void *context, uint32_t a, uint32_t b, sw_vec2 normal, sw_pose pose_a,
                            sw_pose pose_b)
{
    const sw_world *world = ((const swi_host *)context)->world;
    const sw_pose poses[] = {{swg_scale(pose_a.position, world->meter), pose_a.rotation},
                             {swg_scale(pose_b.position, world->meter), pose_b.rotation}};
    return contact_holds(world, a, b, normal, poses);
}

static void pass_log(void *context, uint32_t level, const char *message)
{
    const swi_host *host = context;
    if (host->log && message) {
        host->log(host->context, level, message);
    }
}

static sw_result give_reason(void *context, sw_result code, const char *message)
{
    ((swi_host *)context)->has_reason = message != NULL;
    return message ? sw_fail(code, "%s", message) : code;
}

static double now(void *context)
{
    (void)context;
    return swi_now();
}

static void run_in_default_mode(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    const swi_task *task = context;
    swi_float_mode mode = swi_float_mode_enter();
    task->run(begin, end, worker, task->context);
    swi_float_mode_leave(mode);
}

static void *enqueue(void *context, sw_task_fn *run, uint32_t count, uint32_t min_range,
                     void *task_context)
{
    swi_host *host = context;
    swi_task *task = host->tasks;
    while (task < host->tasks + SWI_MAX_TASKS && task->run) {
        task++;
    }
    if (!host->runner.enqueue || task == host->tasks + SWI_MAX_TASKS) {
        run(0, count, 0, task_context);
        return NULL;
    }
    task->run = run;
    task->context = task_context;
    task->ticket =
        host->runner.enqueue(host->runner.context, run_in_default_mode, count, min_range, task);
    if (!task->ticket) {
        task->run = NULL;
        return NULL;
    }
    return task;
}

static void finish(void *context, void *ticket)
{
    const swi_host *host = context;
    swi_task *task = ticket;
    if (task) {
        host->runner.finish(host->runner.context, task->ticket);
        task->run = NULL;
    }
}

static sw_result choose_runner(sw_world *world, const sw_world_def *def)
{
    swi_host *host = world->owner.host;
    host->runner.worker_count = 1;
    if (def->tasks) {
        if (!def->tasks->enqueue || !def->tasks->finish) {
            return sw_fail(SW_ERR_INVALID, "the task runner lacks enqueue or finish; give both");
        }
        SWI_TRY(swi_check_range("the task runner's worker_count", (float)def->tasks->worker_count,
                                1, MAX_WORKERS));
        host->runner = *def->tasks;
        return SW_OK;
    }
    SWI_TRY(swi_check_range("threads", (float)def->threads, 0, MAX_WORKERS));
    if (def->threads > 1) {
        SWI_TRY(swi_thread_pool_create(SWI_HEAP(world), def->threads, &host->runner));
        host->owns_pool = true;
    }
    return SW_OK;
}

sw_result swi_host_create(sw_world *world, const sw_world_def *def)
{
    swi_host *host = world->owner.host = swi_allocate(SWI_HEAP(world), sizeof *host);
    if (!host) {
        return SW_ERR_MEMORY;
    }
    host->world = world;
    host->log = def->log;
    host->zone = def->zone;
    host->context = def->context;
    SWI_TRY(choose_runner(world, def));
    host->wrapped = (sw_task_runner){enqueue, finish, host, host->runner.worker_count};
    host->api = (sw_host){
        .struct_size = sizeof host->api,
        .context = host,
        .allocator = SWI_HEAP(world),
        .tasks = &host->wrapped,
        .log = pass_log,
        .fail = give_reason,
        .now = now,
        .may_collide = may_collide,
        .keep_contact = keep_contact,
        .keep_contact_at = keep_contact_at,
    };
    return SW_OK;
}

void swi_host_free(sw_world *world)
{
    const sw_allocator *heap = SWI_HEAP(world);
    swi_host *host = world->owner.host;
    if (!host) {
        return;
    }
    if (host->owns_pool) {
        swi_thread_pool_destroy(&host->runner);
    }
    SWI_FREE(heap, host->forces);
    SWI_FREE(heap, host->body_events);
    SWI_FREE(heap, host->broken);
    SWI_FREE(heap, host->held_pushes);
    SWI_FREE(heap, host->merged_moves);
    swi_release(heap, host, sizeof *host);
}

// If the provider lacks sleep or threads, the world runs without them and logs a warning.
static void warn_of_missing_capabilities(const sw_world *world)
{
    const struct {
        bool asked;
        uint64_t capability;
    } settings[] = {
        {world->settings.flags & SW_WORLD_SLEEP, SW_CAP_SLEEP},
        {world->owner.host->runner.worker_count > 1, SW_CAP_THREADS},
    };
    for (size_t i = 0; i < SWI_LENGTH(settings); i++) {
        if (settings[i].asked && !(swi_capabilities(world) & settings[i].capability)) {
            swi_log(world, SW_LOG_WARNING, "provider %s runs without \"%s\", which it lacks",
                    swi_provider_name(world), sw_capability_name(settings[i].capability));
        }
    }
}

sw_result swi_backend_open(sw_world *world)
{
    const swi_choice *choice = &world->owner.provider;
    sw_backend *backend = NULL;
    world->owner.backend = NULL;
    SWI_TRY(swi_plugin_acquire(choice->plugin));
    sw_result result = swi_slot_result(
        world, "create_world",
        choice->plugin->table.create_world(&world->owner.host->api, choice->options, &backend));
    if (result == SW_OK && !backend) {
        result =
            sw_fail(SW_ERR_PROVIDER,
                    "provider %s: create_world() succeeded but gave no backend; fix the plugin",
                    choice->plugin->table.name);
    }
    if (result != SW_OK) {
        swi_plugin_release(choice->plugin);
        return result;
    }
    world->owner.backend = backend;
    warn_of_missing_capabilities(world);
    return SW_OK;
}

void swi_backend_close(sw_world *world)
{
    if (world->owner.backend) {
        world->owner.provider.plugin->table.destroy_world(world->owner.backend);
        swi_plugin_release(world->owner.provider.plugin);
        world->owner.backend = NULL;
    }
}

sw_result swi_slot_failed(const sw_world *world, const char *slot, sw_result result)
{
    swi_host *host = world->owner.host;
    const char *fallback = result == SW_ERR_MEMORY ? "out of memory" : "it gave no reason";
    const char *reason = host->has_reason ? sw_last_error() : fallback;
    host->has_reason = false;
    bool known = result > SW_OK && result <= SW_ERR_PROVIDER;
    return sw_fail(known ? result : SW_ERR_PROVIDER, "provider %s: %s() failed: %s",
                   swi_provider_name(world), slot, reason);
}

void swi_log(const sw_world *world, uint32_t level, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    pass_log(world->owner.host, level, message);
}

static void run_hook(void *context, uint32_t substep, float dt)
{
    swi_host *host = context;
    host->substep.world = host->world;
    swi_float_mode_leave(host->caller_mode);
    host->hook(host->hook_context, &host->substep, substep, dt);
    (void)swi_float_mode_enter();
    host->substep.world = NULL;
}

void swi_install_hook(sw_world *world)
{
    swi_host *host = world->owner.host;
    if (swi_capabilities(world) & SW_CAP_MID_STEP) {
        world->owner.provider.plugin->mid_step.set_hook(world->owner.backend,
                                                        host->hook ? run_hook : NULL, host);
    }
}
