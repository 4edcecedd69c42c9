#include "assets/tiled/builder.h"

struct swi_table_slot {
    uint64_t key;
    void *value; // NULL in an empty slot.
};

static struct swi_table_slot *slot_for(const swi_table *table, uint64_t key)
{
    size_t at = (size_t)((key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    for (;; at++) {
        struct swi_table_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->value || slot->key == key) {
            return slot;
        }
    }
}

void *swi_table_get(const swi_table *table, uint64_t key)
{
    return table->count ? slot_for(table, key)->value : NULL;
}

sw_result swi_table_put(swi_arena *arena, swi_table *table, uint64_t key, void *value)
{
    if (2 * table->count >= table->capacity) {
        swi_table larger = {NULL, table->count, table->capacity ? 2 * table->capacity : 16};
        larger.slots = swi_arena_allocate(arena, larger.capacity, sizeof *larger.slots);
        if (!larger.slots) {
            return SW_ERR_MEMORY;
        }
        for (size_t i = 0; i < table->capacity; i++) {
            if (table->slots[i].value) {
                *slot_for(&larger, table->slots[i].key) = table->slots[i];
            }
        }
        *table = larger;
    }
    *slot_for(table, key) = (struct swi_table_slot){key, value};
    table->count++;
    return SW_OK;
}
