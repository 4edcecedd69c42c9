// Searching a forest. A node's lanes are tested together, and the rest is arranged for as few
// branches as possible, since mispredicting them is most of the cost.
#include "query/lanes.h"
#include "query/node.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum {
    // Each level leaves at most all its lanes waiting, and no tree grows taller than the limit.
    STACK_SIZE = SWI_FOREST_TREES + SWI_MAX_HEIGHT * SWI_FANOUT
};

static inline uint32_t first_lane(uint32_t lanes)
{
    return (uint32_t)__builtin_ctz(lanes);
}

// How far four lanes lie from the range `low` to `high` on one axis; negative if they overlap it.
static inline swi_lanes gaps_to(const swi_node *node, uint32_t first, uint32_t axis, float low,
                                float high)
{
    return swi_lanes_max(swi_lanes_load(&node->sides[axis][first]) - high,
                         low - swi_lanes_load(&node->sides[axis + 2][first]));
}

static inline uint32_t used_lanes(const swi_node *node)
{
    return (1U << node->count) - 1;
}

bool swi_forest_in_box(const swi_forest *forest, sw_aabb box, swi_id_fn *visit, void *context)
{
    uint32_t stack[STACK_SIZE];
    uint32_t depth = 0;
    for (uint32_t tree = 0; tree < SWI_FOREST_TREES; tree++) {
        stack[depth] = forest->trees[tree].root;
        depth += forest->trees[tree].root != 0;
    }
    while (depth > 0) {
        const swi_node *node = &forest->nodes.items[stack[--depth]];
        uint32_t lanes = 0;
        for (uint32_t i = 0; i < SWI_FANOUT; i += 4) {
            swi_lanes gaps = swi_lanes_max(gaps_to(node, i, 0, box.min.x, box.max.x),
                                           gaps_to(node, i, 1, box.min.y, box.max.y));
            lanes |= swi_lanes_mask(gaps <= 0) << i;
        }
        for (lanes &= used_lanes(node); lanes; lanes &= lanes - 1) {
            uint32_t child = node->children[first_lane(lanes)];
            if (node->height > 0) {
                stack[depth++] = child;
            } else if (!visit(context, child)) {
                return false;
            }
        }
    }
    return true;
}

// ---- Nearest first ----

// The bits of four lanes' distances, which are never too far and never below 0. A lane that is
// missed or out of reach has all its bits set.
typedef swi_lane_bits measure_fn(const void *probe, const swi_node *node, uint32_t first,
                                 swi_lanes reach);

// A node's children that are still to be visited. A rank is the top bits of a distance, above the
// number of its lane, so finding the least also finds whose it is.
typedef struct frame {
    swi_ranks ranks;
    const swi_node *node;
} frame;

#define RANK_BITS (INT16_MAX - (SWI_FANOUT - 1))

ALWAYS_INLINE frame open_node(const swi_node *node, measure_fn *measure, const void *probe,
                              swi_lanes reach)
{
    swi_ranks ranks = swi_ranks_of(measure(probe, node, 0, reach), measure(probe, node, 4, reach));
    return (frame){(ranks & RANK_BITS) | (swi_ranks){0, 1, 2, 3, 4, 5, 6, 7}, node};
}

// The least rank that is out of reach.
static inline swi_ranks rank_limit(swi_lanes reach)
{
    return (swi_ranks_of((swi_lane_bits)reach, (swi_lane_bits)reach) & RANK_BITS) + SWI_FANOUT;
}

// Stacks the roots, with the one that has the nearest child on top, and returns the stack's end.
ALWAYS_INLINE frame *open_roots(const swi_forest *forest, measure_fn *measure, const void *probe,
                                swi_lanes reach, frame *stack)
{
    frame *top = stack;
    for (uint32_t tree = 0; tree < SWI_FOREST_TREES; tree++) {
        uint32_t root = forest->trees[tree].root;
        if (!root) {
            continue;
        }
        *top++ = open_node(&forest->nodes.items[root], measure, probe, reach);
        if (top - stack > 1 && swi_ranks_least(top[-1].ranks)[0] >
                                   (swi_ranks_least(top[-2].ranks)[0] | (SWI_FANOUT - 1))) {
            frame nearer = top[-2];
            top[-2] = top[-1];
            top[-1] = nearer;
        }
    }
    return top;
}

