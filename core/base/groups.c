#include "base/groups.h"

sw_result swi_groups_reserve(const sw_allocator *heap, swi_groups *groups, size_t more)
{
    SWI_TRY(SWI_RESERVE_MORE(heap, groups->all, more));
    return swi_map_reserve(heap, &groups->newest, groups->newest.count + more);
}

void swi_groups_add(swi_groups *groups, uint64_t key, uint64_t value)
{
    SWI_PUSH(groups->all, (swi_group_item){key, value, swi_map_get(&groups->newest, key)});
    swi_map_put(&groups->newest, key, groups->all.count - 1);
}

void swi_groups_clear(swi_groups *groups)
{
    for (uint32_t i = 0; i < groups->all.count; i++) {
        swi_map_remove(&groups->newest, groups->all.items[i].key);
    }
    groups->all.count = 0;
}

static const swi_group_item *item_at(const swi_groups *groups, uint32_t index)
{
    return index == SWI_NONE ? NULL : &groups->all.items[index];
}

const swi_group_item *swi_group_first(const swi_groups *groups, uint64_t key)
{
    return item_at(groups, swi_map_get(&groups->newest, key));
}

const swi_group_item *swi_group_next(const swi_groups *groups, const swi_group_item *item)
{
    return item_at(groups, item->next);
}
