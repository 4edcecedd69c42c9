#include "common/carriers.h"

enum {
    SHAPES_PER_CARRIER = 64
};

static uint32_t *shapes_in(swp_carriers *carriers, uint32_t slot)
{
    return slot == 0 ? &carriers->own_shapes : &swp_hidden_carrier(carriers, slot)->shapes;
}

bool swp_carriers_take(swp_carriers *carriers, uint32_t *slot)
{
    uint32_t found = carriers->first_free;
    while (*shapes_in(carriers, found) == SHAPES_PER_CARRIER) {
        if (!SWP_REACH(swp_carrier, carriers->hidden, found)) {
            return false;
        }
        found++;
    }
    ++*shapes_in(carriers, found);
    *slot = carriers->first_free = found;
    return true;
}

void swp_carriers_give_back(swp_carriers *carriers, uint32_t slot)
{
    --*shapes_in(carriers, slot);
    if (slot < carriers->first_free) {
        carriers->first_free = slot;
    }
}
