#include "world/world.h"

static swi_tie *tie_at(swi_ties ties, uint32_t id)
{
    return (swi_tie *)((char *)ties.records + id * ties.stride);
}

static uint32_t *head_of(sw_world *world, swi_ties ties, uint32_t body)
{
    return (uint32_t *)((char *)&world->bodies.items[body] + ties.head_offset);
}

void swi_tie_link(sw_world *world, swi_ties ties, uint32_t id)
{
    swi_tie *tie = tie_at(ties, id);
    for (int side = 0; side < 2; side++) {
        uint32_t body = tie->bodies[side];
        tie->next[side] = tie->previous[side] = SWI_NONE;
        if (body == SWI_NONE) {
            continue;
        }
        uint32_t *head = head_of(world, ties, body);
        tie->next[side] = *head;
        if (*head != SWI_NONE) {
            swi_tie *next = tie_at(ties, *head);
            next->previous[next->bodies[1] == body] = id;
        }
        *head = id;
    }
}

void swi_tie_unlink(sw_world *world, swi_ties ties, uint32_t id)
{
    const swi_tie *tie = tie_at(ties, id);
    for (int side = 0; side < 2; side++) {
        uint32_t body = tie->bodies[side];
        if (body == SWI_NONE) {
            continue;
        }
        if (tie->next[side] != SWI_NONE) {
            swi_tie *next = tie_at(ties, tie->next[side]);
            next->previous[next->bodies[1] == body] = tie->previous[side];
        }
        if (tie->previous[side] != SWI_NONE) {
            swi_tie *previous = tie_at(ties, tie->previous[side]);
            previous->next[previous->bodies[1] == body] = tie->next[side];
        } else {
            *head_of(world, ties, body) = tie->next[side];
        }
    }
}
