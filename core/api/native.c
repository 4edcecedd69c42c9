#include "step/stages.h"
#include "world/call.h"

static sw_result get_native(sw_world *world, uint32_t kind, uint64_t handle, void *out,
                            size_t out_size)
{
    const swi_plugin *plugin = world->owner.provider.plugin;
    uint32_t id = 0;
    SWI_TRY(swi_check_pointer("out", out));
    SWI_TRY(swi_require(world, SW_CAP_NATIVE, "a native handle"));
    if (kind == SW_NATIVE_BODY) {
        SWI_TRY(swi_find_body(world, (sw_body_id){handle}, &id));
    }
    if (kind == SW_NATIVE_JOINT) {
        SWI_TRY(swi_find_joint(world, (sw_joint_id){handle}, &id));
    }

    // The engine has not yet heard of what was made since the last step.
    SWI_TRY(swi_check_overlaps(world));
    swi_wake_overlapped(world);
    SWI_TRY(swi_send_changes(world));
    if (kind != SW_NATIVE_WORLD && !((kind == SW_NATIVE_BODY ? swi_motion_at(world, id)->flags
                                                             : swi_joint_at(world, id)->flags) &
                                     SWI_SENT)) {
        return sw_fail(SW_ERR_STATE, "the engine has no handle for a disabled body, or for a joint "
                                     "at rest; enable it first");
    }
    // No result may depend on this where it would be lost in a restore.
    world->owner.gave_native_handles = !(swi_capabilities(world) & SW_CAP_SNAPSHOT);
    size_t size = plugin->native.get_native(world->owner.backend, kind, id, out, out_size);
    if (size != out_size) {
        return sw_fail(SW_ERR_INVALID,
                       "out_size is %zu, but this handle of provider %s takes %zu bytes; use that "
                       "engine's type",
                       out_size, plugin->table.name, size);
    }
    return SW_OK;
}

sw_result sw_world_get_native(sw_world *world, void *out, size_t out_size)
{
    SWI_RETURN_CALL(world, get_native(world, SW_NATIVE_WORLD, 0, out, out_size));
}
sw_result sw_body_get_native(sw_world *world, sw_body_id body, void *out, size_t out_size)
{
    SWI_RETURN_CALL(world, get_native(world, SW_NATIVE_BODY, body.bits, out, out_size));
}
sw_result sw_joint_get_native(sw_world *world, sw_joint_id joint, void *out, size_t out_size)
{
    SWI_RETURN_CALL(world, get_native(world, SW_NATIVE_JOINT, joint.bits, out, out_size));
}
