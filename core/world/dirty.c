#include "world/dirty.h"

#include "world/id_pool.h"

#include <string.h>

void swi_dirty_piece_filter(sw_world *world, uint32_t piece, bool nearby)
{
    if (swi_piece_is_sent(world, piece)) {
        swi_dirty_piece(world, piece,
                        SWI_PIECE_REFILTER | (nearby ? SWI_PIECE_REFILTER_NEARBY : 0));
    }
}

void swi_dirty_shape_overlaps(sw_world *world, uint32_t shape)
{
    if (swi_trigger_count(world) > 0) {
        swi_mark(&world->dirty.sets[SWI_SHAPES_FOR_TRIGGERS], shape);
    }
}

void swi_dirty_body_overlaps(sw_world *world, uint32_t body)
{
    if (swi_trigger_count(world) > 0) {
        SWI_EACH_SHAPE (world, body, shape) {
            swi_dirty_shape_overlaps(world, shape);
        }
    }
}

bool swi_was_edited(const sw_world *world)
{
    if (swi_are_settings_dirty(world) || swi_any_body_is_dirty(world, SWI_DIRTY_UNLISTED)) {
        return true;
    }
    const swi_ids *bodies = swi_dirty_ids(world, SWI_BODIES_TO_SEND);
    for (uint32_t i = 0; i < bodies->count; i++) {
        uint32_t body = bodies->items[i];
        // Giving a kinematic body a velocity also wakes its neighbours.
        uint32_t motion = SW_FIELD_POSE | SW_FIELD_VELOCITY | SW_FIELD_WAKE |
                          (swi_is_static(world, body) ? 0 : SWI_DIRTY_WAKE_NEIGHBORS);
        if (swi_body_at(world, body)->dirty & ~motion) {
            return true;
        }
    }
    return swi_dirty_ids(world, SWI_PIECES_TO_SEND)->count > 0;
}

// Every id in the set is below this.
static uint32_t id_count_of(const sw_world *world, swi_dirty_set set)
{
    switch (set) {
    case SWI_BODIES_TO_SEND:
    case SWI_BODIES_TO_INDEX:
        return swi_body_slot_count(world);
    case SWI_PIECES_TO_SEND:
    case SWI_PIECES_TO_INDEX:
        return swi_piece_slot_count(world);
    case SWI_JOINTS_TO_SEND:
    case SWI_JOINTS_TO_TUNE:
        return swi_joint_slot_count(world);
    case SWI_SHAPES_FOR_TRIGGERS:
        return swi_shape_slot_count(world);
    default:
        return world->dirty.sets[set].marked.capacity;
    }
}

void swi_dirty_sort(sw_world *world, swi_dirty_set set)
{
    swi_marks_sort(&world->dirty.sets[set], id_count_of(world, set));
}

void swi_dirty_clear(sw_world *world, swi_dirty_set set, swi_keep_fn *keep)
{
    const swi_marks marks = world->dirty.sets[set];
    uint32_t kept = 0, first = 0;
    // When many ids are marked, it is quicker to clear them all.
    if (!keep && marks.list.count > id_count_of(world, set) / 16) {
        memset(marks.marked.items, 0, id_count_of(world, set));
        first = marks.list.count;
    }
    for (uint32_t i = first; i < marks.list.count; i++) {
        uint32_t id = marks.list.items[i];
        if (keep && keep(world, id)) {
            marks.list.items[kept++] = id;
        } else {
            marks.marked.items[id] = 0;
        }
    }
    assert(swi_dirty_ids(world, set)->count == marks.list.count);
    if (set == SWI_BODIES_TO_SEND && kept == 0) {
        world->dirty.body_bits = world->owner.phase == SWI_STEPPING ? 0 : SWI_DIRTY_UNLISTED;
    }
    __atomic_store_n(&world->dirty.sets[set].list.count, kept, __ATOMIC_RELEASE);
}

sw_result swi_dirty_reserve(sw_world *world, swi_dirty_set set, uint32_t id_count)
{
    return swi_marks_reserve(SWI_HEAP(world), &world->dirty.sets[set], id_count);
}

void swi_dirty_read(sw_world *world, swi_dirty_set set, swi_reader *reader)
{
    swi_marks_read(reader, &world->dirty.sets[set], id_count_of(world, set));
}

static const swi_owned arrays[] = {SWI_OWNS_MARKS(sw_world, dirty.sets[SWI_BODIES_TO_SEND]),
                                   SWI_OWNS_MARKS(sw_world, dirty.sets[SWI_PIECES_TO_SEND]),
                                   SWI_OWNS_MARKS(sw_world, dirty.sets[SWI_JOINTS_TO_SEND]),
                                   SWI_OWNS_MARKS(sw_world, dirty.sets[SWI_BODIES_TO_INDEX]),
                                   SWI_OWNS_MARKS(sw_world, dirty.sets[SWI_PIECES_TO_INDEX]),
                                   SWI_OWNS_MARKS(sw_world, dirty.sets[SWI_SHAPES_FOR_TRIGGERS]),
                                   SWI_OWNS_MARKS(sw_world, dirty.sets[SWI_IGNORES_TO_CHECK]),
                                   SWI_OWNS_MARKS(sw_world, dirty.sets[SWI_JOINTS_TO_TUNE]),
                                   {0}};

// That each record with something to do is marked is checked beside that record.
static sw_result validate_dirty(const sw_world *world)
{
    for (swi_dirty_set set = 0; set < SWI_DIRTY_SET_COUNT; set++) {
        SWI_VALIDATE(set, swi_marks_are_valid(&world->dirty.sets[set], id_count_of(world, set)));
    }
    return SW_OK;
}

const swi_module swi_dirty_module = {.arrays = arrays, .validate = validate_dirty};
