#include "assets/tiled/figures.h"

#include "base/memory.h"
#include "geometry/vec.h"

#include <string.h>

enum {
    FEWEST_ROUND_POINTS = 16,
    MOST_ROUND_POINTS = 64
};

sw_result swi_list_add(swi_arena *arena, swi_list *list, const void *item)
{
    if (list->count == list->capacity) {
        size_t capacity = 2 * (size_t)list->count + 1;
        void *more =
            capacity <= UINT32_MAX ? swi_arena_allocate(arena, capacity, list->stride) : NULL;
        if (!more) {
            sw_fail(SW_ERR_MEMORY, "out of memory");
            return SW_ERR_MEMORY;
        }
        list->items =
            list->count ? memcpy(more, list->items, (size_t)list->count * list->stride) : more;
        list->capacity = (uint32_t)capacity;
    }
    memcpy((char *)list->items + (size_t)list->count++ * list->stride, item, list->stride);
    return SW_OK;
}

bool swi_is_point(const sw_tiled_object *object)
{
    return object->shape == SW_TILED_POINT ||
           (object->shape <= SW_TILED_CAPSULE && swg_is_zero(object->size));
}

static sw_aabb bounds_of(const sw_vec2 *points, uint32_t count, sw_aabb box)
{
    for (uint32_t i = 0; i < count; i++) {
        box = swg_aabb_union(box, (sw_aabb){points[i], points[i]});
    }
    return box;
}

void swi_bound_figures(sw_span geometries, sw_vec2 offset, sw_aabb *box)
{
    for (uint32_t i = 0; i < geometries.count; i++) {
        const sw_geometry *geometry = SW_AT(sw_geometry, geometries, i);
        sw_vec2 ends[2] = {geometry->a, geometry->b};
        if (geometry->type == SW_GEOMETRY_BOX) {
            ends[0] = swg_scale(geometry->a, 0.5f);
            ends[1] = swg_neg(ends[0]);
        }
        sw_aabb own = geometry->points
                          ? bounds_of(geometry->points, geometry->point_count, SWI_NO_BOUNDS)
                          : swg_aabb_grow(bounds_of(ends, 2, SWI_NO_BOUNDS), geometry->radius);
        sw_vec2 shift = swg_add(offset, geometry->offset);
        *box = swg_aabb_union(*box, (sw_aabb){swg_add(own.min, shift), swg_add(own.max, shift)});
    }
}

// ---- Snapping ----

static float snap_to_lines(float value, float first, float spacing, float snap)
{
    float line = first + floorf((value - first) / spacing + 0.5f) * spacing;
    return fabsf(value - line) <= snap ? line : value;
}

static sw_vec2 snap_to_cell(const swi_layout *layout, sw_vec2 point, float snap)
{
    sw_vec2 snapped = point;
    for (uint32_t i = 0; i < layout->corner_count; i++) {
        sw_vec2 corner = layout->corners[i];
        sw_vec2 side = swg_sub(layout->corners[(i + 1) % layout->corner_count], corner);
        sw_vec2 from = swg_sub(point, corner);
        if (swg_length(from) <= 1.5f * snap) {
            return corner;
        }
        float along = swg_is_zero(side) ? 0 : swg_dot(from, side) / swg_dot(side, side);
        sw_vec2 foot = swg_add_scaled(corner, side, swg_clamp(along, 0, 1));
        if (swg_length(swg_sub(point, foot)) <= snap) {
            snapped = foot;
        }
    }
    return snapped;
}

