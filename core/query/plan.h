// Splits a caller's geometry without allocating, for calls that may run on many threads.
#ifndef SWI_PLAN_H
#define SWI_PLAN_H

#include "world/world.h"

typedef sw_result swi_plan_fn(void *context, const swg_plan *plan);

/// Checks `geometry` and calls `use` with its plan, which lasts only for that call.
sw_result swi_with_plan(const sw_world *world, const sw_geometry *geometry, swi_plan_fn *use,
                        void *context);

#endif
