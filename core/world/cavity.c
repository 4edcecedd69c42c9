// Splits again only the part of a polygon that an edit reaches.
//
// The pieces near the splices are taken out, which leaves a "cavity". Think of an outline as a sum
// of directed edges, in which opposite ones cancel. Then what must be filled is bounded by
//
//   (the sides of those pieces) - (the old stretches) + (the new stretches).
//
// The diagonals between the pieces cancel, and so do the old stretches. What is left forms one or
// more loops, and each is split as a polygon of its own. No corner is ever made up, and none that a
// remaining piece shares is moved, so any number of edits leave no cracks.
//
// A save splits the whole polygon again, so nothing may be accepted here that would be refused
// there. Whatever is doubtful is left to that.
#include "world/patch.h"

#include "geometry/outline.h"
#include "world/piece.h"

#define DOUBTFUL SW_ERR_INVALID

// In collinear tolerances: how near two sides may come before dropping a corner might cross them.
#define CLEARANCE 4
// Likewise, how far from its side a run of dropped corners may stray.
#define MOST_DRIFT 100

typedef struct edge {
    sw_vec2 from, to;
    bool must_cancel; ///< It takes away a side of the old outline.
} edge;

typedef struct cavity {
    swi_patch *patch;
    const sw_allocator *heap;
    swg_placement placement;
    bool is_reversed; ///< The points run toward negative angles, and the pieces' corners do not.
    double tolerance;
    SWI_ARRAY(sw_aabb) boxes; ///< Round each splice.
    swi_points corners;       ///< Of the removed pieces, each once.
    SWI_ARRAY(edge) edges;
    SWI_ARRAY(swg_corner) outline;
} cavity;

static inline double height_over(sw_vec2 from, sw_vec2 to, sw_vec2 point)
{
    return cross(minus(to_double(to), to_double(from)), minus(to_double(point), to_double(from)));
}

static inline bool lies_on(sw_vec2 from, sw_vec2 to, sw_vec2 point)
{
    return height_over(from, to, point) == 0 &&
           swg_aabb_overlap(swg_aabb_between(from, to), (sw_aabb){point, point});
}

// ---- The new points ----

// Then it is quicker to split the whole.
static bool is_mostly_new(const swi_splices *splices)
{
    int32_t sides = 0;
    for (uint32_t i = 0; i < splices->all.count; i++) {
        sides += splices->all.items[i].last[SWI_NEW] - splices->all.items[i].first[SWI_NEW];
    }
    return 2 * (uint32_t)sides > splices->geometries[SWI_NEW]->point_count;
}

static sw_result measure(cavity *work)
{
    const swi_splices *splices = &work->patch->splices;
    const sw_geometry *old = splices->geometries[SWI_OLD];
    double area = 0;
    float furthest = 0;
    dvec2 last = to_double(old->points[old->point_count - 1]);
    for (uint32_t i = 0; i < old->point_count; i++) {
        area += cross(last, to_double(old->points[i]));
        last = to_double(old->points[i]);
        furthest = swg_max(furthest, swg_max_norm(old->points[i]));
    }
    work->is_reversed = (area < 0) != ((old->scale.x < 0) != (old->scale.y < 0));

    float meter = work->patch->world->meter;
    for (uint32_t i = 0; i < splices->all.count; i++) {
        swi_splice splice = splices->all.items[i];
        for (int32_t at = splice.first[SWI_NEW]; at <= splice.last[SWI_NEW]; at++) {
            sw_vec2 point = swi_spliced_point(splices, SWI_NEW, at);
            if (!swg_is_in_reach(old, swg_place(&work->placement, point), meter)) {
                return DOUBTFUL;
            }
            furthest = swg_max(furthest, swg_max_norm(point));
        }
    }
    float reach = (furthest + swg_max_norm(old->offset)) * swg_max_norm(old->scale);
    work->tolerance = swg_collinear_tolerance(meter, reach);
    return SW_OK;
}

static double squared_distance(sw_vec2 from, sw_vec2 to, sw_vec2 point)
{
    dvec2 side = minus(to_double(to), to_double(from));
    dvec2 arm = minus(to_double(point), to_double(from));
    arm = add_scaled(arm, side, -lesser(greater(dot(arm, side) / dot(side, side), 0), 1));
    return dot(arm, arm);
}

static bool come_near(sw_vec2 a, sw_vec2 b, sw_vec2 c, sw_vec2 d, float clearance)
{
    if (!swg_aabb_overlap(swg_aabb_grow(swg_aabb_between(a, b), clearance),
                          swg_aabb_between(c, d))) {
        return false;
    }
    double least = lesser(lesser(squared_distance(a, b, c), squared_distance(a, b, d)),
                          lesser(squared_distance(c, d, a), squared_distance(c, d, b)));
    return least < (double)clearance * (double)clearance ||
           (height_over(a, b, c) * height_over(a, b, d) < 0 &&
            height_over(c, d, a) * height_over(c, d, b) < 0);
}

