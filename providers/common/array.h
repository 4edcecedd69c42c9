// A growing array. Like the engines themselves, it lives on the C library's heap.
#ifndef SWP_ARRAY_H
#define SWP_ARRAY_H

#include <swivel/base.h>

SW_BEGIN_DECLS

/// All zero is empty.
typedef struct swp_array {
    void *items;
    uint32_t count, capacity;
} swp_array;

bool swp_array_reserve(swp_array *array, uint32_t capacity, size_t size);

/// Lengthens the array with zeros until it has an item `index`. Returns that item, or NULL.
void *swp_array_reach(swp_array *array, uint32_t index, size_t size);

void swp_array_free(swp_array *array);

/// Returns room for one more item, or NULL.
static inline void *swp_array_push(swp_array *array, size_t size)
{
    if (array->count == array->capacity && !swp_array_reserve(array, array->count + 1, size)) {
        return NULL;
    }
    return (char *)array->items + size * array->count++;
}

#define SWP_AT(type, array, index) ((type *)(array).items + (index))
#define SWP_PUSH(type, array) ((type *)swp_array_push(&(array), sizeof(type)))
#define SWP_REACH(type, array, index) ((type *)swp_array_reach(&(array), index, sizeof(type)))
#define SWP_ROOM(type, array) swp_array_reserve(&(array), (array).count + 1, sizeof(type))

SW_END_DECLS
#endif
