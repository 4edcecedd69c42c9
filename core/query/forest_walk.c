// Searching a forest. A node's lanes are tested together.
#include "query/forest.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    // Each level leaves at most all its lanes waiting, and no tree grows taller than the limit.
    STACK_SIZE = SWI_FOREST_TREES + SWI_MAX_HEIGHT * SWI_FANOUT
};

// A bit for each lane in which a <= b.
static inline uint32_t lanes_at_most(const float *a, const float *b)
{
#ifdef __SSE2__
    int low = _mm_movemask_ps(_mm_cmple_ps(_mm_loadu_ps(a), _mm_loadu_ps(b)));
    int high = _mm_movemask_ps(_mm_cmple_ps(_mm_loadu_ps(a + 4), _mm_loadu_ps(b + 4)));
    return (uint32_t)(low | high << 4);
#else
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < SWI_FANOUT; i++) {
        lanes |= (uint32_t)(a[i] <= b[i]) << i;
    }
    return lanes;
#endif
}

static inline uint32_t first_lane(uint32_t lanes)
{
    return (uint32_t)__builtin_ctz(lanes);
}

bool swi_forest_in_box(const swi_forest *forest, sw_aabb box, swi_id_fn *visit, void *context)
{
    static const float zeros[SWI_FANOUT];
    uint32_t stack[STACK_SIZE];
    uint32_t depth = 0;
    for (uint32_t tree = 0; tree < SWI_FOREST_TREES; tree++) {
        stack[depth] = forest->trees[tree].root;
        depth += forest->trees[tree].root != 0;
    }
    while (depth > 0) {
        const swi_node *node = &forest->nodes.items[stack[--depth]];
        float gaps[SWI_FANOUT];
        for (uint32_t i = 0; i < SWI_FANOUT; i++) {
            gaps[i] =
                swg_max(swg_max(node->sides[0][i] - box.max.x, box.min.x - node->sides[2][i]),
                        swg_max(node->sides[1][i] - box.max.y, box.min.y - node->sides[3][i]));
        }
        uint32_t lanes = lanes_at_most(gaps, zeros) & ((1U << node->count) - 1);
        for (; lanes; lanes &= lanes - 1) {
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

// Writes how far off each lane is, never too far and never below 0, and returns those in reach.
typedef uint32_t measure_fn(const void *probe, const swi_node *node, float reach, float *distances);

#define IS_ITEM 0x80000000U

// Distances that are not negative order as their bits do, so one comparison sorts these.
static inline uint64_t entry_of(float distance, uint32_t child)
{
    uint32_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return (uint64_t)bits << 32 | child;
}

static inline bool walk_nearest_first(const swi_forest *forest, measure_fn *measure,
                                      const void *probe, const float *reach, swi_id_fn *visit,
                                      void *context)
{
    uint64_t stack[STACK_SIZE];
    uint32_t depth = 0;
    for (uint32_t tree = 0; tree < SWI_FOREST_TREES; tree++) {
        stack[depth] = forest->trees[tree].root;
        depth += forest->trees[tree].root != 0;
    }
    while (depth > 0) {
        uint64_t entry = stack[--depth];
        if (entry > entry_of(*reach, UINT32_MAX)) {
            continue;
        }
        if (entry & IS_ITEM) {
            if (!visit(context, (uint32_t)entry & ~IS_ITEM)) {
                return false;
            }
            continue;
        }

        const swi_node *node = &forest->nodes.items[(uint32_t)entry];
        uint32_t kind = node->height == 0 ? IS_ITEM : 0;
        uint32_t base = depth;
        float distances[SWI_FANOUT];
        for (uint32_t lanes = measure(probe, node, *reach, distances); lanes; lanes &= lanes - 1) {
            uint32_t lane = first_lane(lanes);
            uint64_t child = entry_of(distances[lane], node->children[lane] | kind);
            uint32_t at = depth++;
            for (; at > base && stack[at - 1] < child; at--) {
                stack[at] = stack[at - 1];
            }
            stack[at] = child;
        }
    }
    return true;
}

// Distances are made short by more than their rounding, so that nothing in reach is passed over.
#define SHORT 0.999999f

typedef struct sweep_axis {
    uint32_t near_side, far_side;
    float leading, trailing; ///< The sides of the moving box.
    float near_rate, far_rate;
} sweep_axis;

static inline sweep_axis axis_of(uint32_t axis, float low, float high, float direction)
{
    uint32_t backward = direction < 0;
    float ends[2] = {high, low};
    float rate = 1 / (fabsf(direction) > 1e-30f ? direction : (backward ? -1e-30f : 1e-30f));
    return (sweep_axis){axis + 2 * backward, axis + 2 - 2 * backward,
                        ends[backward],      ends[!backward],
                        rate * SHORT,        rate};
}

static inline uint32_t measure_sweep(const void *probe, const swi_node *node, float reach,
                                     float *distances)
{
    const sweep_axis *x = probe;
    const sweep_axis *y = x + 1;
    float exits[SWI_FANOUT];
    for (uint32_t i = 0; i < SWI_FANOUT; i++) {
        float enter = swg_max((node->sides[x->near_side][i] - x->leading) * x->near_rate,
                              (node->sides[y->near_side][i] - y->leading) * y->near_rate);
        float leave = swg_min((node->sides[x->far_side][i] - x->trailing) * x->far_rate,
                              (node->sides[y->far_side][i] - y->trailing) * y->far_rate);
        distances[i] = swg_max(enter, 0);
        exits[i] = swg_min(leave, reach);
    }
    return lanes_at_most(distances, exits);
}

bool swi_forest_along(const swi_forest *forest, sw_aabb box, sw_vec2 direction, const float *reach,
                      swi_id_fn *visit, void *context)
{
    sweep_axis axes[2] = {axis_of(0, box.min.x, box.max.x, direction.x),
                          axis_of(1, box.min.y, box.max.y, direction.y)};
    return walk_nearest_first(forest, measure_sweep, axes, reach, visit, context);
}

static inline uint32_t measure_point(const void *probe, const swi_node *node, float reach,
                                     float *distances)
{
    sw_vec2 point = *(const sw_vec2 *)probe;
    float reaches[SWI_FANOUT];
    for (uint32_t i = 0; i < SWI_FANOUT; i++) {
        float x = swg_max(swg_max(node->sides[0][i] - point.x, point.x - node->sides[2][i]), 0);
        float y = swg_max(swg_max(node->sides[1][i] - point.y, point.y - node->sides[3][i]), 0);
        distances[i] = SHORT * sqrtf(x * x + y * y);
        reaches[i] = reach;
    }
    return lanes_at_most(distances, reaches) & ((1U << node->count) - 1);
}

bool swi_forest_near(const swi_forest *forest, sw_vec2 point, const float *reach, swi_id_fn *visit,
                     void *context)
{
    return walk_nearest_first(forest, measure_point, &point, reach, visit, context);
}
