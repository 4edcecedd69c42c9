#include "query/restore.h"

#include "query/index.h"
#include "world/dirty.h"
#include "world/restore.h"

sw_result swi_index_reserve_outgoing(sw_world *world)
{
    assert(!world->index);
    world->index = world->owner.outgoing->index;
    sw_result result = swi_index_reserve(world);
    world->owner.outgoing->index = world->index;
    world->index = NULL;
    return result;
}

// The index has yet to catch up with these too.
static void inherit_marks(sw_world *world, const sw_world *old)
{
    const swi_ids *pieces = swi_dirty_ids(old, SWI_PIECES_TO_INDEX);
    for (uint32_t i = 0; i < pieces->count; i++) {
        if (pieces->items[i] < swi_piece_slot_count(world)) {
            swi_dirty_piece_bounds(world, pieces->items[i]);
        }
    }
    const swi_ids *bodies = swi_dirty_ids(old, SWI_BODIES_TO_INDEX);
    for (uint32_t i = 0; i < bodies->count; i++) {
        if (bodies->items[i] < swi_body_slot_count(world)) {
            swi_dirty_body_bounds(world, bodies->items[i]);
        }
    }
}

// No mark can name a piece that is past the end of the restored table.
static void forget_later_pieces(sw_world *world, const sw_world *old)
{
    swi_index *index = world->index;
    uint32_t count = swi_piece_slot_count(world);
    if (count >= swi_piece_slot_count(old)) {
        return;
    }
    for (uint32_t id = count; id < swi_piece_slot_count(old); id++) {
        swi_forest_remove(&index->forest, id);
    }
    swi_forest_commit(&index->forest);
    for (uint32_t body = 0; body < index->only_pieces.capacity; body++) {
        index->only_pieces.items[body] *= index->only_pieces.items[body] <= count;
    }
}

static void inherit(sw_world *world, sw_world *old)
{
    world->index = old->index;
    old->index = NULL;
    if (!world->index) {
        return;
    }
    inherit_marks(world, old);
    forget_later_pieces(world, old);
    // A step looks for new static pieces only among those that it sends, which these may not be.
    if (world->index->has_statics && !swi_restore_kept_statics(world)) {
        swi_index_current(world);
    }
}

const swi_module swi_index_restore_module = {.inherit = inherit};
