#include "world/joint.h"

#include "base/args.h"
#include "schema/fields.h"
#include "world/body.h"
#include "world/digest.h"
#include "world/edit.h"
#include "world/ignores.h"
#include "world/joint_table.h"

#include <stdio.h>

// Angles wrap at pi, so a limit must stay clear of that to know which side the body is on.
#define MAX_HINGE_LIMIT (0.99f * SWG_PI)

static sw_result check_type(const sw_world *world, const sw_joint_def *def)
{
    const swi_joint_traits *traits = swi_joint_traits_of(def->type);
    if (!traits) {
        return sw_fail(SW_ERR_INVALID, "the joint's type is %u; use an SW_JOINT_ type", def->type);
    }
    uint32_t lacking = def->flags & SWI_JOINT_PARTS & ~traits->parts;
    if (lacking) {
        const char *other = lacking & SW_JOINT_MOTOR ? "motor" : "spring";
        return sw_fail(SW_ERR_INVALID, "a %s joint has no %s; leave that out, or use another type",
                       traits->name, lacking & SW_JOINT_LIMIT ? "limit" : other);
    }
    if (swi_capabilities(world) & traits->capability) {
        return SW_OK;
    }
    char purpose[40];
    (void)snprintf(purpose, sizeof purpose, "a %s joint", traits->name);
    return swi_require(world, traits->capability, purpose);
}

static sw_result check_limit_and_motor(const sw_world *world, const sw_joint_def *def)
{
    const swi_joint_traits *traits = swi_joint_traits_of(def->type);
    float most = traits->limit_is_angle ? MAX_HINGE_LIMIT : SWI_BOUNDS * world->meter;
    float least = traits->gap == SWI_GAP_LENGTH ? 0 : -most;
    SWI_TRY(swi_check_range("the lower limit", def->lower, least, most));
    SWI_TRY(swi_check_range("the upper limit", def->upper, def->lower, most));
    // A distance joint without a motor has always taken the range of one that turns.
    bool motor_slides = traits->gap == SWI_GAP_LENGTH
                            ? def->flags & SW_JOINT_MOTOR
                            : (traits->parts & SW_JOINT_MOTOR) && !traits->motor_turns;
    float fastest = SWI_MAX_FACTOR * (motor_slides ? world->meter : 1);
    return swi_check_range("motor_speed", def->motor_speed, -fastest, fastest);
}

static sw_result check_spring(const sw_world *world, const sw_joint_def *def)
{
    const swi_joint_traits *traits = swi_joint_traits_of(def->type);
    float most = traits->spring_turns ? MAX_HINGE_LIMIT : SWI_BOUNDS * world->meter;
    SWI_TRY(swi_check_range("spring_target", def->spring_target, -most, most));
    if (def->spring_target != 0 && !swi_joint_has_spring_target(traits)) {
        return sw_fail(SW_ERR_INVALID, "spring_target is %g, but a %s joint has none; set its `%s`",
                       (double)def->spring_target, traits->name,
                       traits->gap == SWI_GAP_LENGTH ? "length" : "target");
    }
    if (!(def->flags & SW_JOINT_SPRING) || def->type == SW_JOINT_MOTOR_JOINT) {
        return SW_OK;
    }
    if (def->type == SW_JOINT_WELD) {
        SWI_TRY(swi_require(world, SW_CAP_REVOLUTE_JOINT, "a weld with a spring"));
    }
    return swi_require(world, def->spring_target != 0 ? SW_CAP_SPRING_TARGET : 0,
                       "a spring_target");
}

sw_result swi_check_joint_values(const sw_world *world, const sw_joint_def *def)
{
    SWI_TRY(swi_schema_check(&swi_joint_schema, SWI_IN_DEF, def, world->meter));
    if (swg_is_zero(swg_normalize(def->axis))) {
        return sw_fail(SW_ERR_INVALID, "axis is (%g, %g); give it a direction", (double)def->axis.x,
                       (double)def->axis.y);
    }
    if (def->type == SW_JOINT_MOTOR_JOINT && !swg_is_zero(def->anchor_b)) {
        return sw_fail(SW_ERR_INVALID,
                       "anchor_b is (%g, %g), but a motor joint acts at B's origin; leave it zero",
                       (double)def->anchor_b.x, (double)def->anchor_b.y);
    }
    if (def->type == SW_JOINT_DISTANCE && (def->flags & SW_JOINT_MOTOR)) {
        SWI_TRY(swi_require(world, SW_CAP_WINCH, "a distance joint with a motor"));
    }
    SWI_TRY(check_limit_and_motor(world, def));
    return check_spring(world, def);
}

sw_result swi_check_joint_def(const sw_world *world, const sw_joint_def *def, uint32_t bodies[2])
{
    SWI_TRY(check_type(world, def));
    bodies[0] = SWI_NONE;
    if (swi_joint_has_body_a(def->type)) {
        SWI_TRY(swi_find_body(world, def->body_a, &bodies[0]));
    }
    SWI_TRY(swi_find_body(world, def->body_b, &bodies[1]));
    if (bodies[0] == bodies[1]) {
        return sw_fail(SW_ERR_INVALID, "body_a and body_b are the same body; a joint needs two");
    }
    return swi_check_joint_values(world, def);
}

