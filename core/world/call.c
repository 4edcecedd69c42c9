#include "world/call.h"

sw_result swi_refuse_call(const sw_world *world)
{
    SWI_TRY(swi_check_pointer("world", world));
    return sw_fail(SW_ERR_STATE, "the world is in the middle of a step; from a hook, use only the "
                                 "sw_substep_ functions, and from a pre-solve callback, none");
}

sw_result swi_check_idle(const sw_world *world, const char *action)
{
    SWI_TRY(swi_check_world(world));
    if (world->owner.phase == SWI_LISTENING) {
        return sw_fail(SW_ERR_STATE, "a listener cannot %s its world; do it after the step returns",
                       action);
    }
    return SW_OK;
}

sw_result swi_check_unmanaged(const sw_world *world, const char *action, const char *cure)
{
    SWI_TRY(swi_check_idle(world, action));
    return world->owner.managed
               ? sw_fail(SW_ERR_STATE, "an ECS owns this world, so you cannot %s it by hand; %s",
                         action, cure)
               : SW_OK;
}
