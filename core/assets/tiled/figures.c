#include "assets/tiled/figures.h"

#include "geometry/vec.h"

// Shapes drawn by hand miss the edges of cells by a little, which would leave cracks and ledges.
#define AUTO_SNAP_PIXELS 0.5f
// For a tile's shapes, since large tiles are drawn less exactly.
#define AUTO_SNAP_CELLS (1.0f / 64)
#define MAX_SNAP_CELLS (1.0f / 8) // More would distort the shapes of very small tiles.

// In snap distances. Just over √2, so a point within reach of both sides of a right angle goes to
// the corner.
#define CORNER_REACH 1.5f

// A chord of a circle of radius r with n points lies r·(1 - cos(π/n)) ≈ r·π²/2n² inside it. For
// that to be a quarter of a pixel, n = π·√(2r), or about this many times √r.
#define POINTS_PER_ROOT_RADIUS 4.5

enum {
    ROUNDNESS = 100, // An ellipse counts as a circle if it is one to within 1 part in this many.
    MIN_ROUND_POINTS = 16,
    MAX_ROUND_POINTS = 64
};

bool swi_is_point(const sw_tiled_object *object)
{
    return object->shape == SW_TILED_POINT ||
           (object->shape <= SW_TILED_CAPSULE && swg_is_zero(object->size));
}

static sw_aabb bounds_of(const sw_vec2 *points, uint32_t count)
{
    sw_aabb box = SWI_NO_BOUNDS;
    for (uint32_t i = 0; i < count; i++) {
        box = swg_aabb_union(box, (sw_aabb){points[i], points[i]});
    }
    return box;
}

void swi_grow_bounds(sw_span geometries, sw_vec2 offset, sw_aabb *box)
{
    for (uint32_t i = 0; i < geometries.count; i++) {
        const sw_geometry *geometry = SW_AT(sw_geometry, geometries, i);
        sw_vec2 ends[2] = {geometry->a, geometry->b};
        if (geometry->type == SW_GEOMETRY_BOX) {
            ends[0] = swg_scale(geometry->a, 0.5f);
            ends[1] = swg_neg(ends[0]);
        }
        sw_aabb own = geometry->points ? bounds_of(geometry->points, geometry->point_count)
                                       : swg_aabb_grow(bounds_of(ends, 2), geometry->radius);
        *box = swg_aabb_union(*box, swg_aabb_shift(own, swg_add(offset, geometry->offset)));
    }
}

// ---- Snapping ----

// Moves `value` to the nearest of the lines first + k·spacing, if that is within `snap`.
static float snap_to_lines(float value, float first, float spacing, float snap)
{
    float line = first + floorf((value - first) / spacing + 0.5f) * spacing;
    return fabsf(value - line) <= snap ? line : value;
}

// Moves a point to a corner of the cell, or else to the nearest point of a side, if one is in
// reach.
static sw_vec2 snap_to_cell(const swi_layout *layout, sw_vec2 point, float snap)
{
    sw_vec2 snapped = point;
    for (uint32_t i = 0; i < layout->corner_count; i++) {
        sw_vec2 corner = layout->corners[i];
        sw_vec2 side = swg_sub(layout->corners[(i + 1) % layout->corner_count], corner);
        sw_vec2 from = swg_sub(point, corner);
        if (swg_length(from) <= CORNER_REACH * snap) {
            return corner;
        }
        float along = swg_is_zero(side) ? 0 : swg_dot(from, side) / swg_dot(side, side);
        sw_vec2 nearest = swg_add_scaled(corner, side, swg_clamp(along, 0, 1));
        if (swg_length(swg_sub(point, nearest)) <= snap) {
            snapped = nearest;
        }
    }
    return snapped;
}