static void snap_points(const swi_easel *easel, sw_vec2 *points, uint32_t count)
{
    const swi_layout *layout = easel->layout;
    sw_vec2 cell = layout->size;
    sw_vec2 first = easel->about_cell ? swg_scale(cell, 0.5f) : sw_v2(0, 0);
    float shorter = swg_min(cell.x, cell.y);
    float usual = easel->about_cell ? swg_max(0.5f, shorter / 64) : 0.5f;
    float snap = swg_min(easel->snap == SW_AUTO ? usual : easel->snap, shorter / 8);

    // What is thinner than the snap would be flattened. A line has nothing to lose.
    sw_aabb box = bounds_of(points, count, SWI_NO_BOUNDS);
    sw_vec2 size = swg_sub(box.max, box.min);
    sw_vec2 limit = {size.x == 0 || size.x > 2 * snap ? snap : 0,
                     size.y == 0 || size.y > 2 * snap ? snap : 0};
    for (uint32_t i = 0; i < count; i++) {
        if (layout->map->orientation == SW_TILED_ORTHOGONAL) {
            points[i] = sw_v2(snap_to_lines(points[i].x, first.x, cell.x, limit.x),
                              snap_to_lines(points[i].y, first.y, cell.y, limit.y));
        } else if (easel->about_cell && snap > 0) {
            points[i] = snap_to_cell(layout, points[i], swg_min(limit.x, limit.y));
        }
    }
}

// ---- Figures with corners ----

static sw_result add(swi_easel *easel, sw_geometry geometry)
{
    easel->geometries.stride = sizeof geometry;
    return swi_list_add(easel->arena, &easel->geometries, &geometry);
}

// Takes pixels to the easel's frame, drops repeats, and returns how many are left.
static uint32_t place_points(const swi_easel *easel, sw_vec2 *points, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        sw_vec2 point = swi_apply(easel->place, (double)points[i].x, (double)points[i].y);
        if (kept == 0 || !swg_equal(point, points[kept - 1])) {
            points[kept++] = point;
        }
    }
    return kept;
}

static bool is_upright_box(const sw_vec2 *p)
{
    return (p[0].x == p[1].x && p[1].y == p[2].y && p[2].x == p[3].x && p[3].y == p[0].y) ||
           (p[0].y == p[1].y && p[1].x == p[2].x && p[2].y == p[3].y && p[3].x == p[0].x);
}

static sw_result add_closed(swi_easel *easel, sw_vec2 *points, uint32_t count)
{
    count = place_points(easel, points, count);
    count -= count > 1 && swg_equal(points[0], points[count - 1]);
    if (count < 3) {
        return count == 2 ? add(easel, sw_segment(points[0], points[1])) : SW_OK;
    }
    if (count == 4 && is_upright_box(points)) {
        sw_geometry box =
            sw_box(fabsf(points[2].x - points[0].x), fabsf(points[2].y - points[0].y));
        box.offset = swg_scale(swg_add(points[0], points[2]), 0.5f);
        return add(easel, box);
    }
    return add(easel, sw_polygon(points, count));
}

// A line is solid from both sides. Tile maps join segments up themselves; elsewhere it takes a
// chain each way to have no seams.
static sw_result add_open(swi_easel *easel, sw_vec2 *points, uint32_t count)
{
    count = place_points(easel, points, count);
    if (count <= 2 || easel->about_cell) {
        for (uint32_t i = 1; i < count; i++) {
            SWI_TRY(add(easel, sw_segment(points[i - 1], points[i])));
        }
        return SW_OK;
    }
    bool closed = count > 3 && swg_equal(points[0], points[count - 1]);
    count -= closed;
    sw_vec2 *back = swi_arena_allocate(easel->arena, count, sizeof *back);
    if (!back) {
        return SW_ERR_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        back[i] = points[count - 1 - i];
    }
    SWI_TRY(add(easel, closed ? sw_loop(points, count) : sw_chain(points, count)));
    return add(easel, closed ? sw_loop(back, count) : sw_chain(back, count));
}

static sw_vec2 *in_pixels(swi_easel *easel, const sw_vec2 *points, uint32_t count, swi_affine frame)
{
    sw_vec2 *copy = swi_arena_allocate(easel->arena, count, sizeof *copy);
    for (uint32_t i = 0; copy && i < count; i++) {
        copy[i] = swi_apply(frame, (double)points[i].x, (double)points[i].y);
    }
    return copy;
}

sw_result swi_add_outline(swi_easel *easel, const sw_vec2 *corners, uint32_t count)
{
    sw_vec2 *points = in_pixels(easel, corners, count, swi_shift(0, 0));
    return points ? add_closed(easel, points, count) : SW_ERR_MEMORY;
}

