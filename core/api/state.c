#include "state/state.h"

#include "platform/platform.h"
#include "state/recorder.h"
#include "world/call.h"

#include <swivel/state.h>

uint64_t sw_world_checksum(const sw_world *world)
{
    return world ? swi_checksum(world) : 0;
}
uint32_t sw_world_revision(const sw_world *world)
{
    return world ? swi_revision(world) : 0;
}

static sw_result write_to(const sw_world *world, bool exact, void *buffer, size_t capacity,
                          size_t *size)
{
    SWI_TRY(swi_check_pointer("size", size));
    *size = 0;
    if (exact) {
        SWI_TRY(swi_require(world, SW_CAP_SNAPSHOT, "an exact snapshot"));
    }
    swi_writer writer = {.bytes = buffer, .capacity = buffer ? capacity : 0};
    if (exact) {
        swi_snapshot(world, &writer, &swi_snapshot_format);
    } else {
        swi_save(world, &writer);
    }
    *size = writer.size;
    if (buffer && writer.size > capacity) {
        return sw_fail(SW_ERR_LIMIT,
                       "the buffer has %zu bytes, and the world needs %zu; pass a larger one",
                       capacity, writer.size);
    }
    return SW_OK;
}

sw_result sw_world_snapshot(const sw_world *world, void *buffer, size_t capacity, size_t *size)
{
    SWI_RETURN_CALL(world, write_to(world, true, buffer, capacity, size));
}

sw_result sw_world_reuse_snapshots(sw_world *world, const void *memory, size_t size)
{
    SWI_TRY(swi_check_world(world));
    world->owner.reused_at = (uintptr_t)memory;
    world->owner.reused_size = memory ? size : 0;
    return SW_OK;
}

sw_result sw_world_save(const sw_world *world, void *buffer, size_t capacity, size_t *size)
{
    SWI_RETURN_CALL(world, write_to(world, false, buffer, capacity, size));
}

static sw_result read_from(sw_world *world, bool exact, const void *bytes, size_t size)
{
    SWI_TRY(swi_check_unmanaged(world, exact ? "restore" : "load",
                                "that would part it from its entities, so restore the ECS"));
    if (exact) {
        SWI_TRY(swi_require(world, SW_CAP_SNAPSHOT, "an exact snapshot"));
    }
    SWI_TRY((exact ? swi_restore : swi_load)(world, bytes, size));
    swi_recorder_note_state(world);
    return SW_OK;
}

sw_result sw_world_restore(sw_world *world, const void *snapshot, size_t size)
{
    SWI_RETURN_CALL(world, read_from(world, true, snapshot, size));
}

sw_result sw_world_load(sw_world *world, const void *saved, size_t size)
{
    SWI_RETURN_CALL(world, read_from(world, false, saved, size));
}

static sw_result save_file(const sw_world *world, const char *path)
{
    SWI_TRY(swi_check_pointer("path", path));
    swi_writer writer = {.heap = SWI_HEAP(world)};
    swi_save(world, &writer);
    sw_result result =
        writer.failed ? SW_ERR_MEMORY : swi_file_replace(path, writer.bytes, writer.size);
    swi_writer_free(&writer);
    return result;
}

sw_result sw_world_save_file(const sw_world *world, const char *path)
{
    SWI_RETURN_CALL(world, save_file(world, path));
}

static sw_result load_file(sw_world *world, const char *path)
{
    swi_bytes bytes = {0};
    SWI_TRY(swi_check_pointer("path", path));
    SWI_TRY(swi_file_read(SWI_HEAP(world), path, SWI_LARGEST_FILE, &bytes));
    sw_result result = read_from(world, false, bytes.items, bytes.count);
    SWI_FREE(SWI_HEAP(world), bytes);
    return result == SW_OK ? SW_OK : sw_fail(result, "%s: %s", path, sw_last_error());
}

sw_result sw_world_load_file(sw_world *world, const char *path)
{
    SWI_RETURN_CALL(world, load_file(world, path));
}

static sw_result switch_to(sw_world *world, const char *provider)
{
    swi_choice choice;
    SWI_TRY(swi_check_idle(world, "switch"));
    SWI_TRY(swi_plugin_choose(provider, &choice));
    SWI_TRY(swi_switch(world, &choice));
    swi_recorder_note_state(world);
    return SW_OK;
}

sw_result sw_world_switch(sw_world *world, const char *provider)
{
    SWI_RETURN_CALL(world, switch_to(world, provider));
}

sw_result sw_world_record(sw_world *world, const char *path)
{
    SWI_RETURN_CALL(world, path ? swi_recorder_start(world, path) : swi_recorder_stop(world));
}
