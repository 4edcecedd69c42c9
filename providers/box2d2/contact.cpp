// Contacts. Box2D may begin, end and disable a contact several times in one step. The listener only
// lists the pairs that this happened to, in `changes`. After the step, report_pairs() looks at how
// each of them stands, and tells the core.
#include "backend.h"

#include "geometry/material.h"

namespace box2d2
{

static bool is_one_way(const sw_backend *backend, sw_provider_pair pair)
{
    return shape_at(backend, pair.shape_a).one_way || shape_at(backend, pair.shape_b).one_way;
}

static bool has_bullet(const sw_backend *backend, sw_provider_pair pair)
{
    return body_at(backend, shape_at(backend, pair.shape_a).body).is_bullet ||
           body_at(backend, shape_at(backend, pair.shape_b).body).is_bullet;
}

// Whether Box2D has solved its step, and is now going through the times of impact. It does not say
// so, but it fills in its profile as each stage ends, and begin_collision_pass() marks this entry.
static bool is_sweeping(const sw_backend *backend)
{
    return backend->world.GetProfile().solve != STAGE_NOT_RUN;
}

static sw_provider_contact describe(const sw_backend *backend, b2Contact *contact)
{
    sw_provider_pair pair;
    find_pair(contact, pair);
    b2WorldManifold manifold;
    contact->GetWorldManifold(&manifold);
    int last = contact->GetManifold()->pointCount - 1;
    assert(last >= 0);
    float skins = shape_at(backend, pair.shape_a).skin + shape_at(backend, pair.shape_b).skin;
    return {pair.shape_a,
            pair.shape_b,
            from_b2(0.5f * (manifold.points[0] + manifold.points[last])),
            from_b2(manifold.normal),
            swg_min(manifold.separations[0], manifold.separations[last]) + skins,
            0};
}

static sw_vec2 relative_velocity(const b2Contact *contact, b2Vec2 point)
{
    return from_b2(contact->GetFixtureB()->GetBody()->GetLinearVelocityFromWorldPoint(point) -
                   contact->GetFixtureA()->GetBody()->GetLinearVelocityFromWorldPoint(point));
}

// Lists the pair in `changes`, once. `touching` is its contact if that holds, and otherwise null.
static void note_change(sw_backend *backend, sw_provider_pair pair, b2Contact *touching)
{
    touch *entry = backend->touches.find_or_add(&backend->base.heap, pair);
    if (!entry || SWI_RESERVE_MORE(&backend->base.heap, backend->changes, 1) != SW_OK) {
        backend->base.out_of_memory = true;
        return;
    }
    if (entry->change == SWI_NONE) {
        entry->change = backend->changes.count;
        SWI_PUSH(backend->changes, change{{pair.shape_a, pair.shape_b, {}, {}, 0, 0},
                                          {},
                                          false,
                                          is_later_substep(backend)});
    }
    assert(entry->change < backend->changes.count);
    change &noted = backend->changes.items[entry->change];
    if (touching && !noted.touched && !entry->reported) {
        sw_provider_contact found = describe(backend, touching);
        noted = {found, relative_velocity(touching, to_b2(found.point)), true, noted.is_late};
    }
}

// Sets what Box2D's own mixing does not. Its tangent speed has the opposite sign to Swivel's
// surface speed.
static void apply_rules(const sw_backend *backend, b2Contact *contact, sw_provider_pair pair)
{
    const shape &a = shape_at(backend, pair.shape_a), &b = shape_at(backend, pair.shape_b);
    const b2Fixture *of_a = contact->GetFixtureA(), *of_b = contact->GetFixtureB();
    contact->SetTangentSpeed(-a.surface_speed - b.surface_speed);
    if (a.friction_combine != SW_COMBINE_DEFAULT || b.friction_combine != SW_COMBINE_DEFAULT) {
        contact->SetFriction(swg_pair_friction(of_a->GetFriction(), a.friction_combine,
                                               of_b->GetFriction(), b.friction_combine));
    }
    if (a.restitution_combine != SW_COMBINE_DEFAULT ||
        b.restitution_combine != SW_COMBINE_DEFAULT) {
        contact->SetRestitution(swg_pair_restitution(of_a->GetRestitution(), a.restitution_combine,
                                                     of_b->GetRestitution(),
                                                     b.restitution_combine));
    }
}

void mix_materials(const sw_backend *backend, b2Contact *contact)
{
    contact->ResetFriction();
    contact->ResetRestitution();
    contact->ResetRestitutionThreshold();
    sw_provider_pair pair;
    if (find_pair(contact, pair)) {
        apply_rules(backend, contact, pair);
    }
}

bool listener::ShouldCollide(b2Fixture *a, b2Fixture *b)
{
    sw_provider_pair pair;
    if (!find_pair(a, b, pair)) {
        return b2ContactFilter::ShouldCollide(a, b);
    }
    bool alive = backend->dead_shapes.count == 0 ||
                 (shape_at(backend, pair.shape_a).alive && shape_at(backend, pair.shape_b).alive);
    bool collides = alive && swp_may_collide(&backend->base, pair.shape_a, pair.shape_b);
    // Each such pair costs a walk over all contacts, and a circle's contact is never replaced.
    backend->has_new_rounded_pairs |=
        backend->rounded_shapes > 0 && collides && a->GetType() != b2Shape::e_circle &&
        b->GetType() != b2Shape::e_circle &&
        (shape_at(backend, pair.shape_a).is_rounded || shape_at(backend, pair.shape_b).is_rounded);
    return collides;
}

void listener::BeginContact(b2Contact *contact)
{
    sw_provider_pair pair;
    if (find_pair(contact, pair)) {
        apply_rules(backend, contact, pair);
        // Whether these hold is known only in PreSolve().
        bool may_be_dropped = is_one_way(backend, pair) || has_bullet(backend, pair);
        note_change(backend, pair, may_be_dropped ? nullptr : contact);
    }
}

void listener::EndContact(b2Contact *contact)
{
    sw_provider_pair pair;
    if (!find_pair(contact, pair)) {
        return;
    }
    if (shape_at(backend, pair.shape_a).alive && shape_at(backend, pair.shape_b).alive) {
        note_change(backend, pair, nullptr);
    } else if (touch *entry = backend->touches.find(pair)) {
        backend->touches.erase(entry);
    }
}

// From A to B. It is much quicker than GetWorldManifold().
static b2Vec2 normal_of(const b2Contact *contact)
{
    const b2Manifold *manifold = contact->GetManifold();
    if (manifold->type == b2Manifold::e_faceA) {
        return contact->GetFixtureA()->GetBody()->GetWorldVector(manifold->localNormal);
    }
    if (manifold->type == b2Manifold::e_faceB) {
        return -contact->GetFixtureB()->GetBody()->GetWorldVector(manifold->localNormal);
    }
    b2WorldManifold world;
    contact->GetWorldManifold(&world);
    return world.normal;
}

static sw_pose start_of(const sw_backend *backend, uint32_t shape_id)
{
    const body &record = body_at(backend, shape_at(backend, shape_id).body);
    return record.handle->GetType() == b2_staticBody ? pose_of(record.handle) : record.start;
}

static bool keep_contact(const sw_backend *backend, sw_provider_pair pair, sw_vec2 normal)
{
    if (!is_later_substep(backend)) {
        return swp_keep_contact(&backend->base, pair.shape_a, pair.shape_b, normal);
    }
    return swp_keep_contact_at(&backend->base, pair.shape_a, pair.shape_b, normal,
                               start_of(backend, pair.shape_a), start_of(backend, pair.shape_b));
}

// Whether the step is under way, and the pair was not touching when it started.
static bool meets_partway(const sw_backend *backend, const touch *known)
{
    if (is_sweeping(backend)) {
        return true;
    }
    if (backend->part == 0) {
        return false;
    }
    return !known || !(known->reported || (known->change != SWI_NONE &&
                                           backend->changes.items[known->change].touched));
}

// The core sweeps bullets, along straight paths, so Box2D must not bounce one within its step.
// Kept apart so that the many contacts that never get here do not set up its stack frame.
__attribute__((noinline)) static void judge(sw_backend *backend, b2Contact *contact)
{
    sw_provider_pair pair;
    if (!find_pair(contact, pair)) {
        return;
    }
    bool one_way = is_one_way(backend, pair), bullet = has_bullet(backend, pair);
    if (!one_way && !bullet) {
        return;
    }
    // Every contact with a static shape comes here in every step, and few of them change.
    const touch *known = backend->touches.find(pair);
    bool holds = !(bullet && meets_partway(backend, known));
    if (holds && one_way) {
        square_to_side(backend, contact, pair);
        holds = keep_contact(backend, pair, from_b2(normal_of(contact)));
    }
    contact->SetEnabled(holds);
    if (holds ? !known || !known->reported : known != nullptr) {
        note_change(backend, pair, holds ? contact : nullptr);
    }
}

void listener::PreSolve(b2Contact *contact, const b2Manifold * /*old*/)
{
    if (contact->GetFixtureA()->GetBody()->GetType() == b2_staticBody ||
        contact->GetFixtureB()->GetBody()->GetType() == b2_staticBody ||
        backend->moving_one_way_shapes > 0 || backend->has_had_bullets) {
        judge(backend, contact);
    }
}

// Adds up the impulses that the manifold will not hold after the step: those of every part of a
// split step but the last, and those of continuous collision. Box2D does not say which solver is
// calling, but only the ordinary one stores its impulses in the manifold.
void listener::PostSolve(b2Contact *contact, const b2ContactImpulse *impulse)
{
    if (backend->rolling_shapes > 0) {
        note_rolling(backend, contact, impulse);
    }
    const b2ManifoldPoint *stored = contact->GetManifold()->points;
    if (backend->part >= backend->parts - 1 &&
        stored[0].normalImpulse == impulse->normalImpulses[0] &&
        (impulse->count == 1 || stored[1].normalImpulse == impulse->normalImpulses[1])) {
        return;
    }
    sw_provider_pair pair;
    touch *entry = find_pair(contact, pair) ? backend->touches.find(pair) : nullptr;
    if (!entry) {
        return;
    }
    if (entry->step != backend->steps) {
        entry->step = backend->steps;
        entry->impulse = 0;
    }
    for (int i = 0; i < impulse->count; i++) {
        entry->impulse += impulse->normalImpulses[i];
    }
}

// Whether this is a touching, enabled contact between the two wanted shapes.
static bool is_touching_contact_of(b2Contact *contact, sw_provider_pair wanted)
{
    sw_provider_pair pair;
    return contact->IsTouching() && contact->IsEnabled() && find_pair(contact, pair) &&
           ((pair.shape_a == wanted.shape_a && pair.shape_b == wanted.shape_b) ||
            (pair.shape_a == wanted.shape_b && pair.shape_b == wanted.shape_a));
}

// The touching contacts of one pair of shapes, and the sum of their normal impulses.
struct pair_contacts {
    b2Contact *contacts[MAX_FIXTURES * MAX_FIXTURES];
    uint32_t count;
    float impulse;

