// Removing many items from the lists of a Chipmunk space.
//
// Chipmunk searches a list for each item that it removes, so thousands at once take quadratic time.
// A list that is hidden from it looks empty, and a removal then does nothing. Afterwards one pass
// of remove_where() does them all. Chipmunk must not add to a list while it is hidden.
#ifndef CHIPMUNK_LISTS_H
#define CHIPMUNK_LISTS_H

#include "backend.h"

/// Returns the length that show_list() needs.
static inline int hide_list(cpArray *list)
{
    int length = list->num;
    list->num = 0;
    return length;
}

static inline void show_list(cpArray *list, int length)
{
    assert(list->num == 0);
    list->num = length;
}

static inline void remove_where(cpArray *list, bool (*test)(void *item))
{
    int kept = 0;
    for (int i = 0; i < list->num; i++) {
        if (!test(list->arr[i])) {
            list->arr[kept++] = list->arr[i];
        }
    }
    list->num = kept;
}

#endif
