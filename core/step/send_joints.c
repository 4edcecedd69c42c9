// Sends the provider the joints that have changed, in metres.
#include "step/stages.h"

#include "world/dirty.h"
#include "world/joint.h"

// In N or N·m. Providers get this in place of an infinite force, which would give NaN in a solver.
#define STRONGEST_JOINT 1e15f

static sw_provider_joint describe_joint(const sw_world *world, const swi_joint *joint)
{
    float meter = world->meter;
    bool motor_turns = swi_joint_traits_of(joint->type)->motor_turns;
    float limit_unit = swi_joint_traits_of(joint->type)->limit_is_angle ? 1 : meter;
    return (sw_provider_joint){
        .struct_size = sizeof(sw_provider_joint),
        .type = joint->type,
        .flags = joint->flags & SWI_JOINT_PARTS,
        .body_a = joint->tie.bodies[0],
        .body_b = joint->tie.bodies[1],
        .anchor_a = swi_to_meters(world, joint->anchor_a),
        .anchor_b = swi_to_meters(world, joint->anchor_b),
        .axis = swg_normalize(joint->axis),
        .target = swi_to_meters(world, joint->target),
        .reference_angle = joint->reference_angle,
        .length = joint->length / meter,
        .lower = joint->lower / limit_unit,
        .upper = joint->upper / limit_unit,
        .motor_speed = joint->motor_speed / (motor_turns ? 1 : meter),
        .max_force =
            swg_min(joint->max_force / (motor_turns ? meter * meter : meter), STRONGEST_JOINT),
        .hertz = joint->hertz,
        .damping_ratio = joint->damping_ratio,
    };
}

sw_result swi_send_joints(sw_world *world)
{
    const sw_joints_extension *joints = &world->owner.provider.plugin->joints;
    const swi_ids *ids = swi_dirty_ids(world, SWI_JOINTS_TO_SEND);
    for (uint32_t i = 0; i < ids->count; i++) {
        uint32_t id = ids->items[i];
        if (swi_joint_is_simulated(world, id)) {
            sw_provider_joint metric = describe_joint(world, swi_joint_at(world, id));
            uint32_t *flags = swi_dirty_flags(world, SWI_JOINTS_TO_SEND, id);
            bool known = *flags & SWI_SENT;
            sw_result result = (known ? joints->update_joint
                                      : joints->create_joint)(world->owner.backend, id, &metric);
            SWI_TRY(swi_slot_result(world, known ? "update_joint" : "create_joint", result));
            *flags |= SWI_SENT;
        }
    }
    swi_dirty_clear(world, SWI_JOINTS_TO_SEND, NULL);
    return SW_OK;
}
