// Putting bodies to sleep, and sleep speeds.
//
// Box2D's own sleep speed is compiled in. It is forbidden to put a body that has another to sleep,
// and so that body's whole island. This file finds such islands, and times their rest.
#include "backend.h"

namespace box2d2
{

static sw_result put_to_sleep(sw_backend *backend, sw_span bodies)
{
    for (uint32_t i = 0; i < bodies.count; i++) {
        const body &record = body_at(backend, *SW_AT(uint32_t, bodies, i));
        assert(record.mass > 0);
        mover_at(backend, record.mover_index).must_sleep = backend->has_new_sleepers = true;
    }
    return SW_OK;
}

const sw_sleep_extension sleep_extension = {sizeof(sw_sleep_extension), 0, put_to_sleep};

// Gives the name of a protected function.
struct contact_access : b2Contact {
    using b2Contact::Update;
};

// A kinematic body that stands still is awake for a while, and would wake all that it holds. If it
// holds an awake body too, Box2D wakes it again.
static bool is_at_rest(const b2Body *handle)
{
    return !handle->IsAwake() ||
           (handle->GetType() == b2_kinematicBody && handle->IsSleepingAllowed());
}

// Box2D updates only the contacts of awake bodies, and wakes a whole island through those that
// touch. Without this, a blow would wake a new stack one box at a time, and drive each into the
// next.
static void sleep_with_contacts(sw_backend *backend, b2Body *handle)
{
    for (b2ContactEdge *edge = handle->GetContactList(); edge; edge = edge->next) {
        b2Contact *contact = edge->contact;
        bool other_rests = is_at_rest(edge->other);
        if (backend->listener.ShouldCollide(contact->GetFixtureA(), contact->GetFixtureB())) {
            (contact->*&contact_access::Update)(&backend->listener);
        }
        if (other_rests) {
            edge->other->SetAwake(false);
        }
    }
    for (b2JointEdge *edge = handle->GetJointList(); edge; edge = edge->next) {
        if (is_at_rest(edge->other)) {
            edge->other->SetAwake(false);
        }
    }
    handle->SetAwake(false);
}

// Box2D's step wakes again those that touch an awake body, or are joined to one.
void settle_new_sleepers(sw_backend *backend)
{
    if (!backend->has_new_sleepers) {
        return;
    }
    find_new_pairs(backend);
    round_new_contacts(backend);
    begin_collision_pass(backend);
    for (uint32_t index = 0; index < backend->movers.count; index++) {
        mover &entry = mover_at(backend, index);
        if (entry.must_sleep) {
            sleep_with_contacts(backend, entry.handle);
            entry.must_sleep = entry.was_awake = false;
        }
    }
    backend->has_new_sleepers = false;
}

void set_sleep_traits(sw_backend *backend, body &record, const sw_provider_body *def)
{
    bool was_awake = record.handle->IsAwake();
    backend->bodies_with_sleep_speed -= record.has_sleep_speed;
    record.never_sleeps = (def->flags & SW_BODY_NEVER_SLEEP) != 0;
    record.sleep_speed = swp_sleep_speed(def);
    record.has_sleep_speed = record.sleep_speed >= 0;
    backend->bodies_with_sleep_speed += record.has_sleep_speed;
    record.handle->SetSleepingAllowed(!record.never_sleeps && !record.has_sleep_speed);
    // Forbidding sleep has woken it.
    if (!was_awake && !record.never_sleeps) {
        record.handle->SetAwake(false);
    }
}

static float reach_of(const b2Shape *geometry, b2Vec2 center)
{
    float furthest = 0;
    if (geometry->GetType() == b2Shape::e_circle) {
        furthest = b2Distance(static_cast<const b2CircleShape *>(geometry)->m_p, center);
    } else if (geometry->GetType() == b2Shape::e_edge) {
        const auto &edge = *static_cast<const b2EdgeShape *>(geometry);
        furthest = swg_max(b2Distance(edge.m_vertex1, center), b2Distance(edge.m_vertex2, center));
    } else if (geometry->GetType() == b2Shape::e_polygon) {
        const auto &polygon = *static_cast<const b2PolygonShape *>(geometry);
        for (int i = 0; i < polygon.m_count; i++) {
            furthest = swg_max(furthest, b2Distance(polygon.m_vertices[i], center));
        }
    }
    return furthest + geometry->m_radius;
}

static float reach_of(body &record)
{
    if (record.reach == 0) {
        const b2Fixture *each = record.handle->GetFixtureList();
        record.reach = each ? 0 : SWP_SHAPELESS_RADIUS;
        for (; each; each = each->GetNext()) {
            record.reach = swg_max(record.reach, reach_of(each->GetShape(), record.center));
        }
    }
    return record.reach;
}

static bool is_slow(body &record)
{
    float speed = record.handle->GetLinearVelocity().Length();
    float spin = fabsf(record.handle->GetAngularVelocity());
    if (record.has_sleep_speed) {
        return !record.never_sleeps && speed + spin * reach_of(record) <= record.sleep_speed;
    }
    return record.handle->IsSleepingAllowed() && speed <= b2_linearSleepTolerance &&
           spin <= b2_angularSleepTolerance;
}

// Returns whether some body with a sleep speed is ready to sleep.
static bool time_rest(const sw_backend *backend, float dt)
{
    bool is_any_ready = false;
    for (uint32_t index = 0; index < backend->movers.count; index++) {
        const mover &entry = mover_at(backend, index);
        body &record = body_at(backend, entry.id);
        record.rest_time = entry.handle->IsAwake() && is_slow(record) ? record.rest_time + dt : 0;
        record.island = entry.id;
        record.island_rests = record.rest_time >= b2_timeToSleep;
        is_any_ready |= record.has_sleep_speed && record.island_rests;
    }
    return is_any_ready;
}

// Union-find, with path halving.
static body &root_of(const sw_backend *backend, uint32_t id)
{
    while (body_at(backend, id).island != id) {
        uint32_t &parent = body_at(backend, id).island;
        id = parent = body_at(backend, parent).island;
    }
    return body_at(backend, id);
}

// A static body is never awake, and joins no islands.
static void join_islands(const sw_backend *backend, uint32_t a, uint32_t b)
{
    if (a != SW_NO_ID && body_at(backend, a).handle->IsAwake() &&
        body_at(backend, b).handle->IsAwake()) {
        body &kept = root_of(backend, a), &merged = root_of(backend, b);
        kept.island_rests &= merged.island_rests;
        merged.island = kept.island;
    }
}

// One of the two is the game's own, which is in no island here. While it is awake, it keeps the
// other awake.
static void join_foreign(const sw_backend *backend, const b2Contact *contact, sw_provider_pair pair)
{
    bool is_a_own = pair.shape_a != SW_NO_ID;
    uint32_t own = is_a_own ? pair.shape_a : pair.shape_b;
    const b2Body *other = (is_a_own ? contact->GetFixtureB() : contact->GetFixtureA())->GetBody();
    if (own != SW_NO_ID && other->IsAwake() &&
        body_at(backend, shape_at(backend, own).body).handle->IsAwake()) {
        root_of(backend, shape_at(backend, own).body).island_rests = false;
    }
}

static void find_islands(sw_backend *backend)
{
    for (b2Contact *each = backend->world.GetContactList(); each; each = each->GetNext()) {
        sw_provider_pair pair;
        if (!each->IsTouching() || !each->IsEnabled()) {
            continue;
        }
        if (find_pair(each, pair)) {
            join_islands(backend, shape_at(backend, pair.shape_a).body,
                         shape_at(backend, pair.shape_b).body);
        } else {
            join_foreign(backend, each, pair);
        }
    }
    for (uint32_t id = 0; id < backend->joints.count; id++) {
        const joint &record = joint_at(backend, id);
        if (record.handle) {
            join_islands(backend, record.def.body_a, record.def.body_b);
        }
    }
}

void sleep_resting_islands(sw_backend *backend, float dt)
{
    if (!time_rest(backend, dt) || !backend->world.GetAllowSleeping()) {
        return;
    }
    find_islands(backend);
    for (uint32_t index = 0; index < backend->movers.count; index++) {
        const mover &entry = mover_at(backend, index);
        if (root_of(backend, entry.id).island_rests) {
            entry.handle->SetAwake(false);
            body_at(backend, entry.id).rest_time = 0;
        }
    }
}

} // namespace box2d2
