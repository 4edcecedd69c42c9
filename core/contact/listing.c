// Lists a body's contacts in the order of their events, without allocating.
#include "contact/pairs.h"

#include "base/args.h"
#include "contact/table.h"
#include "query/shortlist.h"

// The buffer first holds the pairs' keys. Each is then replaced by its event.
uint32_t swi_list_contacts(const sw_world *world, uint32_t body, sw_buffer out)
{
    uint64_t key;
    swi_shortlist keys = swi_shortlist_of_keys(out);
    SWI_EACH_PAIR (world, body, pair) {
        if (swi_pair_at(world, pair)->flags & SWI_PAIR_ENTERED) {
            key = swi_pair_sort_key(swi_pair_at(world, pair));
            swi_shortlist_offer(&keys, &key);
        }
    }
    while (swi_shortlist_take(&keys, &key)) {
        uint32_t pair = swi_map_get(&world->pairs->by_key, key);
        sw_event contact = swi_pair_stay_event(world, pair);
        if (swi_pair_at(world, pair)->tie.bodies[0] == body) {
            swi_event_swap(&contact);
        }
        swi_buffer_write(out, keys.kept, &contact, sizeof contact);
    }
    return keys.offered;
}

void swi_visit_contacts(const sw_world *world, uint32_t body, swi_contact_fn *visit, void *context)
{
    SWI_EACH_PAIR (world, body, id) {
        const swi_pair *pair = swi_pair_at(world, id);
        if (pair->tie.bodies[1] == body && (pair->flags & SWI_PAIR_ENTERED)) {
            sw_event contact = swi_pair_stay_event(world, id);
            visit(context, &contact);
        }
    }
}
