// Exact snapshots: the core's tables, and then the provider's own bytes.
#include "state/state.h"

#include "query/restore.h"
#include "state/contents.h"
#include "step/host.h"
#include "world/restore.h"

#include <string.h>

static void write_backend(const sw_world *world, swi_writer *writer)
{
    const sw_snapshot_extension *extension = &world->owner.provider.plugin->snapshot;
    bool has_room = !writer->failed && writer->size < writer->capacity;
    size_t room = has_room ? writer->capacity - writer->size : 0;
    size_t size =
        extension->save(world->owner.backend, has_room ? writer->bytes + writer->size : NULL, room);
    uint8_t *place = swi_put_room(writer, size);
    if (place && size > room) {
        extension->save(world->owner.backend, place, size);
    }
}

void swi_snapshot(const sw_world *world, swi_writer *writer, const swi_format *format)
{
    size_t start = swi_envelope_open(writer, format);
    swi_put_text(writer, swi_provider_name(world));
    swi_put_u32(writer, swi_revision(world));
    swi_put_u32(writer, swi_are_settings_dirty(world));
    swi_contents_write(world, writer, true);
    write_backend(world, writer);
    swi_envelope_close(writer, format, start);
}

static sw_result check_origin(const sw_world *world, swi_origin origin)
{
    const char *ours = swi_provider_name(world);
    if (strcmp(origin.provider, ours) != 0 || origin.revision != swi_revision(world)) {
        return sw_fail(SW_ERR_VERSION,
                       "the snapshot is of provider %.40s at revision 0x%x, and this world is on "
                       "%s at 0x%x; use the same release on both sides, or a saved world",
                       origin.provider, origin.revision, ours, swi_revision(world));
    }
    return SW_OK;
}

static sw_result read_all(sw_world *world, sw_world *spare, swi_reader *reader)
{
    SWI_TRY(swi_contents_read(spare, reader, true));
    if (spare->meter != world->meter) {
        return sw_fail(SW_ERR_INVALID,
                       "the snapshot has %g units per metre, and this world %g; restore it into a "
                       "world of its own scale",
                       (double)spare->meter, (double)world->meter);
    }
    // Last, since it is the one part that cannot be undone.
    return swi_slot_result(
        world, "restore",
        world->owner.provider.plugin->snapshot.restore(
            world->owner.backend, reader->bytes + reader->at, reader->size - reader->at));
}

sw_result swi_restore(sw_world *world, const void *bytes, size_t size)
{
    swi_reader reader;
    sw_world *spare;
    SWI_TRY(swi_envelope_read(&swi_snapshot_format, bytes, size, &reader, NULL));
    swi_origin origin = swi_get_origin(&reader);
    SWI_TRY(swi_reader_result(&reader, "first bytes"));
    SWI_TRY(check_origin(world, origin));
    SWI_TRY(swi_spare_take(world, &spare));
    spare->owner.outgoing = world;
    spare->owner.tables_grew = swi_index_reserve_outgoing;
    sw_result result = read_all(world, spare, &reader);
    if (result != SW_OK) {
        swi_restore_end(spare, false);
        return result;
    }
    swi_dirty_settings(spare, origin.are_settings_dirty);
    swi_install_hook(world);
    swi_contents_inherit(spare, world);
    swi_restore_end(spare, true);
    swi_spare_exchange(world);
    return SW_OK;
}
