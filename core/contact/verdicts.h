// What the game's pre-solve callback has said of pairs of shapes. vetoes.h asks for the verdicts.
#ifndef SWI_VERDICTS_H
#define SWI_VERDICTS_H

#include "world/events.h"

enum {
    SWI_VETOED = 1 << 0,
    SWI_VETO_MET = 1 << 1,    ///< The shapes have met in this step, and its event is due.
    SWI_VETO_RAISED = 1 << 2, ///< It has had its event, and lasts until the shapes part.
};

/// Two shapes that touch, or will in this step. Shape A has SW_SHAPE_PRE_SOLVE.
typedef struct swi_encounter {
    swi_contact contact;
    sw_cell cell;   ///< Zero unless one shape is a tile kind. Each cell has a verdict of its own.
    float fraction; ///< Of the step.
} swi_encounter;

typedef struct swi_verdict {
    swi_encounter encounter; ///< Of one from an earlier step, only the shapes, cell and normal.
    uint32_t generations[2]; ///< Of the shapes. Nothing removes a verdict when one is destroyed.
    uint32_t flags;
    uint32_t question; ///< Which of the step's questions about this encounter it answers, from 0.
    uint32_t next;     ///< For the same two shapes, or SWI_NONE.
} swi_verdict;

typedef struct swi_verdicts {
    SWI_ARRAY(swi_verdict) all; ///< In the order of asking.
    swi_map first;              ///< By the pair of shapes.
} swi_verdicts;

/// The index of the first verdict for two shapes, in either order; or SWI_NONE.
static inline uint32_t swi_verdicts_first(const swi_verdicts *table, uint32_t shape_a,
                                          uint32_t shape_b)
{
    return swi_map_get(&table->first, swi_pair_key(shape_a, shape_b));
}

sw_result swi_verdicts_add(const sw_allocator *heap, swi_verdicts *table, swi_verdict verdict);

/// The shapes may come in either order. NULL if there is none.
swi_verdict *swi_verdicts_find(const swi_verdicts *table, uint32_t shape_a, uint32_t shape_b,
                               sw_cell cell);

/// Removes those that lack `flag`.
void swi_verdicts_keep(swi_verdicts *table, uint32_t flag);
void swi_verdicts_free(const sw_allocator *heap, swi_verdicts *table);

/// Whether both its shapes still exist.
bool swi_verdict_is_current(const sw_world *world, const swi_verdict *verdict);

/// NULL while there are none. Between steps they are all vetoes that have had their events.
static inline swi_verdicts *swi_verdicts_of(const sw_world *world)
{
    // They are the first member of the module's state.
    swi_verdicts *table = (swi_verdicts *)world->vetoes;
    return table && table->all.count > 0 ? table : NULL;
}

/// Whether two shapes are passing through each other; of a tile kind, any cell or the given one.
bool swi_is_vetoed(const sw_world *world, uint32_t shape_a, uint32_t shape_b);
bool swi_is_vetoed_at(const sw_world *world, uint32_t shape_a, uint32_t shape_b, sw_cell cell);

#endif
