#include "query/shortlist.h"

#include <string.h>

static bool key_precedes(const void *a, const void *b)
{
    uint64_t first, second;
    memcpy(&first, a, sizeof first);
    memcpy(&second, b, sizeof second);
    return first < second;
}

swi_shortlist swi_shortlist_of_keys(sw_buffer out)
{
    return (swi_shortlist){out, sizeof(uint64_t), key_precedes, 0, 0};
}

static void *item_at(const swi_shortlist *list, uint32_t index)
{
    assert(index < list->out.capacity && list->item_size <= list->out.stride);
    return (char *)list->out.items + (size_t)index * list->out.stride;
}

// Puts `item` in place of the top, and moves it down to where it belongs.
static void replace_top(const swi_shortlist *list, const void *item)
{
    uint32_t at = 0;
    while (at < list->kept / 2) {
        uint32_t child = 2 * at + 1;
        child += child + 1 < list->kept &&
                 list->precedes(item_at(list, child), item_at(list, child + 1));
        if (!list->precedes(item, item_at(list, child))) {
            break;
        }
        memcpy(item_at(list, at), item_at(list, child), list->item_size);
        at = child;
    }
    // The only item replaces itself.
    memmove(item_at(list, at), item, list->item_size);
}

void swi_shortlist_offer(swi_shortlist *list, const void *item)
{
    list->offered += list->offered < UINT32_MAX;
    if (list->kept < list->out.capacity) {
        uint32_t at = list->kept++;
        for (; at > 0 && list->precedes(item_at(list, (at - 1) / 2), item); at = (at - 1) / 2) {
            memcpy(item_at(list, at), item_at(list, (at - 1) / 2), list->item_size);
        }
        memcpy(item_at(list, at), item, list->item_size);
    } else if (list->kept > 0 && list->precedes(item, item_at(list, 0))) {
        replace_top(list, item);
    }
}

bool swi_shortlist_take(swi_shortlist *list, void *out)
{
    if (list->kept == 0) {
        return false;
    }
    memcpy(out, item_at(list, 0), list->item_size);
    replace_top(list, item_at(list, --list->kept));
    return true;
}
