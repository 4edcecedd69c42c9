// Cleaning a polygon and splitting it into convex pieces, by ear clipping.
//
// An ear is a convex corner whose triangle with its two neighbours holds no other corner. Cutting
// it off leaves a simple polygon with one corner fewer, and every simple polygon of more than three
// corners has two ears (G. H. Meisters, "Polygons Have Ears", 1975). So cutting ears gives a
// triangulation. Only the two neighbours of a cut need testing again, so it takes O(n²) time. The
// ear with the shortest cut goes first, which avoids slivers.
//
// Each new triangle absorbs the pieces already cut off behind its two outer sides, if the result is
// convex and has at most SW_PRIMITIVE_MAX_POINTS corners. That is the method of Hertel and Mehlhorn
// (1983), which drops every diagonal that convexity does not need, applied as the ears are cut.
//
// Orientations are computed in double from float corners. For coordinates of like size the
// differences and products are then exact, so the signs are right.
#include "geometry/outline.h"

#include <string.h>

enum {
    NO_CORNER = UINT16_MAX,
    MAX_POINTS = SW_PRIMITIVE_MAX_POINTS,
    // Points that lie on a straight side count here, though they are not emitted.
    MAX_TREE_POINTS = 2 * MAX_POINTS
};

_Static_assert((int)SWG_MAX_POLYGON_POINTS < (int)NO_CORNER, "a corner's index fits in 16 bits");

// Twice the signed area of the triangle: positive when a, b, c turn toward positive angles.
static double orientation(sw_vec2 a, sw_vec2 b, sw_vec2 c)
{
    return cross(minus(to_double(b), to_double(a)), minus(to_double(c), to_double(b)));
}

// ---- Cleaning ----

// Whether the triangle's least height, which is twice its area over its longest side, is within the
// tolerance. True if b is a repeated point, lies on a straight side, or is the tip of a spike
// without width.
static bool is_collinear(sw_vec2 a, sw_vec2 b, sw_vec2 c, double tolerance)
{
    double in = norm(minus(to_double(b), to_double(a)));
    double out = norm(minus(to_double(c), to_double(b)));
    double longest = greater(greater(in, out), norm(minus(to_double(c), to_double(a))));
    return fabs(orientation(a, b, c)) <= tolerance * longest;
}

// Reverses the corners if their signed area (the shoelace formula) is negative.
static void make_winding_positive(swg_corner *corners, uint32_t count)
{
    double area = 0;
    for (uint32_t i = 1; i + 1 < count; i++) {
        area += orientation(corners[0].point, corners[i].point, corners[i + 1].point);
    }
    for (uint32_t i = 0; area < 0 && i < count / 2; i++) {
        sw_vec2 point = corners[i].point;
        corners[i].point = corners[count - 1 - i].point;
        corners[count - 1 - i].point = point;
    }
}

uint32_t swg_path_clean(swg_corner *corners, uint32_t count, double tolerance)
{
    // The corners kept so far are a stack: dropping one may make the one before it collinear too.
    uint32_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        sw_vec2 point = corners[i].point;
        while (end >= 2 &&
               is_collinear(corners[end - 2].point, corners[end - 1].point, point, tolerance)) {
            end--;
        }
        corners[end++].point = point;
    }
    return end;
}

uint32_t swg_outline_clean(swg_corner *corners, uint32_t count, double tolerance)
{
    uint32_t end = swg_path_clean(corners, count, tolerance);
    // Then across the join of last and first.
    uint32_t first = 0;
    while (end - first >= 3) {
        sw_vec2 last = corners[end - 1].point;
        if (is_collinear(corners[end - 2].point, last, corners[first].point, tolerance)) {
            end--;
        } else if (is_collinear(last, corners[first].point, corners[first + 1].point, tolerance)) {
            first++;
        } else {
            break;
        }
    }
    memmove(corners, corners + first, (end - first) * sizeof *corners);
    make_winding_positive(corners, end - first);
    return end - first;
}

