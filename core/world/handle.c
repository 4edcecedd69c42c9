#include "world/world.h"

#include <inttypes.h>

static bool is_ours(const sw_world *world, uint64_t bits)
{
    uint64_t tag = bits >> 52 << 52;
    return tag == 0 || tag == world->owner.tag;
}

static bool names(const sw_world *world, uint64_t bits, uint32_t flags, uint32_t generation)
{
    return (flags & SWI_ALIVE) && ((bits >> 24) & SWI_LAST_GENERATION) == generation &&
           is_ours(world, bits);
}

uint32_t swi_body_index(const sw_world *world, sw_body_id id)
{
    uint32_t i = swi_handle_index(id.bits);
    const swi_motion *all = world->motions.items;
    return i < world->motions.count && names(world, id.bits, all[i].flags, all[i].generation)
               ? i
               : SWI_NONE;
}

uint32_t swi_shape_index(const sw_world *world, sw_shape_id id)
{
    uint32_t i = swi_handle_index(id.bits);
    const swi_shape *all = world->shapes.items;
    return i < world->shapes.count && names(world, id.bits, all[i].flags, all[i].generation)
               ? i
               : SWI_NONE;
}

uint32_t swi_joint_index(const sw_world *world, sw_joint_id id)
{
    uint32_t i = swi_handle_index(id.bits);
    const swi_joint *all = world->joints.items;
    return i < world->joints.count && names(world, id.bits, all[i].flags, all[i].generation)
               ? i
               : SWI_NONE;
}

static sw_result refuse(const sw_world *world, const char *kind, uint64_t bits)
{
    const char *cause = "names one that no longer exists; stop using a handle once it is destroyed";
    if (bits == 0) {
        cause = "is null; pass one that a create call returned";
    } else if (!is_ours(world, bits)) {
        cause = "belongs to another world; pass the world that made it";
    }
    sw_fail(SW_ERR_HANDLE, "the %s handle 0x%" PRIx64 " %s", kind, bits, cause);
    return SW_ERR_HANDLE;
}

sw_result swi_find_body(const sw_world *world, sw_body_id id, uint32_t *out)
{
    *out = swi_body_index(world, id);
    return *out != SWI_NONE ? SW_OK : refuse(world, "body", id.bits);
}

sw_result swi_find_shape(const sw_world *world, sw_shape_id id, uint32_t *out)
{
    *out = swi_shape_index(world, id);
    return *out != SWI_NONE ? SW_OK : refuse(world, "shape", id.bits);
}

sw_result swi_find_joint(const sw_world *world, sw_joint_id id, uint32_t *out)
{
    *out = swi_joint_index(world, id);
    return *out != SWI_NONE ? SW_OK : refuse(world, "joint", id.bits);
}
