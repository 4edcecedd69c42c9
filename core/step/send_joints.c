// Sends the provider the joints that have changed, in metres.
#include "step/stages.h"

#include "step/tuning.h"
#include "world/body.h"
#include "world/joint.h"

// In N or N·m. Providers get this in place of an infinite force, which would give NaN in a solver.
#define STRONGEST_JOINT 1e15f

static sw_provider_joint describe_joint(const sw_world *world, uint32_t id,
                                        const swi_tuning *tuning)
{
    const swi_joint *joint = swi_joint_at(world, id);
    const swi_joint_traits *traits = swi_joint_traits_of(joint->type);
    float meter = world->meter;
    bool is_free = traits->gap == SWI_GAP_FREE;
    float force_unit = traits->motor_turns && !is_free ? meter * meter : meter;
    float limit_unit = traits->limit_is_angle ? 1 : meter;
    // A weld that bends about its anchor is a hinge with a spring.
    bool is_soft_weld = joint->type == SW_JOINT_WELD && swi_joint_has_spring(joint);
    sw_provider_joint metric = {
        .struct_size = sizeof(sw_provider_joint),
        .type = is_soft_weld ? SW_JOINT_REVOLUTE : joint->type,
        .flags = is_free ? 0 : joint->flags & SWI_JOINT_PARTS,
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
        .motor_speed = tuning->motor_speed,
        .max_force = swg_min(joint->max_force / force_unit, STRONGEST_JOINT),
        .hertz = tuning->hertz,
        .damping_ratio = joint->damping_ratio,
        .spring_target = joint->spring_target / (traits->spring_turns ? 1 : meter),
        .motor_velocity = tuning->motor_velocity,
        .max_torque = swg_min(joint->max_torque / (meter * meter), STRONGEST_JOINT),
    };
    if (joint->flags & SWI_JOINT_STALLED) {
        metric.max_force = 0;
        metric.lower = metric.upper = joint->motor_speed > 0 ? metric.upper : metric.lower;
    }
    return metric;
}

sw_result swi_send_joints(sw_world *world)
{
    const sw_joints_extension *joints = &world->owner.provider.plugin->joints;
    SWI_TRY(swi_check_tunings(world));
    swi_dirty_sort(world, SWI_JOINTS_TO_SEND);
    const swi_ids *ids = swi_dirty_ids(world, SWI_JOINTS_TO_SEND);
    for (uint32_t i = 0; i < ids->count; i++) {
        uint32_t id = ids->items[i];
        if (swi_joint_is_simulated(world, id)) {
            swi_tuning tuning = swi_tune_joint(world, id);
            sw_provider_joint metric = describe_joint(world, id, &tuning);
            uint32_t *flags = swi_dirty_flags(world, SWI_JOINTS_TO_SEND, id);
            bool known = *flags & SWI_SENT;
            sw_result result = (known ? joints->update_joint
                                      : joints->create_joint)(world->owner.backend, id, &metric);
            SWI_TRY(swi_slot_result(world, known ? "update_joint" : "create_joint", result));
            *flags |= SWI_SENT;
            swi_joint_note_tuning(world, id, swi_tuning_hash(&tuning));
        }
    }
    swi_dirty_clear(world, SWI_JOINTS_TO_SEND, NULL);
    return SW_OK;
}
