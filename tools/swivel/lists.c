#include "lists.h"

#include <swivel/body.h>
#include <swivel/joint.h>
#include <swivel/shape.h>

#include <stdlib.h>
#include <string.h>

struct id_slot {
    uint64_t id;
    size_t number;
};

void reserve_items(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity && *capacity > 0) {
        return;
    }
    *capacity = needed > *capacity * 2 ? needed + 1 : *capacity * 2 + 1;
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = reallocate(memory, *capacity, item_size);
    memcpy(items, &memory, sizeof memory);
}

void append_bytes(byte_list *list, const void *bytes, size_t size)
{
    RESERVE(*list, list->count + size);
    if (size > 0) {
        memcpy(list->items + list->count, bytes, size);
    }
    list->count += size;
}

/// Calls a function that fills a buffer and gives the full count, until the list is large enough.
#define FILL(list, function, ...)                                                    \
    do {                                                                             \
        uint32_t count = 0;                                                          \
        do {                                                                         \
            RESERVE(list, count);                                                    \
            function(__VA_ARGS__, SW_BUFFER((list).items, (list).capacity), &count); \
        } while (count > (list).capacity);                                           \
        (list).count = count;                                                        \
    } while (0)

void list_bodies(const sw_world *world, body_list *out)
{
    FILL(*out, sw_world_list_bodies, world);
}

void list_shapes(const sw_world *world, sw_body_id body, shape_list *out)
{
    FILL(*out, sw_body_list_shapes, world, body);
}

void list_joints(const sw_world *world, joint_list *out)
{
    FILL(*out, sw_world_list_joints, world);
}

uint64_t mix_hash(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return hash ^ hash >> 32;
}

uint64_t hash_bytes(const void *bytes, size_t size)
{
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = mix_hash(hash, word);
    }
    return hash | 1;
}

static struct id_slot *slot_for(const id_table *table, uint64_t id)
{
    size_t at = (size_t)mix_hash(0, id) & (table->capacity - 1);
    while (table->slots[at].id != 0 && table->slots[at].id != id) {
        at = (at + 1) & (table->capacity - 1);
    }
    return &table->slots[at];
}

size_t id_table_find(const id_table *table, uint64_t id)
{
    const struct id_slot *slot = table->capacity > 0 ? slot_for(table, id) : NULL;
    return slot && slot->id != 0 ? slot->number : NO_NUMBER;
}

static void grow(id_table *table)
{
    id_table larger = {.count = table->count,
                       .capacity = table->capacity ? table->capacity * 2 : 64};
    larger.slots = allocate(larger.capacity, sizeof *larger.slots);
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->slots[i].id != 0) {
            *slot_for(&larger, table->slots[i].id) = table->slots[i];
        }
    }
    free(table->slots);
    *table = larger;
}

size_t id_table_add(id_table *table, uint64_t id)
{
    if (table->count * 2 >= table->capacity) {
        grow(table);
    }
    struct id_slot *slot = slot_for(table, id);
    if (slot->id == 0) {
        *slot = (struct id_slot){id, table->count++};
    }
    return slot->number;
}

void id_table_free(id_table *table)
{
    free(table->slots);
    *table = (id_table){0};
}