// Whether side `later` begins where side `earlier` ends, but for repeats of that point.
static bool follows(const sw_geometry *polygon, uint32_t earlier, uint32_t later, float clearance)
{
    uint32_t at = (earlier + 1) % polygon->point_count;
    sw_vec2 end = polygon->points[at];
    while (at != later && swg_is_within(swg_sub(polygon->points[at], end), 2 * clearance)) {
        at = (at + 1) % polygon->point_count;
    }
    return at == later && swg_is_within(swg_sub(polygon->points[at], end), 2 * clearance);
}

// Whether one side of the new polygon comes near one of a splice's.
static bool meets_splice(const swi_splices *splices, swi_splice splice, uint32_t side,
                         float clearance)
{
    const sw_geometry *polygon = splices->geometries[SWI_NEW];
    uint32_t count = polygon->point_count;
    sw_vec2 from = polygon->points[side], to = polygon->points[(side + 1) % count];
    uint32_t own = (uint32_t)(splices->origins[SWI_NEW] + splice.first[SWI_NEW]) % count;
    for (int32_t at = splice.first[SWI_NEW]; at < splice.last[SWI_NEW]; at++) {
        uint32_t next = own + 1 < count ? own + 1 : 0;
        if (own != side &&
            come_near(from, to, polygon->points[own], polygon->points[next], clearance) &&
            !follows(polygon, own, side, clearance) && !follows(polygon, side, own, clearance)) {
            return true;
        }
        own = next;
    }
    return false;
}

// The old sides did not cross each other, so only the new are tested against all. This works on the
// points as given, which spares placing them.
static bool is_clear(const cavity *work, swi_splice splice)
{
    const swi_splices *splices = &work->patch->splices;
    const sw_geometry *polygon = splices->geometries[SWI_NEW];
    float clearance = (float)(CLEARANCE * work->tolerance) /
                      swg_min(fabsf(polygon->scale.x), fabsf(polygon->scale.y));
    sw_aabb box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int32_t at = splice.first[SWI_NEW]; at <= splice.last[SWI_NEW]; at++) {
        sw_vec2 point = swi_spliced_point(splices, SWI_NEW, at);
        box = swg_aabb_union(box, swg_aabb_grow((sw_aabb){point, point}, clearance));
    }
    for (uint32_t next = 0, side = polygon->point_count - 1; next < polygon->point_count;
         side = next++) {
        if (swg_aabb_overlap(box, swg_aabb_between(polygon->points[side], polygon->points[next])) &&
            meets_splice(splices, splice, side, clearance)) {
            return false;
        }
    }
    return true;
}

// ---- Taking pieces out ----

// The separating axis test. Most pieces fail it by their bounds, so they are read where they lie.
static bool piece_meets(const sw_world *world, const swi_piece *piece, sw_aabb box)
{
    if (piece->kind != SW_PRIMITIVE_POLYGON) {
        return swg_aabb_overlap((sw_aabb){piece->a, piece->b}, box);
    }
    const sw_vec2 *points = swi_points_at(world, piece->points);
    uint32_t count = piece->points.count / 2;
    sw_aabb bounds = {points[0], points[0]};
    for (uint32_t i = 1; i < count; i++) {
        bounds = swg_aabb_union(bounds, (sw_aabb){points[i], points[i]});
    }
    bool meets = swg_aabb_overlap(bounds, box);
    for (uint32_t i = 0; meets && i < count; i++) {
        sw_vec2 normal = points[count + i];
        sw_vec2 deepest = {normal.x > 0 ? box.min.x : box.max.x,
                           normal.y > 0 ? box.min.y : box.max.y};
        meets = height_over(points[i], points[i + 1 < count ? i + 1 : 0], deepest) >= 0;
    }
    return meets;
}

static bool has_corner(const cavity *work, sw_vec2 point)
{
    for (uint32_t i = 0; i < work->corners.count; i++) {
        if (swg_equal(work->corners.items[i], point)) {
            return true;
        }
    }
    return false;
}

static sw_result add_corner(cavity *work, sw_vec2 point)
{
    return has_corner(work, point) ? SW_OK : SWI_APPEND(work->heap, work->corners, point);
}

static sw_result take_piece(cavity *work, uint32_t id)
{
    sw_primitive piece;
    swi_piece_primitive(work->patch->world, id, &piece);
    for (uint32_t i = 0; i < piece.count; i++) {
        SWI_TRY(add_corner(work, piece.points[i]));
    }
    return SWI_APPEND(work->heap, work->patch->removed, id);
}

