// Fills a slice of a batch from its joints and their bodies, as joint_sim.c does for one joint.
#ifndef GRID_LANES_JOINT_LOAD_H
#define GRID_LANES_JOINT_LOAD_H

#include "lanes_joint_rows.h"

#define TAN_EIGHTH_PI 0.41421356f

/// The four words of each lane's joint that start at a field.
#define JOINT_QUAD(world, at, field) \
    gather(QUAD_AT((world)->state.joints.items, grid_joint, field), at)

_Static_assert(sizeof(grid_joint) % GRID_UNIT == 0, "a joint has a gather offset");

// A body's frame, as a joint sees it.
typedef struct simd_frame {
    simd_vec2 position, remainder, rotation, center;
} simd_frame;

LANE_FN simd_frame gather_frame(const grid_state *state, simd_uint ids)
{
    offsets at = offsets_of(ids, UNITS(grid_body));
    simd_quad pose = gather(QUAD_AT(state->bodies.items, grid_body, pose), at.at);
    simd_quad center = gather(QUAD_AT(state->bodies.items, grid_body, center), at.at);
    return (simd_frame){{pose.x, pose.y},
                        gather_vec2(state->remainders.items, offsets_of(ids, 1).at),
                        {pose.z, pose.w},
                        {center.x, center.y}};
}

// The angle of a rotation, to a few rounding errors. Symmetry brings it within pi/8 of zero, where
// the first term that the arc tangent's series leaves out, t^17/17, is under 2e-8.
LANE_FN simd_float angle_of(simd_vec2 rotation)
{
    simd_vec2 size = vec_abs(rotation);
    simd_float low = simd_min(size.x, size.y);
    simd_float high = simd_max(size.x, size.y);
    simd_mask is_diagonal = low > TAN_EIGHTH_PI * high;
    simd_float t =
        simd_select(is_diagonal, low - high, low) / simd_select(is_diagonal, low + high, high);
    simd_float t2 = t * t;
    simd_float t4 = t2 * t2;
    simd_float series = (-1.0f / 3 + t2 * (1.0f / 5)) +
                        t4 * ((-1.0f / 7 + t2 * (1.0f / 9)) +
                              t4 * ((-1.0f / 11 + t2 * (1.0f / 13)) + t4 * (-1.0f / 15)));
    simd_float angle = (t + t * t2 * series) + zero_unless(is_diagonal, splat(SWG_PI / 4));
    angle = simd_select(size.y > size.x, SWG_PI / 2 - angle, angle);
    angle = simd_select(rotation.x < 0.0f, SWG_PI - angle, angle);
    return simd_select(rotation.y < 0.0f, -angle, angle);
}

// From [-2·pi, 2·pi] into [-pi, pi].
LANE_FN simd_float wrapped(simd_float angle)
{
    return angle - zero_unless(angle > SWG_PI, splat(2 * SWG_PI)) +
           zero_unless(angle < -SWG_PI, splat(2 * SWG_PI));
}

// Places the anchors in world space, and gives the bodies' rotations. Without a body A, its frame
// is the world's, moved to the anchor or to the target.
LANE_FN void load_anchors(const grid_world *world, const joint_slice *s, const uint32_t *at,
                          simd_vec2 rotations[2])
{
    simd_quad head = JOINT_QUAD(world, at, def.type); // Then the flags, and bodies A and B.
    simd_quad anchors = JOINT_QUAD(world, at, def.anchor_a);
    simd_vec2 anchor_a = {anchors.x, anchors.y};
    simd_vec2 anchor_b = {anchors.z, anchors.w};
    simd_mask has_a = as_uint(head.z) != SW_NO_ID;
    simd_frame a = gather_frame(&world->state, as_uint(simd_select(has_a, head.z, head.w)));
    simd_frame b = gather_frame(&world->state, as_uint(head.w));
    if (simd_bitmask(simd_not(has_a))) {
        simd_quad target = JOINT_QUAD(world, at, def.target);
        simd_vec2 origin = s->type == SW_JOINT_TARGET ? (simd_vec2){target.x, target.y} : anchor_a;
        a = (simd_frame){vec_select(has_a, a.position, origin), vec_zero_unless(has_a, a.remainder),
                         vec_select(has_a, a.rotation, (simd_vec2){splat(1), splat(0)}),
                         vec_zero_unless(has_a, a.center)};
        anchor_a = vec_zero_unless(has_a, anchor_a);
    }
    grid_anchors *start = &s->batch->start;
    store_vec2(s, &start->r_a, vec_rotate(a.rotation, vec_sub(anchor_a, a.center)));
    store_vec2(s, &start->r_b, vec_rotate(b.rotation, vec_sub(anchor_b, b.center)));
    simd_vec2 apart = vec_add(vec_sub(b.position, a.position), vec_sub(b.remainder, a.remainder));
    store_vec2(s, &start->offset,
               vec_add(apart, vec_sub(vec_rotate(b.rotation, anchor_b),
                                      vec_rotate(a.rotation, anchor_a))));
    rotations[0] = a.rotation;
    rotations[1] = b.rotation;
}

