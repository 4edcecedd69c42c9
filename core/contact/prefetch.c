#include "contact/prefetch.h"

#include <string.h>

// The bodies of a batch's items, but for those that will be refused.
typedef struct batch {
    uint32_t count;
    uint32_t bodies[SWI_BATCH][2];
} batch;

static void prefetch_batch(const sw_world *world, sw_span items, uint32_t first, batch *out)
{
    uint32_t pieces[SWI_BATCH][2];
    out->count = 0;
    for (uint32_t i = first; i < items.count && i < first + SWI_BATCH; i++) {
        uint32_t *ids = memcpy(pieces[out->count], sw_span_at(items, i), sizeof *pieces);
        if (ids[0] < swi_piece_slot_count(world) && ids[1] < swi_piece_slot_count(world)) {
            SWI_PREFETCH(swi_piece_at(world, ids[0]));
            SWI_PREFETCH(swi_piece_at(world, ids[1]));
            out->count++;
        }
    }
    uint32_t count = out->count;
    out->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const swi_piece *a = swi_piece_at(world, pieces[i][0]),
                        *b = swi_piece_at(world, pieces[i][1]);
        if (a->flags & b->flags & SWI_ALIVE) {
            swi_prefetch_shape(world, a->shape);
            swi_prefetch_shape(world, b->shape);
            swi_map_prefetch(&world->pairs->by_key, swi_pair_key(a->body, b->body));
            out->bodies[out->count][0] = a->body;
            out->bodies[out->count++][1] = b->body;
        }
    }
}

// A new pair goes in front of the first that each of its bodies has.
void swi_prefetch_begins(const sw_world *world, sw_span began, uint32_t first)
{
    batch next;
    prefetch_batch(world, began, first, &next);
    for (uint32_t i = 0; i < 2 * next.count; i++) {
        swi_prefetch_motion(world, next.bodies[i / 2][i % 2]);
    }
    for (uint32_t i = 0; i < 2 * next.count; i++) {
        swi_prefetch_pair(world->pairs, swi_body_at(world, next.bodies[i / 2][i % 2])->first_pair);
    }
}

void swi_prefetch_touches(const sw_world *world, sw_span items, uint32_t first, bool with_motions)
{
    const swi_pairs *table = world->pairs;
    batch next;
    uint32_t pairs[SWI_BATCH];
    prefetch_batch(world, items, first, &next);
    for (uint32_t i = 0; i < next.count; i++) {
        pairs[i] = swi_map_get(&table->by_key, swi_pair_key(next.bodies[i][0], next.bodies[i][1]));
        swi_prefetch_pair(table, pairs[i]);
        for (int side = 0; with_motions && side < 2; side++) {
            swi_prefetch_motion(world, next.bodies[i][side]);
        }
    }
    for (uint32_t i = 0; i < next.count; i++) {
        if (pairs[i] != SWI_NONE) {
            swi_prefetch_touch(table, swi_pair_at(world, pairs[i])->first_touch);
        }
    }
}
