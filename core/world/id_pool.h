// Taking and freeing the slots of an array, and storing such an array in saves and snapshots.
#ifndef SWI_ID_POOL_H
#define SWI_ID_POOL_H

#include "world/tables.h"

static inline uint32_t swi_first_free_id(const swi_id_pool *pool)
{
    return pool->free ? pool->first_free : SWI_NONE;
}

static inline uint32_t swi_reuse_id(swi_id_pool *pool, uint32_t next_free)
{
    uint32_t id = pool->first_free;
    pool->first_free = next_free;
    pool->free--;
    return id;
}

/// The id of a slot, for which `array` has room. `link` is the member that chains free slots.
#define SWI_TAKE_ID(pool, array, link)                                       \
    (assert((pool).free || (array).count < (array).capacity), (pool).live++, \
     (pool).free ? swi_reuse_id(&(pool), (array).items[(pool).first_free].link) : (array).count++)

/// A slot whose `generation`, if it has one, is used up retires: no old handle can name it again.
static inline void swi_free_id(swi_id_pool *pool, uint32_t id, uint32_t *link, uint32_t *generation)
{
    assert(pool->live > 0);
    pool->live--;
    if (!generation || ++*generation <= SWI_LAST_GENERATION) {
        *link = swi_first_free_id(pool);
        pool->first_free = id;
        pool->free++;
    }
}

/// The array size at which `more` records can be added; refuses past SWI_MAX_IDS. `what` is plural.
sw_result swi_id_pool_room(const swi_id_pool *pool, uint32_t count, size_t more, const char *what,
                           size_t *out);

/// The members that a pool uses in each slot.
typedef struct swi_slots {
    swi_members flags;       ///< With SWI_ALIVE.
    swi_members links;       ///< In a free slot, the next free one.
    swi_members generations; ///< All zero if the slots have none.
} swi_slots;

#define SWI_SLOT_MEMBERS(type, array, link) \
    SWI_MEMBERS(type, array, flags), SWI_MEMBERS(type, array, link)

static inline bool swi_slot_is_live(swi_slots slots, uint32_t id)
{
    return id < slots.flags.count && (*(const uint32_t *)swi_member(slots.flags, id) & SWI_ALIVE);
}

static inline uint32_t swi_slot_generation(swi_slots slots, uint32_t id)
{
    return slots.generations.stride ? *(const uint32_t *)swi_member(slots.generations, id) : 1;
}

/// Writes the order of the free slots, which decides the handles that later calls give.
void swi_id_pool_write(swi_writer *writer, const swi_id_pool *pool, swi_slots slots);

/// Passes over just what that would write, or else returns false with the reader anywhere.
bool swi_id_pool_skip(swi_reader *reader, const swi_id_pool *pool, swi_slots slots);

/// Once the slots are read: counts them, checks their generations and links the free ones.
void swi_id_pool_read(swi_reader *reader, swi_id_pool *pool, swi_slots slots);

/// Whether the counts are right, and the free list holds only free slots.
bool swi_id_pool_is_valid(const swi_id_pool *pool, swi_slots slots);

/// An array as it lies in memory. Reading needs the count, and room for it.
#define SWI_PUT_TABLE(writer, array)     \
    (swi_put_u32(writer, (array).count), \
     swi_put_words(writer, (array).items, (array).count * sizeof *(array).items))

#define SWI_GET_TABLE(reader, array, wanted) \
    ((array).count = (wanted),               \
     swi_get_words(reader, (array).items, (array).count * sizeof *(array).items))

/// As swi_id_pool_skip(), for an array.
#define SWI_SKIP_TABLE(reader, array)       \
    (swi_skip_u32(reader, (array).count) && \
     swi_skip_words(reader, (array).items, (array).count * sizeof *(array).items))

/// As swi_get_count(), for an array whose items have ids.
uint32_t swi_get_id_count(swi_reader *reader, size_t item_size);

/// Reads what SWI_PUT_TABLE() wrote of their list.
void swi_marks_read(swi_reader *reader, swi_marks *marks, uint32_t id_count);

#endif
