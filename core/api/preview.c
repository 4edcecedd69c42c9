#include "api/preview.h"

#include "world/world.h"

void swi_body_preview(sw_world *world, sw_body_id id, bool at_target)
{
    uint32_t body = swi_body_index(world, id);
    uint32_t index = body == SWI_NONE ? SWI_NONE : world->bodies.items[body].push;
    if (index == SWI_NONE) {
        return;
    }
    // A character is at its target already.
    const swi_push *push = &world->pushes.items[index];
    swi_motion *motion = &world->motions.items[body];
    if ((push->flags & SWI_PUSH_TARGET) && !(motion->flags & SWI_BODY_CHARACTER)) {
        motion->pose = at_target ? push->target : push->origin;
        swi_mark(&world->stale_bodies, body);
    }
}
