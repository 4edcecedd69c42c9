// Box2D may begin, end and veto a contact several times in a step. The listener only notes which
// pairs that happened to, and the report says how each stands when the step is over.
#include "backend.h"

namespace box2d2
{

// Fixtures that the game adds through native handles have no user data.
static bool find_pair(b2Fixture *a, b2Fixture *b, sw_provider_pair &out)
{
    out.shape_a = static_cast<uint32_t>(a->GetUserData().pointer - 1);
    out.shape_b = static_cast<uint32_t>(b->GetUserData().pointer - 1);
    return out.shape_a != SW_NO_ID && out.shape_b != SW_NO_ID;
}

static bool find_pair(b2Contact *contact, sw_provider_pair &out)
{
    return find_pair(contact->GetFixtureA(), contact->GetFixtureB(), out);
}

static bool is_one_way(const sw_backend *backend, sw_provider_pair pair)
{
    return backend->one_way_shapes > 0 &&
           (shape_at(backend, pair.shape_a).one_way || shape_at(backend, pair.shape_b).one_way);
}

static sw_provider_contact describe(const sw_backend *backend, b2Contact *contact)
{
    sw_provider_pair pair;
    find_pair(contact, pair);
    b2WorldManifold manifold;
    contact->GetWorldManifold(&manifold);
    int last = contact->GetManifold()->pointCount - 1;
    float skins = shape_at(backend, pair.shape_a).skin + shape_at(backend, pair.shape_b).skin;
    return {pair.shape_a,
            pair.shape_b,
            from_b2(0.5f * (manifold.points[0] + manifold.points[last])),
            from_b2(manifold.normal),
            swg_min(manifold.separations[0], manifold.separations[last]) + skins,
            0};
}

static void note_change(sw_backend *backend, sw_provider_pair pair, b2Contact *met)
{
    touch *entry = backend->touches.find_or_add(pair);
    if (!entry || !SWP_ROOM(change, backend->changes)) {
        backend->base.incomplete = true;
        return;
    }
    if (entry->change == 0) {
        *SWP_AT(change, backend->changes,
                backend->changes.count++) = {{pair.shape_a, pair.shape_b, {}, {}, 0, 0}, false};
        entry->change = backend->changes.count;
    }
    change &noted = *SWP_AT(change, backend->changes, entry->change - 1);
    if (met && !noted.met && !entry->reported) {
        noted = {describe(backend, met), true};
    }
}

// Box2D's belts run toward negative angles.
static void set_belt_speed(const sw_backend *backend, b2Contact *contact, sw_provider_pair pair)
{
    contact->SetTangentSpeed(-shape_at(backend, pair.shape_a).surface_speed -
                             shape_at(backend, pair.shape_b).surface_speed);
}

void mix_materials(const sw_backend *backend, b2Contact *contact)
{
    contact->ResetFriction();
    contact->ResetRestitution();
    contact->ResetRestitutionThreshold();
    sw_provider_pair pair;
    if (find_pair(contact, pair)) {
        set_belt_speed(backend, contact, pair);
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
    return alive && swp_may_collide(&backend->base, pair.shape_a, pair.shape_b);
}

void listener::BeginContact(b2Contact *contact)
{
    sw_provider_pair pair;
    if (find_pair(contact, pair)) {
        set_belt_speed(backend, contact, pair);
        note_change(backend, pair, is_one_way(backend, pair) ? nullptr : contact);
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

void listener::PreSolve(b2Contact *contact, const b2Manifold * /*old*/)
{
    sw_provider_pair pair;
    if (backend->one_way_shapes == 0 || !find_pair(contact, pair) || !is_one_way(backend, pair)) {
        return;
    }
    sw_vec2 normal = describe(backend, contact).normal;
    bool holds = swp_keep_contact(&backend->base, pair.shape_a, pair.shape_b, normal);
    contact->SetEnabled(holds);
    note_change(backend, pair, holds ? contact : nullptr);
}

// The manifold keeps the impulses of the step's last part, but none of a sweep's.
void listener::PostSolve(b2Contact *contact, const b2ContactImpulse *impulse)
{
    const b2ManifoldPoint *kept = contact->GetManifold()->points;
    if (backend->last_part && kept[0].normalImpulse == impulse->normalImpulses[0] &&
        (impulse->count == 1 || kept[1].normalImpulse == impulse->normalImpulses[1])) {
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

static bool holds(b2Contact *contact, sw_provider_pair wanted)
{
    sw_provider_pair pair;
    return contact->IsTouching() && contact->IsEnabled() && find_pair(contact, pair) &&
           ((pair.shape_a == wanted.shape_a && pair.shape_b == wanted.shape_b) ||
            (pair.shape_a == wanted.shape_b && pair.shape_b == wanted.shape_a));
}

// A pair's live contacts, added up.
struct standing {
    b2Contact *contacts[MAX_FIXTURES * MAX_FIXTURES];
    uint32_t count;
    float impulse;

    void consider(const b2ContactEdge *edge, const b2Body *other, sw_provider_pair pair)
    {
        if (edge->other != other || !holds(edge->contact, pair)) {
            return;
        }
        contacts[count++] = edge->contact;
        const b2Manifold *manifold = edge->contact->GetManifold();
        for (int i = 0; i < manifold->pointCount; i++) {
            impulse += manifold->points[i].normalImpulse;
        }
    }
};

// Either body lists them all, so the search goes down both lists and stops with the shorter.
static standing find_standing(const sw_backend *backend, sw_provider_pair pair, const touch &entry)
{
    b2Body *a = shape_at(backend, pair.shape_a).fixtures[0]->GetBody();
    b2Body *b = shape_at(backend, pair.shape_b).fixtures[0]->GetBody();
    const b2ContactEdge *of_a = a->GetContactList();
    const b2ContactEdge *of_b = b->GetContactList();
    standing by_a{};
    standing by_b{};
    for (; of_a && of_b; of_a = of_a->next, of_b = of_b->next) {
        by_a.consider(of_a, b, pair);
        by_b.consider(of_b, a, pair);
    }
    standing &whole = of_a ? by_b : by_a;
    whole.impulse += entry.step == backend->steps ? entry.impulse : 0;
    return whole;
}

void read_contacts(const sw_backend *backend, sw_span pairs, sw_buffer out)
{
    for (uint32_t i = 0; i < pairs.count; i++) {
        sw_provider_pair pair = *SW_AT(sw_provider_pair, pairs, i);
        const touch *entry = backend->touches.find(pair);
        if (!entry || !entry->reported) {
            continue;
        }
        standing now = find_standing(backend, pair, *entry);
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

// Between steps there are changes only after a body has lost hundreds of shapes.
void forget_changes(sw_backend *backend, uint32_t shape_id)
{
    for (uint32_t i = 0; i < backend->changes.count; i++) {
        const sw_provider_contact &contact = SWP_AT(change, backend->changes, i)->contact;
        if (contact.shape_a != shape_id && contact.shape_b != shape_id) {
            continue;
        }
        if (touch *entry = backend->touches.find({contact.shape_a, contact.shape_b})) {
            backend->touches.erase(entry);
        }
    }
}

void report_pairs(sw_backend *backend)
{
    for (uint32_t i = 0; i < backend->changes.count; i++) {
        change &noted = *SWP_AT(change, backend->changes, i);
        sw_provider_pair pair = {noted.contact.shape_a, noted.contact.shape_b};
        touch *entry = backend->touches.find(pair);
        if (!entry || entry->change != i + 1) {
            continue;
        }
        entry->change = 0;
        standing now = find_standing(backend, pair, *entry);
        if (noted.met) {
            noted.contact.impulse = now.impulse;
            swp_report_began(&backend->base, &noted.contact);
            entry->reported = true;
        }
        if (now.count == 0) {
            if (entry->reported) {
                swp_report_ended(&backend->base, pair.shape_a, pair.shape_b);
            }
            backend->touches.erase(entry);
        }
    }
    backend->changes.count = 0;
}

} // namespace box2d2