bool swg_outline_has_spike(const swg_corner *corners, uint32_t count, double tolerance)
{
    // It goes round twice, so that a spike at the start has a side before it too.
    sw_vec2 before = corners[0].point, tip = before;
    for (uint32_t i = 1; i < 2 * count; i++) {
        sw_vec2 point = corners[i < count ? i : i - count].point;
        sw_vec2 out = swg_sub(point, tip);
        if ((double)swg_max_norm(out) > tolerance) {
            if (swg_dot(swg_sub(tip, before), out) < 0 &&
                is_collinear(before, tip, point, tolerance)) {
                return true;
            }
            before = tip;
            tip = point;
        }
    }
    return false;
}

bool swg_outline_is_thinner(const swg_corner *corners, uint32_t count, double width)
{
    for (uint32_t i = 0; i < count; i++) {
        dvec2 start = to_double(corners[i].point);
        dvec2 normal = side_normal(start, to_double(corners[(i + 1) % count].point));
        double low = 0;
        double high = 0;
        for (uint32_t j = 0; j < count && high - low < width; j++) {
            double height = dot(minus(to_double(corners[j].point), start), normal);
            low = lesser(low, height);
            high = greater(high, height);
        }
        if (high - low < width) {
            return true;
        }
    }
    return false;
}

// ---- Crossings ----

// Two sides cross if the ends of each lie strictly on opposite sides of the other. Sides that only
// touch are allowed, as where a slit leads to a hole.
static bool find_crossing(const swg_corner *corners, uint32_t count, swg_split *out)
{
    for (uint32_t i = 0; i + 2 < count; i++) {
        sw_vec2 a = corners[i].point;
        sw_vec2 b = corners[i + 1].point;
        sw_aabb bounds = swg_aabb_between(a, b);
        for (uint32_t j = i + 2; j < count; j++) {
            sw_vec2 c = corners[j].point;
            sw_vec2 d = corners[corners[j].next].point;
            if (!swg_aabb_overlap(bounds, swg_aabb_between(c, d))) {
                continue;
            }
            double of_c = orientation(a, b, c);
            double of_d = orientation(a, b, d);
            double of_ends = orientation(c, d, a) * orientation(c, d, b);
            if (of_c * of_d < 0 && of_ends < 0) {
                out->fault = swg_lerp(c, d, (float)(of_c / (of_c - of_d)));
                return true;
            }
            out->touches_itself |= of_c * of_d <= 0 && of_ends <= 0 && corners[j].next != i;
        }
    }
    return false;
}

// The exterior angles of a simple polygon add up to one full turn. This finds the outlines that
// cross themselves exactly at corners, which find_crossing() takes for touches.
static bool turns_once(const swg_corner *corners, uint32_t count)
{
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        dvec2 point = to_double(corners[i].point);
        dvec2 in = unit(minus(point, to_double(corners[corners[i].previous].point)));
        dvec2 out = unit(minus(to_double(corners[corners[i].next].point), point));
        total += (double)swg_atan2((float)cross(in, out), (float)dot(in, out));
    }
    // The sum is a multiple of 2·pi but for rounding, so any tolerance well below that will do.
    return fabs(total - 2 * (double)SWG_PI) < 1;
}

// ---- Pieces ----

// The outline of a tree of triangles. There is room to try joining two of the largest.
typedef struct piece {
    uint32_t count;
    sw_vec2 points[2 * MAX_TREE_POINTS];
} piece;

// Lists the corners of the triangle at `tip` and of those joined to it. An in-order walk of the
// tree gives them in their order round the outline.
static void trace_piece(const swg_corner *corners, uint32_t tip, piece *out)
{
    uint32_t stack[2 * MAX_TREE_POINTS];
    uint32_t depth = 0;
    out->count = 0;
    out->points[out->count++] = corners[corners[tip].previous].point;
    for (uint32_t at = tip; at != NO_CORNER || depth > 0;) {
        if (at != NO_CORNER) {
            assert(depth < sizeof stack / sizeof *stack);
            stack[depth++] = at;
            at = corners[at].before;
        } else {
            at = stack[--depth];
            assert(out->count + 1 < 2 * MAX_TREE_POINTS);
            out->points[out->count++] = corners[at].point;
            at = corners[at].after;
        }
    }
    // They are the same only for the root that join_last_two() makes.
    if (corners[tip].next != corners[tip].previous) {
        out->points[out->count++] = corners[corners[tip].next].point;
    }
}

