#include "world/joint.h"

#include "base/args.h"
#include "world/body.h"
#include "world/piece.h"
#include "world/pool.h"
#include "world/ranges.h"
#include "world/rules.h"

#define MAX_HINGE_LIMIT (0.99f * SWG_PI)

enum {
    ALL_PARTS = SW_JOINT_LIMIT | SW_JOINT_MOTOR | SW_JOINT_SPRING
};

static const struct {
    const char *name;
    uint32_t parts;
} types[] = {
    [SW_JOINT_DISTANCE] = {"a distance joint", SW_JOINT_LIMIT | SW_JOINT_SPRING},
    [SW_JOINT_REVOLUTE] = {"a revolute joint", ALL_PARTS},
    [SW_JOINT_PRISMATIC] = {"a prismatic joint", ALL_PARTS},
    [SW_JOINT_WHEEL] = {"a wheel joint", ALL_PARTS},
    [SW_JOINT_WELD] = {"a weld joint", 0},
    [SW_JOINT_TARGET] = {"a target joint", SW_JOINT_SPRING},
};

static sw_result check_type(const sw_world *world, const sw_joint_def *def)
{
    if (def->type > SW_JOINT_TARGET) {
        return sw_fail(SW_ERR_INVALID, "the joint's type is %u; use an SW_JOINT_ type", def->type);
    }
    SWI_TRY(
        swi_check_flags("the joint's flags", def->flags, ALL_PARTS | SW_JOINT_COLLIDE_CONNECTED));
    uint32_t lacking = def->flags & ALL_PARTS & ~types[def->type].parts;
    if (lacking) {
        const char *other = lacking & SW_JOINT_MOTOR ? "motor" : "spring";
        return sw_fail(SW_ERR_INVALID, "%s has no %s; leave that out, or use another type",
                       types[def->type].name, lacking & SW_JOINT_LIMIT ? "limit" : other);
    }
    return swi_require(world, (uint64_t)SW_CAP_DISTANCE_JOINT << def->type, types[def->type].name);
}

static sw_result check_limit(const sw_world *world, const sw_joint_def *def)
{
    float most = def->type == SW_JOINT_REVOLUTE ? MAX_HINGE_LIMIT : SWI_BOUNDS * world->meter;
    SWI_TRY(swi_check_range("the lower limit", def->lower,
                            def->type == SW_JOINT_DISTANCE ? 0 : -most, most));
    return swi_check_range("the upper limit", def->upper, def->lower, most);
}

sw_result swi_check_joint_def(const sw_world *world, const sw_joint_def *def, uint32_t bodies[2])
{
    SWI_TRY(check_type(world, def));
    bodies[0] = SWI_NONE;
    if (def->type != SW_JOINT_TARGET) {
        SWI_TRY(swi_find_body(world, def->body_a, &bodies[0]));
    }
    SWI_TRY(swi_find_body(world, def->body_b, &bodies[1]));
    if (bodies[0] == bodies[1]) {
        return sw_fail(SW_ERR_INVALID, "body_a and body_b are the same body; a joint needs two");
    }
    SWI_TRY(swi_check_position(world, "anchor_a", def->anchor_a));
    SWI_TRY(swi_check_position(world, "anchor_b", def->anchor_b));
    SWI_TRY(swi_check_position(world, "target", def->target));
    SWI_TRY(swi_check_vec2("axis", def->axis, 1e9f));
    if (swg_is_zero(swg_normalize(def->axis))) {
        return sw_fail(SW_ERR_INVALID, "axis is (%g, %g); give it a direction", (double)def->axis.x,
                       (double)def->axis.y);
    }
    if (def->length != SW_AUTO) {
        SWI_TRY(swi_check_range("length", def->length, 0, 6 * SWI_BOUNDS * world->meter));
    }
    SWI_TRY(check_limit(world, def));
    float fastest = SWI_MAX_FACTOR * (def->type == SW_JOINT_PRISMATIC ? world->meter : 1);
    SWI_TRY(swi_check_range("motor_speed", def->motor_speed, -fastest, fastest));
    SWI_TRY(swi_check_range("max_force", def->max_force, 0, INFINITY));
    SWI_TRY(swi_check_range("hertz", def->hertz, 1e-3f, 1e6f));
    SWI_TRY(swi_check_range("damping_ratio", def->damping_ratio, 0, SWI_MAX_FACTOR));
    SWI_TRY(swi_check_range("break_force", def->break_force, 0, INFINITY));
    return swi_check_range("break_torque", def->break_torque, 0, INFINITY);
}

