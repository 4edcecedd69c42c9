// The stored state of an ECS: entities, and the values of their components.
//
// A value lives at its entity's slot, in pages of 64 that are allocated when first used. So finding
// one takes no search, it never moves, and the order of iteration needs no saving.
#ifndef SWI_STORE_H
#define SWI_STORE_H

#include "base/stream.h"
#include "ecs/bits.h"

#include <swivel/ecs.h>

enum {
    SWI_MAX_ENTITIES = 1 << 24,
    SWI_MAX_WATCHES = 64,
    SWI_PAGE = 64,

    SWI_NAME = 2,                  ///< A list of char, with its terminator.
    SWI_FIRST_GAME_COMPONENT = 64, ///< Those below are for Swivel's own modules.
    SWI_COMPONENT_PRIVATE = 1 << 8 ///< The public calls refuse it.
};

#define SWI_LAST_ENTITY_GENERATION 0x7FFFFFFFU

/// What was registered. An unused number has no name.
typedef struct swi_type {
    char *name;
    void *defaults;
    uint64_t watches; ///< A bit for each that it marks.
    uint32_t flags;
    uint32_t size;
    uint32_t stride; ///< In a page: the value's size, or an swi_list's.
    uint32_t array_item_size, array_offset, array_count_offset;
} swi_type;

/// It keeps its memory when removed, for the slot's next entity.
typedef struct swi_list {
    swi_bytes values; ///< Its `count` is of values, and its `capacity` of bytes.
    swi_bytes arrays; ///< What the values point to.
} swi_list;

typedef struct swi_column {
    swi_bits present;
    SWI_ARRAY(uint8_t *) pages;
} swi_column;

typedef struct swi_store {
    swi_ids generations; ///< For each slot. Slot 0 is SW_SINGLETON.
    swi_bits alive, enabled;
    swi_bits vacant; ///< Neither alive nor retired.
    SWI_ARRAY(swi_column) columns;
    swi_bits marks[SWI_MAX_WATCHES];
    swi_writer commands;
    size_t next_command;
} swi_store;

static inline sw_entity swi_store_entity(const swi_store *store, uint32_t slot)
{
    return (sw_entity){UINT64_C(1) << 63 | (uint64_t)store->generations.items[slot] << 32 | slot};
}

/// The entity's slot, or SWI_NONE.
static inline uint32_t swi_store_slot(const swi_store *store, sw_entity entity)
{
    uint32_t slot = (uint32_t)entity.bits;
    bool exists =
        swi_bits_has(&store->alive, slot) && swi_store_entity(store, slot).bits == entity.bits;
    return exists ? slot : SWI_NONE;
}

/// Where a slot's value or list is kept. Its page is reserved.
static inline void *swi_column_at(const swi_column *column, uint32_t slot, size_t stride)
{
    return column->pages.items[slot / SWI_PAGE] + slot % SWI_PAGE * stride;
}

/// The same, or NULL if the slot lacks the component.
static inline void *swi_column_find(const swi_column *column, uint32_t slot, size_t stride)
{
    return swi_bits_has(&column->present, slot) ? swi_column_at(column, slot, stride) : NULL;
}

/// Makes room for that many slots, and their marks.
sw_result swi_store_reserve(const sw_allocator *heap, swi_store *store, uint32_t slots,
                            uint32_t watch_count);
sw_result swi_column_reserve(const sw_allocator *heap, swi_column *column, const swi_type *type,
                             uint32_t slot);
void swi_column_free(const sw_allocator *heap, swi_column *column, const swi_type *type);
void swi_store_free(const sw_allocator *heap, swi_store *store, const swi_type *types);

// Values travel packed, whether to a list, a command or a snapshot: their count, the values with
// no pointers, and then their arrays. That is also what lets a list be set from itself.

/// Refuses arrays that are missing or too large.
sw_result swi_check_arrays(const swi_type *type, sw_span values);
void swi_pack(swi_writer *writer, const swi_type *type, sw_span values);

typedef struct swi_packed {
    const uint8_t *values, *arrays;
    uint32_t count;
    size_t array_room; ///< The bytes that a list needs for the arrays.
} swi_packed;

/// Points into the reader's input. Empty if the reader fails.
swi_packed swi_get_packed(swi_reader *reader, const swi_type *type);

/// Replaces the list's values, or adds to them. On failure they are unchanged.
sw_result swi_unpack(const sw_allocator *heap, swi_list *list, const swi_type *type,
                     const swi_packed *packed, bool append);

#endif
