#include "debug/marks.h"

#include "force/zones.h"
#include "schema/joint_traits.h"
#include "world/body.h"
#include "world/joint.h"
#include "world/piece.h"
#include "world/shape.h"

// In metres.
#define AXIS_LENGTH \
    0.5f ///< Of a joint's axis, each way, if it has no limits; and of a motor's arrow.
#define MARK_RADIUS 0.1f ///< Of a winch's drum, a motor joint's ring and a centre of mass's cross.

#define BARB_SHARE 0.25f ///< Of an arrow's length.
#define MOST_ARROWS 12   ///< Along each side of the part of a zone's shape that is in view.
#define FEWEST_ARROWS 3  ///< Along the longer side.

#define JOINT_COLOR 0x56D6E0
#define MASS_COLOR 0xF0F3F7
#define LOCK_COLOR 0xFF7A45
#define FLOW_COLOR 0x9FD8FF
#define GRAVITY_COLOR 0xD2A8FF

// Only the direction of `vector` counts. A zero one draws nothing.
static void draw_arrow(const painter *paint, sw_figure figure, sw_vec2 tail, sw_vec2 vector,
                       float length)
{
    if (swg_is_zero(vector)) {
        return;
    }
    float longest = swg_max_norm(vector);
    sw_vec2 shaft = swg_scale(swg_normalize(sw_v2(vector.x / longest, vector.y / longest)), length);
    sw_vec2 tip = swg_add(tail, shaft);
    sw_vec2 neck = swg_add_scaled(tip, shaft, -BARB_SHARE);
    sw_vec2 barb = swg_scale(swg_perp(shaft), BARB_SHARE / 2);
    const sw_vec2 points[] = {tail, tip, swg_add(neck, barb), tip, swg_sub(neck, barb)};
    emit(paint, figure, SW_FIGURE_LINE, points, SWI_LENGTH(points));
}

static void draw_ring(const painter *paint, sw_figure figure, sw_vec2 center)
{
    figure.radius = MARK_RADIUS * paint->world->meter;
    emit(paint, figure, SW_FIGURE_RING, &center, 1);
}

// ---- Joints ----

// What a joint has beside its anchors: a slider's axis, a winch's drum, or a motor joint's drive.
static void draw_mechanism(const painter *paint, sw_figure figure, const swi_joint *joint,
                           sw_rot turn_a, sw_vec2 anchor_a, sw_vec2 anchor_b)
{
    swi_joint_gap gap = swi_joint_traits_of(joint->type)->gap;
    float length = AXIS_LENGTH * paint->world->meter;
    if (gap == SWI_GAP_ALONG_AXIS) {
        sw_vec2 axis = swg_rotate(turn_a, swg_normalize(joint->axis));
        bool limited = joint->flags & SW_JOINT_LIMIT;
        emit_line(paint, figure, swg_add_scaled(anchor_a, axis, limited ? joint->lower : -length),
                  swg_add_scaled(anchor_a, axis, limited ? joint->upper : length));
    } else if (gap == SWI_GAP_LENGTH && (joint->flags & SW_JOINT_MOTOR)) {
        draw_ring(paint, figure, anchor_a);
    } else if (gap == SWI_GAP_FREE) {
        draw_ring(paint, figure, anchor_b);
        draw_arrow(paint, figure, anchor_b, swg_rotate(turn_a, joint->motor_velocity), length);
    }
}

static void draw_joint(const painter *paint, const swi_joint *joint)
{
    const sw_world *world = paint->world;
    uint32_t a = joint->tie.bodies[0];
    uint32_t b = joint->tie.bodies[1];
    if (!swi_is_enabled(world, b) || (a != SWI_NONE && !swi_is_enabled(world, a))) {
        return;
    }
    sw_pose pose_a = a == SWI_NONE ? swg_pose_at(joint->target) : swi_body_pose(world, a);
    sw_pose pose_b = swi_body_pose(world, b);
    sw_vec2 anchor_a = a == SWI_NONE ? joint->target : swg_to_world(pose_a, joint->anchor_a);
    sw_vec2 anchor_b = swg_to_world(pose_b, joint->anchor_b);
    // A static body's origin may be anywhere, so no line leads to it.
    sw_vec2 start = a == SWI_NONE || swi_is_static(world, a) ? anchor_a : pose_a.position;
    sw_vec2 end = swi_is_static(world, b) ? anchor_b : pose_b.position;
    if (swi_joint_traits_of(joint->type)->gap == SWI_GAP_FREE) {
        // A motor joint acts at B's origin, and only its spring has a place on A.
        end = anchor_b = pose_b.position;
        start = anchor_a = joint->flags & SW_JOINT_SPRING ? anchor_a : anchor_b;
    }
    sw_aabb bounds =
        swg_aabb_union(swg_aabb_between(start, end), swg_aabb_between(anchor_a, anchor_b));
    if (!swg_aabb_overlap(swg_aabb_grow(bounds, AXIS_LENGTH * world->meter), paint->view)) {
        return;
    }
    sw_figure figure = plain_figure(SW_DRAW_JOINTS, JOINT_COLOR);
    figure.body = swi_body_id(world, b);
    emit(paint, figure, SW_FIGURE_LINE, (const sw_vec2[]){start, anchor_a, anchor_b, end}, 4);
    draw_mechanism(paint, figure, joint, pose_a.rotation, anchor_a, anchor_b);
    emit(paint, figure, SW_FIGURE_POINT, &anchor_a, 1);
    emit(paint, figure, SW_FIGURE_POINT, &anchor_b, 1);
}

