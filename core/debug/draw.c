// Describes a world as figures. Shapes come from the core's own records, so every provider
// gives the same picture.
#include "contact/pairs.h"
#include "debug/marks.h"
#include "force/zones.h"
#include "tilemap/tilemap.h"
#include "world/call.h"
#include "world/piece.h"
#include "world/shape.h"

#include <float.h>

#define NORMAL_LENGTH 0.25f ///< In metres: of a contact's normal.
#define EXTENT_MARGIN 2.0f ///< In metres: how far past the last body planes and the grid are drawn.
#define MOST_GRID_LINES 1024.0f ///< On each axis; more could not be told apart.

#define GRID_COLOR 0x2C3644
#define AABB_COLOR 0xC678DD
#define CONTACT_COLOR 0xFF5C5C

static const uint32_t look_colors[] = {
    [SW_LOOK_STATIC] = 0x7FC98A,   [SW_LOOK_KINEMATIC] = 0x6FA8FF, [SW_LOOK_DYNAMIC] = 0xFFB45E,
    [SW_LOOK_SLEEPING] = 0x8F98A8, [SW_LOOK_CHARACTER] = 0xFF8AD0, [SW_LOOK_TRIGGER] = 0xF2E65C,
    [SW_LOOK_ONE_WAY] = 0x4FD6B8,  [SW_LOOK_ZONE] = 0x3FA9E8,
};

// A plane or ring has no end, a tile kind's cells belong to its map, and a disabled shape is
// nowhere.
static bool has_own_bounds(const sw_world *world, uint32_t shape)
{
    uint32_t type = swi_shape_at(world, shape)->type;
    return type != SW_GEOMETRY_PLANE && type != SW_GEOMETRY_RING && type != SW_GEOMETRY_TILES &&
           !swi_is_shape_disabled(world, shape);
}

// ---- Shapes and tiles ----

static uint32_t look_of(const sw_world *world, const swi_shape *shape)
{
    uint32_t flags = swi_motion_at(world, shape->body)->flags;
    if (shape->flags & SW_SHAPE_TRIGGER) {
        return swi_zone_of(world, shape->body) ? SW_LOOK_ZONE : SW_LOOK_TRIGGER;
    }
    if (flags & SWI_BODY_DYNAMIC) {
        return flags & SWI_BODY_ASLEEP ? SW_LOOK_SLEEPING : SW_LOOK_DYNAMIC;
    }
    if (flags & SWI_BODY_CHARACTER) {
        return SW_LOOK_CHARACTER;
    }
    if (shape->flags & SW_SHAPE_ONE_WAY) {
        return SW_LOOK_ONE_WAY;
    }
    return flags & SWI_BODY_KINEMATIC ? SW_LOOK_KINEMATIC : SW_LOOK_STATIC;
}

static sw_figure shape_figure(const sw_world *world, uint32_t part, uint32_t id)
{
    const swi_shape *shape = swi_shape_at(world, id);
    uint32_t look = look_of(world, shape);
    return (sw_figure){.body = swi_body_id(world, shape->body),
                       .shape = swi_shape_id(world, id),
                       .pose = swi_body_pose(world, shape->body),
                       .part = part,
                       .look = look,
                       .color = look_colors[look]};
}

// A plane is drawn as the part of its line that crosses the circle round `extent`.
static void draw_plane(const painter *paint, sw_figure figure, const sw_primitive *plane)
{
    sw_vec2 middle = swg_lerp(paint->extent.min, paint->extent.max, 0.5f);
    float radius = 0.5f * swg_length(swg_sub(paint->extent.max, paint->extent.min));
    sw_vec2 along = swg_perp(plane->normals[0]);
    float nearest = swg_dot(swg_sub(swg_to_local(figure.pose, middle), plane->points[0]), along);
    emit_line(paint, figure, swg_add_scaled(plane->points[0], along, nearest - radius),
              swg_add_scaled(plane->points[0], along, nearest + radius));
}

static uint32_t figure_kind(const sw_primitive *primitive)
{
    switch (primitive->kind) {
    case SW_PRIMITIVE_CIRCLE:
        return SW_FIGURE_CIRCLE;
    case SW_PRIMITIVE_RING:
        return SW_FIGURE_RING;
    case SW_PRIMITIVE_CAPSULE:
    case SW_PRIMITIVE_EDGE:
        return primitive->radius > 0 ? SW_FIGURE_CAPSULE : SW_FIGURE_LINE;
    default:
        return SW_FIGURE_POLYGON;
    }
}