static sw_pose pose_of_a(const sw_world *world, const swi_joint *joint)
{
    uint32_t body = joint->tie.bodies[0];
    return body == SWI_NONE ? swg_pose_at(sw_v2(0, 0)) : swi_body_pose(world, body);
}

// Returns the `change` bits of what differed.
static uint32_t store(sw_world *world, uint32_t id, sw_joint_def def)
{
    swi_joint *joint = swi_edit_joint(world, id);
    if (def.length == SW_AUTO) {
        sw_vec2 a = swg_to_world(pose_of_a(world, joint), def.anchor_a);
        sw_vec2 b = swg_to_world(swi_body_pose(world, joint->tie.bodies[1]), def.anchor_b);
        bool has_length = swi_joint_traits_of(def.type)->gap == SWI_GAP_LENGTH;
        def.length = has_length ? swg_length(swg_sub(b, a)) : 0;
    }
    assert(def.flags <= SWI_PUBLIC_FLAGS);
    uint32_t flipped = (joint->flags ^ def.flags) & SWI_PUBLIC_FLAGS;
    joint->flags = (joint->flags & SWI_PROVIDER_FLAGS) | SWI_ALIVE | def.flags;
    uint32_t changes = swi_schema_copy(&swi_joint_schema, SWI_IN_RECORD, joint, SWI_IN_DEF, &def);
    if (swi_joint_is_tuned(joint)) {
        swi_dirty_tuning(world, id);
    }
    // The provider has a weld with a spring as a hinge.
    changes |= def.type == SW_JOINT_WELD && (flipped & SW_JOINT_SPRING) ? SWI_RECREATES : 0;
    return changes | swi_schema_flag_changes(&swi_joint_schema, flipped);
}

sw_result swi_reserve_joints(sw_world *world, size_t count)
{
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->joints.all, count));
    SWI_TRY(swi_dirty_reserve(world, SWI_JOINTS_TO_TUNE, world->joints.all.capacity));
    return swi_dirty_reserve(world, SWI_JOINTS_TO_SEND, world->joints.all.capacity);
}

void swi_count_joint(sw_world *world, const swi_joint *joint, bool added)
{
    if (swi_joint_is_breakable(joint)) {
        world->joints.breakable_count += added ? 1 : (uint32_t)-1;
    }
    if (swi_joint_is_lock(joint)) {
        world->joints.lock_count += added ? 1 : (uint32_t)-1;
    }
    if (swi_joint_stops_collisions(joint)) {
        swi_ignore_count_joint(world, joint->tie.bodies[0], joint->tie.bodies[1], added);
    }
}

static void dirty_and_wake(sw_world *world, uint32_t id)
{
    swi_dirty_joint(world, id);
    swi_body_wake(world, swi_joint_at(world, id)->tie.bodies[0]);
    swi_body_wake(world, swi_joint_at(world, id)->tie.bodies[1]);
}

void swi_joint_fill(sw_world *world, uint32_t id, const sw_joint_def *def, const uint32_t bodies[2])
{
    swi_joint *joint = swi_edit_joint(world, id);
    *joint = (swi_joint){.tie.bodies = {bodies[0], bodies[1]},
                         .flags = joint->flags,
                         .generation = joint->generation};
    store(world, id, *def);
    joint->reference_angle = swg_angle(swg_rot_between(pose_of_a(world, joint).rotation,
                                                       swi_body_pose(world, bodies[1]).rotation));
    swi_tie_link(swi_joint_ties(world), id);
    swi_count_joint(world, joint, true);
}

sw_result swi_joint_reserve(sw_world *world)
{
    size_t room;
    SWI_TRY(swi_id_pool_room(&world->joints.ids, swi_joint_slot_count(world), 1, "joints", &room));
    SWI_TRY(swi_reserve_joints(world, room));
    return swi_ignore_reserve(world);
}

uint32_t swi_joint_add(sw_world *world, const sw_joint_def *def, const uint32_t bodies[2])
{
    uint32_t had = swi_joint_slot_count(world);
    uint32_t id = SWI_TAKE_ID(world->joints.ids, world->joints.all, tie.next[0]);
    if (id == had) {
        *swi_edit_joint(world, had) = (swi_joint){.generation = 1};
    }
    swi_joint_fill(world, id, def, bodies);
    swi_digest_replace(world, 0, swi_digest_term(world, swi_joint_hash, id));
    dirty_and_wake(world, id);
    return id;
}

static bool stays_stalled(const swi_joint *old, const swi_joint *now)
{
    return (old->flags & SWI_JOINT_STALLED) && swi_joint_can_stall(now) &&
           (now->motor_speed > 0) == (old->motor_speed > 0) && now->lower == old->lower &&
           now->upper == old->upper;
}

