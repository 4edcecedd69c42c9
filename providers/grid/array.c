#include "array.h"

#include <string.h>

enum {
    CACHE_LINE = 64,
    SMALL_BYTES = 64 * 1024,
    MAX_ELEMENTS = 1 << 30,
};

bool grid_grow(const sw_allocator *allocator, void *items, uint32_t *capacity, size_t size,
               size_t wanted, size_t keep, size_t thrift)
{
    // Small arrays double, so that they soon stop growing; large ones spare memory.
    size_t spare = wanted < SMALL_BYTES / size ? wanted + 16 : wanted / thrift;
    return wanted <= MAX_ELEMENTS &&
           grid_resize(allocator, items, capacity, size, wanted + spare, keep);
}

bool grid_resize(const sw_allocator *allocator, void *items, uint32_t *capacity, size_t size,
                 size_t room, size_t keep)
{
    if (room > SIZE_MAX / size) {
        return false;
    }
    void *grown = allocator->allocate(allocator->context, room * size, CACHE_LINE);
    if (!grown) {
        return false;
    }
    void *old;
    memcpy((void *)&old, items, sizeof old);
    if (keep) {
        memcpy(grown, old, keep * size);
    }
    grid_release(allocator, old, *capacity, size);
    memcpy(items, (const void *)&grown, sizeof grown);
    *capacity = (uint32_t)room;
    return true;
}

void grid_release(const sw_allocator *allocator, void *items, uint32_t capacity, size_t size)
{
    if (items) {
        allocator->release(allocator->context, items, capacity * size);
    }
}
