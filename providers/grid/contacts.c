#include "contacts.h"

#include <string.h>

// Each wrong contact in a chain costs a cache miss, and a bucket only four bytes, so most are
// empty.
enum {
    BUCKETS_PER_CONTACT = 4
};

bool grid_contact_is_current(const grid_state *state, const grid_contact *contact)
{
    const grid_shape *a = &state->shapes.items[contact->shape_a];
    const grid_shape *b = &state->shapes.items[contact->shape_b];
    return a->generation + b->generation == contact->generations &&
           a->proxy_type != GRID_PROXY_NONE && b->proxy_type != GRID_PROXY_NONE;
}

sw_result grid_reserve_contacts(const sw_allocator *heap, grid_contacts *table, size_t count)
{
    table->angulars.count = table->all.count;
    SWI_TRY(SWI_RESERVE_AMPLE(heap, table->all, count));
    return SWI_RESERVE_AMPLE(heap, table->angulars, count);
}

sw_provider_contact grid_describe_contact(const grid_contacts *table, uint32_t index)
{
    const grid_contact *contact = &table->all.items[index];
    float separation = contact->separation;
    if (contact->flags & GRID_CONTACT_TWO_POINTS) {
        separation = swg_min(separation, table->angulars.items[index].second.separation);
    }
    // A predicted contact reports the point and normal of its impact, at which the gap was 0.
    if ((contact->flags & GRID_CONTACT_PREDICTED) && contact->total_impulse > 0) {
        separation = 0;
    }
    return (sw_provider_contact){contact->shape_a, contact->shape_b, contact->point,
                                 contact->normal,  separation,       contact->total_impulse};
}

sw_result grid_clear_buckets(const sw_allocator *heap, grid_contacts *table, size_t count,
                             size_t room)
{
    assert(count <= room);
    SWI_TRY(SWI_RESERVE_AMPLE(heap, table->buckets, BUCKETS_PER_CONTACT * room));
    table->buckets.count = (uint32_t)(BUCKETS_PER_CONTACT * count);
    if (count) {
        memset(table->buckets.items, 0xFF,
               BUCKETS_PER_CONTACT * count * sizeof *table->buckets.items);
    }
    return SW_OK;
}

sw_result grid_index_parked(const sw_allocator *heap, grid_contacts *parked, size_t count)
{
    SWI_TRY(grid_clear_buckets(heap, parked, count, count));
    for (uint32_t i = 0; i < parked->all.count; i++) {
        if (!(parked->all.items[i].flags & GRID_CONTACT_REMOVED)) {
            grid_index_contact(parked, i);
        }
    }
    return SW_OK;
}

sw_result grid_reserve_parked(grid_world *world, uint32_t more)
{
    grid_contacts *parked = &world->state.parked;
    size_t wanted = (size_t)world->state.scalars.parked_count + more;
    SWI_TRY(grid_reserve_contacts(world->heap, parked, wanted));
    // The buckets are doubled whenever there would be fewer than two for each contact.
    return 2 * wanted <= parked->buckets.count ? SW_OK
                                               : grid_index_parked(world->heap, parked, wanted);
}

void grid_add_parked(grid_state *state, const grid_contact *contact, grid_contact_angular angular,
                     grid_body_cold *owner)
{
    grid_contacts *parked = &state->parked;
    uint32_t index = state->scalars.first_free_parked;
    if (index == SW_NO_ID) {
        assert(parked->all.count < grid_min(parked->all.capacity, parked->angulars.capacity));
        index = parked->all.count++;
    } else {
        state->scalars.first_free_parked = parked->all.items[index].next_parked;
    }
    parked->all.items[index] = *contact;
    parked->angulars.items[index] = angular;
    parked->all.items[index].next_parked = owner->first_parked;
    owner->first_parked = index;
    grid_index_contact(parked, index);
    state->scalars.parked_count++;
}

void grid_park(grid_state *state, uint32_t live, grid_body_cold *owner)
{
    grid_add_parked(state, &state->live.all.items[live], grid_angular_of(&state->live, live),
                    owner);
    state->live.all.items[live].flags |= GRID_CONTACT_REMOVED;
}

void grid_unpark(grid_state *state, grid_body_cold *owner)
{
    while (owner->first_parked != SW_NO_ID) {
        uint32_t index = owner->first_parked;
        owner->first_parked = state->parked.all.items[index].next_parked;
        state->parked.all.items[index].next_parked = state->scalars.first_unparked;
        state->scalars.first_unparked = index;
    }
}

