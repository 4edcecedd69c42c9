// Spreads a static body's shapes over hidden bodies. Box2D walks all of a body's shapes, chains or
// contacts to remove one shape, which on a tile map or a large level would be quadratic.
#ifndef SWP_CARRIERS_H
#define SWP_CARRIERS_H

#include "common/array.h"

SW_BEGIN_DECLS

typedef struct swp_carrier {
    union {
        uint64_t bits;
        void *pointer;
    } body; ///< Zero until the provider creates it.
    uint32_t shapes;
} swp_carrier;

/// Slot 0 is the body itself, and slot n is hidden body n - 1. All zero is empty.
typedef struct swp_carriers {
    swp_array hidden; ///< Of swp_carrier.
    uint32_t own_shapes;
    uint32_t first_free; ///< No slot below this one has room.
} swp_carriers;

/// Counts one more shape in the first slot with room. False if memory ran out.
bool swp_carriers_take(swp_carriers *carriers, uint32_t *slot);
void swp_carriers_give_back(swp_carriers *carriers, uint32_t slot);

static inline swp_carrier *swp_hidden_carrier(const swp_carriers *carriers, uint32_t slot)
{
    return SWP_AT(swp_carrier, carriers->hidden, slot - 1);
}

SW_END_DECLS
#endif