// Keeps the points at which the outline turns. False if it is not convex, or they are too many.
static bool make_convex_polygon(const piece *traced, sw_primitive *out)
{
    uint32_t count = traced->count;
    out->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        double turn = orientation(traced->points[(i + count - 1) % count], traced->points[i],
                                  traced->points[(i + 1) % count]);
        if (turn < 0 || (turn > 0 && out->count == MAX_POINTS)) {
            return false;
        }
        if (turn > 0) {
            out->points[out->count++] = traced->points[i];
        }
    }
    return out->count >= 3;
}

// Whether the triangle at `tip` and those joined to it are convex, and few enough for one
// primitive.
static bool is_valid_piece(const swg_corner *corners, uint32_t tip)
{
    piece traced;
    sw_primitive polygon;
    trace_piece(corners, tip, &traced);
    return traced.count <= MAX_TREE_POINTS && make_convex_polygon(&traced, &polygon);
}

// Joins the piece `behind` to one side of the triangle at `tip`, if the two make a valid piece.
static void try_to_join(swg_corner *corners, uint32_t tip, uint16_t *side, uint16_t behind)
{
    if (behind == NO_CORNER) {
        return;
    }
    *side = behind;
    if (is_valid_piece(corners, tip)) {
        corners[behind].is_piece = false;
    } else {
        *side = NO_CORNER;
    }
}

static bool is_rectangle(const sw_primitive *polygon)
{
    for (uint32_t i = 0; i < polygon->count; i++) {
        sw_vec2 side = swg_sub(polygon->points[(i + 1) % polygon->count], polygon->points[i]);
        if (side.x != 0 && side.y != 0) {
            return false;
        }
    }
    return polygon->count == 4;
}

bool swg_outline_emit(const swg_corner *corners, uint32_t count, swg_emit_fn *emit, void *context)
{
    for (uint32_t tip = 0; tip < count; tip++) {
        if (!corners[tip].is_piece) {
            continue;
        }
        piece traced;
        sw_primitive polygon = {.kind = SW_PRIMITIVE_POLYGON};
        trace_piece(corners, tip, &traced);
        make_convex_polygon(&traced, &polygon);
        assert(polygon.count >= 3);
        for (uint32_t i = 0; i < polygon.count; i++) {
            dvec2 next = to_double(polygon.points[(i + 1) % polygon.count]);
            polygon.normals[i] = to_float(side_normal(to_double(polygon.points[i]), next));
        }
        if (is_rectangle(&polygon)) {
            polygon = swg_box_primitive(swg_aabb_between(polygon.points[0], polygon.points[2]));
        }
        if (!emit(context, &polygon)) {
            return false;
        }
    }
    return true;
}

// ---- Ears ----

static double orientation_at(const swg_corner *corners, uint32_t at)
{
    return orientation(corners[corners[at].previous].point, corners[at].point,
                       corners[corners[at].next].point);
}

static bool is_ear(const swg_corner *corners, uint32_t tip)
{
    if (orientation_at(corners, tip) <= 0) {
        return false;
    }
    sw_vec2 a = corners[corners[tip].previous].point;
    sw_vec2 b = corners[tip].point;
    sw_vec2 c = corners[corners[tip].next].point;
    sw_aabb bounds = swg_aabb_union(swg_aabb_between(a, b), swg_aabb_between(b, c));
    for (uint32_t i = corners[corners[tip].next].next; i != corners[tip].previous;
         i = corners[i].next) {
        sw_vec2 p = corners[i].point;
        if (!swg_aabb_overlap(bounds, (sw_aabb){p, p}) || swg_equal(p, a) || swg_equal(p, c)) {
            continue;
        }
        if (swg_equal(p, b)) {
            // The outline touches itself here, and is in the way only if it leads into the ear.
            sw_vec2 ends[2] = {corners[corners[i].previous].point, corners[corners[i].next].point};
            for (uint32_t k = 0; k < 2; k++) {
                if (orientation(a, b, ends[k]) > 0 && orientation(b, c, ends[k]) > 0) {
                    return false;
                }
            }
        } else if (orientation(a, b, p) >= 0 && orientation(b, c, p) >= 0 &&
                   orientation(c, a, p) >= 0) {
            return false;
        }
    }
    return true;
}

