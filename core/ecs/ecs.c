// Creating an ECS, and registering its components.
#include "ecs/ecs.h"

#include <string.h>

enum {
    MAX_VALUE_SIZE = 65536,
    COMPONENT_DEF_V1_SIZE = sizeof(sw_component_def)
};

sw_result swi_check_ecs(const sw_ecs *ecs)
{
    return ecs ? SW_OK : sw_fail(SW_ERR_INVALID, "the ECS is NULL; make one with sw_ecs_create()");
}

sw_result swi_check_outside(const sw_ecs *ecs, const char *action)
{
    SWI_TRY(swi_check_ecs(ecs));
    if (ecs->callbacks) {
        return sw_fail(SW_ERR_STATE, "cannot %s inside a system or a hook; do it between ticks",
                       action);
    }
    return SW_OK;
}

char *swi_copy_text(const sw_allocator *heap, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = swi_allocate(heap, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void swi_free_text(const sw_allocator *heap, char *text)
{
    swi_release(heap, text, text ? strlen(text) + 1 : 0);
}

swi_writer *swi_scratch(sw_ecs *ecs)
{
    ecs->scratch.size = 0;
    ecs->scratch.failed = false;
    return &ecs->scratch;
}

sw_result swi_writer_result(const swi_writer *writer)
{
    return writer->failed ? SW_ERR_MEMORY : SW_OK;
}

// ---- Components ----

static void free_type(const sw_allocator *heap, swi_type *type)
{
    swi_free_text(heap, type->name);
    swi_release(heap, type->defaults, type->size);
    *type = (swi_type){0};
}

sw_result swi_define(sw_ecs *ecs, sw_component component, const sw_component_def *def)
{
    uint32_t count = component < ecs->types.count ? ecs->types.count : component + 1;
    SWI_TRY(SWI_RESERVE(&ecs->heap, ecs->types, count));
    SWI_TRY(SWI_RESERVE(&ecs->heap, ecs->store.columns, count));
    SWI_TRY(SWI_RESERVE(&ecs->heap, ecs->spare.columns, count));

    swi_type type = {
        .flags = def->flags,
        .size = def->size,
        .stride = def->flags & SW_COMPONENT_LIST ? sizeof(swi_list) : def->size,
        .array_item_size = def->array_item_size,
        .array_offset = def->array_offset,
        .array_count_offset = def->array_count_offset,
    };
    type.name = swi_copy_text(&ecs->heap, def->name);
    type.defaults = swi_allocate(&ecs->heap, def->size);
    if (!type.name || !type.defaults) {
        free_type(&ecs->heap, &type);
        return SW_ERR_MEMORY;
    }
    if (def->defaults) {
        memcpy(type.defaults, def->defaults, def->size);
    }
    ecs->types.items[component] = type;
    ecs->types.count = ecs->store.columns.count = ecs->spare.columns.count = count;
    return SW_OK;
}

void swi_undefine(sw_ecs *ecs, sw_component component)
{
    if (component < ecs->types.count) {
        swi_type *type = &ecs->types.items[component];
        swi_column_free(&ecs->heap, &ecs->store.columns.items[component], type);
        swi_column_free(&ecs->heap, &ecs->spare.columns.items[component], type);
        free_type(&ecs->heap, type);
    }
}

static sw_result check_array_fields(const sw_component_def *def)
{
    uint64_t pointer_end = (uint64_t)def->array_offset + sizeof(void *);
    uint64_t count_end = (uint64_t)def->array_count_offset + sizeof(uint32_t);
    bool apart = pointer_end <= def->array_count_offset || count_end <= def->array_offset;
    if (!(def->flags & SW_COMPONENT_LIST) || pointer_end > def->size || count_end > def->size ||
        !apart || def->array_item_size > MAX_VALUE_SIZE) {
        return sw_fail(SW_ERR_INVALID,
                       "component \"%s\" has an array, so it must be an SW_COMPONENT_LIST, with "
                       "the pointer (at %u) and the count (at %u) apart and inside its %u bytes, "
                       "and items of at most %d bytes",
                       def->name, def->array_offset, def->array_count_offset, def->size,
                       MAX_VALUE_SIZE);
    }
    return SW_OK;
}

static sw_result check_component_def(const sw_ecs *ecs, const sw_component_def *def)
{
    if (!def->name || !def->name[0]) {
        return sw_fail(SW_ERR_INVALID, "a component has no name; give it one");
    }
    SWI_TRY(swi_check_flags("the component's flags", def->flags,
                            SW_COMPONENT_LIST | SW_COMPONENT_COSMETIC));
    uint32_t least = def->flags & SW_COMPONENT_LIST ? 1 : 0;
    if (def->size < least || def->size > MAX_VALUE_SIZE) {
        return sw_fail(SW_ERR_INVALID, "component \"%s\" has size %u; it must be from %u to %d",
                       def->name, def->size, least, MAX_VALUE_SIZE);
    }
    for (uint32_t i = SWI_FIRST_GAME_COMPONENT; i < ecs->types.count; i++) {
        if (strcmp(ecs->types.items[i].name, def->name) == 0) {
            return sw_fail(SW_ERR_INVALID, "component \"%s\" is registered already; rename one",
                           def->name);
        }
    }
    return def->array_item_size ? check_array_fields(def) : SW_OK;
}

sw_result sw_ecs_register(sw_ecs *ecs, const sw_component_def *given, sw_component *out)
{
    SWI_TRY(swi_check_pointer("out", out));
    *out = 0;
    SWI_TRY(swi_check_ecs(ecs));
    sw_component_def def = sw_component_def_default(NULL, 0);
    SWI_TRY(swi_read_struct("sw_component_def", given, &def, COMPONENT_DEF_V1_SIZE, sizeof def));
    SWI_TRY(check_component_def(ecs, &def));

    sw_component component = ecs->types.count;
    SWI_TRY(swi_define(ecs, component, &def));
    *out = component;
    return SW_OK;
}

sw_result swi_check_component(const sw_ecs *ecs, sw_component component)
{
    if (component < ecs->types.count && ecs->types.items[component].name &&
        !(ecs->types.items[component].flags & SWI_COMPONENT_PRIVATE)) {
        return SW_OK;
    }
    return sw_fail(SW_ERR_NOT_FOUND,
                   "component %u is unknown to this ECS; register it, or install the module that "
                   "has it, first",
                   component);
}

// ---- The ECS ----

static sw_result set_up(sw_ecs *ecs)
{
    ecs->scratch.heap = ecs->store.commands.heap = ecs->spare.commands.heap = &ecs->heap;
    SWI_TRY(SWI_RESERVE(&ecs->heap, ecs->types, SWI_FIRST_GAME_COMPONENT));
    SWI_TRY(SWI_RESERVE(&ecs->heap, ecs->store.columns, SWI_FIRST_GAME_COMPONENT));
    SWI_TRY(SWI_RESERVE(&ecs->heap, ecs->spare.columns, SWI_FIRST_GAME_COMPONENT));
    ecs->types.count = SWI_FIRST_GAME_COMPONENT;

    // The checksum takes the fields that ticks depend on by itself.
    const sw_time time = {.step = 1.0f / 60.0f, .scale = 1, .catch_up = 8};
    sw_component_def def = sw_component_def_default("time", sizeof time);
    def.flags = SW_COMPONENT_COSMETIC;
    def.defaults = &time;
    SWI_TRY(swi_define(ecs, SW_TIME, &def));

    def = sw_component_def_default("name", sizeof(char));
    def.flags = SW_COMPONENT_LIST | SWI_COMPONENT_PRIVATE;
    SWI_TRY(swi_define(ecs, SWI_NAME, &def));

    sw_entity singleton;
    SWI_TRY(sw_ecs_spawn(ecs, &singleton));
    return sw_ecs_set(ecs, singleton, SW_TIME, NULL, 0);
}

sw_result sw_ecs_create(const sw_allocator *allocator, sw_ecs **out)
{
    SWI_TRY(swi_check_pointer("out", (const void *)out));
    *out = NULL;
    sw_allocator heap = allocator ? *allocator : swi_default_allocator();
    if (!heap.allocate || !heap.release) {
        return sw_fail(SW_ERR_INVALID, "the allocator lacks a function; give both, or pass NULL");
    }
    sw_ecs *ecs = swi_allocate(&heap, sizeof *ecs);
    if (!ecs) {
        return SW_ERR_MEMORY;
    }
    ecs->heap = heap;
    sw_result result = set_up(ecs);
    if (result != SW_OK) {
        sw_ecs_destroy(ecs);
        return result;
    }
    *out = ecs;
    return SW_OK;
}

sw_result sw_ecs_destroy(sw_ecs *ecs)
{
    if (!ecs) {
        return SW_OK;
    }
    SWI_TRY(swi_check_outside(ecs, "destroy the ECS"));
    if (ecs->extension) {
        ecs->extension->destroy(ecs->extension_context);
    }
    const sw_allocator heap = ecs->heap;
    swi_registry_free(&heap, &ecs->registry);
    swi_store_free(&heap, &ecs->store, ecs->types.items);
    swi_store_free(&heap, &ecs->spare, ecs->types.items);
    for (uint32_t i = 0; i < ecs->types.count; i++) {
        free_type(&heap, &ecs->types.items[i]);
    }
    SWI_FREE(&heap, ecs->types);
    SWI_FREE(&heap, ecs->hooks);
    swi_bits_free(&heap, &ecs->dying);
    swi_writer_free(&ecs->scratch);
    swi_release(&heap, ecs, sizeof *ecs);
    return SW_OK;
}