static sw_result take_pieces(cavity *work)
{
    const swi_patch *patch = work->patch;
    for (uint32_t i = 0; i < patch->splices.all.count; i++) {
        swi_splice splice = patch->splices.all.items[i];
        if (!is_clear(work, splice)) {
            return DOUBTFUL;
        }
        sw_aabb box = swg_aabb_grow(swi_splice_bounds(&patch->splices, splice),
                                    (float)(CLEARANCE * work->tolerance));
        SWI_TRY(SWI_APPEND(work->heap, work->boxes, box));
    }
    SWI_EACH_PIECE (patch->world, patch->shape, id) {
        const swi_piece *piece = swi_piece_at(patch->world, id);
        for (uint32_t i = 0; i < work->boxes.count; i++) {
            if (piece_meets(patch->world, piece, work->boxes.items[i])) {
                SWI_TRY(take_piece(work, id));
                break;
            }
        }
    }
    // Summing edges takes quadratic time, so a vast cavity is left to the whole split too.
    return work->corners.count > SWG_MAX_POLYGON_POINTS / 4 ? DOUBTFUL : SW_OK;
}

// ---- Summing edges ----

static edge take_edge(cavity *work, uint32_t index)
{
    edge taken = work->edges.items[index];
    work->edges.items[index] = work->edges.items[--work->edges.count];
    return taken;
}

static sw_result add_edge(cavity *work, edge added)
{
    for (uint32_t i = 0; i < work->edges.count; i++) {
        const edge *other = &work->edges.items[i];
        if (swg_equal(other->from, added.to) && swg_equal(other->to, added.from)) {
            take_edge(work, i);
            return SW_OK;
        }
    }
    return SWI_APPEND(work->heap, work->edges, added);
}

// A piece has no corner on a straight side, though its neighbour may. So that the two cancel, the
// side is added from each such corner to the next.
static sw_result add_side(cavity *work, edge side)
{
    while (!swg_equal(side.from, side.to)) {
        edge part = side;
        for (uint32_t i = 0; i < work->corners.count; i++) {
            sw_vec2 corner = work->corners.items[i];
            if (lies_on(part.from, part.to, corner) && !swg_equal(corner, part.from)) {
                part.to = corner;
            }
        }
        SWI_TRY(add_edge(work, part));
        side.from = part.to;
    }
    return SW_OK;
}

static sw_result add_pieces(cavity *work)
{
    for (uint32_t i = 0; i < work->patch->removed.count; i++) {
        sw_primitive piece;
        swi_piece_primitive(work->patch->world, work->patch->removed.items[i], &piece);
        for (uint32_t k = 0; k < piece.count; k++) {
            SWI_TRY(add_side(work,
                             (edge){piece.points[k], piece.points[(k + 1) % piece.count], false}));
        }
    }
    return SW_OK;
}

// Lists a stretch of placed points in `outline`, toward positive angles.
static sw_result list_stretch(cavity *work, swi_splice splice, int side)
{
    work->outline.count = 0;
    for (int32_t i = 0; i <= splice.last[side] - splice.first[side]; i++) {
        int32_t at = work->is_reversed ? splice.last[side] - i : splice.first[side] + i;
        sw_vec2 point =
            swg_place(&work->placement, swi_spliced_point(&work->patch->splices, side, at));
        SWI_TRY(SWI_APPEND(work->heap, work->outline, (swg_corner){.point = point}));
    }
    return SW_OK;
}

// Which old points were dropped as collinear depends on earlier edits, so the pieces are asked.
static sw_result subtract_old_stretch(cavity *work, swi_splice splice)
{
    SWI_TRY(list_stretch(work, splice, SWI_OLD));
    const swg_corner *path = work->outline.items;
    double drift = MOST_DRIFT * work->tolerance;
    for (uint32_t last = 0, i = 1; i < work->outline.count; i++) {
        if (!has_corner(work, path[i].point)) {
            continue;
        }
        edge side = {path[i].point, path[last].point, true};
        while (++last < i) {
            if (!(squared_distance(side.from, side.to, path[last].point) <= drift * drift)) {
                return DOUBTFUL;
            }
        }
        SWI_TRY(add_side(work, side));
    }
    return SW_OK;
}

static sw_result add_new_stretch(cavity *work, swi_splice splice)
{
    SWI_TRY(list_stretch(work, splice, SWI_NEW));
    const swg_corner *path = work->outline.items;
    uint32_t count = swg_path_clean(work->outline.items, work->outline.count, work->tolerance);
    for (uint32_t i = 1; i < count; i++) {
        SWI_TRY(
            SWI_APPEND(work->heap, work->edges, (edge){path[i - 1].point, path[i].point, false}));
    }
    return SW_OK;
}

// ---- Filling the cavity ----

