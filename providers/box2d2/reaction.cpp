// The reactions of joints, summed over Box2D's joints that stand for each.
#include "backend.h"

#include <initializer_list>

namespace box2d2
{

void note_step_length(const sw_backend *backend, joint &record)
{
    if (body_a(backend, record)->IsAwake() || body_b(backend, record)->IsAwake() ||
        record.inverse_h == 0) {
        record.inverse_h = 1 / backend->h;
    }
}

// Adds to `sum` a share of the reaction in Box2D's last step.
static void add_reaction(reaction &sum, const joint &record, float share)
{
    // Before a joint's first step, Box2D would compute its reaction from uninitialised axes.
    for (const b2Joint *handle : {record.handle, record.spring, record.motor}) {
        if (handle && record.inverse_h > 0) {
            sum.force += handle->GetReactionForce(share * record.inverse_h);
            sum.torque += handle->GetReactionTorque(share * record.inverse_h);
        }
    }
}

// A jerk lasts for one part, so the last part's reaction alone would seldom break a joint.
void average_reactions(sw_backend *backend)
{
    for (uint32_t id = 0; id < backend->joints.count; id++) {
        joint &record = joint_at(backend, id);
        if (record.handle) {
            note_step_length(backend, record);
            add_reaction(record.mean, record, 1 / static_cast<float>(backend->parts));
        }
    }
}

void read_reaction(const sw_backend *backend, uint32_t id, float *force, float *torque)
{
    const joint &record = joint_at(backend, id);
    reaction sum = record.help;
    if (backend->base.real_substeps) {
        sum = {sum.force + record.mean.force, sum.torque + record.mean.torque};
    } else {
        add_reaction(sum, record, 1);
    }
    *force = hypotf(sum.force.x, sum.force.y);
    *torque = fabsf(sum.torque);
}

} // namespace box2d2
