// Walks of a forest: in a box, along a line, and near a point.
#include "forest/forest_walk.h"

enum {
    // Each level leaves at most all its lanes waiting, and no tree grows taller than the limit.
    STACK_SIZE = SWI_FOREST_TREES + SWI_MAX_HEIGHT * SWI_FANOUT
};

// How far four lanes lie from the range `low` to `high` on one axis; negative if they overlap it.
static inline swi_lanes gaps_to(const swi_node *node, uint32_t first, uint32_t axis, float low,
                                float high)
{
    return swi_lanes_max(swi_lanes_load(&node->sides[axis][first]) - high,
                         low - swi_lanes_load(&node->sides[axis + 2][first]));
}

bool swi_forest_trees_in_box(const swi_forest *forest, uint32_t trees, sw_aabb box,
                             swi_id_fn *visit, void *context)
{
    assert(swi_forest_is_committed(forest));
    uint32_t stack[STACK_SIZE];
    uint32_t depth = 0;
    for (uint32_t tree = 0; tree < SWI_FOREST_TREES; tree++) {
        stack[depth] = forest->trees[tree].root;
        depth += (forest->trees[tree].root != 0) & trees >> tree;
    }
    while (depth > 0) {
        const swi_node *node = &forest->nodes.items[stack[--depth]];
        uint32_t lanes = 0;
        for (uint32_t i = 0; i < SWI_FANOUT; i += 4) {
            swi_lanes gaps = swi_lanes_max(gaps_to(node, i, 0, box.min.x, box.max.x),
                                           gaps_to(node, i, 1, box.min.y, box.max.y));
            lanes |= swi_lanes_mask(gaps <= 0) << i;
        }
        for (lanes &= (1U << node->count) - 1; lanes; lanes &= lanes - 1) {
            uint32_t child = node->children[__builtin_ctz(lanes)];
            if (node->height > 0) {
                assert(depth < STACK_SIZE);
                stack[depth++] = child;
            } else if (!visit(context, child)) {
                return false;
            }
        }
    }
    return true;
}

// ---- Nearest first ----

bool swi_forest_along(const swi_forest *forest, sw_aabb box, sw_vec2 direction, const float *reach,
                      swi_box_fn *visit, void *context)
{
    return swi_forest_along_inline(forest, box, direction, reach, visit, context);
}

// The distances from a point to four children. That of an unused lane overflows to infinity.
ALWAYS_INLINE swi_lane_bits point_lanes(const void *probe, const swi_node *node, uint32_t first,
                                        swi_lanes reach)
{
    sw_vec2 point = *(const sw_vec2 *)probe;
    swi_lanes x = swi_lanes_max(gaps_to(node, first, 0, point.x, point.x), swi_lanes_all(0));
    swi_lanes y = swi_lanes_max(gaps_to(node, first, 1, point.y, point.y), swi_lanes_all(0));
    swi_lanes squares = x * x + y * y;
    swi_lanes distances = ROUND_DOWN * (swi_lanes){sqrtf(squares[0]), sqrtf(squares[1]),
                                                   sqrtf(squares[2]), sqrtf(squares[3])};
    return (swi_lane_bits)distances | (reach < distances);
}

ALWAYS_INLINE swi_ranks measure_point(const void *probe, const swi_node *node, swi_lanes reach)
{
    return swi_ranks_of(point_lanes(probe, node, 0, reach), point_lanes(probe, node, 4, reach));
}

bool swi_forest_near(const swi_forest *forest, sw_vec2 point, const float *reach, swi_box_fn *visit,
                     void *context)
{
    return walk_nearest_first(forest, measure_point, swi_ranks_least, &point, point, reach, visit,
                              context);
}
