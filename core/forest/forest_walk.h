// The nearest-first walk of a forest. It is inline so that a caller's visitor can be too.
//
// The walk is depth first, and takes each node's children in order of distance. That order comes
// without sorting or branching. Floats that are not negative compare as their bits do, so the high
// 16 bits of a distance are that distance rounded down. A child's "rank" is those bits, with the
// lowest 3 replaced by its lane. One vector minimum then gives both the nearest child and its lane.
// Rounding down can only make the walk visit more, never less.
#ifndef SWI_FOREST_WALK_H
#define SWI_FOREST_WALK_H

#include "base/avx2.h"
#include "forest/lanes.h"
#include "forest/node.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// Gives the high 16 bits of the distance from `probe` to each child. A distance is never negative
// and never too large. A lane that is missed has all its bits set, and one that is out of reach
// may.
typedef swi_ranks measure_fn(const void *probe, const swi_node *node, swi_lanes reach);

// Gives the least rank in lane 0.
typedef swi_ranks least_fn(swi_ranks ranks);

// A node on the walk's stack. A child that was missed, or has been visited, has the highest rank.
typedef struct frame {
    swi_ranks ranks;
    const swi_node *node;
} frame;

// The bits of a rank that hold the distance.
#define RANK_BITS (INT16_MAX - (SWI_FANOUT - 1))
#define NO_RANKS ((swi_ranks){0} + INT16_MAX)
#define LANE_NUMBERS ((swi_ranks){0, 1, 2, 3, 4, 5, 6, 7})

ALWAYS_INLINE frame open_node(const swi_node *node, measure_fn *measure, const void *probe,
                              swi_lanes reach)
{
    __builtin_prefetch(node->children);
    swi_ranks ranks = measure(probe, node, reach);
    return (frame){(ranks & RANK_BITS) | LANE_NUMBERS, node};
}

static inline uint32_t lane_of(swi_ranks least)
{
    return (uint32_t)((swi_lane_bits)least)[0] % SWI_FANOUT;
}

ALWAYS_INLINE void prefetch_node(const swi_node *node)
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

// The nodes to come back to. A hit usually puts them all out of reach. `waiting` tells that with
// one branch, where popping them would take a loop of a length that cannot be predicted.
typedef struct stacked_frame {
    frame frame;
    swi_ranks waiting_below;
} stacked_frame;

typedef struct frame_stack {
    stacked_frame *top;
    swi_ranks waiting; ///< By lane: the least rank of any frame.
} frame_stack;

// Keeps the frame only if one of its children is within reach.
ALWAYS_INLINE void push_frame(frame_stack *stack, frame at, swi_ranks limit)
{
    *stack->top = (stacked_frame){at, stack->waiting};
    stack->top += swi_ranks_any(at.ranks < limit);
    stack->waiting = swi_ranks_min(stack->waiting, at.ranks);
}

ALWAYS_INLINE frame pop_frame(frame_stack *stack)
{
    stack->top--;
    stack->waiting = stack->top->waiting_below;
    return stack->top->frame;
}

// Returns the root that has the nearest child, and stacks the others. Its node is NULL if the
// forest is empty.
ALWAYS_INLINE frame open_roots(const swi_forest *forest, measure_fn *measure, least_fn *least_of,
                               const void *probe, swi_lanes reach, frame_stack *stack)
{
    frame first = {NO_RANKS, NULL};
    for (uint32_t tree = 0; tree < SWI_FOREST_TREES; tree++) {
        uint32_t root = forest->trees[tree].root;
        if (!root) {
            continue;
        }
        frame next = open_node(&forest->nodes.items[root], measure, probe, reach);
        if (!first.node) {
            first = next;
        } else if (least_of(next.ranks)[0] > (least_of(first.ranks)[0] | (SWI_FANOUT - 1))) {
            push_frame(stack, next, rank_limit(reach));
        } else {
            push_frame(stack, first, rank_limit(reach));
            first = next;
        }
    }
    return first;
}

