// Saving, loading and switching. A switch is a save that is loaded on another provider.
#include "state/state.h"

#include "state/contents.h"
#include "state/envelope.h"
#include "step/stages.h"
#include "world/body.h"

void swi_save(const sw_world *world, swi_writer *writer)
{
    size_t start = swi_envelope_open(writer, &swi_save_format);
    swi_put_text(writer, swi_provider_name(world));
    swi_contents_write(world, writer, false);
    swi_envelope_close(writer, &swi_save_format, start);
}

static sw_result build(sw_world *spare, swi_reader *reader)
{
    const IPhysicsProvider *table = &spare->owner.provider.plugin->table;
    if (spare->owner.host->hook) {
        SWI_TRY(swi_require(spare, SW_CAP_MID_STEP, "this world's mid-step hook"));
    }
    swi_get_text(reader); // The provider that it was saved from.
    SWI_TRY(swi_contents_read(spare, reader, false));
    swi_expect(reader, reader->at == reader->size);
    SWI_TRY(swi_reader_result(reader, "last bytes"));
    if (table->max_bodies && swi_body_count(spare) > table->max_bodies) {
        return sw_fail(SW_ERR_LIMIT,
                       "the world has %u bodies, and provider %s holds at most %u; choose another",
                       swi_body_count(spare), table->name, table->max_bodies);
    }
    SWI_TRY(swi_backend_open(spare));
    swi_install_hook(spare);
    // A world that is over its budget still loads; its steps are refused until that is cured.
    sw_result result = swi_check_overlaps(spare);
    if (result == SW_OK) {
        SWI_TRY(swi_send_changes(spare));
        swi_release_loaded_sleepers(spare);
    }
    return result == SW_ERR_LIMIT ? SW_OK : result;
}

static sw_result replace(sw_world *world, const swi_choice *provider, const void *bytes,
                         size_t size)
{
    swi_reader reader;
    sw_world *spare;
    SWI_TRY(swi_envelope_read(&swi_save_format, bytes, size, &reader, NULL));
    SWI_TRY(swi_spare_take(world, &spare));
    spare->owner.provider = *provider;
    spare->owner.backend = NULL;
    world->owner.host->world = spare;
    sw_result result = build(spare, &reader);
    world->owner.host->world = world;
    if (result != SW_OK) {
        swi_backend_close(spare);
        return result;
    }
    swi_backend_close(world);
    world->owner.provider = spare->owner.provider;
    world->owner.backend = spare->owner.backend;
    swi_spare_exchange(world);
    return SW_OK;
}

sw_result swi_load(sw_world *world, const void *bytes, size_t size)
{
    sw_result result = replace(world, &world->owner.provider, bytes, size);
    swi_spare_free(world);
    return result;
}

// The last step's lists stay where the game may be reading them.
static void keep_lists(sw_world *world, sw_world *old)
{
    const swi_events events = world->events;
    const swi_moves moved = world->moved;
    world->events = old->events;
    world->moved = old->moved;
    old->events = events;
    old->moved = moved;
}

sw_result swi_switch(sw_world *world, const swi_choice *provider)
{
    swi_writer writer = {.heap = SWI_HEAP(world)};
    swi_save(world, &writer);
    sw_result result =
        writer.failed ? SW_ERR_MEMORY : replace(world, provider, writer.bytes, writer.size);
    if (result == SW_OK) {
        keep_lists(world, world->owner.spare);
    }
    swi_spare_free(world);
    swi_writer_free(&writer);
    return result;
}
