// The module of joints: storing and validating the table, and moving it with the origin.
#include "schema/fields.h"
#include "world/body.h"
#include "world/digest.h"
#include "world/edit.h"
#include "world/ignores.h"
#include "world/joint_table.h"
#include "world/restore.h"

#include <string.h>

#define MAX_REFERENCE_ANGLE 4.0f ///< Pi, with room for rounding.

static const swi_owned arrays[] = {SWI_OWNS(sw_world, joints.all), {0}};

static void save(const sw_world *world, swi_writer *writer)
{
    swi_put_u32(writer, swi_joint_slot_count(world));
    for (uint32_t id = 0; id < swi_joint_slot_count(world); id++) {
        const swi_joint *joint = swi_joint_at(world, id);
        bool alive = joint->flags & SWI_ALIVE;
        swi_put_u32(writer, joint->generation);
        swi_put_u32(writer, alive);
        if (alive) {
            sw_joint_def def = swi_joint_def(world, id);
            swi_schema_put(writer, &swi_joint_schema, &def);
            swi_put_f32(writer, joint->reference_angle);
        }
    }
}

// A snapshot holds the table as it lies, and the joints that are yet to be sent.
static void write_joints(const sw_world *world, swi_writer *writer, bool exact)
{
    if (exact) {
        SWI_PUT_TABLE(writer, world->joints.all);
        SWI_PUT_TABLE(writer, *swi_dirty_ids(world, SWI_JOINTS_TO_SEND));
    } else {
        save(world, writer);
    }
    swi_id_pool_write(writer, &world->joints.ids, swi_joint_slots(world));
}

// The provider has only joints that are simulated, and will hear of any other difference.
static bool agrees_with_provider(const sw_world *world, uint32_t id)
{
    uint32_t flags = swi_joint_at(world, id)->flags & SWI_PROVIDER_FLAGS;
    bool is_simulated = swi_joint_is_simulated(world, id);
    if (flags == SWI_SENT) {
        return is_simulated;
    }
    bool is_due = flags || is_simulated;
    return flags != SWI_OBSOLETE && (!is_due || swi_is_dirty(world, SWI_JOINTS_TO_SEND, id));
}

// A lock has no body A, which a game's joint of its type must have.
static sw_result check_stored(const sw_world *world, const sw_joint_def *def, uint32_t bodies[2])
{
    if (def->body_a.bits != 0 || !swi_joint_has_body_a(def->type)) {
        return swi_check_joint_def(world, def, bodies);
    }
    bodies[0] = SWI_NONE;
    SWI_TRY(swi_find_body(world, def->body_b, &bodies[1]));
    uint32_t flags = swi_motion_at(world, bodies[1])->flags;
    SWI_VALIDATE(bodies[1], (flags & SWI_LOCK_FLAGS) && def->type == swi_lock_type(flags) &&
                                def->flags == 0 && isinf(def->break_force) &&
                                isinf(def->break_torque));
    SWI_TRY(swi_require(world, SWI_LOCK_NEEDS, "a locked axis"));
    return swi_check_joint_values(world, def);
}

static sw_result load_joint(sw_world *world, swi_reader *reader, uint32_t id)
{
    swi_joint *joint = swi_edit_joint(world, id);
    *joint = (swi_joint){.generation = swi_get_u32(reader)};
    swi_dirty_joint(world, id);
    if (swi_get_u32(reader) != 0) {
        sw_joint_def def;
        uint32_t bodies[2];
        swi_schema_get(reader, &swi_joint_schema, &def);
        float reference_angle = swi_get_f32(reader);
        swi_expect(reader, fabsf(reference_angle) <= MAX_REFERENCE_ANGLE);
        SWI_TRY(swi_reader_result(reader, "joints"));
        SWI_TRY(check_stored(world, &def, bodies));
        SWI_TRY(swi_ignore_reserve(world));
        swi_joint_fill(world, id, &def, bodies);
        joint->reference_angle = reference_angle;
    }
    return swi_reader_result(reader, "joints");
}