// A bit for each lane that meets the box. An unused lane may meet an endless box.
ALWAYS_INLINE uint32_t lanes_meeting(const swi_node *node, sw_aabb box)
{
    uint32_t lanes = 0;
    for (uint32_t first = 0; first < SWI_FANOUT; first += 4) {
        lanes |= swi_lanes_mask((swi_lanes_load(&node->sides[0][first]) <= box.max.x) &
                                (swi_lanes_load(&node->sides[1][first]) <= box.max.y) &
                                (swi_lanes_load(&node->sides[2][first]) >= box.min.x) &
                                (swi_lanes_load(&node->sides[3][first]) >= box.min.y))
                 << first;
    }
    return lanes;
}

// Goes down from `at` toward `start`, and returns the frame that it ends at. A walk is bound by
// latency, since each node waits for the measuring of its parent. But no child is nearer than one
// that holds the start, and finding that takes only comparisons, so these levels are measured side
// by side. It stops above the leaves, between which the start would often fall.
ALWAYS_INLINE frame descend_to_start(const swi_node *nodes, measure_fn *measure, const void *probe,
                                     sw_vec2 start, swi_lanes reach, frame at, frame_stack *stack)
{
    uint32_t lanes;
    while (at.node->height > 1 && (lanes = lanes_meeting(at.node, (sw_aabb){start, start})) != 0) {
        int lane = __builtin_ctz(lanes);
        at.ranks |= (LANE_NUMBERS == (int16_t)lane) & RANK_BITS;
        push_frame(stack, at, rank_limit(reach));
        at = open_node(&nodes[at.node->children[lane]], measure, probe, reach);
    }
    return at;
}