static sw_pose pose_of_a(const sw_world *world, const swi_joint *joint)
{
    uint32_t body = joint->tie.bodies[0];
    return body == SWI_NONE ? swg_pose_at(sw_v2(0, 0)) : world->motions.items[body].pose;
}

static void store(const sw_world *world, swi_joint *joint, const sw_joint_def *def)
{
    joint->flags = (joint->flags & SWI_SLOT_FLAGS) | SWI_ALIVE | def->flags;
    joint->user_data = def->user_data;
    joint->anchor_a = def->anchor_a;
    joint->anchor_b = def->anchor_b;
    joint->axis = def->axis;
    joint->target = def->target;
    joint->length = def->length;
    joint->lower = def->lower;
    joint->upper = def->upper;
    joint->motor_speed = def->motor_speed;
    joint->max_force = def->max_force;
    joint->hertz = def->hertz;
    joint->damping_ratio = def->damping_ratio;
    joint->break_force = def->break_force;
    joint->break_torque = def->break_torque;
    if (def->length == SW_AUTO) {
        sw_vec2 a = swg_to_world(pose_of_a(world, joint), def->anchor_a);
        sw_vec2 b = swg_to_world(world->motions.items[joint->tie.bodies[1]].pose, def->anchor_b);
        joint->length = def->type == SW_JOINT_DISTANCE ? swg_length(swg_sub(b, a)) : 0;
    }
}

static void count(sw_world *world, const swi_joint *joint, bool added)
{
    if (swi_joint_is_breakable(joint)) {
        world->breakable_count += added ? 1 : UINT32_MAX;
    }
    if (swi_joint_shields(joint)) {
        swi_ignore_count_joint(world, joint->tie.bodies[0], joint->tie.bodies[1], added);
    }
}

static void note_change(sw_world *world, uint32_t id)
{
    swi_mark(&world->unsent_joints, id);
    swi_body_wake(world, world->joints.items[id].tie.bodies[0]);
    swi_body_wake(world, world->joints.items[id].tie.bodies[1]);
}

sw_result swi_joint_fill(sw_world *world, uint32_t id, const sw_joint_def *def,
                         const uint32_t bodies[2])
{
    SWI_TRY(swi_ignore_reserve(world));
    swi_joint *joint = &world->joints.items[id];
    *joint = (swi_joint){.tie.bodies = {bodies[0], bodies[1]},
                         .flags = joint->flags,
                         .generation = joint->generation,
                         .type = def->type};
    store(world, joint, def);
    joint->reference_angle = swg_angle(swg_rot_between(
        pose_of_a(world, joint).rotation, world->motions.items[bodies[1]].pose.rotation));
    swi_tie_link(world, SWI_TIES(world->joints, first_joint), id);
    count(world, joint, true);
    return SW_OK;
}

sw_result swi_joint_add(sw_world *world, const sw_joint_def *def, const uint32_t bodies[2],
                        uint32_t *out)
{
    size_t room;
    SWI_TRY(swi_pool_room(&world->joint_pool, world->joints.count, 1, "joints", &room));
    SWI_TRY(swi_reserve_joints(world, room));
    SWI_TRY(swi_ignore_reserve(world));
    uint32_t had = world->joints.count;
    *out = SWI_POOL_TAKE(world->joint_pool, world->joints, tie.next[0]);
    if (*out == had) {
        world->joints.items[had] = (swi_joint){.generation = 1};
    }
    SWI_TRY(swi_joint_fill(world, *out, def, bodies));
    note_change(world, *out);
    return SW_OK;
}

static bool moves_alike(const swi_joint *a, const swi_joint *b)
{
    return !((a->flags ^ b->flags) & ALL_PARTS) && swg_equal(a->target, b->target) &&
           a->length == b->length && a->lower == b->lower && a->upper == b->upper &&
           a->motor_speed == b->motor_speed && a->max_force == b->max_force &&
           a->hertz == b->hertz && a->damping_ratio == b->damping_ratio;
}

