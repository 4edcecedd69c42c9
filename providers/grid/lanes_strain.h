// Measures the strain of soft contacts; see strain.h.
#ifndef GRID_LANES_STRAIN_H
#define GRID_LANES_STRAIN_H

#include "lanes.h"
#include "strain.h"

// How far a point has sunk under its load. An overlap that carries no load does not count, since
// soft contacts part those well. A point that is not used has no mass, and gives 0.
LANE_FN simd_float sinking_of(const grid_normal_row *row, uint32_t lane, float compliance)
{
    simd_float mass = load(row->mass + lane);
    simd_float by_load =
        load(row->impulse + lane) * compliance / simd_select(mass > 0.0f, mass, splat(INFINITY));
    return simd_min(-load(row->separation + lane), by_load);
}

// As grid_max_sinking(), but infinite for a contact with one point.
LANE_FN simd_float give_of(const grid_batch_extras *extras, uint32_t lane)
{
    simd_float arms = splat(0);
    for (int point = 0; point < 2; point++) {
        arms += simd_abs(load(extras->arms[point].a + lane));
        arms += simd_abs(load(extras->arms[point].b + lane));
    }
    return simd_select((load(extras->second.mass + lane) > 0.0f) & (arms > 0.0f),
                       simd_min(arms * GRID_FLAT_GIVE_PER_ARM, splat(GRID_FLAT_GIVE)),
                       splat(INFINITY));
}

LANE_FN simd_mask are_calm(const grid_twist *velocity, const grid_batch *batch, uint32_t lane)
{
    simd_quad a = gather(velocity, batch->slots_a + lane);
    simd_quad b = gather(velocity, batch->slots_b + lane);
    simd_float spin = simd_abs(a.z - b.z);
    simd_float speed = simd_abs(a.x - b.x) + simd_abs(a.y - b.y);
    return (spin < GRID_CALM_SPIN) & (speed < GRID_CALM_SPEED);
}

// Updates the strain in each lane's flags, as grid_next_strain() does.
LANE_FN void measure_strain(const grid_world *world, const grid_batch *batch,
                            grid_batch_extras *extras, uint32_t lane, float compliance)
{
    simd_float multiples = splat(0);
    if (batch->kind == GRID_BATCH_TWO_POINTS) {
        simd_float sinking = simd_max(sinking_of(&batch->first, lane, compliance),
                                      sinking_of(&extras->second, lane, compliance));
        simd_float give = give_of(extras, lane);
        if (simd_bitmask(sinking >= give)) {
            simd_mask calm = are_calm(world->graph.slots.velocity, batch, lane);
            multiples = zero_unless(calm & (sinking >= give), sinking / give);
        }
    }
    simd_uint flags = load_uint(extras->flags + lane);
    simd_float old = TO_FLOATS((simd_mask)((flags & GRID_CONTACT_STRAIN) >> GRID_STRAIN_SHIFT));
    simd_float strain = simd_min(multiples, simd_min(old + 1.0f, splat(GRID_MAX_STRAIN)));
    store_uint(extras->flags + lane, (flags & ~(uint32_t)GRID_CONTACT_STRAIN) |
                                         (simd_uint)TO_INTEGERS(strain) << GRID_STRAIN_SHIFT);
}

#endif
