// The nearest-first walk of a forest, inline so that a caller's visitor can be too. A node's lanes
// are tested together, and the rest is arranged for as few branches as possible.
#ifndef SWI_FOREST_WALK_H
#define SWI_FOREST_WALK_H

#include "query/lanes.h"
#include "query/node.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// The top halves of the lanes' distances, which are never too far and never below 0. A lane that is
// missed or out of reach has all its bits set.
typedef swi_ranks measure_fn(const void *probe, const swi_node *node, swi_lanes reach);

// As swi_ranks_least().
typedef swi_ranks least_fn(swi_ranks ranks);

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
    __builtin_prefetch(node->children);
    swi_ranks ranks = measure(probe, node, reach);
    return (frame){(ranks & RANK_BITS) | (swi_ranks){0, 1, 2, 3, 4, 5, 6, 7}, node};
}

static inline uint32_t lane_of(swi_ranks least)
{
    return (uint32_t)((swi_lane_bits)least)[0] % SWI_FANOUT;
}

ALWAYS_INLINE void fetch_node(const swi_node *node)
{
    __builtin_prefetch(node->sides[0]);
    __builtin_prefetch(node->sides[2]);
    __builtin_prefetch(node->children);
}

// The least rank that is out of reach.
static inline swi_ranks rank_limit(swi_lanes reach)
{
    return (swi_ranks_of((swi_lane_bits)reach, (swi_lane_bits)reach) & RANK_BITS) + SWI_FANOUT;
}

// Stacks the roots, with the one that has the nearest child on top, and returns the stack's end.
ALWAYS_INLINE frame *open_roots(const swi_forest *forest, measure_fn *measure, least_fn *least_of,
                                const void *probe, swi_lanes reach, frame *stack)
{
    frame *top = stack;
    for (uint32_t tree = 0; tree < SWI_FOREST_TREES; tree++) {
        uint32_t root = forest->trees[tree].root;
        if (!root) {
            continue;
        }
        *top++ = open_node(&forest->nodes.items[root], measure, probe, reach);
        if (top - stack > 1 &&
            least_of(top[-1].ranks)[0] > (least_of(top[-2].ranks)[0] | (SWI_FANOUT - 1))) {
            frame nearer = top[-2];
            top[-2] = top[-1];
            top[-1] = nearer;
        }
    }
    return top;
}