ALWAYS_INLINE bool walk_nearest_first(const swi_forest *forest, measure_fn *measure,
                                      const void *probe, const float *reach, swi_box_fn *visit,
                                      void *context)
{
    const swi_node *nodes = forest->nodes.items;
    swi_lanes reaches = swi_lanes_all(*reach);
    swi_ranks limit = rank_limit(reaches);
    frame stack[SWI_FOREST_TREES + SWI_MAX_HEIGHT];
    frame *top = open_roots(forest, measure, probe, reaches, stack);
    while (top > stack) {
        frame at = *--top;
        while (swi_ranks_any(at.ranks < limit)) {
            swi_ranks least = swi_ranks_least(at.ranks);
            uint32_t lane = (uint32_t)((swi_lane_bits)least)[0] % SWI_FANOUT;
            uint32_t child = at.node->children[lane];
            at.ranks |= (at.ranks == least) & RANK_BITS;
            if (at.node->height > 0) {
                *top = at;
                top += swi_ranks_any(at.ranks < limit);
                at = open_node(&nodes[child], measure, probe, reaches);
                continue;
            }
            sw_aabb box = swi_lane_box(at.node, lane);
            if (!visit(context, child, &box)) {
                return false;
            }
            reaches = swi_lanes_all(*reach);
            limit = rank_limit(reaches);
        }
    }
    return true;
}

// Distances are made short by more than their rounding, so that nothing in reach is passed over.
#define SHORT 0.999999f

typedef struct sweep_axis {
    uint32_t near_side, far_side;
    swi_lanes leading, trailing; ///< The sides of the moving box.
    swi_lanes near_rate, far_rate;
} sweep_axis;

static inline sweep_axis axis_of(uint32_t axis, float low, float high, float direction)
{
    uint32_t backward = signbit(direction) != 0;
    float ends[2] = {high, low};
    float rate = copysignf(1 / swg_max(fabsf(direction), 1e-30f), direction);
    return (sweep_axis){axis + 2 * backward,           axis + 2 - 2 * backward,
                        swi_lanes_all(ends[backward]), swi_lanes_all(ends[!backward]),
                        swi_lanes_all(rate * SHORT),   swi_lanes_all(rate)};
}

static inline swi_lanes entering(const sweep_axis *axis, const swi_node *node, uint32_t first)
{
    return (swi_lanes_load(&node->sides[axis->near_side][first]) - axis->leading) * axis->near_rate;
}

static inline swi_lanes leaving(const sweep_axis *axis, const swi_node *node, uint32_t first)
{
    return (swi_lanes_load(&node->sides[axis->far_side][first]) - axis->trailing) * axis->far_rate;
}

ALWAYS_INLINE swi_lane_bits measure_sweep(const void *probe, const swi_node *node, uint32_t first,
                                          swi_lanes reach)
{
    const sweep_axis *x = probe;
    const sweep_axis *y = x + 1;
    swi_lanes enter = swi_lanes_max(entering(x, node, first), entering(y, node, first));
    swi_lanes leave = swi_lanes_min(leaving(x, node, first), leaving(y, node, first));
    enter = swi_lanes_max(enter, swi_lanes_all(0));
    return (swi_lane_bits)enter | (swi_lanes_min(leave, reach) < enter);
}

bool swi_forest_along(const swi_forest *forest, sw_aabb box, sw_vec2 direction, const float *reach,
                      swi_box_fn *visit, void *context)
{
    sweep_axis axes[2] = {axis_of(0, box.min.x, box.max.x, direction.x),
                          axis_of(1, box.min.y, box.max.y, direction.y)};
    return walk_nearest_first(forest, measure_sweep, axes, reach, visit, context);
}

// An unused lane is so far off that its square is infinite.
ALWAYS_INLINE swi_lane_bits measure_point(const void *probe, const swi_node *node, uint32_t first,
                                          swi_lanes reach)
{
    sw_vec2 point = *(const sw_vec2 *)probe;
    swi_lanes x = swi_lanes_max(gaps_to(node, first, 0, point.x, point.x), swi_lanes_all(0));
    swi_lanes y = swi_lanes_max(gaps_to(node, first, 1, point.y, point.y), swi_lanes_all(0));
    swi_lanes squares = x * x + y * y;
    swi_lanes distances = SHORT * (swi_lanes){sqrtf(squares[0]), sqrtf(squares[1]),
                                              sqrtf(squares[2]), sqrtf(squares[3])};
    return (swi_lane_bits)distances | (reach < distances);
}

bool swi_forest_near(const swi_forest *forest, sw_vec2 point, const float *reach, swi_box_fn *visit,
                     void *context)
{
    return walk_nearest_first(forest, measure_point, &point, reach, visit, context);
}
