#include "continuous/sweep.h"

#include "contact/one_way.h"
#include "contact/verdicts.h"
#include "world/body.h"
#include "world/ignores.h"
#include "world/joint.h"

float swi_swing_of(const sw_primitive *primitive, const swg_sweep *sweep)
{
    // A point at radius r ends r times this from where it began, and is never further on its way.
    sw_rot from = sweep->from.rotation, to = sweep->to.rotation;
    float chord = swg_length(sw_v2(to.c - from.c, to.s - from.s));
    return chord > 0 ? chord * swg_furthest_point(primitive, sweep->center) : 0;
}

swi_moving_box swi_moving_box_of(const sw_primitive *primitive, const swg_sweep *sweep)
{
    return (swi_moving_box){
        swg_aabb_grow(swg_bounds(primitive, sweep->from), swi_swing_of(primitive, sweep)),
        swi_sweep_travel(sweep)};
}

// Narrows `during` to the fractions at which a point that moves from 0 by `travel` is in a range.
static void clip_to_slab(float low, float high, float travel, float during[2])
{
    if (travel == 0) {
        during[1] = low <= 0 && high >= 0 ? during[1] : -1;
        return;
    }
    during[0] = swg_max(during[0], (travel > 0 ? low : high) / travel);
    during[1] = swg_min(during[1], (travel > 0 ? high : low) / travel);
}

float swi_boxes_meet_at(swi_moving_box a, swi_moving_box b)
{
    sw_vec2 travel = swg_sub(a.travel, b.travel);
    float during[2] = {0, 1};
    clip_to_slab(b.box.min.x - a.box.max.x, b.box.max.x - a.box.min.x, travel.x, during);
    clip_to_slab(b.box.min.y - a.box.max.y, b.box.max.y - a.box.min.y, travel.y, during);
    return during[0] <= during[1] ? during[0] : INFINITY;
}

swg_sweep swi_step_sweep(const sw_world *world, uint32_t body)
{
    return (swg_sweep){swi_previous_pose(world, body), swi_body_pose(world, body),
                       swi_body_mass(world, body).center};
}

bool swi_is_jointed(const sw_world *world, uint32_t body)
{
    SWI_EACH_JOINT (world, body, joint) {
        if (!swi_joint_is_lock(swi_joint_at(world, joint))) {
            return true;
        }
    }
    return false;
}

sw_pose swi_pose_after(const swg_sweep *sweep, swi_twist twist, float time)
{
    sw_pose pose = sweep->from;
    pose.position = swg_add_scaled(pose.position, twist.linear, time);
    if (twist.angular != 0) {
        sw_rot turned = swg_rot_add(pose.rotation, swg_rot(twist.angular * time));
        sw_vec2 unit = swg_normalize(sw_v2(turned.c, turned.s));
        pose.rotation = (sw_rot){unit.x, unit.y};
        pose.position =
            swg_add(pose.position, swg_sub(swg_rotate(sweep->from.rotation, sweep->center),
                                           swg_rotate(pose.rotation, sweep->center)));
    }
    return pose;
}

static bool comes_before(const swi_strike *a, const swi_strike *b)
{
    if (a->fraction != b->fraction) {
        return a->fraction < b->fraction;
    }
    const int64_t differences[] = {
        (int64_t)a->piece.piece - b->piece.piece,
        (int64_t)a->part.shape - b->part.shape,
        (int64_t)a->part.piece - b->part.piece,
        (int64_t)a->part.cell.row - b->part.cell.row,
        (int64_t)a->part.cell.column - b->part.cell.column,
    };
    for (size_t i = 0; i < SWI_LENGTH(differences); i++) {
        if (differences[i] != 0) {
            return differences[i] < 0;
        }
    }
    return false;
}

void swi_keep_earlier(swi_strike *best, swi_strike strike)
{
    if (comes_before(&strike, best)) {
        strike.piece.primitive = strike.part.primitive = NULL;
        *best = strike;
    }
}

bool swi_may_strike(const sw_world *world, const swi_found *piece, const swg_sweep *sweep,
                    const swi_found *part, const swg_sweep *part_sweep)
{
    if (swi_is_trigger(world, part->shape) || !swi_shapes_meet(world, piece->shape, part->shape) ||
        swi_is_vetoed_at(world, piece->shape, part->shape, part->cell)) {
        return false;
    }
    const sw_primitive *target = part->primitive;
    if (target->kind != SW_PRIMITIVE_EDGE && target->kind != SW_PRIMITIVE_RING) {
        return true;
    }
    sw_vec2 middle = swg_to_world(sweep->from, swg_inner_point(piece->primitive));
    sw_vec2 offset = swg_sub(swg_to_local(part_sweep->from, middle), target->points[0]);
    return target->kind == SW_PRIMITIVE_EDGE ? swg_dot(offset, target->normals[0]) >= 0
                                             : swg_length(offset) <= target->radius;
}

bool swi_strike_holds(const sw_world *world, const swi_found *piece, const swg_sweep *sweep,
                      const swi_found *part, const swg_sweep *part_sweep, sw_vec2 normal)
{
    return swi_one_way_stops(world, part, part_sweep->from, piece, sweep->from, normal) &&
           swi_one_way_stops(world, piece, sweep->from, part, part_sweep->from, swg_neg(normal));
}
