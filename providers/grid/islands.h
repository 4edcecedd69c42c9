// Islands are the connected components of the constraint graph. They are not kept from step to
// step, but found when needed, by union-find with path halving (Tarjan and van Leeuwen, "Worst-case
// Analysis of Set Union Algorithms", 1984).
#ifndef GRID_ISLANDS_H
#define GRID_ISLANDS_H

#include "world.h"

static inline uint32_t grid_find_root(uint32_t *parents, uint32_t slot)
{
    while (parents[slot] != slot) {
        parents[slot] = parents[parents[slot]];
        slot = parents[slot];
    }
    return slot;
}

/// The lower root wins. Slot 0 stands for every body that does not move, and connects nothing: two
/// stacks on one floor are two islands.
static inline void grid_unite(uint32_t *parents, uint32_t slot_a, uint32_t slot_b)
{
    if (parents[slot_a] != parents[slot_b] && slot_a && slot_b) {
        uint32_t a = grid_find_root(parents, slot_a);
        uint32_t b = grid_find_root(parents, slot_b);
        parents[a] = parents[b] = grid_min(a, b);
    }
}

/// Lists in `world->direct` the islands that soft constraints cannot hold, with their members, and
/// marks their edges GRID_CONTACT_DIRECT.
sw_result grid_choose_islands(grid_world *world);

#endif
