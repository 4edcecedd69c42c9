#include "touches.h"

#include <cstdlib>

namespace box2d2
{

// The two ids differ, so this is never 0.
static uint64_t key_of(sw_provider_pair pair)
{
    uint64_t a = pair.shape_a;
    uint64_t b = pair.shape_b;
    return a < b ? a << 32 | b : b << 32 | a;
}

touch_table::~touch_table()
{
    std::free(slots);
}

uint32_t touch_table::home(uint64_t key) const
{
    return static_cast<uint32_t>((key * UINT64_C(0x9E3779B97F4A7C15) >> 32) * capacity >> 32);
}

touch *touch_table::probe(uint64_t key) const
{
    uint32_t at = home(key);
    while (slots[at].key != key && slots[at].key != 0) {
        at = (at + 1) & (capacity - 1);
    }
    return &slots[at];
}

touch *touch_table::find(sw_provider_pair pair) const
{
    touch *entry = count > 0 ? probe(key_of(pair)) : nullptr;
    return entry && entry->key != 0 ? entry : nullptr;
}

bool touch_table::grow()
{
    uint32_t doubled = capacity > 0 ? 2 * capacity : 64;
    void *memory = doubled > capacity ? std::calloc(doubled, sizeof(touch)) : nullptr;
    if (!memory) {
        return false;
    }
    touch *old = slots;
    uint32_t old_capacity = capacity;
    slots = static_cast<touch *>(memory);
    capacity = doubled;
    for (uint32_t i = 0; i < old_capacity; i++) {
        if (old[i].key != 0) {
            *probe(old[i].key) = old[i];
        }
    }
    std::free(old);
    return true;
}

touch *touch_table::find_or_add(sw_provider_pair pair)
{
    if (count >= capacity / 2 && !grow()) {
        return nullptr;
    }
    touch *entry = probe(key_of(pair));
    if (entry->key == 0) {
        entry->key = key_of(pair);
        count++;
    }
    return entry;
}

// Later entries of the run move back into the hole, unless that would put them before their home.
void touch_table::erase(touch *entry)
{
    uint32_t mask = capacity - 1;
    auto hole = static_cast<uint32_t>(entry - slots);
    for (uint32_t at = (hole + 1) & mask; slots[at].key != 0; at = (at + 1) & mask) {
        if (((at - home(slots[at].key)) & mask) >= ((at - hole) & mask)) {
            slots[hole] = slots[at];
            hole = at;
        }
    }
    slots[hole] = touch{};
    count--;
}

} // namespace box2d2
