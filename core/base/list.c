#include "base/list.h"

// Where `body`'s list names what follows the tie `id`; with SWI_NONE, its head.
static uint32_t *next_of(swi_ties ties, uint32_t id, uint32_t body)
{
    if (id == SWI_NONE) {
        return swi_member(ties.heads, body);
    }
    swi_tie *tie = swi_member(ties.ties, id);
    return &tie->next[tie->bodies[1] == body];
}

static void set_previous(swi_ties ties, uint32_t id, uint32_t body, uint32_t previous)
{
    if (id != SWI_NONE) {
        swi_tie *tie = swi_member(ties.ties, id);
        tie->previous[tie->bodies[1] == body] = previous;
    }
}

void swi_tie_link(swi_ties ties, uint32_t id)
{
    swi_tie *tie = swi_member(ties.ties, id);
    assert(tie->bodies[0] != tie->bodies[1]);
    for (int side = 0; side < 2; side++) {
        uint32_t body = tie->bodies[side];
        tie->next[side] = tie->previous[side] = SWI_NONE;
        if (body != SWI_NONE) {
            uint32_t *head = swi_member(ties.heads, body);
            tie->next[side] = *head;
            set_previous(ties, *head, body, id);
            *head = id;
        }
    }
}

void swi_tie_unlink(swi_ties ties, uint32_t id)
{
    const swi_tie *tie = swi_member(ties.ties, id);
    for (int side = 0; side < 2; side++) {
        uint32_t body = tie->bodies[side];
        if (body != SWI_NONE) {
            assert(*next_of(ties, tie->previous[side], body) == id);
            set_previous(ties, tie->next[side], body, tie->previous[side]);
            *next_of(ties, tie->previous[side], body) = tie->next[side];
        }
    }
}
