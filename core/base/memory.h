// Allocation through a caller's allocator, and growable arrays.
#ifndef SWI_MEMORY_H
#define SWI_MEMORY_H

#include <swivel/base.h>

#define SWI_NONE UINT32_MAX

/// Returns from the calling function if `call` fails.
#define SWI_TRY(call)              \
    do {                           \
        sw_result tried_ = (call); \
        if (tried_ != SW_OK) {     \
            return tried_;         \
        }                          \
    } while (0)

/// The C library's allocator.
sw_allocator swi_default_allocator(void);

/// Zeroed and aligned to 64 bytes. NULL, with the error message set, on failure.
void *swi_allocate(const sw_allocator *heap, size_t size);
void swi_release(const sw_allocator *heap, void *memory, size_t size);

/// All zero is an empty array. Room that was never written is zero.
#define SWI_ARRAY(type)           \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

/// `items` is the address of the array's pointer.
sw_result swi_grow(const sw_allocator *heap, void *items, uint32_t *capacity, size_t needed,
                   size_t item_size);

/// Makes room for `needed` items in all.
#define SWI_RESERVE(heap, array, needed)  \
    ((size_t)(needed) <= (array).capacity \
         ? SW_OK                          \
         : swi_grow(heap, &(array).items, &(array).capacity, needed, sizeof *(array).items))

#define SWI_RESERVE_MORE(heap, array, more) SWI_RESERVE(heap, array, (size_t)(array).count + (more))

#define SWI_FREE(heap, array)                                                    \
    (swi_release(heap, (array).items, (array).capacity * sizeof *(array).items), \
     (array).items = NULL, (array).count = (array).capacity = 0)

typedef SWI_ARRAY(uint32_t) swi_ids;
typedef SWI_ARRAY(uint8_t) swi_bytes;

/// A set of dense ids, in the order of adding. Adding never allocates.
typedef struct swi_marks {
    swi_ids list;
    swi_bytes marked;
} swi_marks;

sw_result swi_marks_reserve(const sw_allocator *heap, swi_marks *marks, uint32_t id_count);
void swi_marks_clear(swi_marks *marks);
/// Puts the list in order of id; all ids are below `id_count`.
void swi_marks_sort(swi_marks *marks, uint32_t id_count);
void swi_marks_free(const sw_allocator *heap, swi_marks *marks);

static inline void swi_mark(swi_marks *marks, uint32_t id)
{
    if (!marks->marked.items[id]) {
        marks->marked.items[id] = 1;
        marks->list.items[marks->list.count++] = id;
    }
}

/// Sorts in linear time. `spare` has room for `count`.
void swi_sort_keys(uint64_t *keys, uint64_t *spare, uint32_t count);

/// The same by the high 32 bits alone. Keys that tie keep their order.
void swi_sort_by_high_half(uint64_t *keys, uint64_t *spare, uint32_t count);

#endif
