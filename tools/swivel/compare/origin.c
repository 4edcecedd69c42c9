// A shift is told by its effect: no body starts a step where it ended the last. Some may have been
// teleported too, so its size is the median of their jumps.
#include "compare/origin.h"

#include "geometry/geometry.h"

#include <stdlib.h>

typedef struct body_place {
    sw_vec2 end;   ///< Of the last step.
    sw_vec2 start; ///< Of this one, if `has_moved`.
    bool has_moved;
} body_place;

static int compare_jumps(const void *first, const void *second)
{
    const sw_vec2 *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

static void note_starts(origin_tracker *it)
{
    sw_span list = sw_world_moved_bodies(it->world);
    for (uint32_t i = 0; i < list.count; i++) {
        const sw_moved_body *moved = SW_AT(sw_moved_body, list, i);
        uint32_t number = swi_map_get(&it->numbers, moved->body.bits);
        if (number != SWI_NONE) {
            it->places.items[number].start = moved->previous.position;
            it->places.items[number].has_moved = true;
        }
    }
}

void origin_step(origin_tracker *it)
{
    SWI_ARRAY(sw_vec2) jumps = {0};
    bool has_any_stayed = false;
    note_starts(it);
    FILL(it->bodies, sw_world_list_bodies, it->world);
    for (uint32_t i = 0; i < it->bodies.count; i++) {
        sw_vec2 end = sw_body_world_point(it->world, it->bodies.items[i], sw_v2(0, 0));
        uint32_t number = number_id(&it->numbers, it->bodies.items[i].bits);
        if (number == it->places.count) {
            APPEND(it->places, (body_place){.end = end});
            continue;
        }
        body_place *place = &it->places.items[number];
        sw_vec2 jump = swg_sub(place->has_moved ? place->start : end, place->end);
        has_any_stayed |= swg_is_zero(jump);
        if (!has_any_stayed) {
            APPEND(jumps, jump);
        }
        *place = (body_place){.end = end};
    }
    // One body alone is more likely to have been teleported.
    if (!has_any_stayed && jumps.count > 1) {
        qsort(jumps.items, jumps.count, sizeof *jumps.items, compare_jumps);
        it->origin = swg_sub(it->origin, jumps.items[jumps.count / 2]);
    }
    FREE(jumps);
}

void origin_close(origin_tracker *it)
{
    FREE(it->bodies);
    swi_map_free(command_heap(), &it->numbers);
    FREE(it->places);
}
