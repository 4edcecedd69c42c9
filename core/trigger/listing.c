// Lists a body's overlaps in the order of their stay events, without allocating.
#include "trigger/state.h"

#include "query/shortlist.h"
#include "world/call.h"

// The buffer first holds the overlaps' keys. Each is then replaced by its event.
static sw_result list_overlaps(const sw_world *world, sw_body_id id, sw_buffer out, uint32_t *count)
{
    uint32_t body;
    SWI_TRY(swi_check_buffer(out, SWI_EVENT_V1, count));
    *count = 0;
    SWI_TRY(swi_find_body(world, id, &body));
    const swi_triggers *state = world->triggers;
    if (!state || body >= state->bodies.count) {
        return SW_OK;
    }
    swi_shortlist keys = swi_shortlist_of_keys(out);
    SWI_EACH_OVERLAP (state, body, index) {
        swi_shortlist_offer(&keys, &state->overlaps.items[index].key);
    }
    for (uint64_t key; swi_shortlist_take(&keys, &key);) {
        const swi_overlap *overlap = &state->overlaps.items[swi_map_get(&state->by_key, key)];
        sw_event event = swi_overlap_event(world, SW_EVENT_TRIGGER_STAY, overlap);
        swi_buffer_write(out, keys.kept, &event, sizeof event);
    }
    *count = keys.offered;
    return SW_OK;
}

sw_result sw_body_list_overlaps(const sw_world *world, sw_body_id body, sw_buffer out,
                                uint32_t *count)
{
    SWI_RETURN_CALL(world, list_overlaps(world, body, out, count));
}
