// Growable arrays on the host's allocator. Growing is the only thing in grid that can fail.
#ifndef GRID_ARRAY_H
#define GRID_ARRAY_H

#include <swivel/base.h>

#define GRID_ARRAY(type)          \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

typedef GRID_ARRAY(uint32_t) grid_ids;

/// `items` is the address of the array's pointer. The first `keep` elements move to the new block.
bool grid_resize(const sw_allocator *allocator, void *items, uint32_t *capacity, size_t size,
                 size_t room, size_t keep);

/// The same, with room to spare: `wanted` over `thrift`, or more while the array is small.
bool grid_grow(const sw_allocator *allocator, void *items, uint32_t *capacity, size_t size,
               size_t wanted, size_t keep, size_t thrift);
void grid_release(const sw_allocator *allocator, void *items, uint32_t capacity, size_t size);

#define GRID_GROW(allocator, array, wanted, keep, thrift)                                   \
    ((size_t)(wanted) <= (array).capacity ||                                                \
     grid_grow(allocator, (void *)&(array).items, &(array).capacity, sizeof *(array).items, \
               wanted, keep, thrift))

/// Makes room for `wanted` elements, and keeps the first `count`.
#define GRID_RESERVE(allocator, array, wanted) GRID_GROW(allocator, array, wanted, (array).count, 4)

/// Makes room in an array whose contents are about to be replaced.
#define GRID_SCRATCH(allocator, array, wanted) GRID_GROW(allocator, array, wanted, 0, 4)

/// The same, for one that follows the number of bodies, which seldom jumps.
#define GRID_SNUG(allocator, array, wanted) GRID_GROW(allocator, array, wanted, 0, GRID_SNUG_THRIFT)
#define GRID_SNUG_THRIFT 16

#define GRID_FREE(allocator, array) \
    grid_release(allocator, (array).items, (array).capacity, sizeof *(array).items)

#endif
