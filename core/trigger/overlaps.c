// The table of overlaps. It is a dense array, and overlaps are added and removed in the order of
// their events, so equal worlds hold them in the same order and write equal bytes.
#include "trigger/state.h"

sw_result swi_overlaps_reserve(sw_world *world, size_t more)
{
    swi_triggers *state = world->triggers;
    size_t count = state->overlaps.count + more;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), state->order, 2 * count));
    SWI_TRY(swi_map_reserve(SWI_HEAP(world), &state->by_key, count));
    return SWI_RESERVE(SWI_HEAP(world), state->overlaps, count);
}

void swi_overlap_add(swi_triggers *state, const swi_overlap *overlap)
{
    uint32_t index = state->overlaps.count;
    SWI_PUSH(state->overlaps, *overlap);
    swi_tie_link(swi_overlap_ties(state), index);
    swi_map_put(&state->by_key, overlap->key, index);
}

void swi_overlap_remove(swi_triggers *state, uint32_t index)
{
    swi_overlap *overlap = &state->overlaps.items[index];
    uint32_t last = state->overlaps.count - 1;
    swi_tie_unlink(swi_overlap_ties(state), index);
    swi_map_remove(&state->by_key, overlap->key);
    if (index != last) {
        swi_tie_unlink(swi_overlap_ties(state), last);
        *overlap = state->overlaps.items[last];
        swi_tie_link(swi_overlap_ties(state), index);
        swi_map_put(&state->by_key, overlap->key, index);
    }
    state->overlaps.count--;
}

sw_event swi_overlap_event(const sw_world *world, uint32_t kind, const swi_overlap *overlap)
{
    uint32_t trigger = swi_overlap_trigger(overlap);
    uint32_t shape = overlap->reported.shape;
    sw_event event = swi_shapes_event(world, kind, trigger, shape == SWI_NONE ? trigger : shape);
    if (shape == SWI_NONE) {
        event.body_b = swi_body_id(world, overlap->tie.bodies[1]);
        event.body_data_b = swi_motion_at(world, overlap->tie.bodies[1])->user_data;
        event.shape_b.bits = world->owner.tag | overlap->lost_shape;
        event.shape_data_b = overlap->lost_data;
    }
    if (swi_is_tile_kind(world, trigger) || (shape != SWI_NONE && swi_is_tile_kind(world, shape))) {
        event.flags |= SW_EVENT_HAS_CELL;
        event.cell = overlap->reported.cell;
    }
    return event;
}
