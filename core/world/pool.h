// Taking and giving back the slots of a table. A free slot's link names the next free one.
#ifndef SWI_POOL_H
#define SWI_POOL_H

#include "world/world.h"

static inline uint32_t swi_pool_reuse(swi_pool *pool, uint32_t next_free)
{
    uint32_t id = pool->first_free;
    pool->first_free = next_free;
    pool->free--;
    return id;
}

/// The id of a slot, for which `array` has room. `link` is the member that chains free slots.
#define SWI_POOL_TAKE(pool, array, link)                                                         \
    ((pool).live++, (pool).free ? swi_pool_reuse(&(pool), (array).items[(pool).first_free].link) \
                                : (array).count++)

static inline void swi_pool_add_free(swi_pool *pool, uint32_t id, uint32_t *link)
{
    *link = pool->first_free;
    pool->first_free = id;
    pool->free++;
}

/// A slot whose `generation`, if it has one, is used up retires: no old handle can name it again.
static inline void swi_pool_give(swi_pool *pool, uint32_t id, uint32_t *link, uint32_t *generation)
{
    pool->live--;
    if (!generation || ++*generation <= SWI_LAST_GENERATION) {
        swi_pool_add_free(pool, id, link);
    }
}

/// What the provider has under an id outlives the record.
#define SWI_SLOT_FLAGS ((uint32_t)(SWI_SENT | SWI_OBSOLETE))

#endif