// An arc round each corner, and a line along each side. They are lines so that a game which knows
// no radius on a polygon shows the true outline too.
static void draw_rounding(const painter *paint, sw_figure figure, const sw_primitive *polygon)
{
    enum {
        LAST = SW_PRIMITIVE_MAX_POINTS - 1
    };
    figure.radius = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        sw_vec2 from = polygon->normals[(i + polygon->count - 1) % polygon->count];
        sw_vec2 to = polygon->normals[i];
        float turn = swg_atan2(fabsf(swg_cross(from, to)), swg_dot(from, to));
        sw_vec2 arc[LAST + 1];
        for (int k = 0; k <= LAST; k++) {
            sw_vec2 normal = k == LAST ? to : swg_rotate(swg_rot(turn * (float)k / LAST), from);
            arc[k] = swg_add_scaled(polygon->points[i], normal, polygon->radius);
        }
        emit(paint, figure, SW_FIGURE_LINE, arc, LAST + 1);
        emit_line(paint, figure, arc[LAST],
                  swg_add_scaled(polygon->points[(i + 1) % polygon->count], to, polygon->radius));
    }
}

static void draw_shapes(painter *paint, uint32_t body)
{
    const sw_world *world = paint->world;
    SWI_EACH_SHAPE (world, body, shape) {
        sw_figure figure = shape_figure(world, SW_DRAW_SHAPES, shape);
        SWI_EACH_PIECE (world, shape, piece) {
            if (!(swi_piece_at(world, piece)->flags & SWI_PIECE_QUERIED) ||
                !swg_aabb_overlap(swi_piece_bounds(world, piece), paint->view)) {
                continue;
            }
            sw_primitive primitive;
            swi_piece_primitive(world, piece, &primitive);
            figure.radius = primitive.radius;
            if (primitive.kind == SW_PRIMITIVE_PLANE) {
                draw_plane(paint, figure, &primitive);
            } else {
                emit(paint, figure, figure_kind(&primitive), primitive.points, primitive.count);
            }
            if (swg_is_polygon(&primitive) && primitive.radius > 0) {
                draw_rounding(paint, figure, &primitive);
            }
        }
    }
}

static void draw_tile_edge(void *context, uint32_t shape, sw_vec2 a, sw_vec2 b)
{
    const painter *paint = context;
    emit_line(paint, shape_figure(paint->world, SW_DRAW_TILES, shape), a, b);
}

static void draw_tiles(painter *paint, uint32_t body)
{
    swi_tilemap_outline(paint->world, body, paint->extent, draw_tile_edge, paint);
}

