// Keeps the k earliest of n items in a caller's buffer, in O(n log k) and without allocating.
//
// This is a partial heapsort (Williams, "Algorithm 232: Heapsort", 1964). The buffer is a binary
// max-heap, and once it is full an earlier item replaces its top. Taking the latest off, again and
// again, frees the places from the back, so each result can go in the place just given up.
#ifndef SWI_SHORTLIST_H
#define SWI_SHORTLIST_H

#include "base/memory.h"

typedef struct swi_shortlist {
    sw_buffer out;
    size_t item_size; ///< At most the buffer's stride.
    /// A total order. The items may be unaligned.
    bool (*precedes)(const void *a, const void *b);
    uint32_t kept, offered;
} swi_shortlist;

/// An empty one, of uint64_t keys in rising order.
swi_shortlist swi_shortlist_of_keys(sw_buffer out);

void swi_shortlist_offer(swi_shortlist *list, const void *item);

/// Moves the latest item to `*out`, which frees place `kept` of the buffer. False if there is none.
bool swi_shortlist_take(swi_shortlist *list, void *out);

#endif
