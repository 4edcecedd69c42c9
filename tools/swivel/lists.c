#include "lists.h"

#include <swivel/body.h>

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

void list_bodies(const sw_world *world, body_list *out)
{
    uint32_t count = 0;
    do {
        RESERVE(*out, count);
        sw_world_list_bodies(world, SW_BUFFER(out->items, out->capacity), &count);
    } while (count > out->capacity);
    out->count = count;
}

uint64_t mix_hash(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return hash ^ hash >> 32;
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
