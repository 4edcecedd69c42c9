// Walks of a forest: in a box, along a line, and near a point.
#include "forest/forest_walk.h"

enum {
    // Each level leaves at most all its lanes waiting, and no tree grows taller than the limit.
    STACK_SIZE = SWI_FOREST_TREES + SWI_MAX_HEIGHT * SWI_FANOUT
};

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
        uint32_t lanes = lanes_meeting(node, box) & ((1U << node->count) - 1);
        if (node->height > 0) {
            for (; lanes; lanes &= lanes - 1) {
                assert(depth < STACK_SIZE);
                stack[depth++] = node->children[__builtin_ctz(lanes)];
            }
        }
        for (; lanes; lanes &= lanes - 1) {
            if (!visit(context, node->children[__builtin_ctz(lanes)])) {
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

// How far four lanes lie from `at` on one axis; zero if they hold it.
static inline swi_lanes gaps_to(const swi_node *node, uint32_t first, uint32_t axis, float at)
{
    return swi_lanes_max(swi_lanes_max(swi_lanes_load(&node->sides[axis][first]) - at,
                                       at - swi_lanes_load(&node->sides[axis + 2][first])),
                         swi_lanes_all(0));
}

// The distances from a point to four children. That of an unused lane overflows to infinity.
ALWAYS_INLINE swi_lane_bits point_lanes(const void *probe, const swi_node *node, uint32_t first,
                                        swi_lanes reach)
{
    sw_vec2 point = *(const sw_vec2 *)probe;
    swi_lanes x = gaps_to(node, first, 0, point.x);
    swi_lanes y = gaps_to(node, first, 1, point.y);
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
