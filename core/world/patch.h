// Private to `core/world`: the pieces that an edit takes from a shape, and those that it adds.
#ifndef SWI_PATCH_H
#define SWI_PATCH_H

#include "world/splices.h"

typedef struct swi_patch {
    sw_world *world;
    uint32_t shape;
    swi_splices splices;
    bool touches_itself; ///< The new polygon does.
    swi_ids removed;
    SWI_ARRAY(sw_primitive) added;
} swi_patch;

/// An swg_emit_fn whose context is a patch. False if memory ran out.
static inline bool swi_patch_add(void *context, const sw_primitive *primitive)
{
    swi_patch *patch = context;
    return SWI_APPEND(SWI_HEAP(patch->world), patch->added, *primitive) == SW_OK;
}

/// In cavity.c. Plans the patch of a polygon from its splices, which it widens. SW_ERR_INVALID,
/// with no message, says that only splitting the whole polygon can tell whether the new one is
/// good.
sw_result swi_patch_polygon(swi_patch *patch);

#endif