static void free_parked(grid_state *state, uint32_t index)
{
    grid_contact *contacts = state->parked.all.items;
    uint32_t *at = grid_bucket(&state->parked, contacts[index].shape_a, contacts[index].shape_b);
    while (*at != index) {
        assert(*at != SW_NO_ID);
        at = &contacts[*at].next_in_bucket;
    }
    *at = contacts[index].next_in_bucket;
    contacts[index] = (grid_contact){.flags = GRID_CONTACT_REMOVED,
                                     .next_parked = state->scalars.first_free_parked};
    state->scalars.first_free_parked = index;
    state->scalars.parked_count--;
}

// The contract reports no end for a pair that never began, or whose shape was destroyed.
static void report_end(grid_world *world, const grid_contact *contact)
{
    if ((contact->flags & (GRID_CONTACT_BEGUN | GRID_CONTACT_REMOVED)) == GRID_CONTACT_BEGUN &&
        grid_contact_is_current(&world->state, contact)) {
        SWI_PUSH(world->ended, (sw_provider_pair){contact->shape_a, contact->shape_b});
    }
}

void grid_replace_contacts(grid_world *world)
{
    grid_state *state = &world->state;
    world->ended.count = 0;
    for (uint32_t i = 0; i < state->live_order.count; i++) {
        uint32_t index = state->live_order.items[i];
        if (!world->persisted.items[index]) {
            report_end(world, &state->live.all.items[index]);
        }
    }
    while (state->scalars.first_unparked != SW_NO_ID) {
        uint32_t index = state->scalars.first_unparked;
        const grid_contact *contact = &state->parked.all.items[index];
        state->scalars.first_unparked = contact->next_parked;
        if (grid_find_contact(&world->found, contact->shape_a, contact->shape_b,
                              contact->generations) == SW_NO_ID) {
            report_end(world, contact);
        }
        free_parked(state, index);
    }
    grid_contacts table = state->live;
    state->live = world->found;
    world->found = table;
    swi_ids order = state->live_order;
    state->live_order = world->found_order;
    world->found_order = order;
    state->scalars.filters_dirty = false;
}

void grid_report_begins(grid_world *world)
{
    const grid_graph *graph = &world->graph;
    world->began.count = 0;
    for (uint32_t i = 0; i < graph->constraints.count; i++) {
        if (graph->constraints.items[i].flags & GRID_CONTACT_BEGUN) {
            continue;
        }
        grid_contact *contact = &world->state.live.all.items[graph->constraints.items[i].contact];
        if (contact->total_impulse > 0 || (contact->flags & GRID_CONTACT_TOUCHING)) {
            contact->flags |= GRID_CONTACT_BEGUN;
            SWI_PUSH(world->began, grid_describe_contact(&world->state.live,
                                                         graph->constraints.items[i].contact));
        }
    }
}

static void read_contact(const grid_state *state, uint32_t a, uint32_t b, void *out, size_t size)
{
    if (!grid_has_shape(state, a) || !grid_has_shape(state, b)) {
        return;
    }
    uint32_t generations = state->shapes.items[a].generation + state->shapes.items[b].generation;
    const grid_contacts *table = &state->live;
    uint32_t index = grid_find_contact(table, a, b, generations);
    if (index == SW_NO_ID) {
        table = &state->parked;
        index = grid_find_contact(table, a, b, generations);
    }
    if (index != SW_NO_ID && (table->all.items[index].flags & GRID_CONTACT_BEGUN)) {
        sw_provider_contact read = grid_describe_contact(table, index);
        memcpy(out, &read, size);
    }
}

void grid_read_contacts(const grid_world *world, sw_span pairs, sw_buffer out)
{
    for (uint32_t i = 0; i < pairs.count && i < out.capacity; i++) {
        const sw_provider_pair *pair = SW_AT(sw_provider_pair, pairs, i);
        uint32_t low = grid_min(pair->shape_a, pair->shape_b);
        read_contact(&world->state, low, pair->shape_a ^ pair->shape_b ^ low,
                     (char *)out.items + (size_t)i * out.stride,
                     grid_min(sizeof(sw_provider_contact), out.stride));
    }
}
