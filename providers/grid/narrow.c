// Contacts are speculative: a pair gets one before it touches, and the solver lets it close its gap
// but no more. See Erin Catto, "Continuous Collision" (GDC 2013).
//
// A plain speculative contact uses the normal at the start of the step. For a pair that passes at
// an angle that normal is wrong, and the bodies bounce off thin air. So the impact is predicted. If
// the pair has a gap g, and its relative motion in this step closes c > g along the normal, it
// meets after about the fraction g/c of the step. The shapes are moved on by that fraction, without
// turning, and collided again. That gives the normal of the real impact, and shows a near miss to
// be one. The solver starts from the present poses, so the distance closed on the way, along the
// new normal, is added back to the separations.
//
// Pairs are dealt into lists by the kernel that their shapes need, so that every SIMD lane has
// work. The kernels write the contacts, and each is then matched with the pair's last one.
#include "contacts.h"
#include "stages.h"

// If a pair's normal has turned by more than about 45 degrees since the last step, its old impulses
// would push the wrong way, and are not used.
#define MIN_WARM_START_COSINE 0.7f

enum {
    SHAPES_AHEAD = 24 ///< How many pairs ahead to prefetch the shapes.
};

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

// Finds the pair's last contact, live or parked, and carries it over. Returns whether the pair may
// collide, which the host is asked unless a live contact shows that it has already said so.
static inline bool match_previous(const grid_world *world, grid_contact *contact,
                                  grid_contact_angular *angular)
{
    const grid_state *state = &world->state;
    uint32_t a = contact->shape_a;
    uint32_t b = contact->shape_b;
    contact->previous = grid_find_contact(&state->live, a, b, contact->generations);
    if (contact->previous != SW_NO_ID) {
        carry_over(contact, angular, &state->live, contact->previous);
        if (!state->scalars.filters_dirty) {
            return true;
        }
    } else if (state->scalars.parked_count) {
        uint32_t index = grid_find_contact(&state->parked, a, b, contact->generations);
        if (index != SW_NO_ID) {
            carry_over(contact, angular, &state->parked, index);
        }
    }
    return world->host->may_collide(world->host->context, a, b);
}

static inline bool is_kept(const grid_world *world, const grid_contact *contact)
{
    const grid_shape *shapes = world->state.shapes.items;
    return !((shapes[contact->shape_a].flags | shapes[contact->shape_b].flags) &
             SW_SHAPE_ONE_WAY) ||
           world->host->keep_contact(world->host->context, contact->shape_a, contact->shape_b,
                                     contact->normal);
}

// Matches the found contacts from `first` up to `end`, and closes up over those that the host
// refuses. Returns their new end.
static uint32_t match_contacts(const grid_world *world, uint32_t first, uint32_t end)
{
    const grid_contacts found = world->found;
    const grid_contacts *live = &world->state.live;
    for (uint32_t i = first; live->buckets.count && i < end; i++) {
        uint32_t last = *grid_bucket(live, found.all.items[i].shape_a, found.all.items[i].shape_b);
        __builtin_prefetch(&live->all.items[grid_min(last, live->all.count)]);
    }
    uint32_t out = first;
    for (uint32_t i = first; i < end; i++) {
        grid_contact *contact = &found.all.items[i];
        if (match_previous(world, contact, &found.angulars.items[i]) && is_kept(world, contact)) {
            if (out != i) {
                found.all.items[out] = *contact;
                found.angulars.items[out] = found.angulars.items[i];
            }
            out++;
        }
    }
    return out;
}

static uint32_t pairing_of(const grid_shape *a, const grid_shape *b)
{
    _Static_assert(SW_PRIMITIVE_CIRCLE == 0 && SW_PRIMITIVE_BOX == 1, "their sum is the pairing");
    return (a->kind | b->kind) > SW_PRIMITIVE_BOX ? GRID_PAIRING_HULLS : a->kind + b->kind;
}

