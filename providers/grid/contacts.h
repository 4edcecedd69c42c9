// The tables of contacts. A step finds its contacts afresh, in `found`, and looks each up among the
// last step's, in `live`, for its impulses. What is not found again has ended. Then the two tables
// change places.
#ifndef GRID_CONTACTS_H
#define GRID_CONTACTS_H

#include "manifold.h"
#include "world.h"

/// Multiplicative hashing, for integers and vectors alike. Its high bits are the good ones.
#define GRID_HASH(shape_a, shape_b) ((shape_a)*GRID_NUDGE_X + (shape_b)*GRID_NUDGE_Y)

/// The hash is scaled to the number of buckets, so that need not be a power of two.
static inline uint32_t *grid_bucket_at(const grid_contacts *table, uint32_t hash)
{
    assert(table->buckets.count > 0);
    return &table->buckets.items[(uint64_t)hash * table->buckets.count >> 32];
}

static inline uint32_t *grid_bucket(const grid_contacts *table, uint32_t shape_a, uint32_t shape_b)
{
    return grid_bucket_at(table, GRID_HASH(shape_a, shape_b));
}

/// Enters a contact in its table's hash chains.
static inline void grid_index_contact(const grid_contacts *table, uint32_t index)
{
    grid_contact *contact = &table->all.items[index];
    uint32_t *bucket = grid_bucket(table, contact->shape_a, contact->shape_b);
    contact->next_in_bucket = *bucket;
    *bucket = index;
}

/// Searches the chain that starts at `index`.
static inline uint32_t grid_find_in_chain(const grid_contacts *table, uint32_t index,
                                          uint32_t shape_a, uint32_t shape_b, uint32_t generations)
{
    while (index != SW_NO_ID) {
        const grid_contact *contact = &table->all.items[index];
        if (contact->shape_a == shape_a && contact->shape_b == shape_b &&
            contact->generations == generations && !(contact->flags & GRID_CONTACT_REMOVED)) {
            break;
        }
        index = contact->next_in_bucket;
    }
    return index;
}

/// The index of the contact, or SW_NO_ID. The lower shape id comes first.
static inline uint32_t grid_find_contact(const grid_contacts *table, uint32_t shape_a,
                                         uint32_t shape_b, uint32_t generations)
{
    uint32_t first = table->buckets.count ? *grid_bucket(table, shape_a, shape_b) : SW_NO_ID;
    return grid_find_in_chain(table, first, shape_a, shape_b, generations);
}

/// Whether neither of its shapes has been destroyed since it was made.
bool grid_contact_is_current(const grid_state *state, const grid_contact *contact);

/// A contact's angular part, or zeros if it has none.
static inline grid_contact_angular grid_angular_of(const grid_contacts *table, uint32_t index)
{
    return table->all.items[index].flags & GRID_CONTACT_ANGULAR ? table->angulars.items[index]
                                                                : (grid_contact_angular){0};
}

GRID_FORCE_INLINE uint32_t grid_point_count(const grid_constraint *constraint)
{
    return constraint->flags & GRID_CONTACT_TWO_POINTS ? 2 : 1;
}

/// The normal row of a contact's point, with its separation at the start of the step.
GRID_FORCE_INLINE grid_row grid_point_row(const grid_world *world,
                                          const grid_constraint *constraint, uint32_t point)
{
    const grid_contact *contact = &world->state.live.all.items[constraint->contact];
    const grid_contact_angular *angular = &world->state.live.angulars.items[constraint->contact];
    if (!(constraint->flags & GRID_CONTACT_ANGULAR)) {
        return (grid_row){contact->normal, 0, 0, contact->separation};
    }
    return point ? (grid_row){contact->normal, angular->second.arm_a, angular->second.arm_b,
                              angular->second.separation}
                 : (grid_row){contact->normal, angular->arm_a, angular->arm_b, contact->separation};
}

/// The friction row of a contact that has GRID_CONTACT_ANGULAR.
GRID_FORCE_INLINE grid_row grid_tangent_row(const grid_world *world,
                                            const grid_constraint *constraint)
{
    const grid_contact_angular *angular = &world->state.live.angulars.items[constraint->contact];
    return (grid_row){swg_perp(world->state.live.all.items[constraint->contact].normal),
                      angular->tangent_arm_a, angular->tangent_arm_b, 0};
}

sw_provider_contact grid_describe_contact(const grid_contacts *table, uint32_t index);

/// Makes room for `count` contacts in all, and keeps those that are there.
sw_result grid_reserve_contacts(const sw_allocator *heap, grid_contacts *table, size_t count);

/// Gives a table empty buckets for `count` contacts, and reserves enough for `room` contacts.
sw_result grid_clear_buckets(const sw_allocator *heap, grid_contacts *table, size_t count,
                             size_t room);

/// Indexes the parked contacts afresh, with buckets for `count`.
sw_result grid_index_parked(const sw_allocator *heap, grid_contacts *parked, size_t count);

/// Makes room to park `more` contacts.
sw_result grid_reserve_parked(grid_world *world, uint32_t more);

/// Adds a contact to a sleeping body's list.
void grid_add_parked(grid_state *state, const grid_contact *contact, grid_contact_angular angular,
                     grid_body_cold *owner);

/// Moves a live contact to the list of a body that falls asleep.
void grid_park(grid_state *state, uint32_t live, grid_body_cold *owner);

/// Moves a waking body's contacts to `first_unparked`. They stay in the table for one more step, so
/// that the narrow phase can warm-start from them.
void grid_unpark(grid_state *state, grid_body_cold *owner);

/// Reports the end of each pair that was not found again, and makes the found contacts live.
void grid_replace_contacts(grid_world *world);

/// Reports the pairs that took an impulse or touched for the first time.
void grid_report_begins(grid_world *world);

void grid_read_contacts(const grid_world *world, sw_span pairs, sw_buffer out);

#endif
