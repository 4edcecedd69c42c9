#include "world/slots.h"

swi_slots swi_body_slots(const sw_world *world)
{
    swi_slots slots = SWI_SLOTS(world->motions, &world->motions.items->generation,
                                &world->bodies.items->first_shape);
    slots.link_stride = sizeof(swi_body);
    return slots;
}

swi_slots swi_shape_slots(const sw_world *world)
{
    return SWI_SLOTS(world->shapes, &world->shapes.items->generation, &world->shapes.items->next);
}
swi_slots swi_piece_slots(const sw_world *world)
{
    return SWI_SLOTS(world->pieces, NULL, &world->pieces.items->next);
}
swi_slots swi_joint_slots(const sw_world *world)
{
    return SWI_SLOTS(world->joints, &world->joints.items->generation,
                     world->joints.items->tie.next);
}

static uint32_t *field(uint32_t *first, size_t stride, uint32_t id)
{
    return (uint32_t *)((char *)first + id * stride);
}

void swi_pool_write(swi_writer *writer, const swi_pool *pool, swi_slots slots)
{
    swi_put_u32(writer, pool->free);
    for (uint32_t id = pool->first_free; id != SWI_NONE;
         id = *field(slots.link, slots.link_stride, id)) {
        swi_put_u32(writer, id);
    }
}

static bool is_alive(swi_slots slots, uint32_t id)
{
    return *field(slots.flags, slots.stride, id) & SWI_ALIVE;
}

static bool can_be_named(swi_slots slots, uint32_t id)
{
    uint32_t generation = slots.generation ? *field(slots.generation, slots.stride, id) : 1;
    return generation >= 1 && generation <= SWI_LAST_GENERATION;
}

void swi_pool_read(swi_reader *reader, swi_pool *pool, swi_slots slots)
{
    // A slot that is not yet on the list links to itself.
    *pool = (swi_pool){SWI_NONE, 0, 0};
    for (uint32_t id = 0; id < slots.count; id++) {
        if (is_alive(slots, id)) {
            pool->live++;
            swi_expect(reader, can_be_named(slots, id));
        } else {
            *field(slots.link, slots.link_stride, id) = id;
        }
    }
    uint32_t *last = &pool->first_free;
    for (uint32_t count = swi_get_count(reader, sizeof(uint32_t)); pool->free < count;
         pool->free++) {
        uint32_t id = swi_get_u32(reader);
        if (!swi_expect(reader, id < slots.count && !is_alive(slots, id) &&
                                    can_be_named(slots, id) &&
                                    *field(slots.link, slots.link_stride, id) == id)) {
            return;
        }
        *last = id;
        last = field(slots.link, slots.link_stride, id);
        *last = SWI_NONE;
    }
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
