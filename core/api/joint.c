#include "world/joint.h"

#include "contact/refilter.h"
#include "query/shortlist.h"
#include "schema/fields.h"
#include "state/ops.h"
#include "step/removal.h"
#include "step/stages.h"
#include "world/call.h"
#include "world/ignores.h"

#include <string.h>

static sw_result read_def(const sw_world *world, const sw_joint_def *given, sw_joint_def *def,
                          uint32_t bodies[2])
{
    SWI_TRY(swi_schema_accept(&swi_joint_schema, given, def));
    return swi_check_joint_def(world, def, bodies);
}

static sw_result create(sw_world *world, const sw_joint_def *given, sw_joint_id *out)
{
    sw_joint_def def = sw_joint_def_default(SW_JOINT_DISTANCE);
    uint32_t bodies[2];
    SWI_TRY(read_def(world, given, &def, bodies));
    uint32_t old = swi_ignore_state(world, bodies[0], bodies[1]);
    SWI_TRY(swi_joint_reserve(world));
    uint32_t joint = swi_joint_add(world, &def, bodies);
    swi_refilter_bodies(world, bodies[0], bodies[1], old);
    if (out) {
        *out = swi_joint_id(world, joint);
    }
    swi_writer *calls = swi_record(world, SWI_OP_JOINT_CREATE);
    if (calls) {
        swi_schema_put(calls, &swi_joint_schema, &def);
    }
    return SW_OK;
}

sw_result sw_joint_create(sw_world *world, const sw_joint_def *def, sw_joint_id *out)
{
    SWI_CLEAR(out);
    SWI_RETURN_CALL(world, create(world, def, out));
}

static sw_result destroy(sw_world *world, sw_joint_id id)
{
    uint32_t joint;
    SWI_TRY(swi_find_joint(world, id, &joint));
    swi_destroy_joint(world, joint);
    swi_record_on(world, SWI_OP_JOINT_DESTROY, id.bits);
    return SW_OK;
}

sw_result sw_joint_destroy(sw_world *world, sw_joint_id joint)
{
    SWI_RETURN_CALL(world, destroy(world, joint));
}

bool sw_joint_exists(const sw_world *world, sw_joint_id joint)
{
    return world && swi_joint_index(world, joint) != SWI_NONE;
}

sw_result sw_joint_get(const sw_world *world, sw_joint_id joint, sw_joint_def *out)
{
    uint32_t index;
    SWI_TRY(swi_check_world(world));
    SWI_TRY(swi_find_joint(world, joint, &index));
    sw_joint_def def = swi_joint_def(world, index);
    return swi_write_struct("sw_joint_def", out, &def, sizeof def);
}

static sw_result set(sw_world *world, sw_joint_id id, const sw_joint_def *given)
{
    uint32_t joint, bodies[2];
    SWI_TRY(swi_find_joint(world, id, &joint));
    sw_joint_def def = swi_joint_def(world, joint);
    SWI_TRY(read_def(world, given, &def, bodies));
    const swi_joint *record = swi_joint_at(world, joint);
    if (def.type != record->type || bodies[0] != record->tie.bodies[0] ||
        bodies[1] != record->tie.bodies[1]) {
        return sw_fail(SW_ERR_INVALID,
                       "a joint's type and bodies cannot change; destroy it and create another");
    }
    uint32_t old = swi_ignore_state(world, bodies[0], bodies[1]);
    SWI_TRY(swi_ignore_reserve(world));
    swi_joint_change(world, joint, &def);
    swi_refilter_bodies(world, bodies[0], bodies[1], old);
    swi_writer *calls = swi_record_on(world, SWI_OP_JOINT_SET, id.bits);
    if (calls) {
        swi_schema_put(calls, &swi_joint_schema, &def);
    }
    return SW_OK;
}

sw_result sw_joint_set(sw_world *world, sw_joint_id joint, const sw_joint_def *def)
{
    SWI_RETURN_CALL(world, set(world, joint, def));
}

static sw_result set_field(sw_world *world, sw_joint_id joint, size_t offset, const void *value,
                           size_t size)
{
    sw_joint_def def = {.struct_size = sizeof def};
    SWI_TRY(sw_joint_get(world, joint, &def));
    memcpy((char *)&def + offset, value, size);
    return sw_joint_set(world, joint, &def);
}

sw_result sw_joint_set_motor_speed(sw_world *world, sw_joint_id joint, float speed)
{
    return set_field(world, joint, offsetof(sw_joint_def, motor_speed), &speed, sizeof speed);
}

sw_result sw_joint_set_target(sw_world *world, sw_joint_id joint, sw_vec2 target)
{
    return set_field(world, joint, offsetof(sw_joint_def, target), &target, sizeof target);
}

sw_result sw_joint_set_spring_target(sw_world *world, sw_joint_id joint, float target)
{
    return set_field(world, joint, offsetof(sw_joint_def, spring_target), &target, sizeof target);
}

sw_result sw_joint_set_user_data(sw_world *world, sw_joint_id joint, uint64_t user_data)
{
    return set_field(world, joint, offsetof(sw_joint_def, user_data), &user_data, sizeof user_data);
}

static sw_result get_state(const sw_world *world, sw_joint_id id, sw_joint_state *out,
                           size_t out_size)
{
    uint32_t joint;
    SWI_TRY(swi_find_joint(world, id, &joint));
    sw_joint_state state = swi_joint_measure(world, joint);
    SWI_TRY(swi_read_reaction(world, joint, &state.force, &state.torque));
    return swi_write_sized(out, out_size, &state, sizeof state);
}

sw_result sw_joint_get_state(const sw_world *world, sw_joint_id joint, sw_joint_state *out,
                             size_t out_size)
{
    SWI_RETURN_CALL(world, get_state(world, joint, out, out_size));
}

// In order of id, since a load does not keep the order of a body's own list. The buffer first
// holds the ids, and each is then replaced by its handle.
sw_result sw_body_list_joints(const sw_world *world, sw_body_id id, sw_buffer out, uint32_t *count)
{
    uint32_t body;
    SWI_TRY(swi_check_world(world));
    SWI_TRY(swi_check_buffer(out, sizeof(sw_joint_id), count));
    *count = 0;
    SWI_TRY(swi_find_body(world, id, &body));
    swi_shortlist ids = swi_shortlist_of_keys(out);
    SWI_EACH_JOINT (world, body, joint) {
        if (!swi_joint_is_lock(swi_joint_at(world, joint))) {
            swi_shortlist_offer(&ids, &(uint64_t){joint});
        }
    }
    for (uint64_t joint; swi_shortlist_take(&ids, &joint);) {
        sw_joint_id handle = swi_joint_id(world, (uint32_t)joint);
        swi_buffer_write(out, ids.kept, &handle, sizeof handle);
    }
    *count = ids.offered;
    return SW_OK;
}
