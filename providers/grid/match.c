// Matches the contacts that the kernels have just written with those of the last step. A contact
// that goes on inherits its impulses, and the host is asked about one that is new.
#include "contacts.h"
#include "stages.h"

// If a pair's normal has turned by more than about 45 degrees since the last step, its old impulses
// would push the wrong way, and are not used.
#define MIN_WARM_START_COSINE 0.7f

// Whether the second of two points is the one nearer to another contact's only point. A normal arm
// measures position along the tangent.
static bool second_is_nearer(const grid_contact_angular *two, const grid_contact_angular *one)
{
    float along = one->arm_a + one->arm_b;
    return fabsf(two->second.arm_a + two->second.arm_b - along) <
           fabsf(two->arm_a + two->arm_b - along);
}

// Copies a pair's impulses from its last contact, for warm starting. Points are matched by their
// order along the tangent, and not by feature ids, so they still match when the reference face
// changes from one shape to the other.
static inline void carry_over(grid_contact *contact, grid_contact_angular *angular,
                              const grid_contacts *table, uint32_t index)
{
    const grid_contact *old = &table->all.items[index];
    const grid_contact_angular *old_angular = &table->angulars.items[index];

    contact->flags |=
        old->flags & (GRID_CONTACT_BEGUN | GRID_CONTACT_STRAIN | GRID_CONTACT_CRUSHING);
    if (swg_dot(contact->normal, old->normal) < MIN_WARM_START_COSINE) {
        return;
    }
    contact->impulse = old->impulse;
    if (!(contact->flags & old->flags & GRID_CONTACT_ANGULAR)) {
        return;
    }
    angular->tangent_impulse = old_angular->tangent_impulse;
    angular->rolling_impulse = old_angular->rolling_impulse;
    if (contact->flags & old->flags & GRID_CONTACT_TWO_POINTS) {
        angular->second.impulse = old_angular->second.impulse;
    } else if ((old->flags & GRID_CONTACT_TWO_POINTS) && second_is_nearer(old_angular, angular)) {
        contact->impulse = old_angular->second.impulse;
    } else if ((contact->flags & GRID_CONTACT_TWO_POINTS) &&
               second_is_nearer(angular, old_angular)) {
        contact->impulse = 0;
        angular->second.impulse = old->impulse;
    }
}

// Leaves the head of each contact's chain in its `previous`. Finding the last contact takes two
// cache misses, for the bucket and then for the contact. Each is prefetched for the whole run
// before any is waited for, so that they overlap.
static void find_chains(const grid_contacts *live, grid_contact *first, const grid_contact *end)
{
    const grid_contacts table = *live;
    for (const grid_contact *contact = first; contact < end; contact++) {
        __builtin_prefetch(grid_bucket_at(&table, contact->hash));
    }
    for (grid_contact *contact = first; contact < end; contact++) {
        uint32_t head = contact->previous = *grid_bucket_at(&table, contact->hash);
        if (head != SW_NO_ID) {
            __builtin_prefetch(&table.all.items[head]);
            if (contact->flags & GRID_CONTACT_ANGULAR) {
                __builtin_prefetch(&table.angulars.items[head].second);
            }
        }
    }
}

// For a contact that is new, is one-way, or may have been refiltered. Returns whether it is kept.
__attribute__((noinline)) static bool ask_host(const grid_world *world, grid_contact *contact,
                                               grid_contact_angular *angular, uint32_t *refused)
{
    const grid_state *state = &world->state;
    const sw_host *host = world->host;
    uint32_t a = contact->shape_a;
    uint32_t b = contact->shape_b;
    bool is_new = contact->previous == SW_NO_ID;
    if ((is_new || state->scalars.filters_dirty) && !host->may_collide(host->context, a, b)) {
        grid_note_refusal(&world->refusals, a, b);
        ++*refused;
        return false;
    }
    if (is_new && state->scalars.parked_count) {
        uint32_t index = grid_find_contact(&state->parked, a, b, contact->generations);
        if (index != SW_NO_ID) {
            carry_over(contact, angular, &state->parked, index);
        }
    }
    bool is_one_way = contact->flags & GRID_CONTACT_ONE_WAY;
    contact->flags &= ~(uint32_t)GRID_CONTACT_ONE_WAY;
    return !is_one_way || host->keep_contact(host->context, a, b, contact->normal);
}

// Threads may add to one chain at once. No result depends on the order that they leave it in.
static void index_contacts(const grid_contacts *found, uint32_t first, uint32_t end, bool is_shared)
{
    const grid_contacts table = *found;
    for (uint32_t i = first; i < end; i++) {
        grid_contact *contact = &table.all.items[i];
        uint32_t *bucket = grid_bucket_at(&table, contact->hash);
        if (is_shared) {
            contact->next_in_bucket =
                atomic_exchange_explicit((_Atomic uint32_t *)bucket, i, memory_order_relaxed);
        } else {
            contact->next_in_bucket = *bucket;
            *bucket = i;
        }
    }
}

uint32_t grid_match_contacts(const grid_world *world, uint32_t first, uint32_t end,
                             uint32_t *refused)
{
    const grid_contacts found = world->found;
    const grid_contacts live = world->state.live;
    // Every contact has some flag, so after a refilter the host is asked about them all.
    const uint32_t must_ask =
        world->state.scalars.filters_dirty ? UINT32_MAX : GRID_CONTACT_ONE_WAY;
    if (live.buckets.count) {
        find_chains(&live, found.all.items + first, found.all.items + end);
    }
    uint32_t out = first;
    for (uint32_t i = first; i < end; i++) {
        grid_contact *contact = &found.all.items[i];
        grid_contact_angular *angular = &found.angulars.items[i];
        __builtin_prefetch(grid_bucket_at(&found, contact->hash), 1);
        contact->previous = grid_find_in_chain(&live, contact->previous, contact->shape_a,
                                               contact->shape_b, contact->generations);
        if (contact->previous != SW_NO_ID) {
            carry_over(contact, angular, &live, contact->previous);
        }
        if ((contact->previous == SW_NO_ID || (contact->flags & must_ask)) &&
            !ask_host(world, contact, angular, refused)) {
            continue;
        }
        if (out != i) {
            found.all.items[out] = *contact;
            found.angulars.items[out] = *angular;
        }
        out++;
    }
    index_contacts(&found, first, out, world->host->tasks->worker_count > 1);
    return out;
}