// `start` is any point of the probe at distance 0.
ALWAYS_INLINE bool walk_nearest_first(const swi_forest *forest, measure_fn *measure,
                                      least_fn *least_of, const void *probe, sw_vec2 start,
                                      const float *reach, swi_box_fn *visit, void *context)
{
    assert(swi_forest_is_committed(forest));
    const swi_node *nodes = forest->nodes.items;
    swi_lanes reaches = swi_lanes_all(*reach);
    swi_ranks limit = rank_limit(reaches);
    stacked_frame room[SWI_FOREST_TREES + SWI_MAX_HEIGHT];
    frame_stack stack = {room, NO_RANKS};
    frame at = open_roots(forest, measure, least_of, probe, reaches, &stack);
    if (!at.node) {
        return true;
    }
    at = descend_to_start(nodes, measure, probe, start, reaches, at, &stack);
    for (;; at = pop_frame(&stack)) {
        while (swi_ranks_any(at.ranks < limit)) {
            swi_ranks least = least_of(at.ranks);
            uint32_t lane = lane_of(least);
            uint32_t child = at.node->children[lane];
            at.ranks |= (at.ranks == least[0]) & RANK_BITS;
            if (at.node->height > 0) {
                assert(stack.top < room + SWI_LENGTH(room));
                push_frame(&stack, at, limit);
                // The next nearest child is often wanted too. If there is none, this prefetches
                // some other node of the pool, which is harmless.
                prefetch_node(&nodes[at.node->children[lane_of(least_of(at.ranks))]]);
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
        if (!swi_ranks_any(stack.waiting < limit) || stack.top == room) {
            return true;
        }
    }
}

// ---- A moving box ----
//
// The slab test (Kay and Kajiya, "Ray Tracing Complex Scenes", 1986). On each axis, the moving box
// overlaps a child from when its leading side reaches the child's near side, until its trailing
// side passes the far side:
//
//   enter = (near - leading) / direction,   leave = (far - trailing) / direction.
//
// They meet if the later `enter` is no later than the earlier `leave`. Each time has three
// roundings, so `enter` is scaled down by more than those, and no grazing hit is lost (as in Ize,
// "Robust BVH Ray Traversal", 2013).

// 1 less about 8 FLT_EPSILON.
#define ROUND_DOWN 0.999999f

// Stands for a direction of 0 on one axis. Its reciprocal is finite, so no time is 0 times
// infinity.
#define MIN_DIRECTION 1e-30f

typedef struct sweep_axis {
    uint32_t near_side, far_side;  ///< Rows of a node's `sides`.
    swi_lanes leading, trailing;   ///< The sides of the moving box.
    swi_lanes near_rate, far_rate; ///< 1 / direction; the first is scaled down.
} sweep_axis;

static inline sweep_axis axis_of(uint32_t axis, float low, float high, float direction)
{
    uint32_t backward = signbit(direction) != 0;
    float ends[2] = {high, low};
    float rate = copysignf(1 / swg_max(fabsf(direction), MIN_DIRECTION), direction);
    return (sweep_axis){axis + 2 * backward,
                        axis + 2 - 2 * backward,
                        swi_lanes_all(ends[backward]),
                        swi_lanes_all(ends[!backward]),
                        swi_lanes_all(rate * ROUND_DOWN),
                        swi_lanes_all(rate)};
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
    return walk_nearest_first(forest, measure_sweep, swi_ranks_least, axes, box.min, reach, visit,
                              context);
}

// ---- A ray, with AVX2 ----
//
// The same slab test on all eight lanes at once. A query's result does not depend on the order of a
// walk, so it is the same with and without AVX2.

#ifdef SWI_AVX2
typedef struct avx2_axis {
    __m256 origin, near_rate, far_rate;
    size_t near_side; ///< 0 or 2, to add to the axis.
} avx2_axis;

SWI_AVX2 ALWAYS_INLINE avx2_axis avx2_axis_of(float origin, float direction)
{
    __m256 along = _mm256_set1_ps(direction);
    __m256 sign = _mm256_and_ps(along, _mm256_set1_ps(-0.0f));
    __m256 size = _mm256_max_ps(_mm256_xor_ps(along, sign), _mm256_set1_ps(MIN_DIRECTION));
    __m256 rate = _mm256_or_ps(1 / size, sign);
    return (avx2_axis){_mm256_set1_ps(origin), rate * ROUND_DOWN, rate,
                       signbit(direction) ? 2U : 0U};
}

// Gives the times as integers. Those compare faster than floats, and in the same order unless both
// are negative, when their order does not matter.
SWI_AVX2 ALWAYS_INLINE __m256i avx2_times(const float *sides, __m256 origin, __m256 rate)
{
    return (__m256i)((_mm256_loadu_ps(sides) - origin) * rate);
}

SWI_AVX2 ALWAYS_INLINE swi_ranks measure_avx2(const void *probe, const swi_node *node,
                                              swi_lanes reach)
{
    const avx2_axis *x = probe;
    const avx2_axis *y = x + 1;
    __m256i enter =
        _mm256_max_epi32(avx2_times(node->sides[x->near_side], x->origin, x->near_rate),
                         avx2_times(node->sides[1 + y->near_side], y->origin, y->near_rate));
    __m256i leave =
        _mm256_min_epi32(avx2_times(node->sides[2 - x->near_side], x->origin, x->far_rate),
                         avx2_times(node->sides[3 - y->near_side], y->origin, y->far_rate));
    (void)reach; // The walk's limit on ranks does nearly as well, and is one step shorter.
    enter = _mm256_max_epi32(enter, _mm256_setzero_si256());
    __m256i ranks = _mm256_srai_epi32(enter | _mm256_cmpgt_epi32(enter, leave), 16);
    return (swi_ranks)_mm_packs_epi32(_mm256_castsi256_si128(ranks),
                                      _mm256_extracti128_si256(ranks, 1));
}

SWI_AVX2 ALWAYS_INLINE swi_ranks least_avx2(swi_ranks ranks)
{
    return (swi_ranks)_mm_minpos_epu16((__m128i)ranks);
}

SWI_AVX2 ALWAYS_INLINE bool swi_forest_ray_avx2(const swi_forest *forest, sw_vec2 origin,
                                                sw_vec2 direction, const float *reach,
                                                swi_box_fn *visit, void *context)
{
    avx2_axis axes[2] = {avx2_axis_of(origin.x, direction.x), avx2_axis_of(origin.y, direction.y)};
    return walk_nearest_first(forest, measure_avx2, least_avx2, axes, origin, reach, visit,
                              context);
}
#endif

#endif