static void snap_points(const swi_figure_sink *sink, sw_vec2 *points, uint32_t count)
{
    const swi_layout *layout = sink->layout;
    sw_vec2 cell = layout->size;
    sw_vec2 first = sink->is_cell_local ? swg_scale(cell, 0.5f) : sw_v2(0, 0);
    float shorter = swg_min(cell.x, cell.y);
    float automatic = sink->is_cell_local ? swg_max(AUTO_SNAP_PIXELS, shorter * AUTO_SNAP_CELLS)
                                          : AUTO_SNAP_PIXELS;
    float snap = swg_min(sink->snap == SW_AUTO ? automatic : sink->snap, shorter * MAX_SNAP_CELLS);

    // Both sides of a figure up to twice the snap distance thick could snap to one line, which
    // would flatten it. So it is not snapped along that axis, unless it is flat already.
    sw_aabb box = bounds_of(points, count);
    sw_vec2 size = swg_sub(box.max, box.min);
    sw_vec2 limit = {size.x == 0 || size.x > 2 * snap ? snap : 0,
                     size.y == 0 || size.y > 2 * snap ? snap : 0};
    for (uint32_t i = 0; i < count; i++) {
        if (layout->map->orientation == SW_TILED_ORTHOGONAL) {
            points[i] = sw_v2(snap_to_lines(points[i].x, first.x, cell.x, limit.x),
                              snap_to_lines(points[i].y, first.y, cell.y, limit.y));
        } else if (sink->is_cell_local && snap > 0) {
            points[i] = snap_to_cell(layout, points[i], swg_min(limit.x, limit.y));
        }
    }
}

// ---- Figures with corners ----

static sw_result add(swi_figure_sink *sink, sw_geometry geometry)
{
    return SWI_APPEND(&sink->arena->heap, *sink->geometries, geometry);
}

// Applies `to_body` in place, drops repeated points, and returns how many are left.
static uint32_t transform_points(const swi_figure_sink *sink, sw_vec2 *points, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        sw_vec2 point = swi_apply(sink->to_body, (double)points[i].x, (double)points[i].y);
        if (kept == 0 || !swg_equal(point, points[kept - 1])) {
            points[kept++] = point;
        }
    }
    return kept;
}

static bool is_axis_aligned_box(const sw_vec2 *p)
{
    return (p[0].x == p[1].x && p[1].y == p[2].y && p[2].x == p[3].x && p[3].y == p[0].y) ||
           (p[0].y == p[1].y && p[1].x == p[2].x && p[2].y == p[3].y && p[3].x == p[0].x);
}

// Adds the simplest geometry that has these corners: a segment, a box or a polygon.
static sw_result add_closed(swi_figure_sink *sink, sw_vec2 *points, uint32_t count)
{
    count = transform_points(sink, points, count);
    count -= count > 1 && swg_equal(points[0], points[count - 1]);
    if (count < 3) {
        return count == 2 ? add(sink, sw_segment(points[0], points[1])) : SW_OK;
    }
    if (count == 4 && !sink->only_polygons && is_axis_aligned_box(points)) {
        sw_geometry box =
            sw_box(fabsf(points[2].x - points[0].x), fabsf(points[2].y - points[0].y));
        box.offset = swg_scale(swg_add(points[0], points[2]), 0.5f);
        return add(sink, box);
    }
    return add(sink, sw_polygon(points, count));
}

// Adds a polyline, solid from both sides. Separate segments would have seams that bodies catch on.
// A tile map joins its segments itself; anywhere else it takes two one-sided chains, one each way.
static sw_result add_open(swi_figure_sink *sink, sw_vec2 *points, uint32_t count)
{
    count = transform_points(sink, points, count);
    if (count <= 2 || sink->is_cell_local) {
        for (uint32_t i = 1; i < count; i++) {
            SWI_TRY(add(sink, sw_segment(points[i - 1], points[i])));
        }
        return SW_OK;
    }
    bool closed = count > 3 && swg_equal(points[0], points[count - 1]);
    count -= closed;
    if (closed && sink->only_polygons) {
        return add(sink, sw_polygon(points, count));
    }
    sw_vec2 *reversed = swi_arena_allocate(sink->arena, count, sizeof *reversed);
    if (!reversed) {
        return SW_ERR_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        reversed[i] = points[count - 1 - i];
    }
    SWI_TRY(add(sink, closed ? sw_loop(points, count) : sw_chain(points, count)));
    return add(sink, closed ? sw_loop(reversed, count) : sw_chain(reversed, count));
}

static sw_vec2 *copy_to_pixels(swi_figure_sink *sink, const sw_vec2 *points, uint32_t count,
                               swi_affine frame)
{
    sw_vec2 *copy = swi_arena_allocate(sink->arena, count, sizeof *copy);
    for (uint32_t i = 0; copy && i < count; i++) {
        copy[i] = swi_apply(frame, (double)points[i].x, (double)points[i].y);
    }
    return copy;
}

sw_result swi_add_outline(swi_figure_sink *sink, const sw_vec2 *corners, uint32_t count,
                          swi_affine frame)
{
    sw_vec2 *points = copy_to_pixels(sink, corners, count, frame);
    return points ? add_closed(sink, points, count) : SW_ERR_MEMORY;
}

