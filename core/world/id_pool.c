#include "world/id_pool.h"

sw_result swi_id_pool_room(const swi_id_pool *pool, uint32_t count, size_t more, const char *what,
                           size_t *out)
{
    size_t fresh = more > pool->free ? more - pool->free : 0;
    *out = count;
    if (fresh > SWI_MAX_IDS - count) {
        return sw_fail(SW_ERR_LIMIT,
                       "a world holds at most %u %s, and this one would have %zu; destroy some, or "
                       "use more worlds",
                       SWI_MAX_IDS, what, count + fresh);
    }
    *out += fresh;
    return SW_OK;
}

static uint32_t *link_of(swi_slots slots, uint32_t id)
{
    return swi_member(slots.links, id);
}

static bool can_be_named(swi_slots slots, uint32_t id)
{
    uint32_t generation = swi_slot_generation(slots, id);
    return generation >= 1 && generation <= SWI_LAST_GENERATION;
}

static bool can_be_reused(swi_slots slots, uint32_t id)
{
    return id < slots.flags.count && !swi_slot_is_live(slots, id) && can_be_named(slots, id);
}

void swi_id_pool_write(swi_writer *writer, const swi_id_pool *pool, swi_slots slots)
{
    swi_put_u32(writer, pool->free);
    for (uint32_t id = swi_first_free_id(pool); id != SWI_NONE; id = *link_of(slots, id)) {
        swi_put_u32(writer, id);
    }
}

bool swi_id_pool_skip(swi_reader *reader, const swi_id_pool *pool, swi_slots slots)
{
    bool is_same = swi_skip_u32(reader, pool->free);
    for (uint32_t id = swi_first_free_id(pool); is_same && id != SWI_NONE;
         id = *link_of(slots, id)) {
        is_same = swi_skip_u32(reader, id);
    }
    return is_same;
}

void swi_id_pool_read(swi_reader *reader, swi_id_pool *pool, swi_slots slots)
{
    // A free slot links to itself until it is put on the list, which shows one that comes twice.
    uint32_t live = 0, named = 0;
    for (uint32_t id = 0; id < slots.flags.count; id++) {
        if (swi_slot_is_live(slots, id)) {
            live++;
            named += can_be_named(slots, id);
        } else {
            *link_of(slots, id) = id;
        }
    }
    *pool = (swi_id_pool){.live = live};
    swi_expect(reader, named == live);
    uint32_t *last = &pool->first_free;
    for (uint32_t count = swi_get_count(reader, sizeof(uint32_t)); pool->free < count;
         pool->free++) {
        uint32_t id = swi_get_u32(reader);
        if (!swi_expect(reader, can_be_reused(slots, id) && *link_of(slots, id) == id)) {
            return;
        }
        *last = id;
        last = link_of(slots, id);
        *last = SWI_NONE;
    }
    // Only a slot with a generation can be retired. Other tables reserve by their live count alone.
    swi_expect(reader,
               slots.generations.stride != 0 || pool->live + pool->free == slots.flags.count);
}

bool swi_id_pool_is_valid(const swi_id_pool *pool, swi_slots slots)
{
    uint32_t live = 0, id = swi_first_free_id(pool);
    for (uint32_t slot = 0; slot < slots.flags.count; slot++) {
        live += swi_slot_is_live(slots, slot);
    }
    for (uint32_t left = pool->free; left > 0; left--, id = *link_of(slots, id)) {
        if (!can_be_reused(slots, id)) {
            return false;
        }
    }
    return id == SWI_NONE && live == pool->live;
}

uint32_t swi_get_id_count(swi_reader *reader, size_t item_size)
{
    uint32_t count = swi_get_count(reader, item_size);
    return swi_expect(reader, count <= SWI_MAX_IDS) ? count : 0;
}

void swi_marks_read(swi_reader *reader, swi_marks *marks, uint32_t id_count)
{
    for (uint32_t left = swi_get_count(reader, sizeof(uint32_t)); left > 0; left--) {
        uint32_t id = swi_get_u32(reader);
        if (swi_expect(reader, id < id_count)) {
            swi_mark(marks, id);
        }
    }
}
