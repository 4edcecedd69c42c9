// Any way of pairing equal points gives a true list of changes, and a better one only a shorter
// list. So this is not the least diff, but a greedy one that takes linear time and no memory.
#include "world/splices.h"

#include <string.h>

enum {
    ORIGIN_TRIES = 8,
    /// How many times as far ahead the new points are searched as the old one that is looked for.
    SEARCH_FACTOR = 4
};

static int32_t lesser_int(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static bool is_closed(const swi_splices *splices)
{
    return splices->geometries[SWI_OLD]->type != SW_GEOMETRY_CHAIN;
}

static int32_t count_of(const swi_splices *splices, int side)
{
    return (int32_t)splices->geometries[side]->point_count;
}

// A closed outline ends with its origin again.
static int32_t length_of(const swi_splices *splices, int side)
{
    return count_of(splices, side) + is_closed(splices);
}

static uint64_t bits_of(sw_vec2 point)
{
    uint64_t bits;
    memcpy(&bits, &point, sizeof bits);
    return bits;
}

static bool are_equal(const swi_splices *splices, int32_t in_old, int32_t in_new)
{
    return bits_of(swi_spliced_point(splices, SWI_OLD, in_old)) ==
           bits_of(swi_spliced_point(splices, SWI_NEW, in_new));
}

// Looks for a side that both outlines have, at a few places round the old one.
static bool find_origins(swi_splices *splices)
{
    const sw_vec2 *points = splices->geometries[SWI_NEW]->points;
    for (int32_t i = 0; i < ORIGIN_TRIES; i++) {
        int32_t in_old = i * count_of(splices, SWI_OLD) / ORIGIN_TRIES;
        uint64_t wanted = bits_of(splices->geometries[SWI_OLD]->points[in_old]);
        for (int32_t in_new = 0; in_new < count_of(splices, SWI_NEW); in_new++) {
            if (bits_of(points[in_new]) == wanted && are_equal(splices, in_old + 1, in_new + 1)) {
                splices->origins[SWI_OLD] = in_old;
                splices->origins[SWI_NEW] = in_new;
                return true;
            }
        }
    }
    return false;
}

// Moves both places past the points that are equal. This is the only loop over all of them, so it
// takes a stretch at a time that wraps round neither array.
static void skip_equal(const swi_splices *splices, int32_t at[2])
{
    int32_t room, equal;
    do {
        const sw_vec2 *points[2];
        room = INT32_MAX;
        for (int side = 0; side < 2; side++) {
            int32_t index = (splices->origins[side] + at[side]) % count_of(splices, side);
            points[side] = splices->geometries[side]->points + index;
            room = lesser_int(room, lesser_int(count_of(splices, side) - index,
                                               length_of(splices, side) - at[side]));
        }
        equal = 0;
        while (equal < room && bits_of(points[0][equal]) == bits_of(points[1][equal])) {
            equal++;
        }
        at[SWI_OLD] += equal;
        at[SWI_NEW] += equal;
    } while (room > 0 && equal == room);
}

// Looks for old points among the new, twice as far ahead each time. Leaves `out` if there is none.
static void find_equal(const swi_splices *splices, const int32_t at[2], int32_t out[2])
{
    int32_t last = length_of(splices, SWI_OLD) - 1;
    for (int32_t ahead = 1, in_old = at[SWI_OLD] - 1; in_old < last; ahead *= 2) {
        in_old = lesser_int(at[SWI_OLD] + ahead - 1, last);
        int32_t end = lesser_int(at[SWI_NEW] + SEARCH_FACTOR * ahead, length_of(splices, SWI_NEW));
        for (int32_t in_new = at[SWI_NEW]; in_new < end; in_new++) {
            if (are_equal(splices, in_old, in_new)) {
                out[SWI_OLD] = in_old;
                out[SWI_NEW] = in_new;
                return;
            }
        }
    }
}

// Moves both places past a change, and returns it.
static swi_splice skip_change(const swi_splices *splices, int32_t at[2])
{
    int32_t end[2] = {length_of(splices, SWI_OLD), length_of(splices, SWI_NEW)};
    find_equal(splices, at, end);
    while (end[0] > at[0] && end[1] > at[1] && are_equal(splices, end[0] - 1, end[1] - 1)) {
        end[0]--;
        end[1]--;
    }
    swi_splice splice;
    for (int side = 0; side < 2; side++) {
        splice.first[side] = at[side] > 0 ? at[side] - 1 : 0;
        splice.last[side] = lesser_int(end[side], length_of(splices, side) - 1);
        at[side] = end[side];
    }
    return splice;
}

sw_result swi_splices_find(const sw_allocator *heap, swi_splices *splices)
{
    int32_t ends[2] = {length_of(splices, SWI_OLD), length_of(splices, SWI_NEW)};
    if (is_closed(splices) && !find_origins(splices)) {
        return SWI_APPEND(heap, splices->all, (swi_splice){{0, 0}, {ends[0] - 1, ends[1] - 1}});
    }
    int32_t at[2] = {0, 0};
    for (skip_equal(splices, at); at[0] < ends[0] || at[1] < ends[1]; skip_equal(splices, at)) {
        swi_splice splice = skip_change(splices, at);
        SWI_TRY(SWI_APPEND(heap, splices->all, splice));
    }
    return SW_OK;
}

sw_aabb swi_splice_bounds(const swi_splices *splices, swi_splice splice)
{
    const sw_geometry *geometry = splices->geometries[SWI_NEW];
    swg_placement placement = swg_placement_of(geometry);
    sw_aabb box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int side = 0; side < 2; side++) {
        for (int32_t i = splice.first[side]; i <= splice.last[side]; i++) {
            sw_vec2 point = swg_place(&placement, swi_spliced_point(splices, side, i));
            box = swg_aabb_union(box, (sw_aabb){point, point});
        }
    }
    return box;
}

// Moves an end by `way` until it may end there, or its old place is `limit`. Returns which.
static bool widen_end(const swi_splices *splices, int32_t end[2], int32_t way, int32_t limit,
                      swi_may_end_fn *may_end, const void *context)
{
    for (int32_t steps = 0; !may_end(context, swi_spliced_point(splices, SWI_OLD, end[0]), steps);
         steps++) {
        if (end[SWI_OLD] == limit) {
            return false;
        }
        end[SWI_OLD] += way;
        end[SWI_NEW] += way;
    }
    return true;
}

bool swi_splices_widen(swi_splices *splices, swi_may_end_fn *may_end, const void *context)
{
    swi_splice *all = splices->all.items;
    uint32_t count = splices->all.count, kept = 0;
    int32_t lap = count_of(splices, SWI_OLD);
    bool closed = is_closed(splices), is_apart = true;
    for (uint32_t i = 0; i < count; i++) {
        swi_splice splice = all[i];
        int32_t before = closed ? all[count - 1].last[SWI_OLD] - lap : 0;
        before = kept > 0 ? all[kept - 1].last[SWI_OLD] : before;
        bool has_start = widen_end(splices, splice.first, -1, before, may_end, context);
        if (kept > 0 && !has_start) {
            memcpy(splice.first, all[--kept].first, sizeof splice.first);
        } else {
            is_apart &= has_start;
        }
        int32_t after = closed ? (kept > 0 ? all : &splice)->first[SWI_OLD] + lap : lap - 1;
        after = i + 1 < count ? all[i + 1].first[SWI_OLD] : after;
        bool has_end = widen_end(splices, splice.last, 1, after, may_end, context);
        is_apart &= has_end || i + 1 < count;
        all[kept++] = splice;
    }
    splices->all.count = kept;
    return is_apart || !closed;
}