// Of the edges that go on from `last`, the one that turns furthest inward, which keeps apart two
// loops that share a corner. SWI_NONE if there is none.
static uint32_t next_edge(const cavity *work, edge last)
{
    uint32_t best = SWI_NONE;
    float sharpest = -INFINITY;
    for (uint32_t i = 0; i < work->edges.count; i++) {
        if (swg_equal(work->edges.items[i].from, last.to)) {
            sw_vec2 in = swg_sub(last.to, last.from),
                    out = swg_sub(work->edges.items[i].to, last.to);
            float turn = swg_atan2(swg_cross(in, out), swg_dot(in, out));
            best = turn > sharpest ? i : best;
            sharpest = swg_max(turn, sharpest);
        }
    }
    return best;
}

// Moves one loop from `edges` to `outline`. One that runs backward is a hole.
static sw_result trace_loop(cavity *work)
{
    sw_vec2 start = work->edges.items[0].from;
    double area = 0;
    work->outline.count = 0;
    for (uint32_t index = 0; index != SWI_NONE && !work->edges.items[index].must_cancel;) {
        edge last = take_edge(work, index);
        area += height_over(start, last.from, last.to);
        SWI_TRY(SWI_APPEND(work->heap, work->outline, (swg_corner){.point = last.from}));
        if (swg_equal(last.to, start)) {
            return area > 0 && work->outline.count <= SWG_MAX_POLYGON_POINTS ? SW_OK : DOUBTFUL;
        }
        index = next_edge(work, last);
    }
    return DOUBTFUL;
}

static bool add_grown(void *context, const sw_primitive *core)
{
    swi_patch *patch = context;
    return swg_emit_rounded(patch->splices.geometries[SWI_NEW], patch->world->meter, core,
                            swi_patch_add, patch);
}

static sw_result fill(cavity *work)
{
    bool has_width = work->patch->splices.all.count == 0;
    while (work->edges.count > 0) {
        SWI_TRY(trace_loop(work));
        swg_corner *corners = work->outline.items;
        uint32_t count = swg_outline_clean(corners, work->outline.count, 0);
        swg_split split;
        if (count < 3 || !swg_outline_split(corners, count, &split) || split.touches_itself) {
            return DOUBTFUL;
        }
        has_width =
            has_width ||
            !swg_outline_is_thinner(corners, count, (double)(SWI_SLOP * work->patch->world->meter));
        if (!swg_outline_emit(corners, count, add_grown, work->patch)) {
            return SW_ERR_MEMORY;
        }
    }
    return has_width ? SW_OK : DOUBTFUL;
}

// A splice may end at a corner of the cavity, or exactly on one of its sides.
static bool is_on_cavity(const void *context, sw_vec2 point, int32_t steps)
{
    (void)steps;
    const cavity *work = context;
    point = swg_place(&work->placement, point);
    for (uint32_t i = 0; i < work->patch->removed.count; i++) {
        sw_primitive piece;
        swi_piece_primitive(work->patch->world, work->patch->removed.items[i], &piece);
        for (uint32_t k = 0; k < piece.count; k++) {
            if (lies_on(piece.points[k], piece.points[(k + 1) % piece.count], point)) {
                return true;
            }
        }
    }
    return false;
}

static sw_result anchor_splices(cavity *work)
{
    swi_splices *splices = &work->patch->splices;
    if (!swi_splices_widen(splices, is_on_cavity, work)) {
        return DOUBTFUL;
    }
    for (uint32_t i = 0; i < 2 * splices->all.count; i++) {
        const swi_splice *splice = &splices->all.items[i / 2];
        sw_vec2 end =
            swi_spliced_point(splices, SWI_OLD, (i % 2 ? splice->last : splice->first)[SWI_OLD]);
        SWI_TRY(add_corner(work, swg_place(&work->placement, end)));
    }
    return SW_OK;
}

static sw_result plan(cavity *work)
{
    const swi_splices *splices = &work->patch->splices;
    if (is_mostly_new(splices)) {
        return DOUBTFUL;
    }
    SWI_TRY(measure(work));
    SWI_TRY(take_pieces(work));
    SWI_TRY(anchor_splices(work));
    SWI_TRY(add_pieces(work));
    for (uint32_t i = 0; i < splices->all.count; i++) {
        SWI_TRY(subtract_old_stretch(work, splices->all.items[i]));
        SWI_TRY(add_new_stretch(work, splices->all.items[i]));
    }
    return fill(work);
}

sw_result swi_patch_polygon(swi_patch *patch)
{
    cavity work = {patch, SWI_HEAP(patch->world),
                   .placement = swg_placement_of(patch->splices.geometries[SWI_NEW])};
    sw_result result = plan(&work);
    SWI_FREE(work.heap, work.boxes);
    SWI_FREE(work.heap, work.corners);
    SWI_FREE(work.heap, work.edges);
    SWI_FREE(work.heap, work.outline);
    return result;
}
