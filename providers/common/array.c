#include "common/array.h"

#include <stdlib.h>
#include <string.h>

bool swp_array_reserve(swp_array *array, uint32_t capacity, size_t size)
{
    if (capacity <= array->capacity) {
        return true;
    }
    uint64_t grown = (uint64_t)capacity + capacity / 2 + 8;
    if (grown > UINT32_MAX || grown > SIZE_MAX / size) {
        return false;
    }
    void *items = realloc(array->items, (size_t)grown * size);
    if (!items) {
        return false;
    }
    array->items = items;
    array->capacity = (uint32_t)grown;
    return true;
}

void *swp_array_reach(swp_array *array, uint32_t index, size_t size)
{
    if (index >= array->count) {
        if (!swp_array_reserve(array, index + 1, size)) {
            return NULL;
        }
        memset((char *)array->items + size * array->count, 0, size * (index + 1 - array->count));
        array->count = index + 1;
    }
    return (char *)array->items + size * index;
}

void swp_array_free(swp_array *array)
{
    free(array->items);
    *array = (swp_array){0};
}
