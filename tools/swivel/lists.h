// The command's containers. All zero is empty, and running out of memory ends the command.
#ifndef TOOL_LISTS_H
#define TOOL_LISTS_H

#include "command.h"

#include <swivel/event.h>

#define LIST(type)              \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/// `items` is the address of the list's pointer.
void reserve_items(void *items, size_t *capacity, size_t needed, size_t item_size);

#define RESERVE(list, needed) \
    reserve_items(&(list).items, &(list).capacity, needed, sizeof *(list).items)

/// The value may be a compound literal, commas and all.
#define APPEND(list, ...)                           \
    do {                                            \
        RESERVE(list, (list).count + 1);            \
        (list).items[(list).count] = (__VA_ARGS__); \
        (list).count++;                             \
    } while (0)

typedef LIST(uint8_t) byte_list;

void append_bytes(byte_list *list, const void *bytes, size_t size);

typedef LIST(sw_body_id) body_list;
typedef LIST(sw_shape_id) shape_list;
typedef LIST(sw_joint_id) joint_list;

/// Each replaces the list's items.
void list_bodies(const sw_world *world, body_list *out);
void list_shapes(const sw_world *world, sw_body_id body, shape_list *out);
void list_joints(const sw_world *world, joint_list *out);

/// Numbers ids 0, 1, 2 and so on, in the order in which they are added. No id is zero.
typedef struct id_table {
    struct id_slot *slots;
    size_t count, capacity;
} id_table;

#define NO_NUMBER SIZE_MAX

size_t id_table_find(const id_table *table, uint64_t id);

/// The id's number, which is the table's former count if it is new.
size_t id_table_add(id_table *table, uint64_t id);
void id_table_free(id_table *table);

/// Mixes `value` into a running hash.
uint64_t mix_hash(uint64_t hash, uint64_t value);

/// Never zero, so that it can be an id.
uint64_t hash_bytes(const void *bytes, size_t size);

#endif
