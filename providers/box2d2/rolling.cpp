// Rolling resistance. Two bodies that have it are joined by a friction joint that resists only
// turning. Box2D's solver then weighs it against their friction, so a ball holds on a slope. The
// joint's torque is set from the normal impulses of Box2D's last step, so it comes one step late.
//
// All static bodies count as one, since none turns: a ball keeps its joint from tile to tile.
#include "backend.h"

namespace box2d2
{

static uint32_t roller_id(const sw_backend *backend, const shape &record)
{
    return body_at(backend, record.body).handle->GetType() == b2_staticBody ? SW_NO_ID
                                                                            : record.body;
}

void note_rolling(sw_backend *backend, b2Contact *contact, const b2ContactImpulse *impulse)
{
    sw_provider_pair pair;
    if (!find_pair(contact, pair)) {
        return;
    }
    const shape &a = shape_at(backend, pair.shape_a), &b = shape_at(backend, pair.shape_b);
    float lever = swg_max(a.rolling_resistance, b.rolling_resistance) * swg_max(a.radius, b.radius);
    if (lever == 0) {
        return;
    }
    roller *entry = backend->rollers.find_or_add(&backend->base.heap,
                                                 {roller_id(backend, a), roller_id(backend, b)});
    if (!entry) {
        backend->base.out_of_memory = true;
        return;
    }
    entry->touched = true;
    for (int i = 0; i < impulse->count; i++) {
        entry->impulse += lever * impulse->normalImpulses[i];
    }
}

static b2FrictionJoint *create_roller(sw_backend *backend, uint64_t key)
{
    auto lesser = static_cast<uint32_t>(key >> 32), greater = static_cast<uint32_t>(key);
    b2FrictionJointDef def;
    def.bodyA = greater == SW_NO_ID ? ground_of(backend) : body_at(backend, greater).handle;
    def.bodyB = body_at(backend, lesser).handle;
    def.collideConnected = true;
    return static_cast<b2FrictionJoint *>(backend->world.CreateJoint(&def));
}

// Sleepers have no contacts to solve, and keep their joint for when they wake.
static bool has_parted(const roller &entry)
{
    return !entry.touched && (!entry.handle || entry.handle->GetBodyA()->IsAwake() ||
                              entry.handle->GetBodyB()->IsAwake());
}

void update_rollers(sw_backend *backend)
{
    for (uint32_t i = 0; i < backend->rollers.entries.count;) {
        roller &entry = backend->rollers.entries.items[i];
        if (has_parted(entry)) {
            if (entry.handle) {
                backend->world.DestroyJoint(entry.handle);
            }
            backend->rollers.erase(&entry);
            continue;
        }
        if (entry.touched) {
            entry.handle = entry.handle ? entry.handle : create_roller(backend, entry.key);
            entry.handle->SetMaxTorque(swg_min(entry.impulse / backend->h, FLT_MAX));
            entry.impulse = 0;
            entry.touched = false;
        }
        entry.handle->GetUserData().pointer = i++;
    }
}

void forget_rollers(sw_backend *backend, const body &record)
{
    for (b2JointEdge *edge = record.handle->GetJointList(); edge; edge = edge->next) {
        // The joint may be the game's, with any user data.
        uintptr_t index = edge->joint->GetUserData().pointer;
        if (index < backend->rollers.entries.count &&
            backend->rollers.entries.items[index].handle == edge->joint) {
            backend->rollers.entries.items[index].handle = nullptr;
        }
    }
}

} // namespace box2d2
