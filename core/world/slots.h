// Tables and their free slots, in saves and snapshots.
#ifndef SWI_SLOTS_H
#define SWI_SLOTS_H

#include "world/world.h"

/// Where the slots of a table keep their flags, their generation and the link to the next free one.
typedef struct swi_slots {
    uint32_t *flags, *generation, *link; ///< Of the first slot. `generation` may be NULL.
    size_t stride, link_stride;
    uint32_t count;
} swi_slots;

#define SWI_SLOTS(array, generation, link)                                                       \
    ((array).count ? (swi_slots){&(array).items->flags, generation, link, sizeof *(array).items, \
                                 sizeof *(array).items, (array).count}                           \
                   : (swi_slots){0})

swi_slots swi_body_slots(const sw_world *world);
swi_slots swi_shape_slots(const sw_world *world);
swi_slots swi_piece_slots(const sw_world *world);
swi_slots swi_joint_slots(const sw_world *world);

void swi_pool_write(swi_writer *writer, const swi_pool *pool, swi_slots slots);

/// Once the slots are read: counts them, checks their generations and links the free ones.
void swi_pool_read(swi_reader *reader, swi_pool *pool, swi_slots slots);

/// A table as it lies in memory. Reading needs the count, and room for it.
#define SWI_PUT_TABLE(writer, array)     \
    (swi_put_u32(writer, (array).count), \
     swi_put_words(writer, (array).items, (array).count * sizeof *(array).items))

#define SWI_GET_TABLE(reader, array, wanted) \
    ((array).count = (wanted),               \
     swi_get_words(reader, (array).items, (array).count * sizeof *(array).items))

/// As swi_get_count(), for a table whose items have ids.
uint32_t swi_get_id_count(swi_reader *reader, size_t item_size);

/// Reads what SWI_PUT_TABLE() wrote of their list.
void swi_marks_read(swi_reader *reader, swi_marks *marks, uint32_t id_count);

#endif
