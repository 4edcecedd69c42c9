// A multimap: values in groups, each under a 64-bit key. Values are only added, or cleared all at
// once, which suits an index that is built when it is first needed and soon thrown away.
#ifndef SWI_GROUPS_H
#define SWI_GROUPS_H

#include "base/map.h"

typedef struct swi_group_item {
    uint64_t key, value;
    uint32_t next; ///< The one that was added to its group before it, or SWI_NONE.
} swi_group_item;

/// All zero is empty.
typedef struct swi_groups {
    swi_map newest; ///< Of each group: an index into `all`.
    SWI_ARRAY(swi_group_item) all;
} swi_groups;

/// After this, adding that many values cannot fail.
sw_result swi_groups_reserve(const sw_allocator *heap, swi_groups *groups, size_t more);
void swi_groups_add(swi_groups *groups, uint64_t key, uint64_t value);

/// Its cost follows the number of values, and not the room.
void swi_groups_clear(swi_groups *groups);

/// A group's values come newest first. Both give NULL when there is no more.
const swi_group_item *swi_group_first(const swi_groups *groups, uint64_t key);
const swi_group_item *swi_group_next(const swi_groups *groups, const swi_group_item *item);

#endif
