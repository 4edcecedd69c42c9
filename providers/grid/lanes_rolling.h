// The kernel that resists rolling in soft contacts; see rolling.h.
#ifndef GRID_LANES_ROLLING_H
#define GRID_LANES_ROLLING_H

#include "lanes.h"

LANE_FN void resist_in_slice(grid_twist *velocity, const grid_batch *batch,
                             const grid_batch_extras *extras, grid_batch_rolling *rolling,
                             uint32_t lane, bool is_warm_start)
{
    simd_quad a = gather(velocity, batch->slots_a + lane);
    simd_quad b = gather(velocity, batch->slots_b + lane);
    simd_float inverse_a = load(extras->inverse_inertia_a + lane);
    simd_float inverse_b = load(extras->inverse_inertia_b + lane);
    simd_float change = load(rolling->impulse + lane);
    if (!is_warm_start) {
        simd_float normal_impulse = load(batch->first.impulse + lane);
        if (batch->kind == GRID_BATCH_TWO_POINTS) {
            normal_impulse += load(extras->second.impulse + lane);
        }
        simd_float inverse = simd_max(inverse_a + inverse_b, splat(GRID_MIN_INVERSE_MASS));
        simd_float old = change;
        simd_float impulse =
            simd_clamp(old - (b.z - a.z) / inverse, load(rolling->arm + lane) * normal_impulse);
        store(rolling->impulse + lane, impulse);
        change = impulse - old;
    }
    a.z -= change * inverse_a;
    b.z += change * inverse_b;
    scatter(velocity, (batch->has_immovable ? extras->write_a : batch->slots_a) + lane, a);
    scatter(velocity, (batch->has_immovable ? extras->write_b : batch->slots_b) + lane, b);
}

static void resist_rolling(const grid_world *world, uint32_t pass, uint32_t begin, uint32_t end)
{
    const grid_graph *graph = &world->graph;
    for (uint32_t i = begin; i < end; i++) {
        for (uint32_t lane = 0; graph->rolling.items[i].is_used && lane < GRID_LANES;
             lane += WIDTH) {
            resist_in_slice(graph->slots.velocity, &graph->batches.items[i],
                            &graph->extras.items[i], &graph->rolling.items[i], lane,
                            pass == GRID_PASS_WARM_START);
        }
    }
}

#endif
