// What is known of each pair of shapes in contact. A b2Contact has no room for it, and a capsule's
// pair is several of them.
#ifndef BOX2D2_TOUCHES_H
#define BOX2D2_TOUCHES_H

#include <swivel/provider.h>

namespace box2d2
{

struct touch {
    uint64_t key;    ///< 0 in an empty slot.
    uint32_t step;   ///< That `impulse` belongs to.
    float impulse;   ///< What the manifolds do not hold of that step.
    uint32_t change; ///< One more than its place among the step's changes, or 0.
    bool reported;   ///< As begun.
};

/// A hash table. Adding and erasing move other entries.
class touch_table
{
  public:
    touch_table() = default;
    touch_table(const touch_table &) = delete;
    touch_table &operator=(const touch_table &) = delete;
    ~touch_table();

    touch *find(sw_provider_pair pair) const;
    /// Null if memory ran out.
    touch *find_or_add(sw_provider_pair pair);
    void erase(touch *entry);

  private:
    uint32_t home(uint64_t key) const;
    touch *probe(uint64_t key) const;
    bool grow();

    touch *slots = nullptr;
    uint32_t capacity = 0; ///< A power of two.
    uint32_t count = 0;
};

} // namespace box2d2

#endif
