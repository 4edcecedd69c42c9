// The command buffer: changes that are deferred until sw_ecs_flush(). Each is a kind, an entity, a
// component and packed values.
#include "ecs/ecs.h"

enum {
    SET,
    APPEND,
    REMOVE,
    ENABLE,
    DISABLE,
    DESPAWN
};

static sw_result enqueue(sw_ecs *ecs, uint32_t kind, sw_entity entity, sw_component component,
                         sw_span values)
{
    swi_writer *commands = &ecs->store.commands;
    size_t start = commands->size;
    swi_put_u32(commands, kind);
    swi_put_u64(commands, entity.bits);
    swi_put_u32(commands, component);
    swi_pack(commands, &ecs->types.items[component], values);

    sw_result result = swi_writer_result(commands);
    if (result != SW_OK) {
        commands->size = start;
        commands->failed = false;
    }
    return result;
}

static sw_result defer_value(sw_ecs *ecs, uint32_t kind, sw_entity entity, sw_component component,
                             const void *value, size_t size)
{
    uint32_t slot;
    sw_span values;
    SWI_TRY(swi_find_entity(ecs, entity, &slot));
    SWI_TRY(swi_check_value(ecs, component, value, size, kind == APPEND, &values));
    return enqueue(ecs, kind, entity, component, values);
}

sw_result sw_ecs_defer_set(sw_ecs *ecs, sw_entity entity, sw_component component, const void *value,
                           size_t size)
{
    return defer_value(ecs, SET, entity, component, value, size);
}

sw_result sw_ecs_defer_append(sw_ecs *ecs, sw_entity entity, sw_component component,
                              const void *value, size_t size)
{
    return defer_value(ecs, APPEND, entity, component, value, size);
}

sw_result sw_ecs_defer_remove(sw_ecs *ecs, sw_entity entity, sw_component component)
{
    uint32_t slot;
    SWI_TRY(swi_find_entity(ecs, entity, &slot));
    SWI_TRY(swi_check_removal(ecs, slot, component));
    return enqueue(ecs, REMOVE, entity, component, (sw_span){0});
}

sw_result sw_ecs_defer_set_enabled(sw_ecs *ecs, sw_entity entity, bool enabled)
{
    uint32_t slot;
    SWI_TRY(swi_find_ordinary(ecs, entity, &slot));
    return enqueue(ecs, enabled ? ENABLE : DISABLE, entity, 0, (sw_span){0});
}

sw_result sw_ecs_defer_despawn(sw_ecs *ecs, sw_entity entity)
{
    uint32_t slot;
    SWI_TRY(swi_find_ordinary(ecs, entity, &slot));
    return enqueue(ecs, DESPAWN, entity, 0, (sw_span){0});
}

typedef struct command {
    uint32_t kind;
    sw_entity entity;
    sw_component component;
    swi_packed values;
} command;

static command read_command(const sw_ecs *ecs, swi_reader *reader)
{
    command next = {.kind = swi_get_u32(reader)};
    next.entity.bits = swi_get_u64(reader);
    next.component = swi_get_u32(reader);
    if (swi_expect(reader, next.kind <= DESPAWN && next.component < ecs->types.count)) {
        next.values = swi_get_packed(reader, &ecs->types.items[next.component]);
    }
    return next;
}

static bool is_allowed(const sw_ecs *ecs, const command *next)
{
    uint32_t slot = (uint32_t)next->entity.bits;
    switch (next->kind) {
    case SET:
    case APPEND:
        return swi_check_component(ecs, next->component) == SW_OK;
    case REMOVE:
        return swi_check_removal(ecs, slot, next->component) == SW_OK;
    default:
        return slot != 0; // SW_SINGLETON is always there and enabled.
    }
}

void swi_check_commands(const sw_ecs *ecs, swi_reader *reader)
{
    while (!reader->failed && reader->at < reader->size) {
        command next = read_command(ecs, reader);
        swi_expect(reader, is_allowed(ecs, &next));
    }
}

void swi_edit_deferred(sw_ecs *ecs, sw_component component,
                       void (*edit)(const void *context, void *value), const void *context)
{
    swi_writer *commands = &ecs->store.commands;
    swi_reader reader = {
        .bytes = commands->bytes, .size = commands->size, .at = ecs->store.next_command};
    while (reader.at < reader.size) {
        command next = read_command(ecs, &reader);
        assert(!reader.failed);
        for (size_t i = 0; next.component == component && i < next.values.count; i++) {
            size_t at = (size_t)(next.values.values - commands->bytes);
            edit(context, commands->bytes + at + i * ecs->types.items[component].size);
        }
    }
}

static sw_result run(sw_ecs *ecs, const command *next)
{
    uint32_t slot = swi_store_slot(&ecs->store, next->entity);
    if (slot == SWI_NONE) {
        return SW_OK; // It was despawned after the command was queued.
    }
    switch (next->kind) {
    case SET:
    case APPEND:
        return swi_set_packed(ecs, slot, next->component, &next->values, next->kind == APPEND);
    case REMOVE:
        return sw_ecs_remove(ecs, next->entity, next->component);
    case DESPAWN:
        return sw_ecs_despawn(ecs, next->entity);
    default:
        return sw_ecs_set_enabled(ecs, next->entity, next->kind == ENABLE);
    }
}

// A despawn hook may add commands, and so move the buffer: each command is read afresh.
static sw_result run_all(sw_ecs *ecs)
{
    swi_store *store = &ecs->store;
    while (store->next_command < store->commands.size) {
        swi_reader reader = {.bytes = store->commands.bytes,
                             .size = store->commands.size,
                             .at = store->next_command};
        command next = read_command(ecs, &reader);
        assert(!reader.failed); // Commands are checked when queued, and when restored.
        SWI_TRY(run(ecs, &next));
        store->next_command = reader.at;
    }
    store->next_command = store->commands.size = 0;
    return SW_OK;
}

sw_result sw_ecs_flush(sw_ecs *ecs)
{
    SWI_TRY(swi_check_ecs(ecs));
    if (ecs->flushing) {
        return SW_OK;
    }
    ecs->flushing = true;
    sw_result result = run_all(ecs);
    ecs->flushing = false;
    return result;
}