void swi_draw_joints(const painter *paint)
{
    for (uint32_t i = 0; i < swi_joint_slot_count(paint->world); i++) {
        const swi_joint *joint = swi_joint_at(paint->world, i);
        if ((joint->flags & SWI_ALIVE) && !swi_joint_is_lock(joint)) {
            draw_joint(paint, joint);
        }
    }
}

// ---- Centres of mass ----

// Two bars across `axis`, between which the centre cannot move along it.
static void draw_lock(const painter *paint, sw_figure figure, sw_vec2 center, sw_vec2 axis)
{
    sw_vec2 gap = swg_scale(axis, 1.5f * MARK_RADIUS * paint->world->meter);
    sw_vec2 half = swg_scale(swg_perp(gap), 1.5f);
    figure.color = LOCK_COLOR;
    for (int side = -1; side <= 1; side += 2) {
        sw_vec2 middle = swg_add_scaled(center, gap, (float)side);
        emit_line(paint, figure, swg_sub(middle, half), swg_add(middle, half));
    }
}

void swi_draw_mass(painter *paint, uint32_t body)
{
    const sw_world *world = paint->world;
    uint32_t flags = swi_motion_at(world, body)->flags;
    if (!(flags & SWI_BODY_DYNAMIC)) {
        return;
    }
    sw_pose pose = swi_body_pose(world, body);
    sw_vec2 center = swg_to_world(pose, swi_body_mass(world, body).center);
    float radius = MARK_RADIUS * world->meter;
    if (!swg_aabb_overlap(swg_aabb_grow((sw_aabb){center, center}, 3 * radius), paint->view)) {
        return;
    }
    sw_figure figure = plain_figure(SW_DRAW_MASSES, MASS_COLOR);
    figure.body = swi_body_id(world, body);
    sw_vec2 arm = swg_rotate(pose.rotation, sw_v2(radius, 0));
    emit(paint, figure, SW_FIGURE_POINT, &center, 1);
    emit_line(paint, figure, swg_sub(center, arm), swg_add(center, arm));
    emit_line(paint, figure, swg_sub(center, swg_perp(arm)), swg_add(center, swg_perp(arm)));
    if (flags & SW_BODY_LOCK_X) {
        draw_lock(paint, figure, center, sw_v2(1, 0));
    }
    if (flags & SW_BODY_LOCK_Y) {
        draw_lock(paint, figure, center, sw_v2(0, 1));
    }
}

// ---- Zones ----

static bool shape_holds(const sw_world *world, uint32_t shape, sw_pose pose, sw_vec2 point)
{
    SWI_EACH_PIECE (world, shape, piece) {
        sw_primitive primitive;
        swi_piece_primitive(world, piece, &primitive);
        if (swg_point_distance(&primitive, pose, point) < 0) {
            return true;
        }
    }
    return false;
}

// The arrows stand in rows over the part of the shape that is in view, so that some show however
// large it is.
static void draw_zone_shape(const painter *paint, const sw_zone_def *zone, uint32_t shape)
{
    const sw_world *world = paint->world;
    sw_aabb box = swi_shape_bounds(world, shape);
    box.min =
        sw_v2(swg_max(box.min.x, paint->extent.min.x), swg_max(box.min.y, paint->extent.min.y));
    box.max =
        sw_v2(swg_min(box.max.x, paint->extent.max.x), swg_min(box.max.y, paint->extent.max.y));
    sw_vec2 size = swg_sub(box.max, box.min);
    float longer = swg_max(size.x, size.y), shorter = swg_min(size.x, size.y);
    float spacing = swg_clamp(shorter / 2, longer / MOST_ARROWS, longer / FEWEST_ARROWS);
    if (!(shorter > 0 && spacing > 0)) {
        return;
    }
    int columns = (int)(size.x / spacing + 0.5f), rows = (int)(size.y / spacing + 0.5f);
    columns += columns == 0;
    rows += rows == 0;

    uint32_t body = swi_shape_at(world, shape)->body;
    sw_figure flow = plain_figure(SW_DRAW_AREAS, FLOW_COLOR);
    flow.body = swi_body_id(world, body);
    flow.shape = swi_shape_id(world, shape);
    sw_figure gravity = flow;
    gravity.color = GRAVITY_COLOR;
    float length = 0.45f * swg_min(spacing, shorter); // So each stays within its own cell.
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            sw_vec2 point = {box.min.x + size.x * ((float)column + 0.5f) / (float)columns,
                             box.min.y + size.y * ((float)row + 0.5f) / (float)rows};
            if (!shape_holds(world, shape, swi_body_pose(world, body), point)) {
                continue;
            }
            draw_arrow(paint, flow, point, zone->flow, length);
            if (zone->flags & SW_ZONE_OWN_GRAVITY) {
                draw_arrow(paint, gravity, point, zone->gravity, length);
            }
        }
    }
}

void swi_draw_zone(painter *paint, uint32_t body)
{
    const sw_world *world = paint->world;
    const sw_zone_def *zone = swi_zone_of(world, body);
    if (!zone || (swg_is_zero(zone->flow) && !(zone->flags & SW_ZONE_OWN_GRAVITY))) {
        return;
    }
    SWI_EACH_SHAPE (world, body, id) {
        const swi_shape *shape = swi_shape_at(world, id);
        if ((shape->flags & (SW_SHAPE_TRIGGER | SW_SHAPE_DISABLED)) == SW_SHAPE_TRIGGER &&
            shape->type != SW_GEOMETRY_TILES) {
            draw_zone_shape(paint, zone, id);
        }
    }
}