// Shapes and bodies lie in the order of their ids, which is unrelated to where they are. So this
// also prefetches what the kernels and the matching will read, and the cache misses overlap.
static void deal_pairs(const grid_state *state, const sw_provider_pair *pairs, uint32_t left,
                       grid_pair_list *lists)
{
    const grid_shape *shapes = state->shapes.items;
    const grid_body *bodies = state->bodies.items;
    const grid_contacts live = state->live;
    for (uint32_t pairing = 0; pairing < GRID_PAIRINGS; pairing++) {
        lists[pairing].count = 0;
    }
    for (uint32_t i = 0; i < grid_min(left, GRID_PAIR_RUN); i++) {
        sw_provider_pair ahead = pairs[grid_min(i + SHAPES_AHEAD, left - 1)];
        __builtin_prefetch(&shapes[ahead.shape_a]);
        __builtin_prefetch(&shapes[ahead.shape_b]);
        uint32_t a = grid_min(pairs[i].shape_a, pairs[i].shape_b);
        uint32_t b = pairs[i].shape_a ^ pairs[i].shape_b ^ a;
        __builtin_prefetch(&bodies[shapes[a].body]);
        __builtin_prefetch(&bodies[shapes[b].body]);
        if (live.buckets.count) {
            __builtin_prefetch(grid_bucket(&live, a, b));
        }
        grid_pair_list *list = &lists[pairing_of(&shapes[a], &shapes[b])];
        uint32_t count = list->count;
        list->a[count] = a;
        list->b[count] = b;
        list->count = count + (shapes[a].body != shapes[b].body);
    }
}

// Collides the first GRID_PAIR_RUN of the `left` pairs. It writes their contacts to `found` from
// index `out` on, and returns the index after the last.
//
// A pair with an active body comes from the broad phase, and one without from a `waking` island's
// parked contacts. Each source skips the other's pairs, so that none is collided twice.
static uint32_t collide_run(const grid_world *world, const sw_provider_pair *pairs, uint32_t left,
                            bool waking, uint32_t out)
{
    grid_pair_list lists[GRID_PAIRINGS];
    deal_pairs(&world->state, pairs, left, lists);
    uint32_t end = out;
    for (uint32_t pairing = 0; pairing < GRID_PAIRINGS; pairing++) {
        if (lists[pairing].count == 0) {
            continue;
        }
        end = pairing == GRID_PAIRING_CIRCLES && !waking
                  ? world->kernels->collide_balls(world, lists, &lists[GRID_PAIRING_ROUND], end)
                  : world->kernels->collide_pairs(world, &lists[pairing], pairing, waking, end);
    }
    return match_contacts(world, out, end);
}

static void collide_chunk(const grid_world *world, uint32_t index)
{
    grid_chunk *chunk = &world->broad.chunks.items[index];
    const sw_provider_pair *pairs = world->broad.pairs.items + chunk->first_pair;
    uint32_t out = chunk->first_contact;
    for (uint32_t i = 0; i < chunk->pair_count; i += GRID_PAIR_RUN) {
        out = collide_run(world, pairs + i, chunk->pair_count - i, false, out);
    }
    chunk->contact_count = out - chunk->first_contact;
    assert(chunk->contact_count <= chunk->pair_count);
}

sw_result grid_find_contacts(grid_world *world)
{
    grid_chunk *chunks = world->broad.chunks.items;
    uint32_t chunk_count = world->broad.chunks.count;
    uint32_t room = 0;
    for (uint32_t i = 0; i < chunk_count; i++) {
        chunks[i].first_contact = room;
        room += chunks[i].pair_count + 1; // The kernels write one past the last contact.
        world->dropped += chunks[i].dropped;
    }
    world->found.all.count = 0;
    SWI_TRY(grid_reserve_contacts(world->heap, &world->found, grid_scratch_room(world, room)));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, world->found_order, grid_scratch_room(world, room)));
    grid_for_each(world, collide_chunk, chunk_count, 1);
    uint32_t *order = world->found_order.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < chunk_count; i++) {
        for (uint32_t k = 0; k < chunks[i].contact_count; k++) {
            order[count++] = chunks[i].first_contact + k;
        }
    }
    world->found.all.count = room;
    world->found_order.count = count;
    return SW_OK;
}

sw_result grid_add_contact(grid_world *world, uint32_t shape_a, uint32_t shape_b)
{
    uint32_t index = world->found.all.count;
    SWI_TRY(grid_reserve_contacts(world->heap, &world->found, (size_t)index + 2));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, world->found_order, world->found_order.count + 1));
    if (collide_run(world, &(sw_provider_pair){shape_a, shape_b}, 1, true, index) > index) {
        world->found.all.count++;
        SWI_PUSH(world->found_order, index);
    }
    return SW_OK;
}