static sw_result load(sw_world *world, swi_reader *reader)
{
    uint32_t count = swi_get_id_count(reader, 2 * sizeof(uint32_t));
    SWI_TRY(swi_reserve_joints(world, count));
    while (world->joints.all.count < count) {
        SWI_TRY(load_joint(world, reader, world->joints.all.count++));
    }
    return SW_OK;
}

// Whether the outgoing world has this very joint, whose values are then known to be good. Not so
// for a lock, which must agree with its body.
static bool is_unchanged(const sw_world *world, uint32_t id)
{
    const sw_world *old = swi_outgoing(world);
    return old && id < swi_joint_slot_count(old) &&
           memcmp(swi_joint_at(old, id), swi_joint_at(world, id),
                  offsetof(swi_joint, sent_tuning)) == 0 &&
           !swi_joint_is_lock(swi_joint_at(old, id));
}

// Of a live joint, in a table that may hold any bytes.
static sw_result check_restored(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    uint32_t a = joint->tie.bodies[0], b = joint->tie.bodies[1], bodies[2];
    SWI_VALIDATE(id, (a == SWI_NONE || swi_is_live_body(world, a)) && swi_is_live_body(world, b));
    if (is_unchanged(world, id)) {
        return SW_OK;
    }
    sw_joint_def def = swi_joint_def(world, id);
    SWI_TRY(check_stored(world, &def, bodies));
    uint32_t known = SWI_PUBLIC_FLAGS | SWI_ALIVE | SWI_PROVIDER_FLAGS |
                     (swi_joint_can_stall(joint) ? SWI_JOINT_STALLED : 0);
    SWI_VALIDATE(id, bodies[0] == a && !(joint->flags & ~known) && joint->length != SW_AUTO &&
                         fabsf(joint->reference_angle) <= MAX_REFERENCE_ANGLE);
    return SW_OK;
}

static bool is_live(const swi_tie *tie)
{
    return ((const swi_joint *)tie)->flags & SWI_ALIVE;
}

static sw_result copy_in(sw_world *world, swi_reader *reader)
{
    uint32_t slots = swi_get_id_count(reader, sizeof(swi_joint));
    SWI_TRY(swi_reserve_joints(world, slots));
    SWI_GET_TABLE(reader, world->joints.all, slots);
    swi_dirty_read(world, SWI_JOINTS_TO_SEND, reader);
    size_t ends = 0;
    for (uint32_t id = 0; id < slots; id++) {
        const swi_joint *joint = swi_joint_at(world, id);
        if (is_live(&joint->tie)) {
            SWI_TRY(check_restored(world, id));
            SWI_TRY(swi_ignore_reserve(world));
            swi_count_joint(world, joint, true);
            if (swi_joint_is_tuned(joint)) {
                swi_dirty_tuning(world, id);
            }
            ends += joint->tie.bodies[0] == SWI_NONE ? 1 : 2;
        }
        SWI_VALIDATE(id, is_live(&joint->tie) || !(joint->flags & ~(uint32_t)SWI_PROVIDER_FLAGS));
        SWI_VALIDATE(id, agrees_with_provider(world, id));
    }
    SWI_VALIDATE(0, swi_ties_are_valid(swi_joint_ties(world), is_live, ends));
    return SW_OK;
}

// Each locked body has one lock, and there is no other.
static bool locks_are_valid(const sw_world *world)
{
    uint32_t total = 0;
    for (uint32_t body = 0; body < swi_body_slot_count(world); body++) {
        if ((swi_motion_at(world, body)->flags & SWI_LOCK_FLAGS) && swi_is_live_body(world, body)) {
            uint32_t locks = 0;
            SWI_EACH_JOINT (world, body, joint) {
                locks += swi_joint_is_lock(swi_joint_at(world, joint));
            }
            if (locks != 1) {
                return false;
            }
            total++;
        }
    }
    return total == world->joints.lock_count;
}

