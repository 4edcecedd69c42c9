#include "query/plan.h"

#include "world/radius.h"

enum {
    // A polygon is split on the stack. Only one with more points than this pays for the largest
    // frame, of 80 KiB.
    USUAL_POINTS = 128
};

static sw_result plan_in(void *scratch, const sw_world *world, const sw_geometry *geometry,
                         swi_plan_fn *use, void *context)
{
    swg_plan plan;
    swg_problem problem;
    sw_result result = swg_plan_make(geometry, world->meter, scratch, &plan, &problem);
    return result == SW_OK ? use(context, &plan) : sw_fail(result, "%s", problem.text);
}

__attribute__((noinline)) static sw_result
plan_large(const sw_world *world, const sw_geometry *geometry, swi_plan_fn *use, void *context)
{
    _Alignas(float) unsigned char scratch[SWG_SCRATCH_FOR(SWG_MAX_POLYGON_POINTS)];
    return plan_in(scratch, world, geometry, use, context);
}

sw_result swi_with_plan(const sw_world *world, const sw_geometry *geometry, swi_plan_fn *use,
                        void *context)
{
    SWI_TRY(swi_check_radius(world, geometry));
    _Alignas(float) unsigned char scratch[SWG_SCRATCH_FOR(USUAL_POINTS)];
    return swg_scratch_size(geometry) <= sizeof scratch
               ? plan_in(scratch, world, geometry, use, context)
               : plan_large(world, geometry, use, context);
}
