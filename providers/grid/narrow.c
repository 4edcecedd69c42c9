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

enum {
    SHAPES_AHEAD = 24 ///< How many pairs ahead to prefetch the shapes.
};

static uint32_t pairing_of(const grid_shape *a, const grid_shape *b)
{
    _Static_assert(SW_PRIMITIVE_CIRCLE == 0 && SW_PRIMITIVE_BOX == 1, "their sum is the pairing");
    return (a->kind | b->kind) > SW_PRIMITIVE_BOX ? GRID_PAIRING_HULLS : a->kind + b->kind;
}

// Sorts up to GRID_PAIR_RUN pairs into a list for each pairing. It leaves out those within one body
// and those that are known to be refused, and returns the number of the latter.
//
// Shapes and bodies lie in the order of their ids, which is unrelated to where they are. So they
// are prefetched, the shapes for this loop and the bodies for the kernels, and the cache misses
// overlap.
static uint32_t deal_pairs(const grid_world *world, const sw_provider_pair *pairs, uint32_t left,
                           grid_pair_list *restrict lists)
{
    const grid_shape *shapes = world->state.shapes.items;
    const grid_body *bodies = world->state.bodies.items;
    const grid_refusals refusals = world->refusals;
    uint32_t refused = 0;
    for (uint32_t pairing = 0; pairing < GRID_PAIRINGS; pairing++) {
        lists[pairing].count = 0;
    }
    const sw_provider_pair *end = pairs + grid_min(left, GRID_PAIR_RUN);
    const sw_provider_pair *last_to_prefetch = pairs + left - grid_min(left, SHAPES_AHEAD);
    for (; pairs < end; pairs++) {
        if (pairs < last_to_prefetch) {
            __builtin_prefetch(&shapes[pairs[SHAPES_AHEAD].shape_a]);
            __builtin_prefetch(&shapes[pairs[SHAPES_AHEAD].shape_b]);
        }
        uint32_t a = pairs->shape_a;
        uint32_t b = pairs->shape_b;
        if (grid_is_refused(&refusals, a, b)) {
            refused++;
            continue;
        }
        __builtin_prefetch(&bodies[shapes[a].body]);
        __builtin_prefetch(&bodies[shapes[b].body]);
        grid_pair_list *list = &lists[pairing_of(&shapes[a], &shapes[b])];
        uint32_t count = list->count;
        list->count = count + (shapes[a].body != shapes[b].body);
        list->a[count] = a;
        list->b[count] = b;
    }
    return refused;
}

// Collides the first GRID_PAIR_RUN of the `left` pairs. It writes their contacts to `found` from
// index `out` on, and returns the index after the last.
//
// A pair with an active body comes from the broad phase, and one without from a `waking` island's
// parked contacts. Each source skips the other's pairs, so that none is collided twice.
static uint32_t collide_run(const grid_world *world, const sw_provider_pair *pairs, uint32_t left,
                            bool waking, uint32_t out, uint32_t *refused)
{
    grid_pair_list lists[GRID_PAIRINGS];
    *refused += deal_pairs(world, pairs, left, lists);
    uint32_t end = out;
    for (uint32_t pairing = 0; pairing < GRID_PAIRINGS; pairing++) {
        if (lists[pairing].count == 0) {
            continue;
        }
        end = pairing == GRID_PAIRING_CIRCLES && !waking
                  ? world->kernels->collide_balls(world, lists, &lists[GRID_PAIRING_ROUND], end)
                  : world->kernels->collide_pairs(world, &lists[pairing], pairing, waking, end);
    }
    return grid_match_contacts(world, out, end, refused);
}

static void collide_chunk(const grid_world *world, uint32_t index)
{
    grid_chunk *chunk = &world->broad.chunks.items[index];
    const sw_provider_pair *pairs = world->broad.pairs.items + chunk->first_pair;
    uint32_t out = chunk->first_contact;
    uint32_t refused = 0;
    for (uint32_t i = 0; i < chunk->pair_count; i += GRID_PAIR_RUN) {
        out = collide_run(world, pairs + i, chunk->pair_count - i, false, out, &refused);
    }
    chunk->refused = refused;
    chunk->contact_count = out - chunk->first_contact;
    assert(chunk->contact_count <= chunk->pair_count);
}

// There are about as many contacts as in the last step, and never more than there are pairs.
static sw_result reserve_found(grid_world *world, uint32_t pairs)
{
    uint32_t expected = grid_min(world->state.live_order.count + pairs / 8 + 1, pairs + 1);
    size_t room = grid_scratch_room(world, pairs);
    world->found.all.count = world->found_order.count = world->queued_count = 0;
    SWI_TRY(grid_reserve_contacts(world->heap, &world->found, room));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, world->found_order, room));
    SWI_TRY(grid_prepare_refusals(world->heap, &world->refusals, world->state.shapes.count));
    return grid_clear_buckets(world->heap, &world->found, expected,
                              grid_scratch_room(world, expected));
}

static void list_found(grid_world *world, uint32_t first, uint32_t count)
{
    uint32_t *order = world->found_order.items + world->found_order.count;
    assert(world->found_order.count + count <= world->found_order.capacity);
    world->found_order.count += count;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = first + i;
    }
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
    SWI_TRY(reserve_found(world, room));
    grid_for_each(world, collide_chunk, chunk_count, 1);
    world->refusals.in_last_step = 0;
    for (uint32_t i = 0; i < chunk_count; i++) {
        list_found(world, chunks[i].first_contact, chunks[i].contact_count);
        world->refusals.in_last_step += chunks[i].refused;
    }
    world->found.all.count = room;
    return SW_OK;
}

// A large island that wakes can add far more contacts than the buckets were made for.
static sw_result spread_buckets(grid_world *world)
{
    uint32_t count = world->found_order.count;
    if (count > world->found.buckets.count) {
        SWI_TRY(grid_clear_buckets(world->heap, &world->found, count, count));
        for (uint32_t i = 0; i < count; i++) {
            grid_index_contact(&world->found, world->found_order.items[i]);
        }
    }
    return SW_OK;
}

sw_result grid_flush_contacts(grid_world *world)
{
    uint32_t first = world->found.all.count;
    uint32_t count = world->queued_count;
    if (count == 0) {
        return SW_OK;
    }
    SWI_TRY(grid_reserve_contacts(world->heap, &world->found, (size_t)first + count + 1));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, world->found_order, world->found_order.count + count));
    world->queued_count = 0;
    world->found.all.count =
        collide_run(world, world->queued, count, true, first, &world->refusals.in_last_step);
    list_found(world, first, world->found.all.count - first);
    return spread_buckets(world);
}

sw_result grid_add_contact(grid_world *world, uint32_t shape_a, uint32_t shape_b)
{
    assert(world->queued_count < GRID_PAIR_RUN);
    world->queued[world->queued_count++] = (sw_provider_pair){shape_a, shape_b};
    return world->queued_count == GRID_PAIR_RUN ? grid_flush_contacts(world) : SW_OK;
}