    void consider(const b2ContactEdge *edge, const b2Body *other, sw_provider_pair pair)
    {
        if (edge->other != other || !is_touching_contact_of(edge->contact, pair)) {
            return;
        }
        assert(count < SWI_LENGTH(contacts));
        contacts[count++] = edge->contact;
        const b2Manifold *manifold = edge->contact->GetManifold();
        for (int i = 0; i < manifold->pointCount; i++) {
            impulse += manifold->points[i].normalImpulse;
        }
    }
};

// Each of the two bodies lists all of the pair's contacts. The search walks both lists at once and
// uses the one that ends first, so a crate on a large floor costs only the crate's list.
static pair_contacts find_contacts(const sw_backend *backend, sw_provider_pair pair,
                                   const touch &entry)
{
    b2Body *a = shape_at(backend, pair.shape_a).fixtures[0]->GetBody();
    b2Body *b = shape_at(backend, pair.shape_b).fixtures[0]->GetBody();
    const b2ContactEdge *of_a = a->GetContactList();
    const b2ContactEdge *of_b = b->GetContactList();
    pair_contacts by_a{};
    pair_contacts by_b{};
    for (; of_a && of_b; of_a = of_a->next, of_b = of_b->next) {
        by_a.consider(of_a, b, pair);
        by_b.consider(of_b, a, pair);
    }
    pair_contacts &complete = of_a ? by_b : by_a;
    if (backend->base.real_substeps && !a->IsAwake() && !b->IsAwake()) {
        // It fell asleep under a steady load, and the manifolds hold one part's share of that.
        complete.impulse *= static_cast<float>(swp_substeps(&backend->base));
    } else if (entry.step == backend->steps) {
        complete.impulse += entry.impulse;
    }
    return complete;
}

void read_contacts(const sw_backend *backend, sw_span pairs, sw_buffer out)
{
    for (uint32_t i = 0; i < pairs.count; i++) {
        sw_provider_pair pair = *SW_AT(sw_provider_pair, pairs, i);
        const touch *entry = backend->touches.find(pair);
        if (!entry || !entry->reported) {
            continue;
        }
        pair_contacts now = find_contacts(backend, pair, *entry);
        // Of a capsule's several contacts, the deepest stands for the pair.
        float least = 0;
        for (uint32_t k = 0; k < now.count; k++) {
            sw_provider_contact found = describe(backend, now.contacts[k]);
            if (k == 0 || found.separation < least) {
                least = found.separation;
                found.impulse = now.impulse;
                swp_give_contact(out, i, &found);
            }
        }
    }
}

// Drops the unreported changes of a shape that is being destroyed. Between steps there are only
// late ends, unless remove_shapes() has changed a body's type, which ends all of its contacts.
void forget_changes(sw_backend *backend, uint32_t shape_id)
{
    for (uint32_t i = 0; i < backend->changes.count; i++) {
        const sw_provider_contact &contact = backend->changes.items[i].contact;
        if (contact.shape_a != shape_id && contact.shape_b != shape_id) {
            continue;
        }
        if (touch *entry = backend->touches.find({contact.shape_a, contact.shape_b})) {
            backend->touches.erase(entry);
        }
    }
}

void mark_late_changes(sw_backend *backend)
{
    for (uint32_t i = 0; i < backend->changes.count; i++) {
        change &noted = backend->changes.items[i];
        sw_provider_pair pair = {noted.contact.shape_a, noted.contact.shape_b};
        const touch *entry = backend->touches.find(pair);
        noted.is_late =
            entry && entry->change == i && find_contacts(backend, pair, *entry).count > 0;
    }
}

// An older pair that parts in a later substep ends in the next step, as it would without substeps.
// A body that is pressed through a one-way shape then still stands on it, so the core brings it
// back.
void report_pairs(sw_backend *backend)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < backend->changes.count; i++) {
        change &noted = backend->changes.items[i];
        sw_provider_pair pair = {noted.contact.shape_a, noted.contact.shape_b};
        touch *entry = backend->touches.find(pair);
        if (!entry || entry->change != i) {
            continue; // One of its shapes was destroyed since.
        }
        entry->change = SWI_NONE;
        pair_contacts now = find_contacts(backend, pair, *entry);
        if (now.count == 0 && entry->reported && noted.is_late) {
            noted.is_late = false;
            entry->change = kept;
            backend->changes.items[kept++] = noted;
            continue;
        }
        if (noted.touched) {
            noted.contact.impulse = now.impulse;
            swp_report_began(&backend->base, &noted.contact);
            swp_report_velocity(&backend->base, noted.velocity);
            entry->reported = true;
        }
        if (now.count == 0) {
            if (entry->reported) {
                swp_report_ended(&backend->base, pair.shape_a, pair.shape_b);
            }
            backend->touches.erase(entry);
        }
    }
    backend->changes.count = kept;
}

} // namespace box2d2