static sw_result add_cornered(swi_easel *easel, const sw_tiled_object *object, swi_affine frame)
{
    sw_vec2 size = object->size;
    const sw_vec2 corners[4] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
    bool has_points = object->shape == SW_TILED_POLYGON || object->shape == SW_TILED_POLYLINE;
    uint32_t count = has_points ? object->points.count : 4;
    sw_vec2 *points = in_pixels(easel, has_points ? object->points.items : corners, count, frame);
    if (!points) {
        return SW_ERR_MEMORY;
    }
    snap_points(easel, points, count);
    return (object->shape == SW_TILED_POLYLINE ? add_open : add_closed)(easel, points, count);
}

// ---- Round figures: an ellipse of `radii`, drawn out by `stretch` each way from the centre ----

static sw_result add_round_polygon(swi_easel *easel, swi_affine frame, sw_vec2 radii,
                                   sw_vec2 stretch)
{
    // Within about a quarter of a pixel.
    double zoom = sqrt(fabs(frame.xx * frame.yy - frame.xy * frame.yx));
    double wanted = 4.5 * sqrt((double)swg_max(radii.x, radii.y) * zoom);
    uint32_t count = FEWEST_ROUND_POINTS;
    while (count < wanted && count < MOST_ROUND_POINTS) {
        count += 4;
    }
    sw_vec2 ring[MOST_ROUND_POINTS + 4];
    uint32_t used = 0;
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        sw_vec2 center = {quarter % 3 == 0 ? stretch.x : -stretch.x,
                          quarter < 2 ? stretch.y : -stretch.y};
        for (uint32_t i = 0; i <= count / 4; i++) {
            uint32_t step = (quarter * count / 4 + i) % count;
            sw_rot q = sw_rot_from_angle(2 * SWG_PI * ((float)step / (float)count));
            ring[used++] = sw_v2(center.x + q.c * radii.x, center.y + q.s * radii.y);
        }
    }
    sw_vec2 *points = in_pixels(easel, ring, used, frame);
    return points ? add_closed(easel, points, used) : SW_ERR_MEMORY;
}

static sw_result add_round(swi_easel *easel, const sw_tiled_object *object, swi_affine frame)
{
    frame = swi_then(swi_shift_by(swg_scale(object->size, 0.5f)), frame);
    sw_vec2 half = sw_v2(fabsf(object->size.x) / 2, fabsf(object->size.y) / 2);
    float least = swg_min(half.x, half.y);
    sw_vec2 radii = object->shape == SW_TILED_CAPSULE ? sw_v2(least, least) : half;
    sw_vec2 stretch = swg_sub(half, radii);

    swi_affine whole = swi_then(frame, easel->place);
    swi_affine linear = {whole.xx, whole.xy, whole.yx, whole.yy, 0, 0};
    sw_vec2 u = swi_apply(linear, (double)radii.x, 0);
    sw_vec2 v = swi_apply(linear, 0, (double)radii.y);
    float radius = (swg_length(u) + swg_length(v)) / 2;
    if (fabsf(swg_length(u) - swg_length(v)) > radius / 100 ||
        fabsf(swg_dot(u, v)) > radius * radius / 100) {
        return add_round_polygon(easel, frame, radii, stretch);
    }
    if (swg_is_zero(stretch)) {
        sw_geometry circle = sw_circle(radius);
        circle.offset = swi_apply(whole, 0, 0);
        return add(easel, circle);
    }
    return add(easel, sw_capsule(swi_apply(whole, -(double)stretch.x, -(double)stretch.y),
                                 swi_apply(whole, (double)stretch.x, (double)stretch.y), radius));
}

sw_result swi_add_figure(swi_easel *easel, const sw_tiled_object *object, swi_affine frame)
{
    if (swi_is_point(object)) {
        return SW_OK;
    }
    bool is_round = object->shape == SW_TILED_ELLIPSE || object->shape == SW_TILED_CAPSULE;
    bool is_flat = object->size.x == 0 || object->size.y == 0;
    return is_round && !is_flat ? add_round(easel, object, frame)
                                : add_cornered(easel, object, frame);
}