sw_result swi_joint_change(sw_world *world, uint32_t id, const sw_joint_def *def)
{
    SWI_TRY(swi_ignore_reserve(world));
    swi_joint *joint = &world->joints.items[id];
    const swi_joint old = *joint;
    store(world, joint, def);
    count(world, joint, true);
    count(world, &old, false);

    bool reshaped = !swg_equal(old.anchor_a, joint->anchor_a) ||
                    !swg_equal(old.anchor_b, joint->anchor_b) || !swg_equal(old.axis, joint->axis);
    if (reshaped) {
        swi_make_obsolete(&joint->flags);
    }
    // A sleeping joint may already be past a lowered threshold.
    bool weakened = joint->break_force < old.break_force || joint->break_torque < old.break_torque;
    if (reshaped || weakened || !moves_alike(&old, joint)) {
        note_change(world, id);
    }
    return SW_OK;
}

void swi_joint_remove(sw_world *world, uint32_t id)
{
    swi_joint *joint = &world->joints.items[id];
    note_change(world, id);
    count(world, joint, false);
    swi_tie_unlink(world, SWI_TIES(world->joints, first_joint), id);
    swi_make_obsolete(&joint->flags);
    joint->flags &= SWI_SLOT_FLAGS;
    swi_pool_give(&world->joint_pool, id, &joint->tie.next[0], &joint->generation);
}

sw_joint_def swi_joint_def(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = &world->joints.items[id];
    const uint32_t *bodies = joint->tie.bodies;
    return (sw_joint_def){
        .struct_size = sizeof(sw_joint_def),
        .type = joint->type,
        .user_data = joint->user_data,
        .body_a = bodies[0] == SWI_NONE ? (sw_body_id){0} : swi_body_id(world, bodies[0]),
        .body_b = swi_body_id(world, bodies[1]),
        .flags = joint->flags & SWI_PUBLIC_FLAGS,
        .anchor_a = joint->anchor_a,
        .anchor_b = joint->anchor_b,
        .axis = joint->axis,
        .target = joint->target,
        .length = joint->length,
        .lower = joint->lower,
        .upper = joint->upper,
        .motor_speed = joint->motor_speed,
        .max_force = joint->max_force,
        .hertz = joint->hertz,
        .damping_ratio = joint->damping_ratio,
        .break_force = joint->break_force,
        .break_torque = joint->break_torque,
    };
}

static float past_limit(const swi_joint *joint, float travel)
{
    return joint->flags & SW_JOINT_LIMIT
               ? fabsf(travel - swg_clamp(travel, joint->lower, joint->upper))
               : 0;
}

sw_joint_state swi_joint_measure(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = &world->joints.items[id];
    sw_pose a = pose_of_a(world, joint), b = world->motions.items[joint->tie.bodies[1]].pose;
    sw_joint_state state = {
        .anchor_a =
            joint->type == SW_JOINT_TARGET ? joint->target : swg_to_world(a, joint->anchor_a),
        .anchor_b = swg_to_world(b, joint->anchor_b),
        .angle = swg_angle(
            swg_rot_between(swg_rot_add(a.rotation, swg_rot(joint->reference_angle)), b.rotation)),
    };
    sw_vec2 apart = swg_sub(state.anchor_b, state.anchor_a);
    state.travel = swg_length(apart);
    if (joint->type == SW_JOINT_PRISMATIC || joint->type == SW_JOINT_WHEEL) {
        sw_vec2 axis = swg_rotate(a.rotation, swg_normalize(joint->axis));
        state.travel = swg_dot(axis, apart);
        state.error = swg_length(sw_v2(swg_cross(axis, apart), past_limit(joint, state.travel)));
    } else if (joint->type == SW_JOINT_DISTANCE) {
        bool rigid = !(joint->flags & (SW_JOINT_LIMIT | SW_JOINT_SPRING));
        state.error = rigid ? fabsf(state.travel - joint->length) : past_limit(joint, state.travel);
    } else if (joint->type != SW_JOINT_TARGET) {
        state.error = state.travel;
    }
    return state;
}

bool swi_joint_is_simulated(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = &world->joints.items[id];
    uint32_t a = joint->tie.bodies[0], b = joint->tie.bodies[1];
    if (!(joint->flags & SWI_ALIVE) || !swi_is_enabled(world, b)) {
        return false;
    }
    if (a == SWI_NONE) {
        return swi_is_dynamic(world, b);
    }
    return swi_is_enabled(world, a) && (swi_is_dynamic(world, a) || swi_is_dynamic(world, b));
}
