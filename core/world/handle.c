#include "world/call.h"
#include "world/edit.h"
#include "world/joint.h"

#include <inttypes.h>

// A portable handle, which has no tag, is good in any world.
static bool is_ours(const sw_world *world, uint64_t bits)
{
    uint64_t tag = bits >> SWI_TAG_SHIFT << SWI_TAG_SHIFT;
    return tag == 0 || tag == world->owner.tag;
}

static inline uint32_t index_in(const sw_world *world, swi_slots slots, uint64_t bits)
{
    uint32_t id = swi_handle_index(bits);
    uint32_t generation = (bits >> SWI_GENERATION_SHIFT) & SWI_LAST_GENERATION;
    bool exists = swi_slot_is_live(slots, id) && swi_slot_generation(slots, id) == generation;
    return exists && is_ours(world, bits) ? id : SWI_NONE;
}

uint32_t swi_body_index(const sw_world *world, sw_body_id id)
{
    return index_in(world, swi_body_slots(world), id.bits);
}

uint32_t swi_shape_index(const sw_world *world, sw_shape_id id)
{
    return index_in(world, swi_shape_slots(world), id.bits);
}

uint32_t swi_joint_index(const sw_world *world, sw_joint_id id)
{
    uint32_t joint = index_in(world, swi_joint_slots(world), id.bits);
    return joint == SWI_NONE || swi_joint_is_lock(swi_joint_at(world, joint)) ? SWI_NONE : joint;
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

sw_result sw_world_list_bodies(const sw_world *world, sw_buffer out, uint32_t *count)
{
    SWI_TRY(swi_check_world(world));
    SWI_TRY(swi_check_buffer(out, sizeof(sw_body_id), count));
    *count = swi_body_count(world);
    for (uint32_t id = 0, found = 0; found < out.capacity && id < swi_body_slot_count(world);
         id++) {
        if (swi_is_live_body(world, id)) {
            sw_body_id body = swi_body_id(world, id);
            swi_buffer_write(out, found++, &body, sizeof body);
        }
    }
    return SW_OK;
}

sw_result sw_world_list_joints(const sw_world *world, sw_buffer out, uint32_t *count)
{
    SWI_TRY(swi_check_world(world));
    SWI_TRY(swi_check_buffer(out, sizeof(sw_joint_id), count));
    *count = swi_joint_count(world);
    for (uint32_t id = 0, found = 0; found < out.capacity && id < swi_joint_slot_count(world);
         id++) {
        const swi_joint *record = swi_joint_at(world, id);
        if ((record->flags & SWI_ALIVE) && !swi_joint_is_lock(record)) {
            sw_joint_id joint = swi_joint_id(world, id);
            swi_buffer_write(out, found++, &joint, sizeof joint);
        }
    }
    return SW_OK;
}