ALWAYS_INLINE bool walk_nearest_first(const swi_forest *forest, measure_fn *measure,
                                      least_fn *least_of, const void *probe, const float *reach,
                                      swi_box_fn *visit, void *context)
{
    const swi_node *nodes = forest->nodes.items;
    swi_lanes reaches = swi_lanes_all(*reach);
    swi_ranks limit = rank_limit(reaches);
    frame stack[SWI_FOREST_TREES + SWI_MAX_HEIGHT];
    frame *top = open_roots(forest, measure, least_of, probe, reaches, stack);
    while (top > stack) {
        frame at = *--top;
        while (swi_ranks_any(at.ranks < limit)) {
            swi_ranks least = least_of(at.ranks);
            uint32_t lane = lane_of(least);
            uint32_t child = at.node->children[lane];
            at.ranks |= (at.ranks == least) & RANK_BITS;
            if (at.node->height > 0) {
                *top = at;
                top += swi_ranks_any(at.ranks < limit);
                // Its next child is often wanted too. An unused lane names some node of the pool.
                fetch_node(&nodes[at.node->children[lane_of(least_of(at.ranks))]]);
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

ALWAYS_INLINE swi_lane_bits sweep_lanes(const void *probe, const swi_node *node, uint32_t first,
                                        swi_lanes reach)
{
    const sweep_axis *x = probe;
    const sweep_axis *y = x + 1;
    swi_lanes enter = swi_lanes_max(entering(x, node, first), entering(y, node, first));
    swi_lanes leave = swi_lanes_min(leaving(x, node, first), leaving(y, node, first));
    enter = swi_lanes_max(enter, swi_lanes_all(0));
    return (swi_lane_bits)enter | (swi_lanes_min(leave, reach) < enter);
}

ALWAYS_INLINE swi_ranks measure_sweep(const void *probe, const swi_node *node, swi_lanes reach)
{
    return swi_ranks_of(sweep_lanes(probe, node, 0, reach), sweep_lanes(probe, node, 4, reach));
}

/// As swi_forest_along().
ALWAYS_INLINE bool swi_forest_along_inline(const swi_forest *forest, sw_aabb box, sw_vec2 direction,
                                           const float *reach, swi_box_fn *visit, void *context)
{
    sweep_axis axes[2] = {axis_of(0, box.min.x, box.max.x, direction.x),
                          axis_of(1, box.min.y, box.max.y, direction.y)};
    return walk_nearest_first(forest, measure_sweep, swi_ranks_least, axes, reach, visit, context);
}

// ---- A point's sweep with AVX2, which takes a node in one go. No result depends on a walk. ----

// GCC does not align Windows' stack for these registers.
#if defined(__x86_64__) && !defined(_WIN32)
#include <immintrin.h>

#define SWI_WIDE __attribute__((target("avx2")))

typedef struct wide_axis {
    __m256 origin, near_rate, far_rate;
    size_t near_side; ///< 0 or 2, to add to the axis.
} wide_axis;

SWI_WIDE ALWAYS_INLINE wide_axis wide_axis_of(float origin, float direction)
{
    __m256 along = _mm256_set1_ps(direction);
    __m256 sign = _mm256_and_ps(along, _mm256_set1_ps(-0.0f));
    __m256 size = _mm256_max_ps(_mm256_xor_ps(along, sign), _mm256_set1_ps(1e-30f));
    __m256 rate = _mm256_or_ps(1 / size, sign);
    return (wide_axis){_mm256_set1_ps(origin), rate * SHORT, rate, signbit(direction) ? 2U : 0U};
}

// As integers, which compare sooner, and in the same order wherever they are not negative.
SWI_WIDE ALWAYS_INLINE __m256i wide_times(const float *sides, __m256 origin, __m256 rate)
{
    return (__m256i)((_mm256_loadu_ps(sides) - origin) * rate);
}

SWI_WIDE ALWAYS_INLINE swi_ranks measure_wide(const void *probe, const swi_node *node,
                                              swi_lanes reach)
{
    const wide_axis *x = probe;
    const wide_axis *y = x + 1;
    __m256i enter =
        _mm256_max_epi32(wide_times(node->sides[x->near_side], x->origin, x->near_rate),
                         wide_times(node->sides[1 + y->near_side], y->origin, y->near_rate));
    __m256i leave =
        _mm256_min_epi32(wide_times(node->sides[2 - x->near_side], x->origin, x->far_rate),
                         wide_times(node->sides[3 - y->near_side], y->origin, y->far_rate));
    leave = _mm256_min_epi32(leave, (__m256i)_mm256_set_m128(reach, reach));
    enter = _mm256_max_epi32(enter, _mm256_setzero_si256());
    __m256i ranks = _mm256_srai_epi32(enter | _mm256_cmpgt_epi32(enter, leave), 16);
    return (swi_ranks)_mm_packs_epi32(_mm256_castsi256_si128(ranks),
                                      _mm256_extracti128_si256(ranks, 1));
}

SWI_WIDE ALWAYS_INLINE swi_ranks least_wide(swi_ranks ranks)
{
    return (swi_ranks)_mm_broadcastw_epi16(_mm_minpos_epu16((__m128i)ranks));
}

SWI_WIDE ALWAYS_INLINE bool swi_forest_ray_wide(const swi_forest *forest, sw_vec2 origin,
                                                sw_vec2 direction, const float *reach,
                                                swi_box_fn *visit, void *context)
{
    wide_axis axes[2] = {wide_axis_of(origin.x, direction.x), wide_axis_of(origin.y, direction.y)};
    return walk_nearest_first(forest, measure_wide, least_wide, axes, reach, visit, context);
}
#endif

#endif