void swi_joint_change(sw_world *world, uint32_t id, const sw_joint_def *def)
{
    swi_joint *joint = swi_edit_joint(world, id);
    const swi_joint old = *joint;
    assert(def->type == joint->type);
    uint64_t old_hash = swi_digest_term(world, swi_joint_hash, id);
    uint32_t changes = store(world, id, *def);
    swi_digest_replace(world, old_hash, swi_digest_term(world, swi_joint_hash, id));
    joint->flags |= stays_stalled(&old, joint) ? SWI_JOINT_STALLED : 0;
    swi_count_joint(world, joint, true);
    swi_count_joint(world, &old, false);
    if (changes & SWI_RECREATES) {
        swi_make_obsolete(&joint->flags);
    }
    // A sleeping joint may already be past a lowered threshold.
    bool weakened = joint->break_force < old.break_force || joint->break_torque < old.break_torque;
    if (changes || weakened) {
        dirty_and_wake(world, id);
    }
}

void swi_joint_remove(sw_world *world, uint32_t id)
{
    swi_joint *joint = swi_edit_joint(world, id);
    swi_digest_replace(world, swi_digest_term(world, swi_joint_hash, id), 0);
    dirty_and_wake(world, id);
    swi_count_joint(world, joint, false);
    swi_tie_unlink(swi_joint_ties(world), id);
    swi_make_obsolete(&joint->flags);
    joint->flags &= SWI_PROVIDER_FLAGS;
    swi_free_id(&world->joints.ids, id, &joint->tie.next[0], &joint->generation);
}

sw_joint_def swi_joint_def(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    const uint32_t *bodies = joint->tie.bodies;
    sw_joint_def def = {
        .struct_size = sizeof def,
        .body_a = bodies[0] == SWI_NONE ? (sw_body_id){0} : swi_body_id(world, bodies[0]),
        .body_b = swi_body_id(world, bodies[1]),
        .flags = joint->flags & SWI_PUBLIC_FLAGS,
    };
    swi_schema_copy(&swi_joint_schema, SWI_IN_DEF, &def, SWI_IN_RECORD, joint);
    return def;
}

static float past_limit(const swi_joint *joint, float travel)
{
    return joint->flags & SW_JOINT_LIMIT
               ? fabsf(travel - swg_clamp(travel, joint->lower, joint->upper))
               : 0;
}

static float angle_of(const swi_joint *joint, sw_rot a, sw_rot b)
{
    // Most joints are made between bodies that face the same way, and need no sine.
    sw_rot reference =
        joint->reference_angle == 0 ? (sw_rot){1, 0} : swg_rot(joint->reference_angle);
    return swg_angle(swg_rot_between(swg_rot_add(a, reference), b));
}

sw_joint_state swi_joint_measure(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    sw_pose a = pose_of_a(world, joint), b = swi_body_pose(world, joint->tie.bodies[1]);
    swi_joint_gap gap = swi_joint_traits_of(joint->type)->gap;
    sw_joint_state state = {
        .anchor_a = gap == SWI_GAP_TO_TARGET ? joint->target : swg_to_world(a, joint->anchor_a),
        .anchor_b = swg_to_world(b, joint->anchor_b),
        .angle = angle_of(joint, a.rotation, b.rotation),
    };
    sw_vec2 apart = swg_sub(state.anchor_b, state.anchor_a);
    state.travel = swg_length(apart);
    if (gap == SWI_GAP_ALONG_AXIS) {
        sw_vec2 axis = swg_rotate(a.rotation, swg_normalize(joint->axis));
        state.travel = swg_dot(axis, apart);
        state.error = swg_length(sw_v2(swg_cross(axis, apart), past_limit(joint, state.travel)));
    } else if (gap == SWI_GAP_LENGTH) {
        bool rigid = !(joint->flags & SWI_JOINT_PARTS);
        state.error = rigid ? fabsf(state.travel - joint->length) : past_limit(joint, state.travel);
    } else if (gap == SWI_GAP_CLOSED) {
        state.error = state.travel;
    }
    return state;
}

float swi_joint_position(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    if (!swi_joint_traits_of(joint->type)->limit_is_angle) {
        return swi_joint_measure(world, id).travel;
    }
    return angle_of(joint, pose_of_a(world, joint).rotation,
                    swi_body_pose(world, joint->tie.bodies[1]).rotation);
}

void swi_joint_set_stalled(sw_world *world, uint32_t id, bool is_stalled)
{
    if (is_stalled != ((swi_joint_at(world, id)->flags & SWI_JOINT_STALLED) != 0)) {
        swi_edit_joint(world, id)->flags ^= SWI_JOINT_STALLED;
        swi_dirty_joint(world, id);
    }
}

void swi_joint_note_tuning(sw_world *world, uint32_t id, uint64_t hash)
{
    swi_edit_joint(world, id)->sent_tuning = hash;
}

bool swi_joint_is_simulated(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    uint32_t a = joint->tie.bodies[0], b = joint->tie.bodies[1];
    if (!(joint->flags & SWI_ALIVE) || !swi_is_enabled(world, b)) {
        return false;
    }
    if (a == SWI_NONE) {
        return swi_is_dynamic(world, b);
    }
    return swi_is_enabled(world, a) && (swi_is_dynamic(world, a) || swi_is_dynamic(world, b));
}
