// A list of the arrays that a struct owns, so that one list serves both to free them and to hand
// their memory to an empty struct.
#ifndef SWI_OWNED_H
#define SWI_OWNED_H

#include "base/memory.h"

/// A list of these ends with an `item_size` of 0.
typedef struct swi_owned {
    size_t offset, item_size;
    bool is_zeroed; ///< It is empty only if all its room is zero.
} swi_owned;

// clang-format off
/// For a member that is an SWI_ARRAY, an swi_map or an swi_marks.
#define SWI_OWNS(type, member) {offsetof(type, member), sizeof *((type *)0)->member.items, false}
#define SWI_OWNS_ZEROED(type, member) \
    {offsetof(type, member), sizeof *((type *)0)->member.items, true}
#define SWI_OWNS_MAP(type, member) {offsetof(type, member), sizeof(swi_map_slot), true}
#define SWI_OWNS_MARKS(type, member) \
    {offsetof(type, member) + offsetof(swi_marks, list), sizeof(uint32_t), false}, \
    {offsetof(type, member) + offsetof(swi_marks, marked), sizeof(uint8_t), true}
// clang-format on

void swi_owned_free(const sw_allocator *heap, const swi_owned *list, void *owner);

/// Gives `owner` the memory of `old`, with every array empty. `old` must not be used again.
void swi_owned_recycle(const swi_owned *list, void *owner, const void *old);

#endif