static void draw_aabbs(painter *paint, uint32_t body)
{
    const sw_world *world = paint->world;
    SWI_EACH_SHAPE (world, body, shape) {
        if (!has_own_bounds(world, shape)) {
            continue;
        }
        sw_aabb box = swi_shape_bounds(world, shape);
        if (swg_aabb_overlap(box, paint->view)) {
            sw_figure figure = plain_figure(SW_DRAW_AABBS, AABB_COLOR);
            figure.body = swi_body_id(world, body);
            figure.shape = swi_shape_id(world, shape);
            const sw_vec2 corners[] = {
                box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
            emit(paint, figure, SW_FIGURE_POLYGON, corners, 4);
        }
    }
}

// ---- Contacts and the grid ----

static void draw_contact(void *context, const sw_event *contact)
{
    const painter *paint = context;
    sw_vec2 tip =
        swg_add_scaled(contact->point, contact->normal, NORMAL_LENGTH * paint->world->meter);
    if (!swg_is_zero(contact->normal) &&
        swg_aabb_overlap(swg_aabb_between(contact->point, tip), paint->view)) {
        sw_figure figure = plain_figure(SW_DRAW_CONTACTS, CONTACT_COLOR);
        figure.body = contact->body_b;
        emit_line(paint, figure, contact->point, tip);
        emit(paint, figure, SW_FIGURE_POINT, &contact->point, 1);
    }
}

static void draw_contacts(painter *paint, uint32_t body)
{
    swi_visit_contacts(paint->world, body, draw_contact, paint);
}

// Of the provider's broad phase, or 0 if that is not a grid.
static float cell_size_of(const sw_world *world)
{
    const swi_plugin *plugin = world->owner.provider.plugin;
    sw_profile profile = {.cell_size = 0};
    if (plugin->profile.read_profile) {
        plugin->profile.read_profile(world->owner.backend, &profile);
    }
    return profile.cell_size * world->meter;
}

static void draw_grid(const painter *paint)
{
    float cell = cell_size_of(paint->world);
    sw_aabb box = paint->extent;
    sw_vec2 size = swg_sub(box.max, box.min);
    if (!(cell > 0) || swg_max(size.x, size.y) > MOST_GRID_LINES * cell) {
        return;
    }
    sw_figure figure = plain_figure(SW_DRAW_GRID, GRID_COLOR);
    sw_vec2 first = {ceilf(box.min.x / cell), ceilf(box.min.y / cell)};
    for (int i = 0; i <= (int)MOST_GRID_LINES; i++) {
        sw_vec2 at = {(first.x + (float)i) * cell, (first.y + (float)i) * cell};
        if (at.x <= box.max.x) {
            emit_line(paint, figure, sw_v2(at.x, box.min.y), sw_v2(at.x, box.max.y));
        }
        if (at.y <= box.max.y) {
            emit_line(paint, figure, sw_v2(box.min.x, at.y), sw_v2(box.max.x, at.y));
        }
    }
}

// ---- The call ----

static sw_aabb body_extent(const sw_world *world, uint32_t body)
{
    sw_pose pose = swi_body_pose(world, body);
    sw_aabb extent = {pose.position, pose.position};
    sw_aabb cells;
    if (swi_tilemap_bounds(world, body, &cells)) {
        extent = swg_aabb_union(extent, cells);
    }
    SWI_EACH_SHAPE (world, body, id) {
        if (has_own_bounds(world, id)) {
            extent = swg_aabb_union(extent, swi_shape_bounds(world, id));
        }
    }
    return extent;
}

static sw_aabb world_extent(const sw_world *world)
{
    sw_aabb extent = {{0, 0}, {0, 0}};
    bool first = true;
    for (uint32_t body = 0; body < swi_body_slot_count(world); body++) {
        if (swi_is_enabled(world, body)) {
            sw_aabb own = body_extent(world, body);
            extent = first ? own : swg_aabb_union(extent, own);
            first = false;
        }
    }
    return swg_aabb_grow(extent, EXTENT_MARGIN * world->meter);
}

void sw_debug_draw_init(sw_debug_draw *draw, size_t size)
{
    static const sw_debug_draw defaults = {.parts =
                                               SW_DRAW_SHAPES | SW_DRAW_TILES | SW_DRAW_JOINTS};
    swi_init_struct(draw, size, &defaults, sizeof defaults);
}

static sw_result begin_painting(painter *paint, const sw_debug_draw *given)
{
    sw_debug_draw *def = &paint->def;
    SWI_TRY(swi_read_struct("sw_debug_draw", given, def, SWI_DEBUG_DRAW_V1, sizeof *def));
    SWI_TRY(swi_check_flags("parts", def->parts, SW_DRAW_ALL));
    sw_aabb view = def->view;
    if (!def->draw) {
        return sw_fail(SW_ERR_INVALID, "draw is NULL; give the function that draws a figure");
    }
    if (!(view.min.x <= view.max.x && view.min.y <= view.max.y)) {
        return sw_fail(
            SW_ERR_INVALID, "view runs from (%g, %g) to (%g, %g); its min must not pass its max",
            (double)view.min.x, (double)view.min.y, (double)view.max.x, (double)view.max.y);
    }
    if (swg_is_zero(view.min) && swg_is_zero(view.max)) {
        paint->view = (sw_aabb){{-FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX}};
        paint->extent = world_extent(paint->world);
        return SW_OK;
    }
    paint->view = view;
    paint->extent = swg_aabb_clamp(view, 2 * SWI_BOUNDS * paint->world->meter);
    return SW_OK;
}

// Draws one part, if it is asked for. It goes body by body, so that a caller gets the figures of
// each body together.
static void draw_bodies(painter *paint, uint32_t part, void (*draw)(painter *paint, uint32_t body))
{
    const sw_world *world = paint->world;
    for (uint32_t body = 0; (paint->def.parts & part) && body < swi_body_slot_count(world);
         body++) {
        if (swi_is_enabled(world, body)) {
            draw(paint, body);
        }
    }
}

// From back to front.
static void paint_parts(painter *paint)
{
    if (paint->def.parts & SW_DRAW_GRID) {
        draw_grid(paint);
    }
    draw_bodies(paint, SW_DRAW_TILES, draw_tiles);
    draw_bodies(paint, SW_DRAW_SHAPES, draw_shapes);
    draw_bodies(paint, SW_DRAW_AABBS, draw_aabbs);
    if (paint->def.parts & SW_DRAW_JOINTS) {
        swi_draw_joints(paint);
    }
    draw_bodies(paint, SW_DRAW_CONTACTS, draw_contacts);
    draw_bodies(paint, SW_DRAW_MASSES, swi_draw_mass);
    if (swi_has_zones(paint->world)) {
        draw_bodies(paint, SW_DRAW_AREAS, swi_draw_zone);
    }
}

sw_result sw_world_draw(const sw_world *world, const sw_debug_draw *draw)
{
    SWI_TRY(swi_check_world(world));
    painter paint = {.world = world,
                     .def = sw_debug_draw_default(NULL, NULL),
                     .host_mode = swi_float_mode_enter()};
    sw_result result = begin_painting(&paint, draw);
    if (result == SW_OK) {
        paint_parts(&paint);
    }
    swi_float_mode_leave(paint.host_mode);
    return result;
}
