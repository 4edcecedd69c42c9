#include "world/joint.h"

#include "contact/refilter.h"
#include "state/ops.h"
#include "step/removal.h"
#include "step/stages.h"
#include "world/call.h"

static sw_result read_def(const sw_world *world, const sw_joint_def *given, sw_joint_def *def,
                          uint32_t bodies[2])
{
    SWI_TRY(swi_read_struct("sw_joint_def", given, def, SWI_JOINT_DEF_V1, sizeof *def));
    return swi_check_joint_def(world, def, bodies);
}

static sw_result create(sw_world *world, const sw_joint_def *given, sw_joint_id *out)
{
    sw_joint_def def = sw_joint_def_default(SW_JOINT_DISTANCE);
    uint32_t bodies[2], joint;
    SWI_TRY(read_def(world, given, &def, bodies));
    uint32_t old = swi_ignore_state(world, bodies[0], bodies[1]);
    SWI_TRY(swi_joint_add(world, &def, bodies, &joint));
    swi_refilter_bodies(world, bodies[0], bodies[1], old);
    if (out) {
        *out = swi_joint_id(world, joint);
    }
    swi_writer *tape = swi_record(world, SWI_OP_JOINT_CREATE);
    if (tape) {
        swi_put_joint_def(tape, &def);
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
    swi_writer *tape = swi_record(world, SWI_OP_JOINT_DESTROY);
    if (tape) {
        swi_put_u64(tape, SW_PORTABLE(id));
    }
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
    const swi_joint *record = &world->joints.items[joint];
    if (def.type != record->type || bodies[0] != record->tie.bodies[0] ||
        bodies[1] != record->tie.bodies[1]) {
        return sw_fail(SW_ERR_INVALID,
                       "a joint's type and bodies cannot change; destroy it and create another");
    }
    uint32_t old = swi_ignore_state(world, bodies[0], bodies[1]);
    SWI_TRY(swi_joint_change(world, joint, &def));
    swi_refilter_bodies(world, bodies[0], bodies[1], old);
    swi_writer *tape = swi_record(world, SWI_OP_JOINT_SET);
    if (tape) {
        swi_put_u64(tape, SW_PORTABLE(id));
        swi_put_joint_def(tape, &def);
    }
    return SW_OK;
}

sw_result sw_joint_set(sw_world *world, sw_joint_id joint, const sw_joint_def *def)
{
    SWI_RETURN_CALL(world, set(world, joint, def));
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

sw_result sw_world_list_joints(const sw_world *world, sw_buffer out, uint32_t *count)
{
    SWI_TRY(swi_check_world(world));
    SWI_TRY(swi_check_buffer(out, sizeof(sw_joint_id), count));
    *count = world->joint_pool.live;
    for (uint32_t joint = 0, found = 0; found < out.capacity && joint < world->joints.count;
         joint++) {
        if (world->joints.items[joint].flags & SWI_ALIVE) {
            sw_joint_id id = swi_joint_id(world, joint);
            swi_buffer_write(out, found++, &id, sizeof id);
        }
    }
    return SW_OK;
}
