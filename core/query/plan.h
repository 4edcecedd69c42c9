// Splits a caller's geometry without allocating, for calls that may run on many threads.
#ifndef SWI_PLAN_H
#define SWI_PLAN_H

#include "world/world.h"

typedef sw_result swi_plan_fn(void *context, const swg_plan *plan);

/// Checks `geometry` and calls `use` with its plan, which lasts only for that call.
sw_result swi_with_plan(const sw_world *world, const sw_geometry *geometry, swi_plan_fn *use,
                        void *context);

/// As swg_plan_emit(). Most plans are one primitive, and for those the compiler can inline `emit`.
static inline bool swi_plan_emit(const swg_plan *plan, swg_emit_fn *emit, void *context)
{
    return plan->count == 0 && !plan->is_grown ? emit(context, &plan->single)
                                               : swg_plan_emit(plan, emit, context);
}

#endif