static sw_result add_straight_sided(swi_figure_sink *sink, const sw_tiled_object *object,
                                    swi_affine frame)
{
    sw_vec2 size = object->size;
    const sw_vec2 corners[4] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
    bool has_points = object->shape == SW_TILED_POLYGON || object->shape == SW_TILED_POLYLINE;
    uint32_t count = has_points ? object->points.count : 4;
    sw_vec2 *points =
        copy_to_pixels(sink, has_points ? object->points.items : corners, count, frame);
    if (!points) {
        return SW_ERR_MEMORY;
    }
    snap_points(sink, points, count);
    return object->shape == SW_TILED_POLYLINE ? add_open(sink, points, count)
                                              : add_closed(sink, points, count);
}

// ---- Round figures ----
//
// Each is an ellipse of `radii` swept along its core, the segment from -half_core to +half_core. An
// ellipse has a core of no length, and a capsule has equal radii.

// Four quarters of the ellipse, each about the end of the core on its own side.
static sw_result add_round_polygon(swi_figure_sink *sink, swi_affine frame, sw_vec2 radii,
                                   sw_vec2 half_core)
{
    // The determinant scales areas, so its root is the mean scale of lengths.
    double scale = sqrt(fabs(frame.xx * frame.yy - frame.xy * frame.yx));
    double wanted = POINTS_PER_ROOT_RADIUS * sqrt((double)swg_max(radii.x, radii.y) * scale);
    uint32_t count = MIN_ROUND_POINTS;
    while (count < wanted && count < MAX_ROUND_POINTS) {
        count += 4;
    }
    assert(count % 4 == 0 && count <= MAX_ROUND_POINTS);
    sw_vec2 ring[MAX_ROUND_POINTS + 4];
    uint32_t used = 0;
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        sw_vec2 center = {quarter % 3 == 0 ? half_core.x : -half_core.x,
                          quarter < 2 ? half_core.y : -half_core.y};
        for (uint32_t i = 0; i <= count / 4; i++) {
            uint32_t step = (quarter * count / 4 + i) % count;
            sw_rot q = sw_rot_from_angle(2 * SWG_PI * ((float)step / (float)count));
            ring[used++] = sw_v2(center.x + q.c * radii.x, center.y + q.s * radii.y);
        }
    }
    return swi_add_outline(sink, ring, used, frame);
}

static sw_result add_round(swi_figure_sink *sink, const sw_tiled_object *object, swi_affine frame)
{
    frame = swi_compose(swi_translation_by(swg_scale(object->size, 0.5f)), frame);
    sw_vec2 half = sw_v2(fabsf(object->size.x) / 2, fabsf(object->size.y) / 2);
    float least = swg_min(half.x, half.y);
    sw_vec2 radii = object->shape == SW_TILED_CAPSULE ? sw_v2(least, least) : half;
    sw_vec2 half_core = swg_sub(half, radii);

    // u and v are the two radii after every transform. The figure is still round if they are
    // equally long and perpendicular.
    swi_affine whole = swi_compose(frame, sink->to_body);
    swi_affine linear = {whole.xx, whole.xy, whole.yx, whole.yy, 0, 0};
    sw_vec2 u = swi_apply(linear, (double)radii.x, 0);
    sw_vec2 v = swi_apply(linear, 0, (double)radii.y);
    float radius = (swg_length(u) + swg_length(v)) / 2;
    if (sink->only_polygons || fabsf(swg_length(u) - swg_length(v)) > radius / ROUNDNESS ||
        fabsf(swg_dot(u, v)) > radius * radius / ROUNDNESS) {
        return add_round_polygon(sink, frame, radii, half_core);
    }
    if (swg_is_zero(half_core)) {
        sw_geometry circle = sw_circle(radius);
        circle.offset = swi_apply(whole, 0, 0);
        return add(sink, circle);
    }
    return add(sink,
               sw_capsule(swi_apply(whole, -(double)half_core.x, -(double)half_core.y),
                          swi_apply(whole, (double)half_core.x, (double)half_core.y), radius));
}

sw_result swi_add_figure(swi_figure_sink *sink, const sw_tiled_object *object, swi_affine frame)
{
    if (swi_is_point(object)) {
        return SW_OK;
    }
    bool is_round = object->shape == SW_TILED_ELLIPSE || object->shape == SW_TILED_CAPSULE;
    bool is_flat = object->size.x == 0 || object->size.y == 0;
    return is_round && !is_flat ? add_round(sink, object, frame)
                                : add_straight_sided(sink, object, frame);
}