static sw_result read_joints(sw_world *world, swi_reader *reader, bool exact)
{
    SWI_TRY((exact ? copy_in : load)(world, reader));
    swi_id_pool_read(reader, &world->joints.ids, swi_joint_slots(world));
    swi_expect(reader, locks_are_valid(world));
    return swi_reader_result(reader, "joints");
}

static sw_result validate_joints(const sw_world *world)
{
    uint32_t breakable = 0, locks = 0, ends = 0;
    for (uint32_t id = 0; id < swi_joint_slot_count(world); id++) {
        const swi_joint *joint = swi_joint_at(world, id);
        uint32_t a = joint->tie.bodies[0], b = joint->tie.bodies[1];
        if (is_live(&joint->tie)) {
            SWI_VALIDATE(id, (a == SWI_NONE || swi_is_live_body(world, a)) &&
                                 swi_is_live_body(world, b));
            SWI_TRY(swi_schema_check(&swi_joint_schema, SWI_IN_RECORD, joint, world->meter));
            SWI_VALIDATE(id,
                         !swi_joint_is_tuned(joint) || swi_is_dirty(world, SWI_JOINTS_TO_TUNE, id));
            SWI_VALIDATE(id, !(joint->flags & SWI_JOINT_STALLED) || swi_joint_can_stall(joint));
            breakable += swi_joint_is_breakable(joint);
            locks += swi_joint_is_lock(joint);
            ends += a == SWI_NONE ? 1 : 2;
        }
        SWI_VALIDATE(id, agrees_with_provider(world, id));
    }
    SWI_VALIDATE(0,
                 breakable == world->joints.breakable_count && locks == world->joints.lock_count);
    SWI_VALIDATE(0, swi_id_pool_is_valid(&world->joints.ids, swi_joint_slots(world)));
    SWI_VALIDATE(0, swi_ties_are_valid(swi_joint_ties(world), is_live, ends));
    SWI_VALIDATE(0, locks_are_valid(world));
    return SW_OK;
}

// Along a free axis the anchor is brought up to the body, which may travel that way for ever.
static sw_vec2 shifted_lock_anchor(const sw_world *world, const swi_joint *lock, sw_vec2 offset)
{
    uint32_t body = lock->tie.bodies[1], flags = swi_motion_at(world, body)->flags;
    sw_vec2 held = swg_add(lock->anchor_a, offset), here = swi_body_pose(world, body).position;
    return swi_bounded_anchor(world, sw_v2(flags & SW_BODY_LOCK_X ? held.x : here.x,
                                           flags & SW_BODY_LOCK_Y ? held.y : here.y));
}

static void shift_joints(sw_world *world, sw_vec2 offset)
{
    bool has_locked_sleeper = false;
    for (uint32_t id = 0; id < swi_joint_slot_count(world); id++) {
        swi_joint *joint = swi_edit_joint(world, id);
        if (!(joint->flags & SWI_ALIVE) || joint->tie.bodies[0] != SWI_NONE) {
            continue;
        }
        if (swi_joint_is_lock(joint)) {
            joint->anchor_a = shifted_lock_anchor(world, joint, offset);
            has_locked_sleeper |= swi_is_asleep(world, joint->tie.bodies[1]);
            swi_make_obsolete(&joint->flags);
        } else {
            joint->target = swg_add(joint->target, offset);
        }
        swi_dirty_joint(world, id);
        swi_digest_discard(world);
    }
    // A provider must make a lock anew to move it, and may wake its whole island for that.
    for (uint32_t body = 0; has_locked_sleeper && body < swi_body_slot_count(world); body++) {
        swi_body_keep_asleep(world, body);
    }
}

const swi_module swi_joints_module = {.arrays = arrays,
                                      .write = write_joints,
                                      .read = read_joints,
                                      .validate = validate_joints,
                                      .shift = shift_joints};