// As grid_make_softness().
LANE_FN void load_spring(const grid_world *world, const joint_slice *s, simd_float hertz,
                         simd_float damping_ratio)
{
    simd_float omega = 2 * SWG_PI * simd_min(hertz, splat(GRID_SPRING_CYCLES_PER_STEP / world->dt));
    simd_float denominator = world->substep * omega + 2.0f * damping_ratio;
    simd_float stiffness = world->substep * omega * denominator;
    store(AT(s->extras->bias_rate),
          omega / simd_select(denominator > 0.0f, denominator, splat(INFINITY)));
    store(AT(s->extras->mass_scale), stiffness / (1.0f + stiffness));
}

LANE_FN void load_settings(const grid_world *world, const joint_slice *s, const uint32_t *at,
                           const simd_vec2 rotations[2])
{
    grid_joint_extras *extras = s->extras;
    simd_quad axis = JOINT_QUAD(world, at, def.axis);
    simd_quad range = JOINT_QUAD(world, at, def.reference_angle); // Then length, lower and upper.
    simd_quad motor = JOINT_QUAD(world, at, def.motor_speed); // Then max_force, hertz and damping.
    simd_quad goals = JOINT_QUAD(world, at, def.spring_target); // Then a motor joint's settings.
    store_vec2(s, &extras->start_axis, vec_rotate(rotations[0], (simd_vec2){axis.x, axis.y}));
    simd_float angle = splat(0);
    if (grid_reads_angle(s->type, s->flags)) {
        angle = wrapped(angle_of(vec_unrotate(rotations[0], rotations[1])) - range.x);
    }
    store(AT(extras->start_angle), angle);
    simd_float rest = s->type == SW_JOINT_DISTANCE ? range.y : goals.x;
    if (grid_spring_wraps(s->type, s->flags)) {
        rest = simd_select(simd_abs(rest - angle) > SWG_PI, angle + wrapped(rest - angle), rest);
    }
    store(AT(extras->rest), rest);
    if ((s->flags & SW_JOINT_SPRING) || s->type == SW_JOINT_TARGET) {
        load_spring(world, s, motor.z, motor.w);
    }
    store(AT(extras->motor_speed), motor.x);
    store(AT(extras->max_impulse), motor.y * world->substep);
    if (s->type == SW_JOINT_MOTOR_JOINT) {
        store_vec2(s, &extras->driven_velocity,
                   vec_unrotate((simd_vec2){axis.x, axis.y}, (simd_vec2){goals.y, goals.z}));
        store(AT(extras->max_angular_impulse), goals.w * world->substep);
    } else {
        store(AT(extras->lower), range.z);
        store(AT(extras->upper), range.w);
    }
}

LANE_FN void load_joint(const grid_world *world, const joint_slice *s)
{
    offsets at = offsets_of(load_uint(AT(s->batch->joints)), UNITS(grid_joint));
    simd_vec2 rotations[2];
    load_anchors(world, s, at.at, rotations);
    float ratio = world->tuning.warm_start_ratio;
    simd_quad rigid = JOINT_QUAD(world, at.at, rigid);
    store(AT(s->batch->impulses[0]), ratio * rigid.x);
    store(AT(s->batch->impulses[1]), ratio * rigid.y);
    store(AT(s->batch->force), splat(0));
    if (s->has_extras) {
        grid_joint_extras *extras = s->extras;
        simd_quad others = JOINT_QUAD(world, at.at, spring);
        store(AT(extras->third_impulse), ratio * rigid.z);
        store(AT(extras->spring_impulse), ratio * others.x);
        store(AT(extras->motor_impulse), ratio * others.y);
        store(AT(extras->lower_impulse), ratio * others.z);
        store(AT(extras->upper_impulse), ratio * others.w);
        store(AT(extras->torque), splat(0));
        load_settings(world, s, at.at, rotations);
    }
}

#endif