// The ear with the shortest cut. An outline that touches itself can run out of ears; then a corner
// whose triangle has no area is taken. NO_CORNER if there is neither.
static uint32_t choose_corner(const swg_corner *corners, uint32_t start, uint32_t count)
{
    uint32_t best = NO_CORNER;
    double shortest = (double)INFINITY;
    for (uint32_t n = 0, i = start; n < count; n++, i = corners[i].next) {
        if (corners[i].is_ear) {
            dvec2 cut = minus(to_double(corners[corners[i].next].point),
                              to_double(corners[corners[i].previous].point));
            if (dot(cut, cut) < shortest) {
                shortest = dot(cut, cut);
                best = i;
            }
        }
    }
    for (uint32_t n = 0, i = start; n < count && best == NO_CORNER; n++, i = corners[i].next) {
        best = orientation_at(corners, i) == 0 ? i : best;
    }
    return best;
}

// Takes a corner out of the ring. If it is an ear it becomes a piece, which lies behind the new
// side.
static void cut_corner(swg_corner *corners, uint32_t tip, bool is_last)
{
    swg_corner *corner = &corners[tip];
    swg_corner *previous = &corners[corner->previous];
    assert(previous->next == tip && corners[corner->next].previous == tip);
    uint16_t behind_after = corner->after;
    corner->after = NO_CORNER;
    // With coordinates of very unlike size, rounding can give a sliver an area from one corner and
    // none from another. It is dropped, like a triangle of no area.
    corner->is_piece = corner->is_ear && is_valid_piece(corners, tip);
    if (corner->is_piece) {
        try_to_join(corners, tip, &corner->before, previous->after);
        try_to_join(corners, tip, &corner->after, behind_after);
    }
    previous->after = corner->is_piece ? (uint16_t)tip : (uint16_t)NO_CORNER;
    previous->next = corner->next;
    corners[corner->next].previous = corner->previous;
    if (!is_last) {
        previous->is_ear = is_ear(corners, corner->previous);
        corners[corner->next].is_ear = is_ear(corners, corner->next);
    }
}

// At the end the ring has two corners, with a piece behind each of its two sides. Treating `tip` as
// a triangle of no area, with both pieces joined to it, merges them.
static void join_last_two(swg_corner *corners, uint32_t tip)
{
    swg_corner *corner = &corners[tip];
    assert(corner->previous == corner->next);
    uint16_t before = corners[corner->previous].after;
    uint16_t after = corner->after;
    if (before == NO_CORNER || after == NO_CORNER) {
        return;
    }
    corner->before = before;
    if (is_valid_piece(corners, tip)) {
        corner->is_piece = true;
        corners[before].is_piece = corners[after].is_piece = false;
    }
}

bool swg_outline_split(swg_corner *corners, uint32_t count, swg_split *out)
{
    assert(count >= 3 && count <= SWG_MAX_POLYGON_POINTS);
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = (swg_corner){.point = corners[i].point,
                                  .previous = (uint16_t)((i + count - 1) % count),
                                  .next = (uint16_t)((i + 1) % count),
                                  .before = NO_CORNER,
                                  .after = NO_CORNER};
    }
    *out = (swg_split){corners[0].point, false};
    if (find_crossing(corners, count, out) || !turns_once(corners, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        corners[i].is_ear = is_ear(corners, i);
    }

    uint32_t start = 0;
    for (uint32_t left = count; left >= 3; left--) {
        uint32_t tip = choose_corner(corners, start, left);
        if (tip == NO_CORNER) {
            out->fault = corners[start].point;
            return false;
        }
        start = corners[tip].next;
        cut_corner(corners, tip, left == 3);
    }
    join_last_two(corners, start);
    return true;
}
