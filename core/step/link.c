#include "step/link.h"

#include "base/args.h"
#include "character/character.h"
#include "contact/one_way.h"
#include "platform/platform.h"
#include "world/rules.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MAX_WORKERS = 64
};

static bool has_pieces(const sw_world *world, uint32_t a, uint32_t b)
{
    return a < world->pieces.count && b < world->pieces.count &&
           (world->pieces.items[a].flags & world->pieces.items[b].flags & SWI_ALIVE);
}

static bool may_collide(void *context, uint32_t a, uint32_t b)
{
    const sw_world *world = ((const swi_link *)context)->world;
    if (!has_pieces(world, a, b)) {
        return false;
    }
    // A character would be an immovable lid on the dynamic body that it stands on.
    const swi_piece *first = &world->pieces.items[a], *second = &world->pieces.items[b];
    return swi_shapes_meet(world, first->shape, second->shape) &&
           !(world->characters && swi_character_rides(world, first->body, second->body));
}

static bool keep_contact(void *context, uint32_t a, uint32_t b, sw_vec2 normal)
{
    const sw_world *world = ((const swi_link *)context)->world;
    return has_pieces(world, a, b) && swi_keep_contact(world, a, b, normal);
}

static void pass_log(void *context, uint32_t level, const char *message)
{
    const swi_link *link = context;
    if (link->log && message) {
        link->log(link->context, level, message);
    }
}

static sw_result explain(void *context, sw_result code, const char *message)
{
    ((swi_link *)context)->explained = message != NULL;
    return message ? sw_fail(code, "%s", message) : code;
}

static double now(void *context)
{
    (void)context;
    return swi_now();
}

static void run_guarded(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    const swi_task *task = context;
    swi_float_mode mode = swi_float_mode_enter();
    task->run(begin, end, worker, task->context);
    swi_float_mode_leave(mode);
}

static void *enqueue(void *context, sw_task_fn *run, uint32_t count, uint32_t min_range,
                     void *task_context)
{
    swi_link *link = context;
    swi_task *task = link->tasks;
    while (task < link->tasks + SWI_MAX_TASKS && task->run) {
        task++;
    }
    if (!link->runner.enqueue || task == link->tasks + SWI_MAX_TASKS) {
        run(0, count, 0, task_context);
        return NULL;
    }
    task->run = run;
    task->context = task_context;
    task->ticket = link->runner.enqueue(link->runner.context, run_guarded, count, min_range, task);
    if (!task->ticket) {
        task->run = NULL;
        return NULL;
    }
    return task;
}

static void finish(void *context, void *ticket)
{
    const swi_link *link = context;
    swi_task *task = ticket;
    if (task) {
        link->runner.finish(link->runner.context, task->ticket);
        task->run = NULL;
    }
}

static sw_result choose_runner(sw_world *world, const sw_world_def *def)
{
    swi_link *link = world->owner.link;
    link->runner.worker_count = 1;
    if (def->tasks) {
        if (!def->tasks->enqueue || !def->tasks->finish) {
            return sw_fail(SW_ERR_INVALID, "the task runner lacks enqueue or finish; give both");
        }
        SWI_TRY(swi_check_range("the task runner's worker_count", (float)def->tasks->worker_count,
                                1, MAX_WORKERS));
        link->runner = *def->tasks;
        return SW_OK;
    }
    SWI_TRY(swi_check_range("threads", (float)def->threads, 0, MAX_WORKERS));
    if (def->threads > 1) {
        SWI_TRY(swi_pool_create(SWI_HEAP(world), def->threads, &link->runner));
        link->owns_pool = true;
    }
    return SW_OK;
}

sw_result swi_link_create(sw_world *world, const sw_world_def *def)
{
    swi_link *link = world->owner.link = swi_allocate(SWI_HEAP(world), sizeof *link);
    if (!link) {
        return SW_ERR_MEMORY;
    }
    link->world = world;
    link->log = def->log;
    link->zone = def->zone;
    link->context = def->context;
    SWI_TRY(choose_runner(world, def));
    link->guarded = (sw_task_runner){enqueue, finish, link, link->runner.worker_count};
    link->host = (sw_host){
        .struct_size = sizeof link->host,
        .context = link,
        .allocator = SWI_HEAP(world),
        .tasks = &link->guarded,
        .log = pass_log,
        .fail = explain,
        .now = now,
        .may_collide = may_collide,
        .keep_contact = keep_contact,
    };
    return SW_OK;
}

void swi_link_free(sw_world *world)
{
    const sw_allocator *heap = SWI_HEAP(world);
    swi_link *link = world->owner.link;
    if (!link) {
        return;
    }
    if (link->owns_pool) {
        swi_pool_destroy(&link->runner);
    }
    SWI_FREE(heap, link->forces);
    SWI_FREE(heap, link->notices);
    SWI_FREE(heap, link->broken);
    SWI_FREE(heap, link->held_pushes);
    SWI_FREE(heap, link->merged_moves);
    swi_release(heap, link, sizeof *link);
}

// Settings permit rather than demand, so what a provider cannot honour is told to the log.
static void log_unused(const sw_world *world)
{
    const struct {
        bool asked;
        uint64_t capability;
    } settings[] = {
        {world->settings.flags & SW_WORLD_SLEEP, SW_CAP_SLEEP},
        {world->settings.flags & SW_WORLD_CONTINUOUS, SW_CAP_CONTINUOUS},
        {world->owner.link->runner.worker_count > 1, SW_CAP_THREADS},
    };
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        if (settings[i].asked && !(swi_capabilities(world) & settings[i].capability)) {
            swi_log(world, SW_LOG_WARNING, "provider %s runs without \"%s\", which it lacks",
                    world->owner.provider.plugin->table.name,
                    sw_capability_name(settings[i].capability));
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
        choice->plugin->table.create_world(&world->owner.link->host, choice->options, &backend));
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
    log_unused(world);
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
    swi_link *link = world->owner.link;
    const char *fallback = result == SW_ERR_MEMORY ? "out of memory" : "it gave no reason";
    const char *reason = link->explained ? sw_last_error() : fallback;
    link->explained = false;
    bool known = result > SW_OK && result <= SW_ERR_PROVIDER;
    return sw_fail(known ? result : SW_ERR_PROVIDER, "provider %s: %s() failed: %s",
                   world->owner.provider.plugin->table.name, slot, reason);
}

void swi_log(const sw_world *world, uint32_t level, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    pass_log(world->owner.link, level, message);
}

static void run_hook(void *context, uint32_t substep, float dt)
{
    swi_link *link = context;
    link->substep.world = link->world;
    swi_float_mode_leave(link->caller_mode);
    link->hook(link->hook_context, &link->substep, substep, dt);
    (void)swi_float_mode_enter();
    link->substep.world = NULL;
}

void swi_install_hook(sw_world *world)
{
    swi_link *link = world->owner.link;
    if (swi_capabilities(world) & SW_CAP_MID_STEP) {
        world->owner.provider.plugin->mid_step.set_hook(world->owner.backend,
                                                        link->hook ? run_hook : NULL, link);
    }
}
