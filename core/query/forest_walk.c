// Searching a forest. A node's lanes are tested together, and the rest is arranged for as few
// branches as possible, since mispredicting them is most of the cost.
#include "query/forest.h"

#include "query/lanes.h"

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

// How far off four lanes are: never too far, and never below 0. INFINITY if they are missed.
typedef swi_lanes measure_fn(const void *probe, const swi_node *node, uint32_t first);

// A node's children that are still to be visited. Each key is a distance, cut short to make room
// for its lane in the lowest bits, so finding the least also finds whose it is.
typedef struct frame {
    swi_lanes keys[2];
    const swi_node *node;
} frame;

#define NO_KEY 3e38f

ALWAYS_INLINE frame open_node(const swi_node *node, measure_fn *measure, const void *probe)
{
    frame opened = {.node = node};
    for (uint32_t half = 0; half < 2; half++) {
        swi_lanes distances = swi_lanes_min(measure(probe, node, 4 * half), swi_lanes_all(NO_KEY));
        swi_lane_bits lanes = (swi_lane_bits){0, 1, 2, 3} + 4 * (int32_t)half;
        opened.keys[half] = (swi_lanes)(((swi_lane_bits)distances & (INT32_MAX - 7)) | lanes);
    }
    return opened;
}

// The greatest key that is in reach.
static inline float key_limit(float reach)
{
    return ((swi_lanes)((swi_lane_bits)swi_lanes_all(reach) | 7))[0];
}

ALWAYS_INLINE bool walk_nearest_first(const swi_forest *forest, uint32_t root, measure_fn *measure,
                                      const void *probe, const float *reach, swi_id_fn *visit,
                                      void *context)
{
    frame stack[SWI_MAX_HEIGHT + 1];
    uint32_t depth = 0;
    float limit = key_limit(*reach);
    frame at = open_node(&forest->nodes.items[root], measure, probe);
    for (;;) {
        swi_lanes least = swi_lanes_least(swi_lanes_min(at.keys[0], at.keys[1]));
        if (least[0] > limit) {
            if (depth == 0) {
                return true;
            }
            at = stack[--depth];
            continue;
        }
        uint32_t child = at.node->children[((swi_lane_bits)least)[0] & 7];
        for (uint32_t half = 0; half < 2; half++) {
            swi_lane_bits taken = (at.keys[half] == least) & (swi_lane_bits)swi_lanes_all(NO_KEY);
            at.keys[half] = swi_lanes_max(at.keys[half], (swi_lanes)taken);
        }
        if (at.node->height > 0) {
            stack[depth] = at;
            depth += swi_lanes_mask(swi_lanes_min(at.keys[0], at.keys[1]) <= limit) != 0;
            at = open_node(&forest->nodes.items[child], measure, probe);
        } else if (visit(context, child)) {
            limit = key_limit(*reach);
        } else {
            return false;
        }
    }
}

ALWAYS_INLINE bool walk_trees(const swi_forest *forest, measure_fn *measure, const void *probe,
                              const float *reach, swi_id_fn *visit, void *context)
{
    for (uint32_t tree = 0; tree < SWI_FOREST_TREES; tree++) {
        uint32_t root = forest->trees[tree].root;
        if (root && !walk_nearest_first(forest, root, measure, probe, reach, visit, context)) {
            return false;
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

ALWAYS_INLINE swi_lanes measure_sweep(const void *probe, const swi_node *node, uint32_t first)
{
    const sweep_axis *x = probe;
    const sweep_axis *y = x + 1;
    swi_lanes enter = swi_lanes_max(entering(x, node, first), entering(y, node, first));
    swi_lanes leave = swi_lanes_min(leaving(x, node, first), leaving(y, node, first));
    enter = swi_lanes_max(enter, swi_lanes_all(0));
    return swi_lanes_max(enter,
                         (swi_lanes)((leave < enter) & (swi_lane_bits)swi_lanes_all(INFINITY)));
}

bool swi_forest_along(const swi_forest *forest, sw_aabb box, sw_vec2 direction, const float *reach,
                      swi_id_fn *visit, void *context)
{
    sweep_axis axes[2] = {axis_of(0, box.min.x, box.max.x, direction.x),
                          axis_of(1, box.min.y, box.max.y, direction.y)};
    return walk_trees(forest, measure_sweep, axes, reach, visit, context);
}

// An unused lane is so far off that its square is infinite.
ALWAYS_INLINE swi_lanes measure_point(const void *probe, const swi_node *node, uint32_t first)
{
    sw_vec2 point = *(const sw_vec2 *)probe;
    swi_lanes x = swi_lanes_max(gaps_to(node, first, 0, point.x, point.x), swi_lanes_all(0));
    swi_lanes y = swi_lanes_max(gaps_to(node, first, 1, point.y, point.y), swi_lanes_all(0));
    swi_lanes squares = x * x + y * y;
    return SHORT *
           (swi_lanes){sqrtf(squares[0]), sqrtf(squares[1]), sqrtf(squares[2]), sqrtf(squares[3])};
}

bool swi_forest_near(const swi_forest *forest, sw_vec2 point, const float *reach, swi_id_fn *visit,
                     void *context)
{
    return walk_trees(forest, measure_point, &point, reach, visit, context);
}
