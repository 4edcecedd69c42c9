// What the provider remembers of each pair of shapes in contact. A b2Contact has no room for it,
// and one pair is several b2Contacts if a shape is a capsule.
#ifndef BOX2D2_TOUCHES_H
#define BOX2D2_TOUCHES_H

#include "base/map.h"

#include <swivel/provider.h>

namespace box2d2
{

struct touch {
    uint64_t key = 0;           ///< The swi_pair_key() of its shapes.
    uint32_t step = 0;          ///< The step that `impulse` belongs to.
    float impulse = 0;          ///< That step's normal impulse, less what the manifolds hold.
    uint32_t change = SWI_NONE; ///< Its index in the backend's `changes`, or SWI_NONE.
    bool reported = false;      ///< The core has been told that it began.
};

/// Entries by their `key`. Adding and erasing move other entries, so neither leaves a pointer to
/// one valid.
template <typename Entry> struct pair_table {
    SWI_ARRAY(Entry) entries;
    swi_map indices; ///< From an entry's key to its index.

    Entry *find(sw_provider_pair pair) const
    {
        uint32_t index = swi_map_get(&indices, swi_pair_key(pair.shape_a, pair.shape_b));
        return index == SWI_NONE ? nullptr : &entries.items[index];
    }

    /// Null if memory ran out.
    Entry *find_or_add(const sw_allocator *heap, sw_provider_pair pair)
    {
        if (Entry *known = find(pair)) {
            return known;
        }
        uint64_t key = swi_pair_key(pair.shape_a, pair.shape_b);
        uint32_t index = entries.count;
        if (swi_map_reserve(heap, &indices, index + size_t{1}) != SW_OK ||
            SWI_APPEND(heap, entries, Entry{key}) != SW_OK) {
            return nullptr;
        }
        swi_map_put(&indices, key, index);
        return &entries.items[index];
    }

    /// The last entry takes its place.
    void erase(Entry *entry)
    {
        assert(entry >= entries.items && entry < entries.items + entries.count);
        swi_map_remove(&indices, entry->key);
        const Entry *last = &entries.items[--entries.count];
        if (entry != last) {
            *entry = *last;
            swi_map_put(&indices, entry->key, static_cast<uint32_t>(entry - entries.items));
        }
        assert(indices.count == entries.count);
    }

    void release(const sw_allocator *heap)
    {
        SWI_FREE(heap, entries);
        swi_map_free(heap, &indices);
    }
};

} // namespace box2d2

#endif
